/* Format 1. The file is the line "combsim snapshot 1", the body packed by zlib, and the CRC-32 of both in
 * four bytes, lowest first. In the body numbers are varints, and a string is its length and its bytes:
 *
 *   the circuit as a netlist, which may start with the comment "#: NOTE"
 *   width, height, edge, the origin's x and y as IEEE bits, seed, tick, generation origin, held generation
 *   a count of signals, each a type, a name and a quality's name
 *   the state: a count of units, and the bytes that run/state.h describes
 *   a count of edits, each a unit, x, y, and a formula, which if empty is that of the edit before
 *   a count of presses, each a unit, x, y and a tick
 *   0, or if the cells are held 1 + their background; then a count of chunks, each x, y and its cells
 *   only if some presses are stimulus, or more follows: for each press its kind and order, and for stimulus
 *     a signal and a value
 *   only if machines follow recipes: those, as the game dumps them
 */
#include "run/snapshot.h"

#include <string.h>
#include <zlib.h>

#include "base/limits.h"
#include "base/output.h"
#include "base/source.h"
#include "base/varint.h"
#include "read/netlist.h"
#include "read/parameters/game_data.h"
#include "run/checkpoint.h"

#define MAGIC "combsim snapshot "
#define NOTE_MARK "#: "

enum { CHECKSUM_SIZE = 4, CHUNK_CELLS = CMB_CHUNK * CMB_CHUNK };

bool cmb_is_snapshot(const cmb_source *source)
{
    return source->size > 0 && strncmp(source->text, MAGIC, CMB_MIN(source->size, strlen(MAGIC))) == 0 &&
           source->size >= strlen("combsim");
}

static void put_bytes(cmb_text *out, const void *bytes, size_t size)
{
    cmb_put_unsigned(out, size);
    cmb_text_append(out, bytes, size);
}

static void put_string(cmb_text *out, const char *string)
{
    put_bytes(out, string, strlen(string));
}

static void put_double(cmb_text *out, double value)
{
    uint64_t bits;

    memcpy(&bits, &value, sizeof bits);
    cmb_put_unsigned(out, bits);
}

static void put_site(cmb_text *out, cmb_site site)
{
    cmb_put_unsigned(out, site.unit);
    cmb_put_signed(out, site.x);
    cmb_put_signed(out, site.y);
}

static void put_setting(cmb_text *out, const cmb_sim *sim, const char *note)
{
    const cmb_world *world = &sim->world;
    cmb_text netlist = {0};

    if (note)
        cmb_text_printf(&netlist, NOTE_MARK "%s\n", note);
    cmb_circuit view = *world->circuit;

    view.stimuli.count = 0; /* what is left of it is among the presses */
    cmb_netlist_write(&netlist, &view);
    put_string(out, netlist.items);
    cmb_text_free(&netlist);
    cmb_put_signed(out, cmb_world_board(world).width);
    cmb_put_signed(out, cmb_world_board(world).height);
    cmb_put_unsigned(out, world->grid.edge);
    put_double(out, world->origin.x);
    put_double(out, world->origin.y);
    cmb_put_unsigned(out, world->seed);
    cmb_put_signed(out, sim->tick);
    cmb_put_signed(out, sim->generation_origin);
    cmb_put_signed(out, sim->held_generation);
}

/* Those of a lamp's or machine's state have no type. */
static void put_signal(cmb_text *out, const cmb_signals *signals, cmb_signal signal)
{
    const cmb_prototype *prototype = cmb_signal_prototype(signals, signal);

    put_string(out, cmb_signal_is_named(signal) ? cmb_signal_type_name(prototype->type) : "");
    put_string(out, prototype->name);
    put_string(out, cmb_quality_name(signals, cmb_signal_quality(signal)));
}

