/* combsim view: the workbench in a browser. */
#include <signal.h>
#include <stdio.h>
#include <time.h>

#include "cli/cli.h"
#include "workbench/server.h"

static void serve(const wb_server *server)
{
    cmb_text address = {0};

    wb_server_put_address(&address, server);
    cli_catch_interrupt();
    fputs("Open this address in a browser. Ctrl-C ends the workbench.\n", stderr);
    puts(cmb_text_string(&address));
    fflush(stdout);
    cmb_text_free(&address);
    /* Any thread may get the signal, so this one cannot just wait for it. */
    while (!cli_interrupted)
        nanosleep(&(struct timespec){.tv_nsec = (long)(WB_WATCH_SECONDS * 1e9)}, NULL);
    cli_release_interrupt();
}

static cli_status view(cli_args *args)
{
    wb_bench bench = {0};
    wb_server *server = NULL;
    int64_t port = 0;

    signal(SIGPIPE, SIG_IGN); /* a browser may go away at any time */
    if (cmb_options_integer(&args->options, "port", 0, UINT16_MAX, &port, &args->diags) &&
        wb_bench_open(&bench, cli_operand(args), &args->options, &args->diags))
        server = wb_server_start(&bench, (uint16_t)port, &args->diags);
    cli_status status = server ? CLI_DONE : CLI_BAD_INPUT;

    cli_report(args);
    if (server)
        serve(server);
    wb_server_stop(server);
    wb_bench_close(&bench);
    return status;
}

static const cmb_option options[] = {
    CMB_OPTION("port", "N", "the port of 127.0.0.1 to listen on (a free one)"),
    {0},
};

const cli_command cli_command_view = {
    .name = "view",
    .operands = "[CIRCUIT]",
    .summary = "open the workbench in a browser",
    .details =
        "Prints an address, which only this machine can reach, and serves the workbench there until Ctrl-C. "
        "The circuit starts paused, after any --ticks or --gens, and reloads when one of its files is saved. "
        "Without a circuit it offers examples and earlier work. Work is saved as it goes.",
    .example = "combsim view life --pattern glider-gun",
    .most_operands = 1,
    .options = {options, cmb_duration_options, CLI_SETUP},
    .run = view,
};
