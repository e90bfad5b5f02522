/* Which signals are the cells' states, and how long a generation takes. Lamps show where to look first. Each
 * guess is tried on random boards, and one that plays a rule is taken. */
#include <string.h>

#include "base/limits.h"
#include "cell/lift/steps.h"
#include "cell/trial.h"
#include "circuit/hold.h"
#include "circuit/reach.h"
#include "read/netlist.h"

enum { LONGEST_PERIOD = 16, MOST_WORK = 150000000, WALK_SIDE = 16, WALK_STEPS = 100 };

/* One cell's state, and the sum of the positions of the units that show or drive it. */
typedef struct state_site {
    cmb_field field;
    cmb_point sum;
    size_t count;
} state_site;

typedef CMB_LIST(state_site) state_sites;

typedef struct cell_guess {
    cmb_cell cell;
    state_sites sites; /* by the cell's number, once they are arranged */
    cmb_found_rule rule;
    bool may_be_faulty; /* lamps or the user vouch for it, so it need not play a rule */
} cell_guess;

typedef struct cell_finder {
    cmb_circuit *circuit;
    const cmb_lift_choices *choices;
    cmb_reach reach;
    double work;
} cell_finder;

static cmb_point centre_of(const state_site *site)
{
    return (cmb_point){site->sum.x / (double)site->count, site->sum.y / (double)site->count};
}

static bool emits(const cell_finder *f, const cmb_unit *unit, int slot, cmb_field field)
{
    return unit->out[slot].wire == field.wire && cmb_kind_is_combinator(unit->settings->kind) &&
           cmb_signal_span_find(f->reach.outputs[unit - f->circuit->units.items], field.signal) != CMB_NONE;
}

/* Positions count as if the unit were on the same copy of the wire as the first. */
static void add_to_site(const cell_finder *f, state_sites *sites, const cmb_unit *unit, cmb_port port,
                        cmb_signal signal)
{
    size_t i = 0;

    while (i < sites->count &&
           (sites->items[i].field.wire != port.wire || sites->items[i].field.signal != signal))
        i++;
    if (i == sites->count)
        CMB_PUSH(*sites,
                 (state_site){.field = {.wire = port.wire, .signal = signal, .dx = port.dx, .dy = port.dy}});
    state_site *site = &sites->items[i];

    site->sum.x += unit->position.x + (site->field.dx - port.dx) * f->circuit->pitch.x;
    site->sum.y += unit->position.y + (site->field.dy - port.dy) * f->circuit->pitch.y;
    site->count++;
}

static bool may_hold_state(const cell_finder *f, cmb_port port, cmb_signal signal)
{
    return port.wire != CMB_NONE && f->circuit->wires.items[port.wire].scope == CMB_LOCAL &&
           (!f->choices->state || f->choices->state == signal) &&
           cmb_signal_span_find(f->reach.wires[port.wire], signal) != CMB_NONE;
}

/* A cell is where its state is made, which need not be where it is shown. */
static void move_to_driver(const cell_finder *f, state_site *site)
{
    cmb_port port = CMB_NO_PORT;

    CMB_EACH (const cmb_unit, unit, f->circuit->units) {
        for (int slot = 0; slot < 2; slot++) {
            if (emits(f, unit, slot, site->field) &&
                (port.wire == CMB_NONE || cmb_port_equal(unit->out[slot], cmb_field_port(site->field))))
                port = unit->out[slot];
        }
    }
    if (port.wire == CMB_NONE)
        return;
    site->sum.x += (double)site->count * (port.dx - site->field.dx) * f->circuit->pitch.x;
    site->sum.y += (double)site->count * (port.dy - site->field.dy) * f->circuit->pitch.y;
    site->field.dx = port.dx;
    site->field.dy = port.dy;
}

static state_sites find_shown_sites(const cell_finder *f)
{
    state_sites sites = {0};

    CMB_EACH (const cmb_unit, unit, f->circuit->units) {
        cmb_signal signal = unit->settings->kind == CMB_LAMP ? unit->settings->lamp.condition.left.signal : 0;
        int slot = !may_hold_state(f, unit->in[0], signal);

        if (may_hold_state(f, unit->in[slot], signal))
            add_to_site(f, &sites, unit, unit->in[slot], signal);
    }
    CMB_EACH (state_site, site, sites)
        move_to_driver(f, site);
    return sites;
}

