/* The order of the steps, and the last of them: making the cell fit to be read. */
#include <string.h>

#include "cell/lift/steps.h"
#include "circuit/tiling/tile.h"
#include "read/netlist.h"

enum { MOST_UNITS = 5000 };

static int compare_numbers(const void *a, const void *b)
{
    return (*(const int32_t *)a > *(const int32_t *)b) - (*(const int32_t *)a < *(const int32_t *)b);
}

/* The middle one of the offsets at which units are on the wire. */
static cmb_port usual_port(const cmb_circuit *circuit, uint32_t wire)
{
    CMB_LIST(int32_t) offsets[2] = {{0}};
    int32_t middle[2] = {0};

    for (size_t i = 0; i < CMB_PORTS * circuit->units.count; i++) {
        cmb_port port = *cmb_port_at(&circuit->units.items[i / CMB_PORTS], (int)(i % CMB_PORTS));

        for (int axis = 0; axis < 2 && port.wire == wire; axis++)
            CMB_PUSH(offsets[axis], axis ? port.dy : port.dx);
    }
    for (int axis = 0; axis < 2 && offsets[axis].count; axis++) {
        qsort(offsets[axis].items, offsets[axis].count, sizeof(int32_t), compare_numbers);
        middle[axis] = offsets[axis].items[offsets[axis].count / 2];
        free(offsets[axis].items);
    }
    return (cmb_port){wire, middle[0], middle[1]};
}

/* Gives the wire to the tile that `home` points at, so that this one needs no offset. */
static void rehome(cmb_circuit *circuit, cmb_port home)
{
    for (size_t i = 0; i < CMB_PORTS * circuit->units.count; i++) {
        cmb_port *port = cmb_port_at(&circuit->units.items[i / CMB_PORTS], (int)(i % CMB_PORTS));

        if (port->wire == home.wire)
            *port = (cmb_port){home.wire, port->dx - home.dx, port->dy - home.dy};
    }
    for (int i = 0; circuit->cell.field_count && i < cmb_cell_count(&circuit->cell); i++) {
        cmb_field *field = cmb_cell_field_slot(&circuit->cell, i, 0);

        field->dx -= field->wire == home.wire ? home.dx : 0;
        field->dy -= field->wire == home.wire ? home.dy : 0;
    }
}

/* Numbers those that share a stem, where there are several. The names come as stems. */
static void number_names(cmb_circuit *circuit, const char **first, size_t count, size_t stride)
{
    size_t *totals = cmb_alloc(2 * count, sizeof *totals), *used = totals + count;
    cmb_index stems = {0};

    for (size_t i = 0; i < 2 * count; i++) {
        const char **name = (const char **)(void *)((char *)first + i % count * stride);
        uint32_t stem = *name ? cmb_index_add(&stems, *name, strlen(*name)) : CMB_NONE;

        if (stem != CMB_NONE && i < count) {
            totals[stem]++;
        } else if (stem != CMB_NONE && totals[stem] > 1) {
            char *numbered = cmb_format("%s-%zu", *name, ++used[stem]);

            *name = cmb_circuit_string(circuit, numbered);
            free(numbered);
        }
    }
    cmb_index_free(&stems);
    free(totals);
}

static void name_wires(cmb_circuit *circuit)
{
    size_t *drivers = cmb_alloc(circuit->wires.count + 1, sizeof *drivers);

    for (size_t i = 0; i < 2 * circuit->units.count; i++)
        drivers[CMB_MIN(circuit->units.items[i / 2].out[i % 2].wire, circuit->wires.count)]++;
    for (size_t i = 0; i < circuit->wires.count; i++)
        circuit->wires.items[i].name = circuit->wires.items[i].scope != CMB_LOCAL ? "bus"
                                       : drivers[i] > 1                           ? "sum"
                                                                                  : "stage";
    for (int i = cmb_cell_count(&circuit->cell); i-- > 0;) {
        cmb_field field = *cmb_cell_field_slot(&circuit->cell, i, 0);

        circuit->wires.items[field.wire].name = "state";
        rehome(circuit, cmb_field_port(field));
    }
    number_names(circuit, &circuit->wires.items[0].name, circuit->wires.count, sizeof(cmb_wire));
    free(drivers);
}

/* Cell by cell, with the lamps last. The ids keep the order in which the units stand. */
static int compare_units(const void *first, const void *second)
{
    const cmb_unit *a = first, *b = second;
    int64_t keys[][2] = {
        {a->cell.y, b->cell.y},
        {a->cell.x, b->cell.x},
        {!cmb_kind_has(a->settings->kind, CMB_DRIVES), !cmb_kind_has(b->settings->kind, CMB_DRIVES)},
        {a->settings->kind, b->settings->kind},
        {a->id, b->id}};

    for (size_t i = 0; i < CMB_COUNT(keys); i++) {
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    }
    return 0;
}

