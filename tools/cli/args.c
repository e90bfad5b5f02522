/* Options and operands. */
#include <string.h>

#include "cli/usage.h"

static const cmb_option *find_option(cli_args *args, const char *word)
{
    const char *spelled = strcmp(word, "-o") == 0 ? "output" : word + strspn(word, "-");
    char *name = cmb_strndup(spelled, strcspn(spelled, "="));
    const char *meant = NULL;
    const cmb_option *found = cmb_option_find(args->command->options, name, &meant);

    free(name);
    if (found && (word[1] == '-' || !word[2]))
        return found;
    cmb_fail(&args->diags, "'%s' has no option '%.*s'", args->command->name, (int)strcspn(word, "="), word);
    if (found || meant)
        cmb_hint(&args->diags, "did you mean '--%s'?", found ? found->name : meant);
    else
        cmb_hint(&args->diags, "'combsim %s --help' lists them", args->command->name);
    return NULL;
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
        cmb_options_add(&args->options, option, equals ? equals + 1 : option->value ? *++words : "");
    }
    return check_operand_count(args) && cmb_options_check(&args->options, &args->diags);
}

void cli_free_args(cli_args *args)
{
    free(args->operands.items);
    cmb_options_free(&args->options);
    cmb_diags_free(&args->diags);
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

void cli_report(cli_args *args)
{
    cmb_text text = {0};

    args->failed |= args->diags.error_count > 0;
    cmb_diags_render(&args->diags, &text);
    fputs(cmb_text_string(&text), stderr);
    cmb_text_free(&text);
    cmb_diags_free(&args->diags);
}