static state_sites find_driven_sites(const cell_finder *f)
{
    state_sites sites = {0};

    for (size_t i = 0; i < 2 * f->circuit->units.count; i++) {
        const cmb_unit *unit = &f->circuit->units.items[i / 2];

        CMB_EACH (const cmb_signal, signal, *f->reach.outputs[i / 2]) {
            if (cmb_kind_is_combinator(unit->settings->kind) &&
                may_hold_state(f, unit->out[i % 2], *signal) &&
                sites.count <= (size_t)CMB_LIMIT_TILE_SIDE * CMB_LIMIT_TILE_SIDE)
                add_to_site(f, &sites, unit, unit->out[i % 2], *signal);
        }
    }
    return sites;
}

static int compare_rows(const void *a, const void *b)
{
    return (centre_of(a).y > centre_of(b).y) - (centre_of(a).y < centre_of(b).y);
}

static int compare_columns(const void *a, const void *b)
{
    return (centre_of(a).x > centre_of(b).x) - (centre_of(a).x < centre_of(b).x);
}

/* How far the sites are from standing in so many even columns, if they are sorted into them. */
static double sort_into(const cell_finder *f, state_sites *sites, size_t columns)
{
    size_t rows = sites->count / columns;
    double worst = 0;

    qsort(sites->items, sites->count, sizeof *sites->items, compare_rows);
    for (size_t row = 0; row < rows; row++)
        qsort(sites->items + row * columns, columns, sizeof *sites->items, compare_columns);
    for (size_t i = 0; i < sites->count; i++) {
        cmb_point at = centre_of(&sites->items[i]), first = centre_of(sites->items);
        size_t column = i % columns, row = i / columns;

        worst = fmax(worst, fabs((at.x - first.x) * (double)columns / f->circuit->pitch.x - (double)column));
        worst = fmax(worst, fabs((at.y - first.y) * (double)rows / f->circuit->pitch.y - (double)row));
    }
    return worst;
}

/* False unless they stand in a grid, each within half a cell of its place. */
static bool arrange(const cell_finder *f, cell_guess *guess)
{
    size_t count = guess->sites.count;

    for (size_t columns = 1; count && columns <= CMB_LIMIT_TILE_SIDE; columns++) {
        if (count % columns || count / columns > CMB_LIMIT_TILE_SIDE ||
            sort_into(f, &guess->sites, columns) >= 0.5)
            continue;
        guess->cell =
            (cmb_cell){.field_count = 1, .last = {(uint8_t)(columns - 1), (uint8_t)(count / columns - 1)}};
        guess->cell.later_fields =
            cmb_arena_alloc(&f->circuit->arena, count, sizeof *guess->cell.later_fields);
        for (size_t i = 0; i < count; i++)
            *cmb_cell_field_slot(&guess->cell, (int)i, 0) = guess->sites.items[i].field;
        return true;
    }
    return false;
}

/* The one cell whose state the unit drives or shows, or else -1. */
static int own_cell(const cell_finder *f, const cell_guess *guess, const cmb_unit *unit)
{
    for (size_t i = 0; i < 2 * guess->sites.count; i++) {
        cmb_field field = guess->sites.items[i / 2].field;
        bool shows =
            unit->settings->kind == CMB_LAMP && unit->settings->lamp.condition.left.signal == field.signal;

        if (shows ? cmb_port_equal(unit->in[i % 2], cmb_field_port(field))
                  : emits(f, unit, (int)(i % 2), field) &&
                        cmb_port_equal(unit->out[i % 2], cmb_field_port(field)))
            return (int)(i / 2);
    }
    return -1;
}

static bool is_on(const cmb_port ports[2], cmb_port port)
{
    return port.wire == CMB_NONE || cmb_port_equal(ports[0], port) || cmb_port_equal(ports[1], port);
}

