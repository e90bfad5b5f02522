/* combsim why */

#include <stdio.h>

#include "cli/session.h"
#include "run/history.h"
#include "view/why.h"

enum { DEEPEST = 200 };

static bool show(const cmb_why *why, const cmb_world *world, cli_args *args)
{
    const char *path = cli_value(args, "output");
    cmb_graph graph = {0};
    cmb_text text = {0};

    if (path)
        cmb_why_draw(&graph, why, world);
    else
        cmb_why_put_text(&text, why, world);
    bool shown = !path || cmb_graph_write(&graph, path, &args->diags);

    fputs(cmb_text_string(&text), stdout);
    cmb_graph_free(&graph);
    cmb_text_free(&text);
    return shown;
}

static cli_status explain(cli_session *session, cli_args *args)
{
    cmb_sim *sim = session->sim;
    int64_t ticks = cli_default_ticks(sim->world.circuit), depth = 0;
    cmb_why why = {0};
    cmb_probe probe;

    if (!cli_duration(args, sim->world.circuit, &ticks) || !cli_integer(args, "depth", 1, DEEPEST, &depth) ||
        !cmb_probe_parse(&sim->world, args->operands.items[args->operands.count - 1], &probe, &args->diags))
        return CLI_BAD_INPUT;
    cmb_sim_keep_history(sim, 0);
    cmb_outcome outcome = cli_session_run(session, args, ticks);

    if (outcome > CMB_STOPPED)
        return outcome == CMB_INTERRUPTED ? CLI_INTERRUPTED : CLI_BAD_INPUT;
    bool shown = cmb_why_explain(&why, sim, probe, (int)depth, &args->diags) && show(&why, &sim->world, args);

    free(why.items);
    return shown ? CLI_DONE : CLI_BAD_INPUT;
}

static cli_status why(cli_args *args)
{
    return cli_with_session(args, args->operands.count > 1 ? args->operands.items[0] : NULL, explain);
}

const cli_command cli_command_why = {
    .name = "why",
    .operands = "[CIRCUIT] WIRE[@X,Y][:SIGNAL] [OPTION...]",
    .summary = "explain a wire's value",
    .details =
        "Runs a circuit, then splits a wire's value by the units that drive it and follows their inputs back "
        "through earlier ticks. WIRE is a wire's name, or a unit's name or number and then .red, .green or "
        ".out. X,Y is its tile on a grid.",
    .example = "combsim why life state@2,1:A --grid 5x5 --pattern blinker --gens 1",
    .fewest_operands = 1,
    .most_operands = 2,
    .groups = CLI_SETUP | CLI_DURATION,
    .options =
        (const cmb_option[]){
            {"depth", "N", "how many units to follow back (a cell's period, else 6)"},
            {"output", "FILE", "draw the tree instead: .dot, .svg, .png or .pdf"},
            {0},
        },
    .run = why,
};
