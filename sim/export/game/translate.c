/* Settings for another game version: each is translated exactly, or refused. */
#include <string.h>

#include "circuit/evaluate.h"
#include "circuit/game_needs.h"
#include "circuit/machines.h"
#include "export/game/exporter.h"
#include "read/blueprint/behavior.h"

enum { OLD_SLOTS = 20, SECTION_SLOTS = 1000, MOST_CONDITIONS = 256 };

static const cmb_condition always = {
    {CMB_SIGNAL_EVERYTHING, 0, CMB_BOTH_WIRES}, {.wires = CMB_BOTH_WIRES}, CMB_CMP_NE, false};

typedef struct translator {
    cmb_circuit *circuit;
    uint64_t game;
    bool old; /* the game is 1.1 */
    uint32_t unit;
    CMB_LIST(const cmb_settings *) pieces; /* units that together do what it did */
    cmb_reach reach;
    bool reach_tried;
    cmb_index groups;
    CMB_LIST(const cmb_section *) group_sections; /* the first of each */
    cmb_arena arena;
} translator;

/* The functions that give a string give NULL for success, and otherwise what the game lacks. */

static const char *unmet(const translator *t, const cmb_settings *settings)
{
    cmb_need need = cmb_settings_need(&t->circuit->signals, settings);

    return cmb_game_meets(t->game, need) ? NULL : need.feature;
}

static const char *emit(translator *t, const cmb_settings *settings)
{
    const char *lack = unmet(t, settings);

    if (!lack)
        CMB_PUSH(t->pieces, cmb_circuit_settings(t->circuit, settings));
    return lack;
}

typedef bool signal_test(const translator *t, cmb_signal candidate, const cmb_settings *settings);

/* Whether a signal that passes the test can reach the unit's input. */
static bool can_arrive(translator *t, signal_test *test, const cmb_settings *settings)
{
    if (!t->reach_tried)
        cmb_reach_solve(&t->reach, t->circuit);
    t->reach_tried = true;
    for (int slot = 0; t->reach.wires && slot < 2; slot++) {
        CMB_EACH (const cmb_signal, signal,
                  *cmb_reach_port(&t->reach, t->circuit->units.items[t->unit].in[slot])) {
            if (test(t, *signal, settings))
                return true;
        }
    }
    return !t->reach.wires;
}

static bool is_not_tested(const translator *t, cmb_signal signal, const cmb_settings *settings)
{
    (void)t;
    return signal != settings->decider.conditions.items->left.signal;
}

static bool follows_right_signal(const translator *t, cmb_signal signal, const cmb_settings *settings)
{
    return cmb_signal_precedes(&t->circuit->signals, settings->decider.conditions.items->right.signal,
                               signal);
}

/* Later games map more signals to colours. */
static bool loses_color(const translator *t, cmb_signal signal, const cmb_settings *settings)
{
    cmb_circuit built = *t->circuit;
    cmb_set alone = {&(cmb_entry){signal, 1}, 1, 1};
    cmb_inputs inputs = {.wires = {&alone, &alone}, .connected = true};

    built.game = t->game;
    return cmb_lamp_color(t->circuit, &settings->lamp, &inputs) !=
           cmb_lamp_color(&built, &settings->lamp, &inputs);
}

/* Whether it has one condition and one output, which read the same wires. */
static bool is_plain(const cmb_decider *decider)
{
    const cmb_condition *only = decider->conditions.items;

    return decider->conditions.count == 1 && decider->outputs.count == 1 && !decider->else_outputs.count &&
           decider->outputs.items->wires == only->left.wires &&
           (!only->right.signal || only->right.wires == only->left.wires);
}

static bool copies_other_than(cmb_decider_outputs outputs, cmb_signal tested)
{
    CMB_EACH (const cmb_decider_output, output, outputs) {
        if (output->copy && cmb_signal_is_named(output->signal) && output->signal != tested)
            return true;
    }
    return false;
}

/* 0.12 copies the count of the signal that it tests. So does `each`, if that is the only one there. */
static const char *leave_0_12(translator *t, cmb_settings *settings)
{
    cmb_decider *decider = &settings->decider;
    cmb_signal tested = decider->conditions.items->left.signal;

    if (!cmb_signal_is_named(tested) ||
        !(copies_other_than(decider->outputs, tested) || copies_other_than(decider->else_outputs, tested)))
        return NULL;
    if (!is_plain(decider) || can_arrive(t, is_not_tested, settings))
        return "0.12's copying of one signal's count to another";
    cmb_condition *each = cmb_arena_copy(&t->arena, decider->conditions.items, 1, sizeof *each);

    each->left.signal = CMB_SIGNAL_EACH;
    decider->conditions.items = each;
    return NULL;
}

