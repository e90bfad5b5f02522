/* What the workbench has open, and how it runs. One thread does all of it, between requests. */
#ifndef COMBSIM_WORKBENCH_BENCH_H
#define COMBSIM_WORKBENCH_BENCH_H

#include "puzzle/game.h"
#include "workbench/floor_plan.h"
#include "workbench/log.h"
#include "workbench/watchlist.h"
#include "workbench/waves.h"
#include "workspace/pace.h"

typedef struct wb_bench {
    const char *operand; /* the circuit that the command line names, or NULL */
    const cmb_options *options;
    cmb_host host;
    cmb_workspace *workspace;
    char *title;      /* NULL for pasted text */
    uint64_t loads;   /* how many circuits have been opened */
    uint64_t version; /* grows whenever the page may have something new to show */
    char *problem;    /* why the saved file is not the circuit that runs, or NULL */

    bool playing;
    cmb_pace pace;

    cmb_sampler board; /* unless the circuit is no cell */
    wb_floor_plan plan;
    wb_waves waves;
    wb_log log;
    wb_watchlist files;
    puzzle_game *game; /* or NULL. It has a board of its own */
} wb_bench;

/* Opens what the command line names. It borrows all three. Close the bench on failure too. */
bool wb_bench_open(wb_bench *bench, const char *operand, const cmb_options *options,
                   const volatile sig_atomic_t *interrupt, cmb_diags *diags);
void wb_bench_close(wb_bench *bench);
/* The same again. A failure keeps the running circuit, and becomes the bench's problem. */
void wb_bench_reload(wb_bench *bench);
/* Opens a circuit's or a pattern's text in place of the present one, paused. `pick` may be NULL. */
bool wb_bench_paste(wb_bench *bench, const cmb_source *text, const char *pick, cmb_diags *diags);

void wb_bench_play(wb_bench *bench, bool playing);
/* Pauses if the run ends early, and logs why. */
void wb_bench_run(wb_bench *bench, int64_t ticks);
/* Runs what is due and looks for saved files. Returns the seconds until it next has work. */
double wb_bench_work(wb_bench *bench);

#endif
