#include "workspace/cell_search.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/source.h"
#include "cell/design/design.h"
#include "cell/design/trim.h"
#include "cell/generate_tile.h"
#include "circuit/game_needs.h"
#include "engine/lattice/crew.h"
#include "export/layout/color.h"
#include "read/netlist.h"
#include "workspace/rules.h"

enum {
    USUAL_SECONDS = 10,
    OVERTIME_SECONDS = 1,
    INTERRUPTED_PROOF_SECONDS = 3,
    LONGEST_PERIOD = 32,
    MOST_THREADS = 256,
    REPORTS_A_SECOND = 5
};

#define INDENT "           "

const cmb_option cmb_search_options[] = {
    CMB_OPTION("output", "FILE", "where to write the netlist (standard output)", .traits = CMB_OPTION_WRITES),
    CMB_OPTION("game", "0.12|1.1|2.0",
               "the version of Factorio that must build it (the first cell's, or 2.0)"),
    CMB_OPTION("period", "N", "exactly this many ticks a generation (any)"),
    CMB_OPTION("edge", "dead|wrap|open", "wrap or open allows a cell that is wrong at a dead edge (dead)"),
    CMB_OPTION("seconds", "N", "when to stop looking (10)"),
    CMB_OPTION("threads", "N", "how many threads to use (one a core)"),
    CMB_RULES_OPTION,
    {0},
};

typedef struct searcher {
    const cmb_rule *rule;
    cmb_design_goal goal;
    cmb_search_watch watch;
    cmb_search_result *result;
    double began, deadline, next_report;
    uint64_t tried;
    cmb_circuit *best;  /* the result's netlist, parsed */
    const char *origin; /* of the best */
    cmb_text heading;   /* the comment that a netlist starts with */
    cmb_text notes;     /* lines of the report */
} searcher;

static double size_of(const cmb_circuit *cell)
{
    return (double)cmb_circuit_count_combinators(cell) / cmb_cell_count(&cell->cell);
}

static void put_size(cmb_text *out, double combinators, int period)
{
    cmb_text_printf(out, "%g combinator%s a cell and %d tick%s a generation", combinators,
                    combinators == 1 ? "" : "s", period, cmb_plural(period));
}

static bool is_smaller(const searcher *s, double combinators, int period)
{
    return !s->best || combinators < size_of(s->best) ||
           (combinators == size_of(s->best) && period < s->best->cell.period);
}

static bool is_interrupted(const searcher *s)
{
    return s->watch.interrupt && *s->watch.interrupt;
}

/* `unproved` is a design that has yet to be proved, or NULL. */
static void report_progress(searcher *s, const char *doing, const cmb_design *unproved)
{
    double now = cmb_seconds();
    cmb_text line = {0};

    if (!s->watch.progress || now < s->next_report)
        return;
    s->next_report = now + 1.0 / REPORTS_A_SECOND;
    cmb_text_printf(&line, "%.0f s: %s, %" PRIu64 " tried", now - s->began, doing, s->tried);
    if (unproved && unproved->units && is_smaller(s, unproved->units, unproved->judge.period))
        cmb_text_printf(&line, "; the best is %d / %d", unproved->units, unproved->judge.period);
    else if (s->best)
        cmb_text_printf(&line, "; the best is %g / %d", size_of(s->best), s->best->cell.period);
    s->watch.progress(s->watch.context, line.items);
    cmb_text_free(&line);
}

static bool has_colors(cmb_circuit *cell)
{
    cmb_findings conflicts = {0};

    cmb_check_colors(cell, &conflicts);
    bool colored = conflicts.count == 0;

    cmb_findings_free(&conflicts);
    return colored;
}

/* Why the cell will not do, or NULL. */
static const char *find_fault(searcher *s, cmb_circuit *cell)
{
    cmb_proof proof;

    if (!cmb_require_own_game(cell, NULL))
        return "that game cannot build it";
    if (!has_colors(cell))
        return "its wires cannot be coloured";
    /* The design that was in hand at an interrupt still gets a short proof. */
    bool late = is_interrupted(s);
    double now = cmb_seconds(), deadline = s->deadline + OVERTIME_SECONDS;

    if (now > deadline)
        return "no time was left to prove it";
    report_progress(s, "proving", NULL);
    bool answered = cmb_verify_until(cell, s->rule, s->goal.edge,
                                     late ? CMB_MIN(now + INTERRUPTED_PROOF_SECONDS, deadline) : deadline,
                                     late ? NULL : s->watch.interrupt, &proof);

    cmb_proof_free(&proof);
    return !answered || proof.verdict == CMB_REFUTED ? "it does not play the rule, as verify shows"
           : proof.verdict == CMB_UNDECIDED          ? "its proof was not settled in the time"
                                                     : NULL;
}

/* Keeps the netlist if it is the best so far, and returns its cell if it will do, be that the best or not.
 * If it `tells`, the report says why it will not. */
