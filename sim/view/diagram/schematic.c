/* Chooses what a wiring diagram shows: which units, in which boxes, and which wires as lines or labels. */
#include <string.h>

#include "view/diagram/builder.h"

enum {
    MOST_LAMP_BLOCKS = 8, /* more kinds of lamp on the same wires are one display */
    LONE_BOXES = 4,       /* so few have room for their loose ends */
    FEW_BOXES = 16,       /* too few to get tangled */
};

typedef cmb_schematic_builder builder;
typedef cmb_part part;

bool cmb_schematic_site(const cmb_schematic *schematic, uint32_t unit, int tile, cmb_site *site)
{
    const cmb_diagram_options *options = schematic->options;

    if (!options->sim)
        return false;
    cmb_grid grid = options->sim->world.grid;

    *site = (cmb_site){unit, options->x + cmb_tile_dx(tile), options->y + cmb_tile_dy(tile)};
    if (grid.edge == CMB_EDGE_WRAP)
        *site = (cmb_site){unit, cmb_wrap(site->x, grid.width), cmb_wrap(site->y, grid.height)};
    return cmb_grid_contains(grid, site->x, site->y);
}

uint32_t cmb_schematic_net_at(builder *b, cmb_port port, int tile)
{
    if (port.wire == CMB_NONE)
        return CMB_NONE;
    cmb_scope scope = b->circuit->wires.items[port.wire].scope;

    port.dx = cmb_scope_varies_in_x(scope) ? port.dx + cmb_tile_dx(tile) : 0;
    port.dy = cmb_scope_varies_in_y(scope) ? port.dy + cmb_tile_dy(tile) : 0;
    uint32_t net = cmb_index_add(&b->nets, &port, sizeof port);

    if (net == b->schematic->nets.count) {
        cmb_schematic_net added = {.port = port,
                                   .color = b->circuit->wires.items[port.wire].color,
                                   .wires = 1,
                                   .next = CMB_NONE,
                                   .group = CMB_NONE,
                                   .pole = CMB_NONE,
                                   .wanted = !cmb_diagram_chooses(b->options)};

        memset(added.outside, 0xFF, sizeof added.outside);
        CMB_PUSH(b->schematic->nets, added);
        CMB_PUSH(b->users, (cmb_net_users){.first = {CMB_NONE, CMB_NONE}});
    }
    return net;
}

/* Tells the wire's home copy which neighbour touches it through a port like this one. */
static void note_peer(builder *b, cmb_port port, bool writes)
{
    if (port.wire == CMB_NONE || b->circuit->wires.items[port.wire].scope != CMB_LOCAL)
        return;
    uint32_t home = cmb_schematic_net_at(b, (cmb_port){port.wire, 0, 0}, CMB_CENTRE_TILE);

    if (port.dx || port.dy)
        b->schematic->nets.items[home].peers[writes] |= 1u << cmb_tile_at(-port.dx, -port.dy);
}

static void add_part(builder *b, uint32_t number, int tile)
{
    const cmb_unit *unit = &b->circuit->units.items[number];
    bool is_drawn = b->schematic->structure.blocks.items[number].parent != CMB_NONE;
    part added = {.unit = number, .tile = tile, .chosen = !cmb_diagram_chooses(b->options)};

    for (int port = 0; port < 4; port++) {
        int writes = port % 2, i = port / 2;
        cmb_port at = cmb_unit_flow(unit, writes, i);
        uint32_t net = added.nets[writes][i] = cmb_schematic_net_at(b, at, tile);

        if (net == CMB_NONE)
            continue;
        /* A pole only conducts, so the junction stands for it. */
        if (unit->settings->kind == CMB_POLE && b->schematic->nets.items[net].pole == CMB_NONE)
            b->schematic->nets.items[net].pole = number;
        if (is_drawn && (i == 0 || net != added.nets[writes][0])) {
            added.next[writes][i] = b->users.items[net].first[writes];
            b->users.items[net].first[writes] = (uint32_t)b->parts.count;
            b->users.items[net].count[writes]++;
        }
        if (is_drawn && !b->options->neighbours)
            note_peer(b, at, writes);
    }
    if (is_drawn)
        CMB_PUSH(b->parts, added);
}

