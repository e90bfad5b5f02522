#include "circuit/signal.h"

#include <string.h>

enum { GAME_1_1, GAME_2_0 };

static const struct menu_row {
    int game;
    cmb_signal_type type;
    const char *name;
    int32_t stack_size;
} menu[] = {
#define SIGNAL(game, type, name, stack_size) {GAME_##game, CMB_TYPE_##type, name, stack_size},
#include "circuit/signal_order.def"
#undef SIGNAL
};

static const struct capacity_row {
    int32_t amount;
    const char *name;
} capacities[] = {
#define CAPACITY(amount, name) {amount, name},
#include "circuit/rocket_capacity.def"
#undef CAPACITY
};

static const char *const type_names[] = {
#define X(id, name) name,
    CMB_SIGNAL_TYPES(X)
#undef X
};

static void index_menu(cmb_signals *signals)
{
    for (uint32_t rank = 0; rank < CMB_COUNT(menu); rank++) {
        const struct menu_row *row = &menu[rank];
        uint32_t known = cmb_index_add(&signals->known, row->name, strlen(row->name));

        if (known == signals->known_prototypes.count)
            CMB_PUSH(signals->known_prototypes,
                     (cmb_prototype){.type = row->type, .name = row->name, .rank = {CMB_NONE, CMB_NONE}});
        signals->known_prototypes.items[known].rank[row->game] = rank;
        signals->known_prototypes.items[known].stack_size = row->stack_size; /* 2.0's rows come last */
    }
}

static void weigh_items(cmb_signals *signals)
{
    CMB_EACH (cmb_prototype, item, signals->known_prototypes) {
        item->weight_known = item->type == CMB_TYPE_ITEM && item->rank[GAME_2_0] != CMB_NONE &&
                             strncmp(item->name, "parameter-", strlen("parameter-")) != 0;
        item->rocket_amount = item->weight_known ? item->stack_size : 0;
    }
    for (size_t i = 0; i < CMB_COUNT(capacities); i++) {
        uint32_t known = cmb_index_find(&signals->known, capacities[i].name, strlen(capacities[i].name));

        signals->known_prototypes.items[known].rocket_amount = capacities[i].amount;
    }
}

void cmb_signals_init(cmb_signals *signals)
{
    static const char *const qualities[] = {"normal", "uncommon", "rare", "epic", "legendary"};

    *signals = (cmb_signals){0};
    index_menu(signals);
    weigh_items(signals);
    for (size_t i = 0; i < CMB_COUNT(qualities); i++)
        cmb_quality_intern(signals, qualities[i]);
    /* The reserved numbers, in order. No circuit can name a signal of the type past the last. */
    cmb_signal_intern(signals, CMB_TYPE_COUNT, "_", 0);
    cmb_signal_intern(signals, CMB_TYPE_VIRTUAL, "signal-each", 0);
    cmb_signal_intern(signals, CMB_TYPE_VIRTUAL, "signal-anything", 0);
    cmb_signal_intern(signals, CMB_TYPE_VIRTUAL, "signal-everything", 0);
    cmb_signal_intern(signals, CMB_TYPE_COUNT, "shown", 0);
#define X(id, name) cmb_signal_intern(signals, CMB_TYPE_COUNT, name, 0);
    CMB_STATE_SIGNALS(X)
#undef X
    CMB_EACH (cmb_prototype, reserved, signals->prototypes)
        reserved->type = CMB_TYPE_VIRTUAL;
}

void cmb_signals_free(cmb_signals *signals)
{
    cmb_index_free(&signals->index);
    cmb_index_free(&signals->qualities);
    cmb_index_free(&signals->known);
    free(signals->prototypes.items);
    free(signals->known_prototypes.items);
}

const cmb_prototype *cmb_signal_known(const cmb_signals *signals, const char *name)
{
    uint32_t known = cmb_index_find(&signals->known, name, strlen(name));

    return known == CMB_NONE ? NULL : &signals->known_prototypes.items[known];
}

static cmb_text make_key(cmb_signal_type type, const char *name)
{
    cmb_text key = {0};

    CMB_RESERVE(key, strlen(name) + 2);
    cmb_text_putc(&key, (char)('0' + type));
    cmb_text_put(&key, name);
    return key;
}

cmb_signal cmb_signal_intern(cmb_signals *signals, cmb_signal_type type, const char *name, unsigned quality)
{
    cmb_text key = make_key(type, name);
    uint32_t number = cmb_index_add(&signals->index, key.items, key.count);

    cmb_text_free(&key);
    if (number == signals->prototypes.count) {
        const cmb_prototype *known = cmb_signal_known(signals, name);
        cmb_prototype unknown = {
            .type = type, .name = signals->index.keys.items[number].bytes + 1, .rank = {CMB_NONE, CMB_NONE}};

        CMB_PUSH(signals->prototypes, known && known->type == type ? *known : unknown);
    }
    cmb_signal signal = number << CMB_QUALITY_BITS;
    return cmb_signal_is_named(signal) ? signal | quality : signal;
}

