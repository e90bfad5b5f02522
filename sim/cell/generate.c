#include <string.h>

#include "base/source.h"
#include "cell/design/design.h"
#include "read/netlist.h"

enum { WIDEST_FORMULA = 64 };

const char *const cmb_era_names[] = {
    [CMB_ERA_2_0] = "2.0", [CMB_ERA_1_1] = "1.1", [CMB_ERA_0_12] = "0.12", NULL};

uint64_t cmb_era_game(cmb_era era)
{
    return era == CMB_ERA_2_0   ? CMB_GAME(2, 0, 0)
           : era == CMB_ERA_1_1 ? CMB_GAME(1, 1, 0)
                                : CMB_GAME(0, 12, 0);
}

const char *cmb_gen_string(cmb_generator *g, const char *format, ...)
{
    cmb_text text = {0};
    va_list values;

    va_start(values, format);
    cmb_text_vprintf(&text, format, values);
    va_end(values);
    const char *string = cmb_arena_strdup(&g->arena, cmb_text_string(&text));

    cmb_text_free(&text);
    return string;
}

/* Breaks a long formula before each "or" that would overflow. Returns the part on its last line. */
static const char *put_leading_lines(cmb_text *out, const char *formula, int indent)
{
    while (strnlen(formula, WIDEST_FORMULA + 1) > WIDEST_FORMULA && strstr(formula, " or ")) {
        const char *cut = strstr(formula, " or ");

        for (const char *next = cut; next && next - formula <= WIDEST_FORMULA;
             next = strstr(next + 1, " or "))
            cut = next;
        cmb_text_printf(out, "%.*s \\\n%*s", (int)(cut - formula), formula, indent, "");
        formula = cut + 1;
    }
    return formula;
}

static int width_of(const char *text)
{
    return text ? (int)strlen(text) : 0;
}

static void write_units(cmb_generator *g)
{
    int names = 0, formulas = 0, inputs = 0;

    CMB_EACH (const cmb_generated_unit, unit, g->units) {
        names = CMB_MAX(names, width_of(unit->name) + 2);
        formulas = CMB_MAX(formulas, CMB_MIN(width_of(unit->formula), WIDEST_FORMULA));
        inputs = CMB_MAX(inputs, width_of(unit->in));
    }
    CMB_EACH (const cmb_generated_unit, unit, g->units) {
        cmb_text_printf(g->out, "  %-*s", names, unit->name ? cmb_gen_string(g, "%s:", unit->name) : "");
        cmb_text_printf(g->out, "%-*s", formulas, put_leading_lines(g->out, unit->formula, names + 2));
        cmb_text_printf(g->out, "   %s %-*s", unit->in ? "in" : "  ", unit->out ? inputs : 0,
                        unit->in ? unit->in : "");
        if (unit->out)
            cmb_text_printf(g->out, "   out %s", unit->out);
        cmb_text_putc(g->out, '\n');
    }
    g->units.count = 0;
}

void cmb_gen_line(cmb_generator *g, const char *format, ...)
{
    va_list values;

    write_units(g);
    va_start(values, format);
    cmb_text_vprintf(g->out, format, values);
    va_end(values);
    cmb_text_putc(g->out, '\n');
}

void cmb_gen_unit(cmb_generator *g, const char *name, const char *formula, const char *in, const char *out)
{
    CMB_PUSH(g->units, (cmb_generated_unit){name, formula, in, out});
}

void cmb_gen_put_look(cmb_text *out, const cmb_rule *rule)
{
    cmb_netlist_put_look(out, rule->path && rule->neighborhood == CMB_HEXAGONAL, rule->palette,
                         rule->has_palette ? rule->states : 0);
}

void cmb_gen_begin(cmb_generator *g, const char *how, int period)
{
    const char *name = g->rule->family == CMB_ANT         ? "ant"
                       : g->rule->family == CMB_WIREWORLD ? "wireworld"
                                                          : "automaton";
    const char *game = cmb_era_names[g->era];
    cmb_text rule = {0};

    cmb_rule_put_name(&rule, g->rule);
    cmb_gen_line(g, "%s\n#\n%s\n",
                 g->heading
                     ? g->heading
                     : cmb_gen_string(g, "# Written by: combsim cell '%s' --game %s", rule.items, game),
                 how);
    cmb_gen_line(g, "cell %s\n  game %s\n  rule \"%s\"\n  period %d", name, game, rule.items, period);
    cmb_gen_put_look(g->out, g->rule);
    cmb_text_free(&rule);
}

