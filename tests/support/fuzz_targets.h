/* One function for each parser that we wrote. `make fuzz` feeds them from libFuzzer, and the tests replay
 * what it found. Any input may be refused; none may crash, leak or hang. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include "base/diag.h"

typedef struct fuzz_target {
    const char *name;
    void (*read)(const cmb_source *source, cmb_diags *diags);
} fuzz_target;

/* Ends with a NULL name. */
extern const fuzz_target fuzz_targets[];

void fuzz_one(const fuzz_target *target, const void *bytes, size_t size);

#endif
