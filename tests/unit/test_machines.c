/* Random circuits with machines and stimulus: on every engine, and through every form that holds them. */
#include <inttypes.h>
#include <string.h>

#include "export/convert.h"
#include "run/history.h"
#include "run/snapshot.h"
#include "support/blueprints.h"
#include "support/random_circuit.h"
#include "view/machines.h"
#include "view/report.h"
#include "workspace/setup.h"

enum { TICKS = 9, ATTEMPTS = 40, ENGINE_SEEDS = 60, TRIP_SEEDS = 90 };

static const circuit_shape tiles = {6, 3, 7, 1, .machines = true};

static void engines_agree(void **state)
{
    static const char *const engines[] = {"event", "lattice", "hashlife"};

    (void)state;
    for (uint64_t seed = 1; seed <= ENGINE_SEEDS * CMB_COUNT(engines); seed++)
        expect_engine_matches_reference(engines[seed % CMB_COUNT(engines)],
                                        &(cmb_engine_options){.tuning = "tier=interpreted"}, &tiles, 3, seed);
}

/* Each game takes its turn. The machines are legal, since an export refuses any other. */
static cmb_sim *random_factory(uint64_t seed)
{
    static const char *const games[] = {"game 1.1.110", "game 2.0.77", ""};
    char *text = cmb_format("%s\nwire r red, g green, w red\n"
                            "constant A = 1, iron-plate = 2, water = 1 out r\n"
                            "each %% 4 -> each in r, g out w\n"
                            "B + 1 -> B in g out g\n",
                            games[seed % CMB_COUNT(games)]);
    cmb_circuit *circuit = parse_netlist(text);
    rng random = {seed};

    for (int i = 0; i < 4; i++) {
        const cmb_settings *settings;

        do
            settings = random_machine(&random, &tiles, circuit, NULL);
        while (cmb_settings_problem(settings));
        cmb_unit *unit = cmb_circuit_add_unit(circuit, settings, 0);

        unit->prototype = settings->machine.prototype;
        unit->in[0].wire = rng_chance(&random, 50) ? 0 : 2;
        unit->in[1].wire = rng_chance(&random, 50) ? 1 : CMB_NONE;
    }
    free(text);
    return start_sim(circuit, ONE_TILE, "reference");
}

static size_t supply_all(cmb_sim *sim, uint64_t seed)
{
    rng random = {~seed};
    size_t taken = 0;

    for (int i = 0; i < ATTEMPTS; i++) {
        uint32_t id = 1 + rng_below(&random, 7);
        cmb_site site;

        assert_true(cmb_world_find_entity(&sim->world, id, &site));
        taken += supply_at_random(sim, &random, site) && id > 3;
    }
    return taken;
}

/* What a user sees of the machines in each of the next ticks. */
static char *watch(cmb_sim *sim)
{
    cmb_text seen = {0};
    cmb_set emitted = {0};
    cmb_site site;

    for (int tick = 0; tick < TICKS; tick++) {
        for (uint64_t id = 4; id <= 7 && cmb_world_find_entity(&sim->world, id, &site); id++) {
            cmb_machine_put_state(&seen, sim, site);
            cmb_sim_emitted(sim, site, &emitted);
            cmb_text_put(&seen, " | ");
            cmb_set_put_text(&seen, &sim->world.circuit->signals, &emitted);
            cmb_text_putc(&seen, '\n');
        }
        run_ticks(sim, 1);
    }
    cmb_set_free(&emitted);
    return cmb_text_take(&seen);
}

/* Takes the copy. */
static void expect_same_future(cmb_sim *copy, const char *want, const char *form, uint64_t seed)
{
    char *got = watch(copy);

    if (strcmp(got, want) != 0)
        fail_msg("seed %" PRIu64 ": the %s gives\n%s\nand not\n%s", seed, form, got, want);
    free(got);
    cmb_sim_free(copy);
}

static cmb_sim *reopen(const cmb_text *bytes)
{
    cmb_diags diags = {0};
    cmb_sim *sim = cmb_setup_open(
        &(cmb_setup){.circuit_text = &(cmb_source){"copy", bytes->items, bytes->count}}, &diags);

    expect_ok(sim != NULL, &diags);
    return sim;
}

static cmb_sim *through(cmb_sim *sim, cmb_form form)
{
    cmb_export_options options = {.game = !sim->world.circuit->game                      ? "2.1"
                                          : sim->world.circuit->game < CMB_GAME(2, 0, 0) ? "1.1"
                                                                                         : "2.0"};
    cmb_diags diags = {0};
    cmb_text text = {0};

    expect_ok(cmb_convert(sim, form, options, &text, NULL, &diags), &diags);
    cmb_sim *copy = reopen(&text);

    cmb_text_free(&text);
    return copy;
}

static void netlists_and_blueprints_keep_machines(void **state)
{
    size_t supplied = 0;

    (void)state;
    for (uint64_t seed = 1; seed <= TRIP_SEEDS; seed++) {
        cmb_sim *sim = random_factory(seed), *built = through(sim, CMB_FORM_BLUEPRINT);

        supplied += supply_all(sim, seed);
        supply_all(built, seed);
        cmb_sim *written = through(sim, CMB_FORM_NETLIST);
        char *want = watch(sim);

        expect_same_future(built, want, "blueprint", seed);
        expect_same_future(written, want, "netlist", seed);
        free(want);
        cmb_sim_free(sim);
    }
    assert_true(supplied > TRIP_SEEDS);
}

static void snapshots_and_history_keep_stimulus(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= TRIP_SEEDS; seed++) {
        cmb_sim *sim = random_factory(seed);
        cmb_diags diags = {0};
        cmb_text bytes = {0};

        cmb_sim_keep_history(sim, 0);
        run_ticks(sim, 1);
        supply_all(sim, seed);
        run_ticks(sim, 2);
        expect_ok(cmb_snapshot_write(&bytes, sim, &diags), &diags);
        char *want = watch(sim);

        expect_same_future(reopen(&bytes), want, "snapshot", seed);
        expect_ok(cmb_sim_go_to(sim, 0, &diags) && cmb_sim_go_to(sim, 3, &diags), &diags);
        expect_same_future(sim, want, "replay", seed);
        free(want);
        cmb_text_free(&bytes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(engines_agree),
        cmocka_unit_test(netlists_and_blueprints_keep_machines),
        cmocka_unit_test(snapshots_and_history_keep_stimulus),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
