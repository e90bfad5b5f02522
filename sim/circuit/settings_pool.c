/* Interning and copying settings, by the members that the table of kinds lists. */
#include <string.h>

#include "circuit/circuit.h"

typedef CMB_SPAN(char) any_span;

static any_span span_at(const void *at)
{
    any_span span;

    memcpy(&span, at, sizeof span);
    return span;
}

static void visit_members(const cmb_member *members, char *owner, cmb_member_visitor *visit, void *context)
{
    CMB_EACH_MEMBER_OF (member, members) {
        char *at = owner + member->offset;

        if (member->type == CMB_MEMBER_PART)
            visit_members(member->inner, at, visit, context);
        else
            visit(context, member, at);
        any_span list = member->type == CMB_MEMBER_LIST ? span_at(at) : (any_span){0};

        for (size_t i = 0; i < list.count; i++)
            visit_members(member->inner, (char *)list.items + i * member->size, visit, context);
    }
}

void cmb_settings_visit(const cmb_settings *settings, cmb_member_visitor *visit, void *context)
{
    visit_members(cmb_kinds[settings->kind].members, (char *)settings, visit, context);
}

static void put_in_key(void *key, const cmb_member *member, void *at)
{
    if (member->type == CMB_MEMBER_OPERAND) {
        const cmb_operand *it = at;

        cmb_text_append(key, (uint32_t[]){it->signal, it->signal ? it->wires : (uint32_t)it->constant},
                        2 * sizeof(uint32_t));
    } else if (member->type == CMB_MEMBER_LIST) {
        cmb_text_append(key, &(uint32_t){(uint32_t)span_at(at).count}, sizeof(uint32_t));
    } else if (member->type == CMB_MEMBER_TEXT) {
        const char *text = *(const char **)at;

        cmb_text_putc(key, text ? '"' : '-');
        cmb_text_append(key, text ? text : "", text ? strlen(text) + 1 : 0);
    } else {
        cmb_text_append(key, at, member->size);
    }
}

static void copy_to_arena(void *arena, const cmb_member *member, void *at)
{
    if (member->type == CMB_MEMBER_TEXT) {
        *(const char **)at = cmb_arena_strdup(arena, *(const char **)at);
    } else if (member->type == CMB_MEMBER_LIST) {
        any_span list = span_at(at);

        list.items = cmb_arena_copy(arena, list.items, list.count, member->size);
        memcpy(at, &list, sizeof list);
    }
}

cmb_settings *cmb_settings_copy(cmb_arena *arena, const cmb_settings *settings)
{
    cmb_settings *copy = cmb_arena_copy(arena, settings, 1, sizeof *settings);

    cmb_settings_visit(copy, copy_to_arena, arena);
    return copy;
}

static int32_t clamp(double value)
{
    return value >= INT32_MAX ? INT32_MAX : value > INT32_MIN ? (int32_t)value : INT32_MIN;
}

static int32_t scale(int32_t count, double multiplier, bool saturates)
{
    double product = count * multiplier;

    return saturates || !(product > -9e18 && product < 9e18) ? clamp(product)
                                                             : (int32_t)(uint32_t)(int64_t)product;
}

static cmb_set total_of(cmb_arena *arena, const cmb_constant *constant)
{
    cmb_set total = {0};

    CMB_EACH (const cmb_section, section, constant->sections) {
        CMB_EACH (const cmb_slot, slot, section->slots) {
            if (!section->active || !cmb_signal_is_named(slot->signal))
                continue;
            int32_t value = scale(slot->count, section->multiplier, constant->saturates);
            if (constant->saturates) {
                int32_t before = cmb_set_get(&total, slot->signal);

                cmb_set_add(&total, slot->signal, clamp((double)before + value) - before);
            } else {
                CMB_PUSH(total, (cmb_entry){slot->signal, value});
            }
        }
    }
    cmb_set_normalize(&total);
    cmb_set kept = {cmb_arena_copy(arena, total.items, total.count, sizeof *total.items), total.count,
                    total.count};
    cmb_set_free(&total);
    return kept;
}

const cmb_settings *cmb_settings_intern(cmb_settings_pool *pool, const cmb_settings *settings)
{
    pool->key.count = 0;
    cmb_text_append(&pool->key, &settings->kind, sizeof settings->kind);
    cmb_settings_visit(settings, put_in_key, &pool->key);
    uint32_t number = cmb_index_add(&pool->index, pool->key.items, pool->key.count);

    if (number == pool->interned.count) {
        cmb_settings *copy = cmb_settings_copy(&pool->arena, settings);

        if (cmb_kind_is_source(copy->kind))
            copy->constant.total = total_of(&pool->arena, &copy->constant);
        copy->lowered = cmb_lower(copy, &pool->steps, &pool->arena);
        CMB_PUSH(pool->interned, copy);
    }
    return pool->interned.items[number];
}

static void change_wires(void *change, const cmb_member *member, void *at)
{
    cmb_wire_mask *wires = member->type == CMB_MEMBER_OPERAND ? &((cmb_operand *)at)->wires
                           : member->type == CMB_MEMBER_WIRES ? at
                                                              : NULL;

    if (wires)
        *wires = ((const cmb_wire_mask *)change)[*wires];
}

const cmb_settings *cmb_settings_map_wires(cmb_circuit *circuit, const cmb_settings *settings,
                                           const cmb_wire_mask change[CMB_BOTH_WIRES + 1])
{
    cmb_arena arena = {0};
    cmb_settings *copy = cmb_settings_copy(&arena, settings);

    cmb_settings_visit(copy, change_wires, (void *)change);
    settings = cmb_circuit_settings(circuit, copy);
    cmb_arena_free(&arena);
    return settings;
}

void cmb_settings_pool_free(cmb_settings_pool *pool)
{
    cmb_index_free(&pool->index);
    free(pool->interned.items);
    cmb_text_free(&pool->key);
    free(pool->steps.items);
    cmb_arena_free(&pool->arena);
}
