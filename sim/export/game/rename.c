/* The names of items, entities and signals from one game version to another, and the order of signals. */
#include <string.h>

#include "circuit/game_needs.h"
#include "circuit/kinds.h"
#include "export/game/exporter.h"
#include "export/layout/blame.h"

enum {
    ITEMS = 1 << CMB_TYPE_ITEM,
    RECIPES = 1 << CMB_TYPE_RECIPE,
    ENTITIES = 1 << CMB_TYPE_ENTITY,
    ALL = ITEMS | RECIPES | ENTITIES
};

/* clang-format off */
#define IN_0_13(old, new) {CMB_GAME(0, 13, 0), ALL, old, new}
#define IN_0_15(old, new) {CMB_GAME(0, 15, 0), ALL, old, new}
#define IN_0_17(old, new) {CMB_GAME(0, 17, 0), ALL, old, new}
#define IN_2_0(old, new) {CMB_GAME_2, ALL, old, new}
#define BARREL(fluid) {CMB_GAME_2, RECIPES, "fill-" fluid "-barrel", fluid "-barrel"}
/* clang-format on */
#define BASIC(name) IN_0_13("basic-" name, name)
#define LOGISTIC(name) IN_2_0("logistic-chest-" name, name "-chest")

/* From the game's migration files, in the order they apply. */
static const struct rename {
    uint64_t since;
    unsigned types;
    const char *old, *new;
} renames[] = {
    BASIC("transport-belt"),
    BASIC("splitter"),
    BASIC("inserter"),
    BASIC("beacon"),
    BASIC("accumulator"),
    BASIC("grenade"),
    BASIC("modular-armor"),
    BASIC("exoskeleton-equipment"),
    IN_0_13("basic-transport-belt-to-ground", "underground-belt"),
    IN_0_13("fast-transport-belt-to-ground", "fast-underground-belt"),
    IN_0_13("express-transport-belt-to-ground", "express-underground-belt"),
    IN_0_13("basic-mining-drill", "electric-mining-drill"),
    IN_0_13("smart-inserter", "filter-inserter"),
    IN_0_13("smart-chest", "steel-chest"),
    IN_0_13("basic-bullet-magazine", "firearm-magazine"),
    IN_0_13("piercing-bullet-magazine", "piercing-rounds-magazine"),
    IN_0_13("basic-armor", "light-armor"),
    IN_0_13("basic-laser-defense-equipment", "personal-laser-defense-equipment"),
    IN_0_13("basic-electric-discharge-defense-equipment", "discharge-defense-equipment"),
    IN_0_13("basic-electric-discharge-defense-remote", "discharge-defense-remote"),
    {CMB_GAME(0, 13, 0), ITEMS | RECIPES, "straight-rail", "rail"},
    {CMB_GAME(0, 13, 0), ITEMS | RECIPES, "curved-rail", "rail"},
    IN_0_15("diesel-locomotive", "locomotive"),
    IN_0_15("small-pump", "pump"),
    IN_0_15("flame-thrower", "flamethrower"),
    IN_0_15("flame-thrower-ammo", "flamethrower-ammo"),
    IN_0_17("raw-wood", "wood"),
    IN_0_17("wall", "stone-wall"),
    IN_0_17("science-pack-1", "automation-science-pack"),
    IN_0_17("science-pack-2", "logistic-science-pack"),
    IN_0_17("science-pack-3", "chemical-science-pack"),
    IN_0_17("high-tech-science-pack", "utility-science-pack"),
    IN_2_0("stack-inserter", "bulk-inserter"),
    {CMB_GAME_2, ITEMS | ENTITIES, "stack-filter-inserter", "bulk-inserter"},
    {CMB_GAME_2, ITEMS | ENTITIES, "filter-inserter", "fast-inserter"},
    LOGISTIC("passive-provider"),
    LOGISTIC("active-provider"),
    LOGISTIC("storage"),
    LOGISTIC("buffer"),
    LOGISTIC("requester"),
    IN_2_0("effectivity-module", "efficiency-module"),
    IN_2_0("effectivity-module-2", "efficiency-module-2"),
    IN_2_0("effectivity-module-3", "efficiency-module-3"),
    IN_2_0("empty-barrel", "barrel"),
    IN_2_0("used-up-uranium-fuel-cell", "depleted-uranium-fuel-cell"),
    IN_2_0("fusion-reactor-equipment", "fission-reactor-equipment"),
    {CMB_GAME_2, ENTITIES, "straight-rail", "legacy-straight-rail"},
    {CMB_GAME_2, ENTITIES, "curved-rail", "legacy-curved-rail"},
    BARREL("water"),
    BARREL("crude-oil"),
    BARREL("petroleum-gas"),
    BARREL("light-oil"),
    BARREL("heavy-oil"),
    BARREL("lubricant"),
    BARREL("sulfuric-acid"),
    {CMB_GAME(2, 1, 0), RECIPES, "molten-iron", "iron-ore-melting"},
    {CMB_GAME(2, 1, 0), RECIPES, "molten-copper", "copper-ore-melting"},
    {CMB_GAME(2, 1, 0), RECIPES, "wood-processing", "tree-seed"},
};

