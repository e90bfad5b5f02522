/* Spelling names, signals and formulas as the parser reads them. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "read/netlist/parser.h"
#include "read/netlist/writer.h"

enum { WRAP_COLUMN = 96 };

/* JSON is full of double quotes, and reads better between single ones. */
void cmb_nl_put_string(cmb_text *out, const char *string)
{
    char quote = strchr(string, '"') && !strchr(string, '\'') ? '\'' : '"';

    cmb_text_putc(out, quote);
    while (*string) {
        size_t plain = strcspn(string, quote == '"' ? "\"\\\n" : "\\\n");

        cmb_text_put_printable(out, string, plain);
        string += plain;
        if (*string) {
            cmb_text_printf(out, "\\%c", *string == '\n' ? 'n' : *string);
            string++;
        }
    }
    cmb_text_putc(out, quote);
}

bool cmb_netlist_is_plain_name(const char *name)
{
    return name[0] && strcmp(name, "_") != 0 && name[cmb_netlist_word_length(name)] == '\0';
}

void cmb_netlist_put_name(cmb_text *out, const char *name)
{
    if (cmb_netlist_is_plain_name(name))
        cmb_text_put(out, name);
    else
        cmb_nl_put_string(out, name);
}

void cmb_nl_put_number(cmb_text *out, double number)
{
    char digits[40];

    snprintf(digits, sizeof digits, "%.15g", number);
    if (strtod(digits, NULL) != number)
        snprintf(digits, sizeof digits, "%.17g", number);
    cmb_text_put(out, digits);
}

void cmb_nl_put_quality(cmb_text *out, const cmb_signals *signals, unsigned quality)
{
    if (quality <= CMB_LEGENDARY)
        cmb_text_put(out, cmb_quality_name(signals, quality));
    else
        cmb_nl_put_string(out, cmb_quality_name(signals, quality));
}

void cmb_netlist_put_signal(cmb_text *out, const cmb_signals *signals, cmb_signal signal)
{
    const cmb_prototype *prototype = cmb_signal_prototype(signals, signal);
    const char *name = prototype->name;
    bool known = prototype->rank[0] != CMB_NONE || prototype->rank[1] != CMB_NONE;
    bool prefixed = strncmp(name, "signal-", 7) == 0;

    if (!cmb_signal_is_named(signal) || (known && prefixed && name[7] >= 'A' && name[7] <= 'Z' && !name[8])) {
        cmb_text_put(out, prefixed ? name + 7 : name);
    } else {
        if (!known)
            cmb_text_printf(out, "%s/", cmb_signal_type_name(prototype->type));
        cmb_netlist_put_name(out, name);
    }
    if (cmb_signal_quality(signal) != CMB_NORMAL) {
        cmb_text_putc(out, '@');
        cmb_nl_put_quality(out, signals, cmb_signal_quality(signal));
    }
}

void cmb_netlist_put_port(cmb_text *out, const cmb_circuit *circuit, cmb_port port)
{
    if (port.wire == CMB_NONE)
        cmb_text_putc(out, '_');
    else if (circuit->wires.items[port.wire].name)
        cmb_netlist_put_name(out, circuit->wires.items[port.wire].name);
    else
        cmb_wire_put_name(out, circuit, port.wire);
    for (size_t i = 0; i < CMB_COUNT(cmb_nl_directions); i++) {
        if (cmb_nl_directions[i].dx == port.dx && cmb_nl_directions[i].dy == port.dy) {
            cmb_text_printf(out, "@%s", cmb_nl_directions[i].name);
            return;
        }
    }
    if (port.dx || port.dy)
        cmb_text_printf(out, "@(%" PRId32 ", %" PRId32 ")", port.dx, port.dy);
}

static void put_break(cmb_nl_writer *w, const char *line_end)
{
    if (w->wraps && w->out->count - w->line_start > WRAP_COLUMN) {
        cmb_text_printf(w->out, "%s\n     ", line_end);
        w->line_start = w->out->count;
    }
    cmb_text_putc(w->out, ' ');
}

