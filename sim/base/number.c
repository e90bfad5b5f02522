#include "base/number.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

/* Reads digits, with `_` or with commas before each three, and moves past them. -1 if there are none. */
static long double read_digits(const char **text, bool allows_commas)
{
    long double value = isdigit((unsigned char)**text) ? 0 : -1;

    for (const char *at = *text; value >= 0; *text = ++at) {
        bool comma = allows_commas && *at == ',' && strspn(at + 1, "0123456789") == 3;

        if (isdigit((unsigned char)*at))
            value = value * 10 + (*at - '0');
        else if (!comma && !(*at == '_' && isdigit((unsigned char)at[1])))
            break;
    }
    return value;
}

/* Moves past the number. A long double holds every int64 exactly where it matters: within our limits. */
static bool read_integer(const char **text, bool allows_commas, int64_t least, int64_t most, int64_t *result)
{
    *text += strspn(*text, " ");
    bool negative = **text == '-';

    *text += negative || **text == '+';
    long double value = read_digits(text, allows_commas);

    if (value >= 0 && **text && strchr("eE^", **text)) {
        long double base = **text == '^' ? value : 10;

        value = *(*text)++ == '^' ? 1 : value;
        long double exponent = read_digits(text, false);
        for (int i = 0; i < CMB_MIN(exponent, 64); i++)
            value *= base;
        value = exponent < 0 ? -1 : value;
    }
    *text += strspn(*text, " ");
    if (!(value >= 0) || (negative ? -value : value) < least || (negative ? -value : value) > most)
        return false;
    *result = (int64_t)(negative ? -value : value);
    return true;
}

bool cmb_parse_integer(const char *what, const char *text, int64_t least, int64_t most, int64_t *value,
                       cmb_diags *diags)
{
    const char *at = text;

    if (read_integer(&at, true, least, most, value) && !*at)
        return true;
    return cmb_fail(diags,
                    "%s takes a whole number from %" PRId64 " up to the limit of %" PRId64 ", not '%s'", what,
                    least, most, text);
}

bool cmb_skip_pair_separator(const char **text)
{
    size_t length = strncmp(*text, "×", strlen("×")) == 0 ? strlen("×") : **text && strchr(",xX", **text);

    *text += length;
    return length > 0;
}

bool cmb_parse_integer_pair(const char *what, const char *text, int64_t least, int64_t most, int64_t pair[2],
                            cmb_diags *diags)
{
    const char *at = text;

    if (read_integer(&at, false, least, most, &pair[0]) && cmb_skip_pair_separator(&at) &&
        read_integer(&at, false, least, most, &pair[1]) && !*at)
        return true;
    return cmb_fail(
        diags, "%s takes two whole numbers, as %s, from %" PRId64 " up to the limit of %" PRId64 ", not '%s'",
        what, least > 0 ? "36x36" : "3,4", least, most, text);
}
