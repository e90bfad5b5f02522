/* Which blocks are open and which are boxes, and the bundles of wires between those. */
#include <string.h>

#include "view/diagram/builder.h"

enum {
    /* With more boxes, only the inside of what was opened is drawn. Modules have fewer wires between them. */
    MOST_BOXES = 14,
    MOST_MODULES = 26,
    MOST_LINES = 64, /* with more, wires that run opposite ways share a bundle */
};

/* By block. */
typedef enum opening { CLOSED, ASKED_FOR, ON_THE_WAY } opening;

static bool open_block(const cmb_structure *structure, const char *name, opening *openings, cmb_diags *diags)
{
    uint32_t block = cmb_structure_block_named(structure, name);

    if (block == CMB_NONE) {
        cmb_fail(diags, "--open: no %s named '%s'",
                 cmb_is_digit(name[0]) ? "box"
                 : name[0] == '#'      ? "entity"
                                       : "module instance",
                 name);
        return cmb_hint(diags, "--collapse shows their names; one inside another is written outer.inner, and "
                               "'#12' is the one that holds entity 12");
    }
    openings[block] = CMB_MAX(openings[block], ASKED_FOR);
    while ((block = structure->blocks.items[block].parent) != CMB_NONE)
        openings[block] = ON_THE_WAY;
    return true;
}

/* Goes down from the root to the block, as far as blocks are open. */
static void descend(cmb_schematic_builder *b, const opening *openings, uint32_t number, cmb_part *part)
{
    cmb_schematic *schematic = b->schematic;
    const cmb_block *block = &schematic->structure.blocks.items[number];

    if (block->parent != CMB_NONE)
        descend(b, openings, block->parent, part);
    if (part->block != CMB_NONE)
        return;
    part->outside &= openings[number] != ASKED_FOR;
    if (block->parent == CMB_NONE)
        return;
    if (b->options->collapse && openings[number] == CLOSED &&
        !(block->opens_with_parent && openings[block->parent] == ASKED_FOR)) {
        part->block = number;
        return;
    }
    const uint32_t key[] = {number, (uint32_t)part->tile};
    uint32_t group = CMB_TILES + cmb_index_add(&b->frames, key, sizeof key);
    cmb_schematic_group around = schematic->groups.items[part->group];

    if (group == schematic->groups.count)
        CMB_PUSH(schematic->groups,
                 (cmb_schematic_group){number, part->group, around.depth + 1,
                                       around.modules + (block->kind == CMB_BLOCK_MODULE)});
    part->group = group;
}

/* A circuit that only wraps one module of modules would be a single box. */
static void open_wrapper(const cmb_structure *structure, opening *openings)
{
    const cmb_block *blocks = structure->blocks.items, *root = &blocks[structure->root];

    if (root->children.count != 1)
        return;
    CMB_EACH (const uint32_t, child, blocks[root->children.items[0]].children) {
        if (blocks[*child].kind == CMB_BLOCK_MODULE)
            openings[root->children.items[0]] = ON_THE_WAY;
    }
}

bool cmb_schematic_place_parts(cmb_schematic_builder *b, cmb_diags *diags)
{
    const cmb_structure *structure = &b->schematic->structure;
    opening *openings = cmb_alloc(structure->blocks.count, sizeof *openings);
    cmb_index boxes = {0};
    bool ok = true, any_inside = false, all_modules = true;

    if (b->options->open.count == 0)
        open_wrapper(structure, openings);
    for (size_t i = 0; ok && i < b->options->open.count; i++)
        ok = open_block(structure, b->options->open.items[i], openings, diags);
    for (size_t i = 0; i < structure->blocks.count; i++)
        all_modules &= openings[i] == CLOSED || structure->blocks.items[i].kind == CMB_BLOCK_MODULE;
    CMB_EACH (cmb_part, part, b->parts) {
        part->group = (uint32_t)part->tile;
        part->block = CMB_NONE;
        part->outside = part->chosen;
        if (!part->chosen)
            continue;
        descend(b, openings, structure->blocks.items[part->unit].parent, part);
        any_inside |= !part->outside;
        if (b->options->collapse)
            cmb_index_add(&boxes, part->block == CMB_NONE ? &part->unit : &part->block, sizeof part->unit);
    }
    b->schematic->inside_only = any_inside && boxes.keys.count > (all_modules ? MOST_MODULES : MOST_BOXES);
    CMB_EACH (cmb_part, part, b->parts)
        part->outside &= b->schematic->inside_only;
    cmb_index_free(&boxes);
    free(openings);
    return ok;
}

