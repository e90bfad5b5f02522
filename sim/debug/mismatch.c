#include "debug/mismatch.h"

#include <inttypes.h>
#include <string.h>

#include "circuit/rewiring.h"
#include "read/netlist.h"

enum { MOST_WATCHED = 64, LONGEST_FORMULA = 160, CONTEXT = 40 };

static const cmb_unit *unit_of(cmb_sim *sims[2], int side, uint32_t unit)
{
    return &sims[side]->world.circuit->units.items[unit];
}

static bool is_one_tile(const cmb_sim *sim)
{
    return sim->world.grid.width * sim->world.grid.height == 1;
}

/* A circuit that is not repeated takes its edits as its own settings. */
static const cmb_settings *settings_of(const cmb_sim *sim, uint32_t unit)
{
    return is_one_tile(sim) ? cmb_world_unheld_settings(&sim->world, (cmb_site){unit, 0, 0})
                            : sim->world.circuit->units.items[unit].settings;
}

static bool ports_match(const uint32_t *wires, const cmb_port a[2], const cmb_port b[2], bool crosswise)
{
    for (int i = 0; i < 2; i++) {
        cmb_port own = a[i], other = b[i ^ crosswise];

        if (own.wire == CMB_NONE ? other.wire != CMB_NONE
                                 : other.wire == CMB_NONE ||
                                       !cmb_port_equal((cmb_port){wires[own.wire], own.dx, own.dy}, other))
            return false;
    }
    return true;
}

/* With wires chosen by their place, so that their names do not count. Nor does the time of day. */
static void put_comparable(cmb_text *out, const cmb_sim *sim, uint32_t unit, bool crosswise)
{
    static const cmb_wire_mask swapped[] = {0, CMB_SECOND_WIRE, CMB_FIRST_WIRE, CMB_BOTH_WIRES};
    cmb_circuit *circuit = sim->world.circuit;
    const cmb_settings *own = settings_of(sim, unit);
    cmb_settings settings = *(crosswise ? cmb_settings_map_wires(circuit, own, swapped) : own);

    if (settings.kind == CMB_LAMP)
        settings.lamp.always_on = false;
    cmb_text_clear(out);
    cmb_netlist_put_formula(out, circuit, NULL, &settings);
}

static void add_change(cmb_mismatches *changes, cmb_mismatch change)
{
    for (int side = 0; side < 2; side++) {
        if (change.unit[side] != CMB_NONE)
            changes->numbers[side][change.unit[side]] = (uint32_t)changes->list.count;
    }
    CMB_PUSH(changes->list, change);
}

static void compare_units(cmb_mismatches *changes, const uint32_t *wires, uint32_t unit, cmb_text formulas[2])
{
    cmb_mismatch change = {.unit = {unit, changes->partners[0][unit]}};
    const cmb_unit *a = unit_of(changes->sims, 0, unit), *b = unit_of(changes->sims, 1, change.unit[1]);
    bool straight = ports_match(wires, a->in, b->in, false);
    bool crosswise = !straight && ports_match(wires, a->in, b->in, true);

    put_comparable(&formulas[0], changes->sims[0], unit, false);
    put_comparable(&formulas[1], changes->sims[1], change.unit[1], crosswise);
    change.in_settings = strcmp(formulas[0].items, formulas[1].items) != 0;
    change.in_wiring = !(straight || crosswise) || !(ports_match(wires, a->out, b->out, false) ||
                                                     ports_match(wires, a->out, b->out, true));
    if (change.in_settings || change.in_wiring)
        add_change(changes, change);
}

static uint32_t *all_none(size_t count)
{
    return memset(cmb_alloc(count, sizeof(uint32_t)), 0xFF, count * sizeof(uint32_t));
}

