#include "circuit/circuit.h"
#include "circuit/wiring.h"

#include <inttypes.h>
#include <string.h>

cmb_circuit *cmb_circuit_new(void)
{
    cmb_circuit *circuit = cmb_alloc(1, sizeof *circuit);

    cmb_signals_init(&circuit->signals);
    return circuit;
}

void cmb_circuit_free(cmb_circuit *circuit)
{
    if (!circuit)
        return;
    free(circuit->units.items);
    free(circuit->wires.items);
    free(circuit->links.items);
    free(circuit->stops.items);
    free(circuit->spellings.items);
    free(circuit->stimuli.items);
    cmb_signals_free(&circuit->signals);
    cmb_settings_pool_free(&circuit->pool);
    cmb_arena_free(&circuit->arena);
    free(circuit);
}

static void copy_unit(cmb_circuit *copy, const cmb_unit *original)
{
    cmb_unit unit = *original;

    unit.settings = cmb_circuit_settings(copy, unit.settings);
    unit.name = cmb_circuit_string(copy, unit.name);
    unit.instance = cmb_circuit_string(copy, unit.instance);
    unit.prototype = cmb_circuit_string(copy, unit.prototype);
    unit.description = cmb_circuit_string(copy, unit.description);
    unit.extra = cmb_circuit_string(copy, unit.extra);
    if (unit.held) {
        const cmb_settings **held = cmb_arena_alloc(&copy->arena, (size_t)copy->cell.states, sizeof *held);

        for (int state = 0; state < copy->cell.states; state++)
            held[state] = cmb_circuit_settings(copy, unit.held[state]);
        unit.held = held;
    }
    CMB_PUSH(copy->units, unit);
}

cmb_circuit *cmb_circuit_copy(const cmb_circuit *circuit)
{
    cmb_circuit *copy = cmb_circuit_new();

    CMB_EACH (const cmb_index_key, quality, circuit->signals.qualities.keys)
        cmb_quality_intern(&copy->signals, quality->bytes);
    for (size_t i = copy->signals.prototypes.count; i < circuit->signals.prototypes.count; i++)
        cmb_signal_translate(&copy->signals, &circuit->signals, (cmb_signal)i << CMB_QUALITY_BITS);
    cmb_circuit_set_game(copy, circuit->game);
    copy->name = cmb_circuit_string(copy, circuit->name);
    copy->description = cmb_circuit_string(copy, circuit->description);
    copy->extra = cmb_circuit_string(copy, circuit->extra);
    copy->pitch = circuit->pitch;
    copy->flat = circuit->flat;
    copy->last_id = circuit->last_id;
    copy->cell = circuit->cell;
    copy->cell.rule = cmb_circuit_string(copy, circuit->cell.rule);
    for (int i = 0; i < circuit->cell.field_count; i++)
        copy->cell.fields[i].name = cmb_circuit_string(copy, circuit->cell.fields[i].name);
    if (circuit->cell.later_fields)
        copy->cell.later_fields =
            cmb_arena_copy(&copy->arena, circuit->cell.later_fields,
                           (size_t)cmb_cell_count(&circuit->cell) - 1, sizeof *circuit->cell.later_fields);
    CMB_EACH (const cmb_unit, unit, circuit->units)
        copy_unit(copy, unit);
    CMB_EACH (const cmb_wire, wire, circuit->wires)
        cmb_circuit_add_wire(copy, wire->name, wire->scope, wire->color);
    CMB_EACH (const cmb_link, link, circuit->links)
        CMB_PUSH(copy->links, *link);
    CMB_EACH (const cmb_stimulus, stimulus, circuit->stimuli)
        CMB_PUSH(copy->stimuli, *stimulus);
    CMB_EACH (const cmb_stop, stop, circuit->stops) {
        CMB_PUSH(copy->stops, *stop);
        copy->stops.items[copy->stops.count - 1].message = cmb_circuit_string(copy, stop->message);
    }
    return copy;
}

void cmb_circuit_set_game(cmb_circuit *circuit, uint64_t game)
{
    circuit->game = game;
    circuit->signals.old_order = cmb_circuit_era(circuit) != CMB_ERA_2_0;
}

cmb_era cmb_circuit_era(const cmb_circuit *circuit)
{
    /* Previews of 2.0 called themselves 1.2. */
    if (circuit->game == 0 || circuit->game >= CMB_GAME(1, 2, 0))
        return CMB_ERA_2_0;
    return circuit->game >= CMB_GAME(0, 13, 0) ? CMB_ERA_1_1 : CMB_ERA_0_12;
}

const char *cmb_circuit_string(cmb_circuit *circuit, const char *text)
{
    return cmb_arena_strdup(&circuit->arena, text);
}

const cmb_settings *cmb_circuit_settings(cmb_circuit *circuit, const cmb_settings *settings)
{
    return cmb_settings_intern(&circuit->pool, settings);
}

