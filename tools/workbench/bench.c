#include "workbench/bench.h"

#include <inttypes.h>
#include <math.h>

#include "base/limits.h"
#include "console/console.h"

static const double SHORTEST_WAIT = 0.002;

static void drop_circuit(wb_bench *bench)
{
    cmb_sampler_free(&bench->board);
    wb_floor_plan_free(&bench->plan);
    cmb_workspace_close(bench->workspace);
}

static void adopt(wb_bench *bench, cmb_workspace *workspace, const char *title)
{
    if (!bench->workspace || cmb_usual_speed(workspace) != cmb_usual_speed(bench->workspace))
        bench->pace.speed = cmb_usual_speed(workspace);
    wb_waves_attach(&bench->waves, workspace->sim);
    drop_circuit(bench);
    bench->workspace = workspace;
    if (cmb_circuit_is_cell(workspace->circuit))
        cmb_sampler_init(&bench->board, workspace->sim, CMB_SUBJECT_BOARD, NULL, NULL);
    free(bench->title);
    free(bench->problem);
    bench->title = title ? cmb_strdup(title) : NULL;
    bench->problem = NULL;
    bench->loads++;
    wb_bench_play(bench, false);
}

static const char *title_of(const cmb_setup *setup)
{
    const char *path = setup->circuit ? setup->circuit : setup->pattern;

    if (!path)
        return setup->rule;
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static bool load(wb_bench *bench, cmb_diags *diags)
{
    /* With nothing named, there is an empty board of Life cells to draw on. */
    bool named = bench->operand || cmb_options_any(bench->options, "rule pattern");
    cmb_setup setup = {.circuit = named ? bench->operand : "life", .history = CMB_HISTORY_ALWAYS};
    cmb_workspace *workspace = cmb_setup_read(&setup, bench->options, diags)
                                   ? cmb_workspace_open(&setup, &bench->host, diags)
                                   : NULL;
    int64_t ticks = 0;
    bool loaded = workspace && cmb_workspace_duration(workspace, bench->options, &ticks, diags);

    if (loaded) {
        adopt(bench, workspace, title_of(&setup));
        wb_bench_run(bench, ticks);
    } else {
        cmb_workspace_close(workspace);
    }
    cmb_setup_free(&setup);
    return loaded;
}

bool wb_bench_open(wb_bench *bench, const char *operand, const cmb_options *options,
                   const volatile sig_atomic_t *interrupt, cmb_diags *diags)
{
    *bench = (wb_bench){.operand = operand, .options = options};
    bench->host =
        (cmb_host){&cmb_game_console, wb_log_stream(&bench->log), interrupt, wb_watchlist_add, &bench->files};
    if (!load(bench, diags))
        return false;
    wb_log_diags(&bench->log, diags);
    return true;
}

typedef struct pasting {
    cmb_setup setup;
    const cmb_host *host;
    cmb_diags *diags;
    cmb_workspace *workspace;
} pasting;

static void open_text(void *context)
{
    pasting *it = context;

    it->workspace = cmb_workspace_open(&it->setup, it->host, it->diags);
}

static void abandon_text(void *context)
{
    cmb_diags_free(((pasting *)context)->diags);
}

bool wb_bench_paste(wb_bench *bench, const cmb_source *text, const char *pick, cmb_diags *diags)
{
    pasting it = {.setup = {.circuit_text = text,
                            .pick = pick,
                            .history = CMB_HISTORY_ALWAYS,
                            .script_seconds = bench->workspace->script_seconds},
                  .host = &bench->host,
                  .diags = diags};

    if (!cmb_attempt(open_text, abandon_text, &it))
        return cmb_fail(diags, "the pasted text needs more memory than there is");
    if (it.workspace)
        adopt(bench, it.workspace, NULL);
    return it.workspace != NULL;
}

void wb_bench_reload(wb_bench *bench)
{
    cmb_diags diags = {0};
    bool was_playing = bench->playing;
    cmb_text problem = {0};

    if (load(bench, &diags)) {
        wb_bench_play(bench, was_playing);
        wb_log_add(&bench->log, WB_NOTE, "reloaded");
    } else {
        cmb_diags_render(&diags, &problem);
        free(bench->problem);
        bench->problem = cmb_text_take(&problem);
        bench->version++;
    }
    wb_log_diags(&bench->log, &diags);
    cmb_diags_free(&diags);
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
        wb_bench_reload(bench);
    if (bench->playing && cmb_pace_wait(&bench->pace) == 0)
        conclude_run(bench, cmb_pace_run(&bench->pace, bench->workspace, CMB_LIMIT_TICK, &diags), &diags);
    if (!bench->playing)
        return WB_WATCH_SECONDS;
    return bench->pace.owed >= 1 ? 0
                                 : fmin(fmax(cmb_pace_wait(&bench->pace), SHORTEST_WAIT), WB_WATCH_SECONDS);
}