/* 1.1's `anything` output is a signal that met the condition, as 2.0's is beside `each`. */
static const char *pick_by_each(translator *t, cmb_settings *settings)
{
    cmb_decider *decider = &settings->decider;
    cmb_condition test = decider->conditions.items[0], *all = cmb_arena_alloc(&t->arena, 3, sizeof *all);
    /* Unlike `anything`, `each` also compares the right-hand signal with itself. */
    bool passes_itself = test.right.signal && cmb_compare(test.comparator, 0, 0);
    const cmb_signal lefts[] = {CMB_SIGNAL_EACH, passes_itself ? CMB_SIGNAL_ANYTHING : 0,
                                test.left.signal == CMB_SIGNAL_EVERYTHING ? CMB_SIGNAL_EVERYTHING : 0};

    if (!is_plain(decider) || (passes_itself && can_arrive(t, follows_right_signal, settings)))
        return "1.1's 'anything' output, which must meet the condition";
    decider->conditions.items = all;
    decider->conditions.count = 0;
    for (size_t i = 0; i < CMB_COUNT(lefts); i++) {
        test.left.signal = lefts[i];
        test.and_previous = i > 0;
        if (lefts[i])
            all[decider->conditions.count++] = test;
    }
    return NULL;
}

/* An unset first signal switches an old decider off, and in 2.0 reads as 0. */
static void settle_unset(cmb_decider *decider)
{
    static const cmb_condition never = {
        {.wires = CMB_BOTH_WIRES}, {.wires = CMB_BOTH_WIRES}, CMB_CMP_LT, false};

    CMB_EACH (const cmb_condition, condition, decider->conditions) {
        if (!condition->left.signal &&
            (decider->conditions.count > 1 || decider->else_outputs.count || condition->right.signal ||
             cmb_compare(condition->comparator, 0, condition->right.constant))) {
            *decider = (cmb_decider){decider->era, {&never, 1}, .outputs = decider->outputs};
            return;
        }
    }
}

static bool has_anything_output(cmb_decider_outputs outputs)
{
    CMB_EACH (const cmb_decider_output, output, outputs) {
        if (output->signal == CMB_SIGNAL_ANYTHING)
            return true;
    }
    return false;
}

/* Rewrites an old decider where the game's rules would run it differently. */
static const char *change_era(translator *t, cmb_settings *settings)
{
    cmb_decider *decider = &settings->decider;
    cmb_era era = decider->era;

    if (era == CMB_ERA_2_0)
        return NULL;
    decider->era = cmb_era_of(t->game);
    if (!t->old)
        settle_unset(decider);
    if (decider->conditions.count == 0 || cmb_decider_uses_each(decider))
        return NULL;
    if (!cmb_signal_is_quantifier(decider->conditions.items->left.signal))
        return era == CMB_ERA_0_12 ? leave_0_12(t, settings) : NULL;
    return has_anything_output(decider->else_outputs) || (!t->old && has_anything_output(decider->outputs))
               ? pick_by_each(t, settings)
               : NULL;
}

static bool is_illegal(const cmb_condition *condition)
{
    return condition->comparator == CMB_CMP_INVALID || cmb_signal_is_quantifier(condition->right.signal);
}

static cmb_condition opposite(cmb_condition condition)
{
    static const cmb_comparator opposites[] = {
        [CMB_CMP_LT] = CMB_CMP_GE, [CMB_CMP_GT] = CMB_CMP_LE, [CMB_CMP_EQ] = CMB_CMP_NE,
        [CMB_CMP_GE] = CMB_CMP_LT, [CMB_CMP_LE] = CMB_CMP_GT, [CMB_CMP_NE] = CMB_CMP_EQ};

    if (is_illegal(&condition))
        return always;
    condition.comparator = opposites[condition.comparator];
    if (cmb_signal_is_quantifier(condition.left.signal))
        condition.left.signal = CMB_SIGNAL_ANYTHING + CMB_SIGNAL_EVERYTHING - condition.left.signal;
    return condition;
}

