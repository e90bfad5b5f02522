/* Builds the tree of blocks: first the modules, then within each the roles, the repeats and the groups. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/partition.h"
#include "view/structure/blocks.h"

enum {
    DEEPEST_MODULE = 12, /* deeper ones are part of their parent */
    FEW_UNITS = 12,      /* so few are drawn as they are, once their block is open */
    RANGES = 8,          /* into which a long run of copies opens */
};

static void sum_up(cmb_structure *structure, uint32_t number)
{
    cmb_block *block = &structure->blocks.items[number];

    *block = (cmb_block){.kind = block->kind,
                         .name = block->name,
                         .parent = CMB_NONE,
                         .children = {block->children.items, block->children.count},
                         .first_unit = CMB_NONE,
                         .fewest = CMB_NONE,
                         .corners = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}}};
    CMB_EACH (const uint32_t, each, block->children) {
        const cmb_block *child = &structure->blocks.items[*each];

        block->units += child->units;
        block->shape += child->shape;
        block->first_unit = CMB_MIN(block->first_unit, child->first_unit);
        block->fewest = CMB_MIN(block->fewest, child->units);
        block->most = CMB_MAX(block->most, child->units);
        for (int role = 0; role < CMB_ROLE_COUNT; role++)
            block->roles[role] += child->roles[role];
        block->corners[0].x = fmin(block->corners[0].x, child->corners[0].x);
        block->corners[0].y = fmin(block->corners[0].y, child->corners[0].y);
        block->corners[1].x = fmax(block->corners[1].x, child->corners[1].x);
        block->corners[1].y = fmax(block->corners[1].y, child->corners[1].y);
    }
    if (block->kind == CMB_BLOCK_REPEAT) {
        block->copies = (uint32_t)block->children.count;
        block->sample = block->children.items[0];
    }
}

static void set_children(cmb_structure *structure, uint32_t number, const uint32_t *children, size_t count)
{
    const uint32_t *kept = cmb_arena_copy(&structure->arena, children, count, sizeof *children);

    structure->blocks.items[number].children.items = kept;
    structure->blocks.items[number].children.count = count;
}

uint32_t cmb_block_add(cmb_structure *structure, cmb_block_kind kind, const uint32_t *children, size_t count)
{
    uint32_t number = (uint32_t)structure->blocks.count;

    CMB_PUSH(structure->blocks, (cmb_block){.kind = kind});
    set_children(structure, number, children, count);
    sum_up(structure, number);
    return number;
}

void cmb_block_list_units(const cmb_structure *structure, uint32_t block, cmb_blocks *units)
{
    if (structure->blocks.items[block].kind == CMB_BLOCK_UNIT)
        CMB_PUSH(*units, block);
    CMB_EACH (const uint32_t, child, structure->blocks.items[block].children)
        cmb_block_list_units(structure, *child, units);
}

cmb_port cmb_unit_flow(const cmb_unit *unit, bool writes, int color)
{
    const cmb_machine *machine = &unit->settings->machine;
    bool emits = false;

    if (unit->settings->kind != CMB_MACHINE)
        return writes ? unit->out[color] : unit->in[color];
    CMB_EACH (const cmb_duty, duty, machine->duties)
        emits |= cmb_duty_is_reading(duty) && machine->emits >> color & 1;
    bool obeys = cmb_machine_obeys(machine) && machine->reads >> color & 1;

    return (writes ? emits : obeys || !emits) ? unit->in[color] : CMB_NO_PORT;
}

double cmb_block_gap(const cmb_point a[2], const cmb_point b[2])
{
    return hypot(fmax(0, fmax(a[0].x - b[1].x, b[0].x - a[1].x)),
                 fmax(0, fmax(a[0].y - b[1].y, b[0].y - a[1].y)));
}

uint64_t cmb_unit_shape(const cmb_unit *unit, bool with_signals)
{
    uint64_t shape = cmb_hash_bytes(unit->prototype, strlen(unit->prototype));

    if (!cmb_kind_is_combinator(unit->settings->kind))
        return shape;
    CMB_EACH (const cmb_step, each, unit->settings->lowered.steps) {
        cmb_step step = cmb_step_shape(*each);

        step.wires = 0;
        if (!with_signals && cmb_signal_is_named(step.signal))
            step.signal = CMB_SIGNAL_FIRST_NAMED;
        for (cmb_value *value = step.values; value < step.values + CMB_COUNT(step.values); value++) {
            value->wires = 0;
            if (!with_signals && value->origin == CMB_FROM_WIRES && cmb_signal_is_named(value->signal))
                value->signal = CMB_SIGNAL_FIRST_NAMED;
        }
        shape = cmb_hash_pair(shape, cmb_hash_bytes(&step, sizeof step));
    }
    return shape;
}