/* The one cell whose units read just what this unit reads, or if `by_output`, all that it drives. Else -1. */
static int served_cell(const cmb_circuit *circuit, const int *cells, const cmb_unit *unit, bool by_output)
{
    const cmb_port *ports = by_output ? unit->out : unit->in;
    int found = -1;

    for (size_t i = 0; i < circuit->units.count && ports[0].wire != CMB_NONE; i++) {
        const cmb_port *read = circuit->units.items[i].in;

        if (cells[i] < 0 || !is_on(read, ports[0]) || !is_on(read, ports[1]) ||
            (!by_output && ports[1].wire == CMB_NONE && read[1].wire != CMB_NONE))
            continue;
        if (found >= 0 && found != cells[i])
            return -1;
        found = cells[i];
    }
    return found;
}

static int nearest_cell(const cell_guess *guess, cmb_point at)
{
    size_t best = 0;

    for (size_t i = 0; i < guess->sites.count; i++) {
        cmb_point a = centre_of(&guess->sites.items[i]), b = centre_of(&guess->sites.items[best]);

        best = hypot(a.x - at.x, a.y - at.y) < hypot(b.x - at.x, b.y - at.y) ? i : best;
    }
    return (int)best;
}

/* Gives each unit to a cell, working back from the states. */
static void assign_units(const cell_finder *f, const cell_guess *guess)
{
    cmb_circuit *circuit = f->circuit;
    int *cells = cmb_alloc(circuit->units.count, sizeof *cells);

    for (size_t i = 0; guess->sites.count > 1 && i < circuit->units.count; i++)
        cells[i] = own_cell(f, guess, &circuit->units.items[i]);
    for (int round = 0; round < LONGEST_PERIOD; round++) {
        for (size_t i = 0; i < circuit->units.count; i++) {
            if (cells[i] < 0)
                cells[i] = served_cell(circuit, cells, &circuit->units.items[i], round > 0);
        }
    }
    for (size_t i = 0; i < circuit->units.count; i++) {
        cmb_unit *unit = &circuit->units.items[i];

        unit->cell =
            cmb_cell_spot(&guess->cell, cells[i] < 0 ? nearest_cell(guess, unit->position) : cells[i]);
    }
    free(cells);
}

/* A finished copy, or NULL once the work is spent. */
static cmb_circuit *make_cell(cell_finder *f, cmb_cell *cell, int states, int period, int settle)
{
    cell->fields[0].states = states;
    cell->states = cmb_cell_weight(cell, cell->field_count);
    cell->fields[0].name = cell->field_count > 1 ? "color" : states > 2 ? "phase" : "alive";
    cell->period = period;
    cell->settle = settle;
    f->circuit->cell = *cell;
    f->work += cmb_find_rule_work(f->circuit);
    if (f->work > MOST_WORK)
        return NULL;
    cmb_circuit *copy = cmb_circuit_copy(f->circuit);

    cmb_cell_finish(copy);
    return copy;
}

/* A later try must play a rule, or be steadier by a quarter: a board that has died down is steady at any
 * period. */
static void try_cell(cell_finder *f, cell_guess *guess, int states, int period, int settle)
{
    cmb_cell cell = guess->cell;
    cmb_circuit *copy = guess->rule.misfits ? make_cell(f, &cell, states, period, settle) : NULL;
    size_t most_whims = !guess->may_be_faulty || states > 2 ? 0
                        : guess->cell.period                ? guess->rule.whims / 4 * 3
                                                            : SIZE_MAX;
    cmb_found_rule rule;

    if (copy && cmb_find_rule(copy, most_whims, &rule, NULL) &&
        ((rule.misfits == 0 && !rule.is_lonely) ||
         (states == 2 && (!guess->cell.period || rule.whims < guess->rule.whims)))) {
        guess->cell = cell;
        guess->rule = rule;
    }
    cmb_circuit_free(copy);
}