/* De Morgan: the opposite holds if one condition fails in each alternative, whichever that is. */
static bool negate(translator *t, cmb_decider *decider)
{
    const cmb_condition *conditions = decider->conditions.items;
    size_t count = decider->conditions.count, *starts = cmb_arena_alloc(&t->arena, count + 1, sizeof *starts);
    size_t groups = 0, choices = 1;

    if (count == 0) {
        decider->conditions.items = &always;
        decider->conditions.count = 1;
        return true;
    }
    for (size_t i = 0; i <= count; i++) {
        /* Even an illegal `each` says which signals are visited. */
        if (i < count && is_illegal(&conditions[i]) && cmb_condition_uses_each(&conditions[i]))
            return false;
        if (i == 0 || i == count || !conditions[i].and_previous)
            starts[groups++] = i;
    }
    groups--;
    for (size_t group = 0; group < groups && choices <= MOST_CONDITIONS; group++)
        choices *= starts[group + 1] - starts[group];
    if (choices * groups > MOST_CONDITIONS)
        return false;
    cmb_condition *negated = cmb_arena_alloc(&t->arena, choices * groups, sizeof *negated);

    for (size_t choice = 0; choice < choices; choice++) {
        for (size_t group = 0, rest = choice; group < groups; group++) {
            size_t size = starts[group + 1] - starts[group];

            negated[choice * groups + group] = opposite(conditions[starts[group] + rest % size]);
            negated[choice * groups + group].and_previous = group > 0;
            rest /= CMB_MAX(size, 1);
        }
    }
    decider->conditions.items = negated;
    decider->conditions.count = choices * groups;
    return true;
}

/* A 1.1 decider has one output, so each gets a decider of its own. */
static const char *emit_decider(translator *t, cmb_settings settings)
{
    cmb_decider_outputs outputs = settings.decider.outputs;
    const char *lack = NULL;

    if (!t->old)
        return emit(t, &settings);
    for (size_t i = 0; !lack && i < CMB_MAX(outputs.count, 1); i++) {
        cmb_decider_output output = outputs.count ? outputs.items[i] : (cmb_decider_output){0};

        if (!output.copy && output.constant == 0)
            output = (cmb_decider_output){.copy = true, .wires = CMB_BOTH_WIRES};
        if (!output.copy && cmb_signal_is_named(output.signal))
            output.wires = CMB_BOTH_WIRES;
        settings.decider.outputs = (cmb_decider_outputs){&output, 1};
        lack = emit(t, &settings);
    }
    return lack;
}

static const char *translate_decider(translator *t, cmb_settings settings)
{
    const char *lack = change_era(t, &settings);
    cmb_decider_outputs otherwise = settings.decider.else_outputs;

    if (lack || otherwise.count == 0 || t->game >= CMB_GAME(2, 1, 0))
        return lack ? lack : emit_decider(t, settings);
    settings.decider.else_outputs.count = 0;
    lack = emit_decider(t, settings);
    settings.decider.outputs = otherwise;
    return lack ? lack : negate(t, &settings.decider) ? emit_decider(t, settings) : "else-outputs";
}

/* Whether the game would take the section's slots as they are. */
static bool has_valid_slots(const translator *t, const cmb_section *section)
{
    cmb_index seen = {0};
    bool valid = true;

    CMB_EACH (const cmb_slot, slot, section->slots) {
        int64_t place = -slot->index, signal = slot->signal;
        size_t before = seen.keys.count;

        valid &= slot->index >= 1 && slot->index <= (t->old ? OLD_SLOTS : SECTION_SLOTS) &&
                 cmb_index_add(&seen, &place, sizeof place) == before &&
                 (t->old || cmb_index_add(&seen, &signal, sizeof signal) == before + 1);
    }
    cmb_index_free(&seen);
    return valid;
}

/* The game gives all sections of one group the same slots. */
static bool agrees_with_group(translator *t, const cmb_section *section)
{
    if (!section->group)
        return true;
    uint32_t group = cmb_index_add(&t->groups, section->group, strlen(section->group));

    if (group >= t->group_sections.count)
        CMB_PUSH(t->group_sections, section);
    const cmb_section *first = t->group_sections.items[group];

    return first->slots.count == section->slots.count &&
           (first->slots.count == 0 ||
            memcmp(first->slots.items, section->slots.items, first->slots.count * sizeof(cmb_slot)) == 0);
}

