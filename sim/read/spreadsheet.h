/* A table of whole numbers, as spreadsheets save it and people type it. */
#ifndef CMB_READ_SPREADSHEET_H
#define CMB_READ_SPREADSHEET_H

#include "base/diag.h"

typedef struct cmb_sheet_cell {
    const char *text; /* without quotes and outer blanks */
    size_t offset;    /* in the source */
} cmb_sheet_cell;

/* Zero it and set `source`. */
typedef struct cmb_sheet {
    const cmb_source *source;
    size_t at;
    char separator;
    CMB_LIST(cmb_sheet_cell) row; /* without the empty cells at its end */
    cmb_arena arena;              /* holds the row's texts */
    bool has_open_quote;
} cmb_sheet;

/* Reads up to the first row with a cell for which `is_heading` holds, and a second cell. That row also
 * decides whether commas, semicolons, tabs or bars part the cells. */
bool cmb_sheet_find_headings(cmb_sheet *sheet, bool (*is_heading)(const char *text));
/* Passes over rows that are empty, or comments that start with "# ". False at the end. */
bool cmb_sheet_next_row(cmb_sheet *sheet);
/* An empty one if the row is shorter. */
cmb_sheet_cell cmb_sheet_cell_at(const cmb_sheet *sheet, size_t column);
/* Takes 1000, 1,000 and 1 000; 50.0, 50,00 and 50%; 1E+03; (5) for -5; TRUE and FALSE. Messages start with
 * `what`. */
bool cmb_sheet_integer(const cmb_sheet *sheet, cmb_sheet_cell cell, const char *what, int64_t least,
                       int64_t most, int64_t *value, cmb_diags *diags);
void cmb_sheet_free(cmb_sheet *sheet);

#endif
