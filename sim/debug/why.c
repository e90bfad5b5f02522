/* Builds the tree a tick at a time, latest first, so that history is visited once for each tick in it. */
#include "debug/why.h"

#include "base/clock.h"
#include "circuit/evaluate.h"
#include "circuit/reach.h"
#include "circuit/wiring.h"
#include "run/history.h"

enum { DEFAULT_DEPTH = 6, MOST_NODES = 4000, MOST_CHILDREN = 24, MOST_SILENT_DRIVERS = 6 };
/* A clock may have run for ever, and its start is seldom the question. */
enum { LONGEST_COUNT = 1000, MOST_CANCELLED_DRIVERS = 64 };

/* The time that one tree may spend on finding when held values were written. */
#define SEARCH_SECONDS 3

typedef struct pending {
    uint32_t node;
    int64_t tick; /* at which to look */
    bool searched;
    const cmb_site *silent; /* a driver of this wire that gave nothing, to be added if its inputs cancelled */
} pending;

typedef struct explainer {
    cmb_why *why;
    cmb_sim *sim;
    int depth;
    bool is_one_generation;
    cmb_arena arena;
    double deadline; /* of the searches */
    CMB_LIST(pending) queue;
    cmb_index explained;
    cmb_reach reach; /* of the present circuit, so an edit in the past may have made it miss a signal */
    cmb_set sets[2], output;
    cmb_reads reads;
    cmb_evaluator evaluator;
} explainer;

static bool same_signal_and_wire(cmb_probe a, cmb_probe b)
{
    return a.wire == b.wire && a.x == b.x && a.y == b.y && a.signal == b.signal;
}

/* Appends a child, or counts it as omitted and returns CMB_NONE. */
static uint32_t add_child(explainer *b, uint32_t parent, cmb_why_node node)
{
    cmb_why *why = b->why;
    uint32_t last = CMB_NONE, siblings = 0, number = (uint32_t)why->count;
    uint32_t first = parent != CMB_NONE ? why->items[parent].first_child : why->count ? 0 : CMB_NONE;

    for (uint32_t child = first; child != CMB_NONE; child = why->items[child].next_sibling, siblings++) {
        if (!node.is_unit && same_signal_and_wire(why->items[child].probe, node.probe))
            return CMB_NONE;
        last = child;
    }
    if (parent != CMB_NONE && (siblings >= MOST_CHILDREN || why->count >= MOST_NODES)) {
        why->items[parent].omitted++;
        return CMB_NONE;
    }
    node.parent = parent;
    node.since = node.tick;
    node.first_child = node.next_sibling = CMB_NONE;
    CMB_PUSH(*why, node);
    if (last != CMB_NONE)
        why->items[last].next_sibling = number;
    else if (parent != CMB_NONE)
        why->items[parent].first_child = number;
    return number;
}

/* Asking why something is 0 calls for the other zeros, and asking about a value does not. A lamp or a machine
 * may be on because its wire has a 0, and that is then the question. */
static bool asks_about_zero(const explainer *b, uint32_t wire)
{
    const cmb_why_node *nodes = b->why->items;

    if (nodes[0].value == 0 || nodes[0].probe.wire < CMB_STATE_WIRE)
        return nodes[0].value == 0;
    while (nodes[wire].depth > 1)
        wire = nodes[nodes[wire].parent].parent;
    return nodes[wire].value == 0;
}

static void read_inputs(explainer *b, cmb_site site)
{
    for (int side = 0; side < 2; side++)
        cmb_sim_port(b->sim, b->sim->world.circuit->units.items[site.unit].in[side], site.x, site.y,
                     &b->sets[side]);
}

