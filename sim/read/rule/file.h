/* Rules from files: Golly's .rule files, Lua functions, and finding either by name. docs/rules.md is the
 * manual. */
#ifndef CMB_READ_RULE_FILE_H
#define CMB_READ_RULE_FILE_H

#include <signal.h>

#include "read/rule.h"

/* Fills in a rule of the family TABLE. Lua lies above this layer; see lua/console/rule.c. */
typedef bool cmb_lua_rule_reader(cmb_rule *rule, const cmb_source *source,
                                 const volatile sig_atomic_t *interrupt, cmb_diags *diags);

/* All zeros looks only in an installed Golly, and reads no Lua. All is borrowed. */
typedef struct cmb_rule_finder {
    const char *beside[2]; /* files whose folders come first, or NULL */
    const char *folder;    /* or NULL */
    cmb_lua_rule_reader *read_lua;
    const volatile sig_atomic_t *interrupt;
} cmb_rule_finder;

bool cmb_rule_check_folder(const char *folder, cmb_diags *diags);

/* Whether the text is a notation, a rule file's path, or a name that can be found. It reads no file. */
bool cmb_rule_is_known(const char *text, const cmb_rule_finder *finder);

/* Reads any rule, up to its grid's suffix: a notation, a name or a path. `place` is the file that named the
 * rule, or NULL if the user did. Only the user may give a path. Free the rule on failure too. */
bool cmb_rule_load(cmb_rule *rule, const char *text, const char *place, const cmb_rule_finder *finder,
                   cmb_diags *diags);
void cmb_rule_free(cmb_rule *rule);

/* The text of a .rule file. The rule gets the name that it gives. Free the rule on failure too. */
bool cmb_rule_read_golly(cmb_rule *rule, const cmb_source *source, const volatile sig_atomic_t *interrupt,
                         cmb_diags *diags);
/* Only its @COLORS, for a rule that has none. */
void cmb_rule_read_colors(cmb_rule *rule, const cmb_source *source);

#endif
