/* Finding entities by place. Only the tile is indexed: a search works out which copies of it the area
 * meets, and looks the area up in each. */
#include <inttypes.h>
#include <math.h>

#include "base/limits.h"
#include "circuit/entity_facts.h"
#include "console/natives.h"

#define BAND_HEIGHT 4.0
/* The game keeps positions in steps of 1/256 of a tile. This only absorbs rounding, so that boxes touch. */
#define SLACK 1e-6

typedef struct box {
    double left, top, right, bottom;
} box;

typedef struct placed_entity {
    double band; /* the row of BAND_HEIGHT tiles that holds the centre */
    cmb_point centre, half;
    uint32_t unit, id;
    const char *type;
    struct placed_entity *next_alike; /* of the same name and type */
    uint64_t judged_in;               /* the search that `wanted` belongs to */
    bool wanted;
} placed_entity;

struct cmb_entity_search {
    CMB_LIST(placed_entity) entries; /* by band, then by x, with unplaced units last */
    CMB_LIST(placed_entity *) sorts; /* an entry of each name and type */
    size_t placed;
    box centres;
    cmb_point largest_half;
    uint64_t searches;
    CMB_LIST(placed_entity *) hits; /* in the tile at hand */
};

/* The arguments of native.find(). */
enum { LEFT = 1, TOP, RIGHT, BOTTOM, RADIUS, NAMES, TYPES, DIRECTION, INVERT, LIMIT, METATABLE, RESULTS };

typedef struct query {
    cmb_lua_call *call;
    const cmb_world *world;
    const cmb_entities *entities;
    cmb_entity_search *search;
    bool everywhere;
    box area;
    double radius; /* or negative */
    int64_t found, limit;
} query;

static int compare_entries(const void *left, const void *right)
{
    const placed_entity *a = left, *b = right;

    if (a->band != b->band)
        return a->band < b->band ? -1 : 1;
    return (a->centre.x > b->centre.x) - (a->centre.x < b->centre.x);
}

static void link_alike(cmb_entity_search *search, const cmb_circuit *circuit)
{
    cmb_index sorts = {0};
    cmb_text key = {0};

    CMB_EACH (placed_entity, it, search->entries) {
        cmb_text_clear(&key);
        cmb_text_printf(&key, "%s/%s", it->type, circuit->units.items[it->unit].prototype);
        uint32_t sort = cmb_index_add(&sorts, key.items, key.count);

        if (sort == search->sorts.count)
            CMB_PUSH(search->sorts, NULL);
        it->next_alike = search->sorts.items[sort];
        search->sorts.items[sort] = it;
    }
    cmb_text_free(&key);
    cmb_index_free(&sorts);
}

static void index_tile(cmb_entity_search *search, const cmb_circuit *circuit)
{
    box *all = &search->centres;

    *all = (box){INFINITY, INFINITY, -INFINITY, -INFINITY};
    CMB_RESERVE(search->entries, circuit->units.count + 1);
    for (uint32_t i = 0; i < circuit->units.count; i++) {
        const cmb_unit *unit = &circuit->units.items[i];
        cmb_entity_facts facts = cmb_unit_facts(circuit, unit);
        cmb_point at = unit->position;

        CMB_PUSH(search->entries, (placed_entity){unit->placed ? floor(at.y / BAND_HEIGHT) : INFINITY, at,
                                                  facts.collision, i, unit->id, facts.type, NULL, 0, false});
        if (!unit->placed)
            continue;
        search->placed++;
        *all = (box){fmin(all->left, at.x), fmin(all->top, at.y), fmax(all->right, at.x),
                     fmax(all->bottom, at.y)};
        search->largest_half.x = fmax(search->largest_half.x, facts.collision.x);
        search->largest_half.y = fmax(search->largest_half.y, facts.collision.y);
    }
    qsort(search->entries.items, search->entries.count, sizeof(placed_entity), compare_entries);
    link_alike(search, circuit);
}

void cmb_entity_search_free(cmb_entity_search *search)
{
    if (!search)
        return;
    free(search->entries.items);
    free(search->sorts.items);
    free(search->hits.items);
    free(search);
}

