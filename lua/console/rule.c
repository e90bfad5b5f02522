/* A rule written in Lua. Its function is called once for every case, in the console's sandbox, and only the
 * answers are kept. */
#include <string.h>

#include "console/console.h"
#include "console/dialect.h"
#include "console/sandbox.h"

#define RULE_KEY "combsim.rule"

enum { MOST_WEIGHT = 1000000 };

typedef struct rule_reader {
    cmb_rule *rule;
    const cmb_source *source;
    const char *chunk_name;
    int line; /* of the field in question */
    bool has_weights;
    size_t cases;     /* for each state of the cell: the totals, or the neighbours' states as one number */
    uint8_t *answers; /* by the cell's state, then the case */
} rule_reader;

static int fail(lua_State *L, const rule_reader *r, const char *message)
{
    return luaL_error(L, "%s:%d: %s", r->chunk_name + 1, r->line, message);
}

/* Lua keeps no lines for a table's fields, so errors point at the first place that sets that name. */
static void point_at(rule_reader *r, const char *name)
{
    const char *text = r->source->text, *at = text;

    for (size_t length = strlen(name); length && (at = strstr(at, name)) != NULL; at += length) {
        if (at[length + strspn(at + length, " \t")] == '=')
            break;
    }
    for (r->line = 1; at && text < at; text++)
        r->line += *text == '\n' || (*text == '\r' && text[1] != '\n');
}

/* Returns its type. */
static int push_field(lua_State *L, rule_reader *r, const char *name)
{
    point_at(r, name);
    return cmb_lua_raw_field(L, 2, name);
}

/* Pops the value. False unless it is a whole number within the range. */
static bool pop_integer(lua_State *L, int least, int most, int *number)
{
    int is_whole = 0;
    lua_Integer value = lua_type(L, -1) == LUA_TNUMBER ? lua_tointegerx(L, -1, &is_whole) : 0;

    lua_pop(L, 1);
    *number = (int)CMB_MIN(CMB_MAX(value, least), most);
    return is_whole && *number == value;
}

static void read_offset(lua_State *L, rule_reader *r)
{
    cmb_rule *rule = r->rule;
    int parts[2] = {0};

    for (int i = 0; i < 2; i++) {
        if (!lua_istable(L, -1) || (lua_rawgeti(L, -1, i + 1),
                                    !pop_integer(L, -CMB_LIMIT_RULE_RANGE, CMB_LIMIT_RULE_RANGE, &parts[i])))
            fail(L, r,
                 lua_pushfstring(L, "a neighbour is {dx, dy}, whole numbers up to the limit of %d",
                                 CMB_LIMIT_RULE_RANGE));
    }
    for (int i = 0; i < rule->neighbor_count; i++) {
        if (rule->neighbors[i].dx == parts[0] && rule->neighbors[i].dy == parts[1])
            fail(L, r, lua_pushfstring(L, "the neighbour {%d, %d} is listed twice", parts[0], parts[1]));
    }
    if (!parts[0] && !parts[1])
        fail(L, r, "{0, 0} is no neighbour: the cell's own state is the first argument of 'next'");
    if (rule->neighbor_count == CMB_LIMIT_LUA_NEIGHBORS)
        fail(L, r, lua_pushfstring(L, "the limit is %d neighbours", CMB_LIMIT_LUA_NEIGHBORS));
    rule->neighbors[rule->neighbor_count++] = (cmb_offset){parts[0], parts[1]};
}

static void read_neighbors(lua_State *L, rule_reader *r)
{
    static const char *const names[] = {
        [CMB_MOORE] = "Moore", [CMB_VON_NEUMANN] = "vonNeumann", [CMB_HEXAGONAL] = "hexagonal"};
    int type = push_field(L, r, "neighbors");

    for (size_t i = 0; type == LUA_TSTRING && i < CMB_COUNT(names); i++) {
        if (strcmp(lua_tostring(L, -1), names[i]) == 0) {
            r->rule->neighborhood = (cmb_neighborhood)i;
            cmb_rule_complete(r->rule);
        }
    }
    for (int i = 1; type == LUA_TTABLE && lua_rawgeti(L, -1, i) != LUA_TNIL; i++, lua_pop(L, 1))
        read_offset(L, r);
    if (r->rule->neighbor_count == 0)
        fail(L, r,
             "'neighbors' must list offsets {dx, dy}, or be \"Moore\", \"vonNeumann\" or \"hexagonal\"");
}