/* What a unit makes of the inputs that were last read. */
static int32_t evaluate(explainer *b, const cmb_why_node *unit)
{
    const cmb_world *world = &b->sim->world;
    cmb_inputs inputs = {{&b->sets[0], &b->sets[1]},
                         cmb_unit_has_input(&world->circuit->units.items[unit->site.unit]),
                         b->sim->tick,
                         cmb_world_random_key(world, unit->site)};

    cmb_evaluate(&b->evaluator, cmb_world_settings(world, unit->site), &inputs, &b->output);
    return cmb_set_get(&b->output, unit->probe.signal);
}

/* The same with the value of one input taken away, or 1 in place of a 0. */
static int32_t evaluate_without(explainer *b, const cmb_why_node *unit, int side, cmb_signal signal,
                                int32_t value)
{
    cmb_set *input = &b->sets[side], kept = {0};

    cmb_set_copy(&kept, input);
    cmb_set_add(input, signal, value ? cmb_op_apply(CMB_OP_SUB, 0, value) : 1);
    int32_t result = evaluate(b, unit);

    cmb_set_copy(input, &kept);
    cmb_set_free(&kept);
    return result;
}

static int32_t evaluate_otherwise(explainer *b, const cmb_why_node *wire)
{
    return evaluate_without(b, &b->why->items[wire->parent], wire->side, wire->probe.signal, wire->value);
}

static bool is_a_state(const cmb_cell *cell, cmb_probe probe)
{
    for (int i = 0; i < cell->field_count * cmb_cell_count(cell); i++) {
        cmb_field field =
            cmb_cell_field(cell, cmb_cell_spot(cell, i / cell->field_count), i % cell->field_count);

        if (field.wire == probe.wire && field.signal == probe.signal)
            return true;
    }
    return false;
}

static void add_wire(explainer *b, uint32_t parent, int side, cmb_probe probe, int32_t value)
{
    int depth = parent == CMB_NONE ? 0 : b->why->items[parent].depth + 1;
    uint32_t number = add_child(
        b, parent,
        (cmb_why_node){.probe = probe, .value = value, .tick = b->sim->tick, .side = side, .depth = depth});

    if (number == CMB_NONE || (value == 0 && !asks_about_zero(b, number)))
        return;
    if (parent != CMB_NONE)
        b->why->items[number].otherwise = evaluate_otherwise(b, &b->why->items[number]);
    /* Where wires do the adding, a generation ends at a sum, and its drivers are the cells that it counts. */
    if (depth < b->depth || (b->is_one_generation && !is_a_state(&b->sim->world.circuit->cell, probe)))
        CMB_PUSH(b->queue, (pending){.node = number, .tick = b->sim->tick});
    else
        b->why->items[number].ending = CMB_WHY_DEPTH;
}

static bool could_emit(const explainer *b, uint32_t unit, cmb_signal signal)
{
    return !b->reach.outputs || cmb_signal_span_find(b->reach.outputs[unit], signal) != CMB_NONE;
}

static bool emits_unguarded(const cmb_lowered *form)
{
    return form->steps.count > 0 && cmb_value_is(form->steps.items[form->steps.count - 1].guard, 1) &&
           cmb_lowered_uses(form, CMB_STEP_CALCULATE);
}

static void add_driver(explainer *b, uint32_t wire, cmb_site site, int32_t value)
{
    cmb_why_node node = {.is_unit = true, .site = site, .value = value, .tick = b->sim->tick};

    node.probe.signal = b->why->items[wire].probe.signal;
    node.depth = b->why->items[wire].depth;
    node.settings = cmb_world_settings(&b->sim->world, site);
    node.ending = node.tick > cmb_sim_earliest_tick(b->sim) ? CMB_WHY_WHOLE : CMB_WHY_START;
    node.ending = node.depth < b->depth ? node.ending : CMB_WHY_DEPTH;
    uint32_t number = add_child(b, wire, node);

    /* An adder's 0 may be two inputs that cancel, whereas a decider's is just a closed gate. */
    if (number != CMB_NONE && node.ending == CMB_WHY_WHOLE &&
        (value != 0 || asks_about_zero(b, wire) || emits_unguarded(&node.settings->lowered)))
        CMB_PUSH(b->queue, (pending){.node = number, .tick = node.tick - 1});
}

