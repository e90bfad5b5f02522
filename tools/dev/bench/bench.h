/* The benchmarks. Each file in rows/ defines a table `bench_rows_<its name>`. A row first checks that both
 * sides give the same result, then times them in turn, and prints a line of a Markdown table. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "workspace/setup.h"

typedef struct bench_row {
    const char *name; /* NULL ends a table */
    void (*run)(void);
    bool needs_verilator; /* such rows run under `make bench-verilator` only */
} bench_row;

/* One of the things that a row times. */
typedef struct bench_side {
    const char *name;
    double (*time)(const void *context); /* does the work once, and returns its seconds */
    const void *context;
} bench_side;

/* report.c */
/* Times both in turn. The ratio is the peer's median over ours, and should be at least `goal` (0: none).
 * A side's `time` may scale its result, so as to compare unequal work. */
void bench_compare(const char *work, bench_side ours, bench_side peer, double goal);
/* For rows without a peer: the median, and a line that shows it. `goal` may be "". */
double bench_median(bench_side side);
void bench_report(const char *work, const char *result, const char *goal, bool met);
void bench_skip(const char *reason);
/* A wrong result, or a program that would not run, ends all the benchmarks. */
_Noreturn void bench_fail(const char *format, ...) CMB_PRINTF(1, 2);
void bench_begin_row(const char *name);

/* work.c. Strings last until the row ends. */
const char *bench_format(const char *format, ...) CMB_PRINTF(1, 2);
void bench_end_row(void);
/* The path of a file in ../shared. Without it the row is reported as skipped, and this returns NULL. */
const char *bench_shared(const char *name);
/* Likewise for a program on the PATH. */
bool bench_has_program(const char *name);

/* Runs a shell command and returns its seconds. It may use "$COMBSIM", the program, and "$SCRATCH", a
 * folder for temporary files. The signature suits a bench_side. */
double bench_time_command(const void *command);
/* Runs one for its standard output. */
const char *bench_capture(const char *command);

/* Writes a 35% soup under Golly's name for the torus or the plane, and returns its path for the shell. */
const char *bench_soup(int side, bool on_torus);
/* Times our command against bgolly on the same file, as whole processes, once both give the same population.
 */
void bench_compare_with_golly(const char *work, const char *ours, const char *algorithm, const char *file,
                              int64_t generations, double goal);

/* A run in this process, of which only the ticks are timed. */
typedef struct bench_run {
    const char *circuit;
    const char *options[16]; /* names and values in turn, as on the command line but without dashes */
    const char *tuning;      /* see cmb_engine_options */
    int64_t ticks;
} bench_run;

cmb_sim *bench_open(const bench_run *run);
void bench_advance(cmb_sim *sim, int64_t ticks);
/* Takes a bench_run. */
double bench_time_run(const void *run);
/* Makes both runs, and compares every unit's output. */
void bench_expect_same_result(const bench_run *a, const bench_run *b);

/* verilator.c. Builds our Verilog for the run, or finds it in the cache, and compares every wire after the
 * run's ticks. Returns false if the row was skipped. */
bool bench_verilate(const bench_run *run, bench_side *verilator);

#endif
