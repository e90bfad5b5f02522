/* From a circuit, through its schematic and DOT, to a picture. */
#include "view/diagram.h"

#include <inttypes.h>

#include "base/output.h"
#include "view/diagram/schematic.h"

static bool check_options(const cmb_circuit *circuit, const cmb_diagram_options *options, cmb_diags *diags)
{
    if (options->sim && !cmb_grid_contains(options->sim->world.grid, options->x, options->y))
        return cmb_fail(diags, "cell %" PRId64 ",%" PRId64 " is not on the %" PRId64 "x%" PRId64 " grid",
                        options->x, options->y, options->sim->world.grid.width,
                        options->sim->world.grid.height);
    if (options->depth && !options->feeds)
        return cmb_fail(diags, "--depth needs --feeds");
    if (options->neighbours && !cmb_circuit_is_cell(circuit) && cmb_circuit_largest_offset(circuit) == 0) {
        cmb_fail(diags, "--neighbours needs a circuit whose wires reach its neighbours");
        return cmb_hint(diags, "--grid and --pitch make a tile of a blueprint");
    }
    return true;
}

bool cmb_diagram_render(const cmb_circuit *circuit, const cmb_diagram_options *options,
                        cmb_graph_format format, cmb_text *out, cmb_diags *diags)
{
    bool laid_out = format != CMB_GRAPH_DOT || options->neighbours;
    cmb_schematic schematic = {0};
    cmb_graph graph = {0};
    bool ok = check_options(circuit, options, diags) &&
              cmb_schematic_build(&schematic, circuit, options, diags) &&
              (!laid_out || cmb_schematic_check_size(&schematic, diags));

    if (ok) {
        cmb_schematic_put_dot(&schematic, &graph);
        ok = cmb_graph_render(&graph, format, out, diags);
    }
    cmb_graph_free(&graph);
    cmb_schematic_free(&schematic);
    return ok;
}

bool cmb_diagram_write(const cmb_circuit *circuit, const cmb_diagram_options *options, const char *path,
                       cmb_diags *diags)
{
    cmb_graph_format format;
    cmb_text bytes = {0};
    bool ok = cmb_graph_format_of(path, &format, diags) &&
              cmb_diagram_render(circuit, options, format, &bytes, diags) &&
              cmb_write_file(path, cmb_text_string(&bytes), bytes.count, diags);

    cmb_text_free(&bytes);
    return ok;
}
