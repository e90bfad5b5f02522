/* combsim search */
#include <unistd.h>

#include "base/output.h"
#include "cli/cli.h"
#include "console/console.h"
#include "workspace/cell_search.h"
#include "workspace/rules.h"

static const cmb_option options[] = {
    CMB_OPTION("from", "CELL", "a cell to beat and to trim, whose rule and game are the defaults"),
    {0},
};

static void show_progress(void *context, const char *line)
{
    (void)context;
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\r\033[K%s", line);
}

/* The report goes to standard output, unless the netlist does. */
static cli_status search(cmb_workspace *start, cli_args *args)
{
    const char *path = cli_value(args, "output") ? cli_value(args, "output") : "-";
    cmb_host host = {.console = &cmb_game_console, .interrupt = &cli_interrupted};
    cmb_rule_finder rules =
        start && !cli_operand(args) ? start->rules : cmb_host_rule_finder(&host, &args->options);
    cmb_search_result result = {0};

    if (!cmb_output_check(path, &args->diags))
        return CLI_BAD_INPUT;
    cli_catch_interrupt();
    bool answered = cmb_search_cell(cli_operand(args), start ? start->circuit : NULL, &args->options,
                                    (cmb_search_watch){&cli_interrupted, show_progress, .rules = &rules},
                                    &result, &args->diags);

    cli_release_interrupt();
    show_progress(NULL, "");
    if (result.found)
        answered = cmb_write_file(path, result.netlist.items, result.netlist.count, &args->diags);
    fputs(cmb_text_string(&result.report), cmb_path_is_standard(path) ? stderr : stdout);
    cmb_search_result_free(&result);
    return !answered            ? CLI_BAD_INPUT
           : result.interrupted ? CLI_INTERRUPTED
           : result.found       ? CLI_DONE
                                : CLI_CHECK_FAILED;
}

static cli_status run(cli_args *args)
{
    const char *from = cli_value(args, "from"), *rule = cli_operand(args);

    if (rule && cmb_path_has_extension(rule, ".net")) {
        cmb_fail(&args->diags, "%s is a netlist, and not a rule", rule);
        cmb_hint(&args->diags, "start from a cell with --from");
        return CLI_BAD_INPUT;
    }
    return from ? cli_work(args, (cmb_setup){.circuit = from, .purpose = CMB_FOR_READING}, search)
                : search(NULL, args);
}

const cli_command cli_command_search = {
    .name = "search",
    .operands = "[RULE] [--from CELL] [--game GAME] [--period N] [-o FILE]",
    .summary = "find the smallest cell that plays a rule",
    .details = "Looks for the fewest combinators, and then the fewest ticks, and proves what it writes. It "
               "says which\n"
               "family of designs it has exhausted. Ctrl-C keeps the best so far. The exit status is 1 if it "
               "finds none.",
    .example = "combsim search B3/S23 --game 0.12 -o small.net",
    .most_operands = 1,
    .options = {options, cmb_search_options},
    .run = run,
};
