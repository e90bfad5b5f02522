/* Write S(k, p) for the wires k generations after loading pattern p, and r for the rule. The wires are all
 * that the next tick depends on. So if for every p, S(lead + step, p) equals S(lead, r^step(p)), and the
 * generations before lead + step show the right board, then so do all generations.
 *
 * Every tile is alike, so each question is put once, about tile (0, 0) of a board with unknown edges. */
#include "cell/verify.h"

#include <math.h>

#include "base/clock.h"
#include "base/limits.h"
#include "cell/unknown_run.h"
#include "circuit/game_needs.h"
#include "circuit/hold.h"
#include "run/cells.h"

enum { DEEPEST_GENERATION = 4, CONFLICTS_A_QUESTION = 300000, CONFLICTS_ONCE_REFUTED = 3000 };

static const char too_hard[] = "the solver ran out of time or space";

typedef struct prover {
    const cmb_circuit *circuit;
    const cmb_rule *rule;
    cmb_proof *proof;
    cmb_logic logic;
    cmb_unknown_board board;
    cmb_unknown_run run;
    double soup_deadline;
    bool tried_soups, soup_fails;
    cmb_counterexample soup;
} prover;

/* A torus stands for the plane too: a cell cannot tell a large one from it. */
static cmb_edge trial_edge(const prover *p)
{
    return p->proof->edge == CMB_EDGE_DEAD ? CMB_EDGE_DEAD : CMB_EDGE_WRAP;
}

/* Once a random pattern is known to fail, only a smaller one is worth looking for, and not for long. */
static void try_soups(prover *p)
{
    if (p->tried_soups)
        return;
    p->tried_soups = true;
    p->soup.grid.edge = trial_edge(p);
    p->soup_fails = cmb_trial_search(p->circuit, p->rule, p->soup_deadline, &p->soup);
    if (p->soup_fails)
        p->logic.conflict_limit = CONFLICTS_ONCE_REFUTED;
}

static uint32_t field_of(void *context, uint32_t field, uint32_t state)
{
    return (uint32_t)cmb_cell_field_of(&((prover *)context)->circuit->cell, (int)state, (int)field);
}

static cmb_literal shows_wrong_state(prover *p, int generation)
{
    const cmb_cell *cell = &p->circuit->cell;
    cmb_moment at = {0, (int64_t)generation * cell->period, 0, 0};
    cmb_literal wrong = CMB_FALSE;

    for (int i = 0; i < cmb_fields_in_use(cell, p->rule) * cmb_cell_count(cell); i++) {
        cmb_spot spot = cmb_cell_spot(cell, i % cmb_cell_count(cell));
        cmb_choice state = cmb_unknown_board_state(&p->board, generation, spot.x, spot.y);
        cmb_choice expected =
            cmb_choice_map(&p->logic, field_of, p, (uint32_t)(i / cmb_cell_count(cell)), state);
        cmb_literal differs = cmb_choice_differ(&p->logic, cmb_unknown_run_field(&p->run, i, at), expected);

        wrong = cmb_logic_or(
            &p->logic, wrong,
            cmb_logic_and(&p->logic, differs, cmb_unknown_board_contains(&p->board, spot.x, spot.y)));
    }
    return wrong;
}

/* A counterexample is cut from the window, and must begin with a whole tile. A torus must end with one too.
 */
static void widen_to_whole_tiles(prover *p)
{
    cmb_rect whole = cmb_cells_of(&p->circuit->cell, cmb_tiles_over(&p->circuit->cell, p->board.window));

    cmb_unknown_board_contains(&p->board, whole.x, whole.y);
    cmb_unknown_board_contains(&p->board, whole.x + whole.width - 1, whole.y + whole.height - 1);
}

/* A failure that needs no edge is looked for first, since it shows on any larger board too. */
static cmb_answer find_failure(prover *p, int generation)
{
    cmb_counterexample *example = &p->proof->counterexample;
    cmb_literal wrong = shows_wrong_state(p, generation);
    cmb_answer answer = cmb_logic_ask(&p->logic, wrong, CMB_TRUE);
    cmb_literal goals[] = {cmb_logic_and(&p->logic, wrong, p->board.edgeless), wrong};

    widen_to_whole_tiles(p);
    for (size_t i = 0; answer == CMB_POSSIBLE && i < CMB_COUNT(goals); i++) {
        cmb_rect area;

        if (cmb_unknown_board_solve(&p->board, goals[i], true, &area, &example->pattern) != CMB_POSSIBLE)
            continue;
        example->grid = (cmb_grid){area.width, area.height, trial_edge(p)};
        p->proof->fails_at_edge = i > 0;
        if (cmb_trial_fails(p->circuit, p->rule, generation, example))
            return CMB_POSSIBLE;
    }
    return answer == CMB_IMPOSSIBLE ? answer : CMB_UNKNOWN;
}

