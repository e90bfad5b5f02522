/* Whether the game could build a blueprint. It reads the JSON by itself and has its own table of sizes and
 * reaches, so that it shares nothing with the code that lays blueprints out. */
#ifndef TESTS_SUPPORT_BUILDABLE_H
#define TESTS_SUPPORT_BUILDABLE_H

/* Fails the test, naming `what`, on an entity off the grid, an overlap, a wire too long from centre to
 * centre, an entity without power, or poles that are not all joined. Takes 1.1's and 2.0's forms. */
void expect_buildable(const char *json, const char *what);

#endif
