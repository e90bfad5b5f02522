#include "workbench/bench.h"

#include <inttypes.h>
#include <math.h>

#include "console/console.h"
#include "workbench/keeper.h"
#include "workbench/opening.h"

static const double SHORTEST_WAIT = 0.002;

static void show_progress(void *context, int64_t done, int64_t total)
{
    wb_progress *progress = context;

    snprintf(progress->text, sizeof progress->text, "%" PRId64 " of %" PRId64 " ticks", done, total);
}

/* Of all that is about the present workspace. */
static void let_go(wb_bench *bench)
{
    wb_keeper_stop(&bench->keeper);
    cmb_sampler_free(&bench->board);
    wb_floor_plan_free(&bench->plan);
}

static void adopt(wb_bench *bench, cmb_workspace *workspace, bool related)
{
    if (!bench->workspace || cmb_usual_speed(workspace) != cmb_usual_speed(bench->workspace))
        bench->pace.speed = cmb_usual_speed(workspace);
    if (!related) {
        wb_waves_clear(&bench->waves);
        wb_kept_board_free(&bench->kept);
        bench->subjects++;
    }
    wb_waves_attach(&bench->waves, workspace->sim);
    let_go(bench);
    bench->workspace = workspace;
    workspace->sim->progress = show_progress;
    workspace->sim->progress_context = &bench->progress;
    if (cmb_circuit_is_cell(workspace->circuit))
        cmb_sampler_init(&bench->board, workspace->sim, CMB_SUBJECT_BOARD, NULL, NULL);
    bench->loads++;
    wb_bench_play(bench, bench->playing && related);
}

void wb_bench_swap(wb_bench *bench, wb_step *step)
{
    cmb_workspace *workspace = bench->workspace;
    json_t *design = bench->design;

    if (!json_equal(json_object_get(design, "work"), json_object_get(step->design, "work")))
        wb_autosave_now(bench);
    if (step->workspace) {
        adopt(bench, step->workspace, step->related);
        step->workspace = workspace;
    }
    bench->design = step->design;
    step->design = design;
    const char *netlist = wb_design_text(bench->design, "netlist");

    bench->edition = netlist ? cmb_hash_bytes(netlist, strlen(netlist)) >> 12 : bench->subjects;
    bench->designs++;
    wb_bench_set_problem(bench, NULL);
}

void wb_bench_set_problem(wb_bench *bench, const cmb_diags *diags)
{
    cmb_text text = {0};

    cmb_diags_render(diags, &text);
    free(bench->problem);
    bench->problem = text.items;
    bench->version++;
}

bool wb_bench_open(wb_bench *bench, const char *operand, const cmb_options *options, cmb_diags *diags)
{
    *bench = (wb_bench){.operand = operand, .options = options};
    bench->host = (cmb_host){.console = &cmb_game_console,
                             .script_output = wb_log_stream(&bench->log),
                             .interrupt = &bench->progress.stop,
                             .reading = wb_watchlist_add,
                             .context = &bench->files};
    if (!wb_open_named(bench, diags))
        return false;
    wb_log_diags(&bench->log, diags);
    return true;
}

void wb_bench_close(wb_bench *bench)
{
    wb_autosave_close(bench);
    wb_waves_free(&bench->waves);
    let_go(bench);
    wb_undo_free(&bench->undo);
    wb_kept_board_free(&bench->kept);
    cmb_workspace_close(bench->workspace);
    wb_watchlist_free(&bench->files);
    wb_log_free(&bench->log);
    json_decref(bench->design);
    free(bench->problem);
}

void wb_bench_play(wb_bench *bench, bool playing)
{
    bench->playing = playing;
    cmb_pace_restart(&bench->pace);
    bench->version++;
}

static void conclude_run(wb_bench *bench, cmb_outcome outcome, cmb_diags *diags)
{
    bench->playing &= outcome == CMB_RAN;
    if (outcome == CMB_STOPPED)
        cmb_warn(diags, "stopped at tick %" PRId64 ": %s", bench->workspace->sim->tick,
                 cmb_workspace_stop_message(bench->workspace));
    wb_log_diags(&bench->log, diags);
    cmb_diags_free(diags);
    bench->version++;
}

void wb_bench_run(wb_bench *bench, int64_t ticks)
{
    cmb_diags diags = {0};

    conclude_run(bench, cmb_sim_run(bench->workspace->sim, ticks, &diags), &diags);
}

double wb_bench_work(wb_bench *bench)
{
    cmb_diags diags = {0};

    if (wb_watchlist_poll(&bench->files))
        wb_follow_files(bench);
    wb_autosave_work(bench);
    wb_keeper_work(&bench->keeper, bench->workspace->sim);
    if (bench->playing && cmb_pace_wait(&bench->pace) == 0)
        conclude_run(bench, cmb_pace_run(&bench->pace, bench->workspace, CMB_LIMIT_TICK, &diags), &diags);
    if (!bench->playing)
        return WB_WATCH_SECONDS;
    return bench->pace.owed >= 1 ? 0
                                 : fmin(fmax(cmb_pace_wait(&bench->pace), SHORTEST_WAIT), WB_WATCH_SECONDS);
}
