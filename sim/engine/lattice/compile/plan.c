/* A wire's next value is the sum of its drivers' outputs, each computed from the wires around that driver.
 * Units that drive no wire, such as lamps, take no part. */
#include "engine/lattice/compile/plan.h"

#include "engine/lattice/compile/units.h"
#include "engine/observe.h"

/* Larger graphs are mostly wide arithmetic, in which there is little to find. */
enum { MOST_MINIMISED_GATES = 6000 };

typedef enum quantity {
    OUTPUT, /* of a unit, from the wires at that tick; at tick -1, its echo */
    SUM,    /* of those, over a wire's drivers */
    VALUE,  /* of a wire, or of this tile's share of a shared one */
} quantity;

/* Something in the tile at (dx, dy), so many ticks into the pass. */
typedef struct moment {
    quantity what;
    uint32_t id;
    int32_t tick, dx, dy;
} moment;

typedef struct planner {
    const cmb_tile_plan_request *request;
    cmb_tile_plan *plan;
    cmb_layout layout; /* the request's, less the wires that are not carried */
    cmb_drivers drivers;
    cmb_gates graph;
    cmb_index read_index; /* numbers the plan's `reads` */
    cmb_index moments;
    CMB_LIST(cmb_amounts) known; /* by moment; their items belong to the graph */
    cmb_unit_gates unit;
    int dx, dy; /* where `unit` is */
    CMB_LIST(cmb_store_bit) stores;
    cmb_bit escaped;
} planner;

/* On a small torus, a far tile is also a near one. */
static int shortest(const planner *p, int offset, int64_t size)
{
    if (p->request->grid.edge != CMB_EDGE_WRAP)
        return offset;
    return (int)(cmb_wrap(offset + size / 2, size) - size / 2);
}

static cmb_channel with_new_planes(planner *p, cmb_channel channel)
{
    channel.plane = p->plan->planes;
    p->plan->planes += channel.bits;
    return channel;
}

static cmb_word load(planner *p, const cmb_channel *channel, int dx, int dy)
{
    cmb_word word = {channel->origin, channel->bits, {0}};

    dx = shortest(p, dx, p->request->grid.width);
    dy = shortest(p, dy, p->request->grid.height);
    for (uint32_t i = 0; i < word.count; i++)
        word.bits[i] = cmb_gates_input(&p->graph, channel->plane + i, dx, dy);
    return word;
}

static cmb_word read_word(planner *p, const cmb_channel *channel, int dx, int dy)
{
    if (channel->key.kind == CMB_CHANNEL_WIRE)
        return load(p, channel, dx, dy);
    uint32_t number = cmb_index_add(&p->read_index, &channel->key, sizeof channel->key);

    if (number == p->plan->reads.count)
        CMB_PUSH(p->plan->reads, with_new_planes(p, *channel));
    return load(p, &p->plan->reads.items[number], dx, dy);
}

static cmb_number read_at_unit(void *context, cmb_channel_key key, uint32_t bits)
{
    planner *p = context;
    cmb_word word =
        read_word(p, &(cmb_channel){key, bits == CMB_WORD_BITS ? INT32_MIN : 0, bits, 0}, p->dx, p->dy);

    return cmb_number_of_word(&p->graph, &word);
}

static uint32_t lacks(const planner *p, uint32_t unit)
{
    cmb_spot spot = p->request->circuit->units.items[unit].cell, last = p->request->circuit->cell.last;

    return (spot.x + p->request->cut.x > last.x) * CMB_LACKS_COLUMN |
           (spot.y + p->request->cut.y > last.y) * CMB_LACKS_ROW;
}

static cmb_bit exists(planner *p, uint32_t lacking, int dx, int dy)
{
    if (p->request->grid.edge != CMB_EDGE_DEAD)
        return CMB_TRUE;
    return read_word(p, &(cmb_channel){{CMB_CHANNEL_EXISTS, lacking, 0}, .bits = 1}, dx, dy).bits[0];
}

