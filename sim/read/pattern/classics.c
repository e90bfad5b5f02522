/* Well-known patterns of Conway's Life, by name. They name no rule, so that any cell may try them. */
#include <ctype.h>
#include <string.h>

#include "read/pattern.h"

#define GOSPER_GUN \
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"

const cmb_classic cmb_classics[] = {
    {"block", "2o$2o!"},
    {"beehive", "b2o$o2bo$b2o!"},
    {"blinker", "3o!"},
    {"toad", "b3o$3o!"},
    {"beacon", "2o$2o$2b2o$2b2o!"},
    {"pulsar", "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$"
               "2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!"},
    {"pentadecathlon", "2bo4bo$2ob4ob2o$2bo4bo!"},
    {"glider", "bo$2bo$3o!"},
    {"lwss", "bo2bo$o$o3bo$4o!"},
    {"r-pentomino", "b2o$2o$bo!"},
    {"diehard", "6bo$2o$bo3b3o!"},
    {"acorn", "bo$3bo$2o2b3o!"},
    {"glider-gun", GOSPER_GUN},
    {NULL, NULL},
};

static const struct {
    const char *other, *name;
} other_names[] = {
    {"gun", "glider-gun"},
    {"gosper", "glider-gun"},
    {"gosper-gun", "glider-gun"},
    {"gosper-glider-gun", "glider-gun"},
    {"lightweight-spaceship", "lwss"},
};

static bool same_name(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, " -_");
        b += strspn(b, " -_");
        if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return *a == *b;
    }
}

const cmb_classic *cmb_classic_find(const char *name)
{
    for (size_t i = 0; i < CMB_COUNT(other_names); i++) {
        if (same_name(name, other_names[i].other))
            name = other_names[i].name;
    }
    for (const cmb_classic *classic = cmb_classics; classic->name; classic++) {
        if (same_name(name, classic->name))
            return classic;
    }
    return NULL;
}
