#include "workbench/undo.h"

#include "base/limits.h"
#include "workbench/bench.h"

/* A workspace's circuit and engine are reckoned at this many times what its history takes. */
enum { WORKSPACE_WEIGHT = 3, UNIT_BYTES = 512 };

wb_step wb_step_before_edit(wb_bench *bench, const char *name)
{
    cmb_shape *shape = cmb_shape_of(bench->workspace->circuit);
    wb_step step = {.name = name};

    cmb_checkpoint_take(&step.checkpoint, bench->workspace->sim, shape);
    cmb_shape_release(shape);
    return step;
}

void wb_step_free(wb_step *step)
{
    json_decref(step->design);
    cmb_workspace_close(step->workspace);
    cmb_checkpoint_free(&step->checkpoint);
    free(step->dabs.items);
    *step = (wb_step){0};
}

static size_t bytes_of(const wb_step *step)
{
    if (step->workspace)
        return WORKSPACE_WEIGHT * cmb_sim_history_bytes(step->workspace->sim) +
               UNIT_BYTES * step->workspace->circuit->units.count;
    if (step->design)
        return json_string_length(json_object_get(step->design, "netlist"));
    if (step->dabs.items)
        return step->dabs.capacity * sizeof(wb_dab);
    return cmb_checkpoint_bytes(&step->checkpoint) + cmb_shape_bytes(step->checkpoint.shape);
}

static void forget_oldest(wb_undo *undo)
{
    size_t kept = 1, bytes = 0, count = undo->steps.count;

    while (kept < CMB_MIN(count, CMB_LIMIT_UNDO_STEPS) &&
           (bytes += bytes_of(&undo->steps.items[count - 1 - kept])) <= CMB_LIMIT_UNDO_BYTES)
        kept++;
    for (size_t i = 0; i < count - kept; i++)
        wb_step_free(&undo->steps.items[i]);
    memmove(undo->steps.items, undo->steps.items + count - kept, kept * sizeof(wb_step));
    undo->done = undo->steps.count = kept;
}

bool wb_undo_can_merge(const wb_bench *bench, const char *name)
{
    const wb_step *last = wb_undo_next(&bench->undo, false);

    return last && !wb_undo_next(&bench->undo, true) && strcmp(last->name, name) == 0;
}

void wb_undo_push(wb_bench *bench, wb_step *step)
{
    wb_undo *undo = &bench->undo;

    undo->changes++;
    if (!step->name)
        return;
    while (undo->steps.count > undo->done)
        wb_step_free(&undo->steps.items[--undo->steps.count]);
    CMB_PUSH(undo->steps, *step);
    *step = (wb_step){0};
    forget_oldest(undo);
}

wb_step *wb_undo_next(const wb_undo *undo, bool redo)
{
    if (undo->done == (redo ? undo->steps.count : 0))
        return NULL;
    return &undo->steps.items[undo->done - !redo];
}

static bool swap_edit(wb_bench *bench, wb_step *step, cmb_diags *diags)
{
    cmb_sim *sim = bench->workspace->sim;
    cmb_checkpoint wanted = step->checkpoint;

    if (step->dabs.items)
        return cmb_sim_finish_generation(sim, diags) && wb_dabs_swap(&step->dabs, sim, false, diags);
    *step = wb_step_before_edit(bench, step->name);
    return cmb_sim_return_to(sim, &wanted, diags);
}

bool wb_undo_take(wb_bench *bench, bool redo, cmb_diags *diags)
{
    wb_step *step = wb_undo_next(&bench->undo, redo);
    cmb_sim *sim = bench->workspace->sim;
    bool taken = true;

    if (!step)
        return true;
    wb_bench_play(bench, false);
    if (step->dabs.items && step->tick >= cmb_sim_earliest_tick(sim) &&
        !cmb_sim_go_to(sim, step->tick, diags))
        return false;
    if (step->design)
        wb_bench_swap(bench, step);
    else
        taken = swap_edit(bench, step, diags);
    wb_waves_attach(&bench->waves, bench->workspace->sim);
    bench->undo.done = redo ? bench->undo.done + 1 : bench->undo.done - 1;
    bench->undo.changes++;
    return taken;
}

void wb_undo_free(wb_undo *undo)
{
    CMB_EACH (wb_step, step, undo->steps)
        wb_step_free(step);
    free(undo->steps.items);
}
