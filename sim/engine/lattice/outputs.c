/* Reading and setting wires and outputs. An output is not stored: it is what the unit makes of its wires
 * of the tick before, unless a patch says otherwise. */
#include <string.h>

#include "engine/lattice/state.h"

static size_t size_of(cmb_rect area)
{
    return (size_t)(area.width * area.height);
}

static void clear_planes(cmb_planes *planes)
{
    planes->signals.count = planes->values.count = 0;
}

static void read_signal(cmb_lattice *lattice, cmb_epoch epoch, cmb_channel_key key, cmb_rect area,
                        int32_t *values)
{
    const cmb_store *store = &lattice->store;
    const cmb_total *total = cmb_lattice_scope(lattice, key.id) == CMB_LOCAL
                                 ? NULL
                                 : cmb_lattice_total(lattice, epoch, key.id, key.signal);

    if (!total)
        cmb_store_read(store, epoch, cmb_layout_find(&store->layouts[epoch], key), area, values);
    for (int64_t y = area.y; total && y < area.y + area.height; y++) {
        for (int64_t x = area.x; x < area.x + area.width; x++)
            *values++ = cmb_total_at(total, store, x, y);
    }
}

/* What the port touches from each tile of the area, with its signals in order. */
static void read_port(cmb_lattice *lattice, cmb_epoch epoch, cmb_port port, cmb_rect area, cmb_planes *planes)
{
    clear_planes(planes);
    if (port.wire == CMB_NONE)
        return;
    cmb_channels channels = cmb_layout_span(&lattice->store.layouts[epoch], CMB_CHANNEL_WIRE, port.wire);

    area.x += port.dx;
    area.y += port.dy;
    CMB_EACH (const cmb_channel, channel, channels)
        read_signal(lattice, epoch, channel->key, area,
                    cmb_planes_add(planes, channel->key.signal, size_of(area)));
}

static void set_of_tile(const cmb_planes *planes, size_t size, size_t tile, cmb_set *set)
{
    set->count = 0;
    for (size_t i = 0; i < planes->signals.count; i++)
        cmb_set_add(set, planes->signals.items[i], planes->values.items[i * size + tile]);
}

static bool tiles_alike(const cmb_output_scratch *scratch, size_t size, size_t a, size_t b)
{
    for (const cmb_planes *planes = scratch->inputs; planes < scratch->inputs + 2; planes++) {
        for (size_t start = 0; start < planes->values.count; start += size) {
            if (planes->values.items[start + a] != planes->values.items[start + b])
                return false;
        }
    }
    return scratch->values[a] == scratch->values[b];
}

/* Most tiles have the settings and inputs of some earlier one. Returns that one, if it is remembered. */
static size_t find_twin(cmb_output_scratch *scratch, size_t size, size_t tile)
{
    uint32_t hash = (uint32_t)scratch->values[tile];

    for (const cmb_planes *planes = scratch->inputs; planes < scratch->inputs + 2; planes++) {
        for (size_t start = 0; start < planes->values.count; start += size)
            hash = hash * 37 + (uint32_t)planes->values.items[start + tile];
    }
    uint16_t *twin = &scratch->twins[hash % CMB_COUNT(scratch->twins)];

    if (*twin >= tile || !tiles_alike(scratch, size, *twin, tile))
        *twin = (uint16_t)tile;
    return *twin;
}

/* Leaves in the scratch `values` each tile's index into the table that it returns. */
static const cmb_settings *const *settings_before(cmb_lattice *lattice, uint32_t number, cmb_rect part)
{
    const cmb_unit *unit = &lattice->base.world->circuit->units.items[number];
    bool held = lattice->held[CMB_BEFORE] && unit->held;
    const cmb_channel *chooser =
        cmb_layout_find(&lattice->store.layouts[CMB_BEFORE],
                        held ? cmb_held_key(&lattice->base.world->circuit->cell, unit->cell)
                             : (cmb_channel_key){CMB_CHANNEL_VARIANT, number, 0});

    cmb_store_read(&lattice->store, CMB_BEFORE, chooser, part, lattice->scratch.values);
    if (held)
        return unit->held;
    return lattice->edits.variants[number].count > 0 ? lattice->edits.variants[number].items
                                                     : &unit->settings;
}

static void evaluate(cmb_lattice *lattice, cmb_site site, const cmb_settings *settings)
{
    cmb_output_scratch *scratch = &lattice->scratch;
    const cmb_world *world = lattice->base.world;
    cmb_inputs inputs = {{&scratch->wires[0], &scratch->wires[1]},
                         cmb_unit_has_input(&world->circuit->units.items[site.unit]),
                         lattice->tick_before,
                         cmb_settings_depend_on_tick(settings) ? cmb_world_random_key(world, site) : 0};

    if (lattice->fresh)
        cmb_initial_output(settings, inputs.connected, &scratch->output);
    else
        cmb_evaluate(&scratch->evaluator, settings, &inputs, &scratch->output);
}

