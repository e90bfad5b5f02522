/* The netlist language: what it builds, what it refuses, and that writing and reading are inverses. */
#include <string.h>

#include "base/source.h"
#include "read/netlist.h"
#include "support/random_circuit.h"

static int32_t value_after(const char *netlist, int ticks, const char *wire, const char *signal)
{
    cmb_sim *sim = start_sim(parse_netlist(netlist), ONE_TILE, "reference");

    run_ticks(sim, ticks);
    int32_t value = wire_value(sim, wire, 0, 0, signal);

    cmb_sim_free(sim);
    return value;
}

static void formulas_mean_what_they_say(void **state)
{
    static const struct {
        const char *formula, *signal;
        int32_t want;
    } rows[] = {
        {"10 - A -> X", "X", 7},
        {"A-1->X", "X", 2},
        {"A - -1 -> X", "X", 4},
        {"-7 / 2 -> X", "X", -3},
        {"-2 ^ 2 -> X", "X", 4},
        {"0xFFFFFFFF + 0 -> X", "X", -1},
        {"0b101 XOR 1_000 -> X", "X", 1005},
        {"(2 + 3 * 4) * A -> X", "X", 42},
        {"B + 0 -> X", "X", 25},
        {"B[second] + 0 -> X", "X", 20},
        {"B[red] + B[] -> X", "X", 5},
        {"each[2] * A[1] -> each", "iron-plate@rare", 21},
        {"item/\"odd name\" + recipe/pipe -> virtual/mine", "virtual/mine", 0},
        {"A ≥ 3 -> X = 9", "X", 9},
        {"A = 4 or A = 3 and B > 99 -> X = 1 else X = 2", "X", 2},
        {"anything == 25 -> anything era 1.1", "B", 25},
        {"anything == 25 -> anything", "iron-plate@rare", 7},
        {"never -> nothing else A", "A", 3},
        {"select max", "B", 25},
        {"select min 1", "iron-plate@rare", 7},
        {"select count -> C", "C", 3},
        {"select transfer each to epic", "A@epic", 3},
        {"select quality > normal", "iron-plate@rare", 7},
        {"A + 1 -> each invalid", "A", 0},
    };

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(rows); i++) {
        char *netlist = cmb_format("wire first, second, result\n"
                                   "constant A = 3, B = 5  out first\n"
                                   "constant B = 20, iron-plate@rare = 7  out second\n"
                                   "%s  in first, second  out result\n",
                                   rows[i].formula);
        int32_t got = value_after(netlist, 1, "result", rows[i].signal);

        free(netlist);
        if (got != rows[i].want)
            fail_msg("%s: got %d, want %d", rows[i].formula, got, rows[i].want);
    }
}

static void sections_add_up(void **state)
{
    (void)state;
    assert_int_equal(
        value_after("wire w\nconstant section A = 1 section times 3 A = 5 section inactive A = 100 out w", 0,
                    "w", "A"),
        16);
    assert_int_equal(value_after("wire w\nconstant A = 1 off out w", 0, "w", "A"), 0);
    assert_int_equal(value_after("wire w\nbutton A = 1 pressed out w", 0, "w", "A"), 1);
    assert_int_equal(value_after("wire w\nbutton A = 1 pressed out w", 1, "w", "A"), 0);
}

static void modules_nest_and_take_arguments(void **state)
{
    const char *netlist = "const base = 100\n"
                          "module add(amount = 1, signal = A) in from out to\n"
                          "  signal + (base + amount) -> signal in from out to\n"
                          "end\n"
                          "module chain(length) in from out to\n"
                          "  if length == 1\n"
                          "    last: add in from out to\n"
                          "  else\n"
                          "    wire middle\n"
                          "    head: add(signal = A, amount = length) in from out middle\n"
                          "    tail: chain(length - 1) in from = middle out to = to\n"
                          "  end\n"
                          "end\n"
                          "wire sum\n"
                          "for i in 2 .. 3\n"
                          "  c{i}: chain(i) in _ out sum\n"
                          "end\n";

    (void)state;
    assert_int_equal(value_after(netlist, 3, "sum", "A"), 203 + 306);
    assert_int_equal(value_after(netlist, 3, "c3.tail.middle", "A"), 205);
}

static void colours_pick_the_side(void **state)
{
    cmb_circuit *circuit = parse_netlist("wire g green, plain\nA + 0 -> A in g, plain@ne out g");
    const cmb_unit *unit = circuit->units.items;

    (void)state;
    assert_int_equal(unit->in[1].wire, 0);
    assert_memory_equal(&unit->in[0], (&(cmb_port){1, 1, -1}), sizeof(cmb_port));
    assert_int_equal(unit->out[0].wire, CMB_NONE);
    cmb_circuit_free(circuit);
}

