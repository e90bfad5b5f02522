/* Files built into the program. tools/dev/embed.sh makes a table of them; see EMBED in the Makefile. */
#ifndef CMB_BASE_EMBEDDED_H
#define CMB_BASE_EMBEDDED_H

#include <string.h>

#include "base/diag.h"

/* A table ends with a NULL name. Names are paths below the embedded folder. */
static inline const cmb_source *cmb_embedded_find(const cmb_source *table, const char *name)
{
    for (; table->name; table++) {
        if (strcmp(table->name, name) == 0)
            return table;
    }
    return NULL;
}

#endif
