/* combsim watch: a run as an animation in the terminal. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/limits.h"
#include "cli/pictures.h"
#include "cli/session.h"
#include "cli/terminal.h"
#include "run/cells.h"

enum { TEXT_ROWS = 2, LARGEST_SCALE = 8, FASTEST = 1 << 24, CELL_SPEED = 15, GAME_SPEED = 60 };

static const double FRAME_SECONDS = 1.0 / 30, LINGER_SECONDS = 0.5;

static const cmb_option options[] = {
    {"speed", "N", "generations a second (15), or ticks if there are none (60)"},
    {"paused", NULL, "start paused"},
    CLI_VIEW_OPTIONS,
    {0},
};

typedef struct viewer {
    cmb_sim *sim;
    cmb_sampler sampler;
    cmb_frame frame;
    cmb_rect window; /* what to fit on the screen; its size is 0 for everything */

    /* The camera. At most one of `scale` and `shrink` is above 1. */
    int64_t x, y, shrink;
    int scale;

    int64_t end;   /* the tick to stop at */
    int64_t speed; /* steps a second */
    int64_t batch; /* the most steps to take between frames, so that keys are heard */
    double owed;   /* steps that are due */
    bool paused, quit;
    cmb_outcome outcome;
    cmb_diags *diags;
} viewer;

static int pixels_across(void)
{
    return CMB_MAX(cli_terminal_columns(), 1);
}

static int pixels_down(void)
{
    return 2 * CMB_MAX(cli_terminal_rows() - TEXT_ROWS, 1);
}

static cmb_rect area_in_view(const viewer *v)
{
    int64_t across = cmb_divide_up(pixels_across(), v->scale), down = cmb_divide_up(pixels_down(), v->scale);

    return (cmb_rect){v->x - across * v->shrink / 2, v->y - down * v->shrink / 2, across * v->shrink,
                      down * v->shrink};
}

static void fit(viewer *v)
{
    cmb_rect area = v->window.width ? v->window : cmb_sampler_extent(&v->sampler);
    int64_t scale = CMB_MIN(pixels_across() / area.width, pixels_down() / area.height);

    v->x = area.x + area.width / 2;
    v->y = area.y + area.height / 2;
    v->scale = (int)CMB_MIN(CMB_MAX(scale, 1), LARGEST_SCALE);
    v->shrink =
        CMB_MAX(cmb_divide_up(area.width, pixels_across()), cmb_divide_up(area.height, pixels_down()));
    v->shrink = CMB_MIN(v->shrink, CMB_LIMIT_COORDINATE >> 16);
}

static void zoom(viewer *v, bool in)
{
    if (in && v->shrink > 1)
        v->shrink /= 2;
    else if (in)
        v->scale = CMB_MIN(v->scale + 1, LARGEST_SCALE);
    else if (v->scale > 1)
        v->scale--;
    else
        v->shrink = CMB_MIN(2 * v->shrink, CMB_LIMIT_COORDINATE >> 16);
}

static void pan(viewer *v, int dx, int dy)
{
    int64_t stride = CMB_MAX(8 / v->scale, 1) * v->shrink;

    v->x = CMB_MIN(CMB_MAX(v->x + dx * stride, -CMB_LIMIT_COORDINATE), CMB_LIMIT_COORDINATE);
    v->y = CMB_MIN(CMB_MAX(v->y + dy * stride, -CMB_LIMIT_COORDINATE), CMB_LIMIT_COORDINATE);
}

static void put_moment(cmb_text *out, cmb_sim *sim)
{
    if (cmb_circuit_is_cell(sim->world.circuit)) {
        cmb_text_printf(out, "generation %" PRId64 ", population ", cmb_sim_generation(sim));
        cmb_text_put_count(out, cmb_sim_count_cells(sim));
        cmb_text_put(out, ", ");
    }
    cmb_text_printf(out, "tick %" PRId64, sim->tick);
}

static void draw(viewer *v)
{
    const char *name = v->sim->world.circuit->name;
    int row = cli_terminal_rows() - TEXT_ROWS;
    cmb_text status = {0};

    cmb_sampler_read(&v->sampler, area_in_view(v), v->shrink, &v->frame);
    cli_terminal_put_frame(0, 0, &v->frame, v->scale, &v->sampler.palette);
    cmb_text_putc(&status, ' ');
    put_moment(&status, v->sim);
    cmb_text_printf(&status, " | %" PRId64 "/s%s", v->speed,
                    v->outcome == CMB_STOPPED ? " stopped"
                    : v->paused               ? " paused"
                                              : "");
    if (v->shrink > 1)
        cmb_text_printf(&status, " | 1:%" PRId64, v->shrink);
    if (name)
        cmb_text_printf(&status, " | %.200s", name);
    cli_terminal_put_text(row, 0, CLI_TEXT_BAR, cmb_text_string(&status));
    cli_terminal_put_text(row + 1, 0, CLI_TEXT_FAINT,
                          " space pause  n step  t tick  +/- speed  arrows pan  i/o zoom  f fit  q quit");
    cmb_text_free(&status);
}

static void run_ticks(viewer *v, int64_t ticks)
{
    if (v->outcome == CMB_RAN && ticks > 0 && v->sim->tick < v->end)
        v->outcome = cmb_sim_run(v->sim, CMB_MIN(ticks, v->end - v->sim->tick), v->diags);
}

