/* Time travel: checkpoints of the whole state, and a journal of the changes made between them.
 *
 * After going back, running forward replays the journal, and script handlers stay silent until the
 * latest tick that was reached before. A change made in the past starts a new future instead. */
#ifndef CMB_RUN_HISTORY_H
#define CMB_RUN_HISTORY_H

#include "run/checkpoint.h"

#define CMB_DEFAULT_HISTORY_BYTES ((size_t)128 << 20)

/* Keeps history from the present tick on, which costs one copy of the state now. Past `bytes` (0: the
 * default) checkpoints grow sparser, and then the oldest ticks are forgotten. Calling again sets `bytes`. */
void cmb_sim_keep_history(cmb_sim *sim, size_t bytes);
/* The earliest tick that can be gone back to. */
int64_t cmb_sim_earliest_tick(const cmb_sim *sim);
/* The latest tick reached. */
int64_t cmb_sim_latest_tick(const cmb_sim *sim);
size_t cmb_sim_history_bytes(const cmb_sim *sim);
/* Arrives with every change that was made at that tick in place. Observers are not called, and stop
 * conditions do not stop it. */
bool cmb_sim_go_to(cmb_sim *sim, int64_t tick, cmb_diags *diags);
/* Undoes whatever was done since the checkpoint, or does it again. The ticks before it stay within reach if
 * it lies in the history, which otherwise starts afresh. Takes the checkpoint, which must have a shape. */
bool cmb_sim_return_to(cmb_sim *sim, cmb_checkpoint *checkpoint, cmb_diags *diags);

/* For a front end that must not stall. From now on, a checkpoint that would take longer than this is left to
 * it. */
void cmb_history_limit_stalls(cmb_sim *sim, double seconds);
/* True if such a one is due. The caller then has the present state captured elsewhere, while the run goes on.
 */
bool cmb_history_begin_checkpoint(cmb_sim *sim);
/* Takes that state, or NULL if there is none. It is dropped if the past has changed meanwhile. */
void cmb_history_end_checkpoint(cmb_sim *sim, cmb_state *state);

/* The rest is for the simulation itself. Each does nothing unless history is kept. */

typedef enum cmb_change_kind {
    CMB_CHANGE_EDIT,
    CMB_CHANGE_PRESS,
    CMB_CHANGE_CELLS,
    CMB_CHANGE_LOAD,
    CMB_CHANGE_STOP,
    CMB_CHANGE_START,
    CMB_CHANGE_RESTART,
    /* These two are recorded after they act; all others before. */
    CMB_CHANGE_RESHAPE,
    CMB_CHANGE_RETURN,
} cmb_change_kind;

/* Recording copies what `states` and `board` point to. */
typedef struct cmb_change {
    cmb_change_kind kind;
    int64_t tick; /* filled in by recording */
    union {
        struct {
            cmb_site site;
            const cmb_settings *settings;
        };
        cmb_press press;
        struct {
            cmb_rect area;
            const uint8_t *states;
        };
        const cmb_board *board;
        struct cmb_shape *shape;    /* filled in by recording */
        cmb_checkpoint *checkpoint; /* the journal takes it */
    };
} cmb_change;

void cmb_history_record(cmb_sim *sim, cmb_change change);
/* Whether the next tick was computed before, so that handlers have had their say. */
bool cmb_history_replaying(const cmb_sim *sim);
/* The next tick at which cmb_history_arrive() has work, or CMB_NEVER. */
int64_t cmb_history_next(const cmb_sim *sim);
/* Replays the changes of the present tick, or takes a checkpoint if one is due. */
bool cmb_history_arrive(cmb_sim *sim, double seconds_run, cmb_diags *diags);
void cmb_history_free(cmb_sim *sim);

#endif
