#include "base/roster.h"

#include <string.h>

enum { MOST_NAMES = 24 };

void cmb_roster_add(cmb_roster *roster, const char *name, const char *said, const char *remark)
{
    uint32_t number = cmb_index_add(&roster->sayings, said, strlen(said));

    if (number == roster->groups.count)
        CMB_PUSH(roster->groups, (cmb_roster_group){.remark = cmb_strdup(remark)});
    cmb_roster_group *group = &roster->groups.items[number];

    if (group->count++ < MOST_NAMES)
        cmb_text_printf(&group->names, "%s%s", group->count > 1 ? ", " : "", name);
}

void cmb_roster_finish(cmb_roster *roster, size_t most_lines, cmb_text *out)
{
    size_t left_out = 0;

    for (size_t i = 0; i < roster->groups.count; i++) {
        cmb_roster_group *group = &roster->groups.items[i];

        if (group->count > MOST_NAMES)
            cmb_text_printf(&group->names, " and %zu more", group->count - MOST_NAMES);
        cmb_text_printf(&group->names, " %s%s", roster->sayings.keys.items[i].bytes, group->remark);
        if (i < most_lines) {
            cmb_text_put(out, roster->indent);
            cmb_text_put_printable(out, group->names.items, group->names.count);
            cmb_text_putc(out, '\n');
        } else {
            left_out += group->count;
        }
        cmb_text_free(&group->names);
        free(group->remark);
    }
    if (left_out)
        cmb_text_printf(out, "%sand %zu more\n", roster->indent, left_out);
    free(roster->groups.items);
    cmb_index_free(&roster->sayings);
}
