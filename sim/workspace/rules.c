#include "workspace/rules.h"

#include "base/output.h"
#include "cell/find_rule.h"

cmb_rule_finder cmb_host_rule_finder(const cmb_host *host, const cmb_options *options)
{
    return (cmb_rule_finder){
        {"."}, cmb_options_get(options, "rules"), host->console->read_rule, host->interrupt};
}

static bool load(cmb_rule *rule, const char *text, const char *place, const cmb_rule_finder *finder,
                 const cmb_options *options, cmb_diags *diags)
{
    const char *output = cmb_options_get(options, "output");

    if (!cmb_rule_load(rule, text, place, finder, diags))
        return false;
    if (!output || !rule->path || !cmb_output_replaces(output, rule->path))
        return true;
    cmb_fail(diags, "will not overwrite %s, which is also read", output);
    return cmb_hint(diags, "give the output another name");
}

bool cmb_load_given_rule(cmb_rule *rule, const char *text, const cmb_rule_finder *finder,
                         const cmb_options *options, cmb_diags *diags)
{
    return load(rule, text, NULL, finder, options, diags) && cmb_rule_check_bare(text, diags);
}

bool cmb_load_claimed_rule(cmb_rule *rule, const cmb_circuit *cell, const cmb_rule_finder *finder,
                           const cmb_options *options, cmb_diags *diags)
{
    cmb_found_rule found;

    if (cell->cell.rule)
        return load(rule, cell->cell.rule, "the cell", finder, options, diags);
    return cmb_find_rule(cell, SIZE_MAX, &found, diags) && cmb_rule_parse_bare(rule, found.text, diags);
}

bool cmb_workspace_rule(const cmb_workspace *workspace, const cmb_options *options, const cmb_grid *board,
                        cmb_rule *rule, cmb_diags *diags)
{
    const char *given = cmb_options_get(options, "rule"), *claimed = workspace->circuit->cell.rule;
    cmb_rule_finder finder = workspace->rules;
    cmb_grid named;

    *rule = (cmb_rule){0};
    if (cmb_options_get(options, "rules"))
        finder.folder = cmb_options_get(options, "rules");
    if (!given && !claimed)
        return cmb_fail(diags, "the cell names no rule, so give one with --rule");
    if (!given && workspace->rule_path)
        return load(rule, workspace->rule_path, NULL, &finder, options, diags);
    if (!given)
        return cmb_load_claimed_rule(rule, workspace->circuit, &finder, options, diags);
    if (board && cmb_rule_parse_grid(&named, given, NULL, NULL) && named.width == board->width &&
        named.height == board->height && named.edge == board->edge)
        return load(rule, given, NULL, &finder, options, diags);
    return cmb_load_given_rule(rule, given, &finder, options, diags);
}
