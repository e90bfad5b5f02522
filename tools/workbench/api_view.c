/* Requests that look at the run and move it through time. */
#include <inttypes.h>

#include "base/limits.h"
#include "read/netlist.h"
#include "read/pattern.h"
#include "view/moment.h"
#include "workbench/api.h"
#include "workbench/design.h"

enum { LARGEST_FRAME_SIDE = 4096, MOST_LISTED_WIRES = 2000 };

static wb_floor_plan *floor_plan(wb_call *call)
{
    wb_floor_plan_update(&call->bench->plan, call->sim);
    return &call->bench->plan;
}

static bool shows_board(const wb_call *call)
{
    return cmb_circuit_is_cell(call->sim->world.circuit) && !wb_flag(call, "plan");
}

static bool describe(wb_call *call)
{
    const cmb_circuit *circuit = call->workspace->circuit;
    const cmb_palette *palette = &call->bench->board.palette;
    bool is_cell = cmb_circuit_is_cell(circuit);
    json_t *colors = json_array(), *classics = json_array(), *wires = json_array();
    json_int_t machines = 0;

    CMB_EACH (const cmb_unit, unit, circuit->units)
        machines += unit->settings->kind == CMB_MACHINE && cmb_unit_has_input(unit);
    for (int state = 0; is_cell && state < palette->state_count; state++)
        json_array_append_new(colors, json_sprintf("#%06" PRIx32, palette->states[state]));
    for (const cmb_classic *classic = cmb_classics; classic->name; classic++)
        json_array_append_new(classics, json_string(classic->name));
    for (uint32_t wire = 0; wire < CMB_MIN(circuit->wires.count, MOST_LISTED_WIRES); wire++) {
        cmb_netlist_put_port(&call->scratch, circuit, (cmb_port){wire, 0, 0});
        json_array_append_new(wires, wb_take_scratch(call));
    }
    wb_answer(call, "{sosIsbsb}", "wires", wires, "machines", machines, "untouched",
              call->bench->undo.steps.count == 0, "isBlueprint",
              wb_design_text(call->bench->design, "blueprint") != NULL);
    wb_answer(call, "{sosIsoso}", "title", cmb_json_text(wb_design_text(call->bench->design, "title")),
              "subject", (json_int_t)call->bench->subjects, "name", cmb_json_text(circuit->name), "rule",
              cmb_json_text(circuit->cell.rule));
    wb_answer(call, "{sbsisoso}", "isCell", is_cell, "cells", cmb_cell_count(&circuit->cell), "colors",
              colors, "classics", classics);
    wb_answer(call, "{sbsssb}", "hexagons", is_cell && palette->hexagons, "edge",
              cmb_edge_names[call->sim->world.grid.edge], "named",
              call->bench->operand || cmb_options_any(call->bench->options, "rule pattern"));
    return wb_answer(call, "{sbsosi}", "open", call->sim->world.grid.edge == CMB_EDGE_OPEN, "grid",
                     wb_rect(cmb_grid_rect(cmb_world_board(&call->sim->world))), "combinators",
                     (int)cmb_circuit_count_combinators(circuit));
}

static bool extent(wb_call *call)
{
    return wb_answer(call, "{so}", "extent",
                     wb_rect(shows_board(call) ? cmb_sampler_extent(&call->bench->board)
                                               : wb_floor_plan_extent(floor_plan(call))));
}

static bool put_status(wb_call *call)
{
    wb_bench *bench = call->bench;
    cmb_sim *sim = call->sim;
    const wb_step *undo = wb_undo_next(&bench->undo, false), *redo = wb_undo_next(&bench->undo, true);
    int64_t span = 1;
    json_t *waves = !wb_has(call, "span") || wb_integer(call, "span", 1, WB_WIDEST_WAVES, &span)
                        ? wb_waves_json(&bench->waves, span, &call->diags)
                        : NULL;

    if (!waves)
        return false;
    json_t *status =
        json_pack("{sIsIsIsIsIsbsIsssoso}", "loads", (json_int_t)bench->loads, "revision",
                  (json_int_t)sim->revision, "tick", (json_int_t)sim->tick, "earliest",
                  (json_int_t)cmb_sim_earliest_tick(sim), "latest", (json_int_t)cmb_sim_latest_tick(sim),
                  "playing", bench->playing, "speed", (json_int_t)bench->pace.speed, "engine",
                  sim->engine->type->name, "problem", cmb_json_text(bench->problem), "waves", waves);

    json_object_update_new(status,
                           json_pack("{sIsIsbsbss?ss?}", "designs", (json_int_t)bench->designs, "edition",
                                     (json_int_t)bench->edition, "stale", wb_design_is_stale(bench),
                                     "hasBoardAside", wb_design_text(bench->design, "aside") != NULL, "undo",
                                     undo ? undo->name : NULL, "redo", redo ? redo->name : NULL));
    json_object_set_new(status, "parts",
                        json_integer((json_int_t)sim->world.circuit->units.count +
                                     (json_int_t)sim->world.circuit->wires.count));
    if (cmb_circuit_is_cell(sim->world.circuit)) {
        json_object_set_new(status, "generation", json_integer(cmb_sim_generation(sim)));
        json_object_set_new(status, "between", json_boolean(cmb_is_between_generations(sim)));
        json_object_set_new(status, "population", json_real((double)cmb_sim_count_cells(sim)));
    }
    return wb_answer(call, "{so}", "status", status);
}

