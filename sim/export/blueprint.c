/* The order of an export: switch, translate, colour, lay out the tile, repeat it, finish the whole, write. */
#include "export/blueprint.h"

#include <inttypes.h>
#include <string.h>

#include "base/limits.h"
#include "circuit/entities.h"
#include "circuit/rewiring.h"
#include "circuit/wiring.h"
#include "export/game/exporter.h"
#include "export/layout/arrange.h"
#include "export/layout/floor.h"
#include "export/layout/switch.h"
#include "read/blueprint/machine.h"
#include "run/cells.h"

static bool choose_game(cmb_exporter *e, const char *name)
{
    static const uint64_t games[] = {CMB_GAME(1, 1, 110), CMB_GAME(2, 0, 77), CMB_GAME(2, 1, 21)};
    bool is_newer = e->from >= CMB_GAME(2, 1, 0);

    name = name ? name : is_newer ? "2.1" : "2.0";
    for (size_t i = 0; i < CMB_COUNT(games); i++) {
        if (strcmp(name, cmb_game_name(games[i])) != 0)
            continue;
        /* A netlist's `game 2.1` names no patch, and may use what the later ones added. */
        bool keeps_own = strcmp(name, cmb_game_name(e->from)) == 0 &&
                         (e->from > games[i] || (is_newer && e->built && e->from >= CMB_GAME(2, 1, 9)));

        e->game = keeps_own && cmb_era_of(e->from) == cmb_era_of(games[i]) ? e->from : games[i];
        return true;
    }
    return cmb_fail(e->diags, "--game is 1.1, 2.0 or 2.1, not '%s'", name);
}

static bool fits_limit(const cmb_exporter *e)
{
    cmb_grid grid = e->world.grid;
    const cmb_circuit *tile = e->world.circuit;
    double copies = (double)grid.width * (double)grid.height;

    if (copies * (double)CMB_MAX(tile->units.count, 1) > CMB_LIMIT_ENTITIES ||
        copies * tile->last_id > INT32_MAX)
        return cmb_fail(
            e->diags, "%" PRId64 " x %" PRId64 " copies of %zu entities pass the limit of %d for a blueprint",
            grid.width, grid.height, tile->units.count, CMB_LIMIT_ENTITIES);
    return true;
}

static bool reaches_other_tiles(const cmb_circuit *circuit)
{
    return cmb_circuit_is_cell(circuit) || cmb_circuit_largest_offset(circuit) > 0;
}

/* A bench drives a wire with a constant that it adds, and names after the wire. */
static bool is_bench_driver(const cmb_circuit *circuit, const cmb_unit *unit)
{
    uint32_t wire = CMB_MIN(unit->out[0].wire, unit->out[1].wire);
    cmb_text name = {0};

    if (unit->settings->kind != CMB_CONSTANT || unit->placed || !unit->name || wire == CMB_NONE)
        return false;
    cmb_text_put(&name, "drive ");
    cmb_wire_put_name(&name, circuit, wire);
    bool is_driver = strcmp(name.items, unit->name) == 0;

    cmb_text_free(&name);
    return is_driver;
}

static bool is_stimulus(const cmb_circuit *circuit, const cmb_unit *unit)
{
    return unit->settings->kind == CMB_READING || is_bench_driver(circuit, unit);
}

/* A world of one tile takes its edits as its own settings. */
static void copy_world(cmb_exporter *e, const cmb_world *world)
{
    e->world = (cmb_world){cmb_circuit_copy(world->circuit), e->is_block ? (cmb_grid){0} : world->grid,
                           world->origin, .seed = world->seed};
    uint32_t *numbers = cmb_circuit_drop_units(e->world.circuit, is_stimulus);

    if (!e->is_block)
        cmb_world_set_board(&e->world, cmb_world_board(world));
    CMB_EACH (const cmb_edit, edit, world->edits) {
        cmb_site site = {numbers[edit->site.unit], edit->site.x, edit->site.y};

        if (e->is_block || site.unit == CMB_NONE)
            continue;
        const cmb_settings *settings = cmb_circuit_settings(e->world.circuit, edit->settings);
        cmb_unit *unit = &e->world.circuit->units.items[site.unit];

        if (world->grid.width * world->grid.height == 1)
            unit->settings = settings;
        else if (settings != unit->settings)
            cmb_world_edit(&e->world, site, settings);
    }
    free(numbers);
}

