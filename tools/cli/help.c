/* What --help prints. */
#include <string.h>

#include "cli/usage.h"

enum { HELP_COLUMN = 26, LINE_WIDTH = 100 };

/* Wraps text that starts at `column` so that it stays at or right of `indent`. */
static void print_wrapped(FILE *out, const char *text, int column, int indent)
{
    while (*text) {
        int word = (int)strcspn(text, " \n");

        if (column > indent && column + 1 + word > LINE_WIDTH) {
            fputc('\n', out);
            column = 0;
        }
        column += fprintf(out, "%*s%.*s", column < indent ? indent - column : column > 0, "", word, text);
        text += word;
        if (*text == '\n') {
            fputc('\n', out);
            column = 0;
        }
        text += *text != '\0';
    }
    fputc('\n', out);
}

void cli_print_overview(FILE *out)
{
    fputs("combsim: a tick-exact simulator of Factorio-style combinator circuits\n\n"
          "usage: combsim COMMAND [ARGUMENT...]\n\n",
          out);
    for (const cli_command *const *command = cli_commands; *command; command++)
        fprintf(out, "  %-9s %s\n", (*command)->name, (*command)->summary);
    fputs("\nA CIRCUIT is a netlist, a blueprint string or its JSON, a snapshot, - for standard input,\n"
          "or a library name such as life. 'combsim COMMAND --help' says more.\n\n"
          "example: combsim run life --pattern glider --gens 8\n",
          out);
}

void cli_print_help(FILE *out, const cli_command *command)
{
    const char *meant;

    fprintf(out, "usage: combsim %s %s\n\n", command->name, command->operands);
    print_wrapped(out, command->details ? command->details : command->summary, 0, 0);
    fprintf(out, "\nexample: %s\n", command->example);
    for (const cmb_option *const *table = command->options; *table; table++) {
        if (table == command->options || *table == cmb_circuit_options)
            fputs(*table == cmb_circuit_options ? "\nsetting the circuit up:\n" : "\noptions:\n", out);
        for (const cmb_option *option = *table; option->name; option++) {
            if (cmb_option_find(command->options, option->name, &meant) != option)
                continue; /* an earlier table has the command's own form of it */
            int column = fprintf(out, "  %s--%s %s", strcmp(option->name, "output") == 0 ? "-o, " : "",
                                 option->name, option->value ? option->value : "");
            char *help =
                cmb_format("%s%s", option->help, option->traits & CMB_OPTION_REPEATS ? "; repeatable" : "");

            print_wrapped(out, help, column, HELP_COLUMN);
            free(help);
        }
    }
}
