/* A family of cells for rules of two states, and the search of it. docs/search.md has the reasons.
 *
 * A design has two halves, which are found apart. Its adders bring a cell the weighted sum of its neighbours.
 * Its judge is all the rest, and turns that total into the next state. With one tick a generation there is no
 * time to add, so each adder is a copy of the judge's decider that tells two neighbours. */
#ifndef CMB_CELL_DESIGN_DESIGN_H
#define CMB_CELL_DESIGN_DESIGN_H

#include "cell/generator.h"

enum {
    CMB_SUM_NEIGHBORS = 64,
    CMB_SUM_HIGHEST = 255,
    CMB_JUDGED_TOTALS = 4 * (CMB_SUM_HIGHEST + 1),
    CMB_MOST_JUDGES = 24,
    CMB_NO_MATTER = -1,
};

/* A rule whose next state follows from the cell's own and the sum of its live neighbours' weights. */
typedef struct cmb_sum_rule {
    int count, highest;
    cmb_offset offsets[CMB_SUM_NEIGHBORS];
    int weights[CMB_SUM_NEIGHBORS];
    bool lives[2][CMB_SUM_HIGHEST + 1];
} cmb_sum_rule;

/* With the smallest weights that its symmetries allow. False if it has no such form within the limits. */
bool cmb_sum_rule_of(cmb_sum_rule *sums, const cmb_rule *rule);

/* It reads one or two cells and drives one or two, so each of the second counts each of the first. */
typedef struct cmb_adder {
    int ins, outs;
    cmb_offset in[2], out[2];
    uint64_t counts; /* a bit for each neighbour of the rule */
    int weight;
    int own; /* the weight with which it counts the cell itself */
} cmb_adder;

/* From the plainest. */
typedef enum cmb_judge_form {
    CMB_BY_CONDITIONS, /* 2.0: a decider lists the totals */
    CMB_BY_COMPARISON, /* one comparison of a total that may overflow */
    CMB_BY_TABLE,      /* a shift into a table of bits, which takes a second tick */
    CMB_BY_LIST,       /* constants list the totals, and `anything` looks for this one among them */
    CMB_BY_OFFSETS,    /* 0.12: a signal for each listed total, offset so that it then has a known value */
    CMB_BY_PAIR,       /* `anything` tests the count with the cell itself, and without */
} cmb_judge_form;

/* The total is scale * sum + own_weight * state, and if `direct`, plus what is on the state wire by then. */
typedef struct cmb_judge {
    cmb_judge_form form;
    int period, units;
    int selves; /* units that add the cell's own state. With none, the adders must count it `own` times */
    int own, relays;
    bool direct;
    int32_t scale, own_weight, constant;
    cmb_comparator comparator;
} cmb_judge;

/* The cheapest judges for each kind of wiring. Returns how many there are. */
int cmb_find_judges(const cmb_sum_rule *sums, cmb_era era, int period, bool with_pair,
                    cmb_judge judges[CMB_MOST_JUDGES]);
/* The next state, or CMB_NO_MATTER, for each total. False if a total is out of range or must give both. */
bool cmb_judge_tabulate(const cmb_judge *judge, const cmb_sum_rule *sums, int8_t next[CMB_JUDGED_TOTALS]);
/* How many totals a constant combinator holds. */
int cmb_judge_slots(cmb_era era);

typedef struct cmb_design {
    int units; /* 0 if there is no design */
    cmb_judge judge;
    int adder_count;
    cmb_adder adders[CMB_SUM_NEIGHBORS];
    /* By adder: its second port is on a second wire, since the first would have the wrong colour there. */
    uint64_t second_in, second_out;
    int64_t fuss; /* settles a tie: less is plainer */
} cmb_design;

typedef struct cmb_design_goal {
    cmb_era era;
    int period; /* 0 for any */
    cmb_edge edge;
    int threads;
    /* May be NULL. Called every few milliseconds, with the number of wirings and parts of them tried. */
    bool (*goes_on)(void *context, const cmb_design *best, uint64_t tried);
    void *context;
} cmb_design_goal;

/* The design with the fewest units, and then ticks. Returns whether the whole family was searched. */
bool cmb_design_find(const cmb_sum_rule *sums, const cmb_design_goal *goal, cmb_design *best);
/* Says which family that is, in lines that start with `indent` after the first. */
void cmb_design_put_family(cmb_text *out, const cmb_design_goal *goal, const char *indent);
/* The whole cell but its last line. */
void cmb_design_write(cmb_generator *g, const cmb_sum_rule *sums, const cmb_design *design);

#endif
