/* Chooses what a wiring diagram shows: which units, in which boxes, and which wires as lines or labels. */
#include "view/diagram/schematic.h"

#include <string.h>

enum {
    DEEPEST_MODULE = 12,  /* deeper ones are drawn as part of their parent */
    MOST_LAMP_BLOCKS = 8, /* more kinds of lamp on the same wires are one display */
    FEW_BOXES = 16,       /* too few to get tangled */
};

/* A unit in one of the tiles drawn. */
typedef struct part {
    uint32_t unit;
    int tile;
    uint32_t nets[2][2];      /* those it reads, and those it writes; or CMB_NONE */
    uint32_t next_writers[2]; /* for each net it writes, the next part that does */
    int distance;             /* in units from what `feeds` names, counting itself; 0 if not reached */
    uint32_t group, module;   /* the collapsed module that it is in, or CMB_NONE */
} part;

/* All the parts on a net, drawn or not. */
typedef struct users {
    uint32_t first_writer, readers, writers;
} users;

typedef struct builder {
    cmb_schematic *schematic;
    const cmb_circuit *circuit;
    const cmb_diagram_options *options;
    CMB_LIST(part) parts;
    CMB_LIST(users) users; /* by net */
    CMB_LIST(uint32_t) queue;
    CMB_LIST(uint32_t) blocks_in_display;
    cmb_index nets, modules, boxes, pins, displays, blocks;
} builder;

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

static uint32_t net_at(builder *b, cmb_port port, int tile)
{
    if (port.wire == CMB_NONE)
        return CMB_NONE;
    cmb_scope scope = b->circuit->wires.items[port.wire].scope;

    port.dx = cmb_scope_varies_in_x(scope) ? port.dx + cmb_tile_dx(tile) : 0;
    port.dy = cmb_scope_varies_in_y(scope) ? port.dy + cmb_tile_dy(tile) : 0;
    uint32_t net = cmb_index_add(&b->nets, &port, sizeof port);

    if (net == b->schematic->nets.count) {
        CMB_PUSH(b->schematic->nets, (cmb_schematic_net){
                                         .port = port,
                                         .group = CMB_NONE,
                                         .pole = CMB_NONE,
                                         .wanted = !b->options->feeds,
                                     });
        CMB_PUSH(b->users, (users){.first_writer = CMB_NONE});
    }
    return net;
}

/* Tells the wire's home copy which neighbour touches it through a port like this one. */
static void note_peer(builder *b, cmb_port port, bool writes)
{
    if (port.wire == CMB_NONE || b->circuit->wires.items[port.wire].scope != CMB_LOCAL)
        return;
    uint32_t home = net_at(b, (cmb_port){port.wire, 0, 0}, CMB_CENTRE_TILE);

    if (port.dx || port.dy)
        b->schematic->nets.items[home].peers[writes] |= 1u << cmb_tile_at(-port.dx, -port.dy);
}

static void add_part(builder *b, uint32_t number, int tile)
{
    const cmb_unit *unit = &b->circuit->units.items[number];
    cmb_kind kind = unit->settings->kind;
    part added = {.unit = number, .tile = tile};

    if (kind == CMB_OTHER && !cmb_unit_has_input(unit))
        return;
    for (int i = 0; i < 2; i++) {
        uint32_t in = added.nets[0][i] = net_at(b, unit->in[i], tile);
        uint32_t out = added.nets[1][i] = net_at(b, unit->out[i], tile);

        /* A pole only conducts, so the junction stands for it. */
        if (kind == CMB_POLE && in != CMB_NONE && b->schematic->nets.items[in].pole == CMB_NONE)
            b->schematic->nets.items[in].pole = number;
        if (kind != CMB_POLE && in != CMB_NONE)
            b->users.items[in].readers++;
        if (out != CMB_NONE && (i == 0 || out != added.nets[1][0])) {
            added.next_writers[i] = b->users.items[out].first_writer;
            b->users.items[out].first_writer = (uint32_t)b->parts.count;
            b->users.items[out].writers++;
        }
        if (kind != CMB_POLE && !b->options->neighbours) {
            note_peer(b, unit->in[i], false);
            note_peer(b, unit->out[i], true);
        }
    }
    if (kind != CMB_POLE)
        CMB_PUSH(b->parts, added);
}