/* For each wire of the first circuit, the one of the second that most ports take for it. */
static uint32_t *choose_wires(cmb_sim *sims[2], const cmb_pairing *pairing)
{
    uint32_t *wires = all_none(sims[0]->world.circuit->wires.count);
    uint32_t *votes = cmb_alloc(pairing->wires.count, sizeof *votes), *most[2];
    cmb_index pairs = {0};

    CMB_EACH (const cmb_pair, pair, pairing->wires)
        cmb_index_add(&pairs, pair, sizeof *pair);
    CMB_EACH (const cmb_pair, units, pairing->units) {
        const cmb_unit *a = unit_of(sims, 0, units->of[0]), *b = unit_of(sims, 1, units->of[1]);

        for (int i = 0; i < 4; i++) {
            cmb_pair pair = {{(i < 2 ? a->in : a->out)[i % 2].wire, (i < 2 ? b->in : b->out)[i % 2].wire}};
            uint32_t number = cmb_index_find(&pairs, &pair, sizeof pair);

            if (number != CMB_NONE)
                votes[number]++;
        }
    }
    for (int side = 0; side < 2; side++) {
        most[side] = all_none(sims[side]->world.circuit->wires.count);
        for (uint32_t i = 0; i < pairing->wires.count; i++) {
            uint32_t *best = &most[side][pairing->wires.items[i].of[side]];

            *best = *best == CMB_NONE || votes[i] > votes[*best] ? i : *best;
        }
    }
    for (uint32_t i = 0; i < pairing->wires.count; i++) {
        cmb_pair pair = pairing->wires.items[i];

        if (most[0][pair.of[0]] == i && most[1][pair.of[1]] == i)
            wires[pair.of[0]] = pair.of[1];
    }
    cmb_index_free(&pairs);
    free(most[0]);
    free(most[1]);
    free(votes);
    return wires;
}

static uint32_t wire_at(const cmb_mismatches *changes, int side, uint32_t unit, int connector)
{
    const cmb_port *port =
        connector > 0 ? cmb_unit_connector(unit_of(changes->sims, side, unit), connector) : NULL;

    return port ? port->wire : CMB_NONE;
}

/* What holds a network together in one blueprint and is missing from the other. */
typedef struct joint {
    cmb_mismatch change;
    bool found, is_unclear;
    uint32_t number; /* of its change, from 1, once that is listed */
} joint;

/* By wire. */
static joint *find_joints(const cmb_mismatches *changes, int side)
{
    const cmb_circuit *circuit = changes->sims[side]->world.circuit;
    joint *joints = cmb_alloc(circuit->wires.count, sizeof *joints);

    CMB_EACH (const cmb_link, link, circuit->links) {
        uint32_t wire = link->dropped ? CMB_NONE : wire_at(changes, side, link->unit[0], link->connector[0]);
        uint32_t others[2] = {CMB_NONE, CMB_NONE};
        cmb_mismatch change = {.unit = {CMB_NONE, CMB_NONE}, .link = link};

        if (wire == CMB_NONE || wire != wire_at(changes, side, link->unit[1], link->connector[1]))
            continue;
        change.unit[side] = link->unit[0];
        for (int end = 0; end < 2; end++) {
            uint32_t partner = changes->partners[side][link->unit[end]];

            if (partner != CMB_NONE) {
                others[end] = wire_at(changes, !side, partner, link->connector[end]);
            } else {
                change.unit[side] = link->unit[end];
                change.link = NULL;
            }
        }
        if (others[0] != CMB_NONE && others[0] == others[1])
            continue;
        joint *at = &joints[wire];

        at->is_unclear |=
            at->found && (change.link || at->change.link || at->change.unit[side] != change.unit[side]);
        at->change = change;
        at->found = true;
    }
    return joints;
}

static uint32_t list_joint(cmb_mismatches *changes, joint *at, int side)
{
    uint32_t known = at->change.link ? CMB_NONE : changes->numbers[side][at->change.unit[side]];

    if (!at->number && known == CMB_NONE && at->change.link)
        CMB_PUSH(changes->list, at->change);
    else if (!at->number && known == CMB_NONE)
        add_change(changes, at->change);
    if (!at->number)
        at->number = known == CMB_NONE ? (uint32_t)changes->list.count : known + 1;
    changes->list.items[at->number - 1].is_origin = true;
    return at->number;
}

/* Cutting a wire, or taking out a unit that wires hang on, parts a network, and so changes the wiring of
 * units that nobody touched. */
static void find_origins(cmb_mismatches *changes, const uint32_t *wires)
{
    joint *joints[] = {find_joints(changes, 0), find_joints(changes, 1)};

    for (size_t i = 0, count = changes->list.count; i < count; i++) {
        cmb_mismatch change = changes->list.items[i];
        uint32_t origin = 0;
        bool is_explained = !change.in_settings;

        for (int connector = 1; change.in_wiring && connector <= 4; connector++) {
            uint32_t on[] = {wire_at(changes, 0, change.unit[0], connector),
                             wire_at(changes, 1, change.unit[1], connector)},
                     found = 0;

            if (on[0] == CMB_NONE ? on[1] == CMB_NONE : on[1] != CMB_NONE && wires[on[0]] == on[1])
                continue;
            for (int side = 0; side < 2; side++) {
                if (on[side] != CMB_NONE && joints[side][on[side]].found &&
                    !joints[side][on[side]].is_unclear)
                    origin = found = list_joint(changes, &joints[side][on[side]], side);
            }
            is_explained &= found != 0;
        }
        changes->list.items[i].origin = is_explained ? origin : 0;
    }
    free(joints[0]);
    free(joints[1]);
}

