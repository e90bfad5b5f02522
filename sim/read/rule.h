/* The rules of cellular automata: their spellings, and what they mean.
 *
 * Every family has one shape. Each neighbour sends a number that depends on its state, and a cell's next
 * state follows from its own and the total that it receives. */
#ifndef CMB_READ_RULE_H
#define CMB_READ_RULE_H

#include "base/diag.h"
#include "circuit/world.h"

/* A Life-like rule is a totalistic one with two states; with more it is a Generations rule. */
typedef enum cmb_family { CMB_TOTALISTIC, CMB_WIREWORLD, CMB_ANT } cmb_family;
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

typedef struct cmb_rule {
    const char *text; /* borrowed, and only from cmb_rule_for_file() */
    cmb_family family;
    int states; /* an ant's state is colour + colors * heading */

    cmb_neighborhood neighborhood;
    uint32_t birth, survival; /* bit n: with n live neighbours */

    int colors;
    cmb_ant_move moves[CMB_MAX_COLORS];

    int neighbor_count;
    cmb_offset neighbors[4 * CMB_MAX_COLORS];
} cmb_rule;

/* For a cell or a proof, which hold on any board: a bounded-grid suffix is an error. */
bool cmb_rule_parse_bare(cmb_rule *rule, const char *text, cmb_diags *diags);
/* Reads up to any such suffix, which is the caller's to honour. Messages start with `place`, if not NULL. */
bool cmb_rule_parse(cmb_rule *rule, const char *text, const char *place, cmb_diags *diags);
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
/* What a cell receives from its neighbour of that number, when the neighbour is in `state`. */
int cmb_rule_sent(const cmb_rule *rule, int neighbor, int state);
/* Ants that meet have no defined future, so this holds for one ant at most. */
int cmb_rule_next(const cmb_rule *rule, int state, int received);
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
