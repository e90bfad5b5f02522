/* Export and import again: the blueprint must be buildable, and behave as the circuit does. */
#include <glob.h>
#include <string.h>

#include "base/source.h"
#include "cell/generate.h"
#include "export/blueprint.h"
#include "read/netlist.h"
#include "support/blueprints.h"
#include "support/buildable.h"
#include "support/cells.h"
#include "support/random_circuit.h"
#include "workspace/setup.h"

enum { SWITCH_TICKS = 3 };

static const char *const games[] = {"1.1", "2.0", "2.1"};

/* The exported blueprint, imported and at tick 0. NULL, with the reason in `diags`, if it was refused. */
static cmb_sim *export_and_import(cmb_sim *sim, cmb_export_options options, bool check, const char *what,
                                  cmb_diags *diags)
{
    cmb_text json = {0};

    options.json = true;
    if (!cmb_export_blueprint(sim, &options, &json, NULL, diags))
        return NULL;
    cmb_diags_free(diags);
    if (check)
        expect_buildable(json.items, what);
    cmb_source source = cmb_source_of(what, json.items);
    cmb_circuit *circuit = cmb_blueprint_load(&source, NULL, diags);

    expect_ok(circuit && diags->list.count == 0, diags);
    cmb_text_free(&json);
    return start_sim(circuit, ONE_TILE, "event");
}

/* Signals are numbered anew on import, and a few items are renamed, so only letters and digits count by name.
 */
static uint64_t fingerprint(const cmb_sim *sim, const cmb_set *set)
{
    uint64_t sum = 0;

    CMB_EACH (const cmb_entry, entry, *set) {
        const cmb_prototype *prototype = cmb_signal_prototype(&sim->world.circuit->signals, entry->signal);
        const char *name =
            strlen(prototype->name) == strlen("signal-A") && prototype->type == CMB_TYPE_VIRTUAL
                ? prototype->name
                : "";

        sum += cmb_hash_mix(cmb_hash_bytes(name, strlen(name)) + (uint32_t)entry->value +
                            ((uint64_t)cmb_signal_quality(entry->signal) << 32));
    }
    return sum;
}

/* What is on a unit's wires, whichever colours they got, and what it shows. */
static uint64_t look_at(cmb_sim *sim, cmb_site site)
{
    const cmb_unit *unit = &sim->world.circuit->units.items[site.unit];
    uint64_t sum = 0;
    cmb_set set = {0};

    for (int i = 0; i < 4; i++) {
        cmb_sim_port(sim, i < 2 ? unit->in[i] : unit->out[i - 2], site.x, site.y, &set);
        sum += cmb_hash_mix(fingerprint(sim, &set) + (i < 2));
    }
    cmb_set_free(&set);
    if (sim->tick > 0 && (unit->settings->kind == CMB_LAMP || unit->settings->kind == CMB_PANEL))
        sum += (uint64_t)cmb_sim_shown(sim, site);
    return sum;
}

/* The import's units by entity number. */
static uint32_t *index_units(const cmb_sim *imported)
{
    const cmb_circuit *circuit = imported->world.circuit;
    uint32_t *units = cmb_alloc(circuit->last_id + 1, sizeof *units);

    for (uint32_t i = 0; i < circuit->units.count; i++)
        units[circuit->units.items[i].id] = i;
    return units;
}

static void expect_same_run(cmb_sim *want, cmb_sim *got, int ticks, const char *what)
{
    cmb_grid grid = want->world.grid;
    uint32_t *units = index_units(got);

    for (int tick = 0; tick < ticks; tick++) {
        for (int64_t tile = 0; tile < grid.width * grid.height; tile++) {
            for (uint32_t unit = 0; unit < want->world.circuit->units.count; unit++) {
                cmb_site site = {unit, tile % grid.width, tile / grid.width};
                uint64_t id = cmb_world_entity_id(&want->world, site);

                if (look_at(want, site) != look_at(got, (cmb_site){units[id], 0, 0}))
                    fail_msg("%s: entity #%d differs at tick %d", what, (int)id, tick);
            }
        }
        run_ticks(want, 1);
        run_ticks(got, 1);
    }
    free(units);
}

/* Takes the circuit. False if it was refused. */
static bool survives(cmb_circuit *circuit, cmb_grid grid, const char *game, const char *what,
                     cmb_diags *diags)
{
    circuit->stops.count = 0;
    cmb_sim *want = start_sim(circuit, grid, "reference");
    cmb_sim *got = export_and_import(want, (cmb_export_options){.game = game}, true, what, diags);

    if (got)
        expect_same_run(want, got, 24, what);
    cmb_sim_free(want);
    cmb_sim_free(got);
    return got != NULL;
}