static void ask_if_cancelled(explainer *b, uint32_t wire, cmb_site site, size_t *asked)
{
    if (b->why->items[wire].depth < b->depth &&
        emits_unguarded(&cmb_world_settings(&b->sim->world, site)->lowered) &&
        b->sim->tick > cmb_sim_earliest_tick(b->sim) && ++*asked <= MOST_CANCELLED_DRIVERS)
        CMB_PUSH(b->queue, (pending){wire, b->sim->tick - 1,
                                     .silent = cmb_arena_copy(&b->arena, &site, 1, sizeof site)});
}

/* With `silent`, the drivers that might have emitted the signal and did not. */
static void add_drivers(explainer *b, uint32_t wire, bool silent)
{
    const cmb_drivers *drivers = &b->sim->drivers;
    cmb_probe probe = b->why->items[wire].probe;
    size_t found = 0;

    for (size_t i = drivers->first[probe.wire]; i < drivers->first[probe.wire + 1]; i++) {
        cmb_driver driver = drivers->items[i];
        cmb_rect tiles = cmb_driver_tiles(&b->sim->world, probe.wire, driver, probe.x, probe.y);

        for (int64_t tile = 0;
             tile < tiles.width * tiles.height && (!silent || could_emit(b, driver.unit, probe.signal));
             tile++) {
            cmb_site site = {driver.unit, tiles.x + tile % tiles.width, tiles.y + tile / tiles.width};

            cmb_sim_output(b->sim, site, &b->output);
            int32_t value = cmb_set_get(&b->output, probe.signal);

            if ((value == 0) != silent)
                continue;
            if (silent && !b->why->all && !asks_about_zero(b, wire))
                ask_if_cancelled(b, wire, site, &found);
            else if (silent && !b->why->all && ++found > MOST_SILENT_DRIVERS)
                b->why->items[wire].omitted++;
            else
                add_driver(b, wire, site, value);
        }
    }
}

/* Adds the wires that carry the signal, or if none does, all that it was looked for on. */
static void add_input(explainer *b, uint32_t unit, cmb_signal signal, cmb_wire_mask wires)
{
    cmb_site site = b->why->items[unit].site;
    const cmb_port *ports = b->sim->world.circuit->units.items[site.unit].in;
    int32_t values[2];

    for (int side = 0; side < 2; side++)
        values[side] = wires >> side & 1 ? cmb_set_get(&b->sets[side], signal) : 0;
    for (int side = 0; side < 2; side++) {
        if (wires >> side & 1 && ports[side].wire != CMB_NONE && (values[side] != 0 || values[!side] == 0))
            add_wire(b, unit, side, cmb_probe_at_port(&b->sim->world, ports[side], site.x, site.y, signal),
                     values[side]);
    }
}

static void add_read(explainer *b, uint32_t unit, const cmb_read *read)
{
    if (read->signal != CMB_SIGNAL_EACH)
        add_input(b, unit, read->signal, read->wires);
    for (int side = 0; side < 2 && read->signal == CMB_SIGNAL_EACH; side++) {
        for (size_t i = 0; read->wires >> side & 1 && i < b->sets[side].count; i++)
            add_input(b, unit, b->sets[side].items[i].signal, 1u << side);
    }
}

static void explain_unit(explainer *b, uint32_t unit)
{
    cmb_why_node *node = &b->why->items[unit];
    const cmb_settings *settings = node->settings = cmb_world_settings(&b->sim->world, node->site);

    read_inputs(b, node->site);
    if (!cmb_kind_is_source(settings->kind) && evaluate(b, node) != node->value) {
        node->ending = CMB_WHY_LOADED;
        return;
    }
    cmb_lowered_reads(&settings->lowered, node->probe.signal, &b->reads);
    CMB_EACH (const cmb_read, read, b->reads)
        add_read(b, unit, read);
}

