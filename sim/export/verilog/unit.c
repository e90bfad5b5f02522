/* What one unit does, as Verilog expressions: circuit/evaluate.c again, with each wildcard written out for
 * every signal that can reach it. Values are all signed 32-bit, so Verilog wraps them as the game does. */
#include <string.h>

#include "base/limits.h"
#include "export/verilog/writer.h"

enum { TICKS_A_DAY = 25200 };

static const char never[] = "1'b0", always[] = "1'b1";

typedef struct translation {
    verilog_writer *writer;
    cmb_set signals; /* those that can be on either input, in the game's order */
} translation;

#define FORMAT(t, ...) cmb_verilog_format((t)->writer, __VA_ARGS__)
#define EACH_INPUT(entry, t) CMB_EACH (const cmb_entry, entry, (t)->signals)

/* Lists the input signals. Units without wildcards never pay for this. */
static void list_inputs(translation *t)
{
    if (t->signals.count > 0)
        return;
    for (int side = 0; side < 2; side++) {
        CMB_EACH (const cmb_signal, signal, *cmb_reach_port(&t->writer->reach, t->writer->unit->in[side]))
            CMB_PUSH(t->signals, (cmb_entry){*signal, 1});
    }
    cmb_set_normalize(&t->signals);
    cmb_set_sort_for_display(&t->signals, &t->writer->circuit->signals);
}

/* NULL if the signal can never be on those wires. */
static const char *find_input(translation *t, cmb_wire_mask wires, cmb_signal signal)
{
    const cmb_port *in = t->writer->unit->in;
    const char *first = wires & CMB_FIRST_WIRE ? cmb_verilog_input(t->writer, in[0], signal) : NULL;
    const char *second = wires & CMB_SECOND_WIRE ? cmb_verilog_input(t->writer, in[1], signal) : NULL;

    t->writer->bytes++; /* so that the limit also bounds loops that write nothing */
    if (first && second)
        return FORMAT(t, "(%s + %s)", first, second);
    return first ? first : second;
}

static const char *input(translation *t, cmb_wire_mask wires, cmb_signal signal)
{
    const char *found = find_input(t, wires, signal);

    return found ? found : "0";
}

static const char *is_present(translation *t, cmb_wire_mask wires, cmb_signal signal)
{
    const char *found = find_input(t, wires, signal);

    return found ? FORMAT(t, "%s != 0", found) : never;
}

/* `each` is the signal that `each` stands for. */
static const char *operand(translation *t, const cmb_operand *it, cmb_signal each)
{
    if (it->signal == CMB_SIGNAL_NONE)
        return cmb_verilog_number(t->writer, it->constant);
    return input(t, it->wires, it->signal == CMB_SIGNAL_EACH ? each : it->signal);
}

static const char *both(translation *t, const char *a, const char *b)
{
    if (a == never || b == always)
        return a;
    return b == never || a == always ? b : FORMAT(t, "%s && %s", a, b);
}

static const char *negation(translation *t, const char *test)
{
    if (test == never || test == always)
        return test == never ? always : never;
    return FORMAT(t, "!(%s)", test);
}

static void offer(translation *t, cmb_text *alternatives, const char *test)
{
    if (test != never)
        cmb_verilog_join(t->writer, alternatives, "||", test);
}

/* Takes the text. */
static const char *any_of(translation *t, cmb_text *alternatives)
{
    const char *test = alternatives->count ? FORMAT(t, "(%s)", alternatives->items) : never;

    cmb_text_free(alternatives);
    return test;
}

/* Gives an expression a name, so that using it many times does not repeat it. */
static const char *declare(translation *t, const char *type, const char *detail, const char *expression)
{
    if (expression == never || expression == always || !cmb_verilog_fits(t->writer))
        return expression;
    const char *name = cmb_verilog_name(t->writer, t->writer->stem, detail);

    cmb_text_printf(&t->writer->body, "    %s %s = %s;\n", type, name, expression);
    return name;
}

static void emit(translation *t, cmb_signal signal, const char *test, const char *value)
{
    verilog_writer *w = t->writer;
    uint32_t position = cmb_signal_span_find(w->reach.outputs[w->site.unit], signal);

    if (position != CMB_NONE && test != never)
        cmb_verilog_join(w, &w->next[position], "+",
                         test == always ? value : FORMAT(t, "(%s ? %s : 0)", test, value));
}