static bool is_derived(const planner *p, uint32_t wire)
{
    return p->request->roles && p->request->roles->items[wire] == CMB_WIRE_DERIVED;
}

static const cmb_field *echoed(const planner *p)
{
    return p->request->roles ? p->request->roles->echoed : NULL;
}

/* A pass that advances the core has no channel for this. */
static bool is_left_out(const planner *p, uint32_t wire, cmb_signal signal)
{
    return p->request->roles && p->request->ticks > 0 && !cmb_roles_carry(p->request->roles, wire, signal);
}

static cmb_amounts find(planner *p, moment when);

/* Moves the list into the graph. */
static cmb_amounts kept(planner *p, cmb_amounts made)
{
    cmb_amounts copy = {cmb_arena_copy(&p->graph.arena, made.items, made.count, sizeof *made.items),
                        made.count, 0};

    free(made.items);
    return copy;
}

static cmb_amounts read_channels(planner *p, cmb_channel_kind kind, uint32_t wire, int dx, int dy)
{
    cmb_channels channels = cmb_layout_span(&p->layout, kind, wire);
    cmb_amounts amounts = {0};

    CMB_EACH (const cmb_channel, channel, channels) {
        cmb_word word = read_word(p, channel, dx, dy);

        CMB_PUSH(amounts, (cmb_amount){channel->key.signal, cmb_number_of_word(&p->graph, &word)});
    }
    return kept(p, amounts);
}

static cmb_amounts read_port(planner *p, cmb_port port, moment unit)
{
    const cmb_circuit *circuit = p->request->circuit;

    if (port.wire == CMB_NONE)
        return (cmb_amounts){0};
    port = cmb_port_within_scope(circuit, (cmb_port){port.wire, unit.dx + port.dx, unit.dy + port.dy});
    return circuit->wires.items[port.wire].scope == CMB_LOCAL
               ? find(p, (moment){VALUE, port.wire, unit.tick, port.dx, port.dy})
               : read_channels(p, CMB_CHANNEL_TOTAL, port.wire, port.dx, port.dy);
}

static cmb_number echoed_at_start(planner *p, int dx, int dy)
{
    cmb_amounts wire = read_channels(p, CMB_CHANNEL_WIRE, echoed(p)->wire, dx, dy);

    return cmb_amounts_get(&wire, echoed(p)->signal);
}

/* As cmb_echo_of(). A value that is no state has no echo. */
static cmb_amounts echo_of(planner *p, uint32_t unit, cmb_number state)
{
    int states = p->request->circuit->cell.states;
    cmb_word index = cmb_number_digits(&p->graph, state, 0, cmb_range_bits((cmb_range){0, states - 1}));
    cmb_bit is_state =
        cmb_gates_and(&p->graph, cmb_number_compare(&p->graph, CMB_CMP_GE, state, (cmb_number){0}),
                      cmb_number_compare(&p->graph, CMB_CMP_LT, state, cmb_number_constant(states)));
    cmb_amounts output = {0};

    p->unit.unit = unit;
    p->unit.wires[0] = p->unit.wires[1] = (cmb_amounts){0};
    cmb_variant_gates(&p->unit, p->request->circuit->units.items[unit].held, (size_t)states, &index, false,
                      &output);
    CMB_EACH (cmb_amount, amount, output)
        amount->value = cmb_number_mask(&p->graph, is_state, amount->value);
    return kept(p, output);
}

