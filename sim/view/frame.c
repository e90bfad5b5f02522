/* Boards and lamps as pixels. */
#include "view/frame.h"

#include <math.h>

#include "circuit/evaluate.h"
#include "run/cells.h"

enum {
    OPEN_MARGIN = 16,
    STRIP_CELLS = 1 << 20,  /* read at a time */
    SPARSE_CELLS = 1 << 24, /* of an open board; a larger area is read as a tree */
};

/* What has fallen in one pixel of a shrunken frame. */
typedef struct tally {
    double count, lead;
    bool has_ant;
} tally;

typedef struct canvas {
    const cmb_palette *palette;
    cmb_rect area;
    int64_t shrink;
    cmb_frame *frame;
    tally *tallies; /* NULL unless shrunken */
} canvas;

void cmb_frame_free(cmb_frame *frame)
{
    free(frame->pixels.items);
    *frame = (cmb_frame){0};
}

uint32_t cmb_frame_shade(uint32_t ground, uint32_t color, int level)
{
    return cmb_color_mix(ground, color, level + 2, CMB_FRAME_SHADES + 2);
}

static size_t pixel_at(const canvas *c, int64_t x, int64_t y)
{
    return (size_t)((y - c->area.y) / c->shrink * c->frame->width + (x - c->area.x) / c->shrink);
}

/* A shrunken pixel takes the majority's colour, found by letting unlike colours cancel out. */
static void plot_many(canvas *c, size_t at, uint32_t color, bool is_ant, double count)
{
    uint32_t *pixel = &c->frame->pixels.items[at];

    if (!c->tallies) {
        *pixel = color;
        return;
    }
    tally *votes = &c->tallies[at];

    votes->count += count;
    votes->has_ant |= is_ant;
    votes->lead += *pixel == color ? count : -count;
    if (votes->lead < 0) {
        *pixel = color;
        votes->lead = -votes->lead;
    }
}

static void plot(canvas *c, size_t at, uint32_t color, bool is_ant)
{
    plot_many(c, at, color, is_ant, 1);
}

static void shade_pixels(canvas *c)
{
    for (size_t i = 0; i < c->frame->pixels.count; i++) {
        uint32_t *pixel = &c->frame->pixels.items[i];
        double fullness = CMB_MIN(c->tallies[i].count / ((double)c->shrink * (double)c->shrink), 1);

        if (c->tallies[i].has_ant)
            *pixel = c->palette->ant;
        else if (c->tallies[i].count > 0)
            *pixel = cmb_frame_shade(c->palette->states[0], *pixel, (int)ceil(fullness * CMB_FRAME_SHADES));
    }
}

static void paint_ground(canvas *c, cmb_rect part)
{
    if (part.width <= 0 || part.height <= 0)
        return;
    size_t width = pixel_at(c, part.x + part.width - 1, part.y) - pixel_at(c, part.x, part.y) + 1;
    size_t last = pixel_at(c, part.x, part.y + part.height - 1);

    for (size_t row = pixel_at(c, part.x, part.y); row <= last; row += (size_t)c->frame->width) {
        for (size_t i = 0; i < width; i++)
            c->frame->pixels.items[row + i] = c->palette->states[0];
    }
}

typedef struct state_look {
    uint32_t color;
    bool is_ant;
} state_look;

/* An ant is a later field of the state that starts in the centre cell. */
static void choose_looks(const cmb_cell *cell, const cmb_palette *palette, state_look looks[CMB_MAX_STATES])
{
    for (int state = 0; state < cell->states; state++) {
        bool is_ant = cell->start_field > 0 && cmb_cell_field_of(cell, state, cell->start_field) != 0;

        looks[state] =
            (state_look){is_ant ? palette->ant : palette->states[cmb_cell_field_of(cell, state, 0)], is_ant};
    }
}

/* `cells` is `block` row by row. */
static void plot_cells(canvas *c, const state_look *looks, cmb_rect block, const uint8_t *cells)
{
    cmb_rect part = cmb_rect_intersect(block, c->area);

    for (int64_t y = part.y; y < part.y + part.height && part.width > 0; y++) {
        const uint8_t *row = cells + (y - block.y) * block.width + (part.x - block.x);
        size_t pixel = pixel_at(c, part.x, y);
        int64_t within = (part.x - c->area.x) % c->shrink;

        for (int64_t i = 0; i < part.width; i++) {
            if (row[i] && looks[row[i]].color != looks[0].color)
                plot(c, pixel, looks[row[i]].color, looks[row[i]].is_ant);
            if (++within == c->shrink) {
                within = 0;
                pixel++;
            }
        }
    }
}

typedef struct tree_view {
    cmb_quadtree tree;
    const state_look *looks; /* by state */
    state_look *node_looks;  /* the colour of a node's fullest part, and whether it has an ant anywhere */
} tree_view;