static const char *operation(translation *t, const char *left, cmb_op op, const char *right)
{
    switch (op) {
    case CMB_OP_DIV:
    case CMB_OP_MOD:
        t->writer->uses_division = true;
        return FORMAT(t, "%s(%s, %s)", op == CMB_OP_DIV ? "quotient" : "remainder", left, right);
    case CMB_OP_POW: t->writer->uses_power = true; return FORMAT(t, "power(%s, %s)", left, right);
    case CMB_OP_SHL: return FORMAT(t, "(%s << (%s & 31))", left, right);
    case CMB_OP_SHR: return FORMAT(t, "(%s >>> (%s & 31))", left, right);
    case CMB_OP_AND: return FORMAT(t, "(%s & %s)", left, right);
    case CMB_OP_OR: return FORMAT(t, "(%s | %s)", left, right);
    case CMB_OP_XOR: return FORMAT(t, "(%s ^ %s)", left, right);
    case CMB_OP_INVALID: return "0";
    default: return FORMAT(t, "(%s %s %s)", left, cmb_op_name(op), right);
    }
}

static bool is_each(const cmb_operand *it)
{
    return it->signal == CMB_SIGNAL_EACH;
}

/* `masks` has a bit for each wire mask that some `each` reads. */
static const char *is_visited(translation *t, unsigned masks, cmb_signal signal)
{
    cmb_text alternatives = {0};

    for (cmb_wire_mask wires = 1; wires <= CMB_BOTH_WIRES; wires++)
        offer(t, &alternatives, masks & 1u << wires ? is_present(t, wires, signal) : never);
    return any_of(t, &alternatives);
}

static unsigned each_masks(const cmb_operand *left, const cmb_operand *right)
{
    return (unsigned)is_each(left) << left->wires | (unsigned)is_each(right) << right->wires;
}

static void translate_arithmetic(translation *t, const cmb_arithmetic *unit)
{
    if (cmb_signal_is_quantifier(unit->left.signal) || cmb_signal_is_quantifier(unit->right.signal))
        return;
    if (!is_each(&unit->left) && !is_each(&unit->right)) {
        emit(t, unit->output, always,
             operation(t, operand(t, &unit->left, 0), unit->op, operand(t, &unit->right, 0)));
        return;
    }
    list_inputs(t);
    EACH_INPUT (it, t)
        emit(t, unit->output == CMB_SIGNAL_EACH ? it->signal : unit->output,
             is_visited(t, each_masks(&unit->left, &unit->right), it->signal),
             operation(t, operand(t, &unit->left, it->signal), unit->op,
                       operand(t, &unit->right, it->signal)));
}

const char *cmb_verilog_comparison(verilog_writer *w, const char *left, cmb_comparator comparator,
                                   const char *right)
{
    if (comparator == CMB_CMP_INVALID)
        return never;
    return cmb_verilog_format(w, "%s %s %s", left, cmb_comparator_name(comparator), right);
}

/* Whether a quantifier covers the signal, and comparing it gives the verdict. */
static const char *is_witness(translation *t, const cmb_condition *it, cmb_signal signal, const char *right,
                              bool verdict)
{
    const char *value = signal == it->right.signal ? NULL : find_input(t, it->left.wires, signal);

    if (!value)
        return never;
    const char *met = cmb_verilog_comparison(t->writer, value, it->comparator, right);

    return both(t, FORMAT(t, "%s != 0", value), verdict ? met : negation(t, met));
}

static const char *condition(translation *t, const cmb_condition *it, cmb_signal each)
{
    if (it->comparator == CMB_CMP_INVALID || cmb_signal_is_quantifier(it->right.signal) ||
        !cmb_verilog_fits(t->writer))
        return never;
    const char *right = operand(t, &it->right, each);
    bool needs_one = it->left.signal == CMB_SIGNAL_ANYTHING;
    cmb_text witnesses = {0};

    if (!cmb_signal_is_quantifier(it->left.signal))
        return cmb_verilog_comparison(t->writer, it->left.signal ? operand(t, &it->left, each) : "0",
                                      it->comparator, right);
    list_inputs(t);
    EACH_INPUT (other, t)
        offer(t, &witnesses, is_witness(t, it, other->signal, right, needs_one));
    return needs_one ? any_of(t, &witnesses) : negation(t, any_of(t, &witnesses));
}