static void reach_part(builder *b, uint32_t number, int distance)
{
    if (b->parts.items[number].distance == 0) {
        b->parts.items[number].distance = distance;
        CMB_PUSH(b->queue, number);
    }
}

static uint32_t most_lines(const builder *b)
{
    return b->options->readers > 0 ? (uint32_t)b->options->readers : CMB_DIAGRAM_READERS;
}

/* Following a bus would bring in the whole machine. */
static bool is_bus(const builder *b, uint32_t net)
{
    return !b->schematic->nets.items[net].target && !b->options->neighbours &&
           CMB_MIN(b->users.items[net].readers, b->users.items[net].writers) > most_lines(b);
}

static void reach_net(builder *b, uint32_t net, int distance)
{
    if (net == CMB_NONE || b->schematic->nets.items[net].wanted)
        return;
    b->schematic->nets.items[net].wanted = true;
    if ((b->options->depth > 0 && distance > b->options->depth) || is_bus(b, net))
        return;
    for (uint32_t number = b->users.items[net].first_writer; number != CMB_NONE;) {
        const part *writer = &b->parts.items[number];

        reach_part(b, number, distance);
        number = writer->next_writers[writer->nets[1][0] != net];
    }
}

static void reach_target(builder *b, cmb_port port)
{
    uint32_t net = net_at(b, port, CMB_CENTRE_TILE);

    if (net != CMB_NONE)
        b->schematic->nets.items[net].target = true;
    reach_net(b, net, 1);
}

static bool fail_unknown_target(const builder *b, cmb_diags *diags)
{
    cmb_suggestion suggestion = {.typed = b->options->feeds};

    CMB_EACH (const cmb_wire, wire, b->circuit->wires) {
        if (wire->name)
            cmb_suggestion_offer(&suggestion, wire->name);
    }
    cmb_fail(diags, "--feeds: no wire or unit named '%s'", b->options->feeds);
    if (suggestion.best)
        return cmb_hint(diags, "did you mean '%s'?", suggestion.best);
    return cmb_hint(diags, "a blueprint's units go by entity number, such as 12");
}

/* Breadth first, against the flow, from the wire or unit that `feeds` names. */
static bool reach_feeders(builder *b, cmb_diags *diags)
{
    uint32_t wire = cmb_circuit_find_wire(b->circuit, b->options->feeds);
    uint32_t unit = wire == CMB_NONE ? cmb_circuit_find_unit(b->circuit, b->options->feeds) : CMB_NONE;

    if (wire == CMB_NONE && unit == CMB_NONE)
        return fail_unknown_target(b, diags);
    reach_target(b, (cmb_port){wire, 0, 0});
    for (uint32_t i = 0; i < b->parts.count; i++) {
        if (b->parts.items[i].unit == unit && b->parts.items[i].tile == CMB_CENTRE_TILE)
            reach_part(b, i, 1);
    }
    for (int i = 0; i < 2 && unit != CMB_NONE && b->circuit->units.items[unit].settings->kind == CMB_POLE;
         i++)
        reach_target(b, b->circuit->units.items[unit].in[i]);
    for (size_t next = 0; next < b->queue.count; next++) {
        const part *reached = &b->parts.items[b->queue.items[next]];

        for (int i = 0; i < 2; i++)
            reach_net(b, reached->nets[0][i], reached->distance + 1);
    }
    /* A unit that was asked for also shows where its output goes. */
    for (int i = 0; i < 2 && unit != CMB_NONE; i++) {
        uint32_t net = net_at(b, b->circuit->units.items[unit].out[i], CMB_CENTRE_TILE);

        if (net != CMB_NONE)
            b->schematic->nets.items[net].wanted = b->schematic->nets.items[net].target = true;
    }
    return true;
}