void cmb_gen_end(cmb_generator *g)
{
    cmb_gen_line(g, "end");
    free(g->units.items);
    cmb_arena_free(&g->arena);
}

void cmb_gen_state(cmb_generator *g)
{
    cmb_gen_unit(g, NULL, "lamp A > 0", "state", NULL);
    if (g->rule->states == 2)
        cmb_gen_line(g, "\n  state alive = A on state");
    else
        cmb_gen_line(g, "\n  state stage = A on state states %d", g->rule->states);
}

const char *cmb_gen_port(cmb_generator *g, const char *wire, int dx, int dy)
{
    if (abs(dx) > 1 || abs(dy) > 1)
        return cmb_gen_string(g, "%s@(%d, %d)", wire, dx, dy);
    return cmb_gen_string(g, "%s%s%s%s", wire, dx || dy ? "@" : "",
                          dy < 0 ? "n"
                          : dy   ? "s"
                                 : "",
                          dx < 0 ? "w"
                          : dx   ? "e"
                                 : "");
}

const char *cmb_gen_late(cmb_generator *g, int ticks)
{
    return ticks ? cmb_gen_string(g, "late%d", ticks) : "state";
}

void cmb_gen_delays(cmb_generator *g, int ticks)
{
    for (int i = 1; i <= ticks; i++)
        cmb_text_printf(g->out, "%s%s%s", i == 1 ? "  wire " : ", ", cmb_gen_late(g, i),
                        i == ticks ? "\n\n" : "");
    for (int i = 1; i <= ticks; i++)
        cmb_gen_unit(g, cmb_gen_string(g, "wait%d", i), "each + 0 -> each", cmb_gen_late(g, i - 1),
                     cmb_gen_late(g, i));
}

static bool is_member(cmb_number_set set, int number)
{
    return number <= set.highest && set.members >> number & 1;
}

/* The last number of the run of members that starts at `first`. */
static int end_of_run(cmb_number_set set, int first)
{
    while (is_member(set, first + 1))
        first++;
    return first;
}

/* NULL if the run is everything. */
static const char *run_condition(cmb_generator *g, cmb_number_set set, int first, int last)
{
    if (first == 0 && last == set.highest)
        return NULL;
    if (first == last)
        return cmb_gen_string(g, "%c == %d", set.signal, first);
    if (first == 0)
        return cmb_gen_string(g, "%c <= %d", set.signal, last);
    if (last == set.highest)
        return cmb_gen_string(g, "%c >= %d", set.signal, first);
    return cmb_gen_string(g, "%c >= %d and %c <= %d", set.signal, first, set.signal, last);
}

const char *cmb_gen_or_member(cmb_generator *g, const char *conditions, const char *guard, cmb_number_set set)
{
    for (int first = 0; first <= set.highest; first++) {
        if (!is_member(set, first))
            continue;
        int last = end_of_run(set, first);
        const char *group = run_condition(g, set, first, last);

        if (group && guard)
            group = cmb_gen_string(g, "%s and %s", guard, group);
        else if (!group)
            group = guard ? guard : cmb_gen_string(g, "%c >= 0", set.signal);
        conditions = conditions ? cmb_gen_string(g, "%s or %s", conditions, group) : group;
        first = last;
    }
    return conditions;
}

typedef struct comparison {
    const char *comparator;
    int constant;
} comparison;

/* One comparison covers a run at either end of the range, but only a single number in between. */
static int cover(cmb_number_set set, cmb_era era, comparison comparisons[64])
{
    int count = 0;

    for (int first = 0; first <= set.highest; first++) {
        if (!is_member(set, first))
            continue;
        int last = end_of_run(set, first);

        if (last == set.highest) {
            comparisons[count++] = (comparison){">", first - 1};
            break;
        }
        if (era != CMB_ERA_0_12 && first == 0 && end_of_run(set, last + 1) == set.highest &&
            last + 1 < set.highest) {
            comparisons[count++] = (comparison){"!=", last + 1};
            break;
        }
        comparisons[count++] =
            first == 0 && last > 0 ? (comparison){"<", last + 1} : (comparison){"==", first};
        first = first == 0 ? last : first;
    }
    return count;
}

