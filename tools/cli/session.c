#include "cli/session.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/number.h"
#include "console/console.h"
#include "run/cells.h"

enum { PROGRESS_BAR_WIDTH = 30, DEFAULT_STEPS = 100 };

static bool is_setup_option(const char *name)
{
    const cmb_option *option = cmb_setup_options;

    while (option->name && strcmp(option->name, name) != 0)
        option++;
    return option->name != NULL;
}

bool cli_read_setup(cli_args *args, const char *circuit, cmb_setup *setup)
{
    const char *game = cli_value(args, "game");

    *setup = (cmb_setup){.for_game_1_1 = game && strcmp(game, "1.1") == 0,
                         .engine_options.interrupt = &cli_interrupted};
    CMB_EACH (const cli_given, given, args->options) {
        if (is_setup_option(given->name) && !cmb_setup_set(setup, given->name, given->value, &args->diags))
            return false;
    }
    cmb_setup_name(setup, circuit);
    return true;
}

cmb_circuit *cli_load_circuit(cli_args *args, const char *circuit)
{
    cmb_setup setup;
    cmb_circuit *loaded =
        cli_read_setup(args, circuit, &setup) ? cmb_setup_circuit(&setup, &args->diags) : NULL;

    cmb_setup_free(&setup);
    return loaded;
}

/* Scripts print on standard output only where a person, not a program, reads it. */
static FILE *script_output(const cli_args *args)
{
    const char *command = args->command->name;
    bool shares =
        strcmp(command, "console") == 0 || (strcmp(command, "run") == 0 && !cli_value(args, "print"));

    return shares ? stdout : stderr;
}

static bool has_edited_hold_units(const cmb_world *world)
{
    CMB_EACH (const cmb_edit, edit, world->edits) {
        if (world->circuit->units.items[edit->site.unit].held)
            return true;
    }
    return false;
}

bool cli_session_run_scripts(cli_session *session, cli_args *args, FILE *output)
{
    int64_t settle = CMB_CONSOLE_SETTLE, seconds = 0;

    if (!cli_integer(args, "settle", 0, CMB_LIMIT_TICK, &settle) ||
        !cli_integer(args, "script-time", 1, INT32_MAX, &seconds))
        return false;
    CMB_EACH (const cli_given, given, args->options) {
        if (strcmp(given->name, "script") != 0)
            continue;
        if (!session->console)
            session->console = cmb_console_new(session->sim, output, seconds);
        else if (cmb_sim_run(session->sim, settle, &args->diags) == CMB_FAILED)
            return false;
        uint64_t revision = session->sim->revision;

        if (cmb_console_run_file(session->console, given->value, &args->diags) != CMB_RAN)
            return false;
        /* A script that rewires the units of the hold form is doing the loading, so generations count from
         * it. */
        if (session->sim->revision != revision && has_edited_hold_units(&session->sim->world))
            session->sim->generation_origin = session->sim->tick;
    }
    return true;
}

/* The generations of a `run` that nothing watches on the way; otherwise 0. */
static int64_t unwatched_generations(const cli_args *args)
{
    static const char *const watchers[] = {"gif", "html", "vcd", "until", "script"};
    const char *text = cli_value(args, "gens");
    int64_t generations = 0;

    for (size_t i = 0; i < CMB_COUNT(watchers); i++)
        text = cli_value(args, watchers[i]) ? NULL : text;
    if (text && strcmp(args->command->name, "run") == 0)
        cmb_parse_integer("", text, 0, CMB_LIMIT_TICK, &generations, NULL);
    return generations;
}

bool cli_session_open(cli_session *session, cli_args *args, const char *circuit)
{
    cmb_setup setup;

    *session = (cli_session){0};
    if (cli_read_setup(args, circuit, &setup)) {
        setup.first_run = unwatched_generations(args);
        session->sim = cmb_setup_open(&setup, &args->diags);
    }
    cmb_setup_free(&setup);
    cli_report(args);
    return session->sim && cli_session_run_scripts(session, args, script_output(args));
}

void cli_session_close(cli_session *session)
{
    cmb_console_free(session->console);
    cmb_sim_free(session->sim);
    *session = (cli_session){0};
}

cli_status cli_with_session(cli_args *args, const char *circuit, cli_status (*job)(cli_session *, cli_args *))
{
    cli_session session;
    cli_status status = cli_session_open(&session, args, circuit) ? job(&session, args) : CLI_BAD_INPUT;

    cli_session_close(&session);
    return status;
}

bool cli_probes(cli_args *args, const cmb_world *world, cmb_probes *probes)
{
    CMB_EACH (const cli_given, given, args->options) {
        if (strcmp(given->name, "probe") == 0 && !cmb_probes_add(probes, world, given->value, &args->diags))
            return false;
    }
    return true;
}

int64_t cli_default_ticks(const cmb_circuit *circuit)
{
    return (int64_t)DEFAULT_STEPS * (cmb_circuit_is_cell(circuit) ? circuit->cell.period : 1);
}

bool cli_duration(cli_args *args, const cmb_circuit *circuit, int64_t *ticks)
{
    int64_t generations = 0;

    if (!cli_value(args, "gens"))
        return cli_integer(args, "ticks", 0, CMB_LIMIT_TICK, ticks);
    if (cli_value(args, "ticks"))
        return cmb_fail(&args->diags, "give --ticks or --gens, not both");
    if (!cmb_require_cell(circuit, "--gens", &args->diags) ||
        !cli_integer(args, "gens", 0, CMB_LIMIT_TICK / circuit->cell.period, &generations))
        return false;
    *ticks = generations * circuit->cell.period;
    return true;
}

static void show_progress(void *context, int64_t done, int64_t total)
{
    double share = (double)done / (double)total;
    char bar[PROGRESS_BAR_WIDTH + 1] = {0};

    memset(bar, '-', PROGRESS_BAR_WIDTH);
    memset(bar, '#', (size_t)(share * PROGRESS_BAR_WIDTH));
    fprintf(stderr, "\r[%s] %3.0f%%  tick %" PRId64 " of %" PRId64 "\033[K", bar, 100 * share, done, total);
    *(bool *)context = true;
}

cmb_outcome cli_session_run(cli_session *session, cli_args *args, int64_t ticks)
{
    bool shown = false;

    session->sim->progress = isatty(STDERR_FILENO) ? show_progress : NULL;
    session->sim->progress_context = &shown;
    cli_catch_interrupt();
    cmb_outcome outcome = session->seeks_fate
                              ? cmb_analyze(session->sim, ticks / session->sim->world.circuit->cell.period,
                                            &session->analysis, &args->diags)
                              : cmb_sim_run(session->sim, ticks, &args->diags);

    cli_release_interrupt();
    session->sim->progress = NULL;
    if (shown)
        fputs("\r\033[K", stderr);
    return outcome;
}