static void evaluate_part(cmb_lattice *lattice, uint32_t unit, cmb_rect part, cmb_planes *outputs)
{
    cmb_output_scratch *scratch = &lattice->scratch;
    const cmb_world *world = lattice->base.world;
    const cmb_port *ports = world->circuit->units.items[unit].in;
    const cmb_settings *const *table = settings_before(lattice, unit, part);
    size_t size = size_of(part);
    bool is_cut = world->cut.x || world->cut.y;

    for (int side = 0; side < 2; side++)
        read_port(lattice, CMB_BEFORE, ports[side], part, &scratch->inputs[side]);
    clear_planes(outputs);
    for (size_t tile = 0; tile < size; tile++) {
        cmb_site site = {unit, part.x + (int64_t)tile % part.width, part.y + (int64_t)tile / part.width};
        const cmb_settings *settings = table[scratch->values[tile]];

        if (is_cut && !cmb_world_has(world, site)) {
            settings = world->absent[settings->kind];
            scratch->values[tile] = -1; /* no twin of a unit that is there */
        }
        size_t twin = cmb_settings_depend_on_tick(settings) ? tile : find_twin(scratch, size, tile);

        for (size_t start = 0; twin != tile && start < outputs->values.count; start += size)
            outputs->values.items[start + tile] = outputs->values.items[start + twin];
        if (twin != tile)
            continue;
        for (int side = 0; side < 2; side++)
            set_of_tile(&scratch->inputs[side], size, tile, &scratch->wires[side]);
        evaluate(lattice, site, settings);
        CMB_EACH (const cmb_entry, entry, scratch->output)
            cmb_planes_entry(outputs, entry->signal, size)[tile] = entry->value;
    }
}

/* Units that are alike in every tile, such as a block of lamps, have the same outputs. */
static bool same_as_last_read(const cmb_lattice *lattice, uint32_t number, cmb_rect part)
{
    const cmb_output_scratch *scratch = &lattice->scratch;
    const cmb_unit *units = lattice->base.world->circuit->units.items;

    if (scratch->last_age != lattice->age || memcmp(&scratch->last_part, &part, sizeof part) != 0)
        return false;
    const cmb_unit *a = &units[number], *b = &units[scratch->last_unit];

    return a->settings == b->settings && cmb_spot_equal(a->cell, b->cell) && !a->held && !b->held &&
           memcmp(a->in, b->in, sizeof a->in) == 0 && !cmb_settings_depend_on_tick(a->settings) &&
           lattice->edits.variants[number].count == 0 &&
           lattice->edits.variants[scratch->last_unit].count == 0;
}

/* Copies the tiles of `part` between two sets of planes that both cover it. */
static void copy_part(cmb_planes *to, cmb_rect to_area, const cmb_planes *from, cmb_rect from_area,
                      cmb_rect part)
{
    for (size_t i = 0; i < from->signals.count; i++) {
        int32_t *target = cmb_planes_entry(to, from->signals.items[i], size_of(to_area));
        const int32_t *source = from->values.items + i * size_of(from_area);

        for (int64_t y = part.y; y < part.y + part.height; y++)
            memcpy(target + (y - to_area.y) * to_area.width + (part.x - to_area.x),
                   source + (y - from_area.y) * from_area.width + (part.x - from_area.x),
                   (size_t)part.width * sizeof *target);
    }
}

/* Leaves the outputs of a part of one block in the scratch `part`. */
static void read_part(cmb_lattice *lattice, uint32_t unit, cmb_rect part)
{
    cmb_output_scratch *scratch = &lattice->scratch;

    if (!same_as_last_read(lattice, unit, part)) {
        scratch->last_part = (cmb_rect){0};
        evaluate_part(lattice, unit, part, &scratch->last);
        scratch->last_unit = unit;
        scratch->last_part = part;
        scratch->last_age = lattice->age;
    }
    clear_planes(&scratch->part);
    copy_part(&scratch->part, part, &scratch->last, part, part);
    cmb_patches_apply(&lattice->patches, unit, part, &scratch->part);
}

void cmb_lattice_read_planes(cmb_engine *engine, uint32_t unit, cmb_rect area, cmb_planes *planes)
{
    cmb_lattice *lattice = (cmb_lattice *)engine;

    clear_planes(planes);
    for (cmb_rect part = {0}; cmb_rect_next_part(area, &part);) {
        read_part(lattice, unit, part);
        copy_part(planes, area, &lattice->scratch.part, part, part);
    }
}

void cmb_lattice_output(cmb_engine *engine, cmb_site site, cmb_set *out)
{
    cmb_lattice *lattice = (cmb_lattice *)engine;

    read_part(lattice, site.unit, (cmb_rect){site.x, site.y, 1, 1});
    set_of_tile(&lattice->scratch.part, 1, 0, out);
}

