/* A circuit: one tile of units on wires. A world (world.h) repeats it on a grid. */
#ifndef CMB_CIRCUIT_CIRCUIT_H
#define CMB_CIRCUIT_CIRCUIT_H

#include "circuit/kinds.h"

/* The game's own encoding of a version. */
#define CMB_GAME(major, minor, patch) \
    ((uint64_t)(major) << 48 | (uint64_t)(minor) << 32 | (uint64_t)(patch) << 16)

typedef enum cmb_color { CMB_UNCOLORED, CMB_RED, CMB_GREEN } cmb_color;

/* Whether each tile has its own copy of a wire, or shares it along its row, its column or the board. */
typedef enum cmb_scope { CMB_LOCAL, CMB_ROW, CMB_COLUMN, CMB_BOARD } cmb_scope;

typedef struct cmb_wire {
    const char *name; /* unique, or NULL. Inside a module instance it is "instance.name" */
    cmb_scope scope;
    cmb_color color; /* an annotation: engines ignore it */
} cmb_wire;

/* A unit in tile (x, y) touches the copy of `wire` that tile (x + dx, y + dy) owns. y grows southward. */
typedef struct cmb_port {
    uint32_t wire; /* CMB_NONE if unconnected */
    int32_t dx, dy;
} cmb_port;

#define CMB_NO_PORT ((cmb_port){CMB_NONE, 0, 0})

typedef struct cmb_point {
    double x, y;
} cmb_point;

/* One of a tile's cells, counted from its top left. */
typedef struct cmb_spot {
    uint8_t x, y;
} cmb_spot;

typedef struct cmb_unit {
    const cmb_settings *settings; /* interned. Edits and hold forms keep its kind */
    /* Combinators use both; sources only `out`, but a chest has in `in` the wires that it does not emit on;
     * all others only `in`. A red wire is always at [0] and
     * a green one at [1]. Uncoloured wires keep the order they were written in. */
    cmb_port in[2], out[2];
    /* The cell's hold form: this unit's settings for each cell state, or NULL if holding leaves it be. */
    const cmb_settings *const *held;
    cmb_spot cell; /* whose state holds it, and with which it is there or not at a dead edge */
    bool imagined; /* not in the netlist: it forces a state that none of the cell's units can. See hold.h */
    uint32_t draws_as; /* if not 0, the entity number that its random choices go by, in place of its own */

    /* The rest is annotation. Strings may be NULL, except `prototype`. */
    uint32_t id;           /* the entity number, from 1: unique, but for a machine's reading */
    const char *name;      /* unique. Inside a module instance it is "instance.name" */
    const char *instance;  /* "cpu.alu.", for a unit without a name inside that module instance */
    const char *prototype; /* "small-lamp" */
    const char *description;
    const char *extra; /* a JSON object of the entity's keys that the model does not hold */
    bool placed;
    cmb_point position; /* of its centre, in game tiles */
    uint8_t direction;  /* 16-way: 0 north, 4 east */
    uint8_t quality;
} cmb_unit;

/* One physical wire of a blueprint. Connectors are the game's: 1, 2 red and green input or only; 3, 4
 * output; 5, 6 copper. Links are annotation, and after a netlist is edited they may disagree with the
 * ports, which are what counts. */
typedef struct cmb_link {
    uint32_t unit[2];
    uint8_t connector[2];
    bool dropped; /* the game would not build it, so it joins nothing */
} cmb_link;

/* One number in a cell's state: a signal on one of its wires, from 0 to states - 1. */
typedef struct cmb_field {
    const char *name;
    uint32_t wire;
    cmb_signal signal;
    int states;
    int32_t dx, dy; /* as in a port */
} cmb_field;

enum { CMB_MAX_FIELDS = 4, CMB_MAX_STATES = 256 };

/* Says that the tile is one or more cells of an automaton. A cell's state is its fields as a mixed-radix
 * number, with the first field least significant. Boards are shown, and populations counted, by the first
 * field. */
