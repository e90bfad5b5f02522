/* What the readers of rules' names share. A reader returns what is wrong with the text, or NULL. */
#ifndef CMB_READ_RULE_NOTATION_H
#define CMB_READ_RULE_NOTATION_H

#include "read/rule.h"

#define CMB_RULES_LOOK_LIKE \
    "rules look like B3/S23, B2-a/S12, B2/S/C3, W110, R5,C0,M1,S34..58,B34..45,NM, ant:RL or FILE.rule"
#define CMB_TOO_MANY_NEIGHBORS "it counts more neighbours than a cell has"

/* The problem with a text that is like no notation. */
extern const char cmb_unknown_rule[];
extern const char *const cmb_rule_extensions[2];

const char *cmb_rule_read_notation(cmb_rule *rule, const char *text);
/* Whether it is a built-in rule's name, such as Life, and no notation. */
bool cmb_rule_is_word(const char *name);
/* Returns false. `place` may be NULL. */
bool cmb_rule_refuse(const char *text, const char *place, const char *problem, cmb_diags *diags);

/* Numbers too large for any rule come out as INT32_MAX. */
int cmb_read_digits(const char **at);

static inline bool cmb_accept(const char **at, char wanted)
{
    bool found = **at == wanted;

    *at += found;
    return found;
}

/* A shape says which of eight neighbours live, a bit each. */
enum { CMB_SHAPE_COUNT = 256 };

/* Counts with Hensel's letters, read as capitals: "2-A34Q". */
const char *cmb_read_shapes(bool *shapes, const char **at);
void cmb_put_shapes(cmb_text *out, const bool *shapes);
/* Whether those letters can spell a rule of the family SHAPES. */
bool cmb_rule_is_isotropic(const cmb_rule *rule);

/* These two start after "MAP" and "W". */
const char *cmb_read_map(cmb_rule *rule, const char *at);
const char *cmb_read_wolfram(cmb_rule *rule, const char *at);
void cmb_put_map(cmb_text *out, const cmb_rule *rule);

const char *cmb_read_larger_than_life(cmb_rule *rule, const char *text);

#endif