void cmb_lattice_write(cmb_lattice *lattice, cmb_channel_key key, cmb_rect area, const int32_t *values)
{
    if (cmb_store_write(&lattice->store, key, area, values)) {
        cmb_lattice_drop_routines(lattice);
        cmb_lattice_note_edit(lattice);
        lattice->may_narrow |= key.kind == CMB_CHANNEL_WIRE;
    }
    cmb_totals_clear(&lattice->totals[CMB_NOW]);
}

static void take_from_wire(cmb_lattice *lattice, cmb_port port, cmb_signal signal, cmb_rect part,
                           const int32_t *excess)
{
    cmb_channel_key key = {CMB_CHANNEL_WIRE, port.wire, signal};
    int32_t *values = lattice->scratch.values;

    port = cmb_port_within_scope(lattice->base.world->circuit, port);
    part.x += port.dx;
    part.y += port.dy;
    cmb_store_read(&lattice->store, CMB_NOW, cmb_layout_find(cmb_lattice_layout(lattice), key), part, values);
    for (size_t tile = 0; tile < size_of(part); tile++)
        values[tile] = cmb_op_apply(CMB_OP_SUB, values[tile], excess[tile]);
    cmb_lattice_write(lattice, key, part, values);
}

/* Gives a part of one block the outputs in the scratch `given`. Its wires change by the difference. */
static void write_part(cmb_lattice *lattice, uint32_t unit, cmb_rect part)
{
    const cmb_world *world = lattice->base.world;
    const cmb_port *ports = world->circuit->units.items[unit].out;
    cmb_planes *excess = &lattice->scratch.part, *given = &lattice->scratch.given;
    size_t size = size_of(part);
    int32_t differences = 0;

    read_part(lattice, unit, part);
    for (size_t i = 0; i < given->signals.count; i++) {
        int32_t *values = cmb_planes_entry(excess, given->signals.items[i], size);

        for (size_t tile = 0; tile < size; tile++)
            values[tile] = cmb_op_apply(CMB_OP_SUB, values[tile], given->values.items[i * size + tile]);
    }
    CMB_EACH (const int32_t, value, excess->values)
        differences |= *value;
    if (differences == 0)
        return;
    cmb_patches_write(&lattice->patches, unit, part, given);
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; ports[side].wire != CMB_NONE && i < excess->signals.count; i++)
            take_from_wire(lattice, ports[side], excess->signals.items[i], part,
                           excess->values.items + i * size);
    }
}

void cmb_lattice_write_planes(cmb_engine *engine, uint32_t unit, cmb_rect area, const cmb_planes *planes)
{
    cmb_lattice *lattice = (cmb_lattice *)engine;

    for (cmb_rect part = {0}; cmb_rect_next_part(area, &part);) {
        clear_planes(&lattice->scratch.given);
        copy_part(&lattice->scratch.given, part, planes, area, part);
        write_part(lattice, unit, part);
    }
}

void cmb_lattice_set_output(cmb_engine *engine, cmb_site site, const cmb_set *output)
{
    cmb_lattice *lattice = (cmb_lattice *)engine;

    clear_planes(&lattice->scratch.given);
    CMB_EACH (const cmb_entry, entry, *output)
        *cmb_planes_add(&lattice->scratch.given, entry->signal, 1) = entry->value;
    write_part(lattice, site.unit, (cmb_rect){site.x, site.y, 1, 1});
}

bool cmb_lattice_read_wire(cmb_engine *engine, uint32_t wire, int64_t x, int64_t y, cmb_set *out)
{
    cmb_lattice *lattice = (cmb_lattice *)engine;

    read_port(lattice, CMB_NOW, (cmb_port){wire, 0, 0}, (cmb_rect){x, y, 1, 1}, &lattice->scratch.part);
    set_of_tile(&lattice->scratch.part, 1, 0, out);
    return true;
}

bool cmb_lattice_read_wire_plane(cmb_engine *engine, uint32_t wire, cmb_signal signal, cmb_rect area,
                                 int32_t *values)
{
    read_signal((cmb_lattice *)engine, CMB_NOW, (cmb_channel_key){CMB_CHANNEL_WIRE, wire, signal}, area,
                values);
    return true;
}

void cmb_output_scratch_free(cmb_output_scratch *scratch)
{
    cmb_evaluator_free(&scratch->evaluator);
    for (int side = 0; side < 2; side++) {
        cmb_planes_free(&scratch->inputs[side]);
        cmb_set_free(&scratch->wires[side]);
    }
    cmb_planes_free(&scratch->part);
    cmb_planes_free(&scratch->given);
    cmb_planes_free(&scratch->last);
    cmb_set_free(&scratch->output);
}