static bool constant_fits(translator *t, const cmb_settings *settings)
{
    cmb_settings wrapping = *settings;

    CMB_EACH (const cmb_section, section, settings->constant.sections) {
        if (!has_valid_slots(t, section) || !agrees_with_group(t, section))
            return false;
    }
    wrapping.constant.saturates = false;
    return !unmet(t, settings) && cmb_set_equal(&settings->constant.total,
                                                &cmb_circuit_settings(t->circuit, &wrapping)->constant.total);
}

/* What does not fit is written as its total: in several sections, or for 1.1 several combinators. */
static const char *translate_constant(translator *t, cmb_settings settings)
{
    cmb_set total = {0};
    size_t most = t->old ? OLD_SLOTS : SECTION_SLOTS,
           count = (settings.constant.total.count + most - 1) / most;

    if (constant_fits(t, &settings))
        return emit(t, &settings);
    cmb_section *sections = cmb_arena_alloc(&t->arena, count, sizeof *sections);
    cmb_slot *slots = cmb_arena_alloc(&t->arena, settings.constant.total.count, sizeof *slots);

    cmb_set_copy(&total, &settings.constant.total);
    cmb_set_sort_for_display(&total, &t->circuit->signals);
    for (size_t i = 0; i < total.count; i++) {
        slots[i] = (cmb_slot){total.items[i].signal, total.items[i].value, (int32_t)(i % most) + 1};
        sections[i / most] =
            (cmb_section){{slots + i - i % most, i % most + 1}, .multiplier = 1, .active = true};
    }
    cmb_set_free(&total);
    const char *lack = NULL;

    for (size_t i = 0; !lack && i < (t->old ? CMB_MAX(count, 1) : 1); i++) {
        settings.constant =
            (cmb_constant){{sections + i, t->old ? count > 0 : count}, .on = settings.constant.on};
        lack = emit(t, &settings);
    }
    return lack;
}

/* A lamp or panel has one choice of wires for all that it reads. */
static const char *wires_apart(const translator *t, const cmb_condition *condition, cmb_wire_mask wires)
{
    const cmb_port *in = t->circuit->units.items[t->unit].in;
    cmb_wire_mask others =
        (condition->left.wires ^ wires) | (condition->right.signal ? condition->right.wires ^ wires : 0);

    if (!condition->left.signal) /* it is never met */
        return NULL;
    if ((others & CMB_FIRST_WIRE && in[0].wire != CMB_NONE) ||
        (others & CMB_SECOND_WIRE && in[1].wire != CMB_NONE))
        return "a choice of wires for each signal of a lamp or panel";
    return NULL;
}

static const char *translate_panel(translator *t, const cmb_settings *settings)
{
    const char *lack = NULL;

    CMB_EACH (const cmb_message, message, settings->panel.messages)
        lack =
            lack ? lack
                 : wires_apart(t, &message->condition, settings->panel.messages.items->condition.left.wires);
    return lack ? lack : emit(t, settings);
}

static const char *translate_lamp(translator *t, cmb_settings settings)
{
    if (t->old && settings.lamp.color_mode == CMB_COLORS_MAPPED && can_arrive(t, loses_color, &settings))
        return "colours for the grey and black signals";
    if (t->old && !settings.lamp.conditional) {
        cmb_wire_mask wires = settings.lamp.condition.left.wires;

        settings.lamp.conditional = true;
        settings.lamp.condition = always;
        settings.lamp.condition.left.wires = settings.lamp.color_mode ? wires : CMB_BOTH_WIRES;
    }
    /* A condition lights a lamp by day too. */
    settings.lamp.always_on &= !t->old || !cmb_unit_has_input(&t->circuit->units.items[t->unit]);
    const char *lack = settings.lamp.conditional
                           ? wires_apart(t, &settings.lamp.condition, settings.lamp.condition.left.wires)
                           : NULL;

    return lack ? lack : emit(t, &settings);
}

