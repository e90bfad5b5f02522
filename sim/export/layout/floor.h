/* The ground that a layout is made on, and the steps of making one: placing, power and routing. They work
 * on a whole blueprint, or on one tile whose ground wraps around, so that its copies never collide. */
#ifndef CMB_EXPORT_LAYOUT_FLOOR_H
#define CMB_EXPORT_LAYOUT_FLOOR_H

#include "base/diag.h"
#include "circuit/world.h"

typedef enum cmb_side { CMB_SIDE_MAIN, CMB_SIDE_OUTPUT, CMB_SIDE_COPPER, CMB_SIDE_RIGHT_COPPER } cmb_side;

/* A connector of a unit, in the tile at (dx, dy) from the one being laid out. */
typedef struct cmb_terminal {
    uint32_t unit;
    cmb_side side;
    int32_t dx, dy;
    uint32_t joined; /* the first terminal of its group that it is wired to already; at first, itself */
} cmb_terminal;

/* Terminals that must be wired together, and the wire as a relay pole would name it. */
typedef struct cmb_group {
    cmb_port port; /* unconnected for copper */
    CMB_LIST(cmb_terminal) terminals;
} cmb_group;

typedef CMB_LIST(cmb_group) cmb_groups;

/* One physical wire. */
typedef struct cmb_strand {
    cmb_terminal ends[2];
    cmb_port port;
} cmb_strand;

typedef CMB_LIST(cmb_strand) cmb_strands;

/* Zero it, set `circuit`, and open it. */
typedef struct cmb_floor {
    cmb_circuit *circuit;
    cmb_rect area; /* in game tiles */
    bool wraps;
    bool spares_pictures; /* nothing may be put among lamps that touch, as inside a digit */
    uint32_t *owners;     /* by game tile: 1 + the unit on it, 0, or CMB_NONE if it is to stay clear */
    size_t first_added;   /* the poles from this unit on are ours, and may take more wires */
    cmb_strands strands;  /* what routing has made */
    uint32_t *visits, search;
} cmb_floor;

/* How far apart the places for unplaced units are. What lies between is for poles. */
typedef struct cmb_spacing {
    int x, y;
} cmb_spacing;

enum { CMB_SPACINGS = 10, CMB_POLE_REACH = 9 };
/* From tight to loose. */
extern const cmb_spacing cmb_spacings[CMB_SPACINGS];

/* The game tiles that a placed unit covers; and all of them, which may be none. */
cmb_rect cmb_unit_footprint(const cmb_circuit *circuit, const cmb_unit *unit);
cmb_rect cmb_circuit_footprint(const cmb_circuit *circuit);

/* Marks the placed units. Unless `tolerant`, fails if two overlap. Close it on failure too. */
bool cmb_floor_open(cmb_floor *floor, cmb_rect area, bool tolerant, cmb_diags *diags);
void cmb_floor_close(cmb_floor *floor);
bool cmb_floor_is_free(const cmb_floor *floor, cmb_rect rect);
/* Puts an unplaced unit down with its top left corner there. */
void cmb_floor_put(cmb_floor *floor, uint32_t unit, int64_t x, int64_t y);
/* A NULL prototype is a medium pole. Returns the new unit. */
uint32_t cmb_floor_add_pole(cmb_floor *floor, const char *prototype, int64_t x, int64_t y);
cmb_point cmb_floor_position(const cmb_floor *floor, const cmb_terminal *terminal);

/* The tile's place in `owners`, or SIZE_MAX beyond the area. */
static inline size_t cmb_floor_index(const cmb_floor *floor, int64_t x, int64_t y)
{
    cmb_rect area = floor->area;

    if (floor->wraps)
        return (size_t)(cmb_wrap(y - area.y, area.height) * area.width + cmb_wrap(x - area.x, area.width));
    return cmb_rect_contains(area, x, y) ? (size_t)((y - area.y) * area.width + x - area.x) : SIZE_MAX;
}

/* One group for each wire and offset that the circuit's ports name. */
cmb_groups cmb_groups_of(const cmb_circuit *circuit);
void cmb_group_add(cmb_group *group, uint32_t unit, cmb_side side, int32_t dx, int32_t dy);
void cmb_groups_free(cmb_groups *groups);

/* Gives every unplaced unit a place, near those it is wired to. False if there is no room. */
bool cmb_place(cmb_floor *floor, const cmb_groups *groups, cmb_spacing spacing);
/* Adds poles until the units from `first` on are powered. */
bool cmb_power_units(cmb_floor *floor, size_t first, cmb_diags *diags);
/* Wires the group together, with relay poles where needed. On a floor that is not open there are no
 * relays, and what is out of reach stays apart. */
bool cmb_route(cmb_floor *floor, const cmb_group *group, cmb_diags *diags);
/* Wires a lone terminal to a pole, since a wire needs two ends. */
bool cmb_route_stub(cmb_floor *floor, const cmb_group *group, cmb_diags *diags);

#endif