static cmb_circuit *offer(searcher *s, const cmb_text *netlist, const char *origin, bool tells)
{
    cmb_source source = cmb_source_of(origin, cmb_text_string(netlist));
    cmb_circuit *cell = cmb_netlist_parse(&source, CMB_INCLUDE_LIBRARY, NULL);
    const char *fault = !cell ? "it cannot be written as a netlist"
                        : s->goal.period && cell->cell.period != s->goal.period ? "it has another period"
                                                                                : find_fault(s, cell);

    if (fault && tells && cell) {
        cmb_text_printf(&s->notes, "  left:    %s, since %s;\n" INDENT "it has ", origin, fault);
        put_size(&s->notes, size_of(cell), cell->cell.period);
        cmb_text_putc(&s->notes, '\n');
    }
    if (fault) {
        cmb_circuit_free(cell);
        return NULL;
    }
    if (is_smaller(s, size_of(cell), cell->cell.period)) {
        cmb_circuit_free(s->best);
        s->best = cmb_circuit_copy(cell);
        s->origin = origin;
        cmb_text_clear(&s->result->netlist);
        cmb_text_put(&s->result->netlist, netlist->items);
    }
    return cell;
}

/* The same for a circuit, which is made to claim the rule and the game. */
static cmb_circuit *offer_circuit(searcher *s, const cmb_circuit *circuit, const char *origin, bool tells)
{
    cmb_circuit *copy = cmb_circuit_copy(circuit);
    cmb_text text = {0};

    cmb_rule_put_name(&text, s->rule);
    copy->cell.rule = cmb_circuit_string(copy, text.items);
    cmb_circuit_set_game(copy, cmb_era_game(s->goal.era));
    cmb_text_clear(&text);
    cmb_text_printf(&text, "%s\n\n", s->heading.items);
    cmb_netlist_write(&text, copy);
    cmb_circuit_free(copy);
    copy = offer(s, &text, origin, tells);
    cmb_text_free(&text);
    return copy;
}

/* Half the time is kept for the proof, which grows with the neighbourhood as the search does. */
static bool wiring_goes_on(void *context, const cmb_design *best, uint64_t tried)
{
    searcher *s = context;

    s->tried = tried;
    report_progress(s, "wiring", best);
    return !is_interrupted(s) && 2 * cmb_seconds() < s->began + s->deadline;
}

static void search_designs(searcher *s)
{
    cmb_sum_rule sums;
    cmb_design design;
    cmb_text netlist = {0};

    if (!cmb_sum_rule_of(&sums, s->rule))
        return;
    bool exhausted = cmb_design_find(&sums, &s->goal, &design);

    if (design.units) {
        cmb_generator g = {.out = &netlist, .rule = s->rule, .era = s->goal.era, .heading = s->heading.items};

        cmb_design_write(&g, &sums, &design);
        cmb_gen_end(&g);
        cmb_circuit *cell = offer(s, &netlist, "the search of wirings", true);

        exhausted &= cell != NULL;
        cmb_circuit_free(cell);
    }
    s->result->exhausted &= exhausted;
    cmb_text_printf(&s->notes, "  family:  %s:\n" INDENT,
                    !exhausted     ? "not exhausted, so a smaller one may exist in it"
                    : design.units ? "exhausted, so none smaller exists in it"
                                   : "exhausted, so none exists in it");
    cmb_design_put_family(&s->notes, &s->goal, INDENT);
    cmb_text_putc(&s->notes, '\n');
    cmb_text_free(&netlist);
}

/* The generator knows rules and tiles that the family does not. Returns its cell if that is now the best. */
static cmb_circuit *try_generator(searcher *s, bool as_tile)
{
    cmb_text netlist = {0};
    cmb_circuit *cell = NULL;

    if (!is_interrupted(s) && (as_tile ? s->goal.era == CMB_ERA_2_0 && cmb_generate_tile(&netlist, s->rule)
                                       : cmb_generate_netlist(&netlist, s->rule, s->goal.era))) {
        cmb_source source =
            cmb_source_of(as_tile ? "the generated tile" : "the generated cell", netlist.items);
        cmb_circuit *made = cmb_netlist_parse(&source, CMB_INCLUDE_LIBRARY, NULL);

        if (made && is_smaller(s, size_of(made), made->cell.period))
            cell = offer(s, &netlist, source.name, true);
        cmb_circuit_free(made);
    }
    cmb_text_free(&netlist);
    return cell;
}

static bool trimming_goes_on(void *context)
{
    searcher *s = context;

    s->tried++;
    report_progress(s, "trimming", NULL);
    return !is_interrupted(s) && cmb_seconds() < s->deadline;
}

static bool accepts_trimmed(void *context, const cmb_circuit *cell)
{
    cmb_circuit *kept = offer_circuit(context, cell, "trimming", false);

    cmb_circuit_free(kept);
    return kept != NULL;
}