static void put_stimulus(cmb_text *out, const cmb_sim *sim)
{
    bool any = sim->recipes != NULL;

    CMB_EACH (const cmb_press, press, sim->presses)
        any |= press->kind != CMB_PRESS;
    for (const cmb_press *press = sim->presses.items; any && press < sim->presses.items + sim->presses.count;
         press++) {
        cmb_put_unsigned(out, press->kind);
        cmb_put_unsigned(out, press->order);
        if (press->kind != CMB_PRESS) {
            put_signal(out, &sim->world.circuit->signals, press->entry.signal);
            cmb_put_signed(out, press->entry.value);
        }
    }
}

static void put_recipes(cmb_text *out, const json_t *recipes)
{
    cmb_text dump = {0};

    cmb_game_data_put_recipes(&dump, recipes);
    put_string(out, dump.items);
    cmb_text_free(&dump);
}

static void put_state(cmb_text *out, cmb_sim *sim)
{
    const cmb_signals *signals = &sim->world.circuit->signals;
    cmb_state state;

    cmb_state_capture(&state, sim->engine);
    cmb_put_unsigned(out, state.signals.count);
    CMB_EACH (const cmb_signal, signal, state.signals)
        put_signal(out, signals, *signal);
    cmb_put_unsigned(out, state.unit_count);
    put_bytes(out, state.bytes.items, state.bytes.count);
    cmb_state_free(&state);
}

static void put_changes(cmb_text *out, const cmb_sim *sim)
{
    const cmb_world *world = &sim->world;
    cmb_text formula = {0};

    cmb_put_unsigned(out, world->edits.count);
    CMB_EACH (const cmb_edit, edit, world->edits) {
        cmb_text_clear(&formula);
        if (edit == world->edits.items || edit[-1].settings != edit->settings)
            cmb_netlist_put_formula(&formula, world->circuit, NULL, edit->settings);
        put_site(out, edit->site);
        put_string(out, cmb_text_string(&formula));
    }
    cmb_text_free(&formula);
    cmb_put_unsigned(out, sim->presses.count);
    CMB_EACH (const cmb_press, press, sim->presses) {
        put_site(out, press->site);
        cmb_put_signed(out, press->tick);
    }
    cmb_put_unsigned(out, world->held ? 1u + world->held->background : 0);
    cmb_put_unsigned(out, sim->held.chunks.count);
    CMB_EACH (const cmb_chunk, chunk, sim->held.chunks) {
        cmb_put_signed(out, chunk->x);
        cmb_put_signed(out, chunk->y);
        cmb_text_append(out, chunk->cells, CHUNK_CELLS);
    }
}

static void checksum_of(const char *bytes, size_t size, unsigned char checksum[CHECKSUM_SIZE])
{
    uLong crc = crc32_z(0, (const Bytef *)bytes, size);

    for (int i = 0; i < CHECKSUM_SIZE; i++)
        checksum[i] = (unsigned char)(crc >> 8 * i);
}

void cmb_snapshot_seal(cmb_text *out, const void *body, size_t size)
{
    size_t start = out->count;
    uLongf packed = compressBound(size);
    unsigned char checksum[CHECKSUM_SIZE];

    cmb_text_printf(out, MAGIC "%d\n", CMB_SNAPSHOT_VERSION);
    CMB_RESERVE(*out, out->count + packed + 1);
    if (compress2((Bytef *)out->items + out->count, &packed, body, size, Z_BEST_SPEED) != Z_OK)
        cmb_out_of_memory();
    out->count += packed;
    checksum_of(out->items + start, out->count - start, checksum);
    cmb_text_append(out, checksum, sizeof checksum);
}

bool cmb_snapshot_write(cmb_text *out, cmb_sim *sim, cmb_diags *diags)
{
    return cmb_snapshot_write_noted(out, sim, NULL, diags);
}

