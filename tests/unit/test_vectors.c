/* The cases of tests/data/vectors.jsonl, each built as a blueprint, on every engine that can run it. */
#include <jansson.h>
#include <string.h>

#include "support/blueprints.h"

enum { VECTOR_COUNT = 136 };

/* A constant combinator that emits {"name@quality": count, ...}. */
static json_t *source_of(int id, json_t *signals)
{
    json_t *filters = json_array(), *count;
    const char *key;

    json_object_foreach (signals, key, count) {
        const char *quality = strchr(key, '@');
        const char *type = strncmp(key, "signal-", 7) == 0 ? "virtual"
                           : strncmp(key, "water", 5) == 0 ? "fluid"
                                                           : "item";

        json_array_append_new(filters,
                              json_pack("{ssss%sssO}", "type", type, "name", key, strcspn(key, "@"),
                                        "quality", quality ? quality + 1 : "normal", "count", count));
    }
    return json_pack("{sisss{so}}", "entity_number", id, "name", "constant-combinator", "control_behavior",
                     "filters", filters);
}

/* Entity 1 is under test, and entity 4 emits what it should. */
static cmb_circuit *build_bench(const json_t *vector)
{
    bool old = strcmp(json_string_value(json_object_get(vector, "version")), "1.1") == 0;
    json_t *bench = json_pack(
        "{s{sIs[{sisOsO}ooo]s[[iiii][iiii]]}}", "blueprint", "version",
        (json_int_t)(old ? CMB_GAME(1, 1, 110) : CMB_GAME(2, 0, 77)), "entities", "entity_number", 1, "name",
        json_object_get(vector, "entity"), "control_behavior", json_object_get(vector, "control_behavior"),
        source_of(2, json_object_get(vector, "red")), source_of(3, json_object_get(vector, "green")),
        source_of(4, json_object_get(vector, "expect")), "wires", 1, 1, 2, 1, 1, 2, 3, 2);
    char *text = json_dumps(bench, 0);
    cmb_circuit *circuit = parse_blueprint(text);

    free(text);
    json_decref(bench);
    return circuit;
}

/* False if the engine declines the circuit. */
static bool run_vector(const json_t *vector, cmb_circuit *circuit, const cmb_engine_type *engine)
{
    cmb_sim *sim = cmb_sim_new(circuit, ONE_TILE, engine, NULL, 0, NULL);
    cmb_text texts[2] = {{0}};
    cmb_set output = {0};

    if (!sim)
        return false;
    run_ticks(sim, 1);
    for (uint32_t i = 0; i < 2; i++) {
        cmb_sim_output(sim, (cmb_site){3 * i, 0, 0}, &output);
        put_signals(&texts[i], sim, &output);
    }
    assert_int_equal(output.count, json_object_size(json_object_get(vector, "expect")));
    if (strcmp(cmb_text_string(&texts[0]), cmb_text_string(&texts[1])) != 0)
        fail_msg("%s on %s: got {%s}, want {%s}", json_string_value(json_object_get(vector, "id")),
                 engine->name, cmb_text_string(&texts[0]), cmb_text_string(&texts[1]));
    cmb_text_free(&texts[0]);
    cmb_text_free(&texts[1]);
    cmb_set_free(&output);
    cmb_sim_free(sim);
    return true;
}

static void vectors_hold_on_every_engine(void **state)
{
    FILE *file = fopen("tests/data/vectors.jsonl", "r");
    size_t count = 0;

    (void)state;
    assert_non_null(file);
    for (json_t *vector; (vector = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL));
         json_decref(vector), count++) {
        cmb_circuit *circuit = build_bench(vector);

        for (const cmb_engine_type *const *engine = cmb_engine_types; *engine; engine++) {
            bool takes_anything = *engine == &cmb_reference_engine || strcmp((*engine)->name, "event") == 0;

            assert_true(run_vector(vector, cmb_circuit_copy(circuit), *engine) || !takes_anything);
        }
        assert_true(run_vector(vector, through_netlist(circuit), &cmb_reference_engine));
        cmb_circuit_free(circuit);
    }
    fclose(file);
    assert_int_equal(count, VECTOR_COUNT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(vectors_hold_on_every_engine)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
