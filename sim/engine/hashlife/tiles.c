#include "engine/hashlife/tiles.h"

#include <string.h>

#include "base/limits.h"

enum { QUESTION_HEADER = 2, ENTRY_WORDS = sizeof(cmb_entry) / sizeof(uint32_t) };

void cmb_tiles_init(cmb_tiles *tiles, const cmb_world *world)
{
    size_t most_taps = 0;

    *tiles = (cmb_tiles){.world = world, .unit_count = world->circuit->units.count};
    cmb_cone_init(&tiles->cone, world);
    for (cmb_query query = 0; query < CMB_QUERY_COUNT; query++)
        most_taps = CMB_MAX(most_taps, tiles->cone.taps[query].count);
    tiles->length = CMB_TILE_OUTLETS + tiles->cone.outlets.count;
    tiles->evaluator.signals = &world->circuit->signals;
    tiles->outlets = cmb_alloc(tiles->cone.outlets.count, sizeof *tiles->outlets);
    tiles->words = cmb_alloc(tiles->length, sizeof *tiles->words);
    tiles->outputs = cmb_alloc(tiles->unit_count, sizeof *tiles->outputs);
    tiles->question = cmb_alloc(QUESTION_HEADER + most_taps, sizeof *tiles->question);
    tiles->settings = cmb_alloc(tiles->unit_count, sizeof(const cmb_settings *));
}

void cmb_tile_tables_free(cmb_tile_tables *tables)
{
    cmb_tuples_free(&tables->sets);
    cmb_tuples_free(&tables->outputs);
    cmb_tuples_free(&tables->tiles);
    cmb_tuples_free(&tables->answers);
}

void cmb_tiles_free(cmb_tiles *tiles)
{
    for (size_t i = 0; i < tiles->cone.outlets.count; i++)
        cmb_set_free(&tiles->outlets[i]);
    cmb_set_free(&tiles->wires[0]);
    cmb_set_free(&tiles->wires[1]);
    cmb_set_free(&tiles->output);
    cmb_evaluator_free(&tiles->evaluator);
    cmb_tile_tables_free(&tiles->tables);
    cmb_index_free(&tiles->variants);
    cmb_index_free(&tiles->states);
    cmb_cone_free(&tiles->cone);
    free(tiles->outlets);
    free(tiles->words);
    free(tiles->outputs);
    free(tiles->question);
    free(tiles->settings);
}

size_t cmb_tiles_bytes(const cmb_tiles *tiles)
{
    return cmb_tuples_bytes(&tiles->tables.sets) + cmb_tuples_bytes(&tiles->tables.outputs) +
           cmb_tuples_bytes(&tiles->tables.tiles) + cmb_tuples_bytes(&tiles->tables.answers);
}

uint32_t cmb_tiles_add_set(cmb_tiles *tiles, const cmb_set *set)
{
    return set->count
               ? cmb_tuples_add(&tiles->tables.sets, (const uint32_t *)set->items, set->count * ENTRY_WORDS)
               : 0;
}

cmb_set cmb_tiles_set(const cmb_tiles *tiles, uint32_t set)
{
    if (set == 0)
        return (cmb_set){0};
    return (cmb_set){.items = (cmb_entry *)cmb_tuple_words(&tiles->tables.sets, set),
                     .count = cmb_tuple_length(&tiles->tables.sets, set) / ENTRY_WORDS};
}

static uint32_t adopt_set(cmb_tiles *tiles, const cmb_tuples *old, uint32_t set)
{
    return set ? cmb_tuples_add(&tiles->tables.sets, cmb_tuple_words(old, set), cmb_tuple_length(old, set))
               : 0;
}

