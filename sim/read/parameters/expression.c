#include "read/parameters/expression.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/limits.h"

typedef struct evaluator {
    const char *text, *at;
    cmb_variable_reader *read;
    void *context;
    cmb_diags *diags;
    int depth;
    bool failed;
} evaluator;

static double expected(evaluator *e, const char *what)
{
    if (!e->failed && *e->at)
        cmb_fail(e->diags, "expected %s at '%.20s' in the formula '%.200s'", what, e->at, e->text);
    else if (!e->failed)
        cmb_fail(e->diags, "expected %s at the end of the formula '%.200s'", what, e->text);
    e->failed = true;
    return NAN;
}

static bool accept(evaluator *e, char mark)
{
    e->at += strspn(e->at, " \t\r\n");
    if (e->failed || *e->at != mark)
        return false;
    e->at += mark != '\0';
    return true;
}

static size_t word_length(const char *text)
{
    size_t length = 0;

    while (isalnum((unsigned char)text[length]) || text[length] == '_' || (unsigned char)text[length] >= 0x80)
        length++;
    return length;
}

/* number: what strtod() reads, then perhaps 'k', 'M' or 'G' */
static double number(evaluator *e)
{
    static const char suffixes[] = "KMG";
    char *end;
    double value = strtod(e->at, &end);

    if (end == e->at)
        return expected(e, "a number");
    const char *suffix = word_length(end) == 1 ? strchr(suffixes, toupper((unsigned char)*end)) : NULL;

    e->at = end + (suffix != NULL);
    return suffix ? value * pow(1000, (double)(suffix - suffixes + 1)) : value;
}

static double sum(evaluator *e);

/* call: WORD '(' sum (',' sum)* ')', from the first sum on */
static double call(evaluator *e, const char *name)
{
    double value = sum(e);

    if (cmb_is_among(name, "min max")) {
        while (accept(e, ','))
            value = (name[1] == 'i' ? fmin : fmax)(value, sum(e));
    } else if (strcmp(name, "sign") == 0) {
        value = value > 0 ? 1 : value < 0 ? -1 : value;
    } else {
        value = strcmp(name, "abs") == 0 ? fabs(value) : log2(value);
    }
    return accept(e, ')') ? value : expected(e, "')'");
}

static double named(evaluator *e)
{
    char *name = cmb_strndup(e->at, word_length(e->at));
    double value = NAN;

    e->at += strlen(name);
    bool is_call = accept(e, '(');

    if (is_call && cmb_is_among(name, "abs log2 sign min max")) {
        value = call(e, name);
    } else if (is_call || !e->read || !e->read(e->context, name, &value)) {
        cmb_fail(e->diags, "no %s named '%.60s' in the formula '%.200s'", is_call ? "function" : "variable",
                 name, e->text);
        if (is_call)
            cmb_hint(e->diags, "the game has abs, log2, sign, min and max");
        e->failed = true;
    }
    free(name);
    return value;
}

/* atom: number | WORD | call | '(' sum ')' */
static double atom(evaluator *e)
{
    if (accept(e, '(')) {
        double value = sum(e);

        return accept(e, ')') ? value : expected(e, "')'");
    }
    if (cmb_is_digit(*e->at) || *e->at == '.')
        return number(e);
    return word_length(e->at) && !e->failed ? named(e) : expected(e, "a number or a name");
}

/* power: ('-' | '+') power | atom ('^' power)? */
static double power(evaluator *e)
{
    double value;

    if (e->depth >= CMB_LIMIT_NESTING)
        return expected(e, "less nesting");
    e->depth++;
    if (accept(e, '-')) {
        value = -power(e);
    } else if (accept(e, '+')) {
        value = power(e);
    } else {
        value = atom(e);
        value = accept(e, '^') ? pow(value, power(e)) : value;
    }
    e->depth--;
    return value;
}

/* product: power (('*' | '/') power)* */
static double product(evaluator *e)
{
    for (double value = power(e);;) {
        if (accept(e, '*'))
            value *= power(e);
        else if (accept(e, '/'))
            value /= power(e);
        else
            return value;
    }
}

/* sum: product (('+' | '-') product)* */
static double sum(evaluator *e)
{
    for (double value = product(e);;) {
        if (accept(e, '+'))
            value += product(e);
        else if (accept(e, '-'))
            value -= product(e);
        else
            return value;
    }
}

bool cmb_expression_evaluate(const char *text, cmb_variable_reader *read, void *context, double *result,
                             cmb_diags *diags)
{
    evaluator e = {text, text, read, context, diags, 0, false};

    *result = sum(&e);
    if (!accept(&e, '\0'))
        expected(&e, "one of + - * / ^");
    return !e.failed;
}

void cmb_expression_put_partly(cmb_text *out, const char *text, cmb_variable_reader *read, void *context)
{
    for (size_t length; *text; text += length) {
        char *word = cmb_strndup(text, length = CMB_MAX(word_length(text), 1));
        double value = NAN;

        if (!cmb_is_digit(*word) && read(context, word, &value) && !isnan(value))
            cmb_text_printf(out, value < 0 ? "(%.15g)" : "%.15g", value);
        else
            cmb_text_put(out, word);
        free(word);
    }
}