/* `shared` holds the conditions that are the same for every signal, and NULL for the others. */
static const char *all_conditions(translation *t, const cmb_decider *unit, const char **shared,
                                  cmb_signal each)
{
    cmb_text groups = {0};

    for (size_t i = 0; i < unit->conditions.count && cmb_verilog_fits(t->writer);) {
        cmb_text group = {0};

        do
            cmb_verilog_join(t->writer, &group, "&&",
                             shared[i] ? shared[i] : condition(t, &unit->conditions.items[i], each));
        while (++i < unit->conditions.count && unit->conditions.items[i].and_previous);
        offer(t, &groups, cmb_text_string(&group));
        cmb_text_free(&group);
    }
    return any_of(t, &groups);
}

static const char *output_value(translation *t, const cmb_decider_output *output, cmb_signal copied)
{
    return output->copy ? input(t, output->wires, copied) : cmb_verilog_number(t->writer, output->constant);
}

/* `marks` says for each input signal whether the output takes it. `anything` takes only the first. */
static void emit_marked(translation *t, const cmb_decider_output *output, const char **marks)
{
    const char *none_yet = always;

    for (size_t i = 0; i < t->signals.count && cmb_verilog_fits(t->writer); i++) {
        cmb_signal signal = t->signals.items[i].signal;

        emit(t, cmb_signal_is_named(output->signal) ? output->signal : signal, both(t, none_yet, marks[i]),
             output_value(t, output, signal));
        if (output->signal == CMB_SIGNAL_ANYTHING && marks[i] != never)
            none_yet = declare(t, "wire", FORMAT(t, "none%zu", i), both(t, none_yet, negation(t, marks[i])));
    }
}

static const char **new_tests(translation *t, size_t count)
{
    return cmb_arena_alloc(&t->writer->arena, count, sizeof(const char *));
}

static void emit_per_signal(translation *t, const cmb_decider *unit, const char **shared)
{
    unsigned masks = 0;

    CMB_EACH (const cmb_condition, it, unit->conditions)
        masks |= each_masks(&it->left, &it->right);
    list_inputs(t);
    const char **passes = new_tests(t, t->signals.count), **fails = new_tests(t, t->signals.count);

    for (size_t i = 0; i < t->signals.count; i++) {
        const char *visited = is_visited(t, masks, t->signals.items[i].signal);

        passes[i] = declare(t, "wire", FORMAT(t, "passes%zu", i),
                            both(t, visited, all_conditions(t, unit, shared, t->signals.items[i].signal)));
        fails[i] = both(t, visited, negation(t, passes[i]));
    }
    for (int is_else = 0; is_else < 2; is_else++) {
        CMB_EACH (const cmb_decider_output, output, *(is_else ? &unit->else_outputs : &unit->outputs)) {
            if (output->signal != CMB_SIGNAL_NONE && output->signal != CMB_SIGNAL_EVERYTHING)
                emit_marked(t, output, is_else ? fails : passes);
        }
    }
}

static void emit_once(translation *t, const cmb_decider *unit, const cmb_decider_output *output,
                      const char *test)
{
    const cmb_condition *first = unit->conditions.items;
    cmb_signal tested = unit->conditions.count ? first->left.signal : CMB_SIGNAL_NONE;

    if (cmb_signal_is_named(output->signal))
        emit(
            t, output->signal, test,
            output_value(t, output,
                         unit->era == CMB_ERA_0_12 && cmb_signal_is_named(tested) ? tested : output->signal));
    if (!cmb_signal_is_quantifier(output->signal) || !cmb_verilog_fits(t->writer))
        return;
    bool must_meet =
        output->signal == CMB_SIGNAL_ANYTHING && unit->era != CMB_ERA_2_0 && cmb_signal_is_quantifier(tested);

    list_inputs(t);
    const char **marks = new_tests(t, t->signals.count);

    for (size_t i = 0; i < t->signals.count; i++) {
        cmb_signal signal = t->signals.items[i].signal;
        const char *present = is_present(t, output->wires, signal);
        bool copies_all = output->signal == CMB_SIGNAL_EVERYTHING && output->copy && present != never;

        marks[i] = both(t, test, copies_all ? always : present);
        if (must_meet)
            marks[i] = both(t, marks[i], is_witness(t, first, signal, operand(t, &first->right, 0), true));
    }
    emit_marked(t, output, marks);
}