/* An import numbers the descriptions that repeat, as those of a cell's copies do. */
static const char *stem_of(const cmb_unit *unit)
{
    bool is_word = unit->description && cmb_netlist_is_plain_name(unit->description);

    if (!cmb_kind_has(unit->settings->kind, CMB_DRIVES))
        return NULL;
    return is_word ? unit->description : unit->name ? unit->name : cmb_kind_name(unit->settings->kind);
}

static void name_units(cmb_circuit *circuit)
{
    circuit->last_id = 0;
    for (size_t i = 0; i < circuit->units.count; i++)
        circuit->units.items[i].id = (uint32_t)i;
    qsort(circuit->units.items, circuit->units.count, sizeof(cmb_unit), compare_units);
    CMB_EACH (cmb_unit, unit, circuit->units) {
        unit->id = ++circuit->last_id;
        unit->name = stem_of(unit);
        unit->description = unit->name == unit->description ? NULL : unit->description;
    }
    number_names(circuit, &circuit->units.items[0].name, circuit->units.count, sizeof(cmb_unit));
}

static void put_report(cmb_text *out, const cmb_circuit *circuit, cmb_point pitch, const cmb_found_rule *rule)
{
    const cmb_cell *cell = &circuit->cell;
    double columns = pitch.x / circuit->pitch.x * cmb_cell_columns(cell),
           rows = pitch.y / circuit->pitch.y * cmb_cell_rows(cell);
    double combinators = (double)cmb_circuit_count_combinators(circuit) / cmb_cell_count(cell);

    cmb_text_printf(out, "the blueprint repeats every %g x %g tiles, which hold %g x %g cells\n", pitch.x,
                    pitch.y, columns, rows);
    if (cmb_cell_count(cell) > 1)
        cmb_text_printf(out, "they differ, so the netlist is a tile of %d x %d\n", cmb_cell_columns(cell),
                        cmb_cell_rows(cell));
    cmb_text_printf(out, "%g combinator%s per cell, %d tick%s per generation, and the state is ", combinators,
                    combinators == 1 ? "" : "s", cell->period, cmb_plural(cell->period));
    cmb_netlist_put_signal(out, &circuit->signals, cell->fields[0].signal);
    cmb_text_put(out, cmb_cell_count(cell) > 1 ? " in the first cell\n" : "\n");
    if (rule->misfits == 0)
        cmb_text_printf(out, "in trials it plays %s, which `verify` can prove\n", rule->text);
}

/* Under a few rules a cell takes no notice of its neighbours. Then only the snapping says that it is one. */
static bool may_be_automaton(const cmb_circuit *circuit, cmb_point pitch, cmb_diags *diags)
{
    if (cmb_circuit_largest_offset(circuit) > 0 ||
        (cmb_circuit_snap(circuit).x > 0 && cmb_circuit_count_combinators(circuit) == 1))
        return true;
    cmb_fail(diags,
             "the blueprint is no automaton: with copies %g x %g tiles apart, none has a wire to just its "
             "neighbours",
             pitch.x, pitch.y);
    return cmb_hint(diags, "copies join where a pole lands on a pole; --pitch WxH gives their distance");
}

bool cmb_lift(cmb_circuit *circuit, const cmb_lift_choices *choices, cmb_text *report, cmb_diags *diags)
{
    cmb_found_rule rule;

    if (cmb_circuit_is_cell(circuit) || cmb_circuit_largest_offset(circuit) > 0)
        return cmb_fail(diags, "--from takes a blueprint, and this netlist already says how its copies join");
    if (cmb_lift_release_switch(circuit))
        cmb_text_put(report, "the board's switch is taken to be on, and is left out with its pattern\n");
    if (!cmb_lift_fold(circuit, choices->pitch, diags))
        return false;
    cmb_point pitch = circuit->pitch;

    cmb_lift_reduce(circuit);
    if (circuit->units.count > MOST_UNITS)
        return cmb_fail(diags,
                        "the blueprint seems to be no automaton: the smallest part that repeats has %zu "
                        "entities, and the limit is %d",
                        circuit->units.count, MOST_UNITS);
    for (uint32_t wire = 0; wire < circuit->wires.count; wire++)
        rehome(circuit, usual_port(circuit, wire));
    if (!may_be_automaton(circuit, pitch, diags) || !cmb_lift_find_cells(circuit, choices, &rule, diags))
        return false;
    name_wires(circuit);
    name_units(circuit);
    circuit->extra = NULL;
    put_report(report, circuit, pitch, &rule);
    if (rule.misfits == 0) {
        circuit->cell.rule = cmb_circuit_string(circuit, rule.text);
        return true;
    }
    cmb_warn(diags, "in trials the cell plays no rule that we can name; the nearest is %s", rule.text);
    cmb_hint(diags, "`verify` shows where it parts from that. If the state or the period is wrong, give "
                    "--state or --period");
    return true;
}
