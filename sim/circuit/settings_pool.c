/* Interning of settings: a key that spells out all that has an effect, and a deep copy for a new key. */
#include <string.h>

#include "circuit/settings.h"

#define PUT_WORDS(key, ...) \
    cmb_text_append(key, (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}))

static void put_string(cmb_text *key, const char *string)
{
    PUT_WORDS(key, string != NULL);
    if (string)
        cmb_text_append(key, string, strlen(string) + 1);
}

static void put_operand(cmb_text *key, const cmb_operand *operand)
{
    PUT_WORDS(key, operand->signal, operand->signal ? operand->wires : (uint32_t)operand->constant);
}

static void put_condition(cmb_text *key, const cmb_condition *condition)
{
    put_operand(key, &condition->left);
    put_operand(key, &condition->right);
    PUT_WORDS(key, condition->comparator, condition->and_previous);
}

static void put_outputs(cmb_text *key, const cmb_decider_outputs *outputs)
{
    PUT_WORDS(key, (uint32_t)outputs->count);
    CMB_EACH (const cmb_decider_output, output, *outputs)
        PUT_WORDS(key, output->signal, output->copy, output->copy ? 0 : (uint32_t)output->constant,
                  output->wires);
}

static void put_constant(cmb_text *key, const cmb_constant *constant)
{
    PUT_WORDS(key, constant->on, constant->saturates);
    CMB_EACH (const cmb_section, section, constant->sections) {
        PUT_WORDS(key, section->active, (uint32_t)section->slots.count);
        cmb_text_append(key, &section->multiplier, sizeof section->multiplier);
        put_string(key, section->group);
        cmb_text_append(key, section->slots.items, section->slots.count * sizeof(cmb_slot));
    }
}

static void put_message(cmb_text *key, const cmb_message *message)
{
    put_condition(key, &message->condition);
    PUT_WORDS(key, message->icon);
    put_string(key, message->text);
}

static void put_settings(cmb_text *key, const cmb_settings *settings)
{
    const cmb_selector *selector = &settings->selector;
    const cmb_lamp *lamp = &settings->lamp;

    PUT_WORDS(key, settings->kind);
    if (settings->kind == CMB_ARITHMETIC) {
        put_operand(key, &settings->arithmetic.left);
        put_operand(key, &settings->arithmetic.right);
        PUT_WORDS(key, settings->arithmetic.op, settings->arithmetic.output);
    } else if (settings->kind == CMB_DECIDER) {
        PUT_WORDS(key, settings->decider.era);
        put_outputs(key, &settings->decider.outputs);
        put_outputs(key, &settings->decider.else_outputs);
        CMB_EACH (const cmb_condition, condition, settings->decider.conditions)
            put_condition(key, condition);
    } else if (settings->kind == CMB_SELECTOR) {
        PUT_WORDS(key, selector->mode, selector->highest, selector->comparator, (uint32_t)selector->number,
                  selector->quality, selector->quality_from_input, selector->input);
        cmb_text_append(key, selector->outputs, sizeof selector->outputs);
    } else if (cmb_kind_is_source(settings->kind)) {
        put_constant(key, &settings->constant);
    } else if (settings->kind == CMB_LAMP) {
        put_condition(key, &lamp->condition);
        PUT_WORDS(key, lamp->color_mode ? lamp->condition.left.wires : 0); /* colours read these too */
        PUT_WORDS(key, lamp->conditional, lamp->always_on, lamp->color_mode, lamp->color,
                  lamp->condition.left.wires);
        cmb_text_append(key, lamp->color_signals, sizeof lamp->color_signals);
    } else if (settings->kind == CMB_PANEL) {
        put_message(key, &settings->panel.fixed);
        CMB_EACH (const cmb_message, message, settings->panel.messages)
            put_message(key, message);
    }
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

#define COPY_SPAN(arena, span) cmb_arena_copy(arena, (span).items, (span).count, sizeof *(span).items)

static cmb_settings *copy_settings(cmb_arena *arena, const cmb_settings *settings)
{
    cmb_settings *copy = cmb_arena_copy(arena, settings, 1, sizeof *settings);

    if (copy->kind == CMB_DECIDER) {
        copy->decider.conditions.items = COPY_SPAN(arena, copy->decider.conditions);
        copy->decider.outputs.items = COPY_SPAN(arena, copy->decider.outputs);
        copy->decider.else_outputs.items = COPY_SPAN(arena, copy->decider.else_outputs);
    } else if (cmb_kind_is_source(copy->kind)) {
        cmb_section *sections = COPY_SPAN(arena, copy->constant.sections);

        for (size_t i = 0; i < copy->constant.sections.count; i++) {
            sections[i].slots.items = COPY_SPAN(arena, sections[i].slots);
            sections[i].group = cmb_arena_strdup(arena, sections[i].group);
        }
        copy->constant.sections.items = sections;
        copy->constant.total = total_of(arena, &copy->constant);
    } else if (copy->kind == CMB_PANEL) {
        cmb_message *messages = COPY_SPAN(arena, copy->panel.messages);

        for (size_t i = 0; i < copy->panel.messages.count; i++)
            messages[i].text = cmb_arena_strdup(arena, messages[i].text);
        copy->panel.messages.items = messages;
        copy->panel.fixed.text = cmb_arena_strdup(arena, copy->panel.fixed.text);
    }
    return copy;
}

const cmb_settings *cmb_settings_intern(cmb_settings_pool *pool, const cmb_settings *settings)
{
    cmb_text key = {0};

    CMB_RESERVE(key, 128);
    put_settings(&key, settings);
    uint32_t number = cmb_index_add(&pool->index, key.items, key.count);
    cmb_text_free(&key);
    if (number == pool->interned.count) {
        cmb_settings *copy = copy_settings(&pool->arena, settings);

        copy->lowered = cmb_lower(copy, &pool->steps, &pool->arena);
        CMB_PUSH(pool->interned, copy);
    }
    return pool->interned.items[number];
}

void cmb_settings_pool_free(cmb_settings_pool *pool)
{
    cmb_index_free(&pool->index);
    free(pool->interned.items);
    free(pool->steps.items);
    cmb_arena_free(&pool->arena);
}