static void choose_node_looks(tree_view *view)
{
    view->node_looks = cmb_alloc(view->tree.root + (size_t)1, sizeof(state_look));
    for (uint32_t node = 1; node <= view->tree.root; node++) {
        const cmb_quad *quad = cmb_quadtree_node(&view->tree, node);
        state_look *own = &view->node_looks[node];
        cmb_count most = 0;

        for (const uint32_t *part = quad->parts; part < quad->parts + 4; part++) {
            if (!*part)
                continue;
            state_look inner = (quad->level == 1 ? view->looks : view->node_looks)[*part];
            cmb_count population = quad->level == 1 ? 1 : cmb_quadtree_node(&view->tree, *part)->population;

            own->color = population > most ? inner.color : own->color;
            own->is_ant |= inner.is_ant;
            most = CMB_MAX(most, population);
        }
    }
}

/* A square well below a pixel's size counts whole towards the pixel at its centre, so that the work
 * follows the pixels and not the cells. */
static void plot_node(canvas *c, const tree_view *view, uint32_t node, int64_t x, int64_t y)
{
    const cmb_quad *quad = cmb_quadtree_node(&view->tree, node);
    cmb_rect used = cmb_rect_intersect(
        (cmb_rect){x + quad->bounds.x, y + quad->bounds.y, quad->bounds.width, quad->bounds.height}, c->area);
    int64_t half = (int64_t)1 << (quad->level - 1);

    if (used.width == 0)
        return;
    if (2 * half <= c->shrink / 2) {
        plot_many(c, pixel_at(c, used.x + used.width / 2, used.y + used.height / 2),
                  view->node_looks[node].color, view->node_looks[node].is_ant, (double)quad->population);
        return;
    }
    for (int corner = 0; corner < 4; corner++) {
        cmb_rect part = {x + corner % 2 * half, y + corner / 2 * half, 1, 1};

        if (quad->level == 1)
            plot_cells(c, view->looks, part, &(uint8_t){(uint8_t)quad->parts[corner]});
        else if (quad->parts[corner])
            plot_node(c, view, quad->parts[corner], part.x, part.y);
    }
}

static void plot_tree(canvas *c, cmb_sim *sim, const state_look *looks)
{
    tree_view view = {.looks = looks};

    cmb_sim_read_tree(sim, CMB_VIEW_STATE, &view.tree);
    choose_node_looks(&view);
    if (view.tree.root)
        plot_node(c, &view, view.tree.root, view.tree.x, view.tree.y);
    cmb_quadtree_free(&view.tree);
    free(view.node_looks);
}

static void plot_strips(canvas *c, cmb_sim *sim, const state_look *looks, cmb_rect part)
{
    int64_t rows = CMB_MIN(CMB_MAX(STRIP_CELLS / part.width, 1), part.height);
    uint8_t *cells = cmb_alloc((size_t)rows, (size_t)part.width);

    for (int64_t done = 0; done < part.height; done += rows) {
        cmb_rect strip = {part.x, part.y + done, part.width, CMB_MIN(rows, part.height - done)};

        cmb_sim_read_cells(sim, CMB_VIEW_STATE, strip, cells);
        plot_cells(c, looks, strip, cells);
    }
    free(cells);
}

static void plot_board(canvas *c, cmb_sim *sim)
{
    bool open = sim->world.grid.edge == CMB_EDGE_OPEN;
    cmb_rect part = open ? c->area : cmb_rect_intersect(c->area, cmb_sim_extent(sim));
    state_look looks[CMB_MAX_STATES] = {{0}};

    if (part.width <= 0 || part.height <= 0)
        return;
    choose_looks(&sim->world.circuit->cell, c->palette, looks);
    paint_ground(c, part);
    if (open && part.width > SPARSE_CELLS / part.height)
        plot_tree(c, sim, looks);
    else
        plot_strips(c, sim, looks, part);
}

/* The wires of the lamp last looked at. A display's lamps mostly share them, and they may be wide. */
typedef struct lamp_wires {
    cmb_port ports[2];
    cmb_set sets[2];
} lamp_wires;

static uint32_t color_of_lamp(cmb_sim *sim, cmb_site site, const cmb_palette *palette, lamp_wires *wires)
{
    const cmb_unit *unit = &sim->world.circuit->units.items[site.unit];
    const cmb_lamp *lamp = &cmb_world_settings(&sim->world, site)->lamp;
    cmb_inputs inputs = {.wires = {&wires->sets[0], &wires->sets[1]}, .connected = cmb_unit_has_input(unit)};

    if (lamp->color_mode == CMB_COLORS_OFF)
        return lamp->color == CMB_LAMP_WHITE ? palette->states[1] : lamp->color;
    for (int i = 0; i < 2; i++) {
        cmb_port port = {unit->in[i].wire, unit->in[i].dx + (int32_t)site.x,
                         unit->in[i].dy + (int32_t)site.y};

        if (port.wire != wires->ports[i].wire || port.dx != wires->ports[i].dx ||
            port.dy != wires->ports[i].dy)
            cmb_sim_port(sim, unit->in[i], site.x, site.y, &wires->sets[i]);
        wires->ports[i] = port;
    }
    uint32_t color = cmb_lamp_color(sim->world.circuit, lamp, &inputs);

    return color == CMB_NONE ? lamp->color : color;
}

