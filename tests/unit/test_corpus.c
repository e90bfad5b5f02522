/* Other players' blueprints, from ../shared/corpus. */
#include <glob.h>
#include <string.h>

#include "base/source.h"
#include "read/blueprint/machine.h"
#include "support/blueprints.h"

/* By name, because signal numbers differ between two loads of one circuit. */
static uint64_t fingerprint(const cmb_sim *sim, const cmb_set *set)
{
    uint64_t sum = 0;

    CMB_EACH (const cmb_entry, entry, *set) {
        const cmb_prototype *prototype = cmb_signal_prototype(&sim->world.circuit->signals, entry->signal);
        uint64_t rest =
            (uint64_t)(uint32_t)entry->value << 16 | cmb_signal_quality(entry->signal) << 8 | prototype->type;

        sum += cmb_hash_mix(cmb_hash_bytes(prototype->name, strlen(prototype->name)) ^ rest);
    }
    return sum;
}

static void expect_same_outputs(cmb_sim *want, cmb_sim *got, const char *what)
{
    const cmb_circuit *circuit = want->world.circuit;
    cmb_set a = {0}, b = {0};

    assert_int_equal(circuit->units.count, got->world.circuit->units.count);
    for (uint32_t unit = 0; unit < circuit->units.count; unit++) {
        cmb_sim_output(want, (cmb_site){unit, 0, 0}, &a);
        cmb_sim_output(got, (cmb_site){unit, 0, 0}, &b);
        if (fingerprint(want, &a) != fingerprint(got, &b) ||
            circuit->units.items[unit].id != got->world.circuit->units.items[unit].id)
            fail_msg("%s: entity #%u differs at tick %d", what, circuit->units.items[unit].id,
                     (int)want->tick);
    }
    cmb_set_free(&a);
    cmb_set_free(&b);
}

static const cmb_settings *through_json(cmb_behavior_reader *reader, const cmb_settings *settings,
                                        json_t *entity)
{
    cmb_circuit *circuit = reader->circuit;

    if (settings->kind != CMB_MACHINE) {
        cmb_settings_to_json(&(cmb_behavior_writer){&circuit->signals, cmb_circuit_era(circuit), false},
                             settings, entity);
        return cmb_settings_from_json(reader, settings->kind, entity);
    }
    cmb_machine_to_json(circuit, &settings->machine, entity);
    cmb_settings read = cmb_machine_from_json(reader, settings->machine.prototype, entity);

    return cmb_circuit_settings(circuit, &read);
}

static void expect_settings_survive_json(cmb_circuit *circuit, const char *what)
{
    cmb_behavior_reader reader = {.circuit = circuit};

    for (size_t i = 0, count = circuit->pool.interned.count; i < count; i++) {
        const cmb_settings *settings = circuit->pool.interned.items[i];
        json_t *entity = json_object();

        if (through_json(&reader, settings, entity) != settings)
            fail_msg("%s: a %s changes on its way through JSON", what, cmb_kind_name(settings->kind));
        cmb_behavior_reader_free(&reader);
        json_decref(entity);
    }
}

/* Everything that export needs of a unit. */
static json_t *describe(const cmb_circuit *circuit, const cmb_unit *unit)
{
    json_t *entity =
        json_pack("[ss?s?ffiio]", unit->prototype, unit->description, unit->extra, unit->position.x,
                  unit->position.y, unit->direction, unit->quality, json_object());

    cmb_settings_to_json(&(cmb_behavior_writer){.signals = &circuit->signals}, unit->settings,
                         json_array_get(entity, 7));
    return entity;
}

static void expect_netlist_keeps_all(const cmb_circuit *circuit, const cmb_circuit *parsed, const char *what)
{
    assert_int_equal(circuit->game, parsed->game);
    assert_int_equal(circuit->links.count, parsed->links.count);
    for (size_t i = 0; i < circuit->units.count; i++) {
        json_t *want = describe(circuit, &circuit->units.items[i]),
               *got = describe(parsed, &parsed->units.items[i]);

        if (!json_equal(want, got))
            fail_msg("%s: %s became %s", what, json_dumps(want, 0), json_dumps(got, 0));
        json_decref(want);
        json_decref(got);
    }
}

static void run_alike(cmb_circuit *circuit, const char *what)
{
    static const int64_t stops[] = {0, 1, 2, 7, 100, 1000};
    cmb_sim *sims[] = {start_sim(cmb_circuit_copy(circuit), ONE_TILE, "reference"),
                       start_sim(cmb_circuit_copy(circuit), ONE_TILE, "event"),
                       start_sim(through_netlist(circuit), ONE_TILE, "event")};

    for (size_t stop = 0; stop < CMB_COUNT(stops); stop++) {
        for (size_t i = 0; i < CMB_COUNT(sims); i++)
            run_ticks(sims[i], stops[stop] - sims[i]->tick);
        expect_same_outputs(sims[0], sims[1], what);
        expect_same_outputs(sims[0], sims[2], what);
    }
    expect_netlist_keeps_all(circuit, sims[2]->world.circuit, what);
    for (size_t i = 0; i < CMB_COUNT(sims); i++)
        cmb_sim_free(sims[i]);
}

static size_t run_file(const char *path)
{
    cmb_diags diags = {0};
    cmb_source source;
    cmb_book book;
    size_t count = 0;

    expect_ok(cmb_source_read(&source, path, &diags), &diags);
    expect_ok(cmb_book_open(&book, &source, &diags), &diags);
    CMB_EACH (const cmb_book_entry, entry, book.entries) {
        if (entry->kind != CMB_ENTRY_BLUEPRINT)
            continue;
        cmb_circuit *circuit = cmb_book_load(&book, entry, &diags);
        char *what = cmb_format("%s %s", path, entry->path);

        expect_ok(circuit && diags.list.count == 0, &diags);
        assert_int_equal(circuit->units.count, entry->entity_count);
        run_alike(circuit, what);
        expect_settings_survive_json(circuit, what);
        cmb_circuit_free(circuit);
        free(what);
        count++;
    }
    cmb_book_free(&book);
    cmb_source_free(&source);
    return count;
}

static void every_blueprint_runs_alike_everywhere(void **state)
{
    char *pattern = cmb_format("%s/*.txt", shared_path("corpus"));
    glob_t files;
    size_t count = 0;

    (void)state;
    assert_int_equal(glob(pattern, 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++)
        count += run_file(files.gl_pathv[i]);
    assert_in_range(count, 130, SIZE_MAX);
    globfree(&files);
    free(pattern);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_blueprint_runs_alike_everywhere)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