bool cmb_snapshot_write_noted(cmb_text *out, cmb_sim *sim, const char *note, cmb_diags *diags)
{
    cmb_text body = {0};

    put_setting(&body, sim, note);
    put_state(&body, sim);
    put_changes(&body, sim);
    put_stimulus(&body, sim);
    if (sim->recipes)
        put_recipes(&body, sim->recipes);
    bool fits = compressBound(body.count) < CMB_LIMIT_UNPACKED_BYTES;

    if (fits)
        cmb_snapshot_seal(out, body.items, body.count);
    else
        cmb_fail(diags, "the snapshot would unpack to %zu MiB, past the limit of %zu", body.count >> 20,
                 CMB_LIMIT_UNPACKED_BYTES >> 20);
    cmb_text_free(&body);
    return fits;
}

bool cmb_snapshot_save(cmb_sim *sim, const char *path, cmb_diags *diags)
{
    cmb_text bytes = {0};
    bool saved =
        cmb_snapshot_write(&bytes, sim, diags) && cmb_write_file(path, bytes.items, bytes.count, diags);

    cmb_text_free(&bytes);
    return saved;
}

typedef struct opening {
    const char *name;
    cmb_text body, string;
    cmb_reader reader;
    cmb_circuit *circuit;
    cmb_grid grid; /* in cells */
    cmb_checkpoint saved;
    json_t *recipes;
} opening;

static bool unseal(opening *o, const cmb_source *source, cmb_diags *diags)
{
    size_t heading = strcspn(source->text, "\n") + 1;
    unsigned char checksum[CHECKSUM_SIZE];

    if (source->size < heading + CHECKSUM_SIZE || heading <= strlen(MAGIC))
        return cmb_fail(diags, "%s: the snapshot is cut short", source->name);
    long version = strtol(source->text + strlen(MAGIC), NULL, 10);

    checksum_of(source->text, source->size - CHECKSUM_SIZE, checksum);
    if (memcmp(checksum, source->text + source->size - CHECKSUM_SIZE, CHECKSUM_SIZE) != 0)
        return cmb_fail(diags, "%s: the snapshot is cut short or altered: its checksum does not match",
                        source->name);
    if (version != CMB_SNAPSHOT_VERSION)
        return cmb_fail(diags, "%s: this is snapshot format %ld, and we read up to %d", source->name, version,
                        CMB_SNAPSHOT_VERSION);
    if (!cmb_inflate(source->name, source->text + heading, source->size - heading - CHECKSUM_SIZE, &o->body,
                     diags))
        return false;
    o->reader = cmb_reader_of(o->body.items, o->body.count);
    return true;
}

static void read_bytes(opening *o, cmb_text *out)
{
    size_t size = (size_t)cmb_read_unsigned(&o->reader, o->body.count);
    const unsigned char *bytes = cmb_read_bytes(&o->reader, size);

    cmb_text_clear(out);
    cmb_text_append(out, bytes, bytes ? size : 0);
}

/* Lasts until the next one. */
static const char *read_string(opening *o)
{
    read_bytes(o, &o->string);
    return o->string.items;
}

static double read_position(opening *o)
{
    uint64_t bits = cmb_read_unsigned(&o->reader, UINT64_MAX);
    double value;

    memcpy(&value, &bits, sizeof value);
    o->reader.failed |= !(value >= -CMB_LIMIT_POSITION && value <= CMB_LIMIT_POSITION);
    return value;
}

static int64_t read_coordinate(opening *o)
{
    return cmb_read_signed(&o->reader, -CMB_LIMIT_COORDINATE, CMB_LIMIT_COORDINATE);
}

/* The unit's own settings, or NULL if there is no such site. */
static const cmb_settings *read_site(opening *o, cmb_site *site)
{
    cmb_rect area = cmb_tiles_over(&o->circuit->cell, cmb_grid_rect(o->grid));
    cmb_grid tiles = {area.width, area.height, o->grid.edge};

    site->unit = (uint32_t)cmb_read_unsigned(&o->reader, UINT32_MAX);
    site->x = read_coordinate(o);
    site->y = read_coordinate(o);
    o->reader.failed |= site->unit >= o->circuit->units.count || !cmb_grid_contains(tiles, site->x, site->y);
    return o->reader.failed ? NULL : o->circuit->units.items[site->unit].settings;
}

