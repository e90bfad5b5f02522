/* Machines from one game to another. The expected keys are those of the game's API reference and migrations.
 */
#include <jansson.h>
#include <string.h>

#include "base/source.h"
#include "export/blueprint.h"
#include "read/blueprint.h"
#include "support/support.h"

#define JSON(...) #__VA_ARGS__

static const struct {
    const char *name;
    uint64_t version;
} games[] = {{"0.14", CMB_GAME(0, 14, 0)},
             {"1.1", CMB_GAME(1, 1, 110)},
             {"2.0", CMB_GAME(2, 0, 77)},
             {"2.1", CMB_GAME(2, 1, 21)}};

/* Entity 1 of a blueprint. If it has "wired", a red wire joins it to a pole. */
static json_t *blueprint_of(const json_t *keys, const char *game)
{
    json_t *entity = json_deep_copy(keys);
    bool wired = json_object_del(entity, "wired") == 0;
    size_t i = 0;

    while (strcmp(games[i].name, game) != 0)
        assert_in_range(++i, 0, CMB_COUNT(games) - 1);
    json_object_update_new(entity, json_loads(JSON({"position" : {"x" : 0.5, "y" : 0.5}}), 0, NULL));
    return json_pack("{s{sIs[o{sss{sfsf}}]so}}", "blueprint", "version", (json_int_t)games[i].version,
                     "entities", entity, "name", "medium-electric-pole", "position", "x", 6.5, "y", 0.5,
                     "wires", wired ? json_pack("[[iiii]]", 1, 1, 2, 1) : json_array());
}

/* The entity in another game, or NULL with the reason in `diags`. */
static json_t *convert(const json_t *keys, const char *from, const char *to, cmb_diags *diags)
{
    json_t *blueprint = blueprint_of(keys, from), *entity = NULL;
    char *text = json_dumps(blueprint, 0);
    cmb_source source = cmb_source_of("machine", text);
    cmb_sim *sim = start_sim(cmb_blueprint_load(&source, NULL, NULL), ONE_TILE, "reference");
    cmb_text out = {0};

    json_decref(blueprint);
    if (cmb_export_blueprint(sim, &(cmb_export_options){.game = to, .json = true}, &out, NULL, diags)) {
        blueprint = json_loads(out.items, 0, NULL);
        assert_int_equal(json_unpack(blueprint, "{s{s[O]}}", "blueprint", "entities", &entity), 0);
        json_decref(blueprint);
        json_object_del(entity, "entity_number");
        json_object_del(entity, "position");
        json_object_del(entity, "connections");
        json_object_del(entity, "neighbours");
        json_object_set(entity, "wired", json_object_get(keys, "wired"));
    }
    cmb_text_free(&out);
    cmb_sim_free(sim);
    free(text);
    return entity;
}

/* `want` is an entity, or part of the refusal. */
static void expect_converts(const json_t *keys, const char *from, const char *to, const json_t *want,
                            size_t row)
{
    cmb_diags diags = {0};
    json_t *got = convert(keys, from, to, &diags);

    if (json_is_string(want) ? got != NULL : !json_equal(got, want))
        fail_msg("row %zu, %s to %s: %s", row + 1, from, to,
                 got ? json_dumps(got, 0) : diags.list.items[0].message);
    if (!got) {
        assert_non_null(
            strstr(diags.list.items[0].message, json_string_value(json_object_get(keys, "name"))));
        expect_error(&diags, json_string_value(want));
    }
    cmb_diags_free(&diags);
    json_decref(got);
}

/* A row is [game, entity, ">" or "<>", game, entity or refusal]. */
static void machines_are_converted_or_refused(void **state)
{
    json_t *rows = json_load_file("tests/data/between-games/machines.json", 0, NULL), *row, *first, *second;
    const char *from, *arrow, *to;
    size_t i;

    (void)state;
    assert_true(json_array_size(rows) > 0);
    json_array_foreach (rows, i, row) {
        assert_int_equal(json_unpack(row, "[sosso]", &from, &first, &arrow, &to, &second), 0);
        expect_converts(first, from, to, second, i);
        if (arrow[0] == '<')
            expect_converts(second, to, from, first, i);
    }
    json_decref(rows);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(machines_are_converted_or_refused)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
