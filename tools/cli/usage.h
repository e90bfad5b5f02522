/* Reading a command's arguments, and describing them. */
#ifndef COMBSIM_USAGE_H
#define COMBSIM_USAGE_H

#include <stdio.h>

#include "cli/cli.h"

/* Sorted by name, and ending with NULL. */
extern const cli_command *const cli_commands[];

/* `words` are those after the command's name, ending with NULL. */
bool cli_parse_args(cli_args *args, char **words);
void cli_free_args(cli_args *args);

void cli_print_overview(FILE *out);
void cli_print_help(FILE *out, const cli_command *command);

#endif
