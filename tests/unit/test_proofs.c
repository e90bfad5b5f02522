/* Proofs: right cells are proved, wrong ones refuted by patterns that really fail, and nothing else is
 * claimed. */
#include <string.h>

#include "cell/verify.h"
#include "support/cells.h"
#include "support/plain_models.h"

enum { SECONDS = 600 };

/* Whether the cell departs from a plain model of Life at that generation. */
static bool fails_at_life(const cmb_circuit *circuit, cmb_grid grid, const cmb_board *pattern,
                          int64_t generation)
{
    size_t size = (size_t)(grid.width * grid.height);
    uint8_t *expected = cmb_alloc(2, size), *found = expected + size;

    cmb_board_read(pattern, cmb_grid_rect(grid), expected);
    cmb_sim *sim = start_loaded(cmb_circuit_copy(circuit), grid, "reference", expected);

    run_ticks(sim, generation * circuit->cell.period);
    cmb_sim_read_cells(sim, CMB_VIEW_SHOWN, cmb_grid_rect(grid), found);
    for (int64_t i = 0; i < generation; i++)
        plain_life_step("3", "23", 'M', grid, expected);
    bool fails = memcmp(found, expected, size) != 0;

    cmb_sim_free(sim);
    free(expected);
    return fails;
}

/* Takes the circuit. The proof comes back freed, with `cells` counted first. */
static cmb_proof verdict_on(cmb_circuit *circuit, const char *rule_text, uint64_t *cells)
{
    cmb_rule rule = rule_named(rule_text);
    cmb_diags diags = {0};
    cmb_proof proof;
    const cmb_counterexample *example = &proof.counterexample;

    expect_ok(cmb_verify(circuit, &rule, CMB_EDGE_DEAD, SECONDS, &proof, &diags), &diags);
    if (proof.verdict == CMB_REFUTED && strcmp(rule_text, "Life") == 0)
        assert_true(fails_at_life(circuit, example->grid, &example->pattern, example->generation));
    if (cells)
        *cells = cmb_board_population(&example->pattern);
    cmb_proof_free(&proof);
    cmb_circuit_free(circuit);
    return proof;
}

static void every_cell_in_the_library_is_proved(void **state)
{
    size_t cells = 0;

    (void)state;
    for (const cmb_source *file = cmb_embedded_netlists; file->name; file++) {
        cmb_circuit *circuit = cmb_netlist_parse(file, CMB_INCLUDE_LIBRARY, NULL);

        if (circuit && circuit->cell.rule) {
            assert_int_equal(verdict_on(cmb_circuit_copy(circuit), circuit->cell.rule, NULL).verdict,
                             CMB_PROVED);
            cells++;
        }
        cmb_circuit_free(circuit);
    }
    assert_true(cells >= 4);
}

static void every_generated_design_is_proved(void **state)
{
    static const char *const rules[] = {
        "B3/S23", "B03/S1V", "B2/SH", "B/S", "3/2/5V", "WireWorld", "ant:R>2,L3,N0>0,U>1", "ant:R"};

    (void)state;
    for (size_t i = 0; i < 2 * CMB_COUNT(rules); i++) {
        cmb_circuit *circuit = generated_cell(rules[i / 2], i % 2 ? CMB_ERA_1_1 : CMB_ERA_2_0);

        assert_int_equal(verdict_on(circuit, rules[i / 2], NULL).verdict, CMB_PROVED);
    }
}

static void expect_refuted(cmb_circuit *mutant)
{
    assert_int_equal(verdict_on(mutant, "Life", NULL).verdict, CMB_REFUTED);
}

static void expect_refuted_with(const cmb_circuit *life, size_t unit, const cmb_settings *settings)
{
    cmb_circuit *mutant = cmb_circuit_copy(life);

    mutant->units.items[unit].settings = cmb_circuit_settings(mutant, settings);
    expect_refuted(mutant);
}

static void mutate_neighbors(const cmb_circuit *life, size_t unit)
{
    for (int i = 0; i < 3 * 9; i++) {
        cmb_circuit *mutant = cmb_circuit_copy(life);
        cmb_port *port = i < 18 ? &mutant->units.items[unit].in[i / 9] : &mutant->units.items[unit].out[0];
        cmb_port moved = {port->wire, i % 3 - 1, i % 9 / 3 - 1};

        if (port->wire == CMB_NONE || (moved.dx == port->dx && moved.dy == port->dy)) {
            cmb_circuit_free(mutant);
        } else {
            *port = moved;
            expect_refuted(mutant);
        }
    }
}

static void mutate_decider(const cmb_circuit *life, size_t unit)
{
    cmb_settings settings = *life->units.items[unit].settings;
    const cmb_condition original = settings.decider.conditions.items[0];
    cmb_condition condition = original;

    settings.decider.conditions.items = &condition;
    for (condition.comparator = 0; condition.comparator < CMB_CMP_INVALID; condition.comparator++) {
        if (condition.comparator != original.comparator)
            expect_refuted_with(life, unit, &settings);
    }
    condition = original;
    for (condition.right.constant = -2; !original.right.signal && condition.right.constant < 10;
         condition.right.constant++) {
        if (condition.right.constant != original.right.constant)
            expect_refuted_with(life, unit, &settings);
    }
}

