/* The building site: wires and entities that scripts add and remove.
 *
 * Each change of shape rebuilds the engine, so changes go into a copy of the circuit's lists, and reach the
 * simulation together: when the script ends, or sooner if it needs the engine to know them. Until then ports
 * stay as they were, so the script reads the last tick's values, as it does after any other edit. */
#include <math.h>

#include "base/limits.h"
#include "base/source.h"
#include "circuit/entity_facts.h"
#include "circuit/graft.h"
#include "circuit/rewiring.h"
#include "console/natives.h"
#include "read/blueprint.h"
#include "run/checkpoint.h"

enum { LINK_BYTES = 100, UNIT_BYTES = 1000, LAST_CIRCUIT_CONNECTOR = 4, LAST_CONNECTOR = 6 };

typedef enum cmb_link_origin {
    FOUND,
    SPELLED /* for a netlist's wire, which has no links */,
    ADDED
} cmb_link_origin;

struct cmb_building_site {
    cmb_shape *laid; /* the lists that the engine was made from */
    bool is_changed, has_other_units;
    /* Each unit's links are a chain of ends, 2 * link + side, each kept as one more so that 0 ends it. A link
     * that is taken away keeps its place, with its connectors 0. */
    CMB_LIST(size_t) first_end, next_end;
    CMB_LIST(uint32_t) cut_wires;
    CMB_LIST(cmb_link_origin) origins; /* by link */
};

static cmb_circuit *circuit_of(const cmb_lua_call *call)
{
    return ((const cmb_console *)call->context)->sim->world.circuit;
}

static void swap_lists(cmb_circuit *circuit, cmb_shape *shape)
{
#define SWAP(member)                                           \
    do {                                                       \
        char kept[sizeof circuit->member];                     \
        memcpy(kept, &circuit->member, sizeof kept);           \
        memcpy(&circuit->member, &shape->member, sizeof kept); \
        memcpy(&shape->member, kept, sizeof kept);             \
    } while (0)
    SWAP(units);
    SWAP(wires);
    SWAP(links);
    SWAP(last_id);
#undef SWAP
}

static void chain_new_links(cmb_building_site *site, const cmb_circuit *circuit, cmb_link_origin origin)
{
    while (site->origins.count < circuit->links.count)
        CMB_PUSH(site->origins, origin);
    while (site->first_end.count < circuit->units.count)
        CMB_PUSH(site->first_end, 0);
    while (site->next_end.count < 2 * circuit->links.count) {
        size_t end = site->next_end.count,
               *first = &site->first_end.items[circuit->links.items[end / 2].unit[end % 2]];

        CMB_PUSH(site->next_end, *first);
        *first = end + 1;
    }
}

bool cmb_console_can_build(const cmb_console *console)
{
    const cmb_world *world = &console->sim->world;

    return world->grid.width == 1 && world->grid.height == 1 &&
           cmb_circuit_largest_offset(world->circuit) == 0;
}

static cmb_building_site *open_site(cmb_lua_call *call)
{
    cmb_console *console = call->context;
    cmb_circuit *circuit = circuit_of(call);

    if (console->site)
        return console->site;
    if (!cmb_console_can_build(console))
        cmb_lua_fail(call, "a script cannot add, remove or follow a wire or an entity in a circuit that is "
                           "repeated on a grid");
    console->site = cmb_alloc(1, sizeof *console->site);
    console->site->laid = cmb_shape_of(circuit);
    swap_lists(circuit, console->site->laid);
    for (size_t found = cmb_circuit_spell_links(circuit); found > 0; found--)
        CMB_PUSH(console->site->origins, FOUND);
    chain_new_links(console->site, circuit, SPELLED);
    return console->site;
}

cmb_unit *cmb_console_change_unit(cmb_lua_call *call, uint32_t unit)
{
    open_site(call)->is_changed = true;
    ((cmb_console *)call->context)->has_built = true;
    return &circuit_of(call)->units.items[unit];
}

