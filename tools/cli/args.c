/* Options and operands. */
#include <string.h>

#include "base/number.h"
#include "cli/usage.h"

static const cmb_option script_options[] = {
    {"script", "FILE", "a game console command; repeatable, and all share one Lua state"},
    {"settle", "N", "ticks between two scripts (60)"},
    {"script-time", "SECONDS", "a script's time limit (10, and more on a large grid)"},
    {0},
};

static const cmb_option duration_options[] = {
    {"ticks", "N", "how far to run after the last script"},
    {"gens", "N", "the same in generations"},
    {0},
};

const cmb_option *cli_option_table(const cli_command *command, int number)
{
    const cmb_option *tables[] = {
        command->options,
        command->groups & CLI_DURATION ? duration_options : NULL,
        command->groups & CLI_SETUP ? cmb_setup_options : NULL,
        command->groups & CLI_SETUP ? script_options : NULL,
    };

    for (size_t i = 0; i < CMB_COUNT(tables); i++) {
        if (tables[i] && number-- == 0)
            return tables[i];
    }
    return NULL;
}

static const cmb_option *find_option(cli_args *args, const char *word)
{
    const char *spelled = strcmp(word, "-o") == 0 ? "output" : word + strspn(word, "-");
    char *name = cmb_strndup(spelled, strcspn(spelled, "="));
    cmb_suggestion suggestion = {.typed = name};
    const cmb_option *found = NULL, *table;

    for (int number = 0; !found && (table = cli_option_table(args->command, number)) != NULL; number++) {
        for (const cmb_option *option = table; option->name && !found; option++) {
            size_t shared = CMB_MIN(strlen(name), strlen(option->name));

            found = strcmp(option->name, name) == 0 && (word[1] == '-' || !word[2]) ? option : NULL;
            cmb_suggestion_offer(&suggestion, option->name);
            if (!suggestion.best && shared >= 3 && strncmp(option->name, name, 3) == 0)
                suggestion = (cmb_suggestion){name, option->name, SIZE_MAX};
        }
    }
    if (!found) {
        cmb_fail(&args->diags, "'%s' has no option '%.*s'", args->command->name, (int)strcspn(word, "="),
                 word);
        if (suggestion.best)
            cmb_hint(&args->diags, "did you mean '--%s'?", suggestion.best);
        else
            cmb_hint(&args->diags, "'combsim %s --help' lists them", args->command->name);
    }
    free(name);
    return found;
}

static bool check_operand_count(cli_args *args)
{
    const cli_command *command = args->command;

    if (args->operands.count < command->fewest_operands)
        cmb_fail(&args->diags, "'%s' needs more arguments", command->name);
    else if (args->operands.count > command->most_operands)
        cmb_fail(&args->diags, "'%s' has no use for the argument '%s'", command->name,
                 args->operands.items[command->most_operands]);
    else
        return true;
    return cmb_hint(&args->diags, "usage: combsim %s %s", command->name, command->operands);
}

bool cli_parse_args(cli_args *args, char **words)
{
    bool options_ended = false;

    for (; *words; words++) {
        if (options_ended || (*words)[0] != '-' || (*words)[1] == '\0') {
            CMB_PUSH(args->operands, *words);
            continue;
        }
        if (strcmp(*words, "--") == 0) {
            options_ended = true;
            continue;
        }
        const cmb_option *option = find_option(args, *words);
        const char *equals = strchr(*words, '=');

        if (!option)
            return false;
        if (!option->value && equals)
            return cmb_fail(&args->diags, "--%s takes no value", option->name);
        if (option->value && !equals && !words[1])
            return cmb_fail(&args->diags, "--%s needs a value: %s", option->name, option->value);
        CMB_PUSH(args->options, (cli_given){option->name, equals          ? equals + 1
                                                          : option->value ? *++words
                                                                          : ""});
    }
    return check_operand_count(args);
}

void cli_free_args(cli_args *args)
{
    free(args->operands.items);
    free(args->options.items);
    cmb_diags_free(&args->diags);
}

const char *cli_value(const cli_args *args, const char *name)
{
    for (size_t i = args->options.count; i-- > 0;) {
        if (strcmp(args->options.items[i].name, name) == 0)
            return args->options.items[i].value;
    }
    return NULL;
}

const char *cli_required(cli_args *args, const char *name)
{
    const char *value = cli_value(args, name);

    if (!value) {
        cmb_fail(&args->diags, "'%s' needs %s%s", args->command->name,
                 strcmp(name, "output") == 0 ? "-o FILE" : "--", strcmp(name, "output") == 0 ? "" : name);
        cmb_hint(&args->diags, "for example: %s", args->command->example);
    }
    return value;
}

bool cli_integer(cli_args *args, const char *name, int64_t least, int64_t most, int64_t *value)
{
    const char *text = cli_value(args, name);
    char option[64];

    snprintf(option, sizeof option, "--%s", name);
    return !text || cmb_parse_integer(option, text, least, most, value, &args->diags);
}

bool cli_choice(cli_args *args, const char *name, const char *const *choices, int *choice)
{
    const char *text = cli_value(args, name);
    cmb_text list = {0};

    if (!text)
        return true;
    for (int i = 0; choices[i]; i++) {
        if (strcmp(choices[i], text) == 0) {
            *choice = i;
            return true;
        }
    }
    for (int i = 0; choices[i]; i++)
        cmb_text_printf(&list, "%s%s", cmb_choice_separator(i == 0, !choices[i + 1]), choices[i]);
    cmb_fail(&args->diags, "--%s takes %s, not '%s'", name, cmb_text_string(&list), text);
    cmb_text_free(&list);
    return false;
}

void cli_report(cli_args *args)
{
    cmb_text text = {0};

    cmb_diags_render(&args->diags, &text);
    fputs(cmb_text_string(&text), stderr);
    cmb_text_free(&text);
    cmb_diags_free(&args->diags);
}