static void flip(cmb_sim *imported, bool on)
{
    cmb_site site = {CMB_NONE, 0, 0};

    for (uint32_t i = 0; i < imported->world.circuit->units.count; i++) {
        const char *description = imported->world.circuit->units.items[i].description;

        if (imported->world.circuit->units.items[i].settings->kind == CMB_CONSTANT &&
            (!description || strncmp(description, "switch\n", strlen("switch\n")) == 0))
            site.unit = i;
    }
    cmb_settings settings = *cmb_world_settings(&imported->world, site);

    assert_int_not_equal(settings.constant.on, on);
    settings.constant.on = on;
    cmb_sim_edit(imported, site, &settings);
}

/* Reads each cell's state off the wire at a unit that drives or reads it. */
static void expect_same_cells(cmb_sim *want, cmb_sim *got, const uint32_t *units, const char *what)
{
    const cmb_circuit *cell = want->world.circuit;
    cmb_grid grid = want->world.grid;
    cmb_site site = {0};
    cmb_set wanted = {0}, red = {0}, green = {0};

    while (cell->units.items[site.unit].in[0].wire != cell->cell.fields[0].wire ||
           cell->units.items[site.unit].in[1].wire != CMB_NONE || cell->units.items[site.unit].in[0].dx ||
           cell->units.items[site.unit].in[0].dy)
        assert_in_range(++site.unit, 0, cell->units.count - 1);
    for (int64_t tile = 0; tile < grid.width * grid.height; tile++) {
        site.x = tile % grid.width;
        site.y = tile / grid.width;
        const cmb_unit *built =
            &got->world.circuit->units.items[units[cmb_world_entity_id(&want->world, site)]];

        cmb_sim_wire(want, cell->cell.fields[0].wire, site.x, site.y, &wanted);
        cmb_sim_port(got, built->in[0], 0, 0, &red);
        cmb_sim_port(got, built->in[1], 0, 0, &green);
        cmb_set_add_all(&red, &green);
        for (int i = 0; i < cell->cell.field_count; i++) {
            cmb_signal signal = cell->cell.fields[i].signal;

            if (cmb_set_get(&wanted, signal) !=
                cmb_set_get(&red, cmb_signal_translate(&got->world.circuit->signals, &cell->signals, signal)))
                fail_msg("%s: cell %d, %d differs at tick %d", what, (int)site.x, (int)site.y,
                         (int)want->tick);
        }
    }
    cmb_set_free(&wanted);
    cmb_set_free(&red);
    cmb_set_free(&green);
}

/* Off holds a soup, on plays it tick for tick, and off again brings it back. Takes the cell. */
static void expect_switch_works(cmb_circuit *cell, const char *game, const char *what)
{
    cmb_setup setup = {.grid = {7, 6, CMB_EDGE_DEAD},
                       .soup = 0.45,
                       .has_soup = true,
                       .seed = 5,
                       .purpose = CMB_FOR_CHECKING};
    cmb_diags diags = {0};

    cell->stops.count = 0;
    cmb_circuit *copy = cmb_circuit_copy(cell);
    cmb_sim *wants[] = {cmb_setup_open_circuit(&setup, cell, &diags),
                        cmb_setup_open_circuit(&setup, copy, &diags)};

    expect_ok(wants[0] && wants[1], &diags);
    cmb_sim *got = export_and_import(wants[0], (cmb_export_options){.game = game}, true, what, &diags);

    expect_ok(got, &diags);
    uint32_t *units = index_units(got);

    for (size_t round = 0; round < CMB_COUNT(wants); round++) {
        run_ticks(got, 20);
        expect_same_cells(wants[round], got, units, what);
        flip(got, true);
        for (int tick = 0; tick < SWITCH_TICKS + 25; tick++) {
            expect_same_cells(wants[round], got, units, what);
            run_ticks(got, 1);
            run_ticks(wants[round], tick >= SWITCH_TICKS);
        }
        flip(got, false);
        cmb_sim_free(wants[round]);
    }
    free(units);
    cmb_sim_free(got);
}

