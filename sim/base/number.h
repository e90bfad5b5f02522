/* Numbers as people type them. */
#ifndef CMB_BASE_NUMBER_H
#define CMB_BASE_NUMBER_H

#include "base/diag.h"

/* Reads a whole number within a range, or fails with a message that starts with `what`. It may be
 * written 1000000, 1_000_000, 1,000,000, 1e6 or 2^20. */
bool cmb_parse_integer(const char *what, const char *text, int64_t least, int64_t most, int64_t *value,
                       cmb_diags *diags);
/* Reads "3,4" or "3x4". */
bool cmb_parse_integer_pair(const char *what, const char *text, int64_t least, int64_t most, int64_t pair[2],
                            cmb_diags *diags);

/* Moves past the "x" or "," between the two numbers of a pair, if it is there. */
bool cmb_skip_pair_separator(const char **text);

#endif