void cmb_mismatches_init(cmb_mismatches *changes, cmb_sim *sims[2], const cmb_pairing *pairing)
{
    uint32_t *wires = choose_wires(sims, pairing);
    cmb_text formulas[2] = {{0}};

    *changes = (cmb_mismatches){.sims = sims};
    for (int side = 0; side < 2; side++) {
        changes->partners[side] = all_none(sims[side]->world.circuit->units.count);
        changes->numbers[side] = all_none(sims[side]->world.circuit->units.count);
        CMB_EACH (const cmb_pair, pair, pairing->units)
            changes->partners[side][pair->of[side]] = pair->of[!side];
    }
    for (int side = 0; side < 2; side++) {
        for (uint32_t unit = 0; unit < sims[side]->world.circuit->units.count; unit++) {
            cmb_kind kind = unit_of(sims, side, unit)->settings->kind;
            bool is_paired = changes->partners[side][unit] != CMB_NONE;

            /* A mod's entity has no settings that we know, but it has wires. */
            if (!cmb_kind_has(kind, CMB_HAS_SETTINGS) && !(kind == CMB_OTHER && is_paired))
                continue;
            if (!is_paired)
                add_change(changes, (cmb_mismatch){.unit = {side ? CMB_NONE : unit, side ? unit : CMB_NONE}});
            else if (side == 0)
                compare_units(changes, wires, unit, formulas);
        }
    }
    if (sims[0]->world.circuit->links.count > 0 && sims[1]->world.circuit->links.count > 0)
        find_origins(changes, wires);
    cmb_text_free(&formulas[0]);
    cmb_text_free(&formulas[1]);
    free(wires);
}

void cmb_mismatches_free(cmb_mismatches *changes)
{
    free(changes->list.items);
    for (int side = 0; side < 2; side++) {
        free(changes->partners[side]);
        free(changes->numbers[side]);
        cmb_set_free(&changes->outputs[side]);
    }
}

static void read_outputs(cmb_mismatches *changes, const uint32_t unit[2], int64_t x, int64_t y)
{
    for (int side = 0; side < 2; side++) {
        changes->outputs[side].count = 0;
        if (unit[side] != CMB_NONE)
            cmb_sim_output(changes->sims[side], (cmb_site){unit[side], x, y}, &changes->outputs[side]);
    }
}

void cmb_mismatches_watch(cmb_mismatches *changes)
{
    cmb_signals *first = &changes->sims[0]->world.circuit->signals;

    for (size_t i = 0; is_one_tile(changes->sims[0]) && i < CMB_MIN(changes->list.count, MOST_WATCHED); i++) {
        cmb_mismatch *change = &changes->list.items[i];

        if (change->has_told)
            continue;
        read_outputs(changes, change->unit, 0, 0);
        CMB_EACH (cmb_entry, entry, changes->outputs[1])
            entry->signal =
                cmb_signal_translate(first, &changes->sims[1]->world.circuit->signals, entry->signal);
        cmb_set_normalize(&changes->outputs[1]);
        change->has_told = !cmb_set_equal(&changes->outputs[0], &changes->outputs[1]);
    }
}

/* The unit's change, or one that has only the pair. */
static cmb_mismatch change_of(const cmb_mismatches *changes, int side, uint32_t unit)
{
    uint32_t number = changes->numbers[side][unit], partner = changes->partners[side][unit];

    return number != CMB_NONE ? changes->list.items[number]
                              : (cmb_mismatch){.unit = {side ? partner : unit, side ? unit : partner}};
}

static bool is_changed(const cmb_mismatch *change)
{
    return change->in_settings || change->in_wiring || change->unit[0] == CMB_NONE ||
           change->unit[1] == CMB_NONE;
}

