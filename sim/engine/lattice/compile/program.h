/* A straight line of bitwise instructions that computes one tick for many tiles at once, a tile to a bit. */
#ifndef CMB_LATTICE_PROGRAM_H
#define CMB_LATTICE_PROGRAM_H

#include "engine/lattice/compile/gates.h"

typedef enum cmb_opcode {
    CMB_CODE_ZERO,
    CMB_CODE_LOAD,   /* plane `a` of this tick, from the tile at (dx, dy) */
    CMB_CODE_RECALL, /* kept plane `a`, `dy` rows on */
    CMB_CODE_CALL,   /* lane call `a`. One RESULT follows it for each bit of its result */
    CMB_CODE_RESULT, /* bit `b` of the CALL at `a` */
    CMB_CODE_NOT,    /* of `a` */
    CMB_CODE_STORE,  /* `a` into plane `b` of the next tick */
    CMB_CODE_KEEP,   /* `a` into kept plane `b` */
    CMB_CODE_AND,
    CMB_CODE_AND_NOT, /* a & ~b */
    CMB_CODE_OR,
    CMB_CODE_XOR,
} cmb_opcode;

/* An operand is the position of the earlier instruction that computes it. */
typedef struct cmb_instruction {
    cmb_opcode code;
    uint32_t a, b;
    int16_t dx, dy;
} cmb_instruction;

typedef struct cmb_program {
    CMB_LIST(cmb_instruction) instructions;
    CMB_LIST(cmb_lane_call) calls; /* their operands' bits are positions of instructions */
    cmb_arena arena;

    /* Zeros, unless rows share work. Then the first instructions are a prelude that fills the kept planes,
     * and runs before the rest, on the same rows and `extra_rows` more. */
    size_t prelude_length;
    uint32_t kept_planes;
    int extra_rows;
} cmb_program;

/* A bit of the next tick, and the plane that it goes to. */
typedef struct cmb_store_bit {
    cmb_bit bit;
    uint32_t plane;
} cmb_store_bit;

/* How far away, in tiles, something is read. */
typedef struct cmb_halo {
    int x, y;
} cmb_halo;

enum { CMB_MOST_OPERANDS = 2 * CMB_WORD_BITS, CMB_MOST_EXTRA_ROWS = 8 };

/* Rewrites gates so that fewer are needed for these bits. No gates may be added afterwards. */
void cmb_gates_minimise(cmb_gates *graph, cmb_store_bit *stores, size_t count);
/* Keeps only the gates that the stores need. */
void cmb_program_init(cmb_program *program, const cmb_gates *graph, const cmb_store_bit *stores,
                      size_t count);
/* Gives the program a prelude, if that pays. Its light cone must be found first. In rows.c. */
void cmb_program_share_rows(cmb_program *program);
void cmb_program_free(cmb_program *program);

/* Fills `operands` with the positions that an instruction reads, and returns how many. */
size_t cmb_program_operands(const cmb_program *program, size_t position, uint32_t *operands);
/* The light cone: a tile's planes after t ticks depend on tiles no further than cone[t]. Fills it up to
 * `most_ticks`, or until it is wider than `most_reach`, and returns the last t filled, at least 1. */
int cmb_program_light_cone(const cmb_program *program, uint32_t planes, int most_ticks, int most_reach,
                           cmb_halo *cone);

#endif
