/* Numbers, signals and the expressions that are worked out while a netlist is read. */
#include <math.h>
#include <string.h>

#include "read/netlist/parser.h"

static cmb_nl_value number_value(double number)
{
    return (cmb_nl_value){.number = number};
}

static cmb_nl_value signal_value(cmb_signal signal)
{
    return (cmb_nl_value){.is_signal = true, .signal = signal};
}

static double literal(cmb_nl_parser *p)
{
    const cmb_token *token = cmb_nl_next(p);
    char digits[80], *end = digits;
    size_t length = 0;

    for (const char *at = token->text; *at && length < sizeof digits - 1; at++) {
        if (*at != '_')
            digits[length++] = *at;
    }
    digits[length] = '\0';
    double value =
        length > 2 && digits[1] == 'b' ? (double)strtoull(digits + 2, &end, 2) : strtod(digits, &end);
    if (*end || length == sizeof digits - 1 || !isfinite(value))
        cmb_nl_error(p, token, "'%.60s' is not a number", token->text);
    return p->failed ? 0 : value;
}

unsigned cmb_nl_quality(cmb_nl_parser *p)
{
    cmb_signals *signals = &p->circuit->signals;
    const cmb_token *token = p->at.token;
    const char *name = cmb_nl_name(p, "a quality");

    if (token->kind == CMB_TOKEN_WORD &&
        cmb_index_find(&signals->qualities, name, strlen(name)) == CMB_NONE &&
        cmb_nl_error(p, token, "no quality named '%s'", name))
        cmb_hint(p->diags,
                 "the game has normal, uncommon, rare, epic and legendary; put a mod's quality in quotes");
    return p->failed ? CMB_NORMAL : cmb_quality_intern(signals, name);
}

static void report_unknown_name(cmb_nl_parser *p, const cmb_token *token, const char *name)
{
    static const char *const wildcards[] = {"each", "anything", "everything"};
    cmb_suggestion suggestion = {.typed = name};
    bool starts_line = token == p->at.file->tokens.list.items || token[-1].kind == CMB_TOKEN_LINE_END ||
                       (token[-1].kind == CMB_TOKEN_MARK && token[-1].text[0] == ':');

    if (!cmb_nl_error(p, token, "no %s named '%s'",
                      starts_line ? "statement, module or signal" : "signal or constant", name))
        return;
    if (!name[1] && name[0] >= 'a' && name[0] <= 'z') {
        cmb_hint(p->diags, "letter signals are capitals: did you mean '%c'?", name[0] - 'a' + 'A');
        return;
    }
    if (starts_line) {
        cmb_nl_offer_keywords(&suggestion);
        CMB_EACH (const cmb_index_key, module, p->module_names.keys)
            cmb_suggestion_offer(&suggestion, module->bytes);
    }
    CMB_EACH (const cmb_nl_binding, binding, p->bindings)
        cmb_suggestion_offer(&suggestion, p->binding_names.keys.items[binding->name].bytes);
    for (size_t i = 0; i < CMB_COUNT(wildcards); i++)
        cmb_suggestion_offer(&suggestion, wildcards[i]);
    CMB_EACH (const cmb_prototype, known, p->circuit->signals.known_prototypes)
        cmb_suggestion_offer(&suggestion, known->name);
    cmb_nl_suggest(
        p, &suggestion,
        strchr(name, '-')
            ? "a subtraction needs spaces around its minus; a mod's signal needs its type, as in item/NAME"
            : "a signal is a capital letter or one of the game's names; any other needs its type, as in "
              "item/NAME");
}

static bool is_bare_signal(const cmb_signals *signals, const char *name)
{
    return (!name[1] && name[0] >= 'A' && name[0] <= 'Z') || strcmp(name, "each") == 0 ||
           strcmp(name, "anything") == 0 || strcmp(name, "everything") == 0 ||
           strcmp(name, "signal-each") == 0 || strcmp(name, "signal-anything") == 0 ||
           strcmp(name, "signal-everything") == 0 || cmb_signal_known(signals, name);
}

/* list: '[' expression (',' expression)* ']' */
cmb_nl_value cmb_nl_list(cmb_nl_parser *p)
{
    CMB_LIST(cmb_nl_value) items = {0};

    do {
        cmb_nl_value item = cmb_nl_expression(p);

        CMB_PUSH(items, item);
    } while (cmb_nl_accept(p, ","));
    cmb_nl_expect(p, "]");
    cmb_nl_value value = {
        .list = {cmb_arena_copy(&p->arena, items.items, items.count, sizeof value), items.count}};

    free(items.items);
    return value;
}

