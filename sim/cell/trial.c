#include "cell/trial.h"

#include "base/clock.h"
#include "run/cells.h"

enum { SOUP_SIDE = 10, MOST_SOUPS = 200, LONGEST_RUN = 4096, UNIT_TICKS = 10000000 };

int cmb_fields_in_use(const cmb_cell *cell, const cmb_rule *rule)
{
    int count = 0;

    while (count < cell->field_count && cmb_cell_weight(cell, count) < rule->states)
        count++;
    return count;
}

static bool find_difference(cmb_sim *sim, const cmb_rule *rule, const uint8_t *found, const uint8_t *expected,
                            cmb_counterexample *example)
{
    const cmb_cell *cell = &sim->world.circuit->cell;
    int64_t width = example->grid.width;

    for (int64_t i = 0; i < width * example->grid.height; i++) {
        for (int field = 0; found[i] != expected[i] && field < cmb_fields_in_use(cell, rule); field++) {
            cmb_set wire = {0};

            if (cmb_cell_field_of(cell, found[i], field) == cmb_cell_field_of(cell, expected[i], field))
                continue;
            example->x = i % width;
            example->y = i / width;
            example->field = field;
            example->expected = cmb_cell_field_of(cell, expected[i], field);
            cmb_location at = cmb_cell_locate(cell, example->x, example->y);
            cmb_field where = cmb_cell_field(cell, at.spot, field);

            cmb_sim_port(sim, cmb_field_port(where), at.x, at.y, &wire);
            example->found = cmb_set_get(&wire, where.signal);
            cmb_set_free(&wire);
            return true;
        }
    }
    return false;
}

static bool runs_apart(cmb_sim *sim, const cmb_rule *rule, int64_t generations, cmb_counterexample *example)
{
    cmb_rect area = cmb_grid_rect(example->grid);
    size_t size = (size_t)(area.width * area.height);
    uint8_t *cells = cmb_alloc(3, size), *found = cells + 2 * size;
    bool apart = false;

    cmb_board_read(&example->pattern, area, cells);
    for (int64_t generation = 0;; generation++) {
        uint8_t *expected = cells + generation % 2 * size, *next = cells + (generation + 1) % 2 * size;

        cmb_sim_read_cells(sim, CMB_VIEW_STATE, area, found);
        apart = find_difference(sim, rule, found, expected, example);
        if (apart)
            example->generation = generation;
        if (apart || generation == generations ||
            cmb_sim_run(sim, sim->world.circuit->cell.period, NULL) != CMB_RAN)
            break;
        cmb_rule_step(rule, example->grid, expected, next);
    }
    free(cells);
    return apart;
}

static bool drives_a_wire(const cmb_unit *unit)
{
    return unit->out[0].wire != CMB_NONE || unit->out[1].wire != CMB_NONE;
}

cmb_circuit *cmb_working_parts(const cmb_circuit *circuit)
{
    cmb_circuit *copy = cmb_circuit_copy(circuit);
    size_t kept = 0;

    CMB_EACH (const cmb_unit, unit, copy->units) {
        if (drives_a_wire(unit))
            copy->units.items[kept++] = *unit;
    }
    copy->units.count = kept;
    copy->stops.count = copy->links.count = 0;
    return copy;
}

bool cmb_trial_fails(const cmb_circuit *circuit, const cmb_rule *rule, int64_t generations,
                     cmb_counterexample *example)
{
    cmb_sim *sim =
        cmb_sim_new(cmb_working_parts(circuit), example->grid, &cmb_reference_engine, NULL, 0, NULL);
    bool fails =
        sim && cmb_sim_load(sim, &example->pattern, NULL) && runs_apart(sim, rule, generations, example);

    cmb_sim_free(sim);
    return fails;
}

static void fill_with_soup(cmb_counterexample *example, const cmb_rule *rule, uint64_t seed)
{
    int states = rule->family == CMB_ANT ? rule->colors : rule->states;
    uint64_t random = cmb_hash_mix(seed);

    cmb_board_free(&example->pattern);
    for (int i = 0; i < SOUP_SIDE * SOUP_SIDE; i++) {
        random = cmb_hash_mix(random);
        int state = random % 8 <= seed % 7 ? (int)((random >> 8) % (uint64_t)states) : 0;

        if (rule->family == CMB_ANT && i == SOUP_SIDE * (SOUP_SIDE + 1) / 2)
            state += states * CMB_NORTH;
        cmb_board_set(&example->pattern, i % SOUP_SIDE, i / SOUP_SIDE, (uint8_t)state);
    }
}

/* In plain units. Those of a rule table have thousands of conditions, or many signals. */
static size_t effort_of(const cmb_settings *settings)
{
    if (settings->kind == CMB_DECIDER)
        return 1 + settings->decider.conditions.count / 4;
    return 1 + (settings->kind == CMB_CONSTANT ? settings->constant.total.count / 2 : 0);
}

/* Takes the cost of a trial from the budget, if it is there. */
static bool afford(const cmb_circuit *circuit, int64_t generations, double deadline, double *budget)
{
    size_t units = 1;

    CMB_EACH (const cmb_unit, unit, circuit->units)
        units += drives_a_wire(unit) ? effort_of(unit->settings) : 0;
    *budget -= (double)units * CMB_MAX((double)SOUP_SIDE * SOUP_SIDE / cmb_cell_count(&circuit->cell), 1) *
               ((double)generations * circuit->cell.period + circuit->cell.settle);
    return *budget >= 0 && cmb_seconds() < deadline;
}

/* Clears every cell without which the trial still fails as soon. */
static void pare_down(const cmb_circuit *circuit, const cmb_rule *rule, double deadline,
                      cmb_counterexample *example)
{
    double budget = 4.0 * UNIT_TICKS;

    for (int i = 0; i < SOUP_SIDE * SOUP_SIDE; i++) {
        uint8_t state = cmb_board_get(&example->pattern, i % SOUP_SIDE, i / SOUP_SIDE);

        if (!state || !afford(circuit, example->generation, deadline, &budget))
            continue;
        cmb_board_set(&example->pattern, i % SOUP_SIDE, i / SOUP_SIDE, 0);
        if (!cmb_trial_fails(circuit, rule, example->generation, example))
            cmb_board_set(&example->pattern, i % SOUP_SIDE, i / SOUP_SIDE, state);
    }
}

bool cmb_trial_search(const cmb_circuit *circuit, const cmb_rule *rule, double deadline,
                      cmb_counterexample *example)
{
    double budget = UNIT_TICKS;
    cmb_rect area = {0, 0, SOUP_SIDE, SOUP_SIDE};

    if (example->grid.edge == CMB_EDGE_WRAP ||
        CMB_MAX(circuit->cell.last.x, circuit->cell.last.y) >= SOUP_SIDE)
        area = cmb_cells_of(&circuit->cell, cmb_tiles_over(&circuit->cell, area));
    example->grid = (cmb_grid){area.width, area.height, example->grid.edge};
    for (uint64_t soup = 1; soup <= MOST_SOUPS; soup++) {
        /* Many short runs and a few long ones, for faults that take time to build up. */
        int64_t generations = CMB_MIN((int64_t)8 << 2 * __builtin_ctzll(soup), LONGEST_RUN);

        if (!afford(circuit, generations, deadline, &budget))
            break;
        fill_with_soup(example, rule, soup);
        if (cmb_trial_fails(circuit, rule, generations, example)) {
            pare_down(circuit, rule, deadline, example);
            return true;
        }
    }
    return false;
}
