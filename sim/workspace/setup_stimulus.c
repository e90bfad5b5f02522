#include "workspace/setup_stimulus.h"

#include <inttypes.h>
#include <strings.h>

#include "base/limits.h"
#include "base/number.h"
#include "base/source.h"
#include "check/ports.h"
#include "circuit/signal_lookup.h"
#include "read/spreadsheet.h"
#include "run/stimulus.h"

enum { MOST_INPUTS_LISTED = 16 };

/* Every unit by its entity number and by its name, so that thousands of values need no search each. */
typedef struct directory {
    cmb_index ids, names;
    CMB_LIST(uint32_t) numbered, named; /* the unit of each */
} directory;

static void fill_directory(directory *units, const cmb_circuit *circuit)
{
    for (uint32_t i = 0; i < circuit->units.count; i++) {
        const cmb_unit *unit = &circuit->units.items[i];

        /* A reading comes after its machine, whose number and name it shares. */
        if (cmb_index_add(&units->ids, &unit->id, sizeof unit->id) == units->numbered.count)
            CMB_PUSH(units->numbered, i);
        if (unit->name && cmb_index_add(&units->names, unit->name, strlen(unit->name)) == units->named.count)
            CMB_PUSH(units->named, i);
    }
}

static cmb_site find_entity(const cmb_world *world, const directory *units, const char *name)
{
    int64_t number, last_id = world->circuit->last_id, width = CMB_MAX(world->grid.width, 1);

    if (last_id > 0 && cmb_parse_integer("", name + (name[0] == '#'), 1, INT64_MAX, &number, NULL)) {
        int64_t copy = (number - 1) / last_id;
        uint32_t id = (uint32_t)(number - copy * last_id), unit = cmb_index_find(&units->ids, &id, sizeof id);

        if (unit < units->numbered.count && copy < width * CMB_MAX(world->grid.height, 1))
            return (cmb_site){units->numbered.items[unit], copy % width, copy / width};
    }
    uint32_t named = cmb_index_find(&units->names, name, strlen(name));

    return (cmb_site){named == CMB_NONE ? CMB_NONE : units->named.items[named], 0, 0};
}

/* One that was saved switched on would be on the wire at every other tick too. */
static bool switch_off(cmb_sim *sim, const cmb_setup_press *press, cmb_site site, cmb_diags *diags)
{
    if (site.unit == CMB_NONE) {
        cmb_fail(diags, "--press: there is no entity '%s'", press->unit);
        return cmb_hint(diags, "`combsim check` lists the constants and buttons among the inputs");
    }
    cmb_settings off = *cmb_world_unheld_settings(&sim->world, site);

    if (!cmb_kind_is_source(off.kind))
        return cmb_fail(diags, "--press: entity %s (%s) is not a constant combinator or pushbutton",
                        press->unit, sim->world.circuit->units.items[site.unit].prototype);
    if (press->tick < sim->tick)
        return cmb_fail(diags, "--press: the snapshot is at tick %" PRId64 ", so tick %" PRId64 " has passed",
                        sim->tick, press->tick);
    if (off.constant.on) {
        off.constant.on = false;
        cmb_sim_edit(sim, site, &off);
    }
    sim->engine->type->set_output(sim->engine, site, &(cmb_set){0});
    return true;
}

typedef struct stimulus_reader {
    cmb_sim *sim;
    directory units;
    cmb_diags *diags;
    cmb_diags said; /* an error that still lacks its place */
    cmb_arena arena;
    bool has_noted_pulses;
} stimulus_reader;

/* A signal of one entity. */
typedef struct entity_signal {
    cmb_site site;
    cmb_signal signal;
} entity_signal;

static bool refuse_entity(stimulus_reader *s, const char *name)
{
    const cmb_circuit *circuit = s->sim->world.circuit;
    cmb_inputs_list inputs = cmb_circuit_inputs(circuit);
    cmb_text list = {0};
    size_t count = 0;

    CMB_EACH (const cmb_input, input, inputs) {
        const cmb_unit *unit = &circuit->units.items[input->unit];

        if ((input != inputs.items && input[-1].unit == input->unit) || count++ >= MOST_INPUTS_LISTED)
            continue;
        cmb_text_printf(&list, "%s%" PRIu32 " (%s%s%s)", count > 1 ? ", " : "", unit->id, unit->prototype,
                        unit->name ? " " : "", unit->name ? unit->name : "");
    }
    if (name)
        cmb_fail(&s->said, "there is no entity '%s'", name);
    cmb_hint(&s->said, "the circuit's inputs are %s%s",
             count ? list.items : "none: nothing with a wire emits a value",
             count > MOST_INPUTS_LISTED ? ", and more that `combsim check` lists" : "");
    cmb_text_free(&list);
    free(inputs.items);
    return false;
}

