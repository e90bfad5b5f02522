/* string.find, match, gmatch and gsub. A short pattern can backtrack for years. */
#include <ctype.h>
#include <string.h>

#include "console/dialect.h"
#include "console/sandbox.h"
#include "console/stoppable.h"

enum { MOST_CAPTURES = 32, DEEPEST = 200 };
enum { UNFINISHED = -1, POSITION = -2 }; /* for a capture's length */

/* Lua's strings end in a zero byte, so one may look a character past the pattern or the subject. */
typedef struct matcher {
    lua_State *L;
    const char *subject, *subject_end, *pattern, *pattern_end;
    bool anchored;
    const char *from;        /* where the next search begins */
    const char *start, *end; /* the latest match */
    int count;
    struct {
        const char *start;
        ptrdiff_t length;
    } captures[MOST_CAPTURES];
} matcher;

static bool in_class(unsigned char c, unsigned char letter)
{
    static int (*const tests['z' + 1])(int) = {
        ['a'] = isalpha, ['c'] = iscntrl, ['d'] = isdigit, ['g'] = isgraph, ['l'] = islower,
        ['p'] = ispunct, ['s'] = isspace, ['u'] = isupper, ['w'] = isalnum, ['x'] = isxdigit,
    };
    int lower = letter | ' ';

    if (lower < 'a' || lower > 'z' || (lower != 'z' && !tests[lower]))
        return c == letter;
    return (lower == 'z' ? c == 0 : tests[lower](c) != 0) == (letter == lower);
}

/* `set` is at the opening bracket, and `end` past the closing one. */
static bool in_set(const matcher *m, unsigned char c, const char *set, const char *end)
{
    bool wanted = set[1] != '^';

    cmb_sandbox_poll(m->L);
    for (const char *p = set + 1 + !wanted; p < end - 1;) {
        bool escaped = *p == '%', range = !escaped && p[1] == '-' && p + 2 < end - 1;

        if (escaped ? in_class(c, p[1]) : (unsigned char)*p <= c && c <= (unsigned char)p[range ? 2 : 0])
            return wanted;
        p += escaped ? 2 : range ? 3 : 1;
    }
    return !wanted;
}

/* An item stands for one character: a literal, a dot, a class or a set. */
static const char *item_end(const matcher *m, const char *p)
{
    if (*p == '%' && p + 1 == m->pattern_end)
        luaL_error(m->L, "malformed pattern (ends with '%%')");
    if (*p != '[')
        return p + 1 + (*p == '%');
    p += 1 + (p[1] == '^');
    do {
        if (m->pattern_end - p <= 1 + (*p == '%'))
            luaL_error(m->L, "malformed pattern (missing ']')");
        p += 1 + (*p == '%');
    } while (*p != ']');
    return p + 1;
}

static inline bool item_fits(const matcher *m, const char *s, const char *item, const char *end)
{
    return s < m->subject_end && (*item == '['   ? in_set(m, *s, item, end)
                                  : *item == '%' ? in_class(*s, item[1])
                                                 : *item == '.' || *item == *s);
}

/* These return where in the subject their match ends, or NULL. */
static const char *match(matcher *m, const char *s, const char *p, int depth);

static const char *match_balanced(const matcher *m, const char *s, const char *pair)
{
    if (m->pattern_end - pair < 2)
        luaL_error(m->L, "malformed pattern (missing arguments to '%%b')");
    for (ptrdiff_t open = *s == pair[0]; open && ++s < m->subject_end;) {
        open += *s == pair[1] ? -1 : *s == pair[0];
        if (!open)
            return s + 1;
    }
    return NULL;
}

static const char *match_earlier_capture(const matcher *m, const char *s, int index)
{
    if (index < 0 || index >= m->count || m->captures[index].length == UNFINISHED)
        luaL_error(m->L, "invalid capture index %%%d", index + 1);
    size_t length = (size_t)m->captures[index].length;
    bool fits = length <= (size_t)(m->subject_end - s) && memcmp(s, m->captures[index].start, length) == 0;

    return fits ? s + length : NULL;
}

static const char *open_capture(matcher *m, const char *s, const char *p, int depth)
{
    if (m->count == MOST_CAPTURES)
        luaL_error(m->L, "too many captures");
    m->captures[m->count].start = s;
    m->captures[m->count++].length = *p == ')' ? POSITION : UNFINISHED;
    const char *end = match(m, s, p + (*p == ')'), depth);

    m->count -= !end;
    return end;
}