/* How many of the copies, `pitch` apart from `first` on, lie before `limit`. */
static int64_t copies_before(int64_t limit, int64_t first, int64_t pitch, int64_t copies)
{
    return limit <= first ? 0 : CMB_MIN(cmb_divide_up(limit - first, pitch), copies);
}

static void plot_lamp_copies(canvas *c, const cmb_sampler *sampler, const cmb_lamp_spot *spot,
                             lamp_wires *wires)
{
    const cmb_lamp_map *map = &sampler->lamps;
    cmb_sim *sim = sampler->sim;
    int64_t left = copies_before(c->area.x, spot->x, map->pitch_x, sim->world.grid.width);
    int64_t right = copies_before(c->area.x + c->area.width, spot->x, map->pitch_x, sim->world.grid.width);
    int64_t top = copies_before(c->area.y, spot->y, map->pitch_y, sim->world.grid.height);
    int64_t bottom = copies_before(c->area.y + c->area.height, spot->y, map->pitch_y, sim->world.grid.height);

    for (cmb_site site = {spot->unit, left, top}; site.y < bottom; site.y++) {
        for (site.x = left; site.x < right; site.x++) {
            size_t at = pixel_at(c, spot->x + site.x * map->pitch_x, spot->y + site.y * map->pitch_y);
            uint32_t *pixel = &c->frame->pixels.items[at];

            if (cmb_sim_shown(sim, site))
                plot(c, at, color_of_lamp(sim, site, c->palette, wires), false);
            else if (*pixel == c->palette->floor)
                *pixel = c->palette->states[0];
        }
    }
}

static void plot_lamps(canvas *c, const cmb_sampler *sampler)
{
    lamp_wires wires = {.ports = {CMB_NO_PORT, CMB_NO_PORT}};

    CMB_EACH (const cmb_lamp_spot, spot, sampler->lamps.spots)
        plot_lamp_copies(c, sampler, spot, &wires);
    cmb_set_free(&wires.sets[0]);
    cmb_set_free(&wires.sets[1]);
}

void cmb_sampler_read(const cmb_sampler *sampler, cmb_rect area, int64_t shrink, cmb_frame *frame)
{
    canvas c = {&sampler->palette, area, shrink, frame, NULL};

    frame->width = (int)cmb_divide_up(area.width, shrink);
    frame->height = (int)cmb_divide_up(area.height, shrink);
    CMB_RESERVE(frame->pixels, (size_t)frame->width * (size_t)frame->height);
    frame->pixels.count = (size_t)frame->width * (size_t)frame->height;
    CMB_EACH (uint32_t, pixel, frame->pixels)
        *pixel = sampler->palette.floor;
    if (shrink > 1)
        c.tallies = cmb_alloc(frame->pixels.count, sizeof *c.tallies);
    if (sampler->subject == CMB_SUBJECT_BOARD)
        plot_board(&c, sampler->sim);
    else
        plot_lamps(&c, sampler);
    if (c.tallies)
        shade_pixels(&c);
    free(c.tallies);
}

bool cmb_sampler_init(cmb_sampler *sampler, cmb_sim *sim, cmb_subject subject, const char *palette,
                      cmb_diags *diags)
{
    const cmb_circuit *circuit = sim->world.circuit;

    if (subject == CMB_SUBJECT_AUTO)
        subject = cmb_circuit_is_cell(circuit) ? CMB_SUBJECT_BOARD : CMB_SUBJECT_LAMPS;
    *sampler = (cmb_sampler){.sim = sim, .subject = subject};
    if (subject == CMB_SUBJECT_BOARD)
        return cmb_require_cell(circuit, "--show board", diags) &&
               cmb_palette_choose(&sampler->palette, palette, &circuit->cell, diags);
    if (sim->world.grid.edge == CMB_EDGE_OPEN)
        return cmb_fail(diags, "an open board has no end of lamps; show its board instead");
    cmb_lamp_map_init(&sampler->lamps, circuit, cmb_sim_extent(sim));
    if (sampler->lamps.width == 0) {
        cmb_fail(diags, "there is nothing to show: the circuit has no lamps");
        return cmb_hint(diags, "`combsim draw` with --ticks shows the values on its wires");
    }
    return cmb_palette_choose(&sampler->palette, palette, NULL, diags);
}

void cmb_sampler_free(cmb_sampler *sampler)
{
    free(sampler->lamps.spots.items);
    sampler->lamps = (cmb_lamp_map){0};
}

cmb_rect cmb_sampler_extent(const cmb_sampler *sampler)
{
    if (sampler->subject == CMB_SUBJECT_LAMPS)
        return (cmb_rect){0, 0, sampler->lamps.width, sampler->lamps.height};
    if (sampler->sim->world.grid.edge != CMB_EDGE_OPEN)
        return cmb_sim_extent(sampler->sim);
    return cmb_rect_grow(cmb_sim_extent(sampler->sim), OPEN_MARGIN);
}

int64_t cmb_sampler_step(const cmb_sampler *sampler)
{
    const cmb_circuit *circuit = sampler->sim->world.circuit;

    return cmb_circuit_is_cell(circuit) ? circuit->cell.period : 1;
}
