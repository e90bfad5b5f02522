/* Frames as an animated GIF, through cgif. */
#include <string.h>

#include <cgif.h>

#include "view/recorder/image.h"

struct cmb_gif {
    FILE *stream;
    CGIF *encoder; /* made at the first frame */
    int scale, fps;
    int64_t frames;
    cmb_color_table global;
    uint8_t *numbers, *image;
};

static void drop_gif(void *gif)
{
    ((cmb_gif *)gif)->stream = NULL;
    cmb_gif_end(gif, NULL);
}

cmb_gif *cmb_gif_begin(FILE *stream, const cmb_palette *palette, int scale, int fps)
{
    cmb_gif *gif = cmb_alloc(1, sizeof *gif);

    *gif = (cmb_gif){.stream = stream, .scale = scale, .fps = fps};
    cmb_color_table_add(&gif->global, palette->states[0]);
    cmb_color_table_add(&gif->global, palette->floor);
    cmb_color_table_add(&gif->global, palette->ant);
    for (int level = CMB_FRAME_SHADES; level > 0; level--) {
        for (int state = 1; state < palette->state_count; state++)
            cmb_color_table_add(&gif->global,
                                cmb_frame_shade(palette->states[0], palette->states[state], level));
    }
    return cmb_hold(gif, drop_gif);
}

/* The stream remembers a failure, and its owner has the better message. */
static int on_bytes(void *gif, const uint8_t *bytes, const size_t size)
{
    FILE *stream = ((cmb_gif *)gif)->stream;

    if (stream)
        (void)fwrite(bytes, 1, size, stream);
    return 0;
}

static void start_encoder(cmb_gif *gif, const cmb_frame *frame)
{
    CGIF_Config config = {
        .pGlobalPalette = gif->global.rgb[0],
        .numGlobalPaletteEntries = (uint16_t)gif->global.count,
        .attrFlags = CGIF_ATTR_IS_ANIMATED,
        .width = (uint16_t)(frame->width * gif->scale),
        .height = (uint16_t)(frame->height * gif->scale),
        .pWriteFn = on_bytes,
        .pContext = gif,
    };

    gif->numbers = cmb_alloc(frame->pixels.count, 1);
    gif->image = cmb_alloc(config.width, config.height);
    gif->encoder = cgif_newgif(&config);
    if (!gif->encoder)
        cmb_out_of_memory();
}

/* True if the global table serves. Otherwise `local` is the frame's own. */
static bool number_pixels(cmb_gif *gif, const cmb_frame *frame, cmb_color_table *local)
{
    *local = gif->global;
    if (cmb_color_table_index(local, frame, 0, gif->numbers) && local->count == gif->global.count)
        return true;
    for (int dropped_bits = 0;; dropped_bits++) {
        *local = (cmb_color_table){0};
        if (cmb_color_table_index(local, frame, dropped_bits, gif->numbers))
            return false;
    }
}

static void stretch_image(cmb_gif *gif, const cmb_frame *frame)
{
    size_t width = (size_t)frame->width, wide = width * (size_t)gif->scale;
    uint8_t *row = gif->image;

    for (size_t start = 0; start < frame->pixels.count; start += width) {
        cmb_stretch_row(row, gif->numbers + start, width, 1, gif->scale);
        for (int copy = 1; copy < gif->scale; copy++)
            memcpy(row + (size_t)copy * wide, row, wide);
        row += (size_t)gif->scale * wide;
    }
}

bool cmb_gif_add(cmb_gif *gif, const cmb_frame *frame, cmb_diags *diags)
{
    cmb_color_table local;
    /* In hundredths of a second, with the rounding spread over the frames. */
    int64_t delay = (gif->frames + 1) * 100 / gif->fps - gif->frames * 100 / gif->fps;
    CGIF_FrameConfig config = {
        .delay = (uint16_t)delay,
        .genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW,
    };

    if (!gif->encoder)
        start_encoder(gif, frame);
    if (!number_pixels(gif, frame, &local)) {
        config.attrFlags = CGIF_FRAME_ATTR_USE_LOCAL_TABLE;
        config.pLocalPalette = local.rgb[0];
        config.numLocalPaletteEntries = (uint16_t)local.count;
    }
    stretch_image(gif, frame);
    config.pImageData = gif->image;
    gif->frames++;
    return cgif_addframe(gif->encoder, &config) == CGIF_OK ||
           cmb_fail(diags, "cannot encode a frame of the GIF");
}

bool cmb_gif_end(cmb_gif *gif, cmb_diags *diags)
{
    bool ok = gif->encoder && cgif_close(gif->encoder) == CGIF_OK;

    free(gif->numbers);
    free(gif->image);
    free(gif);
    return ok || cmb_fail(diags, "cannot finish the GIF");
}
