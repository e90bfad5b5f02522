/* Follows the control sequences that ncurses uses for xterm-256color. */
#include "support/screen.h"

#include <string.h>

enum { ESCAPE = 27, MOST_NUMBERS = 16 };

static void blank(screen *s, int row, int from, int to)
{
    for (int column = from; column < CMB_MIN(to, SCREEN_COLUMNS); column++)
        s->cells[row][column] = (screen_cell){"", s->pen.ink, s->pen.paper};
}

void screen_init(screen *s)
{
    *s = (screen){.pen = {"", SCREEN_DEFAULT_COLOR, SCREEN_DEFAULT_COLOR}, .bottom = SCREEN_ROWS - 1};
    for (int row = 0; row < SCREEN_ROWS; row++)
        blank(s, row, 0, SCREEN_COLUMNS);
}

/* Moves the rows from `top` to the bottom of the region up, or down if `count` is negative. */
static void scroll_rows(screen *s, int top, int count)
{
    for (int i = 0; i < abs(count) && top <= s->bottom; i++) {
        memmove(s->cells[top + (count < 0)], s->cells[top + (count > 0)],
                (size_t)(s->bottom - top) * sizeof s->cells[0]);
        blank(s, count > 0 ? s->bottom : top, 0, SCREEN_COLUMNS);
    }
}

/* Moves the rest of the row left, or right if `count` is negative. */
static void shift_row(screen *s, int count)
{
    screen_cell *rest = &s->cells[s->row][s->column];

    for (int i = 0; i < abs(count); i++) {
        int gap = count > 0 ? SCREEN_COLUMNS - 1 : s->column;

        memmove(rest + (count < 0), rest + (count > 0),
                (size_t)(SCREEN_COLUMNS - 1 - s->column) * sizeof *rest);
        blank(s, s->row, gap, gap + 1);
    }
}

static void line_feed(screen *s)
{
    if (s->row == s->bottom)
        scroll_rows(s, s->top, 1);
    else if (s->row < SCREEN_ROWS - 1)
        s->row++;
}

static void print_pen(screen *s)
{
    if (s->column == SCREEN_COLUMNS) {
        s->column = 0;
        line_feed(s);
    }
    s->cells[s->row][s->column++] = s->pen;
}

static void set_colors(screen *s, const int *numbers, int count)
{
    for (int i = 0; i < count; i++) {
        int tens = numbers[i] / 10, ones = numbers[i] % 10;
        int *color = tens == 3 || tens == 9 ? &s->pen.ink : &s->pen.paper;

        if (numbers[i] == 0)
            s->pen.ink = s->pen.paper = SCREEN_DEFAULT_COLOR;
        else if (tens == 9 || tens == 10)
            *color = 8 + ones;
        else if ((tens == 3 || tens == 4) && ones == 8 && i + 2 < count)
            *color = numbers[i += 2];
        else if (tens == 3 || tens == 4)
            *color = ones == 9 ? SCREEN_DEFAULT_COLOR : ones;
    }
}

static void erase_screen(screen *s, int mode)
{
    blank(s, s->row, s->column, SCREEN_COLUMNS);
    for (int row = mode == 2 ? 0 : s->row + 1; row < SCREEN_ROWS; row++)
        blank(s, row, 0, SCREEN_COLUMNS);
}

