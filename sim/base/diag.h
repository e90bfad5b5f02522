/* Errors and warnings, collected for the caller to show:
 *
 *   clock.net:7:12: error: no wire named 'cuont'
 *     tick: A + 1 -> A  in cuont
 *                          ^
 *   hint: did you mean 'count'?
 *
 * Messages are made printable, so they may quote users' text as it is. */
#ifndef CMB_BASE_DIAG_H
#define CMB_BASE_DIAG_H

#include "base/text.h"

/* The text of a file, and the name that messages call it by. */
typedef struct cmb_source {
    const char *name;
    const char *text; /* NUL-terminated, though it may hold NULs too */
    size_t size;
} cmb_source;

typedef enum cmb_severity { CMB_ERROR, CMB_WARNING, CMB_NOTE } cmb_severity;

typedef struct cmb_diag {
    cmb_severity severity;
    char *place;   /* "file:line:column", "file", or NULL */
    char *message; /* lower case, no full stop */
    char *excerpt; /* the source line with a caret under it, or NULL */
    char *hint;
} cmb_diag;

/* All zeros is empty. Every function takes NULL for "discard". */
typedef struct cmb_diags {
    CMB_LIST(cmb_diag) list;
    size_t error_count;
} cmb_diags;

/* These two return false, so that a failing function can return their result. */
bool cmb_fail(cmb_diags *diags, const char *format, ...) CMB_PRINTF(2, 3);
bool cmb_fail_at(cmb_diags *diags, const cmb_source *source, size_t offset, const char *format, ...)
    CMB_PRINTF(4, 5);
void cmb_warn(cmb_diags *diags, const char *format, ...) CMB_PRINTF(2, 3);
void cmb_note(cmb_diags *diags, const char *format, ...) CMB_PRINTF(2, 3);
/* `source` may be NULL. An offset of SIZE_MAX names the file without a line. */
void cmb_diags_add(cmb_diags *diags, cmb_severity severity, const cmb_source *source, size_t offset,
                   const char *format, va_list values) CMB_PRINTF(5, 0);
/* Adds to the latest entry. Returns false too. */
bool cmb_hint(cmb_diags *diags, const char *format, ...) CMB_PRINTF(2, 3);

/* Moves every entry of `from` to the end of `to`. */
void cmb_diags_move(cmb_diags *to, cmb_diags *from);
void cmb_diags_render(const cmb_diags *diags, cmb_text *out);
/* Leaves the list empty and usable. */
void cmb_diags_free(cmb_diags *diags);

#endif
