/* A wire's next value is the sum of its drivers' outputs, each computed from the wires around that driver.
 * Units that drive no wire, such as lamps, take no part. */
#include "engine/lattice/compile/plan.h"

#include "engine/lattice/compile/units.h"

/* Larger graphs are mostly wide arithmetic, in which there is little to find. */
enum { MOST_MINIMISED_GATES = 6000 };

/* What one unit adds to one signal of this tile's copy of a wire. */
typedef struct share {
    cmb_channel_key key;
    int dx, dy; /* where the unit is */
    size_t order;
    cmb_number value;
} share;

typedef struct planner {
    const cmb_tile_plan_request *request;
    cmb_tile_plan *plan;
    cmb_gates graph;
    cmb_index read_index; /* numbers the plan's `reads` */
    cmb_unit_gates unit;
    int dx, dy; /* where `unit` is */
    cmb_amounts output;
    CMB_LIST(share) shares;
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

static cmb_bit exists(planner *p, int dx, int dy)
{
    if (p->request->grid.edge != CMB_EDGE_DEAD)
        return CMB_TRUE;
    return read_word(p, &(cmb_channel){.key.kind = CMB_CHANNEL_EXISTS, .bits = 1}, dx, dy).bits[0];
}

static void read_port(planner *p, cmb_port port, cmb_amounts *amounts)
{
    const cmb_circuit *circuit = p->request->circuit;

    amounts->count = 0;
    if (port.wire == CMB_NONE)
        return;
    bool local = circuit->wires.items[port.wire].scope == CMB_LOCAL;
    cmb_channels channels =
        cmb_layout_span(p->request->layout, local ? CMB_CHANNEL_WIRE : CMB_CHANNEL_TOTAL, port.wire);

    port = cmb_port_within_scope(circuit, (cmb_port){port.wire, p->dx + port.dx, p->dy + port.dy});
    CMB_EACH (const cmb_channel, channel, channels) {
        cmb_word word = read_word(p, channel, port.dx, port.dy);

        CMB_PUSH(*amounts, (cmb_amount){channel->key.signal, cmb_number_of_word(&p->graph, &word)});
    }
}

/* Leaves in `output` that of the unit in the tile at (dx, dy). */
static void evaluate_unit(planner *p, uint32_t number, int dx, int dy)
{
    const cmb_tile_plan_request *request = p->request;
    const cmb_unit *unit = &request->circuit->units.items[number];
    bool held = request->held && unit->held;
    const cmb_channel *chooser =
        cmb_layout_find(request->layout, held ? (cmb_channel_key){.kind = CMB_CHANNEL_HELD}
                                              : (cmb_channel_key){CMB_CHANNEL_VARIANT, number, 0});
    cmb_word index = chooser ? read_word(p, chooser, dx, dy) : (cmb_word){0};
    const cmb_settings *const *table = held ? unit->held : &unit->settings;
    size_t size = held && chooser ? (size_t)request->circuit->cell.states : 1;

    if (chooser && !held) {
        table = request->variants[number].items;
        size = request->variants[number].count;
    }
    p->dx = dx;
    p->dy = dy;
    p->unit.unit = number;
    for (int side = 0; side < 2; side++)
        read_port(p, unit->in[side], &p->unit.wires[side]);
    cmb_variant_gates(&p->unit, table, CMB_MIN(size, (size_t)1 << index.count), &index, request->initial,
                      &p->output);
}

static void collect_shares(planner *p, uint32_t number)
{
    const cmb_circuit *circuit = p->request->circuit;
    bool evaluated = false;

    for (int side = 0; side < 2; side++) {
        cmb_port port = circuit->units.items[number].out[side];

        if (port.wire == CMB_NONE)
            continue;
        port = cmb_port_within_scope(circuit, port);
        if (!evaluated || p->dx != -port.dx || p->dy != -port.dy)
            evaluate_unit(p, number, -port.dx, -port.dy);
        evaluated = true;
        CMB_EACH (const cmb_amount, amount, p->output) {
            share added = {
                {CMB_CHANNEL_WIRE, port.wire, amount->signal}, p->dx, p->dy, p->shares.count, amount->value};

            CMB_PUSH(p->shares, added);
        }
    }
}

static int compare_shares(const void *first, const void *second)
{
    const share *a = first, *b = second;
    int by_key = cmb_channel_key_compare(a->key, b->key);

    if (by_key != 0)
        return by_key;
    if (a->dy != b->dy || a->dx != b->dx)
        return a->dy != b->dy ? a->dy - b->dy : a->dx - b->dx;
    return a->order < b->order ? -1 : 1;
}

/* Leaves one share for each signal of each wire: its whole next value. */
static void sum_shares(planner *p)
{
    share *shares = p->shares.items;
    size_t count = 0;

    if (p->shares.count > 0)
        qsort(shares, p->shares.count, sizeof *shares, compare_shares);
    for (size_t i = 0; i < p->shares.count;) {
        share tile = shares[i++];

        while (i < p->shares.count && cmb_channel_key_compare(shares[i].key, tile.key) == 0 &&
               shares[i].dx == tile.dx && shares[i].dy == tile.dy)
            tile.value = cmb_number_add(&p->graph, tile.value, shares[i++].value);
        tile.value = cmb_number_mask(&p->graph, exists(p, tile.dx, tile.dy), tile.value);
        if (count > 0 && cmb_channel_key_compare(shares[count - 1].key, tile.key) == 0)
            shares[count - 1].value = cmb_number_add(&p->graph, shares[count - 1].value, tile.value);
        else
            shares[count++] = tile;
    }
    p->shares.count = count;
}

static int compare_with_share(const void *key, const void *item)
{
    return cmb_channel_key_compare(*(const cmb_channel_key *)key, ((const share *)item)->key);
}

static cmb_number next_value(const planner *p, cmb_channel_key key)
{
    const share *found = p->shares.count > 0 ? bsearch(&key, p->shares.items, p->shares.count, sizeof *found,
                                                       compare_with_share)
                                             : NULL;

    return found ? found->value : (cmb_number){0};
}

/* Any digit above the channel's own means that the value does not fit. */
static void store(planner *p, const cmb_channel *channel, cmb_number value)
{
    cmb_range both = cmb_range_union(cmb_channel_range(channel), value.range);
    cmb_word word = cmb_number_digits(&p->graph, value, channel->origin, cmb_range_bits(both));

    for (uint32_t i = 0; i < word.count; i++) {
        if (i < channel->bits)
            CMB_PUSH(p->stores, (cmb_store_bit){word.bits[i], channel->plane + i});
        else
            p->escaped = cmb_gates_or(&p->graph, p->escaped, word.bits[i]);
    }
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

    if (p->request->circuit->wires.items[stop->wire].scope != CMB_LOCAL)
        return;
    cmb_number value = next_value(p, (cmb_channel_key){CMB_CHANNEL_WIRE, stop->wire, stop->signal});
    cmb_bit met = cmb_number_compare(&p->graph, stop->comparator, value, cmb_number_constant(stop->constant));

    store_flag(p, (cmb_channel_key){CMB_CHANNEL_STOP, number, 0},
               cmb_gates_and(&p->graph, met, exists(p, 0, 0) ^ stop->outside));
}

static void store_wires(planner *p)
{
    const cmb_layout *layout = p->request->layout;

    CMB_EACH (const cmb_channel, channel, layout->channels) {
        if (channel->key.kind == CMB_CHANNEL_WIRE)
            store(p, channel, next_value(p, channel->key));
    }
    CMB_EACH (const share, wire, p->shares) {
        if (!cmb_layout_find(layout, wire->key))
            p->escaped = cmb_gates_or(&p->graph, p->escaped, cmb_number_nonzero(&p->graph, wire->value));
    }
    store_flag(p, (cmb_channel_key){.kind = CMB_CHANNEL_ESCAPED}, p->escaped);
    for (uint32_t i = 0; i < p->request->circuit->stops.count; i++)
        store_stop(p, i);
}

static void store_probes(planner *p)
{
    CMB_EACH (const share, wire, p->shares) {
        cmb_number value = cmb_number_reduce(&p->graph, wire->value);

        if (cmb_layout_holds(p->request->layout, wire->key, value.range))
            continue;
        cmb_channel channel = with_new_planes(
            p, (cmb_channel){wire->key, (int32_t)value.range.low, cmb_range_bits(value.range), 0});
        cmb_word word = cmb_number_word(&p->graph, value);

        for (uint32_t i = 0; i < word.count; i++)
            CMB_PUSH(p->stores, (cmb_store_bit){word.bits[i], channel.plane + i});
        CMB_PUSH(p->plan->writes, channel);
        CMB_PUSH(p->plan->possible, value.range);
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
    free(p->unit.flat.items);
    free(p->unit.wires[0].items);
    free(p->unit.wires[1].items);
    free(p->output.items);
    free(p->shares.items);
    free(p->stores.items);
}

bool cmb_tile_plan_init(cmb_tile_plan *plan, const cmb_tile_plan_request *request)
{
    planner p = {.request = request, .plan = plan};

    *plan = (cmb_tile_plan){.planes = request->layout->wire_planes};
    cmb_gates_init(&p.graph, request->most_gates);
    p.unit = (cmb_unit_gates){
        .graph = &p.graph, .signals = &request->circuit->signals, .read = read_at_unit, .context = &p};
    for (uint32_t unit = 0; unit < request->circuit->units.count && !p.graph.overflowed; unit++)
        collect_shares(&p, unit);
    sum_shares(&p);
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
    free(plan->reads.items);
    free(plan->writes.items);
    free(plan->possible.items);
    *plan = (cmb_tile_plan){0};
}