/* What the table of signals cannot tell: many entities and recipes have no item of their name, and two new
 * items took the names of old ones. */
static const char *const since_2_0[CMB_TYPE_COUNT] = {
    [CMB_TYPE_ITEM] = "stack-inserter fusion-reactor-equipment frozen-*",
    [CMB_TYPE_ENTITY] = "stack-inserter curved-rail-? half-diagonal-rail elevated-*-rail*",
    [CMB_TYPE_RECIPE] =
        "stack-inserter fusion-reactor-equipment space-science-pack *-recycling casting-* *-asteroid-* "
        "*-from-lava *-ore-melting *molten-* nutrients-from-* *-cultivation yumako-processing "
        "jellynut-processing wood-processing tree-seed burnt-spoilage bioplastic biosulfur biolubricant "
        "*-from-jelly "
        "fish-breeding coal-synthesis simple-coal-liquefaction acid-neutralisation steam-condensation "
        "ice-melting advanced-thruster-* *fluoroketone* *ammonia*",
};

static const char since_2_1[] = "landing-pad-unloading-bay*";

static const char *renamed(const cmb_exporter *exporter, cmb_signal_type type, const char *name)
{
    uint64_t from = cmb_game_or_latest(exporter->from);

    for (size_t i = 0; i < CMB_COUNT(renames); i++) {
        const struct rename *row = &renames[i];

        if (!(row->types >> type & 1))
            continue;
        if (from < row->since && row->since <= exporter->game && strcmp(name, row->old) == 0)
            name = row->new;
        /* The fast inserter only took the filter inserter in. */
        if (exporter->game < row->since && row->since <= from && strcmp(name, row->new) == 0 &&
            strcmp(name, "fast-inserter") != 0)
            return row->old;
    }
    return name;
}

static bool is_new_game(const cmb_exporter *exporter)
{
    return exporter->game >= CMB_GAME_2;
}

/* Whether the game has what the circuit calls `name`. A mod's things are given the benefit of the doubt. */
static bool game_has(const cmb_exporter *exporter, cmb_signal_type type, const char *name)
{
    const cmb_prototype *known = cmb_signal_known(&exporter->whole->signals, renamed(exporter, type, name));

    if (cmb_era_step(exporter) < 0 && since_2_0[type] && cmb_is_among(name, since_2_0[type]))
        return false;
    if (exporter->game < CMB_GAME(2, 1, 0) && cmb_is_among(name, since_2_1))
        return false;
    return !known || (type <= CMB_TYPE_VIRTUAL && known->type != type) ||
           cmb_game_has_signal(exporter->game, known);
}

static bool has_signal(const cmb_exporter *exporter, cmb_signal_type type, const char *name)
{
    return type > CMB_TYPE_VIRTUAL ? is_new_game(exporter) : game_has(exporter, type, name);
}

