/* What the game's `helpers` do: JSON, packed strings, formulas and files. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/output.h"
#include "base/source.h"
#include "bind/values.h"
#include "console/natives.h"
#include "export/game/exporter.h"
#include "read/blueprint/decode.h"
#include "read/parameters/expression.h"

static int native_to_json(cmb_lua_call *call)
{
    char *text = json_dumps(cmb_lua_to_json(call, 1),
                            JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));

    if (!text)
        cmb_lua_fail(call, "the table holds text that is not UTF-8");
    cmb_text_put(&call->text, text);
    free(text);
    return cmb_lua_push_text(call);
}

static const char *bounded_text(cmb_lua_call *call, size_t *size)
{
    const char *text = luaL_checklstring(call->L, 1, size);

    if (*size > CMB_LIMIT_SCRIPT_TABLE_BYTES)
        cmb_lua_fail(call, "the text is longer than the limit of %zu MB", CMB_LIMIT_SCRIPT_TABLE_BYTES >> 20);
    return text;
}

static int native_from_json(cmb_lua_call *call)
{
    size_t size;
    const char *text = bounded_text(call, &size);

    cmb_lua_push_json(
        call->L,
        cmb_lua_keep_json(call, json_loadb(text, size, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL)));
    return 1;
}

static int native_encode(cmb_lua_call *call)
{
    cmb_text plain = {0};

    plain.items = (char *)bounded_text(call, &plain.count);
    cmb_blueprint_encode(&call->text, &plain);
    call->text.count--; /* its line end */
    return cmb_lua_push_text(call);
}

static int native_decode(cmb_lua_call *call)
{
    cmb_source source = {.name = "the string"};

    source.text = bounded_text(call, &source.size);
    return cmb_blueprint_decode(&source, &call->text, NULL) ? cmb_lua_push_text(call) : 0;
}

static bool read_variable(void *variables, const char *name, double *value)
{
    *value = json_number_value(json_object_get(variables, name));
    return json_is_number(json_object_get(variables, name));
}

static int native_evaluate(cmb_lua_call *call)
{
    size_t size;
    const char *text = bounded_text(call, &size);
    double value;

    cmb_lua_check(
        call, cmb_expression_evaluate(text, read_variable, cmb_lua_to_json(call, 2), &value, &call->diags));
    lua_pushnumber(call->L, value);
    return 1;
}

/* Opens the file a step at a time and follows no link, so that it lies within the folder. Gives -1 on
 * failure. */
static int open_within(const char *folder, char *path, bool appends)
{
    int at = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    for (char *slash; at >= 0; path = slash + 1) {
        int flags = O_WRONLY | O_CREAT | O_NONBLOCK | (appends ? O_APPEND : O_TRUNC);

        if ((slash = strchr(path, '/')) != NULL) {
            *slash = '\0';
            mkdirat(at, path, 0777);
            flags = O_RDONLY | O_DIRECTORY;
        }
        int next = openat(at, path, flags | O_NOFOLLOW | O_CLOEXEC, 0666), cause = errno;

        close(at);
        errno = cause;
        at = next;
        if (!slash)
            break;
    }
    return at;
}

static void check_file(cmb_lua_call *call, const char *name, size_t size)
{
    cmb_console *console = call->context;
    const cmb_workspace *workspace = console->workspace;

    if (!workspace->script_folder) {
        cmb_fail(&call->diags, "the script wants to write '%.200s', and has no folder to write in", name);
        cmb_lua_check(call, cmb_hint(&call->diags, "name one with --script-output DIR"));
    }
    if (!name[0] || cmb_is_among(name, "/* .* */.* *//* */ *[[:cntrl:]]*"))
        cmb_lua_fail(call, "'%.200s' is not a plain name within the folder of --script-output", name);
    cmb_text_printf(&call->text, "%s/%s", workspace->script_folder, name);
    CMB_EACH (char *const, input, workspace->inputs) {
        if (cmb_output_replaces(call->text.items, *input))
            cmb_lua_fail(call, "will not overwrite %s, which is also read", call->text.items);
    }
    if (cmb_index_add(&console->files, name, strlen(name)) >= CMB_LIMIT_SCRIPT_FILES ||
        (console->file_bytes += size) > CMB_LIMIT_SCRIPT_FILE_BYTES)
        cmb_lua_fail(call, "scripts may write up to the limits of %d files and %zu MB",
                     CMB_LIMIT_SCRIPT_FILES, CMB_LIMIT_SCRIPT_FILE_BYTES >> 20);
}

static int native_write_file(cmb_lua_call *call)
{
    const char *name = cmb_lua_string(call, 1, "the file's name");
    size_t size;
    const char *bytes = luaL_checklstring(call->L, 2, &size);

    check_file(call, name, size);
    int file =
        open_within(((cmb_console *)call->context)->workspace->script_folder,
                    cmb_arena_copy(&call->arena, name, strlen(name) + 1, 1), lua_toboolean(call->L, 3));
    ssize_t written = 0;

    for (; file >= 0 && size && (written = write(file, bytes, size)) > 0; size -= (size_t)written)
        bytes += written;
    if (file < 0 || close(file) != 0 || size)
        cmb_lua_fail(call, "cannot write %s: %s", call->text.items,
                     errno == ELOOP || errno == ENOTDIR ? "a link or a file is in the way" : strerror(errno));
    return 0;
}

static int native_prototypes(cmb_lua_call *call)
{
    const cmb_signals *signals = &((cmb_console *)call->context)->sim->world.circuit->signals;
    const char *type = cmb_lua_string(call, 1, "the type");
    lua_Integer count = 0;

    lua_newtable(call->L);
    CMB_EACH (const cmb_prototype, known, signals->known_prototypes) {
        if (known->rank[!signals->old_order] == CMB_NONE ||
            strcmp(cmb_signal_type_name(known->type), type) != 0)
            continue;
        lua_createtable(call->L, 0, 3);
        cmb_lua_set_string(call->L, "name", known->name);
        cmb_lua_set_integer(call->L, "rank", known->rank[!signals->old_order]);
        cmb_lua_set_number(call->L, "stack_size", known->stack_size);
        lua_rawseti(call->L, -2, ++count);
    }
    return 1;
}

const cmb_lua_function cmb_console_helper_natives[] = {
    {"to_json", native_to_json},       {"from_json", native_from_json},
    {"encode", native_encode},         {"decode", native_decode},
    {"evaluate", native_evaluate},     {"write_file", native_write_file},
    {"prototypes", native_prototypes}, {0},
};