/* Tile (0, 0)'s copy of a wire may lie beyond the edge. It matters only if some cell is there to read it. */
static cmb_literal is_read(prover *p, const cmb_wire_view *view)
{
    cmb_literal read = CMB_FALSE;

    cmb_logic_spend(&p->logic, view->readers.count);
    CMB_EACH (const cmb_offset, reader, view->readers)
        read = cmb_logic_or(&p->logic, read, cmb_unknown_board_contains(&p->board, reader->dx, reader->dy));
    return read;
}

static bool always_equal(prover *p, uint32_t view, cmb_moment first, cmb_moment second)
{
    if (p->logic.exhausted)
        return false;
    cmb_choice a = cmb_unknown_run_wire(&p->run, view, first),
               b = cmb_unknown_run_wire(&p->run, view, second);
    cmb_literal differ = cmb_choice_differ(&p->logic, a, b);

    return cmb_logic_ask(&p->logic, differ, is_read(p, &p->run.views.items[view])) == CMB_IMPOSSIBLE;
}

/* Where many cells add to one wire, it is far easier to follow each of them than their sum. */
static void follow_units(prover *p, int generation, int64_t tick)
{
    for (uint32_t unit = 0; unit < p->circuit->units.count && !p->logic.exhausted; unit++) {
        cmb_choice now = cmb_unknown_run_output(&p->run, unit, CMB_NONE, (cmb_moment){.tick = tick});
        cmb_choice loaded =
            cmb_unknown_run_output(&p->run, unit, CMB_NONE, (cmb_moment){.loaded = generation});

        if (cmb_logic_ask(&p->logic, cmb_choice_differ(&p->logic, now, loaded), CMB_TRUE) == CMB_IMPOSSIBLE)
            cmb_unknown_run_learn(&p->run, (uint32_t)p->run.views.count + unit, tick);
    }
}

/* The new generation spreads through the pipeline a stage a tick. Knowing each stage makes the next easy. */
static void follow_pipeline(prover *p, int generation)
{
    int64_t period = p->circuit->cell.period;

    for (int64_t tick = (generation - 1) * period + 1; tick <= generation * period; tick++) {
        if (cmb_cell_count(&p->circuit->cell) > 1)
            follow_units(p, generation, tick);
        for (uint32_t view = 0; view < p->run.views.count && !p->logic.exhausted; view++) {
            if (always_equal(p, view, (cmb_moment){.tick = tick}, (cmb_moment){.loaded = generation}))
                cmb_unknown_run_learn(&p->run, view, tick);
        }
    }
}

static bool is_inductive(prover *p, int lead, int step)
{
    int64_t period = p->circuit->cell.period;

    for (uint32_t view = 0; view < p->run.views.count; view++) {
        if (!always_equal(p, view, (cmb_moment){.tick = (lead + step) * period},
                          (cmb_moment){.loaded = step, .tick = lead * period}))
            return false;
    }
    p->proof->lead = lead;
    p->proof->step = step;
    return true;
}

/* The formulas take shared wires to be empty, which is so if no unit is the first to drive one. */
static bool shared_wires_stay_empty(prover *p, int generation)
{
    const cmb_cell *cell = &p->circuit->cell;

    for (uint32_t view = 0; view < p->run.views.count; view++) {
        if (p->circuit->wires.items[p->run.views.items[view].wire].scope == CMB_LOCAL)
            continue;
        CMB_EACH (const cmb_driver, driver, p->run.views.items[view].drivers) {
            for (int64_t tick = -cell->settle; tick <= (int64_t)generation * cell->period; tick++) {
                cmb_choice output =
                    cmb_unknown_run_output(&p->run, driver->unit, view, (cmb_moment){.tick = tick});

                if (cmb_logic_ask(&p->logic, -cmb_choice_is(output, 0), CMB_TRUE) != CMB_IMPOSSIBLE)
                    return false;
            }
        }
    }
    return true;
}

