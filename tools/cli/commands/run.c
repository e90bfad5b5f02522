/* combsim run */
#include <inttypes.h>
#include <unistd.h>

#include "base/output.h"
#include "cli/cli.h"
#include "view/moment.h"
#include "view/report.h"

enum { WIDEST_UNASKED_BOARD = 400, WIDEST_UNASKED_OPEN_BOARD = 4096 };

static const cmb_option options[] = {
    CMB_OPTION("print", "WHAT",
               "only the final board, population, rle, macrocell, lamps, wires, json or summary"),
    CMB_OPTION("until", "stable", "stop once the pattern repeats; --gens is then the limit (100000)"),
    CMB_OPTION("save", "FILE", "a snapshot of the final state, which any command takes as its CIRCUIT",
               .traits = CMB_OPTION_WRITES),
    {0},
};

typedef struct run_plan {
    const cmb_report *report; /* NULL if something else has standard output */
    cmb_rect area;            /* the tiles to print: all zeros for all */
    int64_t ticks;
    bool seeks_fate;
} run_plan;

static bool choose_report(run_plan *p, const cmb_circuit *circuit, cli_args *args)
{
    const char *print = cli_value(args, "print"), *taker = NULL;

    CMB_EACH (const cmb_given, given, args->options.given) {
        if (!cmb_given_is(given, "print") && !cmb_given_is(given, "table") &&
            !(given->option->traits & CMB_OPTION_WRITES && cmb_outputs_collide(given->value, "-")))
            continue;
        if (taker && taker != given->option->name)
            return cmb_fail(&args->diags, "--%s and --%s both need standard output; give one of them", taker,
                            given->option->name);
        taker = given->option->name;
    }
    if (taker && !print)
        return true;
    p->report = cmb_report_find(print                          ? print
                                : cmb_circuit_is_cell(circuit) ? "board"
                                                               : "summary",
                                circuit, &args->diags);
    return p->report != NULL;
}

/* A window on lamps is in game tiles, so it is for pictures alone. */
static bool choose_area(run_plan *p, const cmb_sim *sim, cli_args *args)
{
    cmb_grid grid = cmb_world_board(&sim->world);
    bool open = grid.edge == CMB_EDGE_OPEN;
    cmb_recorder_options view;

    if (!cmb_read_view(&args->options, &view, &args->diags))
        return false;
    if (view.area.width == 0)
        return true;
    if (!p->report || strcmp(p->report->name, "population") == 0 ||
        (!open && (!cmb_circuit_is_cell(sim->world.circuit) || view.subject == CMB_SUBJECT_LAMPS)))
        return cmb_options_any(&args->options, "png gif html spacetime") ||
               cmb_fail(&args->diags,
                        "--window does nothing here: it is for pictures, and for printing a board");
    p->area = open ? view.area : cmb_rect_intersect(view.area, cmb_grid_rect(grid));
    return p->area.width > 0 ||
           cmb_fail(&args->diags, "--window lies outside the %" PRId64 " x %" PRId64 " board", grid.width,
                    grid.height);
}

static bool make_plan(run_plan *p, const cmb_workspace *workspace, cli_args *args)
{
    static const char *const conditions[] = {"stable", NULL};
    int until = -1;

    if (!cmb_options_choice(&args->options, "until", conditions, &until, &args->diags))
        return false;
    *p = (run_plan){.seeks_fate = until == 0};
    int64_t usual =
        (p->seeks_fate ? CMB_WATCHED_GENERATIONS : CMB_USUAL_STEPS) * cmb_workspace_period(workspace);

    /* A run of the usual length would miss later stimulus. */
    p->ticks = usual;
    CMB_EACH (const cmb_press, press, workspace->sim->presses) {
        if (press->kind != CMB_PRESS && press->tick - workspace->sim->tick >= usual)
            p->ticks = CMB_MAX(p->ticks, press->tick - workspace->sim->tick + usual);
    }
    return (!p->seeks_fate || cmb_require_cell(workspace->circuit, "--until stable", &args->diags)) &&
           choose_report(p, workspace->circuit, args) && choose_area(p, workspace->sim, args) &&
           cmb_workspace_duration(workspace, &args->options, &p->ticks, &args->diags);
}

static void put_moment(cmb_text *out, const cmb_sim *sim)
{
    /* A run that ends in mid-generation names the generation under way. */
    if (cmb_circuit_is_cell(sim->world.circuit))
        cmb_text_printf(out, "generation %" PRId64 ", ",
                        cmb_sim_generation(sim) + cmb_is_between_generations(sim));
    cmb_text_printf(out, "tick %" PRId64, sim->tick);
}

static void put_ending(cmb_text *out, const cmb_sim *sim, cmb_outcome outcome)
{
    cmb_text_put(out, outcome == CMB_INTERRUPTED ? "interrupted at " : "stopped at ");
    put_moment(out, sim);
    if (sim->stopped && sim->stopped->message) {
        cmb_text_put(out, ": ");
        cmb_text_put_printable(out, sim->stopped->message, strlen(sim->stopped->message));
    }
    cmb_text_putc(out, '\n');
}

static void warn_of_late_stimulus(const cmb_sim *sim, cmb_diags *diags)
{
    int64_t first = CMB_NEVER;

    CMB_EACH (const cmb_press, press, sim->presses) {
        if (press->kind == CMB_LEVEL || press->kind == CMB_PULSE)
            first = CMB_MIN(first, press->tick);
    }
    if (first != CMB_NEVER)
        cmb_warn(diags, "the run ended at tick %" PRId64 ", before the value for tick %" PRId64, sim->tick,
                 first);
}