/* False if the sites are no grid, or the work is spent. */
static bool try_guess(cell_finder *f, cell_guess *guess)
{
    if (!arrange(f, guess))
        return false;
    int depth =
        (int)CMB_MIN(cmb_circuit_count_combinators(f->circuit) / guess->sites.count + 1, LONGEST_PERIOD);
    int first = f->choices->period ? f->choices->period : 1, last = f->choices->period ? first : depth;
    cmb_cell widest = guess->cell;

    assign_units(f, guess);
    cmb_circuit *copy = make_cell(f, &widest, CMB_MAX_STATES, first, depth);
    int states = copy ? cmb_find_highest_state(copy) + 1 : 2;

    cmb_circuit_free(copy);
    guess->rule.misfits = SIZE_MAX;
    /* Higher values are states of their own, or else a fault. A pipeline that is deeper than its period takes
     * longer to fill. */
    for (int round = states > 2 && states < CMB_MAX_STATES ? 0 : 2; round < 4; round++) {
        for (int period = first; period <= last; period++) {
            int settle = CMB_MAX(period, 2) + round % 2 * depth;

            try_cell(f, guess, round < 2 ? states : 2, period, settle);
        }
    }
    return guess->cell.period > 0;
}

static bool plays_a_rule(const cell_guess *guess)
{
    return guess->cell.period && guess->rule.misfits == 0 && !guess->rule.is_lonely;
}

static bool drives(const cmb_unit *unit, uint32_t wire)
{
    return unit->out[0].wire == wire || unit->out[1].wire == wire;
}

/* Whether what drives the first cell's state wire hears of its own output again. */
static bool feeds_back(const cmb_circuit *circuit, const cell_guess *guess)
{
    bool *reached = cmb_alloc(circuit->wires.count + 1, sizeof *reached), grew = true, loops = false;
    uint32_t state = guess->cell.fields[0].wire, none = (uint32_t)circuit->wires.count;

    while (grew) {
        grew = false;
        CMB_EACH (const cmb_unit, unit, circuit->units) {
            bool hears = reached[CMB_MIN(unit->in[0].wire, none)] || reached[CMB_MIN(unit->in[1].wire, none)];

            loops |= hears && drives(unit, state);
            for (int slot = 0; slot < 2 && (hears || drives(unit, state)); slot++) {
                if (unit->out[slot].wire != CMB_NONE && !reached[unit->out[slot].wire])
                    grew = reached[unit->out[slot].wire] = true;
            }
        }
    }
    free(reached);
    return loops;
}

static bool refuse_both(const cell_finder *f, const cell_guess *a, const cell_guess *b, cmb_diags *diags)
{
    cmb_text signals[2] = {{0}};

    cmb_netlist_put_signal(&signals[0], &f->circuit->signals, a->cell.fields[0].signal);
    cmb_netlist_put_signal(&signals[1], &f->circuit->signals, b->cell.fields[0].signal);
    cmb_fail(diags, "the cells' state could be %s, which plays %s, or %s, which plays %s", signals[0].items,
             a->rule.text, signals[1].items, b->rule.text);
    cmb_text_free(&signals[0]);
    cmb_text_free(&signals[1]);
    return cmb_hint(diags, "choose one with --state SIGNAL");
}

/* Tries each signal on all the wires that have it, and on each by itself. False if two play different rules.
 */
static bool try_signals(cell_finder *f, cell_guess *best, cmb_diags *diags)
{
    state_sites all = find_driven_sites(f);
    bool is_clear = true;

    for (size_t i = 0; is_clear && i < 2 * all.count && f->work <= MOST_WORK; i++) {
        const state_site *site = &all.items[i % all.count];
        cell_guess guess = {.may_be_faulty = f->choices->state};

        CMB_EACH (const state_site, other, all) {
            if (i < all.count ? other->field.signal == site->field.signal : other == site)
                CMB_PUSH(guess.sites, *other);
        }
        bool is_new =
            i >= all.count || (guess.sites.count > 1 && guess.sites.items[0].field.wire == site->field.wire);

        if (is_new && try_guess(f, &guess)) {
            if (plays_a_rule(&guess) && plays_a_rule(best))
                is_clear = guess.cell.fields[0].signal == best->cell.fields[0].signal ||
                           strcmp(guess.rule.text, best->rule.text) == 0 ||
                           refuse_both(f, best, &guess, diags);
            if (!plays_a_rule(best) && (plays_a_rule(&guess) || (f->choices->state && !best->cell.period))) {
                cell_guess worse = *best;

                *best = guess;
                guess = worse;
            }
        }
        free(guess.sites.items);
    }
    free(all.items);
    return is_clear;
}