/* An adder whose inputs cancel has a part in the sum, though it gives nothing: with one of them gone, it
 * would give something. */
static void add_if_cancelled(explainer *b, uint32_t wire, cmb_site site)
{
    const cmb_why_node *above = &b->why->items[wire];
    cmb_why_node unit = {.is_unit = true, .site = site, .tick = b->sim->tick + 1, .depth = above->depth};
    bool cancelled = false;

    unit.probe.signal = above->probe.signal;
    read_inputs(b, site);
    cmb_lowered_reads(&cmb_world_settings(&b->sim->world, site)->lowered, unit.probe.signal, &b->reads);
    CMB_EACH (const cmb_read, read, b->reads) {
        for (int side = 0; side < 2; side++) {
            int32_t value = cmb_set_get(&b->sets[side], read->signal);

            cancelled |= value && evaluate_without(b, &unit, side, read->signal, value) != 0;
        }
    }
    uint32_t number = cancelled ? add_child(b, wire, unit) : CMB_NONE;

    if (number != CMB_NONE)
        explain_unit(b, number);
}

/* The nearest node above that is the same wire and has the same value, or that this one's value was added to
 * within one tile. Otherwise NULL. */
static const cmb_why_node *find_loop(const cmb_why *why, const cmb_why_node *wire)
{
    bool adds = wire->value != 0;

    for (const cmb_why_node *input = wire; input->parent != CMB_NONE;) {
        const cmb_why_node *unit = &why->items[input->parent], *other = &why->items[unit->parent];

        adds &= cmb_add(input->otherwise, input->value) == unit->value && unit->site.x == wire->probe.x &&
                unit->site.y == wire->probe.y;
        if (same_signal_and_wire(other->probe, wire->probe) && (other->value == wire->value || adds))
            return other;
        input = other;
    }
    return NULL;
}

/* Whether the loop from `wire` up to `top` carries the value round at the present tick as it does in the
 * tree. If not, gives the tick at which `wire` gets what came into the loop; else -1. A write of the same
 * value shows in a unit that gives less, or that no longer gives it because of its input. */
static int64_t find_write(explainer *b, const cmb_why_node *wire, const cmb_why_node *top)
{
    const cmb_circuit *circuit = b->sim->world.circuit;
    int64_t written = -1;

    for (const cmb_why_node *input = wire; input != top;) {
        const cmb_why_node *unit = &b->why->items[input->parent];
        int64_t arrival = b->sim->tick + unit->depth - top->depth;

        if (unit->site.unit >= circuit->units.count) /* it is added later */
            return arrival + 1;
        cmb_sim_output(b->sim, unit->site, &b->output);
        if (cmb_set_get(&b->output, unit->probe.signal) != unit->value)
            written = CMB_MAX(written, arrival);
        read_inputs(b, unit->site);
        if (cmb_set_get(&b->sets[input->side], input->probe.signal) != input->value)
            written = CMB_MAX(written, input == wire ? b->sim->tick + 1 : arrival + 2);
        else if (evaluate_otherwise(b, input) != input->otherwise)
            written = CMB_MAX(written, arrival + 1);
        input = &b->why->items[unit->parent];
    }
    return written;
}

/* The same for a counter, whose loop carries whatever it is given, and which starts afresh from nothing. */
static int64_t find_restart(explainer *b, const cmb_why_node *wire, const cmb_why_node *top)
{
    for (const cmb_why_node *input = wire; input != top;) {
        const cmb_why_node *unit = &b->why->items[input->parent];
        int64_t arrival = b->sim->tick + 1 + unit->depth - top->depth;

        if (unit->site.unit >= b->sim->world.circuit->units.count)
            return arrival;
        read_inputs(b, unit->site);
        int32_t value = cmb_set_get(&b->sets[input->side], input->probe.signal);

        if (value == 0 || cmb_add(evaluate_without(b, unit, input->side, input->probe.signal, value),
                                  value) != evaluate(b, unit))
            return arrival <= wire->tick ? arrival : wire->tick;
        input = &b->why->items[unit->parent];
    }
    return -1;
}

