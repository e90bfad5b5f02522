/* A laid-out circuit as the game's JSON, an entity at a time, and that as a string. */
#include <inttypes.h>
#include <string.h>
#include <zlib.h>

#include "base/base64.h"
#include "base/json.h"
#include "export/game/exporter.h"
#include "read/blueprint/behavior.h"
#include "read/blueprint/leftovers.h"

enum { COPPER = 5, RIGHT_COPPER = 6 };

typedef struct writer {
    const cmb_exporter *exporter;
    const cmb_circuit *circuit;
    cmb_era era;
    /* For 1.1, each unit's link ends as a chain. An end is 2 * link + which, and is stored plus 1. */
    size_t *first_end, *next_end;
    bool *tagged; /* by wire; NULL if their names are not to be written */
} writer;

static json_t *number_to_json(double number)
{
    return number == (double)(json_int_t)number ? json_integer((json_int_t)number) : json_real(number);
}

json_t *cmb_point_to_json(cmb_point at)
{
    return json_pack("{soso}", "x", number_to_json(at.x), "y", number_to_json(at.y));
}

static json_t *member(json_t *object, const char *key, json_t *(*make)(void))
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, make());
    return json_object_get(object, key);
}

static void add_old_wire(const writer *w, json_t *entity, const cmb_link *link, size_t end)
{
    const cmb_unit *own = &w->circuit->units.items[link->unit[end]];
    const cmb_unit *other = &w->circuit->units.items[link->unit[1 - end]];
    int connector = link->connector[end];

    if (connector < COPPER) {
        json_t *side =
            member(member(entity, "connections", json_object), connector > 2 ? "2" : "1", json_object);
        json_t *target = json_pack("{sI}", "entity_id", (json_int_t)other->id);

        if (cmb_kind_is_combinator(other->settings->kind) || link->connector[1 - end] > 2)
            json_object_set_new(target, "circuit_id", json_integer((link->connector[1 - end] + 1) / 2));
        json_array_append_new(member(side, connector % 2 ? "red" : "green", json_array), target);
    } else if (own->settings->kind != CMB_POLE) {
        json_array_append_new(member(member(entity, "connections", json_object),
                                     connector == RIGHT_COPPER ? "Cu1" : "Cu0", json_array),
                              json_pack("{sIsi}", "entity_id", (json_int_t)other->id, "wire_id", 0));
    } else if (other->settings->kind == CMB_POLE) {
        json_array_append_new(member(entity, "neighbours", json_array), json_integer(other->id));
    }
}

static void chain_link_ends(writer *w)
{
    w->first_end = cmb_alloc(w->circuit->units.count, sizeof *w->first_end);
    w->next_end = cmb_alloc(2 * w->circuit->links.count, sizeof *w->next_end);
    for (size_t end = 2 * w->circuit->links.count; w->era != CMB_ERA_2_0 && end-- > 0;) {
        uint32_t unit = w->circuit->links.items[end / 2].unit[end % 2];

        w->next_end[end] = w->first_end[unit];
        w->first_end[unit] = end + 1;
    }
}

static void set_text(json_t *object, const char *key, const char *text)
{
    if (text)
        json_object_set_new(object, key, cmb_json_text(text));
}

/* An imported unit's name came from its description, so that says it all. */
static void describe(const writer *w, const cmb_unit *unit, json_t *entity)
{
    const char *one = unit->description ? unit->description : unit->name;
    char *both = unit->name && unit->description && !w->exporter->built
                     ? cmb_format("%s\n%s", unit->name, unit->description)
                     : NULL;

    set_text(entity, "player_description", both ? both : one);
    free(both);
}

static void tag_wires(const writer *w, const cmb_unit *unit, json_t *entity)
{
    for (int i = 0; i < (cmb_kind_is_combinator(unit->settings->kind) ? 4 : 2); i++) {
        uint32_t wire = (i < 2 ? cmb_unit_main_port(unit, i) : &unit->out[i - 2])->wire;

        if (wire == CMB_NONE || w->tagged[wire] || !w->circuit->wires.items[wire].name)
            continue;
        w->tagged[wire] = true;
        set_text(member(member(entity, "tags", json_object), CMB_WIRE_NAMES_TAG, json_object),
                 (char[]){(char)('1' + i), '\0'}, w->circuit->wires.items[wire].name);
    }
}

