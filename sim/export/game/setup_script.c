/* A console command that stops, loads and starts an exported board by giving its units their hold forms, as
 * DaveMcW's set-up program does. The game's console takes one line, so the script has only block comments.
 * Recursion here is bounded by the nesting of a unit's settings. */
#include <inttypes.h>
#include <string.h>

#include "export/game/exporter.h"
#include "export/layout/blame.h"
#include "read/blueprint/behavior.h"
#include "read/netlist.h"

/* As boards are printed. A cell with more states than these has its grid written in numbers. */
static const char state_characters[] = ".O23456789abcdefghijklmnopqrstuvwxyz";

static const char find_board[] =
    "local surface = game.player.surface;\n"
    "local selected = game.player.selected;\n"
    "if selected and selected.name == landmark then board_start = selected.position; end;\n"
    "start = board_start or start;\n"
    "local function find(name, x, y)\n"
    "  local at = {x = start.x + x, y = start.y + y};\n"
    "  local found = surface.find_entities_filtered{name = name, position = at}[1];\n"
    "  if not found then error(\"there is no \" .. name .. \" at \" .. at.x .. \", \" .. at.y); end;\n"
    "  return found.get_or_create_control_behavior();\n"
    "end;\n"
    "local anchor = find(landmark, 0, 0);\n"
    "stopped = not stopped;\n";

static const char load_board[] =
    "for y, row in ipairs(grid) do\n"
    "  for x = 1, #row do\n"
    "    local state = type(row) == \"string\" and states:find(row:sub(x, x), 1, true) or row[x] + 1;\n"
    "    local column, line = math.floor((x - 1) / tile.x), math.floor((y - 1) / tile.y);\n"
    "    for _, unit in ipairs(units[(y - 1) % tile.y * tile.x + (x - 1) % tile.x + 1]) do\n"
    "      local forms = unit.forms[line % block.y * block.x + column % block.x + 1];\n"
    "      local own = unit.edits[(column + 1) .. \",\" .. (line + 1)] or forms[1];\n"
    "      local behavior = find(unit.name, unit.x + column * pitch.x, unit.y + line * pitch.y);\n"
    "      local form = settings[stopped and forms[state + 1] or own];\n"
    "      if unit.slots then unit.slots(behavior, form); else behavior.parameters = form; end;\n"
    "    end;\n"
    "  end;\n"
    "end;\n";

static const char *const set_slots[] = {
    "local function slots(behavior, form)\n"
    "  behavior.enabled = form.is_on ~= false;\n"
    "  behavior.parameters = form.filters;\n"
    "end;\n",
    "local function slots(behavior, form)\n"
    "  behavior.enabled = form.is_on ~= false;\n"
    "  while behavior.sections_count > 0 do behavior.remove_section(1); end;\n"
    "  for _, wanted in ipairs(form.sections and form.sections.sections or {}) do\n"
    "    local section = behavior.add_section();\n"
    "    section.active, section.multiplier = wanted.active ~= false, wanted.multiplier or 1;\n"
    "    for _, f in ipairs(wanted.filters or {}) do\n"
    "      section.set_slot(f.index, {value = {type = f.type, name = f.name, quality = f.quality}, min = "
    "f.count});\n"
    "    end;\n"
    "  end;\n"
    "end;\n",
};

typedef struct scripter {
    cmb_exporter *exporter;
    cmb_circuit *cell;
    cmb_era era;
    cmb_point start;
    cmb_index forms; /* of settings as Lua text */
    cmb_text units;
    bool has_constants;
} scripter;

static void put_string(cmb_text *out, const char *string)
{
    cmb_text_putc(out, '"');
    for (; *string; string++) {
        if ((unsigned char)*string < ' ' || (unsigned char)*string > '~' || *string == '"' || *string == '\\')
            cmb_text_printf(out, "\\%03d", (unsigned char)*string);
        else
            cmb_text_putc(out, *string);
    }
    cmb_text_putc(out, '"');
}

static void put_lua(cmb_text *out, json_t *value)
{
    const char *key, *separator = "";
    json_t *member;

    if (json_is_string(value)) {
        put_string(out, json_string_value(value));
    } else if (json_is_number(value)) {
        cmb_text_printf(out, "%.17g", json_number_value(value));
    } else if (json_is_boolean(value) || json_is_null(value)) {
        cmb_text_put(out, json_is_null(value) ? "nil" : json_is_true(value) ? "true" : "false");
    } else {
        cmb_text_putc(out, '{');
        for (size_t i = 0; i < json_array_size(value); i++) {
            cmb_text_put(out, i ? ", " : "");
            put_lua(out, json_array_get(value, i));
        }
        json_object_foreach (value, key, member) {
            cmb_text_printf(out, "%s%s = ", separator, key);
            put_lua(out, member);
            separator = ", ";
        }
        cmb_text_putc(out, '}');
    }
}

