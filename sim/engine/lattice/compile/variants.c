/* A unit whose settings differ from tile to tile. Settings that differ only in their constants have one
 * shape, and share their gates: the constants come from tables. */
#include "engine/lattice/compile/units.h"

typedef struct variants {
    cmb_unit_gates *unit;
    const cmb_settings *const *table;
    size_t size;
    const cmb_word *index;
    int32_t *shape_of, *column; /* by entry; `column` is scratch space */
} variants;

/* Numbers the shapes in order of first appearance. An unused entry counts as the first shape. */
static size_t number_shapes(const variants *v)
{
    cmb_index shapes = {0};
    cmb_steps key = {0};

    CMB_RESERVE(key, 1);
    for (size_t i = 0; i < v->size; i++) {
        if (!v->table[i])
            continue;
        key.count = 0;
        CMB_EACH (const cmb_step, step, v->table[i]->lowered.steps)
            CMB_PUSH(key, cmb_step_shape(*step));
        v->shape_of[i] = (int32_t)cmb_index_add(&shapes, key.items, key.count * sizeof *key.items);
    }
    size_t count = shapes.keys.count;

    cmb_index_free(&shapes);
    free(key.items);
    return count;
}

/* Fills `column` with one constant of each entry that has the shape of `first`. Returns whether they differ.
 */
static bool list_constants(const variants *v, size_t first, size_t step, size_t operand)
{
    bool differ = false;

    for (size_t i = 0; i < v->size; i++) {
        bool member = v->table[i] && v->shape_of[i] == v->shape_of[first];

        v->column[i] = v->table[member ? i : first]->lowered.steps.items[step].values[operand].number;
        differ |= v->column[i] != v->column[0];
    }
    return differ;
}

/* The output where the unit has the shape of entry `first`, which is the first to have it. */
static void shape_gates(const variants *v, size_t first, cmb_amounts *out)
{
    cmb_gates *graph = v->unit->graph;
    cmb_lowered form = v->table[first]->lowered;
    cmb_step *steps = cmb_arena_copy(&graph->arena, form.steps.items, form.steps.count, sizeof *steps);
    CMB_LIST(cmb_number) unknowns = {0};

    for (size_t step = 0; step < form.steps.count; step++) {
        for (size_t i = 0; i < CMB_COUNT(steps->values); i++) {
            if (!steps[step].values[i].adjustable || !list_constants(v, first, step, i))
                continue;
            steps[step].values[i] = (cmb_value){CMB_FROM_CALLER, .number = (int32_t)unknowns.count};
            CMB_PUSH(unknowns, cmb_number_look_up(graph, v->column, v->size, v->index));
        }
    }
    form.steps.items = steps;
    cmb_lowered_gates(v->unit, &form, unknowns.items, out);
    free(unknowns.items);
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
    return settings && settings->constant.on && (initial || !cmb_kind_has(settings->kind, CMB_MOMENTARY))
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
    else if (!initial)
        combinator_gates(&v, out);
}
