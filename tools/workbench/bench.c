#include "workbench/bench.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/source.h"
#include "run/history.h"

enum { CELL_SPEED = 15, GAME_SPEED = 60 };

static const double BATCH_SECONDS = 0.016, SHORTEST_WAIT = 0.002;

static void drop_circuit(wb_bench *bench)
{
    cmb_sampler_free(&bench->board);
    wb_floor_plan_free(&bench->plan);
    cli_session_close(&bench->session);
}

void wb_bench_adopt(wb_bench *bench, cli_session session, const char *title)
{
    cmb_sim *sim = session.sim;
    bool is_cell = cmb_circuit_is_cell(sim->world.circuit);

    if (!bench->session.sim || is_cell != cmb_circuit_is_cell(bench->session.sim->world.circuit))
        bench->speed = is_cell ? CELL_SPEED : GAME_SPEED;
    cmb_sim_keep_history(sim, 0);
    wb_waves_attach(&bench->waves, sim);
    drop_circuit(bench);
    bench->session = session;
    if (is_cell)
        cmb_sampler_init(&bench->board, sim, CMB_SUBJECT_BOARD, NULL, NULL);
    free(bench->title);
    free(bench->problem);
    bench->title = title ? cmb_strdup(title) : NULL;
    bench->problem = NULL;
    bench->loads++;
    wb_bench_play(bench, false);
}

/* With nothing named, there is an empty board of Life cells to draw on. */
static const char *circuit_name(const cli_args *args)
{
    bool named = args->operands.count || cli_value(args, "rule") || cli_value(args, "pattern");

    return named ? cli_circuit_operand(args) : "life";
}

static const char *title_of(const cmb_setup *setup)
{
    const char *path = setup->circuit ? setup->circuit : setup->pattern;

    if (!path)
        return setup->rule;
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static bool load(wb_bench *bench)
{
    cli_args *args = bench->args;
    const char *name = circuit_name(args);
    cli_session session = {0};
    int64_t ticks = 0;
    cmb_setup setup;

    cmb_source_observe(wb_watchlist_add, &bench->files);
    if (cli_read_setup(args, name, &setup))
        session.sim = cmb_setup_open(&setup, &args->diags);
    bool loaded = session.sim && cli_duration(args, session.sim->world.circuit, &ticks) &&
                  cli_session_run_scripts(&session, args, wb_log_stream(&bench->log));

    cmb_source_observe(NULL, NULL);
    if (loaded)
        wb_bench_adopt(bench, session, title_of(&setup));
    else
        cli_session_close(&session);
    cmb_setup_free(&setup);
    if (loaded)
        wb_bench_run(bench, ticks);
    return loaded;
}

bool wb_bench_open(wb_bench *bench, cli_args *args)
{
    *bench = (wb_bench){.args = args};
    if (!load(bench))
        return false;
    wb_log_diags(&bench->log, &args->diags);
    return true;
}

void wb_bench_reload(wb_bench *bench)
{
    cmb_diags *diags = &bench->args->diags;
    bool was_playing = bench->playing;
    cmb_text problem = {0};

    if (load(bench)) {
        wb_bench_play(bench, was_playing);
        wb_log_add(&bench->log, WB_NOTE, "reloaded");
    } else {
        cmb_diags_render(diags, &problem);
        free(bench->problem);
        bench->problem = cmb_text_take(&problem);
        bench->version++;
    }
    wb_log_diags(&bench->log, diags);
    cmb_diags_free(diags);
}

void wb_bench_close(wb_bench *bench)
{
    wb_waves_free(&bench->waves);
    drop_circuit(bench);
    wb_watchlist_free(&bench->files);
    wb_log_free(&bench->log);
    puzzle_game_free(bench->game);
    free(bench->title);
    free(bench->problem);
}

void wb_bench_play(wb_bench *bench, bool playing)
{
    bench->playing = playing;
    bench->batch = 1;
    bench->owed = 0;
    bench->paced_at = cmb_seconds();
    bench->version++;
}

void wb_bench_run(wb_bench *bench, int64_t ticks)
{
    cmb_sim *sim = bench->session.sim;
    cmb_diags diags = {0};

    if (cmb_sim_run(sim, ticks, &diags) != CMB_RAN)
        bench->playing = false;
    if (sim->stopped)
        cmb_warn(&diags, "stopped at tick %" PRId64 ": %s", sim->tick,
                 sim->stopped->message ? sim->stopped->message : "a stop condition holds");
    wb_log_diags(&bench->log, &diags);
    cmb_diags_free(&diags);
    bench->version++;
}

int64_t wb_bench_ticks_to(const wb_bench *bench, int64_t steps)
{
    const cmb_sim *sim = bench->session.sim;
    int64_t period = cmb_circuit_is_cell(sim->world.circuit) ? sim->world.circuit->cell.period : 1;
    int64_t into_step = cmb_wrap(sim->tick - sim->generation_origin, period);

    return (steps + (steps < 0 && into_step)) * period - into_step;
}

static void catch_up(wb_bench *bench)
{
    double start = cmb_seconds();

    bench->owed =
        fmin(bench->owed + (start - bench->paced_at) * (double)bench->speed, (double)bench->batch + 1);
    bench->paced_at = start;
    int64_t steps = CMB_MIN((int64_t)bench->owed, bench->batch);

    if (steps == 0)
        return;
    bench->owed -= (double)steps;
    wb_bench_run(bench, wb_bench_ticks_to(bench, steps));
    if (cmb_seconds() - start > BATCH_SECONDS)
        bench->batch = CMB_MAX(steps / 2, 1);
    else if (steps == bench->batch)
        bench->batch = CMB_MIN(2 * steps, WB_FASTEST);
}

double wb_bench_work(wb_bench *bench)
{
    if (wb_watchlist_poll(&bench->files))
        wb_bench_reload(bench);
    if (!bench->playing)
        return WB_WATCH_SECONDS;
    catch_up(bench);
    double wait = (1 - bench->owed) / (double)bench->speed - (cmb_seconds() - bench->paced_at);

    return bench->owed >= 1 ? 0 : fmin(fmax(wait, SHORTEST_WAIT), WB_WATCH_SECONDS);
}
