/* Saves the work as it goes, and finds it again. A piece of work begins with the first change to what was
 * opened, and has a number. It is NUMBER.snap in the user's state folder, beside NUMBER.json for lists. */
#ifndef COMBSIM_WORKBENCH_AUTOSAVE_H
#define COMBSIM_WORKBENCH_AUTOSAVE_H

#include "base/json.h"
#include "workbench/child.h"

typedef struct wb_bench wb_bench;

/* All zeros has saved nothing. */
typedef struct wb_autosave {
    wb_child child;            /* that is writing */
    uint64_t changes, version; /* the bench's, at the latest save */
    double started, next;      /* when that began, and when the mere passing of ticks is worth another */
    cmb_text failure;          /* of the latest that has ended */
} wb_autosave;

/* Makes the present design a piece of work unless it is one, and an earlier version, if not NULL, the same.
 */
void wb_autosave_begin(wb_bench *bench, json_t *earlier);
/* Starts a save if one is due. */
void wb_autosave_work(wb_bench *bench);
/* The same without delay, before the bench turns to other work. */
void wb_autosave_now(wb_bench *bench);
/* Saves, and waits for that. */
void wb_autosave_close(wb_bench *bench);
/* "" until there is work, then "saving", "saved" or "failed". */
const char *wb_autosave_state(const wb_bench *bench);

/* [{"work", "title", "origin", "time", "summary"}], the latest first. */
json_t *wb_autosave_list(void);
/* Release the source with cmb_source_free(). */
bool wb_autosave_read(cmb_source *snapshot, int64_t work, cmb_diags *diags);

#endif