void cmb_nl_put_comma(cmb_nl_writer *w)
{
    cmb_text_putc(w->out, ',');
    put_break(w, "");
}

/* A word between two parts of a formula, before which a long line may break. */
static void put_joint(cmb_nl_writer *w, const char *word)
{
    put_break(w, " \\");
    cmb_text_put(w->out, word);
}

static void put_signal(cmb_nl_writer *w, const char *before, cmb_signal signal)
{
    cmb_text_put(w->out, before);
    cmb_netlist_put_signal(w->out, &w->circuit->signals, signal);
}

void cmb_nl_put_selection(cmb_nl_writer *w, const cmb_unit *unit, cmb_wire_mask wires)
{
    int side = wires == CMB_SECOND_WIRE;
    const char *color = side ? "green" : "red";

    if (wires == CMB_BOTH_WIRES)
        return;
    cmb_text_putc(w->out, '[');
    if (wires && unit && unit->in[side].wire != CMB_NONE &&
        memcmp(&unit->in[0], &unit->in[1], sizeof(cmb_port)) != 0)
        cmb_netlist_put_port(w->out, w->circuit, unit->in[side]);
    else if (wires)
        cmb_text_put(w->out, w->colors_name_wires ? (side ? "2" : "1") : color);
    cmb_text_putc(w->out, ']');
}

static void put_operand(cmb_nl_writer *w, const cmb_unit *unit, const cmb_operand *operand)
{
    if (operand->signal == CMB_SIGNAL_NONE) {
        cmb_text_printf(w->out, "%" PRId32, operand->constant);
    } else {
        put_signal(w, "", operand->signal);
        cmb_nl_put_selection(w, unit, operand->wires);
    }
}

void cmb_nl_put_condition(cmb_nl_writer *w, const cmb_unit *unit, const cmb_condition *condition)
{
    put_signal(w, "", condition->left.signal);
    cmb_nl_put_selection(w, unit, condition->left.wires);
    cmb_text_printf(w->out, " %s ", cmb_comparator_name(condition->comparator));
    put_operand(w, unit, &condition->right);
}

static void put_outputs(cmb_nl_writer *w, const cmb_unit *unit, const cmb_decider_outputs *outputs)
{
    if (outputs->count == 0)
        cmb_text_put(w->out, "nothing");
    CMB_EACH (const cmb_decider_output, output, *outputs) {
        if (output != outputs->items)
            cmb_nl_put_comma(w);
        put_signal(w, "", output->signal);
        cmb_nl_put_selection(w, unit, output->wires);
        if (!output->copy)
            cmb_text_printf(w->out, " = %" PRId32, output->constant);
    }
}

static void put_decider(cmb_nl_writer *w, const cmb_unit *unit, const cmb_decider *decider)
{
    static const char *const eras[] = {[CMB_ERA_2_0] = "2.0", [CMB_ERA_1_1] = "1.1", [CMB_ERA_0_12] = "0.12"};

    if (decider->conditions.count == 0)
        cmb_text_put(w->out, "never");
    CMB_EACH (const cmb_condition, condition, decider->conditions) {
        if (condition != decider->conditions.items)
            put_joint(w, condition->and_previous ? "and " : "or ");
        cmb_nl_put_condition(w, unit, condition);
    }
    put_joint(w, "-> ");
    put_outputs(w, unit, &decider->outputs);
    if (decider->else_outputs.count) {
        put_joint(w, "else ");
        put_outputs(w, unit, &decider->else_outputs);
    }
    if (decider->era != cmb_circuit_era(w->circuit))
        cmb_text_printf(w->out, " era %s", eras[decider->era]);
}

