/* What the game's entities are: type, size and reach, in the versions where those differ. */
#ifndef CMB_CIRCUIT_ENTITY_FACTS_H
#define CMB_CIRCUIT_ENTITY_FACTS_H

#include "circuit/circuit.h"

/* The first game with 2.0's features: its previews call themselves 1.2. */
#define CMB_GAME_2 CMB_GAME(1, 2, 0)

/* A circuit that declares no game is for the latest. */
static inline uint64_t cmb_game_or_latest(uint64_t game)
{
    return game ? game : UINT64_MAX - 1;
}

/* Around an entity's centre. */
typedef struct cmb_extent {
    double left, top, right, bottom;
} cmb_extent;

/* Sizes are for an entity that faces north. */
typedef struct cmb_entity_facts {
    const char *type; /* as the Lua API has it: "lamp", "electric-pole" */
    cmb_kind kind;
    uint64_t wired_since; /* the first game in which it takes a circuit wire, or 0 */
    int width, height;    /* its footprint, in tiles */
    cmb_point collision;  /* half the extent of its collision box */
    cmb_extent selection; /* wires are measured from it */
    double reach;         /* of its circuit wires */
    double supply;        /* half the side of the square that a pole powers */
    bool known;           /* false if the rest is a guess: a mod's entity, or one that takes no wire */
} cmb_entity_facts;

/* `game` 0 is the latest. An unknown entity's type may be `prototype` itself. */
cmb_entity_facts cmb_entity_facts_of(const char *prototype, uint64_t game);
/* The same, turned to the unit's direction and with what its quality adds. */
cmb_entity_facts cmb_unit_facts(const cmb_circuit *circuit, const cmb_unit *unit);

/* How long the game takes a wire between two placed units to be, and the most that it allows. */
double cmb_wire_length(const cmb_circuit *circuit, const cmb_unit *a, const cmb_unit *b);
double cmb_wire_reach(const cmb_circuit *circuit, const cmb_unit *a, const cmb_unit *b);
/* False if either is unplaced or of unknown reach. */
bool cmb_wire_is_too_long(const cmb_circuit *circuit, const cmb_unit *a, const cmb_unit *b);

#endif