cmb_signal cmb_signal_find(const cmb_signals *signals, cmb_signal_type type, const char *name)
{
    cmb_text key = make_key(type, name);
    uint32_t number = cmb_index_find(&signals->index, key.items, key.count);

    cmb_text_free(&key);
    return number == CMB_NONE ? CMB_SIGNAL_NONE : number << CMB_QUALITY_BITS;
}

static cmb_signal intern_bare_name(cmb_signals *signals, const char *name, unsigned quality)
{
    const cmb_prototype *known = cmb_signal_known(signals, name);
    bool letter = name[1] == '\0' && name[0] >= 'A' && name[0] <= 'Z';

    if (known)
        return cmb_signal_intern(signals, known->type, name, quality);
    if (letter || strcmp(name, "each") == 0 || strcmp(name, "anything") == 0 ||
        strcmp(name, "everything") == 0) {
        char full[sizeof "signal-everything"] = "signal-";

        strncat(full, name, sizeof full - sizeof "signal-");
        return cmb_signal_intern(signals, CMB_TYPE_VIRTUAL, full, quality);
    }
    for (cmb_signal_type type = CMB_TYPE_ITEM; type <= CMB_TYPE_VIRTUAL; type++) {
        if (cmb_signal_find(signals, type, name))
            return cmb_signal_intern(signals, type, name, quality);
    }
    return cmb_signal_intern(signals, strncmp(name, "signal-", 7) == 0 ? CMB_TYPE_VIRTUAL : CMB_TYPE_ITEM,
                             name, quality);
}

cmb_signal cmb_signal_parse(cmb_signals *signals, const char *text)
{
    char *copy = cmb_strdup(text), *quality_mark = strrchr(copy, '@');
    unsigned quality = quality_mark ? cmb_quality_intern(signals, quality_mark + 1) : CMB_NORMAL;
    cmb_signal signal = CMB_SIGNAL_NONE;
    cmb_signal_type type;

    if (quality_mark)
        *quality_mark = '\0';
    char *slash = strchr(copy, '/');
    if (slash) {
        *slash = '\0';
        if (slash[1] && cmb_signal_type_parse(copy, &type))
            signal = cmb_signal_intern(signals, type, slash + 1, quality);
        *slash = '/';
    }
    if (!signal && copy[0])
        signal = intern_bare_name(signals, copy, quality);
    free(copy);
    return signal;
}

cmb_signal cmb_signal_translate(cmb_signals *to, const cmb_signals *from, cmb_signal signal)
{
    if (to == from || !cmb_signal_is_named(signal))
        return signal;
    const cmb_prototype *prototype = cmb_signal_prototype(from, signal);
    unsigned quality = cmb_quality_intern(to, cmb_quality_name(from, cmb_signal_quality(signal)));

    return cmb_signal_intern(to, prototype->type, prototype->name, quality);
}

void cmb_signal_put_name(cmb_text *out, const cmb_signals *signals, cmb_signal signal)
{
    const cmb_prototype *prototype = cmb_signal_prototype(signals, signal);

    if (prototype->type > CMB_TYPE_VIRTUAL)
        cmb_text_printf(out, "%s/", type_names[prototype->type]);
    cmb_text_put(out, prototype->name);
    if (cmb_signal_quality(signal) != CMB_NORMAL)
        cmb_text_printf(out, "@%s", cmb_quality_name(signals, cmb_signal_quality(signal)));
}

bool cmb_signal_precedes(const cmb_signals *signals, cmb_signal a, cmb_signal b)
{
    const cmb_prototype *first = cmb_signal_prototype(signals, a), *second = cmb_signal_prototype(signals, b);
    int game = signals->old_order ? GAME_1_1 : GAME_2_0;

    if (first == second)
        return a < b;
    if (first->type != second->type)
        return first->type < second->type;
    if (first->rank[game] != second->rank[game])
        return first->rank[game] < second->rank[game];
    return strcmp(first->name, second->name) < 0;
}

const char *cmb_signal_type_name(cmb_signal_type type)
{
    return type_names[type];
}

bool cmb_signal_type_parse(const char *name, cmb_signal_type *type)
{
    for (size_t i = 0; i < CMB_COUNT(type_names); i++) {
        if (strcmp(name, type_names[i]) == 0) {
            *type = (cmb_signal_type)i;
            return true;
        }
    }
    return false;
}

unsigned cmb_quality_intern(cmb_signals *signals, const char *name)
{
    uint32_t quality = name ? cmb_index_add(&signals->qualities, name, strlen(name)) : CMB_NORMAL;

    return CMB_MIN(quality, (1u << CMB_QUALITY_BITS) - 1);
}

const char *cmb_quality_name(const cmb_signals *signals, unsigned quality)
{
    return signals->qualities.keys.items[quality].bytes;
}