const char *cmb_require_name(cmb_exporter *exporter, cmb_signal_type type, const char *name)
{
    /* A circuit that stays with the game that it declares may have a mod's thing under any name. */
    if ((cmb_era_step(exporter) || !exporter->from || cmb_is_among(name, since_2_1)) &&
        !game_has(exporter, type, name))
        cmb_lacks(exporter, "the %s '%s'", type == CMB_TYPE_VIRTUAL ? "signal" : cmb_signal_type_name(type),
                  name);
    return renamed(exporter, type, name);
}

/* Tags are like [item=barrel] or [img=item/barrel]. */
const char *cmb_rename_tags(const cmb_exporter *exporter, const char *text)
{
    cmb_text result = {0};

    if (!text || !strchr(text, '['))
        return text;
    while (*text) {
        char kind[8], name[64];
        int start = 0, end = 0;
        cmb_signal_type type;

        if (*text == '[' &&
            (sscanf(text, "[img=%7[a-z]%*1[/.]%n%63[a-z0-9-]%n", kind, &start, name, &end) == 2 ||
             sscanf(text, "[%7[a-z]=%n%63[a-z0-9-]%n", kind, &start, name, &end) == 2) &&
            cmb_signal_type_parse(kind, &type)) {
            cmb_text_printf(&result, "%.*s%s", start, text, renamed(exporter, type, name));
            text += end;
        } else {
            cmb_text_putc(&result, *text++);
        }
    }
    text = cmb_circuit_string(exporter->whole, result.items);
    cmb_text_free(&result);
    return text;
}

typedef void visitor(cmb_exporter *exporter, const char *key, json_t *value);

/* Shows it every value, with its key; a list's items have the list's. A mod's `tags` are its own affair.
 * Recursion is bounded by the nesting that Jansson parses. */
static void walk(cmb_exporter *exporter, const char *key, json_t *value, visitor *visit)
{
    const char *inner;
    json_t *member;

    visit(exporter, key, value);
    for (size_t i = 0; i < json_array_size(value); i++)
        walk(exporter, key, json_array_get(value, i), visit);
    json_object_foreach (value, inner, member) {
        if (strcmp(inner, "tags") != 0)
            walk(exporter, inner, member, visit);
    }
}

static void drop_quality(cmb_exporter *exporter, json_t *thing)
{
    const char *quality = cmb_member_text(thing, "quality"),
               *comparator = cmb_member_text(thing, "comparator");

    if (quality[0] && (strcmp(quality, "normal") != 0 ||
                       (comparator[0] && !cmb_compare(cmb_comparator_parse(comparator), 0, 0))))
        cmb_lacks(exporter, "qualities");
    json_object_del(thing, "quality");
    json_object_del(thing, "comparator");
}

/* A signal, a filter, a request or a tile. */
static void rename_thing(cmb_exporter *exporter, json_t *thing, bool is_signal)
{
    const char *name = cmb_member_text(thing, "name");
    cmb_signal_type type = CMB_TYPE_ITEM;

    cmb_signal_type_parse(cmb_member_text(thing, "type"), &type);
    if (cmb_era_step(exporter) < 0) {
        drop_quality(exporter, thing);
        if (type > CMB_TYPE_VIRTUAL)
            cmb_lacks(exporter, "the signal '%s/%s'", cmb_signal_type_name(type), name);
        if (is_signal) /* 1.1 spells out the type that 2.0 leaves out */
            json_object_set_new(thing, "type", json_string(cmb_signal_type_name(type)));
    }
    if (is_signal && json_object_get(exporter->substitutes, name))
        json_object_update(thing, json_object_get(exporter->substitutes, name));
    else
        json_object_set_new(thing, "name", json_string(cmb_require_name(exporter, type, name)));
}

static void rename_value(cmb_exporter *exporter, const char *key, json_t *value)
{
    const char *text = json_string_value(value);

    if (cmb_member_text(value, "name")[0])
        rename_thing(exporter, value, strstr(key, "signal"));
    else if (json_object_get(value, "quality") && cmb_era_step(exporter) < 0)
        cmb_lacks(exporter, "filters by quality");
    else if (text && strcmp(key, "recipe") == 0)
        json_string_set(value, cmb_require_name(exporter, CMB_TYPE_RECIPE, text));
    else if (text && strcmp(key, "filter") == 0)
        json_string_set(value, cmb_require_name(exporter, CMB_TYPE_ITEM, text));
    else if (text && (strcmp(key, "station") == 0 || strcmp(key, "alert_message") == 0))
        json_string_set(value, cmb_rename_tags(exporter, text));
}

