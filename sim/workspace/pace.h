/* Runs a simulation against the clock, in batches short enough for its viewer to hear keys and requests. */
#ifndef CMB_WORKSPACE_PACE_H
#define CMB_WORKSPACE_PACE_H

#include "workspace/workspace.h"

/* Speeds are in steps a second; see cmb_workspace_period(). */
#define CMB_FASTEST ((int64_t)1 << 30)

typedef struct cmb_pace {
    int64_t speed;
    int64_t batch; /* the most steps to take at a time */
    double owed;   /* steps that are due */
    double paced_at;
} cmb_pace;

/* Slow enough to follow a pattern, or else the game's own. */
int64_t cmb_usual_speed(const cmb_workspace *workspace);
/* Counts from now, as after a pause. */
void cmb_pace_restart(cmb_pace *pace);
/* Runs the steps that are due, but not past the tick `end`. */
cmb_outcome cmb_pace_run(cmb_pace *pace, cmb_workspace *workspace, int64_t end, cmb_diags *diags);
/* The seconds until the next step is due. */
double cmb_pace_wait(const cmb_pace *pace);

#endif
