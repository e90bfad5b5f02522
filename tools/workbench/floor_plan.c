#include "workbench/floor_plan.h"

#include <math.h>

#include "circuit/entity_facts.h"
#include "circuit/readings.h"
#include "circuit/rewiring.h"

enum { MOST_DRAWN = 300000, MOST_OUTLINED = 25000, MOST_LINKED = 4000, DARK_LAMP = 0x252A36 };

static cmb_rect footprint_of(const cmb_circuit *circuit, const cmb_unit *unit)
{
    cmb_entity_facts facts = cmb_unit_facts(circuit, unit);

    return (cmb_rect){(int64_t)floor(unit->position.x - (facts.width - 1) / 2.0),
                      (int64_t)floor(unit->position.y - (facts.height - 1) / 2.0), facts.width, facts.height};
}

static bool is_entity(const cmb_unit *unit)
{
    return !unit->imagined && !cmb_unit_is_reading(unit) && !cmb_unit_is_destroyed(unit);
}

static void place_units(wb_floor_plan *plan, const cmb_circuit *circuit)
{
    int64_t across = (int64_t)ceil(sqrt(2.0 * (double)circuit->units.count)), loose = 0;

    CMB_EACH (const cmb_unit, unit, circuit->units) {
        cmb_rect footprint = footprint_of(circuit, unit);

        CMB_PUSH(plan->footprints, footprint);
        if (unit->placed)
            plan->bounds = cmb_rect_union(plan->bounds, footprint);
    }
    cmb_rect placed = plan->bounds;

    for (size_t i = 0; i < circuit->units.count; i++) {
        if (circuit->units.items[i].placed || !is_entity(&circuit->units.items[i]))
            continue;
        plan->footprints.items[i] =
            (cmb_rect){placed.x + loose % across * 2, placed.y + placed.height + 1 + loose / across * 3, 1,
                       cmb_kind_is_combinator(circuit->units.items[i].settings->kind) ? 2 : 1};
        plan->bounds = cmb_rect_union(plan->bounds, plan->footprints.items[i]);
        loose++;
    }
    CMB_EACH (cmb_rect, footprint, plan->footprints) {
        footprint->x -= plan->bounds.x;
        footprint->y -= plan->bounds.y;
    }
    plan->bounds = (cmb_rect){0, 0, CMB_MAX(plan->bounds.width, 1), CMB_MAX(plan->bounds.height, 1)};
    bool has_pitch = circuit->pitch.x >= 1 && circuit->pitch.y >= 1 && loose == 0;

    plan->pitch_x = has_pitch ? llround(circuit->pitch.x) : plan->bounds.width + 2;
    plan->pitch_y = has_pitch ? llround(circuit->pitch.y) : plan->bounds.height + 2;
}

void wb_floor_plan_update(wb_floor_plan *plan, cmb_sim *sim)
{
    const cmb_circuit *circuit = sim->world.circuit;

    if (plan->sim == sim && plan->footprints.count == circuit->units.count)
        return;
    wb_floor_plan_free(plan);
    plan->sim = sim;
    place_units(plan, circuit);
    plan->lamps = (cmb_sampler){.sim = sim,
                                .subject = CMB_SUBJECT_LAMPS,
                                .lamps = {.pitch_x = plan->pitch_x, .pitch_y = plan->pitch_y}};
    cmb_palette_choose(&plan->lamps.palette, NULL, NULL, NULL);
    plan->lamps.palette.states[0] = DARK_LAMP;
    for (uint32_t i = 0; i < circuit->units.count; i++) {
        if (circuit->units.items[i].settings->kind == CMB_LAMP)
            CMB_PUSH(plan->lamps.lamps.spots,
                     (cmb_lamp_spot){i, plan->footprints.items[i].x, plan->footprints.items[i].y});
    }
}

void wb_floor_plan_free(wb_floor_plan *plan)
{
    free(plan->footprints.items);
    cmb_sampler_free(&plan->lamps);
    *plan = (wb_floor_plan){0};
}

