/* Settings for another game version: each is translated exactly, or refused. */
#include <string.h>

#include "circuit/entity_facts.h"
#include "circuit/machines.h"
#include "export/game/exporter.h"
#include "read/blueprint/behavior.h"

enum { OLD_SLOTS = 20, SECTION_SLOTS = 1000, MOST_CONDITIONS = 256 };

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

static const char *emit(translator *t, const cmb_settings *settings)
{
    CMB_PUSH(t->pieces, cmb_circuit_settings(t->circuit, settings));
    return NULL;
}

/* Whether some other signal can reach the unit's input: any, or only one that is later in the order. */
static bool has_rival(translator *t, cmb_signal signal, bool later)
{
    if (!t->reach_tried)
        cmb_reach_solve(&t->reach, t->circuit);
    t->reach_tried = true;
    for (int slot = 0; t->reach.wires && slot < 2; slot++) {
        CMB_EACH (const cmb_signal, other,
                  *cmb_reach_port(&t->reach, t->circuit->units.items[t->unit].in[slot])) {
            if (*other != signal && (!later || cmb_signal_precedes(&t->circuit->signals, signal, *other)))
                return true;
        }
    }
    return !t->reach.wires;
}

static void make_never(cmb_decider *decider)
{
    static const cmb_condition never = {
        {.wires = CMB_BOTH_WIRES}, {.wires = CMB_BOTH_WIRES}, CMB_CMP_LT, false};

    decider->conditions.items = &never;
    decider->conditions.count = 1;
}

static bool has_anything_output(const cmb_decider *decider)
{
    CMB_EACH (const cmb_decider_output, output, decider->outputs) {
        if (output->signal == CMB_SIGNAL_ANYTHING)
            return !cmb_decider_uses_each(decider) && decider->conditions.count &&
                   cmb_signal_is_quantifier(decider->conditions.items->left.signal);
    }
    return false;
}

/* 0.12 copies the count of the signal that it tests. So does `each`, if that is the only one there. */
static const char *leave_0_12(translator *t, cmb_decider *decider)
{
    const cmb_condition *first = decider->conditions.items;

    decider->era = CMB_ERA_1_1;
    CMB_EACH (const cmb_decider_output, output, decider->outputs) {
        if (!decider->conditions.count || !cmb_signal_is_named(first->left.signal) || !output->copy ||
            !cmb_signal_is_named(output->signal) || output->signal == first->left.signal)
            continue;
        if (decider->conditions.count > 1 || decider->outputs.count > 1 ||
            has_rival(t, first->left.signal, false))
            return "0.12's copying of one signal's count to another";
        cmb_condition *each = cmb_arena_copy(&t->arena, first, 1, sizeof *first);

        each->left.signal = CMB_SIGNAL_EACH;
        decider->conditions.items = each;
    }
    return NULL;
}

/* 1.1's `anything` output is a signal that met the condition, as 2.0's is beside `each`. */
static const char *pick_by_each(translator *t, cmb_decider *decider)
{
    cmb_condition *both = cmb_arena_alloc(&t->arena, 2, sizeof *both);

    both[0] = both[1] = decider->conditions.items[0];
    /* Unlike `anything`, `each` also compares the right-hand signal with itself. */
    bool passes_itself = both->right.signal && cmb_compare(both->comparator, 0, 0);

    if (decider->conditions.count > 1 || decider->outputs.count > 1 || decider->else_outputs.count ||
        (passes_itself && has_rival(t, both->right.signal, true)))
        return "1.1's 'anything' output, which leaves out the signal on the right";
    both[0].left.signal = CMB_SIGNAL_EACH;
    both[1].and_previous = true;
    decider->conditions.items = both;
    decider->conditions.count = passes_itself || both[1].left.signal == CMB_SIGNAL_EVERYTHING ? 2 : 1;
    return NULL;
}

/* An unset first signal switches a 1.1 decider off, and in 2.0 reads as 0. */
static bool unset_matters(const cmb_decider *decider)
{
    CMB_EACH (const cmb_condition, condition, decider->conditions) {
        if (!condition->left.signal &&
            (decider->conditions.count > 1 || decider->else_outputs.count || condition->right.signal ||
             cmb_compare(condition->comparator, 0, condition->right.constant)))
            return true;
    }
    return false;
}

static const char *change_era(translator *t, cmb_decider *decider)
{
    const char *lack = decider->era == CMB_ERA_0_12 ? leave_0_12(t, decider) : NULL;
    bool was_old = decider->era != CMB_ERA_2_0;

    decider->era = t->old ? CMB_ERA_1_1 : CMB_ERA_2_0;
    if (lack || was_old == t->old)
        return lack;
    if (t->old)
        return unset_matters(decider)         ? "an unset first signal that reads as 0"
               : has_anything_output(decider) ? "2.0's 'anything' output, which need not meet the condition"
                                              : NULL;
    if (unset_matters(decider)) {
        make_never(decider);
        decider->else_outputs.count = 0;
    }
    return has_anything_output(decider) ? pick_by_each(t, decider) : NULL;
}

