/* Every copy of a tiled blueprint as one circuit, for seams that a tile cannot express. */
#include <inttypes.h>

#include "base/limits.h"
#include "base/partition.h"
#include "circuit/tiling/seams.h"

typedef struct flattener {
    const cmb_entities *entities;
    cmb_circuit *tile;
    cmb_grid grid;
    size_t copies;
    uint32_t *networks, *wire_numbers; /* by copy and wire */
    uint32_t *spots, *unit_numbers;    /* by copy and unit; twins share a spot */
    cmb_circuit flat;                  /* only its lists are used */
} flattener;

/* The number, row by row, of the copy at (dx, dy) from this one. False beyond a dead edge. */
static bool copy_beside(cmb_grid grid, size_t copy, int64_t dx, int64_t dy, size_t *beside)
{
    int64_t x = (int64_t)copy % grid.width + dx, y = (int64_t)copy / grid.width + dy;

    *beside = (size_t)(cmb_wrap(y, grid.height) * grid.width + cmb_wrap(x, grid.width));
    return grid.edge == CMB_EDGE_WRAP || cmb_grid_contains(grid, x, y);
}

uint32_t *cmb_seams_join(const cmb_seams *seams, size_t wire_count, cmb_grid grid)
{
    size_t copies = (size_t)(grid.width * grid.height), beside;
    uint32_t *networks = cmb_partition_new(copies * wire_count);

    for (size_t copy = 0; copy < copies; copy++) {
        CMB_EACH (const cmb_seam, seam, *seams) {
            if (copy_beside(grid, copy, seam->dx, seam->dy, &beside))
                cmb_partition_join(networks, copy * wire_count + seam->wire,
                                   beside * wire_count + seam->other);
        }
    }
    return networks;
}

/* The first copy keeps its names; the others' are as in a module instance: "x1y0.clock". */
static const char *name_in_copy(flattener *f, const char *name, size_t copy)
{
    if (!name || copy == 0)
        return name;
    char *full = cmb_format("x%zuy%zu.%s", copy % (size_t)f->grid.width, copy / (size_t)f->grid.width, name);
    const char *kept = cmb_circuit_string(f->tile, full);

    free(full);
    return kept;
}

static void copy_wires(flattener *f, size_t copy)
{
    for (size_t i = 0; i < f->tile->wires.count; i++) {
        size_t member = copy * f->tile->wires.count + i, root = cmb_partition_root(f->networks, member);
        cmb_wire wire = f->tile->wires.items[i];

        f->wire_numbers[member] = root == member ? (uint32_t)f->flat.wires.count : f->wire_numbers[root];
        if (root == member) {
            wire.name = name_in_copy(f, wire.name, copy);
            CMB_PUSH(f->flat.wires, wire);
        }
    }
}

static void join_twins(flattener *f, size_t copy)
{
    size_t count = f->tile->units.count, beside;

    for (size_t unit = 0; unit < count; unit++) {
        for (size_t i = f->entities->first[unit]; i < f->entities->first[unit + 1]; i++) {
            const cmb_twin *twin = &f->entities->twins[i];

            if (copy_beside(f->grid, copy, twin->dx, twin->dy, &beside))
                cmb_partition_join(f->spots, copy * count + unit, beside * count + twin->unit);
        }
    }
}

static void copy_units(flattener *f, size_t copy)
{
    const uint32_t *wire_numbers = f->wire_numbers + copy * f->tile->wires.count;

    for (uint32_t number = 0; number < f->tile->units.count; number++) {
        cmb_site site = {number, (int64_t)copy % f->grid.width, (int64_t)copy / f->grid.width};
        cmb_unit unit = f->tile->units.items[number];

        if (!cmb_entities_exists(f->entities, site))
            continue;
        unit.id = (uint32_t)cmb_world_entity_id(f->entities->world, site);
        unit.position = cmb_world_position(f->entities->world, site);
        unit.name = name_in_copy(f, unit.name, copy);
        for (int i = 0; i < 4; i++) {
            cmb_port *port = i < 2 ? &unit.in[i] : &unit.out[i - 2];

            port->wire = port->wire == CMB_NONE ? CMB_NONE : wire_numbers[port->wire];
        }
        f->unit_numbers[cmb_partition_root(f->spots, copy * f->tile->units.count + number)] =
            (uint32_t)f->flat.units.count;
        CMB_PUSH(f->flat.units, unit);
    }
}

static void copy_links_and_stops(flattener *f, size_t copy)
{
    CMB_EACH (const cmb_link, original, f->tile->links) {
        cmb_link link = *original;

        for (int end = 0; end < 2; end++)
            link.unit[end] =
                f->unit_numbers[cmb_partition_root(f->spots, copy * f->tile->units.count + link.unit[end])];
        CMB_PUSH(f->flat.links, link);
    }
    CMB_EACH (const cmb_stop, original, f->tile->stops) {
        cmb_stop stop = *original;

        stop.wire = f->wire_numbers[copy * f->tile->wires.count + stop.wire];
        CMB_PUSH(f->flat.stops, stop);
    }
}

#define MOVE_LIST(to, from) (free((to).items), (to) = (from))

bool cmb_flatten_copies(const cmb_entities *entities, const cmb_seams *seams, cmb_diags *diags)
{
    flattener f = {.entities = entities, .tile = entities->world->circuit, .grid = entities->world->grid};
    double copies = (double)f.grid.width * (double)f.grid.height;

    if (copies * (double)CMB_MAX(f.tile->units.count, f.tile->wires.count) > CMB_LIMIT_ENTITIES ||
        copies * f.tile->last_id > INT32_MAX)
        return cmb_fail(diags,
                        "the copies' wires join in a way that makes them be laid out one by one, and %" PRId64
                        " x %" PRId64 " copies pass the limit of %d entities",
                        f.grid.width, f.grid.height, CMB_LIMIT_ENTITIES);
    f.copies = (size_t)copies;
    f.networks = cmb_seams_join(seams, f.tile->wires.count, f.grid);
    f.wire_numbers = cmb_alloc(f.copies * f.tile->wires.count, sizeof *f.wire_numbers);
    f.spots = cmb_partition_new(f.copies * f.tile->units.count);
    f.unit_numbers = cmb_alloc(f.copies * f.tile->units.count, sizeof *f.unit_numbers);
    void (*const steps[])(flattener *, size_t) = {copy_wires, join_twins, copy_units, copy_links_and_stops};

    for (size_t step = 0; step < CMB_COUNT(steps); step++) {
        for (size_t copy = 0; copy < f.copies; copy++)
            steps[step](&f, copy);
    }
    MOVE_LIST(f.tile->units, f.flat.units);
    MOVE_LIST(f.tile->wires, f.flat.wires);
    MOVE_LIST(f.tile->links, f.flat.links);
    MOVE_LIST(f.tile->stops, f.flat.stops);
    f.tile->last_id *= (uint32_t)f.copies;
    f.tile->flat = true;
    f.tile->pitch = (cmb_point){0, 0};
    free(f.networks);
    free(f.wire_numbers);
    free(f.spots);
    free(f.unit_numbers);
    return true;
}