void cmb_rename_within(cmb_exporter *exporter, json_t *keys)
{
    walk(exporter, "", keys, rename_value);
}

static void intern_item(cmb_exporter *exporter, const char *key, json_t *value)
{
    if (strstr(key, "signal") && strcmp(cmb_member_text(value, "type"), "item") == 0 &&
        cmb_member_text(value, "name")[0])
        cmb_signal_intern(&exporter->whole->signals, CMB_TYPE_ITEM, cmb_member_text(value, "name"),
                          CMB_NORMAL);
}

/* Machines' signals must not merge with others either. */
static void intern_kept_signals(cmb_exporter *exporter)
{
    CMB_EACH (const cmb_unit, unit, exporter->whole->units) {
        json_t *keys = unit->extra ? json_loads(unit->extra, 0, NULL) : NULL;

        walk(exporter, "", keys, intern_item);
        json_decref(keys);
    }
}

typedef struct signal_search {
    const cmb_signals *signals;
    const char *name;
    bool found;
} signal_search;

static void look_for_signal(void *context, const cmb_member *member, void *at)
{
    signal_search *search = context;

    /* An operand starts with its signal. */
    if ((member->type == CMB_MEMBER_SIGNAL || member->type == CMB_MEMBER_OPERAND) &&
        cmb_signal_is_named(*(cmb_signal *)at))
        search->found |=
            strcmp(cmb_signal_prototype(search->signals, *(cmb_signal *)at)->name, search->name) == 0;
}

/* True if no unit names the signal after all. */
static bool refuse_signal(cmb_exporter *exporter, const char *name)
{
    const cmb_circuit *whole = exporter->whole;
    signal_search search = {&whole->signals, name, false};

    for (uint32_t unit = 0; unit < whole->units.count; unit++) {
        cmb_settings_visit(whole->units.items[unit].settings, look_for_signal, &search);
        if (search.found) {
            cmb_lacks(exporter, "the signal '%s'", name);
            return cmb_refuse_unit(exporter->diags, whole, unit, exporter->game, exporter->lack);
        }
    }
    return true;
}

static bool take_name(cmb_index *taken, cmb_signal_type type, const char *name)
{
    char *key = cmb_format("%d %s", (int)type, name);
    size_t before = taken->keys.count;
    bool was_free = cmb_index_add(taken, key, strlen(key)) == before;

    free(key);
    return was_free;
}

/* A virtual signal that is not in use, from the end of the menu, where the least likely ones are. */
static const cmb_prototype *find_substitute(const cmb_exporter *exporter, cmb_index *taken)
{
    const cmb_signals *signals = &exporter->whole->signals;

    for (size_t i = signals->known_prototypes.count; i-- > 0;) {
        const cmb_prototype *known = &signals->known_prototypes.items[i];

        if (known->type == CMB_TYPE_VIRTUAL && known->rank[is_new_game(exporter)] != CMB_NONE &&
            !strstr(known->name, "-parameter") && take_name(taken, known->type, known->name))
            return known;
    }
    return NULL;
}

static bool rename_one(cmb_exporter *exporter, cmb_prototype *signal, cmb_index *taken)
{
    const char *name = renamed(exporter, signal->type, signal->name);
    const cmb_prototype *known = cmb_signal_known(&exporter->whole->signals, name);
    bool exists = has_signal(exporter, signal->type, signal->name);

    if (exists && take_name(taken, signal->type, name)) {
        *signal = known && known->type == signal->type ? *known : *signal;
        signal->name = name;
        return true;
    }
    known = exists || is_new_game(exporter) ? find_substitute(exporter, taken) : NULL;
    if (!known)
        return refuse_signal(exporter, signal->name);
    cmb_warn(exporter->diags, "Factorio %s has no signal of its own for '%s', so '%s' stands in for it",
             cmb_game_name(exporter->game), signal->name, known->name);
    json_object_set_new(exporter->substitutes, signal->name,
                        json_pack("{ssss}", "type", "virtual", "name", known->name));
    *signal = *known;
    return true;
}

