/* What the designs of generated cells share: writing netlist lines, and testing for sets of numbers. */
#ifndef CMB_CELL_GENERATOR_H
#define CMB_CELL_GENERATOR_H

#include "cell/generate.h"

/* All strings last as long as the generator. */
typedef struct cmb_generated_unit {
    const char *name, *formula, *in, *out; /* all but the formula may be NULL */
} cmb_generated_unit;

typedef struct cmb_generator {
    cmb_text *out;
    const cmb_rule *rule;
    cmb_era era;
    const char *heading; /* the first comment, or NULL for the command that generates the cell */
    CMB_LIST(cmb_generated_unit) units; /* waiting to be written as one aligned table */
    cmb_arena arena;
} cmb_generator;

const char *cmb_gen_string(cmb_generator *g, const char *format, ...) CMB_PRINTF(2, 3);
void cmb_gen_line(cmb_generator *g, const char *format, ...) CMB_PRINTF(2, 3);
void cmb_gen_unit(cmb_generator *g, const char *name, const char *formula, const char *in, const char *out);
/* The opening comment, which ends with `how`, and the statements that every cell starts with. */
void cmb_gen_begin(cmb_generator *g, const char *how, int period);
/* The last line. It frees the generator. */
void cmb_gen_end(cmb_generator *g);

/* The `show` statements for what pictures cannot tell from the rule's name. */
void cmb_gen_put_look(cmb_text *out, const cmb_rule *rule);
/* The lamp, and the statement that A on the wire "state" is the cell's state. */
void cmb_gen_state(cmb_generator *g);
/* The wire, or a neighbour's copy of it. */
const char *cmb_gen_port(cmb_generator *g, const char *wire, int dx, int dy);
/* Declares wires that repeat "state" up to that many ticks later, and names one of them. */
void cmb_gen_delays(cmb_generator *g, int ticks);
const char *cmb_gen_late(cmb_generator *g, int ticks);

/* The numbers from 0 to `highest` that a signal may carry, and as bits, those to test for. */
typedef struct cmb_number_set {
    char signal;
    uint64_t members;
    int highest;
} cmb_number_set;

/* For 2.0: `conditions` (which may be NULL), or else "`guard` and the signal is in the set". NULL stays
 * NULL if the set is empty. `guard` may be NULL too. */
const char *cmb_gen_or_member(cmb_generator *g, const char *conditions, const char *guard,
                              cmb_number_set set);
/* For 0.12 and 1.1: deciders of which one fires if the signal is in the set. `unit.formula` is their output.
 * They are called name1, name2 and so on. Returns how many there are. */
int cmb_gen_member_deciders(cmb_generator *g, cmb_number_set set, cmb_generated_unit unit);

/* Each design writes all but the last line. The last of them fails if the cell would be too large. */
void cmb_gen_counting_cell_2_0(cmb_generator *g);
void cmb_gen_ant_2_0(cmb_generator *g);
void cmb_gen_ant_1_1(cmb_generator *g);
void cmb_gen_old_counting_cell(cmb_generator *g);
void cmb_gen_ant_0_12(cmb_generator *g);
void cmb_gen_ranged_cell(cmb_generator *g);
bool cmb_gen_lookup_cell(cmb_generator *g);

#endif
