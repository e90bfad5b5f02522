/* combsim cost */
#include "workspace/cost.h"

#include "cli/cli.h"

static const cmb_option options[] = {
    CMB_OPTION("json", NULL, "write a list of objects instead of a table"),
    CMB_OPTION("pick", "ENTRY", "one blueprint of each book"),
    CMB_RULES_OPTION,
    {0},
};

static bool add_cost(json_t *costs, cli_args *args, const char *name)
{
    cmb_workspace *workspace = cli_open(args, (cmb_setup){.circuit = name, .purpose = CMB_FOR_READING});
    json_t *cost =
        workspace ? cmb_cost(workspace->circuit, name, &args->options, workspace, &args->diags) : NULL;

    cmb_workspace_close(workspace);
    return cost && json_array_append_new(costs, cost) == 0;
}

static cli_status run(cli_args *args)
{
    json_t *costs = json_array();
    cmb_text text = {0};
    bool known = true;

    CMB_EACH (const char *, name, args->operands)
        known = known && add_cost(costs, args, *name);
    if (known && cli_value(args, "json")) {
        cmb_json_put(&text, json_incref(costs), JSON_REAL_PRECISION(10));
        cmb_text_putc(&text, '\n');
    } else if (known) {
        cmb_cost_put_table(&text, costs);
    }
    fputs(cmb_text_string(&text), stdout);
    cmb_text_free(&text);
    json_decref(costs);
    return known ? CLI_DONE : CLI_BAD_INPUT;
}

const cli_command cli_command_cost = {
    .name = "cost",
    .operands = "CIRCUIT... [--json]",
    .summary = "set cells side by side by what they cost",
    .details =
        "A rule stands for the cell that `combsim cell RULE --single` writes.\n"
        "Combinators, wires and game tiles are those of one cell; lamps and poles are not combinators.\n"
        "The game is the earliest that can build it, and the edges are those on which it is proved.",
    .example = "combsim cost life life-one-tick life-chest",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .options = {options, cmb_cost_options},
    .run = run,
};