static cmb_amounts evaluate_unit(planner *p, moment when)
{
    if (when.tick < 0)
        return echo_of(p, when.id, echoed_at_start(p, when.dx, when.dy));
    const cmb_tile_plan_request *request = p->request;
    const cmb_unit *unit = &request->circuit->units.items[when.id];
    bool held = request->held && unit->held;
    const cmb_channel *chooser =
        cmb_layout_find(&p->layout, held ? cmb_held_key(&request->circuit->cell, unit->cell)
                                         : (cmb_channel_key){CMB_CHANNEL_VARIANT, when.id, 0});
    cmb_word index = chooser ? read_word(p, chooser, when.dx, when.dy) : (cmb_word){0};
    const cmb_settings *const *table = held ? unit->held : &unit->settings;
    size_t size = held && chooser ? (size_t)request->circuit->cell.states : 1;
    cmb_amounts first = read_port(p, unit->in[0], when), second = read_port(p, unit->in[1], when),
                output = {0};

    if (chooser && !held) {
        table = request->variants[when.id].items;
        size = request->variants[when.id].count;
    }
    p->dx = when.dx;
    p->dy = when.dy;
    p->unit.unit = when.id;
    p->unit.wires[0] = first;
    p->unit.wires[1] = second;
    cmb_variant_gates(&p->unit, table, CMB_MIN(size, (size_t)1 << index.count), &index, request->initial,
                      &output);
    return kept(p, output);
}

static void add_amounts(planner *p, cmb_amounts *total, cmb_amounts more, cmb_bit counts)
{
    CMB_EACH (const cmb_amount, amount, more) {
        cmb_number *sum = cmb_amounts_entry(total, amount->signal);

        *sum = cmb_number_add(&p->graph, *sum, cmb_number_mask(&p->graph, counts, amount->value));
    }
}

/* The drivers in each tile are added up first, so that one mask serves them all. */
static cmb_amounts sum_drivers(planner *p, moment when)
{
    const cmb_driver *driver = p->drivers.items + p->drivers.first[when.id];
    const cmb_driver *end = p->drivers.items + p->drivers.first[when.id + 1];
    cmb_amounts total = {0}, tile = {0};

    for (; driver < end && !p->graph.overflowed; driver++) {
        int dx = when.dx - driver->dx, dy = when.dy - driver->dy;

        add_amounts(p, &tile, find(p, (moment){OUTPUT, driver->unit, when.tick, dx, dy}), CMB_TRUE);
        if (driver + 1 == end || driver[1].dx != driver->dx || driver[1].dy != driver->dy ||
            lacks(p, driver[1].unit) != lacks(p, driver->unit)) {
            add_amounts(p, &total, tile, exists(p, lacks(p, driver->unit), dx, dy));
            tile.count = 0;
        }
    }
    free(tile.items);
    return kept(p, total);
}

/* Any digit above a channel's own means that the value does not fit. */
static cmb_amounts fitted(planner *p, uint32_t wire, cmb_amounts values)
{
    cmb_channels channels = cmb_layout_span(&p->layout, CMB_CHANNEL_WIRE, wire);
    cmb_amounts fitting = {0};

    CMB_EACH (const cmb_channel, channel, channels) {
        cmb_number value = cmb_amounts_get(&values, channel->key.signal);
        cmb_range both = cmb_range_union(cmb_channel_range(channel), value.range);
        cmb_word word = cmb_number_digits(&p->graph, value, channel->origin, cmb_range_bits(both));

        while (word.count > channel->bits)
            p->escaped = cmb_gates_or(&p->graph, p->escaped, word.bits[--word.count]);
        CMB_PUSH(fitting, (cmb_amount){channel->key.signal, cmb_number_of_word(&p->graph, &word)});
    }
    CMB_EACH (const cmb_amount, amount, values) {
        if (is_left_out(p, wire, amount->signal))
            *cmb_amounts_entry(&fitting, amount->signal) = amount->value;
        else if (!cmb_layout_find(&p->layout, (cmb_channel_key){CMB_CHANNEL_WIRE, wire, amount->signal}))
            p->escaped = cmb_gates_or(&p->graph, p->escaped, cmb_number_nonzero(&p->graph, amount->value));
    }
    return kept(p, fitting);
}

static cmb_amounts echoes_at_start(planner *p, moment when)
{
    cmb_amounts values = {0};

    add_amounts(p, &values, find(p, (moment){SUM, when.id, -1, when.dx, when.dy}), CMB_TRUE);
    if (when.id == echoed(p)->wire)
        *cmb_amounts_entry(&values, echoed(p)->signal) = echoed_at_start(p, when.dx, when.dy);
    return kept(p, values);
}

