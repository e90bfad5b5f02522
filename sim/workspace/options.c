#include "workspace/options.h"

#include <stdio.h>
#include <strings.h>

#include "base/number.h"

enum { SHARED_START = 3 };

const cmb_option *cmb_option_find(const cmb_option *const *tables, const char *name, const char **meant)
{
    cmb_suggestion suggestion = {.typed = name};
    const char *alike = NULL;

    for (; *tables; tables++) {
        for (const cmb_option *option = *tables; option->name; option++) {
            if (strcmp(option->name, name) == 0)
                return option;
            cmb_suggestion_offer(&suggestion, option->name);
            if (!alike && strncmp(option->name, name, SHARED_START) == 0)
                alike = option->name;
        }
    }
    *meant = suggestion.best ? suggestion.best : alike;
    return NULL;
}

void cmb_options_add(cmb_options *options, const cmb_option *option, const char *value)
{
    cmb_given given = {option, cmb_arena_strdup(&options->arena, value)};

    CMB_PUSH(options->given, given);
}

static bool refuse_alone(const cmb_option *option, cmb_diags *diags)
{
    cmb_text needed = {0};

    for (const char *name = option->needs; *name; name += strspn(name, " ")) {
        int length = (int)strcspn(name, " ");

        cmb_text_printf(&needed, "%s--%.*s", cmb_choice_separator(!needed.count, !name[length]), length,
                        name);
        name += length;
    }
    cmb_fail(diags, "--%s needs %s", option->name, needed.items);
    cmb_text_free(&needed);
    return false;
}

bool cmb_options_check(const cmb_options *options, cmb_diags *diags)
{
    CMB_EACH (const cmb_given, given, options->given) {
        const cmb_option *option = given->option;
        const char *last =
            option->traits & CMB_OPTION_REPEATS ? NULL : cmb_options_get(options, option->name);

        if (last && strcmp(last, given->value) != 0)
            return cmb_fail(diags, "--%s is given twice, as '%s' and as '%s'", option->name, given->value,
                            last);
        if (option->needs && !cmb_options_any(options, option->needs))
            return refuse_alone(option, diags);
    }
    return true;
}

void cmb_options_free(cmb_options *options)
{
    free(options->given.items);
    cmb_arena_free(&options->arena);
    *options = (cmb_options){0};
}

const char *cmb_options_get(const cmb_options *options, const char *name)
{
    for (size_t i = options->given.count; i-- > 0;) {
        if (cmb_given_is(&options->given.items[i], name))
            return options->given.items[i].value;
    }
    return NULL;
}

const char *cmb_options_any(const cmb_options *options, const char *names)
{
    CMB_EACH (const cmb_given, given, options->given) {
        const char *name = given->option->name;

        for (const char *at = names; (at = strstr(at, name)) != NULL; at++) {
            if ((at == names || at[-1] == ' ') && strchr(" ", at[strlen(name)]))
                return name;
        }
    }
    return NULL;
}

bool cmb_options_integer(const cmb_options *options, const char *name, int64_t least, int64_t most,
                         int64_t *value, cmb_diags *diags)
{
    const char *text = cmb_options_get(options, name);
    char option[64];

    snprintf(option, sizeof option, "--%s", name);
    return !text || cmb_parse_integer(option, text, least, most, value, diags);
}

bool cmb_options_choice(const cmb_options *options, const char *name, const char *const *choices, int *choice,
                        cmb_diags *diags)
{
    const char *text = cmb_options_get(options, name);

    return !text || cmb_parse_choice(name, text, choices, choice, diags);
}

bool cmb_parse_choice(const char *name, const char *text, const char *const *choices, int *choice,
                      cmb_diags *diags)
{
    cmb_text list = {0};

    for (int i = 0; choices[i]; i++) {
        if (strcasecmp(choices[i], text) == 0) {
            *choice = i;
            return true;
        }
    }
    for (int i = 0; choices[i]; i++)
        cmb_text_printf(&list, "%s%s", cmb_choice_separator(i == 0, !choices[i + 1]), choices[i]);
    cmb_fail(diags, "--%s takes %s, not '%s'", name, cmb_text_string(&list), text);
    cmb_text_free(&list);
    return false;
}
