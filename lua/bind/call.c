#include "bind/call.h"

#include <math.h>
#include <string.h>

#include "base/embedded.h"

#define REPORT_KEY "combsim.report"

extern const cmb_source cmb_embedded_lua[];

struct cmb_lua_cleanup {
    struct cmb_lua_cleanup *next;
    void (*release)(void *object);
    void *object;
};

typedef struct frame {
    cmb_lua_call call;
    const cmb_lua_function *function;
    int status, results;
    bool ran_out;
} frame;

/* A call nests as cmb_attempt(lua_pcall(cmb_protect(function))). A failed allocation reaches the inner
 * guard without crossing Lua's frames. A Lua error skips that guard, and the outer one unlinks it. */
static void run_function(void *context)
{
    frame *self = context;

    self->results = self->function->run(&self->call);
}

static int catch_failed_allocation(lua_State *L)
{
    frame *self = lua_touserdata(L, -1);

    lua_pop(L, 1);
    self->ran_out = !cmb_protect(run_function, self);
    return self->results;
}

static void catch_lua_error(void *context)
{
    frame *self = context;
    lua_State *L = self->call.L;

    lua_pushcfunction(L, catch_failed_allocation);
    lua_insert(L, 1);
    lua_pushlightuserdata(L, self);
    self->status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
    if (self->ran_out)
        cmb_out_of_memory();
}

static void release_call(cmb_lua_call *call)
{
    for (struct cmb_lua_cleanup *cleanup = call->cleanups; cleanup; cleanup = cleanup->next)
        cleanup->release(cleanup->object);
    cmb_diags_free(&call->diags);
    cmb_text_free(&call->text);
    cmb_set_free(&call->set);
    cmb_arena_free(&call->arena);
}

static void abandon_call(void *context)
{
    cmb_lua_call *call = &((frame *)context)->call;

    release_call(call);
    for (size_t i = 0; i < CMB_COUNT(call->stakes) && call->stakes[i].object; i++)
        call->stakes[i].abandon(call->stakes[i].object);
}

void cmb_lua_stake(cmb_lua_call *call, void *object, void (*abandon)(void *object))
{
    size_t i = 0;

    while (call->stakes[i].object && call->stakes[i].object != object) {
        if (++i == CMB_COUNT(call->stakes))
            cmb_lua_fail(call, "too many simulations in one call");
    }
    call->stakes[i].object = object;
    call->stakes[i].abandon = abandon;
}

void cmb_lua_pass_on_failures(lua_State *L, lua_CFunction report)
{
    lua_pushcfunction(L, report);
    lua_setfield(L, LUA_REGISTRYINDEX, REPORT_KEY);
}

/* Our own Lua files stand between the user's line and the function that failed. */
static void push_place_in_users_code(lua_State *L)
{
    lua_Debug caller;

    for (int level = 1; lua_getstack(L, level, &caller) && lua_getinfo(L, "Sl", &caller); level++) {
        if (caller.currentline > 0 &&
            strncmp(caller.short_src, CMB_LUA_OWN_CHUNK, strlen(CMB_LUA_OWN_CHUNK)) != 0) {
            lua_pushfstring(L, "%s:%d: ", caller.short_src, caller.currentline);
            return;
        }
    }
    lua_pushliteral(L, "");
}

static int enter(lua_State *L)
{
    frame self = {
        .call = {.L = L, .context = lua_touserdata(L, lua_upvalueindex(2))},
        .function = lua_touserdata(L, lua_upvalueindex(1)),
    };
    lua_CFunction report = lua_tocfunction(L, lua_upvalueindex(3));
    bool done =
        report ? cmb_protect(catch_lua_error, &self) : cmb_attempt(catch_lua_error, abandon_call, &self);

    if (done || report)
        release_call(&self.call);
    if (!done && report)
        return report(L);
    if (!done) {
        lua_pushliteral(L, "out of memory");
        self.status = LUA_ERRRUN;
    }
    if (self.status == LUA_OK)
        return lua_gettop(L);
    if (self.status == LUA_ERRRUN && lua_type(L, -1) == LUA_TSTRING) {
        push_place_in_users_code(L);
        lua_insert(L, -2);
        lua_concat(L, 2);
    }
    return lua_error(L);
}

int cmb_lua_raise(cmb_lua_call *call)
{
    lua_settop(call->L, 1);
    return lua_error(call->L);
}

void cmb_lua_add_functions(lua_State *L, const cmb_lua_function *functions, void *context)
{
    for (; functions->name; functions++) {
        lua_pushlightuserdata(L, (void *)functions);
        lua_pushlightuserdata(L, context);
        lua_getfield(L, LUA_REGISTRYINDEX, REPORT_KEY);
        lua_pushcclosure(L, enter, 3);
        lua_setfield(L, -2, functions->name);
    }
}

void *cmb_lua_scratch(cmb_lua_call *call, size_t size, void (*release)(void *object))
{
    void *object = cmb_arena_alloc(&call->arena, 1, size);

    if (release) {
        struct cmb_lua_cleanup cleanup = {call->cleanups, release, object};

        call->cleanups = cmb_arena_copy(&call->arena, &cleanup, 1, sizeof cleanup);
    }
    return object;
}

static _Noreturn void raise_text(cmb_lua_call *call)
{
    cmb_lua_push_text(call);
    lua_error(call->L);
    abort(); /* lua_error() does not return */
}

