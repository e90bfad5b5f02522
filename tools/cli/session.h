/* A circuit set up as the command line says. */
#ifndef COMBSIM_SESSION_H
#define COMBSIM_SESSION_H

#include <stdio.h>

#include "cell/analyze.h"
#include "cli/cli.h"
#include "debug/probe.h"

/* How long a pattern is watched for a repeat, unless --gens or --ticks says. */
enum { CLI_WATCHED_GENERATIONS = 100000 };

typedef struct cli_session {
    cmb_sim *sim;
    struct cmb_console *console; /* NULL unless a script ran */
    bool seeks_fate;             /* a run ends once the pattern's fate is known */
    cmb_analysis analysis;       /* what such a run found */
} cli_session;

/* Fills in the set-up options. `circuit` may be NULL. The caller frees the set-up, on failure too. */
bool cli_read_setup(cli_args *args, const char *circuit, cmb_setup *setup);
/* The circuit alone, without running anything. NULL on failure. */
cmb_circuit *cli_load_circuit(cli_args *args, const char *circuit);

/* Loads the circuit and its pattern, and runs the scripts. Close the session on failure too. */
bool cli_session_open(cli_session *session, cli_args *args, const char *circuit);
/* The last part of that alone. `output` gets what the scripts print. */
bool cli_session_run_scripts(cli_session *session, cli_args *args, FILE *output);
void cli_session_close(cli_session *session);
/* Opens a session, does the job in it if that went well, and closes it. */
cli_status cli_with_session(cli_args *args, const char *circuit,
                            cli_status (*job)(cli_session *, cli_args *));

/* 100 generations of a cell, or else 100 ticks. */
int64_t cli_default_ticks(const cmb_circuit *circuit);
/* Appends what the --probe options name. */
bool cli_probes(cli_args *args, const cmb_world *world, cmb_probes *probes);
/* What --ticks or --gens ask for. Leaves *ticks alone if neither was given. */
bool cli_duration(cli_args *args, const cmb_circuit *circuit, int64_t *ticks);
/* Runs with a progress bar on a terminal, until Ctrl-C. */
cmb_outcome cli_session_run(cli_session *session, cli_args *args, int64_t ticks);

/* The first operand, or NULL. */
static inline const char *cli_circuit_operand(const cli_args *args)
{
    return args->operands.count ? args->operands.items[0] : NULL;
}

#endif
