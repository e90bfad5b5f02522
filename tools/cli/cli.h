/* What the commands of the `combsim` program share. */
#ifndef COMBSIM_CLI_H
#define COMBSIM_CLI_H

#include "workspace/workspace.h"

typedef enum cli_status { CLI_DONE, CLI_CHECK_FAILED, CLI_BAD_INPUT, CLI_INTERRUPTED = 130 } cli_status;

typedef struct cli_args {
    const struct cli_command *command;
    CMB_LIST(const char *) operands;
    cmb_options options;
    bool failed;     /* an error has been printed */
    cmb_diags diags; /* main() prints what is left here when the command returns */
} cli_args;

enum { CLI_MOST_TABLES = 8 };

/* Both tables of set-up options. */
#define CLI_SETUP cmb_circuit_options, cmb_setup_options

/* tools/cli/commands/NAME.c defines `const cli_command cli_command_NAME`; the Makefile lists them. */
typedef struct cli_command {
    const char *name;
    const char *operands; /* for the usage line: "CIRCUIT -o FILE" */
    const char *summary;  /* a few words, for the list of commands */
    const char *details;  /* a paragraph, or NULL */
    const char *example;
    size_t fewest_operands, most_operands;
    const cmb_option *options[CLI_MOST_TABLES]; /* ending with NULL. One named "output" is also -o */
    cli_status (*run)(cli_args *args);
} cli_command;

static inline const char *cli_value(const cli_args *args, const char *name)
{
    return cmb_options_get(&args->options, name);
}

/* The first operand, or NULL. */
static inline const char *cli_operand(const cli_args *args)
{
    return args->operands.count ? args->operands.items[0] : NULL;
}

/* The value, or NULL and an error. */
const char *cli_required(cli_args *args, const char *name);

/* Prints the diagnostics so far on standard error, and forgets them. */
void cli_report(cli_args *args);

/* Opens a workspace as the options say, from a set-up in which the command has filled in its own part. */
cmb_workspace *cli_open(cli_args *args, cmb_setup setup);
/* The same, then does the job in it and closes it. */
cli_status cli_work(cli_args *args, cmb_setup setup, cli_status (*job)(cmb_workspace *, cli_args *));
/* For the set-up: the generation past which --ticks or --gens, or else `usual`, will not go. */
int64_t cli_last_step(const cli_args *args, int64_t usual);
/* Runs with a progress bar on a terminal, until Ctrl-C. With an analysis to fill in, it ends once the
 * pattern's fate is known. */
cmb_outcome cli_run(cmb_workspace *workspace, cli_args *args, int64_t ticks, cmb_analysis *analysis);

static inline cli_status cli_status_of(cmb_outcome outcome)
{
    return outcome == CMB_FAILED ? CLI_BAD_INPUT : outcome == CMB_INTERRUPTED ? CLI_INTERRUPTED : CLI_DONE;
}

/* Set by Ctrl-C between these two calls. Otherwise, or at a second Ctrl-C, the program ends at once. */
extern volatile sig_atomic_t cli_interrupted;
void cli_catch_interrupt(void);
void cli_release_interrupt(void);

#endif
