/* The parser's entry points. */
#include <limits.h>
#include <string.h>

#include "base/source.h"
#include "circuit/hold.h"
#include "read/netlist/parser.h"

static cmb_nl_parser new_parser(cmb_circuit *circuit, cmb_diags *diags)
{
    return (cmb_nl_parser){.circuit = circuit, .diags = diags, .scope.prefix = "", .held_state = -1};
}

static void free_parser(cmb_nl_parser *p)
{
    CMB_EACH (cmb_nl_file *, file, p->files) {
        cmb_tokens_free(&(*file)->tokens);
        cmb_circuit_free((*file)->blueprint);
        if ((*file)->owns_source)
            cmb_source_free(&(*file)->source);
    }
    cmb_index *indexes[] = {&p->built_names,  &p->wire_names,    &p->unit_names,
                            &p->module_names, &p->binding_names, &p->ids};
    for (size_t i = 0; i < CMB_COUNT(indexes); i++)
        cmb_index_free(indexes[i]);
    free(p->bindings.items);
    free(p->latest_bindings.items);
    free(p->wires.items);
    free(p->units.items);
    free(p->modules.items);
    free(p->links.items);
    free(p->unplaced_instances.items);
    free(p->files.items);
    cmb_arena_free(&p->arena);
}

cmb_circuit *cmb_netlist_parse(const cmb_source *source, cmb_includes includes, cmb_diags *diags)
{
    cmb_parameters none = {0};
    cmb_circuit *circuit = cmb_netlist_parse_with(source, includes, &none, diags);

    cmb_parameters_free(&none);
    return circuit;
}

cmb_circuit *cmb_netlist_parse_with(const cmb_source *source, cmb_includes includes,
                                    cmb_parameters *parameters, cmb_diags *diags)
{
    return cmb_nl_parse(source, includes, parameters, NULL, diags);
}

cmb_circuit *cmb_nl_parse(const cmb_source *source, cmb_includes includes, cmb_parameters *parameters,
                          cmb_nl_unit_lines *lines, cmb_diags *diags)
{
    cmb_circuit *circuit = cmb_circuit_new();
    cmb_nl_parser p = new_parser(circuit, diags);
    char resolved[PATH_MAX];
    const char *real_path = includes == CMB_INCLUDE_FILES ? realpath(source->name, resolved) : NULL;
    cmb_nl_file file = {.source = *source,
                        .identity = real_path ? real_path : "",
                        .from_disk = includes == CMB_INCLUDE_FILES};

    p.parameters = parameters;
    p.unit_lines = lines;
    cmb_nl_read_file(&p, &file);
    if (p.error_count == 0)
        cmb_nl_check_states(&p, source->name);
    if (p.error_count == 0) {
        cmb_nl_spread_instances(&p, 0, 0);
        cmb_nl_finish_units(&p);
        cmb_cell_finish(circuit);
    } else {
        cmb_circuit_free(circuit);
        circuit = NULL;
    }
    free_parser(&p);
    return circuit;
}

/* Lets a wire selection name the unit's inputs, in full or as they are called inside their module. */
static void name_inputs(cmb_nl_parser *p, const cmb_unit *unit)
{
    cmb_text name = {0};

    for (int i = 0; i < 4; i++) {
        cmb_port port = {unit->in[i % 2].wire, 0, 0};

        if (port.wire == CMB_NONE)
            continue;
        cmb_text_clear(&name);
        cmb_wire_put_name(&name, p->circuit, port.wire);
        const char *dot = strrchr(name.items, '.'), *spelling = i >= 2 && dot ? dot + 1 : name.items;

        if (cmb_index_add(&p->wire_names, spelling, strlen(spelling)) == p->wires.count)
            CMB_PUSH(p->wires, port);
    }
    cmb_text_free(&name);
}

const cmb_settings *cmb_netlist_parse_formula(cmb_circuit *circuit, const cmb_unit *unit,
                                              const cmb_source *source, cmb_diags *diags)
{
    static const cmb_unit unconnected = {.in = {{CMB_NONE, 0, 0}, {CMB_NONE, 0, 0}}};
    cmb_nl_parser p = new_parser(circuit, diags);
    cmb_nl_file file = {.source = *source};
    cmb_nl_formula formula = {0};

    CMB_PUSH(p.files, &file);
    if (cmb_tokens_read(&file.tokens, source, diags)) {
        unit = unit ? unit : &unconnected;
        p.at = (cmb_nl_place){&file, file.tokens.list.items};
        name_inputs(&p, unit);
        formula = cmb_nl_formula_of(&p, unit);
        while (p.at.token->kind == CMB_TOKEN_LINE_END)
            p.at.token++;
        if (p.at.token->kind != CMB_TOKEN_FILE_END)
            cmb_nl_expected(&p, "the end of the formula");
        cmb_nl_check_formula(&p, file.tokens.list.items, &formula);
    }
    free_parser(&p);
    return p.failed ? NULL : formula.settings;
}

const cmb_source *cmb_library_find(const char *name)
{
    size_t length = strlen(name);

    for (int bare = 0; bare < 2; bare++) {
        for (const cmb_source *file = cmb_embedded_netlists; file->name; file++) {
            const char *slash = strrchr(file->name, '/'), *path = bare && slash ? slash + 1 : file->name;

            if (strncmp(path, name, length) == 0 && (!path[length] || strcmp(path + length, ".net") == 0))
                return file;
        }
    }
    return NULL;
}