/* The first placed entry that is not before that band and x. */
static size_t seek(const cmb_entity_search *search, double band, double x)
{
    const placed_entity key = {.band = band, .centre.x = x};
    size_t low = 0, high = search->placed;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (compare_entries(&search->entries.items[middle], &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool set_allows(lua_State *L, int set, const char *name)
{
    if (!lua_istable(L, set))
        return true;
    bool found = cmb_lua_raw_field(L, set, name) != LUA_TNIL;
    lua_pop(L, 1);
    return found;
}

static bool is_of_named_sort(const query *self, const placed_entity *candidate)
{
    return set_allows(self->call->L, NAMES, self->world->circuit->units.items[candidate->unit].prototype) &&
           set_allows(self->call->L, TYPES, candidate->type);
}

static bool is_wanted(const query *self, placed_entity *candidate)
{
    if (candidate->judged_in == self->search->searches)
        return candidate->wanted;
    lua_State *L = self->call->L;
    const cmb_unit *unit = &self->world->circuit->units.items[candidate->unit];
    bool matches = is_of_named_sort(self, candidate);

    if (lua_istable(L, DIRECTION)) {
        matches &= lua_rawgeti(L, DIRECTION, unit->direction) != LUA_TNIL;
        lua_pop(L, 1);
    }
    candidate->judged_in = self->search->searches;
    return candidate->wanted = matches != (lua_toboolean(L, INVERT) != 0);
}

static bool is_inside(const query *self, box area, const placed_entity *candidate)
{
    cmb_point at = candidate->centre, half = candidate->half;

    if (self->radius >= 0)
        return hypot(at.x - (area.left + area.right) / 2, at.y - (area.top + area.bottom) / 2) <=
               self->radius + SLACK;
    return at.x + half.x + SLACK >= area.left && at.x - half.x - SLACK <= area.right &&
           at.y + half.y + SLACK >= area.top && at.y - half.y - SLACK <= area.bottom;
}

/* Where the centres of the entities that meet the area can be. */
static box reach_of(const cmb_entity_search *search, box area)
{
    cmb_point half = {search->largest_half.x + SLACK, search->largest_half.y + SLACK};

    return (box){area.left - half.x, area.top - half.y, area.right + half.x, area.bottom + half.y};
}

static void collect_in_area(const query *self, box area)
{
    cmb_entity_search *search = self->search;
    box reach = reach_of(search, area);
    size_t at = seek(search, floor(reach.top / BAND_HEIGHT), reach.left);

    while (at < search->placed && search->entries.items[at].band <= floor(reach.bottom / BAND_HEIGHT)) {
        placed_entity *candidate = &search->entries.items[at];

        if (candidate->centre.x < reach.left) {
            at = seek(search, candidate->band, reach.left);
        } else if (candidate->centre.x > reach.right) {
            at = seek(search, candidate->band + 1, reach.left);
        } else {
            if (is_inside(self, area, candidate) && is_wanted(self, candidate))
                CMB_PUSH(search->hits, candidate);
            at++;
        }
    }
}

static void collect_everywhere(const query *self)
{
    CMB_EACH (placed_entity *, sort, self->search->sorts) {
        if (!lua_toboolean(self->call->L, INVERT) && !is_of_named_sort(self, *sort))
            continue;
        for (placed_entity *candidate = *sort; candidate; candidate = candidate->next_alike) {
            if (is_wanted(self, candidate))
                CMB_PUSH(self->search->hits, candidate);
        }
    }
}

static int compare_ids(const void *left, const void *right)
{
    uint32_t a = (*(placed_entity *const *)left)->id, b = (*(placed_entity *const *)right)->id;

    return (a > b) - (a < b);
}

static void collect(const query *self, int64_t x, int64_t y)
{
    cmb_entity_search *search = self->search;
    cmb_point pitch = self->world->circuit->pitch, origin = self->world->origin;
    double dx = origin.x + (double)x * pitch.x, dy = origin.y + (double)y * pitch.y;

    search->hits.count = 0;
    if (self->everywhere) {
        collect_everywhere(self);
    } else {
        collect_in_area(self, (box){self->area.left - dx, self->area.top - dy, self->area.right - dx,
                                    self->area.bottom - dy});
    }
    if (search->hits.count > 1)
        qsort(search->hits.items, search->hits.count, sizeof(placed_entity *), compare_ids);
}

static void report_hits(query *self, int64_t x, int64_t y)
{
    lua_State *L = self->call->L;

    for (size_t i = 0; i < self->search->hits.count && self->found < self->limit; i++) {
        cmb_site site = {self->search->hits.items[i]->unit, x, y};
        const int64_t fields[] = {site.unit, x, y};

        if (!cmb_entities_exists(self->entities, site))
            continue;
        self->found++;
        if (!lua_istable(L, METATABLE))
            continue;
        lua_createtable(L, CMB_COUNT(fields), 0);
        for (int field = 0; field < (int)CMB_COUNT(fields); field++) {
            lua_pushinteger(L, fields[field]);
            lua_rawseti(L, -2, field + 1);
        }
        lua_pushvalue(L, METATABLE);
        lua_setmetatable(L, -2);
        lua_rawseti(L, RESULTS, self->found);
    }
}

/* Narrows the copies along one axis to those whose offset lies from `low` to `high`. */
static void narrow(int64_t *first, int64_t *count, double low, double high, double pitch)
{
    if (pitch <= 0)
        return;
    double from = fmax(ceil(low / pitch), (double)*first),
           to = fmin(floor(high / pitch), (double)(*first + *count - 1));

    *count = from <= to ? (int64_t)(to - from) + 1 : 0;
    *first = from <= to ? (int64_t)from : 0;
}

static cmb_rect tiles_to_search(const query *self)
{
    const cmb_world *world = self->world;
    bool open = world->grid.edge == CMB_EDGE_OPEN;
    cmb_rect tiles = open ? cmb_rect_grow((cmb_rect){0}, CMB_LIMIT_GRID_SIDE) : cmb_grid_rect(world->grid);

    if (self->everywhere && open)
        cmb_lua_fail(self->call, "an open board has no end, so a search needs an area");
    if (self->everywhere)
        return tiles;
    if (!self->search->placed && self->search->entries.count &&
        !((cmb_console *)self->call->context)->has_built) {
        cmb_fail(&self->call->diags, "this circuit's units have no positions to search by");
        cmb_lua_check(self->call,
                      cmb_hint(&self->call->diags, "combsim.find_unit(name, x, y) finds one by its cell"));
    }
    box reach = reach_of(self->search, self->area), centres = self->search->centres;
    narrow(&tiles.x, &tiles.width, reach.left - world->origin.x - centres.right,
           reach.right - world->origin.x - centres.left, world->circuit->pitch.x);
    narrow(&tiles.y, &tiles.height, reach.top - world->origin.y - centres.bottom,
           reach.bottom - world->origin.y - centres.top, world->circuit->pitch.y);
    return tiles;
}

static query read_query(cmb_lua_call *call)
{
    cmb_console *console = call->context;
    query self = {call, &console->sim->world, cmb_console_entities(console), .radius = -1,
                  .limit = INT64_MAX};

    if (!console->search) {
        console->search = cmb_alloc(1, sizeof *console->search);
        index_tile(console->search, self.world->circuit);
    }
    self.search = console->search;
    self.search->searches++;
    self.everywhere = lua_isnil(call->L, LEFT);
    if (!self.everywhere)
        self.area = (box){cmb_lua_number(call, LEFT, "x"), cmb_lua_number(call, TOP, "y"),
                          cmb_lua_number(call, RIGHT, "x"), cmb_lua_number(call, BOTTOM, "y")};
    if (!lua_isnil(call->L, RADIUS))
        self.radius = fabs(cmb_lua_number(call, RADIUS, "the radius"));
    if (!lua_isnil(call->L, LIMIT))
        self.limit = cmb_lua_integer(call, LIMIT, "the limit", 0, INT64_MAX);
    return self;
}

static void add_to_tally(cmb_entity_search_tally *tally, const query *self)
{
    box area = self->area;

    tally->count++;
    tally->any_found |= self->found > 0 || self->limit == 0;
    if (self->everywhere)
        return;
    if (tally->has_area)
        area = (box){fmin(area.left, tally->least.x), fmin(area.top, tally->least.y),
                     fmax(area.right, tally->most.x), fmax(area.bottom, tally->most.y)};
    tally->least = (cmb_point){area.left, area.top};
    tally->most = (cmb_point){area.right, area.bottom};
    tally->has_area = true;
}

void cmb_entity_search_warn(const cmb_console *console, const char *who, cmb_diags *diags)
{
    const cmb_entity_search_tally *tally = &console->searches;
    const cmb_world *world = &console->sim->world;
    cmb_point pitch = world->circuit->pitch, origin = world->origin;

    if (tally->count == 1)
        cmb_warn(diags, "%s: its one search found nothing", who);
    else
        cmb_warn(diags, "%s: all %" PRId64 " searches found nothing", who, tally->count);
    if (!tally->has_area || !console->search || !console->search->placed) {
        cmb_hint(
            diags,
            "'combsim check' lists the entities' names; their place, which --origin sets, played no part");
        return;
    }
    box at = console->search->centres;

    cmb_hint(diags,
             "it looked from (%.10g, %.10g) to (%.10g, %.10g), and %s from (%.10g, %.10g) to (%.10g, %.10g). "
             "--origin X,Y says where the circuit's (0, 0) was in the game",
             tally->least.x, tally->least.y, tally->most.x, tally->most.y,
             world->grid.edge == CMB_EDGE_OPEN ? "the first cell lies" : "the entities lie",
             origin.x + at.left, origin.y + at.top,
             origin.x + at.right + pitch.x * (double)CMB_MAX(world->grid.width - 1, 0),
             origin.y + at.bottom + pitch.y * (double)CMB_MAX(world->grid.height - 1, 0));
}

static int native_find(cmb_lua_call *call)
{
    lua_settop(call->L, RESULTS - 1);
    lua_newtable(call->L);
    query self = read_query(call);
    cmb_rect tiles = tiles_to_search(&self);

    if (self.everywhere)
        collect(&self, 0, 0);
    if (self.everywhere && !self.search->hits.count)
        tiles.height = 0;
    for (int64_t y = tiles.y; y < tiles.y + tiles.height && self.found < self.limit; y++) {
        for (int64_t x = tiles.x; x < tiles.x + tiles.width && self.found < self.limit; x++) {
            cmb_sandbox_poll(call->L);
            if (!self.everywhere)
                collect(&self, x, y);
            report_hits(&self, x, y);
        }
    }
    add_to_tally(&((cmb_console *)call->context)->searches, &self);
    lua_pushinteger(call->L, self.found);
    return 2;
}

const cmb_lua_function cmb_console_search_natives[] = {{"find", native_find}, {0}};
