/* The smallest cell for a rule, a game and a period. See docs/search.md. */
#ifndef CMB_WORKSPACE_CELL_SEARCH_H
#define CMB_WORKSPACE_CELL_SEARCH_H

#include "workspace/workspace.h"

extern const cmb_option cmb_search_options[];

/* All may be NULL. */
typedef struct cmb_search_watch {
    const volatile sig_atomic_t *interrupt;
    void (*progress)(void *context, const char *line); /* a few times a second */
    void *context;
    const cmb_rule_finder *rules;
} cmb_search_watch;

typedef struct cmb_search_result {
    bool found, interrupted;
    bool exhausted;   /* it ended because there was nothing left to try */
    cmb_text netlist; /* proved as it is written */
    cmb_text report;  /* whose first word is "found" or "none" */
} cmb_search_result;

/* Either the rule or the cell to start from may be NULL. False if the question cannot be put. Free the
 * result either way. */
bool cmb_search_cell(const char *rule, const cmb_circuit *start, const cmb_options *options,
                     cmb_search_watch watch, cmb_search_result *result, cmb_diags *diags);
void cmb_search_result_free(cmb_search_result *result);

#endif
