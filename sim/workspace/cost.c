#include "workspace/cost.h"

#include "cell/generate.h"
#include "cell/verify.h"
#include "circuit/entity_facts.h"
#include "circuit/game_needs.h"
#include "circuit/reach.h"
#include "export/blueprint.h"
#include "workspace/rules.h"

enum { USUAL_SECONDS = 10 };

const cmb_option cmb_cost_options[] = {
    CMB_OPTION("seconds", "N", "when the solver gives up on each proof, or 0 for no proofs (10)"),
    {0},
};

static json_t *number(double value)
{
    return value == (double)(json_int_t)value ? json_integer((json_int_t)value) : json_real(value);
}

/* Those that can ever be on a wire. False if there are too many to follow. */
static bool list_signals(const cmb_circuit *circuit, cmb_index *signals)
{
    cmb_reach reach = {0};

    cmb_reach_allow_world(&reach, &(cmb_world){.circuit = (cmb_circuit *)circuit});
    bool solved = cmb_reach_solve(&reach, circuit);

    for (size_t wire = 0; solved && wire < circuit->wires.count; wire++) {
        CMB_EACH (const cmb_signal, signal, *reach.wires[wire])
            cmb_index_add(signals, signal, sizeof *signal);
    }
    cmb_reach_free(&reach);
    return solved;
}

/* Hold forms are left out, since they are not built. */
static json_t *earliest_game(const cmb_circuit *circuit, const cmb_index *signals)
{
    uint64_t game = CMB_GAME(0, 12, 0);
    cmb_text name = {0};

    CMB_EACH (const cmb_unit, unit, circuit->units) {
        if (unit->imagined)
            continue;
        game = CMB_MAX(game, cmb_settings_need(&circuit->signals, unit->settings).game);
        game = CMB_MAX(game, cmb_entity_need(circuit, unit).game);
    }
    CMB_EACH (const cmb_index_key, key, signals->keys) {
        const cmb_signal *signal = (const void *)key->bytes;
        const cmb_prototype *known =
            cmb_signal_known(&circuit->signals, cmb_signal_prototype(&circuit->signals, *signal)->name);

        if (known && !cmb_game_has_signal(CMB_GAME(1, 1, 0), known))
            game = CMB_MAX(game, CMB_GAME_2);
    }
    cmb_game_put_name(&name, game == CMB_GAME_2 ? CMB_GAME(2, 0, 0) : game);
    json_t *result = json_string(name.items);

    cmb_text_free(&name);
    return result;
}

/* Null if it cannot be laid out. */
static json_t *game_tiles(const cmb_circuit *circuit, double cells)
{
    cmb_sim *sim = cmb_sim_new(cmb_circuit_copy(circuit), (cmb_grid){1, 1, CMB_EDGE_DEAD},
                               &cmb_reference_engine, NULL, 0, NULL);
    double area = sim ? cmb_export_area(sim) : 0;

    cmb_sim_free(sim);
    return area > 0 ? number(area / cells) : json_null();
}

static bool is_proved(const cmb_circuit *circuit, const cmb_rule *rule, cmb_edge edge, double seconds)
{
    cmb_proof proof;
    bool proved = cmb_verify(circuit, rule, edge, seconds, &proof, NULL) && proof.verdict == CMB_PROVED;

    cmb_proof_free(&proof);
    return proved;
}

/* A rule that the cell does not name is shown once it is proved. */
static void add_proofs(json_t *cost, const cmb_circuit *circuit, const cmb_rule *rule, double seconds)
{
    bool dead = is_proved(circuit, rule, CMB_EDGE_DEAD, seconds);
    bool others = dead || is_proved(circuit, rule, CMB_EDGE_WRAP, seconds);
    json_t *edges = json_array();
    cmb_text name = {0};

    for (int edge = 0; cmb_edge_names[edge]; edge++) {
        if (edge == CMB_EDGE_DEAD ? dead : others)
            json_array_append_new(edges, json_string(cmb_edge_names[edge]));
    }
    json_object_set_new(cost, "edges", edges);
    cmb_rule_put_name(&name, rule);
    if (others && !circuit->cell.rule)
        json_object_set_new(cost, "rule", cmb_json_text(name.items));
    cmb_text_free(&name);
}