static void read_colors(lua_State *L, rule_reader *r)
{
    int type = push_field(L, r, "colors"), color = 0;

    r->rule->has_palette = type != LUA_TNIL;
    for (int state = 0; type != LUA_TNIL && state < r->rule->states; state++) {
        if (type != LUA_TTABLE || (lua_rawgeti(L, -1, state + 1), !pop_integer(L, 0, 0xFFFFFF, &color)))
            fail(L, r, "'colors' must list a colour such as 0xFF8000 for each state, from state 0 on");
        r->rule->palette[state] = (uint32_t)color;
    }
}

static void count_cases(lua_State *L, rule_reader *r)
{
    const cmb_rule *rule = r->rule;
    int type = push_field(L, r, "weight"), weight = 0, heaviest = 0;

    r->has_weights = type != LUA_TNIL;
    if (r->has_weights && type != LUA_TFUNCTION)
        fail(L, r, "'weight' must be a function of a state");
    for (int state = 0; r->has_weights && state < rule->states; state++) {
        lua_pushvalue(L, -1);
        lua_pushinteger(L, state);
        lua_call(L, 1, 1);
        if (!pop_integer(L, 0, MOST_WEIGHT, &weight))
            fail(L, r,
                 lua_pushfstring(L, "weight(%d) must be a whole number from 0 to %d", state, MOST_WEIGHT));
        r->rule->weights[state] = weight;
        heaviest = CMB_MAX(heaviest, weight);
    }
    r->cases = 1 + (size_t)heaviest * (size_t)rule->neighbor_count;
    for (int i = 0; !r->has_weights && i < rule->neighbor_count && r->cases <= CMB_LIMIT_LUA_CASES; i++)
        r->cases *= (size_t)rule->states;
    if (r->cases * (size_t)rule->states > CMB_LIMIT_LUA_CASES)
        fail(L, r,
             lua_pushfstring(L, "'next' has more than the limit of %d cases\nhint: %s", CMB_LIMIT_LUA_CASES,
                             r->has_weights
                                 ? "use smaller weights"
                                 : "if only a sum over the neighbours matters, give a 'weight' function"));
}

static void check_fields(lua_State *L, rule_reader *r)
{
    for (lua_pushnil(L); lua_next(L, 2); lua_pop(L, 1)) {
        const char *key = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : "?";

        point_at(r, key);
        if (!cmb_is_among(key, "states neighbors next weight colors"))
            fail(L, r,
                 lua_pushfstring(
                     L, "a rule has no field '%s'\nhint: it has states, neighbors, next, weight and colors",
                     key));
    }
}

/* A rule must give the same answer every time, and cannot wait for anything. */
static void open_libraries(lua_State *L)
{
    cmb_dialect_open(L);
    lua_pushnil(L);
    lua_setglobal(L, "coroutine");
    lua_getglobal(L, "math");
    lua_pushnil(L);
    lua_setfield(L, -2, "random");
    lua_settop(L, 1);
}

static int read_description(lua_State *L)
{
    rule_reader *r = lua_touserdata(L, 1);
    lua_Debug facts;

    open_libraries(L);
    cmb_sandbox_start_lap(L);
    if (luaL_loadbufferx(L, r->source->text, r->source->size, r->chunk_name, "t") != LUA_OK)
        return lua_error(L);
    lua_call(L, 0, 1);
    if (!lua_istable(L, 2))
        return fail(L, r, "a rule's file must return a table with states, neighbors and next");
    check_fields(L, r);
    if (push_field(L, r, "next") != LUA_TFUNCTION)
        return fail(L, r, "'next' must be a function of a cell's state and its neighbours' states");
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, RULE_KEY);
    lua_getinfo(L, ">S", &facts);
    push_field(L, r, "states");
    if (!pop_integer(L, 2, CMB_MAX_STATES, &r->rule->states))
        return fail(L, r, "'states' must be a whole number from 2 to 256");
    read_neighbors(L, r);
    read_colors(L, r);
    count_cases(L, r);
    r->line = CMB_MAX(facts.linedefined, 1);
    return 0;
}

