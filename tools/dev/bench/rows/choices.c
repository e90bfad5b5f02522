/* `auto` on open boards, against whichever of lattice and hashlife is quicker there. */
#include <string.h>

#include "base/clock.h"
#include "dev/bench/bench.h"

#define GOLLY_PATTERNS "/usr/share/golly/Patterns/Life/"

static const char *command(const char *arguments, const char *engine)
{
    return bench_format("\"$COMBSIM\" run %s --engine %s --print population", arguments, engine);
}

/* An engine that takes four times as long as `auto` is not waited for. */
static double try_engine(const char *arguments, const char *engine, const char *population, double patience)
{
    double start = cmb_seconds();
    const char *printed =
        bench_capture(bench_format("timeout %.2f %s || true", patience, command(arguments, engine)));

    if (*printed && strcmp(printed, population) != 0)
        bench_fail("%s and auto differ on %s", engine, arguments);
    return cmb_seconds() - start;
}

static void compare(const char *work, const char *arguments)
{
    double start = cmb_seconds();
    const char *population = bench_capture(command(arguments, "auto"));
    double patience = 4 * (cmb_seconds() - start) + 0.3, seconds[2] = {0};

    /* The first round may have had to compile. If neither engine was waited for, the quicker is not known. */
    for (int round = 0; round < 2 || CMB_MIN(seconds[0], seconds[1]) >= patience; round++) {
        patience *= round < 2 ? 1 : 2;
        seconds[0] = try_engine(arguments, "lattice", population, patience);
        seconds[1] = try_engine(arguments, "hashlife", population, patience);
    }
    const char *best = seconds[0] < seconds[1] ? "lattice" : "hashlife";

    bench_compare(work, (bench_side){"auto", bench_time_command, command(arguments, "auto")},
                  (bench_side){bench_format("`%s`", best), bench_time_command, command(arguments, best)},
                  0.77);
}

static void soups(void)
{
    static const int runs[][2] = {{64, 3000},    {400, 3000},    {400, 30000},
                                  {1024, 30000}, {1024, 300000}, {2000, 3000}};

    for (size_t i = 0; i < CMB_COUNT(runs); i++)
        compare(bench_format("a %d x %d soup, %d generations", runs[i][0], runs[i][0], runs[i][1]),
                bench_format("life --pattern %s --gens %d", bench_soup(runs[i][0], false), runs[i][1]));
}

static void compare_lengths(const char *name, const char *arguments, int shorter, int longer)
{
    for (int generations = shorter; generations; generations = generations == shorter ? longer : 0)
        compare(bench_format("%s, %d generations", name, generations),
                bench_format("%s --gens %d", arguments, generations));
}

static void guns(void)
{
    compare_lengths("the Gosper gun", "gosper-gun", 1000, 30000);
    if (bench_has_program("bgolly"))
        compare_lengths("the period-59 gun",
                        "life --pattern " GOLLY_PATTERNS "Guns/p59-gun-with-Snark-reflectors.rle", 3000,
                        30000);
}

static void breeders(void)
{
    if (bench_has_program("bgolly"))
        compare_lengths("Gosper's breeder", "life --pattern " GOLLY_PATTERNS "Breeders/breeder.lif", 3000,
                        10000);
}

static void ants(void)
{
    compare_lengths("`ant:RL`", "--rule ant:RL --edge open", 30000, 3000000);
    compare_lengths("`ant:LLRR`", "--rule ant:LLRR --edge open", 30000, 1000000);
}

const bench_row bench_rows_choices[] = {
    {.name = "auto-soup", .run = soups},
    {.name = "auto-gun", .run = guns},
    {.name = "auto-breeder", .run = breeders},
    {.name = "auto-ant", .run = ants},
    {0},
};
