/* Modules, their instances, and included files. */
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "base/limits.h"
#include "base/output.h"
#include "base/source.h"
#include "read/blueprint.h"
#include "read/netlist/instance.h"

void cmb_nl_module_statement(cmb_nl_parser *p)
{
    const cmb_token *opener = p->at.token - 1;
    const char *name = cmb_nl_name(p, "the module's name");

    if (!p->failed && cmb_index_add(&p->module_names, name, strlen(name)) != p->modules.count)
        cmb_nl_error(p, opener + 1, "there is already a module named '%s'", name);
    if (!p->failed)
        CMB_PUSH(p->modules, (cmb_nl_place){p->at.file, opener});
    cmb_nl_leave_block(p, opener);
}

static bool is_mark(const cmb_token *token, const char *text)
{
    return token->kind == CMB_TOKEN_MARK && strcmp(token->text, text) == 0;
}

/* label: (WORD | STRING | NUMBER '.' WORD) '='. NULL if there is none. */
static const char *read_label(cmb_nl_parser *p)
{
    const cmb_token *token = p->at.token;

    if (token->kind == CMB_TOKEN_NUMBER && is_mark(token + 1, ".") && token[2].kind == CMB_TOKEN_WORD &&
        is_mark(token + 3, "=")) {
        char *joined = cmb_format("%.20s.%.20s", token->text, token[2].text);
        uint32_t number = cmb_index_add(&p->built_names, joined, strlen(joined));

        free(joined);
        p->at.token += 4;
        return p->built_names.keys.items[number].bytes;
    }
    if ((token->kind != CMB_TOKEN_WORD && token->kind != CMB_TOKEN_STRING) || !is_mark(token + 1, "="))
        return NULL;
    p->at.token += 2;
    return token->text;
}

/* arguments: label? (expression | port) (',' ...)* */
static void read_arguments(cmb_nl_parser *p, cmb_nl_arguments *list, bool are_ports)
{
    do {
        cmb_nl_argument given = {.token = p->at.token};

        given.name = read_label(p);
        if (are_ports)
            given.port = cmb_nl_port(p);
        else
            given.value = cmb_nl_expression(p);
        CMB_PUSH(*list, given);
    } while (cmb_nl_accept(p, ","));
}

static const cmb_nl_argument *take_argument(cmb_nl_parser *p, cmb_nl_arguments *list, const char *name,
                                            size_t position)
{
    cmb_nl_argument *found =
        position < list->count && !list->items[position].name ? &list->items[position] : NULL;

    p->work += list->count;
    CMB_EACH (cmb_nl_argument, given, *list)
        found = !found && given->name && strcmp(given->name, name) == 0 ? given : found;
    if (found)
        found->used = true;
    return found;
}

/* parameters: '(' WORD ('=' expression)? (',' ...)* ')'. Returns one that got no value, or NULL. */
static const char *bind_parameters(cmb_nl_parser *p, cmb_nl_call *call)
{
    size_t position = 0;

    if (!cmb_nl_accept(p, "(") || cmb_nl_accept(p, ")"))
        return NULL;
    do {
        const char *name = cmb_nl_name(p, "a parameter's name");
        const cmb_nl_argument *given = take_argument(p, &call->parameters, name, position++);
        cmb_nl_value usual = {0};

        if (cmb_nl_accept(p, "="))
            usual = cmb_nl_expression(p);
        else if (!given)
            return name;
        cmb_nl_bind(p, name, given ? given->value : usual);
    } while (cmb_nl_accept(p, ","));
    cmb_nl_expect(p, ")");
    return NULL;
}

/* A port that the instance leaves open becomes a wire of its own. */
static void bind_ports(cmb_nl_parser *p, cmb_nl_arguments *list)
{
    size_t position = 0;

    do {
        const cmb_token *token = p->at.token;
        const char *name = cmb_nl_name(p, "a port's name"), *full_name = cmb_nl_in_scope(p, name);
        const cmb_nl_argument *given = take_argument(p, list, name, position++);
        bool open = !given || given->port.wire == CMB_NONE;

        cmb_nl_name_wire(
            p, token, full_name,
            open ? (cmb_port){cmb_circuit_add_wire(p->circuit, full_name, CMB_LOCAL, CMB_UNCOLORED), 0, 0}
                 : given->port);
    } while (cmb_nl_accept(p, ","));
}