int cmb_gen_member_deciders(cmb_generator *g, cmb_number_set set, cmb_generated_unit unit)
{
    comparison comparisons[64];
    int count = cover(set, g->era, comparisons);

    for (int i = 0; i < count; i++)
        cmb_gen_unit(g, cmb_gen_string(g, "%s%d", unit.name, i + 1),
                     cmb_gen_string(g, "%c %s %d -> %s", set.signal, comparisons[i].comparator,
                                    comparisons[i].constant, unit.formula),
                     unit.in, unit.out);
    return count;
}

/* A bound on the work, and not on the time, so that a rule always gets the same cell. */
static bool has_turns_left(void *turns, const cmb_design *best, uint64_t tried)
{
    (void)best, (void)tried;
    return --*(int *)turns > 0;
}

/* Beyond range 2, adding by rows and then by columns takes fewer units. */
static bool write_searched_design(cmb_generator *g)
{
    enum { TURNS = 4, MOST_NEIGHBORS = 24 };
    int turns = TURNS;
    cmb_sum_rule sums;
    cmb_design design;

    if (!cmb_sum_rule_of(&sums, g->rule) || sums.count > MOST_NEIGHBORS)
        return false;
    cmb_design_find(&sums, &(cmb_design_goal){g->era, .goes_on = has_turns_left, .context = &turns}, &design);
    if (design.units)
        cmb_design_write(g, &sums, &design);
    return design.units;
}

static bool write_design(cmb_generator *g)
{
    bool is_2_0 = g->era == CMB_ERA_2_0, is_0_12 = g->era == CMB_ERA_0_12;

    if (!is_2_0 && write_searched_design(g))
        return true;
    switch (g->rule->family) {
    case CMB_SHAPES:
    case CMB_TABLE: return !is_0_12 && cmb_gen_lookup_cell(g);
    case CMB_RANGED: cmb_gen_ranged_cell(g); return true;
    case CMB_ANT: (is_2_0 ? cmb_gen_ant_2_0 : is_0_12 ? cmb_gen_ant_0_12 : cmb_gen_ant_1_1)(g); return true;
    default: (is_2_0 ? cmb_gen_counting_cell_2_0 : cmb_gen_old_counting_cell)(g); return true;
    }
}

bool cmb_generate_netlist(cmb_text *out, const cmb_rule *rule, cmb_era era)
{
    cmb_generator g = {.out = out, .rule = rule, .era = era};
    bool written = write_design(&g) && !cmb_tree_interrupted(&rule->tree);

    cmb_gen_end(&g);
    return written;
}

bool cmb_fail_no_cell(const cmb_rule *rule, cmb_era era, cmb_diags *diags)
{
    if (cmb_tree_interrupted(&rule->tree))
        return cmb_fail(diags, "interrupted while the cell for %s was made", rule->name);
    if (era == CMB_ERA_0_12) {
        cmb_text name = {0};

        cmb_rule_put_name(&name, rule);
        cmb_fail(
            diags,
            "no cell for %s is known in Factorio 0.12: it takes a table that only later games can search",
            name.items);
        cmb_text_free(&name);
        return cmb_hint(diags, "try --game 1.1");
    }
    return cmb_fail(diags,
                    "the smallest cell found for %s in this game is past the limit of %zu conditions, or "
                    "their worth in combinators",
                    rule->name, CMB_LIMIT_CELL_CONDITIONS);
}

cmb_circuit *cmb_generate_circuit(const cmb_rule *rule, cmb_era era, cmb_diags *diags)
{
    cmb_text text = {0};

    if (!cmb_generate_netlist(&text, rule, era)) {
        cmb_text_free(&text);
        cmb_fail_no_cell(rule, era, diags);
        return NULL;
    }
    cmb_source source = cmb_source_of("the generated cell", cmb_text_string(&text));
    cmb_circuit *circuit = cmb_netlist_parse(&source, CMB_INCLUDE_LIBRARY, diags);

    cmb_text_free(&text);
    return circuit;
}

bool cmb_claimed_rule(const cmb_circuit *circuit, cmb_rule *rule)
{
    return circuit->cell.rule && cmb_rule_parse(rule, circuit->cell.rule, NULL, NULL);
}
