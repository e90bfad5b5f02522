/* combsim why */
#include "cli/cli.h"

static cli_status explain(cmb_workspace *workspace, cli_args *args)
{
    const char *wire = args->operands.items[args->operands.count - 1];
    int64_t ticks = CMB_USUAL_STEPS * cmb_workspace_period(workspace);
    cmb_text text = {0};
    cmb_why why = {0};
    cmb_probe probe;

    if (!cmb_workspace_duration(workspace, &args->options, &ticks, &args->diags) ||
        !cmb_probe_parse(&workspace->sim->world, wire, &probe, &args->diags))
        return CLI_BAD_INPUT;
    cli_status status = cli_status_of(cli_run(workspace, args, ticks, NULL));

    if (status == CLI_DONE && !cmb_workspace_why(workspace, probe, &args->options, &why,
                                                 cli_value(args, "output") ? NULL : &text, &args->diags))
        status = CLI_BAD_INPUT;
    fputs(cmb_text_string(&text), stdout);
    cmb_text_free(&text);
    free(why.items);
    return status;
}

static cli_status run(cli_args *args)
{
    if (!cmb_check_why_options(&args->options, &args->diags))
        return CLI_BAD_INPUT;
    return cli_work(args,
                    (cmb_setup){.circuit = args->operands.count > 1 ? cli_operand(args) : NULL,
                                .history = CMB_HISTORY_ALWAYS,
                                .last_step = cli_last_step(args, CMB_USUAL_STEPS)},
                    explain);
}

const cli_command cli_command_why = {
    .name = "why",
    .operands = "[CIRCUIT] WIRE[@X,Y][:SIGNAL] [OPTION...]",
    .summary = "explain a wire's value",
    .details =
        "Runs a circuit, then splits a wire's value by the units that drive it and follows their inputs back "
        "through earlier ticks. WIRE is a wire's name, or a unit's name or number and then .red, .green or "
        ".out. X,Y is its tile on a grid. A state's name, as in alive@X,Y, stands for the "
        "wire and signal of that cell of the board.",
    .example = "combsim why life state@2,1:A --grid 5x5 --pattern blinker --gens 1",
    .fewest_operands = 1,
    .most_operands = 2,
    .options = {cmb_why_options, cmb_duration_options, CLI_SETUP},
    .run = run,
};