void cmb_lua_fail(cmb_lua_call *call, const char *format, ...)
{
    va_list values;

    cmb_diags_free(&call->diags);
    va_start(values, format);
    cmb_diags_add(&call->diags, CMB_ERROR, NULL, 0, format, values);
    va_end(values);
    cmb_lua_fail_with_diags(call);
}

void cmb_lua_fail_with_diags(cmb_lua_call *call)
{
    cmb_text *text = &call->text;

    cmb_text_clear(text);
    CMB_EACH (const cmb_diag, diag, call->diags.list) {
        if (diag->severity != CMB_ERROR)
            continue;
        if (text->count)
            cmb_text_putc(text, '\n');
        if (diag->place)
            cmb_text_printf(text, "%s: ", diag->place);
        cmb_text_put(text, diag->message);
        if (diag->excerpt)
            cmb_text_printf(text, "\n%s", diag->excerpt);
        if (diag->hint)
            cmb_text_printf(text, "\nhint: %s", diag->hint);
    }
    raise_text(call);
}

static _Noreturn void fail_for_type(cmb_lua_call *call, int index, const char *what, const char *wanted)
{
    cmb_lua_fail(call, "%s must be %s, not %s%s", what, wanted, lua_isnoneornil(call->L, index) ? "" : "a ",
                 lua_isnone(call->L, index) ? "nil" : luaL_typename(call->L, index));
}

double cmb_lua_number(cmb_lua_call *call, int index, const char *what)
{
    if (lua_type(call->L, index) != LUA_TNUMBER)
        fail_for_type(call, index, what, "a number");
    if (isnan(lua_tonumber(call->L, index)))
        cmb_lua_fail(call, "%s must be a number, not NaN", what);
    return lua_tonumber(call->L, index);
}

int64_t cmb_lua_integer(cmb_lua_call *call, int index, const char *what, int64_t least, int64_t most)
{
    double number = cmb_lua_number(call, index, what);
    int whole;
    lua_Integer value = lua_tointegerx(call->L, index, &whole);

    if (!whole && number != floor(number))
        cmb_lua_fail(call, "%s must be a whole number, not %.14g", what, number);
    if (!whole || value < least || value > most)
        cmb_lua_fail(call, "%s must be from %lld to %lld, not %.14g", what, (long long)least, (long long)most,
                     number);
    return value;
}

const char *cmb_lua_string(cmb_lua_call *call, int index, const char *what)
{
    size_t length;

    if (lua_type(call->L, index) != LUA_TSTRING)
        fail_for_type(call, index, what, "a string");
    const char *string = lua_tolstring(call->L, index, &length);
    if (strlen(string) != length)
        cmb_lua_fail(call, "%s must not hold a zero byte", what);
    return string;
}

const char *cmb_lua_optional_string(cmb_lua_call *call, int index, const char *what)
{
    return lua_isnoneornil(call->L, index) ? NULL : cmb_lua_string(call, index, what);
}

void cmb_lua_expect_table(cmb_lua_call *call, int index, const char *what)
{
    if (!lua_istable(call->L, index))
        fail_for_type(call, index, what, "a table");
}

int cmb_lua_raw_field(lua_State *L, int table, const char *name)
{
    table = lua_absindex(L, table);
    luaL_checkstack(L, 4, NULL);
    lua_pushstring(L, name);
    return lua_rawget(L, table);
}

void cmb_lua_set_integer(lua_State *L, const char *name, int64_t value)
{
    lua_pushinteger(L, value);
    lua_setfield(L, -2, name);
}

void cmb_lua_set_number(lua_State *L, const char *name, double value)
{
    lua_pushnumber(L, value);
    lua_setfield(L, -2, name);
}

void cmb_lua_set_boolean(lua_State *L, const char *name, bool value)
{
    lua_pushboolean(L, value);
    lua_setfield(L, -2, name);
}

void cmb_lua_set_string(lua_State *L, const char *name, const char *value)
{
    lua_pushstring(L, value);
    lua_setfield(L, -2, name);
}

int cmb_lua_push_text(cmb_lua_call *call)
{
    lua_pushlstring(call->L, cmb_text_string(&call->text), call->text.count);
    cmb_text_clear(&call->text);
    return 1;
}

static int require_own(lua_State *L)
{
    const int globals = lua_upvalueindex(1), loaded = lua_upvalueindex(2);
    const char *name = luaL_checkstring(L, 1);

    if (lua_getfield(L, loaded, name) != LUA_TNIL)
        return 1;
    const char *path = lua_pushfstring(L, "%s.lua", luaL_gsub(L, name, ".", "/"));
    const cmb_source *source = cmb_embedded_find(cmb_embedded_lua, path);
    if (!source)
        return luaL_error(L, "%s is not built in", path);
    const char *chunk_name = lua_pushfstring(L, "=" CMB_LUA_OWN_CHUNK "%s", path);
    if (luaL_loadbufferx(L, source->text, source->size, chunk_name, "t") != LUA_OK)
        return lua_error(L);
    lua_pushvalue(L, globals);
    lua_setupvalue(L, -2, 1);
    lua_call(L, 0, 1);
    lua_pushvalue(L, -1);
    lua_setfield(L, loaded, name);
    return 1;
}

void cmb_lua_run_own(lua_State *L, const char *name)
{
    lua_pushvalue(L, -2);
    lua_insert(L, -2);
    lua_pushcclosure(L, require_own, 2);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "require");
    lua_remove(L, -2);
    lua_pushstring(L, name);
    lua_call(L, 1, 1);
}