cmb_rect wb_floor_plan_footprint(const wb_floor_plan *plan, cmb_site site)
{
    cmb_rect footprint = plan->footprints.items[site.unit];

    footprint.x += site.x * plan->pitch_x;
    footprint.y += site.y * plan->pitch_y;
    return footprint;
}

static cmb_rect all_copies(const wb_floor_plan *plan)
{
    cmb_grid grid = plan->sim->world.grid;

    return (cmb_rect){0, 0, CMB_MAX(grid.width, 1), CMB_MAX(grid.height, 1)};
}

cmb_rect wb_floor_plan_extent(const wb_floor_plan *plan)
{
    int64_t side = CMB_MAX((int64_t)sqrt(MOST_DRAWN / 4.0 / (double)(plan->footprints.count + 1)), 1);
    cmb_rect all = all_copies(plan);
    int64_t across = CMB_MIN(all.width, side), down = CMB_MIN(all.height, side);

    return (cmb_rect){(all.width - across) / 2 * plan->pitch_x, (all.height - down) / 2 * plan->pitch_y,
                      plan->bounds.width + (across - 1) * plan->pitch_x,
                      plan->bounds.height + (down - 1) * plan->pitch_y};
}

static int64_t divide_down(int64_t dividend, int64_t divisor)
{
    return (dividend - cmb_wrap(dividend, divisor)) / divisor;
}

/* The copies in which this part of the first one meets the area. */
static cmb_rect copies_in(const wb_floor_plan *plan, cmb_rect part, cmb_rect area)
{
    int64_t left = divide_down(area.x - part.x - part.width, plan->pitch_x) + 1;
    int64_t top = divide_down(area.y - part.y - part.height, plan->pitch_y) + 1;
    int64_t right = divide_down(area.x + area.width - 1 - part.x, plan->pitch_x) + 1;
    int64_t bottom = divide_down(area.y + area.height - 1 - part.y, plan->pitch_y) + 1;

    return cmb_rect_intersect((cmb_rect){left, top, right - left, bottom - top}, all_copies(plan));
}

typedef CMB_LIST(cmb_site) site_list;

/* False if there are more than `most`. */
static bool find_sites(const wb_floor_plan *plan, cmb_rect area, size_t most, site_list *sites)
{
    for (uint32_t unit = 0; unit < plan->footprints.count; unit++) {
        cmb_rect copies = copies_in(plan, plan->footprints.items[unit], area);

        if (!is_entity(&plan->sim->world.circuit->units.items[unit]))
            continue;
        if (sites->count + (size_t)(copies.width * copies.height) > most)
            return false;
        for (int64_t i = 0; i < copies.width * copies.height; i++) {
            cmb_site site = {unit, copies.x + i % copies.width, copies.y + i / copies.width};

            if (cmb_world_has(&plan->sim->world, site))
                CMB_PUSH(*sites, site);
        }
    }
    return true;
}

static void paint(cmb_frame *frame, cmb_rect area, int64_t shrink, cmb_rect footprint, uint32_t color)
{
    cmb_rect part = cmb_rect_intersect(footprint, area);

    for (int64_t y = part.y - area.y; y < part.y - area.y + part.height; y++) {
        for (int64_t x = part.x - area.x; x < part.x - area.x + part.width; x++)
            frame->pixels.items[y / shrink * frame->width + x / shrink] = color;
    }
}

bool wb_floor_plan_read(const wb_floor_plan *plan, cmb_rect area, int64_t shrink, cmb_frame *frame)
{
    cmb_sampler lamps = plan->lamps;
    site_list sites = {0};
    cmb_set output = {0};
    bool drawn = find_sites(plan, area, MOST_DRAWN, &sites);

    if (!drawn)
        sites.count = lamps.lamps.spots.count = 0;
    cmb_sampler_read(&lamps, area, shrink, frame);
    CMB_EACH (const cmb_site, site, sites) {
        const cmb_unit *unit = &plan->sim->world.circuit->units.items[site->unit];
        cmb_kind kind = unit->settings->kind == CMB_MACHINE && !cmb_unit_has_input(unit)
                            ? CMB_OTHER
                            : unit->settings->kind;

        if (kind == CMB_LAMP)
            continue;
        cmb_sim_output(plan->sim, *site, &output);
        bool is_bright =
            kind == CMB_MACHINE ? cmb_sim_shown(plan->sim, *site) : output.count && cmb_unit_is_wired(unit);

        paint(frame, area, shrink, wb_floor_plan_footprint(plan, *site),
              cmb_color_mix(lamps.palette.floor, cmb_kinds[kind].on_screen, is_bright ? 8 : 3, 8));
    }
    cmb_set_free(&output);
    free(sites.items);
    return drawn;
}