/* Steps through ever longer stretches of the past, until one has a write. */
static bool find_since(explainer *b, cmb_why_node *wire, const cmb_why_node *top, cmb_diags *diags)
{
    int64_t earliest = cmb_sim_earliest_tick(b->sim), lap = wire->depth - top->depth, written = -1;

    /* A write reaches the wire up to a lap later, so an earlier stretch may still have a later one. */
    for (int64_t end = wire->tick + 1, stretch = 16; end > earliest && written < end + lap; stretch *= 4) {
        int64_t start = CMB_MAX(end - stretch, earliest);

        for (int64_t tick = start; tick < end; tick++) {
            if (end <= wire->tick &&
                (cmb_seconds() > b->deadline || (wire->counts && wire->tick - end > LONGEST_COUNT))) {
                wire->since = CMB_MIN(CMB_MAX(end, written), wire->tick);
                wire->ending = CMB_WHY_OLDER;
                return true;
            }
            if (!cmb_sim_go_to(b->sim, tick, diags))
                return false;
            int64_t found = (wire->counts ? find_restart : find_write)(b, wire, top);

            written = CMB_MAX(written, found);
        }
        end = start;
    }
    wire->since = CMB_MIN(CMB_MAX(earliest, written), wire->tick);
    wire->ending = written < 0 && earliest > 0 ? CMB_WHY_OLDER : CMB_WHY_WHOLE;
    return true;
}

static bool explain_wire(explainer *b, pending item, cmb_diags *diags)
{
    cmb_why_node *node = &b->why->items[item.node];
    const cmb_why_node *top = item.searched || node->depth >= b->depth ? NULL : find_loop(b->why, node);
    int64_t key[] = {node->probe.wire, node->probe.x, node->probe.y, node->probe.signal, item.tick};
    size_t known = b->explained.keys.count;

    if (top) {
        node->counts = node->value != top->value;
        bool ok = find_since(b, node, top, diags);

        if (node->ending != CMB_WHY_OLDER)
            CMB_PUSH(b->queue, (pending){item.node, node->since, .searched = true});
        return ok;
    }
    if (node->counts && node->probe.wire < b->sim->world.circuit->wires.count) {
        cmb_sim_wire(b->sim, node->probe.wire, node->probe.x, node->probe.y, &b->output);
        node->first_value = cmb_set_get(&b->output, node->probe.signal);
    }
    if (cmb_index_add(&b->explained, key, sizeof key) != known) {
        node->ending = CMB_WHY_REPEATED;
    } else if (node->probe.wire >= CMB_STATE_WIRE) {
        add_driver(b, item.node, (cmb_site){node->probe.wire - CMB_STATE_WIRE, node->probe.x, node->probe.y},
                   node->value);
    } else if (node->probe.wire < b->sim->world.circuit->wires.count) {
        add_drivers(b, item.node, false);
        add_drivers(b, item.node, true);
    }
    return true;
}

/* The latest, and of those the first to be queued. */
static pending take_next(explainer *b)
{
    size_t best = 0;

    for (size_t i = 1; i < b->queue.count; i++) {
        const pending *item = &b->queue.items[i], *so_far = &b->queue.items[best];

        best =
            item->tick > so_far->tick || (item->tick == so_far->tick && item->node < so_far->node) ? i : best;
    }
    pending taken = b->queue.items[best];

    b->queue.items[best] = b->queue.items[--b->queue.count];
    return taken;
}

