#include "circuit/entity_facts.h"

#include <math.h>
#include <string.h>

#define V CMB_GAME
#define V2 CMB_GAME_2
#define ALWAYS 0
#define ENTITY(name, type, kind, since, width, height, reach, half_x, half_y, ...) \
    {name, {type, CMB_##kind, since, width, height, {half_x, half_y}, {__VA_ARGS__}, reach, 0, true}},

static const struct {
    const char *name;
    cmb_entity_facts facts;
} entities[] = {
#include "circuit/entity_facts.def"
};

/* A pole's figures, which hold before a version. The oldest come first. */
static const struct {
    const char *name;
    uint64_t before;
    double reach, supply, collision;
} poles[] = {
    {"medium-electric-pole", UINT64_MAX, 9, 3.5, 0.15},
    {"small-electric-pole", UINT64_MAX, 7.5, 2.5, 0.15},
    {"substation", CMB_GAME(0, 15, 0), 14, 7, 0.9},
    {"substation", UINT64_MAX, 18, 9, 0.7},
    {"big-electric-pole", CMB_GAME(0, 13, 0), 30, 2, 0.7},
    {"big-electric-pole", CMB_GAME_2, 30, 2, 0.65},
    {"big-electric-pole", UINT64_MAX, 32, 2, 0.65},
};

static bool ends_with(const char *name, const char *ending)
{
    size_t length = strlen(name), tail = strlen(ending);

    return length >= tail && strcmp(name + length - tail, ending) == 0;
}

/* Mods name their poles and chests as the game does. */
static cmb_entity_facts guess_facts(const char *prototype)
{
    cmb_entity_facts facts = {prototype, CMB_OTHER, 0,    1, 1, {0.35, 0.35}, {-0.5, -0.5, 0.5, 0.5},
                              9,         0,         false};

    if (ends_with(prototype, "-pole") || ends_with(prototype, "substation")) {
        facts.type = "electric-pole";
        facts.kind = CMB_POLE;
    } else if (ends_with(prototype, "-chest")) {
        facts.type = "container";
        facts.kind = CMB_CHEST;
    }
    return facts;
}

static cmb_entity_facts look_up(const char *prototype)
{
    for (size_t i = 0; i < CMB_COUNT(entities); i++) {
        if (strcmp(prototype, entities[i].name) == 0)
            return entities[i].facts;
    }
    return guess_facts(prototype);
}

cmb_entity_facts cmb_entity_facts_of(const char *prototype, uint64_t game)
{
    cmb_entity_facts facts = look_up(prototype);

    for (size_t i = 0; facts.kind == CMB_POLE && i < CMB_COUNT(poles); i++) {
        if (cmb_game_or_latest(game) < poles[i].before && strcmp(prototype, poles[i].name) == 0) {
            facts.reach = poles[i].reach;
            facts.supply = poles[i].supply;
            facts.collision = (cmb_point){poles[i].collision, poles[i].collision};
            break;
        }
    }
    if (cmb_game_or_latest(game) < CMB_GAME(0, 15, 10) && facts.kind != CMB_POLE && facts.reach == 9)
        facts.reach = 7.5;
    if (cmb_game_or_latest(game) < CMB_GAME(0, 13, 0) && cmb_kind_is_combinator(facts.kind))
        facts.collision.y = 0.85;
    return facts;
}

cmb_entity_facts cmb_unit_facts(const cmb_circuit *circuit, const cmb_unit *unit)
{
    cmb_entity_facts facts = cmb_entity_facts_of(unit->prototype, circuit->game);

    if (!facts.known &&
        cmb_kind_has(unit->settings->kind, CMB_HAS_SETTINGS)) { /* a netlist's own name for a kind of unit */
        facts = cmb_entity_facts_of(cmb_kind_prototype(unit->settings->kind), circuit->game);
        facts.known = false;
    }
    if (unit->direction % 8 == 4) {
        int width = facts.width;

        facts.width = facts.height;
        facts.height = width;
        facts.collision = (cmb_point){facts.collision.y, facts.collision.x};
    }
    for (int turn = 0; turn < unit->direction / 4; turn++) {
        cmb_extent box = facts.selection;

        facts.selection = (cmb_extent){-box.bottom, box.left, -box.top, box.right};
    }
    if (facts.kind == CMB_POLE) {
        int level = unit->quality >= CMB_LEGENDARY ? 5 : unit->quality;

        facts.reach += 2 * level;
        facts.supply += level;
    }
    return facts;
}

double cmb_wire_length(const cmb_circuit *circuit, const cmb_unit *a, const cmb_unit *b)
{
    cmb_entity_facts first = cmb_unit_facts(circuit, a), second = cmb_unit_facts(circuit, b);
    cmb_extent from = first.selection, to = second.selection;
    double dx = b->position.x - a->position.x, dy = b->position.y - a->position.y;

    if (first.kind == CMB_POLE && second.kind == CMB_POLE)
        return hypot(dx, dy);
    return hypot(fmax(fmax(dx + to.left - from.right, from.left - to.right - dx), 0),
                 fmax(fmax(dy + to.top - from.bottom, from.top - to.bottom - dy), 0));
}

double cmb_wire_reach(const cmb_circuit *circuit, const cmb_unit *a, const cmb_unit *b)
{
    return fmin(cmb_unit_facts(circuit, a).reach, cmb_unit_facts(circuit, b).reach);
}

bool cmb_wire_is_too_long(const cmb_circuit *circuit, const cmb_unit *a, const cmb_unit *b)
{
    static const double shortest_reach = 7.5, rounding = 1e-9;

    if (!a->placed || !b->placed ||
        hypot(a->position.x - b->position.x, a->position.y - b->position.y) <= shortest_reach)
        return false;
    return cmb_unit_facts(circuit, a).known && cmb_unit_facts(circuit, b).known &&
           cmb_wire_length(circuit, a, b) > cmb_wire_reach(circuit, a, b) + rounding;
}
