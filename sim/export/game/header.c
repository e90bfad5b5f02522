/* The keys of the blueprint itself: from one game to another, and from one copy to a grid of them. */
#include <math.h>
#include <string.h>

#include "base/limits.h"
#include "export/game/exporter.h"

/* One end of a locomotive or wagon. */
typedef struct coupler {
    cmb_point at;
    uint32_t id;
} coupler;

typedef CMB_LIST(coupler) coupler_list;

/* Front and back in turn. */
static coupler_list find_couplers(const cmb_circuit *tile)
{
    static const double half_length = 3.5;
    coupler_list couplers = {0};

    CMB_EACH (const cmb_unit, unit, tile->units) {
        if (!unit->extra || !cmb_is_among(unit->prototype, "*locomotive *-wagon"))
            continue;
        json_t *keys = json_loads(unit->extra, 0, NULL);
        double angle = 2 * M_PI * json_number_value(json_object_get(keys, "orientation"));

        for (int sign = 1; sign >= -1; sign -= 2)
            CMB_PUSH(couplers, (coupler){{unit->position.x + sign * half_length * sin(angle),
                                          unit->position.y - sign * half_length * cos(angle)},
                                         unit->id});
        json_decref(keys);
    }
    return couplers;
}

/* 1.1 couples whatever stands end to end, and 2.0 what the blueprint lists. */
static json_t *list_couplings(const cmb_circuit *tile)
{
    coupler_list couplers = find_couplers(tile);
    json_t *list = json_array();

    for (size_t front = 0; front < couplers.count; front += 2) {
        json_t *stock = json_pack("{sI}", "stock", (json_int_t)couplers.items[front].id);

        for (size_t end = 0; end < 2; end++) {
            const coupler *own = &couplers.items[front + end];

            CMB_EACH (const coupler, other, couplers) {
                if (other != own && fabs(other->at.x - own->at.x) < 1 && fabs(other->at.y - own->at.y) < 1)
                    json_object_set_new(stock, end ? "back" : "front", json_integer(other->id));
            }
        }
        if (json_object_size(stock) > 1)
            json_array_append(list, stock);
        json_decref(stock);
    }
    free(couplers.items);
    return list;
}

static size_t count_coupled_ends(const json_t *list)
{
    size_t count = 0;

    for (size_t i = 0; i < 2 * json_array_size(list); i++)
        count += json_object_get(json_array_get(list, i / 2), i % 2 ? "back" : "front") != NULL;
    return count;
}

static void convert_couplings(cmb_exporter *exporter, json_t *keys, bool up)
{
    json_t *found = list_couplings(exporter->world.circuit),
           *listed = json_object_get(keys, "stock_connections");

    if (!up && listed && count_coupled_ends(listed) != count_coupled_ends(found))
        cmb_lacks(exporter, "a choice of which wagons are coupled");
    json_object_del(keys, "stock_connections");
    if (up && json_array_size(found))
        json_object_set(keys, "stock_connections", found);
    json_decref(found);
}

static void downgrade_schedule(cmb_exporter *exporter, json_t *train)
{
    json_t *schedule = json_object_get(train, "schedule"), *records = json_object_get(schedule, "records");
    json_t *record, *condition;
    size_t i, j;

    if (json_array_size(json_object_get(schedule, "interrupts")))
        cmb_lacks(exporter, "interrupts");
    if (cmb_member_text(schedule, "group")[0])
        cmb_lacks(exporter, "train groups");
    json_array_foreach (records, i, record) {
        json_array_foreach (json_object_get(record, "wait_conditions"), j, condition) {
            if (!cmb_is_among(cmb_member_text(condition, "type"),
                              "time inactivity full empty item_count fluid_count circuit robots_inactive "
                              "passenger_present passenger_not_present"))
                cmb_lacks(exporter, "the wait condition '%s'", cmb_member_text(condition, "type"));
        }
    }
    if (json_is_object(schedule))
        json_object_set_new(train, "schedule", records ? json_incref(records) : json_array());
}

static bool convert_schedule(cmb_exporter *exporter, json_t *train)
{
    json_t *schedule = json_object_get(train, "schedule");
    json_int_t first = json_integer_value(json_array_get(json_object_get(train, "locomotives"), 0));

    if (cmb_era_step(exporter) < 0)
        downgrade_schedule(exporter, train);
    else if (cmb_era_step(exporter) > 0 && json_is_array(schedule))
        json_object_set_new(train, "schedule", json_pack("{sO}", "records", schedule));
    cmb_rename_within(exporter, train);
    for (uint32_t unit = 0; exporter->lack[0] && unit < exporter->whole->units.count; unit++) {
        if (exporter->whole->units.items[unit].id == first)
            return cmb_refuse_unit(exporter->diags, exporter->whole, unit, exporter->game, exporter->lack);
    }
    return true;
}

/* An icon does nothing, so one that the game lacks is no reason to refuse. */
static void convert_icons(cmb_exporter *exporter, json_t *keys)
{
    json_t *icons = json_object_get(keys, "icons");

    for (size_t i = json_array_size(icons); !exporter->lack[0] && i-- > 0;) {
        cmb_rename_within(exporter, json_array_get(icons, i));
        if (exporter->lack[0])
            json_array_remove(icons, i);
        exporter->lack[0] = '\0';
    }
    if (!json_array_size(icons))
        json_object_del(keys, "icons");
}

