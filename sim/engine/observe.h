/* Reading wires and areas from any engine, by its shortcuts where it has them. */
#ifndef CMB_ENGINE_OBSERVE_H
#define CMB_ENGINE_OBSERVE_H

#include "engine/engine.h"

/* A unit's output port. Tile (x, y)'s copy of a local wire is driven from tile (x - dx, y - dy). */
typedef struct cmb_driver {
    uint32_t unit;
    int32_t dx, dy;
} cmb_driver;

/* Which units drive each wire of a circuit. */
typedef struct cmb_drivers {
    cmb_driver *items;
    size_t *first; /* wire w has items first[w] up to first[w + 1] */
} cmb_drivers;

void cmb_drivers_init(cmb_drivers *drivers, const cmb_circuit *circuit);
void cmb_drivers_free(cmb_drivers *drivers);
/* The tiles from which a driver reaches tile (x, y)'s copy of its wire. The area may be empty. */
cmb_rect cmb_driver_tiles(const cmb_world *world, uint32_t wire, cmb_driver driver, int64_t x, int64_t y);

/* Wires may be read at any coordinates: they wrap, or lie beyond the edge. */
void cmb_observe_wire(cmb_engine *engine, const cmb_drivers *drivers, uint32_t wire, int64_t x, int64_t y,
                      cmb_set *out);
void cmb_observe_wire_plane(cmb_engine *engine, const cmb_drivers *drivers, uint32_t wire, cmb_signal signal,
                            cmb_rect area, int32_t *values);
/* A cell's state, from its first `fields` fields. */
uint8_t cmb_observe_cell(cmb_engine *engine, const cmb_drivers *drivers, cmb_location at, int fields);

/* The area must lie on the grid. */
void cmb_observe_planes(cmb_engine *engine, uint32_t unit, cmb_rect area, cmb_planes *planes);
void cmb_engine_write_planes(cmb_engine *engine, uint32_t unit, cmb_rect area, const cmb_planes *planes);

/* Appends the areas, each within one chunk, that hold all of a bounded grid or all but the background
 * of an open one. */
void cmb_observe_regions(cmb_engine *engine, cmb_rects *regions);

/* Appends a plane of `size` zeros. */
int32_t *cmb_planes_add(cmb_planes *planes, cmb_signal signal, size_t size);
/* NULL if the signal has no plane. */
int32_t *cmb_planes_find(const cmb_planes *planes, cmb_signal signal, size_t size);
/* Finds it, or else adds it. */
int32_t *cmb_planes_entry(cmb_planes *planes, cmb_signal signal, size_t size);
/* Replaces `out` with what the planes give one tile. */
void cmb_planes_get(const cmb_planes *planes, size_t size, size_t tile, cmb_set *out);
void cmb_planes_free(cmb_planes *planes);

#endif
