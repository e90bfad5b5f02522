/* Requests about the parts of a large circuit: a book's entries, parameters, machines' readings, and search.
 */
#include "base/source.h"
#include "check/ports.h"
#include "circuit/signal_lookup.h"
#include "read/blueprint.h"
#include "read/netlist.h"
#include "run/stimulus.h"
#include "view/mentions.h"
#include "workbench/api.h"
#include "workbench/opening.h"

enum { MOST_MATCHES = 100, MOST_READINGS = 500 };

static bool fetch_book(wb_call *call)
{
    const char *string = wb_design_text(call->bench->design, "blueprint");

    cmb_text_put(&call->scratch, string ? string : "");
    return wb_answer(call, "{so}", "pick", cmb_json_text(wb_design_text(call->bench->design, "pick")));
}

/* A blueprint that is in no book has none. */
static bool list_entries(wb_call *call)
{
    cmb_source string = cmb_source_of("blueprint", cmb_text_string(&call->scratch));
    const char *pick = json_string_value(json_object_get(call->answer, "pick"));
    json_t *entries = json_array();
    cmb_book book = {0};
    const cmb_book_entry *chosen =
        string.size && cmb_book_open(&book, &string, NULL) ? cmb_book_pick(&book, pick, NULL) : NULL;

    CMB_EACH (const cmb_book_entry, entry, book.entries) {
        if (entry->depth > 0)
            json_array_append_new(entries,
                                  json_pack("{sssosisIsbsb}", "path", entry->path, "label",
                                            cmb_json_text(entry->label), "depth", entry->depth, "entities",
                                            (json_int_t)entry->entity_count, "opens",
                                            entry->kind == CMB_ENTRY_BLUEPRINT, "chosen", entry == chosen));
    }
    cmb_book_free(&book);
    return wb_answer(call, "{so}", "entries", entries);
}

static bool pick_entry(wb_call *call)
{
    const char *path;

    return wb_string(call, "path", &path) && wb_open_entry(call->bench, path, &call->diags);
}

static bool list_parameters(wb_call *call)
{
    return wb_answer(call, "{so}", "parameters", wb_list_parameters(call->bench));
}

static bool set_parameter(wb_call *call)
{
    const char *key, *value;

    return wb_string(call, "key", &key) && wb_string(call, "value", &value) &&
           wb_open_parameter(call->bench, key, value, &call->diags);
}

/* Those of the tile at "x" and "y". Constants have their formula instead. */
static bool list_readings(wb_call *call)
{
    const cmb_circuit *circuit = call->workspace->circuit;
    cmb_site site;

    if (!wb_site(call, false, &site))
        return false;
    cmb_inputs_list inputs = cmb_circuit_inputs(circuit);
    json_t *readings = json_array();

    CMB_EACH (const cmb_input, input, inputs) {
        const cmb_unit *unit = &circuit->units.items[site.unit = input->unit];

        if (unit->settings->kind == CMB_CONSTANT || unit->settings->kind == CMB_BUTTON ||
            json_array_size(readings) == MOST_READINGS)
            continue;
        cmb_unit_put_name(&call->scratch, unit);
        cmb_text_printf(&call->scratch, " %s", unit->prototype);
        json_t *reading =
            json_pack("{sIsosssbsbsisisi}", "id", (json_int_t)unit->id, "name", wb_take_scratch(call), "word",
                      input->inlet.word, "takesAny", !input->inlet.signal, "isPulse", input->inlet.is_pulse,
                      "least", input->inlet.least, "most", input->inlet.most, "value",
                      input->signal ? cmb_sim_supplied(call->sim, site, input->signal) : 0);

        if (input->signal)
            cmb_signal_put_name(&call->scratch, &circuit->signals, input->signal);
        json_object_set_new(reading, "signal", input->signal ? wb_take_scratch(call) : json_null());
        json_array_append_new(readings, reading);
    }
    free(inputs.items);
    return wb_answer(call, "{so}", "readings", readings);
}

static bool supply(wb_call *call)
{
    const char *name;
    cmb_site site;
    int64_t value;

    if (!wb_site(call, true, &site) || !wb_string(call, "signal", &name) ||
        !wb_integer(call, "value", INT32_MIN, INT32_MAX, &value))
        return false;
    if (!*name)
        return cmb_fail(&call->diags, "name the signal first, such as iron-plate");
    cmb_stimulus stimulus = {.unit = site.unit,
                             .signal =
                                 cmb_signal_lookup(&call->workspace->circuit->signals, name, &call->diags),
                             .value = (int32_t)value,
                             .tick = call->sim->tick};

    stimulus.is_pulse = cmb_sim_reads_in_pulses(call->sim, site, stimulus.signal);
    return stimulus.signal && cmb_sim_supply(call->sim, stimulus, site.x, site.y, &call->diags);
}

static json_t *match_of(wb_call *call, const cmb_mention *match)
{
    const cmb_circuit *circuit = call->workspace->circuit;

    if (match->unit == CMB_NONE) {
        cmb_wire_put_name(&call->scratch, circuit, match->wire);
        return json_pack("{sosssI}", "name", wb_take_scratch(call), "reason", "wire", "wire",
                         (json_int_t)match->wire);
    }
    const cmb_unit *unit = &circuit->units.items[match->unit];

    cmb_unit_put_name(&call->scratch, unit);
    json_t *name = wb_take_scratch(call);

    cmb_text_printf(&call->scratch, "%s · ", match->reason);
    cmb_netlist_put_formula(&call->scratch, circuit, unit, unit->settings);
    if (unit->description)
        cmb_text_printf(&call->scratch, " · %s", unit->description);
    return json_pack("{sososI}", "name", name, "reason", wb_take_scratch(call), "id", (json_int_t)unit->id);
}

static bool find(wb_call *call)
{
    cmb_mentions matches = {0};
    const char *text;

    if (!wb_string(call, "text", &text))
        return false;
    json_t *listed = json_array();

    cmb_find_mentions(call->workspace->circuit, text, &matches);
    for (size_t i = 0; i < CMB_MIN(matches.count, MOST_MATCHES); i++)
        json_array_append_new(listed, match_of(call, &matches.items[i]));
    free(matches.items);
    return wb_answer(call, "{sosI}", "matches", listed, "total", (json_int_t)matches.count);
}

const wb_route wb_part_routes[] = {
    {"book", .on_bench = fetch_book, .aside = list_entries},
    {"entry", .on_bench = pick_entry, .changes = true},
    {"parameters", .on_bench = list_parameters},
    {"parameter", .on_bench = set_parameter, .changes = true},
    {"readings", .on_bench = list_readings},
    {"supply", .on_bench = supply, .changes = true, .undo = "reading"},
    {"find", .on_bench = find},
    {0},
};
