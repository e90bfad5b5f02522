/* Requests that look at the run and move it through time. */
#include <inttypes.h>

#include "base/limits.h"
#include "read/pattern.h"
#include "workbench/api.h"

enum { LARGEST_FRAME_SIDE = 4096 };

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
    const cmb_circuit *circuit = call->sim->world.circuit;
    const cmb_palette *palette = &call->bench->board.palette;
    bool is_cell = cmb_circuit_is_cell(circuit);

    wb_put_string(call, "title", call->bench->title ? call->bench->title : "pasted text");
    wb_put_flag(call, "pasted", !call->bench->title);
    wb_put_string(call, "name", circuit->name);
    wb_put_string(call, "rule", circuit->cell.rule);
    wb_put_flag(call, "isCell", is_cell);
    wb_put_flag(call, "drawable", is_cell && circuit->cell.settle > 0);
    wb_put_flag(call, "open", call->sim->world.grid.edge == CMB_EDGE_OPEN);
    wb_put_rect(call, "grid", cmb_grid_rect(call->sim->world.grid));
    wb_put_integer(call, "combinators", (int64_t)cmb_circuit_count_combinators(circuit));
    cmb_text_putc(wb_put_name(call, "colors"), '[');
    for (int state = 0; is_cell && state < palette->state_count; state++)
        cmb_text_printf(&call->members, "%s\"#%06" PRIx32 "\"", state ? "," : "", palette->states[state]);
    cmb_text_putc(&call->members, ']');
    cmb_text_putc(wb_put_name(call, "classics"), '[');
    for (const cmb_classic *classic = cmb_classics; classic->name; classic++)
        cmb_text_printf(&call->members, "%s\"%s\"", classic == cmb_classics ? "" : ",", classic->name);
    cmb_text_putc(&call->members, ']');
    return true;
}

static bool extent(wb_call *call)
{
    wb_put_rect(call, "extent",
                shows_board(call) ? cmb_sampler_extent(&call->bench->board)
                                  : wb_floor_plan_extent(floor_plan(call)));
    return true;
}

static bool put_status(wb_call *call)
{
    wb_bench *bench = call->bench;
    cmb_sim *sim = call->sim;

    wb_put_integer(call, "loads", (int64_t)bench->loads);
    wb_put_integer(call, "revision", (int64_t)sim->revision);
    wb_put_integer(call, "tick", sim->tick);
    wb_put_integer(call, "earliest", cmb_sim_earliest_tick(sim));
    wb_put_integer(call, "latest", cmb_sim_latest_tick(sim));
    wb_put_flag(call, "playing", bench->playing);
    wb_put_integer(call, "speed", bench->pace.speed);
    wb_put_string(call, "engine", sim->engine->type->name);
    wb_put_string(call, "problem", bench->problem);
    if (cmb_circuit_is_cell(sim->world.circuit)) {
        wb_put_integer(call, "generation", cmb_sim_generation(sim));
        wb_put_integer(call, "population", (int64_t)cmb_sim_population(sim));
    }
    return wb_waves_put_json(wb_put_name(call, "waves"), &bench->waves, &call->diags);
}

/* The request's width and height are in pixels, each of `shrink` by `shrink` cells. */
static bool put_picture(wb_call *call)
{
    cmb_rect area;
    int64_t shrink;

    if (!wb_point(call, &area.x, &area.y) || !wb_integer(call, "width", 1, LARGEST_FRAME_SIDE, &area.width) ||
        !wb_integer(call, "height", 1, LARGEST_FRAME_SIDE, &area.height) ||
        !wb_integer(call, "shrink", 1, WB_FARTHEST / LARGEST_FRAME_SIDE, &shrink))
        return false;
    area.width *= shrink;
    area.height *= shrink;
    if (shows_board(call)) {
        cmb_sampler_read(&call->bench->board, area, shrink, &call->frame);
        return true;
    }
    wb_put_flag(call, "crowded", !wb_floor_plan_read(floor_plan(call), area, shrink, &call->frame));
    if (wb_flag(call, "outlines"))
        wb_floor_plan_put_outlines(wb_put_name(call, "outlines"), floor_plan(call), area);
    return true;
}

/* Says little if the page already has this version. */
static bool frame(wb_call *call)
{
    wb_bench *bench = call->bench;
    int64_t known, logged;

    if (!wb_integer(call, "version", -1, INT64_MAX, &known) ||
        !wb_integer(call, "logged", 0, INT64_MAX, &logged))
        return false;
    wb_put_integer(call, "version", (int64_t)bench->version);
    wb_put_integer(call, "logged", (int64_t)bench->log.count);
    wb_log_put_json(wb_put_name(call, "log"), &bench->log, (uint64_t)logged);
    if ((uint64_t)known == bench->version)
        return true;
    cmb_text_putc(wb_put_name(call, "status"), '{');
    if (!put_status(call))
        return false;
    cmb_text_putc(&call->members, '}');
    return put_picture(call);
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

    return wb_integer(call, "tick", 0, CMB_LIMIT_TICK, &tick) && travel(call, tick);
}

const wb_route wb_view_routes[] = {
    {"describe", describe, false}, {"extent", extent, false}, {"frame", frame, false}, {"play", play, true},
    {"speed", speed, true},        {"step", step, true},      {"go-to", go_to, true},  {0},
};
