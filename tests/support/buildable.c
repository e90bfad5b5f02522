#include "support/buildable.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

#include "support/support.h"

typedef struct thing {
    const char *name;
    double x, y, width, height, reach, supply;
    size_t network; /* of copper: another pole that it is joined to, or itself */
} thing;

enum { TAKEN = 1, POWERED = 2 };

typedef struct site {
    const char *what;
    thing *things; /* by entity number; the gaps have no name */
    size_t count;
    double left, top;
    size_t columns;
    unsigned char *tiles;
} site;

static thing read_thing(json_t *entity, bool old)
{
    json_t *position = json_object_get(entity, "position");
    json_int_t direction = json_integer_value(json_object_get(entity, "direction")) * (old ? 2 : 1);
    thing t = {json_string_value(json_object_get(entity, "name")),
               json_number_value(json_object_get(position, "x")),
               json_number_value(json_object_get(position, "y")),
               1,
               1,
               .reach = 9};

    if (strstr(t.name, "-combinator") && strcmp(t.name, "constant-combinator") != 0)
        *(direction % 8 ? &t.width : &t.height) = 2;
    if (strcmp(t.name, "medium-electric-pole") == 0)
        t.supply = 7;
    if (strcmp(t.name, "small-electric-pole") == 0)
        t.supply = 5, t.reach = 7.5;
    if (strcmp(t.name, "substation") == 0)
        t.supply = t.reach = 18, t.width = t.height = 2;
    return t;
}

static size_t number_of(json_t *entity)
{
    return (size_t)json_integer_value(json_object_get(entity, "entity_number"));
}

static size_t network_of(thing *things, size_t pole)
{
    while (things[pole].network != pole)
        pole = things[pole].network = things[things[pole].network].network;
    return pole;
}

static void check_wire(site *s, size_t from, json_t *to, bool copper)
{
    size_t other = (size_t)json_integer_value(to);

    assert_true(from < s->count && other < s->count && s->things[from].name && s->things[other].name);
    thing *a = &s->things[from], *b = &s->things[other];

    if (hypot(a->x - b->x, a->y - b->y) > fmin(a->reach, b->reach))
        fail_msg("%s: the wire from #%zu to #%zu is too long", s->what, from, other);
    if (!copper)
        return;
    assert_true(a->supply && b->supply);
    size_t first = network_of(s->things, from), second = network_of(s->things, other);

    s->things[first].network = second;
}

static void check_old_wires(site *s, json_t *entity)
{
    json_t *neighbours = json_object_get(entity, "neighbours"), *side, *targets;
    const char *key, *color;

    assert_in_range(json_array_size(neighbours), 0, 5);
    for (size_t i = 0; i < json_array_size(neighbours); i++)
        check_wire(s, number_of(entity), json_array_get(neighbours, i), true);
    json_object_foreach (json_object_get(entity, "connections"), key, side) {
        json_object_foreach (side, color, targets) {
            for (size_t i = 0; i < json_array_size(targets); i++)
                check_wire(s, number_of(entity), json_object_get(json_array_get(targets, i), "entity_id"),
                           false);
        }
    }
}

/* Adds a mark to the tiles of a box around the thing, and gives the marks that they had. */
static unsigned mark_box(site *s, const thing *t, double width, double height, unsigned char mark)
{
    double left = t->x - width / 2 - s->left, top = t->y - height / 2 - s->top;
    unsigned before = 0;

    if (left != floor(left) || top != floor(top))
        fail_msg("%s: the %s at %g, %g is off the grid", s->what, t->name, t->x, t->y);
    for (size_t y = (size_t)top; y < (size_t)(top + height); y++) {
        for (size_t x = (size_t)left; x < (size_t)(left + width); x++) {
            before |= s->tiles[y * s->columns + x];
            s->tiles[y * s->columns + x] |= mark;
        }
    }
    return before;
}

static void check_ground(site *s)
{
    double right = 0, bottom = 0;
    size_t first_pole = 0;

    for (const thing *t = s->things; t < s->things + s->count; t++) {
        s->left = fmin(s->left, floor(t->x) - 20), s->top = fmin(s->top, floor(t->y) - 20);
        right = fmax(right, t->x + 20), bottom = fmax(bottom, t->y + 20);
    }
    s->columns = (size_t)(right - s->left);
    s->tiles = calloc(s->columns, (size_t)(bottom - s->top));
    for (size_t i = 0; i < s->count; i++) {
        if (!s->things[i].supply)
            continue;
        mark_box(s, &s->things[i], s->things[i].supply, s->things[i].supply, POWERED);
        first_pole = first_pole ? first_pole : i;
        if (network_of(s->things, i) != network_of(s->things, first_pole))
            fail_msg("%s: poles #%zu and #%zu are not joined", s->what, first_pole, i);
    }
    for (const thing *t = s->things; t < s->things + s->count; t++) {
        unsigned marks = t->name ? mark_box(s, t, t->width, t->height, TAKEN) : POWERED;

        if (marks != POWERED)
            fail_msg("%s: the %s at %g, %g %s", s->what, t->name, t->x, t->y,
                     marks & TAKEN ? "overlaps" : "has no power");
    }
    free(s->tiles);
}

void expect_buildable(const char *json, const char *what)
{
    json_t *root = json_loads(json, JSON_REJECT_DUPLICATES, NULL),
           *blueprint = json_object_get(root, "blueprint");
    json_t *entities = json_object_get(blueprint, "entities"), *item;
    bool old = json_integer_value(json_object_get(blueprint, "version")) >> 48 < 2;
    site s = {.what = what, .count = 1};
    size_t i;

    assert_non_null(blueprint);
    json_array_foreach (entities, i, item)
        s.count = CMB_MAX(s.count, number_of(item) + 1);
    s.things = calloc(s.count, sizeof *s.things);
    json_array_foreach (entities, i, item) {
        assert_null(s.things[number_of(item)].name);
        s.things[number_of(item)] = read_thing(item, old);
        s.things[number_of(item)].network = number_of(item);
    }
    json_array_foreach (entities, i, item)
        check_old_wires(&s, item);
    json_array_foreach (json_object_get(blueprint, "wires"), i, item) {
        assert_false(old);
        check_wire(&s, (size_t)json_integer_value(json_array_get(item, 0)), json_array_get(item, 2),
                   json_integer_value(json_array_get(item, 1)) == 5);
    }
    check_ground(&s);
    free(s.things);
    json_decref(root);
}