/* A derived wire stays a sum of exact terms, so it needs no channels. */
static cmb_amounts wire_value(planner *p, moment when)
{
    moment before = {SUM, when.id, CMB_MAX(when.tick - 1, 0), when.dx, when.dy};

    if (is_derived(p, when.id))
        return find(p, before);
    if (echoed(p) && when.tick == 0)
        return echoes_at_start(p, when);
    return when.tick == 0 ? read_channels(p, CMB_CHANNEL_WIRE, when.id, when.dx, when.dy)
                          : fitted(p, when.id, find(p, before));
}

/* The recursion goes back by a tick, or along derived wires, which form no loop. */
static cmb_amounts find(planner *p, moment when)
{
    uint32_t number = cmb_index_add(&p->moments, &when, sizeof when);

    if (number < p->known.count)
        return p->known.items[number];
    CMB_PUSH(p->known, (cmb_amounts){0});
    cmb_amounts found = when.what == OUTPUT ? evaluate_unit(p, when)
                        : when.what == SUM  ? sum_drivers(p, when)
                                            : wire_value(p, when);

    return p->known.items[number] = found;
}

static cmb_amounts own_wire(planner *p, uint32_t wire, int tick)
{
    return find(p, (moment){VALUE, wire, tick, 0, 0});
}

static void store_flag(planner *p, cmb_channel_key key, cmb_bit raised)
{
    if (raised == CMB_FALSE)
        return;
    cmb_channel flag = with_new_planes(p, (cmb_channel){.key = key, .bits = 1});
    cmb_bit so_far = cmb_gates_input(&p->graph, flag.plane, 0, 0);

    CMB_PUSH(p->plan->writes, flag);
    CMB_PUSH(p->stores, (cmb_store_bit){cmb_gates_or(&p->graph, so_far, raised), flag.plane});
}

static void store_stop(planner *p, uint32_t number)
{
    const cmb_stop *stop = &p->request->circuit->stops.items[number];
    cmb_bit met = CMB_FALSE;

    if (p->request->circuit->wires.items[stop->wire].scope != CMB_LOCAL)
        return;
    for (int tick = 1; tick <= p->request->ticks; tick++) {
        cmb_amounts wire = own_wire(p, stop->wire, tick);

        met =
            cmb_gates_or(&p->graph, met,
                         cmb_number_compare(&p->graph, stop->comparator, cmb_amounts_get(&wire, stop->signal),
                                            cmb_number_constant(stop->constant)));
    }
    store_flag(p, (cmb_channel_key){CMB_CHANNEL_STOP, number, 0},
               cmb_gates_and(&p->graph, met, exists(p, 0, 0, 0) ^ stop->outside));
}

/* This is what makes it exact to derive the other wires from this one in the next pass. */
static void expect_still(planner *p, uint32_t wire)
{
    int last = p->request->ticks;
    cmb_amounts now = own_wire(p, wire, last);

    for (int tick = last - p->request->roles->depth; tick < last; tick++) {
        cmb_amounts before = own_wire(p, wire, tick);

        for (size_t i = 0; i < now.count; i++)
            p->escaped = cmb_gates_or(
                &p->graph, p->escaped,
                cmb_number_compare(&p->graph, CMB_CMP_NE, now.items[i].value, before.items[i].value));
    }
}

static bool is_echo(const planner *p, const cmb_unit *unit, cmb_signal signal)
{
    return (unit->out[0].wire != CMB_NONE && is_left_out(p, unit->out[0].wire, signal)) ||
           (unit->out[1].wire != CMB_NONE && is_left_out(p, unit->out[1].wire, signal));
}

