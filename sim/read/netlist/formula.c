/* The part of a unit's line that says what it does. */
#include <string.h>

#include "read/netlist/parser.h"

/* Holds a formula's arrays until it is interned. */
typedef struct draft {
    cmb_nl_parser *p;
    const cmb_unit *unit;
    cmb_settings settings;
    CMB_LIST(cmb_condition) conditions;
    CMB_LIST(cmb_decider_output) outputs;
    CMB_LIST(cmb_section) sections;
    CMB_LIST(cmb_slot) slots;
    CMB_LIST(cmb_message) messages;
} draft;

static const cmb_condition no_condition = {.left.wires = CMB_BOTH_WIRES, .right.wires = CMB_BOTH_WIRES};

/* operand: atom selection? */
static cmb_operand operand(draft *d)
{
    const cmb_token *token = d->p->at.token;
    cmb_nl_value value = cmb_nl_atom(d->p);

    if (value.is_signal)
        return (cmb_operand){value.signal, 0, cmb_nl_selection(d->p, d->unit)};
    return (cmb_operand){CMB_SIGNAL_NONE, cmb_nl_to_int32(d->p, token, value), CMB_BOTH_WIRES};
}

static bool sees_comparator(const cmb_nl_parser *p)
{
    return cmb_nl_sees(p, "??") || (p->at.token->kind == CMB_TOKEN_MARK &&
                                    cmb_comparator_parse(p->at.token->text) != CMB_CMP_INVALID);
}

cmb_comparator cmb_nl_comparator(cmb_nl_parser *p)
{
    if (!sees_comparator(p))
        cmb_nl_expected(p, "a comparison (<, >, ==, >=, <= or !=)");
    return cmb_comparator_parse(cmb_nl_next(p)->text);
}

/* condition: signal selection? comparator operand */
static cmb_condition condition(draft *d)
{
    const cmb_token *start = d->p->at.token;
    cmb_condition result = {0};

    if (!cmb_nl_atom(d->p).is_signal &&
        cmb_nl_error(d->p, start, "the left of a comparison must be a signal"))
        cmb_hint(d->p->diags, "swap the two sides");
    d->p->at.token = start;
    result.left = operand(d);
    result.comparator = cmb_nl_comparator(d->p);
    result.right = operand(d);
    return result;
}

cmb_condition cmb_nl_condition(cmb_nl_parser *p, const cmb_unit *unit)
{
    return condition(&(draft){.p = p, .unit = unit});
}

/* outputs: 'nothing' | output (',' output)*      output: signal selection? ('=' atom)? */
static size_t outputs(draft *d)
{
    size_t before = d->outputs.count;

    if (cmb_nl_accept(d->p, "nothing"))
        return 0;
    do {
        cmb_decider_output output = {.signal = cmb_nl_signal(d->p), .constant = 1};

        output.wires = cmb_nl_selection(d->p, d->unit);
        output.copy = !cmb_nl_accept(d->p, "=");
        if (!output.copy)
            output.constant = cmb_nl_integer(d->p, INT32_MIN, INT32_MAX);
        CMB_PUSH(d->outputs, output);
    } while (cmb_nl_accept(d->p, ","));
    return d->outputs.count - before;
}

static cmb_era era(cmb_nl_parser *p)
{
    if (!cmb_nl_accept(p, "era"))
        return cmb_circuit_era(p->circuit);
    return cmb_circuit_era(&(cmb_circuit){.game = cmb_nl_version(p)});
}

/* decider: ('never' | condition (('and' | 'or') condition)*) '->' outputs ('else' outputs)? ('era' version)?
 */
static void decider(draft *d)
{
    cmb_decider *unit = &d->settings.decider;
    bool more = !cmb_nl_accept(d->p, "never"), and_previous = false;

    for (; more; more = and_previous || cmb_nl_accept(d->p, "or")) {
        cmb_condition next = condition(d);

        next.and_previous = and_previous;
        CMB_PUSH(d->conditions, next);
        and_previous = cmb_nl_accept(d->p, "and");
    }
    cmb_nl_expect(d->p, "->");
    unit->outputs.count = outputs(d);
    unit->else_outputs.count = cmb_nl_accept(d->p, "else") ? outputs(d) : 0;
    unit->era = era(d->p);
    unit->conditions.items = d->conditions.items;
    unit->conditions.count = d->conditions.count;
    unit->outputs.items = d->outputs.items;
    unit->else_outputs.items = unit->else_outputs.count ? d->outputs.items + unit->outputs.count : NULL;
}

static bool sees_operation(const cmb_nl_parser *p)
{
    return cmb_nl_sees(p, "?") ||
           (p->at.token->kind != CMB_TOKEN_STRING && cmb_op_parse(p->at.token->text) != CMB_OP_INVALID);
}