static void expect_netlist_exports(const cmb_source *source)
{
    cmb_diags diags = {0};
    cmb_circuit *circuit = cmb_netlist_parse(source, CMB_INCLUDE_FILES, &diags);

    expect_ok(circuit, &diags);
    bool is_cell = cmb_circuit_is_cell(circuit);

    if (circuit->cell.settle)
        expect_switch_works(cmb_circuit_copy(circuit), NULL, source->name);
    expect_ok(
        survives(circuit, is_cell ? (cmb_grid){5, 3, CMB_EDGE_DEAD} : ONE_TILE, NULL, source->name, &diags),
        &diags);
}

static void every_shipped_netlist_exports(void **state)
{
    cmb_diags diags = {0};
    glob_t files;

    (void)state;
    for (const cmb_source *source = cmb_embedded_netlists; source->name; source++)
        expect_netlist_exports(source);
    assert_int_equal(glob("examples/*.net", 0, NULL, &files), 0);
    assert_int_equal(glob("examples/*/*.net", GLOB_APPEND, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        cmb_source source;

        expect_ok(cmb_source_read(&source, files.gl_pathv[i], &diags), &diags);
        expect_netlist_exports(&source);
        cmb_source_free(&source);
    }
    globfree(&files);
}

static void the_switch_works_for_generated_cells(void **state)
{
    static const char *const rules[] = {"B3/S23",     "B2/S",    "B1357/S02468", "B36/S125",
                                        "B2/S/C3",    "B2/S34H", "B1/S1V",       "WireWorld",
                                        "B34/S12/C5", "ant:RL",  "ant:RLLR",     "ant:R2,L,U>1"};
    cmb_diags diags = {0};
    cmb_rule rule;

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(rules); i++) {
        expect_ok(cmb_rule_parse(&rule, rules[i], NULL, &diags), &diags);
        expect_switch_works(cmb_generate_circuit(&rule, CMB_ERA_1_1, NULL), "1.1", rules[i]);
        expect_switch_works(cmb_generate_circuit(&rule, CMB_ERA_1_1, NULL), "2.0", rules[i]);
        expect_switch_works(cmb_generate_circuit(&rule, CMB_ERA_2_0, NULL), "2.0", rules[i]);
    }
    expect_switch_works(parse_netlist(cmb_library_find("life")->text), "1.1", "life");
    expect_switch_works(parse_netlist(cmb_library_find("life-chest")->text), "1.1", "life-chest");
}

static void the_switch_works_for_searched_cells(void **state)
{
    static const struct {
        const char *rule;
        cmb_design_goal goal;
    } rows[] = {
        {"B3/S23", {CMB_ERA_1_1, .period = 1}},
        {"B3/S23", {CMB_ERA_0_12, .period = 2}},
        {"B36/S23", {CMB_ERA_0_12, .period = 2}},
        {"B03/S0235", {CMB_ERA_1_1, .period = 2}},
    };

    (void)state;
    for (size_t i = 0; i < 2 * CMB_COUNT(rows); i++)
        expect_switch_works(designed_cell(rows[i / 2].rule, rows[i / 2].goal), i % 2 ? "1.1" : "2.0",
                            rows[i / 2].rule);
}

static void the_switch_stops_loops_of_sums(void **state)
{
    (void)state;
    expect_switch_works(
        parse_netlist("cell sums\n period 1\n wire w, v\n"
                      "own: A - B -> A in w out w\n next: A + 3 -> B in w out w\n lamp A > 0 in w\n"
                      "state n = A on w states 4\n hold\n own: n + 0 -> A\n next: 1 + 0 -> B\n end\nend"),
        "1.1", "sums");
}

static void random_circuits_survive_or_are_refused(void **state)
{
    int exported = 0;

    (void)state;
    for (uint64_t seed = 0; seed < 540; seed++) {
        rng random = {seed};
        bool tiled = seed % 4 == 0;
        circuit_shape shape = {.most_units = 7,
                               .most_wires = 9,
                               .most_signals = 4,
                               .largest_offset = tiled ? 2 : 0,
                               .wide_values = seed % 5 == 0,
                               .selectors = seed % 7 == 0,
                               .shared_wires = tiled};
        cmb_circuit *circuit = random_circuit(&random, &shape);
        char *what = cmb_format("seed %d", (int)seed);
        cmb_diags diags = {0};

        /* A blueprint holds a button only unpressed. */
        CMB_EACH (cmb_unit, unit, circuit->units) {
            cmb_settings settings = *unit->settings;

            settings.kind = settings.kind == CMB_BUTTON ? CMB_CONSTANT : settings.kind;
            unit->settings = cmb_circuit_settings(circuit, &settings);
            unit->prototype = cmb_kind_prototype(settings.kind);
        }
        if (survives(circuit, tiled ? (cmb_grid){4, 3, CMB_EDGE_DEAD} : ONE_TILE, games[seed % 3], what,
                     &diags))
            exported++;
        else
            expect_error(&diags, "entity #");
        free(what);
    }
    assert_in_range(exported, 165, 540);
}

