/* Replays the fuzzers' seeds, and every input that once made a parser fail. */
#include <glob.h>
#include <stdio.h>

#include "support/fuzz_targets.h"
#include "support/support.h"

/* The targets abort on a fault, and the sanitizers catch the rest. */
static void no_input_breaks_a_parser(void **state)
{
    (void)state;
    for (const fuzz_target *target = fuzz_targets; target->name; target++) {
        char *pattern = cmb_format("tests/fuzz/inputs/%s/*", target->name);
        glob_t found;

        assert_int_equal(glob(pattern, 0, NULL, &found), 0);
        for (size_t i = 0; i < found.gl_pathc; i++) {
            char bytes[1 << 16];
            FILE *file = fopen(found.gl_pathv[i], "rb");

            assert_non_null(file);
            size_t size = fread(bytes, 1, sizeof bytes, file);

            assert_true(feof(file));
            fclose(file);
            fuzz_one(target, bytes, size);
        }
        globfree(&found);
        free(pattern);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_input_breaks_a_parser)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