static void put_selector(cmb_nl_writer *w, const cmb_selector *selector)
{
    cmb_text *out = w->out;

    cmb_text_putc(out, ' ');
    switch (selector->mode) {
    case CMB_SELECT_INDEX:
        cmb_text_put(out, selector->highest ? "max " : "min ");
        if (selector->comparator != CMB_CMP_EQ)
            cmb_text_printf(out, "%s ", cmb_comparator_name(selector->comparator));
        put_operand(w, NULL, &(cmb_operand){selector->input, selector->number, CMB_BOTH_WIRES});
        break;
    case CMB_SELECT_COUNT: put_signal(w, "count -> ", selector->outputs[0]); break;
    case CMB_SELECT_RANDOM:
        cmb_text_put(out, "random");
        if (selector->number)
            cmb_text_printf(out, " every %" PRId32, selector->number);
        break;
    case CMB_SELECT_QUALITY_FILTER:
        cmb_text_printf(out, "quality %s ", cmb_comparator_name(selector->comparator));
        cmb_nl_put_quality(out, &w->circuit->signals, selector->quality);
        break;
    case CMB_SELECT_QUALITY_TRANSFER:
        put_signal(w, "transfer ", selector->outputs[0]);
        if (selector->quality_from_input) {
            put_signal(w, " like ", selector->input);
        } else {
            cmb_text_put(out, " to ");
            cmb_nl_put_quality(out, &w->circuit->signals, selector->quality);
        }
        break;
    case CMB_SELECT_QUALITY_SELECT:
        cmb_text_put(out, selector->highest ? "quality highest" : "quality lowest");
        break;
    case CMB_SELECT_TIME:
        for (int i = 0; i < 3; i++)
            put_signal(w, i ? ", " : "time -> ", selector->outputs[i]);
        break;
    default: cmb_text_put(out, cmb_selector_mode_name(selector->mode)); break;
    }
}

static void put_section(cmb_nl_writer *w, const cmb_section *section)
{
    int32_t index = 0;

    if (section->multiplier != 1) {
        cmb_text_put(w->out, " times ");
        cmb_nl_put_number(w->out, section->multiplier);
    }
    if (!section->active)
        cmb_text_put(w->out, " inactive");
    if (section->group) {
        cmb_text_put(w->out, " group ");
        cmb_nl_put_string(w->out, section->group);
    }
    CMB_EACH (const cmb_slot, slot, section->slots) {
        if (slot != section->slots.items)
            cmb_nl_put_comma(w);
        put_signal(w, slot == section->slots.items ? " " : "", slot->signal);
        cmb_text_printf(w->out, " = %" PRId32, slot->count);
        if (slot->index != cmb_add(index, 1))
            cmb_text_printf(w->out, " slot %" PRId32, slot->index);
        index = slot->index;
    }
}

static void put_source(cmb_nl_writer *w, cmb_kind kind, const cmb_constant *constant)
{
    if (constant->sections.count == 0)
        cmb_text_put(w->out, " nothing");
    CMB_EACH (const cmb_section, section, constant->sections) {
        if (constant->sections.count > 1)
            put_joint(w, "section");
        put_section(w, section);
    }
    if (constant->saturates)
        cmb_text_put(w->out, " saturating");
    if (constant->on == cmb_kind_has(kind, CMB_MOMENTARY))
        cmb_text_put(w->out, constant->on ? " pressed" : " off");
}

static void put_lamp(cmb_nl_writer *w, const cmb_unit *unit, const cmb_lamp *lamp)
{
    const cmb_condition *condition = &lamp->condition;

    if (lamp->conditional || condition->left.signal || condition->right.signal || condition->right.constant ||
        condition->comparator != CMB_CMP_LT || condition->left.wires != CMB_BOTH_WIRES) {
        cmb_text_putc(w->out, ' ');
        cmb_nl_put_condition(w, unit, condition);
        cmb_text_put(w->out, lamp->conditional ? "" : " ignored");
    }
    if (lamp->always_on)
        cmb_text_put(w->out, " always-on");
    if (lamp->color != CMB_LAMP_WHITE)
        cmb_text_printf(w->out, " color 0x%06" PRIX32, lamp->color);
    if (lamp->color_mode != CMB_COLORS_OFF)
        cmb_text_put(w->out, " colors");
    if (lamp->color_mode == CMB_COLORS_PACKED)
        put_signal(w, " packed ", lamp->color_signals[0]);
    for (int i = 0; i < 3 && lamp->color_mode == CMB_COLORS_COMPONENTS; i++)
        put_signal(w, i ? ", " : " components ", lamp->color_signals[i]);
}