typedef struct cmb_cell {
    const char *rule;  /* what it claims to play, or NULL. Only for file headers and defaults */
    int period;        /* ticks a generation */
    int settle;        /* ticks that the hold form needs */
    bool hold_derived; /* the netlist has no hold form; see hold.h */
    int field_count;   /* 0 if the circuit is not a cell */
    cmb_field fields[CMB_MAX_FIELDS]; /* of the first cell. cmb_cell_field() gives any cell's */
    cmb_spot last;                    /* the bottom right cell */
    cmb_field (
        *later_fields)[CMB_MAX_FIELDS]; /* of the other cells, row by row; only the signal and port count */
    int states;
    /* The centre cell starts with this value in this field, unless the pattern uses that field. */
    int start_field, start_value;
    /* How pictures show it. Colours are 0xRRGGBB, from state 0 on. */
    bool hexagons;
    int color_count;
    uint32_t colors[CMB_MAX_STATES];
} cmb_cell;

/* A run ends at the first tick at which some copy of the wire meets the condition. */
typedef struct cmb_stop {
    uint32_t wire;
    cmb_signal signal; /* a named one */
    cmb_comparator comparator;
    int32_t constant;
    /* Tests the local wire's copies beyond a dead edge instead of those on the board. Such a
     * condition never holds for the value 0. */
    bool outside;
    const char *message; /* or NULL */
} cmb_stop;

/* A value that a unit puts on its wires from a tick on, or as a pulse at that tick alone. */
typedef struct cmb_stimulus {
    uint32_t unit;
    cmb_signal signal;
    int32_t value;
    bool is_pulse;
    int64_t tick;
} cmb_stimulus;

/* A unit's formula as its netlist has it, which holds while the unit has these settings. */
typedef struct cmb_spelling {
    const cmb_settings *settings;
    const char *formula;
} cmb_spelling;

typedef struct cmb_circuit {
    CMB_LIST(cmb_unit) units;
    CMB_LIST(cmb_wire) wires;
    CMB_LIST(cmb_link) links;
    CMB_LIST(cmb_stop) stops;
    CMB_LIST(cmb_stimulus) stimuli;   /* a netlist's own, which a set-up schedules in the first tile */
    CMB_LIST(cmb_spelling) spellings; /* by unit, as far as it goes. A copy has none */
    cmb_cell cell;
    cmb_signals signals;

    const char *name, *description; /* a blueprint's label and description; may be NULL */
    const char *extra;              /* a JSON object of the blueprint's other keys, or NULL */
    uint64_t game;                  /* the version it was made for, or 0. See cmb_circuit_set_game() */
    cmb_point pitch;                /* the distance between copies, or zeros */
    bool flat;                      /* it holds every copy of a tiled blueprint, so it is not repeated */
    uint32_t last_id;               /* the highest entity number */

    cmb_arena arena; /* owns every string and array above that is not a list */
    cmb_settings_pool pool;
} cmb_circuit;

cmb_circuit *cmb_circuit_new(void);
/* A deep copy in which units, wires and signals keep their numbers. */
cmb_circuit *cmb_circuit_copy(const cmb_circuit *circuit);
void cmb_circuit_free(cmb_circuit *circuit);

/* Also picks the signal order. */
void cmb_circuit_set_game(cmb_circuit *circuit, uint64_t game);
/* The era of deciders that do not name their own. */
cmb_era cmb_circuit_era(const cmb_circuit *circuit);

/* Copies that last as long as the circuit. */
const char *cmb_circuit_string(cmb_circuit *circuit, const char *text);
const cmb_settings *cmb_circuit_settings(cmb_circuit *circuit, const cmb_settings *settings);
/* The same, with each choice of wires replaced by its entry in `change`. */
const cmb_settings *cmb_settings_map_wires(cmb_circuit *circuit, const cmb_settings *settings,
                                           const cmb_wire_mask change[CMB_BOTH_WIRES + 1]);

/* Appends an unconnected unit. An id of 0 takes the next free one. The pointer lasts until the next unit. */
cmb_unit *cmb_circuit_add_unit(cmb_circuit *circuit, const cmb_settings *settings, uint32_t id);
uint32_t cmb_circuit_add_wire(cmb_circuit *circuit, const char *name, cmb_scope scope, cmb_color color);

/* Linear searches that give a number, or CMB_NONE. Units answer to a name, "#id" or "id"; wires to a
 * name or to what cmb_wire_put_name() calls them. */