/* Offers the changes that feed the wire, nearest first. One that has told beats one that has not. */
static void look_upstream(const cmb_mismatches *changes, int side, uint32_t start, const cmb_mismatch **best)
{
    const cmb_sim *sim = changes->sims[side];
    size_t count = sim->world.circuit->wires.count, queued = 0;
    uint32_t *queue = cmb_alloc(count, sizeof *queue);
    bool *seen = cmb_alloc(count, sizeof *seen);

    seen[queue[queued++] = start] = true;
    for (size_t next = 0; next < queued; next++) {
        for (size_t i = sim->drivers.first[queue[next]]; i < sim->drivers.first[queue[next] + 1]; i++) {
            uint32_t unit = sim->drivers.items[i].unit, number = changes->numbers[side][unit];
            const cmb_port *inputs = unit_of(changes->sims, side, unit)->in;

            if (number != CMB_NONE && (!*best || changes->list.items[number].has_told > (*best)->has_told))
                *best = &changes->list.items[number];
            for (int slot = 0; slot < 2; slot++) {
                if (inputs[slot].wire != CMB_NONE && !seen[inputs[slot].wire])
                    seen[queue[queued++] = inputs[slot].wire] = true;
            }
        }
    }
    free(queue);
    free(seen);
}

/* Finds a driver of the wire that gives it something else than its partner does, a changed one if it can. */
static void look_at_drivers(cmb_mismatches *changes, const cmb_probe where[2], int side, cmb_mismatch *cause,
                            bool *found)
{
    const cmb_sim *sim = changes->sims[side];
    uint32_t wire = where[side].wire;

    for (size_t i = sim->drivers.first[wire]; i < sim->drivers.first[wire + 1]; i++) {
        cmb_rect tiles = cmb_driver_tiles(&sim->world, wire, sim->drivers.items[i], where->x, where->y);
        cmb_mismatch change = change_of(changes, side, sim->drivers.items[i].unit);

        for (int64_t tile = 0; tile < tiles.width * tiles.height; tile++) {
            if (*found && (is_changed(cause) || !is_changed(&change)))
                break;
            read_outputs(changes, change.unit, tiles.x + tile % tiles.width, tiles.y + tile / tiles.width);
            int32_t own = cmb_set_get(&changes->outputs[side], where[side].signal);

            if (own != cmb_set_get(&changes->outputs[!side], where[!side].signal) ||
                (own && change.in_wiring)) {
                *cause = change;
                *found = true;
            }
        }
    }
}

/* A unit that was moved from the one wire to the other, which is then all that makes them a pair. */
static const cmb_mismatch *find_rewired_reader(const cmb_mismatches *changes, const cmb_probe where[2])
{
    CMB_EACH (const cmb_mismatch, change, changes->list) {
        for (int slot = 0; change->in_wiring && slot < 2; slot++) {
            if (unit_of(changes->sims, 0, change->unit[0])->in[slot].wire == where[0].wire &&
                unit_of(changes->sims, 1, change->unit[1])->in[slot].wire == where[1].wire)
                return change;
        }
    }
    return NULL;
}

static void settle_blame(const cmb_mismatches *changes, const cmb_mismatch *upstream, cmb_mismatch *cause)
{
    if (upstream)
        *cause = *upstream;
    if (cause->origin)
        *cause = changes->list.items[cause->origin - 1];
}

bool cmb_mismatches_blame_wire(cmb_mismatches *changes, const cmb_probe where[2], cmb_mismatch *cause)
{
    const cmb_mismatch *upstream = NULL;
    bool found = false;

    for (int side = 0; side < 2; side++)
        look_at_drivers(changes, where, side, cause, &found);
    /* The difference arose on a wire that is not compared, or while a pattern was loading. */
    for (int side = 0; side < 2 && !(found && is_changed(cause)); side++)
        look_upstream(changes, side, where[side].wire, &upstream);
    const cmb_mismatch *reader =
        found || (upstream && upstream->has_told) ? NULL : find_rewired_reader(changes, where);

    upstream = reader ? reader : upstream;
    settle_blame(changes, upstream, cause);
    return found || upstream;
}

void cmb_mismatches_blame_unit(cmb_mismatches *changes, const uint32_t unit[2], cmb_mismatch *cause)
{
    const cmb_mismatch *upstream = NULL;

    *cause = change_of(changes, 0, unit[0]);
    for (int i = 0; i < 4 && !is_changed(cause); i++) {
        uint32_t wire = unit_of(changes->sims, i / 2, unit[i / 2])->in[i % 2].wire;

        if (wire != CMB_NONE)
            look_upstream(changes, i / 2, wire, &upstream);
    }
    settle_blame(changes, upstream, cause);
}

