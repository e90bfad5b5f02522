/* Names of modes, and which settings the game allows. */
#include "circuit/settings.h"

#include <string.h>

#define X(id, name) name,
static const char *const selector_mode_names[] = {CMB_SELECTOR_MODES(X)};
#undef X

const char *cmb_selector_mode_name(cmb_selector_mode mode)
{
    return selector_mode_names[mode];
}

cmb_selector_mode cmb_selector_mode_parse(const char *name)
{
    cmb_selector_mode mode = CMB_SELECT_INDEX;

    while (mode != CMB_SELECT_INVALID && strcmp(name, selector_mode_names[mode]) != 0)
        mode++;
    return mode;
}

bool cmb_decider_uses_each(const cmb_decider *decider)
{
    CMB_EACH (const cmb_condition, condition, decider->conditions) {
        if (cmb_condition_uses_each(condition))
            return true;
    }
    return false;
}

static const char *arithmetic_problem(const cmb_arithmetic *unit)
{
    if (unit->op == CMB_OP_INVALID)
        return "the game has no such operation";
    if (cmb_signal_is_quantifier(unit->left.signal) || cmb_signal_is_quantifier(unit->right.signal) ||
        cmb_signal_is_quantifier(unit->output))
        return "an arithmetic combinator cannot use 'anything' or 'everything'";
    if (unit->output == CMB_SIGNAL_EACH && unit->left.signal != CMB_SIGNAL_EACH &&
        unit->right.signal != CMB_SIGNAL_EACH)
        return "'each' can be the output only when it is an operand";
    return NULL;
}

static const char *condition_problem(const cmb_condition *condition, bool allows_each)
{
    if (condition->comparator == CMB_CMP_INVALID)
        return "the game has no such comparator";
    if (cmb_signal_is_quantifier(condition->right.signal))
        return "'anything' and 'everything' cannot be on the right of a comparison";
    if (!allows_each && cmb_condition_uses_each(condition))
        return "only a combinator's condition can use 'each'";
    return NULL;
}

static const char *outputs_problem(const cmb_decider_outputs *outputs, bool uses_each)
{
    CMB_EACH (const cmb_decider_output, output, *outputs) {
        if (output->signal == CMB_SIGNAL_EACH && !uses_each)
            return "'each' can be an output only when a condition uses it";
        if (output->signal == CMB_SIGNAL_EVERYTHING && uses_each)
            return "'everything' cannot be an output when a condition uses 'each'";
    }
    return NULL;
}

static const char *decider_problem(const cmb_decider *unit)
{
    bool uses_each = cmb_decider_uses_each(unit);
    const char *problem = outputs_problem(&unit->outputs, uses_each);

    CMB_EACH (const cmb_condition, condition, unit->conditions)
        problem = problem ? problem : condition_problem(condition, true);
    return problem ? problem : outputs_problem(&unit->else_outputs, uses_each);
}

static const char *selector_problem(const cmb_selector *unit)
{
    bool transfers_each = unit->mode == CMB_SELECT_QUALITY_TRANSFER && unit->outputs[0] == CMB_SIGNAL_EACH;

    if (unit->mode == CMB_SELECT_INVALID)
        return "the game has no such selector mode";
    if (unit->comparator == CMB_CMP_INVALID)
        return "the game has no such comparator";
    if (cmb_signal_is_wildcard(unit->input) ||
        (cmb_signal_is_wildcard(unit->outputs[0]) && !transfers_each) ||
        cmb_signal_is_wildcard(unit->outputs[1]) || cmb_signal_is_wildcard(unit->outputs[2]))
        return "this selector setting needs a plain signal, not a wildcard";
    return NULL;
}

static const char *constant_problem(const cmb_constant *unit)
{
    CMB_EACH (const cmb_section, section, unit->sections) {
        CMB_EACH (const cmb_slot, slot, section->slots) {
            if (cmb_signal_is_wildcard(slot->signal))
                return "a wildcard cannot travel on a wire";
        }
    }
    return NULL;
}

static const char *panel_problem(const cmb_panel *unit)
{
    const char *problem = NULL;

    CMB_EACH (const cmb_message, message, unit->messages)
        problem = problem ? problem : condition_problem(&message->condition, false);
    return problem;
}

static const char *machine_problem(const cmb_machine *unit)
{
    const char *problem = NULL;

    CMB_EACH (const cmb_duty, duty, unit->duties) {
        if (cmb_signal_is_wildcard(duty->signal))
            return "this setting of a machine needs a plain signal, not a wildcard";
        problem = problem ? problem : condition_problem(&duty->condition, false);
    }
    return problem;
}

const char *cmb_settings_problem(const cmb_settings *settings)
{
    switch (settings->kind) {
    case CMB_ARITHMETIC: return arithmetic_problem(&settings->arithmetic);
    case CMB_DECIDER: return decider_problem(&settings->decider);
    case CMB_SELECTOR: return selector_problem(&settings->selector);
    case CMB_CONSTANT:
    case CMB_BUTTON:
    case CMB_READING:
    case CMB_CHEST: return constant_problem(&settings->constant);
    case CMB_LAMP: return condition_problem(&settings->lamp.condition, false);
    case CMB_PANEL: return panel_problem(&settings->panel);
    case CMB_MACHINE: return machine_problem(&settings->machine);
    default: return NULL;
    }
}
