/* A rule table as combinators, against Golly reading the table itself. */
#include <unistd.h>

#include "dev/bench/bench.h"

#define GOLLY "/usr/share/golly/"
#define LOOPS GOLLY "Patterns/Loops/Langtons-Loops.rle"

/* Our time includes reading the table and making its cell. */
static void langtons_loops(void)
{
    if (access(LOOPS, R_OK) != 0)
        bench_skip("needs " LOOPS);
    else if (bench_has_program("bgolly"))
        bench_compare_with_golly("Langton's Loops from its rule table, 10,000 generations",
                                 "\"$COMBSIM\" run " LOOPS " --gens 10000 --print population", "RuleLoader",
                                 "-s " GOLLY "Rules/ " LOOPS, 10000, 0.34);
}

const bench_row bench_rows_tables[] = {
    {.name = "langtons-loops", .run = langtons_loops},
    {0},
};
