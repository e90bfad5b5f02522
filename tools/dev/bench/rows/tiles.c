/* A tile of several cells against a tile of one. */
#include <string.h>

#include "dev/bench/bench.h"

static const char *soup(const char *cell, int generations)
{
    return bench_format(
        "\"$COMBSIM\" run %s --grid 1024x1024 --edge wrap --soup 0.35 --gens %d --print population", cell,
        generations);
}

static bench_side side(const char *cell, int generations)
{
    return (bench_side){bench_format("`%s`", cell), bench_time_command,
                        bench_format("%s > /dev/null", soup(cell, generations))};
}

static void compare(int generations)
{
    if (strcmp(bench_capture(soup("life-one-decider", generations)),
               bench_capture(soup("life", generations))) != 0)
        bench_fail("life-one-decider and life differ in their populations");
    bench_compare(bench_format("A 1024 x 1024 soup on the torus, %d generations, whole process", generations),
                  side("life-one-decider", generations), side("life", generations), 0.5);
}

static void young_soup(void)
{
    compare(1000);
}

static void old_soup(void)
{
    compare(10000);
}

const bench_row bench_rows_tiles[] = {
    {"one-decider", young_soup, false},
    {"one-decider-ash", old_soup, false},
    {0},
};
