#include "circuit/world.h"

#define SITE_KEY(site)                  \
    {                                   \
        (site).unit, (site).x, (site).y \
    }

cmb_field cmb_cell_nth_field(const cmb_cell *cell, int n)
{
    return cmb_cell_field(cell, cmb_cell_spot(cell, n % cmb_cell_count(cell)), n / cmb_cell_count(cell));
}

cmb_location cmb_cell_locate(const cmb_cell *cell, int64_t x, int64_t y)
{
    int columns = cmb_cell_columns(cell), rows = cmb_cell_rows(cell);
    cmb_spot spot = {(uint8_t)cmb_wrap(x, columns), (uint8_t)cmb_wrap(y, rows)};

    return (cmb_location){(x - spot.x) / columns, (y - spot.y) / rows, spot};
}

cmb_rect cmb_tiles_over(const cmb_cell *cell, cmb_rect cells)
{
    cmb_location first = cmb_cell_locate(cell, cells.x, cells.y);
    cmb_location last = cmb_cell_locate(cell, cells.x + cells.width - 1, cells.y + cells.height - 1);

    return (cmb_rect){first.x, first.y, cells.width ? last.x - first.x + 1 : 0,
                      cells.height ? last.y - first.y + 1 : 0};
}

cmb_rect cmb_cells_of(const cmb_cell *cell, cmb_rect tiles)
{
    int columns = cmb_cell_columns(cell), rows = cmb_cell_rows(cell);

    return (cmb_rect){tiles.x * columns, tiles.y * rows, tiles.width * columns, tiles.height * rows};
}

cmb_rect cmb_tiles_with(const cmb_cell *cell, cmb_spot spot, cmb_rect cells)
{
    int64_t x = cells.x + cell->last.x - spot.x, y = cells.y + cell->last.y - spot.y;
    cmb_location first = cmb_cell_locate(cell, x, y),
                 end = cmb_cell_locate(cell, x + cells.width, y + cells.height);

    return first.x < end.x && first.y < end.y ? (cmb_rect){first.x, first.y, end.x - first.x, end.y - first.y}
                                              : (cmb_rect){0};
}

cmb_rect cmb_site_cell(const cmb_circuit *circuit, cmb_site site)
{
    cmb_rect tile = cmb_cells_of(&circuit->cell, (cmb_rect){site.x, site.y, 1, 1});
    cmb_spot spot = circuit->units.items[site.unit].cell;

    return (cmb_rect){tile.x + spot.x, tile.y + spot.y, 1, 1};
}

void cmb_world_set_board(cmb_world *world, cmb_grid board)
{
    const cmb_cell *cell = &world->circuit->cell;
    cmb_rect tiles = cmb_tiles_over(cell, cmb_grid_rect(board)), whole = cmb_cells_of(cell, tiles);

    world->grid = (cmb_grid){tiles.width, tiles.height, board.edge};
    world->cut = (cmb_spot){(uint8_t)(whole.width - board.width), (uint8_t)(whole.height - board.height)};
    for (cmb_kind kind = 0; kind < CMB_KIND_COUNT && (world->cut.x || world->cut.y); kind++) {
        cmb_settings idle = {.kind = kind};

        if (kind == CMB_SELECTOR)
            idle.selector.mode = CMB_SELECT_INVALID;
        else if (kind == CMB_LAMP)
            idle.lamp.conditional = true;
        world->absent[kind] = cmb_circuit_settings(world->circuit, &idle);
    }
}

cmb_grid cmb_world_board(const cmb_world *world)
{
    cmb_rect whole = cmb_cells_of(&world->circuit->cell, cmb_grid_rect(world->grid));

    return (cmb_grid){whole.width - world->cut.x, whole.height - world->cut.y, world->grid.edge};
}

bool cmb_world_has(const cmb_world *world, cmb_site site)
{
    cmb_spot spot = world->circuit->units.items[site.unit].cell, last = world->circuit->cell.last;

    return (spot.x + world->cut.x <= last.x || site.x != world->grid.width - 1) &&
           (spot.y + world->cut.y <= last.y || site.y != world->grid.height - 1);
}

int64_t cmb_world_count_combinators(const cmb_world *world)
{
    cmb_rect board = cmb_grid_rect(cmb_world_board(world));
    int64_t count = 0;

    CMB_EACH (const cmb_unit, unit, world->circuit->units) {
        cmb_rect tiles = cmb_tiles_with(&world->circuit->cell, unit->cell, board);

        if (cmb_kind_has(unit->settings->kind, CMB_COUNTED) && !unit->imagined)
            count += world->grid.edge == CMB_EDGE_OPEN ? 1 : tiles.width * tiles.height;
    }
    return count;
}

const cmb_settings *cmb_world_unheld_settings(const cmb_world *world, cmb_site site)
{
    int64_t key[] = SITE_KEY(site);
    uint32_t edit = cmb_index_find(&world->edit_index, key, sizeof key);

    return edit == CMB_NONE ? world->circuit->units.items[site.unit].settings
                            : world->edits.items[edit].settings;
}