/* And this, to take the unit's output for an echo of the state that the pass leaves. */
static void expect_echo(planner *p, uint32_t number)
{
    const cmb_unit *unit = &p->request->circuit->units.items[number];
    cmb_amounts wire = own_wire(p, echoed(p)->wire, 1);
    cmb_amounts sides[] = {find(p, (moment){.what = OUTPUT, .id = number}),
                           echo_of(p, number, cmb_amounts_get(&wire, echoed(p)->signal))};

    for (int side = 0; side < 2; side++) {
        CMB_EACH (const cmb_amount, amount, sides[side]) {
            if (!is_echo(p, unit, amount->signal))
                continue;
            cmb_word own = cmb_number_digits(&p->graph, amount->value, 0, CMB_WORD_BITS);
            cmb_word other = cmb_number_digits(&p->graph, cmb_amounts_get(&sides[!side], amount->signal), 0,
                                               CMB_WORD_BITS);

            for (int i = 0; i < CMB_WORD_BITS; i++)
                p->escaped =
                    cmb_gates_or(&p->graph, p->escaped,
                                 cmb_gates_and(&p->graph, exists(p, 0, 0, 0),
                                               cmb_gates_xor(&p->graph, own.bits[i], other.bits[i])));
        }
    }
}

static void store_wire(planner *p, uint32_t wire)
{
    cmb_channels channels = cmb_layout_span(&p->layout, CMB_CHANNEL_WIRE, wire);
    cmb_amounts values = own_wire(p, wire, p->request->ticks);

    if (is_derived(p, wire) || (echoed(p) && p->request->ticks == 0))
        values = fitted(p, wire, values);
    CMB_EACH (const cmb_channel, channel, channels) {
        cmb_word word = cmb_number_digits(&p->graph, cmb_amounts_get(&values, channel->key.signal),
                                          channel->origin, channel->bits);

        for (uint32_t i = 0; i < word.count; i++)
            CMB_PUSH(p->stores, (cmb_store_bit){word.bits[i], channel->plane + i});
    }
}

static void store_wires(planner *p)
{
    const cmb_tile_plan_request *request = p->request;

    for (uint32_t wire = 0; wire < request->circuit->wires.count; wire++) {
        if (request->ticks == 0 || !is_derived(p, wire))
            store_wire(p, wire);
        if (request->ticks > 1 && request->roles->items[wire] == CMB_WIRE_SOURCE)
            expect_still(p, wire);
    }
    for (uint32_t i = 0; echoed(p) && request->ticks > 0 && i < request->circuit->units.count; i++) {
        if (request->circuit->units.items[i].held)
            expect_echo(p, i);
    }
    for (uint32_t i = 0; i < request->circuit->stops.count; i++)
        store_stop(p, i);
    store_flag(p, (cmb_channel_key){.kind = CMB_CHANNEL_ESCAPED}, p->escaped);
}

static void store_probe(planner *p, uint32_t wire)
{
    cmb_amounts sums = find(p, (moment){.what = p->request->roles ? VALUE : SUM, .id = wire});

    CMB_EACH (const cmb_amount, sum, sums) {
        cmb_channel_key key = {CMB_CHANNEL_WIRE, wire, sum->signal};
        cmb_number value = cmb_number_reduce(&p->graph, sum->value);

        if (cmb_layout_holds(&p->layout, key, value.range))
            continue;
        cmb_channel channel =
            with_new_planes(p, (cmb_channel){key, (int32_t)value.range.low, cmb_range_bits(value.range), 0});
        cmb_word word = cmb_number_word(&p->graph, value);

        for (uint32_t i = 0; i < word.count; i++)
            CMB_PUSH(p->stores, (cmb_store_bit){word.bits[i], channel.plane + i});
        CMB_PUSH(p->plan->writes, channel);
        CMB_PUSH(p->plan->possible, value.range);
    }
}

static void store_probes(planner *p)
{
    for (uint32_t wire = 0; wire < p->request->circuit->wires.count; wire++) {
        if (!p->request->roles || echoed(p) || is_derived(p, wire))
            store_probe(p, wire);
    }
}