void cmb_console_abandon_site(cmb_console *console)
{
    cmb_building_site *site = console->site;

    if (!site)
        return;
    cmb_shape_release(site->laid);
    free(site->first_end.items);
    free(site->next_end.items);
    free(site->cut_wires.items);
    free(site->origins.items);
    free(site);
    console->site = NULL;
}

static uint32_t wire_of(const cmb_circuit *circuit, const cmb_link *link, int side)
{
    const cmb_port *port = cmb_unit_connector(&circuit->units.items[link->unit[side]], link->connector[side]);

    return port ? port->wire : CMB_NONE;
}

/* A netlist's wire keeps its links only if a script has added to it, so that the addition can be undone. */
static void drop_spelled_links(cmb_circuit *circuit, const cmb_link_origin *origins)
{
    bool *is_extended = cmb_alloc(circuit->wires.count, sizeof *is_extended);
    size_t kept = 0;

    for (size_t i = 0; i < circuit->links.count; i++) {
        if (origins[i] == ADDED && wire_of(circuit, &circuit->links.items[i], 0) != CMB_NONE)
            is_extended[wire_of(circuit, &circuit->links.items[i], 0)] = true;
    }
    for (size_t i = 0; i < circuit->links.count; i++) {
        if (origins[i] != SPELLED || is_extended[wire_of(circuit, &circuit->links.items[i], 0)])
            circuit->links.items[kept++] = circuit->links.items[i];
    }
    circuit->links.count = kept;
    free(is_extended);
}

static void rewire(cmb_circuit *circuit, void *context)
{
    const cmb_building_site *site = context;
    bool *cut = cmb_alloc(site->laid->wires.count, sizeof *cut);
    size_t kept = 0;

    cmb_shape_apply(circuit, site->laid);
    CMB_EACH (const uint32_t, wire, site->cut_wires)
        cut[*wire] = true;
    for (size_t i = 0; i < circuit->links.count; i++) {
        circuit->links.items[kept] = circuit->links.items[i];
        site->origins.items[kept] = site->origins.items[i];
        kept += circuit->links.items[i].connector[0] != 0;
    }
    circuit->links.count = kept;
    cmb_circuit_relay_links(circuit, cut);
    drop_spelled_links(circuit, site->origins.items);
    free(cut);
}

bool cmb_console_close_site(cmb_console *console, cmb_diags *diags)
{
    cmb_building_site *site = console->site;

    if (!site)
        return true;
    swap_lists(console->sim->world.circuit, site->laid); /* from here on it holds the changed lists */
    bool is_built = !site->is_changed || cmb_sim_reshape(console->sim, rewire, site, diags);

    cmb_console_abandon_site(console);
    return is_built;
}

void cmb_console_need_engine(cmb_lua_call *call, bool with_wires)
{
    cmb_console *console = call->context;

    if (console->site && (with_wires ? console->site->is_changed : console->site->has_other_units))
        cmb_lua_check(call, cmb_console_close_site(console, &call->diags));
}

bool cmb_console_is_new(const cmb_console *console, uint32_t unit)
{
    return console->site && unit >= console->site->laid->units.count;
}

static void note_other_units(cmb_console *console)
{
    console->site->is_changed = console->site->has_other_units = true;
    console->has_built = console->searches.any_found = true;
}

static uint32_t unit_argument(cmb_lua_call *call, int index)
{
    return (uint32_t)cmb_lua_integer(call, index, "the unit", 0, (int64_t)circuit_of(call)->units.count - 1);
}