const cmb_settings *cmb_world_settings(const cmb_world *world, cmb_site site)
{
    const cmb_unit *unit = &world->circuit->units.items[site.unit];

    if (!cmb_world_has(world, site))
        return world->absent[unit->settings->kind];
    if (!world->held || !unit->held)
        return cmb_world_unheld_settings(world, site);
    cmb_rect cell = cmb_site_cell(world->circuit, site);

    return unit->held[cmb_board_state(world->held, cell.x, cell.y)];
}

void cmb_world_edit(cmb_world *world, cmb_site site, const cmb_settings *settings)
{
    int64_t key[] = SITE_KEY(site);
    uint32_t edit = cmb_index_add(&world->edit_index, key, sizeof key);

    if (edit == world->edits.count)
        CMB_PUSH(world->edits, (cmb_edit){site, settings});
    world->edits.items[edit].settings = settings;
}

void cmb_world_clear_edits(cmb_world *world)
{
    free(world->edits.items);
    world->edits.items = NULL;
    world->edits.count = world->edits.capacity = 0;
    cmb_index_free(&world->edit_index);
}

uint64_t cmb_world_entity_id(const cmb_world *world, cmb_site site)
{
    uint64_t copy = (uint64_t)site.y * (uint64_t)world->grid.width + (uint64_t)site.x;

    return copy * world->circuit->last_id + world->circuit->units.items[site.unit].id;
}

bool cmb_world_find_entity(const cmb_world *world, uint64_t id, cmb_site *site)
{
    const cmb_circuit *circuit = world->circuit;
    uint64_t width = (uint64_t)world->grid.width;

    if (id == 0 || circuit->last_id == 0)
        return false;
    uint64_t copy = (id - 1) / circuit->last_id;
    if (copy >= width * (uint64_t)world->grid.height)
        return false;
    CMB_EACH (const cmb_unit, unit, circuit->units) {
        if (unit->id == id - copy * circuit->last_id) {
            *site = (cmb_site){(uint32_t)(unit - circuit->units.items), (int64_t)(copy % width),
                               (int64_t)(copy / width)};
            return true;
        }
    }
    return false;
}

cmb_point cmb_world_position(const cmb_world *world, cmb_site site)
{
    cmb_point pitch = world->circuit->pitch, position = world->circuit->units.items[site.unit].position;

    return (cmb_point){world->origin.x + (double)site.x * pitch.x + position.x,
                       world->origin.y + (double)site.y * pitch.y + position.y};
}

uint64_t cmb_world_random_key(const cmb_world *world, cmb_site site)
{
    const cmb_unit *unit = &world->circuit->units.items[site.unit];
    uint64_t id = cmb_world_entity_id(world, site);

    return cmb_hash_mix(cmb_hash_mix(world->seed) ^ (unit->draws_as ? id - unit->id + unit->draws_as : id));
}

static size_t net_columns(const cmb_nets *nets, cmb_scope scope)
{
    return cmb_scope_varies_in_x(scope) ? (size_t)(nets->world->grid.width + 2 * nets->margin) : 1;
}

void cmb_nets_init(cmb_nets *nets, const cmb_world *world)
{
    const cmb_circuit *circuit = world->circuit;

    *nets = (cmb_nets){.world = world, .first = cmb_alloc(circuit->wires.count + 1, sizeof *nets->first)};
    nets->margin = world->grid.edge == CMB_EDGE_DEAD ? cmb_circuit_largest_offset(circuit) : 0;
    for (size_t wire = 0; wire < circuit->wires.count; wire++) {
        cmb_scope scope = circuit->wires.items[wire].scope;
        size_t rows = cmb_scope_varies_in_y(scope) ? (size_t)(world->grid.height + 2 * nets->margin) : 1;

        nets->count += rows * net_columns(nets, scope);
        nets->first[wire + 1] = nets->count;
    }
}

void cmb_nets_free(cmb_nets *nets)
{
    free(nets->first);
    nets->first = NULL;
}

size_t cmb_nets_at(const cmb_nets *nets, cmb_port port, int64_t x, int64_t y)
{
    cmb_grid grid = nets->world->grid;
    cmb_scope scope = nets->world->circuit->wires.items[port.wire].scope;
    bool wraps = grid.edge == CMB_EDGE_WRAP;
    int64_t column = wraps ? cmb_wrap(x + port.dx, grid.width) : x + port.dx + nets->margin;
    int64_t row = wraps ? cmb_wrap(y + port.dy, grid.height) : y + port.dy + nets->margin;

    return nets->first[port.wire] +
           (cmb_scope_varies_in_y(scope) ? (size_t)row * net_columns(nets, scope) : 0) +
           (cmb_scope_varies_in_x(scope) ? (size_t)column : 0);
}

cmb_rect cmb_stop_area(const cmb_world *world, const cmb_stop *stop)
{
    cmb_scope scope = world->circuit->wires.items[stop->wire].scope;
    cmb_grid grid = world->grid;

    if (!stop->outside)
        return (cmb_rect){0, 0, cmb_scope_varies_in_x(scope) ? grid.width : 1,
                          cmb_scope_varies_in_y(scope) ? grid.height : 1};
    if (grid.edge != CMB_EDGE_DEAD)
        return (cmb_rect){0};
    return cmb_rect_grow(cmb_grid_rect(grid), cmb_circuit_largest_offset(world->circuit));
}
