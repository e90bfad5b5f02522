/* combsim find: units and wires by name, description or signal. */
#include "cli/cli.h"
#include "view/mentions.h"

static cli_status find(cmb_workspace *workspace, cli_args *args)
{
    cmb_mentions matches = {0};
    cmb_text text = {0};

    cmb_find_mentions(workspace->circuit, args->operands.items[1], &matches);
    cmb_mentions_put_text(&text, workspace->circuit, &matches);
    fputs(cmb_text_string(&text), stdout);
    if (matches.count == 0)
        cmb_note(&args->diags, "no name, description or signal matches '%s'", args->operands.items[1]);
    cmb_text_free(&text);
    free(matches.items);
    return matches.count ? CLI_DONE : CLI_CHECK_FAILED;
}

static cli_status run(cli_args *args)
{
    return cli_work(args, (cmb_setup){.circuit = cli_operand(args), .purpose = CMB_FOR_READING}, find);
}

const cli_command cli_command_find = {
    .name = "find",
    .operands = "CIRCUIT TEXT",
    .summary = "search by name, description or signal",
    .details =
        "Lists the units and wires that match, with the box of `draw --collapse` that each unit is in. "
        "The exit status is 1 if there are none.",
    .example = "combsim find cpu decode",
    .fewest_operands = 2,
    .most_operands = 2,
    .options = {cmb_circuit_options},
    .run = run,
};
