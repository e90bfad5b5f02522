/* What the workbench has open, and how it runs. One thread does all of it, between requests. */
#ifndef COMBSIM_WORKBENCH_BENCH_H
#define COMBSIM_WORKBENCH_BENCH_H

#include "cli/session.h"
#include "puzzle/game.h"
#include "workbench/floor_plan.h"
#include "workbench/log.h"
#include "workbench/watchlist.h"
#include "workbench/waves.h"

/* In steps a second. A step is a generation, or else a tick. */
#define WB_FASTEST ((int64_t)1 << 30)

typedef struct wb_bench {
    cli_args *args;
    cli_session session;
    char *title;      /* NULL for pasted text */
    uint64_t loads;   /* how many circuits have been opened */
    uint64_t version; /* grows whenever the page may have something new to show */
    char *problem;    /* why the saved file is not the circuit that runs, or NULL */

    bool playing;
    int64_t speed;
    int64_t batch; /* the most steps to take between requests */
    double owed;   /* steps that are due */
    double paced_at;

    cmb_sampler board; /* unless the circuit is no cell */
    wb_floor_plan plan;
    wb_waves waves;
    wb_log log;
    wb_watchlist files;
    puzzle_game *game; /* or NULL. It has a board of its own */
} wb_bench;

/* Opens what the command line names. Close the bench on failure too. */
bool wb_bench_open(wb_bench *bench, cli_args *args);
void wb_bench_close(wb_bench *bench);
/* The same again. A failure keeps the running circuit, and becomes the bench's problem. */
void wb_bench_reload(wb_bench *bench);
/* Takes the session in place of the present one, paused. */
void wb_bench_adopt(wb_bench *bench, cli_session session, const char *title);

void wb_bench_play(wb_bench *bench, bool playing);
/* Pauses if the run ends early, and logs why. */
void wb_bench_run(wb_bench *bench, int64_t ticks);
/* From the present tick to the boundary so many steps ahead, or if that is negative, behind. */
int64_t wb_bench_ticks_to(const wb_bench *bench, int64_t steps);
/* Runs what is due and looks for saved files. Returns the seconds until it next has work. */
double wb_bench_work(wb_bench *bench);

#endif