static void check_all_used(cmb_nl_parser *p, const cmb_nl_call *call, const cmb_nl_arguments *list,
                           const char *what)
{
    CMB_EACH (const cmb_nl_argument, given, *list) {
        if (!given->used && given->name)
            cmb_nl_error(p, given->token, "module '%s' has no %s '%s' left to take this", call->module, what,
                         given->name);
        else if (!given->used)
            cmb_nl_error(p, given->token, "module '%s' has no further %s to take this", call->module, what);
    }
}

/* 'module' name parameters? ('in' names)? ('out' names)? */
static void expand(cmb_nl_parser *p, cmb_nl_call *call, cmb_nl_place module)
{
    cmb_nl_place resume = p->at;

    p->at = (cmb_nl_place){module.file, module.token + 1};
    cmb_nl_name(p, "the module's name");
    const char *missing = bind_parameters(p, call);

    if (!missing && cmb_nl_accept(p, "in"))
        bind_ports(p, &call->inputs);
    if (!missing && cmb_nl_accept(p, "out"))
        bind_ports(p, &call->outputs);
    cmb_nl_place body = p->at;

    p->at = resume;
    if (missing)
        cmb_nl_error(p, call->place.token, "module '%s' needs a value for '%s'", call->module, missing);
    check_all_used(p, call, &call->parameters, "parameter");
    check_all_used(p, call, &call->inputs, "input");
    check_all_used(p, call, &call->outputs, "output");
    p->at = body;
    cmb_nl_body(p, module.token + module.token->partner);
    p->at = resume;
}

static void instantiate(cmb_nl_parser *p, cmb_nl_call *call, cmb_nl_place module, const char *name,
                        cmb_nl_scope inner)
{
    cmb_nl_scope outer = p->scope;
    size_t bindings = p->bindings.count, shared = p->shared_bindings;
    size_t first_unit = p->circuit->units.count, first_instance = p->unplaced_instances.count;
    char *prefix = cmb_format("%s.", name);

    if (!outer.prefix[0])
        p->shared_bindings = bindings;
    p->scope = (cmb_nl_scope){prefix, inner.offset, bindings, inner.cell};
    if (module.file->blueprint)
        cmb_nl_build_blueprint(p, call, module.file->blueprint);
    else
        expand(p, call, module);
    const char *path = NULL;

    for (size_t i = first_unit; i < p->circuit->units.count; i++) {
        cmb_unit *unit = &p->circuit->units.items[i];

        if (!unit->name && !unit->instance)
            unit->instance = path = path ? path : cmb_circuit_string(p->circuit, prefix);
    }
    cmb_nl_spread_instances(p, first_unit, first_instance);
    p->scope = outer;
    cmb_nl_unbind(p, bindings);
    p->shared_bindings = shared;
    free(prefix);
}

/* instance: WORD ('(' arguments ')')? ('in' arguments | 'out' arguments | 'at' position | 'cell' spot)* */
bool cmb_nl_instance(cmb_nl_parser *p, const cmb_token *label, const char *name)
{
    cmb_nl_call call = {.module = p->at.token->text, .place = p->at};
    uint32_t module = cmb_index_find(&p->module_names, call.module, strlen(call.module));
    cmb_nl_scope inner = p->scope;
    size_t first_unit = p->circuit->units.count;
    bool is_placed = false;

    if (p->at.token->kind != CMB_TOKEN_WORD || module == CMB_NONE)
        return false;
    cmb_nl_next(p);
    if (cmb_nl_accept(p, "(") && !cmb_nl_accept(p, ")")) {
        read_arguments(p, &call.parameters, false);
        cmb_nl_expect(p, ")");
    }
    while (!p->failed && p->at.token->kind < CMB_TOKEN_LINE_END) {
        is_placed |= cmb_nl_sees(p, "at");
        if (cmb_nl_accept(p, "in"))
            read_arguments(p, &call.inputs, true);
        else if (cmb_nl_accept(p, "out"))
            read_arguments(p, &call.outputs, true);
        else if (cmb_nl_accept(p, "at"))
            inner.offset = cmb_nl_position(p);
        else if (cmb_nl_accept(p, "cell"))
            inner.cell = cmb_nl_spot(p);
        else
            cmb_nl_expected(p, "'in', 'out' or 'at'");
    }
    name = name ? name : cmb_nl_in_scope(p, call.module);
    if (cmb_nl_name_unit(p, label, name, CMB_NONE))
        instantiate(p, &call, p->modules.items[module], name, inner);
    if (!is_placed)
        CMB_PUSH(p->unplaced_instances, (cmb_nl_units){first_unit, p->circuit->units.count});
    free(call.parameters.items);
    free(call.inputs.items);
    free(call.outputs.items);
    return true;
}