static cmb_nl_value item_of(cmb_nl_parser *p, const cmb_token *token, cmb_nl_value list)
{
    if (!cmb_nl_accept(p, "["))
        cmb_nl_error(p, token, "'%s' is a list, so it needs an index, as in %s[0]", token->text, token->text);
    const cmb_token *start = p->at.token;
    int32_t index = cmb_nl_to_int32(p, start, cmb_nl_expression(p));

    if (index < 0 || (size_t)index >= list.list.count)
        cmb_nl_error(p, start, "'%s' has the items 0 to %zu, and no item %d", token->text,
                     list.list.count - 1, (int)index);
    cmb_nl_expect(p, "]");
    return list.list.items[p->failed ? 0 : index];
}

/* named: '_' | constant ('[' expression ']')? | (TYPE '/')? name ('@' quality)? */
static cmb_nl_value named_value(cmb_nl_parser *p)
{
    cmb_signals *signals = &p->circuit->signals;
    const cmb_token *token = p->at.token;
    cmb_signal signal = CMB_SIGNAL_NONE;
    cmb_signal_type type;

    if (cmb_nl_accept(p, "_"))
        return signal_value(CMB_SIGNAL_NONE);
    const char *name = cmb_nl_name(p, "a signal or a number");
    const cmb_nl_value *bound = cmb_nl_find_binding(p, name);
    cmb_nl_value item;

    if (bound && bound->list.count) {
        item = item_of(p, token, *bound);
        bound = &item;
    }
    if (bound && !bound->is_signal)
        return *bound;
    if (bound) {
        signal = bound->signal;
    } else if (p->at.token->glued && cmb_signal_type_parse(name, &type) && cmb_nl_accept(p, "/")) {
        name = p->at.token->kind == CMB_TOKEN_STRING ? cmb_nl_string(p) : cmb_nl_name(p, "a signal's name");
        signal = cmb_signal_intern(signals, type, name, CMB_NORMAL);
    } else if (name[0] && is_bare_signal(signals, name)) {
        signal = cmb_signal_parse(signals, name);
    } else {
        report_unknown_name(p, token, name);
    }
    if (cmb_signal_is_named(signal) && cmb_nl_accept(p, "@"))
        signal = cmb_signal_with_quality(signal, cmb_nl_quality(p));
    return signal_value(signal);
}

static double to_number(cmb_nl_parser *p, const cmb_token *token, cmb_nl_value value)
{
    if (value.is_signal)
        cmb_nl_error(p, token, "expected a number here, not a signal");
    return value.number;
}

/* atom: '-'? (NUMBER | named | '(' expression ')') */
cmb_nl_value cmb_nl_atom(cmb_nl_parser *p)
{
    bool negated = cmb_nl_accept(p, "-");
    const cmb_token *token = p->at.token;
    cmb_nl_value value = {0};

    if (token->kind == CMB_TOKEN_NUMBER) {
        value.number = literal(p);
    } else if (token->kind == CMB_TOKEN_WORD) {
        value = named_value(p);
    } else if (cmb_nl_accept(p, "(")) {
        value = cmb_nl_expression(p);
        cmb_nl_expect(p, ")");
    } else {
        cmb_nl_expected(p, "a signal or a number");
    }
    return negated ? number_value(0 - to_number(p, token, value)) : value;
}

int32_t cmb_nl_to_int32(cmb_nl_parser *p, const cmb_token *token, cmb_nl_value value)
{
    double number = to_number(p, token, value);

    if (number != floor(number))
        cmb_nl_error(p, token, "expected a whole number, not %g", number);
    else if ((number < INT32_MIN || number > UINT32_MAX) &&
             cmb_nl_error(p, token, "%.0f does not fit in 32 bits", number))
        cmb_hint(p->diags, "values run from -2147483648 to 2147483647, or up to 0xFFFFFFFF as a bit pattern");
    return p->failed ? 0 : (int32_t)(uint32_t)(int64_t)number;
}

