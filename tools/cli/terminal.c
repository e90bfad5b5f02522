/* The one place that calls ncurses. */
#define NCURSES_WIDECHAR 1

#include "cli/terminal.h"

#include <curses.h>
#include <langinfo.h>
#include <locale.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum { CTRL_L = 12, LONGEST_WAIT_MS = 250 };

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

static struct {
    SCREEN *screen;
    FILE *keyboard;
    bool has_blocks;
    struct sigaction old_actions[CMB_COUNT(ending_signals)];
} terminal;

static volatile sig_atomic_t ending_signal;

static void on_signal(int number)
{
    ending_signal = number;
}

static bool is_utf8(void)
{
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

/* Containers often have no locale set, though their terminal takes UTF-8. LC_ALL=C is taken at its word. */
static void choose_locale(void)
{
    bool chosen = setlocale(LC_CTYPE, "") != NULL;

    if (!chosen || (strcmp(setlocale(LC_CTYPE, NULL), "C") == 0 && !getenv("LC_ALL")))
        setlocale(LC_CTYPE, "C.UTF-8");
    terminal.has_blocks = is_utf8();
}

static void release(void)
{
    if (terminal.screen) {
        endwin();
        delscreen(terminal.screen);
    }
    if (terminal.keyboard != stdin)
        fclose(terminal.keyboard);
    for (size_t i = 0; i < CMB_COUNT(ending_signals); i++)
        sigaction(ending_signals[i], &terminal.old_actions[i], NULL);
    setlocale(LC_CTYPE, "C");
    terminal.screen = NULL;
}

bool cli_terminal_open(cmb_diags *diags)
{
    const char *type = getenv("TERM");

    /* The circuit may have come through standard input. */
    terminal.keyboard = !isatty(STDOUT_FILENO) ? NULL : isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "r");
    if (!terminal.keyboard) {
        cmb_fail(diags, "this command needs a terminal");
        return cmb_hint(diags, "`combsim run` prints the board, and records it with --gif or --html");
    }
    ending_signal = 0;
    for (size_t i = 0; i < CMB_COUNT(ending_signals); i++)
        sigaction(ending_signals[i], &(struct sigaction){.sa_handler = on_signal}, &terminal.old_actions[i]);
    choose_locale();
    terminal.screen = newterm(NULL, stdout, terminal.keyboard);
    if (!terminal.screen || !tigetstr("cup")) {
        release();
        cmb_fail(diags, "cannot draw on a terminal of type '%s'", type ? type : "");
        return cmb_hint(diags, "set TERM, for example to xterm-256color");
    }
    cbreak();
    noecho();
    keypad(stdscr, TRUE);
    set_escdelay(50);
    curs_set(0);
    if (has_colors() && start_color() == OK)
        use_default_colors();
    return true;
}

bool cli_terminal_close(void)
{
    release();
    if (ending_signal && ending_signal != SIGINT)
        raise(ending_signal);
    return ending_signal == SIGINT;
}

int cli_terminal_columns(void)
{
    return COLS;
}

int cli_terminal_rows(void)
{
    return LINES;
}

void cli_terminal_clear(void)
{
    erase();
}

static int channel(uint32_t color, int number)
{
    return (int)(color >> (16 - 8 * number) & 0xFF);
}

/* xterm's 256 colours: a cube of six levels from 16 on, then 24 greys. */
static int nearest_of_256(uint32_t color)
{
    int mean = (channel(color, 0) + channel(color, 1) + channel(color, 2)) / 3;
    int grey = CMB_MIN(CMB_MAX((mean - 3) / 10, 0), 23), cube = 0, cube_error = 0, grey_error = 0;

    for (int i = 0; i < 3; i++) {
        int value = channel(color, i), level = value < 48 ? 0 : value < 115 ? 1 : (value - 35) / 40;

        cube = 6 * cube + level;
        cube_error += abs(value - (level ? 55 + 40 * level : 0));
        grey_error += abs(value - (8 + 10 * grey));
    }
    return grey_error < cube_error ? 232 + grey : 16 + cube;
}

static int nearest_of_8(uint32_t color)
{
    int brightest = CMB_MAX(channel(color, 0), CMB_MAX(channel(color, 1), channel(color, 2))), number = 0;

    for (int i = 0; i < 3 && brightest >= 64; i++)
        number |= (2 * channel(color, i) > brightest) << i;
    return number;
}

