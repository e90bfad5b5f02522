/* combsim diff */
#include "debug/diff.h"

#include <stdio.h>

#include "cli/session.h"

enum { DEFAULT_TICKS = 1000 };

static cli_status compare(cmb_sim *sims[2], cli_args *args)
{
    int64_t ticks = DEFAULT_TICKS;
    cmb_probes only = {0};
    cmb_difference difference;
    cmb_text verdict = {0};

    cli_catch_interrupt();
    bool compared = cli_duration(args, sims[0]->world.circuit, &ticks) &&
                    cli_probes(args, &sims[0]->world, &only) &&
                    cmb_diff(sims, ticks, &only, &difference, &args->diags);

    cli_release_interrupt();
    free(only.items);
    if (!compared)
        return cli_interrupted ? CLI_INTERRUPTED : CLI_BAD_INPUT;
    cmb_difference_put_text(&verdict, &difference, sims, args->operands.items);
    fputs(verdict.items, stdout);
    cmb_text_free(&verdict);
    return difference.found ? CLI_CHECK_FAILED : CLI_DONE;
}

static cli_status diff(cli_args *args)
{
    cli_session sessions[2] = {{0}};
    cli_status status = CLI_BAD_INPUT;

    if (cli_session_open(&sessions[0], args, args->operands.items[0]) &&
        cli_session_open(&sessions[1], args, args->operands.items[1]))
        status = compare((cmb_sim *[]){sessions[0].sim, sessions[1].sim}, args);
    cli_session_close(&sessions[0]);
    cli_session_close(&sessions[1]);
    return status;
}

const cli_command cli_command_diff = {
    .name = "diff",
    .operands = "CIRCUIT CIRCUIT [OPTION...]",
    .summary = "find the first tick at which two circuits differ",
    .details =
        "Sets both circuits up alike and runs them side by side, by default for 1,000 ticks. Netlists' wires "
        "are paired by name and blueprints' by entity number. Cells with different periods are compared by "
        "their boards. The exit status is 1 if they differ.",
    .example = "combsim diff life life --soup 0.3 --gens 20",
    .fewest_operands = 2,
    .most_operands = 2,
    .groups = CLI_SETUP | CLI_DURATION,
    .options =
        (const cmb_option[]){
            {"probe", "WIRE", "compare only this wire; repeatable"},
            {0},
        },
    .run = diff,
};
