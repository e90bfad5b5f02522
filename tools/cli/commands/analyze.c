/* combsim analyze */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cli/session.h"

static void print_analysis(const cmb_sim *sim, const cmb_analysis *analysis)
{
    cmb_text text = {0};

    if (analysis->fate || !sim->stopped) {
        cmb_analysis_describe(&text, analysis);
        cmb_text_putc(&text, '\n');
    }
    if (sim->stopped) {
        const char *message = sim->stopped->message ? sim->stopped->message : "a stop condition holds";

        cmb_text_printf(&text, "stopped: at generation %" PRId64 ", ", analysis->generation);
        cmb_text_put_printable(&text, message, strlen(message));
        cmb_text_putc(&text, '\n');
    }
    fputs(text.items, stdout);
    cmb_text_free(&text);
}

static cli_status analyze(cli_session *session, cli_args *args)
{
    const cmb_analysis *analysis = &session->analysis;
    const cmb_circuit *circuit = session->sim->world.circuit;
    int64_t ticks = (int64_t)CLI_WATCHED_GENERATIONS * circuit->cell.period;

    if (!cmb_require_cell(circuit, "analyze", &args->diags) || !cli_duration(args, circuit, &ticks))
        return CLI_BAD_INPUT;
    session->seeks_fate = true;
    cmb_outcome outcome = cli_session_run(session, args, ticks);

    if (outcome == CMB_FAILED)
        return CLI_BAD_INPUT;
    print_analysis(session->sim, analysis);
    fflush(stdout);
    if (analysis->first_at_edge >= 0)
        cmb_note(&args->diags,
                 "the pattern meets the dead edge of its %" PRId64 " x %" PRId64
                 " board at generation %" PRId64 ", so on a larger one it may fare otherwise",
                 session->sim->world.grid.width, session->sim->world.grid.height, analysis->first_at_edge);
    return outcome == CMB_INTERRUPTED ? CLI_INTERRUPTED : CLI_DONE;
}

static cli_status run(cli_args *args)
{
    return cli_with_session(args, cli_circuit_operand(args), analyze);
}

const cli_command cli_command_analyze = {
    .name = "analyze",
    .operands = "[CIRCUIT] --pattern FILE [OPTION...]",
    .summary = "tell a pattern's period and motion",
    .details =
        "Runs the cell until the pattern dies, settles, oscillates, flies, or as an ant builds a highway,\n"
        "and says when that began. With --edge open it also knows a gun.\n"
        "It gives up after --gens generations (100000).",
    .example = "combsim analyze --pattern glider",
    .most_operands = 1,
    .groups = CLI_SETUP | CLI_DURATION,
    .run = run,
};
