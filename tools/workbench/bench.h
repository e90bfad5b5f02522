/* What the workbench has open, and how it runs. One thread does all of it; see desk.h. */
#ifndef COMBSIM_WORKBENCH_BENCH_H
#define COMBSIM_WORKBENCH_BENCH_H

#include "workbench/autosave.h"
#include "workbench/carry.h"
#include "workbench/floor_plan.h"
#include "workbench/log.h"
#include "workbench/undo.h"
#include "workbench/watchlist.h"
#include "workbench/waves.h"
#include "workspace/pace.h"

/* Shared without a lock between long work and whoever watches it. A torn text is shown for a moment at worst.
 */
typedef struct wb_progress {
    volatile sig_atomic_t stop;
    char text[512];
} wb_progress;

struct wb_bench {
    const char *operand; /* the circuit that the command line names, or NULL */
    const cmb_options *options;
    json_int_t origin;    /* the same for each command line that names the same things */
    uint64_t board_stamp; /* of those among its files that set the board up */
    cmb_host host;
    wb_progress progress;

    cmb_workspace *workspace;
    json_t *design; /* the texts behind the workspace; see design.h */
    char *problem;  /* why the latest text is not the circuit that runs, or NULL */
    /* These grow with each new design, each new workspace, each that is not a version of the one before, and
     * whenever the page may have something new to show. */
    uint64_t designs, loads, subjects, version;
    uint64_t edition; /* the same for the same netlist, and exact in JavaScript */

    bool playing;
    cmb_pace pace;

    cmb_sampler board; /* unless the circuit is no cell */
    wb_floor_plan plan;
    wb_waves waves;
    wb_log log;
    wb_watchlist files;
    wb_kept_board kept;
    wb_undo undo;
    wb_autosave autosave;
    wb_child keeper; /* see keeper.h */
};

/* Opens what the command line names, and borrows both. Close the bench on failure too. */
bool wb_bench_open(wb_bench *bench, const char *operand, const cmb_options *options, cmb_diags *diags);
void wb_bench_close(wb_bench *bench);
/* Exchanges the bench's design and workspace for those that the step has. */
void wb_bench_swap(wb_bench *bench, wb_step *step);
/* NULL for none. */
void wb_bench_set_problem(wb_bench *bench, const cmb_diags *diags);

void wb_bench_play(wb_bench *bench, bool playing);
/* Pauses if the run ends early, and logs why. */
void wb_bench_run(wb_bench *bench, int64_t ticks);
/* Runs what is due, looks for saved files and saves the work. Returns the seconds until it next has work. */
double wb_bench_work(wb_bench *bench);

#endif
