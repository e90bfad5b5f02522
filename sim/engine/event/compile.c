/* Lays a world out flat as a plan: slots for the nets, a method and a bit for each unit, and audiences from
 * slots to their readers. */
#include "base/limits.h"
#include "engine/event/plan.h"

/* Units are sorted by these: region, then kind of lane with all other units last, then style. */
enum { KEYS_A_REGION = (LANE_KINDS + 1) * LANE_STYLES, KEY_COUNT = PROBES * KEYS_A_REGION };

static size_t round_up(size_t number, size_t step)
{
    return (number + step - 1) / step * step;
}

static bool within_limit(const plan *p)
{
    return p->slot_count + p->wide_size + p->layouts.size + 2 * p->layouts.spans.held + p->probes.count +
               p->temporary_count * p->longest_layout <=
           CMB_LIMIT_EVENT_SLOTS;
}

static void make_instances(plan *p)
{
    const cmb_circuit *circuit = p->world->circuit;

    p->tile_count = (size_t)(p->world->grid.width * p->world->grid.height);
    p->instances = cmb_alloc(p->tile_count * circuit->units.count, sizeof *p->instances);
    p->instance_count = p->tile_count * circuit->units.count;
    for (instance *it = p->instances; it < p->instances + p->instance_count; it++) {
        cmb_site site = plan_site(p, it);
        const cmb_unit *unit = &circuit->units.items[site.unit];

        it->settings = cmb_world_settings(p->world, site);
        for (int side = 0; side < 2; side++) {
            it->in[side] = plan_net_at(p, unit->in[side], site.x, site.y);
            it->out[side] = plan_net_at(p, unit->out[side], site.x, site.y);
        }
    }
}

static void give_layouts(plan *p, const cmb_reach *reach)
{
    const layout **copies = cmb_arena_alloc(&p->arena, reach->sets.all.count, sizeof(layout *));

    p->nets = cmb_alloc(p->numbering.count + 1, sizeof *p->nets);
    p->nets[0].signals = cmb_spans_intern(&p->layouts.spans, NULL, 0);
    for (size_t wire = 0; wire < p->world->circuit->wires.count; wire++) {
        const cmb_signal_span *signals = reach->wires[wire];

        if (!copies[signals->number])
            copies[signals->number] = cmb_spans_intern(&p->layouts.spans, signals->items, signals->count);
        for (size_t i = p->numbering.first[wire]; i < p->numbering.first[wire + 1]; i++)
            p->nets[i + 1].signals = copies[signals->number];
    }
}

/* Leaves each instance's sorting key in its `bit`. */
static void choose_method(plan *p, instance *it, bool *padded)
{
    const cmb_lowered *form = &it->settings->lowered;
    bool is_idle = form->needs_wire && !it->in[0] && !it->in[1];
    uint32_t kind = LANE_KINDS, style = 0;

    if (!is_idle && cmb_lane_classify(p, it, &kind, &style)) {
        it->method = AS_LANE;
    } else if (!is_idle && cmb_wide_can_run(form)) {
        it->method = AS_WIDE;
        for (int side = 0; side < 2; side++) {
            padded[it->in[side]] |= form->scans >> side & 1;
            padded[it->out[side]] |= form->scans != 0;
        }
    }
    it->bit = (cmb_kind_has(it->settings->kind, CMB_DRIVES) ? 0 : KEYS_A_REGION) + kind * LANE_STYLES + style;
}

/* Nets that no vector loop touches are packed tight. */
static void give_slots(plan *p, const bool *padded)
{
    p->slot_count = FIRST_NET_SLOT;
    for (size_t i = 1; i <= p->numbering.count && within_limit(p); i++) {
        net *it = &p->nets[i];
        area whole = cmb_layout_area(it->signals);
        bool in_vectors = padded[i] || whole.chunks > 1;

        if (in_vectors)
            p->slot_count = round_up(p->slot_count, VECTOR_PADDING);
        it->first_slot = (uint32_t)p->slot_count;
        it->pinned = whole.chunks == 1;
        it->live = area_part(whole, it->pinned);
        p->slot_count += in_vectors ? whole.size : it->signals->count;
    }
}