static const char *close_capture(matcher *m, const char *s, const char *p, int depth)
{
    for (int i = m->count; i-- > 0;) {
        if (m->captures[i].length != UNFINISHED)
            continue;
        m->captures[i].length = s - m->captures[i].start;
        const char *end = match(m, s, p, depth);

        if (!end)
            m->captures[i].length = UNFINISHED;
        return end;
    }
    luaL_error(m->L, "invalid pattern capture");
    return NULL;
}

/* For an item that fits at `s`, and the rest of the pattern. */
static const char *match_repeated(matcher *m, const char *s, const char *item, const char *suffix, int depth)
{
    const char *end, *shortest = s + (*suffix == '+');

    if (*suffix == '-') {
        while (!(end = match(m, s, suffix + 1, depth)) && item_fits(m, s, item, suffix))
            s++;
        return end;
    }
    for (s++; *suffix != '?' && item_fits(m, s, item, suffix);)
        s++;
    while (!(end = match(m, s, suffix + 1, depth)) && s > shortest)
        s--;
    return end;
}

static const char *match(matcher *m, const char *s, const char *p, int depth)
{
    if (++depth > DEEPEST)
        luaL_error(m->L, "pattern too complex");
    cmb_sandbox_poll(m->L);
    while (s && p < m->pattern_end) {
        if (*p == '(' || *p == ')')
            return (*p == '(' ? open_capture : close_capture)(m, s, p + 1, depth);
        if (*p == '$' && p + 1 == m->pattern_end)
            return s == m->subject_end ? s : NULL;
        if (*p == '%' && p[1] == 'b') {
            s = match_balanced(m, s, p + 2);
            p += 4;
        } else if (*p == '%' && p[1] == 'f') {
            const char *set = p + 2;

            if (*set != '[')
                luaL_error(m->L, "missing '[' after '%%f' in pattern");
            p = item_end(m, set);
            if (in_set(m, s > m->subject ? s[-1] : 0, set, p) || !in_set(m, *s, set, p))
                return NULL;
        } else if (*p == '%' && p[1] >= '0' && p[1] <= '9') {
            s = match_earlier_capture(m, s, p[1] - '1');
            p += 2;
        } else {
            const char *suffix = item_end(m, p);
            bool optional = *suffix == '*' || *suffix == '-' || *suffix == '?';
            bool fits = item_fits(m, s, p, suffix);

            if (fits && (optional || *suffix == '+'))
                return match_repeated(m, s, p, suffix, depth);
            s = fits ? s + 1 : optional ? s : NULL;
            p = suffix + optional;
        }
    }
    return s;
}

/* Finds the next match. An empty one does not count where the last one ended. */
static bool search(matcher *m)
{
    for (const char *s = m->from; s <= m->subject_end; s++) {
        m->count = 0;
        const char *end = match(m, s, m->pattern + m->anchored, 0);

        if (end && end != m->end) {
            m->start = s;
            m->end = end;
            m->from = m->anchored ? m->subject_end + 1 : end;
            return true;
        }
        if (m->anchored)
            break;
    }
    return false;
}

/* The subject and the pattern are the first two arguments. */
static void begin(matcher *m, lua_State *L, lua_Integer position)
{
    size_t size, pattern_size;

    m->L = L;
    m->subject = luaL_checklstring(L, 1, &size);
    m->pattern = luaL_checklstring(L, 2, &pattern_size);
    m->subject_end = m->subject + size;
    m->pattern_end = m->pattern + pattern_size;
    m->anchored = *m->pattern == '^';
    m->end = NULL;
    position += position < 0 ? (lua_Integer)size + 1 : 0;
    m->from = m->subject + CMB_MIN((size_t)CMB_MAX(position, 1) - 1, size + 1);
}

/* Capture 0 of a pattern that has none is the whole match. */
static void push_capture(const matcher *m, int index)
{
    if (index > 0 && index >= m->count)
        luaL_error(m->L, "invalid capture index %%%d", index + 1);
    const char *start = m->count ? m->captures[index].start : m->start;
    ptrdiff_t length = m->count ? m->captures[index].length : m->end - start;

    if (length == UNFINISHED)
        luaL_error(m->L, "unfinished capture");
    if (length == POSITION)
        lua_pushinteger(m->L, start - m->subject + 1);
    else
        lua_pushlstring(m->L, start, (size_t)length);
}