static bool color_wires(cmb_exporter *e)
{
    cmb_findings conflicts = {0};
    bool ok = cmb_coloring_find(&e->coloring, e->world.circuit, e->world.grid, &conflicts);

    CMB_EACH (const cmb_finding, conflict, conflicts)
        cmb_fail(e->diags, "%s", conflict->message);
    cmb_findings_free(&conflicts);
    if (!ok || !e->is_block)
        return ok;
    if (e->coloring.block.grid.edge != CMB_EDGE_WRAP)
        return cmb_fail(e->diags, "the wires' colours do not repeat in a small block, so give a --grid");
    e->world.grid = (cmb_grid){e->coloring.block.grid.width, e->coloring.block.grid.height, CMB_EDGE_DEAD};
    return true;
}

/* A blueprint, or a tile whose border poles land on its neighbours', says by itself how its copies join. */
static bool needs_arranging(const cmb_exporter *e)
{
    const cmb_circuit *tile = e->world.circuit;
    cmb_entities entities;

    if (e->built || (e->world.grid.width * e->world.grid.height == 1 && !reaches_other_tiles(tile)))
        return false;
    cmb_entities_init(&entities, &e->world);
    bool has_twins = entities.first[tile->units.count] > 0;

    cmb_entities_free(&entities);
    return !has_twins;
}

static bool repeat(cmb_exporter *e, uint32_t last_id)
{
    cmb_strands strands = {0};
    bool arranged = needs_arranging(e);
    bool ok = (!arranged || cmb_arrange_tile(e->world.circuit, &strands, e->diags)) && fits_limit(e);

    if (ok)
        e->whole = cmb_repeat_tile(&e->world, &e->coloring, arranged ? &strands : NULL, last_id);
    free(strands.items);
    return ok;
}

static void add_switch(cmb_exporter *e, uint32_t bus)
{
    const char *name = e->world.circuit->wires.items[bus].name;
    uint32_t wire = 0;

    while (wire < e->whole->wires.count && e->whole->wires.items[wire].name != name)
        wire++;
    if (wire == e->whole->wires.count)
        cmb_circuit_add_wire(e->whole, name, CMB_LOCAL, CMB_RED);
    e->switch_unit = cmb_switch_add_to_board(e->whole, wire, &e->world.circuit->cell);
}

/* Our lamps know no night, and the game's shine by day only if they are told to. */
static void light_lamps_by_day(cmb_circuit *whole)
{
    CMB_EACH (cmb_unit, unit, whole->units) {
        cmb_settings settings = *unit->settings;

        if (settings.kind == CMB_LAMP && !settings.lamp.always_on) {
            settings.lamp.always_on = true;
            unit->settings = cmb_circuit_settings(whole, &settings);
        }
    }
}

/* From here on machines are their blueprints' keys. A mod's entity keeps the output wires that it came with.
 */
static void spell_out_machines(cmb_exporter *e)
{
    CMB_EACH (cmb_unit, unit, e->whole->units) {
        if (unit->settings->kind == CMB_OTHER && e->built)
            unit->out[0] = unit->out[1] = CMB_NO_PORT;
        cmb_unit_from_machine(e->whole, unit);
    }
}

static bool make_layout(cmb_exporter *e, bool with_switch)
{
    cmb_circuit *tile = e->world.circuit;
    uint32_t last_id = tile->last_id, bus = CMB_NONE;
    bool edited = e->world.edits.count > 0 || cmb_circuit_has_dropped_links(tile);

    e->built &= !with_switch;
    if (with_switch &&
        !cmb_switch_add_to_cell(&e->world, &e->board, cmb_era_of(e->game) == CMB_ERA_2_0, &bus, e->diags))
        return false;
    /* Where it can, the tile is translated first, so that what this adds is laid out with it. */
    if ((!edited && !cmb_translate_units(tile, e->game, e->diags)) || !color_wires(e) || !fits_limit(e))
        return false;
    if (!e->built || cmb_era_of(e->from) != CMB_ERA_2_0)
        cmb_align_to_grid(tile, e->built);
    if (!repeat(e, last_id))
        return false;
    cmb_circuit_lay_dropped_links(e->whole);
    spell_out_machines(e);
    if (with_switch)
        add_switch(e, bus);
    if ((edited && !cmb_translate_units(e->whole, e->game, e->diags)) || !cmb_rename_signals(e) ||
        !cmb_convert_entities(e) || !cmb_convert_header(e, last_id))
        return false;
    if (!e->built && e->game >= CMB_GAME_2)
        light_lamps_by_day(e->whole);
    if (e->broken_extras)
        cmb_warn(e->diags, "%zu 'extra' left out, for not being a JSON object", e->broken_extras);
    cmb_circuit_set_game(e->whole, e->game);
    if (!e->built && (e->world.origin.x != 0 || e->world.origin.y != 0))
        cmb_align_to_grid(e->whole, false);
    return cmb_arrange_whole(e->whole, e->built, cmb_exports_own_wires(e), e->from, e->diags);
}

