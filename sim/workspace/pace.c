#include "workspace/pace.h"

#include <math.h>

#include "base/clock.h"

enum { CELL_SPEED = 15, GAME_SPEED = 60 };

static const double BATCH_SECONDS = 0.02;

int64_t cmb_usual_speed(const cmb_workspace *workspace)
{
    return cmb_circuit_is_cell(workspace->circuit) ? CELL_SPEED : GAME_SPEED;
}

void cmb_pace_restart(cmb_pace *pace)
{
    *pace = (cmb_pace){.speed = pace->speed, .batch = 1, .paced_at = cmb_seconds()};
}

cmb_outcome cmb_pace_run(cmb_pace *pace, cmb_workspace *workspace, int64_t end, cmb_diags *diags)
{
    double start = cmb_seconds();

    pace->owed = fmin(pace->owed + (start - pace->paced_at) * (double)pace->speed, (double)pace->batch + 1);
    pace->paced_at = start;
    int64_t steps = CMB_MIN((int64_t)pace->owed, pace->batch);

    if (steps == 0)
        return CMB_RAN;
    int64_t ticks = cmb_workspace_ticks_to(workspace, steps);
    cmb_outcome outcome = cmb_sim_run(workspace->sim, CMB_MIN(ticks, end - workspace->sim->tick), diags);

    pace->owed -= (double)steps;
    if (cmb_seconds() - start > BATCH_SECONDS)
        pace->batch = CMB_MAX(steps / 2, 1);
    else if (steps == pace->batch)
        pace->batch = CMB_MIN(2 * steps, CMB_FASTEST);
    return outcome;
}

double cmb_pace_wait(const cmb_pace *pace)
{
    return fmax((1 - pace->owed) / (double)pace->speed - (cmb_seconds() - pace->paced_at), 0);
}