cmb_tile cmb_tiles_adopt(cmb_tiles *tiles, cmb_tile_tables *old, cmb_tile tile)
{
    uint32_t *adopted = cmb_tuple_attached(&old->tiles, tile), *words = tiles->words;

    if (*adopted)
        return *adopted;
    if (cmb_tuple_words(&old->tiles, tile)[CMB_TILE_NOTE] == CMB_PACK)
        return *adopted = cmb_tuples_add(&tiles->tables.tiles, cmb_tuple_words(&old->tiles, tile),
                                         cmb_tuple_length(&old->tiles, tile));
    memcpy(words, cmb_tuple_words(&old->tiles, tile), tiles->length * sizeof *words);
    for (size_t i = CMB_TILE_OUTLETS; i < tiles->length; i++)
        words[i] = adopt_set(tiles, &old->sets, words[i]);
    if (words[CMB_TILE_OUTPUTS]) {
        for (size_t unit = 0; unit < tiles->unit_count; unit++)
            tiles->outputs[unit] =
                adopt_set(tiles, &old->sets, cmb_tuple_words(&old->outputs, words[CMB_TILE_OUTPUTS])[unit]);
        words[CMB_TILE_OUTPUTS] = cmb_tuples_add(&tiles->tables.outputs, tiles->outputs, tiles->unit_count);
    }
    return *adopted = cmb_tuples_add(&tiles->tables.tiles, words, tiles->length);
}

static uint32_t add_variant(cmb_tiles *tiles)
{
    return 1 +
           cmb_index_add(&tiles->variants, tiles->settings, tiles->unit_count * sizeof(const cmb_settings *));
}

static void load_variant(cmb_tiles *tiles, uint32_t variant)
{
    const cmb_index_key *key = &tiles->variants.keys.items[variant - 1];

    memcpy(tiles->settings, key->bytes, key->length);
}

uint32_t cmb_tiles_variant_at(cmb_tiles *tiles, int64_t x, int64_t y)
{
    for (uint32_t unit = 0; unit < tiles->unit_count; unit++)
        tiles->settings[unit] = cmb_world_settings(tiles->world, (cmb_site){unit, x, y});
    return add_variant(tiles);
}

uint32_t cmb_tiles_plain_variant(cmb_tiles *tiles, uint8_t state)
{
    for (size_t i = 0; i < tiles->unit_count; i++) {
        const cmb_unit *unit = &tiles->world->circuit->units.items[i];

        tiles->settings[i] = tiles->world->held && unit->held ? unit->held[state] : unit->settings;
    }
    return add_variant(tiles);
}

uint32_t cmb_tiles_held_variant(cmb_tiles *tiles, const uint8_t *cells, size_t pitch)
{
    for (size_t i = 0; i < tiles->unit_count; i++) {
        const cmb_unit *unit = &tiles->world->circuit->units.items[i];
        uint8_t state =
            cmb_state_against(cells[unit->cell.y * pitch + unit->cell.x], tiles->world->held->background);

        tiles->settings[i] = unit->held ? unit->held[state] : unit->settings;
    }
    return add_variant(tiles);
}

static void drive(cmb_tiles *tiles, size_t unit, const cmb_set *output)
{
    for (int side = 0; side < 2; side++) {
        if (tiles->cone.unit_outlets[unit][side] != CMB_NONE)
            cmb_set_add_all(&tiles->outlets[tiles->cone.unit_outlets[unit][side]], output);
    }
}

/* Takes the outlets that drive() has summed, and leaves them empty. */
static cmb_tile finish_tile(cmb_tiles *tiles, uint32_t variant, uint32_t note, const uint32_t *outputs)
{
    tiles->words[CMB_TILE_VARIANT] = variant;
    tiles->words[CMB_TILE_NOTE] = note;
    tiles->words[CMB_TILE_OUTPUTS] =
        outputs ? cmb_tuples_add(&tiles->tables.outputs, outputs, tiles->unit_count) : 0;
    for (size_t i = 0; i < tiles->cone.outlets.count; i++) {
        tiles->words[CMB_TILE_OUTLETS + i] = cmb_tiles_add_set(tiles, &tiles->outlets[i]);
        tiles->outlets[i].count = 0;
    }
    return cmb_tuples_add(&tiles->tables.tiles, tiles->words, tiles->length);
}

cmb_tile cmb_tile_of_outlets(cmb_tiles *tiles, uint32_t variant, uint32_t note)
{
    return finish_tile(tiles, variant, note, NULL);
}

cmb_tile cmb_tile_initial(cmb_tiles *tiles, uint32_t variant)
{
    if (variant == CMB_WALL)
        return finish_tile(tiles, CMB_WALL, CMB_UNWATCHED, NULL);
    load_variant(tiles, variant);
    for (size_t unit = 0; unit < tiles->unit_count; unit++) {
        cmb_initial_output(tiles->settings[unit],
                           cmb_unit_has_input(&tiles->world->circuit->units.items[unit]), &tiles->output);
        tiles->outputs[unit] = cmb_tiles_add_set(tiles, &tiles->output);
        drive(tiles, unit, &tiles->output);
    }
    return finish_tile(tiles, variant, CMB_UNWATCHED, tiles->outputs);
}

