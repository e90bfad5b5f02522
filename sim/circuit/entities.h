/* A world's units as the game's entities: where tiling puts two poles on one spot, there is one. */
#ifndef CMB_CIRCUIT_ENTITIES_H
#define CMB_CIRCUIT_ENTITIES_H

#include "circuit/world.h"

/* Another unit that lands on a unit's spot, from the tile at (dx, dy). */
typedef struct cmb_twin {
    uint32_t unit;
    int64_t dx, dy;
} cmb_twin;

typedef struct cmb_entities {
    const cmb_world *world;
    cmb_twin *twins;
    size_t *first; /* unit u has twins first[u] up to first[u + 1] */
} cmb_entities;

/* Twins are units of one prototype, other than combinators and sources, whose positions differ by
 * whole pitches. Only the world's circuit is read here; its grid matters from then on. */
void cmb_entities_init(cmb_entities *entities, const cmb_world *world);
void cmb_entities_free(cmb_entities *entities);
/* False if a twin with a lower entity number stands for this site. */
bool cmb_entities_exists(const cmb_entities *entities, cmb_site site);

#endif