static void translate_decider(translation *t, const cmb_decider *unit)
{
    const char **shared = new_tests(t, unit->conditions.count);
    bool uses_each = cmb_decider_uses_each(unit);

    for (size_t i = 0; i < unit->conditions.count; i++) {
        const cmb_condition *it = &unit->conditions.items[i];

        if (it->left.signal == CMB_SIGNAL_NONE && unit->era != CMB_ERA_2_0)
            return;
        if (uses_each && !is_each(&it->left) && !is_each(&it->right))
            shared[i] = declare(t, "wire", FORMAT(t, "condition%zu", i + 1), condition(t, it, 0));
    }
    if (uses_each) {
        emit_per_signal(t, unit, shared);
        return;
    }
    const char *holds = all_conditions(t, unit, shared, 0);

    if (unit->outputs.count != 1 || unit->else_outputs.count ||
        !cmb_signal_is_named(unit->outputs.items[0].signal))
        holds = declare(t, "wire", "holds", holds);
    CMB_EACH (const cmb_decider_output, output, unit->outputs)
        emit_once(t, unit, output, holds);
    CMB_EACH (const cmb_decider_output, output, unit->else_outputs)
        emit_once(t, unit, output, negation(t, holds));
}

static const char *sum_of(translation *t, const char *detail, cmb_text *terms)
{
    const char *name = declare(t, "wire signed [31:0]", detail, terms->count ? terms->items : "0");

    cmb_text_free(terms);
    return name;
}

static void count_if(translation *t, cmb_text *terms, const char *test)
{
    if (test != never)
        cmb_verilog_join(t->writer, terms, "+", FORMAT(t, "(%s ? 1 : 0)", test));
}

static const char *count_inputs(translation *t, cmb_signal except)
{
    cmb_text terms = {0};

    EACH_INPUT (it, t)
        count_if(t, &terms, it->signal == except ? never : is_present(t, CMB_BOTH_WIRES, it->signal));
    return sum_of(t, "count", &terms);
}

/* How many signals a selector sorts ahead of this one. Ascending is descending read backwards. */
static const char *position_of(translation *t, const cmb_selector *unit, const cmb_entry *it)
{
    const char *value = input(t, CMB_BOTH_WIRES, it->signal);
    cmb_text terms = {0};

    EACH_INPUT (rival, t) {
        bool wins_tie = (rival < it) == unit->highest;

        if (rival != it && rival->signal != unit->input)
            count_if(t, &terms,
                     both(t, is_present(t, CMB_BOTH_WIRES, rival->signal),
                          FORMAT(t, "%s %s%s %s", input(t, CMB_BOTH_WIRES, rival->signal),
                                 unit->highest ? ">" : "<", wins_tie ? "=" : "", value)));
    }
    return sum_of(t, FORMAT(t, "position%td", it - t->signals.items), &terms);
}

static const char *select_by_index(translation *t, const cmb_selector *unit)
{
    if (t->signals.count > CMB_LIMIT_VERILOG_SORTED_SIGNALS)
        return FORMAT(t, "it selects among %zu signals, which is past the limit of %d", t->signals.count,
                      CMB_LIMIT_VERILOG_SORTED_SIGNALS);
    const char *index = operand(t, &(cmb_operand){unit->input, unit->number, CMB_BOTH_WIRES}, 0);
    const char *alone =
        unit->comparator == CMB_CMP_EQ ? FORMAT(t, "%s == 1", count_inputs(t, unit->input)) : never;

    EACH_INPUT (it, t) {
        if (it->signal != unit->input)
            emit(t, it->signal,
                 FORMAT(t, "%s || %s", alone,
                        cmb_verilog_comparison(t->writer, position_of(t, unit, it), unit->comparator, index)),
                 input(t, CMB_BOTH_WIRES, it->signal));
    }
    return NULL;
}

/* Whether no better quality of the signal is present. A prototype's qualities lie side by side. */
static const char *is_best_quality(translation *t, const cmb_entry *it, bool highest)
{
    ptrdiff_t step = highest ? 1 : -1;
    cmb_text rivals = {0};

    for (ptrdiff_t i = it - t->signals.items + step;
         i >= 0 && (size_t)i < t->signals.count &&
         (t->signals.items[i].signal ^ it->signal) >> CMB_QUALITY_BITS == 0;
         i += step)
        offer(t, &rivals, is_present(t, CMB_BOTH_WIRES, t->signals.items[i].signal));
    return negation(t, any_of(t, &rivals));
}

