/* combsim cell */
#include <stdio.h>

#include "base/output.h"
#include "base/source.h"
#include "cell/generate.h"
#include "cli/cli.h"
#include "read/netlist.h"

static void print_cost(const cmb_circuit *circuit, const char *game)
{
    int period = circuit->cell.period;

    fprintf(stderr, "%s in Factorio %s: %zu combinators per cell, %d tick%s per generation\n",
            circuit->cell.rule, game, cmb_circuit_count_combinators(circuit), period, cmb_plural(period));
}

static cli_status run(cli_args *args)
{
    static const char *const games[] = {"2.0", "1.1", NULL};
    const char *path = cli_value(args, "output");
    cmb_text text = {0};
    cmb_rule rule;
    int game = 0;

    if (!cli_choice(args, "game", games, &game) ||
        !cmb_rule_parse(&rule, args->operands.items[0], NULL, &args->diags))
        return CLI_BAD_INPUT;
    cmb_generate_netlist(&text, &rule, game ? CMB_ERA_1_1 : CMB_ERA_2_0);
    cmb_source source = cmb_source_of("the generated cell", text.items);
    cmb_circuit *circuit = cmb_netlist_parse(&source, CMB_INCLUDE_LIBRARY, &args->diags);
    bool written = circuit && cmb_write_file(path ? path : "-", text.items, text.count, &args->diags);

    if (written)
        print_cost(circuit, games[game]);
    cmb_circuit_free(circuit);
    cmb_text_free(&text);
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
    .options =
        (const cmb_option[]){
            {"output", "FILE", "where to write the netlist (standard output)"},
            {"game", "1.1|2.0", "the version of Factorio whose combinators to use (2.0)"},
            {0},
        },
    .run = run,
};
