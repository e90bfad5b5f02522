/* Where a run differs from what the game would do with the same circuit. */
#include <string.h>

#include "check/finding.h"
#include "circuit/entity_facts.h"
#include "circuit/game_needs.h"
#include "circuit/machines.h"
#include "circuit/reach.h"

enum { PROTOTYPES_NAMED = 4, SIGNALS_NAMED = 3 };

static int compare_tallies(const void *left, const void *right)
{
    const cmb_tally *a = left, *b = right;

    return a->count != b->count ? (a->count < b->count ? 1 : -1) : strcmp(a->prototype, b->prototype);
}

/* An entity without a wire changes no result. Radars are joined only where links state the wires. */
static bool is_unsimulated(const cmb_circuit *circuit, const cmb_unit *unit)
{
    return cmb_unit_is_wired(unit) && (unit->settings->kind == CMB_OTHER ||
                                       (!circuit->links.count && strcmp(unit->prototype, "radar") == 0));
}

cmb_census cmb_circuit_census(const cmb_circuit *circuit)
{
    cmb_census census = {0};
    cmb_index prototypes = {0};

    CMB_EACH (const cmb_unit, unit, circuit->units) {
        if (unit->settings->kind == CMB_READING || unit->imagined)
            continue;
        uint32_t number = cmb_index_add(&prototypes, unit->prototype, strlen(unit->prototype));

        if (number >= census.count)
            CMB_PUSH(census, (cmb_tally){unit->prototype, unit->settings->kind, 0, 0});
        census.items[number].count++;
        census.items[number].unsimulated += is_unsimulated(circuit, unit);
    }
    cmb_index_free(&prototypes);
    if (census.count)
        qsort(census.items, census.count, sizeof *census.items, compare_tallies);
    return census;
}

static void check_settings(const cmb_circuit *circuit, cmb_findings *findings)
{
    for (uint32_t number = 0; number < circuit->units.count; number++) {
        const cmb_unit *unit = &circuit->units.items[number];
        const char *problem = cmb_settings_problem(unit->settings), *effect = cmb_unsimulated_setting(unit);
        cmb_text message = {0};

        if (cmb_unit_put_lack(&message, circuit, unit))
            cmb_finding_add(findings, CMB_FINDING_NOT_IN_GAME, &message, number);
        if (problem) {
            cmb_unit_put_title(&message, unit);
            cmb_text_printf(&message, " has an invalid setting: %s", problem);
            cmb_finding_add(findings, CMB_FINDING_INVALID_SETTING, &message, number);
        }
        if (effect) {
            cmb_text_put(&message, "not simulated: ");
            cmb_unit_put_title(&message, unit);
            cmb_text_printf(&message, " %s", effect);
            cmb_finding_add(findings, CMB_FINDING_NOT_SIMULATED, &message, number);
        }
    }
}

static void check_wire_lengths(const cmb_circuit *circuit, cmb_findings *findings)
{
    CMB_EACH (const cmb_link, link, circuit->links) {
        const cmb_unit *a = &circuit->units.items[link->unit[0]], *b = &circuit->units.items[link->unit[1]];
        cmb_text message = {0};

        if (!link->dropped && (link->connector[0] > 4 || !cmb_wire_is_too_long(circuit, a, b)))
            continue;
        cmb_text_printf(&message, "the %s wire from ", link->connector[0] % 2 ? "red" : "green");
        cmb_finding_put_unit(&message, circuit, link->unit[0]);
        cmb_text_put(&message, " to ");
        cmb_finding_put_unit(&message, circuit, link->unit[1]);
        cmb_text_printf(&message, " is too long to build (%.4g tiles, reach %g)%s",
                        cmb_wire_length(circuit, a, b), cmb_wire_reach(circuit, a, b),
                        link->dropped
                            ? ", so it does not conduct; --long-wires keep makes it, and export relays it"
                            : "; it conducts here, and export relays it");
        cmb_finding *finding = cmb_finding_add(findings, CMB_FINDING_WIRE_TOO_LONG, &message, link->unit[0]);

        CMB_PUSH(finding->units, link->unit[1]);
    }
}