/* Arguments 1 to 4 are its ends. */
static cmb_link link_argument(cmb_lua_call *call)
{
    cmb_link link = {0};

    for (int side = 0; side < 2; side++) {
        link.unit[side] = unit_argument(call, 1 + 2 * side);
        link.connector[side] =
            (uint8_t)cmb_lua_integer(call, 2 + 2 * side, "the connector", 1, LAST_CONNECTOR);
        if (link.connector[side] <= LAST_CIRCUIT_CONNECTOR &&
            !cmb_unit_connector(&circuit_of(call)->units.items[link.unit[side]], link.connector[side]))
            cmb_lua_fail(call, "a %s has no connector %d",
                         circuit_of(call)->units.items[link.unit[side]].prototype, link.connector[side]);
    }
    return link;
}

#define EACH_END(end, site, unit)                                         \
    for (size_t end = (site)->first_end.items[unit] - 1; end != SIZE_MAX; \
         end = (site)->next_end.items[end] - 1)

static cmb_link *find_link(const cmb_building_site *site, const cmb_circuit *circuit, cmb_link wanted)
{
    /* The later unit is the less likely to be a hub. */
    int from = wanted.unit[1] > wanted.unit[0];

    EACH_END (end, site, wanted.unit[from]) {
        cmb_link *link = &circuit->links.items[end / 2];

        if (!link->dropped && link->connector[end % 2] == wanted.connector[from] &&
            link->unit[!(end % 2)] == wanted.unit[!from] &&
            link->connector[!(end % 2)] == wanted.connector[!from])
            return link;
    }
    return NULL;
}

static void take_away(cmb_building_site *site, const cmb_circuit *circuit, cmb_link *link)
{
    for (int side = 0; side < 2 && link->connector[side]; side++) {
        if (wire_of(circuit, link, side) != CMB_NONE)
            CMB_PUSH(site->cut_wires, wire_of(circuit, link, side));
    }
    link->connector[0] = link->connector[1] = 0;
    site->is_changed = true;
}

static int color_of(int connector)
{
    return connector > LAST_CIRCUIT_CONNECTOR ? CMB_UNCOLORED : connector % 2 ? CMB_RED : CMB_GREEN;
}

static int native_reaches(cmb_lua_call *call)
{
    const cmb_circuit *circuit = circuit_of(call);

    lua_pushboolean(call->L, !cmb_wire_is_too_long(circuit, &circuit->units.items[unit_argument(call, 1)],
                                                   &circuit->units.items[unit_argument(call, 2)]));
    return 1;
}

static int native_connect(cmb_lua_call *call)
{
    cmb_building_site *site = open_site(call);
    cmb_circuit *circuit = circuit_of(call);
    cmb_link link = link_argument(call);
    bool is_possible = color_of(link.connector[0]) == color_of(link.connector[1]) &&
                       (link.unit[0] != link.unit[1] || link.connector[0] != link.connector[1]);

    if (is_possible && !find_link(site, circuit, link)) {
        cmb_sandbox_charge(((cmb_console *)call->context)->sandbox, call, LINK_BYTES);
        CMB_PUSH(circuit->links, link);
        chain_new_links(site, circuit, ADDED);
        site->is_changed = true;
    }
    lua_pushboolean(call->L, is_possible);
    return 1;
}

static int native_disconnect(cmb_lua_call *call)
{
    cmb_building_site *site = open_site(call);
    cmb_link wanted = {{unit_argument(call, 1), unit_argument(call, 3)},
                       {(uint8_t)cmb_lua_integer(call, 2, "the connector", 1, UINT8_MAX),
                        (uint8_t)cmb_lua_integer(call, 4, "the connector", 1, UINT8_MAX)},
                       false};
    cmb_link *link = find_link(site, circuit_of(call), wanted);

    if (link)
        take_away(site, circuit_of(call), link);
    lua_pushboolean(call->L, link != NULL);
    return 1;
}

