/* The lattice engine against `reference`, on random tiles. */
#include "support/lattice_support.h"

static const cmb_engine_options interpreted[] = {
    {.threads = 1, .tuning = "tier=interpreted"},
    {.threads = 1, .tuning = "tier=interpreted,vector=portable"},
    {.threads = 1, .tuning = "tier=interpreted,skip=off,vector=avx2"},
};

static void match_reference(circuit_shape shape, int64_t largest_side, uint64_t count)
{
    for (uint64_t seed = 1; seed <= lattice_seeds(count); seed++)
        expect_engine_matches_reference("lattice", &interpreted[seed % CMB_COUNT(interpreted)], &shape,
                                        largest_side, seed);
}

static void narrow_tiles_match_reference(void **state)
{
    (void)state;
    match_reference((circuit_shape){8, 4, 3, 2, .stops = true}, 7, 30);
}

static void wide_tiles_match_reference(void **state)
{
    (void)state;
    match_reference((circuit_shape){8, 3, 3, 1, .wide_values = true}, 5, 20);
}

static void selectors_match_reference(void **state)
{
    (void)state;
    match_reference((circuit_shape){8, 3, 5, 1, .selectors = true, .tick_selectors = true}, 4, 20);
}

static void shared_wires_match_reference(void **state)
{
    (void)state;
    match_reference((circuit_shape){6, 4, 2, 2, .shared_wires = true, .stops = true}, 6, 120);
}

static void far_offsets_match_reference(void **state)
{
    (void)state;
    match_reference((circuit_shape){4, 2, 2, 64, .shared_wires = true, .stops = true}, 90, 3);
}

static void minimised_kernels_match_reference(void **state)
{
    static const cmb_engine_options options = {.threads = 1, .tuning = "tier=interpreted,minimise=always"};

    (void)state;
    for (uint64_t seed = 1; seed <= lattice_seeds(6); seed++)
        expect_engine_matches_reference("lattice", &options, &(circuit_shape){5, 3, 2, 1, .stops = true}, 5,
                                        seed);
}

/* Gives each unit two copies that read other rows, so that rows have work to share. */
static cmb_circuit *tile_with_like_rows(rng *random)
{
    cmb_circuit *circuit = random_circuit(random, &(circuit_shape){3, 3, 2, 1, .stops = true});

    for (size_t i = 0, count = circuit->units.count; i < 2 * count; i++) {
        cmb_unit original = circuit->units.items[i / 2];
        cmb_unit *copy = cmb_circuit_add_unit(circuit, original.settings, 0);
        int32_t rows = (int32_t)rng_below(random, 7) - 3;

        for (int side = 0; side < 2; side++) {
            copy->out[side] = original.out[side];
            copy->in[side] = original.in[side];
            copy->in[side].dy += original.in[side].wire != CMB_NONE ? rows : 0;
        }
    }
    return circuit;
}

static void shared_rows_match_reference(void **state)
{
    static const cmb_engine_options options = {.threads = 1, .tuning = "tier=interpreted,minimise=always"};

    (void)state;
    for (uint64_t seed = 1; seed <= lattice_seeds(12); seed++) {
        cmb_circuit *circuit = tile_with_like_rows(&(rng){seed});
        cmb_grid grid = {6, 15, CMB_EDGE_DEAD};
        cmb_sim *got = cmb_sim_new(cmb_circuit_copy(circuit), grid, &cmb_lattice_engine, &options, 0, NULL);
        cmb_sim *want = start_sim(circuit, grid, "reference");

        run_and_compare(got, want, 7);
        cmb_sim_free(got);
        cmb_sim_free(want);
    }
}

/* Each widening means another run of the compiler, so the values get to settle on `reference` first. */
static void native_kernels_match_reference(void **state)
{
    static const cmb_engine_options native[] = {{.threads = 1, .tuning = "tier=native"},
                                                {.threads = 1, .tuning = "tier=native,vector=portable"}};

    (void)state;
    for (uint64_t seed = 1; seed <= lattice_seeds(4); seed++) {
        cmb_circuit *circuit =
            random_circuit(&(rng){seed}, &(circuit_shape){6, 2, 2, 2, .wide_values = true});
        cmb_grid grid = {67, 5, seed / 2 % 2 ? CMB_EDGE_WRAP : CMB_EDGE_DEAD};
        cmb_diags diags = {0};
        cmb_sim *got =
            cmb_sim_new(cmb_circuit_copy(circuit), grid, &cmb_reference_engine, &native[seed % 2], 0, &diags);
        cmb_sim *want = start_sim(circuit, grid, "reference");

        run_and_compare(got, want, 60);
        expect_ok(cmb_sim_use_engine(got, &cmb_lattice_engine, &diags), &diags);
        run_and_compare(got, want, 30);
        cmb_sim_free(got);
        cmb_sim_free(want);
    }
}

/* Boards of several blocks, most of which stay background or asleep. Sizes just past a block's make the
 * last block a sliver. */
static void sparse_boards_match_reference(void **state)
{
    static const cmb_rect grids[] = {{0, 0, 200, 5}, {0, 0, 3, 270}, {0, 0, 1026, 2}, {0, 0, 66, 67}};

    (void)state;
    for (uint64_t seed = 1; seed <= lattice_seeds(24); seed++) {
        cmb_rect area = grids[seed % CMB_COUNT(grids)];
        cmb_grid grid = {area.width, area.height, seed / 4 % 2 ? CMB_EDGE_WRAP : CMB_EDGE_DEAD};
        circuit_shape shape = {5, 3, 2, 2, .shared_wires = seed % 5 == 0, .stops = seed % 3 == 0};

        expect_sparse_board_matches_reference(
            &(sparse_trial){shape, interpreted[seed / 8 % 2], grid, grid, area, 4, 70, seed % 7 == 0}, seed);
    }
}

/* Long enough for the border to be judged by a small model of it. */
static void long_borders_match_reference(void **state)
{
    cmb_grid grid = {1020, 7, CMB_EDGE_DEAD};

    (void)state;
    for (uint64_t seed = 1; seed <= lattice_seeds(12); seed++) {
        circuit_shape shape = {4, 3, 2, 1, .stops = seed % 2};

        expect_sparse_board_matches_reference(
            &(sparse_trial){shape, interpreted[0], grid, grid, cmb_grid_rect(grid), 3, 30, false}, seed);
    }
}

/* A torus is an open board until the light cone has gone round it. */
static void open_boards_match_reference(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= lattice_seeds(6); seed++) {
        sparse_trial trial = {.shape = {5, 3, 2, 1, .stops = seed % 3 == 0},
                              .options = interpreted[seed % CMB_COUNT(interpreted)],
                              .grid = {.edge = CMB_EDGE_OPEN},
                              .finite = {120, 120, CMB_EDGE_WRAP},
                              .area = {58, 58, 8, 8},
                              .rounds = 2,
                              .longest = 13,
                              .moves_state = seed % 2};

        expect_sparse_board_matches_reference(&trial, seed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(narrow_tiles_match_reference),  cmocka_unit_test(wide_tiles_match_reference),
        cmocka_unit_test(selectors_match_reference),     cmocka_unit_test(shared_wires_match_reference),
        cmocka_unit_test(far_offsets_match_reference),   cmocka_unit_test(minimised_kernels_match_reference),
        cmocka_unit_test(shared_rows_match_reference),   cmocka_unit_test(native_kernels_match_reference),
        cmocka_unit_test(sparse_boards_match_reference), cmocka_unit_test(long_borders_match_reference),
        cmocka_unit_test(open_boards_match_reference),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
