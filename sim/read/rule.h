/* The rules of cellular automata: their spellings, and what they mean.
 *
 * Every family has one form: some states, a list of neighbours, and a transition. That starts from the
 * cell's own state, looks at each neighbour in turn while it keeps one number in mind, and then gives the
 * next state. The number is a count, a set of bits, or a place in a decision tree. */
#ifndef CMB_READ_RULE_H
#define CMB_READ_RULE_H

#include "base/diag.h"
#include "circuit/world.h"
#include "read/rule/tree.h"

/* A rule is of the first family that can state it, however it was written. In the first and in SHAPES and
 * RANGED, states from 2 on are those of a dying cell, as in Generations. */
typedef enum cmb_family {
    CMB_TOTALISTIC, /* Life-like, if it has two states */
    CMB_WIREWORLD,
    CMB_ANT,
    CMB_SHAPES, /* it matters which neighbours live: Hensel's notation, MAP and Wolfram's numbers */
    CMB_RANGED, /* Larger than Life */
    CMB_TABLE,  /* any other from a file */
} cmb_family;
typedef enum cmb_neighborhood { CMB_MOORE, CMB_VON_NEUMANN, CMB_HEXAGONAL } cmb_neighborhood;

enum { CMB_WIREWORLD_HEAD = 1, CMB_WIREWORLD_TAIL, CMB_WIREWORLD_COPPER };

/* Headings are numbered so that a turn is a multiplication modulo 5, which leaves "no ant" at 0. */
enum { CMB_NO_ANT, CMB_NORTH, CMB_EAST, CMB_WEST, CMB_SOUTH, CMB_HEADINGS };
enum { CMB_TURN_NONE = 1, CMB_TURN_RIGHT, CMB_TURN_LEFT, CMB_TURN_BACK };
enum { CMB_MAX_COLORS = 32 };

typedef struct cmb_ant_move {
    int turn, stride, next_color;
} cmb_ant_move;

typedef struct cmb_offset {
    int dx, dy;
} cmb_offset;

enum {
    CMB_MAX_NEIGHBORS = (2 * CMB_LIMIT_RULE_RANGE + 1) * (2 * CMB_LIMIT_RULE_RANGE + 1),
    CMB_RULE_NAME_SIZE = 256
};

/* Only a rule from cmb_rule_load() owns memory. A copy borrows it. */
typedef struct cmb_rule {
    const char *text;              /* borrowed, and only from cmb_rule_for_file() */
    char name[CMB_RULE_NAME_SIZE]; /* empty if the rest gives its spelling */
    char *path;                    /* of its file, or NULL */
    cmb_family family;
    int states; /* an ant's state is colour + colors * heading */

    cmb_neighborhood neighborhood;
    uint32_t birth, survival;         /* TOTALISTIC. Bit n: with n live neighbours */
    bool lives[2][CMB_MAX_NEIGHBORS]; /* SHAPES and RANGED: by the cell's own state and what it receives */

    int colors;
    cmb_ant_move moves[CMB_MAX_COLORS];

    /* TABLE. Level 0 is the cell, and the neighbours follow. Its interrupt is that of whoever loaded the
     * rule, and also ends the making of a cell for it. */
    cmb_tree tree;
    cmb_node root;
    int weights[CMB_MAX_STATES]; /* a hint: only the sum of these over the neighbours may matter */

    int neighbor_count;
    cmb_offset neighbors[CMB_MAX_NEIGHBORS];

    bool has_palette;
    uint32_t palette[CMB_MAX_STATES]; /* 0xRRGGBB */
} cmb_rule;

/* These read the rules that need no file. read/rule/file.h reads all. */