/* Whether one of `*left` more items follows. */
static bool has_next(opening *o, uint64_t *left)
{
    return !o->reader.failed && (*left)-- > 0;
}

static cmb_signal read_signal(opening *o)
{
    cmb_signals *signals = &o->circuit->signals;
    cmb_signal_type type;
    bool named = cmb_signal_type_parse(read_string(o), &type);
    const char *name = read_string(o);
    cmb_signal signal = named ? cmb_signal_intern(signals, type, name, CMB_NORMAL)
                              : cmb_signal_find(signals, CMB_TYPE_COUNT, name);
    unsigned quality = cmb_quality_intern(signals, read_string(o));

    o->reader.failed |= named != cmb_signal_is_named(signal) || signal < CMB_SIGNAL_SHOWN;
    return cmb_signal_with_quality(signal, named ? quality : CMB_NORMAL);
}

static void read_stimulus(opening *o)
{
    bool any = o->reader.at != o->reader.end;

    for (size_t i = 0; any && i < o->saved.presses.count; i++) {
        cmb_press *press = &o->saved.presses.items[i];

        press->kind = (cmb_press_kind)cmb_read_unsigned(&o->reader, CMB_PULSE_END);
        press->order = cmb_read_unsigned(&o->reader, INT64_MAX);
        if (press->kind != CMB_PRESS) {
            press->entry.signal = read_signal(o);
            press->entry.value = (int32_t)cmb_read_signed(&o->reader, INT32_MIN, INT32_MAX);
            o->reader.failed |= !cmb_signal_is_named(press->entry.signal);
        }
    }
}

static void read_recipes(opening *o)
{
    if (o->reader.failed || o->reader.at == o->reader.end)
        return;
    cmb_source dump = cmb_source_of(o->name, read_string(o));

    o->recipes = cmb_game_data_read(&dump, NULL);
    o->reader.failed |= !o->recipes;
}

static void read_state(opening *o)
{
    cmb_index seen = {0};

    for (uint64_t left = cmb_read_unsigned(&o->reader, UINT64_MAX); has_next(o, &left);) {
        cmb_signal signal = read_signal(o);

        o->reader.failed |= cmb_index_add(&seen, &signal, sizeof signal) != o->saved.state.signals.count;
        CMB_PUSH(o->saved.state.signals, signal);
    }
    cmb_index_free(&seen);
    o->saved.state.unit_count = (size_t)cmb_read_unsigned(&o->reader, o->circuit->units.count);
    read_bytes(o, &o->saved.state.bytes);
}

static void read_changes(opening *o)
{
    cmb_edit edit = {0};
    cmb_press press = {0};

    for (uint64_t left = cmb_read_unsigned(&o->reader, UINT64_MAX); has_next(o, &left);) {
        const cmb_settings *own = read_site(o, &edit.site);
        cmb_source formula = cmb_source_of(o->name, read_string(o));

        edit.settings =
            formula.size ? cmb_netlist_parse_formula(o->circuit, NULL, &formula, NULL) : edit.settings;
        o->reader.failed |= !own || !edit.settings || edit.settings->kind != own->kind;
        CMB_PUSH(o->saved.edits, edit);
    }
    for (uint64_t left = cmb_read_unsigned(&o->reader, UINT64_MAX); has_next(o, &left);) {
        const cmb_settings *own = read_site(o, &press.site);

        press.tick = cmb_read_signed(&o->reader, o->saved.tick + 1, CMB_LIMIT_TICK + 1);
        o->reader.failed |= !own || !cmb_kind_is_source(own->kind);
        CMB_PUSH(o->saved.presses, press);
    }
    bool can_hold = o->circuit->cell.settle > 0 && cmb_circuit_is_cell(o->circuit);
    uint64_t held = cmb_read_unsigned(&o->reader, can_hold ? (uint64_t)o->circuit->cell.states : 0);

    o->saved.is_held = held > 0;
    o->saved.held.background = (uint8_t)(held - o->saved.is_held);
    for (uint64_t left = cmb_read_unsigned(&o->reader, o->saved.is_held ? UINT64_MAX : 0);
         has_next(o, &left);) {
        int64_t x = read_coordinate(o), y = read_coordinate(o);
        const unsigned char *cells = cmb_read_bytes(&o->reader, CHUNK_CELLS);

        if (cells)
            memcpy(cmb_board_make_chunk(&o->saved.held, x, y), cells, CHUNK_CELLS);
    }
    o->reader.failed |=
        o->saved.is_held && cmb_board_highest_state(&o->saved.held) >= o->circuit->cell.states;
}

