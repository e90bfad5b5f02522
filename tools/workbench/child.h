/* Work in a forked process. It has a copy of everything as it stood, costs the workbench no more than the
 * fork, can be ended at any moment, and takes nothing with it if it runs out of memory.
 *
 * The copy has none of the threads, so it may read the simulation but not run it. */
#ifndef COMBSIM_WORKBENCH_CHILD_H
#define COMBSIM_WORKBENCH_CHILD_H

#include <sys/types.h>

#include "base/diag.h"

/* All zeros is none. */
typedef struct wb_child {
    pid_t process;
    int pipe;
} wb_child;

bool wb_child_start(wb_child *child, void (*work)(void *context, cmb_text *result), void *context,
                    cmb_diags *diags);
/* Whether reading would not have to wait for the work. */
bool wb_child_has_result(const wb_child *child);
/* Waits for the result, and appends it. */
void wb_child_read(const wb_child *child, cmb_text *result);
/* Waits for the process. False if it ended before its work did. */
bool wb_child_end(wb_child *child);

#endif