static void put_message(cmb_nl_writer *w, const cmb_message *message)
{
    if (message->text) {
        cmb_text_put(w->out, " text ");
        cmb_nl_put_string(w->out, message->text);
    }
    if (message->icon)
        put_signal(w, " icon ", message->icon);
}

static void put_panel(cmb_nl_writer *w, const cmb_unit *unit, const cmb_panel *panel)
{
    put_message(w, &panel->fixed);
    CMB_EACH (const cmb_message, message, panel->messages) {
        put_joint(w, "when ");
        cmb_nl_put_condition(w, unit, &message->condition);
        put_message(w, message);
    }
}

static void put_plain_form(cmb_nl_writer *w, const cmb_unit *unit, const cmb_settings *settings)
{
    const char *before = cmb_kinds[settings->kind].keyword ? " " : "";

    CMB_EACH_MEMBER_OF (member, cmb_kinds[settings->kind].members) {
        const void *at = (const char *)settings + member->offset;

        if (member->type == CMB_MEMBER_OPERAND) {
            cmb_text_put(w->out, before);
            put_operand(w, unit, at);
        } else if (member->type == CMB_MEMBER_OPERATION) {
            cmb_text_printf(w->out, " %s", cmb_op_name(*(const cmb_op *)at));
        } else {
            put_signal(w, " -> ", *(const cmb_signal *)at);
        }
        before = member->type == CMB_MEMBER_OPERAND ? ", " : " ";
    }
}

void cmb_nl_put_formula(cmb_nl_writer *w, const cmb_unit *unit, const cmb_settings *settings)
{
    if (cmb_kinds[settings->kind].keyword && settings->kind != CMB_MACHINE)
        cmb_text_put(w->out, cmb_kinds[settings->kind].keyword);
    switch (settings->kind) {
    case CMB_DECIDER: put_decider(w, unit, &settings->decider); break;
    case CMB_SELECTOR: put_selector(w, &settings->selector); break;
    case CMB_LAMP: put_lamp(w, unit, &settings->lamp); break;
    case CMB_PANEL: put_panel(w, unit, &settings->panel); break;
    case CMB_MACHINE: cmb_nl_put_machine(w, unit, &settings->machine); break;
    case CMB_OTHER:
        cmb_text_putc(w->out, ' ');
        cmb_nl_put_string(w->out, unit ? unit->prototype : cmb_kind_prototype(CMB_OTHER));
        break;
    default:
        if (cmb_kind_is_source(settings->kind))
            put_source(w, settings->kind, &settings->constant);
        else
            put_plain_form(w, unit, settings);
    }
    if (cmb_settings_problem(settings))
        cmb_text_put(w->out, " invalid");
}

bool cmb_nl_is_color_name(const cmb_wire *wire)
{
    const char *dot = wire->name ? strrchr(wire->name, '.') : NULL, *name = dot ? dot + 1 : wire->name;

    return name && (strcmp(name, "red") == 0 || strcmp(name, "green") == 0);
}

void cmb_netlist_put_formula(cmb_text *out, const cmb_circuit *circuit, const cmb_unit *unit,
                             const cmb_settings *settings)
{
    cmb_nl_writer w = {.out = out, .circuit = circuit};

    for (int side = 0; unit && side < 2; side++)
        w.colors_name_wires |= unit->in[side].wire != CMB_NONE &&
                               cmb_nl_is_color_name(&circuit->wires.items[unit->in[side].wire]);
    cmb_nl_put_formula(&w, unit, settings);
}