static bool read_circuit(opening *o, const cmb_source *source, cmb_diags *diags)
{
    if (!unseal(o, source, diags))
        return false;
    cmb_source netlist = cmb_source_of(source->name, read_string(o));

    o->circuit = cmb_netlist_parse(&netlist, CMB_INCLUDE_LIBRARY, diags);
    return o->circuit != NULL;
}

static cmb_sim *resume(opening *o, const cmb_engine_type *engine, const cmb_engine_options *options,
                       cmb_diags *diags)
{
    cmb_point origin;

    o->grid.width = cmb_read_signed(&o->reader, 0, CMB_LIMIT_GRID_SIDE);
    o->grid.height = cmb_read_signed(&o->reader, 0, CMB_LIMIT_GRID_SIDE);
    o->grid.edge = (cmb_edge)cmb_read_unsigned(&o->reader, CMB_EDGE_OPEN);
    origin.x = read_position(o);
    origin.y = read_position(o);
    uint64_t seed = cmb_read_unsigned(&o->reader, UINT64_MAX);

    o->saved.tick = cmb_read_signed(&o->reader, 0, CMB_LIMIT_TICK);
    o->saved.generation_origin = cmb_read_signed(&o->reader, -CMB_LIMIT_TICK, o->saved.tick);
    o->saved.held_generation =
        cmb_read_signed(&o->reader, 0, CMB_LIMIT_TICK / CMB_MAX(o->circuit->cell.period, 1));
    read_state(o);
    read_changes(o);
    read_stimulus(o);
    read_recipes(o);
    if (o->reader.failed || o->reader.at != o->reader.end) {
        cmb_fail(diags, "%s: the snapshot's contents are damaged", o->name);
        cmb_circuit_free(o->circuit);
        return NULL;
    }
    cmb_sim *sim = cmb_sim_new(o->circuit, o->grid, engine, options, seed, diags);

    if (sim && cmb_checkpoint_restore(&o->saved, sim, diags)) {
        sim->world.origin = origin;
        sim->recipes = json_incref(o->recipes);
        return sim;
    }
    cmb_sim_free(sim);
    return NULL;
}

static void close_opening(opening *o)
{
    cmb_text_free(&o->body);
    cmb_text_free(&o->string);
    cmb_checkpoint_free(&o->saved);
    json_decref(o->recipes);
}

void cmb_snapshot_put_note(cmb_text *out, const cmb_source *source)
{
    opening o = {.name = source->name};
    const char *netlist = unseal(&o, source, NULL) ? read_string(&o) : "";

    if (strncmp(netlist, NOTE_MARK, strlen(NOTE_MARK)) == 0)
        cmb_text_append(out, netlist + strlen(NOTE_MARK), strcspn(netlist, "\n") - strlen(NOTE_MARK));
    close_opening(&o);
}

cmb_sim *cmb_snapshot_open(const cmb_source *source, const cmb_engine_type *engine,
                           const cmb_engine_options *options, cmb_diags *diags)
{
    opening o = {.name = source->name};
    cmb_sim *sim = read_circuit(&o, source, diags) ? resume(&o, engine, options, diags) : NULL;

    close_opening(&o);
    return sim;
}
