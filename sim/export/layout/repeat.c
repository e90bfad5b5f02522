/* From a tile on a grid to one circuit of entities. */
#include "circuit/entities.h"
#include "export/layout/arrange.h"

typedef struct repeater {
    const cmb_world *world;
    const cmb_circuit *tile;
    const cmb_coloring *coloring;
    cmb_circuit *whole;
    uint32_t last_id;
    uint32_t *numbers;  /* by copy and unit of the tile: its unit in the whole */
    cmb_index nets;     /* numbered like the whole's wires */
    cmb_index outposts; /* the sites of poles beyond the edge, which follow the other units */
    size_t first_outpost;
} repeater;

static uint32_t *number_of(const repeater *r, cmb_site site)
{
    return &r->numbers[(size_t)(site.y * r->world->grid.width + site.x) * r->tile->units.count + site.unit];
}

/* Puts the whole's wire for a port of tile (x, y) in the slot for its colour. */
static void connect(repeater *r, cmb_port ports[2], cmb_port port, int64_t x, int64_t y)
{
    if (port.wire == CMB_NONE)
        return;
    const cmb_wire *wire = &r->tile->wires.items[port.wire];
    cmb_color color = cmb_coloring_at(r->coloring, port, x, y);
    int64_t key[] = {port.wire, cmb_scope_varies_in_x(wire->scope) ? x + port.dx : 0,
                     cmb_scope_varies_in_y(wire->scope) ? y + port.dy : 0};
    uint32_t net = cmb_index_add(&r->nets, key, sizeof key);

    if (net == r->whole->wires.count)
        CMB_PUSH(r->whole->wires, (cmb_wire){wire->name, CMB_LOCAL, color});
    ports[color == CMB_GREEN].wire = net;
}

static uint32_t add_copy(repeater *r, cmb_site site, bool on_grid)
{
    cmb_unit unit = r->tile->units.items[site.unit];
    uint64_t copy = (uint64_t)(site.y * r->world->grid.width + site.x);

    unit.settings = cmb_world_unheld_settings(r->world, site);
    if (on_grid && cmb_coloring_swaps(r->coloring, unit.in, site.x, site.y))
        unit.settings = cmb_settings_swap_wires(r->whole, unit.settings);
    unit.held = NULL;
    unit.cell = (cmb_spot){0};
    unit.position = cmb_world_position(r->world, site);
    unit.id =
        on_grid && unit.id <= r->last_id ? (uint32_t)(copy * r->last_id + unit.id) : ++r->whole->last_id;
    unit.in[0] = unit.in[1] = unit.out[0] = unit.out[1] = CMB_NO_PORT;
    CMB_PUSH(r->whole->units, unit);
    return (uint32_t)r->whole->units.count - 1;
}

/* The entity that an earlier copy has put on this site's spot, or CMB_NONE. */
static uint32_t find_twin(const repeater *r, const cmb_entities *entities, cmb_site site)
{
    for (size_t i = entities->first[site.unit]; i < entities->first[site.unit + 1]; i++) {
        const cmb_twin *twin = &entities->twins[i];
        cmb_site other = {twin->unit, site.x + twin->dx, site.y + twin->dy};

        if ((twin->dy < 0 || (twin->dy == 0 && twin->dx < 0)) &&
            cmb_grid_contains(r->world->grid, other.x, other.y))
            return *number_of(r, other);
    }
    return CMB_NONE;
}

static void add_units(repeater *r, const cmb_entities *entities, int64_t x, int64_t y)
{
    for (uint32_t number = 0; number < r->tile->units.count; number++) {
        const cmb_unit *original = &r->tile->units.items[number];
        cmb_site site = {number, x, y};

        *number_of(r, site) = CMB_NONE;
        if (original->imagined || !cmb_world_has(r->world, site))
            continue;
        uint32_t twin = find_twin(r, entities, site);

        *number_of(r, site) = twin == CMB_NONE ? add_copy(r, site, true) : twin;
        cmb_unit *unit = &r->whole->units.items[*number_of(r, site)];

        for (int slot = 0; slot < 2; slot++) {
            connect(r, unit->in, original->in[slot], x, y);
            connect(r, unit->out, original->out[slot], x, y);
        }
    }
}

/* Wires conduct beyond the edge, so their poles stand there too. They are also where further copies join. */
static uint32_t strand_end(repeater *r, const cmb_strand *strand, int end, int64_t x, int64_t y)
{
    cmb_site site = {strand->ends[end].unit, x + strand->ends[end].dx, y + strand->ends[end].dy};
    int64_t key[] = {site.unit, site.x, site.y};

    if (cmb_grid_contains(r->world->grid, site.x, site.y))
        return *number_of(r, site);
    size_t pole = r->first_outpost + cmb_index_add(&r->outposts, key, sizeof key);

    if (pole == r->whole->units.count)
        add_copy(r, site, false);
    connect(r, r->whole->units.items[pole].in, strand->port, x, y);
    return (uint32_t)pole;
}

/* Where a unit is left out, the wires that ran through it are routed afresh later. */
static void add_link(repeater *r, cmb_link link)
{
    if (link.unit[0] != CMB_NONE && link.unit[1] != CMB_NONE)
        CMB_PUSH(r->whole->links, link);
}

static void add_strands(repeater *r, const cmb_strands *strands, int64_t x, int64_t y)
{
    CMB_EACH (const cmb_strand, strand, *strands) {
        cmb_link link = {0};

        for (int end = 0; end < 2; end++) {
            link.unit[end] = strand_end(r, strand, end, x, y);
            link.connector[end] =
                cmb_connector_of(strand->ends[end].side, cmb_coloring_at(r->coloring, strand->port, x, y));
        }
        add_link(r, link);
    }
}

static void add_links(repeater *r, int64_t x, int64_t y)
{
    CMB_EACH (const cmb_link, original, r->tile->links) {
        cmb_link link = *original;

        for (int end = 0; end < 2; end++)
            link.unit[end] = *number_of(r, (cmb_site){link.unit[end], x, y});
        add_link(r, link);
    }
}

cmb_circuit *cmb_repeat_tile(const cmb_world *world, const cmb_coloring *coloring, const cmb_strands *strands,
                             uint32_t last_id)
{
    int64_t width = world->grid.width, copies = width * world->grid.height;
    repeater r = {world, world->circuit, coloring, cmb_circuit_copy(world->circuit), .last_id = last_id};
    cmb_entities entities;

    r.whole->units.count = r.whole->wires.count = r.whole->links.count = r.whole->stops.count = 0;
    r.whole->cell = (cmb_cell){0};
    r.whole->last_id = (uint32_t)copies * last_id;
    r.numbers = cmb_alloc((size_t)copies * r.tile->units.count, sizeof *r.numbers);
    cmb_entities_init(&entities, world);
    for (int64_t copy = 0; copy < copies; copy++)
        add_units(&r, &entities, copy % width, copy / width);
    r.first_outpost = r.whole->units.count;
    for (int64_t copy = 0; copy < copies; copy++) {
        if (strands)
            add_strands(&r, strands, copy % width, copy / width);
        else
            add_links(&r, copy % width, copy / width);
    }
    cmb_entities_free(&entities);
    cmb_index_free(&r.nets);
    cmb_index_free(&r.outposts);
    free(r.numbers);
    return r.whole;
}
