/* The lowered form, its unrolling and its dependencies, against cmb_evaluate(). */
#include "circuit/evaluate.h"
#include "circuit/unroll.h"
#include "support/random_circuit.h"

enum { SEEDS = 30000, MOST_SIGNALS = 4 };

/* One unit with random settings and inputs. */
typedef struct trial {
    uint64_t seed;
    rng random;
    cmb_circuit *circuit;
    const cmb_settings *settings;
    cmb_set wires[2], want, got;
    cmb_inputs inputs;
    cmb_evaluator evaluator;
} trial;

static const circuit_shape shape = {.most_signals = MOST_SIGNALS, .selectors = true, .tick_selectors = true};

static void fill_at_random(trial *t, cmb_set *wire)
{
    cmb_set_copy(wire, &random_settings(&t->random, &shape, t->circuit, CMB_CONSTANT)->constant.total);
    if (rng_chance(&t->random, 10))
        wire->count = 0;
}

static void for_each_trial(void (*check)(trial *))
{
    static const cmb_kind kinds[] = {CMB_ARITHMETIC, CMB_DECIDER, CMB_DECIDER, CMB_DECIDER, CMB_SELECTOR,
                                     CMB_SELECTOR,   CMB_LAMP,    CMB_PANEL,   CMB_MACHINE};
    trial t = {.circuit = cmb_circuit_new()};

    t.evaluator.signals = &t.circuit->signals;
    for (t.seed = 1; t.seed <= SEEDS; t.seed++) {
        t.random = (rng){t.seed};
        cmb_settings settings =
            *random_settings(&t.random, &shape, t.circuit, kinds[t.seed % CMB_COUNT(kinds)]);

        /* A netlist may give any decider an old era. */
        if (settings.kind == CMB_DECIDER && rng_chance(&t.random, 20))
            settings.decider.era = rng_chance(&t.random, 50) ? CMB_ERA_1_1 : CMB_ERA_0_12;
        /* Only machines of 2.0 have this, and the circuit is of the newest game. */
        if (settings.kind == CMB_MACHINE && rng_chance(&t.random, 30)) {
            const cmb_set *own = &random_settings(&t.random, &shape, t.circuit, CMB_CONSTANT)->constant.total;

            settings.machine.own.items = own->items;
            settings.machine.own.count = own->count;
        }
        t.settings = cmb_circuit_settings(t.circuit, &settings);
        fill_at_random(&t, &t.wires[0]);
        fill_at_random(&t, &t.wires[1]);
        t.inputs = (cmb_inputs){{&t.wires[0], &t.wires[1]}, true, rng_below(&t.random, 100000), t.seed};
        cmb_evaluate(&t.evaluator, t.settings, &t.inputs, &t.want);
        check(&t);
    }
    cmb_set_free(&t.wires[0]);
    cmb_set_free(&t.wires[1]);
    cmb_set_free(&t.want);
    cmb_set_free(&t.got);
    cmb_evaluator_free(&t.evaluator);
    cmb_circuit_free(t.circuit);
}

static int32_t value_of(const trial *t, const int32_t *results, cmb_value value)
{
    assert_false(value.per_signal);
    switch (value.origin) {
    case CMB_FROM_WIRES: return cmb_inputs_get(&t->inputs, value.wires, value.signal);
    case CMB_FROM_STEP: return results[value.step];
    case CMB_FROM_TICK: return (int32_t)t->inputs.tick;
    case CMB_FROM_TICK_OF_DAY: return (int32_t)(t->inputs.tick % CMB_TICKS_A_DAY);
    default: assert_int_equal(value.origin, CMB_FROM_CONSTANT); return value.number;
    }
}

static void run_flat(trial *t, const cmb_steps *flat)
{
    int32_t *results = cmb_alloc(flat->count, sizeof *results);

    t->got.count = 0;
    for (size_t i = 0; i < flat->count; i++) {
        const cmb_step *step = &flat->items[i];
        int32_t a = value_of(t, results, step->a), b = value_of(t, results, step->b);

        if (!value_of(t, results, step->guard))
            continue;
        if (step->primitive == CMB_STEP_CALCULATE)
            results[i] = cmb_op_apply(step->op, a, b);
        else if (step->primitive == CMB_STEP_COMPARE)
            results[i] = cmb_compare(step->comparator, a, b);
        else if (step->primitive == CMB_STEP_DRAW)
            results[i] =
                a ? (int32_t)(cmb_random_draw(t->inputs.random_key, t->inputs.tick, b) % (uint64_t)a) : 0;
        else if (step->primitive == CMB_STEP_EMIT)
            cmb_set_add(&t->got, step->signal, a);
        else
            fail_msg("seed %d: primitive %d was not unrolled", (int)t->seed, step->primitive);
    }
    free(results);
}