static void put_summary(cmb_text *out, cmb_sim *sim)
{
    const cmb_circuit *circuit = sim->world.circuit;
    bool open = sim->world.grid.edge == CMB_EDGE_OPEN;
    cmb_rect bounds = cmb_sim_extent(sim);
    int64_t combinators = cmb_world_count_combinators(&sim->world);

    if (cmb_circuit_is_cell(circuit)) {
        cmb_put_generation(out, sim);
        cmb_text_put(out, ", ");
    }
    cmb_text_printf(out, "tick %" PRId64, sim->tick);
    if (cmb_circuit_is_cell(circuit)) {
        cmb_text_put(out, ": population ");
        cmb_text_put_count(out, cmb_sim_count_cells(sim));
        if (!open)
            cmb_text_printf(out, " on %" PRId64 " x %" PRId64, bounds.width, bounds.height);
        else if (bounds.width)
            cmb_text_printf(out, " within %" PRId64 ",%" PRId64 ",%" PRId64 "x%" PRId64, bounds.x, bounds.y,
                            bounds.width, bounds.height);
    }
    cmb_text_printf(out, "; %s%" PRId64 " combinator%s%s on the %s engine\n", open ? "an open board of " : "",
                    combinators, cmb_plural(combinators),
                    !open                                ? ""
                    : cmb_cell_count(&circuit->cell) > 1 ? " a tile"
                                                         : " a cell",
                    sim->engine->type->name);
}

static bool is_too_large_unasked(cmb_sim *sim, cmb_rect area)
{
    cmb_rect shown = area.width ? area : cmb_sim_extent(sim);
    int64_t side = CMB_MAX(shown.width, shown.height);

    if (isatty(STDOUT_FILENO))
        return side > WIDEST_UNASKED_BOARD;
    return sim->world.grid.edge == CMB_EDGE_OPEN && side > WIDEST_UNASKED_OPEN_BOARD;
}

static void print_result(const run_plan *p, cmb_sim *sim, cli_args *args, cmb_text *remarks)
{
    bool asked = cli_value(args, "print") != NULL;

    if (!asked && is_too_large_unasked(sim, p->area))
        cmb_text_printf(
            remarks,
            "The board is too large for a terminal; use --png, --window, or --print %s to see it anyway.\n",
            sim->world.grid.edge == CMB_EDGE_OPEN ? "macrocell" : p->report->name);
    else
        p->report->write(stdout, sim, p->area, &args->diags);
    if (!asked)
        put_summary(remarks, sim);
}

static size_t count_outputs(const cli_args *args)
{
    size_t count = 0;

    CMB_EACH (const cmb_given, given, args->options.given)
        count += given->option->traits & CMB_OPTION_WRITES || cmb_given_is(given, "print") ||
                 cmb_given_is(given, "table");
    return count;
}

/* Every output is tried, whichever fail. An interrupted run is saved too, so that it can be resumed. */
static cli_status run_and_write(cmb_workspace *workspace, cli_args *args)
{
    const char *snapshot = cli_value(args, "save");
    cmb_text table = {0}, remarks = {0};
    cmb_recording *recording = NULL;
    cmb_probes probes = {0};
    cmb_analysis analysis;
    run_plan p;

    if (make_plan(&p, workspace, args) &&
        cmb_workspace_probes(workspace, &args->options, &probes, &args->diags))
        recording = cmb_recording_start(
            workspace, &args->options, &probes,
            p.seeks_fate ? CMB_USUAL_STEPS * cmb_workspace_period(workspace) : p.ticks, &args->diags);
    free(probes.items);
    if (!recording)
        return CLI_BAD_INPUT;
    workspace->sim->outlives_observers = count_outputs(args) > 1;
    cmb_outcome outcome = cli_run(workspace, args, p.ticks, p.seeks_fate ? &analysis : NULL);

    cmb_recording_end(recording, outcome != CMB_FAILED || workspace->sim->lost_observer, &table,
                      &args->diags);
    fputs(cmb_text_string(&table), stdout);
    cmb_text_free(&table);
    if (outcome == CMB_FAILED)
        return CLI_BAD_INPUT;
    if (snapshot)
        cmb_workspace_save(workspace, snapshot, &args->diags);
    else if (outcome == CMB_RAN)
        warn_of_late_stimulus(workspace->sim, &args->diags);
    if (p.seeks_fate) {
        cmb_analysis_describe(&remarks, &analysis);
        cmb_text_putc(&remarks, '\n');
    }
    if (outcome != CMB_RAN)
        put_ending(&remarks, workspace->sim, outcome);
    fputs(cmb_text_string(&remarks), stderr);
    cmb_text_clear(&remarks);
    if (p.report && outcome != CMB_INTERRUPTED)
        print_result(&p, workspace->sim, args, &remarks);
    fflush(stdout);
    fputs(cmb_text_string(&remarks), stderr);
    cmb_text_free(&remarks);
    cli_report(args);
    return args->failed ? CLI_BAD_INPUT : cli_status_of(outcome);
}

static cli_status run(cli_args *args)
{
    int64_t steps = cli_last_step(args, CMB_USUAL_STEPS);

    return cli_work(args,
                    (cmb_setup){.circuit = cli_operand(args),
                                .last_step = cmb_options_any(&args->options, "until save") ? 0 : steps},
                    run_and_write);
}

const cli_command cli_command_run = {
    .name = "run",
    .operands = "[CIRCUIT] [OPTION...]",
    .summary = "simulate a circuit",
    .details = "Runs a circuit, by default for 100 generations or 100 ticks, and shows its board, or its "
               "lamps, panels, machines and first wires.",
    .example = "combsim run life --pattern glider --gens 8",
    .most_operands = 1,
    .options = {options, cmb_recording_options, cmb_view_options, cmb_duration_options, CLI_SETUP},
    .run = run,
};
