/* What a user gives for parameters, and how parameters are shown. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/json.h"
#include "base/number.h"
#include "base/source.h"
#include "circuit/signal_lookup.h"
#include "read/parameters.h"
#include "read/parameters/expression.h"
#include "read/parameters/game_data.h"

bool cmb_parameters_give(cmb_parameters *parameters, const char *text, cmb_diags *diags)
{
    const char *mark = strrchr(text, '='); /* a name may hold others */
    cmb_argument argument = {cmb_trimmed(&parameters->arena, text, mark ? mark : text),
                             mark ? cmb_trimmed(&parameters->arena, mark + 1, strchr(mark, '\0')) : "",
                             false};

    if (!argument.name[0] || !argument.value[0])
        return cmb_fail(diags, "--param takes a name and a value, as Low=20 or Item=coal, not '%s'", text);
    CMB_EACH (const cmb_argument, other, parameters->arguments) {
        if (strcmp(other->name, argument.name) == 0)
            return strcmp(other->value, argument.value) == 0 ||
                   cmb_fail(diags, "the parameter '%s' is given twice, as '%s' and as '%s'", other->name,
                            other->value, argument.value);
    }
    CMB_PUSH(parameters->arguments, argument);
    return true;
}

bool cmb_parameters_read_game_data(cmb_parameters *parameters, const char *path, cmb_diags *diags)
{
    cmb_source dump;

    if (!cmb_source_read(&dump, path, diags))
        return false;
    parameters->game_data = cmb_game_data_read(&dump, diags);
    cmb_source_free(&dump);
    return parameters->game_data != NULL;
}

const cmb_argument *cmb_parameters_take(cmb_parameters *parameters, const char *name)
{
    CMB_EACH (cmb_argument, argument, parameters->arguments) {
        if (strcmp(argument->name, name) == 0) {
            argument->is_used = true;
            return argument;
        }
    }
    return NULL;
}

bool cmb_argument_number(const cmb_argument *argument, double *number, cmb_diags *diags)
{
    int64_t whole;

    if (cmb_parse_integer("", argument->value, INT32_MIN, INT32_MAX, &whole, NULL)) {
        *number = (double)whole;
        return true;
    }
    return (cmb_expression_evaluate(argument->value, NULL, NULL, number, NULL) && isfinite(*number)) ||
           cmb_fail(diags, "the parameter '%s' takes a number, not '%s'", argument->name, argument->value);
}

bool cmb_argument_signal(const cmb_argument *argument, cmb_signals *signals, cmb_signal *signal,
                         cmb_diags *diags)
{
    cmb_diags said = {0};
    bool is_blank = strcmp(argument->value, "_") == 0;

    *signal = is_blank ? CMB_SIGNAL_NONE : cmb_signal_lookup(signals, argument->value, &said);
    CMB_EACH (const cmb_diag, diag, said.list) {
        cmb_fail(diags, "the parameter '%s' takes a signal: %s", argument->name, diag->message);
        if (diag->hint)
            cmb_hint(diags, "%s", diag->hint);
    }
    cmb_diags_free(&said);
    return is_blank || *signal;
}

void cmb_parameters_free(cmb_parameters *parameters)
{
    free(parameters->arguments.items);
    free(parameters->list.items);
    json_decref(parameters->game_data);
    cmb_arena_free(&parameters->arena);
    *parameters = (cmb_parameters){0};
}

static void put_option(cmb_text *out, const cmb_parameter *parameter)
{
    const char *value = parameter->value ? parameter->value : "SIGNAL";
    bool is_plain = cmb_is_among(parameter->key, "*[!A-Za-z0-9_.-]*") == 0;
    const char *quote = is_plain ? "" : strchr(parameter->key, '\'') ? "\"" : "'";

    cmb_text_printf(out, "--param %s%s=%s%s", quote, parameter->key, value, quote);
}

void cmb_parameters_put_text(cmb_text *out, const cmb_parameters *parameters)
{
    enum { REMARK_COLUMN = 34 };
    cmb_text line = {0};

    CMB_EACH (const cmb_parameter, it, parameters->list) {
        cmb_text_clear(&line);
        if (it->is_asked)
            put_option(&line, it);
        else
            cmb_text_printf(&line, "%s = %s", it->key, it->value ? it->value : "?");
        cmb_text_printf(&line, "%*s", (int)CMB_MAX(REMARK_COLUMN - (int64_t)line.count, 2), "");
        if (it->name && strcmp(it->name, it->key) != 0)
            cmb_text_printf(&line, "%s; ", it->name);
        if (!it->is_asked)
            cmb_text_printf(&line, "%s; ", it->source ? it->source : "fixed");
        cmb_text_printf(&line, "stored as %s", it->stored);
        cmb_text_put(out, "  ");
        cmb_text_put_printable(out, line.items, line.count);
        cmb_text_putc(out, '\n');
    }
    cmb_text_free(&line);
}

static json_t *value_json(const cmb_parameter *parameter, const char *text)
{
    return !text || parameter->is_signal ? cmb_json_text(text) : json_loads(text, JSON_DECODE_ANY, NULL);
}

json_t *cmb_parameters_json(const cmb_parameters *parameters)
{
    json_t *list = json_array();

    CMB_EACH (const cmb_parameter, it, parameters->list)
        json_array_append_new(list,
                              json_pack("{so so so ss so? so? so sb}", "key", cmb_json_text(it->key), "name",
                                        cmb_json_text(it->name), "variable", cmb_json_text(it->variable),
                                        "type", it->is_signal ? "signal" : "number", "stored",
                                        value_json(it, it->stored), "value", value_json(it, it->value),
                                        "source", cmb_json_text(it->source), "asked", it->is_asked));
    return list;
}

void cmb_parameters_warn(const cmb_parameters *parameters, cmb_diags *diags)
{
    cmb_text names = {0}, options = {0};

    CMB_EACH (const cmb_parameter, it, parameters->list) {
        if (it->value || !it->is_asked)
            continue;
        cmb_text_printf(&names, "%s%s", names.count ? ", " : "", it->stored);
        cmb_text_putc(&options, ' ');
        put_option(&options, it);
    }
    if (names.count) {
        cmb_warn(diags, "no value was given for %s: a placeholder runs as an ordinary signal", names.items);
        cmb_hint(diags, "give%s", options.items);
    }
    cmb_text_free(&names);
    cmb_text_free(&options);
}