/* Takes the cell, which may be NULL. */
static void trim(searcher *s, cmb_circuit *cell, const char *name)
{
    cmb_trim how = {s->rule, s->goal.edge, s->deadline, s->watch.interrupt, accepts_trimmed, trimming_goes_on,
                    s};
    bool exhausted = false;

    s->tried = 0;
    if (cell && size_of(cell) > 1) {
        for (cmb_circuit *smaller; (smaller = cmb_trim_cell(cell, &how, &exhausted)) != NULL; cell = smaller)
            cmb_circuit_free(cell);
        s->result->exhausted &= exhausted;
        cmb_text_printf(&s->notes, "  trimmed: %s, as far as %g combinators;\n" INDENT "%s\n", name,
                        size_of(cell),
                        exhausted ? "no other can go, even if one wire or constant of another is changed"
                                  : "more may yet go, since not every change was settled");
    }
    cmb_circuit_free(cell);
}

static void write_report(const searcher *s)
{
    cmb_text *out = &s->result->report;

    cmb_text_put(out, s->best ? "found: " : "none found: ");
    cmb_rule_put_name(out, s->rule);
    cmb_text_printf(out, " for Factorio %s", cmb_era_names[s->goal.era]);
    if (s->best) {
        cmb_text_put(out, " in ");
        put_size(out, size_of(s->best), s->best->cell.period);
        cmb_text_printf(out, "\n  source:  %s\n  proved:  for every pattern and all generations, %s",
                        s->origin,
                        s->goal.edge == CMB_EDGE_DEAD ? "on all three edges"
                                                      : "on a torus or the plane, but not with dead edges");
    } else if (s->goal.period) {
        cmb_text_printf(out, " in %d tick%s a generation", s->goal.period, cmb_plural(s->goal.period));
    }
    cmb_text_printf(out, "\n%s", cmb_text_string(&s->notes));
    if (s->result->interrupted)
        cmb_text_put(out, "  ended:   by an interrupt\n");
}

static void write_heading(searcher *s)
{
    cmb_text_put(&s->heading, "# Found by: combsim search '");
    cmb_rule_put_name(&s->heading, s->rule);
    cmb_text_printf(&s->heading, "' --game %s", cmb_era_names[s->goal.era]);
    if (s->goal.period)
        cmb_text_printf(&s->heading, " --period %d", s->goal.period);
    if (s->goal.edge != CMB_EDGE_DEAD)
        cmb_text_printf(
            &s->heading,
            " --edge %s\n# It is proved on a torus and on the plane, and may go wrong at a dead edge.",
            cmb_edge_names[s->goal.edge]);
}

static void search(searcher *s, const cmb_circuit *start)
{
    s->result->exhausted = true;
    write_heading(s);
    cmb_circuit *own = start ? offer_circuit(s, start, "the given cell", true) : NULL;

    /* Nothing beats the tile, so its proof has the first call on the time. */
    cmb_circuit_free(try_generator(s, true));
    search_designs(s);
    cmb_circuit *generated = try_generator(s, false);

    trim(s, own, "the given cell");
    trim(s, generated, "the generated cell");
    s->result->found = s->best != NULL;
    s->result->interrupted = is_interrupted(s);
    s->result->exhausted &= !s->result->interrupted;
    write_report(s);
    cmb_circuit_free(s->best);
    cmb_text_free(&s->heading);
    cmb_text_free(&s->notes);
}

static bool read_goal(searcher *s, const cmb_options *options, const cmb_circuit *start, cmb_diags *diags)
{
    int era = start ? (int)cmb_circuit_era(start) : CMB_ERA_2_0, edge = CMB_EDGE_DEAD;
    int64_t period = 0, seconds = USUAL_SECONDS, threads = cmb_crew_cores();

    if (!cmb_options_choice(options, "game", cmb_era_names, &era, diags) ||
        !cmb_options_choice(options, "edge", cmb_edge_names, &edge, diags) ||
        !cmb_options_integer(options, "period", 1, LONGEST_PERIOD, &period, diags) ||
        !cmb_options_integer(options, "seconds", 1, INT32_MAX, &seconds, diags) ||
        !cmb_options_integer(options, "threads", 1, MOST_THREADS, &threads, diags))
        return false;
    s->goal = (cmb_design_goal){(cmb_era)era, (int)period, (cmb_edge)edge, (int)threads, wiring_goes_on, s};
    s->began = cmb_seconds();
    s->deadline = s->began + (double)seconds;
    return true;
}

bool cmb_search_cell(const char *rule, const cmb_circuit *start, const cmb_options *options,
                     cmb_search_watch watch, cmb_search_result *result, cmb_diags *diags)
{
    cmb_rule wanted = {0};
    searcher s = {.rule = &wanted, .watch = watch, .result = result};

    *result = (cmb_search_result){0};
    if ((start && !cmb_require_cell(start, "a search", diags)) || !read_goal(&s, options, start, diags))
        return false;
    if (!rule && !start)
        return cmb_fail(diags, "give a rule, or a cell to start from");
    const cmb_rule_finder *finder = watch.rules ? watch.rules : &(cmb_rule_finder){0};
    bool known = rule ? cmb_load_given_rule(&wanted, rule, finder, options, diags)
                      : cmb_load_claimed_rule(&wanted, start, finder, options, diags);

    if (known)
        search(&s, start);
    cmb_rule_free(&wanted);
    return known;
}

void cmb_search_result_free(cmb_search_result *result)
{
    cmb_text_free(&result->netlist);
    cmb_text_free(&result->report);
}
