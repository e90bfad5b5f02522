#include "circuit/entity_facts.h"

#include <math.h>
#include <string.h>

#define COMBINATOR(name, kind, length)                   \
    {                                                    \
        name,                                            \
        {                                                \
            name, kind, 1, 2, {0.35, length}, 9, 0, true \
        }                                                \
    }
#define SQUARE(name, type, kind, side, collision, reach, supply)                \
    {                                                                           \
        name,                                                                   \
        {                                                                       \
            type, kind, side, side, {collision, collision}, reach, supply, true \
        }                                                                       \
    }
#define CHEST(name, type) SQUARE(name, type, CMB_CHEST, 1, 0.35, 9, 0)
#define POLE(name, side, collision, reach, supply) \
    SQUARE(name, "electric-pole", CMB_POLE, side, collision, reach, supply)
#define OTHER(name, type, side, collision) SQUARE(name, type, CMB_OTHER, side, collision, 9, 0)

typedef struct entity_row {
    const char *name;
    cmb_entity_facts facts;
} entity_row;

/* The commonest come first. */
static const entity_row current[] = {
    COMBINATOR("decider-combinator", CMB_DECIDER, 0.65),
    SQUARE("small-lamp", "lamp", CMB_LAMP, 1, 0.15, 9, 0),
    COMBINATOR("arithmetic-combinator", CMB_ARITHMETIC, 0.65),
    SQUARE("constant-combinator", "constant-combinator", CMB_CONSTANT, 1, 0.35, 9, 0),
    POLE("medium-electric-pole", 1, 0.15, 9, 3.5),
    POLE("small-electric-pole", 1, 0.15, 7.5, 2.5),
    POLE("big-electric-pole", 2, 0.65, 32, 2),
    POLE("substation", 2, 0.7, 18, 9),
    COMBINATOR("selector-combinator", CMB_SELECTOR, 0.65),
    SQUARE("display-panel", "display-panel", CMB_PANEL, 1, 0.29, 9, 0),
    SQUARE("pushbutton", "constant-combinator", CMB_BUTTON, 1, 0.35, 9, 0),
    SQUARE("power-switch", "power-switch", CMB_OTHER, 2, 0.7, 10, 0),
    CHEST("wooden-chest", "container"),
    CHEST("iron-chest", "container"),
    CHEST("steel-chest", "container"),
    CHEST("smart-chest", "smart-container"),
    CHEST("passive-provider-chest", "logistic-container"),
    CHEST("active-provider-chest", "logistic-container"),
    CHEST("storage-chest", "logistic-container"),
    CHEST("buffer-chest", "logistic-container"),
    CHEST("requester-chest", "logistic-container"),
    CHEST("logistic-chest-passive-provider", "logistic-container"),
    CHEST("logistic-chest-active-provider", "logistic-container"),
    CHEST("logistic-chest-storage", "logistic-container"),
    CHEST("logistic-chest-buffer", "logistic-container"),
    CHEST("logistic-chest-requester", "logistic-container"),
    CHEST("infinity-chest", "infinity-container"),
    OTHER("programmable-speaker", "programmable-speaker", 1, 0.3),
    OTHER("inserter", "inserter", 1, 0.15),
    OTHER("burner-inserter", "inserter", 1, 0.15),
    OTHER("long-handed-inserter", "inserter", 1, 0.15),
    OTHER("fast-inserter", "inserter", 1, 0.15),
    OTHER("smart-inserter", "inserter", 1, 0.15),
    OTHER("filter-inserter", "inserter", 1, 0.15),
    OTHER("bulk-inserter", "inserter", 1, 0.15),
    OTHER("stack-inserter", "inserter", 1, 0.15),
    OTHER("stack-filter-inserter", "inserter", 1, 0.15),
    OTHER("transport-belt", "transport-belt", 1, 0.4),
    OTHER("fast-transport-belt", "transport-belt", 1, 0.4),
    OTHER("express-transport-belt", "transport-belt", 1, 0.4),
    OTHER("turbo-transport-belt", "transport-belt", 1, 0.4),
    OTHER("accumulator", "accumulator", 2, 0.9),
    OTHER("storage-tank", "storage-tank", 3, 1.3),
    OTHER("radar", "radar", 3, 1.2),
    OTHER("roboport", "roboport", 4, 1.7),
};

