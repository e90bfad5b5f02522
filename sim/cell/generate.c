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

void cmb_gen_begin(cmb_generator *g, const char *how, int period)
{
    const char *name = g->rule->family == CMB_ANT         ? "ant"
                       : g->rule->family == CMB_WIREWORLD ? "wireworld"
                                                          : "automaton";
    const char *game = g->era == CMB_ERA_2_0 ? "2.0" : "1.1";
    cmb_text rule = {0};

    cmb_rule_put_name(&rule, g->rule);
    cmb_gen_line(g, "# Written by: combsim cell '%s' --game %s\n#\n%s\n", rule.items, game, how);
    cmb_gen_line(g, "cell %s\n  game %s\n  rule \"%s\"\n  period %d", name, game, rule.items, period);
    cmb_text_free(&rule);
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

static bool write_design(cmb_generator *g)
{
    bool is_2_0 = g->era == CMB_ERA_2_0;

    switch (g->rule->family) {
    case CMB_SHAPES:
    case CMB_TABLE: return cmb_gen_lookup_cell(g);
    case CMB_RANGED: cmb_gen_ranged_cell(g); return true;
    case CMB_ANT: (is_2_0 ? cmb_gen_ant_2_0 : cmb_gen_ant_1_1)(g); break;
    default: (is_2_0 ? cmb_gen_counting_cell_2_0 : cmb_gen_counting_cell_1_1)(g); break;
    }
    cmb_gen_line(g, "  end");
    return true;
}

bool cmb_generate_netlist(cmb_text *out, const cmb_rule *rule, cmb_era era)
{
    cmb_generator g = {.out = out, .rule = rule, .era = era};
    bool written = write_design(&g);

    if (written)
        cmb_gen_line(&g, "end");
    free(g.units.items);
    cmb_arena_free(&g.arena);
    return written;
}

bool cmb_fail_cell_too_large(const cmb_rule *rule, cmb_diags *diags)
{
    return cmb_fail(diags,
                    "the smallest cell found for %s in this game is past the limit of %zu conditions, or "
                    "their worth in combinators",
                    rule->name, CMB_LIMIT_CELL_CONDITIONS);
}

cmb_circuit *cmb_generate_circuit(const cmb_rule *rule, cmb_era era, cmb_diags *diags)
{
    cmb_text text = {0};

    if (!cmb_generate_netlist(&text, rule, era)) {
        cmb_fail_cell_too_large(rule, diags);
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