/* For a cell or a proof, which hold on any board: a bounded-grid suffix is an error. */
bool cmb_rule_parse_bare(cmb_rule *rule, const char *text, cmb_diags *diags);
/* Reads up to any such suffix, which is the caller's to honour. Messages start with `place`, if not NULL. */
bool cmb_rule_parse(cmb_rule *rule, const char *text, const char *place, cmb_diags *diags);
/* Fails if the text has such a suffix. */
bool cmb_rule_check_bare(const char *text, cmb_diags *diags);
/* That of the ".rule" or ".lua" before any suffix, which makes the text a file's path. Otherwise 0. */
size_t cmb_rule_extension_length(const char *text);
/* Where the suffix starts, or the text ends. */
size_t cmb_rule_name_length(const char *text);
/* Reads a suffix such as ":T30,20". Without one, the grid's size is 0. */
bool cmb_rule_parse_grid(cmb_grid *grid, const char *text, const char *place, cmb_diags *diags);

/* The one spelling of each rule: "B3/S23", "B2/S/C3", "WireWorld", "ant:R2,L". */
void cmb_rule_put_name(cmb_text *out, const cmb_rule *rule);
/* A pattern file must name even a rule that we cannot run, or Golly plays Life on it. Such a rule has only
 * its text, and no states. NULL gives a name that no program knows. Returns `rule`. */
const cmb_rule *cmb_rule_for_file(cmb_rule *rule, const char *text);
/* Golly's name for it, where Golly has one. */
void cmb_rule_put_golly_name(cmb_text *out, const cmb_rule *rule);
/* That name with the grid's suffix: none for an open grid, and for all zeros the one in the rule's text. */
void cmb_rule_put_header(cmb_text *out, const cmb_rule *rule, cmb_grid grid);
bool cmb_rule_equal(const cmb_rule *a, const cmb_rule *b);

/* The number that pattern files give a state. Only an ant's differ, which follow Golly's. */
int cmb_rule_file_state(const cmb_rule *rule, int state);

/* The state of an empty plane, as Golly has it: live under B0 at odd generations, and always if cells also
 * survive a full neighbourhood. Pattern files hold the cells that differ from it. */
uint8_t cmb_rule_background(const cmb_rule *rule, int64_t generation);
bool cmb_rule_blinks(const cmb_rule *rule);
/* Makes a Life-like rule the one in which live and dead cells have changed places. */
void cmb_rule_invert(cmb_rule *rule);

/* Works out `states` for an ant, and the neighbours for any rule. */
void cmb_rule_complete(cmb_rule *rule);
/* The offsets of a neighbourhood, row by row. Returns how many there are. */
int cmb_neighborhood_offsets(cmb_neighborhood neighborhood, cmb_offset offsets[8]);
/* Moves a rule to the first family that can state it. */
void cmb_rule_simplify(cmb_rule *rule);

/* The transition: the number to start with, the number after each neighbour, and the next state. Ants that
 * meet have no defined future, so it holds for one ant at most. */
int cmb_rule_start(const cmb_rule *rule, int state);
int cmb_rule_see(const cmb_rule *rule, int neighbor, int received, int state);
int cmb_rule_next(const cmb_rule *rule, int state, int received);
/* Except in a TABLE, the number starts at 0, and each neighbour adds this. */
int cmb_rule_sent(const cmb_rule *rule, int neighbor, int state);
/* The transition as a tree. With `as_change`, a leaf is CMB_NO_CHANGE plus what the state gains. */
cmb_node cmb_rule_tabulate(const cmb_rule *rule, bool as_change, cmb_tree *tree);
enum { CMB_NO_CHANGE = CMB_MAX_STATES - 1 };
bool cmb_rule_stays_empty(const cmb_rule *rule);
/* How far news travels in a generation. */
int cmb_rule_reach(const cmb_rule *rule);
/* One generation of the bare rule on a bounded grid, whose cells are given row by row. */
void cmb_rule_step(const cmb_rule *rule, cmb_grid grid, const uint8_t *cells, uint8_t *next);

cmb_offset cmb_heading_offset(int heading, int stride);

static inline int cmb_heading_turn(int heading, int turn)
{
    return heading * turn % CMB_HEADINGS;
}

#endif