static void mutate_adder(const cmb_circuit *life, size_t unit)
{
    static const int32_t changes[] = {-1, 1, 2, 256, INT32_MIN};

    for (size_t i = 0; i < CMB_COUNT(changes); i++) {
        cmb_settings settings = *life->units.items[unit].settings;

        settings.arithmetic.right.constant = cmb_add(settings.arithmetic.right.constant, changes[i]);
        expect_refuted_with(life, unit, &settings);
    }
}

static void every_mutant_of_the_life_cell_is_refuted(void **state)
{
    cmb_circuit *life = library_cell("life");

    (void)state;
    for (size_t unit = 0; unit < life->units.count; unit++) {
        cmb_kind kind = life->units.items[unit].settings->kind;

        if (cmb_kind_is_combinator(kind)) {
            mutate_neighbors(life, unit);
            (kind == CMB_DECIDER ? mutate_decider : mutate_adder)(life, unit);
        }
    }
    cmb_circuit_free(life);
}

/* life.net with one piece of its text replaced. */
static cmb_circuit *life_with(const char *old, const char *replacement)
{
    const char *text = cmb_library_find("life")->text, *at = strstr(text, old);

    assert_non_null(at);
    char *changed = cmb_format("%.*s%s%s", (int)(at - text), text, replacement, at + strlen(old));
    cmb_circuit *circuit = parse_netlist(changed);

    free(changed);
    return circuit;
}

static cmb_circuit *life_plus(const char *lines)
{
    char *replacement = cmb_format("%s\n state alive", lines);
    cmb_circuit *circuit = life_with("state alive", replacement);

    free(replacement);
    return circuit;
}

static void equivalent_cells_are_proved(void **state)
{
    cmb_circuit *cells[] = {
        life_with("B < 99", "B < 98"),
        life_with("A - 0 -> B", "each * 1 -> B"),
        life_with("A == 1 ", "A == 2 "),
        /* An age counter on the state wire never repeats, and has no bearing on the state. */
        life_plus("T + 1 -> T in state out state"),
        /* A clock that the state depends on, in step with every second generation. */
        life_plus(
            "wire clock\n beat: T < 3 -> T, T = 1 in clock out clock\n T > 3 -> B = 1 in clock out count"),
    };

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(cells); i++)
        assert_int_equal(verdict_on(cells[i], "Life", NULL).verdict, CMB_PROVED);
}

static void counterexamples_are_smallest(void **state)
{
    uint64_t cells;

    (void)state;
    assert_int_equal(verdict_on(library_cell("life"), "B36/S23", &cells).counterexample.generation, 1);
    assert_int_equal(cells, 6);
    verdict_on(library_cell("life"), "B3/S238", &cells);
    assert_int_equal(cells, 9);
    assert_int_equal(verdict_on(library_cell("ant"), "ant:RR", &cells).verdict, CMB_REFUTED);
    assert_int_equal(cells, 1);
}

static void a_fault_in_the_hold_form_is_found(void **state)
{
    cmb_proof proof = verdict_on(life_with("B < 99", "B < -1"), "Life", NULL);

    (void)state;
    assert_int_equal(proof.verdict, CMB_REFUTED);
    assert_int_equal(proof.counterexample.generation, 0);
}

static void a_fault_in_one_corner_is_found(void **state)
{
    /* Q is 0 only where the cells to the north and to the west are both missing. */
    cmb_proof proof = verdict_on(
        life_plus("wire here\n constant Q = 1 out here\n Q == 0 -> B = 1 in here@n, here@w out count"),
        "Life", NULL);

    (void)state;
    assert_int_equal(proof.verdict, CMB_REFUTED);
    assert_true(proof.counterexample.x == 0 && proof.counterexample.y == 0);
}

static void a_fault_in_the_pipeline_is_found(void **state)
{
    /* A counter upsets the count once, long after loading. */
    cmb_proof late = verdict_on(
        life_plus("wire age\n T + 1 -> T in age out age\n T == 60 -> B = 1 in age out count"), "Life", NULL);
    /* A state of 2 shows as alive, and counts double in the next generation. */
    cmb_proof hidden = verdict_on(life_with("born:  B == 2 -> A = 1", "born: B == 2 -> A = 2"), "Life", NULL);

    (void)state;
    assert_int_equal(late.verdict, CMB_REFUTED);
    assert_int_equal(late.counterexample.generation, 30);
    assert_int_equal(hidden.verdict, CMB_REFUTED);
    assert_int_equal(hidden.counterexample.generation, 2);
}

static void what_cannot_be_decided_is_not_proved(void **state)
{
    /* One goes wrong after a million ticks, and the other on a board of a million cells. */
    static const char *const faults[] = {
        "wire age\n T + 1 -> T in age out age\n T == 1000000 -> B = 1 in age out count",
        "wire all across board\n constant N = 1 out all\n N > 1000000 -> B = 1 in all out count",
    };

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(faults); i++) {
        cmb_circuit *circuit = life_plus(faults[i]);

        assert_int_equal(verdict_on(circuit, "Life", NULL).verdict, CMB_UNDECIDED);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cell_in_the_library_is_proved),
        cmocka_unit_test(every_generated_design_is_proved),
        cmocka_unit_test(every_mutant_of_the_life_cell_is_refuted),
        cmocka_unit_test(equivalent_cells_are_proved),
        cmocka_unit_test(counterexamples_are_smallest),
        cmocka_unit_test(a_fault_in_the_hold_form_is_found),
        cmocka_unit_test(a_fault_in_one_corner_is_found),
        cmocka_unit_test(a_fault_in_the_pipeline_is_found),
        cmocka_unit_test(what_cannot_be_decided_is_not_proved),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