/* Every tile is alike, so each port that writes some copy of a wire stands for one driver of each copy. */
static void count_drivers(cmb_schematic *schematic)
{
    uint32_t *drivers = cmb_alloc(schematic->circuit->wires.count, sizeof *drivers);

    CMB_EACH (const cmb_unit, unit, schematic->circuit->units) {
        for (int i = 0; i < 2 && cmb_unit_is_drawn(unit); i++) {
            if (cmb_unit_flow(unit, true, i).wire != CMB_NONE)
                drivers[cmb_unit_flow(unit, true, i).wire]++;
        }
    }
    CMB_EACH (cmb_schematic_net, net, schematic->nets)
        net->drivers = drivers[net->port.wire];
    free(drivers);
}

/* Parts with equal keys share a box. */
typedef struct box_key {
    uint64_t settings, identity, group;
    uint32_t nets[2];
} box_key;

static const cmb_settings *settings_of(const builder *b, const part *of)
{
    cmb_site site;

    if (cmb_schematic_site(b->schematic, of->unit, of->tile, &site))
        return cmb_world_settings(&b->options->sim->world, site);
    return b->circuit->units.items[of->unit].settings;
}

static box_key key_of(const builder *b, const part *of, bool by_settings)
{
    const cmb_unit *unit = &b->circuit->units.items[of->unit];

    if (of->block != CMB_NONE)
        return (box_key){.identity = 1 + (uint64_t)of->block, .group = of->group};
    if (cmb_kind_has(unit->settings->kind, CMB_DRIVES) && (unit->settings->kind != CMB_CHEST || unit->name))
        return (box_key){.identity = 1 + (uint64_t)of->unit, .group = of->group};
    return (box_key){by_settings ? (uintptr_t)settings_of(b, of) : 0,
                     cmb_hash_bytes(unit->prototype, strlen(unit->prototype)),
                     of->group,
                     {CMB_MIN(of->nets[0][0], of->nets[1][0]), CMB_MIN(of->nets[0][1], of->nets[1][1])}};
}

static uint32_t *blocks_in_display(builder *b, const part *of)
{
    box_key key = key_of(b, of, false);
    uint32_t display = cmb_index_add(&b->displays, &key, sizeof key);

    if (display == b->blocks_in_display.count)
        CMB_PUSH(b->blocks_in_display, 0);
    return &b->blocks_in_display.items[display];
}

static void count_block(builder *b, const part *of)
{
    box_key key = key_of(b, of, true);
    size_t known = b->blocks.keys.count;

    if (cmb_index_add(&b->blocks, &key, sizeof key) == known)
        ++*blocks_in_display(b, of);
}

static uint32_t add_to_box(builder *b, const part *added)
{
    cmb_schematic *schematic = b->schematic;
    bool mixed = *blocks_in_display(b, added) > MOST_LAMP_BLOCKS;
    box_key key = key_of(b, added, !mixed);
    uint32_t box = cmb_index_add(&b->boxes, &key, sizeof key);
    cmb_site site;

    if (box == schematic->boxes.count)
        CMB_PUSH(schematic->boxes,
                 (cmb_schematic_box){added->unit, 0, added->group, added->tile, added->block, mixed, 0});
    schematic->boxes.items[box].count++;
    if (b->circuit->units.items[added->unit].settings->kind == CMB_LAMP &&
        cmb_schematic_site(schematic, added->unit, added->tile, &site))
        schematic->boxes.items[box].lit += cmb_sim_shown(b->options->sim, site) != 0;
    return box;
}

void cmb_schematic_add_pin(builder *b, uint32_t box, uint32_t net, bool writes)
{
    const uint32_t key[] = {box, net, writes};

    if (net == CMB_NONE || !b->schematic->nets.items[net].wanted)
        return;
    if (cmb_index_add(&b->pins, key, sizeof key) == b->schematic->pins.count) {
        CMB_PUSH(b->schematic->pins, (cmb_schematic_pin){.box = box, .net = net, .writes = writes});
        b->schematic->nets.items[net].pins[writes]++;
    }
}

void cmb_schematic_note_outside(cmb_schematic_net *net, bool writes, uint32_t block)
{
    for (uint32_t *slot = net->outside[writes]; slot < net->outside[writes] + CMB_NAMED_BOXES; slot++) {
        if (*slot == block || *slot == CMB_NONE) {
            *slot = block;
            return;
        }
    }
}

