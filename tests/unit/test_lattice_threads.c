/* The lattice engine with several threads. ThreadSanitizer runs this file. */
#include <stdio.h>

#include "support/lattice_support.h"

static void expect_same_cells(cmb_sim *got, cmb_sim *want)
{
    cmb_board boards[2] = {0};

    cmb_sim_read_board(got, CMB_VIEW_STATE, &boards[0]);
    cmb_sim_read_board(want, CMB_VIEW_STATE, &boards[1]);
    assert_true(cmb_board_population(&boards[1]) > 0);
    assert_true(cmb_board_equal(&boards[0], &boards[1]));
    cmb_board_free(&boards[0]);
    cmb_board_free(&boards[1]);
}

static cmb_sim *run_soup(const char *cell, int threads, const char *tuning)
{
    char options[200];

    snprintf(options, sizeof options, "%s grid=700x400 soup=0.35 engine=lattice threads=%d", cell, threads);
    cmb_sim *sim = open_sim(NULL, options, tuning);

    run_ticks(sim, 110);
    return sim;
}

static void every_thread_count_gives_the_same_board(void **state)
{
    static const char *const cells[] = {"circuit=life edge=wrap", "rule=B2/S/C3 edge=dead"};
    static const char *const tunings[] = {"tier=interpreted", "tier=interpreted,vector=portable",
                                          "tier=native"};

    (void)state;
    for (size_t cell = 0; cell < CMB_COUNT(cells); cell++) {
        cmb_sim *alone = run_soup(cells[cell], 1, tunings[0]);

        for (size_t i = 0; i < CMB_COUNT(tunings) - cell; i++) {
            cmb_sim *shared = run_soup(cells[cell], 2 + 3 * (int)i, tunings[i]);

            expect_same_cells(shared, alone);
            cmb_sim_free(shared);
        }
        cmb_sim_free(alone);
    }
}

/* Wide values make the kernel large enough for even this thin board to be shared out. */
static void random_tiles_match_reference_with_threads(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= lattice_seeds(8); seed++) {
        cmb_grid grid = {2100, 2, seed % 2 ? CMB_EDGE_WRAP : CMB_EDGE_DEAD};
        sparse_trial trial = {
            .shape = {6, 3, 2, 2, .wide_values = true, .shared_wires = seed % 4 == 0},
            .options = {.threads = 2 + (int)seed % 3, .tuning = "tier=interpreted,skip=off"},
            .grid = grid,
            .finite = grid,
            .area = cmb_grid_rect(grid),
            .rounds = 2,
            .longest = 30};

        expect_sparse_board_matches_reference(&trial, seed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_thread_count_gives_the_same_board),
        cmocka_unit_test(random_tiles_match_reference_with_threads),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
