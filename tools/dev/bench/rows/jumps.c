/* Far jumps on the hashlife engine, against Golly's. */
#include <string.h>
#include <unistd.h>

#include "dev/bench/bench.h"

#define GOLLY_PATTERNS "/usr/share/golly/Patterns/Life/"

static const char *our_jump(const char *pattern, const char *generations)
{
    return bench_format("\"$COMBSIM\" run life --edge open --pattern %s --gens %s --print population",
                        pattern, generations);
}

static void compare_with_golly(const char *name, const char *path)
{
    if (!bench_has_program("bgolly"))
        return;
    if (access(path, R_OK) != 0) {
        bench_skip(bench_format("needs %s", path));
        return;
    }
    const char *golly = bench_format("bgolly -a HashLife -m 1048576 -i 1048576 %s", path),
               *ours = our_jump(path, "2^20");
    const char *want = bench_capture(bench_format("%s | tail -n 1 | sed 's/.*: //; s/,//g'", golly));

    if (strcmp(bench_capture(ours), want) != 0)
        bench_fail("our population is not bgolly's, %s", want);
    bench_compare(bench_format("`life`, %s, 2^20 generations, whole process", name),
                  (bench_side){"combsim", bench_time_command, ours},
                  (bench_side){"`bgolly -a HashLife`", bench_time_command, golly}, 0.2);
}

static void breeder(void)
{
    compare_with_golly("Gosper's breeder", GOLLY_PATTERNS "Breeders/breeder.lif");
}

static void lidka(void)
{
    compare_with_golly("Lidka", GOLLY_PATTERNS "Methuselahs/lidka-predecessor.rle");
}

static void period_59_gun(void)
{
    compare_with_golly("the period-59 gun", GOLLY_PATTERNS "Guns/p59-gun-with-Snark-reflectors.rle");
}

static void gosper_gun(void)
{
    const char *ours = our_jump("gosper-gun", "2^40");

    if (strcmp(bench_capture(ours), "183251938004\n") != 0)
        bench_fail("the population is wrong");
    double seconds = bench_median((bench_side){"combsim", bench_time_command, ours});

    bench_report("`life`, the Gosper gun, 2^40 generations, whole process",
                 bench_format("%.3g ms", seconds * 1e3), "under 1 s", seconds < 1);
}

const bench_row bench_rows_jumps[] = {
    {.name = "jump-breeder", .run = breeder},
    {.name = "jump-lidka", .run = lidka},
    {.name = "jump-p59-gun", .run = period_59_gun},
    {.name = "jump-gosper-gun", .run = gosper_gun},
    {0},
};