cmb_tile cmb_tile_with(cmb_tiles *tiles, cmb_tile tile, cmb_tile_word word, uint32_t value)
{
    memcpy(tiles->words, cmb_tuple_words(&tiles->tables.tiles, tile), tiles->length * sizeof *tiles->words);
    tiles->words[word] = value;
    return cmb_tuples_add(&tiles->tables.tiles, tiles->words, tiles->length);
}

cmb_tile cmb_tile_stripped(cmb_tiles *tiles, cmb_tile tile, bool core_only)
{
    memcpy(tiles->words, cmb_tuple_words(&tiles->tables.tiles, tile), tiles->length * sizeof *tiles->words);
    tiles->words[CMB_TILE_NOTE] = core_only ? CMB_CORE_ONLY : CMB_UNWATCHED;
    tiles->words[CMB_TILE_OUTPUTS] = 0;
    for (size_t outlet = 0; core_only && outlet < tiles->cone.outlets.count; outlet++) {
        if (!tiles->cone.in_core[outlet])
            tiles->words[CMB_TILE_OUTLETS + outlet] = 0;
    }
    return cmb_tuples_add(&tiles->tables.tiles, tiles->words, tiles->length);
}

cmb_tile cmb_tile_with_outputs(cmb_tiles *tiles, cmb_tile tile, const uint32_t *sets)
{
    for (size_t unit = 0; unit < tiles->unit_count; unit++) {
        cmb_set output = cmb_tiles_set(tiles, sets[unit]);

        drive(tiles, unit, &output);
    }
    return finish_tile(tiles, cmb_tile_get(tiles, tile, CMB_TILE_VARIANT), CMB_UNWATCHED, sets);
}

cmb_tile cmb_tile_with_output(cmb_tiles *tiles, cmb_tile tile, uint32_t unit, uint32_t set)
{
    if (cmb_tile_output(tiles, tile, unit) == set)
        return tile;
    for (uint32_t other = 0; other < tiles->unit_count; other++)
        tiles->outputs[other] = other == unit ? set : cmb_tile_output(tiles, tile, other);
    return cmb_tile_with_outputs(tiles, tile, tiles->outputs);
}

/* The tile in question among its neighbours. */
typedef struct surroundings {
    cmb_tiles *tiles;
    const cmb_tile *tile;
    ptrdiff_t pitch;
} surroundings;

static void read_port(surroundings around, cmb_port port, cmb_set *out)
{
    out->count = 0;
    if (port.wire == CMB_NONE)
        return;
    CMB_EACH (const cmb_tap, tap, around.tiles->cone.wire_taps[port.wire]) {
        cmb_tile from = around.tile[(tap->dy + port.dy) * around.pitch + tap->dx + port.dx];
        cmb_set share =
            cmb_tiles_set(around.tiles, cmb_tile_get(around.tiles, from, CMB_TILE_OUTLETS + tap->outlet));

        cmb_set_add_all(out, &share);
    }
}

static int32_t read_signal(surroundings around, cmb_port port, cmb_signal signal)
{
    read_port(around, port, &around.tiles->output);
    return cmb_set_get(&around.tiles->output, signal);
}

static uint32_t test_stops(surroundings around, bool outside)
{
    const cmb_world *world = around.tiles->world;

    for (uint32_t i = 0; i < world->circuit->stops.count; i++) {
        const cmb_stop *stop = &world->circuit->stops.items[i];

        if (stop->outside == outside && cmb_stop_can_hold(world, stop) &&
            cmb_compare(stop->comparator, read_signal(around, (cmb_port){stop->wire, 0, 0}, stop->signal),
                        stop->constant))
            return CMB_FIRST_STOP + i;
    }
    return CMB_WATCHING;
}

