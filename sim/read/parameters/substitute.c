/* Recursion here is bounded by the nesting that Jansson parses. */
#include "read/parameters/substitute.h"

#include <string.h>

#include "circuit/wiring.h"
#include "read/blueprint/leftovers.h"

typedef struct substituter {
    cmb_circuit *circuit;
    cmb_substitutions *list;
    bool is_survey; /* the first pass only notes the qualities at which each id is used */
    size_t replaced;
    cmb_arena arena;
} substituter;

static cmb_substitution *find(substituter *s, const char *name, unsigned quality)
{
    CMB_EACH (cmb_substitution, it, *s->list) {
        if (!name || !it->id || strcmp(it->id, name) != 0 ||
            (it->only_quality != CMB_NONE && it->only_quality != quality))
            continue;
        if (!s->is_survey) {
            s->replaced++;
            return it;
        }
        it->has_several_qualities |= it->first_quality != CMB_NONE && it->first_quality != quality;
        it->first_quality = quality;
        break;
    }
    return NULL;
}

static cmb_signal chosen_signal(const substituter *s, const cmb_substitution *it, unsigned stored_quality)
{
    bool stored_wins = it->has_several_qualities || (stored_quality != CMB_NORMAL && s->circuit->game &&
                                                     s->circuit->game < CMB_GAME(2, 0, 45));

    return it->signal && stored_wins ? cmb_signal_with_quality(it->signal, stored_quality) : it->signal;
}

static void replace_signal(substituter *s, cmb_signal *signal)
{
    unsigned quality = cmb_signal_quality(*signal);
    const cmb_substitution *it =
        *signal ? find(s, cmb_signal_prototype(&s->circuit->signals, *signal)->name, quality) : NULL;

    if (it)
        *signal = chosen_signal(s, it, quality);
}

static void replace_number(substituter *s, int32_t *number)
{
    CMB_EACH (const cmb_substitution, it, *s->list) {
        if (!s->is_survey && !it->id && it->stored == *number) {
            *number = it->number;
            s->replaced++;
            return;
        }
    }
}

/* Rich text names a signal as [item=NAME] or [item=NAME,quality=rare]. Returns the length of the tag at
 * `text` if it appended another in its place, else 0. */
static size_t put_tag(substituter *s, const char *text, cmb_text *out)
{
    const cmb_signals *signals = &s->circuit->signals;
    char type[20], name[100];
    int read = 0;

    if (s->is_survey || sscanf(text, "[%19[a-z-]=%99[^],[]%n", type, name, &read) != 2 ||
        !cmb_is_among(type, "item fluid virtual-signal recipe entity asteroid-chunk"))
        return 0;
    size_t length = (size_t)read + strcspn(text + read, "[]");
    const cmb_substitution *it = text[length] == ']' ? find(s, name, CMB_NORMAL) : NULL;

    if (it && it->signal) {
        const cmb_prototype *chosen = cmb_signal_prototype(signals, it->signal);

        cmb_text_printf(out, "[%s%s=%s", cmb_signal_type_name(chosen->type),
                        chosen->type == CMB_TYPE_VIRTUAL ? "-signal" : "", chosen->name);
        if (cmb_signal_quality(it->signal) != CMB_NORMAL)
            cmb_text_printf(out, ",quality=%s]", cmb_quality_name(signals, cmb_signal_quality(it->signal)));
        else
            cmb_text_append(out, text + read, length + 1 - (size_t)read);
    }
    return it ? length + 1 : 0;
}

static void replace_tags(substituter *s, const char **text)
{
    cmb_text out = {0};
    size_t before = s->replaced;

    if (!*text || !strchr(*text, '['))
        return;
    for (const char *at = *text; *at;) {
        /* sscanf() measures all of its input, so it gets no more than a tag can be. */
        char tag[200];
        size_t length = *at == '[' && snprintf(tag, sizeof tag, "%.199s", at) ? put_tag(s, tag, &out) : 0;

        if (!length)
            cmb_text_putc(&out, *at);
        at += CMB_MAX(length, 1);
    }
    if (s->replaced != before)
        *text = cmb_circuit_string(s->circuit, cmb_text_string(&out));
    cmb_text_free(&out);
}

