/* combsim draw: a circuit's wiring diagram. */
#include <string.h>

#include "base/limits.h"
#include "base/number.h"
#include "cli/export.h"
#include "view/diagram.h"
#include "view/floor_plan.h"

static const cmb_option options[] = {
    {"output", "FILE", "a .svg, .png, .pdf or .dot file; - is DOT on standard output"},
    {"layout", NULL, "draw the exported blueprint's floor plan, to scale"},
    {"game", "1.1|2.0|2.1", "with --layout, the game version to lay out for"},
    {"neighbours", NULL, "draw the cell among its eight neighbours"},
    {"collapse", NULL, "draw each module as one box"},
    {"open", "MODULE", "collapse all modules but this one; repeatable"},
    {"feeds", "WIRE|UNIT", "draw only what feeds this"},
    {"depth", "N", "with --feeds, go back through at most N units"},
    {"labels", "N", "draw a wire with more than N readers as labels, not lines (6)"},
    {"cell", "X,Y", "the cell whose values to show (the middle one)"},
    {"no-legend", NULL, "leave the legend out"},
    {0},
};

static bool read_options(cli_args *args, cmb_diagram_options *diagram, const char **opened)
{
    int64_t depth = 0, readers = 0;

    if (!cli_integer(args, "depth", 1, CMB_LIMIT_ENTITIES, &depth) ||
        !cli_integer(args, "labels", 1, CMB_LIMIT_ENTITIES, &readers))
        return false;
    *diagram = (cmb_diagram_options){
        .neighbours = cli_value(args, "neighbours") != NULL,
        .collapse = cli_value(args, "collapse") || cli_value(args, "open"),
        .open = {opened, 0},
        .feeds = cli_value(args, "feeds"),
        .depth = (int)depth,
        .readers = (int)readers,
        .no_legend = cli_value(args, "no-legend") != NULL,
    };
    CMB_EACH (const cli_given, given, args->options) {
        if (strcmp(given->name, "open") == 0)
            opened[diagram->open.count++] = given->value;
    }
    return true;
}

static bool wants_values(const cli_args *args)
{
    static const char *const signs[] = {"ticks", "gens", "cell", "script"};

    for (size_t i = 0; i < CMB_COUNT(signs); i++) {
        if (cli_value(args, signs[i]))
            return true;
    }
    return false;
}

static cli_status draw_with_values(cli_args *args, cmb_diagram_options *diagram, const char *path)
{
    const char *cell = cli_value(args, "cell");
    cli_session session = {0};
    cmb_outcome outcome = CMB_FAILED;
    int64_t ticks = 0, at[2] = {0};
    bool ok = (!cell || cmb_parse_integer_pair("--cell", cell, -CMB_LIMIT_COORDINATE, CMB_LIMIT_COORDINATE,
                                               at, &args->diags)) &&
              cli_session_open(&session, args, cli_circuit_operand(args)) &&
              cli_duration(args, session.sim->world.circuit, &ticks);

    if (ok)
        outcome = cli_session_run(&session, args, ticks);
    ok = outcome == CMB_RAN || outcome == CMB_STOPPED;
    if (ok) {
        diagram->sim = session.sim;
        diagram->x = cell ? at[0] : session.sim->world.grid.width / 2;
        diagram->y = cell ? at[1] : session.sim->world.grid.height / 2;
        ok = cmb_diagram_write(session.sim->world.circuit, diagram, path, &args->diags);
    }
    cli_session_close(&session);
    if (outcome == CMB_INTERRUPTED)
        return CLI_INTERRUPTED;
    return ok ? CLI_DONE : CLI_BAD_INPUT;
}

static cli_status draw_circuit(cli_args *args, const cmb_diagram_options *diagram, const char *path)
{
    cmb_circuit *circuit = cli_load_circuit(args, cli_circuit_operand(args));
    bool ok = circuit && cmb_diagram_write(circuit, diagram, path, &args->diags);

    cmb_circuit_free(circuit);
    return ok ? CLI_DONE : CLI_BAD_INPUT;
}

static cli_status draw_layout(cli_args *args, const char *path)
{
    cli_session session = {0};
    cmb_export_options wanted;
    cmb_graph graph = {0};
    bool ok = cli_export_open(&session, &wanted, args) &&
              cmb_floor_plan_draw(session.sim, &wanted, &graph, &args->diags) &&
              cmb_graph_write(&graph, path, &args->diags);

    cmb_graph_free(&graph);
    cli_session_close(&session);
    return ok ? CLI_DONE : CLI_BAD_INPUT;
}

static cli_status draw(cli_args *args)
{
    const char **opened = cmb_alloc(args->options.count + 1, sizeof *opened);
    const char *path = cli_required(args, "output");
    cli_status status = CLI_BAD_INPUT;
    cmb_diagram_options diagram;
    cmb_graph_format format;

    if (path && cmb_graph_format_of(path, &format, &args->diags) && read_options(args, &diagram, opened))
        status = cli_value(args, "layout") ? draw_layout(args, path)
                 : wants_values(args)      ? draw_with_values(args, &diagram, path)
                                           : draw_circuit(args, &diagram, path);
    free(opened);
    return status;
}

const cli_command cli_command_draw = {
    .name = "draw",
    .operands = "CIRCUIT -o FILE",
    .summary = "draw a wiring diagram",
    .details =
        "With --ticks, --gens, --cell or --script the circuit is run, and the diagram shows its values.",
    .example = "combsim draw life -o life.svg",
    .most_operands = 1,
    .groups = CLI_SETUP | CLI_DURATION,
    .options = options,
    .run = draw,
};