/* Ends on a generation boundary, even after single ticks. */
static void run_steps(viewer *v, int64_t steps)
{
    int64_t step = cmb_sampler_step(&v->sampler);

    run_ticks(v, steps * step - cmb_wrap(v->sim->tick - v->sim->generation_origin, step));
}

static void catch_up(viewer *v, double seconds)
{
    double start = cmb_seconds();

    v->owed = fmin(v->owed + seconds * (double)v->speed, (double)v->batch);
    int64_t steps = (int64_t)v->owed;

    v->owed -= (double)steps;
    run_steps(v, steps);
    if (cmb_seconds() - start > 2 * FRAME_SECONDS)
        v->batch = CMB_MAX(steps / 2, 1);
    else if (steps == v->batch)
        v->batch *= 2;
}

static void obey(viewer *v, int key)
{
    switch (key) {
    case ' ':
    case 'p': v->paused = !v->paused; break;
    case 'n':
    case '.':
    case CLI_KEY_ENTER:
        v->paused = true;
        run_steps(v, 1);
        break;
    case 't':
        v->paused = true;
        run_ticks(v, 1);
        break;
    case '+':
    case '=': v->speed = CMB_MIN(2 * v->speed, FASTEST); break;
    case '-': v->speed = CMB_MAX(v->speed / 2, 1); break;
    case 'h':
    case CLI_KEY_LEFT: pan(v, -1, 0); break;
    case 'l':
    case CLI_KEY_RIGHT: pan(v, 1, 0); break;
    case 'k':
    case CLI_KEY_UP: pan(v, 0, -1); break;
    case 'j':
    case CLI_KEY_DOWN: pan(v, 0, 1); break;
    case 'i': zoom(v, true); break;
    case 'o': zoom(v, false); break;
    case 'f': fit(v); break;
    case 'q':
    case CLI_KEY_ESCAPE:
    case CLI_KEY_HANG_UP: v->quit = true; break;
    default: break;
    }
}

/* A stop condition ends a run of set length. Otherwise its last frame stays until the user leaves. */
static bool is_over(const viewer *v)
{
    if (v->outcome == CMB_STOPPED)
        return v->end != CMB_LIMIT_TICK;
    return v->outcome != CMB_RAN || v->sim->tick >= v->end;
}

static void animate(viewer *v)
{
    double before = cmb_seconds();

    fit(v);
    for (draw(v); !v->quit && !is_over(v); draw(v)) {
        bool idle = v->paused || v->outcome != CMB_RAN;
        double wait = fmax((1 - v->owed) / (double)v->speed, FRAME_SECONDS) - (cmb_seconds() - before);

        obey(v, cli_terminal_key(idle ? -1 : fmax(wait, 0)));
        double seconds = cmb_seconds() - before;

        before += seconds;
        if (!idle && !v->paused && !v->quit)
            catch_up(v, seconds);
    }
    if (!v->quit && v->outcome != CMB_FAILED)
        cli_terminal_key(LINGER_SECONDS);
}

static bool prepare(viewer *v, cli_args *args, const cmb_recorder_options *view)
{
    int64_t ticks = CMB_LIMIT_TICK;

    v->speed = cmb_circuit_is_cell(v->sim->world.circuit) ? CELL_SPEED : GAME_SPEED;
    v->window = view->area;
    v->paused = cli_value(args, "paused") != NULL;
    if (!cli_duration(args, v->sim->world.circuit, &ticks) ||
        !cli_integer(args, "speed", 1, FASTEST, &v->speed))
        return false;
    v->end = CMB_MIN(v->sim->tick + ticks, CMB_LIMIT_TICK);
    return cmb_sampler_init(&v->sampler, v->sim, view->subject, view->palette, &args->diags);
}

static cli_status show(viewer *v, cli_args *args)
{
    cmb_text summary = {0};

    cli_report(args);
    if (!cli_terminal_open(&args->diags))
        return CLI_BAD_INPUT;
    animate(v);
    bool interrupted = cli_terminal_close();

    put_moment(&summary, v->sim);
    fprintf(stderr, "%s\n", cmb_text_string(&summary));
    cmb_text_free(&summary);
    if (v->outcome == CMB_FAILED)
        return CLI_BAD_INPUT;
    return interrupted ? CLI_INTERRUPTED : CLI_DONE;
}

static cli_status watch(cli_args *args)
{
    cli_session session = {0};
    cli_status status = CLI_BAD_INPUT;
    cmb_recorder_options view;

    if (cli_read_pictures(args, &view) && cli_session_open(&session, args, cli_circuit_operand(args))) {
        viewer v = {.sim = session.sim, .batch = 1, .diags = &args->diags};

        if (prepare(&v, args, &view))
            status = show(&v, args);
        cmb_sampler_free(&v.sampler);
        cmb_frame_free(&v.frame);
    }
    cli_session_close(&session);
    return status;
}

const cli_command cli_command_watch = {
    .name = "watch",
    .operands = "[CIRCUIT]",
    .summary = "animate a run in the terminal",
    .details =
        "Keys: space pauses, n steps a generation and t a tick, + and - change the speed, the arrows pan, "
        "i and o zoom, f fits the screen, q quits. With --gens or --ticks it ends by itself.",
    .example = "combsim watch life --grid 80x44 --edge wrap --soup 0.35",
    .most_operands = 1,
    .groups = CLI_SETUP | CLI_DURATION,
    .options = options,
    .run = watch,
};
