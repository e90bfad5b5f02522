/* Far jumps, against Golly's HashLife. */
#include <unistd.h>

#include "dev/bench/bench.h"

#define GOLLY_PATTERNS "/usr/share/golly/Patterns/Life/"

static void compare_jump(const char *name, const char *path, int power)
{
    const char *ours =
        bench_format("\"$COMBSIM\" run life --pattern %s --gens 2^%d --print population", path, power);

    bench_compare_with_golly(bench_format("`life`, %s, 2^%d generations", name, power), ours, "HashLife",
                             path, (int64_t)1 << power, 1);
}

static void compare_with_golly(const char *name, const char *path)
{
    if (access(path, R_OK) != 0)
        bench_skip(bench_format("needs %s", path));
    else if (bench_has_program("bgolly"))
        compare_jump(name, path, 20);
}

static void breeder(void)
{
    compare_with_golly("Gosper's breeder", GOLLY_PATTERNS "Breeders/breeder.lif");
}

static void lidka(void)
{
    compare_with_golly("Lidka", GOLLY_PATTERNS "Methuselahs/lidka-predecessor.rle");
}

static void acorn(void)
{
    compare_with_golly("the acorn", GOLLY_PATTERNS "Methuselahs/acorn.lif");
}

static void ark(void)
{
    compare_with_golly("an ark that takes 736,692 generations", GOLLY_PATTERNS "Methuselahs/ark1.rle");
}

static void period_59_gun(void)
{
    compare_with_golly("the period-59 gun", GOLLY_PATTERNS "Guns/p59-gun-with-Snark-reflectors.rle");
}

static void gosper_gun(void)
{
    if (!bench_has_program("bgolly"))
        return;
    bench_capture("\"$COMBSIM\" run gosper-gun --gens 0 --print rle > \"$SCRATCH/gun.rle\"");
    compare_jump("the Gosper gun", "\"$SCRATCH/gun.rle\"", 40);
}

const bench_row bench_rows_jumps[] = {
    {.name = "jump-breeder", .run = breeder},
    {.name = "jump-acorn", .run = acorn},
    {.name = "jump-ark", .run = ark},
    {.name = "jump-lidka", .run = lidka},
    {.name = "jump-p59-gun", .run = period_59_gun},
    {.name = "jump-gosper-gun", .run = gosper_gun},
    {0},
};