static int push_captures(const matcher *m, int at_least)
{
    int count = CMB_MAX(m->count, at_least);

    luaL_checkstack(m->L, count, "too many captures");
    for (int i = 0; i < count; i++)
        push_capture(m, i);
    return count;
}

static int push_nil(lua_State *L)
{
    lua_pushnil(L);
    return 1;
}

static bool search_plainly(matcher *m)
{
    size_t size = (size_t)(m->pattern_end - m->pattern);

    if (m->from > m->subject_end ||
        !(m->start = memmem(m->from, (size_t)(m->subject_end - m->from), m->pattern, size)))
        return false;
    m->end = m->start + size;
    m->count = 0;
    return true;
}

static int string_find(lua_State *L)
{
    matcher m;

    begin(&m, L, luaL_optinteger(L, 3, 1));
    bool plain = true;

    for (const char *p = m.pattern; plain && p < m.pattern_end; p += strlen(p) + 1)
        plain = !strpbrk(p, "^$*+?.([%-");
    if (!(plain || lua_toboolean(L, 4) ? search_plainly : search)(&m))
        return push_nil(L);
    lua_pushinteger(L, m.start - m.subject + 1);
    lua_pushinteger(L, m.end - m.subject);
    return 2 + push_captures(&m, 0);
}

static int string_match(lua_State *L)
{
    matcher m;

    begin(&m, L, luaL_optinteger(L, 3, 1));
    return search(&m) ? push_captures(&m, 1) : push_nil(L);
}

static int next_match(lua_State *L)
{
    matcher *m = lua_touserdata(L, lua_upvalueindex(3));

    m->L = L;
    return search(m) ? push_captures(m, 1) : 0;
}

static int string_gmatch(lua_State *L)
{
    matcher m;

    begin(&m, L, luaL_optinteger(L, 3, 1));
    m.anchored = false;
    lua_settop(L, 2);
    *(matcher *)lua_newuserdatauv(L, sizeof m, 0) = m;
    lua_pushcclosure(L, next_match, 3);
    return 1;
}

static void add_template(const matcher *m, luaL_Buffer *result)
{
    size_t size;
    const char *template = lua_tolstring(m->L, 3, &size);

    for (const char *at = template; at < template + size; at++) {
        if (*at != '%' || *++at == '%') {
            luaL_addchar(result, *at);
        } else if (*at == '0') {
            luaL_addlstring(result, m->start, (size_t)(m->end - m->start));
        } else if (*at >= '1' && *at <= '9') {
            push_capture(m, *at - '1');
            luaL_addvalue(result);
        } else {
            luaL_error(m->L, "invalid use of '%%' in replacement string");
        }
    }
}

static void add_computed(const matcher *m, luaL_Buffer *result)
{
    lua_State *L = m->L;

    if (lua_istable(L, 3)) {
        push_capture(m, 0);
        lua_gettable(L, 3);
    } else {
        lua_pushvalue(L, 3);
        lua_call(L, push_captures(m, 1), 1);
    }
    if (!lua_toboolean(L, -1)) {
        lua_pop(L, 1);
        lua_pushlstring(L, m->start, (size_t)(m->end - m->start));
    }
    if (!lua_isstring(L, -1))
        luaL_error(L, "invalid replacement value (a %s)", luaL_typename(L, -1));
    cmb_dialect_spell_number(L, -1);
    luaL_addvalue(result);
}

static int string_gsub(lua_State *L)
{
    matcher m;
    luaL_Buffer result;

    begin(&m, L, 1);
    lua_Integer count = 0, most = luaL_optinteger(L, 4, LUA_MAXINTEGER);
    const char *kept = m.subject;
    bool is_template = lua_isstring(L, 3);

    luaL_argexpected(L, is_template || lua_istable(L, 3) || lua_isfunction(L, 3), 3, "string/function/table");
    luaL_buffinit(L, &result);
    for (; count < most && search(&m); count++, kept = m.end) {
        luaL_addlstring(&result, kept, (size_t)(m.start - kept));
        (is_template ? add_template : add_computed)(&m, &result);
    }
    luaL_addlstring(&result, kept, (size_t)(m.subject_end - kept));
    luaL_pushresult(&result);
    lua_pushinteger(L, count);
    return 2;
}

const luaL_Reg cmb_matching_functions[] = {
    {"find", string_find}, {"match", string_match}, {"gmatch", string_gmatch}, {"gsub", string_gsub}, {0},
};