/* Appends the number under which the script knows these settings at that site. */
static void put_form(scripter *s, cmb_site site, const cmb_settings *settings)
{
    json_t *entity = json_object();
    cmb_text lua = {0};

    if (cmb_coloring_swaps(&s->exporter->coloring, s->cell->units.items[site.unit].in, site.x, site.y))
        settings = cmb_settings_swap_wires(s->cell, settings);
    cmb_settings_to_json(&(cmb_behavior_writer){&s->cell->signals, s->era, false}, settings, entity);
    json_t *parameters = json_object_get(entity, "control_behavior");

    if (cmb_kinds[settings->kind].parameters)
        parameters = json_object_get(parameters, cmb_kinds[settings->kind].parameters);
    put_lua(&lua, parameters);
    cmb_text_printf(&s->units, "%" PRIu32 ", ", cmb_index_add(&s->forms, lua.items, lua.count) + 1);
    cmb_text_free(&lua);
    json_decref(entity);
}

static bool can_write(const scripter *s, const cmb_settings *settings)
{
    if (settings->kind == CMB_DECIDER && settings->decider.else_outputs.count &&
        s->exporter->game < CMB_GAME(2, 1, 0))
        return false;
    return cmb_kind_has(settings->kind, CMB_COUNTED) && !cmb_kind_has(settings->kind, CMB_MOMENTARY) &&
           cmb_settings_fit_form(settings, s->era);
}

static bool refuse_unit(const scripter *s, uint32_t unit)
{
    return cmb_blame(s->exporter->diags, s->cell, unit,
                     "has settings that a set-up script cannot give it in Factorio %s",
                     cmb_game_name(s->exporter->game));
}

/* A constant combinator can be set to any state, in any game. */
static bool ask_for_setter(const scripter *s, const cmb_unit *unit)
{
    const cmb_cell *cell = &s->cell->cell;
    cmb_field field = cmb_cell_field(cell, unit->cell, 0);
    cmb_text line = {0};

    for (int i = 1;
         i < cell->field_count && field.wire != unit->out[0].wire && field.wire != unit->out[1].wire; i++)
        field = cmb_cell_field(cell, unit->cell, i);
    cmb_netlist_put_port(&line, s->cell, cmb_field_port(field));
    if (cmb_cell_count(cell) > 1)
        cmb_text_printf(&line, " cell %d, %d", unit->cell.x, unit->cell.y);
    cmb_fail(s->exporter->diags,
             "the cell has no hold form, and none of its units can be set to give each of its states in "
             "Factorio %s",
             cmb_game_name(s->exporter->game));
    cmb_hint(
        s->exporter->diags,
        "add the line 'load: constant nothing out %s' for the script to set, or export a board with a switch",
        line.items);
    cmb_text_free(&line);
    return false;
}

/* For each tile of the block that repeats: the running form, and then one for each state. */
static bool put_forms(scripter *s, uint32_t number)
{
    const cmb_unit *unit = &s->cell->units.items[number];
    cmb_grid block = s->exporter->coloring.block.grid;

    cmb_text_put(&s->units, "forms = {");
    for (int64_t tile = 0; tile < block.width * block.height; tile++) {
        cmb_text_putc(&s->units, '{');
        for (int state = -1; state < s->cell->cell.states; state++) {
            const cmb_settings *settings = state < 0 ? unit->settings : unit->held[state];

            if (unit->imagined || !can_write(s, settings))
                return unit->imagined || (state >= 0 && s->cell->cell.hold_derived) ? ask_for_setter(s, unit)
                                                                                    : refuse_unit(s, number);
            put_form(s, (cmb_site){number, tile % block.width, tile / block.width}, settings);
        }
        s->units.count -= strlen(", ");
        cmb_text_put(&s->units, "}, ");
    }
    s->units.count -= strlen(", ");
    cmb_text_put(&s->units, "}, edits = {");
    CMB_EACH (const cmb_edit, edit, s->exporter->world.edits) {
        if (edit->site.unit != number)
            continue;
        if (!can_write(s, edit->settings))
            return refuse_unit(s, number);
        cmb_text_printf(&s->units, "[\"%" PRId64 ",%" PRId64 "\"] = ", edit->site.x + 1, edit->site.y + 1);
        put_form(s, edit->site, edit->settings);
    }
    cmb_text_put(&s->units, "}},\n");
    return true;
}

