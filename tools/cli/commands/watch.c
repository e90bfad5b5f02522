/* combsim watch: a run as an animation in the terminal. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/limits.h"
#include "cli/cli.h"
#include "cli/terminal.h"
#include "view/moment.h"
#include "workspace/pace.h"

enum { TEXT_ROWS = 2, LARGEST_SCALE = 8 };

static const double FRAME_SECONDS = 1.0 / 30, LINGER_SECONDS = 0.5;

static const cmb_option options[] = {
    CMB_OPTION("speed", "N", "generations a second (15), or ticks if there are none (60)"),
    CMB_OPTION("paused", NULL, "start paused"),
    {0},
};

typedef struct viewer {
    cmb_workspace *workspace;
    cmb_sim *sim;
    cmb_sampler sampler;
    cmb_frame frame;
    cmb_rect window; /* what to fit on the screen; its size is 0 for everything */

    /* The camera. At most one of `scale` and `shrink` is above 1. */
    int64_t x, y, shrink;
    int scale;

    int64_t end; /* the tick to stop at */
    cmb_pace pace;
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

/* How far to the left a hexagonal board's row is drawn, after that many above it. */
static int64_t slant(const viewer *v, int64_t rows)
{
    return v->sampler.palette.hexagons ? rows / 2 : 0;
}

static cmb_rect area_in_view(const viewer *v)
{
    int64_t across = cmb_divide_up(pixels_across(), v->scale), down = cmb_divide_up(pixels_down(), v->scale);

    across += slant(v, down + 1);
    return (cmb_rect){v->x - across * v->shrink / 2, v->y - down * v->shrink / 2, across * v->shrink,
                      down * v->shrink};
}

static void fit(viewer *v)
{
    cmb_rect area = v->window.width ? v->window : cmb_sampler_extent(&v->sampler);
    int64_t width = area.width + slant(v, area.height);
    int64_t scale = CMB_MIN(pixels_across() / width, pixels_down() / area.height);

    v->x = area.x + area.width / 2;
    v->y = area.y + area.height / 2;
    v->scale = (int)CMB_MIN(CMB_MAX(scale, 1), LARGEST_SCALE);
    v->shrink = CMB_MAX(cmb_divide_up(width, pixels_across()), cmb_divide_up(area.height, pixels_down()));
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

    v->x = CMB_MIN(CMB_MAX(v->x + dx * stride + slant(v, dy * stride), -CMB_LIMIT_COORDINATE),
                   CMB_LIMIT_COORDINATE);
    v->y = CMB_MIN(CMB_MAX(v->y + dy * stride, -CMB_LIMIT_COORDINATE), CMB_LIMIT_COORDINATE);
}

static void put_moment(cmb_text *out, cmb_sim *sim)
{
    if (cmb_circuit_is_cell(sim->world.circuit)) {
        cmb_put_generation(out, sim);
        cmb_text_put(out, ", population ");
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
    cmb_text_printf(&status, " | %" PRId64 "/s%s", v->pace.speed,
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

static void obey(viewer *v, int key)
{
    switch (key) {
    case ' ':
    case 'p': v->paused = !v->paused; break;
    case 'n':
    case '.':
    case CLI_KEY_ENTER:
        v->paused = true;
        run_ticks(v, cmb_workspace_ticks_to(v->workspace, 1));
        break;
    case 't':
        v->paused = true;
        run_ticks(v, 1);
        break;
    case '+':
    case '=': v->pace.speed = CMB_MIN(2 * v->pace.speed, CMB_FASTEST); break;
    case '-': v->pace.speed = CMB_MAX(v->pace.speed / 2, 1); break;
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
    fit(v);
    cmb_pace_restart(&v->pace);
    for (draw(v); !v->quit && !is_over(v); draw(v)) {
        bool idle = v->paused || v->outcome != CMB_RAN;
        double frame_due = FRAME_SECONDS - (cmb_seconds() - v->pace.paced_at);

        obey(v, cli_terminal_key(idle ? -1 : fmax(cmb_pace_wait(&v->pace), frame_due)));
        if (idle)
            cmb_pace_restart(&v->pace);
        else if (!v->paused && !v->quit)
            v->outcome = cmb_pace_run(&v->pace, v->workspace, v->end, v->diags);
    }
    if (!v->quit && v->outcome != CMB_FAILED)
        cli_terminal_key(LINGER_SECONDS);
}

static bool prepare(viewer *v, cli_args *args)
{
    int64_t ticks = CMB_LIMIT_TICK;
    cmb_recorder_options view;

    v->pace.speed = cmb_usual_speed(v->workspace);
    v->paused = cli_value(args, "paused") != NULL;
    if (!cmb_read_view(&args->options, &view, v->diags) ||
        !cmb_workspace_duration(v->workspace, &args->options, &ticks, v->diags) ||
        !cmb_options_integer(&args->options, "speed", 1, CMB_FASTEST, &v->pace.speed, v->diags))
        return false;
    v->window = view.area;
    v->end = CMB_MIN(v->sim->tick + ticks, CMB_LIMIT_TICK);
    return cmb_sampler_init(&v->sampler, v->sim, view.subject, view.palette, v->diags);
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

static cli_status watch(cmb_workspace *workspace, cli_args *args)
{
    viewer v = {.workspace = workspace, .sim = workspace->sim, .diags = &args->diags};
    cli_status status = prepare(&v, args) ? show(&v, args) : CLI_BAD_INPUT;

    cmb_sampler_free(&v.sampler);
    cmb_frame_free(&v.frame);
    return status;
}

static cli_status run(cli_args *args)
{
    bool ends = cmb_options_any(&args->options, "ticks gens");

    return cli_work(args,
                    (cmb_setup){.circuit = cli_operand(args), .last_step = ends ? cli_last_step(args, 0) : 0},
                    watch);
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
    .options = {options, cmb_view_options, cmb_duration_options, CLI_SETUP},
    .run = run,
};
