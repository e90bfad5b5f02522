/* combsim draw: a circuit's wiring diagram. */
#include "cli/cli.h"
#include "view/graphviz.h"

static cli_status draw(cmb_workspace *workspace, cli_args *args)
{
    bool with_values = workspace->sim && !cli_value(args, "layout");
    int64_t ticks = 0;

    if (!cmb_workspace_duration(workspace, &args->options, &ticks, &args->diags) ||
        (with_values && ticks > 0 && !cmb_workspace_check_drawing(workspace, &args->options, &args->diags)))
        return CLI_BAD_INPUT;
    cli_status status = with_values ? cli_status_of(cli_run(workspace, args, ticks, NULL)) : CLI_DONE;

    if (status == CLI_DONE && !cmb_workspace_draw(workspace, &args->options, with_values, &args->diags))
        return CLI_BAD_INPUT;
    return status;
}

static cli_status run(cli_args *args)
{
    const char *path = cli_required(args, "output"), *meant;
    cmb_setup setup = {
        .circuit = cli_operand(args), .purpose = CMB_FOR_READING, .last_step = cli_last_step(args, 0)};
    const cmb_option *const about_values[] = {cmb_duration_options, cmb_setup_options, NULL};
    cmb_graph_format format;

    if (!path || !cmb_graph_format_of(path, &format, &args->diags))
        return CLI_BAD_INPUT;
    CMB_EACH (const cmb_given, given, args->options.given) {
        if (cmb_given_is(given, "cell") || cmb_given_is(given, "sheet") ||
            cmb_option_find(about_values, given->option->name, &meant))
            setup.purpose = CMB_FOR_RUNNING;
    }
    if (cli_value(args, "sheet")) {
        setup.history = CMB_HISTORY_ALWAYS;
        setup.last_step = 0;
    }
    if (cli_value(args, "layout"))
        setup.purpose = CMB_FOR_BUILDING;
    return cli_work(args, setup, draw);
}

const cli_command cli_command_draw = {
    .name = "draw",
    .operands = "CIRCUIT -o FILE",
    .summary = "draw a wiring diagram",
    .details = "With --ticks, --gens, --cell, a pattern or a script the circuit is run, and the diagram "
               "shows its values.",
    .example = "combsim draw life -o life.svg",
    .most_operands = 1,
    .options = {cmb_draw_options, cmb_duration_options, CLI_SETUP},
    .run = run,
};
