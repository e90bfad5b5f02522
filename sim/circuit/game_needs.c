/* The versions are those of the game's changelog. */
#include "circuit/game_needs.h"

#include <inttypes.h>

#include "circuit/entity_facts.h"
#include "circuit/machines.h"

#define PATCHES (CMB_GAME(0, 1, 0) - 1)

typedef struct survey {
    const cmb_signals *signals; /* NULL to ignore signals' types */
    cmb_need need;
} survey;

static void note(survey *s, bool used, uint64_t game, const char *feature)
{
    if (used && game > s->need.game)
        s->need = (cmb_need){game, feature};
}

static void note_member(void *context, const cmb_member *member, void *at)
{
    survey *s = context;
    cmb_operand it =
        member->type == CMB_MEMBER_OPERAND ? *(cmb_operand *)at : (cmb_operand){.wires = CMB_BOTH_WIRES};

    if (member->type == CMB_MEMBER_SIGNAL)
        it.signal = *(cmb_signal *)at;
    note(s, cmb_signal_quality(it.signal) != CMB_NORMAL, CMB_GAME_2, "signals with a quality");
    note(s, s->signals && cmb_signal_prototype(s->signals, it.signal)->type > CMB_TYPE_VIRTUAL, CMB_GAME_2,
         "signals that are not items, fluids or virtual");
    note(s,
         member->type == CMB_MEMBER_WIRES ? *(cmb_wire_mask *)at != CMB_BOTH_WIRES
                                          : it.signal && it.wires != CMB_BOTH_WIRES,
         CMB_GAME_2, "a choice of wires");
}

static void note_condition(survey *s, const cmb_condition *condition)
{
    cmb_comparator comparator = condition->comparator;

    note(s, comparator == CMB_CMP_GE || comparator == CMB_CMP_LE || comparator == CMB_CMP_NE,
         CMB_GAME(0, 15, 0), "comparisons other than <, > and =");
    note(s, condition->right.signal == CMB_SIGNAL_EACH, CMB_GAME_2, "'each' on the right of a comparison");
}

static void note_arithmetic(survey *s, const cmb_arithmetic *unit)
{
    bool each_on_right = unit->right.signal == CMB_SIGNAL_EACH;

    note(s, unit->op >= CMB_OP_MOD && unit->op != CMB_OP_INVALID, CMB_GAME(0, 15, 0),
         "operations other than +, -, * and /");
    note(s, !unit->left.signal && unit->left.constant, CMB_GAME(0, 16, 0), "a constant as the left operand");
    note(s, each_on_right, CMB_GAME(1, 1, 0), "'each' as the right operand");
    note(s, each_on_right && unit->left.signal == CMB_SIGNAL_EACH, CMB_GAME_2, "'each' on both sides");
}

static void note_decider(survey *s, const cmb_decider *unit)
{
    note(s, unit->conditions.count > 1, CMB_GAME_2, "several conditions in one decider");
    note(s, unit->outputs.count > 1, CMB_GAME_2, "several outputs in one decider");
    note(s, unit->else_outputs.count, CMB_GAME(2, 1, 9), "else-outputs");
    CMB_EACH (const cmb_condition, condition, unit->conditions)
        note_condition(s, condition);
    CMB_EACH (const cmb_decider_output, output, unit->outputs) {
        note(s, output->signal == CMB_SIGNAL_ANYTHING, CMB_GAME(1, 1, 13), "'anything' as an output");
        /* Players can edit it only from 2.0.36, but earlier blueprints already hold it. */
        note(s, !output->copy && output->constant != 1, CMB_GAME_2, "an output value other than 1");
    }
}

static void note_selector(survey *s, const cmb_selector *unit)
{
    note(s, true, CMB_GAME_2, "selector combinators");
    note(s, unit->mode == CMB_SELECT_TIME, CMB_GAME(2, 1, 7), "the selector mode 'time'");
    note(s, unit->mode == CMB_SELECT_QUALITY_SELECT, CMB_GAME(2, 1, 21),
         "the selector mode 'quality-select'");
    note(s, unit->mode == CMB_SELECT_INDEX && unit->comparator != CMB_CMP_EQ, CMB_GAME(2, 1, 21),
         "a comparator for the selector's index");
}

static void note_sections(survey *s, const cmb_constant *unit)
{
    CMB_EACH (const cmb_section, section, unit->sections) {
        CMB_EACH (const cmb_slot, slot, section->slots) {
            note(s, section != unit->sections.items || !section->active || section->multiplier != 1,
                 CMB_GAME_2, "sections of slots");
            note(s, section->multiplier < 0, CMB_GAME(2, 0, 18), "a negative multiplier");
        }
    }
}

/* A lamp's or a panel's. */
static void note_enable_condition(survey *s, const cmb_condition *condition, bool reads_colors)
{
    note_condition(s, condition);
    note(s, (condition->left.signal || reads_colors) && condition->left.wires != CMB_BOTH_WIRES,
         CMB_GAME(2, 1, 7), "a choice of wires for a lamp or panel");
}

