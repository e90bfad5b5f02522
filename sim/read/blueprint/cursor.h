/* Walks JSON text without building it. Only settings that are new become a Jansson tree, and blueprints that
 * were not picked never do. That halves the time to load, and `check` on a 12 MB book peaks at 55 MB, where
 * its tree alone takes 176 MB. */
#ifndef CMB_READ_BLUEPRINT_CURSOR_H
#define CMB_READ_BLUEPRINT_CURSOR_H

#include <jansson.h>

#include "base/diag.h"
#include "base/text.h"

/* After the first error, which goes to `diags`, every function does nothing and gives false or NULL. */
typedef struct cmb_cursor {
    const cmb_source *json;
    size_t at;
    cmb_diags *diags;
    bool failed;
} cmb_cursor;

/* The key of an object's member, as written. */
typedef struct cmb_cursor_key {
    const char *text;
    size_t length;
} cmb_cursor_key;

/* Steps into an object ('{') or a list ('['). Gives false and steps over it if it is empty, which it
 * may be as {}, [] or null. `what` names it in an error. */
bool cmb_cursor_enter(cmb_cursor *cursor, char bracket, const char *what);
/* After a member's value or an item: whether another follows. If not, steps out. */
bool cmb_cursor_next(cmb_cursor *cursor, char bracket);
bool cmb_cursor_read_key(cmb_cursor *cursor, cmb_cursor_key *key);
bool cmb_cursor_key_is(cmb_cursor_key key, const char *name);

/* Whether the next value starts so. */
bool cmb_cursor_is_at(cmb_cursor *cursor, char bracket);

/* Each of these steps over one value. Skipping checks only its quotes and brackets. */
void cmb_cursor_skip(cmb_cursor *cursor);
json_t *cmb_cursor_read(cmb_cursor *cursor);
/* NAN if it is something else. */
double cmb_cursor_read_number(cmb_cursor *cursor);
/* Appends it without its spaces, having checked all of it. */
void cmb_cursor_copy(cmb_cursor *cursor, cmb_text *out);

/* Appends `"key":`, after a comma unless it is the first member of the object that `out` ends in. */
void cmb_cursor_put_key(cmb_text *out, cmb_cursor_key key);

/* Records an error at the cursor. */
bool cmb_cursor_fail(cmb_cursor *cursor, const char *format, ...) CMB_PRINTF(2, 3);

#define CMB_EACH_ITEM(cursor, what)                                         \
    for (bool more_items = cmb_cursor_enter(cursor, '[', what); more_items; \
         more_items = cmb_cursor_next(cursor, '['))
#define CMB_EACH_MEMBER(cursor, key, what)                        \
    for (bool more_members = cmb_cursor_enter(cursor, '{', what); \
         more_members && cmb_cursor_read_key(cursor, &(key)); more_members = cmb_cursor_next(cursor, '{'))

#endif
