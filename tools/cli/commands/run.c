/* combsim run */
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/output.h"
#include "cli/pictures.h"
#include "cli/session.h"
#include "cli/waveforms.h"
#include "run/cells.h"
#include "run/snapshot.h"
#include "view/report.h"

enum { SHOWN_MARGIN = 4, WIDEST_UNASKED_BOARD = 400, WIDEST_UNASKED_OPEN_BOARD = 4096 };

static const char *default_report(const cmb_circuit *circuit)
{
    if (cmb_circuit_is_cell(circuit))
        return "board";
    CMB_EACH (const cmb_unit, unit, circuit->units) {
        if (unit->settings->kind == CMB_LAMP)
            return "lamps";
    }
    return "wires";
}

static void print_moment(const cmb_sim *sim)
{
    const cmb_cell *cell = &sim->world.circuit->cell;

    /* A run that ends in mid-generation names the generation under way. */
    if (cmb_circuit_is_cell(sim->world.circuit))
        fprintf(stderr, "generation %" PRId64 ", ",
                cmb_sim_generation(sim) +
                    (sim->stopped && (sim->tick - sim->generation_origin) % cell->period));
    fprintf(stderr, "tick %" PRId64, sim->tick);
}

static void print_ending(const cmb_sim *sim, cmb_outcome outcome)
{
    cmb_text why = {0};

    if (sim->stopped && sim->stopped->message)
        cmb_text_put_printable(&why, sim->stopped->message, strlen(sim->stopped->message));
    fputs(outcome == CMB_INTERRUPTED ? "interrupted at " : "stopped at ", stderr);
    print_moment(sim);
    fprintf(stderr, "%s%s\n", why.count ? ": " : "", cmb_text_string(&why));
    cmb_text_free(&why);
}

static void print_open_summary(cmb_sim *sim)
{
    cmb_rect bounds = cmb_sim_extent(sim);
    cmb_text line = {0};

    if (cmb_circuit_is_cell(sim->world.circuit)) {
        cmb_text_put(&line, ": population ");
        cmb_text_put_count(&line, cmb_sim_count_cells(sim));
        if (bounds.width)
            cmb_text_printf(&line, " within %" PRId64 ",%" PRId64 ",%" PRId64 "x%" PRId64, bounds.x, bounds.y,
                            bounds.width, bounds.height);
    }
    fprintf(stderr, "%s; an open board of %zu combinators a cell on the %s engine\n", cmb_text_string(&line),
            cmb_circuit_count_combinators(sim->world.circuit), sim->engine->type->name);
    cmb_text_free(&line);
}

static void print_summary(cmb_sim *sim)
{
    const cmb_circuit *circuit = sim->world.circuit;
    cmb_grid grid = sim->world.grid;

    fflush(stdout);
    print_moment(sim);
    if (grid.edge == CMB_EDGE_OPEN) {
        print_open_summary(sim);
        return;
    }
    if (cmb_circuit_is_cell(circuit))
        fprintf(stderr, ": population %" PRIu64 " on %" PRId64 " x %" PRId64, cmb_sim_population(sim),
                grid.width, grid.height);
    fprintf(stderr, "; %" PRId64 " combinators on the %s engine\n",
            (int64_t)cmb_circuit_count_combinators(circuit) * grid.width * grid.height,
            sim->engine->type->name);
}

/* Where the cells lie on a board whose size was guessed; all zeros on any other. */
static cmb_rect cells_in_margin(cmb_sim *sim)
{
    cmb_board board = {0};

    if (sim->grid_is_guess)
        cmb_sim_read_board(sim, CMB_VIEW_STATE, &board);
    cmb_rect cells = cmb_board_bounds(&board);

    cmb_board_free(&board);
    return cells;
}

static void note_contact_with_edge(const cmb_sim *sim, cmb_rect cells, cmb_diags *diags)
{
    cmb_grid grid = sim->world.grid;

    if (cells.width && !sim->stopped &&
        (cells.x == 0 || cells.y == 0 || cells.x + cells.width == grid.width ||
         cells.y + cells.height == grid.height))
        cmb_note(diags,
                 "the pattern is at the dead edge of its %" PRId64 " x %" PRId64
                 " board; --edge open gives it an endless one",
                 grid.width, grid.height);
}

static bool takes_stdout(const cli_args *args)
{
    const char *vcd = cli_value(args, "vcd"), *snapshot = cli_value(args, "save");

    return cli_picture_takes_stdout(args) || cli_value(args, "table") || cmb_path_is_standard(vcd) ||
           cmb_path_is_standard(snapshot);
}

/* The tiles to print: all zeros for all. A window on lamps is in game tiles, so it is for pictures alone. */
static bool read_area(const cmb_sim *sim, cli_args *args, cmb_rect *area)
{
    cmb_recorder_options view;

    if (!cli_read_pictures(args, &view))
        return false;
    *area = view.area;
    if (sim->world.grid.edge == CMB_EDGE_OPEN || area->width == 0)
        return true;
    if (!cmb_circuit_is_cell(sim->world.circuit) || view.subject == CMB_SUBJECT_LAMPS) {
        *area = (cmb_rect){0};
        return true;
    }
    *area = cmb_rect_intersect(*area, cmb_grid_rect(sim->world.grid));
    return area->width > 0 ||
           cmb_fail(&args->diags, "--window lies outside the %" PRId64 " x %" PRId64 " board",
                    sim->world.grid.width, sim->world.grid.height);
}