static cmb_op operation(cmb_nl_parser *p)
{
    if (!sees_operation(p) && cmb_nl_expected(p, "an operation or a comparison"))
        cmb_hint(p->diags, "to pass a signal on unchanged, write 'A + 0 -> A'");
    return cmb_op_parse(cmb_nl_next(p)->text);
}

static cmb_signal output_signal(cmb_nl_parser *p)
{
    if ((sees_operation(p) || sees_comparator(p)) &&
        cmb_nl_error(p, p->at.token, "a combinator does only one operation"))
        cmb_hint(p->diags, "use one unit for each step, with a wire between them");
    cmb_nl_expect(p, "->");
    return cmb_nl_signal(p);
}

/* plain form: operand ((',' | operation) operand)* '->' signal, as the kind's members have it */
static void plain_form(draft *d)
{
    CMB_EACH_MEMBER_OF (member, cmb_kinds[d->settings.kind].members) {
        void *at = (char *)&d->settings + member->offset;

        if (member->type == CMB_MEMBER_OPERAND)
            *(cmb_operand *)at = operand(d);
        else if (member->type == CMB_MEMBER_OPERATION)
            *(cmb_op *)at = operation(d->p);
        else
            *(cmb_signal *)at = output_signal(d->p);
        if (member->type == CMB_MEMBER_OPERAND && member[1].type == CMB_MEMBER_OPERAND)
            cmb_nl_expect(d->p, ",");
    }
}

/* Whether a signal starts here, rather than a keyword or the end of the line. */
static bool sees_signal(const cmb_nl_parser *p, const char *const *keywords)
{
    for (; *keywords; keywords++) {
        if (cmb_nl_sees(p, *keywords))
            return false;
    }
    return !p->failed && p->at.token->kind < CMB_TOKEN_LINE_END && !cmb_nl_sees_attribute(p);
}

/* slots: (signal '=' atom ('slot' atom)? (',' ...)*)? */
static size_t slots(draft *d)
{
    static const char *const keywords[] = {"section", "off", "pressed", "saturating", NULL};
    cmb_slot slot = {0};
    size_t count = 0;

    for (bool more = sees_signal(d->p, keywords); more; more = cmb_nl_accept(d->p, ","), count++) {
        slot.signal = cmb_nl_signal(d->p);
        cmb_nl_expect(d->p, "=");
        slot.count = cmb_nl_integer(d->p, INT32_MIN, INT32_MAX);
        slot.index =
            cmb_nl_accept(d->p, "slot") ? cmb_nl_integer(d->p, INT32_MIN, INT32_MAX) : cmb_add(slot.index, 1);
        CMB_PUSH(d->slots, slot);
    }
    return count;
}

/* section: ('times' atom)? 'inactive'? ('group' STRING)? slots */
static void section(draft *d)
{
    cmb_section next = {.multiplier = cmb_nl_accept(d->p, "times") ? cmb_nl_number(d->p, -1e308, 1e308) : 1};

    next.active = !cmb_nl_accept(d->p, "inactive");
    next.group = cmb_nl_accept(d->p, "group") ? cmb_nl_string(d->p) : NULL;
    next.slots.count = slots(d);
    CMB_PUSH(d->sections, next);
}

/* source: ('nothing' | 'section'? section ('section' section)*) 'saturating'? ('off' | 'pressed')? */
static void source(draft *d)
{
    cmb_constant *unit = &d->settings.constant;
    size_t first_slot = 0;

    if (!cmb_nl_accept(d->p, "nothing")) {
        cmb_nl_accept(d->p, "section");
        do
            section(d);
        while (cmb_nl_accept(d->p, "section"));
    }
    CMB_EACH (cmb_section, each, d->sections) {
        each->slots.items = each->slots.count ? d->slots.items + first_slot : NULL;
        first_slot += each->slots.count;
    }
    unit->sections.items = d->sections.items;
    unit->sections.count = d->sections.count;
    unit->saturates = cmb_nl_accept(d->p, "saturating");
    unit->on = cmb_kind_has(d->settings.kind, CMB_MOMENTARY) ? cmb_nl_accept(d->p, "pressed")
                                                             : !cmb_nl_accept(d->p, "off");
}

static void lamp_colors(cmb_nl_parser *p, cmb_lamp *unit)
{
    unit->color_mode = cmb_nl_accept(p, "packed")       ? CMB_COLORS_PACKED
                       : cmb_nl_accept(p, "components") ? CMB_COLORS_COMPONENTS
                                                        : CMB_COLORS_MAPPED;
    if (unit->color_mode != CMB_COLORS_MAPPED)
        unit->color_signals[0] = cmb_nl_signal(p);
    for (int i = 1; i < 3 && unit->color_mode == CMB_COLORS_COMPONENTS && cmb_nl_expect(p, ","); i++)
        unit->color_signals[i] = cmb_nl_signal(p);
}