static const char *translate(translator *t, const cmb_settings *settings)
{
    const cmb_port *in = t->circuit->units.items[t->unit].in;

    /* To leave out a wire that is not there is no choice at all. */
    if (t->old || (settings->kind == CMB_DECIDER && settings->decider.era != CMB_ERA_2_0) ||
        (t->game < CMB_GAME(2, 1, 0) && !cmb_kind_is_combinator(settings->kind))) {
        const cmb_wire_mask change[] = {0, in[1].wire == CMB_NONE ? CMB_BOTH_WIRES : CMB_FIRST_WIRE,
                                        in[0].wire == CMB_NONE ? CMB_BOTH_WIRES : CMB_SECOND_WIRE,
                                        CMB_BOTH_WIRES};

        settings = cmb_settings_map_wires(t->circuit, settings, change);
    }
    t->pieces.count = 0;
    switch (settings->kind) {
    case CMB_DECIDER: return translate_decider(t, *settings);
    case CMB_CONSTANT:
    case CMB_BUTTON: return translate_constant(t, *settings);
    case CMB_LAMP: return translate_lamp(t, *settings);
    case CMB_PANEL: return translate_panel(t, settings);
    default: return emit(t, settings);
    }
}

static void add_pieces(translator *t)
{
    t->circuit->units.items[t->unit].settings = t->pieces.items[0];
    for (size_t i = 1; i < t->pieces.count; i++) {
        cmb_unit whole = t->circuit->units.items[t->unit];
        cmb_unit *piece = cmb_circuit_add_unit(t->circuit, t->pieces.items[i], 0);

        memcpy(piece->in, whole.in, sizeof whole.in);
        memcpy(piece->out, whole.out, sizeof whole.out);
        piece->cell = whole.cell;
        piece->name = whole.name;
        piece->prototype = whole.prototype;
    }
}

/* A hold form is shared out among the pieces that the unit has become, from `first_piece` on. Where it does
 * not fit them it is left as it was, since only a set-up script needs it. */
static void translate_hold_form(translator *t, size_t first_piece)
{
    cmb_circuit *circuit = t->circuit;
    const cmb_settings *const *held = circuit->units.items[t->unit].held;
    size_t count = 1 + circuit->units.count - first_piece, states = (size_t)circuit->cell.states;
    const cmb_settings **forms = cmb_arena_alloc(&circuit->arena, count * states, sizeof *forms);

    for (size_t state = 0; state < states; state++) {
        const cmb_settings *idle = cmb_circuit_settings(circuit, &(cmb_settings){.kind = held[state]->kind});
        bool fits = !translate(t, held[state]) && t->pieces.count <= count;

        for (size_t i = 0; i < count; i++)
            forms[i * states + state] = fits && i < t->pieces.count ? t->pieces.items[i]
                                        : i                         ? idle
                                                                    : held[state];
    }
    for (size_t i = 0; i < count; i++)
        circuit->units.items[i ? first_piece + i - 1 : t->unit].held = forms + i * states;
}

/* A blueprint holds no items, so a full chest becomes a constant combinator. */
static void replace_chest(translator *t, cmb_unit *unit)
{
    cmb_settings constant = *unit->settings;

    constant.kind = CMB_CONSTANT;
    unit->settings = cmb_circuit_settings(t->circuit, &constant);
    unit->prototype = cmb_kind_prototype(CMB_CONSTANT);
    unit->in[0] = unit->in[1] = CMB_NO_PORT;
    unit->extra = NULL;
    unit->held = NULL;
}

bool cmb_translate_units(cmb_circuit *circuit, uint64_t game, cmb_diags *diags)
{
    translator t = {.circuit = circuit, .game = game, .old = cmb_era_of(game) != CMB_ERA_2_0};
    size_t count = circuit->units.count, chests = 0;
    const char *lack = NULL;

    for (; t.unit < count && !lack; t.unit++) {
        cmb_unit *unit = &circuit->units.items[t.unit];
        size_t first_piece = circuit->units.count;

        if (unit->settings->kind == CMB_CHEST && unit->settings->constant.total.count &&
            cmb_chest_wires(circuit, unit)) {
            replace_chest(&t, unit);
            chests++;
        }
        lack = translate(&t, unit->settings);
        if (lack) {
            cmb_refuse_unit(diags, circuit, t.unit, game, lack);
            continue;
        }
        add_pieces(&t);
        if (circuit->units.items[t.unit].held)
            translate_hold_form(&t, first_piece);
    }
    if (chests && !lack)
        cmb_note(diags, "a blueprint holds no items, so full chests have become constant combinators");
    free(t.pieces.items);
    free(t.group_sections.items);
    cmb_index_free(&t.groups);
    cmb_reach_free(&t.reach);
    cmb_arena_free(&t.arena);
    return !lack;
}