json_t *cmb_cost(const cmb_circuit *circuit, const char *name, const cmb_options *options,
                 const cmb_workspace *workspace, cmb_diags *diags)
{
    int64_t seconds = options ? USUAL_SECONDS : 0;

    if (options && !cmb_options_integer(options, "seconds", 0, INT32_MAX, &seconds, diags))
        return NULL;
    bool is_cell = cmb_circuit_is_cell(circuit);
    double cells = cmb_cell_count(&circuit->cell);
    cmb_index signals = {0};
    bool counted = list_signals(circuit, &signals);
    json_t *cost = json_object();
    cmb_rule rule = {0};

    json_object_set_new(cost, "name", cmb_json_text(name));
    json_object_set_new(cost, "rule", cmb_json_text(circuit->cell.rule));
    json_object_set_new(cost, "combinators", number((double)cmb_circuit_count_combinators(circuit) / cells));
    json_object_set_new(cost, "period", is_cell ? number(circuit->cell.period) : json_null());
    json_object_set_new(cost, "cells", is_cell ? number(cells) : json_null());
    json_object_set_new(cost, "wires", number((double)circuit->wires.count / cells));
    json_object_set_new(cost, "signals", counted ? number((double)signals.keys.count) : json_null());
    json_object_set_new(cost, "game_tiles", game_tiles(circuit, cells));
    json_object_set_new(cost, "game", earliest_game(circuit, &signals));
    json_object_set_new(cost, "edges", json_null());
    if (is_cell && seconds &&
        (workspace->rule_path ? cmb_workspace_rule(workspace, options, NULL, &rule, NULL)
                              : cmb_load_claimed_rule(&rule, circuit, &workspace->rules, options, NULL)))
        add_proofs(cost, circuit, &rule, (double)seconds);
    cmb_rule_free(&rule);
    cmb_index_free(&signals);
    return cost;
}

static const struct {
    const char *key, *heading;
    bool is_number;
} columns[] = {
    {"name", "circuit", false},         {"rule", "rule", false},  {"combinators", "combinators", true},
    {"period", "ticks", true},          {"wires", "wires", true}, {"signals", "signals", true},
    {"game_tiles", "game tiles", true}, {"game", "game", false},  {"edges", "proved on", false},
};

/* Without a cost, the heading. Returns how wide it is. */
static int spell_entry(cmb_text *out, const json_t *cost, size_t column)
{
    const json_t *value = json_object_get(cost, columns[column].key);
    int width = 0;

    cmb_text_clear(out);
    if (!cost)
        cmb_text_put(out, columns[column].heading);
    else if (json_is_string(value))
        cmb_text_put_printable(out, json_string_value(value), json_string_length(value));
    else if (json_is_number(value))
        cmb_text_printf(out, "%.*f", json_is_integer(value) ? 0 : 2, json_number_value(value));
    else if (json_array_size(value) == 0)
        cmb_text_put(out, json_is_array(value) ? "none" : "-");
    for (size_t i = 0; i < json_array_size(value); i++)
        cmb_text_printf(out, "%s%s", i ? ", " : "", json_string_value(json_array_get(value, i)));
    CMB_EACH (const char, byte, *out)
        width += !cmb_utf8_continues(*byte);
    return width;
}

void cmb_cost_put_table(cmb_text *out, const json_t *costs)
{
    int widths[CMB_COUNT(columns)] = {0};
    size_t rows = json_array_size(costs) + 1;
    cmb_text entry = {0};

    for (size_t i = 0; i < rows * CMB_COUNT(columns); i++) {
        int width = spell_entry(&entry, json_array_get(costs, i % rows), i / rows);

        widths[i / rows] = CMB_MAX(widths[i / rows], width);
    }
    for (size_t row = 0; row < rows; row++) {
        for (size_t column = 0; column < CMB_COUNT(columns); column++) {
            int gap =
                widths[column] - spell_entry(&entry, row ? json_array_get(costs, row - 1) : NULL, column);
            int before = columns[column].is_number ? gap : 0;

            cmb_text_printf(out, "%*s%s", before, "", cmb_text_string(&entry));
            if (column + 1 < CMB_COUNT(columns))
                cmb_text_printf(out, "%*s", gap - before + 2, "");
        }
        cmb_text_putc(out, '\n');
    }
    cmb_text_free(&entry);
}
