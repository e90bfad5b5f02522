/* combsim cell */
#include "base/output.h"
#include "cli/cli.h"
#include "console/console.h"
#include "workspace/lift.h"

static bool make_cell(cli_args *args, cmb_text *netlist, cmb_text *report)
{
    cmb_host host = {.console = &cmb_game_console, .interrupt = &cli_interrupted};
    const char *rule = cli_operand(args);

    if (!rule == !cli_value(args, "from"))
        return cmb_fail(&args->diags, "give either a RULE or --from BLUEPRINT");
    for (const cmb_option *option = cmb_lift_options; rule && option->name; option++) {
        if (cli_value(args, option->name))
            return cmb_fail(&args->diags, "--%s needs --from", option->name);
    }
    return rule ? cmb_generate_cell(rule, &args->options, &host, netlist, report, &args->diags)
                : cmb_lift_cell(NULL, &args->options, &host, netlist, report, &args->diags);
}

static cli_status run(cli_args *args)
{
    const char *path = cli_value(args, "output");
    cmb_text netlist = {0}, cost = {0};
    bool written = (!path || cmb_output_check(path, &args->diags)) && make_cell(args, &netlist, &cost) &&
                   cmb_write_file(path ? path : "-", netlist.items, netlist.count, &args->diags);

    if (written)
        fputs(cost.items, stderr);
    cmb_text_free(&netlist);
    cmb_text_free(&cost);
    return written ? CLI_DONE : CLI_BAD_INPUT;
}

const cli_command cli_command_cell = {
    .name = "cell",
    .operands = "RULE | --from BLUEPRINT [-o FILE]",
    .summary = "write the netlist of a cell, for a rule or from a blueprint",
    .details =
        "RULE is Life-like (B36/S23, B2/S34H), in Hensel's notation (B2-a/S12), Generations (B2/S/C3),\n"
        "MAP..., W110, Larger than Life (R5,C0,M1,S34..58,B34..45,NM), WireWorld, an ant (ant:RL), or the\n"
        "name or path of a .rule or .lua file. The cost in combinators and ticks goes to standard error.\n"
        "--from finds the cells that a blueprint repeats, their state and their period.",
    .example = "combsim cell B36/S23 --game 1.1 -o highlife.net",
    .most_operands = 1,
    .options = {cmb_generate_options, cmb_lift_options},
    .run = run,
};