static int native_links(cmb_lua_call *call)
{
    const cmb_building_site *site = open_site(call);
    lua_State *L = call->L;
    uint32_t unit = unit_argument(call, 1);
    lua_Integer count = 0;

    lua_newtable(L);
    EACH_END (end, site, unit) {
        const cmb_link *link = &circuit_of(call)->links.items[end / 2];

        if (!link->connector[0] || link->dropped)
            continue;
        lua_createtable(L, 0, 3);
        cmb_lua_set_integer(L, "from", link->connector[end % 2]);
        cmb_lua_set_integer(L, "unit", link->unit[!(end % 2)]);
        cmb_lua_set_integer(L, "to", link->connector[!(end % 2)]);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

bool cmb_console_is_wired(const cmb_console *console, uint32_t unit, int connector, bool has_port)
{
    const cmb_building_site *site = console->site;
    const cmb_circuit *circuit = console->sim->world.circuit;
    bool lost_wires = false;

    if (!site)
        return has_port;
    EACH_END (end, site, unit) {
        const cmb_link *link = &circuit->links.items[end / 2];

        if (!link->dropped && link->connector[end % 2] == connector)
            return true;
        lost_wires |= !link->connector[0];
    }
    return has_port && !lost_wires;
}

/* Takes away every wire at a connector, or with 0 at all of them. The rest of a netlist's wire stays joined.
 */
static bool strip(cmb_building_site *site, cmb_circuit *circuit, uint32_t unit, int connector)
{
    cmb_link heirs[LAST_CIRCUIT_CONNECTOR] = {0};
    bool any = false;

    EACH_END (end, site, unit) {
        cmb_link link = circuit->links.items[end / 2];
        int own = link.connector[end % 2], other = !(end % 2);

        if (!own || (connector && own != connector))
            continue;
        any = true;
        take_away(site, circuit, &circuit->links.items[end / 2]);
        if (site->origins.items[end / 2] != SPELLED || (!connector && link.unit[other] == unit))
            continue;
        cmb_link *heir = &heirs[own - 1];
        int side = heir->connector[0] != 0;

        heir->unit[side] = link.unit[other];
        heir->connector[side] = link.connector[other];
        if (side) {
            CMB_PUSH(circuit->links, *heir);
            chain_new_links(site, circuit, SPELLED);
        }
    }
    return any;
}

static int native_strip(cmb_lua_call *call)
{
    cmb_building_site *site = open_site(call);

    lua_pushboolean(call->L, strip(site, circuit_of(call), unit_argument(call, 1),
                                   (int)cmb_lua_integer(call, 2, "the connector", 1, UINT8_MAX)));
    return 1;
}

static int native_destroy(cmb_lua_call *call)
{
    cmb_building_site *site = open_site(call);
    cmb_circuit *circuit = circuit_of(call);
    uint32_t unit = unit_argument(call, 1);

    strip(site, circuit, unit, 0);
    cmb_unit_destroy(circuit, &circuit->units.items[unit]);
    note_other_units(call->context);
    return 0;
}

static int native_set_description(cmb_lua_call *call)
{
    const char *text = cmb_lua_string(call, 2, "the description");

    cmb_sandbox_charge(((cmb_console *)call->context)->sandbox, call, strlen(text));
    text = text[0] ? cmb_circuit_string(circuit_of(call), text) : NULL;
    cmb_console_change_unit(call, unit_argument(call, 1))->description = text;
    return 0;
}

static void release_part(void *part)
{
    cmb_circuit_free(*(cmb_circuit **)part);
}

static double snap(double centre, int size)
{
    return size % 2 ? floor(centre) + 0.5 : floor(centre + 0.5);
}

/* Where the part goes if its middle is to be at the point, with its first entity on the game's grid. */
static cmb_point offset_for(const cmb_circuit *part, cmb_point at)
{
    const cmb_unit *first = part->units.items;
    cmb_entity_facts facts = cmb_unit_facts(part, first);
    cmb_point least = first->position, most = least;

    CMB_EACH (const cmb_unit, unit, part->units) {
        least = (cmb_point){fmin(least.x, unit->position.x), fmin(least.y, unit->position.y)};
        most = (cmb_point){fmax(most.x, unit->position.x), fmax(most.y, unit->position.y)};
    }
    cmb_point moved = {first->position.x + at.x - (least.x + most.x) / 2,
                       first->position.y + at.y - (least.y + most.y) / 2};

    if (facts.known)
        moved = (cmb_point){snap(moved.x, facts.width), snap(moved.y, facts.height)};
    return (cmb_point){moved.x - first->position.x, moved.y - first->position.y};
}

static int native_build(cmb_lua_call *call)
{
    cmb_console *console = call->context;
    cmb_building_site *site = open_site(call);
    cmb_circuit *circuit = circuit_of(call), **kept = cmb_lua_scratch(call, sizeof *kept, release_part);
    cmb_source json = cmb_source_of("the blueprint", cmb_lua_string(call, 1, "the blueprint"));
    cmb_point at = {cmb_lua_number(call, 2, "x"), cmb_lua_number(call, 3, "y")},
              origin = console->sim->world.origin;
    const cmb_circuit *part = *kept = cmb_blueprint_load(&json, NULL, &call->diags);
    size_t first = circuit->units.count;

    cmb_lua_check(call, part != NULL);
    if (!(fabs(at.x) <= CMB_LIMIT_POSITION && fabs(at.y) <= CMB_LIMIT_POSITION))
        cmb_lua_fail(call, "a position must lie within %.0f of 0", CMB_LIMIT_POSITION);
    if (first + part->units.count > CMB_LIMIT_ENTITIES || circuit->last_id + part->units.count > INT32_MAX)
        cmb_lua_fail(call, "the circuit would pass the limit of %d entities", CMB_LIMIT_ENTITIES);
    cmb_sandbox_charge(console->sandbox, call, part->units.count * UNIT_BYTES + json.size);
    if (part->units.count) {
        cmb_point offset = offset_for(part, at);
        cmb_port *wires = cmb_ports_new(part->wires.count);

        cmb_circuit_graft(circuit, part, wires, (cmb_point){offset.x - origin.x, offset.y - origin.y});
        free(wires);
        for (size_t i = first; i < circuit->units.count; i++)
            circuit->units.items[i].id = ++circuit->last_id;
        chain_new_links(site, circuit, ADDED);
        note_other_units(console);
    }
    cmb_diags_move(&console->warnings, &call->diags);
    lua_pushinteger(call->L, (lua_Integer)first);
    lua_pushinteger(call->L, (lua_Integer)part->units.count);
    return 2;
}

/* Whether the game or the circuit has such an entity. If not, also what may have been meant. */
static int native_knows_entity(cmb_lua_call *call)
{
    const cmb_circuit *circuit = circuit_of(call);
    cmb_suggestion suggestion = {.typed = cmb_lua_string(call, 1, "the name")};
    bool is_known = cmb_entity_facts_of(suggestion.typed, circuit->game).known ||
                    cmb_signal_known(&circuit->signals, suggestion.typed);

    for (size_t i = 0; !is_known && i < circuit->units.count; i++)
        is_known = strcmp(circuit->units.items[i].prototype, suggestion.typed) == 0;
    for (size_t i = 0; !is_known && i < circuit->signals.known_prototypes.count; i++)
        cmb_suggestion_offer(&suggestion, circuit->signals.known_prototypes.items[i].name);
    lua_pushboolean(call->L, is_known);
    lua_pushstring(call->L, suggestion.best);
    return 2;
}

static int native_close_site(cmb_lua_call *call)
{
    cmb_lua_check(call, cmb_console_close_site(call->context, &call->diags));
    return 0;
}

const cmb_lua_function cmb_console_building_natives[] = {
    {"reaches", native_reaches},
    {"connect", native_connect},
    {"disconnect", native_disconnect},
    {"strip", native_strip},
    {"links", native_links},
    {"destroy", native_destroy},
    {"set_description", native_set_description},
    {"build", native_build},
    {"knows_entity", native_knows_entity},
    {"close_site", native_close_site},
    {0},
};