/* The root and the modules, each after its parent, until their contents are known. */
typedef struct scope {
    const char *name;
    uint32_t parent;
    cmb_blocks members;
} scope;

typedef CMB_LIST(scope) scope_list;

static void sort_into_modules(cmb_structure *structure, bool fold, scope_list *scopes)
{
    cmb_index paths = {0};

    CMB_PUSH(*scopes, (scope){0});
    for (uint32_t number = 0; number < structure->circuit->units.count; number++) {
        const cmb_unit *unit = &structure->circuit->units.items[number];
        const char *path = cmb_unit_path(unit), *dot = path;
        uint32_t at = 0;

        if (!cmb_unit_is_drawn(unit) || (fold && cmb_unit_is_sign(unit) && structure->circuit->wires.count))
            continue;
        for (int depth = 0; depth < DEEPEST_MODULE && (dot = strchr(dot, '.')); depth++, dot++) {
            size_t length = (size_t)(dot - path);
            uint32_t inner = 1 + cmb_index_add(&paths, path, length);

            if (inner == scopes->count)
                CMB_PUSH(*scopes, (scope){cmb_arena_strndup(&structure->arena, path, length), at, {0}});
            at = inner;
        }
        CMB_PUSH(scopes->items[at].members, number);
    }
    cmb_index_free(&paths);
}

static int by_first_unit(const void *a, const void *b, void *structure)
{
    const cmb_block *blocks = ((const cmb_structure *)structure)->blocks.items;

    return cmb_order(blocks[*(const uint32_t *)a].first_unit, blocks[*(const uint32_t *)b].first_unit);
}

static int by_falling_size(const void *a, const void *b, void *structure)
{
    const cmb_block *blocks = ((const cmb_structure *)structure)->blocks.items;
    int order = cmb_order(blocks[*(const uint32_t *)b].units, blocks[*(const uint32_t *)a].units);

    return order ? order : by_first_unit(a, b, structure);
}

static void sort_blocks(cmb_structure *structure, cmb_blocks *list,
                        int (*order)(const void *, const void *, void *))
{
    if (list->count > 1)
        qsort_r(list->items, list->count, sizeof *list->items, order, structure);
}

static uint32_t mate_of(const cmb_structure *structure, const uint32_t *mates, uint32_t block)
{
    return block < structure->circuit->units.count ? mates[block] : block;
}

/* The units that play a role together become a block. */
static void join_mates(cmb_structure *structure, const uint32_t *mates, cmb_blocks *members)
{
    CMB_LIST(cmb_blocks) teams = {0};
    cmb_index index = {0};

    CMB_EACH (const uint32_t, member, *members) {
        uint32_t mate = mate_of(structure, mates, *member), team = cmb_index_add(&index, &mate, sizeof mate);

        if (team == teams.count)
            CMB_PUSH(teams, (cmb_blocks){0});
        CMB_PUSH(teams.items[team], *member);
    }
    members->count = 0;
    CMB_EACH (cmb_blocks, team, teams) {
        uint32_t block = team->items[0];

        if (team->count > 1) {
            block = cmb_block_add(structure, CMB_BLOCK_GROUP, team->items, team->count);
            CMB_EACH (const uint32_t, unit, *team) {
                if (structure->blocks.items[*unit].role)
                    structure->blocks.items[block].role = structure->blocks.items[*unit].role;
            }
        }
        CMB_PUSH(*members, block);
        free(team->items);
    }
    free(teams.items);
    cmb_index_free(&index);
}

/* A repeat opens into one copy and the others, and those into shorter and shorter runs. */
static void split_repeat(cmb_structure *structure, uint32_t number, cmb_blocks *children)
{
    cmb_block repeat = structure->blocks.items[number];
    bool is_whole = repeat.copies_before == 0;
    size_t step = 1;

    if (repeat.most == 1 && repeat.copies <= CMB_PAGE_BOXES)
        return;
    while (!is_whole && step * RANGES < repeat.copies)
        step *= RANGES;
    children->count = 0;
    for (size_t first = 0, count; first < repeat.copies; first += count) {
        count = CMB_MIN(is_whole && first ? repeat.copies : step, repeat.copies - first);
        uint32_t child =
            count == 1 ? repeat.children.items[first]
                       : cmb_block_add(structure, CMB_BLOCK_REPEAT, repeat.children.items + first, count);

        if (count > 1)
            structure->blocks.items[child].copies_before = repeat.copies_before + (uint32_t)first;
        structure->blocks.items[child].opens_with_parent = is_whole && first == 0;
        CMB_PUSH(*children, child);
    }
}

/* Appends the block's units, but keeps modules whole. */
static void unpack(const cmb_structure *structure, uint32_t number, cmb_blocks *pieces)
{
    CMB_EACH (const uint32_t, child, structure->blocks.items[number].children) {
        if (structure->blocks.items[*child].kind <= CMB_BLOCK_MODULE)
            CMB_PUSH(*pieces, *child);
        else
            unpack(structure, *child, pieces);
    }
}

