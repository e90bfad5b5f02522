/* The latest messages for the page's console: diagnostics, commands, and what scripts print. */
#ifndef COMBSIM_WORKBENCH_LOG_H
#define COMBSIM_WORKBENCH_LOG_H

#include <stdio.h>

#include "base/diag.h"
#include "base/json.h"

enum { WB_LOG_ENTRIES = 200 };

typedef enum wb_log_kind { WB_ERROR, WB_WARNING, WB_NOTE, WB_COMMAND, WB_OUTPUT } wb_log_kind;

/* All zeros is empty. It must not move once it has a stream. */
typedef struct wb_log {
    struct wb_log_entry {
        wb_log_kind kind;
        char *text;
    } entries[WB_LOG_ENTRIES]; /* a ring */
    uint64_t count;            /* of all there have been */
    FILE *stream;
} wb_log;

void wb_log_add(wb_log *log, wb_log_kind kind, const char *text);
void wb_log_diags(wb_log *log, const cmb_diags *diags);
/* Each line written to this becomes an entry. */
FILE *wb_log_stream(wb_log *log);
/* A list of the entries from that number on. */
json_t *wb_log_json(const wb_log *log, uint64_t first);
void wb_log_free(wb_log *log);

#endif
