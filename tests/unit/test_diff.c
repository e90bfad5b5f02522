/* `diff` on random circuits: one unit is changed and all are renumbered, and it must name that one. */
#include <string.h>

#include "debug/diff.h"
#include "support/random_circuit.h"

typedef enum rearrangement { SHIFTED, TURNED, MIRRORED, SCATTERED, REARRANGEMENTS } rearrangement;

/* As a blueprint has it: with positions and links, and without names. */
static cmb_circuit *random_blueprint(rng *random, const circuit_shape *shape)
{
    cmb_circuit *circuit = random_circuit(random, shape);

    CMB_EACH (cmb_wire, wire, circuit->wires)
        wire->name = NULL;
    for (uint32_t i = 0; i < circuit->units.count; i++) {
        cmb_unit *unit = &circuit->units.items[i];
        uint32_t row = i / 4;

        unit->name = NULL;
        unit->placed = true;
        unit->position = (cmb_point){2 * (i % 4), 2 * row};
    }
    CMB_PUSH(circuit->links, (cmb_link){0});
    return circuit;
}

/* Units that change places keep or swap their positions. Gives where `followed` ends up. */
static uint32_t renumber(rng *random, cmb_circuit *circuit, rearrangement how, uint32_t followed)
{
    cmb_unit *units = circuit->units.items;

    for (uint32_t i = (uint32_t)circuit->units.count; i-- > 0;) {
        uint32_t other = rng_below(random, i + 1);
        cmb_unit a = units[i], b = units[other];

        units[other] = a;
        units[i] = b;
        if (how == SCATTERED) {
            units[other].position = b.position;
            units[i].position = a.position;
        }
        followed = followed == i ? other : followed == other ? i : followed;
    }
    for (uint32_t i = 0; i < circuit->units.count; i++) {
        cmb_point at = units[i].position;

        at = how == TURNED ? (cmb_point){-at.y, at.x} : how == MIRRORED ? (cmb_point){-at.x, at.y} : at;
        units[i].position = (cmb_point){at.x + 17, at.y - 5};
        units[i].id = i + 1;
    }
    return followed;
}

static void the_changed_unit_is_named(void **state)
{
    const circuit_shape shape = {
        .most_units = 24, .most_wires = 10, .most_signals = 3, .selectors = true, .tick_selectors = true};
    int named = 0;

    (void)state;
    for (uint64_t seed = 0; seed < 1200; seed++) {
        rng random = {seed};
        cmb_circuit *first = random_blueprint(&random, &shape), *second = cmb_circuit_copy(first);
        uint32_t changed = rng_below(&random, (uint32_t)first->units.count);
        cmb_unit *unit = &second->units.items[changed];
        bool is_plain = cmb_kind_has(unit->settings->kind, CMB_COUNTED) && cmb_unit_is_wired(unit);

        if (is_plain)
            unit->settings = random_settings(&random, &shape, second, unit->settings->kind);
        uint32_t moved = renumber(&random, second, (rearrangement)(seed % REARRANGEMENTS), changed);
        cmb_sim *sims[] = {start_sim(first, ONE_TILE, "reference"), start_sim(second, ONE_TILE, "reference")};
        cmb_difference difference;

        if (cmb_diff(sims, 12, NULL, false, &difference, NULL) && difference.found) {
            if (!is_plain || !difference.has_cause || difference.change_count > 0 ||
                difference.cause.unit[0] != changed || difference.cause.unit[1] != moved)
                fail_msg("seed %d: unit %u was changed", (int)seed, changed);
            named++;
        }
        cmb_sim_free(sims[0]);
        cmb_sim_free(sims[1]);
    }
    assert_true(named > 200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_changed_unit_is_named)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
