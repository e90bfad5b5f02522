/* The observer that passes frames on to the image formats. */
#include "view/recorder.h"

#include <inttypes.h>

#include "base/limits.h"
#include "base/output.h"
#include "base/room.h"
#include "run/cells.h"
#include "view/moment.h"
#include "view/recorder/image.h"
#include "view/recorder/shapes.h"

enum { USUAL_FPS = 20, USUAL_SIDE = 720, LARGEST_USUAL_SCALE = 24, LARGEST_USUAL_SIDE = 2048 };

/* Shapes are drawn whole in memory, whereas squares are stretched as they are written. */
enum { LARGEST_SHAPED_SIDE = 4096 };

typedef enum cell_shape { SQUARES, MARKED_SQUARES, HEXAGONS } cell_shape;

typedef struct framing {
    cmb_rect area;
    int scale;
    int64_t shrink;
    cell_shape shape;
} framing;

struct cmb_recorder {
    cmb_sampler sampler;
    framing asked, view;
    int64_t first_tick, last_tick, step;
    cmb_frame frame, picture; /* a pixel a cell, and the shapes if there are any */
    cmb_picture_format format;
    cmb_output file; /* closed once it has failed */
    cmb_gif *gif;
};

/* The page goes without the ant's marker, since frames of full size would make it many times as large. */
static cell_shape choose_shape(const cmb_recorder *recorder, int64_t side)
{
    const cmb_sampler *sampler = &recorder->sampler;
    int scale = recorder->view.scale;

    if (sampler->subject != CMB_SUBJECT_BOARD || scale == 1 || side > LARGEST_SHAPED_SIDE / scale)
        return SQUARES;
    if (sampler->palette.hexagons)
        return HEXAGONS;
    return sampler->sim->world.circuit->cell.start_field > 0 && scale >= CMB_MARKER_SCALE &&
                   recorder->format != CMB_HTML
               ? MARKED_SQUARES
               : SQUARES;
}

/* What is left for the formats to do. */
static int stretch(const cmb_recorder *recorder)
{
    return recorder->view.shape == SQUARES ? recorder->view.scale : 1;
}

static const cmb_frame *take_picture(cmb_recorder *recorder)
{
    const cmb_palette *palette = &recorder->sampler.palette;

    cmb_sampler_read(&recorder->sampler, recorder->view.area, recorder->view.shrink, &recorder->frame);
    if (recorder->view.shape == HEXAGONS)
        cmb_draw_hexagons(&recorder->picture, &recorder->frame, recorder->view.scale, palette->floor);
    else if (recorder->view.shape == MARKED_SQUARES)
        cmb_draw_marked_squares(&recorder->picture, &recorder->frame, recorder->view.scale, palette->ant);
    return recorder->view.shape == SQUARES ? &recorder->frame : &recorder->picture;
}

/* Fills in what was not asked for. */
static bool choose_view(cmb_recorder *recorder, cmb_diags *diags)
{
    framing view = recorder->asked;

    if (view.area.width <= 0 || view.area.height <= 0)
        view.area = cmb_sampler_extent(&recorder->sampler);
    int64_t side = CMB_MAX(view.area.width, view.area.height);
    bool hexagons = recorder->sampler.palette.hexagons;
    int64_t slanted = hexagons ? CMB_MAX(view.area.width + view.area.height / 2, side) : side;

    if (!view.scale && !view.shrink) {
        view.scale = (int)CMB_MIN(USUAL_SIDE / slanted, LARGEST_USUAL_SCALE);
        view.scale = hexagons && slanted <= LARGEST_USUAL_SIDE / 2 ? CMB_MAX(view.scale, 2) : view.scale;
        view.shrink = cmb_divide_up(side, LARGEST_USUAL_SIDE);
    }
    view.scale = CMB_MAX(view.scale, 1);
    view.shrink = CMB_MAX(view.shrink, 1);
    recorder->view = view;
    recorder->view.shape = choose_shape(recorder, slanted);
    if (cmb_divide_up(side, view.shrink) <= CMB_LIMIT_PICTURE_SIDE / view.scale)
        return true;
    cmb_fail(diags,
             "at this scale a picture of %" PRId64 "x%" PRId64 " cells is over the limit of %d pixels a side",
             view.area.width, view.area.height, CMB_LIMIT_PICTURE_SIDE);
    return cmb_hint(diags, "leave --scale out, or shrink the picture with one such as 1/4");
}

static bool end_gif(cmb_recorder *recorder, cmb_diags *diags)
{
    bool ok = !recorder->gif || cmb_gif_end(recorder->gif, diags);

    recorder->gif = NULL;
    return ok;
}

