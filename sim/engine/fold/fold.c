#include "engine/fold/fold.h"

#include "base/limits.h"
#include "engine/fold/symmetry.h"
#include "engine/observe.h"

enum {
    FEWEST_CELLS = 128 * 128,
    /* Going over to the folded cell and back costs about this many of the tile's ticks. It costs more once
     * the tile's kernel is native code, so the wait doubles while folding does not pay. */
    RETURN_TICKS = 16,
    LONGEST_WAIT = 1024,
};

/* One of the two lattices. Each has a world of its own, so that it can be held while the real one is not. */
typedef struct side {
    cmb_world world;
    cmb_drivers drivers;
    cmb_engine *engine; /* NULL unless it has the present state */
} side;

typedef struct fold {
    cmb_engine base;
    cmb_engine_options options;
    cmb_engine_maker *make;
    side tile, cell;
    bool has_run, is_eager;
    int64_t patience, quiet; /* the ticks that the tile must run unchanged before folding, and has */
} fold;

static const cmb_rect far_tile = {CMB_FAR, CMB_FAR, 1, 1};

static void drop(side *s)
{
    if (s->engine)
        s->engine->type->destroy(s->engine);
    s->engine = NULL;
}

static void hold(side *s, const cmb_board *board)
{
    s->world.held = board;
    s->engine->type->held_changed(s->engine);
}

static bool run_held(side *s, const cmb_board *board, int ticks)
{
    hold(s, board);
    return s->engine->type->run(s->engine, &(cmb_run){.until = ticks, .horizon = ticks}, NULL) == CMB_RAN;
}

static bool background_gives(const side *s, uint32_t unit)
{
    cmb_set output = {0};

    s->engine->type->output(s->engine, (cmb_site){unit, CMB_FAR, CMB_FAR}, &output);
    bool gives = output.count > 0;

    cmb_set_free(&output);
    return gives;
}

/* The tiles in which some unit may give anything; on an open board, anything but the background's. */
static void list_areas(const side *s, cmb_rects *areas)
{
    bool is_sparse = CMB_MIN(s->world.grid.width, s->world.grid.height) > 2 * CMB_LIMIT_WIRE_OFFSET &&
                     cmb_engine_check_uniform(&s->world, NULL);

    for (uint32_t unit = 0; is_sparse && unit < s->world.circuit->units.count; unit++)
        is_sparse = !background_gives(s, unit);
    if (is_sparse)
        s->engine->type->regions(s->engine, areas);
    else
        cmb_observe_regions(s->engine, areas);
}

static void read_field(const side *s, int number, cmb_rect tiles, int32_t *values)
{
    cmb_field field = cmb_cell_nth_field(&s->world.circuit->cell, number);

    cmb_observe_wire_plane(s->engine, &s->drivers, field.wire, field.signal,
                           cmb_rect_moved(tiles, field.dx, field.dy), values);
}

static void read_bits(const side *s, cmb_board *board)
{
    const cmb_cell *cell = &s->world.circuit->cell;
    uint8_t *bits = cmb_alloc((size_t)cmb_cell_count(cell), (size_t)CMB_CHUNK * CMB_CHUNK);
    int32_t values[CMB_CHUNK * CMB_CHUNK];
    cmb_rects areas = {0};

    read_field(s, 0, far_tile, values);
    board->background = s->world.grid.edge == CMB_EDGE_OPEN && values[0];
    list_areas(s, &areas);
    CMB_EACH (const cmb_rect, area, areas) {
        cmb_rect cells = cmb_cells_of(cell, *area);

        for (int i = 0; i < cmb_cell_count(cell); i++) {
            cmb_spot spot = cmb_cell_spot(cell, i);

            read_field(s, i, *area, values);
            for (int64_t y = 0; y < area->height; y++) {
                for (int64_t x = 0; x < area->width; x++)
                    bits[(y * cmb_cell_rows(cell) + spot.y) * cells.width + x * cmb_cell_columns(cell) +
                         spot.x] = (values[y * area->width + x] != 0) != board->background;
            }
        }
        cmb_board_write(board, cells, bits);
    }
    free(areas.items);
    free(bits);
}

