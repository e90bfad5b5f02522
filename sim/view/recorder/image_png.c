/* A frame as PNG, a row at a time. */
#include <png.h>

#include "view/recorder/image.h"

typedef struct png_job {
    const cmb_frame *frame;
    int scale;
    cmb_color_table table;
    bool indexed;
    uint8_t *numbers, *row, *wide_row;
} png_job;

static void on_error(png_structp png, png_const_charp message)
{
    cmb_fail(png_get_error_ptr(png), "cannot write the PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static png_voidp allocate(png_structp png, png_alloc_size_t size)
{
    (void)png;
    return cmb_resize(NULL, size, 1);
}

static void release(png_structp png, png_voidp block)
{
    (void)png;
    free(block);
}

static void on_bytes(png_structp png, png_bytep bytes, size_t size)
{
    (void)fwrite(bytes, 1, size, png_get_io_ptr(png));
}

static void write_header(png_structp png, png_infop info, const png_job *job)
{
    int depth = !job->indexed || job->table.count > 16 ? 8 : job->table.count > 2 ? 4 : 1;
    png_color colors[CMB_TABLE_COLORS];

    png_set_IHDR(png, info, (png_uint_32)(job->frame->width * job->scale),
                 (png_uint_32)(job->frame->height * job->scale), depth,
                 job->indexed ? PNG_COLOR_TYPE_PALETTE : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    for (int i = 0; i < job->table.count; i++)
        colors[i] = (png_color){job->table.rgb[i][0], job->table.rgb[i][1], job->table.rgb[i][2]};
    if (job->indexed)
        png_set_PLTE(png, info, colors, job->table.count);
    png_write_info(png, info);
    png_set_packing(png);
}

static void write_rows(png_structp png, const png_job *job)
{
    size_t width = (size_t)job->frame->width;

    for (size_t start = 0; start < job->frame->pixels.count; start += width) {
        if (job->indexed) {
            cmb_stretch_row(job->wide_row, job->numbers + start, width, 1, job->scale);
        } else {
            for (size_t i = 0; i < 3 * width; i++)
                job->row[i] = (uint8_t)(job->frame->pixels.items[start + i / 3] >> (16 - i % 3 * 8));
            cmb_stretch_row(job->wide_row, job->row, width, 3, job->scale);
        }
        for (int copy = 0; copy < job->scale; copy++)
            png_write_row(png, job->wide_row);
    }
}

static bool encode(png_structp png, png_infop info, FILE *stream, const png_job *job)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_write_fn(png, stream, on_bytes, NULL);
    write_header(png, info, job);
    write_rows(png, job);
    png_write_end(png, NULL);
    return true;
}

bool cmb_png_write(FILE *stream, const cmb_frame *frame, int scale, cmb_diags *diags)
{
    png_job job = {
        .frame = frame,
        .scale = scale,
        .numbers = cmb_alloc(frame->pixels.count, 1),
        .row = cmb_alloc((size_t)frame->width, 3),
        .wide_row = cmb_alloc((size_t)frame->width * (size_t)scale, 3),
    };
    png_structp png = png_create_write_struct_2(PNG_LIBPNG_VER_STRING, diags, on_error, on_warning, NULL,
                                                allocate, release);
    png_infop info = png_create_info_struct(png);
    bool ok;

    job.indexed = cmb_color_table_index(&job.table, frame, 0, job.numbers);
    ok = info ? encode(png, info, stream, &job) : cmb_fail(diags, "cannot write the PNG with this libpng");
    png_destroy_write_struct(&png, &info);
    free(job.numbers);
    free(job.row);
    free(job.wide_row);
    return ok;
}
