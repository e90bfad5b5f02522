/* The console's life, its scripts and its tick handlers. */
#include <string.h>

#include "base/limits.h"
#include "base/source.h"
#include "console/commands.h"
#include "console/dialect.h"
#include "console/natives.h"

#define API_KEY "combsim.console"

typedef struct script_run {
    const char *chunk_name;
    const cmb_source *source;
} script_run;

static int native_print(cmb_lua_call *call)
{
    const cmb_console *console = call->context;
    FILE *output = console->workspace->host.script_output;
    size_t size, start = 0;
    const char *text = luaL_checklstring(call->L, 1, &size);

    for (size_t i = 0; output && i <= size; i++) {
        if (i < size && text[i] != '\n' && text[i] != '\t')
            continue;
        cmb_sandbox_poll(call->L);
        cmb_text_put_printable(&call->text, text + start, i - start);
        cmb_text_putc(&call->text, (char)(i < size ? text[i] : '\n'));
        fwrite(call->text.items, 1, call->text.count, output);
        cmb_text_clear(&call->text);
        start = i + 1;
    }
    return 0;
}

static int native_tick(cmb_lua_call *call)
{
    lua_pushinteger(call->L, ((const cmb_console *)call->context)->sim->tick);
    return 1;
}

static int native_world(cmb_lua_call *call)
{
    const cmb_world *world = &((const cmb_console *)call->context)->sim->world;
    uint64_t game = world->circuit->game ? world->circuit->game : CMB_GAME(2, 1, 0);
    lua_State *L = call->L;

    lua_newtable(L);
    cmb_lua_set_integer(L, "version", (int64_t)(game >> 48) * 100 + (int64_t)(game >> 32 & 0xFFFF));
    if (world->circuit->game)
        cmb_lua_set_integer(L, "game", (int64_t)world->circuit->game);
    cmb_lua_set_integer(L, "units", (int64_t)world->circuit->units.count);
    cmb_lua_set_integer(L, "last_id", world->circuit->last_id);
    cmb_lua_set_integer(L, "seed", (int64_t)world->seed);
    if (world->grid.edge != CMB_EDGE_OPEN) {
        cmb_lua_set_integer(L, "width", world->grid.width);
        cmb_lua_set_integer(L, "height", world->grid.height);
    }
    return 1;
}

static int native_schedule(cmb_lua_call *call)
{
    cmb_console *console = call->context;

    cmb_lua_expect_table(call, 1, "the periods");
    console->periods.count = 0;
    for (int i = 1; lua_rawgeti(call->L, 1, i) != LUA_TNIL; i++, lua_pop(call->L, 1))
        CMB_PUSH(console->periods, cmb_lua_integer(call, -1, "the number of ticks", 1, CMB_LIMIT_TICK));
    return 0;
}

static int native_pause(cmb_lua_call *call)
{
    ((cmb_console *)call->context)->pause =
        lua_isnoneornil(call->L, 1) ? CMB_NEVER : cmb_lua_integer(call, 1, "the tick", 0, INT64_MAX);
    return 0;
}

static int native_selected(cmb_lua_call *call)
{
    lua_pushinteger(call->L, (lua_Integer)((const cmb_console *)call->context)->workspace->selected);
    return 1;
}

static int native_lack_selection(cmb_lua_call *call)
{
    ((cmb_console *)call->context)->lacked_selection = true;
    return 0;
}

static const cmb_lua_function natives[] = {
    {"fail", cmb_lua_raise},
    {"print", native_print},
    {"tick", native_tick},
    {"world", native_world},
    {"schedule", native_schedule},
    {"pause", native_pause},
    {"selected", native_selected},
    {"lack_selection", native_lack_selection},
    {0},
};

static int open_api(lua_State *L)
{
    cmb_console *console = lua_touserdata(L, 1);

    cmb_dialect_open(L);
    lua_newtable(L); /* a copy of the globals for our own files, since scripts may change theirs */
    lua_pushglobaltable(L);
    for (lua_pushnil(L); lua_next(L, -2); lua_rawset(L, -5)) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
    }
    lua_pop(L, 1);
    lua_newtable(L);
    lua_newtable(L);
    cmb_lua_add_functions(L, natives, console);
    cmb_lua_add_functions(L, cmb_console_entity_natives, console);
    cmb_lua_add_functions(L, cmb_console_search_natives, console);
    cmb_lua_add_functions(L, cmb_console_wire_natives, console);
    cmb_lua_add_functions(L, cmb_console_building_natives, console);
    cmb_lua_add_functions(L, cmb_console_helper_natives, console);
    cmb_lua_add_functions(L, cmb_console_machine_natives, console);
    lua_setfield(L, -2, "console.native");
    cmb_lua_run_own(L, "console.game");
    lua_setfield(L, LUA_REGISTRYINDEX, API_KEY);
    return 0;
}

static void call_api(lua_State *L, const char *name)
{
    lua_getfield(L, LUA_REGISTRYINDEX, API_KEY);
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
    lua_call(L, 0, 0);
}

