#include "cli/interpreter.h"

#include <string.h>

#include <lualib.h>

#include "base/source.h"

enum { LONGEST_TRACE = 12 };

typedef struct lua_program {
    const char *path;
    const char *const *words;
    size_t word_count;
} lua_program;

static int open_libraries(lua_State *L)
{
    luaL_openlibs(L);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    cmb_module_open(L, &cli_interrupted);
    lua_pushvalue(L, -1);
    lua_setglobal(L, "combsim");
    lua_setfield(L, -2, "combsim");
    return 0;
}

lua_State *cli_interpreter_new(void)
{
    lua_State *L = luaL_newstate();

    if (!L)
        cmb_out_of_memory();
    lua_pushcfunction(L, open_libraries);
    if (lua_pcall(L, 0, 0, 0) != LUA_OK) {
        cli_interpreter_report(L);
        cmb_out_of_memory();
    }
    return L;
}

/* Lists the user's own lines, other than the one that the message already names. */
static int add_trace(lua_State *L)
{
    const char *message = luaL_tolstring(L, 1, NULL);
    lua_Debug frame;
    int listed = 0;

    for (int level = 1; listed < LONGEST_TRACE && lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Sl", &frame);
        if (frame.currentline <= 0 ||
            strncmp(frame.short_src, CMB_LUA_OWN_CHUNK, strlen(CMB_LUA_OWN_CHUNK)) == 0)
            continue;
        const char *place = lua_pushfstring(L, "%s:%d:", frame.short_src, frame.currentline);
        bool named = listed++ == 0 && strncmp(message, place, strlen(place)) == 0;

        lua_pop(L, 1);
        if (!named) {
            lua_pushfstring(L, "\n  called from %s:%d", frame.short_src, frame.currentline);
            lua_concat(L, 2);
            message = "";
        }
    }
    return 1;
}

bool cli_interpreter_call(lua_State *L, int arguments, int results)
{
    int handler = lua_gettop(L) - arguments;

    lua_pushcfunction(L, add_trace);
    lua_insert(L, handler);
    int status = lua_pcall(L, arguments, results, handler);
    lua_remove(L, handler);
    return status == LUA_OK;
}

static void release_source(void *source)
{
    cmb_source_free(source);
}

static int load_file(cmb_lua_call *call)
{
    cmb_source *source = cmb_lua_scratch(call, sizeof *source, release_source);

    cmb_lua_check(call, cmb_source_read(source, lua_tostring(call->L, 1), &call->diags));
    size_t skipped = source->text[0] == '#' ? strcspn(source->text, "\n") : 0;
    if (cmb_console_is_command(source->text))
        cmb_lua_fail(call, "%s is a game console command: give it to 'combsim run' with --script",
                     source->name);
    if (luaL_loadbufferx(call->L, source->text + skipped, source->size - skipped,
                         lua_pushfstring(call->L, "@%s", source->name), "t") != LUA_OK)
        return lua_error(call->L);
    return 1;
}

static void search_beside(lua_State *L, const char *path)
{
    const char *slash = strrchr(path, '/');

    if (!slash)
        return;
    lua_getglobal(L, LUA_LOADLIBNAME);
    lua_pushlstring(L, path, (size_t)(slash - path));
    lua_pushliteral(L, "/?.lua;");
    lua_getfield(L, -3, "path");
    lua_concat(L, 3);
    lua_setfield(L, -2, "path");
    lua_pop(L, 1);
}

static int run_program(lua_State *L)
{
    static const cmb_lua_function loader[] = {{"load", load_file}, {0}};
    const lua_program *it = lua_touserdata(L, 1);

    search_beside(L, it->path);
    lua_newtable(L);
    cmb_lua_add_functions(L, loader, NULL);
    lua_getfield(L, -1, "load");
    lua_pushstring(L, it->path);
    lua_call(L, 1, 1);

    lua_newtable(L);
    for (size_t i = 0; i <= it->word_count; i++) {
        lua_pushstring(L, i ? it->words[i - 1] : it->path);
        lua_rawseti(L, -2, (lua_Integer)i);
    }
    lua_setglobal(L, "arg");
    luaL_checkstack(L, (int)it->word_count, "too many arguments");
    for (size_t i = 0; i < it->word_count; i++)
        lua_pushstring(L, it->words[i]);
    lua_call(L, (int)it->word_count, 0);
    return 0;
}

bool cli_interpreter_run_file(lua_State *L, const char *path, const char *const *words, size_t word_count)
{
    lua_pushcfunction(L, run_program);
    lua_pushlightuserdata(L, &(lua_program){path, words, word_count});
    return cli_interpreter_call(L, 1, 0);
}

void cli_interpreter_report(lua_State *L)
{
    const char *line = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "unknown error";
    cmb_text text = {0};

    cmb_text_put(&text, "error: ");
    do {
        size_t length = strcspn(line, "\n");

        cmb_text_put_printable(&text, line, length);
        cmb_text_putc(&text, '\n');
        line += length;
    } while (*line++);
    fflush(stdout);
    fputs(text.items, stderr);
    cmb_text_free(&text);
    lua_pop(L, 1);
}