static const char *in_lower_case(stimulus_reader *s, const char *text)
{
    char *lower = cmb_arena_copy(&s->arena, text, strlen(text) + 1, 1);

    for (char *c = lower; *c; c++)
        *c = (char)(*c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c);
    return lower;
}

/* Headings get capitals, so a name that is unknown as typed is tried without them. */
static bool find_target(stimulus_reader *s, const char *entity, const char *signal, entity_signal *found)
{
    cmb_circuit *circuit = s->sim->world.circuit;
    cmb_text taken = {0};
    cmb_inlets inlets;

    found->site = find_entity(&s->sim->world, &s->units, entity);
    if (found->site.unit == CMB_NONE)
        found->site = find_entity(&s->sim->world, &s->units, in_lower_case(s, entity));
    if (found->site.unit == CMB_NONE)
        return refuse_entity(s, entity);
    if (!cmb_signal_known(&circuit->signals, signal) &&
        cmb_signal_known(&circuit->signals, in_lower_case(s, signal)))
        signal = in_lower_case(s, signal);
    found->signal = cmb_signal_lookup(&circuit->signals, signal, &s->said);
    if (found->signal)
        return true;
    cmb_unit_inlets(circuit, &circuit->units.items[found->site.unit],
                    cmb_world_unheld_settings(&s->sim->world, found->site), &inlets);
    cmb_inlets_put(&taken, &circuit->signals, &inlets);
    const char *hint = s->said.list.items->hint;

    if (taken.count)
        cmb_hint(&s->said, "entity %s emits %s%s%s", entity, taken.items, hint ? "; " : "", hint ? hint : "");
    cmb_text_free(&taken);
    return false;
}

/* ENTITY:SIGNAL. A name may hold colons, and a signal holds none. */
static bool parse_target(stimulus_reader *s, const char *text, entity_signal *found)
{
    const char *colon = strrchr(text, ':');

    if (colon)
        return find_target(s, cmb_trimmed(&s->arena, text, colon),
                           cmb_trimmed(&s->arena, colon + 1, strchr(colon, '\0')), found);
    cmb_fail(&s->said, "'%s' must be an entity and a signal, as 12:A or tank:water", text);
    return refuse_entity(s, NULL);
}

static bool supply(stimulus_reader *s, entity_signal to, int64_t value, int64_t tick, bool is_pulse)
{
    cmb_stimulus stimulus = {to.site.unit, to.signal, (int32_t)value, is_pulse, tick};

    if (s->sim->presses.count >= CMB_LIMIT_STIMULI)
        return cmb_fail(&s->said, "this is past the limit of %d supplied values", CMB_LIMIT_STIMULI);
    return cmb_sim_supply(s->sim, stimulus, to.site.x, to.site.y, &s->said) ||
           (!s->said.list.items->hint && tick >= s->sim->tick && refuse_entity(s, NULL));
}

/* Reports what was said, at a place in a file or else after `prefix`. */
static bool pass_on(stimulus_reader *s, const char *prefix, const cmb_source *source, size_t offset)
{
    CMB_EACH (const cmb_diag, diag, s->said.list) {
        if (source)
            cmb_fail_at(s->diags, source, offset, "%s", diag->message);
        else
            cmb_fail(s->diags, "%s: %s", prefix, diag->message);
        if (diag->hint)
            cmb_hint(s->diags, "%s", diag->hint);
    }
    cmb_diags_free(&s->said);
    return false;
}

