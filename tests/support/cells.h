/* Short ways to get rules and cells. Each fails the test on error. */
#ifndef TESTS_CELLS_H
#define TESTS_CELLS_H

#include "cell/design/design.h"
#include "read/netlist.h"
#include "support/support.h"

static inline cmb_rule rule_named(const char *text)
{
    cmb_diags diags = {0};
    cmb_rule rule;

    expect_ok(cmb_rule_parse(&rule, text, NULL, &diags), &diags);
    return rule;
}

static inline cmb_circuit *generated_cell(const char *text, cmb_era era)
{
    cmb_diags diags = {0};
    cmb_rule rule = rule_named(text);
    cmb_circuit *circuit = cmb_generate_circuit(&rule, era, &diags);

    expect_ok(circuit != NULL, &diags);
    return circuit;
}

/* The best of the family, unproved. */
static inline cmb_circuit *designed_cell(const char *text, cmb_design_goal goal)
{
    cmb_rule rule = rule_named(text);
    cmb_text netlist = {0};
    cmb_generator g = {.out = &netlist, .rule = &rule, .era = goal.era};
    cmb_sum_rule sums;
    cmb_design design;

    assert_true(cmb_sum_rule_of(&sums, &rule) && cmb_design_find(&sums, &goal, &design) && design.units);
    cmb_design_write(&g, &sums, &design);
    cmb_gen_end(&g);
    cmb_circuit *circuit = parse_netlist(netlist.items);

    assert_int_equal(cmb_circuit_count_combinators(circuit), design.units);
    cmb_text_free(&netlist);
    return circuit;
}

static inline cmb_circuit *library_cell(const char *name)
{
    return parse_netlist(cmb_library_find(name)->text);
}

/* Takes the circuit, and loads the grid's cells, given row by row. */
static inline cmb_sim *start_loaded(cmb_circuit *circuit, cmb_grid grid, const char *engine,
                                    const uint8_t *cells)
{
    cmb_sim *sim = start_sim(circuit, grid, engine);
    cmb_diags diags = {0};
    cmb_board board = {0};

    cmb_board_write(&board, cmb_grid_rect(grid), cells);
    expect_ok(cmb_sim_load(sim, &board, &diags), &diags);
    cmb_board_free(&board);
    return sim;
}

#endif
