#include "view/spacetime.h"

#include <inttypes.h>

#include "base/limits.h"
#include "base/output.h"
#include "view/recorder/image.h"

enum { USUAL_SIDE = 960, LARGEST_USUAL_SCALE = 16, MOST_CELLS = 1 << 26 };

struct cmb_spacetime {
    cmb_sampler sampler;
    cmb_rect row;
    int64_t scale, first_tick, step;
    cmb_frame picture, line;
    char *path;
};

static int64_t next_line(void *context, int64_t tick)
{
    const cmb_spacetime *spacetime = context;

    return spacetime->first_tick +
           spacetime->step * CMB_MAX(cmb_divide_up(tick - spacetime->first_tick, spacetime->step),
                                     spacetime->picture.height);
}

static cmb_outcome add_line(void *context, cmb_sim *sim, cmb_diags *diags)
{
    cmb_spacetime *spacetime = context;
    cmb_frame *picture = &spacetime->picture;

    if (picture->height >=
        CMB_MIN(CMB_LIMIT_PICTURE_SIDE / CMB_MAX(spacetime->scale, 1), MOST_CELLS / picture->width)) {
        cmb_fail(diags, "%s is full at tick %" PRId64 ", with the limit of %d lines", spacetime->path,
                 sim->tick, picture->height);
        cmb_hint(diags, "take fewer with --every, or make them smaller with --scale 1 or --window");
        return CMB_FAILED;
    }
    cmb_sampler_read(&spacetime->sampler, spacetime->row, 1, &spacetime->line);
    CMB_EACH (const uint32_t, pixel, spacetime->line.pixels)
        CMB_PUSH(picture->pixels, *pixel);
    picture->height++;
    return CMB_RAN;
}

static bool choose_row(cmb_spacetime *spacetime, const cmb_recorder_options *options, const int64_t *row,
                       cmb_diags *diags)
{
    cmb_rect all = cmb_sampler_extent(&spacetime->sampler),
             area = options->area.width > 0 ? options->area : all;
    bool is_endless = spacetime->sampler.sim->world.grid.edge == CMB_EDGE_OPEN;

    spacetime->row = (cmb_rect){area.x, row ? *row : area.y + area.height / 2, area.width, 1};
    if (options->shrink > 1)
        return cmb_fail(diags, "a space-time picture cannot be shrunk; narrow it with --window");
    if (!is_endless && (spacetime->row.y < all.y || spacetime->row.y >= all.y + all.height))
        return cmb_fail(diags, "there is no row %" PRId64 ": the rows run from %" PRId64 " to %" PRId64,
                        spacetime->row.y, all.y, all.y + all.height - 1);
    if (area.width > CMB_LIMIT_PICTURE_SIDE / CMB_MAX(options->scale, 1)) {
        cmb_fail(diags, "a row of %" PRId64 " cells is over the limit of %d pixels a side", area.width,
                 CMB_LIMIT_PICTURE_SIDE);
        return cmb_hint(diags, "choose some columns with --window");
    }
    spacetime->picture.width = (int)area.width;
    return true;
}

cmb_spacetime *cmb_spacetime_start(cmb_sim *sim, const char *path, const cmb_recorder_options *options,
                                   const int64_t *row, cmb_diags *diags)
{
    if (!cmb_path_has_extension(path, ".png") && !cmb_path_has_extension(path, ".svg")) {
        cmb_fail(diags, "cannot tell what kind of picture '%s' should be", path);
        cmb_hint(diags, "end the name in .png or .svg");
        return NULL;
    }
    cmb_spacetime *spacetime = cmb_alloc(1, sizeof *spacetime);

    *spacetime = (cmb_spacetime){
        .sampler.sim = sim, .scale = options->scale, .first_tick = sim->tick, .path = cmb_strdup(path)};
    if (!cmb_sampler_init(&spacetime->sampler, sim, options->subject, options->palette, diags) ||
        !choose_row(spacetime, options, row, diags)) {
        cmb_spacetime_end(spacetime, false, NULL);
        return NULL;
    }
    int64_t unit = cmb_sampler_step(&spacetime->sampler);

    spacetime->step = unit * CMB_MIN(CMB_MAX(options->every, 1), CMB_LIMIT_TICK / unit);
    add_line(spacetime, sim, diags);
    cmb_sim_add_hook(sim, (cmb_hook){CMB_HOOK_OBSERVER, spacetime, next_line, add_line});
    return spacetime;
}

/* A rectangle for each run of one colour other than the ground's. */
static void write_svg(FILE *stream, const cmb_frame *picture, uint32_t ground, int scale)
{
    fprintf(stream,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
            "shape-rendering=\"crispEdges\">\n<rect width=\"100%%\" height=\"100%%\" fill=\"#%06" PRIx32
            "\"/>\n",
            picture->width * scale, picture->height * scale, picture->width, picture->height, ground);
    for (int y = 0; y < picture->height; y++) {
        const uint32_t *line = picture->pixels.items + (size_t)y * (size_t)picture->width;

        for (int x = 0, end; x < picture->width; x = end) {
            for (end = x; end < picture->width && line[end] == line[x];)
                end++;
            if (line[x] != ground)
                fprintf(stream,
                        "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"1\" fill=\"#%06" PRIx32 "\"/>\n", x, y,
                        end - x, line[x]);
        }
    }
    fputs("</svg>\n", stream);
}

static bool write_picture(const cmb_spacetime *spacetime, cmb_diags *diags)
{
    const cmb_frame *picture = &spacetime->picture;
    int fitting = CMB_MIN(USUAL_SIDE / CMB_MAX(picture->width, picture->height), LARGEST_USUAL_SCALE);
    int scale = spacetime->scale ? (int)spacetime->scale : CMB_MAX(fitting, 1);
    cmb_output file;

    if (!cmb_output_open(&file, spacetime->path, diags))
        return false;
    if (cmb_path_has_extension(spacetime->path, ".svg")) {
        write_svg(file.stream, picture, spacetime->sampler.palette.states[0], scale);
    } else if (!cmb_png_write(file.stream, picture, scale, diags)) {
        cmb_output_discard(&file);
        return false;
    }
    return cmb_output_commit(&file, diags);
}

bool cmb_spacetime_end(cmb_spacetime *spacetime, bool keep, cmb_diags *diags)
{
    if (!spacetime)
        return true;
    bool ok = !keep || write_picture(spacetime, diags);

    cmb_sim_remove_hooks(spacetime->sampler.sim, spacetime);
    cmb_sampler_free(&spacetime->sampler);
    cmb_frame_free(&spacetime->picture);
    cmb_frame_free(&spacetime->line);
    free(spacetime->path);
    free(spacetime);
    return ok;
}
