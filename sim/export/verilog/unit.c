/* What one unit does, as Verilog expressions: its lowered form, unrolled for the signals that can reach it.
 * Numbers are all signed 32-bit, so Verilog wraps them as the game does. */
#include <string.h>

#include "base/limits.h"
#include "circuit/evaluate.h"
#include "circuit/unroll.h"
#include "export/verilog/writer.h"

/* A longer expression gets a name, so that using it many times does not repeat it. */
enum { LONGEST_UNNAMED = 60 };
/* A step takes about this much text, which bounds the steps that are worth unrolling. */
enum { BYTES_A_STEP = 128 };

/* Either a number, or a test of one bit. */
typedef struct expression {
    const char *text;
    bool is_test;
} expression;

#define FORMAT(...) cmb_verilog_format(w, __VA_ARGS__)

static const char *input(verilog_writer *w, cmb_value value)
{
    const cmb_port *in = w->unit->in;
    const char *first = value.wires & CMB_FIRST_WIRE ? cmb_verilog_input(w, in[0], value.signal) : NULL;
    const char *second = value.wires & CMB_SECOND_WIRE ? cmb_verilog_input(w, in[1], value.signal) : NULL;

    return first && second ? FORMAT("(%s + %s)", first, second) : first ? first : second ? second : "0";
}

static const char *declare(verilog_writer *w, const char *type, const char *detail, const char *text)
{
    if (!cmb_verilog_fits(w))
        return text;
    const char *name = cmb_verilog_name(w, w->stem, detail);

    cmb_text_printf(&w->body, "    %s %s = %s;\n", type, name, text);
    return name;
}

static expression expression_of(verilog_writer *w, const expression *results, cmb_value value)
{
    w->uses_tick |= value.origin == CMB_FROM_TICK || value.origin == CMB_FROM_TICK_OF_DAY;
    switch ((cmb_origin)value.origin) {
    case CMB_FROM_STEP: return results[value.step];
    case CMB_FROM_WIRES: return (expression){input(w, value), false};
    case CMB_FROM_TICK: return (expression){"$signed(tick[31:0])", false};
    case CMB_FROM_TICK_OF_DAY:
        return (expression){FORMAT("$signed(%s[31:0])",
                                   declare(w, "wire [63:0]", "time", FORMAT("tick %% %d", CMB_TICKS_A_DAY))),
                            false};
    default: return (expression){cmb_verilog_number(w, value.number), false};
    }
}

static const char *as_number(verilog_writer *w, expression it)
{
    return it.is_test ? FORMAT("(%s ? 1 : 0)", it.text) : it.text;
}

static const char *as_test(verilog_writer *w, expression it)
{
    return it.is_test ? it.text : FORMAT("%s != 0", it.text);
}

static const char *operation(verilog_writer *w, const char *left, cmb_op op, const char *right)
{
    switch (op) {
    case CMB_OP_DIV:
    case CMB_OP_MOD:
        w->uses_division = true;
        return FORMAT("%s(%s, %s)", op == CMB_OP_DIV ? "quotient" : "remainder", left, right);
    case CMB_OP_POW: w->uses_power = true; return FORMAT("power(%s, %s)", left, right);
    case CMB_OP_SHL: return FORMAT("(%s << (%s & 31))", left, right);
    case CMB_OP_SHR: return FORMAT("(%s >>> (%s & 31))", left, right);
    case CMB_OP_AND: return FORMAT("(%s & %s)", left, right);
    case CMB_OP_OR: return FORMAT("(%s | %s)", left, right);
    case CMB_OP_XOR: return FORMAT("(%s ^ %s)", left, right);
    default: return FORMAT("(%s %s %s)", left, cmb_op_name(op), right);
    }
}

const char *cmb_verilog_comparison(verilog_writer *w, const char *left, cmb_comparator comparator,
                                   const char *right)
{
    return comparator == CMB_CMP_INVALID ? "1'b0"
                                         : FORMAT("%s %s %s", left, cmb_comparator_name(comparator), right);
}

/* The step without its guard. */
static expression unguarded(verilog_writer *w, const cmb_step *step, expression a, expression b)
{
    bool compares = step->primitive == CMB_STEP_COMPARE, on_test = a.is_test && cmb_value_is(step->b, 0);

    if (step->primitive == CMB_STEP_EMIT ||
        (on_test && (compares ? step->comparator == CMB_CMP_NE : step->op == CMB_OP_OR)))
        return a;
    if (compares && on_test && step->comparator == CMB_CMP_EQ)
        return (expression){FORMAT("!(%s)", a.text), true};
    if (compares)
        return (expression){cmb_verilog_comparison(w, as_number(w, a), step->comparator, as_number(w, b)),
                            true};
    if (step->op == CMB_OP_OR && a.is_test && b.is_test)
        return (expression){FORMAT("(%s || %s)", a.text, b.text), true};
    return (expression){operation(w, as_number(w, a), step->op, as_number(w, b)), false};
}