static bool is_too_large_unasked(cmb_sim *sim, cmb_rect area)
{
    cmb_rect shown = area.width ? area : cmb_sim_extent(sim);
    int64_t side = CMB_MAX(shown.width, shown.height);

    if (isatty(STDOUT_FILENO))
        return side > WIDEST_UNASKED_BOARD;
    return sim->world.grid.edge == CMB_EDGE_OPEN && side > WIDEST_UNASKED_OPEN_BOARD;
}

static bool print_result(cmb_sim *sim, cli_args *args, const cmb_report *report, cmb_rect area)
{
    bool asked = cli_value(args, "print") != NULL;

    if (!asked && takes_stdout(args))
        return true;
    if (!asked && is_too_large_unasked(sim, area))
        fprintf(
            stderr,
            "The board is too large for a terminal; use --png, --window, or --print %s to see it anyway.\n",
            sim->world.grid.edge == CMB_EDGE_OPEN ? "macrocell" : report->name);
    else if (!report->write(stdout, sim, area, &args->diags))
        return false;
    if (!asked)
        print_summary(sim);
    return true;
}

static bool read_until(cli_session *session, cli_args *args, int64_t *ticks)
{
    const cmb_circuit *circuit = session->sim->world.circuit;
    int until;

    if (!cli_value(args, "until"))
        return true;
    session->seeks_fate = true;
    *ticks = (int64_t)CLI_WATCHED_GENERATIONS * circuit->cell.period;
    return cli_choice(args, "until", (const char *const[]){"stable", NULL}, &until) &&
           cmb_require_cell(circuit, "--until stable", &args->diags);
}

static void print_fate(const cmb_analysis *analysis)
{
    cmb_text line = {0};

    cmb_analysis_describe(&line, analysis);
    fprintf(stderr, "%s\n", line.items);
    cmb_text_free(&line);
}

static cli_status run_session(cli_session *session, cli_args *args)
{
    cmb_sim *sim = session->sim;
    const cmb_circuit *circuit = sim->world.circuit;
    const char *print = cli_value(args, "print");
    const cmb_report *report =
        cmb_report_find(print ? print : default_report(circuit), circuit, &args->diags);
    int64_t ticks = cli_default_ticks(circuit);
    cmb_rect area;

    if (!report || !read_area(sim, args, &area) || !read_until(session, args, &ticks) ||
        !cli_duration(args, circuit, &ticks))
        return CLI_BAD_INPUT;
    cli_waveforms waveforms;
    cmb_outcome outcome =
        cli_waveforms_start(&waveforms, sim, args) ? cli_session_record(session, args, ticks) : CMB_FAILED;
    const char *snapshot = cli_value(args, "save");

    /* An interrupted run is saved too, so that it can be resumed. */
    if (!cli_waveforms_end(&waveforms, args, outcome != CMB_FAILED) ||
        (snapshot && !cmb_snapshot_save(sim, snapshot, &args->diags)))
        return CLI_BAD_INPUT;
    if (session->seeks_fate)
        print_fate(&session->analysis);
    if (outcome != CMB_RAN)
        print_ending(sim, outcome);
    if (outcome == CMB_INTERRUPTED)
        return CLI_INTERRUPTED;
    cmb_rect cells = cells_in_margin(sim);

    note_contact_with_edge(sim, cells, &args->diags);
    /* The whole margin would not fit a terminal. */
    if (!print && !area.width && sim->grid_is_guess)
        area = cmb_rect_intersect(cmb_rect_grow(cells, SHOWN_MARGIN), cmb_grid_rect(sim->world.grid));
    return print_result(sim, args, report, area) ? CLI_DONE : CLI_BAD_INPUT;
}

static cli_status run(cli_args *args)
{
    return cli_with_session(args, cli_circuit_operand(args), run_session);
}

const cli_command cli_command_run = {
    .name = "run",
    .operands = "[CIRCUIT] [OPTION...]",
    .summary = "simulate a circuit",
    .details =
        "Runs a circuit, by default for 100 generations or 100 ticks, and shows its board, lamps or wires.",
    .example = "combsim run life --pattern glider --gens 8",
    .most_operands = 1,
    .groups = CLI_SETUP | CLI_DURATION,
    .options =
        (const cmb_option[]){
            {"print", "WHAT", "only the final board, population, rle, macrocell, lamps, wires or json"},
            {"until", "stable", "stop once the pattern repeats; --gens is then the limit (100000)"},
            {"save", "FILE", "a snapshot of the final state, which any command takes as its CIRCUIT"},
            {"vcd", "FILE", "waveforms for GTKWave and its kin"},
            {"table", NULL, "print a timing table of the last ticks"},
            {"probe", "WIRE",
             "what those two follow, as WIRE[@X,Y][:SIGNAL] or @X,Y; repeatable (default: all)"},
            CLI_PICTURE_OPTIONS,
            {0},
        },
    .run = run,
};
