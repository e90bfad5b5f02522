/* What a unit's output depends on: a walk back from the steps that emit it. */
#include "circuit/lowered.h"

/* For which signals a step's result matters. The wider need covers the narrower. */
typedef enum need { UNNEEDED, FOR_OUTPUT_SIGNAL, FOR_ALL_SIGNALS } need;

static need need_of_result(const cmb_step *step, cmb_signal output, need by_later_steps)
{
    if (output != CMB_SIGNAL_EACH && !cmb_step_emits(step))
        return by_later_steps;
    if (output == CMB_SIGNAL_EACH || output == step->signal || step->primitive == CMB_STEP_TRANSFER)
        return FOR_ALL_SIGNALS;
    return step->signal == CMB_SIGNAL_EACH ? FOR_OUTPUT_SIGNAL : UNNEEDED;
}

static need need_of_operands(const cmb_step *step, need own)
{
    bool keeps_signals_apart = step->primitive == CMB_STEP_CALCULATE || step->primitive == CMB_STEP_COMPARE ||
                               step->primitive == CMB_STEP_EMIT;

    return own == UNNEEDED || keeps_signals_apart ? own : FOR_ALL_SIGNALS;
}

static void add_reads(const cmb_step *step, cmb_signal each, cmb_reads *reads)
{
    bool tests_sign =
        (step->primitive == CMB_STEP_COMPARE || step->primitive == CMB_STEP_ANY) && cmb_value_is(step->b, 0);

    for (const cmb_value *it = step->values; it < step->values + CMB_COUNT(step->values); it++) {
        if (it->origin == CMB_FROM_WIRES && it->wires)
            CMB_PUSH(*reads, (cmb_read){it->per_signal ? each : it->signal, it->wires,
                                        tests_sign || it == &step->guard});
    }
}

bool cmb_lowered_reads(const cmb_lowered *form, cmb_signal output, cmb_reads *reads)
{
    const cmb_step *steps = form->steps.items;
    need *needs = cmb_alloc(form->steps.count, sizeof *needs);
    bool emitted = form->passes != 0;

    for (size_t i = form->steps.count; i-- > 0;) {
        needs[i] = need_of_operands(&steps[i], need_of_result(&steps[i], output, needs[i]));
        for (const cmb_value *it = steps[i].values; it < steps[i].values + CMB_COUNT(steps->values); it++) {
            if (it->origin == CMB_FROM_STEP)
                needs[it->step] = CMB_MAX(needs[it->step], needs[i]);
        }
    }
    reads->count = 0;
    for (int emitters = 1; emitters >= 0; emitters--) {
        for (size_t i = 0; i < form->steps.count; i++) {
            if (needs[i] != UNNEEDED && cmb_step_emits(&steps[i]) == emitters)
                add_reads(&steps[i], needs[i] == FOR_ALL_SIGNALS ? CMB_SIGNAL_EACH : output, reads);
        }
    }
    free(needs);
    CMB_EACH (const cmb_signal, named, form->named)
        emitted |= output == CMB_SIGNAL_EACH || output == *named;
    return emitted;
}
