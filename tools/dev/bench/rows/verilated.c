/* Our engines against Verilator running our Verilog. Compile time is left out on both sides. */
#include "dev/bench/bench.h"

/* Most of its units are busy only while it starts up. */
static void brooks(void)
{
    bench_run run = {bench_shared("corpus/brooks-computer-v5.txt"), {"engine", "event"}, .ticks = 300};
    bench_side verilator;

    if (run.circuit && bench_verilate(&run, &verilator))
        bench_compare("`brooks-computer-v5`, its first 300 ticks",
                      (bench_side){"combsim", bench_time_run, &run}, verilator, 1);
}

static void own_cpu(void)
{
    bench_run run = {"examples/cpu/primes.net", .ticks = 2000000};
    bench_side verilator;

    if (bench_verilate(&run, &verilator))
        bench_compare("our computer of 732 combinators, two million ticks",
                      (bench_side){"combsim", bench_time_run, &run}, verilator, 3);
}

static void small_torus(void)
{
    const char *glider = bench_capture("printf 'x = 3, y = 3\\nbo$2bo$3o!\\n' > \"$SCRATCH/glider.rle\" && "
                                       "printf %s \"$SCRATCH/glider.rle\"");
    bench_run run = {
        "life",
        {"grid", "36x36", "edge", "wrap", "pattern", glider, "engine", "lattice", "threads", "1"},
        "skip=off",
        1000000};
    bench_side verilator;

    if (bench_verilate(&run, &verilator))
        bench_compare("`life`, a glider on a 36 x 36 torus, a million ticks, one thread, no skipping",
                      (bench_side){"combsim", bench_time_run, &run}, verilator, 10);
}

const bench_row bench_rows_verilated[] = {
    {"brooks-verilator", brooks, true},
    {"cpu-verilator", own_cpu, true},
    {"life-verilator", small_torus, true},
    {0},
};
