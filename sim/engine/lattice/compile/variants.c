/* A unit whose settings differ from tile to tile. Settings that differ only in their constants have one
 * shape, and share their gates: the constants come from tables. */
#include "engine/lattice/compile/units.h"

typedef CMB_LIST(uint32_t) shape_key;

typedef struct variants {
    cmb_unit_gates *unit;
    const cmb_settings *const *table;
    size_t size;
    const cmb_word *index;
    int32_t *shape_of, *column; /* by entry; `column` is scratch space */
} variants;

static size_t count_constants(const cmb_settings *settings)
{
    const cmb_decider *decider = &settings->decider;

    if (settings->kind == CMB_DECIDER)
        return decider->conditions.count + decider->outputs.count + decider->else_outputs.count;
    return settings->kind == CMB_ARITHMETIC ? 2 : 1;
}

int32_t cmb_settings_constant(const cmb_settings *settings, size_t number)
{
    const cmb_decider *decider = &settings->decider;

    if (settings->kind == CMB_ARITHMETIC)
        return number == 0 ? settings->arithmetic.left.constant : settings->arithmetic.right.constant;
    if (settings->kind == CMB_SELECTOR)
        return settings->selector.number;
    if (number < decider->conditions.count)
        return decider->conditions.items[number].right.constant;
    number -= decider->conditions.count;
    return number < decider->outputs.count
               ? decider->outputs.items[number].constant
               : decider->else_outputs.items[number - decider->outputs.count].constant;
}

static void put_words(shape_key *key, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        CMB_PUSH(*key, words[i]);
}

#define PUT(key, ...) put_words(key, (const uint32_t[]){__VA_ARGS__}, CMB_COUNT(((uint32_t[]){__VA_ARGS__})))

static void describe_decider(shape_key *key, const cmb_decider *decider)
{
    PUT(key, decider->era, (uint32_t)decider->conditions.count, (uint32_t)decider->outputs.count);
    CMB_EACH (const cmb_condition, c, decider->conditions)
        PUT(key, c->left.signal, c->left.wires, c->right.signal, c->right.wires, c->comparator,
            c->and_previous);
    CMB_EACH (const cmb_decider_output, output, decider->outputs)
        PUT(key, output->signal, output->copy, output->wires);
    CMB_EACH (const cmb_decider_output, output, decider->else_outputs)
        PUT(key, output->signal, output->copy, output->wires);
}

static void describe_shape(shape_key *key, const cmb_settings *settings)
{
    const cmb_arithmetic *a = &settings->arithmetic;
    const cmb_selector *s = &settings->selector;

    key->count = 0;
    if (settings->kind == CMB_ARITHMETIC)
        PUT(key, a->left.signal, a->left.wires, a->right.signal, a->right.wires, a->op, a->output);
    else if (settings->kind == CMB_DECIDER)
        describe_decider(key, &settings->decider);
    else
        PUT(key, s->mode, s->highest, s->comparator, s->mode == CMB_SELECT_INDEX ? 0 : (uint32_t)s->number,
            s->quality, s->quality_from_input, s->input, s->outputs[0], s->outputs[1], s->outputs[2]);
}

/* Numbers the shapes in order of first appearance. An unused entry counts as the first shape. */
static size_t number_shapes(const variants *v)
{
    cmb_index shapes = {0};
    shape_key key = {0};

    for (size_t i = 0; i < v->size; i++) {
        if (!v->table[i])
            continue;
        describe_shape(&key, v->table[i]);
        v->shape_of[i] = (int32_t)cmb_index_add(&shapes, key.items, key.count * sizeof *key.items);
    }
    size_t count = shapes.keys.count;

    cmb_index_free(&shapes);
    free(key.items);
    return count;
}

/* The output where the unit has the shape of entry `first`, which is the first to have it. */
static void shape_gates(const variants *v, size_t first, cmb_amounts *out)
{
    const cmb_settings *model = v->table[first];
    cmb_gates *graph = v->unit->graph;
    cmb_number *constants = cmb_arena_alloc(&graph->arena, count_constants(model), sizeof *constants);

    for (size_t n = 0; n < count_constants(model); n++) {
        for (size_t i = 0; i < v->size; i++) {
            bool member = v->table[i] && v->shape_of[i] == v->shape_of[first];

            v->column[i] = cmb_settings_constant(member ? v->table[i] : model, n);
        }
        constants[n] = cmb_number_look_up(graph, v->column, v->size, v->index);
    }
    v->unit->constants = constants;
    if (model->kind == CMB_ARITHMETIC)
        cmb_arithmetic_gates(v->unit, &model->arithmetic, out);
    else if (model->kind == CMB_DECIDER)
        cmb_decider_gates(v->unit, &model->decider, out);
    else
        cmb_selector_gates(v->unit, &model->selector, out);
}

static void combinator_gates(const variants *v, cmb_amounts *out)
{
    cmb_gates *graph = v->unit->graph;
    size_t shape_count = v->size > 1 ? number_shapes(v) : 1;
    cmb_number shape = cmb_number_look_up(graph, v->shape_of, v->size, v->index);
    cmb_amounts part = {0};

    for (size_t i = 0, done = 0; done < shape_count && !graph->overflowed; i++) {
        if (!v->table[i] || v->shape_of[i] != (int32_t)done)
            continue;
        /* The first shape fills in everywhere, and each later one replaces it where it applies. */
        cmb_bit applies =
            done == 0 ? CMB_TRUE
                      : cmb_number_compare(graph, CMB_CMP_EQ, shape, cmb_number_constant((int32_t)done));

        part.count = 0;
        shape_gates(v, i, &part);
        CMB_EACH (const cmb_amount, amount, part)
            cmb_amounts_entry(out, amount->signal);
        CMB_EACH (cmb_amount, amount, *out)
            amount->value =
                cmb_number_select(graph, applies, cmb_amounts_get(&part, amount->signal), amount->value);
        done++;
    }
    free(part.items);
}

/* NULL if the source emits nothing. */
static const cmb_set *emitted(const cmb_settings *settings, bool initial)
{
    return settings && settings->constant.on && (initial || settings->kind != CMB_BUTTON)
               ? &settings->constant.total
               : NULL;
}

static void source_gates(const variants *v, bool initial, cmb_amounts *out)
{
    for (size_t i = 0; i < v->size; i++) {
        const cmb_set *set = emitted(v->table[i], initial);

        for (size_t n = 0; set && n < set->count; n++)
            cmb_amounts_entry(out, set->items[n].signal);
    }
    CMB_EACH (cmb_amount, amount, *out) {
        for (size_t i = 0; i < v->size; i++) {
            const cmb_set *set = emitted(v->table[i], initial);

            v->column[i] = set ? cmb_set_get(set, amount->signal) : 0;
        }
        amount->value = cmb_number_look_up(v->unit->graph, v->column, v->size, v->index);
    }
}

void cmb_variant_gates(cmb_unit_gates *unit, const cmb_settings *const *table, size_t size,
                       const cmb_word *index, bool initial, cmb_amounts *out)
{
    int32_t *scratch = cmb_arena_alloc(&unit->graph->arena, 2 * size, sizeof *scratch);
    variants v = {unit, table, size, index, scratch, scratch + size};

    out->count = 0;
    if (cmb_kind_is_source(table[0]->kind))
        source_gates(&v, initial, out);
    else if (cmb_kind_is_combinator(table[0]->kind) && !initial)
        combinator_gates(&v, out);
}