uint32_t cmb_circuit_find_unit(const cmb_circuit *circuit, const char *name);
uint32_t cmb_circuit_find_wire(const cmb_circuit *circuit, const char *name);
/* The name, or for want of one "#12" for a unit, and "red7", "green7" or "wire7" for a wire. */
void cmb_unit_put_name(cmb_text *out, const cmb_unit *unit);
void cmb_wire_put_name(cmb_text *out, const cmb_circuit *circuit, uint32_t wire);

/* The largest |dx| or |dy| of the input ports, and of the output ports. A change travels at most their sum
 * in a tick. */
typedef struct cmb_offsets {
    int in, out;
} cmb_offsets;

cmb_offsets cmb_circuit_offsets(const cmb_circuit *circuit);
/* The larger of the two. */
int cmb_circuit_largest_offset(const cmb_circuit *circuit);
size_t cmb_circuit_count_combinators(const cmb_circuit *circuit);

/* Whether tiles that differ in x have different copies of such a wire. */
static inline bool cmb_scope_varies_in_x(cmb_scope scope)
{
    return scope == CMB_LOCAL || scope == CMB_COLUMN;
}

static inline bool cmb_scope_varies_in_y(cmb_scope scope)
{
    return scope == CMB_LOCAL || scope == CMB_ROW;
}

static inline bool cmb_port_equal(cmb_port a, cmb_port b)
{
    return a.wire == b.wire && a.dx == b.dx && a.dy == b.dy;
}

static inline bool cmb_circuit_is_cell(const cmb_circuit *circuit)
{
    return circuit->cell.field_count > 0;
}

/* The red (0) or green (1) wire on the input or only connector. */
static inline const cmb_port *cmb_unit_main_port(const cmb_unit *unit, int color)
{
    bool emits = cmb_kind_is_source(unit->settings->kind) && unit->in[color].wire == CMB_NONE;

    return &(emits ? unit->out : unit->in)[color];
}

/* The instances that hold it, each followed by a dot, and then its own name if it has one. */
static inline const char *cmb_unit_path(const cmb_unit *unit)
{
    return unit->name ? unit->name : unit->instance ? unit->instance : "";
}

static inline bool cmb_unit_has_input(const cmb_unit *unit)
{
    return unit->in[0].wire != CMB_NONE || unit->in[1].wire != CMB_NONE;
}

static inline bool cmb_unit_is_wired(const cmb_unit *unit)
{
    return cmb_unit_has_input(unit) || unit->out[0].wire != CMB_NONE || unit->out[1].wire != CMB_NONE;
}

static inline bool cmb_spot_equal(cmb_spot a, cmb_spot b)
{
    return a.x == b.x && a.y == b.y;
}

/* The tile's size in cells, which is 1 x 1 if the circuit is no cell. */
static inline int cmb_cell_columns(const cmb_cell *cell)
{
    return cell->last.x + 1;
}

static inline int cmb_cell_rows(const cmb_cell *cell)
{
    return cell->last.y + 1;
}

static inline int cmb_cell_count(const cmb_cell *cell)
{
    return cmb_cell_columns(cell) * cmb_cell_rows(cell);
}

/* If the tile is a square of 2^n cells a side, and so fits a quadtree of cells, n. Otherwise -1. */
static inline int cmb_cell_level(const cmb_cell *cell)
{
    return cell->last.x == cell->last.y && !(cell->last.x & (cell->last.x + 1))
               ? __builtin_popcount(cell->last.x)
               : -1;
}

/* The tile's cells are numbered from 0, row by row. */
static inline cmb_spot cmb_cell_spot(const cmb_cell *cell, int number)
{
    return (cmb_spot){(uint8_t)(number % cmb_cell_columns(cell)), (uint8_t)(number / cmb_cell_columns(cell))};
}

static inline int cmb_cell_number(const cmb_cell *cell, cmb_spot spot)
{
    return spot.y * cmb_cell_columns(cell) + spot.x;
}

static inline cmb_port cmb_field_port(cmb_field field)
{
    return (cmb_port){field.wire, field.dx, field.dy};
}

cmb_field cmb_cell_field(const cmb_cell *cell, cmb_spot spot, int field);
/* Where that is kept, for those who make or rewire a cell. */
cmb_field *cmb_cell_field_slot(cmb_cell *cell, int number, int field);
/* What one step of a field is worth in the cell's state. */
int cmb_cell_weight(const cmb_cell *cell, int field);
int cmb_cell_field_of(const cmb_cell *cell, int state, int field);

#endif
