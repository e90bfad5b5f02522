/* Boards of cells on the lattice engine, against Golly and against ourselves. */
#include <malloc.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "dev/bench/bench.h"

enum { SOUP_TICKS = 2000, LARGE_SOUP_TICKS = 800, AREA_RATIO = 64 };

/* Both programs read the same file, and run on their defaults. */
static void compare_soup(int side, bool on_torus, int generations, const char *circumstances,
                         const char *environment, double goal)
{
    if (!bench_has_program("bgolly"))
        return;
    const char *file = bench_soup(side, on_torus);
    const char *ours = bench_format("%s \"$COMBSIM\" run life --pattern %s --gens %d --print population",
                                    environment, file, generations);

    bench_compare_with_golly(bench_format("`life`, a %d x %d soup on the %s, %d generations%s", side, side,
                                          on_torus ? "torus" : "plane", generations, circumstances),
                             ours, "QuickLife", file, generations, goal);
}

static void compare_on_torus(const char *circumstances, const char *environment)
{
    compare_soup(1024, true, 1000, circumstances, environment, 3);
}

static void warm_against_torus(void)
{
    compare_on_torus("", "");
}

static void cold_against_torus(void)
{
    compare_on_torus(", cold cache", "XDG_CACHE_HOME=$(mktemp -d \"$SCRATCH/cold.XXXXXX\")");
}

static void no_compiler_against_torus(void)
{
    compare_on_torus(", no C compiler",
                     "XDG_CACHE_HOME=\"$SCRATCH/empty\" COMBSIM_CC=\"$SCRATCH/no-such-compiler\"");
}

static void warm_against_plane(void)
{
    compare_soup(1024, false, 1000, "", "", 3);
}

static void ash_against_plane(void)
{
    compare_soup(1024, false, 5000, "", "", 2);
}

static void old_ash_against_plane(void)
{
    compare_soup(400, false, 30000, "", "", 1.5);
}

/* With no circuit named, a pattern runs on the cell that is generated for its rule. */
static void compare_generated(const char *rule, int side, int generations, double goal)
{
    if (!bench_has_program("bgolly"))
        return;
    const char *file = "\"$SCRATCH/ruled.rle\"";

    bench_capture(
        bench_format("sed '/^x/s|rule = .*|rule = %s|' %s > %s", rule, bench_soup(side, false), file));
    bench_compare_with_golly(
        bench_format("the cell generated for `%s`, a %d x %d soup on the plane, %d generations", rule, side,
                     side, generations),
        bench_format("\"$COMBSIM\" run --pattern %s --gens %d --print population", file, generations),
        "QuickLife", file, generations, goal);
}

static void generated_against_plane(void)
{
    compare_generated("B3/S23", 1024, 1000, 3);
    compare_generated("B3/S2-i34q", 400, 3000, 1);
}

static bench_run soup_run(const char *grid, const char *threads, int64_t ticks)
{
    return (bench_run){"life",
                       {"grid", grid, "edge", "wrap", "soup", "0.35", threads ? "threads" : NULL, threads},
                       .ticks = ticks};
}

static const char *large_soup(const char *grid, const char *options)
{
    return bench_format(
        "\"$COMBSIM\" run life --grid %s --edge wrap --soup 0.35 --gens 100 --print population %s", grid,
        options);
}

static void expect_same_output(const char *command, const char *other)
{
    if (strcmp(bench_capture(command), bench_capture(other)) != 0)
        bench_fail("these differ in their results:\n  %s\n  %s", command, other);
}

/* Also warms the cache. */
static void check_large_soup(void)
{
    expect_same_output(large_soup("8192x8192", ""),
                       large_soup("8192x8192", "--threads 1 --tune tier=interpreted,skip=off"));
}

static double time_as_if_large(const void *run)
{
    return bench_time_run(run) * AREA_RATIO;
}