static void eras_are_translated_or_refused(void **state)
{
    static const struct {
        const char *unit, *game, *refusal;
    } rows[] = {
        {"A > 5 -> X = 1 else Y = 7", "2.0", NULL},
        {"A > 5 -> X = 1 else Y = 1", "1.1", NULL},
        {"A > 5 -> X = 1 else Y = 7", "1.1", "output value"},
        {"each > 2 and B < 9 or anything == 4 -> each else each = 1", "2.0", NULL},
        {"A > 0 -> A, B = 1", "1.1", NULL},
        {"A > 0 and B > 0 -> A", "1.1", "several conditions"},
        {"A[w] + 1 -> A", "1.1", NULL},
        {"anything > 3 -> anything era 1.1", "2.0", NULL},
        {"anything > B -> anything era 1.1", "2.0", NULL},
        {"anything >= C -> anything era 1.1", "2.0", NULL},
        {"anything >= A -> anything era 1.1", "2.0", "'anything' output"},
        {"anything > 3 -> anything", "1.1", "'anything' output"},
        {"_ == 0 -> A = 1 era 1.1", "2.0", NULL},
        {"_ == 0 -> A = 1", "1.1", "unset"},
        {"A > 0 -> B era 0.12", "2.0", "0.12"},
        {"select max 0", "1.1", "selector"},
        {"select time -> T, D, L", "2.0", "selector mode"},
        {"A + 0 -> signal-heart", "1.1", "signal-heart"},
        {"A + 0 -> A@rare", "1.1", "quality"},
    };

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(rows); i++) {
        char *text =
            cmb_format("wire w, v\n constant section A = 1, B = 3, C = 8 section times 2 A = 1 out w\n"
                       "odd: %s in w out v\n lamp in v",
                       rows[i].unit);
        cmb_diags diags = {0};
        bool exported = survives(parse_netlist(text), ONE_TILE, rows[i].game, rows[i].unit, &diags);

        if (rows[i].refusal) {
            assert_true(!exported && strstr(diags.list.items[0].message, "'odd'"));
            expect_error(&diags, rows[i].refusal);
        } else {
            expect_ok(exported, &diags);
        }
        free(text);
    }
}

static void a_large_tangle_is_laid_out(void **state)
{
    enum { UNITS = 500 };
    rng random = {1};
    cmb_text text = {0};
    cmb_diags diags = {0};

    (void)state;
    for (int i = 0; i < UNITS; i++)
        cmb_text_printf(&text, "wire w%d\n", i);
    for (int i = 0; i < UNITS; i++)
        cmb_text_printf(&text, "A + %d -> A in w%u, w%u out w%d\n", i, 2 * rng_below(&random, UNITS / 2),
                        2 * rng_below(&random, UNITS / 2) + 1, i);
    expect_ok(survives(parse_netlist(text.items), ONE_TILE, NULL, "tangle", &diags), &diags);
    cmb_text_free(&text);
}

/* Modules within modules, some with positions of their own, wired at random. */
static void random_nests_of_modules_are_laid_out(void **state)
{
    enum { MODULES = 4 };

    (void)state;
    for (uint64_t seed = 0; seed < 30; seed++) {
        rng random = {seed};
        cmb_text text = {0};
        cmb_diags diags = {0};

        for (uint32_t module = 0; module < MODULES; module++) {
            uint32_t steps = 1 + rng_below(&random, 5);

            cmb_text_printf(&text, "module m%u() in w0 out w%u\n", module, steps);
            for (uint32_t i = 1; i <= steps; i++) {
                if (i < steps)
                    cmb_text_printf(&text, "wire w%u\n", i);
                if (module && rng_chance(&random, 60))
                    cmb_text_printf(&text, "i%u: m%u()", i, rng_below(&random, module));
                else
                    cmb_text_printf(&text, "A + %u -> A", i);
                cmb_text_printf(&text, " in w%u out w%u\n", rng_below(&random, i), i);
            }
            if (rng_chance(&random, 40))
                cmb_text_printf(&text, "lamp A > 3 in w0%s\n",
                                rng_chance(&random, 70) ? " at 0.5, 0.5 block 2 x 3" : "");
            cmb_text_put(&text, "end\n");
        }
        cmb_text_put(&text, "wire a, b, c\nx: m3() in a out b\ny: m3() in b out c\n");
        expect_ok(survives(parse_netlist(text.items), ONE_TILE, games[seed % 3], text.items, &diags), &diags);
        cmb_text_free(&text);
    }
}