/* As RGBA. */
static void attach_pixels(wb_call *call, cmb_frame *frame)
{
    CMB_RESERVE(call->attachment, 4 * frame->pixels.count);
    CMB_EACH (const uint32_t, pixel, frame->pixels) {
        uint8_t bytes[] = {(uint8_t)(*pixel >> 16), (uint8_t)(*pixel >> 8), (uint8_t)*pixel, 0xFF};

        memcpy(call->attachment.items + 4 * (pixel - frame->pixels.items), bytes, sizeof bytes);
    }
    call->attachment.count = 4 * frame->pixels.count;
    cmb_frame_free(frame);
}

/* The request's width and height are in pixels, each of `shrink` by `shrink` cells. */
static bool put_picture(wb_call *call)
{
    cmb_frame frame = {0};
    cmb_rect area;
    int64_t shrink;

    if (!wb_point(call, &area.x, &area.y) || !wb_integer(call, "width", 1, LARGEST_FRAME_SIDE, &area.width) ||
        !wb_integer(call, "height", 1, LARGEST_FRAME_SIDE, &area.height) ||
        !wb_integer(call, "shrink", 1, WB_FARTHEST / LARGEST_FRAME_SIDE, &shrink))
        return false;
    area.width *= shrink;
    area.height *= shrink;
    if (shows_board(call))
        cmb_sampler_read(&call->bench->board, area, shrink, &frame);
    else
        wb_answer(call, "{sb}", "crowded", !wb_floor_plan_read(floor_plan(call), area, shrink, &frame));
    attach_pixels(call, &frame);
    return shows_board(call) || !wb_flag(call, "outlines") ||
           wb_answer(call, "{so}", "outlines", wb_floor_plan_outlines(floor_plan(call), area));
}

/* Says little if the page already has this version. */
static bool frame(wb_call *call)
{
    wb_bench *bench = call->bench;
    int64_t known, logged;

    if (!wb_integer(call, "version", -1, INT64_MAX, &known) ||
        !wb_integer(call, "logged", 0, INT64_MAX, &logged))
        return false;
    wb_answer(call, "{sssIsIso}", "saving", wb_autosave_state(bench), "version", (json_int_t)bench->version,
              "logged", (json_int_t)bench->log.count, "log", wb_log_json(&bench->log, (uint64_t)logged));
    return (uint64_t)known == bench->version || (put_status(call) && put_picture(call));
}

static bool play(wb_call *call)
{
    wb_bench_play(call->bench, wb_flag(call, "playing"));
    return true;
}

static bool speed(wb_call *call)
{
    int64_t steps;

    if (!wb_integer(call, "speed", 1, CMB_FASTEST, &steps))
        return false;
    call->bench->pace.speed = steps;
    cmb_pace_restart(&call->bench->pace);
    return true;
}

static bool travel(wb_call *call, int64_t tick)
{
    tick = CMB_MIN(CMB_MAX(tick, cmb_sim_earliest_tick(call->sim)), cmb_sim_latest_tick(call->sim));
    wb_bench_play(call->bench, false);
    return cmb_sim_go_to(call->sim, tick, &call->diags);
}

static bool step(wb_call *call)
{
    int64_t by;

    if (!wb_integer(call, "by", -1, 1, &by))
        return false;
    int64_t ticks = wb_flag(call, "tick") ? by : cmb_workspace_ticks_to(call->workspace, by);

    if (ticks <= 0)
        return travel(call, call->sim->tick + ticks);
    wb_bench_play(call->bench, false);
    wb_bench_run(call->bench, ticks);
    return true;
}

static bool go_to(wb_call *call)
{
    int64_t tick;

    if (!wb_integer(call, "tick", 0, CMB_LIMIT_TICK, &tick) || !travel(call, tick))
        return false;
    if (wb_flag(call, "runs") && tick > call->sim->tick) /* beyond the history too */
        wb_bench_run(call->bench, tick - call->sim->tick);
    return true;
}

const wb_route wb_view_routes[] = {
    {"describe", .on_bench = describe},
    {"extent", .on_bench = extent},
    {"frame", .on_bench = frame},
    {"play", .on_bench = play, .changes = true},
    {"speed", .on_bench = speed, .changes = true},
    {"step", .on_bench = step, .changes = true},
    {"go-to", .on_bench = go_to, .changes = true},
    {0},
};