/* The file beside the including one, with or without ".net", or NULL. The caller frees it. */
static char *find_on_disk(const cmb_nl_parser *p, const char *name)
{
    const char *including = p->at.file->source.name, *slash = strrchr(including, '/');
    int folder = slash && name[0] != '/' ? (int)(slash - including) + 1 : 0;
    struct stat status;

    for (int attempt = 0; attempt < 2 && p->at.file->from_disk; attempt++) {
        char *path = cmb_format("%.*s%s%s", folder, including, name, attempt ? ".net" : "");

        if (!cmb_path_is_standard(path) && stat(path, &status) == 0 && S_ISREG(status.st_mode))
            return path;
        free(path);
    }
    return NULL;
}

static cmb_nl_file *find_known_file(const cmb_nl_parser *p, const char *identity)
{
    CMB_EACH (cmb_nl_file *, file, p->files) {
        if (strcmp((*file)->identity, identity) == 0)
            return *file;
    }
    return NULL;
}

static void include_new_file(cmb_nl_parser *p, const char *path, const cmb_source *built_in,
                             const char *identity)
{
    cmb_nl_file *file = cmb_arena_alloc(&p->arena, 1, sizeof *file);

    *file = (cmb_nl_file){.identity = cmb_arena_strdup(&p->arena, identity), .from_disk = path != NULL};
    if (built_in)
        file->source = *built_in;
    else
        file->owns_source = cmb_source_read(&file->source, path, p->diags);
    if (!built_in && !file->owns_source) {
        p->error_count++;
        return;
    }
    if (path && !cmb_path_has_extension(path, ".net") && cmb_blueprint_detect(&file->source)) {
        cmb_nl_include_blueprint(p, &file->source, path);
        cmb_source_free(&file->source);
        return;
    }
    p->include_depth++;
    cmb_nl_read_file(p, file);
    p->include_depth--;
}

/* 'include' STRING. A netlist is read once, however often it is named. The string may be a blueprint's. */
void cmb_nl_include_statement(cmb_nl_parser *p)
{
    const cmb_token *token = p->at.token;

    if (token->kind == CMB_TOKEN_STRING && strncmp(token->text, "0eN", 3) == 0 && !strchr(token->text, '.')) {
        cmb_source string = cmb_source_of("the included string", cmb_nl_string(p));

        cmb_nl_include_blueprint(p, &string, NULL);
        return;
    }
    const char *name = cmb_nl_name(p, "a file's name in quotes");
    char *path = p->failed ? NULL : find_on_disk(p, name), resolved[PATH_MAX];
    const char *real_path = path ? realpath(path, resolved) : NULL;
    const cmb_source *built_in = path ? NULL : cmb_library_find(name);
    const char *identity = real_path ? real_path : built_in ? built_in->name : NULL;
    const cmb_nl_file *known = identity ? find_known_file(p, identity) : NULL;

    p->work += 100 + p->files.count; /* a look-up on disk is dear */
    if (!identity) {
        if (cmb_nl_error(p, token, "cannot find '%s' to include", name))
            cmb_hint(p->diags,
                     p->at.file->from_disk
                         ? "it is looked for beside this file, then in the library"
                         : "this netlist may include only from the library, or a blueprint string itself");
    } else if (known && known->being_read) {
        cmb_nl_error(p, token, "recursive include: '%s' is already being read", name);
    } else if (p->include_depth >= CMB_LIMIT_INCLUDE_DEPTH) {
        cmb_nl_error(p, token, "includes nest past the limit of %d", CMB_LIMIT_INCLUDE_DEPTH);
    } else if (!known && !p->failed) {
        include_new_file(p, path, built_in, identity);
    }
    free(path);
}