/* Makes the block and all below it fit a page each, and gives them their parents and names. */
static void paginate(cmb_structure *structure, uint32_t number, bool fold)
{
    cmb_block block = structure->blocks.items[number];
    cmb_blocks children = {0};
    uint32_t named = 0;

    if (block.kind == CMB_BLOCK_GROUP && block.units <= FEW_UNITS) {
        unpack(structure, number, &children);
    } else {
        CMB_EACH (const uint32_t, child, block.children)
            CMB_PUSH(children, *child);
    }
    if (block.kind == CMB_BLOCK_REPEAT) {
        split_repeat(structure, number, &children);
    } else if (fold) {
        sort_blocks(structure, &children, by_first_unit);
        cmb_group_blocks(structure, &children);
        sort_blocks(structure, &children, by_falling_size);
    }
    set_children(structure, number, children.items, children.count);
    CMB_EACH (const uint32_t, each, children) {
        cmb_block *child = &structure->blocks.items[*each];

        child->parent = number;
        if (child->kind > CMB_BLOCK_MODULE) {
            char *name =
                cmb_format("%s%s%" PRIu32, block.name ? block.name : "", block.name ? "." : "", ++named);

            child->name = cmb_arena_strdup(&structure->arena, name);
            structure->found = true;
            free(name);
        }
        if (child->kind != CMB_BLOCK_UNIT)
            paginate(structure, *each, fold);
    }
    free(children.items);
}

static void add_units(cmb_structure *structure, bool with_shapes)
{
    CMB_RESERVE(structure->blocks, structure->circuit->units.count + 1);
    for (uint32_t number = 0; number < structure->circuit->units.count; number++) {
        const cmb_unit *unit = &structure->circuit->units.items[number];

        CMB_PUSH(structure->blocks, (cmb_block){.parent = CMB_NONE,
                                                .units = 1,
                                                .first_unit = number,
                                                .shape = with_shapes ? cmb_unit_shape(unit, false) : 0,
                                                .corners = {unit->position, unit->position}});
    }
}

void cmb_structure_find(cmb_structure *structure, const cmb_circuit *circuit, bool fold)
{
    uint32_t *mates = cmb_partition_new(circuit->units.count);
    scope_list scopes = {0};

    *structure = (cmb_structure){.circuit = circuit};
    add_units(structure, fold);
    sort_into_modules(structure, fold, &scopes);
    if (fold) {
        /* A cell's loops hold its state, and are none of the usual circuits. */
        if (!cmb_circuit_is_cell(circuit))
            cmb_find_roles(structure, mates);
        cmb_find_signs(structure);
    }
    for (size_t unit = 0; unit < circuit->units.count; unit++)
        mates[unit] = cmb_partition_root(mates, unit);
    for (size_t i = scopes.count; i-- > 0;) {
        cmb_blocks *members = &scopes.items[i].members;

        /* Where the author has made modules, one that fits a page is left as written. */
        if (fold && (scopes.count == 1 || members->count > CMB_PAGE_BOXES)) {
            sort_blocks(structure, members, by_first_unit);
            join_mates(structure, mates, members);
            cmb_fold_repeats(structure, members);
        }
        structure->root = cmb_block_add(structure, CMB_BLOCK_MODULE, members->items, members->count);
        structure->blocks.items[structure->root].name = scopes.items[i].name;
        if (i > 0)
            CMB_PUSH(scopes.items[scopes.items[i].parent].members, structure->root);
        free(members->items);
    }
    paginate(structure, structure->root, fold);
    free(scopes.items);
    free(mates);
}

void cmb_structure_free(cmb_structure *structure)
{
    free(structure->blocks.items);
    cmb_arena_free(&structure->arena);
    *structure = (cmb_structure){0};
}

uint32_t cmb_structure_block_named(const cmb_structure *structure, const char *name)
{
    const char *prefix = "box-";
    char *end = NULL;
    unsigned long wanted =
        strncmp(name, prefix, strlen(prefix)) == 0 ? strtoul(name + strlen(prefix), &end, 10) : CMB_NONE;

    for (uint32_t number = 0; number < structure->blocks.count; number++) {
        const char *own = structure->blocks.items[number].name;

        if (own && strcmp(own, name) == 0)
            return number;
    }
    if (end && !*end && wanted < structure->blocks.count && structure->blocks.items[wanted].name)
        return (uint32_t)wanted;
    /* A bare number is a box's, so a unit's needs its "#". */
    uint32_t unit = cmb_is_digit(name[0]) ? CMB_NONE : cmb_circuit_find_unit(structure->circuit, name);

    return unit == CMB_NONE ? CMB_NONE : structure->blocks.items[unit].parent;
}