/* Within a closed box, a post is no output. */
static bool is_mere_post(const builder *b, const part *of, uint32_t net)
{
    return of->block != CMB_NONE && b->schematic->structure.blocks.items[of->block].kind == CMB_BLOCK_GROUP &&
           cmb_settings_are_post(settings_of(b, of)) && b->users.items[net].count[1] > 1 &&
           !b->schematic->nets.items[net].target;
}

static void make_boxes(builder *b)
{
    CMB_EACH (const part, each, b->parts) {
        if (each->chosen && !each->outside)
            count_block(b, each);
    }
    CMB_EACH (const part, each, b->parts) {
        uint32_t box = each->chosen && !each->outside ? add_to_box(b, each) : CMB_NONE;

        for (int port = 0; port < 4; port++) {
            int writes = port % 2;
            uint32_t net = each->nets[writes][port / 2];

            if (net != CMB_NONE && writes && is_mere_post(b, each, net))
                continue;
            if (box != CMB_NONE)
                cmb_schematic_add_pin(b, box, net, writes);
            else if (net != CMB_NONE && each->outside)
                cmb_schematic_note_outside(&b->schematic->nets.items[net], writes,
                                           each->block == CMB_NONE ? each->unit : each->block);
            else if (net != CMB_NONE)
                b->schematic->nets.items[net].unshown[writes]++;
        }
    }
}

/* Whether the box both reads and writes the pin's net. */
static bool is_two_way(const builder *b, const cmb_schematic_pin *pin)
{
    const uint32_t opposite[] = {pin->box, pin->net, !pin->writes};

    return cmb_index_find(&b->pins, opposite, sizeof opposite) != CMB_NONE;
}

/* Whether the wire is a closed block's own, and no other box is on it. */
static bool is_private(const builder *b, const cmb_schematic_pin *pin)
{
    const cmb_schematic_box *box = &b->schematic->boxes.items[pin->box];
    const cmb_schematic_net *net = &b->schematic->nets.items[pin->net];
    const char *wire = b->circuit->wires.items[net->port.wire].name;
    const uint32_t *users = b->users.items[pin->net].count;
    bool two_way = is_two_way(b, pin);

    if (box->block == CMB_NONE || net->pins[0] + net->pins[1] > 1u + two_way || net->target ||
        net->peers[0] || net->peers[1] || net->outside[0][0] != CMB_NONE || net->outside[1][0] != CMB_NONE ||
        net->port.dx || net->port.dy)
        return false;
    const cmb_block *block = &b->schematic->structure.blocks.items[box->block];

    /* What only enters or only leaves is a port of the whole circuit, unless it is a loose end. */
    if (block->kind != CMB_BLOCK_MODULE)
        return two_way ||
               (!wire && net->pole == CMB_NONE && users[1] <= 1 && b->schematic->boxes.count > LONE_BOXES);
    return !wire ||
           (strncmp(wire, block->name, strlen(block->name)) == 0 && wire[strlen(block->name)] == '.');
}

/* The tile in which a net's junction is drawn, or CMB_TILES if it has none. */
static int home_tile(const builder *b, const cmb_schematic_net *net)
{
    if (!b->options->neighbours)
        return CMB_CENTRE_TILE;
    if (b->circuit->wires.items[net->port.wire].scope != CMB_LOCAL)
        return CMB_TILES;
    return cmb_tile_at(net->port.dx, net->port.dy);
}

/* A blueprint has no modules, but its poles mark where one part of it talks to others. Labels there cut
 * a tangle into those parts. */
static bool reads_from_afar(const builder *b, const cmb_schematic_pin *pin)
{
    const cmb_schematic_net *net = &b->schematic->nets.items[pin->net];
    const cmb_unit *unit = &b->circuit->units.items[b->schematic->boxes.items[pin->box].unit];

    return b->options->readers == 0 && b->schematic->boxes.count > FEW_BOXES && net->pole != CMB_NONE &&
           !b->circuit->wires.items[net->port.wire].name && (net->pins[0] > 1 || net->pins[1] == 0) &&
           cmb_kind_is_combinator(unit->settings->kind) && !is_two_way(b, pin) && !pin->writes;
}

