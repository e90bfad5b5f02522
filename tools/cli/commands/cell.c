/* combsim cell */
#include "base/output.h"
#include "cli/cli.h"
#include "console/console.h"

static cli_status run(cli_args *args)
{
    const char *path = cli_value(args, "output");
    cmb_text netlist = {0}, cost = {0};
    cmb_host host = {.console = &cmb_game_console, .interrupt = &cli_interrupted};
    bool written =
        cmb_generate_cell(cli_operand(args), &args->options, &host, &netlist, &cost, &args->diags) &&
        cmb_write_file(path ? path : "-", netlist.items, netlist.count, &args->diags);

    if (written)
        fputs(cost.items, stderr);
    cmb_text_free(&netlist);
    cmb_text_free(&cost);
    return written ? CLI_DONE : CLI_BAD_INPUT;
}

const cli_command cli_command_cell = {
    .name = "cell",
    .operands = "RULE [-o FILE]",
    .summary = "write the netlist of a cell that plays a rule",
    .details =
        "RULE is Life-like (B36/S23, B2/S34H), in Hensel's notation (B2-a/S12), Generations (B2/S/C3),\n"
        "MAP..., W110, Larger than Life (R5,C0,M1,S34..58,B34..45,NM), WireWorld, an ant (ant:RL), or the\n"
        "name or path of a .rule or .lua file. The cost in combinators and ticks goes to standard error.",
    .example = "combsim cell B36/S23 --game 1.1 -o highlife.net",
    .fewest_operands = 1,
    .most_operands = 1,
    .options = {cmb_generate_options},
    .run = run,
};