static void control(screen *s, char command, const int *numbers, int count)
{
    int n = CMB_MAX(numbers[0], 1);

    if (command != 'm' && command != 'b')
        s->column = CMB_MIN(s->column, SCREEN_COLUMNS - 1);
    switch (command) {
    case 'A': s->row = CMB_MAX(s->row - n, 0); break;
    case 'B': s->row = CMB_MIN(s->row + n, SCREEN_ROWS - 1); break;
    case 'C': s->column = CMB_MIN(s->column + n, SCREEN_COLUMNS - 1); break;
    case 'D': s->column = CMB_MAX(s->column - n, 0); break;
    case 'G': s->column = CMB_MIN(n, SCREEN_COLUMNS) - 1; break;
    case 'd': s->row = CMB_MIN(n, SCREEN_ROWS) - 1; break;
    case 'H':
        s->row = CMB_MIN(n, SCREEN_ROWS) - 1;
        s->column = CMB_MIN(CMB_MAX(numbers[1], 1), SCREEN_COLUMNS) - 1;
        break;
    case 'J': erase_screen(s, numbers[0]); break;
    case 'K':
        blank(s, s->row, numbers[0] ? 0 : s->column, numbers[0] == 1 ? s->column + 1 : SCREEN_COLUMNS);
        break;
    case 'X': blank(s, s->row, s->column, s->column + n); break;
    case 'P': shift_row(s, n); break;
    case '@': shift_row(s, -n); break;
    case 'S': scroll_rows(s, s->top, n); break;
    case 'T': scroll_rows(s, s->top, -n); break;
    case 'M': scroll_rows(s, s->row, n); break;
    case 'L': scroll_rows(s, s->row, -n); break;
    case 'r':
        s->top = CMB_MIN(n, SCREEN_ROWS) - 1;
        s->bottom = (numbers[1] ? CMB_MIN(numbers[1], SCREEN_ROWS) : SCREEN_ROWS) - 1;
        break;
    case 'b':
        while (n-- > 0)
            print_pen(s);
        break;
    case 'm': set_colors(s, numbers, count); break;
    case 'h':
    case 'l':
        s->alternate = numbers[0] == 1049 ? command == 'h' : s->alternate;
        s->cursor_hidden = numbers[0] == 25 ? command == 'l' : s->cursor_hidden;
        break;
    default: break;
    }
}

/* Like feed_one(), for what starts with an escape. */
static size_t feed_sequence(screen *s, const char *bytes, size_t size)
{
    int numbers[MOST_NUMBERS] = {0}, count = 1;

    if (size < 2 || (size < 3 && bytes[1] == '('))
        return 0;
    if (bytes[1] == 'M' && s->row == s->top)
        scroll_rows(s, s->top, -1);
    else if (bytes[1] == 'M' && s->row > 0)
        s->row--;
    if (bytes[1] != '[')
        return bytes[1] == '(' ? 3 : 2;
    for (size_t i = 2; i < size; i++) {
        if (bytes[i] >= '@') {
            control(s, bytes[i], numbers, count);
            return i + 1;
        }
        if (bytes[i] >= '0' && bytes[i] <= '9')
            numbers[count - 1] = 10 * numbers[count - 1] + bytes[i] - '0';
        count += bytes[i] == ';' && count < MOST_NUMBERS;
    }
    return 0;
}

/* The length of the character or sequence that it obeyed, or 0 if that is unfinished. */
static size_t feed_one(screen *s, const char *bytes, size_t size)
{
    size_t length = cmb_utf8_length(bytes, size);

    switch (bytes[0]) {
    case ESCAPE: return feed_sequence(s, bytes, size);
    case '\r': s->column = 0; return 1;
    case '\n': line_feed(s); return 1;
    case '\b': s->column = CMB_MAX(CMB_MIN(s->column, SCREEN_COLUMNS - 1) - 1, 0); return 1;
    case '\t': s->column = CMB_MIN(s->column / 8 * 8 + 8, SCREEN_COLUMNS - 1); return 1;
    default: break;
    }
    if (length == 0)
        return size >= 4;
    memcpy(s->pen.text, bytes, length);
    s->pen.text[length] = '\0';
    print_pen(s);
    return length;
}

size_t screen_feed(screen *s, const char *bytes, size_t size)
{
    size_t done = 0, length;

    while (done < size && (length = feed_one(s, bytes + done, size - done)) > 0)
        done += length;
    return done;
}

void screen_put_text(const screen *s, cmb_text *out)
{
    for (int row = 0; row < SCREEN_ROWS; row++) {
        for (int column = 0; column < SCREEN_COLUMNS; column++)
            cmb_text_put(out, s->cells[row][column].text[0] ? s->cells[row][column].text : " ");
        cmb_text_putc(out, '\n');
    }
}
