/* The structure found in circuits that were built with a known one. */
#include <string.h>

#include "support/random_circuit.h"
#include "view/diagram.h"
#include "view/structure.h"

enum { PAGE = 16 };

/* Every block's title, as "[title]". The caller frees them. */
static char *titles_of(const char *netlist, bool top_only)
{
    cmb_circuit *circuit = parse_netlist(netlist);
    cmb_structure structure;
    cmb_text titles = {0};

    cmb_structure_find(&structure, circuit, true);
    for (uint32_t i = 0; i < structure.blocks.count; i++) {
        const cmb_block *block = &structure.blocks.items[i];

        if (block->parent == CMB_NONE || (top_only ? block->parent != structure.root
                                                   : !block->roles[block->role] || i >= circuit->units.count))
            continue;
        cmb_text_putc(&titles, '[');
        cmb_block_put_title(&titles, &structure, i);
        cmb_text_putc(&titles, ']');
    }
    cmb_text_put(&titles, "");
    cmb_structure_free(&structure);
    cmb_circuit_free(circuit);
    return cmb_text_take(&titles);
}

static void common_circuits_are_recognised(void **state)
{
    static const struct {
        const char *units, *want;
    } rows[] = {
        {"constant T = 1 out a\nT < 60 -> T in a out a", "[clock]"},
        {"T + 1 -> T in a out b\nT % 60 -> T in b out a", "[clock]"},
        {"T < 60 -> T, T = 1 in a out a", "[clock]"},
        {"A == 0 -> A = 1 in a out a", "[clock]"},
        {"T + 1 -> T in a out a", "[counter]"},
        {"A > 0 -> C = 1 in b out a\nR == 0 -> C in a out a", "[counter]"},
        {"constant T = 1 out a\nR == 0 -> T in a out a", "[counter]"},
        {"A >= 5 and A <= 7 -> A = 6 in a out a", "[latch]"},
        {"machine \"transport-belt\" pulses in a\nR == 0 -> wood in a out a", "[counter]"},
        {"S > R -> S = 1 in a, b out a", "[latch]"},
        {"A == 0 -> B = 1 in a out b\nB == 0 -> A = 1 in b out a", "[latch]"},
        {"W > 0 -> everything in b out a\nW == 0 -> everything in a, b out a", "[memory cell]"},
        {"W > 0 -> V in b out a\nR == 0 -> V in a out a", "[memory cell]"},
        {"each + 0 -> each in a out a", "[memory cell]"},
        {"each + 0 -> each in a out b\neach * 1 -> each in b out c", "[delay line]"},
        /* These only look like them. */
        {"A + 1 -> B in a out a", ""},
        {"A * 3 -> A in a out a", ""},
        {"R == 0 -> V[b] in a, b out a", ""},
        {"X == 7 -> V in a out a", ""},
        {"each + 0 -> each in a out b\neach * 2 -> each in b out c", ""},
    };

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(rows); i++) {
        char *netlist = cmb_format("wire a, b, c\n%s\n", rows[i].units), *got = titles_of(netlist, false);

        if (strcmp(got, rows[i].want) != 0)
            fail_msg("%s\ngot '%s', want '%s'", rows[i].units, got, rows[i].want);
        free(got);
        free(netlist);
    }
}

/* Copies of a random part on two buses, with constants of their own, written in a random order. */
static char *random_repeat(rng *random, uint32_t copies)
{
    static const char *const formulas[] = {"A + %u -> B",      "B * %u -> A",       "A > %u -> B",
                                           "B == %u -> A = 1", "each / %u -> each", "A < %u -> everything",
                                           "B XOR %u -> C"};
    uint32_t size = 2 + rng_below(random, 5), first = rng_below(random, CMB_COUNT(formulas));
    bool chained = rng_chance(random, 50);
    CMB_LIST(char *) lines = {0};
    cmb_text text = {0};

    cmb_text_printf(&text, "wire bus, result\nfor i in 0 .. %u\nwire w{i}\nend\nconstant A = 1 out bus\n",
                    (copies + 1) * size);
    for (uint32_t unit = 0; unit < size; unit++) {
        const char *formula = formulas[(first + unit) % CMB_COUNT(formulas)], *mark = strchr(formula, '%');

        for (uint32_t copy = 0, from = unit ? rng_below(random, unit) : 0; copy < copies; copy++) {
            cmb_text line = {0};

            cmb_text_printf(&line, "%.*s%u%s in ", (int)(mark - formula), formula, 2 + copy, mark + 2);
            if (unit)
                cmb_text_printf(&line, "w%u", (copy + 1) * size + from);
            else
                cmb_text_put(&line, "bus");
            if (!unit && chained)
                cmb_text_printf(&line, ", w%u", (copy + 1) * size - 1);
            cmb_text_printf(&line, " out w%u%s\n", (copy + 1) * size + unit,
                            unit + 1 == size ? ", result" : "");
            CMB_PUSH(lines, cmb_text_take(&line));
        }
    }
    while (lines.count) {
        char **line = &lines.items[rng_below(random, (uint32_t)lines.count)];

        cmb_text_put(&text, *line);
        free(*line);
        *line = lines.items[--lines.count];
    }
    free(lines.items);
    return cmb_text_take(&text);
}

static void copies_of_any_part_are_counted(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 100; seed++) {
        rng random = {seed};
        uint32_t copies = 3 + rng_below(&random, 40);
        char *netlist = random_repeat(&random, copies), *got = titles_of(netlist, true);
        char *want = cmb_format("[constant][%u × part]", copies);

        if (strcmp(got, want) != 0)
            fail_msg("seed %d: got %s, want %s", (int)seed, got, want);
        free(want);
        free(got);
        free(netlist);
    }
}

static uint32_t check_block(const cmb_structure *structure, uint32_t number)
{
    const cmb_block *block = &structure->blocks.items[number];
    uint32_t units = block->kind == CMB_BLOCK_UNIT;

    assert_in_range(block->children.count, 0, PAGE);
    CMB_EACH (const uint32_t, child, block->children) {
        assert_int_equal(structure->blocks.items[*child].parent, number);
        units += check_block(structure, *child);
    }
    assert_int_equal(block->units, units);
    if (block->name) {
        const cmb_diagram_options options = {.collapse = true, .open = {&block->name, 1}};
        cmb_diags diags = {0};
        cmb_graph graph = {0};

        assert_int_equal(cmb_structure_block_named(structure, block->name), number);
        expect_ok(cmb_diagram_graph(structure->circuit, &options, CMB_GRAPH_SVG, &graph, &diags), &diags);
        cmb_graph_free(&graph);
    }
    return units;
}

static void each_unit_is_in_one_box_and_each_box_opens_into_a_page(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        rng random = {seed};
        cmb_circuit *circuit = random_circuit(
            &random, &(circuit_shape){.most_units = 200, .most_wires = 150, .most_signals = 3});
        cmb_structure structure;
        uint32_t drawn = 0;

        CMB_EACH (const cmb_unit, unit, circuit->units)
            drawn += cmb_unit_is_drawn(unit);
        cmb_structure_find(&structure, circuit, true);
        assert_int_equal(check_block(&structure, structure.root), drawn);
        cmb_structure_free(&structure);
        cmb_circuit_free(circuit);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(common_circuits_are_recognised),
        cmocka_unit_test(copies_of_any_part_are_counted),
        cmocka_unit_test(each_unit_is_in_one_box_and_each_box_opens_into_a_page),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
