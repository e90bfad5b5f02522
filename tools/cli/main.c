/* The `combsim` program: picks the command, and deals with signals and failures of the process. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/output.h"
#include "cli/usage.h"

#define X(name) extern const cli_command cli_command_##name;
CLI_COMMANDS
#undef X

#define X(name) &cli_command_##name,
const cli_command *const cli_commands[] = {CLI_COMMANDS NULL};
#undef X

volatile sig_atomic_t cli_interrupted;
static volatile sig_atomic_t catching_interrupt;

void cli_catch_interrupt(void)
{
    cli_interrupted = 0;
    catching_interrupt = 1;
}

void cli_release_interrupt(void)
{
    catching_interrupt = 0;
}

static void on_signal(int number)
{
    if (number == SIGINT && catching_interrupt && !cli_interrupted) {
        cli_interrupted = 1;
        return;
    }
    cmb_output_abandon_all();
    signal(number, SIG_DFL);
    raise(number);
}

static void handle_signals(void)
{
    static const int ending[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    struct sigaction action = {.sa_handler = on_signal}, before;

    for (size_t i = 0; i < CMB_COUNT(ending); i++) {
        /* Whoever ignores a signal for us, as nohup does, means it. */
        if (sigaction(ending[i], NULL, &before) == 0 && (before.sa_handler != SIG_IGN || ending[i] == SIGINT))
            sigaction(ending[i], &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); /* a write past the file size limit is then an error like any other */
}

static const cli_command *find_command(const char *name, cmb_diags *diags)
{
    cmb_suggestion suggestion = {.typed = name};

    for (const cli_command *const *command = cli_commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0)
            return *command;
        cmb_suggestion_offer(&suggestion, (*command)->name);
    }
    cmb_fail(diags, "no command named '%s'", name);
    if (suggestion.best)
        cmb_hint(diags, "did you mean '%s'?", suggestion.best);
    else
        cmb_hint(diags, "'combsim --help' lists them");
    return NULL;
}

static bool is_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static bool asks_for_help(char **words)
{
    while (*words && strcmp(*words, "--") != 0 && !is_help(*words))
        words++;
    return *words && is_help(*words);
}

static cli_status dispatch(cli_args *args, char **words)
{
    bool help = *words && (is_help(*words) || strcmp(*words, "help") == 0);

    words += help;
    if (!*words) {
        cli_print_overview(help ? stdout : stderr);
        return help ? CLI_DONE : CLI_BAD_INPUT;
    }
    if (strcmp(*words, "--version") == 0) {
        puts("combsim " CMB_VERSION);
        return CLI_DONE;
    }
    args->command = find_command(*words, &args->diags);
    if (args->command && (help || asks_for_help(words))) {
        cli_print_help(stdout, args->command);
        return CLI_DONE;
    }
    return args->command && cli_parse_args(args, words + 1) ? args->command->run(args) : CLI_BAD_INPUT;
}

typedef struct invocation {
    char **words;
    cli_status status;
} invocation;

static void run_program(void *context)
{
    invocation *it = context;
    cli_args args = {0};

    it->status = dispatch(&args, it->words);
    if ((fflush(stdout) != 0 || ferror(stdout)) && it->status != CLI_BAD_INPUT) {
        cmb_fail(&args.diags, "cannot write standard output: %s", strerror(errno ? errno : EIO));
        it->status = CLI_BAD_INPUT;
    }
    cli_report(&args);
    cli_free_args(&args);
}

int main(int argc, char **argv)
{
    invocation it = {argv + (argc > 0), CLI_DONE};

    handle_signals();
    if (cmb_protect(run_program, &it))
        return (int)it.status;
    cmb_output_abandon_all();
    fputs("error: out of memory\n", stderr);
    _exit(CLI_BAD_INPUT); /* threads and libraries may be in mid-work */
}