static void stale_links_give_way_to_ports(void **state)
{
    cmb_diags diags = {0};
    cmb_sim *want =
        start_sim(parse_netlist("wire a red, b red\n constant A = 1 out a id 1 at 0.5, 0.5\n"
                                "constant A = 5 out b id 2 at 1.5, 0.5\n lamp A == 5 in b id 3 at 14.5, 0.5\n"
                                "A + 1 -> A in b out a id 4\n link 1:1 2:1, 2:1 3:1, 1:1 4:1"),
                  ONE_TILE, "reference");
    cmb_sim *got = export_and_import(want, (cmb_export_options){0}, false, "stale", &diags);

    (void)state;
    expect_ok(got, &diags);
    expect_same_run(want, got, 4, "stale");
    cmb_sim_free(want);
    cmb_sim_free(got);
}

static void expect_same_entities(const cmb_circuit *want, const cmb_circuit *got, const char *what)
{
    if (want->units.count != got->units.count)
        fail_msg("%s: %zu entities became %zu", what, want->units.count, got->units.count);
    for (size_t i = 0; i < want->units.count; i++) {
        const cmb_unit *a = &want->units.items[i], *b = &got->units.items[i];
        /* Old blueprints move onto the grid as a whole. */
        bool may_move = want->game < CMB_GAME(1, 0, 0);
        double dx = may_move ? got->units.items->position.x - want->units.items->position.x : 0;
        double dy = may_move ? got->units.items->position.y - want->units.items->position.y : 0;

        if (a->id != b->id || a->direction != b->direction || a->position.x + dx != b->position.x ||
            a->position.y + dy != b->position.y || !a->extra != !b->extra ||
            (strcmp(a->prototype, b->prototype) != 0 && !strstr(a->prototype, "logistic-chest-")))
            fail_msg("%s: entity #%u has changed", what, a->id);
    }
}

static void expect_book_survives(const char *path)
{
    cmb_diags diags = {0};
    cmb_source source;
    cmb_book book;

    expect_ok(cmb_source_read(&source, path, &diags) && cmb_book_open(&book, &source, &diags), &diags);
    CMB_EACH (const cmb_book_entry, entry, book.entries) {
        if (entry->kind != CMB_ENTRY_BLUEPRINT)
            continue;
        char *what = cmb_format("%s %s", path, entry->path);
        cmb_sim *want = start_sim(cmb_book_load(&book, entry, NULL), ONE_TILE, "event");
        cmb_sim *got = export_and_import(want, (cmb_export_options){0}, false, what, &diags);

        expect_ok(got, &diags);
        expect_same_entities(want->world.circuit, got->world.circuit, what);
        expect_same_run(want, got, 1, what);
        run_ticks(want, 100);
        run_ticks(got, 100);
        expect_same_run(want, got, 1, what);
        cmb_sim_free(want);
        cmb_sim_free(got);
        free(what);
    }
    cmb_book_free(&book);
    cmb_source_free(&source);
}

static void every_corpus_blueprint_survives(void **state)
{
    char *pattern = cmb_format("%s/*.txt", shared_path("corpus"));
    glob_t files;

    (void)state;
    assert_int_equal(glob(pattern, 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++)
        expect_book_survives(files.gl_pathv[i]);
    globfree(&files);
    free(pattern);
}

static void the_2015_string_becomes_buildable(void **state)
{
    cmb_diags diags = {0};

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(games); i++)
        expect_ok(
            survives(load_shared_blueprint("seed/life-blueprint.txt"), ONE_TILE, games[i], "2015", &diags),
            &diags);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shipped_netlist_exports),
        cmocka_unit_test(the_switch_works_for_generated_cells),
        cmocka_unit_test(the_switch_works_for_searched_cells),
        cmocka_unit_test(the_switch_stops_loops_of_sums),
        cmocka_unit_test(random_circuits_survive_or_are_refused),
        cmocka_unit_test(eras_are_translated_or_refused),
        cmocka_unit_test(a_large_tangle_is_laid_out),
        cmocka_unit_test(random_nests_of_modules_are_laid_out),
        cmocka_unit_test(stale_links_give_way_to_ports),
        cmocka_unit_test(every_corpus_blueprint_survives),
        cmocka_unit_test(the_2015_string_becomes_buildable),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