/* lamp: (condition 'ignored'?)? ('always-on' | 'color' atom | 'colors' ('packed' signal | 'components'
 * signals)?)* */
static void lamp(draft *d)
{
    static const char *const keywords[] = {"always-on", "color", "colors", NULL};
    cmb_lamp unit = {.condition = no_condition, .color = CMB_LAMP_WHITE};

    if (sees_signal(d->p, keywords)) {
        unit.condition = condition(d);
        unit.conditional = !cmb_nl_accept(d->p, "ignored");
    }
    for (;;) {
        if (cmb_nl_accept(d->p, "always-on"))
            unit.always_on = true;
        else if (cmb_nl_accept(d->p, "color"))
            unit.color = (uint32_t)cmb_nl_integer(d->p, 0, CMB_LAMP_WHITE);
        else if (cmb_nl_accept(d->p, "colors"))
            lamp_colors(d->p, &unit);
        else
            break;
    }
    d->settings.lamp = unit;
}

/* message: ('text' STRING)? ('icon' signal)? */
static cmb_message message(cmb_nl_parser *p, cmb_condition when)
{
    cmb_message result = {.condition = when, .text = cmb_nl_accept(p, "text") ? cmb_nl_string(p) : NULL};

    result.icon = cmb_nl_accept(p, "icon") ? cmb_nl_signal(p) : CMB_SIGNAL_NONE;
    return result;
}

/* panel: message ('when' condition message)* */
static void panel(draft *d)
{
    d->settings.panel.fixed = message(d->p, no_condition);
    while (cmb_nl_accept(d->p, "when")) {
        cmb_message next = message(d->p, condition(d));

        CMB_PUSH(d->messages, next);
    }
    d->settings.panel.messages.items = d->messages.items;
    d->settings.panel.messages.count = d->messages.count;
}

/* Takes the keyword. Without one, what follows the first operand tells a decider from arithmetic. */
static cmb_kind take_kind(draft *d)
{
    cmb_nl_parser *p = d->p;
    const cmb_token *start = p->at.token;
    bool names_signal = cmb_nl_sees(p, "entity") && start[1].kind == CMB_TOKEN_MARK; /* as in entity/pipe */

    names_signal |= cmb_is_among(start->text, "machine reading") && cmb_nl_find_binding(p, start->text);

    for (cmb_kind kind = 0; kind < CMB_KIND_COUNT && !names_signal; kind++) {
        if (cmb_kinds[kind].keyword && cmb_nl_accept(p, cmb_kinds[kind].keyword))
            return kind;
    }
    if (cmb_nl_sees(p, "never"))
        return CMB_DECIDER;
    operand(d);
    bool compares = sees_comparator(p);

    p->at.token = start;
    return compares ? CMB_DECIDER : CMB_ARITHMETIC;
}

cmb_nl_formula cmb_nl_formula_of(cmb_nl_parser *p, const cmb_unit *unit)
{
    draft d = {.p = p, .unit = unit};
    cmb_nl_formula formula = {0};

    switch (d.settings.kind = take_kind(&d)) {
    case CMB_DECIDER: decider(&d); break;
    case CMB_SELECTOR: d.settings.selector = cmb_nl_selector(p); break;
    case CMB_LAMP: lamp(&d); break;
    case CMB_PANEL: panel(&d); break;
    case CMB_MACHINE: formula.settings = cmb_nl_machine(p, unit); break;
    case CMB_OTHER: formula.prototype = cmb_nl_string(p); break;
    default: (cmb_kind_is_source(d.settings.kind) ? source : plain_form)(&d); break;
    }
    formula.marked_invalid = cmb_nl_accept(p, "invalid");
    if (formula.settings)
        formula.prototype = formula.settings->machine.prototype;
    formula.settings =
        p->failed ? NULL
                  : cmb_circuit_settings(p->circuit, formula.settings ? formula.settings : &d.settings);
    free(d.conditions.items);
    free(d.outputs.items);
    free(d.sections.items);
    free(d.slots.items);
    free(d.messages.items);
    return formula;
}

void cmb_nl_check_formula(cmb_nl_parser *p, const cmb_token *start, const cmb_nl_formula *formula)
{
    const char *problem =
        formula->settings && !formula->marked_invalid ? cmb_settings_problem(formula->settings) : NULL;

    if (problem && cmb_nl_error(p, start, "%s", problem))
        cmb_hint(p->diags, "to keep it as a blueprint had it, emitting nothing, add the word 'invalid'");
}