/* Returns what stands in the way of a verdict, or NULL once there is one. */
static const char *prove(prover *p)
{
    const cmb_cell *cell = &p->circuit->cell;

    if (p->run.influence.depends_on_tick)
        return "the state depends on a selector that reads the clock or picks at random";
    for (int generation = 0; generation <= DEEPEST_GENERATION; generation++) {
        if ((int64_t)generation * cell->period + cell->settle > CMB_LIMIT_PROOF_TICKS)
            return "the cell takes too many ticks";
        if (!shared_wires_stay_empty(p, generation))
            return p->logic.exhausted ? too_hard : "the state depends on a wire that tiles share and drive";
        if (generation > 2)
            try_soups(p);
        if (generation > 0)
            follow_pipeline(p, generation);
        for (int step = 1; step <= generation; step++) {
            if (is_inductive(p, generation - step, step)) {
                p->proof->verdict = CMB_PROVED;
                return NULL;
            }
        }
        switch (find_failure(p, generation)) {
        case CMB_POSSIBLE: p->proof->verdict = CMB_REFUTED; return NULL;
        case CMB_UNKNOWN: return too_hard;
        case CMB_IMPOSSIBLE: p->proof->generations_right = generation + 1; break;
        }
    }
    return "its wires carry more history than induction over four generations can follow";
}

static void fall_back_on_soups(prover *p)
{
    try_soups(p);
    if (!p->soup_fails)
        return;
    cmb_board_free(&p->proof->counterexample.pattern);
    p->proof->verdict = CMB_REFUTED;
    p->proof->counterexample = p->soup;
    p->soup.pattern = (cmb_board){0};
}

static bool verify(const cmb_circuit *circuit, const cmb_rule *rule, cmb_edge edge, double seconds,
                   double soup_deadline, const volatile sig_atomic_t *interrupt, cmb_proof *proof,
                   cmb_diags *diags)
{
    prover p = {.circuit = circuit, .rule = rule, .proof = proof, .soup_deadline = soup_deadline};

    *proof = (cmb_proof){.edge = edge};
    if (!cmb_require_own_game(circuit, diags) || !cmb_require_cell(circuit, "a proof", diags) ||
        !cmb_require_forcible(circuit, diags))
        return false;
    if (circuit->cell.states < rule->states)
        return cmb_fail(diags, "the rule has %d states, but the cell declares only %d", rule->states,
                        circuit->cell.states);
    cmb_logic_init(&p.logic, seconds);
    p.logic.interrupt = interrupt;
    p.logic.conflict_limit = CONFLICTS_A_QUESTION;
    cmb_unknown_board_init(&p.board, &p.logic, rule);
    if (edge != CMB_EDGE_DEAD)
        cmb_logic_require_either(&p.logic, p.board.edgeless, p.board.edgeless);
    p.board.last_of_tile = circuit->cell.last;
    cmb_unknown_run_init(&p.run, circuit, &p.board);
    proof->obstacle = prove(&p);
    proof->window = CMB_MAX(p.board.window.width, p.board.window.height);
    if (proof->verdict == CMB_UNDECIDED && !(interrupt && *interrupt))
        fall_back_on_soups(&p);
    cmb_board_free(&p.soup.pattern);
    cmb_unknown_run_free(&p.run);
    cmb_unknown_board_free(&p.board);
    cmb_logic_free(&p.logic);
    return true;
}

bool cmb_verify(const cmb_circuit *circuit, const cmb_rule *rule, cmb_edge edge, double seconds,
                cmb_proof *proof, cmb_diags *diags)
{
    return verify(circuit, rule, edge, seconds, INFINITY, NULL, proof, diags);
}

bool cmb_verify_until(const cmb_circuit *circuit, const cmb_rule *rule, cmb_edge edge, double deadline,
                      const volatile sig_atomic_t *interrupt, cmb_proof *proof)
{
    return verify(circuit, rule, edge, deadline - cmb_seconds(), deadline, interrupt, proof, NULL);
}

void cmb_proof_free(cmb_proof *proof)
{
    cmb_board_free(&proof->counterexample.pattern);
}
