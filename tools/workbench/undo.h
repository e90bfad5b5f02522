/* Undo and redo. A step holds what a change replaced, and undoing or redoing it exchanges that with the
 * present. */
#ifndef COMBSIM_WORKBENCH_UNDO_H
#define COMBSIM_WORKBENCH_UNDO_H

#include "base/json.h"
#include "workbench/dabs.h"
#include "workspace/workspace.h"

typedef struct wb_bench wb_bench;

/* All zeros is none. It has a design, perhaps with a workspace; or a checkpoint; or, since that is slow on a
 * large board, the cells that were drawn over. */
typedef struct wb_step {
    const char *name; /* "drawing"; a literal */
    json_t *design;
    cmb_workspace *workspace;
    bool related; /* the two designs are versions of one */
    cmb_checkpoint checkpoint;
    wb_dabs dabs;
    int64_t tick; /* of the drawing */
} wb_step;

/* All zeros is empty. */
typedef struct wb_undo {
    CMB_LIST(wb_step) steps;
    size_t done;      /* the rest can be redone */
    uint64_t changes; /* counts every step taken, either way */
} wb_undo;

wb_step wb_step_before_edit(wb_bench *bench, const char *name);
void wb_step_free(wb_step *step);

/* Whether the latest change was of this name, so that one more can be part of it. */
bool wb_undo_can_merge(const wb_bench *bench, const char *name);
/* After a change. Takes the step, which is none if the change was part of the one before. */
void wb_undo_push(wb_bench *bench, wb_step *step);
/* The step that would be undone, or redone; or NULL. */
wb_step *wb_undo_next(const wb_undo *undo, bool redo);
bool wb_undo_take(wb_bench *bench, bool redo, cmb_diags *diags);
void wb_undo_free(wb_undo *undo);

#endif
