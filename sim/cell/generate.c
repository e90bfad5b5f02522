#include <string.h>

#include "base/source.h"
#include "cell/generator.h"
#include "read/netlist.h"

enum { WIDEST_FORMULA = 64 };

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
    while (strlen(formula) > WIDEST_FORMULA && strstr(formula, " or ")) {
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

void cmb_gen_begin(cmb_generator *g, const char *how, int period)
{
    static const char *const names[] = {"automaton", "wireworld", "ant"};
    const char *game = g->era == CMB_ERA_2_0 ? "2.0" : "1.1";
    cmb_text rule = {0};

    cmb_rule_put_name(&rule, g->rule);
    cmb_gen_line(g, "# Written by: combsim cell '%s' --game %s\n#\n%s\n", rule.items, game, how);
    cmb_gen_line(g, "cell %s\n  game %s\n  rule \"%s\"\n  period %d", names[g->rule->family], game,
                 rule.items, period);
    cmb_text_free(&rule);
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
static int cover(cmb_number_set set, comparison comparisons[64])
{
    int count = 0;

    for (int first = 0; first <= set.highest; first++) {
        if (!is_member(set, first))
            continue;
        int last = end_of_run(set, first);

        if (last == set.highest) {
            comparisons[count++] = (comparison){">=", first};
            break;
        }
        if (first == 0 && end_of_run(set, last + 1) == set.highest && last + 1 < set.highest) {
            comparisons[count++] = (comparison){"!=", last + 1};
            break;
        }
        comparisons[count++] = first == 0 && last > 0 ? (comparison){"<=", last} : (comparison){"==", first};
        first = first == 0 ? last : first;
    }
    return count;
}

int cmb_gen_count_member_deciders(cmb_number_set set)
{
    comparison comparisons[64];

    return cover(set, comparisons);
}

int cmb_gen_member_deciders(cmb_generator *g, cmb_number_set set, cmb_generated_unit unit)
{
    comparison comparisons[64];
    int count = cover(set, comparisons);

    for (int i = 0; i < count; i++)
        cmb_gen_unit(g, cmb_gen_string(g, "%s%d", unit.name, i + 1),
                     cmb_gen_string(g, "%c %s %d -> %s", set.signal, comparisons[i].comparator,
                                    comparisons[i].constant, unit.formula),
                     unit.in, unit.out);
    return count;
}

void cmb_generate_netlist(cmb_text *out, const cmb_rule *rule, cmb_era era)
{
    cmb_generator g = {.out = out, .rule = rule, .era = era};

    if (rule->family == CMB_ANT)
        (era == CMB_ERA_2_0 ? cmb_gen_ant_2_0 : cmb_gen_ant_1_1)(&g);
    else
        (era == CMB_ERA_2_0 ? cmb_gen_counting_cell_2_0 : cmb_gen_counting_cell_1_1)(&g);
    cmb_gen_line(&g, "  end\nend");
    free(g.units.items);
    cmb_arena_free(&g.arena);
}

cmb_circuit *cmb_generate_circuit(const cmb_rule *rule, cmb_era era, cmb_diags *diags)
{
    cmb_text text = {0};

    cmb_generate_netlist(&text, rule, era);
    cmb_source source = cmb_source_of("the generated cell", cmb_text_string(&text));
    cmb_circuit *circuit = cmb_netlist_parse(&source, CMB_INCLUDE_LIBRARY, diags);

    cmb_text_free(&text);
    return circuit;
}

bool cmb_claimed_rule(const cmb_circuit *circuit, cmb_rule *rule)
{
    return circuit->cell.rule && cmb_rule_parse(rule, circuit->cell.rule, NULL, NULL);
}