/* A counting sort. Each kind starts a word, and each region a flag. */
static void give_bits(plan *p)
{
    size_t next[KEY_COUNT] = {0}, bit = 0;

    for (size_t i = 0; i < p->instance_count; i++)
        next[p->instances[i].bit]++;
    for (size_t key = 0; key < KEY_COUNT; key++) {
        size_t count = next[key];

        next[key] = bit;
        bit = round_up(bit + count, (key + 1) % LANE_STYLES == 0 ? LANES : 1);
        if ((key + 1) % KEYS_A_REGION == 0) {
            bit = round_up(bit, BITS_A_FLAG);
            p->first_flag[(key + 1) / KEYS_A_REGION] = bit / BITS_A_FLAG;
        }
    }
    p->instance_at = cmb_alloc(bit, sizeof *p->instance_at);
    memset(p->instance_at, 0xFF, bit * sizeof *p->instance_at);
    for (uint32_t i = 0; i < p->instance_count; i++) {
        p->instances[i].bit = (uint32_t)next[p->instances[i].bit]++;
        p->instance_at[p->instances[i].bit] = i;
    }
}

static size_t count_unit_words(const plan *p)
{
    return p->first_flag[PROBES] * WORDS_A_FLAG;
}

static void make_blocks(plan *p)
{
    p->slot_count = round_up(p->slot_count, VECTOR_PADDING);
    p->blocks = cmb_alloc(count_unit_words(p), sizeof(lane_block *));
    for (size_t word = 0; word < count_unit_words(p); word++) {
        uint32_t first = p->instance_at[word * LANES];

        if (first == CMB_NONE || p->instances[first].method != AS_LANE)
            continue;
        p->blocks[word] = plan_alloc_vectors(p, 1, sizeof(lane_block));
        p->blocks[word]->constants = (uint32_t)p->slot_count;
        p->slot_count += (size_t)LANE_OPERANDS * LANES;
    }
}

static void make_probes(plan *p)
{
    const cmb_circuit *circuit = p->world->circuit;

    for (uint32_t i = 0; i < circuit->stops.count && within_limit(p); i++) {
        const cmb_stop *stop = &circuit->stops.items[i];
        cmb_rect tiles = cmb_stop_area(p->world, stop);

        for (int64_t y = tiles.y; y < tiles.y + tiles.height; y++) {
            for (int64_t x = tiles.x; x < tiles.x + tiles.width; x++) {
                const net *tested = &p->nets[plan_net_at(p, (cmb_port){stop->wire, 0, 0}, x, y)];

                if (cmb_stop_tests(p->world, stop, x, y))
                    CMB_PUSH(p->probes, (probe){i, net_slot(tested, stop->signal)});
            }
        }
    }
    p->first_flag[REGION_COUNT] =
        p->first_flag[PROBES] + round_up(p->probes.count, BITS_A_FLAG) / BITS_A_FLAG;
}

void cmb_plan_link_operand(plan *p, const instance *it, cmb_value operand, uint32_t slots[2])
{
    int count = 0;

    slots[0] = slots[1] = ZERO_SLOT;
    for (int side = 0; side < 2; side++) {
        uint32_t slot =
            operand.wires & 1u << side ? net_slot(&p->nets[it->in[side]], operand.signal) : ZERO_SLOT;

        if (slot == ZERO_SLOT)
            continue;
        slots[count++] = slot;
        cmb_wake_subscribe(&p->wake, &p->slot_readers[slot], it->bit);
    }
}

static void link_units(plan *p)
{
    uint32_t bit = 0;

    for (; bit < count_unit_words(p) * 64 && within_limit(p); bit++) {
        if (p->instance_at[bit] == CMB_NONE)
            continue;
        instance *it = &p->instances[p->instance_at[bit]];

        if (it->method == AS_LANE)
            cmb_lane_link(p, it);
        else if (it->method == AS_WIDE)
            cmb_wide_link(p, it);
        else
            cmb_plain_link(p, it);
        wake_bit(&p->wake, bit);
    }
    CMB_EACH (const probe, it, p->probes) {
        if (it->slot != ZERO_SLOT)
            cmb_wake_subscribe(&p->wake, &p->slot_readers[it->slot], bit);
        wake_bit(&p->wake, bit++);
    }
}

