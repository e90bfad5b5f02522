/* The observer that passes frames on to the image formats. */
#include "view/recorder.h"

#include <inttypes.h>

#include "base/limits.h"
#include "base/output.h"
#include "run/cells.h"
#include "view/recorder/image.h"

enum { USUAL_FPS = 20, USUAL_SIDE = 720, LARGEST_USUAL_SCALE = 24, LARGEST_USUAL_SIDE = 2048 };

typedef struct framing {
    cmb_rect area;
    int scale;
    int64_t shrink;
} framing;

struct cmb_recorder {
    cmb_sampler sampler;
    framing asked, view;
    int64_t first_tick, last_tick, step;
    cmb_frame frame;
    cmb_output gif_file, png_file, html_file;
    cmb_gif *gif;
};

/* Fills in what was not asked for. */
static bool choose_view(cmb_recorder *recorder, cmb_diags *diags)
{
    framing view = recorder->asked;

    if (view.area.width <= 0 || view.area.height <= 0)
        view.area = cmb_sampler_extent(&recorder->sampler);
    int64_t side = CMB_MAX(view.area.width, view.area.height);

    if (!view.scale && !view.shrink) {
        view.scale = (int)CMB_MIN(USUAL_SIDE / side, LARGEST_USUAL_SCALE);
        view.shrink = cmb_divide_up(side, LARGEST_USUAL_SIDE);
    }
    view.scale = CMB_MAX(view.scale, 1);
    view.shrink = CMB_MAX(view.shrink, 1);
    recorder->view = view;
    if (cmb_divide_up(side, view.shrink) <= CMB_LIMIT_PICTURE_SIDE / view.scale)
        return true;
    cmb_fail(diags,
             "at this scale a picture of %" PRId64 "x%" PRId64 " cells is over the limit of %d pixels a side",
             view.area.width, view.area.height, CMB_LIMIT_PICTURE_SIDE);
    return cmb_hint(diags, "leave --scale out, or shrink the picture with one such as 1/4");
}

static bool is_animated(const cmb_recorder *recorder)
{
    return recorder->gif_file.stream || recorder->html_file.stream;
}

/* A full disk ends the run at once. Committing a failed stream gives the reason and keeps the old file. */
static bool check_stream(cmb_output *output, cmb_diags *diags)
{
    return !output->stream || !ferror(output->stream) || cmb_output_commit(output, diags);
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
    int64_t generation = cmb_circuit_is_cell(sim->world.circuit) ? cmb_sim_generation(sim) : -1;
    FILE *page = recorder->html_file.stream;

    recorder->last_tick = sim->tick;
    cmb_sampler_read(&recorder->sampler, recorder->view.area, recorder->view.shrink, &recorder->frame);
    if ((recorder->gif && !cmb_gif_add(recorder->gif, &recorder->frame, diags)) ||
        (page && !cmb_player_add(page, &recorder->frame, sim->tick, generation, diags)))
        return false;
    if (recorder->gif && ferror(recorder->gif_file.stream))
        end_gif(recorder, NULL); /* it writes on the stream, which is about to close */
    return check_stream(&recorder->gif_file, diags) && check_stream(&recorder->html_file, diags);
}

static int64_t next_frame(void *context, int64_t tick)
{
    const cmb_recorder *recorder = context;
    int64_t elapsed = CMB_MAX(tick, recorder->last_tick + 1) - recorder->first_tick;

    return recorder->first_tick + cmb_divide_up(elapsed, recorder->step) * recorder->step;
}

static cmb_outcome on_tick(void *context, cmb_sim *sim, cmb_diags *diags)
{
    (void)sim;
    return add_frame(context, diags) ? CMB_RAN : CMB_FAILED;
}

static bool open_file(cmb_output *output, const char *path, cmb_diags *diags)
{
    return !path || cmb_output_open(output, path, diags);
}

static bool start_animations(cmb_recorder *recorder, const cmb_recorder_options *options, cmb_diags *diags)
{
    cmb_sim *sim = recorder->sampler.sim;
    const cmb_circuit *circuit = sim->world.circuit;
    int64_t unit = cmb_sampler_step(&recorder->sampler);
    int fps = options->fps > 0 ? CMB_MIN(options->fps, CMB_MOST_FPS) : USUAL_FPS;

    recorder->first_tick = sim->tick;
    recorder->step = unit * CMB_MIN(CMB_MAX(options->every, 1), CMB_LIMIT_TICK / unit);
    if (options->gif)
        recorder->gif =
            cmb_gif_begin(recorder->gif_file.stream, &recorder->sampler.palette, recorder->view.scale, fps);
    if (options->html)
        cmb_player_begin(recorder->html_file.stream, circuit->name ? circuit->name : "combsim",
                         recorder->view.scale, fps);
    cmb_sim_add_hook(sim, (cmb_hook){CMB_HOOK_OBSERVER, recorder, next_frame, on_tick});
    return add_frame(recorder, diags);
}

cmb_recorder *cmb_recorder_start(cmb_sim *sim, const cmb_recorder_options *options, cmb_diags *diags)
{
    cmb_recorder *recorder = cmb_alloc(1, sizeof *recorder);

    recorder->sampler.sim = sim;
    recorder->asked = (framing){options->area, options->scale, options->shrink};
    if (cmb_sampler_init(&recorder->sampler, sim, options->subject, options->palette, diags) &&
        choose_view(recorder, diags) && open_file(&recorder->gif_file, options->gif, diags) &&
        open_file(&recorder->png_file, options->png, diags) &&
        open_file(&recorder->html_file, options->html, diags) &&
        (!is_animated(recorder) || start_animations(recorder, options, diags)))
        return recorder;
    cmb_recorder_free(recorder);
    return NULL;
}

static bool commit(cmb_output *output, cmb_diags *diags)
{
    return !output->stream || cmb_output_commit(output, diags);
}

static bool finish_animations(cmb_recorder *recorder, cmb_diags *diags)
{
    if (recorder->last_tick != recorder->sampler.sim->tick && !add_frame(recorder, diags))
        return false;
    if (recorder->html_file.stream)
        cmb_player_end(recorder->html_file.stream);
    return end_gif(recorder, diags) && commit(&recorder->gif_file, diags) &&
           commit(&recorder->html_file, diags);
}

static bool finish_still(cmb_recorder *recorder, cmb_diags *diags)
{
    /* The pattern on an open board may have moved since the start. */
    if (!choose_view(recorder, diags))
        return false;
    cmb_sampler_read(&recorder->sampler, recorder->view.area, recorder->view.shrink, &recorder->frame);
    return cmb_png_write(recorder->png_file.stream, &recorder->frame, recorder->view.scale, diags) &&
           commit(&recorder->png_file, diags);
}

bool cmb_recorder_finish(cmb_recorder *recorder, cmb_diags *diags)
{
    cmb_sim_remove_hooks(recorder->sampler.sim, recorder);
    return (!is_animated(recorder) || finish_animations(recorder, diags)) &&
           (!recorder->png_file.stream || finish_still(recorder, diags));
}

void cmb_recorder_free(cmb_recorder *recorder)
{
    if (!recorder)
        return;
    cmb_sim_remove_hooks(recorder->sampler.sim, recorder);
    end_gif(recorder, NULL);
    cmb_output_discard(&recorder->gif_file);
    cmb_output_discard(&recorder->png_file);
    cmb_output_discard(&recorder->html_file);
    cmb_frame_free(&recorder->frame);
    cmb_sampler_free(&recorder->sampler);
    free(recorder);
}