static int terminal_color(uint32_t color)
{
    if (COLORS >= 1 << 24)
        return (int)CMB_MAX(color, 8); /* the first eight are the named ones */
    return COLORS >= 256 ? nearest_of_256(color) : nearest_of_8(color);
}

/* The character alone tells which halves are set, so the picture survives without colour. */
static void put_pixels(int row, int column, uint32_t upper, uint32_t lower, const cmb_palette *palette)
{
    static const wchar_t blocks[] = L" ▀▄█", ascii[] = L" \"o8";
    bool upper_set = upper != palette->states[0] && upper != palette->floor;
    bool lower_set = lower != palette->states[0] && lower != palette->floor;
    bool colored = has_colors() && COLORS >= 8 && !getenv("NO_COLOR");
    int shape = upper_set | lower_set << 1, pair = 0;
    cchar_t character;

    if (colored && terminal.has_blocks && upper != lower && upper_set == lower_set)
        shape = 1;
    if (colored) {
        uint32_t behind = shape == 2 ? upper : shape == 3 ? palette->states[0] : lower;

        pair = CMB_MAX(alloc_pair(terminal_color(shape == 2 ? lower : upper), terminal_color(behind)), 0);
    }
    setcchar(&character, (wchar_t[]){(terminal.has_blocks ? blocks : ascii)[shape], 0}, A_NORMAL, 0, &pair);
    mvadd_wch(row, column, &character);
}

/* Hexagons lie like bricks, each row half a cell left of the one above. */
static uint32_t pixel_or_floor(const cmb_frame *frame, int x, int y, int scale, const cmb_palette *palette)
{
    int row = y / scale, column = (x + (palette->hexagons ? row * scale / 2 : 0)) / scale;

    return row < frame->height && column < frame->width
               ? frame->pixels.items[(size_t)row * (size_t)frame->width + (size_t)column]
               : palette->floor;
}

void cli_terminal_put_frame(int row, int column, const cmb_frame *frame, int scale,
                            const cmb_palette *palette)
{
    for (int y = 0; y < frame->height * scale && row + y / 2 < LINES; y += 2) {
        for (int x = 0; x < frame->width * scale && column + x < COLS; x++)
            put_pixels(row + y / 2, column + x, pixel_or_floor(frame, x, y, scale, palette),
                       pixel_or_floor(frame, x, y + 1, scale, palette), palette);
    }
}

void cli_terminal_put_text(int row, int column, cli_text_style style, const char *text)
{
    static const attr_t attributes[] = {A_NORMAL, A_REVERSE, A_DIM};
    cmb_text printable = {0};

    if (move(row, column) == ERR)
        return;
    cmb_text_put_printable(&printable, text, strlen(text));
    attrset(attributes[style]);
    hline(' ' | attributes[style], COLS - column);
    for (const char *rest = cmb_text_string(&printable); *rest;) {
        wchar_t character;
        int length = mbtowc(&character, rest, MB_CUR_MAX), width = length > 0 ? wcwidth(character) : -1;

        if (width < 0)
            character = L'?';
        column += abs(width);
        if (column > COLS)
            break;
        addnwstr(&character, 1);
        rest += CMB_MAX(length, 1);
    }
    attrset(A_NORMAL);
    cmb_text_free(&printable);
}

static bool has_hung_up(void)
{
    struct pollfd keyboard = {.fd = fileno(terminal.keyboard)};

    return ending_signal || (poll(&keyboard, 1, 0) > 0 && keyboard.revents & (POLLHUP | POLLERR | POLLNVAL));
}

static int translate(int key)
{
    switch (key) {
    case KEY_UP: return CLI_KEY_UP;
    case KEY_DOWN: return CLI_KEY_DOWN;
    case KEY_LEFT: return CLI_KEY_LEFT;
    case KEY_RIGHT: return CLI_KEY_RIGHT;
    case KEY_ENTER: return CLI_KEY_ENTER;
    case CTRL_L: clearok(curscr, TRUE); return CLI_KEY_NONE;
    default: return key > 0 && key < 128 ? key : CLI_KEY_NONE;
    }
}

int cli_terminal_key(double seconds)
{
    double left = seconds < 0 ? INFINITY : ceil(seconds * 1000);
    int key;

    refresh();
    /* Short waits, since ncurses goes back to waiting after a signal. */
    do {
        timeout((int)fmin(left, LONGEST_WAIT_MS));
        key = getch();
        left -= LONGEST_WAIT_MS;
        if (has_hung_up())
            return CLI_KEY_HANG_UP;
    } while (key == ERR && left > 0);
    return translate(key);
}
