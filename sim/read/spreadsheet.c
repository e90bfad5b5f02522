#include "read/spreadsheet.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { MOST_TITLE_ROWS = 100 };

static void read_quoted(cmb_sheet *sheet, cmb_text *raw)
{
    const char *text = sheet->source->text;

    for (sheet->at++; text[sheet->at] && (text[sheet->at] != '"' || text[++sheet->at] == '"'); sheet->at++)
        cmb_text_putc(raw, text[sheet->at]);
    sheet->has_open_quote |= !text[sheet->at] && text[sheet->at - 1] != '"';
}

static void read_cell(cmb_sheet *sheet)
{
    const char *text = sheet->source->text, ends[] = {sheet->separator, '\r', '\n', '\0'};
    size_t start = sheet->at += strspn(text + sheet->at, " ");
    cmb_text raw = {0}, plain = {0};

    if (text[start] == '"')
        read_quoted(sheet, &raw);
    size_t length = strcspn(text + sheet->at, ends);

    cmb_text_append(&raw, text + sheet->at, length);
    sheet->at += length;
    cmb_text_put_plain_blanks(&plain, cmb_text_string(&raw), raw.count);
    while (plain.count && strchr(" \t\r\n", plain.items[plain.count - 1]))
        plain.items[--plain.count] = '\0';
    const char *first = cmb_text_string(&plain);

    CMB_PUSH(sheet->row,
             (cmb_sheet_cell){cmb_arena_strdup(&sheet->arena, first + strspn(first, " \t\r\n")), start});
    cmb_text_free(&raw);
    cmb_text_free(&plain);
}

bool cmb_sheet_next_row(cmb_sheet *sheet)
{
    const char *text = sheet->source->text;

    for (sheet->row.count = 0; sheet->row.count == 0 && text[sheet->at];) {
        cmb_arena_free(&sheet->arena);
        if (strncmp(text + sheet->at, "# ", 2) == 0)
            sheet->at += strcspn(text + sheet->at, "\r\n");
        read_cell(sheet);
        while (text[sheet->at] == sheet->separator) {
            sheet->at++;
            read_cell(sheet);
        }
        sheet->at += strspn(text + sheet->at, "\r\n");
        while (sheet->row.count && !sheet->row.items[sheet->row.count - 1].text[0])
            sheet->row.count--;
    }
    return sheet->row.count > 0;
}

bool cmb_sheet_find_headings(cmb_sheet *sheet, bool (*is_heading)(const char *text))
{
    for (const char *separator = ",;\t|"; *separator; separator++) {
        sheet->separator = *separator;
        sheet->at = 0;
        sheet->has_open_quote = false;
        for (int rows = 0; rows < MOST_TITLE_ROWS && cmb_sheet_next_row(sheet); rows++) {
            CMB_EACH (const cmb_sheet_cell, cell, sheet->row) {
                if (sheet->row.count > 1 && is_heading(cell->text))
                    return true;
            }
        }
    }
    return false;
}

cmb_sheet_cell cmb_sheet_cell_at(const cmb_sheet *sheet, size_t column)
{
    return column < sheet->row.count ? sheet->row.items[column]
                                     : (cmb_sheet_cell){"", sheet->row.items[0].offset};
}

/* Whether the text starts with one of the marks, and then exactly three digits. */
static bool starts_group(const char *text, const char *marks)
{
    return *text && strchr(marks, *text) && strspn(text + 1, "0123456789") == 3;
}

/* Appends the number as strtod() reads it. Values are whole, but a lone point or comma before three
 * digits may still start decimals. It is false then, except for a comma in a file that commas part. */
static bool put_plain_number(cmb_text *out, const char *text, char separator)
{
    size_t lead = strspn(text, "0123456789");
    const char *at = text + lead, mark[] = {*at, '\0'};
    bool groups = lead >= 1 && lead <= 3 && *text != '0' && starts_group(at, ",. '_") && !strpbrk(text, "eE");

    if (groups && strchr(",.", *at) && !starts_group(at + 4, mark) && !(at[4] && strchr(",.", at[4])) &&
        (*at == '.' || separator != ','))
        return false;
    cmb_text_append(out, text, lead);
    for (; groups && starts_group(at, mark); at += 4)
        cmb_text_append(out, at + 1, 3);
    for (; *at; at++)
        cmb_text_putc(out, *at == ',' ? '.' : *at);
    return true;
}

bool cmb_sheet_integer(const cmb_sheet *sheet, cmb_sheet_cell cell, const char *what, int64_t least,
                       int64_t most, int64_t *value, cmb_diags *diags)
{
    static const char minus[] = "\u2212";
    const char *text = cell.text + (cell.text[0] == '\'');
    size_t sign = strncmp(text, minus, strlen(minus)) == 0 ? strlen(minus) : *text == '-' || *text == '(';
    cmb_text digits = {0};
    char *end;

    if (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0) {
        *value = strcasecmp(text, "true") == 0;
        return true;
    }
    bool is_clear = put_plain_number(&digits, text + (sign ? sign : *text == '+'), sheet->separator);
    double number = strtod(cmb_text_string(&digits), &end) * (sign ? -1 : 1);
    bool is_number = digits.count && cmb_is_digit(digits.items[0]) &&
                     (*text == '(' ? strcmp(end, ")") == 0 : !*end || strcmp(end + (*end == ' '), "%") == 0);

    cmb_text_free(&digits);
    if (!is_clear) {
        cmb_fail_at(diags, sheet->source, cell.offset, "%s, '%.60s', may have decimals or thousands", what,
                    cell.text);
        return cmb_hint(diags, "write it without the mark");
    }
    if (!is_number || number != floor(number) || !(number >= (double)least && number <= (double)most))
        return cmb_fail_at(diags, sheet->source, cell.offset,
                           "%s must be a whole number from %" PRId64 " to %" PRId64 ", not '%.60s'", what,
                           least, most, cell.text);
    *value = (int64_t)number;
    return true;
}

void cmb_sheet_free(cmb_sheet *sheet)
{
    free(sheet->row.items);
    cmb_arena_free(&sheet->arena);
}
