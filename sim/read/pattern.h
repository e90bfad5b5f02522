/* Pattern files: RLE, drawings, tables, macrocell and others. docs/patterns.md is the manual. */
#ifndef CMB_READ_PATTERN_H
#define CMB_READ_PATTERN_H

#include "circuit/quadtree.h"
#include "read/rule.h"

/* Under B0, Golly's bounded plane has the background beyond its edge. A file from a board that has not says
 * so. */
#define CMB_DEAD_EDGE_COMMENT "#C The cells beyond the edge are always dead"

/* Coordinates are those that Golly gives the cells, and states are the file's own numbers. */
typedef struct cmb_pattern {
    char *name;
    char *rule;      /* as the file spells it, suffix included, or NULL */
    cmb_rect bounds; /* of the cells that are not 0 */
    cmb_rect frame;  /* the bounds, and any empty border that the file draws or declares */
    uint8_t highest_state;
    bool has_dead_edge;        /* it has CMB_DEAD_EDGE_COMMENT */
    bool counts_may_be_states; /* it was read as dblife, but might be a drawing of many states */
    /* A macrocell file fills `tree`, and `board` stays empty until cmb_pattern_expand(). The
     * board's background is that of the file's rule and generation, and holds for the tree too. */
    cmb_board board;
    cmb_quadtree tree;
} cmb_pattern;

/* Tells the format by the content. Free the pattern on failure too. */
bool cmb_pattern_parse(cmb_pattern *pattern, const cmb_source *source, cmb_diags *diags);
/* A file, "-" for standard input, or if there is no such file, a classic such as "glider". */
bool cmb_pattern_read(cmb_pattern *pattern, const char *name, cmb_diags *diags);
/* Whether it suits a cell with that many states. */
bool cmb_pattern_check_states(const cmb_pattern *pattern, int states, cmb_diags *diags);
/* Makes sure that `board` holds the cells. Fails if they are too many. */
bool cmb_pattern_expand(cmb_pattern *pattern, cmb_diags *diags);
void cmb_pattern_free(cmb_pattern *pattern);

/* Whether the text is plainly a pattern, and so no circuit. */
bool cmb_pattern_recognize(const cmb_source *source);

/* Each has a name and RLE text. A NULL name ends the table. */
typedef struct cmb_classic {
    const char *name, *rle;
} cmb_classic;

extern const cmb_classic cmb_classics[];
/* Ignores case, spaces, hyphens and underscores. NULL if there is none. */
const cmb_classic *cmb_classic_find(const char *name);

typedef enum cmb_pattern_format { CMB_RLE, CMB_MACROCELL, CMB_PLAINTEXT } cmb_pattern_format;

/* '.' for 0, 'O' for 1, then '2' to '9' and 'a' to 'z'; '#' for any higher state. */
char cmb_state_character(int state);

/* By the extension: .mc, .cells, and RLE for any other. */
cmb_pattern_format cmb_pattern_format_of(const char *path);
/* Writes whole cell states on a grid so that Golly, or cmb_pattern_parse(), reads the same board. `rule`
 * may be NULL. A grid of all zeros is the one that the rule's text names, if any. Plaintext holds only what
 * boards show: a character a cell, and no rule. */
void cmb_pattern_write(cmb_text *out, cmb_pattern_format format, const cmb_board *board, cmb_grid grid,
                       const cmb_rule *rule);
/* Appends the line of CMB_DEAD_EDGE_COMMENT, if the rule and the grid call for it. */
void cmb_pattern_put_edge(cmb_text *out, const cmb_rule *rule, cmb_grid grid);
/* The macrocell file of an open board. */
void cmb_pattern_write_tree(cmb_text *out, const cmb_quadtree *tree, uint8_t background,
                            const cmb_rule *rule);
/* The tree has the file's states, and the top-left cell of its south-east quarter is (0, 1). */
void cmb_macrocell_write(cmb_text *out, const cmb_quadtree *tree, uint8_t background, cmb_grid grid,
                         const cmb_rule *rule);

#endif