/* The first neighbour is the highest digit of the case. */
static void push_neighbors(lua_State *L, const rule_reader *r, size_t number)
{
    if (r->has_weights) {
        lua_pushinteger(L, (lua_Integer)number);
        return;
    }
    lua_pushvalue(L, 3);
    for (int i = r->rule->neighbor_count; i > 0; i--, number /= (size_t)r->rule->states) {
        lua_pushinteger(L, (lua_Integer)(number % (size_t)r->rule->states));
        lua_rawseti(L, -2, i);
    }
}

static int refuse_answer(lua_State *L, const rule_reader *r, int own, size_t number)
{
    const char *answer = luaL_tolstring(L, -1, NULL), *around = "";

    push_neighbors(L, r, number);
    for (int i = r->rule->neighbor_count; i > 0 && !r->has_weights; i--) {
        lua_rawgeti(L, 3, i);
        around = lua_pushfstring(L, "%s%I%s%s", i == 1 ? "{" : "", lua_tointeger(L, -1), *around ? ", " : "}",
                                 around);
        lua_replace(L, -3);
        lua_pop(L, 1);
    }
    return fail(L, r,
                lua_pushfstring(L, "next(%d, %s) returns %s, but the states go from 0 to %d", own,
                                lua_tostring(L, -1), answer, r->rule->states - 1));
}

static int ask_every_case(lua_State *L)
{
    const rule_reader *r = lua_touserdata(L, 1);
    uint8_t *answers = r->answers;
    int answer;

    lua_getfield(L, LUA_REGISTRYINDEX, RULE_KEY);
    lua_newtable(L);
    for (int own = 0; own < r->rule->states; own++) {
        for (size_t number = 0; number < r->cases; number++) {
            /* The function may have added to the list or taken from it. */
            if (!r->has_weights && lua_rawlen(L, 3) != (size_t)r->rule->neighbor_count) {
                lua_createtable(L, r->rule->neighbor_count, 0);
                lua_replace(L, 3);
            }
            lua_pushvalue(L, 2);
            lua_pushinteger(L, own);
            push_neighbors(L, r, number);
            cmb_sandbox_start_lap(L);
            lua_call(L, 2, 1);
            lua_pushvalue(L, -1);
            if (!pop_integer(L, 0, r->rule->states - 1, &answer))
                return refuse_answer(L, r, own, number);
            lua_pop(L, 1);
            *answers++ = (uint8_t)answer;
        }
    }
    return 0;
}

static uint32_t see(const void *context, int level, uint32_t kept, int state)
{
    const rule_reader *r = context;

    if (level == 0)
        return 0;
    return r->has_weights ? kept + (uint32_t)r->rule->weights[state]
                          : kept * (uint32_t)r->rule->states + (uint32_t)state;
}

static cmb_node answer_to(const void *context, int own, uint32_t kept)
{
    const rule_reader *r = context;

    return r->answers[(size_t)own * r->cases + kept];
}

bool cmb_read_lua_rule(cmb_rule *rule, const cmb_source *source, const volatile sig_atomic_t *interrupt,
                       cmb_diags *diags)
{
    cmb_sandbox *sandbox = cmb_sandbox_new(CMB_LIMIT_SCRIPT_SECONDS, interrupt);
    rule_reader r = {
        .rule = rule, .source = source, .chunk_name = cmb_sandbox_add_script(sandbox, source), .line = 1};

    *rule = (cmb_rule){.family = CMB_TABLE, .tree.interrupt = interrupt};
    cmb_sandbox_set_advice(sandbox, "make 'next' quicker, or use fewer states or a 'weight' function");
    bool read = cmb_sandbox_call(sandbox, read_description, &r, diags) == CMB_RAN;

    if (read) {
        r.answers = cmb_alloc(r.cases, (size_t)rule->states);
        read = cmb_sandbox_call(sandbox, ask_every_case, &r, diags) == CMB_RAN;
    }
    cmb_sandbox_free(sandbox);
    if (read) {
        rule->tree.states = rule->states;
        rule->root = cmb_tree_tabulate(
            &rule->tree, &(cmb_tree_function){&r, 1 + rule->neighbor_count, !r.has_weights, see, answer_to});
    }
    free(r.answers);
    if (cmb_tree_interrupted(&rule->tree))
        return cmb_fail(diags, "%s: interrupted", source->name);
    if (cmb_tree_gave_up(&rule->tree))
        return cmb_fail_at(diags, source, SIZE_MAX,
                           "the rule takes more than the limit of %zu steps to work out",
                           CMB_LIMIT_RULE_WORK);
    return read;
}
