/* The statements that make a tile a cell: its state, its hold form, and when a run stops. */
#include <string.h>

#include "base/limits.h"
#include "read/netlist/parser.h"

enum { LONGEST_SETTLING = 1000 };

static cmb_signal named_signal(cmb_nl_parser *p)
{
    const cmb_token *token = p->at.token;
    cmb_signal signal = cmb_nl_signal(p);

    if (!cmb_signal_is_named(signal))
        cmb_nl_error(p, token, "expected a plain signal here, not a wildcard");
    return signal;
}

/* 'on' port */
static cmb_port wire_after_on(cmb_nl_parser *p, bool allows_offset)
{
    cmb_nl_expect(p, "on");
    const cmb_token *token = p->at.token;
    cmb_port port = cmb_nl_port(p);

    if (port.wire == CMB_NONE || (!allows_offset && (port.dx || port.dy)))
        cmb_nl_error(p, token, "expected one of the tile's own wires, without an offset");
    return port;
}

static bool has_hold_form(const cmb_circuit *circuit)
{
    return circuit->cell.settle != 0;
}

static int find_field(const cmb_cell *cell, const char *name)
{
    int field = cell->field_count - 1;

    while (field >= 0 && strcmp(cell->fields[field].name, name) != 0)
        field--;
    return field;
}

/* 'cells' atom 'x' atom */
void cmb_nl_cells_statement(cmb_nl_parser *p)
{
    cmb_cell *cell = &p->circuit->cell;

    if (cell->later_fields || cell->field_count || p->circuit->units.count)
        cmb_nl_error(p, p->at.token - 1, "'cells' comes once, before the first unit and the first 'state'");
    int columns = cmb_nl_integer(p, 1, CMB_LIMIT_TILE_SIDE);

    cmb_nl_expect(p, "x");
    int rows = cmb_nl_integer(p, 1, CMB_LIMIT_TILE_SIDE);

    if (p->failed || columns * rows == 1)
        return;
    cell->last = (cmb_spot){(uint8_t)(columns - 1), (uint8_t)(rows - 1)};
    cell->later_fields =
        cmb_arena_alloc(&p->circuit->arena, (size_t)cmb_cell_count(cell) - 1, sizeof *cell->later_fields);
}

/* spot: atom ',' atom */
cmb_spot cmb_nl_spot(cmb_nl_parser *p)
{
    const cmb_cell *cell = &p->circuit->cell;
    const cmb_token *token = p->at.token;
    int32_t x = cmb_nl_integer(p, INT32_MIN, INT32_MAX);

    cmb_nl_expect(p, ",");
    int32_t y = cmb_nl_integer(p, INT32_MIN, INT32_MAX);

    if ((x < 0 || y < 0 || x > cell->last.x || y > cell->last.y) &&
        cmb_nl_error(p, token, "a tile of %d x %d cells has no cell %d, %d", cmb_cell_columns(cell),
                     cmb_cell_rows(cell), (int)x, (int)y))
        cmb_hint(p->diags,
                 "cells count from 0, 0, and a line such as 'cells 2 x 2' above gives the tile's size");
    return p->failed ? (cmb_spot){0} : (cmb_spot){(uint8_t)x, (uint8_t)y};
}

/* The number of the state with this name, which is declared if this is the first cell to have it. */
static int declare_field(cmb_nl_parser *p, const cmb_token *token, cmb_field field)
{
    cmb_cell *cell = &p->circuit->cell;
    int number = find_field(cell, field.name);

    if (number >= 0 && cmb_cell_count(cell) > 1 && cell->fields[number].states != field.states)
        cmb_nl_error(p, token, "'%s' has %d states in another cell of the tile", field.name,
                     cell->fields[number].states);
    if (number >= 0)
        return number;
    if (cell->field_count == CMB_MAX_FIELDS ||
        cmb_cell_weight(cell, cell->field_count) * field.states > CMB_MAX_STATES)
        cmb_nl_error(p, token, "a cell is limited to %d 'state' lines and %d combinations of them",
                     CMB_MAX_FIELDS, CMB_MAX_STATES);
    if (p->failed)
        return 0;
    cell->fields[cell->field_count++] = (cmb_field){.name = field.name, .states = field.states};
    cell->states = cmb_cell_weight(cell, cell->field_count);
    cell->period = CMB_MAX(cell->period, 1);
    return cell->field_count - 1;
}