static expression guarded(verilog_writer *w, const char *guard, expression it)
{
    return (expression){it.is_test ? FORMAT("%s && %s", guard, it.text)
                                   : FORMAT("(%s ? %s : 0)", guard, it.text),
                        it.is_test};
}

static void emit(verilog_writer *w, cmb_signal signal, expression it)
{
    uint32_t position = cmb_signal_span_find(w->reach.outputs[w->site.unit], signal);

    if (position != CMB_NONE)
        cmb_verilog_join(w, &w->next[position], "+", as_number(w, it));
}

static void write_steps(verilog_writer *w, const cmb_steps *flat)
{
    expression *results = cmb_arena_alloc(&w->arena, flat->count, sizeof *results);

    for (size_t i = 0; i < flat->count && cmb_verilog_fits(w); i++) {
        const cmb_step *step = &flat->items[i];
        expression a = expression_of(w, results, step->a),
                   it = unguarded(w, step, a, expression_of(w, results, step->b));

        if (!cmb_value_is(step->guard, 1))
            it = guarded(w, as_test(w, expression_of(w, results, step->guard)), it);
        if (step->primitive == CMB_STEP_EMIT)
            emit(w, step->signal, it);
        else if (strlen(it.text) > LONGEST_UNNAMED)
            it.text = declare(w, it.is_test ? "wire" : "wire signed [31:0]", FORMAT("step%zu", i), it.text);
        results[i] = it;
    }
}

/* A button's signals wait for an input of the module. */
static void write_button(verilog_writer *w, const cmb_set *signals)
{
    const char *pressed = cmb_verilog_name(w, "press", w->stem + strlen("u"));

    cmb_text_printf(&w->ports, ",\n    input %s", pressed);
    CMB_EACH (const cmb_entry, entry, *signals)
        emit(w, entry->signal, guarded(w, pressed, (expression){cmb_verilog_number(w, entry->value), false}));
}

static void write_steady(verilog_writer *w, const cmb_settings *settings)
{
    cmb_set output = {0};

    cmb_initial_output(settings, false, &output);
    CMB_EACH (const cmb_entry, entry, output)
        emit(w, entry->signal, (expression){cmb_verilog_number(w, entry->value), false});
    cmb_set_free(&output);
}

static const char *write_form(verilog_writer *w, const cmb_lowered *form)
{
    cmb_signal_span wires[] = {*cmb_reach_port(&w->reach, w->unit->in[0]),
                               *cmb_reach_port(&w->reach, w->unit->in[1])};
    size_t signals = wires[0].count,
           room = CMB_LIMIT_VERILOG_BYTES - CMB_MIN(w->bytes, CMB_LIMIT_VERILOG_BYTES);
    cmb_steps flat = {0};

    if (cmb_lowered_uses(form, CMB_STEP_DRAW))
        return "it is a selector in 'random' mode";
    if (cmb_lowered_uses(form, CMB_STEP_RANK)) {
        CMB_EACH (const cmb_signal, signal, wires[1])
            signals += cmb_signal_span_find(&wires[0], *signal) == CMB_NONE;
        if (signals > CMB_LIMIT_VERILOG_SORTED_SIGNALS)
            return FORMAT("it selects among %zu signals, which is past the limit of %d", signals,
                          CMB_LIMIT_VERILOG_SORTED_SIGNALS);
    }
    /* Counting the signals too bounds the work on units that come to nothing. */
    w->bytes += form->scans ? form->steps.count * (wires[0].count + wires[1].count) : 0;
    if (cmb_unroll(form, &w->circuit->signals, wires, room / BYTES_A_STEP, &flat))
        write_steps(w, &flat);
    else
        w->bytes += room + 1;
    free(flat.items);
    return NULL;
}

const char *cmb_verilog_translate(verilog_writer *w, const cmb_settings *settings)
{
    if (cmb_kind_has(settings->kind, CMB_MOMENTARY))
        write_button(w, &settings->constant.total);
    else if (cmb_kind_is_source(settings->kind) ||
             (settings->lowered.needs_wire && !cmb_unit_has_input(w->unit)))
        write_steady(w, settings);
    else
        return write_form(w, &settings->lowered);
    return NULL;
}
