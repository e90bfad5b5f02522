/* A circuit repeated on a grid, with whatever makes single tiles differ. Engines read it; the
 * simulation (run/sim.h) changes it and tells them. */
#ifndef CMB_CIRCUIT_WORLD_H
#define CMB_CIRCUIT_WORLD_H

#include "circuit/board.h"
#include "circuit/circuit.h"

/* Beyond a DEAD edge there are no units, but wires conduct: units on the board can drive and read the
 * copies that lie outside. Under WRAP two ports of a unit may reach one wire, which then counts twice. */
typedef enum cmb_edge { CMB_EDGE_DEAD, CMB_EDGE_WRAP, CMB_EDGE_OPEN } cmb_edge;

/* Tiles run from (0, 0). A circuit that is not repeated is a 1 x 1 grid. An OPEN grid has no size. */
typedef struct cmb_grid {
    int64_t width, height;
    cmb_edge edge;
} cmb_grid;

/* One unit in one tile. */
typedef struct cmb_site {
    uint32_t unit;
    int64_t x, y;
} cmb_site;

typedef struct cmb_edit {
    cmb_site site;
    const cmb_settings *settings; /* the unit's own again, if the edit was undone */
} cmb_edit;

typedef struct cmb_world {
    cmb_circuit *circuit;
    cmb_grid grid;    /* in tiles. cmb_world_board() counts cells */
    cmb_point origin; /* where the first copy's (0, 0) lies in the game */
    uint64_t seed;
    CMB_LIST(cmb_edit) edits; /* at most one a site */
    cmb_index edit_index;
    /* While set, each unit with a hold form takes it, for the state that this gives its cell. */
    const cmb_board *held;
    /* Until the next tick, the outputs may be those of a circuit that was wired otherwise. */
    bool outputs_inherited;
    /* The columns and rows of cells that the last tiles lack, where the tile does not divide a board with
     * dead edges. Their units are `absent`: by kind, settings that emit nothing. */
    cmb_spot cut;
    const cmb_settings *absent[CMB_KIND_COUNT];
} cmb_world;

/* Sets the grid, in a world that has its circuit, from a size in cells. A torus must be whole tiles. */
void cmb_world_set_board(cmb_world *world, cmb_grid board);
cmb_grid cmb_world_board(const cmb_world *world);
/* False for a unit whose cell is beyond the edge, though its tile is on the grid. */
bool cmb_world_has(const cmb_world *world, cmb_site site);

/* Runs through the first field of each of the tile's cells, then the second, and so on. */
cmb_field cmb_cell_nth_field(const cmb_cell *cell, int n);

/* A cell of the board, as a tile and a cell of that. */
typedef struct cmb_location {
    int64_t x, y;
    cmb_spot spot;
} cmb_location;

cmb_location cmb_cell_locate(const cmb_cell *cell, int64_t x, int64_t y);
/* The tiles that hold an area of cells, and the cells of an area of tiles. */
cmb_rect cmb_tiles_over(const cmb_cell *cell, cmb_rect cells);
cmb_rect cmb_cells_of(const cmb_cell *cell, cmb_rect tiles);
/* The tiles whose cell `spot` is in the area. */
cmb_rect cmb_tiles_with(const cmb_cell *cell, cmb_spot spot, cmb_rect cells);
/* The board's cell to which a site belongs, as an area of 1 x 1. */
cmb_rect cmb_site_cell(const cmb_circuit *circuit, cmb_site site);

/* The combinators of a bounded world, or of one tile of an open one. */
int64_t cmb_world_count_combinators(const cmb_world *world);

/* What the unit is set to at that site: its hold form, else its edit, else the circuit's. */
const cmb_settings *cmb_world_settings(const cmb_world *world, cmb_site site);
const cmb_settings *cmb_world_unheld_settings(const cmb_world *world, cmb_site site);
/* `settings` must be interned in the world's circuit. */
void cmb_world_edit(cmb_world *world, cmb_site site, const cmb_settings *settings);
void cmb_world_clear_edits(cmb_world *world);

/* Each further copy numbers on from the one before, row by row. */
uint64_t cmb_world_entity_id(const cmb_world *world, cmb_site site);
bool cmb_world_find_entity(const cmb_world *world, uint64_t id, cmb_site *site);
cmb_point cmb_world_position(const cmb_world *world, cmb_site site);
/* What a `random` selector at that site draws from. */
uint64_t cmb_world_random_key(const cmb_world *world, cmb_site site);

static inline cmb_rect cmb_grid_rect(cmb_grid grid)
{
    return (cmb_rect){0, 0, grid.width, grid.height};
}

static inline bool cmb_grid_contains(cmb_grid grid, int64_t x, int64_t y)
{
    return grid.edge == CMB_EDGE_OPEN || cmb_rect_contains(cmb_grid_rect(grid), x, y);
}

static inline int64_t cmb_wrap(int64_t coordinate, int64_t size)
{
    return (coordinate % size + size) % size;
}

/* Numbers every copy of every wire of a bounded world, for code that lays the grid out flat. */
typedef struct cmb_nets {
    const cmb_world *world;
    int margin;    /* of copies beyond a dead edge */
    size_t *first; /* by wire, with the total at the end */
    size_t count;
} cmb_nets;

void cmb_nets_init(cmb_nets *nets, const cmb_world *world);
void cmb_nets_free(cmb_nets *nets);
/* The net that a connected port of a unit in tile (x, y) touches. */
size_t cmb_nets_at(const cmb_nets *nets, cmb_port port, int64_t x, int64_t y);
/* The tiles whose copies of the wire a stop condition tests lie in this area, and pass the test below. */
cmb_rect cmb_stop_area(const cmb_world *world, const cmb_stop *stop);

static inline bool cmb_stop_tests(const cmb_world *world, const cmb_stop *stop, int64_t x, int64_t y)
{
    return cmb_grid_contains(world->grid, x, y) != stop->outside;
}

#endif