/* 'state' name '=' signal 'on' port ('states' atom)? ('cell' spot)? */
void cmb_nl_state_statement(cmb_nl_parser *p)
{
    cmb_cell *cell = &p->circuit->cell;
    const cmb_token *token = p->at.token;
    cmb_field field = {.name = cmb_circuit_string(p->circuit, cmb_nl_name(p, "a name for the state"))};

    if (token->kind != CMB_TOKEN_WORD || !cmb_netlist_is_plain_name(field.name) ||
        (!field.name[1] && field.name[0] <= 'Z'))
        cmb_nl_error(p, token, "a state's name is a plain word, and not a signal's letter");
    if (!cmb_nl_accept(p, "=") && cmb_nl_expected(p, "'='"))
        cmb_hint(p->diags, "a state reads like 'state alive = A on WIRE'");
    field.signal = named_signal(p);
    cmb_port port = wire_after_on(p, cmb_cell_count(cell) > 1);

    field = (cmb_field){field.name, port.wire, field.signal, 2, port.dx, port.dy};
    if (cmb_nl_accept(p, "states"))
        field.states = cmb_nl_integer(p, 1, CMB_MAX_STATES);
    cmb_spot spot = cmb_nl_accept(p, "cell") ? cmb_nl_spot(p) : p->scope.cell;

    if (has_hold_form(p->circuit))
        cmb_nl_error(p, token, "declare every 'state' before the hold form");
    if (!p->failed && p->circuit->wires.items[field.wire].scope != CMB_LOCAL)
        cmb_nl_error(p, token, "a cell's state must be on a wire of its own, not one that it shares");
    cmb_field *slot = cmb_cell_field_slot(cell, cmb_cell_number(cell, spot), declare_field(p, token, field));

    if (slot->signal && cmb_nl_error(p, token, "there is already a state named '%s'", field.name) &&
        cmb_cell_count(cell) > 1)
        cmb_hint(p->diags, "say whose state each is, as in 'state alive = A on WIRE cell 1, 0'");
    if (!p->failed)
        *slot = field;
}

void cmb_nl_check_states(cmb_nl_parser *p, const char *file)
{
    const cmb_cell *cell = &p->circuit->cell;
    int fields = CMB_MAX(cell->field_count, cmb_cell_count(cell) > 1);

    for (int i = 0; i < fields * cmb_cell_count(cell) && p->error_count == 0; i++) {
        cmb_spot spot = cmb_cell_spot(cell, i / fields);
        cmb_field field = cmb_cell_field(cell, spot, i % fields);

        if (field.signal)
            continue;
        p->error_count++;
        cmb_fail(p->diags, "%s: cell %d, %d of the tile lacks a 'state' line", file, spot.x, spot.y);
        cmb_hint(p->diags, "add one such as 'state %s = A on WIRE cell %d, %d'",
                 field.name ? field.name : "alive", spot.x, spot.y);
    }
}

/* 'start' name '=' atom */
void cmb_nl_start_statement(cmb_nl_parser *p)
{
    cmb_cell *cell = &p->circuit->cell;
    const cmb_token *token = p->at.token;
    int field = find_field(cell, cmb_nl_name(p, "a state's name"));

    if (field < 0) {
        cmb_nl_error(p, token, "no 'state' line above declares '%s'", token->text);
        return;
    }
    cmb_nl_expect(p, "=");
    cell->start_field = field;
    cell->start_value = cmb_nl_integer(p, 0, cell->fields[field].states - 1);
}