/* Those that keep their names have first claim on them. */
static bool rename_all(cmb_exporter *exporter, cmb_prototype *signals, size_t count)
{
    cmb_index taken = {0};
    CMB_LIST(size_t) changing = {0};
    bool ok = true;

    for (size_t i = 0; i < count; i++) {
        const char *name = signals[i].name;

        if (name == renamed(exporter, signals[i].type, name) && has_signal(exporter, signals[i].type, name))
            take_name(&taken, signals[i].type, name);
        else
            CMB_PUSH(changing, i);
    }
    CMB_EACH (const size_t, i, changing)
        ok = ok && rename_one(exporter, &signals[*i], &taken);
    cmb_index_free(&taken);
    free(changing.items);
    return ok;
}

static bool depends_on_order(const cmb_settings *settings)
{
    return cmb_lowered_uses(&settings->lowered, CMB_STEP_FIRST) ||
           cmb_lowered_uses(&settings->lowered, CMB_STEP_RANK);
}

/* Refuses the unit if two signals that can reach it change places. */
static bool keeps_order(const cmb_exporter *exporter, const cmb_reach *reach, uint32_t unit,
                        const cmb_signals *after)
{
    const cmb_circuit *whole = exporter->whole;
    cmb_set inputs = {0};
    bool ok = true;

    for (int slot = 0; slot < 2; slot++) {
        CMB_EACH (const cmb_signal, signal, *cmb_reach_port(reach, whole->units.items[unit].in[slot]))
            CMB_PUSH(inputs, (cmb_entry){*signal, 1});
    }
    cmb_set_normalize(&inputs);
    cmb_set_sort_for_display(&inputs, &whole->signals);
    for (size_t i = 1; ok && i < inputs.count; i++) {
        cmb_signal first = inputs.items[i - 1].signal, second = inputs.items[i].signal;

        if (cmb_signal_precedes(after, second, first))
            ok = cmb_blame(
                exporter->diags, whole, unit,
                "picks the first of its signals, and in Factorio %s '%s' no longer comes before '%s'",
                cmb_game_name(exporter->game), cmb_signal_prototype(&whole->signals, first)->name,
                cmb_signal_prototype(&whole->signals, second)->name);
    }
    cmb_set_free(&inputs);
    return ok;
}

static bool check_order(const cmb_exporter *exporter, const cmb_signals *after)
{
    const cmb_circuit *whole = exporter->whole;
    cmb_reach reach = {0};
    bool ok = true;

    for (uint32_t unit = 0; ok && unit < whole->units.count; unit++) {
        if (!depends_on_order(whole->units.items[unit].settings))
            continue;
        if (reach.wires || cmb_reach_solve(&reach, whole))
            ok = keeps_order(exporter, &reach, unit, after);
        else
            ok = cmb_blame(exporter->diags, whole, unit,
                           "picks the first of its signals, whose order may change");
    }
    cmb_reach_free(&reach);
    return ok;
}

bool cmb_rename_signals(cmb_exporter *exporter)
{
    if (cmb_era_step(exporter) > 0)
        intern_kept_signals(exporter);
    cmb_signals *signals = &exporter->whole->signals, *tile = &exporter->world.circuit->signals;
    cmb_signals after = *signals;
    size_t count = signals->prototypes.count, size = sizeof(cmb_prototype);

    after.prototypes.items = cmb_arena_copy(&exporter->whole->arena, signals->prototypes.items, count, size);
    after.old_order = !is_new_game(exporter);
    if (!rename_all(exporter, after.prototypes.items, count))
        return false;
    bool may_differ = after.old_order != signals->old_order;

    for (size_t i = 0; i < count; i++)
        may_differ |= after.prototypes.items[i].name != signals->prototypes.items[i].name;
    if (may_differ && !check_order(exporter, &after))
        return false;
    memcpy(signals->prototypes.items, after.prototypes.items, count * size);
    memcpy(tile->prototypes.items, after.prototypes.items, tile->prototypes.count * size);
    return true;
}