/* Only we say what is wired. */
static void restore_leftovers(json_t *written, const char *extra)
{
    static const char *const ours[] = {"connections", "neighbours", "wires", "entities"};
    json_t *kept = extra ? json_loads(extra, 0, NULL) : NULL;

    for (size_t i = 0; i < CMB_COUNT(ours); i++)
        json_object_del(kept, ours[i]);
    cmb_json_restore(written, kept);
    json_decref(kept);
}

static json_t *entity_to_json(const writer *w, size_t number)
{
    const cmb_unit *unit = &w->circuit->units.items[number];
    cmb_kind kind = unit->settings->kind;
    json_t *entity = json_pack("{sIsoso}", "entity_number", (json_int_t)unit->id, "name",
                               cmb_json_text(unit->prototype), "position", cmb_point_to_json(unit->position));

    if (unit->direction)
        json_object_set_new(entity, "direction",
                            json_integer(unit->direction / (w->era == CMB_ERA_2_0 ? 1 : 2)));
    if (unit->quality != CMB_NORMAL)
        set_text(entity, "quality", cmb_quality_name(&w->circuit->signals, unit->quality));
    cmb_settings_to_json(&(cmb_behavior_writer){&w->circuit->signals, w->era, false}, unit->settings, entity);
    if (w->era == CMB_ERA_2_0 &&
        (cmb_kind_has(kind, CMB_COUNTED) || (w->exporter->built && unit->description)))
        describe(w, unit, entity);
    if (w->tagged)
        tag_wires(w, unit, entity);
    restore_leftovers(entity, unit->extra);
    for (size_t end = w->first_end[number]; end--; end = w->next_end[end])
        add_old_wire(w, entity, &w->circuit->links.items[end / 2], end % 2);
    return entity;
}

static json_t *header_to_json(const writer *w)
{
    json_t *header = json_pack("{sssI}", "item", "blueprint", "version", (json_int_t)w->exporter->game);

    set_text(header, "label", w->circuit->name);
    set_text(header, "description", w->circuit->description);
    restore_leftovers(header, w->circuit->extra);
    json_object_update_missing_new(header, json_pack("{s[{s{ssss}si}]}", "icons", "signal", "type", "item",
                                                     "name", cmb_kind_prototype(CMB_DECIDER), "index", 1));
    return header;
}

static void put_wires(cmb_text *out, const cmb_circuit *circuit)
{
    cmb_text_put(out, ",\n\"wires\":[");
    CMB_EACH (const cmb_link, link, circuit->links)
        cmb_text_printf(out, "%s\n[%" PRIu32 ",%d,%" PRIu32 ",%d]", link == circuit->links.items ? "" : ",",
                        circuit->units.items[link->unit[0]].id, link->connector[0],
                        circuit->units.items[link->unit[1]].id, link->connector[1]);
    cmb_text_putc(out, ']');
}

void cmb_blueprint_put_json(cmb_text *out, const cmb_exporter *exporter)
{
    writer w = {exporter, exporter->whole, .era = cmb_era_of(exporter->game)};

    chain_link_ends(&w);
    if (cmb_exports_own_wires(exporter))
        w.tagged = cmb_alloc(w.circuit->wires.count, sizeof *w.tagged);
    cmb_text_put(out, "{\"blueprint\":");
    cmb_json_put(out, header_to_json(&w), JSON_COMPACT);
    out->count--; /* the header stays open */
    for (size_t unit = 0; unit < w.circuit->units.count; unit++) {
        cmb_text_put(out, unit ? ",\n" : ",\n\"entities\":[\n");
        cmb_json_put(out, entity_to_json(&w, unit), JSON_COMPACT);
    }
    if (w.circuit->units.count)
        cmb_text_putc(out, ']');
    if (w.era == CMB_ERA_2_0 && w.circuit->links.count)
        put_wires(out, w.circuit);
    cmb_text_put(out, "}}\n");
    free(w.first_end);
    free(w.next_end);
    free(w.tagged);
}

void cmb_blueprint_encode(cmb_text *out, const cmb_text *json)
{
    uLongf size = compressBound(json->count);
    Bytef *packed = cmb_alloc(size, 1);
    int status = compress2(packed, &size, (const Bytef *)json->items, json->count, Z_BEST_COMPRESSION);

    if (status == Z_OK) {
        cmb_text_putc(out, '0');
        cmb_base64_encode(out, packed, size);
        cmb_text_putc(out, '\n');
    }
    free(packed);
    if (status != Z_OK)
        cmb_out_of_memory();
}
