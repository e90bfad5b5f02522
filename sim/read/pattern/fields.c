#include "read/pattern/fields.h"

#include <string.h>
#include <strings.h>

static bool is_one_of(char c, const char *characters)
{
    return c && strchr(characters, c);
}

bool cmb_row_field_next(cmb_row_field *field, const cmb_pattern_reader *reader, char separator)
{
    const char *padding = separator ? " \t\"" : " \t,;";

    for (const char *at = field->next ? field->next : reader->line; at < reader->end; at = field->next) {
        const char *end = separator ? memchr(at, separator, (size_t)(reader->end - at)) : at + 1;

        end = end ? end : reader->end;
        field->column += field->next && (separator != ' ' || field->length);
        field->next = end + (separator && end < reader->end);
        while (at < end && is_one_of(*at, padding))
            at++;
        while (end > at && is_one_of(end[-1], padding))
            end--;
        field->text = at;
        field->length = (size_t)(end - at);
        if (field->length)
            return true;
    }
    return false;
}

bool cmb_row_field_is(const cmb_row_field *field, const char *word)
{
    return field->length == strlen(word) && strncasecmp(field->text, word, field->length) == 0;
}

bool cmb_row_field_number(const cmb_row_field *field, int64_t *number)
{
    const char *text = field->text;
    char *rest;

    *number = *text - '0';
    if (field->length == 1)
        return cmb_is_digit(*text);
    *number = strtoll(text, &rest, 10);
    if (rest > text && (strncmp(rest, ".0", 2) == 0 || strncasecmp(rest, "e+0", 3) == 0))
        rest += 1 + strspn(rest + 1, "0eE+");
    return rest == text + field->length && !(text[0] == '0' && cmb_is_digit(text[1]));
}

int cmb_row_field_state(const cmb_row_field *field, bool many_states)
{
    char mark = *field->text;
    int64_t number;

    if (cmb_row_field_number(field, &number))
        return number >= 0 && number < CMB_MAX_STATES ? (int)number : -1;
    if (field->length > 1)
        return cmb_row_field_is(field, "true") ? 1 : cmb_row_field_is(field, "false") ? 0 : -1;
    if (many_states && mark >= 'a' && mark <= 'z')
        return mark - 'a' + 10;
    return is_one_of(mark, CMB_DEAD_MARKS) ? 0 : is_one_of(mark, CMB_LIVE_MARKS) ? 1 : -1;
}
