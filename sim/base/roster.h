/* Lines for people, in which things of which the same is said share one: "3, 4, 9 pump: enabled". */
#ifndef CMB_BASE_ROSTER_H
#define CMB_BASE_ROSTER_H

#include "base/index.h"
#include "base/text.h"

typedef struct cmb_roster_group {
    cmb_text names;
    size_t count;
    char *remark;
} cmb_roster_group;

/* Zero it and set `indent`. */
typedef struct cmb_roster {
    const char *indent;
    cmb_index sayings;
    CMB_LIST(cmb_roster_group) groups;
} cmb_roster;

/* A line ends with the remark of its first name. All three may be anybody's text. */
void cmb_roster_add(cmb_roster *roster, const char *name, const char *said, const char *remark);
/* Appends the first lines and a count of the rest, and frees the roster. */
void cmb_roster_finish(cmb_roster *roster, size_t most_lines, cmb_text *out);

#endif