static cmb_condition opposite(cmb_condition condition)
{
    static const cmb_comparator opposites[] = {
        [CMB_CMP_LT] = CMB_CMP_GE,          [CMB_CMP_GT] = CMB_CMP_LE, [CMB_CMP_EQ] = CMB_CMP_NE,
        [CMB_CMP_GE] = CMB_CMP_LT,          [CMB_CMP_LE] = CMB_CMP_GT, [CMB_CMP_NE] = CMB_CMP_EQ,
        [CMB_CMP_INVALID] = CMB_CMP_INVALID};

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

    for (size_t i = 0; i <= count; i++) {
        if (i == 0 || i == count || !conditions[i].and_previous)
            starts[groups++] = i;
    }
    groups--;
    for (size_t group = 0; group < groups && choices <= MOST_CONDITIONS; group++)
        choices *= starts[group + 1] - starts[group];
    if (count == 0 || choices * groups > MOST_CONDITIONS)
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

    if (!t->old)
        return emit(t, &settings);
    if (settings.decider.conditions.count > 1)
        return "several conditions in one decider";
    for (size_t i = 0; i < CMB_MAX(outputs.count, 1); i++) {
        cmb_decider_output output =
            outputs.count ? outputs.items[i] : (cmb_decider_output){.wires = CMB_BOTH_WIRES};

        if (!output.copy && output.constant == 0)
            output = (cmb_decider_output){.copy = true, .wires = CMB_BOTH_WIRES};
        if (!output.copy && cmb_signal_is_named(output.signal))
            output.wires = CMB_BOTH_WIRES;
        settings.decider.outputs = (cmb_decider_outputs){&output, 1};
        if (!cmb_settings_fit_form(&settings, CMB_ERA_1_1))
            return !output.copy && output.constant != 1
                       ? "an output value other than 1"
                       : "a choice of wires, a quality, or 'each' on the right";
        emit(t, &settings);
    }
    return NULL;
}

static const char *translate_decider(translator *t, cmb_settings settings)
{
    const char *lack = change_era(t, &settings.decider);
    cmb_decider_outputs otherwise = settings.decider.else_outputs;

    if (lack || otherwise.count == 0 || t->game >= CMB_GAME(2, 1, 0))
        return lack ? lack : emit_decider(t, settings);
    settings.decider.else_outputs.count = 0;
    lack = emit_decider(t, settings);
    settings.decider.outputs = otherwise;
    if (!lack && (!negate(t, &settings.decider) || (t->old && has_anything_output(&settings.decider))))
        return "else-outputs";
    return lack ? lack : emit_decider(t, settings);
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
    return cmb_settings_fit_form(settings, cmb_era_of(t->game)) &&
           cmb_set_equal(&settings->constant.total,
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
    for (size_t i = 0; i < (t->old ? CMB_MAX(count, 1) : 1); i++) {
        settings.constant =
            (cmb_constant){{sections + i, t->old ? count > 0 : count}, .on = settings.constant.on};
        if (!cmb_settings_fit_form(&settings, cmb_era_of(t->game)))
            return "qualities";
        emit(t, &settings);
    }
    return NULL;
}

static const char *translate_lamp(translator *t, cmb_settings settings)
{
    static const cmb_condition always = {
        {CMB_SIGNAL_EVERYTHING, 0, CMB_BOTH_WIRES}, {.wires = CMB_BOTH_WIRES}, CMB_CMP_NE, false};

    if (t->game < CMB_GAME(2, 1, 0) && settings.lamp.condition.left.wires != CMB_BOTH_WIRES)
        return "a lamp that reads only one wire";
    if (t->old && !settings.lamp.conditional) {
        settings.lamp.conditional = true;
        settings.lamp.condition = always;
    }
    return cmb_settings_fit_form(&settings, cmb_era_of(t->game)) ? emit(t, &settings)
                                                                 : "this lamp's colours or qualities";
}

static const char *translate(translator *t, const cmb_settings *settings)
{
    const cmb_port *in = t->circuit->units.items[t->unit].in;
    bool is_2_1 = t->game >= CMB_GAME(2, 1, 0);

    /* To leave out a wire that is not there is no choice at all. */
    if (t->old || (!is_2_1 && !cmb_kind_is_combinator(settings->kind))) {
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
    case CMB_ARITHMETIC:
        return cmb_settings_fit_form(settings, cmb_era_of(t->game))
                   ? emit(t, settings)
                   : "a choice of wires, a quality, or 'each' on both sides";
    case CMB_SELECTOR:
        if (t->old)
            return "selector combinators";
        if (!is_2_1 &&
            (settings->selector.mode == CMB_SELECT_TIME ||
             settings->selector.mode == CMB_SELECT_QUALITY_SELECT ||
             (settings->selector.mode == CMB_SELECT_INDEX && settings->selector.comparator != CMB_CMP_EQ)))
            return "this selector mode";
        return emit(t, settings);
    case CMB_PANEL:
        if (!is_2_1 && settings->panel.messages.count &&
            settings->panel.messages.items->condition.left.wires != CMB_BOTH_WIRES)
            return "a display panel that reads only one wire";
        return t->old ? "display panels" : emit(t, settings);
    default: return emit(t, settings);
    }
}

static const char *entity_lack(const translator *t, const cmb_unit *unit)
{
    if (t->old && unit->quality != CMB_NORMAL)
        return "qualities";
    return t->old && unit->direction % 2 ? "16 directions" : NULL;
}

static void add_pieces(translator *t)
{
    t->circuit->units.items[t->unit].settings = t->pieces.items[0];
    for (size_t i = 1; i < t->pieces.count; i++) {
        cmb_unit whole = t->circuit->units.items[t->unit];
        cmb_unit *piece = cmb_circuit_add_unit(t->circuit, t->pieces.items[i], 0);

        memcpy(piece->in, whole.in, sizeof whole.in);
        memcpy(piece->out, whole.out, sizeof whole.out);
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
        lack = entity_lack(&t, unit);
        lack = lack ? lack : translate(&t, unit->settings);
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
