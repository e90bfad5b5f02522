#include "support/fuzz_targets.h"

#include <stdio.h>
#include <string.h>

#include "base/source.h"
#include "cell/generate.h"
#include "cell/trial.h"
#include "check/check.h"
#include "console/console.h"
#include "read/blueprint.h"
#include "read/netlist.h"
#include "read/pattern.h"
#include "run/cells.h"
#include "run/snapshot.h"

enum { MOST_UNITS_TO_RUN = 300, TICKS = 3 };

/* Whatever loads must also come back from a netlist. */
static void expect_round_trip(const cmb_circuit *circuit)
{
    cmb_text text = {0};
    cmb_diags diags = {0};

    cmb_netlist_write(&text, circuit);
    cmb_circuit *again =
        cmb_netlist_parse(&(cmb_source){"written", text.items, text.count}, CMB_INCLUDE_LIBRARY, &diags);

    if (!again || again->units.count != circuit->units.count) {
        cmb_text_clear(&text);
        cmb_diags_render(&diags, &text);
        fprintf(stderr, "what was written does not read back:\n%s", cmb_text_string(&text));
        abort();
    }
    cmb_circuit_free(again);
    cmb_diags_free(&diags);
    cmb_text_free(&text);
}

/* Takes the circuit, which may be NULL. */
static void exercise(cmb_circuit *circuit, cmb_diags *diags)
{
    if (!circuit || circuit->units.count > MOST_UNITS_TO_RUN || circuit->wires.count > MOST_UNITS_TO_RUN) {
        cmb_circuit_free(circuit);
        return;
    }
    cmb_findings findings = {0};

    cmb_check_fidelity(circuit, &findings);
    cmb_check_design(circuit, &findings);
    cmb_findings_free(&findings);
    expect_round_trip(circuit);
    cmb_sim *sim = cmb_sim_new(circuit, (cmb_grid){2, 1, CMB_EDGE_WRAP}, NULL, NULL, 0, diags);

    if (sim) {
        cmb_sim_load(sim, &(cmb_board){0}, diags);
        cmb_sim_run(sim, TICKS, diags);
    }
    cmb_sim_free(sim);
}

static void read_netlist(const cmb_source *source, cmb_diags *diags)
{
    exercise(cmb_netlist_parse(source, CMB_INCLUDE_LIBRARY, diags), diags);
}

/* The old tables and the JSON share this, and differ in their seeds. */
static void read_blueprint(const cmb_source *source, cmb_diags *diags)
{
    if (cmb_blueprint_detect(source))
        exercise(cmb_blueprint_load(source, NULL, diags), diags);
}

static void read_pattern(const cmb_source *source, cmb_diags *diags)
{
    enum { LARGEST_SIDE_TO_EXPAND = 1024 };
    cmb_pattern pattern = {0};

    cmb_pattern_recognize(source);
    if (cmb_pattern_parse(&pattern, source, diags) &&
        CMB_MAX(pattern.bounds.width, pattern.bounds.height) <= LARGEST_SIDE_TO_EXPAND)
        cmb_pattern_expand(&pattern, diags);
    cmb_pattern_free(&pattern);
}

static void read_rule(const cmb_source *source, cmb_diags *diags)
{
    cmb_rule rule, again;
    cmb_grid grid;
    cmb_text name = {0};

    cmb_rule_parse_grid(&grid, source->text, NULL, diags);
    if (!cmb_rule_parse(&rule, source->text, NULL, diags))
        return;
    cmb_rule_put_name(&name, &rule);
    cmb_circuit *cell = cmb_generate_circuit(&rule, source->size % 2 ? CMB_ERA_1_1 : CMB_ERA_2_0, diags);

    if (!cell || !cmb_rule_parse(&again, name.items, NULL, diags) || !cmb_rule_equal(&rule, &again))
        abort();
    cmb_circuit_free(cell);
    cmb_text_free(&name);
}

/* The cell of a small rule must take a board where the rule does. Frees the rule. */
static void expect_cell_plays(cmb_rule *rule, bool was_read, size_t variety, cmb_diags *diags)
{
    enum { MOST_WORK = 20000, SIDE = 4 };

    if (was_read && rule->tree.work <= MOST_WORK) {
        cmb_counterexample soup = {.grid = {SIDE, SIDE, variety % 3 ? CMB_EDGE_WRAP : CMB_EDGE_DEAD}};

        strcpy(rule->name, "fuzzed");
        cmb_circuit *cell = cmb_generate_circuit(rule, variety % 2 ? CMB_ERA_1_1 : CMB_ERA_2_0, diags);

        for (int i = 0; i < SIDE * SIDE; i++)
            cmb_board_set(&soup.pattern, i % SIDE, i / SIDE,
                          (uint8_t)(cmb_hash_mix(variety + (size_t)i) % (size_t)rule->states));
        if (!cell || cmb_trial_fails(cell, rule, 2, &soup))
            abort();
        cmb_board_free(&soup.pattern);
        cmb_circuit_free(cell);
    }
    cmb_rule_free(rule);
}

static void read_rule_file(const cmb_source *source, cmb_diags *diags)
{
    cmb_rule rule;

    expect_cell_plays(&rule, cmb_rule_read_golly(&rule, source, NULL, diags), source->size, diags);
}

static void read_lua_rule(const cmb_source *source, cmb_diags *diags)
{
    cmb_rule rule;

    expect_cell_plays(&rule, cmb_read_lua_rule(&rule, source, NULL, diags), source->size, diags);
}

/* The input is tried as a file, and as the body of one whose checksum is right. */
static void read_snapshot(const cmb_source *source, cmb_diags *diags)
{
    cmb_text sealed = {0};

    if (cmb_is_snapshot(source))
        cmb_text_append(&sealed, source->text, source->size);
    else
        cmb_snapshot_seal(&sealed, source->text, source->size);
    cmb_sim *sim = cmb_snapshot_open(&(cmb_source){source->name, sealed.items, sealed.count}, NULL,
                                     &(cmb_engine_options){.threads = 1}, diags);

    if (sim && sim->world.grid.width * sim->world.grid.height <= MOST_UNITS_TO_RUN)
        cmb_sim_run(sim, TICKS, diags);
    cmb_sim_free(sim);
    cmb_text_free(&sealed);
}

const fuzz_target fuzz_targets[] = {
    {"netlist", read_netlist},
    {"old-blueprint", read_blueprint},
    {"blueprint", read_blueprint},
    {"pattern", read_pattern},
    {"rule", read_rule},
    {"rule-file", read_rule_file},
    {"lua-rule", read_lua_rule},
    {"snapshot", read_snapshot},
    {0},
};

void fuzz_one(const fuzz_target *target, const void *bytes, size_t size)
{
    cmb_diags diags = {0};
    cmb_source source;

    if (cmb_source_decode(&source, target->name, bytes, size, &diags))
        target->read(&source, &diags);
    cmb_source_free(&source);
    cmb_diags_free(&diags);
}
