/* The lattice engine against `reference`, on random tiles. */
#include <stdio.h>

#include "engine/lattice/lattice.h"
#include "support/random_circuit.h"

static const cmb_engine_options interpreted[] = {
    {.threads = 1, .tuning = "tier=interpreted"},
    {.threads = 1, .tuning = "tier=interpreted,vector=portable"},
    {.threads = 1, .tuning = "tier=interpreted,skip=off"},
};

/* LATTICE_SEEDS=100 runs a hundred times as many. */
static uint64_t seeds(uint64_t count)
{
    const char *factor = getenv("LATTICE_SEEDS");

    return count * (factor ? strtoull(factor, NULL, 10) : 1);
}

static void match_reference(circuit_shape shape, int64_t largest_side, uint64_t count)
{
    for (uint64_t seed = 1; seed <= seeds(count); seed++)
        expect_engine_matches_reference("lattice", &interpreted[seed % CMB_COUNT(interpreted)], &shape,
                                        largest_side, seed);
}

static void narrow_tiles_match_reference(void **state)
{
    (void)state;
    match_reference((circuit_shape){8, 4, 3, 2, .stops = true}, 7, 60);
}

static void wide_tiles_match_reference(void **state)
{
    (void)state;
    match_reference((circuit_shape){8, 3, 3, 1, .wide_values = true}, 5, 40);
}

static void selectors_match_reference(void **state)
{
    (void)state;
    match_reference((circuit_shape){8, 3, 5, 1, .selectors = true, .tick_selectors = true}, 4, 40);
}

static void shared_wires_match_reference(void **state)
{
    (void)state;
    match_reference((circuit_shape){6, 4, 2, 2, .shared_wires = true, .stops = true}, 6, 60);
}

static void far_offsets_match_reference(void **state)
{
    (void)state;
    match_reference((circuit_shape){4, 2, 2, 64, .shared_wires = true, .stops = true}, 90, 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(narrow_tiles_match_reference), cmocka_unit_test(wide_tiles_match_reference),
        cmocka_unit_test(selectors_match_reference),    cmocka_unit_test(shared_wires_match_reference),
        cmocka_unit_test(far_offsets_match_reference),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
