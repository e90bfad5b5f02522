/* combsim reverse */
#include <inttypes.h>
#include <stdio.h>

#include "base/limits.h"
#include "base/output.h"
#include "cell/reverse.h"
#include "cli/session.h"
#include "workspace/setup_pattern.h"

enum { DEFAULT_SECONDS = 60, MOST_GENERATIONS = 16 };

typedef struct job {
    cli_args *args;
    cmb_setup setup;
    cmb_pattern pattern;
    cmb_circuit *circuit;
    cmb_rule rule;
    cmb_board target, found;
    cmb_reversal reversal;
} job;

static bool load(job *j)
{
    cmb_diags *diags = &j->args->diags;

    if (!cli_read_setup(j->args, cli_circuit_operand(j->args), &j->setup))
        return false;
    if (!j->setup.pattern)
        return cmb_fail(diags, "give the board to be reached with --pattern");
    if (j->setup.grid.edge == CMB_EDGE_OPEN)
        return cmb_fail(diags, "the search needs a box: leave out --edge open, and give its --margin");
    if (!cmb_setup_read_pattern(&j->setup, &j->pattern, diags))
        return false;
    j->circuit = j->setup.circuit ? cmb_setup_circuit(&j->setup, diags)
                                  : cmb_setup_generate(&j->setup, &j->pattern, diags);
    if (!j->circuit || !cmb_setup_grid(&j->setup, &j->pattern, j->circuit, &j->reversal.grid, diags))
        return false;
    const char *rule = j->setup.rule ? j->setup.rule : j->circuit->cell.rule;

    if (!rule)
        return cmb_fail(diags, "the cell names no rule, so give one with --rule");
    return cmb_rule_parse(&j->rule, rule, NULL, diags) &&
           cmb_setup_place(&j->setup, &j->pattern, j->circuit, j->reversal.grid, &j->target, diags);
}

static bool has_bounded_grid(const char *rule)
{
    cmb_grid grid;

    return rule && cmb_rule_parse_grid(&grid, rule, NULL, NULL) && grid.width;
}

/* A grid that was asked for is the box. Otherwise the box hugs the pattern, in a grid that is far larger. */
static bool choose_box(job *j, int64_t generations)
{
    bool grid_given =
        j->setup.grid.width || has_bounded_grid(j->setup.rule) || has_bounded_grid(j->pattern.rule);
    int64_t margin = (generations + 1) * cmb_rule_reach(&j->rule);
    cmb_rect grid = cmb_grid_rect(j->reversal.grid);

    if (!cli_integer(j->args, "margin", 0, CMB_LIMIT_GRID_SIDE, &margin))
        return false;
    j->reversal.box = grid;
    if (j->pattern.bounds.width && (cli_value(j->args, "margin") || !(grid_given || j->rule.birth & 1)))
        j->reversal.box = cmb_rect_intersect(cmb_rect_grow(cmb_board_bounds(&j->target), margin), grid);
    return true;
}

static bool read_search(job *j, cmb_pattern_format *format)
{
    static const char *const prints[] = {
        [CMB_RLE] = "rle", [CMB_MACROCELL] = "macrocell", [CMB_PLAINTEXT] = "board", NULL};
    const char *path = cli_value(j->args, "output");
    int64_t generations = 1, seconds = DEFAULT_SECONDS;
    int choice = (int)(path ? cmb_pattern_format_of(path) : CMB_RLE);

    if (!cli_integer(j->args, "gens", 1, MOST_GENERATIONS, &generations) ||
        !cli_integer(j->args, "seconds", 1, INT32_MAX, &seconds) ||
        !cli_choice(j->args, "print", prints, &choice))
        return false;
    *format = (cmb_pattern_format)choice;
    j->reversal.rule = &j->rule;
    j->reversal.target = &j->target;
    j->reversal.generations = (int)generations;
    j->reversal.smallest = cli_value(j->args, "smallest") != NULL;
    j->reversal.seconds = (double)seconds;
    return choose_box(j, generations);
}

static bool write_found(job *j, cmb_pattern_format format)
{
    const char *path = cli_value(j->args, "output");
    cmb_text text = {0};

    cmb_pattern_write(&text, format, &j->found, j->reversal.grid, &j->rule);
    bool written = cmb_write_file(path ? path : "-", text.items, text.count, &j->args->diags);

    cmb_text_free(&text);
    if (written)
        fprintf(stderr,
                "found a predecessor with population %" PRIu64 ", and checked it by running the circuit\n",
                cmb_board_population(&j->found));
    return written;
}

static cli_status search(job *j, cmb_pattern_format format)
{
    switch (cmb_reverse(&j->reversal, &j->found)) {
    case CMB_IMPOSSIBLE:
        printf("no predecessor: proved that none exists within the %" PRId64 " x %" PRId64 " box\n",
               j->reversal.box.width, j->reversal.box.height);
        return CLI_CHECK_FAILED;
    case CMB_UNKNOWN:
        puts("undecided: the solver ran out of time or space; try a smaller box, or more --seconds");
        return CLI_CHECK_FAILED;
    case CMB_POSSIBLE: break;
    }
    if (!cmb_reverse_check(&j->reversal, j->circuit, &j->found, &j->args->diags))
        return CLI_CHECK_FAILED;
    return write_found(j, format) ? CLI_DONE : CLI_BAD_INPUT;
}

static cli_status run(cli_args *args)
{
    job j = {.args = args};
    cmb_pattern_format format;
    cli_status status = load(&j) && read_search(&j, &format) ? search(&j, format) : CLI_BAD_INPUT;

    cmb_setup_free(&j.setup);
    cmb_pattern_free(&j.pattern);
    cmb_circuit_free(j.circuit);
    cmb_board_free(&j.target);
    cmb_board_free(&j.found);
    return status;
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
    .options =
        (const cmb_option[]){
            {"pattern", "FILE", "the board to be reached: a pattern file, or a classic's name"},
            {"rule", "RULE", "the rule (the cell's, or the pattern's)"},
            {"grid", "WxH", "the board"},
            {"edge", "dead|wrap", "nothing beyond the border, or a torus"},
            {"at", "X,Y", "the pattern's top-left cell, from 0 (default: centred)"},
            {"gens", "N", "how many generations to go back (1)"},
            {"margin", "N", "how far the box reaches beyond the pattern (generations + 1)"},
            {"smallest", NULL, "go on to look for the fewest cells"},
            {"seconds", "N", "when the solver gives up (60)"},
            {"print", "WHAT", "the predecessor's format: rle, macrocell or board (by the file's name)"},
            {"output", "FILE", "where to write it (standard output)"},
            {0},
        },
    .run = run,
};