/* A formula's operands have keys of their own. A condition's number is on its right, if it is set at all. */
static bool holds_number(const cmb_member *operand, const void *at)
{
    return operand->keys[0] || (operand->offset == offsetof(cmb_condition, right) &&
                                ((const cmb_condition *)((const char *)at - operand->offset))->left.signal);
}

static void replace_member(void *context, const cmb_member *member, void *at)
{
    cmb_operand *operand = at;

    if (member->type == CMB_MEMBER_SIGNAL)
        replace_signal(context, at);
    else if (member->type == CMB_MEMBER_TEXT)
        replace_tags(context, at);
    else if (member->type == CMB_MEMBER_OPERAND && operand->signal)
        replace_signal(context, &operand->signal);
    else if (member->type == CMB_MEMBER_OPERAND && holds_number(member, at))
        replace_number(context, &operand->constant);
}

static void replace_output_constants(substituter *s, cmb_decider_outputs outputs)
{
    CMB_EACH (const cmb_decider_output, output, outputs) {
        if (!output->copy)
            replace_number(s, (int32_t *)&output->constant);
    }
}

/* Slots that have come to hold one signal become one. */
static void replace_counts(substituter *s, cmb_section *section)
{
    cmb_slot *slots = (cmb_slot *)section->slots.items;
    cmb_index seen = {0};
    size_t kept = 0;

    for (size_t i = 0; i < section->slots.count; i++) {
        size_t place =
            slots[i].signal ? cmb_index_add(&seen, &slots[i].signal, sizeof(cmb_signal)) : SIZE_MAX;

        replace_number(s, &slots[i].count);
        if (place == kept)
            slots[kept++] = slots[i];
        else if (place < kept)
            slots[place].count = cmb_add(slots[place].count, slots[i].count);
    }
    section->slots.count = kept;
    cmb_index_free(&seen);
}

static void replace_settings(substituter *s, const cmb_settings **settings)
{
    cmb_settings *copy = cmb_settings_copy(&s->arena, *settings);
    size_t before = s->replaced;

    cmb_settings_visit(copy, replace_member, s);
    if (copy->kind == CMB_DECIDER) {
        replace_output_constants(s, copy->decider.outputs);
        replace_output_constants(s, copy->decider.else_outputs);
    } else if (copy->kind == CMB_SELECTOR) {
        if (copy->selector.mode == CMB_SELECT_RANDOM ||
            (copy->selector.mode == CMB_SELECT_INDEX && !copy->selector.input))
            replace_number(s, &copy->selector.number);
    } else if (cmb_kind_has(copy->kind, CMB_COUNTED) && cmb_kind_is_source(copy->kind)) {
        CMB_EACH (const cmb_section, section, copy->constant.sections)
            replace_counts(s, (cmb_section *)section);
    }
    if (s->replaced != before)
        *settings = cmb_circuit_settings(s->circuit, copy);
    cmb_arena_free(&s->arena);
}

static const char *text_at(const json_t *object, const char *key, const char *otherwise)
{
    const char *text = json_string_value(json_object_get(object, key));

    return text ? text : otherwise;
}

/* A signal is spelled with up to three keys of an object, of which `type_key` and `quality_key` may be NULL.
 */
static void replace_keys(substituter *s, json_t *object, const char *key, const char *type_key,
                         const char *quality_key)
{
    cmb_signals *signals = &s->circuit->signals;
    unsigned quality = cmb_quality_intern(signals, quality_key ? text_at(object, quality_key, NULL) : NULL);
    const cmb_substitution *it = find(s, text_at(object, key, NULL), quality);

    if (it && !it->signal)
        json_object_del(object, key);
    if (!it || !it->signal)
        return;
    cmb_signal signal = chosen_signal(s, it, quality);
    const cmb_prototype *chosen = cmb_signal_prototype(signals, signal);

    json_object_set_new(object, key, json_string(strcmp(key, "recipe") == 0 ? it->recipe : chosen->name));
    if (type_key && (chosen->type != CMB_TYPE_ITEM || json_object_get(object, type_key)))
        json_object_set_new(object, type_key, json_string(cmb_signal_type_name(chosen->type)));
    if (quality_key && cmb_signal_quality(signal) != quality)
        json_object_set_new(object, quality_key,
                            json_string(cmb_quality_name(signals, cmb_signal_quality(signal))));
}