static void check_entities(const cmb_circuit *circuit, cmb_findings *findings)
{
    cmb_finding finding = {.kind = CMB_FINDING_NOT_SIMULATED};
    cmb_circuit wired = {0};
    cmb_text message = {0};
    size_t others = 0;

    for (uint32_t number = 0; number < circuit->units.count; number++) {
        const cmb_unit *unit = &circuit->units.items[number];

        if (is_unsimulated(circuit, unit)) {
            CMB_PUSH(wired.units, *unit);
            CMB_PUSH(finding.units, number);
        }
    }
    cmb_census census = cmb_circuit_census(&wired);

    for (size_t i = 0; i < census.count; i++) {
        if (i < PROTOTYPES_NAMED)
            cmb_text_printf(&message, "%s %zu %s",
                            i ? "," : "not simulated, so they conduct, and emit only what --set gives them:",
                            census.items[i].count, census.items[i].prototype);
        else
            others += census.items[i].count;
    }
    if (others)
        cmb_text_printf(&message, " and %zu more", others);
    if (census.count) {
        finding.message = cmb_text_take(&message);
        CMB_PUSH(*findings, finding);
    }
    free(census.items);
    free(wired.units.items);
}

static bool looks_items_up(const cmb_settings *settings)
{
    return settings->kind == CMB_SELECTOR && (settings->selector.mode == CMB_SELECT_STACK_SIZE ||
                                              settings->selector.mode == CMB_SELECT_ROCKET_CAPACITY);
}

static void check_lookup(const cmb_circuit *circuit, const cmb_reach *reach, uint32_t number,
                         cmb_findings *findings)
{
    const cmb_unit *unit = &circuit->units.items[number];
    bool stacks = unit->settings->selector.mode == CMB_SELECT_STACK_SIZE;
    cmb_text message = {0};
    size_t unknown = 0;

    for (int i = 0; i < 2; i++) {
        CMB_EACH (const cmb_signal, signal, *cmb_reach_port(reach, unit->in[i])) {
            const cmb_prototype *item = cmb_signal_prototype(&circuit->signals, *signal);

            if (item->type != CMB_TYPE_ITEM || (stacks ? item->stack_size > 0 : item->weight_known) ||
                unknown++ >= SIGNALS_NAMED)
                continue;
            if (unknown == 1) {
                cmb_text_put(&message, "not simulated: ");
                cmb_finding_put_unit(&message, circuit, number);
                cmb_text_printf(&message, " drops items whose %s we lack", stacks ? "stack size" : "weight");
            }
            cmb_text_put(&message, unknown == 1 ? ": " : ", ");
            cmb_signal_put_name(&message, &circuit->signals, *signal);
        }
    }
    if (unknown > SIGNALS_NAMED)
        cmb_text_printf(&message, " and %zu more", unknown - SIGNALS_NAMED);
    if (unknown)
        cmb_finding_add(findings, CMB_FINDING_NOT_SIMULATED, &message, number);
}

static void check_lookups(const cmb_circuit *circuit, cmb_findings *findings)
{
    cmb_reach reach = {0};

    for (uint32_t unit = 0; unit < circuit->units.count; unit++) {
        if (!looks_items_up(circuit->units.items[unit].settings))
            continue;
        if (!reach.outputs && !cmb_reach_solve(&reach, circuit))
            break;
        check_lookup(circuit, &reach, unit, findings);
    }
    cmb_reach_free(&reach);
}

void cmb_check_fidelity(const cmb_circuit *circuit, cmb_findings *findings)
{
    check_settings(circuit, findings);
    check_wire_lengths(circuit, findings);
    check_entities(circuit, findings);
    check_lookups(circuit, findings);
}

void cmb_check_warn(const cmb_circuit *circuit, const char *name, cmb_diags *diags)
{
    /* Generated blueprints often have hundreds of long wires, and each invalid unit is worth a line. */
    static const size_t most[CMB_FINDING_KIND_COUNT] = {[CMB_FINDING_NOT_IN_GAME] = 4,
                                                        [CMB_FINDING_INVALID_SETTING] = 20,
                                                        [CMB_FINDING_WIRE_TOO_LONG] = 1,
                                                        [CMB_FINDING_NOT_SIMULATED] = 4};
    cmb_findings findings = {0};

    cmb_check_fidelity(circuit, &findings);
    for (cmb_finding_kind kind = 0; kind < CMB_FINDING_KIND_COUNT; kind++) {
        size_t count = 0;

        CMB_EACH (const cmb_finding, finding, findings) {
            if (finding->kind == kind && count++ < most[kind])
                cmb_warn(diags, "%s: %s", name, finding->message);
        }
        if (count > most[kind])
            cmb_hint(diags, "there are %zu of this kind; `combsim check --all` lists them", count);
    }
    cmb_findings_free(&findings);
}
