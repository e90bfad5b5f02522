/* libFuzzer's entry point. FUZZ_TARGET names the parser. */
#include <string.h>

#include "support/fuzz_targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *name = getenv("FUZZ_TARGET");
    const fuzz_target *target = fuzz_targets;

    while (name && target[1].name && strcmp(target->name, name) != 0)
        target++;
    fuzz_one(target, bytes, size);
    return 0;
}