static cmb_pin_style style_of(const builder *b, const cmb_schematic_pin *pin)
{
    const cmb_schematic_net *net = &b->schematic->nets.items[pin->net];
    int tile = b->schematic->boxes.items[pin->box].tile, home = home_tile(b, net);
    uint32_t most = cmb_diagram_most_lines(b->options);

    if (is_private(b, pin))
        return CMB_PIN_HIDDEN;
    if (home != tile)
        return home != CMB_TILES && tile == CMB_CENTRE_TILE ? CMB_PIN_CROSSING : CMB_PIN_LABEL;
    if (b->schematic->structure.found && b->options->readers == 0)
        return CMB_PIN_LINE; /* a bus is there to be followed */
    if (b->schematic->by_cell)
        return cmb_schematic_box_drives(b->schematic, pin->box) ? CMB_PIN_LABEL : CMB_PIN_LINE;
    if (reads_from_afar(b, pin))
        return CMB_PIN_LABEL;
    if (b->options->neighbours || net->pins[0] <= most)
        return CMB_PIN_LINE;
    /* A few writers still lead to the junction, so that the labels have somewhere to come from. */
    return (pin->writes || is_two_way(b, pin)) && net->pins[1] <= most ? CMB_PIN_LINE : CMB_PIN_LABEL;
}

static uint32_t common_group(const cmb_schematic *schematic, uint32_t a, uint32_t b)
{
    const cmb_schematic_group *groups = schematic->groups.items;

    while (a != CMB_NONE && a != b) {
        if (groups[a].depth >= groups[b].depth)
            a = groups[a].parent;
        else
            b = groups[b].parent;
    }
    return b;
}

static void style_pins(builder *b)
{
    CMB_EACH (cmb_schematic_pin, pin, b->schematic->pins) {
        pin->style = style_of(b, pin);
        pin->two_way = is_two_way(b, pin);
        pin->feedback = !pin->writes && pin->two_way;
    }
}

static void place_junctions(builder *b)
{
    cmb_schematic *schematic = b->schematic;

    CMB_EACH (cmb_schematic_pin, pin, schematic->pins) {
        cmb_schematic_net *net = &schematic->nets.items[pin->net];

        if (pin->style == CMB_PIN_LINE)
            net->group = common_group(schematic, net->group, schematic->boxes.items[pin->box].group);
        else if (pin->style == CMB_PIN_CROSSING)
            net->group = (uint32_t)home_tile(b, net);
    }
    CMB_EACH (cmb_schematic_net, net, schematic->nets) {
        bool shared = net->peers[0] || net->peers[1];

        if (net->wanted && net->group == CMB_NONE && (net->target || (shared && net->pins[0] > 0)))
            net->group = CMB_CENTRE_TILE;
    }
}

bool cmb_schematic_build(cmb_schematic *schematic, const cmb_circuit *circuit,
                         const cmb_diagram_options *options, cmb_diags *diags)
{
    builder b = {.schematic = schematic, .circuit = circuit, .options = options};

    *schematic = (cmb_schematic){.circuit = circuit, .options = options};
    cmb_structure_find(&schematic->structure, circuit, options->collapse);
    for (int tile = 0; tile < CMB_TILES; tile++) {
        CMB_PUSH(schematic->groups, (cmb_schematic_group){CMB_NONE, CMB_NONE, 0, 0});
        if (options->neighbours || tile == CMB_CENTRE_TILE) {
            for (uint32_t unit = 0; unit < circuit->units.count; unit++)
                add_part(&b, unit, tile);
        }
    }
    bool ok = cmb_schematic_choose(&b, diags) && cmb_schematic_place_parts(&b, diags);

    if (ok) {
        count_drivers(schematic);
        cmb_schematic_color(schematic);
        make_boxes(&b);
        schematic->by_cell = cmb_cell_count(&circuit->cell) > 1 && schematic->boxes.count > FEW_BOXES &&
                             !options->readers && !options->neighbours && !options->collapse;
        style_pins(&b);
        if (schematic->structure.found) {
            cmb_schematic_bundle(&b);
            style_pins(&b);
        }
        place_junctions(&b);
        cmb_schematic_orient(schematic);
    }

    cmb_index *indexes[] = {&b.nets, &b.frames, &b.boxes, &b.pins, &b.displays, &b.blocks};

    for (size_t i = 0; i < CMB_COUNT(indexes); i++)
        cmb_index_free(indexes[i]);
    free(b.parts.items);
    free(b.users.items);
    free(b.blocks_in_display.items);
    return ok;
}

void cmb_schematic_free(cmb_schematic *schematic)
{
    free(schematic->groups.items);
    free(schematic->boxes.items);
    free(schematic->nets.items);
    free(schematic->pins.items);
    cmb_structure_free(&schematic->structure);
}
