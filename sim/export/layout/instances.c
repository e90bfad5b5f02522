/* Placing module instances. Each is laid out by itself, innermost first, and then moves as one block. */
#include <math.h>
#include <string.h>

#include "circuit/entity_facts.h"
#include "export/layout/arrange.h"

enum { DEEPEST = 32 }; /* deeper instances count as part of their parent */

typedef CMB_LIST(uint32_t) unit_list;

typedef struct placed_instance {
    unit_list members;
    size_t path_length; /* with its dot */
    bool is_anchored;   /* some of its units came with a position */
    cmb_rect bounds;
} placed_instance;

typedef struct stacker {
    cmb_circuit *circuit;
    cmb_spacing spacing;
    bool *fixed;                        /* by unit: it came with a position */
    cmb_index designs;                  /* what instances of one module share */
    CMB_LIST(const cmb_unit *) layouts; /* by design: its units, laid out from (0, 0) */
    cmb_arena arena;
} stacker;

static cmb_rect bounds_of(const stacker *s, const unit_list *members)
{
    cmb_rect all = {0};

    CMB_EACH (const uint32_t, number, *members) {
        if (s->circuit->units.items[*number].placed)
            all = cmb_rect_union(all, cmb_unit_footprint(s->circuit, &s->circuit->units.items[*number]));
    }
    return all;
}

static void shift(cmb_unit *unit, int64_t dx, int64_t dy)
{
    unit->position = (cmb_point){unit->position.x + (double)dx, unit->position.y + (double)dy};
}

/* Unplaced lamps stay in the rows that show them, whichever instance they belong to. */
static bool is_in_block(const cmb_unit *unit)
{
    return unit->placed || unit->settings->kind != CMB_LAMP;
}

/* Within the width of what is placed, or about a square, and as far down as it takes. */
static void place_loose(const stacker *s, cmb_circuit *alone, cmb_rect placed)
{
    cmb_floor floor = {.circuit = alone, .spares_pictures = true};
    cmb_groups groups = cmb_groups_of(alone);
    int64_t tiles = 0, width = placed.width;

    CMB_EACH (const cmb_unit, unit, alone->units) {
        cmb_entity_facts facts = cmb_unit_facts(alone, unit);

        if (!unit->placed)
            tiles += (int64_t)(facts.width + s->spacing.x - 1) * CMB_MAX(facts.height + 1, s->spacing.y);
        width = CMB_MAX(width, facts.width);
    }
    width = CMB_MAX(width, placed.width ? 0 : (int64_t)ceil(sqrt(2.0 * (double)tiles)));
    if (cmb_floor_open(&floor, (cmb_rect){0, 0, width, placed.height + 4 * (tiles / width + s->spacing.y)},
                       true, NULL))
        cmb_place(&floor, &groups, s->spacing);
    cmb_floor_close(&floor);
    cmb_groups_free(&groups);
}

/* Places what the inner instances leave. The first instance of a design decides for all. */
static void complete_block(stacker *s, const placed_instance *block)
{
    cmb_rect placed = bounds_of(s, &block->members);
    cmb_circuit alone = *s->circuit;
    cmb_text design = {0};

    alone.units.items = cmb_alloc(block->members.count, sizeof *alone.units.items);
    alone.units.count = 0;
    CMB_EACH (const uint32_t, number, block->members) {
        cmb_unit *unit = &alone.units.items[alone.units.count++];

        *unit = s->circuit->units.items[*number];
        if (unit->placed)
            shift(unit, -placed.x, -placed.y);
        else
            unit->position = (cmb_point){0};
        cmb_text_printf(&design, "%s %s %d %d %g %g\n", cmb_unit_path(unit) + block->path_length,
                        unit->prototype, unit->placed, unit->direction, unit->position.x, unit->position.y);
    }
    uint32_t known = cmb_index_add(&s->designs, design.items, design.count);

    if (known == s->layouts.count) {
        place_loose(s, &alone, placed);
        CMB_PUSH(s->layouts,
                 cmb_arena_copy(&s->arena, alone.units.items, alone.units.count, sizeof(cmb_unit)));
    }
    for (size_t i = 0; i < block->members.count; i++) {
        cmb_unit *unit = &s->circuit->units.items[block->members.items[i]];
        const cmb_unit *model = &s->layouts.items[known][i];

        unit->placed = model->placed;
        unit->position = model->position;
        unit->direction = model->direction;
        shift(unit, placed.x, placed.y);
    }
    free(alone.units.items);
    cmb_text_free(&design);
}

