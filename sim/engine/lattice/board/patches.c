#include "engine/lattice/board/patches.h"

#include "engine/lattice/board/store.h"

/* One signal's values, with the sign moved to the lowest bit so that small ones need few planes. */
typedef struct layer {
    cmb_signal signal;
    uint32_t digits_used;
    uint64_t *planes[CMB_WORD_BITS]; /* NULL until a value needs it */
    struct layer *next;
} layer;

typedef struct cmb_patch {
    uint64_t covered[CMB_BLOCK];
    layer *layers;
    cmb_rect block;
} cmb_patch;

#define PATCH_KEY(unit, part)                                        \
    {                                                                \
        (unit), cmb_chunk_start((part).x), cmb_chunk_start((part).y) \
    }

static layer *layer_of(cmb_patches *patches, cmb_patch *patch, cmb_signal signal)
{
    layer **link = &patch->layers;

    while (*link && (*link)->signal != signal)
        link = &(*link)->next;
    if (!*link) {
        *link = cmb_arena_alloc(&patches->arena, 1, sizeof **link);
        (*link)->signal = signal;
    }
    return *link;
}

static void write_layer(cmb_patches *patches, layer *to, cmb_rect part, const int32_t *values)
{
    for (int64_t y = part.y; y < part.y + part.height; y++) {
        for (int64_t x = part.x; x < part.x + part.width; x++, values++) {
            for (CMB_BITS_OF(digit, (uint32_t)*values << 1 ^ (uint32_t)(*values >> 31))) {
                if (!to->planes[digit])
                    to->planes[digit] = cmb_arena_alloc(&patches->arena, CMB_BLOCK, sizeof(uint64_t));
                to->digits_used |= 1u << digit;
                to->planes[digit][y & 63] |= (uint64_t)1 << (x & 63);
            }
        }
    }
}

void cmb_patches_write(cmb_patches *patches, uint32_t unit, cmb_rect part, const cmb_planes *planes)
{
    int64_t key[] = PATCH_KEY(unit, part);
    uint32_t number = cmb_index_add(&patches->index, key, sizeof key);
    uint64_t mask = cmb_bit_run(part.x, part.width);

    if (number == patches->patches.count)
        CMB_PUSH(patches->patches, cmb_arena_alloc(&patches->arena, 1, sizeof(cmb_patch)));
    cmb_patch *patch = patches->patches.items[number];

    patch->block = (cmb_rect){key[1], key[2], CMB_BLOCK, CMB_BLOCK};
    for (int64_t y = part.y; y < part.y + part.height; y++) {
        patch->covered[y & 63] |= mask;
        for (layer *old = patch->layers; old; old = old->next) {
            for (CMB_BITS_OF(digit, old->digits_used))
                old->planes[digit][y & 63] &= ~mask;
        }
    }
    for (size_t i = 0; i < planes->signals.count; i++)
        write_layer(patches, layer_of(patches, patch, planes->signals.items[i]), part,
                    planes->values.items + i * (size_t)(part.width * part.height));
}

static int32_t layer_value(const layer *from, int64_t x, int64_t y)
{
    uint32_t digits = 0;

    for (CMB_BITS_OF(digit, from->digits_used))
        digits |= (uint32_t)(from->planes[digit][y & 63] >> (x & 63) & 1) << digit;
    return (int32_t)(digits >> 1 ^ -(digits & 1));
}

void cmb_patches_set_background(cmb_patches *patches, uint32_t unit, const cmb_set *output)
{
    cmb_set copy = {cmb_arena_copy(&patches->arena, output->items, output->count, sizeof(cmb_entry)),
                    output->count, 0};

    while (patches->backgrounds.count <= unit)
        CMB_PUSH(patches->backgrounds, NULL);
    patches->backgrounds.items[unit] = cmb_arena_copy(&patches->arena, &copy, 1, sizeof copy);
}

cmb_rect cmb_patch_bounds(const cmb_patches *patches, size_t number)
{
    const cmb_patch *patch = patches->patches.items[number];
    cmb_box box = cmb_box_around(patch->covered);

    return (cmb_rect){patch->block.x + box.x, patch->block.y + box.y, box.width, box.height};
}

static void fill(cmb_planes *planes, size_t size, const cmb_set *output)
{
    planes->signals.count = planes->values.count = 0;
    CMB_EACH (const cmb_entry, entry, *output) {
        int32_t *values = cmb_planes_add(planes, entry->signal, size);

        for (size_t tile = 0; tile < size; tile++)
            values[tile] = entry->value;
    }
}

void cmb_patches_apply(const cmb_patches *patches, uint32_t unit, cmb_rect part, cmb_planes *planes)
{
    int64_t key[] = PATCH_KEY(unit, part);
    uint32_t number = cmb_index_find(&patches->index, key, sizeof key);
    size_t size = (size_t)(part.width * part.height);

    if (unit < patches->backgrounds.count && patches->backgrounds.items[unit])
        fill(planes, size, patches->backgrounds.items[unit]);
    for (size_t tile = 0; number != CMB_NONE && tile < size; tile++) {
        const cmb_patch *patch = patches->patches.items[number];
        int64_t x = part.x + (int64_t)tile % part.width, y = part.y + (int64_t)tile / part.width;

        if (!(patch->covered[y & 63] >> (x & 63) & 1))
            continue;
        for (size_t i = 0; i < planes->signals.count; i++)
            planes->values.items[i * size + tile] = 0;
        for (const layer *from = patch->layers; from; from = from->next)
            cmb_planes_entry(planes, from->signal, size)[tile] = layer_value(from, x, y);
    }
}

void cmb_patches_clear(cmb_patches *patches)
{
    if (patches->index.keys.count == 0 && patches->backgrounds.count == 0)
        return;
    cmb_index_free(&patches->index);
    free(patches->patches.items);
    free(patches->backgrounds.items);
    cmb_arena_free(&patches->arena);
    *patches = (cmb_patches){0};
}
