/* A command's workspace, and running it at a terminal. */
#include <inttypes.h>
#include <unistd.h>

#include "cli/cli.h"
#include "console/console.h"

enum { PROGRESS_BAR_WIDTH = 30 };

/* Scripts print on standard output only where a person, not a program, reads it. */
static FILE *script_output(const cli_args *args)
{
    bool shares = strcmp(args->command->name, "console") == 0 ||
                  (strcmp(args->command->name, "run") == 0 && !cli_value(args, "print"));

    CMB_EACH (const cmb_given, given, args->options.given)
        shares &= !(given->option->traits & CMB_OPTION_WRITES && strcmp(given->value, "-") == 0);
    return shares ? stdout : stderr;
}

/* Only a prompt and the workbench run commands that no --script gave. */
static bool check_script_options(cli_args *args)
{
    const char *idle = cmb_options_any(&args->options, "select script-output");

    return !idle || cli_value(args, "script") || cmb_is_among(args->command->name, "console view") ||
           cmb_fail(&args->diags, "--%s needs --script", idle);
}

cmb_workspace *cli_open(cli_args *args, cmb_setup setup)
{
    cmb_host host = {
        .console = &cmb_game_console, .script_output = script_output(args), .interrupt = &cli_interrupted};
    cmb_workspace *workspace =
        check_script_options(args) && cmb_setup_read(&setup, &args->options, &args->diags)
            ? cmb_workspace_open(&setup, &host, &args->diags)
            : NULL;

    cmb_setup_free(&setup);
    cli_report(args);
    return workspace;
}

cli_status cli_work(cli_args *args, cmb_setup setup, cli_status (*job)(cmb_workspace *, cli_args *))
{
    cmb_workspace *workspace = cli_open(args, setup);
    cli_status status = workspace ? job(workspace, args) : CLI_BAD_INPUT;

    cmb_workspace_close(workspace);
    return status;
}

int64_t cli_last_step(const cli_args *args, int64_t usual)
{
    cmb_options_integer(&args->options, "ticks", 0, INT64_MAX, &usual, NULL);
    cmb_options_integer(&args->options, "gens", 0, INT64_MAX, &usual, NULL);
    return CMB_MAX(usual, 1);
}

static void erase_progress(void)
{
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}

static void show_progress(void *context, int64_t done, int64_t total)
{
    cli_args *args = context;
    double share = (double)done / (double)total;
    char bar[PROGRESS_BAR_WIDTH + 1] = {0};

    erase_progress();
    cli_report(args); /* of a recording that has failed */
    memset(bar, '-', PROGRESS_BAR_WIDTH);
    memset(bar, '#', (size_t)(share * PROGRESS_BAR_WIDTH));
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "[%s] %3.0f%%  tick %" PRId64 " of %" PRId64, bar, 100 * share, done, total);
}

cmb_outcome cli_run(cmb_workspace *workspace, cli_args *args, int64_t ticks, cmb_analysis *analysis)
{
    cmb_sim *sim = workspace->sim;

    sim->progress = show_progress;
    sim->progress_context = args;
    cli_catch_interrupt();
    cmb_outcome outcome =
        analysis ? cmb_analyze(sim, ticks / cmb_workspace_period(workspace), analysis, &args->diags)
                 : cmb_sim_run(sim, ticks, &args->diags);

    cli_release_interrupt();
    sim->progress = NULL;
    erase_progress();
    return outcome;
}
