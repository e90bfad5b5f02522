/* combsim verify */
#include "cli/cli.h"

/* The report goes to standard output, and the counterexample after it or to its own file. */
static cli_status verify(cmb_workspace *workspace, cli_args *args)
{
    const char *path = cli_value(args, "output");
    cmb_verification result = {0};
    bool answered = cmb_workspace_verify(workspace, &args->options, &result, &args->diags);

    fputs(cmb_text_string(&result.report), path && strcmp(path, "-") == 0 ? stderr : stdout);
    if (result.counterexample.count)
        answered = cmb_workspace_write(workspace, path ? path : "-", &result.counterexample, &args->diags);
    cmb_text_free(&result.report);
    cmb_text_free(&result.counterexample);
    return !answered ? CLI_BAD_INPUT : result.verdict == CMB_PROVED ? CLI_DONE : CLI_CHECK_FAILED;
}

static cli_status run(cli_args *args)
{
    return cli_work(args,
                    (cmb_setup){.circuit = cli_operand(args), .purpose = CMB_FOR_READING, .tests_rule = true},
                    verify);
}

const cli_command cli_command_verify = {
    .name = "verify",
    .operands = "[CIRCUIT] [--rule RULE] [--edge EDGE]",
    .summary = "prove that a cell plays a rule",
    .details =
        "Proves it for every pattern, board and generation, or gives the smallest pattern that it can\n"
        "find on which the cell goes wrong. With no rule given or declared, it first finds the one that\n"
        "the cell seems to play. The exit status is 0 only for a proof.",
    .example = "combsim verify life --rule B3/S23",
    .most_operands = 1,
    .options = {cmb_verify_options},
    .run = run,
};