static void add_to_bundle(cmb_schematic_net *bundle, cmb_schematic_net *net)
{
    bundle->wires++;
    bundle->color = bundle->color == net->color ? net->color : CMB_UNCOLORED;
    for (int writes = 0; writes < 2; writes++) {
        bundle->unshown[writes] += net->unshown[writes];
        for (int i = 0; i < CMB_NAMED_BOXES; i++)
            cmb_schematic_note_outside(bundle, writes, net->outside[writes][i]);
    }
    net->wanted = false;
}

/* Names each net's bundle by its first, and gives the number of lines that they would have. */
static size_t find_bundles(const cmb_schematic *schematic, bool by_direction, uint32_t *bundles)
{
    struct tally {
        uint64_t boxes;
        uint32_t lines;
        bool folded;
    } *tallies = cmb_alloc(schematic->nets.count, sizeof *tallies);
    CMB_LIST(uint32_t) firsts = {0};
    cmb_index index = {0};
    size_t lines = 0;

    CMB_EACH (const cmb_schematic_pin, pin, schematic->pins) {
        struct tally *tally = &tallies[pin->net];

        if (pin->style == CMB_PIN_HIDDEN)
            continue;
        if (by_direction || !pin->feedback)
            tally->boxes += cmb_hash_mix(2 * (uint64_t)pin->box + (by_direction && pin->writes));
        tally->lines += !pin->feedback;
        tally->folded |= schematic->boxes.items[pin->box].block != CMB_NONE;
    }
    for (uint32_t i = 0; i < schematic->nets.count; i++) {
        const cmb_schematic_net *net = &schematic->nets.items[i];
        bool alone = !tallies[i].folded || net->target || net->peers[0] || net->peers[1] || net->port.dx ||
                     net->port.dy;
        const uint64_t key[] = {alone ? i + 1 : 0, tallies[i].boxes,
                                net->outside[0][0] != CMB_NONE || net->outside[1][0] != CMB_NONE};
        uint32_t number = cmb_index_add(&index, key, sizeof key);

        if (number == firsts.count) {
            CMB_PUSH(firsts, i);
            lines += tallies[i].lines;
        }
        bundles[i] = firsts.items[number];
    }
    free(tallies);
    free(firsts.items);
    cmb_index_free(&index);
    return lines;
}

void cmb_schematic_bundle(cmb_schematic_builder *b)
{
    cmb_schematic *schematic = b->schematic;
    uint32_t *bundles = cmb_alloc(schematic->nets.count, sizeof *bundles);
    cmb_schematic_pin *old = schematic->pins.items;
    size_t count = schematic->pins.count;

    if (find_bundles(schematic, true, bundles) > MOST_LINES)
        find_bundles(schematic, false, bundles);
    for (uint32_t i = (uint32_t)schematic->nets.count; i-- > 0;) {
        cmb_schematic_net *net = &schematic->nets.items[i], *bundle = &schematic->nets.items[bundles[i]];

        net->pins[0] = net->pins[1] = 0;
        if (bundle != net) {
            add_to_bundle(bundle, net);
            net->next = bundle->next;
            bundle->next = i;
        }
    }
    /* The pins are added afresh, over those that have been read. */
    schematic->pins.count = 0;
    cmb_index_free(&b->pins);
    for (size_t i = 0; i < count; i++) {
        if (old[i].style != CMB_PIN_HIDDEN)
            cmb_schematic_add_pin(b, old[i].box, bundles[old[i].net], old[i].writes);
    }
    free(bundles);
}