/* Whether `name` is the first `length` bytes of `path`, or lies inside that. */
static bool is_within(const char *name, const char *path, size_t length)
{
    return strncmp(name, path, length) == 0 && (name[length] == '.' || name[length] == '\0');
}

static bool is_open(const builder *b, const char *path, size_t length)
{
    for (size_t i = 0; i < b->options->open.count; i++) {
        if (is_within(b->options->open.items[i], path, length))
            return true;
    }
    return !b->options->collapse;
}

static bool check_opened(const builder *b, const char *path, cmb_diags *diags)
{
    size_t length = strlen(path);

    CMB_EACH (const cmb_unit, unit, b->circuit->units) {
        if (unit->name && is_within(unit->name, path, length) && unit->name[length] == '.')
            return true;
    }
    cmb_fail(diags, "--open: no module instance named '%s'", path);
    return cmb_hint(diags, "--collapse shows their names; one inside another is written outer.inner");
}

static uint32_t module_group(builder *b, uint32_t parent, const char *name, size_t length)
{
    cmb_schematic *schematic = b->schematic;
    uint32_t depth = schematic->groups.items[parent].depth + 1;
    cmb_text key = {0};

    cmb_text_append(&key, &parent, sizeof parent);
    cmb_text_append(&key, name, length);
    uint32_t group = CMB_TILES + cmb_index_add(&b->modules, key.items, key.count);

    if (group == schematic->groups.count)
        CMB_PUSH(schematic->groups,
                 (cmb_schematic_group){cmb_arena_strndup(&schematic->arena, name, length), parent, depth});
    cmb_text_free(&key);
    return group;
}

/* Follows the dots of the unit's name down to the module that it is drawn in, or as. */
static void place_part(builder *b, part *placed)
{
    const char *path = b->circuit->units.items[placed->unit].name, *name = path, *dot;

    placed->group = (uint32_t)placed->tile;
    placed->module = CMB_NONE;
    for (int depth = 0; name && depth < DEEPEST_MODULE && (dot = strchr(name, '.')); depth++) {
        uint32_t group = module_group(b, placed->group, name, (size_t)(dot - name));

        if (!is_open(b, path, (size_t)(dot - path))) {
            placed->module = group;
            return;
        }
        placed->group = group;
        name = dot + 1;
    }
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

    if (of->module != CMB_NONE)
        return (box_key){.group = of->module};
    if (cmb_kind_has(unit->settings->kind, CMB_DRIVES))
        return (box_key){.identity = 1 + (uint64_t)of->unit, .group = of->group};
    return (box_key){by_settings ? (uintptr_t)settings_of(b, of) : 0,
                     cmb_hash_bytes(unit->prototype, strlen(unit->prototype)),
                     of->group,
                     {of->nets[0][0], of->nets[0][1]}};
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
    const char *module = added->module == CMB_NONE ? NULL : schematic->groups.items[added->module].name;
    cmb_site site;

    if (box == schematic->boxes.count)
        CMB_PUSH(schematic->boxes,
                 (cmb_schematic_box){added->unit, 0, added->group, added->tile, module, mixed, 0});
    schematic->boxes.items[box].count++;
    if (b->circuit->units.items[added->unit].settings->kind == CMB_LAMP &&
        cmb_schematic_site(schematic, added->unit, added->tile, &site))
        schematic->boxes.items[box].lit += cmb_sim_shown(b->options->sim, site) != 0;
    return box;
}

static void add_pin(builder *b, uint32_t box, uint32_t net, bool writes)
{
    const uint32_t key[] = {box, net, writes};

    if (net == CMB_NONE || !b->schematic->nets.items[net].wanted)
        return;
    if (cmb_index_add(&b->pins, key, sizeof key) == b->schematic->pins.count) {
        CMB_PUSH(b->schematic->pins, (cmb_schematic_pin){.box = box, .net = net, .writes = writes});
        b->schematic->nets.items[net].pins[writes]++;
    }
}

static bool is_drawn(const builder *b, const part *asked)
{
    return !b->options->feeds || asked->distance > 0;
}