static int run_script(lua_State *L)
{
    const script_run *run = lua_touserdata(L, 1);
    size_t size;

    cmb_commands_push_chunk(L, run->source->text, run->source->size);
    const char *text = lua_tolstring(L, -1, &size);

    if (cmb_dialect_load(L, text, size, run->chunk_name, 0) != LUA_OK)
        return lua_error(L);
    call_api(L, "begin_command");
    lua_call(L, 0, 0);
    call_api(L, "finish");
    return 0;
}

static int run_handlers(lua_State *L)
{
    call_api(L, "handle_tick");
    return 0;
}

static int finish(lua_State *L)
{
    call_api(L, "finish");
    return 0;
}

static void forget_units(cmb_console *console)
{
    if (console->entities.world)
        cmb_entities_free(&console->entities);
    cmb_entity_search_free(console->search);
    console->entities = (cmb_entities){0};
    console->search = NULL;
}

static int forget_facts(lua_State *L)
{
    call_api(L, "forget_facts");
    return 0;
}

/* A script that finds nothing to work on ends without an error, so the user is told. */
static void warn(cmb_console *console, const script_run *run, cmb_diags *diags)
{
    const char *who = run ? run->source->name : "a tick's handlers";

    if (console->searches.count && !console->searches.any_found && (run || !console->is_search_settled))
        cmb_entity_search_warn(console, who, diags);
    if (console->lacked_selection && run) {
        cmb_warn(diags, "%s: player.selected is nil, since no entity is selected", who);
        cmb_hint(diags, "name one with --select ID");
    }
    console->is_search_settled |= console->searches.count > 0;
    cmb_diags_move(diags, &console->warnings);
}

/* `run` is NULL for the handlers. */
static cmb_outcome call_script(cmb_console *console, lua_CFunction body, script_run *run, cmb_diags *diags)
{
    if (console->has_built && console->revision != console->sim->revision) {
        forget_units(console);
        cmb_sandbox_call(console->sandbox, forget_facts, NULL, NULL);
    }
    console->searches = (cmb_entity_search_tally){0};
    console->lacked_selection = false;
    cmb_outcome outcome = cmb_sandbox_call(console->sandbox, body, run, diags);

    /* As in the game, the edits that came before an error stay. */
    if (outcome != CMB_RAN) {
        cmb_console_close_site(console, diags);
        cmb_sandbox_call(console->sandbox, finish, NULL, NULL);
    }
    warn(console, run, diags);
    console->revision = console->sim->revision;
    return outcome;
}

static int64_t next_handled_tick(void *context, int64_t tick)
{
    const cmb_console *console = context;
    int64_t next = CMB_MAX(console->pause, tick);

    CMB_EACH (const int64_t, period, console->periods)
        next = CMB_MIN(next, (tick + *period - 1) / *period * *period);
    return next;
}

static cmb_outcome handle_tick(void *context, cmb_sim *sim, cmb_diags *diags)
{
    static const cmb_stop paused = {.message = "a script has paused the game"};
    cmb_console *console = context;

    if (sim->tick < console->pause || sim->travelling)
        return call_script(console, run_handlers, NULL, diags);
    sim->stopped = &paused;
    return CMB_STOPPED;
}

static int64_t default_seconds(cmb_grid grid)
{
    return CMB_LIMIT_SCRIPT_SECONDS + CMB_MIN(grid.width * grid.height / CMB_LIMIT_SCRIPT_TILES_A_SECOND,
                                              CMB_LIMIT_SCRIPT_ADDED_SECONDS);
}

static cmb_console *create(const cmb_workspace *workspace)
{
    cmb_sim *sim = workspace->sim;
    int64_t seconds = workspace->script_seconds;
    cmb_console *console = cmb_alloc(1, sizeof *console);

    *console = (cmb_console){.sim = sim, .workspace = workspace, .pause = CMB_NEVER};
    console->sandbox =
        cmb_sandbox_new(seconds ? seconds : default_seconds(sim->world.grid), sim->options.interrupt);
    cmb_sim_add_hook(sim, (cmb_hook){CMB_HOOK_SCRIPT, console, next_handled_tick, handle_tick});
    return console;
}

static void destroy(cmb_console *console)
{
    cmb_sim_remove_hooks(console->sim, console);
    cmb_sandbox_free(console->sandbox);
    forget_units(console);
    cmb_index_free(&console->networks);
    free(console->periods.items);
    cmb_index_free(&console->files);
    cmb_diags_free(&console->warnings);
    cmb_console_abandon_site(console);
    free(console);
}

const cmb_entities *cmb_console_entities(cmb_console *console)
{
    const cmb_world *world = &console->sim->world;

    if (!console->entities.world || console->indexed_units != world->circuit->units.count) {
        forget_units(console);
        cmb_entities_init(&console->entities, world);
        console->indexed_units = world->circuit->units.count;
    }
    return &console->entities;
}

static cmb_outcome run_command(cmb_console *console, const cmb_source *script, cmb_diags *diags)
{
    script_run run = {cmb_sandbox_add_script(console->sandbox, script), script};

    if (!console->opened) {
        cmb_outcome outcome = cmb_sandbox_call(console->sandbox, open_api, console, diags);

        if (outcome != CMB_RAN)
            return outcome;
        console->opened = true;
    }
    return call_script(console, run_script, &run, diags);
}

const cmb_console_type cmb_game_console = {create, run_command, destroy, cmb_read_lua_rule};
