/* Computers and large files, against release 1.0.0. Both sides are whole processes. */
#include <string.h>

#include "dev/bench/bench.h"

static void compare(const char *work, const char *path, int ticks, double goal)
{
    if (!path)
        return;
    if (*bench_capture("test -x \"$RELEASE\" || echo absent")) {
        bench_skip("needs the project's history");
        return;
    }
    const char *arguments = bench_format("run %s --ticks %d 2>/dev/null", path, ticks);
    const char *ours = bench_format("\"$COMBSIM\" %s", arguments),
               *theirs = bench_format("\"$RELEASE\" %s", arguments);

    if (strcmp(bench_capture(bench_format("%s --print wires | cksum", ours)),
               bench_capture(bench_format("%s --print wires | cksum", theirs))) != 0)
        bench_fail("the release has other values on the wires of %s", path);
    bench_compare(
        work, (bench_side){"combsim", bench_time_command, bench_format("%s --print lamps > /dev/null", ours)},
        (bench_side){"1.0.0", bench_time_command, bench_format("%s --print lamps > /dev/null", theirs)},
        goal);
}

static void own_cpu(void)
{
    compare("our computer of 732 combinators finding primes, three million ticks", "examples/cpu/primes.net",
            3000000, 4);
}

static void scalar_cpu(void)
{
    compare("`scalar-cpu-fibonacci`, with 2,453 signals a wire, 100,000 ticks",
            bench_shared("corpus/scalar-cpu-fibonacci.txt"), 100000, 4);
}

static void mandelbrot(void)
{
    compare("the Mandelbrot machine, its 1,574 ticks",
            bench_shared("corpus/mandelbrot-machine-with-display.txt"), 1574, 4);
}

static void load_largest_file(void)
{
    compare("loading `horizon-cpu-book`, the largest file", bench_shared("corpus/horizon-cpu-book.txt"), 0,
            2);
}

const bench_row bench_rows_release[] = {
    {.name = "cpu-own", .run = own_cpu},
    {.name = "cpu-scalar", .run = scalar_cpu},
    {.name = "cpu-mandelbrot", .run = mandelbrot},
    {.name = "load", .run = load_largest_file},
    {0},
};