/* One step can look right at too short a period, so the ant goes for a walk. */
static bool walks_right(cell_finder *f, cmb_cell *cell, const cmb_found_rule *found)
{
    cmb_circuit *copy = make_cell(f, cell, found->colors, cell->period, cell->settle);
    cmb_counterexample walk = {.grid = {WALK_SIDE, WALK_SIDE, CMB_EDGE_WRAP}};
    cmb_rule rule;

    cmb_board_set(&walk.pattern, 0, 0, (uint8_t)(found->colors * CMB_NORTH));
    bool right = copy && cmb_rule_parse_bare(&rule, found->text, NULL) &&
                 !cmb_trial_fails(copy, &rule, WALK_STEPS, &walk);

    cmb_board_free(&walk.pattern);
    cmb_circuit_free(copy);
    return right;
}

/* A board that stands still may be waiting for an ant, whose heading is then a second state. */
static void try_ants(cell_finder *f, cell_guess *best)
{
    state_sites all = find_driven_sites(f);

    for (size_t i = 0; i < all.count * LONGEST_PERIOD && best->cell.field_count == 1; i++) {
        cmb_field heading = all.items[i % all.count].field;
        int period = (int)(i / all.count) + 1;
        cmb_cell cell = best->cell;
        cmb_found_rule rule;

        if (heading.signal == cell.fields[0].signal || (f->choices->period && f->choices->period != period))
            continue;
        cell.fields[cell.field_count++] =
            (cmb_field){"ant", heading.wire, heading.signal, .states = CMB_HEADINGS};
        cell.start_field = 1;
        cell.start_value = CMB_NORTH;
        cmb_circuit *copy = make_cell(f, &cell, CMB_MAX_COLORS, period, CMB_MAX(period, 2));

        if (copy && cmb_find_rule(copy, 0, &rule, NULL) && rule.colors >= 2 && walks_right(f, &cell, &rule)) {
            best->cell = cell;
            best->rule = rule;
        }
        cmb_circuit_free(copy);
    }
    free(all.items);
}

static bool refuse(const cell_finder *f, const cell_guess *best, cmb_diags *diags)
{
    if (best->cell.period)
        return cmb_fail(diags,
                        "the blueprint is no automaton: what its cells show never feeds back into them");
    if (f->choices->state && f->work <= MOST_WORK)
        return cmb_fail(diags,
                        "no combinator of the blueprint puts the signal of --state on a cell's own wire");
    cmb_fail(diags,
             f->work > MOST_WORK
                 ? "the part of the blueprint that repeats is too large to try each signal as a cell's state"
                 : "the blueprint seems to be no automaton: no lamps show a grid of cells, and no signal "
                   "follows a rule");
    return cmb_hint(
        diags, "if it is one, name its cells' signal with --state, and the ticks a generation with --period");
}

bool cmb_lift_find_cells(cmb_circuit *circuit, const cmb_lift_choices *choices, cmb_found_rule *rule,
                         cmb_diags *diags)
{
    cell_finder f = {.circuit = circuit, .choices = choices};
    cell_guess best = {.may_be_faulty = true};
    bool ok = cmb_reach_solve(&f.reach, circuit) ||
              cmb_fail(diags, "the blueprint has too many signals for a cell");

    if (ok) {
        best.sites = find_shown_sites(&f);
        try_guess(&f, &best);
        ok = (best.cell.period && best.rule.misfits == 0 && feeds_back(circuit, &best)) ||
             try_signals(&f, &best, diags);
    }
    ok = ok && (plays_a_rule(&best) || (best.cell.period && feeds_back(circuit, &best)) ||
                refuse(&f, &best, diags));
    if (ok && best.sites.count == 1 && strcmp(best.rule.text, "B/S012345678") == 0)
        try_ants(&f, &best);
    if (ok) {
        assign_units(&f, &best);
        circuit->cell = best.cell;
        *rule = best.rule;
    }
    cmb_reach_free(&f.reach);
    free(best.sites.items);
    return ok;
}
