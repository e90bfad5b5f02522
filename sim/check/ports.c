#include "check/ports.h"

#include <inttypes.h>
#include <string.h>

#include "base/json.h"
#include "base/roster.h"
#include "read/netlist.h"

enum { MOST_LINES = 40, MOST_PLAIN_LINES = 6, LONGEST_FORMULA = 120 };

/* For each type, the first signal that is read by name: a row for each wire, and one for the circuit. */
typedef cmb_signal examples[CMB_TYPE_COUNT];

static examples *find_examples(const cmb_circuit *circuit)
{
    examples *found = cmb_alloc(circuit->wires.count + 1, sizeof *found);
    cmb_reads reads = {0};

    for (size_t i = circuit->units.count; i-- > 0;) {
        const cmb_unit *unit = &circuit->units.items[i];

        cmb_lowered_reads(&unit->settings->lowered, CMB_SIGNAL_EACH, &reads);
        CMB_EACH (const cmb_read, read, reads) {
            cmb_signal_type type = cmb_signal_prototype(&circuit->signals, read->signal)->type;

            for (int side = 0; side < 2 && cmb_signal_is_named(read->signal); side++) {
                if (unit->in[side].wire != CMB_NONE)
                    found[circuit->wires.count][type] = found[unit->in[side].wire][type] = read->signal;
            }
        }
    }
    free(reads.items);
    return found;
}

static cmb_signal example_for(const cmb_circuit *circuit, examples *found, const cmb_unit *unit,
                              unsigned types)
{
    const uint32_t rows[] = {unit->out[0].wire, unit->out[1].wire, unit->in[0].wire, unit->in[1].wire,
                             (uint32_t)circuit->wires.count};

    if (cmb_kind_is_source(unit->settings->kind) && unit->settings->constant.total.count)
        return unit->settings->constant.total.items[0].signal;
    for (size_t i = 0; i < CMB_COUNT(rows); i++) {
        for (cmb_signal_type type = 0; type < CMB_TYPE_COUNT && rows[i] != CMB_NONE; type++) {
            if (types >> type & 1 && found[rows[i]][type])
                return found[rows[i]][type];
        }
    }
    return CMB_SIGNAL_NONE;
}

cmb_inputs_list cmb_circuit_inputs(const cmb_circuit *circuit)
{
    examples *found = find_examples(circuit);
    cmb_inputs_list list = {0};
    cmb_inlets inlets;

    for (int constants = 0; constants < 2; constants++) {
        for (uint32_t number = 0; number < circuit->units.count; number++) {
            const cmb_unit *unit = &circuit->units.items[number];

            if (!cmb_unit_is_wired(unit) || unit->imagined ||
                (unit->settings->kind == CMB_CONSTANT) != constants)
                continue;
            cmb_unit_inlets(circuit, unit, unit->settings, &inlets);
            for (const cmb_inlet *it = inlets.items; it < inlets.items + inlets.count; it++)
                CMB_PUSH(list,
                         (cmb_input){number, *it,
                                     it->signal ? it->signal : example_for(circuit, found, unit, it->types)});
        }
    }
    free(found);
    return list;
}

static void put_handle(cmb_text *out, const cmb_unit *unit)
{
    if (unit->name && cmb_netlist_is_plain_name(unit->name))
        cmb_text_put(out, unit->name);
    else
        cmb_text_printf(out, "%" PRIu32, unit->id);
}

static void put_signal_and_value(cmb_text *out, const cmb_circuit *circuit, const cmb_input *input)
{
    cmb_text_putc(out, ':');
    if (input->signal)
        cmb_netlist_put_signal(out, &circuit->signals, input->signal);
    else
        cmb_text_put(out, input->inlet.types == 1 << CMB_TYPE_FLUID ? "FLUID"
                          : input->inlet.types >> CMB_TYPE_VIRTUAL & 1 ||
                                  !(input->inlet.types & 1 << CMB_TYPE_ITEM)
                              ? "SIGNAL"
                              : "ITEM");
    cmb_text_put(out, "=VALUE@TICK");
}

static void put_option(cmb_text *out, const cmb_circuit *circuit, const cmb_input *input)
{
    const cmb_unit *unit = &circuit->units.items[input->unit];

    cmb_text_put(out, unit->settings->kind == CMB_BUTTON ? "--press "
                      : input->inlet.is_pulse            ? "--pulse "
                                                         : "--set ");
    put_handle(out, unit);
    if (unit->settings->kind == CMB_BUTTON)
        cmb_text_put(out, "@TICK");
    else
        put_signal_and_value(out, circuit, input);
}

static bool is_output(const cmb_unit *unit)
{
    return cmb_unit_has_input(unit) && cmb_kind_has(unit->settings->kind, CMB_SHOWS) &&
           (unit->settings->kind != CMB_MACHINE || cmb_machine_obeys(&unit->settings->machine));
}