/* A change to a slot must also wake those who read the whole net. */
static void chain_audiences(plan *p, net *it)
{
    uint32_t *readers = p->slot_readers + it->first_slot;

    for (uint32_t i = 0; i < it->signals->count; i++) {
        if (readers[i]) {
            p->wake.audiences.items[readers[i]].also = it->readers;
            it->watched |= net_chunk(it, i);
        } else {
            readers[i] = it->readers;
        }
    }
}

static int32_t *new_array(plan *p)
{
    return plan_alloc_vectors(p, p->longest_layout, sizeof(int32_t));
}

static void finish(plan *p)
{
    cmb_wake_seal(&p->wake);
    for (size_t i = 1; i <= p->numbering.count; i++)
        chain_audiences(p, &p->nets[i]);
    for (size_t word = 0; word < count_unit_words(p); word++) {
        if (p->blocks[word])
            cmb_lanes_finish(p, p->blocks[word]);
    }
    CMB_RESERVE(p->block_changes, count_unit_words(p));
    p->wide_deltas = plan_alloc_vectors(p, p->longest_layout + p->wide_size, sizeof *p->wide_deltas);
    for (size_t i = 0; i < CMB_COUNT(p->views); i++)
        p->views[i].values = new_array(p);
    p->temporaries = cmb_arena_alloc(&p->arena, p->temporary_count, sizeof *p->temporaries);
    for (size_t i = 0; i < p->temporary_count; i++)
        p->temporaries[i].values = new_array(p);
    p->given = new_array(p);
    p->result.values = new_array(p);
}

static bool compile(plan *p, const cmb_reach *reach)
{
    cmb_nets_init(&p->numbering, p->world);
    bool *padded = cmb_arena_alloc(&p->arena, p->numbering.count + 1, sizeof *padded);

    give_layouts(p, reach);
    make_instances(p);
    for (size_t i = 0; i < p->instance_count; i++)
        choose_method(p, &p->instances[i], padded);
    give_slots(p, padded);
    give_bits(p);
    make_blocks(p);
    make_probes(p);
    if (!within_limit(p))
        return false;
    /* A sweep may read a block's length past the last slot. */
    p->slots = plan_alloc_vectors(p, p->slot_count + LANES, sizeof *p->slots);
    p->slot_readers = cmb_alloc(p->slot_count, sizeof *p->slot_readers);
    cmb_wake_init(&p->wake, p->first_flag[REGION_COUNT] * BITS_A_FLAG);
    link_units(p);
    if (!within_limit(p))
        return false;
    finish(p);
    return true;
}

plan *cmb_plan_new(const cmb_world *world, const cmb_reach *reach, const vector_loops *loops)
{
    plan *p = cmb_alloc(1, sizeof *p);

    p->world = world;
    p->loops = loops;
    p->evaluator.signals = &world->circuit->signals;
    if (compile(p, reach))
        return p;
    cmb_plan_free(p);
    return NULL;
}

void cmb_plan_free(plan *p)
{
    for (instance *it = p->instances; it < p->instances + p->instance_count; it++) {
        if (it->method == AS_PLAIN && it->plain)
            cmb_set_free(&it->plain->output);
    }
    void *arrays[] = {p->nets,
                      p->instances,
                      p->slot_readers,
                      p->blocks,
                      p->instance_at,
                      p->probes.items,
                      p->restless.items,
                      p->slot_changes.items,
                      p->block_changes.items,
                      p->wide_changes.items,
                      p->inputs[0].items,
                      p->inputs[1].items,
                      p->next.items};

    for (size_t i = 0; i < CMB_COUNT(arrays); i++)
        free(arrays[i]);
    cmb_nets_free(&p->numbering);
    cmb_layout_cache_free(&p->layouts);
    cmb_wake_free(&p->wake);
    cmb_evaluator_free(&p->evaluator);
    cmb_arena_free(&p->arena);
    free(p);
}