static void drop_parameters(cmb_exporter *exporter, json_t *keys)
{
    json_t *parameter;
    size_t i;

    json_array_foreach (json_object_get(keys, "parameters"), i, parameter) {
        if (!json_is_true(json_object_get(parameter, "not-parametrised")) &&
            !json_is_false(json_object_get(parameter, "parameter")))
            cmb_lacks(exporter, "parameters");
    }
    json_object_del(keys, "parameters");
}

/* Every number in a schedule's `locomotives` or in a coupling is an entity's. */
static void renumber(json_t *numbers, json_int_t shift)
{
    const char *key;
    json_t *number;
    size_t i;

    json_array_foreach (numbers, i, number)
        json_integer_set(number, json_integer_value(number) % INT32_MAX + shift);
    json_object_foreach (numbers, key, number)
        json_integer_set(number, json_integer_value(number) % INT32_MAX + shift);
}

static void repeat_trains(json_t *list, int64_t copies, uint32_t last_id)
{
    size_t count = json_array_size(list);

    for (size_t i = count; i < count * (size_t)copies; i++) {
        json_t *copy = json_deep_copy(json_array_get(list, i % count));
        json_t *locomotives = json_object_get(copy, "locomotives");

        renumber(locomotives ? locomotives : copy, (json_int_t)(i / count) * last_id);
        json_array_append_new(list, copy);
    }
}

/* Where copies overlap, the earlier one's tile stays. */
static bool repeat_tiles(const cmb_exporter *exporter, json_t *keys)
{
    const cmb_world *world = &exporter->world;
    json_t *tiles = json_object_get(keys, "tiles");
    size_t count = json_array_size(tiles), copies = (size_t)(world->grid.width * world->grid.height);
    cmb_index covered = {0};
    size_t earlier = 0; /* the places that the copies before this one cover */
    bool fits = true;

    if (count == 0 || (copies == 1 && world->origin.x == 0 && world->origin.y == 0))
        return true;
    if (count * copies > CMB_LIMIT_ENTITIES)
        return cmb_fail(exporter->diags, "%zu copies of %zu floor tiles pass the limit of %d for a blueprint",
                        copies, count, CMB_LIMIT_ENTITIES);
    json_t *all = json_array();

    for (size_t i = 0; fits && i < count * copies; i++) {
        json_t *tile = json_array_get(tiles, i % count), *position = json_object_get(tile, "position");
        int64_t column = (int64_t)(i / count) % world->grid.width,
                row = (int64_t)(i / count) / world->grid.width;
        cmb_point at = {world->origin.x + (double)column * world->circuit->pitch.x,
                        world->origin.y + (double)row * world->circuit->pitch.y};

        fits = at.x == floor(at.x) && at.y == floor(at.y);
        at.x += json_number_value(json_object_get(position, "x"));
        at.y += json_number_value(json_object_get(position, "y"));
        earlier = i % count ? earlier : covered.keys.count;
        if (cmb_index_add(&covered, &at, sizeof at) < earlier)
            continue;
        json_array_append_new(all, json_pack("{ssso}", "name", cmb_member_text(tile, "name"), "position",
                                             cmb_point_to_json(at)));
    }
    cmb_index_free(&covered);
    json_object_set_new(keys, "tiles", all);
    return fits || cmb_fail(exporter->diags, "the blueprint has floor tiles, so --pitch and --origin must be "
                                             "whole numbers");
}

static bool repeat_keys(const cmb_exporter *exporter, json_t *keys, uint32_t last_id)
{
    cmb_grid grid = exporter->world.grid;
    cmb_point pitch = exporter->world.circuit->pitch;

    repeat_trains(json_object_get(keys, "schedules"), grid.width * grid.height, last_id);
    repeat_trains(json_object_get(keys, "stock_connections"), grid.width * grid.height, last_id);
    if (exporter->is_block || (grid.width * grid.height > 1 && json_object_get(keys, "snap-to-grid")))
        json_object_set_new(
            keys, "snap-to-grid",
            cmb_point_to_json((cmb_point){pitch.x * (double)grid.width, pitch.y * (double)grid.height}));
    return repeat_tiles(exporter, keys);
}

bool cmb_convert_header(cmb_exporter *exporter, uint32_t last_id)
{
    cmb_circuit *whole = exporter->whole;
    json_t *keys = cmb_open_extra(exporter, whole->extra), *train;
    int step = cmb_era_step(exporter);
    bool ok = true;
    size_t i;

    whole->name = cmb_rename_tags(exporter, whole->name);
    whole->description = cmb_rename_tags(exporter, whole->description);
    json_array_foreach (json_object_get(keys, "schedules"), i, train)
        ok = ok && convert_schedule(exporter, train);
    convert_icons(exporter, keys);
    cmb_rename_within(exporter, json_object_get(keys, "tiles"));
    if (step)
        convert_couplings(exporter, keys, step > 0);
    if (step < 0)
        drop_parameters(exporter, keys);
    if (ok && exporter->lack[0])
        ok = cmb_fail(exporter->diags, "the blueprint cannot be built in Factorio %s, which lacks %s",
                      cmb_game_name(exporter->game), exporter->lack);
    ok = ok && repeat_keys(exporter, keys, last_id);
    whole->extra = cmb_close_extra(exporter, keys);
    return ok;
}
