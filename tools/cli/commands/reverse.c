/* combsim reverse */
#include <inttypes.h>

#include "cli/cli.h"
#include "read/pattern.h"

static const cmb_option options[] = {
    CMB_OPTION("pattern", "FILE", "the board to be reached: a pattern file, or a classic's name"),
    CMB_OPTION("grid", "WxH", "the board (the endless plane)"),
    CMB_OPTION("edge", "dead|wrap", "nothing beyond the border, or a torus"),
    CMB_OPTION("at", "X,Y", "the pattern's top-left cell, from 0 (centred on a grid)"),
    CMB_OPTION("print", "WHAT", "the predecessor's format: rle, macrocell or board (by the file's name)"),
    CMB_OPTION("output", "FILE", "where to write it (standard output)", .traits = CMB_OPTION_WRITES),
    {0},
};

static cli_status tell(const cmb_workspace *workspace, cli_args *args, const cmb_predecessor *found,
                       cmb_pattern_format format)
{
    const char *path = cli_value(args, "output");
    cmb_text text = {0};

    if (found->answer == CMB_IMPOSSIBLE)
        printf("no predecessor: proved that none exists within the %" PRId64 " x %" PRId64 " box\n",
               found->box.width, found->box.height);
    if (found->answer == CMB_UNKNOWN)
        puts("undecided: the solver ran out of time or space; try a smaller box, or more --seconds");
    if (found->answer != CMB_POSSIBLE)
        return CLI_CHECK_FAILED;
    cmb_pattern_write(&text, format, &found->cells, cmb_world_board(&workspace->sim->world), &found->rule);
    bool written = cmb_workspace_write(workspace, path ? path : "-", &text, &args->diags);

    cmb_text_free(&text);
    if (written)
        fprintf(stderr,
                "found a predecessor with population %" PRIu64 ", and checked it by running the circuit\n",
                cmb_board_population(&found->cells));
    if (written && cli_value(args, "smallest") && !found->is_smallest)
        fputs("the solver ran out of time or space, so there may be a smaller one\n", stderr);
    return written ? CLI_DONE : CLI_BAD_INPUT;
}

static cli_status reverse(cmb_workspace *workspace, cli_args *args)
{
    static const char *const prints[] = {
        [CMB_RLE] = "rle", [CMB_MACROCELL] = "macrocell", [CMB_PLAINTEXT] = "board", NULL};
    const char *path = cli_value(args, "output");
    int format = (int)(path ? cmb_pattern_format_of(path) : CMB_RLE);
    cmb_predecessor found = {.answer = CMB_UNKNOWN};
    cli_status status = CLI_BAD_INPUT;

    if (!workspace->facts.has_cells)
        cmb_fail(&args->diags, "give the board to be reached with --pattern");
    else if (cmb_options_choice(&args->options, "print", prints, &format, &args->diags) &&
             cmb_workspace_reverse(workspace, &args->options, &found, &args->diags))
        status = tell(workspace, args, &found, (cmb_pattern_format)format);
    else if (found.answer != CMB_UNKNOWN)
        status = CLI_CHECK_FAILED; /* the circuit did not bear it out */
    cmb_board_free(&found.cells);
    return status;
}

static cli_status run(cli_args *args)
{
    return cli_work(args, (cmb_setup){.circuit = cli_operand(args), .tests_rule = true, .last_step = 1},
                    reverse);
}

const cli_command cli_command_reverse = {
    .name = "reverse",
    .operands = "[CIRCUIT] --pattern FILE [OPTION...]",
    .summary = "find a board that becomes a pattern",
    .details =
        "Finds a predecessor within a box and checks it by running the circuit, or proves that there is\n"
        "none, with exit status 1. The box is the grid if one is given, else the pattern with a margin.",
    .example = "combsim reverse --pattern glider --smallest",
    .most_operands = 1,
    .options = {cmb_reverse_options, options},
    .run = run,
};
