/* combsim analyze */
#include <inttypes.h>

#include "cli/cli.h"

static void print_analysis(const cmb_workspace *workspace, const cmb_analysis *analysis)
{
    const char *message = cmb_workspace_stop_message(workspace);
    cmb_text text = {0};

    if (analysis->fate || !workspace->sim->stopped) {
        cmb_analysis_describe(&text, analysis);
        cmb_text_putc(&text, '\n');
    }
    if (workspace->sim->stopped) {
        cmb_text_printf(&text, "stopped: at generation %" PRId64 ", ", analysis->generation);
        cmb_text_put_printable(&text, message, strlen(message));
        cmb_text_putc(&text, '\n');
    }
    fputs(text.items, stdout);
    cmb_text_free(&text);
}

static cli_status analyze(cmb_workspace *workspace, cli_args *args)
{
    int64_t ticks = CMB_WATCHED_GENERATIONS * cmb_workspace_period(workspace);
    cmb_grid grid = cmb_world_board(&workspace->sim->world);
    cmb_analysis analysis;

    if (!cmb_require_cell(workspace->circuit, "analyze", &args->diags) ||
        !cmb_workspace_duration(workspace, &args->options, &ticks, &args->diags))
        return CLI_BAD_INPUT;
    cmb_outcome outcome = cli_run(workspace, args, ticks, &analysis);

    if (outcome == CMB_FAILED)
        return CLI_BAD_INPUT;
    print_analysis(workspace, &analysis);
    fflush(stdout);
    if (analysis.first_at_edge >= 0)
        cmb_note(&args->diags,
                 "the pattern meets the dead edge of its %" PRId64 " x %" PRId64
                 " board at generation %" PRId64 ", so on a larger one it may fare otherwise",
                 grid.width, grid.height, analysis.first_at_edge);
    return cli_status_of(outcome);
}

static cli_status run(cli_args *args)
{
    return cli_work(args, (cmb_setup){.circuit = cli_operand(args)}, analyze);
}

const cli_command cli_command_analyze = {
    .name = "analyze",
    .operands = "[CIRCUIT] --pattern FILE [OPTION...]",
    .summary = "tell a pattern's period and motion",
    .details =
        "Runs the cell until the pattern dies, settles, oscillates, flies, or as an ant builds a highway,\n"
        "and says when that began. On the endless plane it also knows a gun.\n"
        "It gives up after --gens generations (100000).",
    .example = "combsim analyze --pattern glider",
    .most_operands = 1,
    .options = {cmb_duration_options, CLI_SETUP},
    .run = run,
};