/* An anchored instance has grown where it stands. What ran into something is left for its parent to place. */
static void clear_collisions(const stacker *s, const unit_list *members)
{
    cmb_index taken = {0};

    for (size_t i = 0; i < 2 * members->count; i++) {
        uint32_t number = members->items[i % members->count];
        cmb_unit *unit = &s->circuit->units.items[number];
        cmb_rect own = cmb_unit_footprint(s->circuit, unit);

        if (!unit->placed || s->fixed[number] != (i < members->count))
            continue;
        for (int64_t tile = 0; tile < own.width * own.height; tile++) {
            int64_t key[] = {own.x + tile % own.width, own.y + tile / own.width};
            size_t before = taken.keys.count;

            unit->placed &= cmb_index_add(&taken, key, sizeof key) == before || s->fixed[number];
        }
    }
    cmb_index_free(&taken);
}

/* In rows below `above`, in the order they were written, with room for poles between them. */
static void shelve(const stacker *s, const placed_instance *blocks, size_t count, cmb_rect above)
{
    int64_t across = s->spacing.x, down = s->spacing.y - 2, area = 0, x = 0, height = 0;
    int64_t y = above.height ? above.y + above.height + down : 0;

    for (size_t i = 0; i < count; i++)
        area +=
            blocks[i].is_anchored ? 0 : (blocks[i].bounds.width + across) * (blocks[i].bounds.height + down);
    int64_t width = CMB_MAX(above.width, (int64_t)sqrt(1.5 * (double)area));

    for (const placed_instance *block = blocks; block < blocks + count; block++) {
        if (block->is_anchored)
            continue;
        if (x > 0 && x + block->bounds.width > width) {
            y += height + down;
            x = height = 0;
        }
        CMB_EACH (const uint32_t, number, block->members)
            shift(&s->circuit->units.items[*number], above.x + x - block->bounds.x, y - block->bounds.y);
        x += block->bounds.width + across;
        height = CMB_MAX(height, block->bounds.height);
    }
}

static void place_inner_instances(stacker *s, const placed_instance *outer, int depth)
{
    CMB_LIST(placed_instance) inner = {0};
    unit_list standing = {0};
    cmb_index names = {0};

    CMB_EACH (const uint32_t, number, outer->members) {
        const char *path = cmb_unit_path(&s->circuit->units.items[*number]);
        const char *dot = depth < DEEPEST ? strchr(path + outer->path_length, '.') : NULL;

        if (!dot) {
            CMB_PUSH(standing, *number);
            continue;
        }
        uint32_t found = cmb_index_add(&names, path, (size_t)(dot - path));

        if (found == inner.count)
            CMB_PUSH(inner, (placed_instance){.path_length = (size_t)(dot - path) + 1});
        CMB_PUSH(inner.items[found].members, *number);
        inner.items[found].is_anchored |= s->fixed[*number];
    }
    CMB_EACH (placed_instance, block, inner) {
        place_inner_instances(s, block, depth + 1);
        complete_block(s, block);
        block->bounds = bounds_of(s, &block->members);
        for (size_t i = 0; block->is_anchored && i < block->members.count; i++)
            CMB_PUSH(standing, block->members.items[i]);
    }
    if (inner.count) {
        clear_collisions(s, &standing);
        shelve(s, inner.items, inner.count, bounds_of(s, &standing));
    }
    CMB_EACH (placed_instance, block, inner)
        free(block->members.items);
    free(inner.items);
    free(standing.items);
    cmb_index_free(&names);
}

void cmb_place_instances(cmb_circuit *circuit, cmb_spacing spacing)
{
    stacker s = {circuit, spacing, .fixed = cmb_alloc(circuit->units.count, sizeof *s.fixed)};
    placed_instance whole = {0};

    for (uint32_t i = 0; i < circuit->units.count; i++) {
        s.fixed[i] = circuit->units.items[i].placed;
        if (is_in_block(&circuit->units.items[i]))
            CMB_PUSH(whole.members, i);
    }
    place_inner_instances(&s, &whole, 0);
    free(whole.members.items);
    free(s.layouts.items);
    free(s.fixed);
    cmb_index_free(&s.designs);
    cmb_arena_free(&s.arena);
}
