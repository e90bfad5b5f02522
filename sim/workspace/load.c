#include "workspace/load.h"

#include <string.h>
#include <sys/stat.h>

#include "base/output.h"
#include "base/source.h"
#include "read/blueprint.h"
#include "read/blueprint/machine.h"
#include "read/pattern.h"

static void suggest_library_name(const char *name, cmb_diags *diags)
{
    cmb_suggestion suggestion = {.typed = name};
    cmb_arena names = {0};

    for (const cmb_source *file = cmb_embedded_netlists; file->name; file++) {
        const char *slash = strrchr(file->name, '/'), *bare = slash ? slash + 1 : file->name;

        cmb_suggestion_offer(&suggestion, cmb_arena_strndup(&names, bare, strlen(bare) - strlen(".net")));
    }
    if (suggestion.best)
        cmb_hint(diags, "did you mean the library's '%s'?", suggestion.best);
    cmb_arena_free(&names);
}

static bool names_file(const char *name)
{
    struct stat status;

    return cmb_path_is_standard(name) || (stat(name, &status) == 0 && !S_ISDIR(status.st_mode));
}

bool cmb_circuit_exists(const char *name)
{
    return names_file(name) || cmb_library_find(name) || cmb_classic_find(name);
}

bool cmb_circuit_source(cmb_source *source, const char *name, cmb_diags *diags)
{
    bool is_file = names_file(name);
    const cmb_source *built_in = is_file ? NULL : cmb_library_find(name);
    const cmb_classic *classic = is_file ? NULL : cmb_classic_find(name);

    if (built_in)
        return cmb_source_decode(source, built_in->name, built_in->text, built_in->size, diags);
    if (classic)
        return cmb_source_decode(source, classic->name, classic->rle, strlen(classic->rle), diags);
    if (cmb_source_read(source, name, diags))
        return true;
    if (!is_file)
        suggest_library_name(name, diags);
    return false;
}

static cmb_circuit *parse(const cmb_source *source, cmb_includes includes, const char *pick,
                          cmb_parameters *parameters, cmb_diags *diags)
{
    if (source->text[strspn(source->text, " \t\r\n")] == '\0') {
        cmb_fail(diags, "%s is empty, or is not text", source->name);
        return NULL;
    }
    if (cmb_blueprint_detect(source))
        return cmb_blueprint_load(source, pick, diags);
    if (pick) {
        cmb_fail(diags, "--pick chooses from a blueprint book, and %s is a netlist", source->name);
        return NULL;
    }
    cmb_behavior_reader reader = {.circuit = cmb_netlist_parse_with(source, includes, parameters, diags)};

    /* Not in the parser, since a snapshot's netlist must keep the kinds for which its state was saved. */
    for (size_t i = 0; reader.circuit && !reader.circuit->stimuli.count && i < reader.circuit->units.count;
         i++)
        cmb_unit_to_machine(&reader, &reader.circuit->units.items[i]);
    cmb_behavior_reader_free(&reader);
    return reader.circuit;
}

cmb_circuit *cmb_circuit_parse(const cmb_source *source, cmb_includes includes, const char *pick,
                               cmb_parameters *parameters, cmb_diags *diags)
{
    cmb_circuit *circuit = parse(source, includes, pick, parameters, diags);

    if (!circuit || cmb_parameters_fill(parameters, circuit, diags))
        return circuit;
    cmb_circuit_free(circuit);
    return NULL;
}