/* The modes that treat each signal by itself. */
static void select_signal(translation *t, const cmb_selector *unit, const cmb_entry *it)
{
    const cmb_prototype *prototype = cmb_signal_prototype(&t->writer->circuit->signals, it->signal);
    const char *value = input(t, CMB_BOTH_WIRES, it->signal);

    switch (unit->mode) {
    case CMB_SELECT_STACK_SIZE:
    case CMB_SELECT_ROCKET_CAPACITY:
        emit(t, it->signal, is_present(t, CMB_BOTH_WIRES, it->signal),
             cmb_verilog_number(t->writer, unit->mode == CMB_SELECT_STACK_SIZE ? prototype->stack_size
                                                                               : prototype->rocket_amount));
        break;
    case CMB_SELECT_QUALITY_FILTER:
        if (cmb_compare(unit->comparator, (int32_t)cmb_signal_quality(it->signal), (int32_t)unit->quality))
            emit(t, it->signal, always, value);
        break;
    case CMB_SELECT_QUALITY_SELECT: emit(t, it->signal, is_best_quality(t, it, unit->highest), value); break;
    case CMB_SELECT_QUALITY_TRANSFER:
        if (unit->outputs[0] == CMB_SIGNAL_EACH || unit->outputs[0] == it->signal)
            emit(t, cmb_signal_with_quality(it->signal, unit->quality), always, value);
        break;
    default: break;
    }
}

static const char *translate_selector(translation *t, const cmb_selector *unit)
{
    list_inputs(t);
    if (unit->mode == CMB_SELECT_RANDOM)
        return "it is a selector in 'random' mode";
    if (unit->mode == CMB_SELECT_QUALITY_TRANSFER && unit->quality_from_input)
        return "it is a selector that takes a quality from its input";
    if (unit->mode == CMB_SELECT_INDEX)
        return select_by_index(t, unit);
    if (unit->mode == CMB_SELECT_COUNT) {
        emit(t, unit->outputs[0], always, count_inputs(t, CMB_SIGNAL_NONE));
    } else if (unit->mode == CMB_SELECT_TIME) {
        const char *of_day = declare(t, "wire [63:0]", "time", FORMAT(t, "tick %% %d", TICKS_A_DAY));

        t->writer->uses_tick = true;
        emit(t, unit->outputs[0], always, "$signed(tick[31:0])");
        emit(t, unit->outputs[1], always, FORMAT(t, "$signed(%s[31:0])", of_day));
        emit(t, unit->outputs[2], always, cmb_verilog_number(t->writer, TICKS_A_DAY));
    }
    EACH_INPUT (it, t)
        select_signal(t, unit, it);
    return NULL;
}

static void translate_source(translation *t, const cmb_settings *settings)
{
    const char *is_on = settings->constant.on ? always : never;

    if (settings->kind == CMB_BUTTON) {
        is_on = cmb_verilog_name(t->writer, "press", t->writer->stem + strlen("u"));
        cmb_text_printf(&t->writer->ports, ",\n    input %s", is_on);
    }
    CMB_EACH (const cmb_entry, entry, settings->constant.total)
        emit(t, entry->signal, is_on, cmb_verilog_number(t->writer, entry->value));
}

static const char *enable_condition(translation *t, const cmb_condition *it)
{
    return it->left.signal == CMB_SIGNAL_NONE || is_each(&it->left) || is_each(&it->right)
               ? never
               : condition(t, it, 0);
}

static void translate_panel(translation *t, const cmb_panel *panel)
{
    const char *none_yet = cmb_unit_has_input(t->writer->unit) ? always : never;

    for (size_t i = 0; i < panel->messages.count; i++) {
        const char *met = declare(t, "wire", FORMAT(t, "met%zu", i + 1),
                                  enable_condition(t, &panel->messages.items[i].condition));

        emit(t, CMB_SIGNAL_SHOWN, both(t, none_yet, met), FORMAT(t, "%zu", i + 1));
        none_yet = declare(t, "wire", FORMAT(t, "none%zu", i + 1), both(t, none_yet, negation(t, met)));
    }
}

const char *cmb_verilog_translate(verilog_writer *w, const cmb_settings *settings)
{
    translation t = {.writer = w};
    const char *refusal = NULL;

    if (settings->kind == CMB_ARITHMETIC)
        translate_arithmetic(&t, &settings->arithmetic);
    else if (settings->kind == CMB_DECIDER)
        translate_decider(&t, &settings->decider);
    else if (settings->kind == CMB_SELECTOR)
        refusal = translate_selector(&t, &settings->selector);
    else if (cmb_kind_is_source(settings->kind))
        translate_source(&t, settings);
    else if (settings->kind == CMB_PANEL)
        translate_panel(&t, &settings->panel);
    else if (settings->kind == CMB_LAMP)
        emit(&t, CMB_SIGNAL_SHOWN,
             cmb_unit_has_input(w->unit) && settings->lamp.conditional
                 ? enable_condition(&t, &settings->lamp.condition)
                 : always,
             "1");
    cmb_set_free(&t.signals);
    return refusal;
}
