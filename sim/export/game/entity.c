/* What we keep of an entity but do not simulate, from one game to another: exactly, or refused. Keys that
 * only change their names or values are left to keys.c; here are those that change their shapes. */
#include <string.h>

#include "circuit/game_needs.h"
#include "export/game/exporter.h"

enum { MAIN_INVENTORY = 1, MOST_STACKS = 1000 };

typedef struct machine {
    cmb_exporter *exporter;
    json_t *keys;
    const char *name, *type; /* in the game that is written */
} machine;

static bool is_set(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static void add_count(json_t *counts, const char *name, double count)
{
    count += json_number_value(json_object_get(counts, name));
    json_object_set_new(counts, name, json_integer((json_int_t)CMB_MAX(CMB_MIN(count, INT32_MAX), 0)));
}

/* Where 1.1 puts an item that an entity asks for, by 2.0's number for the inventory; 0 if we cannot tell. */
static int inventory_for(const machine *m, const char *item)
{
    static const char *const with_modules[] = {"*beacon", "mining-drill", "lab",
                                               "assembling-machine furnace rocket-silo"};

    for (size_t i = 0; strstr(item, "module") && i < CMB_COUNT(with_modules); i++) {
        if (cmb_is_among(m->type, with_modules[i]))
            return (int)i + 1;
    }
    if (cmb_is_among(m->type, "*container locomotive *-wagon ammo-turret artillery-turret boiler reactor") ||
        (cmb_is_among(m->name, "burner-* stone-furnace steel-furnace") &&
         cmb_is_among(item, "wood coal *-fuel")))
        return MAIN_INVENTORY;
    return 0;
}

/* 1.1 counts the items, and 2.0 names the slots that they go to. */
static json_t *spread_items(const machine *m, json_t *counts)
{
    json_t *plans = json_array(), *count;
    const char *name;
    int stack = 0;

    json_object_foreach (counts, name, count) {
        const cmb_prototype *item = cmb_signal_known(&m->exporter->whole->signals, name);
        int inventory = inventory_for(m, name);
        bool is_module = strstr(name, "module") && !cmb_is_among(m->type, "*container *-wagon");
        json_int_t size = is_module ? 1 : item ? item->stack_size : 0, left = json_integer_value(count);
        json_t *slots = json_array();

        for (; left > 0 && inventory && size && stack < MOST_STACKS; left -= size)
            json_array_append_new(slots, json_pack("{sisisI}", "inventory", inventory, "stack", stack++,
                                                   "count", CMB_MIN(left, size)));
        if (left > 0)
            cmb_lacks(m->exporter, "a known slot for the requested '%s'", name);
        json_array_append_new(plans,
                              json_pack("{s{ss}s{so}}", "id", "name", name, "items", "in_inventory", slots));
    }
    return plans;
}

static void count_plan(const machine *m, const json_t *plan, const char *name, json_t *counts)
{
    json_t *places = json_object_get(plan, "items"), *slot;
    size_t i;

    if (json_object_get(places, "grid_count"))
        cmb_lacks(m->exporter, "requests for equipment");
    json_array_foreach (json_object_get(places, "in_inventory"), i, slot) {
        json_t *count = json_object_get(slot, "count");

        if (json_integer_value(json_object_get(slot, "inventory")) != inventory_for(m, name))
            cmb_lacks(m->exporter, "a choice of the inventory that '%s' goes to", name);
        add_count(counts, name, count ? json_number_value(count) : 1);
    }
}

/* The requests of any game as counts by the items' new names. The oldest are a list of {item, count}. */
static json_t *count_items(const machine *m, json_t *items)
{
    json_t *counts = json_object(), *request;
    const char *name;
    size_t i;

    json_object_foreach (items, name, request)
        add_count(counts, cmb_require_name(m->exporter, CMB_TYPE_ITEM, name), json_number_value(request));
    json_array_foreach (items, i, request) {
        json_t *id = json_object_get(request, "id");

        if (id) {
            cmb_rename_within(m->exporter, id);
            count_plan(m, request, cmb_member_text(id, "name"), counts);
        } else {
            add_count(counts, cmb_require_name(m->exporter, CMB_TYPE_ITEM, cmb_member_text(request, "item")),
                      json_number_value(json_object_get(request, "count")));
        }
    }
    return counts;
}

static void convert_items(const machine *m, json_t *items)
{
    json_t *counts = count_items(m, items);

    if (json_object_size(counts))
        json_object_set_new(m->keys, "items",
                            m->exporter->game < CMB_GAME_2 ? json_incref(counts) : spread_items(m, counts));
    json_decref(counts);
}

static json_t *with_quality(json_t *filter)
{
    json_object_update_missing_new(filter, json_pack("{ssss}", "quality", "normal", "comparator", "="));
    return filter;
}

static void spell_out_quality(json_t *filters)
{
    for (size_t i = 0; i < json_array_size(filters); i++)
        with_quality(json_array_get(filters, i));
}

/* Appends the requests to a flat list, in which an item stands once. Slots are kept where they are free. */
static void merge_requests(json_t *merged, const json_t *requests, double multiplier)
{
    for (size_t i = 0; i < json_array_size(requests); i++) {
        json_t *request = json_array_get(requests, i), *same = NULL, *other;
        json_int_t index = json_integer_value(json_object_get(request, "index"));
        double count = json_number_value(json_object_get(request, "count")) * multiplier;
        size_t j;

        json_array_foreach (merged, j, other) {
            same = strcmp(cmb_member_text(other, "name"), cmb_member_text(request, "name")) ? same : other;
            index = CMB_MAX(index, json_integer_value(json_object_get(other, "index")) % INT32_MAX + 1);
        }
        if (!same) {
            same = json_pack("{sIss}", "index", CMB_MAX(index, 1), "name", cmb_member_text(request, "name"));
            json_array_append_new(merged, same);
        }
        add_count(same, "count", count);
    }
}

static void upgrade_requests(const machine *m)
{
    json_t *requests = json_object_get(m->keys, "request_filters"), *merged = json_array();
    json_t *buffers = json_object_get(m->keys, "request_from_buffers");

    merge_requests(merged, requests, 1);
    spell_out_quality(merged);
    if (json_is_array(requests) || (buffers && !requests)) {
        json_object_set_new(m->keys, "request_filters",
                            json_pack("{s[{sisO}]sO*}", "sections", "index", 1, "filters", merged,
                                      "request_from_buffers", buffers));
        json_object_del(m->keys, "request_from_buffers");
    }
    json_decref(merged);
}

static void downgrade_requests(const machine *m)
{
    json_t *requests = json_object_get(m->keys, "request_filters"), *section, *request;
    size_t i, j;

    if (!json_is_object(requests))
        return;
    json_t *merged = json_array();

    json_array_foreach (json_object_get(requests, "sections"), i, section) {
        json_t *filters = json_object_get(section, "filters"),
               *times = json_object_get(section, "multiplier");

        if (json_is_false(json_object_get(section, "active")))
            continue;
        json_array_foreach (filters, j, request) {
            if (json_object_get(request, "max_count") || json_object_get(request, "type"))
                cmb_lacks(m->exporter, "requests with a 'max_count', or for what is no item");
        }
        merge_requests(merged, filters, times ? json_number_value(times) : 1);
    }
    if (json_array_size(merged) && !strstr(m->name, "chest"))
        cmb_lacks(m->exporter, "requests on this entity");
    if (is_set(requests, "request_from_buffers"))
        json_object_set_new(m->keys, "request_from_buffers", json_true());
    json_object_del(m->keys, "request_filters");
    if (json_array_size(merged))
        json_object_set(m->keys, "request_filters", merged);
    json_decref(merged);
}

static void upgrade_filters(const machine *m, const cmb_unit *old)
{
    json_t *filter = json_object_get(m->keys, "filter"), *filters = json_object_get(m->keys, "filters");

    /* Every new inserter takes five. */
    if (cmb_unit_is_wired(old) &&
        is_set(json_object_get(m->keys, "control_behavior"), "circuit_set_filters") &&
        !cmb_is_among(old->prototype, "filter-inserter smart-inserter"))
        cmb_lacks(m->exporter, "an inserter that takes so few filters from its wires");
    if (cmb_is_among(old->prototype, "*filter-inserter") || (strstr(m->type, "inserter") && filters))
        json_object_set_new(m->keys, "use_filters", json_true());
    if (strstr(m->type, "loader") && !json_array_size(filters))
        json_object_del(m->keys, "filter_mode");
    if (json_is_string(filter))
        json_object_set_new(m->keys, "filter", with_quality(json_pack("{sO}", "name", filter)));
    spell_out_quality(filters);
    spell_out_quality(json_object_get(json_object_get(m->keys, "inventory"), "filters"));
}

/* In 1.1 only two inserters have filters, and they always use them. */
static void choose_old_inserter(machine *m)
{
    json_t *filters = json_object_get(m->keys, "filters");
    bool from_wire = is_set(json_object_get(m->keys, "control_behavior"), "circuit_set_filters");

    if (!from_wire && !is_set(m->keys, "use_filters")) {
        json_object_del(m->keys, "filters");
        json_object_del(m->keys, "filter_mode");
    } else if (strcmp(m->name, "fast-inserter") == 0) {
        m->name = "filter-inserter";
    } else if (strcmp(m->name, "stack-inserter") == 0 && !from_wire && json_array_size(filters) <= 1) {
        m->name = "stack-filter-inserter";
        json_object_set_new(json_array_get(filters, 0), "index", json_integer(1));
    } else {
        cmb_lacks(m->exporter, "so many filters on this inserter");
    }
    json_object_del(m->keys, "use_filters");
}

static void downgrade_filters(machine *m)
{
    if (strstr(m->type, "inserter"))
        choose_old_inserter(m);
    if (strstr(m->type, "loader") && strcmp(cmb_member_text(m->keys, "filter_mode"), "none") == 0)
        json_object_del(m->keys, "filters");
    if (json_is_null(json_object_get(m->keys, "inventory")))
        json_object_del(m->keys, "inventory");
}

/* To leave out a wire that is not there is no choice at all. */
static void drop_idle_choice(json_t *behavior, const char *key, const cmb_port *ports)
{
    const json_t *choice = json_object_get(behavior, key);

    if ((ports[0].wire == CMB_NONE || !json_is_false(json_object_get(choice, "red"))) &&
        (ports[1].wire == CMB_NONE || !json_is_false(json_object_get(choice, "green"))))
        json_object_del(behavior, key);
}

static void convert_behavior(machine *m, const cmb_unit *unit, cmb_entity_facts facts)
{
    cmb_exporter *exporter = m->exporter;
    const cmb_port ports[] = {*cmb_unit_main_port(unit, 0), *cmb_unit_main_port(unit, 1)};
    bool wired = cmb_unit_is_wired(unit);
    json_t *behavior = json_object_get(m->keys, "control_behavior");

    if (exporter->game < facts.wired_since) {
        if (!wired && is_set(behavior, "connect_to_logistic_network"))
            cmb_lacks(exporter, "a logistic condition on this entity");
        json_object_del(m->keys, "control_behavior");
        behavior = NULL;
    }
    /* A stand-in is no item, so whatever reads or is set to items would miss it. */
    if (wired && json_object_size(exporter->substitutes) &&
        cmb_is_among(m->type, "*container *inserter *transport-belt *train-stop roboport"))
        cmb_lacks(exporter, "a signal of its own for the item '%s'",
                  json_object_iter_key(json_object_iter(exporter->substitutes)));
    if (exporter->game < CMB_GAME(2, 1, 0)) {
        drop_idle_choice(behavior, "input_networks", ports);
        drop_idle_choice(behavior, "output_networks", ports);
    }
    /* A mod's entity that is named like none of the game's obeys its condition as a belt does. */
    bool as_belt = !facts.known && json_object_get(behavior, "circuit_condition") &&
                   !cmb_is_among(m->type, "*container *inserter *train-stop *pump *speaker *-signal");

    if (wired && !behavior)
        json_object_set_new(m->keys, "control_behavior", json_object());
    cmb_convert_keys(exporter, m->keys, as_belt ? "transport-belt" : m->type, wired);
    if (!json_object_size(json_object_get(m->keys, "control_behavior")))
        json_object_del(m->keys, "control_behavior");
}

/* Some entities changed their shapes and kept their names, or could not be in a blueprint before. */
static bool keeps_shape(const cmb_exporter *exporter, const cmb_unit *unit)
{
    if (exporter->from && exporter->from < CMB_GAME(0, 15, 0))
        return !cmb_is_among(unit->prototype, "small-pump boiler");
    return cmb_era_step(exporter) >= 0 ||
           !cmb_is_among(unit->prototype,
                         unit->direction % 4 ? "straight-rail car tank spidertron" : "car tank spidertron");
}

static void convert_entity(cmb_exporter *exporter, cmb_unit *unit)
{
    json_t *keys = cmb_open_extra(exporter, unit->extra);
    int step = cmb_era_step(exporter);
    machine m = {exporter, keys, cmb_require_name(exporter, CMB_TYPE_ENTITY, unit->prototype), NULL};
    cmb_entity_facts facts = cmb_entity_facts_of(m.name, exporter->game);
    bool recounts = step || exporter->game < CMB_GAME_2;
    json_t *items = recounts ? json_incref(json_object_get(keys, "items")) : NULL;

    m.type = facts.type;
    if (!keeps_shape(exporter, unit))
        cmb_lacks(exporter, "this entity in this shape");
    if (items)
        json_object_del(keys, "items");
    if (step < 0)
        downgrade_filters(&m);
    convert_behavior(&m, unit, facts);
    cmb_rename_within(exporter, keys);
    if (step > 0)
        upgrade_filters(&m, unit);
    if (step < 0 && json_is_object(json_object_get(keys, "filter")))
        json_object_set_new(keys, "filter",
                            json_string(cmb_member_text(json_object_get(keys, "filter"), "name")));
    if (step)
        (step > 0 ? upgrade_requests : downgrade_requests)(&m);
    convert_items(&m, items);
    json_decref(items);
    unit->prototype = m.name;
    unit->extra = cmb_close_extra(exporter, keys);
}

static bool is_switched_stop(const cmb_unit *unit)
{
    return strcmp(unit->prototype, "train-stop") == 0 && cmb_unit_is_wired(unit) && unit->extra &&
           strstr(unit->extra, "\"circuit_enabled\":true");
}

bool cmb_convert_entities(cmb_exporter *exporter)
{
    cmb_circuit *whole = exporter->whole;
    bool switches_stops = false;

    for (uint32_t number = 0; number < whole->units.count; number++) {
        cmb_unit unit = whole->units.items[number];

        if (unit.extra || strcmp(unit.prototype, cmb_kind_prototype(unit.settings->kind)) != 0)
            convert_entity(exporter, &unit);
        cmb_need need = cmb_entity_need(whole, &unit);

        if (!cmb_game_meets(exporter->game, need))
            cmb_lacks(exporter, "%s", need.feature);
        if (exporter->lack[0])
            return cmb_refuse_unit(exporter->diags, whole, number, exporter->game, exporter->lack);
        whole->units.items[number] = unit;
        switches_stops |= is_switched_stop(&unit);
    }
    if (switches_stops && cmb_era_step(exporter) > 0)
        cmb_warn(exporter->diags, "from Factorio 2.0, trains wait for a disabled stop and no longer skip it");
    return true;
}
