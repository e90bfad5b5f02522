/* combsim cell */
#include "base/output.h"
#include "cli/cli.h"

static cli_status run(cli_args *args)
{
    const char *path = cli_value(args, "output");
    cmb_text netlist = {0}, cost = {0};
    bool written = cmb_generate_cell(cli_operand(args), &args->options, &netlist, &cost, &args->diags) &&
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
        "RULE is Life-like (B36/S23, B2/S34H, B13/S012V), Generations (B2/S/C3), WireWorld, or an ant\n"
        "(ant:RL, ant:R2,U>0). The cost in combinators and ticks goes to standard error.",
    .example = "combsim cell B36/S23 --game 1.1 -o highlife.net",
    .fewest_operands = 1,
    .most_operands = 1,
    .options = {cmb_generate_options},
    .run = run,
};