static void read_earlier_bits(const side *cell, cmb_board *board)
{
    uint8_t bits[CMB_CHUNK * CMB_CHUNK];
    cmb_planes planes = {0};
    cmb_rects areas = {0};

    board->background = cell->world.grid.edge == CMB_EDGE_OPEN && background_gives(cell, CMB_FOLDED_LAMP);
    list_areas(cell, &areas);
    CMB_EACH (const cmb_rect, area, areas) {
        size_t size = (size_t)(area->width * area->height);

        cmb_observe_planes(cell->engine, CMB_FOLDED_LAMP, *area, &planes);
        const int32_t *lit = cmb_planes_find(&planes, CMB_SIGNAL_SHOWN, size);

        for (size_t i = 0; i < size; i++)
            bits[i] = (lit && lit[i]) != board->background;
        cmb_board_write(board, *area, bits);
    }
    cmb_planes_free(&planes);
    free(areas.items);
}

/* Holding the tile at the last two ticks' bits gives each decider and each lamp its output. The world has had
 * no edits until now, so one that it has just had must not take part. */
static void unfold(fold *f)
{
    cmb_board boards[2] = {0};

    f->tile.world = (cmb_world){.circuit = f->base.world->circuit, .seed = f->base.world->seed};
    cmb_world_set_board(&f->tile.world, f->cell.world.grid);
    if (f->has_run) {
        read_earlier_bits(&f->cell, &boards[0]);
        read_bits(&f->cell, &boards[1]);
    }
    f->tile.engine = f->make(&f->tile.world, &f->options, NULL);
    bool loaded = f->tile.engine &&
                  (!f->has_run || (run_held(&f->tile, &boards[0], 1) && run_held(&f->tile, &boards[1], 1)));

    if (!loaded)
        cmb_out_of_memory();
    hold(&f->tile, f->base.world->held);
    cmb_board_free(&boards[0]);
    cmb_board_free(&boards[1]);
}

/* The tile's lattice, with the world as it is now. If the caller `changes` the state, the other one goes. */
static cmb_engine *tile_of(cmb_engine *engine, bool changes)
{
    fold *f = (fold *)engine;

    if (!f->tile.engine && !f->is_eager)
        f->patience = f->quiet >= 2 * f->patience ? RETURN_TICKS : CMB_MIN(2 * f->patience, LONGEST_WAIT);
    if (changes || !f->tile.engine)
        f->quiet = 0;
    if (!f->tile.engine)
        unfold(f);
    f->tile.world = *engine->world;
    if (changes)
        drop(&f->cell);
    return f->tile.engine;
}

static bool is_edited(const cmb_world *world)
{
    CMB_EACH (const cmb_edit, edit, world->edits) {
        if (edit->settings != world->circuit->units.items[edit->site.unit].settings)
            return true;
    }
    return false;
}

/* The tile must have run a tick since it was last changed, so that each decider gives all or nothing. */
static void refold(fold *f)
{
    cmb_board bits = {0};

    read_bits(&f->tile, &bits);
    f->cell.world.held = NULL;
    f->cell.engine = f->make(&f->cell.world, &f->options, NULL);
    if (f->cell.engine && run_held(&f->cell, &bits, CMB_FOLDED_TICKS))
        hold(&f->cell, f->base.world->held);
    else
        drop(&f->cell);
    cmb_board_free(&bits);
}

static cmb_outcome run_folded(fold *f, cmb_run *run, cmb_diags *diags)
{
    cmb_run inner = {.until = (run->until - run->tick) * CMB_FOLDED_TICKS,
                     .horizon = (CMB_MAX(run->horizon, run->until) - run->tick) * CMB_FOLDED_TICKS,
                     .most_work = run->most_work};

    drop(&f->tile);
    cmb_outcome outcome = f->cell.engine->type->run(f->cell.engine, &inner, diags);

    if (outcome == CMB_RAN && inner.tick % CMB_FOLDED_TICKS) {
        inner.until = inner.tick + 1;
        outcome = f->cell.engine->type->run(f->cell.engine, &inner, diags);
    }
    /* The decider has answered after the first of its ticks. */
    run->tick += (inner.tick + 1) / CMB_FOLDED_TICKS;
    f->quiet += inner.tick / CMB_FOLDED_TICKS;
    run->work += inner.work;
    f->has_run |= inner.tick > 0;
    return outcome;
}

