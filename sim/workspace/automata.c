/* Generating a cell, proving one, and running its rule backwards. */
#include <inttypes.h>

#include "base/limits.h"
#include "base/source.h"
#include "cell/find_rule.h"
#include "cell/generate.h"
#include "cell/generate_tile.h"
#include "read/netlist.h"
#include "read/pattern.h"
#include "workspace/rules.h"

enum { USUAL_SECONDS = 60, MOST_GENERATIONS_BACK = 16 };

const cmb_option cmb_generate_options[] = {
    CMB_OPTION("output", "FILE", "where to write the netlist (standard output)", .traits = CMB_OPTION_WRITES),
    CMB_OPTION("game", "0.12|1.1|2.0", "the version of Factorio whose combinators to use (2.0)"),
    CMB_OPTION("single", NULL, "one cell a tile, which fits any torus, though it may be larger"),
    CMB_RULES_OPTION,
    {0},
};

const cmb_option cmb_verify_options[] = {
    CMB_OPTION("rule", "RULE", "the rule (the one that the cell names, or else seems to play)"),
    CMB_RULES_OPTION,
    CMB_OPTION("edge", "dead|wrap|open",
               "wrap or open leaves out boards with dead edges (dead, which covers all)"),
    CMB_OPTION("output", "FILE", "where to write a counterexample: .rle, .mc or .cells (after the report)",
               .traits = CMB_OPTION_WRITES),
    CMB_OPTION("seconds", "N", "when the solver gives up (60)"),
    {0},
};

const cmb_option cmb_reverse_options[] = {
    CMB_OPTION("rule", "RULE", "the rule (the cell's, or the pattern's)"),
    CMB_RULES_OPTION,
    CMB_OPTION("gens", "N", "how many generations to go back (1)"),
    CMB_OPTION("margin", "N", "how far the box reaches beyond the pattern (generations + 1)"),
    CMB_OPTION("smallest", NULL, "go on to look for the fewest cells"),
    CMB_OPTION("seconds", "N", "when the solver gives up (60)"),
    {0},
};

bool cmb_generate_cell(const char *rule_text, const cmb_options *options, const cmb_host *host,
                       cmb_text *netlist, cmb_text *cost, cmb_diags *diags)
{
    cmb_rule_finder finder = cmb_host_rule_finder(host, options);
    cmb_rule rule = {0};
    int game = CMB_ERA_2_0;
    bool generated =
        cmb_options_choice(options, "game", cmb_era_names, &game, diags) &&
        cmb_load_given_rule(&rule, rule_text, &finder, options, diags) &&
        ((game == CMB_ERA_2_0 && !cmb_options_get(options, "single") && cmb_generate_tile(netlist, &rule)) ||
         cmb_generate_netlist(netlist, &rule, (cmb_era)game) ||
         cmb_fail_no_cell(&rule, (cmb_era)game, diags));

    cmb_rule_free(&rule);
    if (!generated)
        return false;
    cmb_source source = cmb_source_of("the generated cell", netlist->items);
    cmb_circuit *circuit = cmb_netlist_parse(&source, CMB_INCLUDE_LIBRARY, diags);

    if (circuit && cost) {
        int64_t count = (int64_t)cmb_circuit_count_combinators(circuit) / cmb_cell_count(&circuit->cell);

        cmb_text_printf(cost,
                        "%s in Factorio %s: %" PRId64 " combinator%s per cell, %d tick%s per generation\n",
                        circuit->cell.rule, cmb_era_names[game], count, cmb_plural(count),
                        circuit->cell.period, cmb_plural(circuit->cell.period));
    }
    cmb_circuit_free(circuit);
    return circuit != NULL;
}

/* A cell that fails only at a dead edge is of use all the same. */
static void mention_other_edges(cmb_text *report, const cmb_circuit *circuit, const cmb_rule *rule,
                                double seconds)
{
    cmb_proof proof;

    if (cmb_verify(circuit, rule, CMB_EDGE_WRAP, seconds, &proof, NULL) && proof.verdict == CMB_PROVED)
        cmb_text_put(report,
                     "  known:   it is right on every torus and on the plane, as --edge wrap proves\n");
    cmb_proof_free(&proof);
}

/* The rule that was given or declared, or else the one that the cell comes nearest to playing. */
static bool choose_rule(const cmb_workspace *workspace, const cmb_circuit *circuit,
                        const cmb_options *options, cmb_rule *rule, cmb_verification *result,
                        cmb_diags *diags)
{
    cmb_found_rule found;

    if (cmb_options_get(options, "rule") || circuit->cell.rule)
        return cmb_workspace_rule(workspace, options, NULL, rule, diags);
    if (!cmb_find_rule(circuit, SIZE_MAX, &found, diags))
        return false;
    snprintf(result->found_rule, sizeof result->found_rule, "%s", found.text);
    return cmb_rule_parse_bare(rule, found.text, diags);
}

