/* Reading blueprints of every era, and books of them; docs/blueprints.md is the manual. */
#ifndef CMB_READ_BLUEPRINT_H
#define CMB_READ_BLUEPRINT_H

#include "base/diag.h"
#include "circuit/circuit.h"

typedef enum cmb_book_entry_kind {
    CMB_ENTRY_BLUEPRINT,
    CMB_ENTRY_BOOK,
    CMB_ENTRY_PLANNER
} cmb_book_entry_kind;

typedef struct cmb_book_entry {
    cmb_book_entry_kind kind;
    const char *path;  /* its slot in each enclosing book, from 0: "2/0". Empty for the outermost */
    const char *label; /* or NULL */
    int depth;         /* how many books it is in */
    bool active;       /* in the book that holds it */
    size_t entity_count;
    size_t offset; /* of its JSON object */
} cmb_book_entry;

/* What a string holds: a blueprint alone, or a book followed by its contents, depth first in slot order. */
typedef struct cmb_book {
    CMB_LIST(cmb_book_entry) entries;
    cmb_source json;
    cmb_arena arena;
} cmb_book;

/* Whether the text is meant to be a blueprint string or its JSON, even a broken one. */
bool cmb_blueprint_detect(const cmb_source *source);
/* The circuit of the blueprint that cmb_book_pick() finds. NULL on failure. */
cmb_circuit *cmb_blueprint_load(const cmb_source *source, const char *pick, cmb_diags *diags);

/* The book borrows the source's name. Free it on failure too. */
bool cmb_book_open(cmb_book *book, const cmb_source *source, cmb_diags *diags);
void cmb_book_free(cmb_book *book);
/* The blueprint with this path, label or unique part of a label. Where that is a book, or `pick` is NULL,
 * it is the book's active blueprint, and a note says which. NULL on failure. */
const cmb_book_entry *cmb_book_pick(const cmb_book *book, const char *pick, cmb_diags *diags);
/* Warns of what it had to leave out. Settings that the game would refuse stay; see check/check.h. */
cmb_circuit *cmb_book_load(const cmb_book *book, const cmb_book_entry *entry, cmb_diags *diags);
/* Appends up to `most` entries, a line each, safe for a terminal. */
void cmb_book_put_listing(cmb_text *out, const cmb_book *book, size_t most);

#endif
