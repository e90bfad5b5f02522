#include "support/lattice_support.h"

#include <string.h>

#include "workspace/setup.h"

uint64_t lattice_seeds(uint64_t count)
{
    const char *factor = getenv("LATTICE_SEEDS");

    return count * (factor ? strtoull(factor, NULL, 10) : 1);
}

cmb_sim *open_sim(const char *netlist, const char *options, const char *tuning)
{
    cmb_setup setup = {.purpose = CMB_FOR_CHECKING};
    cmb_diags diags = {0};
    char *words = cmb_strdup(options), *rest = NULL;

    for (char *name = strtok_r(words, " ", &rest); name; name = strtok_r(NULL, " ", &rest)) {
        char *value = strchr(name, '=');

        assert_non_null(value);
        *value++ = '\0';
        if (strcmp(name, "circuit") == 0)
            setup.circuit = value;
        else
            expect_ok(cmb_setup_set(&setup, name, value, &diags), &diags);
    }
    setup.engine_options.tuning = tuning;
    cmb_sim *sim = netlist ? cmb_setup_open_circuit(&setup, parse_netlist(netlist), &diags)
                           : cmb_setup_open(&setup, &diags);

    expect_ok(sim != NULL, &diags);
    cmb_setup_free(&setup);
    free(words);
    return sim;
}

void run_and_compare(cmb_sim *got, cmb_sim *want, int64_t ticks)
{
    run_ticks(got, ticks);
    run_ticks(want, ticks);
    expect_same_state(got, want, cmb_grid_rect(want->world.grid), 0);
    assert_int_equal(got->stopped != NULL, want->stopped != NULL);
}

/* Both simulations draw the same numbers, so both intern the same signals. */
static void disturb(cmb_sim *sim, rng *random, const sparse_trial *trial)
{
    cmb_circuit *circuit = sim->world.circuit;

    for (uint32_t changes = rng_below(random, 4); changes > 0; changes--) {
        cmb_site site = {.unit = rng_below(random, (uint32_t)circuit->units.count)};
        cmb_kind kind = circuit->units.items[site.unit].settings->kind;

        site.x = trial->area.x + rng_below(random, (uint32_t)trial->area.width);
        site.y = trial->area.y + rng_below(random, (uint32_t)trial->area.height);
        if (rng_chance(random, 50))
            cmb_sim_edit(sim, site, random_settings(random, &trial->shape, circuit, kind));
        else
            sim->engine->type->set_output(
                sim->engine, site,
                &random_settings(random, &trial->shape, circuit, CMB_CONSTANT)->constant.total);
    }
    run_ticks(sim, rng_chance(random, 30) ? 1 : 1 + rng_below(random, (uint32_t)trial->longest));
}

void expect_sparse_board_matches_reference(const sparse_trial *trial, uint64_t seed)
{
    rng random = {cmb_hash_mix(seed)};
    cmb_circuit *circuit = random_circuit(&random, &trial->shape);
    cmb_diags diags = {0};
    cmb_sim *got = cmb_sim_new(cmb_circuit_copy(circuit), trial->grid, &cmb_lattice_engine, &trial->options,
                               seed, &diags);
    cmb_sim *want = cmb_sim_new(circuit, trial->finite, &cmb_reference_engine, NULL, seed, &diags);

    expect_ok(got && want, &diags);
    for (int round = 0; round < trial->rounds; round++) {
        rng same = random;

        disturb(got, &same, trial);
        disturb(want, &random, trial);
        assert_int_equal(got->tick, want->tick);
        assert_int_equal(got->stopped ? got->stopped - got->world.circuit->stops.items : -1,
                         want->stopped ? want->stopped - circuit->stops.items : -1);
        if (trial->moves_state)
            expect_ok(cmb_sim_move_state(got, &cmb_lattice_engine, NULL, &diags), &diags);
    }
    expect_same_state(got, want, cmb_grid_rect(trial->finite), seed);
    cmb_sim_free(got);
    cmb_sim_free(want);
}

static void put_port(cmb_text *out, rng *random, int wire, uint32_t reach)
{
    int dx = (int)rng_below(random, 2 * reach + 1) - (int)reach,
        dy = (int)rng_below(random, 2 * reach + 1) - (int)reach;

    cmb_text_printf(out, "w%d@(%d,%d)", wire, dx, dy);
}