bool cmb_workspace_verify(const cmb_workspace *workspace, const cmb_options *options,
                          cmb_verification *result, cmb_diags *diags)
{
    const char *path = cmb_options_get(options, "output");
    int64_t seconds = USUAL_SECONDS;
    int edge = CMB_EDGE_DEAD;
    cmb_proof proof = {0};
    cmb_rule rule = {0};

    if (!cmb_options_choice(options, "edge", cmb_edge_names, &edge, diags) ||
        !cmb_options_integer(options, "seconds", 1, INT32_MAX, &seconds, diags) ||
        !cmb_require_cell(workspace->circuit, "a proof", diags)) {
        return workspace->circuit->links.count > 0 && !cmb_circuit_is_cell(workspace->circuit) &&
               cmb_hint(diags,
                        "`combsim cell --from BLUEPRINT -o FILE` writes the cell that a blueprint repeats");
    }
    cmb_circuit *circuit =
        workspace->sim ? cmb_edited_circuit(&workspace->sim->world) : cmb_circuit_copy(workspace->circuit);
    bool answered = choose_rule(workspace, circuit, options, &rule, result, diags) &&
                    cmb_verify(circuit, &rule, (cmb_edge)edge, (double)seconds, &proof, diags);

    result->verdict = proof.verdict;
    result->generation = proof.counterexample.generation;
    result->x = proof.counterexample.x;
    result->y = proof.counterexample.y;
    if (answered)
        cmb_proof_describe(&result->report, &proof, circuit, &rule);
    if (answered && result->found_rule[0])
        cmb_text_put(&result->report, "  rule:    the cell names none, and this one fitted best in trials\n");
    if (answered && proof.verdict == CMB_REFUTED && proof.fails_at_edge)
        mention_other_edges(&result->report, circuit, &rule, (double)seconds);
    if (answered && proof.verdict == CMB_REFUTED)
        cmb_pattern_write(&result->counterexample, path ? cmb_pattern_format_of(path) : CMB_RLE,
                          &proof.counterexample.pattern, proof.counterexample.grid, &rule);
    cmb_proof_free(&proof);
    cmb_circuit_free(circuit);
    cmb_rule_free(&rule);
    return answered;
}

/* The solver needs edges, so a plane is searched on a grid whose edges the box's cells cannot reach. */
static bool reverse_on_plane(cmb_reversal *reversal, const cmb_circuit *circuit, cmb_predecessor *found,
                             cmb_diags *diags)
{
    cmb_rect around =
        cmb_rect_grow(found->box, (int64_t)(reversal->generations + 1) * cmb_rule_reach(&found->rule));
    cmb_board target = {0}, cells = {0};

    if (!cmb_rule_stays_empty(&found->rule))
        return cmb_fail(diags,
                        "under this rule an empty plane does not stay empty, so the search needs a --grid");
    if (CMB_MAX(around.width, around.height) > CMB_LIMIT_GRID_SIDE)
        return cmb_fail(diags, "the box is past the limit of %" PRId64 " cells a side", CMB_LIMIT_GRID_SIDE);
    cmb_board_paste(&target, reversal->target, -around.x, -around.y);
    reversal->target = &target;
    reversal->grid = (cmb_grid){around.width, around.height, CMB_EDGE_DEAD};
    reversal->box.x -= around.x;
    reversal->box.y -= around.y;
    bool checked = cmb_reverse(reversal, circuit, found, diags);

    cmb_board_paste(&cells, &found->cells, around.x, around.y);
    cmb_board_free(&found->cells);
    found->cells = cells;
    cmb_board_free(&target);
    return checked;
}

static bool search_back(cmb_workspace *workspace, cmb_reversal reversal, int64_t margin,
                        cmb_predecessor *found, cmb_diags *diags)
{
    cmb_rect near = cmb_rect_grow(cmb_board_bounds(reversal.target), margin),
             all = cmb_grid_rect(reversal.grid);

    if (reversal.grid.edge == CMB_EDGE_OPEN) {
        reversal.box = found->box = near;
        return reverse_on_plane(&reversal, workspace->circuit, found, diags);
    }
    reversal.box = found->box =
        margin < 0 || cmb_board_population(reversal.target) == 0 ? all : cmb_rect_intersect(near, all);
    return cmb_reverse(&reversal, workspace->circuit, found, diags);
}

static bool reverse_by_rule(cmb_workspace *workspace, const cmb_options *options, cmb_predecessor *found,
                            cmb_diags *diags)
{
    cmb_grid grid = cmb_world_board(&workspace->sim->world);
    int64_t generations = 1, seconds = USUAL_SECONDS, margin = -1;
    cmb_board target = {0};

    if (!cmb_options_integer(options, "gens", 1, MOST_GENERATIONS_BACK, &generations, diags) ||
        !cmb_options_integer(options, "seconds", 1, INT32_MAX, &seconds, diags) ||
        !cmb_options_integer(options, "margin", 0, CMB_LIMIT_GRID_SIDE, &margin, diags))
        return false;
    if (margin < 0 && (grid.edge == CMB_EDGE_OPEN || workspace->facts.sized_by_pattern) &&
        cmb_rule_stays_empty(&found->rule))
        margin = (generations + 1) * cmb_rule_reach(&found->rule);
    cmb_reversal reversal = {.rule = &found->rule,
                             .grid = grid,
                             .target = &target,
                             .generations = (int)generations,
                             .smallest = cmb_options_get(options, "smallest") != NULL,
                             .seconds = (double)seconds};
    bool searched = (cmb_sim_read_board(workspace->sim, CMB_VIEW_STATE, &target) ||
                     cmb_fail_too_many_cells(diags, "reversing")) &&
                    search_back(workspace, reversal, margin, found, diags);

    /* Files and scripts have it against the background of its own generation. */
    if (searched && grid.edge != CMB_EDGE_OPEN)
        cmb_board_rebase(
            &found->cells, cmb_grid_rect(grid),
            cmb_rule_background(&found->rule, cmb_sim_pattern_background(workspace->sim) + generations));
    cmb_board_free(&target);
    return searched;
}

bool cmb_workspace_reverse(cmb_workspace *workspace, const cmb_options *options, cmb_predecessor *found,
                           cmb_diags *diags)
{
    bool searched =
        cmb_require_cell(workspace->circuit, "reversing", diags) &&
        cmb_workspace_rule(workspace, options, &workspace->sim->world.grid, &found->rule, diags) &&
        reverse_by_rule(workspace, options, found, diags);

    cmb_rule_free(&found->rule); /* what is left is enough to name it in a file */
    return searched;
}
