/* combsim diff */
#include "debug/diff.h"

#include "cli/cli.h"

static const cmb_option options[] = {
    CMB_OPTION("probe", "WIRE", "compare only this wire", .traits = CMB_OPTION_REPEATS),
    CMB_OPTION("boards", NULL, "compare two cells by their boards alone, after each generation"),
    CMB_OPTION("pick", "ENTRY", "one blueprint of both books, or if given twice, of each",
               .traits = CMB_OPTION_REPEATS),
    {0},
};

static cli_status compare(cmb_workspace *sides[2], cli_args *args, const char *const names[2])
{
    cmb_sim *sims[] = {sides[0]->sim, sides[1]->sim};
    int64_t ticks = CMB_COMPARED_TICKS;
    cmb_probes only = {0};
    cmb_difference difference;
    cmb_text verdict = {0};

    cli_catch_interrupt();
    bool compared =
        cmb_workspace_duration(sides[0], &args->options, &ticks, &args->diags) &&
        cmb_workspace_probes(sides[0], &args->options, &only, &args->diags) &&
        cmb_diff(sims, ticks, &only, cli_value(args, "boards") != NULL, &difference, &args->diags);

    cli_release_interrupt();
    free(only.items);
    if (!compared)
        return cli_interrupted ? CLI_INTERRUPTED : CLI_BAD_INPUT;
    cmb_difference_put_text(&verdict, &difference, sims, names);
    fputs(verdict.items, stdout);
    cmb_text_free(&verdict);
    return difference.found ? CLI_CHECK_FAILED : CLI_DONE;
}

static cli_status run(cli_args *args)
{
    cmb_given *picks[2] = {NULL};
    cmb_workspace *sides[2] = {NULL};
    const char *names[2], *entries[2] = {NULL};
    size_t count = 0;

    CMB_EACH (cmb_given, given, args->options.given) {
        if (!cmb_given_is(given, "pick"))
            continue;
        if (count == 2) {
            cmb_fail(&args->diags, "--pick is given three times, and there are two circuits");
            return CLI_BAD_INPUT;
        }
        entries[count] = given->value;
        picks[count++] = given;
    }
    for (int side = 0; side < 2 && (side == 0 || sides[0]); side++) {
        char *name =
            cmb_format(count == 2 ? "%s, entry %s" : "%s", args->operands.items[side], entries[side]);

        if (count == 2) /* the set-up takes the last */
            picks[1]->value = entries[side];
        names[side] = cmb_arena_strdup(&args->options.arena, name);
        free(name);
        sides[side] = cli_open(args, (cmb_setup){.circuit = args->operands.items[side],
                                                 .last_step = cli_last_step(args, CMB_COMPARED_TICKS)});
    }
    cli_status status = sides[1] ? compare(sides, args, names) : CLI_BAD_INPUT;

    cmb_workspace_close(sides[0]);
    cmb_workspace_close(sides[1]);
    return status;
}

const cli_command cli_command_diff = {
    .name = "diff",
    .operands = "CIRCUIT CIRCUIT [OPTION...]",
    .summary = "find the first tick at which two circuits differ",
    .details =
        "Sets both circuits up alike and runs them side by side, by default for 1,000 ticks. Netlists' wires "
        "are paired by name and blueprints' by position and wiring. Cells with different periods are "
        "compared by "
        "their boards. The exit status is 1 if they differ.",
    .example = "combsim diff life life --soup 0.3 --gens 20",
    .fewest_operands = 2,
    .most_operands = 2,
    .options = {options, cmb_duration_options, CLI_SETUP},
    .run = run,
};