/* Copies of one decider tell the neighbours. Some copies differ, and some states leave their range. */
static void put_random_quick_cell(cmb_text *out, rng *random)
{
    uint32_t born = 1 + rng_below(random, 2), tellers = 1 + rng_below(random, 3);
    uint32_t ages = rng_chance(random, 40) ? 2 + rng_chance(random, 25) : 0;
    bool has_hold_form = ages || rng_chance(random, 60);

    cmb_text_printf(
        out, "cell random\nperiod 1\nwire w0, w1\nlives: B == %u and A < 3 -> A = 1 in w0, w1 out w0\n",
        born);
    for (uint32_t i = 0; i < tellers; i++) {
        cmb_text_printf(out, "tell%u: B %s %u and A < 3 -> B = %u in w0, w1 out ", i,
                        rng_chance(random, 12) ? ">=" : "==", born, 1 + i / 2);
        put_port(out, random, 1, 1);
        cmb_text_put(out, ", ");
        put_port(out, random, rng_chance(random, 70), 1 + rng_chance(random, 10));
        cmb_text_put(out, "\n");
    }
    if (ages)
        cmb_text_printf(out, "ages: A == 1 and B != %u -> A = %u in w0, w1 out w0\n", born, ages);
    if (rng_chance(random, 15))
        cmb_text_printf(out, "stop when B == %u on w1\n", 3 + rng_below(random, 4));
    cmb_text_printf(out, "lamp B > 0 in w1\nstate stage = A on w0 states %d\n", ages ? 3 : 2);
    if (has_hold_form) {
        cmb_text_printf(out, "hold\nlives: A == A -> A = stage\n%s", ages ? "ages: A != A -> A = 1\n" : "");
        for (uint32_t i = 0; i < tellers; i++)
            cmb_text_printf(out, "tell%u: A == A -> B = ((stage == 1) * %u)\n", i, 1 + i / 2);
        cmb_text_put(out, "end\n");
    }
    cmb_text_put(out, "end\n");
}

static void put_random_slow_cell(cmb_text *out, rng *random)
{
    static const char *const operators[] = {"+", "-", "*", "XOR", "AND"}, *const comparators[] = {"==", ">",
                                                                                                  "<", "!="};
    int layers = 1 + (int)rng_below(random, 2);

    cmb_text_printf(out, "cell random\nperiod %d\nwire w0, w1, w2, clock\n",
                    layers + 1 + rng_chance(random, 15));
    for (int wire = 1; wire <= layers; wire++) {
        for (uint32_t units = 1 + rng_below(random, 3); units > 0; units--) {
            cmb_text_printf(out, "A %s %u -> A in ", operators[rng_below(random, CMB_COUNT(operators))],
                            1 + rng_below(random, 2));
            put_port(out, random, wire - 1, wire == 1);
            cmb_text_put(out, ", ");
            put_port(out, random, (int)rng_below(random, (uint32_t)wire),
                     wire == 1 || rng_chance(random, 15));
            cmb_text_put(out, " out ");
            put_port(out, random, wire, rng_chance(random, 8));
            cmb_text_put(out, "\n");
        }
    }
    for (uint32_t units = 1 + rng_chance(random, 30); units > 0; units--)
        cmb_text_printf(out, "A %s %u -> A = 1 in w%d%s out w0\n",
                        comparators[rng_below(random, CMB_COUNT(comparators))], 1 + rng_below(random, 5),
                        layers, rng_chance(random, 15) ? ", w0" : "");
    if (rng_chance(random, 15))
        cmb_text_put(out, "T == 0 -> T = 1 in clock out clock\n");
    if (rng_chance(random, 15))
        cmb_text_printf(out, "stop when A == %u on w%u\n", 2 + rng_below(random, 9), rng_below(random, 2));
    cmb_text_put(out, "lamp A > 0 in w1\nstate alive = A on w0\nend\n");
}

void put_random_cell(cmb_text *out, rng *random)
{
    (rng_chance(random, 40) ? put_random_quick_cell : put_random_slow_cell)(out, random);
}