static bool add_roots(explainer *b, cmb_probe probe, cmb_diags *diags)
{
    cmb_set value = {0};

    if (probe.wire >= CMB_STATE_WIRE && !cmb_grid_contains(b->sim->world.grid, probe.x, probe.y))
        return cmb_fail(diags, "that tile is not on the grid");
    cmb_sim_wire(b->sim, probe.wire, probe.x, probe.y, &value);
    if (probe.wire >= CMB_STATE_WIRE && !probe.signal &&
        !cmb_sim_shown(b->sim, (cmb_site){probe.wire - CMB_STATE_WIRE, probe.x, probe.y}))
        probe.signal =
            b->sim->world.circuit->units.items[probe.wire - CMB_STATE_WIRE].settings->kind == CMB_MACHINE
                ? CMB_SIGNAL_ENABLED
                : CMB_SIGNAL_SHOWN;
    if (probe.signal) {
        add_wire(b, CMB_NONE, 0, probe, cmb_set_get(&value, probe.signal));
    } else if (value.count > MOST_CHILDREN) {
        cmb_fail(diags, "the wire carries %zu signals; ask about one of them, as WIRE:SIGNAL", value.count);
    } else {
        cmb_set_sort_for_display(&value, &b->sim->world.circuit->signals);
        CMB_EACH (const cmb_entry, entry, value)
            add_wire(b, CMB_NONE, 0, (cmb_probe){probe.wire, probe.x, probe.y, entry->signal}, entry->value);
        const cmb_signal_span *possible =
            b->reach.wires && value.count == 0 ? b->reach.wires[probe.wire] : NULL;

        for (size_t i = 0; possible && possible->count <= MOST_SILENT_DRIVERS && i < possible->count; i++)
            add_wire(b, CMB_NONE, 0, (cmb_probe){probe.wire, probe.x, probe.y, possible->items[i]}, 0);
        if (b->why->count == 0)
            cmb_fail(
                diags,
                "the wire carries nothing at this tick; name the signal that you expected, as WIRE:SIGNAL");
    }
    cmb_set_free(&value);
    return b->why->count > 0;
}

bool cmb_why_explain(cmb_why *why, cmb_sim *sim, cmb_probe probe, int depth, cmb_diags *diags)
{
    const cmb_circuit *circuit = sim->world.circuit;
    explainer b = {.why = why, .sim = sim, .evaluator.signals = &circuit->signals};
    int64_t present = sim->tick;

    *why = (cmb_why){.all = why->all};
    b.deadline = cmb_seconds() + SEARCH_SECONDS;
    b.depth = depth ? depth : cmb_circuit_is_cell(circuit) ? circuit->cell.period : DEFAULT_DEPTH;
    b.is_one_generation = !depth && cmb_circuit_is_cell(circuit);
    cmb_reach_allow_world(&b.reach, &sim->world);
    cmb_reach_solve(&b.reach, circuit);
    bool ok = add_roots(&b, probe, diags);

    while (ok && b.queue.count > 0) {
        pending item = take_next(&b);

        ok = cmb_sim_go_to(sim, item.tick, diags);
        if (ok && item.silent) {
            if (item.silent->unit < circuit->units.count)
                add_if_cancelled(&b, item.node, *item.silent);
        } else if (ok && !why->items[item.node].is_unit) {
            ok = explain_wire(&b, item, diags);
        } else if (ok && why->items[item.node].site.unit < circuit->units.count) { /* else it is just added */
            explain_unit(&b, item.node);
        }
    }
    cmb_arena_free(&b.arena);
    free(b.queue.items);
    free(b.reads.items);
    cmb_index_free(&b.explained);
    cmb_reach_free(&b.reach);
    cmb_evaluator_free(&b.evaluator);
    cmb_set_free(&b.sets[0]);
    cmb_set_free(&b.sets[1]);
    cmb_set_free(&b.output);
    return cmb_sim_go_to(sim, present, ok ? diags : NULL) && ok;
}
