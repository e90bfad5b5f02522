/* A growable byte buffer that is always NUL-terminated, and helpers for text that people read. */
#ifndef CMB_BASE_TEXT_H
#define CMB_BASE_TEXT_H

#include <stdarg.h>
#include <stdio.h>

#include "base/memory.h"

/* All zeros is the empty text. */
typedef CMB_LIST(char) cmb_text;

void cmb_text_append(cmb_text *text, const void *bytes, size_t length);
void cmb_text_put(cmb_text *text, const char *string);
void cmb_text_putc(cmb_text *text, char c);
void cmb_text_printf(cmb_text *text, const char *format, ...) CMB_PRINTF(2, 3);
void cmb_text_vprintf(cmb_text *text, const char *format, va_list values) CMB_PRINTF(2, 0);
/* Appends text that is safe on a terminal: control characters and broken UTF-8 become \xNN. */
void cmb_text_put_printable(cmb_text *text, const char *string, size_t length);
/* A number of things that may pass 64 bits, as the cells of an open board do. */
__extension__ typedef unsigned __int128 cmb_count;
void cmb_text_put_count(cmb_text *text, cmb_count count);
/* Never NULL. */
const char *cmb_text_string(const cmb_text *text);
void cmb_text_clear(cmb_text *text);
/* The caller frees the result; the text is left empty. */
char *cmb_text_take(cmb_text *text);
void cmb_text_free(cmb_text *text);

/* A stream that appends to the text. Writing never jumps; closing does, if memory ran out meanwhile. */
FILE *cmb_text_open(cmb_text *text);
void cmb_text_close(FILE *stream);

/* The caller frees the result. */
char *cmb_format(const char *format, ...) CMB_PRINTF(1, 2);

/* Whether the name matches one of these shell patterns, which have spaces between them. */
bool cmb_is_among(const char *name, const char *patterns);

/* The ending of a noun for that many. */
static inline const char *cmb_plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

/* What goes before an item of "a, b or c". */
static inline const char *cmb_choice_separator(bool is_first, bool is_last)
{
    return is_first ? "" : is_last ? " or " : ", ";
}

static inline bool cmb_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Whether the byte is part of a UTF-8 character, but not its first. */
static inline bool cmb_utf8_continues(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* The length of the valid UTF-8 character at `bytes`, or 0. */
size_t cmb_utf8_length(const char *bytes, size_t available);
uint32_t cmb_utf8_code(const char *bytes, size_t length);
/* Web pages and word processors put Unicode's blanks into text. If one is next, this gives its length, and
 * " " if it has a width or "" if not. Otherwise NULL. */
const char *cmb_plain_blank(const char *text, size_t *length);
/* Appends the string with each of those replaced. */
void cmb_text_put_plain_blanks(cmb_text *text, const char *string, size_t size);

/* A copy of the text with plain blanks, and none at either end. */
const char *cmb_trimmed(cmb_arena *arena, const char *start, const char *end);

/* Finds what a mistyped word probably meant: set `typed`, offer every candidate, read `best`. */
typedef struct cmb_suggestion {
    const char *typed;
    const char *best; /* NULL while nothing is close */
    size_t distance;
} cmb_suggestion;

void cmb_suggestion_offer(cmb_suggestion *suggestion, const char *candidate);

#endif
