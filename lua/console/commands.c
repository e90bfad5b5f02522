#include "console/commands.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include <lauxlib.h>

#include "console/console.h"
#include "console/dialect.h"

#define NO_BREAK_SPACE "\xC2\xA0"

/* The length of the command word that starts the text, or 0. */
static size_t command_length(const char *text)
{
    static const char *const commands[] = {"/c", "/command", "/sc", "/silent-command", "/measured-command"};

    for (size_t i = 0; i < CMB_COUNT(commands); i++) {
        size_t length = strlen(commands[i]);

        if (strncmp(text, commands[i], length) == 0 &&
            (!text[length] || isspace((unsigned char)text[length]) ||
             strncmp(text + length, NO_BREAK_SPACE, 2) == 0))
            return length;
    }
    return 0;
}

bool cmb_console_is_command(const char *text)
{
    return command_length(text + strspn(text, " \t\r\n")) > 0;
}

/* The length of what a web page added there: a no-break space, a Markdown fence or a code tag. Further
 * down than the opening, `[code]` is an index. */
static size_t decoration_length(const char *text, bool opening)
{
    if (strncmp(text, NO_BREAK_SPACE, 2) == 0)
        return 2;
    if (strncmp(text, "```", 3) == 0)
        return 3 + (strncasecmp(text + 3, "lua", 3) == 0 ? 3 : 0);
    if (strncasecmp(text, "[/code]", 7) == 0)
        return 7;
    if (opening && strncasecmp(text, "[code=lua]", 10) == 0)
        return 10;
    return opening && strncasecmp(text, "[code]", 6) == 0 ? 6 : 0;
}

/* Pushes the text without decorations and command words, and returns how many commands it has. With
 * `separately`, each is a function of its own. */
static size_t push_commands(lua_State *L, const char *text, const char *end, bool separately)
{
    bool opening = true, starts_line = true;
    size_t commands = 0;
    luaL_Buffer chunk;

    luaL_buffinit(L, &chunk);
    for (const char *at = text, *next; at < end; at = next) {
        size_t decoration = decoration_length(at, opening), command = starts_line ? command_length(at) : 0;

        next = decoration || command ? at + decoration + command : cmb_dialect_skip_token(at, end);
        if (command && separately)
            luaL_addstring(&chunk, commands ? "end)();(function(...) " : ";(function(...) ");
        else if (command || decoration)
            luaL_addchar(&chunk, ' ');
        else
            luaL_addlstring(&chunk, at, (size_t)(next - at));
        bool blank = decoration || isspace((unsigned char)*at);

        commands += command > 0;
        opening &= blank;
        starts_line = *at == '\n' || *at == '\r' || (starts_line && blank);
    }
    luaL_addstring(&chunk, separately ? "\nend)()" : "");
    luaL_pushresult(&chunk);
    return commands;
}

void cmb_commands_push_chunk(lua_State *L, const char *text, size_t size)
{
    /* As in the game, each command has its own locals, of which Lua allows 200, and its own `return`. */
    if (push_commands(L, text, text + size, false) > 1) {
        lua_pop(L, 1);
        push_commands(L, text, text + size, true);
    }
}