static void put_unit(cmb_text *out, const cmb_circuit *circuit, const cmb_unit *unit)
{
    cmb_unit_put_name(out, unit);
    if (circuit->links.count > 0 && unit->name)
        cmb_text_printf(out, " (#%" PRIu32 ")", unit->id);
    if (circuit->links.count > 0 && unit->placed)
        cmb_text_printf(out, " at %g, %g", unit->position.x, unit->position.y);
}

static void put_ports(cmb_text *out, const cmb_circuit *circuit, const char *word, const cmb_port ports[2])
{
    for (int slot = 0; slot < 2; slot++) {
        if (ports[slot].wire == CMB_NONE)
            continue;
        cmb_text_put(out, word);
        cmb_netlist_put_port(out, circuit, ports[slot]);
        word = ", ";
    }
}

/* A long formula, such as a ROM's, is cut to the part from `start` on, between words. */
static void put_excerpt(cmb_text *out, const cmb_text *formula, size_t start)
{
    start = formula->count > LONGEST_FORMULA && start > CONTEXT ? start - CONTEXT : 0;
    while (start > 0 && formula->items[start - 1] != ' ')
        start--;
    size_t end = CMB_MIN(start + LONGEST_FORMULA, formula->count);

    end += strcspn(formula->items + end, " ");
    cmb_text_put(out, start ? "... " : "");
    cmb_text_put_printable(out, formula->items + start, end - start);
    cmb_text_put(out, end < formula->count ? " ...\n" : "\n");
}

static void put_link(cmb_text *out, const cmb_circuit *circuit, const cmb_link *link)
{
    cmb_text_printf(out, "the %s wire", link->connector[0] % 2 ? "red" : "green");
    for (int end = 0; end < 2; end++) {
        const cmb_unit *unit = &circuit->units.items[link->unit[end]];

        cmb_text_put(out, end ? " to " : " from ");
        if (cmb_kind_is_combinator(unit->settings->kind))
            cmb_text_put(out, link->connector[end] > 2 ? "the output of " : "the input of ");
        put_unit(out, circuit, unit);
    }
}

void cmb_mismatch_put_text(cmb_text *out, const char *label, const cmb_mismatch *change, cmb_sim *sims[2],
                           const char *const names[2])
{
    cmb_text titles[2] = {{0}}, formulas[2] = {{0}}, line = {0};
    int first = change->unit[0] == CMB_NONE;
    size_t common = 0;

    for (int side = 0; side < 2; side++) {
        if (change->unit[side] == CMB_NONE)
            continue;
        const cmb_circuit *circuit = sims[side]->world.circuit;
        const cmb_unit *unit = unit_of(sims, side, change->unit[side]);

        if (change->link)
            put_link(&titles[side], circuit, change->link);
        else
            put_unit(&titles[side], circuit, unit);
        cmb_netlist_put_formula(&formulas[side], circuit, unit, settings_of(sims[side], change->unit[side]));
        if (change->in_wiring) {
            put_ports(&formulas[side], circuit, "  in ", unit->in);
            put_ports(&formulas[side], circuit, "  out ", unit->out);
        }
    }
    cmb_text_printf(&line, "  %s: %s", label, titles[first].items);
    if (change->unit[!first] == CMB_NONE)
        cmb_text_printf(&line, ", which only %s has", names[first]);
    else if (strcmp(titles[0].items, titles[1].items) != 0)
        cmb_text_printf(&line, ", which in %s is %s", names[1], titles[1].items);
    cmb_text_put(&line, change->in_wiring ? ", wired differently" : "");
    cmb_text_put_printable(out, line.items, line.count);
    cmb_text_putc(out, '\n');
    while (common < CMB_MIN(formulas[0].count, formulas[1].count) &&
           formulas[0].items[common] == formulas[1].items[common])
        common++;
    for (int side = 0; side < 2; side++) {
        if (change->unit[side] != CMB_NONE && is_changed(change) && !change->link) {
            cmb_text_put(out, "    ");
            cmb_text_put_printable(out, names[side], strlen(names[side]));
            cmb_text_put(out, ": ");
            put_excerpt(out, &formulas[side], common);
        }
        cmb_text_free(&titles[side]);
        cmb_text_free(&formulas[side]);
    }
    cmb_text_free(&line);
}