static void make_boxes(builder *b)
{
    CMB_EACH (part, each, b->parts) {
        if (is_drawn(b, each)) {
            place_part(b, each);
            count_block(b, each);
        }
    }
    CMB_EACH (const part, each, b->parts) {
        uint32_t box = is_drawn(b, each) ? add_to_box(b, each) : CMB_NONE;

        for (int i = 0; i < 2; i++) {
            if (box != CMB_NONE) {
                add_pin(b, box, each->nets[0][i], false);
                add_pin(b, box, each->nets[1][i], true);
            } else if (each->nets[1][i] != CMB_NONE) {
                b->schematic->nets.items[each->nets[1][i]].unshown++;
            }
        }
    }
}

/* Whether the box both reads and writes the pin's net. */
static bool is_two_way(const builder *b, const cmb_schematic_pin *pin)
{
    const uint32_t opposite[] = {pin->box, pin->net, !pin->writes};

    return cmb_index_find(&b->pins, opposite, sizeof opposite) != CMB_NONE;
}

/* Whether the wire is a collapsed module's own, and no other box is on it. */
static bool is_private(const builder *b, const cmb_schematic_pin *pin)
{
    const cmb_schematic_box *box = &b->schematic->boxes.items[pin->box];
    const cmb_schematic_net *net = &b->schematic->nets.items[pin->net];
    const char *wire = b->circuit->wires.items[net->port.wire].name;
    const char *unit = b->circuit->units.items[box->unit].name;
    uint32_t own_pins = 1 + is_two_way(b, pin);
    size_t length = 0;

    if (!box->module || net->pins[0] + net->pins[1] > own_pins || net->target || net->peers[0] ||
        net->peers[1])
        return false;
    for (uint32_t dots = 0; dots <= b->schematic->groups.items[box->group].depth; dots++)
        length += strcspn(unit + length, ".") + 1;
    return !wire || strncmp(wire, unit, length) == 0;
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
    uint32_t most = most_lines(b);

    if (is_private(b, pin))
        return CMB_PIN_HIDDEN;
    if (home != tile)
        return home != CMB_TILES && tile == CMB_CENTRE_TILE ? CMB_PIN_CROSSING : CMB_PIN_LABEL;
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

static void place_junctions(builder *b)
{
    cmb_schematic *schematic = b->schematic;

    CMB_EACH (cmb_schematic_pin, pin, schematic->pins) {
        cmb_schematic_net *net = &schematic->nets.items[pin->net];

        pin->style = style_of(b, pin);
        pin->feedback = !pin->writes && is_two_way(b, pin);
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
    bool ok = true;

    *schematic = (cmb_schematic){.circuit = circuit, .options = options};
    for (int tile = 0; tile < CMB_TILES; tile++) {
        CMB_PUSH(schematic->groups, (cmb_schematic_group){NULL, CMB_NONE, 0});
        if (options->neighbours || tile == CMB_CENTRE_TILE) {
            for (uint32_t unit = 0; unit < circuit->units.count; unit++)
                add_part(&b, unit, tile);
        }
    }
    for (size_t i = 0; ok && i < options->open.count; i++)
        ok = check_opened(&b, options->open.items[i], diags);
    ok = ok && (!options->feeds || reach_feeders(&b, diags));
    if (ok) {
        make_boxes(&b);
        place_junctions(&b);
    }

    cmb_index *indexes[] = {&b.nets, &b.modules, &b.boxes, &b.pins, &b.displays, &b.blocks};

    for (size_t i = 0; i < CMB_COUNT(indexes); i++)
        cmb_index_free(indexes[i]);
    free(b.parts.items);
    free(b.users.items);
    free(b.queue.items);
    free(b.blocks_in_display.items);
    return ok;
}

void cmb_schematic_free(cmb_schematic *schematic)
{
    free(schematic->groups.items);
    free(schematic->boxes.items);
    free(schematic->nets.items);
    free(schematic->pins.items);
    cmb_arena_free(&schematic->arena);
}