cmb_unit *cmb_circuit_add_unit(cmb_circuit *circuit, const cmb_settings *settings, uint32_t id)
{
    cmb_unit unit = {
        .settings = cmb_circuit_settings(circuit, settings),
        .in = {CMB_NO_PORT, CMB_NO_PORT},
        .out = {CMB_NO_PORT, CMB_NO_PORT},
        .id = id ? id : circuit->last_id + 1,
        .prototype = cmb_kind_prototype(settings->kind),
    };

    circuit->last_id = CMB_MAX(circuit->last_id, unit.id);
    CMB_PUSH(circuit->units, unit);
    return &circuit->units.items[circuit->units.count - 1];
}

uint32_t cmb_circuit_add_wire(cmb_circuit *circuit, const char *name, cmb_scope scope, cmb_color color)
{
    CMB_PUSH(circuit->wires, (cmb_wire){cmb_circuit_string(circuit, name), scope, color});
    return (uint32_t)circuit->wires.count - 1;
}

/* The number that is the whole of `digits`, or 0. */
static unsigned long long whole_number(const char *digits)
{
    return digits[strspn(digits, "0123456789")] == '\0' ? strtoull(digits, NULL, 10) : 0;
}

uint32_t cmb_circuit_find_unit(const cmb_circuit *circuit, const char *name)
{
    unsigned long long id = whole_number(name + (name[0] == '#'));

    CMB_EACH (const cmb_unit, unit, circuit->units) {
        if (unit->id == id || (unit->name && strcmp(unit->name, name) == 0))
            return (uint32_t)(unit - circuit->units.items);
    }
    return CMB_NONE;
}

static const char *const unnamed_wire_prefixes[] = {"wire", "red", "green"};

uint32_t cmb_circuit_find_wire(const cmb_circuit *circuit, const char *name)
{
    CMB_EACH (const cmb_wire, wire, circuit->wires) {
        if (wire->name && strcmp(wire->name, name) == 0)
            return (uint32_t)(wire - circuit->wires.items);
    }
    size_t letters = strcspn(name, "0123456789");
    unsigned long long number = whole_number(name + letters);

    if (number == 0 || number > circuit->wires.count)
        return CMB_NONE;
    const char *prefix = unnamed_wire_prefixes[circuit->wires.items[number - 1].color];
    return strlen(prefix) == letters && strncmp(name, prefix, letters) == 0 ? (uint32_t)number - 1 : CMB_NONE;
}

void cmb_unit_put_name(cmb_text *out, const cmb_unit *unit)
{
    if (unit->name)
        cmb_text_put(out, unit->name);
    else
        cmb_text_printf(out, "#%" PRIu32, unit->id);
}

void cmb_wire_put_name(cmb_text *out, const cmb_circuit *circuit, uint32_t wire)
{
    if (wire >= CMB_STATE_WIRE)
        cmb_unit_put_name(out, &circuit->units.items[wire - CMB_STATE_WIRE]);
    else if (circuit->wires.items[wire].name)
        cmb_text_put(out, circuit->wires.items[wire].name);
    else
        cmb_text_printf(out, "%s%" PRIu32, unnamed_wire_prefixes[circuit->wires.items[wire].color], wire + 1);
}

cmb_offsets cmb_circuit_offsets(const cmb_circuit *circuit)
{
    cmb_offsets largest = {0};

    CMB_EACH (const cmb_unit, unit, circuit->units) {
        for (int side = 0; side < 2; side++) {
            cmb_port in = unit->in[side], out = unit->out[side];

            largest.in = CMB_MAX(largest.in, CMB_MAX(abs(in.dx), abs(in.dy)));
            largest.out = CMB_MAX(largest.out, CMB_MAX(abs(out.dx), abs(out.dy)));
        }
    }
    return largest;
}

int cmb_circuit_largest_offset(const cmb_circuit *circuit)
{
    cmb_offsets largest = cmb_circuit_offsets(circuit);

    return CMB_MAX(largest.in, largest.out);
}

size_t cmb_circuit_count_combinators(const cmb_circuit *circuit)
{
    size_t count = 0;

    CMB_EACH (const cmb_unit, unit, circuit->units)
        count += cmb_kind_has(unit->settings->kind, CMB_COUNTED) && !unit->imagined;
    return count;
}

cmb_field *cmb_cell_field_slot(cmb_cell *cell, int number, int field)
{
    return number ? &cell->later_fields[number - 1][field] : &cell->fields[field];
}

cmb_field cmb_cell_field(const cmb_cell *cell, cmb_spot spot, int field)
{
    cmb_field found = *cmb_cell_field_slot((cmb_cell *)cell, cmb_cell_number(cell, spot), field);

    found.name = cell->fields[field].name;
    found.states = cell->fields[field].states;
    return found;
}

int cmb_cell_weight(const cmb_cell *cell, int field)
{
    int weight = 1;

    for (int i = 0; i < field; i++)
        weight *= cell->fields[i].states;
    return weight;
}

int cmb_cell_field_of(const cmb_cell *cell, int state, int field)
{
    return state / cmb_cell_weight(cell, field) % cell->fields[field].states;
}
