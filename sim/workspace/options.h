/* Options as text. Each front end turns what its user gave into these, so an option is read, checked and
 * worded in one place. */
#ifndef CMB_WORKSPACE_OPTIONS_H
#define CMB_WORKSPACE_OPTIONS_H

#include <string.h>

#include "base/diag.h"

enum {
    CMB_OPTION_REPEATS = 1, /* every value counts */
    CMB_OPTION_WRITES = 2,  /* its value names a file to write */
};

typedef struct cmb_option {
    const char *name;  /* without dashes; NULL ends a table */
    const char *value; /* what its value looks like, or NULL for a flag */
    const char *help;
    unsigned traits;
    const char *needs; /* it does nothing without one of these options, given with spaces between */
} cmb_option;

/* A row of a table, which may go on with `.traits` and `.needs`. */
#define CMB_OPTION(name_, value_, ...)                          \
    {                                                           \
        .name = (name_), .value = (value_), .help = __VA_ARGS__ \
    }

typedef struct cmb_given {
    const cmb_option *option;
    const char *value; /* "" for a flag */
} cmb_given;

/* In the order given. All zeros is none. */
typedef struct cmb_options {
    CMB_LIST(cmb_given) given;
    cmb_arena arena;
} cmb_options;

/* `tables` ends with NULL. If there is no such option, `meant` gets what was probably meant, or NULL. */
const cmb_option *cmb_option_find(const cmb_option *const *tables, const char *name, const char **meant);
/* Copies the value. */
void cmb_options_add(cmb_options *options, const cmb_option *option, const char *value);
/* Refuses an option that would be ignored: one given two values, or without what it needs. */
bool cmb_options_check(const cmb_options *options, cmb_diags *diags);
void cmb_options_free(cmb_options *options);

/* The last value given, or NULL. */
const char *cmb_options_get(const cmb_options *options, const char *name);
/* The first given of the options that `names` lists with spaces between, or NULL. */
const char *cmb_options_any(const cmb_options *options, const char *names);
/* These leave the result alone if the option was not given. `choices` ends with NULL. */
bool cmb_options_integer(const cmb_options *options, const char *name, int64_t least, int64_t most,
                         int64_t *value, cmb_diags *diags);
bool cmb_options_choice(const cmb_options *options, const char *name, const char *const *choices, int *choice,
                        cmb_diags *diags);
bool cmb_parse_choice(const char *name, const char *text, const char *const *choices, int *choice,
                      cmb_diags *diags);

static inline bool cmb_given_is(const cmb_given *given, const char *name)
{
    return strcmp(given->option->name, name) == 0;
}

#endif