static void large_against_small(void)
{
    bench_run large = soup_run("8192x8192", NULL, LARGE_SOUP_TICKS),
              small = soup_run("1024x1024", NULL, LARGE_SOUP_TICKS);

    check_large_soup();
    bench_compare("`life`, 8192 x 8192, the first 400 generations of a soup",
                  (bench_side){"combsim", bench_time_run, &large},
                  (bench_side){"64 times 1024 x 1024", time_as_if_large, &small}, 0.7);
}

static void two_threads_against_one(void)
{
    bench_run two = soup_run("8192x8192", "2", LARGE_SOUP_TICKS),
              one = soup_run("8192x8192", "1", LARGE_SOUP_TICKS);

    check_large_soup();
    bench_compare("`life`, 8192 x 8192, the first 400 generations of a soup",
                  (bench_side){"two threads", bench_time_run, &two},
                  (bench_side){"one thread", bench_time_run, &one}, 1.7);
}

static void update_rate(void)
{
    bench_run run = soup_run("1024x1024", NULL, SOUP_TICKS);
    cmb_sim *sim = bench_open(&run);
    double updates = (double)cmb_circuit_count_combinators(sim->world.circuit) * 1024 * 1024 * SOUP_TICKS;

    cmb_sim_free(sim);
    bench_report("`life`, 1024 x 1024 torus, 35% soup, 1,000 generations",
                 bench_format("%.2g combinator updates/s",
                              updates / bench_median((bench_side){"combsim", bench_time_run, &run})),
                 "", true);
}

/* Of a shell command and what it runs. */
static long peak_kilobytes(const char *command)
{
    struct rusage usage;
    int status;

    /* A child's peak starts at what its parent holds. */
    malloc_trim(0);
    pid_t process = fork();

    if (process == 0) {
        execlp("sh", "sh", "-c", command, (char *)NULL);
        _exit(1);
    }
    if (process < 0 || wait4(process, &status, 0, &usage) < 0 || status != 0)
        bench_fail("this failed: %s", command);
    return usage.ru_maxrss;
}

static void report_memory(int side, long most_megabytes)
{
    const char *grid = bench_format("%dx%d", side, side);
    long megabytes = peak_kilobytes(large_soup(grid, "> /dev/null")) / 1000;

    bench_report(bench_format("`life`, %d x %d, a soup, peak memory of the process", side, side),
                 bench_format("%ld MB", megabytes), bench_format("under %ld MB", most_megabytes),
                 megabytes < most_megabytes);
}

static void memory_4096(void)
{
    report_memory(4096, 200);
}

static void memory_8192(void)
{
    report_memory(8192, 300);
}

static bench_side command_side(const char *name, const char *command)
{
    return (bench_side){name, bench_time_command, bench_format("%s > /dev/null", command)};
}

static void ant_large_against_small(void)
{
    static const char ant[] = "\"$COMBSIM\" run --rule ant:RL --gens 100000 --print population";
    const char *large = bench_format("%s --grid 4096x4096", ant),
               *small = bench_format("%s --grid 512x512 --edge wrap", ant);

    expect_same_output(large, bench_format("%s --edge open --tune tier=interpreted", ant));
    expect_same_output(small, bench_format("%s --engine event", small));
    bench_compare("`ant:RL`, 100,000 steps, whole process", command_side("4096 x 4096", large),
                  command_side("a 512 x 512 torus", small), 0.5);
}

const bench_row bench_rows_boards[] = {
    {"soup-torus", warm_against_torus, false},
    {"soup-plane", warm_against_plane, false},
    {"soup-plane-ash", ash_against_plane, false},
    {"soup-plane-gliders", old_ash_against_plane, false},
    {"soup-plane-generated", generated_against_plane, false},
    {"soup-cold", cold_against_torus, false},
    {"soup-no-compiler", no_compiler_against_torus, false},
    {"soup-rate", update_rate, false},
    {"large-soup", large_against_small, false},
    {"large-threads", two_threads_against_one, false},
    {"memory-4096", memory_4096, false},
    {"memory-8192", memory_8192, false},
    {"ant", ant_large_against_small, false},
    {0},
};