static void note_lamp(survey *s, const cmb_lamp *lamp)
{
    note_enable_condition(s, &lamp->condition, lamp->color_mode != CMB_COLORS_OFF);
    note(s, lamp->color_mode != CMB_COLORS_OFF, CMB_GAME(0, 13, 0), "coloured lamps");
    note(s, lamp->color_mode > CMB_COLORS_MAPPED, CMB_GAME_2, "packed colours and colour components");
    note(s, lamp->color != CMB_LAMP_WHITE, CMB_GAME_2, "a lamp's own colour");
}

/* Whatever decides the shape of the JSON. */
static void note_form(survey *s, const cmb_settings *settings)
{
    if (settings->kind == CMB_ARITHMETIC) {
        note_arithmetic(s, &settings->arithmetic);
    } else if (settings->kind == CMB_DECIDER) {
        note_decider(s, &settings->decider);
    } else if (settings->kind == CMB_SELECTOR) {
        note_selector(s, &settings->selector);
    } else if (cmb_kind_is_source(settings->kind)) {
        note_sections(s, &settings->constant);
    } else if (settings->kind == CMB_LAMP) {
        note_lamp(s, &settings->lamp);
    } else if (settings->kind == CMB_MACHINE) {
        note(s, (settings->machine.reads & settings->machine.emits) != CMB_BOTH_WIRES, CMB_GAME(2, 1, 7),
             "a machine's choice of wires ('input_networks', 'output_networks')");
    } else if (settings->kind == CMB_PANEL) {
        note(s, true, CMB_GAME_2, "display panels");
        CMB_EACH (const cmb_message, message, settings->panel.messages)
            note_enable_condition(s, &message->condition, false);
    }
    cmb_settings_visit(settings, note_member, s);
}

bool cmb_settings_fit_form(const cmb_settings *settings, cmb_era form)
{
    survey s = {0};

    note_form(&s, settings);
    return form == CMB_ERA_2_0 ||
           (s.need.game < CMB_GAME_2 && (settings->kind != CMB_LAMP || settings->lamp.conditional));
}

/* Where 0.12, which copies the count of the signal that it tests, differs from later games. */
static bool copies_another_signal(const cmb_settings *settings)
{
    const cmb_decider *unit = &settings->decider;

    if (settings->kind != CMB_DECIDER || !unit->conditions.count)
        return false;
    cmb_signal tested = unit->conditions.items->left.signal;

    CMB_EACH (const cmb_decider_output, output, unit->outputs) {
        if (output->copy && cmb_signal_is_named(output->signal) && cmb_signal_is_named(tested) &&
            output->signal != tested)
            return true;
    }
    return false;
}

/* A decider may name a later era than its circuit's. That matters only where their rules differ. */
static void note_era(survey *s, const cmb_settings *settings)
{
    const cmb_decider *unit = &settings->decider;

    note(s, unit->era != CMB_ERA_0_12 && copies_another_signal(settings), CMB_GAME(0, 13, 0),
         "copying the output signal's own count");
    if (unit->era != CMB_ERA_2_0 || !unit->conditions.count || !unit->outputs.count)
        return;
    const cmb_condition *first = unit->conditions.items;

    note(s,
         !first->left.signal &&
             (first->right.signal || cmb_compare(first->comparator, 0, first->right.constant)),
         CMB_GAME_2, "an unset first signal that reads as 0");
    note(s,
         unit->outputs.items->signal == CMB_SIGNAL_ANYTHING && cmb_signal_is_quantifier(first->left.signal),
         CMB_GAME_2, "an 'anything' output that need not meet the condition");
}

static void note_slots(survey *s, const cmb_constant *unit)
{
    note(s, !unit->on, CMB_GAME(0, 13, 0), "a switch on a constant combinator");
    CMB_EACH (const cmb_section, section, unit->sections) {
        int64_t slots = (int64_t)section->slots.count;

        CMB_EACH (const cmb_slot, slot, section->slots)
            slots = CMB_MAX(slots, slot->index);
        note(s, section->group, CMB_GAME_2, "groups of sections");
        note(s, slots > 15, CMB_GAME(0, 15, 0), "more than 15 slots in a constant combinator");
        note(s, slots > 18, CMB_GAME(1, 1, 0), "more than 18 slots in a constant combinator");
        note(s, slots > 20, CMB_GAME_2, "more than 20 slots in a constant combinator");
    }
}

static void note_settings(survey *s, const cmb_settings *settings, bool modded)
{
    const cmb_lamp *lamp = &settings->lamp;

    note_form(s, settings);
    if (settings->kind == CMB_DECIDER) {
        note_era(s, settings);
    } else if (settings->kind == CMB_CONSTANT && !modded) {
        note_slots(s, &settings->constant);
    } else if (settings->kind == CMB_LAMP) {
        note(s, lamp->always_on, CMB_GAME_2, "lamps that are always on");
        note(s, !lamp->conditional && lamp->condition.left.signal, CMB_GAME_2,
             "lamps that ignore their condition");
    }
}