static bool add_frame(cmb_recorder *recorder, cmb_diags *diags)
{
    cmb_sim *sim = recorder->sampler.sim;
    bool is_whole = cmb_circuit_is_cell(sim->world.circuit) && !cmb_is_between_generations(sim);
    int64_t generation = is_whole ? cmb_sim_generation(sim) : -1;
    FILE *stream = recorder->file.stream;

    recorder->last_tick = sim->tick;
    const cmb_frame *frame = take_picture(recorder);
    bool added = recorder->format == CMB_GIF    ? cmb_gif_add(recorder->gif, frame, diags)
                 : recorder->format == CMB_HTML ? cmb_player_add(stream, frame, sim->tick, generation, diags)
                                                : cmb_png_write(stream, frame, stretch(recorder), diags);

    if (added && !ferror(stream))
        return true;
    end_gif(recorder, NULL);
    /* Committing a failed stream gives the reason, and keeps the old file. */
    if (added)
        cmb_output_commit(&recorder->file, diags);
    cmb_output_discard(&recorder->file);
    return false;
}

static int64_t next_frame(void *context, int64_t tick)
{
    const cmb_recorder *recorder = context;
    int64_t elapsed = CMB_MAX(tick, recorder->last_tick + 1) - recorder->first_tick;

    return recorder->first_tick + cmb_divide_up(elapsed, recorder->step) * recorder->step;
}

static bool close_file(cmb_recorder *recorder, cmb_diags *diags)
{
    if (recorder->format == CMB_HTML)
        cmb_player_end(recorder->file.stream);
    return end_gif(recorder, diags) && cmb_output_commit(&recorder->file, diags);
}

/* An animation that has no more room is completed with the frames so far. */
static cmb_outcome on_tick(void *context, cmb_sim *sim, cmb_diags *diags)
{
    cmb_recorder *recorder = context;

    if (!recorder->file.stream)
        return CMB_RAN; /* its end has been told */
    if (!add_frame(recorder, diags))
        return CMB_FAILED;
    if (cmb_check_room(&recorder->file, recorder->file.path, sim->tick, diags))
        return CMB_RAN;
    close_file(recorder, diags);
    cmb_output_discard(&recorder->file);
    return CMB_FAILED;
}

static bool start_animation(cmb_recorder *recorder, const cmb_recorder_options *options, cmb_diags *diags)
{
    cmb_sim *sim = recorder->sampler.sim;
    const cmb_circuit *circuit = sim->world.circuit;
    int64_t unit = cmb_sampler_step(&recorder->sampler);
    int fps = options->fps > 0 ? (int)CMB_MIN(options->fps, CMB_MOST_FPS) : USUAL_FPS;

    recorder->first_tick = sim->tick;
    recorder->step = unit * CMB_MIN(CMB_MAX(options->every, 1), CMB_LIMIT_TICK / unit);
    if (recorder->format == CMB_GIF)
        recorder->gif =
            cmb_gif_begin(recorder->file.stream, &recorder->sampler.palette, stretch(recorder), fps);
    else
        cmb_player_begin(recorder->file.stream, circuit->name ? circuit->name : "combsim", stretch(recorder),
                         fps);
    cmb_sim_add_hook(sim, (cmb_hook){CMB_HOOK_OBSERVER, recorder, next_frame, on_tick});
    return add_frame(recorder, diags);
}

cmb_recorder *cmb_recorder_start(cmb_sim *sim, cmb_picture_format format, const char *path,
                                 const cmb_recorder_options *options, cmb_diags *diags)
{
    cmb_recorder *recorder = cmb_alloc(1, sizeof *recorder);

    recorder->sampler.sim = sim;
    recorder->format = format;
    recorder->asked = (framing){options->area, (int)options->scale, options->shrink, SQUARES};
    if (cmb_sampler_init(&recorder->sampler, sim, options->subject, options->palette, diags) &&
        choose_view(recorder, diags) && cmb_output_open(&recorder->file, path, diags) &&
        (format == CMB_PNG || start_animation(recorder, options, diags)))
        return recorder;
    cmb_recorder_free(recorder);
    return NULL;
}

bool cmb_recorder_finish(cmb_recorder *recorder, cmb_diags *diags)
{
    bool is_still = recorder->format == CMB_PNG;

    cmb_sim_remove_hooks(recorder->sampler.sim, recorder);
    if (!recorder->file.stream)
        return true; /* its failure has been told */
    /* The pattern on an open board may have moved since the start. */
    if (is_still && !choose_view(recorder, diags))
        return false;
    if ((is_still || recorder->last_tick != recorder->sampler.sim->tick) && !add_frame(recorder, diags))
        return false;
    return close_file(recorder, diags);
}

void cmb_recorder_free(cmb_recorder *recorder)
{
    if (!recorder)
        return;
    cmb_sim_remove_hooks(recorder->sampler.sim, recorder);
    end_gif(recorder, NULL);
    cmb_output_discard(&recorder->file);
    cmb_frame_free(&recorder->frame);
    cmb_frame_free(&recorder->picture);
    cmb_sampler_free(&recorder->sampler);
    free(recorder);
}