/* 'hold' ('settle' atom)?, then a block that is read once for each state */
void cmb_nl_hold_statement(cmb_nl_parser *p)
{
    cmb_cell *cell = &p->circuit->cell;
    const cmb_token *opener = p->at.token - 1;
    size_t bindings = p->bindings.count, errors = p->error_count;

    if (cell->field_count == 0 && cmb_nl_error(p, opener, "a hold form needs a 'state' line above it"))
        cmb_hint(p->diags, "say how the cell is read, as in 'state alive = A on WIRE'");
    if (cmb_nl_accept(p, "settle"))
        cell->settle = cmb_nl_integer(p, 1, LONGEST_SETTLING);
    else if (!has_hold_form(p->circuit))
        cell->settle = -1; /* from the period, which may come later */
    for (int state = 0; state < cell->states && p->error_count == errors; state++) {
        for (int field = 0; field < cell->field_count; field++)
            cmb_nl_bind(p, cell->fields[field].name,
                        (cmb_nl_value){.number = cmb_cell_field_of(cell, state, field)});
        p->held_state = state;
        cmb_nl_body(p, opener + opener->partner);
        p->held_state = -1;
        cmb_nl_unbind(p, bindings);
    }
    cmb_nl_leave_block(p, opener);
}

static cmb_unit *unit_to_hold(cmb_nl_parser *p)
{
    const cmb_token *token = p->at.token;

    if (!cmb_token_is_label(token) && cmb_nl_expected(p, "the name of a unit to override"))
        cmb_hint(p->diags, "a line of a hold form reads like 'name: B != 99 -> A = alive'");
    const char *name = cmb_nl_in_scope(p, cmb_nl_name(p, "a unit's name"));
    uint32_t number = cmb_index_find(&p->unit_names, name, strlen(name));

    if ((number == CMB_NONE || p->units.items[number] == CMB_NONE) &&
        cmb_nl_error(p, token, "no unit named '%s'", name)) {
        cmb_suggestion suggestion = {.typed = name};

        CMB_EACH (const cmb_index_key, unit, p->unit_names.keys)
            cmb_suggestion_offer(&suggestion, unit->bytes);
        cmb_nl_suggest(p, &suggestion, "a hold form overrides units that are declared above it");
    }
    return cmb_nl_expect(p, ":") ? &p->circuit->units.items[p->units.items[number]] : NULL;
}

/* held: name ':' formula */
void cmb_nl_held_unit(cmb_nl_parser *p)
{
    cmb_circuit *circuit = p->circuit;
    cmb_unit *unit = unit_to_hold(p);
    const cmb_token *start = p->at.token;

    if (!unit)
        return;
    cmb_nl_formula formula = cmb_nl_formula_of(p, unit);

    cmb_nl_check_formula(p, start, &formula);
    if (formula.settings && formula.settings->kind != unit->settings->kind)
        cmb_nl_error(p, start, "holding cannot turn this %s into another kind of unit",
                     cmb_kind_name(unit->settings->kind));
    if (cmb_nl_sees_attribute(p))
        cmb_nl_error(p, p->at.token, "a hold form changes a unit's formula, not its wires or place");
    if (p->failed)
        return;
    if (!unit->held) {
        const cmb_settings **held =
            cmb_arena_alloc(&circuit->arena, (size_t)circuit->cell.states, sizeof *held);

        for (int state = 0; state < circuit->cell.states; state++)
            held[state] = unit->settings;
        unit->held = held;
    }
    ((const cmb_settings **)unit->held)[p->held_state] = formula.settings; /* ours until parsing ends */
}

/* 'stop' 'when' signal comparator atom 'on' name ('beyond' 'edge')? STRING? */
void cmb_nl_stop_statement(cmb_nl_parser *p)
{
    const cmb_token *token = p->at.token - 1;
    cmb_stop stop = {0};

    cmb_nl_expect(p, "when");
    stop.signal = named_signal(p);
    stop.comparator = cmb_nl_comparator(p);
    stop.constant = cmb_nl_integer(p, INT32_MIN, INT32_MAX);
    stop.wire = wire_after_on(p, false).wire;
    stop.outside = cmb_nl_accept(p, "beyond") && cmb_nl_expect(p, "edge");
    if (p->at.token->kind == CMB_TOKEN_STRING)
        stop.message = cmb_circuit_string(p->circuit, cmb_nl_string(p));
    if (stop.outside && p->circuit->wires.items[stop.wire].scope != CMB_LOCAL)
        cmb_nl_error(p, token, "only a wire that each tile has its own copy of reaches beyond the edge");
    if (stop.outside && cmb_compare(stop.comparator, 0, stop.constant))
        cmb_nl_error(p, token, "this always holds, since most wires beyond the edge carry nothing");
    if (!p->failed)
        CMB_PUSH(p->circuit->stops, stop);
}