static void choose_carried(planner *p)
{
    cmb_channels dropped = {0};

    CMB_EACH (const cmb_channel, channel, p->request->layout->channels) {
        if (channel->key.kind != CMB_CHANNEL_WIRE)
            continue;
        if (is_left_out(p, channel->key.id, channel->key.signal)) {
            CMB_PUSH(dropped, (cmb_channel){.key = channel->key});
            continue;
        }
        for (uint32_t i = 0; i < channel->bits; i++)
            CMB_PUSH(p->plan->carried, channel->plane + i);
    }
    cmb_layout_merge(&p->layout, p->request->layout, dropped.items, dropped.count);
    p->plan->planes = p->layout.wire_planes;
    free(dropped.items);
}

static int compare_drivers(const void *first, const void *second)
{
    const cmb_driver *a = first, *b = second;

    return a->dy != b->dy ? b->dy - a->dy : a->dx != b->dx ? b->dx - a->dx : (int)(a->unit - b->unit);
}

static void list_drivers(planner *p)
{
    const cmb_circuit *circuit = p->request->circuit;

    cmb_drivers_init(&p->drivers, circuit);
    for (uint32_t wire = 0; wire < circuit->wires.count; wire++) {
        cmb_driver *drivers = p->drivers.items + p->drivers.first[wire];
        size_t count = p->drivers.first[wire + 1] - p->drivers.first[wire];

        for (cmb_driver *driver = drivers; driver < drivers + count; driver++) {
            cmb_port port = cmb_port_within_scope(circuit, (cmb_port){wire, driver->dx, driver->dy});

            *driver = (cmb_driver){driver->unit, port.dx, port.dy};
        }
        qsort(drivers, count, sizeof *drivers, compare_drivers);
    }
}

/* Some were asked for by gates that turned out not to matter. */
static void drop_unused_reads(cmb_tile_plan *plan)
{
    bool *loaded = cmb_alloc(plan->planes, sizeof *loaded);
    size_t count = 0;

    CMB_EACH (const cmb_instruction, instruction, plan->program.instructions) {
        if (instruction->code == CMB_CODE_LOAD)
            loaded[instruction->a] = true;
    }
    CMB_EACH (const cmb_channel, channel, plan->reads) {
        bool used = false;

        for (uint32_t i = 0; i < channel->bits; i++)
            used |= loaded[channel->plane + i];
        if (used)
            plan->reads.items[count++] = *channel;
    }
    plan->reads.count = count;
    free(loaded);
}

static void planner_free(planner *p)
{
    cmb_gates_free(&p->graph);
    cmb_index_free(&p->read_index);
    cmb_index_free(&p->moments);
    cmb_layout_free(&p->layout);
    cmb_drivers_free(&p->drivers);
    free(p->unit.flat.items);
    free(p->known.items);
    free(p->stores.items);
}

bool cmb_tile_plan_init(cmb_tile_plan *plan, const cmb_tile_plan_request *request)
{
    planner p = {.request = request, .plan = plan};

    *plan = (cmb_tile_plan){0};
    choose_carried(&p);
    list_drivers(&p);
    cmb_gates_init(&p.graph, request->most_gates);
    p.unit = (cmb_unit_gates){
        .graph = &p.graph, .signals = &request->circuit->signals, .read = read_at_unit, .context = &p};
    if (request->probe)
        store_probes(&p);
    else
        store_wires(&p);
    bool fits = !p.graph.overflowed && p.stores.count <= request->most_gates;

    if (fits && request->minimise && p.graph.gates.count <= MOST_MINIMISED_GATES)
        cmb_gates_minimise(&p.graph, p.stores.items, p.stores.count);
    if (fits) {
        cmb_program_init(&plan->program, &p.graph, p.stores.items, p.stores.count);
        drop_unused_reads(plan);
    } else {
        cmb_tile_plan_free(plan);
    }
    planner_free(&p);
    return fits;
}

void cmb_tile_plan_free(cmb_tile_plan *plan)
{
    cmb_program_free(&plan->program);
    free(plan->carried.items);
    free(plan->reads.items);
    free(plan->writes.items);
    free(plan->possible.items);
    *plan = (cmb_tile_plan){0};
}