static void merge_filters(json_t *filters)
{
    json_t *firsts = json_object(), *merged = json_array(), *filter;
    size_t i;

    json_array_foreach (filters, i, filter) {
        const char *name = text_at(filter, "name", NULL);
        char *key = cmb_format("%s/%s/%s/%s", text_at(filter, "type", "item"), name ? name : "",
                               text_at(filter, "quality", "normal"), text_at(filter, "comparator", "="));
        json_t *first = json_object_get(firsts, key), *count = json_object_get(first, "count");

        if (first)
            json_integer_set(count, cmb_add((int32_t)json_integer_value(count),
                                            (int32_t)json_integer_value(json_object_get(filter, "count"))));
        else if (name && json_object_set(firsts, key, filter) == 0)
            json_array_append(merged, filter);
        free(key);
    }
    json_array_clear(filters);
    json_array_extend(filters, merged);
    json_decref(merged);
    json_decref(firsts);
}

static void replace_json(substituter *s, const char *key, json_t *value)
{
    const char *inner_key, *text = json_string_value(value);
    size_t i, before = s->replaced;
    json_t *inner;

    if (text) {
        replace_tags(s, &text);
        if (s->replaced != before)
            json_string_set(value, text);
    } else if (json_is_integer(value) &&
               cmb_is_among(key, "constant *_constant count max_count random_update_interval "
                                 "override_stack_size manual_trains_limit priority")) {
        int32_t number = (int32_t)json_integer_value(value);

        replace_number(s, &number);
        if (s->replaced != before)
            json_integer_set(value, number);
    } else if (json_is_array(value)) {
        json_array_foreach (value, i, inner)
            replace_json(s, "", inner);
        if (s->replaced != before && strcmp(key, "filters") == 0)
            merge_filters(value);
    } else if (json_is_object(value)) {
        replace_keys(s, value, "name", "type", "quality");
        replace_keys(s, value, "recipe", NULL, "recipe_quality");
        replace_keys(s, value, "fluid_filter", NULL, NULL);
        json_object_foreach (value, inner_key, inner) {
            if (!cmb_is_among(inner_key, "items tags tiles"))
                replace_json(s, inner_key, inner);
        }
    }
}

static void replace_unit(substituter *s, cmb_unit *unit)
{
    json_t *extra = unit->extra ? json_loads(unit->extra, 0, NULL) : NULL;
    size_t before = s->replaced;

    replace_json(s, "", extra);
    if (s->replaced != before)
        unit->extra = cmb_extra_of(s->circuit, extra);
    json_decref(extra);
    replace_settings(s, &unit->settings);
    for (int state = 0; unit->held && state < s->circuit->cell.states; state++)
        replace_settings(s, (const cmb_settings **)&unit->held[state]);
    replace_tags(s, &unit->description);
}

void cmb_substitute(cmb_circuit *circuit, json_t *header, cmb_substitutions *substitutions)
{
    substituter s = {circuit, substitutions, .is_survey = true};
    bool has_radars = false;

    CMB_EACH (cmb_substitution, it, *substitutions)
        it->first_quality = CMB_NONE;
    CMB_EACH (cmb_unit, unit, circuit->units)
        replace_unit(&s, unit);
    s.is_survey = false;
    CMB_EACH (cmb_unit, unit, circuit->units) {
        replace_unit(&s, unit);
        has_radars |= strcmp(unit->prototype, "radar") == 0;
    }
    replace_json(&s, "", header);
    replace_tags(&s, &circuit->name);
    replace_tags(&s, &circuit->description);
    /* A radar may have got its channel. */
    if (has_radars && cmb_circuit_largest_offset(circuit) == 0)
        cmb_circuit_lay_links(circuit, circuit->links.count);
}
