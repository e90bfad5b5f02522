#include "workbench/keeper.h"

#include <signal.h>
#include <string.h>

#include "base/varint.h"
#include "run/history.h"

static const double LONGEST_STALL = 0.02;

static void capture(void *sim, cmb_text *result)
{
    cmb_state state;

    cmb_state_capture(&state, ((cmb_sim *)sim)->engine);
    cmb_put_unsigned(result, state.unit_count);
    cmb_put_unsigned(result, state.signals.count);
    CMB_EACH (const cmb_signal, signal, state.signals)
        cmb_put_unsigned(result, *signal);
    cmb_text_append(result, state.bytes.items, state.bytes.count);
}

static cmb_state state_of(const cmb_text *result)
{
    cmb_reader reader = cmb_reader_of(result->items, result->count);
    cmb_state state = {.unit_count = (size_t)cmb_read_unsigned(&reader, SIZE_MAX)};

    for (uint64_t left = cmb_read_unsigned(&reader, result->count); left > 0; left--)
        CMB_PUSH(state.signals, (cmb_signal)cmb_read_unsigned(&reader, UINT32_MAX));
    cmb_text_append(&state.bytes, reader.at, (size_t)(reader.end - reader.at));
    return state;
}

void wb_keeper_work(wb_child *keeper, cmb_sim *sim)
{
    cmb_text result = {0};

    cmb_history_limit_stalls(sim, LONGEST_STALL);
    if (!keeper->process && cmb_history_begin_checkpoint(sim))
        wb_child_start(keeper, capture, sim, NULL);
    if (!keeper->process || !wb_child_has_result(keeper))
        return;
    wb_child_read(keeper, &result);
    bool captured = wb_child_end(keeper);
    cmb_state state = captured ? state_of(&result) : (cmb_state){0};

    cmb_history_end_checkpoint(sim, captured ? &state : NULL);
    cmb_text_free(&result);
}

void wb_keeper_stop(wb_child *keeper)
{
    if (!keeper->process)
        return;
    kill(keeper->process, SIGKILL);
    wb_child_end(keeper);
}
