/* What the commands of the `combsim` program share. */
#ifndef COMBSIM_CLI_H
#define COMBSIM_CLI_H

#include "workspace/setup.h"

typedef enum cli_status { CLI_DONE, CLI_CHECK_FAILED, CLI_BAD_INPUT, CLI_INTERRUPTED = 130 } cli_status;

typedef struct cli_given {
    const char *name, *value;
} cli_given;

typedef struct cli_args {
    const struct cli_command *command;
    CMB_LIST(const char *) operands;
    CMB_LIST(cli_given) options; /* in the order given */
    cmb_diags diags;             /* main() prints what is left here when the command returns */
} cli_args;

/* Groups of options that several commands take. */
enum {
    CLI_SETUP = 1,    /* cmb_setup_options, --script and --settle */
    CLI_DURATION = 2, /* --ticks and --gens */
};

/* tools/cli/commands/NAME.c defines `const cli_command cli_command_NAME`; the Makefile lists them. */
typedef struct cli_command {
    const char *name;
    const char *operands; /* for the usage line: "CIRCUIT -o FILE" */
    const char *summary;  /* a few words, for the list of commands */
    const char *details;  /* a paragraph, or NULL */
    const char *example;
    size_t fewest_operands, most_operands;
    unsigned groups;
    const cmb_option *options; /* its own, or NULL. One named "output" is also -o */
    cli_status (*run)(cli_args *args);
} cli_command;

/* The last value given, "" for a flag that was given, or NULL. */
const char *cli_value(const cli_args *args, const char *name);
/* Leaves *value alone if the option was not given. */
bool cli_integer(cli_args *args, const char *name, int64_t least, int64_t most, int64_t *value);
/* The position of the option's value in a NULL-ended list; leaves *choice alone if it was not given. */
bool cli_choice(cli_args *args, const char *name, const char *const *choices, int *choice);
/* The value, or NULL and an error. */
const char *cli_required(cli_args *args, const char *name);

/* Prints the diagnostics so far on standard error, and forgets them. */
void cli_report(cli_args *args);

/* Set by Ctrl-C between these two calls. Otherwise, or at a second Ctrl-C, the program ends at once. */
extern volatile sig_atomic_t cli_interrupted;
void cli_catch_interrupt(void);
void cli_release_interrupt(void);

#endif