static void warn_of_mods(const cmb_exporter *e)
{
    CMB_EACH (const cmb_unit, unit, e->world.circuit->units) {
        if (unit->settings->kind == CMB_BUTTON && !e->built) {
            cmb_warn(e->diags, "a button is the Pushbutton mod's entity, and is built unpressed");
            return;
        }
    }
}

static bool prepare(cmb_exporter *e, cmb_sim *sim, const cmb_export_options *options, cmb_diags *diags)
{
    const cmb_circuit *circuit = sim->world.circuit;

    *e = (cmb_exporter){.from = circuit->game,
                        .built = cmb_circuit_is_built(circuit),
                        .switch_unit = CMB_NONE,
                        .substitutes = json_object(),
                        .rules = json_object(),
                        .diags = diags};
    if (sim->world.grid.edge != CMB_EDGE_DEAD) {
        cmb_fail(diags, "%s board cannot be built in the game",
                 sim->world.grid.edge == CMB_EDGE_WRAP ? "a wrapped" : "an open");
        return cmb_hint(diags, "export it with --edge dead and a --grid");
    }
    if (!choose_game(e, options->game))
        return false;
    e->is_block = options->block && reaches_other_tiles(circuit) && !e->built;
    copy_world(e, &sim->world);
    cmb_circuit_drop_destroyed(e->world.circuit);
    if (!fits_limit(e))
        return false;
    if (circuit->cell.settle && !e->is_block)
        cmb_sim_read_board(sim, CMB_VIEW_STATE, &e->board);
    warn_of_mods(e);
    return make_layout(e, !e->is_block && (options->with_switch || cmb_board_population(&e->board) > 0));
}

static void finish(cmb_exporter *e)
{
    cmb_circuit_free(e->whole);
    cmb_coloring_free(&e->coloring);
    cmb_board_free(&e->board);
    cmb_world_clear_edits(&e->world);
    cmb_circuit_free(e->world.circuit);
    json_decref(e->substitutes);
    json_decref(e->rules);
}

static void tell_what_was_made(const cmb_exporter *e)
{
    cmb_point pitch = e->world.circuit->pitch;
    cmb_grid grid = e->world.grid;

    if (e->is_block)
        cmb_note(e->diags,
                 "this is the block of %" PRId64 " x %" PRId64
                 " cells that repeats; copies go %g x %g tiles apart. "
                 "--grid or --pattern gives a whole board",
                 cmb_world_board(&e->world).width, cmb_world_board(&e->world).height,
                 pitch.x * (double)grid.width, pitch.y * (double)grid.height);
    if (e->switch_unit != CMB_NONE)
        cmb_note(e->diags,
                 "the switch is entity #%" PRIu32 ", the constant combinator above the top left corner",
                 e->whole->units.items[e->switch_unit].id);
}

bool cmb_export_blueprint(cmb_sim *sim, const cmb_export_options *options, cmb_text *blueprint,
                          cmb_text *script, cmb_diags *diags)
{
    cmb_exporter e = {0};
    cmb_text json = {0};
    bool ok = (!script || (cmb_require_cell(sim->world.circuit, "--setup-script", diags) &&
                           cmb_require_hold_form(sim->world.circuit, 0, diags))) &&
              prepare(&e, sim, options, diags) && (!script || cmb_setup_script_write(script, &e));

    if (ok) {
        cmb_blueprint_put_json(options->json ? blueprint : &json, &e);
        if (!options->json)
            cmb_blueprint_encode(blueprint, &json);
        tell_what_was_made(&e);
    }
    cmb_text_free(&json);
    finish(&e);
    return ok;
}

cmb_circuit *cmb_export_layout(cmb_sim *sim, const cmb_export_options *options, cmb_diags *diags)
{
    cmb_exporter e;
    /* A copy, since the whole borrows settings from the tile. */
    cmb_circuit *whole = prepare(&e, sim, options, diags) ? cmb_circuit_copy(e.whole) : NULL;

    finish(&e);
    return whole;
}

double cmb_export_area(cmb_sim *sim)
{
    cmb_exporter e;
    cmb_point size = {0};

    if (prepare(&e, sim, &(cmb_export_options){.block = true}, NULL)) {
        cmb_rect all = cmb_circuit_footprint(e.whole);

        size = e.is_block ? e.world.circuit->pitch : (cmb_point){(double)all.width, (double)all.height};
    }
    finish(&e);
    return size.x * size.y;
}
