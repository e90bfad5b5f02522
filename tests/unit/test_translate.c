/* A unit and its translation for another game must give the same outputs, whatever the inputs. */
#include <string.h>

#include "base/source.h"
#include "export/blueprint.h"
#include "export/layout/color.h"
#include "read/blueprint.h"
#include "read/netlist.h"
#include "support/random_circuit.h"

enum { SOURCES = 2, SUBJECT = 2, READER = 3, ROUNDS = 24 };

static const char *const signal_names[] = {"C", "A", "iron-plate"};

/* Both wires carry every signal, so that no translation may count on one being absent. */
static const char bench[] = "wire r red, g green, result red\n"
                            "constant C = 1, A = 1, iron-plate = 1 out r at 0.5, 0.5\n"
                            "constant C = 1, A = 1, iron-plate = 1 out g at 1.5, 0.5\n"
                            "A > 0 -> A in r, g out result at 2.5, 1\n"
                            "lamp in result at 3.5, 0.5\n";

/* Random settings, leaning to what 1.1 can hold, and with else-outputs and lists in every era. */
static const cmb_settings *random_subject(rng *random, cmb_circuit *circuit, cmb_kind kind)
{
    circuit_shape shape = {.most_signals = rng_chance(random, 50) ? CMB_COUNT(signal_names) : 1};
    cmb_settings settings = *random_settings(random, &shape, circuit, kind);

    if (kind == CMB_DECIDER) {
        if (rng_chance(random, 60))
            settings.decider.else_outputs = random_settings(random, &shape, circuit, kind)->decider.outputs;
        if (rng_chance(random, 30))
            settings.decider.era = (cmb_era)rng_below(random, 3);
    }
    if (rng_chance(random, 50))
        return cmb_circuit_settings(circuit, &settings);
    return cmb_settings_map_wires(circuit, cmb_circuit_settings(circuit, &settings),
                                  (cmb_wire_mask[]){3, 3, 3, 3});
}

static void feed(cmb_sim *sim, rng random)
{
    for (uint32_t source = 0; source < SOURCES; source++) {
        cmb_slot slots[CMB_COUNT(signal_names)];
        cmb_section section = {.slots = {slots, CMB_COUNT(slots)}, .multiplier = 1, .active = true};

        for (size_t i = 0; i < CMB_COUNT(slots); i++)
            slots[i] =
                (cmb_slot){cmb_signal_parse(&sim->world.circuit->signals, signal_names[i]),
                           rng_chance(&random, 50) ? 0 : (int32_t)rng_below(&random, 7) - 3, (int)i + 1};
        cmb_sim_edit(sim, (cmb_site){source, 0, 0},
                     &(cmb_settings){.kind = CMB_CONSTANT, .constant = {{&section, 1}, .on = true}});
    }
    run_ticks(sim, 2);
}

static int32_t result_of(cmb_sim *sim, const char *signal)
{
    cmb_circuit *circuit = sim->world.circuit;
    cmb_set set = {0};

    if (!cmb_kind_is_combinator(circuit->units.items[SUBJECT].settings->kind))
        return cmb_sim_shown(sim, (cmb_site){SUBJECT, 0, 0});
    cmb_sim_port(sim, circuit->units.items[READER].in[0], 0, 0, &set);
    int32_t value = cmb_set_get(&set, cmb_signal_parse(&circuit->signals, signal));

    cmb_set_free(&set);
    return value;
}

/* False if it was refused. */
static bool translates(cmb_kind kind, const char *game, uint64_t seed)
{
    rng random = {seed};
    cmb_circuit *circuit = parse_netlist(bench);
    cmb_unit *subject = &circuit->units.items[SUBJECT];
    cmb_diags diags = {0};
    cmb_text json = {0};

    subject->settings = random_subject(&random, circuit, kind);
    subject->prototype = cmb_kind_prototype(kind);
    subject->out[0] = cmb_kind_is_combinator(kind) ? subject->out[0] : CMB_NO_PORT;
    cmb_sim *want = start_sim(circuit, ONE_TILE, "reference");

    if (!cmb_export_blueprint(want, &(cmb_export_options){.game = game, .json = true}, &json, NULL, &diags)) {
        expect_error(&diags, "entity #3");
        cmb_sim_free(want);
        return false;
    }
    cmb_source source = cmb_source_of("export", json.items);
    cmb_sim *got = start_sim(cmb_blueprint_load(&source, NULL, &diags), ONE_TILE, "reference");

    for (int round = 0; round < ROUNDS; round++) {
        rng inputs = {rng_below(&random, UINT32_MAX)};

        feed(want, inputs);
        feed(got, inputs);
        for (size_t i = 0; i < CMB_COUNT(signal_names); i++) {
            if (result_of(want, signal_names[i]) == result_of(got, signal_names[i]))
                continue;
            cmb_text_clear(&json);
            cmb_netlist_write(&json, circuit);
            fail_msg("seed %d: %s differs in %s for %s", (int)seed, signal_names[i], game, json.items);
        }
    }
    cmb_diags_free(&diags);
    cmb_text_free(&json);
    cmb_sim_free(want);
    cmb_sim_free(got);
    return true;
}

static void translations_agree_on_random_inputs(void **state)
{
    static const struct {
        cmb_kind kind;
        const char *game;
        int seeds, least;
    } rows[] = {
        {CMB_DECIDER, "1.1", 1000, 250},   {CMB_DECIDER, "2.0", 2000, 1400}, {CMB_DECIDER, "2.1", 1000, 750},
        {CMB_ARITHMETIC, "1.1", 200, 100}, {CMB_LAMP, "1.1", 200, 100},      {CMB_LAMP, "2.0", 200, 100},
        {CMB_LAMP, "2.1", 200, 100},       {CMB_PANEL, "2.0", 100, 30},      {CMB_PANEL, "2.1", 100, 30},
    };

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(rows); i++) {
        int exported = 0;

        for (int seed = 0; seed < rows[i].seeds; seed++)
            exported += translates(rows[i].kind, rows[i].game, (uint64_t)seed);
        assert_in_range(exported, rows[i].least, rows[i].seeds);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(translations_agree_on_random_inputs)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