cmb_need cmb_settings_need(const cmb_signals *signals, const cmb_settings *settings)
{
    survey s = {.signals = signals};

    note_settings(&s, settings, false);
    return s.need;
}

bool cmb_game_has_signal(uint64_t game, const cmb_prototype *known)
{
    /* 1.1 keeps these out of its menu, and Space Age the satellite. */
    static const char hidden[] =
        "loader fast-loader express-loader coin rocket-part electric-energy-interface "
        "heat-interface linked-chest linked-belt infinity-chest infinity-pipe "
        "simple-entity-* burner-generator satellite";

    return known->rank[game >= CMB_GAME_2] != CMB_NONE || cmb_is_among(known->name, hidden);
}

cmb_need cmb_entity_need(const cmb_circuit *circuit, const cmb_unit *unit)
{
    cmb_entity_facts facts = cmb_entity_facts_of(unit->prototype, 0);
    const cmb_prototype *item = cmb_signal_known(&circuit->signals, unit->prototype);
    survey s = {0};

    note(&s, facts.known && item && !cmb_game_has_signal(CMB_GAME(1, 1, 0), item), CMB_GAME_2, "this entity");
    note(&s, cmb_unit_is_wired(unit), facts.wired_since, "circuit wires on this entity");
    note(&s, unit->quality != CMB_NORMAL, CMB_GAME_2, "qualities");
    note(&s, unit->direction % 2, CMB_GAME_2, "16 directions");
    note(&s, cmb_unit_is_wired(unit) && cmb_machine_selects_networks(unit), CMB_GAME(2, 1, 7),
         "a machine's choice of wires or of a channel");
    return s.need;
}

bool cmb_game_meets(uint64_t game, cmb_need need)
{
    return !game || (game & PATCHES ? game : game | PATCHES) >= need.game;
}

void cmb_game_put_name(cmb_text *out, uint64_t game)
{
    unsigned patch = game >> 16 & 0xFFFF;

    cmb_text_printf(out, "%u.%u", (unsigned)(game >> 48), (unsigned)(game >> 32 & 0xFFFF));
    if (patch)
        cmb_text_printf(out, ".%u", patch);
}

void cmb_unit_put_title(cmb_text *out, const cmb_unit *unit)
{
    cmb_text_printf(out, "entity #%" PRIu32 " (%s", unit->id, unit->prototype);
    if (unit->name)
        cmb_text_printf(out, " '%s'", unit->name);
    cmb_text_putc(out, ')');
}

/* The one feature that later games have lost. */
static bool needs_0_12(const cmb_settings *settings)
{
    return copies_another_signal(settings) && settings->decider.era == CMB_ERA_0_12;
}

bool cmb_unit_put_lack(cmb_text *out, const cmb_circuit *circuit, const cmb_unit *unit)
{
    if (!circuit->game || unit->imagined || unit->settings->kind == CMB_READING)
        return false;
    survey s = {&circuit->signals, cmb_entity_need(circuit, unit)};
    bool modded = !cmb_entity_facts_of(unit->prototype, 0).known, too_old = needs_0_12(unit->settings);

    note_settings(&s, unit->settings, modded);
    bool only_held = cmb_game_meets(circuit->game, s.need) && !too_old;

    for (int state = 0; unit->held && !circuit->cell.hold_derived && state < circuit->cell.states; state++) {
        note_settings(&s, unit->held[state], modded);
        too_old |= needs_0_12(unit->held[state]);
    }
    bool too_new = !cmb_game_meets(circuit->game, s.need);

    if (!too_new && !(too_old && cmb_circuit_era(circuit) != CMB_ERA_0_12))
        return false;
    if (!too_new)
        s.need = (cmb_need){CMB_GAME(0, 12, 0), "copying one signal's count to another"};
    cmb_text_put(out, only_held ? "the hold form of " : "");
    cmb_unit_put_title(out, unit);
    cmb_text_put(out, " needs Factorio ");
    cmb_game_put_name(out, s.need.game == CMB_GAME_2 ? CMB_GAME(2, 0, 0) : s.need.game);
    cmb_text_put(out, ", but the circuit is for ");
    cmb_game_put_name(out, circuit->game);
    cmb_text_printf(out, ", which lacks %s", s.need.feature);
    return true;
}

bool cmb_require_own_game(const cmb_circuit *circuit, cmb_diags *diags)
{
    cmb_text lack = {0};

    CMB_EACH (const cmb_unit, unit, circuit->units) {
        if (cmb_unit_put_lack(&lack, circuit, unit)) {
            cmb_fail(diags, "%s", lack.items);
            cmb_text_free(&lack);
            return cmb_hint(diags, "change the unit, or the game that the circuit declares");
        }
    }
    return true;
}