static void put_inputs(cmb_text *out, const cmb_circuit *circuit, bool all)
{
    cmb_inputs_list inputs = cmb_circuit_inputs(circuit);
    cmb_roster groups[2] = {{.indent = "  "}, {.indent = "  "}};
    cmb_text what = {0}, name = {0}, option = {0};

    CMB_EACH (const cmb_input, input, inputs) {
        const cmb_unit *unit = &circuit->units.items[input->unit];

        cmb_text_clear(&what);
        cmb_text_printf(&what, "%s: %s, ", unit->prototype, input->inlet.word);
        cmb_inlet_put_signals(&what, &circuit->signals, &input->inlet);
        if (input->inlet.most < INT32_MAX)
            cmb_text_printf(&what, " from %" PRId32 " to %" PRId32, input->inlet.least, input->inlet.most);
        cmb_text_clear(&option);
        cmb_text_put(&option, "  ");
        put_option(&option, circuit, input);
        cmb_text_clear(&name);
        put_handle(&name, unit);
        cmb_roster_add(&groups[unit->settings->kind == CMB_CONSTANT], name.items, what.items, option.items);
    }
    cmb_text_put(out, inputs.count ? "inputs:\n" : "");
    for (size_t i = 0; i < CMB_COUNT(groups); i++)
        cmb_roster_finish(&groups[i], all ? SIZE_MAX : MOST_LINES, out);
    cmb_text_free(&what);
    cmb_text_free(&name);
    cmb_text_free(&option);
    free(inputs.items);
}

/* A machine's formula starts with its name, and a screen's lamps differ only in their signals. */
static void put_outputs(cmb_text *out, const cmb_circuit *circuit, bool all)
{
    cmb_roster lines = {.indent = "  "};
    cmb_text what = {0}, name = {0}, formula = {0};
    size_t displays = 0;

    CMB_EACH (const cmb_unit, unit, circuit->units)
        displays += is_output(unit) && unit->settings->kind != CMB_MACHINE;
    CMB_EACH (const cmb_unit, unit, circuit->units) {
        bool is_machine = unit->settings->kind == CMB_MACHINE;

        if (!is_output(unit))
            continue;
        cmb_text_clear(&formula);
        if (is_machine || (unit->settings->kind == CMB_LAMP && displays <= MOST_PLAIN_LINES))
            cmb_netlist_put_formula(&formula, circuit, NULL, unit->settings);
        const char *rest = strchr(cmb_text_string(&formula) + (is_machine ? strlen("machine ") : 0), ' ');

        cmb_text_clear(&what);
        cmb_text_printf(&what, "%s%s%.*s", unit->prototype, rest ? ":" : "", LONGEST_FORMULA,
                        rest ? rest : "");
        cmb_text_clear(&name);
        put_handle(&name, unit);
        cmb_roster_add(&lines, name.items, what.items, "");
    }
    cmb_text_put(out, lines.groups.count ? "outputs:\n" : "");
    cmb_roster_finish(&lines, all ? SIZE_MAX : MOST_LINES, out);
    cmb_text_free(&what);
    cmb_text_free(&name);
    cmb_text_free(&formula);
}

void cmb_ports_put_text(cmb_text *out, const cmb_circuit *circuit, bool all)
{
    put_inputs(out, circuit, all);
    put_outputs(out, circuit, all);
}

static json_t *take_text(cmb_text *text)
{
    json_t *string = cmb_json_text(cmb_text_string(text));

    cmb_text_free(text);
    return string;
}

static json_t *input_json(const cmb_circuit *circuit, const cmb_input *input)
{
    const cmb_unit *unit = &circuit->units.items[input->unit];
    cmb_text signals = {0}, option = {0};

    cmb_inlet_put_signals(&signals, &circuit->signals, &input->inlet);
    put_option(&option, circuit, input);
    return json_pack("{s:I, s:o, s:s, s:o, s:i, s:i, s:b, s:o}", "id", (json_int_t)unit->id, "name",
                     cmb_json_text(unit->prototype), "reading", input->inlet.word, "signals",
                     take_text(&signals), "least", input->inlet.least, "most", input->inlet.most, "pulse",
                     input->inlet.is_pulse, "option", take_text(&option));
}

json_t *cmb_ports_json(const cmb_circuit *circuit)
{
    cmb_inputs_list list = cmb_circuit_inputs(circuit);
    json_t *inputs = json_array(), *outputs = json_array();
    cmb_text formula = {0};

    CMB_EACH (const cmb_input, input, list)
        json_array_append_new(inputs, input_json(circuit, input));
    CMB_EACH (const cmb_unit, unit, circuit->units) {
        if (!is_output(unit))
            continue;
        cmb_netlist_put_formula(&formula, circuit, NULL, unit->settings);
        json_array_append_new(outputs,
                              json_pack("{s:I, s:o, s:o}", "id", (json_int_t)unit->id, "name",
                                        cmb_json_text(unit->prototype), "formula", take_text(&formula)));
    }
    free(list.items);
    return json_pack("{s:o, s:o}", "inputs", inputs, "outputs", outputs);
}