static void errors_name_the_place_and_the_cause(void **state)
{
    static const char *const rows[][2] = {
        {"wire count\nA + 1 -> A in cuont",
         "test.net:2:15: error: no wire named 'cuont'\n  A + 1 -> A in cuont\n"
         "                ^\nhint: did you mean 'count'?"},
        {"wire a\r\n\r\nA + 1 -> each in a", "3:1: error: 'each' can be the output only"},
        {"everything < 1 -> each", "1:1: error: 'each' can be an output only"},
        {"wrie a", "did you mean 'wire'?"},
        {"a + 1 -> A", "did you mean 'A'?"},
        {"iron-plat + 1 -> A", "did you mean 'iron-plate'?"},
        {"A + 1 + 2 -> A", "only one operation"},
        {"5 < A -> A", "must be a signal"},
        {"A + 4294967296 -> A", "does not fit in 32 bits"},
        {"wire a, b, c\nA + 1 -> A in a, b, c", "at most two wires"},
        {"wire a red, b red\nA + 1 -> A in a, b", "both wires on this connector are red"},
        {"wire a, b\nA[b] + 1 -> A in a", "not one of the unit's inputs"},
        {"wire a\nlamp A > 0 out a", "emits nothing"},
        {"wire a\nA + 1 -> A in a@up", "expected a neighbour"},
        {"wire a\nA + 1 -> A in a@(65, 0)", "past the limit of 64"},
        {"wire a, a", "already a wire named 'a'"},
        {"x: pole\nx: pole", "already a unit named 'x'"},
        {"pole id 3\npole id 3", "already has the id 3"},
        {"cell c\nwire a", "1:1: error: this 'cell' is never closed"},
        {"end", "closes no block"},
        {"pole note \"oops", "no closing quote"},
        {"netlist 2", "netlist format 2"},
        {"wire a\nstate s = A on a\nhold\nnobody: A > 0 -> A\nend", "no unit named 'nobody'"},
        {"wire a\nx: A + 1 -> A\nstate s = A on a\nhold\nx: A > 0 -> A\nend", "another kind of unit"},
        {"wire a\nstop when A == 0 on a beyond edge", "always holds"},
        {"module m(size)\nend\nx: m", "needs a value for 'size'"},
        {"module m\nend\nx: m(3)", "no further parameter"},
        {"module m\nx: m\nend\nx: m", "nest past the limit"},
        {"for i in 0 .. 2000000000\nend", "expand past the limit"},
        {"include \"../Makefile\"", "only from the library"},
        {"A + -> A\nB + -> B", "test.net:2:5"},
    };

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(rows); i++) {
        cmb_source source = cmb_source_of("test.net", rows[i][0]);
        cmb_diags diags = {0};

        assert_null(cmb_netlist_parse(&source, CMB_INCLUDE_LIBRARY, &diags));
        expect_error(&diags, rows[i][1]);
    }
}

/* Gives the circuit read back, after checking that it writes the same again. */
static cmb_circuit *round_trip(const cmb_circuit *circuit)
{
    cmb_text first = {0}, second = {0};

    cmb_netlist_write(&first, circuit);
    cmb_circuit *again = parse_netlist(first.items);

    cmb_netlist_write(&second, again);
    assert_string_equal(first.items, second.items);
    cmb_text_free(&first);
    cmb_text_free(&second);
    return again;
}

static void expect_same_wires(cmb_sim *got, cmb_sim *want)
{
    cmb_set mine = {0}, theirs = {0};

    for (uint32_t wire = 0; wire < want->world.circuit->wires.count; wire++) {
        cmb_sim_wire(got, wire, 1, 1, &mine);
        cmb_sim_wire(want, wire, 1, 1, &theirs);
        CMB_EACH (cmb_entry, entry, mine)
            entry->signal = cmb_signal_translate(&want->world.circuit->signals, &got->world.circuit->signals,
                                                 entry->signal);
        cmb_set_normalize(&mine);
        assert_true(cmb_set_equal(&mine, &theirs));
    }
    cmb_set_free(&mine);
    cmb_set_free(&theirs);
}

static void random_circuits_survive_writing(void **state)
{
    const circuit_shape shape = {20, 6, 10, 2, true, true, true, true, true, false};
    const cmb_grid grid = {3, 2, CMB_EDGE_WRAP};

    (void)state;
    for (uint64_t seed = 0; seed < 300; seed++) {
        cmb_circuit *circuit = random_circuit(&(rng){cmb_hash_mix(seed)}, &shape);
        cmb_sim *got = start_sim(round_trip(circuit), grid, "reference"),
                *want = start_sim(circuit, grid, "reference");

        for (int tick = 0; tick < 6; tick++) {
            run_ticks(got, 1);
            run_ticks(want, 1);
            expect_same_wires(got, want);
        }
        cmb_sim_free(got);
        cmb_sim_free(want);
    }
}

static void any_text_survives_writing(void **state)
{
    const char *awkward = "a \"b\" 'c' \\ #\n\t\x1B\xFF é end";
    cmb_circuit *circuit = parse_netlist("wire red, w\nA[2] + 0 -> A in red");

    (void)state;
    circuit->name = circuit->units.items[0].name = circuit->units.items[0].description = awkward;
    circuit->wires.items[1].name = awkward;
    cmb_circuit *again = round_trip(circuit);

    assert_string_equal(again->name, awkward);
    assert_string_equal(again->units.items[0].description, awkward);
    assert_string_equal(again->wires.items[1].name, awkward);
    assert_int_equal(again->units.items[0].settings->arithmetic.left.wires, CMB_SECOND_WIRE);
    cmb_circuit_free(again);
    cmb_circuit_free(circuit);
}

static void the_library_survives_writing(void **state)
{
    (void)state;
    assert_non_null(cmb_library_find("life"));
    for (const cmb_source *file = cmb_embedded_netlists; file->name; file++) {
        cmb_circuit *circuit = parse_netlist(file->text), *again = round_trip(circuit);

        assert_int_equal(again->units.count, circuit->units.count);
        assert_int_equal(again->cell.states, circuit->cell.states);
        cmb_circuit_free(again);
        cmb_circuit_free(circuit);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formulas_mean_what_they_say),
        cmocka_unit_test(sections_add_up),
        cmocka_unit_test(modules_nest_and_take_arguments),
        cmocka_unit_test(colours_pick_the_side),
        cmocka_unit_test(errors_name_the_place_and_the_cause),
        cmocka_unit_test(random_circuits_survive_writing),
        cmocka_unit_test(any_text_survives_writing),
        cmocka_unit_test(the_library_survives_writing),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