static bool put_units(scripter *s, cmb_spot spot)
{
    cmb_text_put(&s->units, "{\n");
    for (uint32_t number = 0; number < s->cell->units.count; number++) {
        const cmb_unit *unit = &s->cell->units.items[number];
        cmb_point at = cmb_world_position(&s->exporter->world, (cmb_site){number, 0, 0});
        bool is_constant = unit->settings->kind == CMB_CONSTANT;

        if (!unit->held || !cmb_spot_equal(unit->cell, spot))
            continue;
        s->has_constants |= is_constant;
        cmb_text_put(&s->units, "  {name = ");
        put_string(&s->units, unit->prototype);
        cmb_text_printf(&s->units, ", x = %.17g, y = %.17g, %s", at.x - s->start.x, at.y - s->start.y,
                        is_constant ? "slots = slots, " : "");
        if (!put_forms(s, number))
            return false;
    }
    cmb_text_put(&s->units, "},");
    return true;
}

static void put_grid(cmb_text *out, const cmb_exporter *exporter)
{
    bool in_numbers = exporter->world.circuit->cell.states > (int)strlen(state_characters);

    cmb_text_put(out, "local grid = {\n");
    for (int64_t y = 0; y < cmb_world_board(&exporter->world).height; y++) {
        cmb_text_put(out, in_numbers ? "  {" : "  \"");
        for (int64_t x = 0; x < cmb_world_board(&exporter->world).width; x++) {
            uint8_t state = cmb_board_get(&exporter->board, x, y);

            if (in_numbers)
                cmb_text_printf(out, "%d,", state);
            else
                cmb_text_putc(out, state_characters[state]);
        }
        cmb_text_put(out, in_numbers ? "},\n" : "\",\n");
    }
    cmb_text_printf(out, "};\nlocal states = \"%.*s\";\n", exporter->world.circuit->cell.states,
                    state_characters);
}

static void put_script(cmb_text *out, const scripter *s, const char *landmark)
{
    bool has_switch = s->exporter->switch_unit != CMB_NONE;
    cmb_grid block = s->exporter->coloring.block.grid;

    cmb_text_printf(
        out,
        "/c --[[ For Factorio %s. Run this once to stop the board and load the grid below, and again to\n"
        "start it. Point at %s when you first run it, or put its position here. ]]\n"
        "local start = {x = %.17g, y = %.17g};\nlocal landmark = ",
        cmb_game_name(s->exporter->game),
        has_switch ? "the board's switch" : "the landmark (the top left cell's first unit below)", s->start.x,
        s->start.y);
    put_string(out, landmark);
    cmb_text_put(out, ";\n");
    put_grid(out, s->exporter);
    cmb_text_printf(out, "local pitch, block = {x = %.17g, y = %.17g}, {x = %" PRId64 ", y = %" PRId64 "};\n",
                    s->cell->pitch.x, s->cell->pitch.y, block.width, block.height);
    cmb_text_printf(out, "local tile = {x = %d, y = %d};\n", cmb_cell_columns(&s->cell->cell),
                    cmb_cell_rows(&s->cell->cell));
    cmb_text_put(out, "local settings = {\n");
    CMB_EACH (const cmb_index_key, form, s->forms.keys)
        cmb_text_printf(out, "  %s,\n", form->bytes);
    cmb_text_printf(out, "};\n%slocal units = {%s};\n%s%s%s",
                    s->has_constants ? set_slots[s->era == CMB_ERA_2_0] : "", cmb_text_string(&s->units),
                    find_board, has_switch ? "anchor.enabled = true;\n" : "", load_board);
}

bool cmb_setup_script_write(cmb_text *out, cmb_exporter *exporter)
{
    scripter s = {exporter, exporter->world.circuit, .era = cmb_era_of(exporter->game)};
    uint32_t first_held = 0;

    while (first_held < s.cell->units.count &&
           (!s.cell->units.items[first_held].held ||
            !cmb_world_has(&exporter->world, (cmb_site){first_held, 0, 0})))
        first_held++;
    if (first_held == s.cell->units.count)
        return cmb_fail(exporter->diags,
                        "the hold form changes no unit, so a set-up script has nothing to do");
    /* The first copy's units keep their positions in the whole. */
    const cmb_unit *landmark = exporter->switch_unit == CMB_NONE
                                   ? &s.cell->units.items[first_held]
                                   : &exporter->whole->units.items[exporter->switch_unit];

    s.start = exporter->switch_unit == CMB_NONE
                  ? cmb_world_position(&exporter->world, (cmb_site){first_held, 0, 0})
                  : landmark->position;
    bool ok = true;

    for (int i = 0; ok && i < cmb_cell_count(&s.cell->cell); i++)
        ok = put_units(&s, cmb_cell_spot(&s.cell->cell, i));
    if (ok)
        put_script(out, &s, landmark->prototype);
    cmb_index_free(&s.forms);
    cmb_text_free(&s.units);
    return ok;
}