static cmb_outcome run_tile(fold *f, cmb_run *run, int64_t until, cmb_diags *diags)
{
    int64_t start = run->tick, end = run->until;

    drop(&f->cell);
    run->until = until;
    cmb_outcome outcome = f->tile.engine->type->run(f->tile.engine, run, diags);

    run->until = end;
    f->quiet += run->tick - start;
    return outcome;
}

static cmb_outcome run(cmb_engine *engine, cmb_run *run, cmb_diags *diags)
{
    fold *f = (fold *)engine;
    int64_t ticks = run->until - run->tick;

    if (!f->tile.engine)
        return run_folded(f, run, diags);
    f->tile.world = *engine->world;
    if (ticks < CMB_MAX(f->patience - f->quiet, 1) || is_edited(engine->world))
        return run_tile(f, run, run->until, diags);
    if (!f->cell.engine && f->quiet == 0) {
        cmb_outcome outcome = run_tile(f, run, run->tick + 1, diags);

        if (outcome != CMB_RAN || ticks == 1)
            return outcome;
    }
    if (!f->cell.engine)
        refold(f);
    return f->cell.engine ? run_folded(f, run, diags) : run_tile(f, run, run->until, diags);
}

static void held_changed(cmb_engine *engine)
{
    fold *f = (fold *)engine;

    if (f->tile.engine) {
        f->tile.world = *engine->world;
        hold(&f->tile, engine->world->held);
    }
    if (f->cell.engine)
        hold(&f->cell, engine->world->held);
}

/* These are asked for often, as to weigh a board. Beyond the cells that differ, so may the lamps that they
 * reach. */
static void regions(cmb_engine *engine, cmb_rects *chunks)
{
    fold *f = (fold *)engine;
    cmb_offsets reach = cmb_circuit_offsets(engine->world->circuit);
    size_t first = chunks->count;
    cmb_index listed = {0};
    cmb_rects areas = {0};

    if (f->tile.engine || engine->world->grid.edge != CMB_EDGE_OPEN) {
        cmb_engine *tile = tile_of(engine, false);

        tile->type->regions(tile, chunks);
        return;
    }
    list_areas(&f->cell, &areas);
    CMB_EACH (const cmb_rect, area, areas) {
        cmb_rect tiles =
            cmb_rect_grow(cmb_tiles_over(&engine->world->circuit->cell, *area), reach.in + reach.out);

        for (cmb_rect part = {0}; cmb_rect_next_part(tiles, &part);) {
            int64_t chunk[] = {cmb_chunk_start(part.x), cmb_chunk_start(part.y)};
            size_t number = first + cmb_index_add(&listed, chunk, sizeof chunk);

            if (number == chunks->count)
                CMB_PUSH(*chunks, part);
            chunks->items[number] = cmb_rect_union(chunks->items[number], part);
        }
    }
    cmb_index_free(&listed);
    free(areas.items);
}

/* All else is the tile's business. */

static void output(cmb_engine *engine, cmb_site site, cmb_set *out)
{
    cmb_engine *tile = tile_of(engine, false);

    tile->type->output(tile, site, out);
}

static void set_output(cmb_engine *engine, cmb_site site, const cmb_set *value)
{
    cmb_engine *tile = tile_of(engine, true);

    tile->type->set_output(tile, site, value);
}

static void edited(cmb_engine *engine, cmb_site site)
{
    cmb_engine *tile = tile_of(engine, true);

    tile->type->edited(tile, site);
}

static void read_planes(cmb_engine *engine, uint32_t unit, cmb_rect area, cmb_planes *planes)
{
    cmb_observe_planes(tile_of(engine, false), unit, area, planes);
}