/* How tightly the next token binds as an operator, or 0. */
static int precedence(const cmb_nl_parser *p)
{
    static const char *const levels[][8] = {
        {"or"},       {"and"},    {"==", "!=", "<", "<=", ">", ">="},
        {"OR"},       {"XOR"},    {"AND"},
        {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"},
        {"^"},
    };

    for (size_t level = 0; level < CMB_COUNT(levels); level++) {
        for (const char *const *spelling = levels[level]; *spelling; spelling++) {
            if (cmb_nl_sees(p, *spelling))
                return (int)level + 1;
        }
    }
    return 0;
}

static double apply(cmb_nl_parser *p, const cmb_token *sign, cmb_nl_value left, cmb_nl_value right)
{
    cmb_comparator comparator = cmb_comparator_parse(sign->text);
    cmb_op op = cmb_op_parse(sign->text);

    if (left.is_signal && right.is_signal && (comparator == CMB_CMP_EQ || comparator == CMB_CMP_NE))
        return (left.signal == right.signal) == (comparator == CMB_CMP_EQ);
    if ((left.is_signal || right.is_signal) &&
        cmb_nl_error(p, sign, "an expression is worked out once, so it cannot use a signal"))
        cmb_hint(p->diags, "a combinator does one operation; use one for each step");
    double a = left.number, b = right.number;

    if (comparator != CMB_CMP_INVALID)
        return cmb_compare(comparator, (a > b) - (a < b), 0);
    if (op == CMB_OP_INVALID)
        return strcmp(sign->text, "and") == 0 ? a != 0 && b != 0 : a != 0 || b != 0;
    if (op <= CMB_OP_MUL && (a != floor(a) || b != floor(b))) /* positions have halves */
        return op == CMB_OP_ADD ? a + b : op == CMB_OP_SUB ? a - b : a * b;
    return cmb_op_apply(op, cmb_nl_to_int32(p, sign, left), cmb_nl_to_int32(p, sign, right));
}

static cmb_nl_value operators_above(cmb_nl_parser *p, int weakest)
{
    cmb_nl_value left = {0};

    if (!cmb_nl_descend(p, p->at.token))
        return left;
    left = cmb_nl_atom(p);
    for (int level = precedence(p); level > weakest; level = precedence(p)) {
        const cmb_token *sign = cmb_nl_next(p);

        left = number_value(apply(p, sign, left, operators_above(p, level)));
    }
    p->depth--;
    return left;
}

/* expression: atom (operator atom)* */
cmb_nl_value cmb_nl_expression(cmb_nl_parser *p)
{
    return operators_above(p, 0);
}

double cmb_nl_number(cmb_nl_parser *p, double least, double most)
{
    const cmb_token *token = p->at.token;
    double number = to_number(p, token, cmb_nl_atom(p));

    if (!(number >= least && number <= most))
        cmb_nl_error(p, token, "%.10g is outside the limits, %.10g to %.10g", number, least, most);
    return p->failed ? CMB_MAX(least, 0) : number;
}

int32_t cmb_nl_integer(cmb_nl_parser *p, int32_t least, int32_t most)
{
    const cmb_token *token = p->at.token;
    int32_t number = cmb_nl_to_int32(p, token, cmb_nl_atom(p));

    if (number < least || number > most)
        cmb_nl_error(p, token, "%d is outside the limits, %d to %d", (int)number, (int)least, (int)most);
    return p->failed ? CMB_MAX(least, 0) : number;
}

cmb_signal cmb_nl_signal(cmb_nl_parser *p)
{
    const cmb_token *token = p->at.token;

    if (token->kind >= CMB_TOKEN_LINE_END)
        cmb_nl_expected(p, "a signal");
    cmb_nl_value value = cmb_nl_atom(p);

    if (!value.is_signal)
        cmb_nl_error(p, token, "expected a signal here, not a number");
    return value.signal;
}

/* version: NUMBER, as two to four fields with dots between */
uint64_t cmb_nl_version(cmb_nl_parser *p)
{
    const char *at = p->at.token->kind == CMB_TOKEN_NUMBER ? p->at.token->text : "?";
    uint64_t version = 0;
    int fields = 0;

    for (char *end; fields < 4 && *at >= '0' && *at <= '9'; fields++, at = end + (*end == '.'))
        version |= (uint64_t)CMB_MIN(strtoul(at, &end, 10), UINT16_MAX) << (48 - 16 * fields);
    if (*at || fields < 2)
        cmb_nl_expected(p, "a game version such as 1.1 or 2.0.77");
    cmb_nl_next(p);
    return version;
}