static const char *symbol_of(const cmb_settings *settings)
{
    if (settings->kind == CMB_ARITHMETIC)
        return cmb_op_name(settings->arithmetic.op);
    if (settings->kind == CMB_DECIDER && settings->decider.conditions.count == 1)
        return cmb_comparator_game_name(settings->decider.conditions.items->comparator);
    return cmb_kinds[settings->kind].symbol;
}

/* A connector lies off the middle, towards a combinator's input or output, and red and green side by side. */
static void put_connector(json_t *out, const wb_floor_plan *plan, cmb_site site, int connector)
{
    static const cmb_point headings[] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
    const cmb_unit *unit = &plan->sim->world.circuit->units.items[site.unit];
    cmb_point ahead = headings[unit->direction / 4 % 4];
    cmb_rect box = wb_floor_plan_footprint(plan, site);
    double along = !cmb_kind_is_combinator(unit->settings->kind) ? 0 : connector > 2 ? 0.7 : -0.7;
    double aside = connector % 2 ? -0.2 : 0.2;

    json_array_append_new(
        out, json_real((double)box.x + (double)box.width / 2 + along * ahead.x - aside * ahead.y));
    json_array_append_new(
        out, json_real((double)box.y + (double)box.height / 2 + along * ahead.y + aside * ahead.x));
}

static void put_links(json_t *out, const wb_floor_plan *plan, cmb_rect area)
{
    CMB_EACH (const cmb_link, link, plan->sim->world.circuit->links) {
        cmb_rect ends =
            cmb_rect_union(plan->footprints.items[link->unit[0]], plan->footprints.items[link->unit[1]]);
        cmb_rect copies =
            link->connector[0] <= 4 && !link->dropped ? copies_in(plan, ends, area) : (cmb_rect){0};

        for (int64_t i = 0; i < copies.width * copies.height && json_array_size(out) < MOST_OUTLINED; i++) {
            json_t *line = json_array();

            for (int end = 0; end < 2; end++)
                put_connector(
                    line, plan,
                    (cmb_site){link->unit[end], copies.x + i % copies.width, copies.y + i / copies.width},
                    link->connector[end]);
            json_array_append_new(line, json_string(link->connector[0] % 2 ? "red" : "green"));
            json_array_append_new(out, line);
        }
    }
}

json_t *wb_floor_plan_outlines(const wb_floor_plan *plan, cmb_rect area)
{
    site_list sites = {0};

    if (!find_sites(plan, area, MOST_OUTLINED, &sites)) {
        free(sites.items);
        return json_null();
    }
    json_t *boxes = json_array(), *links = json_array();

    CMB_EACH (const cmb_site, site, sites) {
        cmb_rect box = wb_floor_plan_footprint(plan, *site);

        json_array_append_new(boxes, json_pack("[IIiis]", (json_int_t)box.x, (json_int_t)box.y,
                                               (int)box.width, (int)box.height,
                                               symbol_of(cmb_world_settings(&plan->sim->world, *site))));
    }
    if (sites.count <= MOST_LINKED)
        put_links(links, plan, area);
    free(sites.items);
    return json_pack("{soso}", "boxes", boxes, "links", links);
}

bool wb_floor_plan_find(const wb_floor_plan *plan, int64_t x, int64_t y, cmb_site *site)
{
    site_list sites = {0};

    find_sites(plan, (cmb_rect){x, y, 1, 1}, MOST_OUTLINED, &sites);
    if (sites.count)
        *site = sites.items[0];
    free(sites.items);
    return sites.count > 0;
}