static void write_planes(cmb_engine *engine, uint32_t unit, cmb_rect area, const cmb_planes *planes)
{
    cmb_engine_write_planes(tile_of(engine, true), unit, area, planes);
}

static bool read_wire(cmb_engine *engine, uint32_t wire, int64_t x, int64_t y, cmb_set *out)
{
    cmb_engine *tile = tile_of(engine, false);

    return tile->type->read_wire(tile, wire, x, y, out);
}

static bool read_wire_plane(cmb_engine *engine, uint32_t wire, cmb_signal signal, cmb_rect area,
                            int32_t *values)
{
    cmb_engine *tile = tile_of(engine, false);

    return tile->type->read_wire_plane(tile, wire, signal, area, values);
}

static bool count_present(cmb_engine *engine, uint32_t wire, cmb_signal signal, uint64_t *count)
{
    cmb_engine *tile = tile_of(engine, false);

    return tile->type->count_present(tile, wire, signal, count);
}

static void set_background(cmb_engine *engine, uint32_t unit, const cmb_set *value)
{
    cmb_engine *tile = tile_of(engine, true);

    tile->type->set_background(tile, unit, value);
}

static void destroy(cmb_engine *engine)
{
    fold *f = (fold *)engine;

    drop(&f->tile);
    drop(&f->cell);
    cmb_drivers_free(&f->tile.drivers);
    cmb_drivers_free(&f->cell.drivers);
    cmb_circuit_free(f->cell.world.circuit);
    free((char *)f->options.tuning);
    free(f);
}

static const cmb_engine_type folded_lattice = {
    .name = "lattice",
    .runs_unsliced = true,
    .is_sparse = true,
    .destroy = destroy,
    .run = run,
    .output = output,
    .set_output = set_output,
    .edited = edited,
    .held_changed = held_changed,
    .read_planes = read_planes,
    .write_planes = write_planes,
    .read_wire = read_wire,
    .read_wire_plane = read_wire_plane,
    .count_present = count_present,
    .regions = regions,
    .set_background = set_background,
};

const cmb_engine *cmb_fold_running(const cmb_engine *engine)
{
    const fold *f = (const fold *)engine;

    return engine->type != &folded_lattice ? engine : f->cell.engine ? f->cell.engine : f->tile.engine;
}

cmb_cell_source cmb_fold_cells(cmb_engine *engine, const cmb_drivers *drivers)
{
    const fold *f = (const fold *)engine;

    if (engine->type == &folded_lattice && f->cell.engine)
        return (cmb_cell_source){f->cell.engine, &f->cell.drivers, &f->cell.world.circuit->cell};
    return (cmb_cell_source){engine, drivers, &engine->world->circuit->cell};
}

cmb_engine *cmb_fold_create(const cmb_world *world, const cmb_engine_options *options, cmb_engine_maker *make)
{
    cmb_grid board = cmb_world_board(world);
    bool always = cmb_engine_tuned(options, "fold=always");

    if ((board.edge != CMB_EDGE_OPEN && board.width * board.height < FEWEST_CELLS && !always) ||
        is_edited(world) || cmb_engine_tuned(options, "fold=off"))
        return NULL;
    cmb_circuit *folded = cmb_fold_circuit(world->circuit);

    if (!folded)
        return NULL;
    fold *f = cmb_alloc(1, sizeof *f);

    *f = (fold){
        {&folded_lattice, world}, *options, make, .is_eager = always, .patience = always ? 1 : RETURN_TICKS};
    /* It could leave the folded cell between two of its ticks. A run's `most_work` brings it back soon
     * enough. */
    f->options.interrupt = NULL;
    f->options.tuning = options->tuning ? cmb_strdup(options->tuning) : NULL;
    f->cell.world = (cmb_world){.circuit = folded, .grid = board, .held = world->held};
    cmb_drivers_init(&f->tile.drivers, world->circuit);
    cmb_drivers_init(&f->cell.drivers, folded);
    f->cell.engine = make(&f->cell.world, &f->options, NULL);
    if (f->cell.engine)
        return &f->base;
    destroy(&f->base);
    return NULL;
}