/* ENTITY:SIGNAL=VALUE[@TICK] */
static bool supply_option(stimulus_reader *s, const cmb_given *given)
{
    const char *text = given->value, *equals = strrchr(text, '='),
               *at = equals ? strchrnul(equals, '@') : NULL;
    int64_t value = 0, tick = s->sim->tick;
    entity_signal to = {0};

    if (!equals)
        cmb_fail(&s->said, "it takes an entity, a signal, a value and perhaps a tick, as 12:A=50@60");
    else if (parse_target(s, cmb_trimmed(&s->arena, text, equals), &to) &&
             cmb_parse_integer("the value", cmb_trimmed(&s->arena, equals + 1, at), INT32_MIN, INT32_MAX,
                               &value, &s->said) &&
             (!*at || cmb_parse_integer("the tick", cmb_trimmed(&s->arena, at + 1, strchr(at, '\0')),
                                        s->sim->tick, CMB_LIMIT_TICK, &tick, &s->said)) &&
             supply(s, to, value, tick, cmb_given_is(given, "pulse"))) {
        if (value && cmb_given_is(given, "set") && !s->has_noted_pulses &&
            cmb_sim_reads_in_pulses(s->sim, to.site, to.signal)) {
            cmb_note(s->diags,
                     "--set %s: this entity reads in pulses, so that is one at every tick; --pulse gives one",
                     text);
            s->has_noted_pulses = true;
        }
        return true;
    }
    char *prefix = cmb_format("--%s %s", given->option->name, text);

    pass_on(s, prefix, NULL, 0);
    free(prefix);
    return false;
}

/* The columns of a table that has a row for each value. One with a column for each signal has only the first.
 */
enum { TICK, ENTITY, SIGNAL, VALUE, NAMED_COLUMNS };

typedef struct stimulus_table {
    cmb_sheet sheet;
    size_t named[NAMED_COLUMNS];     /* SIZE_MAX if absent */
    CMB_LIST(entity_signal) targets; /* by column; those that are passed over have no signal */
    CMB_LIST(bool) has_heading;
} stimulus_table;

static bool is_word_among(const char *text, const char *words)
{
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (strlen(text) == length && strncasecmp(text, words, length) == 0)
            return true;
    }
    return false;
}

static bool is_tick_heading(const char *text)
{
    return is_word_among(text, "tick ticks");
}

static bool read_headings(stimulus_reader *s, stimulus_table *t)
{
    static const char *const words[] = {"tick ticks", "entity id unit", "signal", "value count"};
    const cmb_source *source = t->sheet.source;

    if (!cmb_sheet_find_headings(&t->sheet, is_tick_heading)) {
        cmb_fail_at(s->diags, source, SIZE_MAX, "no row has the heading 'tick' and another beside it");
        return cmb_hint(s->diags,
                        "start the table with a row such as tick,12:A,tank:water, and save it as CSV");
    }
    for (size_t i = 0; i < t->sheet.row.count; i++) {
        cmb_sheet_cell cell = t->sheet.row.items[i];
        size_t named = 0;
        entity_signal to = {0};

        while (named < NAMED_COLUMNS && !is_word_among(cell.text, words[named]))
            named++;
        if (named < NAMED_COLUMNS && t->named[named] != SIZE_MAX)
            return cmb_fail_at(s->diags, source, cell.offset, "the heading '%s' is there twice", cell.text);
        if (named < NAMED_COLUMNS)
            t->named[named] = i;
        else if (cell.text[0] && !is_word_among(cell.text, "note notes comment comments") &&
                 !parse_target(s, cell.text, &to))
            return pass_on(s, NULL, source, cell.offset);
        CMB_EACH (const entity_signal, other, t->targets) {
            if (to.signal && other->signal == to.signal && other->site.unit == to.site.unit &&
                other->site.x == to.site.x && other->site.y == to.site.y)
                return cmb_fail_at(s->diags, source, cell.offset, "an earlier column is for '%s' too",
                                   cell.text);
        }
        CMB_PUSH(t->targets, to);
        CMB_PUSH(t->has_heading, cell.text[0] != '\0');
    }
    int row_wise =
        (t->named[ENTITY] != SIZE_MAX) + (t->named[SIGNAL] != SIZE_MAX) + (t->named[VALUE] != SIZE_MAX);

    return row_wise % 3 == 0 ||
           cmb_fail_at(
               s->diags, source, t->sheet.row.items->offset,
               "a table with a row for each value needs all of the headings tick, entity, signal and value");
}