/* Each holds before its version. The oldest come first. */
static const struct {
    uint64_t before;
    entity_row row;
} former[] = {
    {CMB_GAME(0, 13, 0), COMBINATOR("arithmetic-combinator", CMB_ARITHMETIC, 0.85)},
    {CMB_GAME(0, 13, 0), COMBINATOR("decider-combinator", CMB_DECIDER, 0.85)},
    {CMB_GAME(0, 13, 0), POLE("big-electric-pole", 2, 0.7, 30, 2)},
    {CMB_GAME(0, 15, 0), POLE("substation", 2, 0.9, 14, 7)},
    {CMB_GAME(1, 2, 0), POLE("big-electric-pole", 2, 0.65, 30, 2)},
};

static bool ends_with(const char *name, const char *ending)
{
    size_t length = strlen(name), tail = strlen(ending);

    return length >= tail && strcmp(name + length - tail, ending) == 0;
}

/* Mods name their poles and chests as the game does. */
static cmb_entity_facts guess_facts(const char *prototype)
{
    cmb_entity_facts facts = {prototype, CMB_OTHER, 1, 1, {0.35, 0.35}, 9, 0, false};

    if (ends_with(prototype, "-pole") || ends_with(prototype, "substation")) {
        facts.type = "electric-pole";
        facts.kind = CMB_POLE;
    } else if (ends_with(prototype, "-chest")) {
        facts.type = "container";
        facts.kind = CMB_CHEST;
    }
    return facts;
}

static cmb_entity_facts look_up(const char *prototype, uint64_t game)
{
    for (size_t i = 0; game && i < CMB_COUNT(former); i++) {
        if (game < former[i].before && strcmp(prototype, former[i].row.name) == 0)
            return former[i].row.facts;
    }
    for (size_t i = 0; i < CMB_COUNT(current); i++) {
        if (strcmp(prototype, current[i].name) == 0)
            return current[i].facts;
    }
    return guess_facts(prototype);
}

cmb_entity_facts cmb_entity_facts_of(const char *prototype, uint64_t game)
{
    cmb_entity_facts facts = look_up(prototype, game);

    if (game && game < CMB_GAME(0, 15, 10) && facts.kind != CMB_POLE && facts.reach == 9)
        facts.reach = 7.5;
    return facts;
}

cmb_entity_facts cmb_unit_facts(const cmb_circuit *circuit, const cmb_unit *unit)
{
    cmb_entity_facts facts = cmb_entity_facts_of(unit->prototype, circuit->game);

    if (!facts.known && unit->settings->kind < CMB_POLE) { /* a netlist's own name for a kind of unit */
        facts = cmb_entity_facts_of(cmb_kind_prototype(unit->settings->kind), circuit->game);
        facts.known = false;
    }
    if (unit->direction % 8 == 4) {
        int width = facts.width;

        facts.width = facts.height;
        facts.height = width;
        facts.collision = (cmb_point){facts.collision.y, facts.collision.x};
    }
    if (facts.kind == CMB_POLE) {
        int level = unit->quality >= CMB_LEGENDARY ? 5 : unit->quality;

        facts.reach += 2 * level;
        facts.supply += level;
    }
    return facts;
}

bool cmb_unit_is_relay(const cmb_circuit *circuit, const cmb_unit *unit)
{
    return strcmp(unit->prototype, "radar") == 0 && cmb_circuit_era(circuit) == CMB_ERA_2_0;
}

double cmb_wire_length(const cmb_circuit *circuit, const cmb_unit *a, const cmb_unit *b)
{
    cmb_entity_facts first = cmb_unit_facts(circuit, a), second = cmb_unit_facts(circuit, b);
    double dx = fabs(a->position.x - b->position.x), dy = fabs(a->position.y - b->position.y);

    if (first.kind == CMB_POLE && second.kind == CMB_POLE)
        return hypot(dx, dy);
    return hypot(fmax(dx - (first.width + second.width) / 2.0, 0),
                 fmax(dy - (first.height + second.height) / 2.0, 0));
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