static void check_unrolled(trial *t)
{
    cmb_signal possible[2][2 * MOST_SIGNALS];
    cmb_signal_span spans[2] = {{.items = possible[0]}, {.items = possible[1]}};
    cmb_steps flat = {0};

    /* Some of the signals that could be on a wire are absent. */
    for (int side = 0; side < 2; side++) {
        fill_at_random(t, &t->got);
        CMB_EACH (cmb_entry, entry, t->got)
            entry->value = 1000;
        cmb_set_add_all(&t->got, &t->wires[side]);
        CMB_EACH (const cmb_entry, entry, t->got)
            possible[side][spans[side].count++] = entry->signal;
    }
    assert_true(cmb_unroll(&t->settings->lowered, &t->circuit->signals, spans, 100000, &flat));
    run_flat(t, &flat);
    free(flat.items);
    if (!cmb_set_equal(&t->got, &t->want))
        fail_msg("seed %d: the unrolled form has another output", (int)t->seed);
}

static void the_unrolled_form_gives_the_output(void **state)
{
    (void)state;
    for_each_trial(check_unrolled);
}

/* Gives new values to all that is not read, and doubles a signal of which only the sign is read. */
static void scramble(trial *t, const cmb_reads *reads, const cmb_set old[2])
{
    for (int side = 0; side < 2; side++) {
        fill_at_random(t, &t->got);
        t->wires[side].count = 0;
        for (int is_old = 0; is_old < 2; is_old++) {
            CMB_EACH (const cmb_entry, entry, *(is_old ? &old[side] : &t->got)) {
                bool is_read = false, sign_only = true;

                CMB_EACH (const cmb_read, read, *reads) {
                    bool covers = read->signal == CMB_SIGNAL_EACH || read->signal == entry->signal;

                    is_read |= covers && read->wires >> side & 1;
                    sign_only &= !covers || read->sign_only;
                }
                if (is_read == is_old)
                    cmb_set_add(&t->wires[side], entry->signal, sign_only ? 2 * entry->value : entry->value);
            }
        }
    }
}

static void check_dependencies(trial *t)
{
    const cmb_lowered *form = &t->settings->lowered;
    cmb_set old[2] = {{0}, {0}}, asked = {0};
    cmb_reads reads = {0};

    cmb_set_copy(&old[0], &t->wires[0]);
    cmb_set_copy(&old[1], &t->wires[1]);
    fill_at_random(t, &asked);
    cmb_set_add_all(&asked, &t->want);
    t->inputs.tick += cmb_lowered_is_timed(form) ? 0 : 12345;
    CMB_EACH (const cmb_entry, entry, asked) {
        int32_t want = cmb_set_get(&t->want, entry->signal);
        bool may_emit = cmb_lowered_reads(form, entry->signal, &reads);

        scramble(t, &reads, old);
        cmb_evaluate(&t->evaluator, t->settings, &t->inputs, &t->got);
        if (cmb_set_get(&t->got, entry->signal) != want || (want && !may_emit))
            fail_msg("seed %d: the output depends on more than was found", (int)t->seed);
    }
    cmb_set_free(&old[0]);
    cmb_set_free(&old[1]);
    cmb_set_free(&asked);
    free(reads.items);
}

static void an_output_depends_only_on_what_it_reads(void **state)
{
    (void)state;
    for_each_trial(check_dependencies);
}

static void reads_are_no_wider_than_the_rules_ask(void **state)
{
    static const struct {
        const char *formula, *output, *reads;
    } rows[] = {
        {"each * K -> each", "A", "signal-A signal-K "},
        {"each * K -> S", "S", "signal-each signal-K "},
        {"A > 0 -> B, C", "B", "signal-B signal-A "},
        {"A > 0 -> B = 1", "B", "signal-A "},
        {"A > 0 -> B era 0.12", "B", "signal-A signal-A "},
        {"A > 0 -> everything", "B", "signal-B signal-A "},
        {"A > 0 -> anything = 1", "B", "signal-A signal-each "},
        {"A > 0 -> B", "C", ""},
        {"select time -> T, D, L", "T", ""},
    };
    cmb_reads reads = {0};

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(rows); i++) {
        char *text = cmb_format("wire a\n%s in a\n", rows[i].formula);
        cmb_circuit *circuit = parse_netlist(text);
        cmb_text names = {0};

        cmb_lowered_reads(&circuit->units.items[0].settings->lowered,
                          cmb_signal_parse(&circuit->signals, rows[i].output), &reads);
        CMB_EACH (const cmb_read, read, reads) {
            cmb_signal_put_name(&names, &circuit->signals, read->signal);
            cmb_text_putc(&names, ' ');
        }
        assert_string_equal(cmb_text_string(&names), rows[i].reads);
        cmb_text_free(&names);
        cmb_circuit_free(circuit);
        free(text);
    }
    free(reads.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_unrolled_form_gives_the_output),
        cmocka_unit_test(an_output_depends_only_on_what_it_reads),
        cmocka_unit_test(reads_are_no_wider_than_the_rules_ask),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