static bool supply_cell(stimulus_reader *s, const stimulus_table *t, entity_signal to, cmb_sheet_cell cell,
                        int64_t tick)
{
    /* A table cannot say that a value is a pulse, so the machine's settings do. */
    bool is_pulse = cmb_sim_reads_in_pulses(s->sim, to.site, to.signal);
    int64_t value;

    return cmb_sheet_integer(&t->sheet, cell, "a value", INT32_MIN, INT32_MAX, &value, s->diags) &&
           (supply(s, to, value, tick, is_pulse) || pass_on(s, NULL, t->sheet.source, cell.offset));
}

static bool supply_row(stimulus_reader *s, const stimulus_table *t)
{
    const cmb_sheet *sheet = &t->sheet;
    entity_signal to = {0};
    int64_t tick;

    if (!cmb_sheet_integer(sheet, cmb_sheet_cell_at(sheet, t->named[TICK]), "a tick", s->sim->tick,
                           CMB_LIMIT_TICK, &tick, s->diags))
        return false;
    for (size_t i = 0; i < sheet->row.count; i++) {
        cmb_sheet_cell cell = sheet->row.items[i];

        /* Tools number their rows in a first column without a heading. */
        if (i > t->named[TICK] && cell.text[0] && (i >= t->targets.count || !t->has_heading.items[i]))
            return cmb_fail_at(s->diags, sheet->source, cell.offset,
                               "'%.60s' is in a column that has no heading", cell.text);
        if (cell.text[0] && i < t->targets.count && t->targets.items[i].signal &&
            !supply_cell(s, t, t->targets.items[i], cell, tick))
            return false;
    }
    if (t->named[VALUE] == SIZE_MAX)
        return true;
    cmb_sheet_cell entity = cmb_sheet_cell_at(sheet, t->named[ENTITY]);

    if (!find_target(s, entity.text, cmb_sheet_cell_at(sheet, t->named[SIGNAL]).text, &to))
        return pass_on(s, NULL, sheet->source, entity.offset);
    return supply_cell(s, t, to, cmb_sheet_cell_at(sheet, t->named[VALUE]), tick);
}

static bool supply_table(stimulus_reader *s, const char *path)
{
    cmb_source source;

    if (!cmb_source_read(&source, path, s->diags))
        return false;
    stimulus_table t = {.sheet.source = &source, .named = {SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX}};
    bool ok = strlen(source.text) == source.size
                  ? read_headings(s, &t)
                  : cmb_fail_at(s->diags, &source, SIZE_MAX, "this is not text; save the table as CSV");

    while (ok && cmb_sheet_next_row(&t.sheet))
        ok = supply_row(s, &t);
    if (ok && t.sheet.has_open_quote)
        ok = cmb_fail_at(s->diags, &source, SIZE_MAX, "a quote is never closed");
    cmb_sheet_free(&t.sheet);
    free(t.targets.items);
    free(t.has_heading.items);
    cmb_source_free(&source);
    return ok;
}

static bool supply_own(stimulus_reader *s)
{
    const cmb_circuit *circuit = s->sim->world.circuit;

    CMB_EACH (const cmb_stimulus, stimulus, circuit->stimuli) {
        if (!cmb_sim_supply(s->sim, *stimulus, 0, 0, s->diags))
            return false;
    }
    return true;
}

bool cmb_setup_stimulate(cmb_sim *sim, const cmb_setup *setup, bool resumed, cmb_diags *diags)
{
    stimulus_reader s = {sim, .diags = diags};
    bool valid = true;

    if (setup->presses.count > 0 || setup->stimuli.count > 0)
        fill_directory(&s.units, sim->world.circuit);
    CMB_EACH (const cmb_setup_press, press, setup->presses)
        valid = valid && switch_off(sim, press, find_entity(&sim->world, &s.units, press->unit), diags);
    CMB_EACH (const cmb_setup_press, press, setup->presses) {
        if (valid)
            cmb_sim_press(sim, find_entity(&sim->world, &s.units, press->unit), press->tick);
    }
    valid = valid && (resumed || supply_own(&s));
    CMB_EACH (const cmb_given, given, setup->stimuli)
        valid = valid &&
                (cmb_given_is(given, "stimulus") ? supply_table(&s, given->value) : supply_option(&s, given));
    cmb_index_free(&s.units.ids);
    cmb_index_free(&s.units.names);
    free(s.units.numbered.items);
    free(s.units.named.items);
    cmb_arena_free(&s.arena);
    return valid;
}