static void restore_core(cmb_tiles *tiles, cmb_tile tile)
{
    for (size_t outlet = 0; outlet < tiles->cone.outlets.count; outlet++) {
        cmb_set before = cmb_tiles_set(tiles, cmb_tile_get(tiles, tile, CMB_TILE_OUTLETS + outlet));

        if (tiles->cone.in_core[outlet])
            cmb_set_copy(&tiles->outlets[outlet], &before);
    }
}

static cmb_tile compute_tick(surroundings around, cmb_query query)
{
    bool keeps_outputs = query == CMB_QUERY_OUTPUTS;
    cmb_tiles *tiles = around.tiles;
    uint32_t variant = cmb_tile_get(tiles, *around.tile, CMB_TILE_VARIANT);
    uint32_t note = cmb_tile_get(tiles, *around.tile, CMB_TILE_NOTE);

    if (note == CMB_WATCHING)
        note = test_stops(around, variant == CMB_WALL);
    else if (note == CMB_CORE_ONLY)
        note = CMB_UNWATCHED;
    if (variant == CMB_WALL)
        return finish_tile(tiles, variant, note, NULL);
    load_variant(tiles, variant);
    for (size_t i = 0; i < tiles->unit_count; i++) {
        const cmb_unit *unit = &tiles->world->circuit->units.items[i];
        cmb_inputs inputs = {.wires = {&tiles->wires[0], &tiles->wires[1]},
                             .connected = cmb_unit_has_input(unit)};

        if (!keeps_outputs && !cmb_unit_drives(unit))
            continue;
        read_port(around, unit->in[0], &tiles->wires[0]);
        read_port(around, unit->in[1], &tiles->wires[1]);
        cmb_evaluate(&tiles->evaluator, tiles->settings[i], &inputs, &tiles->output);
        drive(tiles, i, &tiles->output);
        if (keeps_outputs)
            tiles->outputs[i] = cmb_tiles_add_set(tiles, &tiles->output);
    }
    if (query == CMB_QUERY_DERIVED)
        restore_core(tiles, *around.tile);
    return finish_tile(tiles, variant, note, keeps_outputs ? tiles->outputs : NULL);
}

static cmb_tile compute_state(surroundings around, int field_count)
{
    const cmb_cell *cell = &around.tiles->world->circuit->cell;
    uint8_t states[CMB_LIMIT_TILE_SIDE * CMB_LIMIT_TILE_SIDE];

    for (int number = 0; number < cmb_cell_count(cell); number++) {
        states[number] = 0;
        for (int i = 0; i < field_count; i++) {
            cmb_field field = cmb_cell_field(cell, cmb_cell_spot(cell, number), i);
            uint32_t value = (uint32_t)read_signal(around, cmb_field_port(field), field.signal);

            states[number] +=
                (uint8_t)(CMB_MIN(value, (uint32_t)field.states - 1) * (uint32_t)cmb_cell_weight(cell, i));
        }
    }
    return finish_tile(
        around.tiles, CMB_WALL,
        CMB_FIRST_STATES + cmb_index_add(&around.tiles->states, states, (size_t)cmb_cell_count(cell)), NULL);
}

cmb_tile cmb_tile_answer(cmb_tiles *tiles, cmb_query query, const cmb_tile *tile, ptrdiff_t pitch)
{
    const uint32_t *words = tiles->tables.tiles.words.items;
    const cmb_taps taps = tiles->cone.taps[query];
    uint32_t *question = tiles->question;

    question[0] = words[*tile + CMB_TILE_VARIANT];
    question[1] = words[*tile + CMB_TILE_NOTE] * CMB_QUERY_COUNT + query;
    for (size_t i = 0; i < taps.count; i++) {
        cmb_tap tap = taps.items[i];

        question[QUESTION_HEADER + i] = words[tile[tap.dy * pitch + tap.dx] + CMB_TILE_OUTLETS + tap.outlet];
    }
    uint32_t asked = cmb_tuples_add(&tiles->tables.answers, question, QUESTION_HEADER + taps.count);
    uint32_t *answer = cmb_tuple_attached(&tiles->tables.answers, asked);
    surroundings around = {tiles, tile, pitch};

    if (*answer)
        return *answer;
    if (query < CMB_QUERY_STATE)
        return *answer = compute_tick(around, query);
    return *answer =
               compute_state(around, query == CMB_QUERY_SHOWN ? 1 : tiles->world->circuit->cell.field_count);
}
