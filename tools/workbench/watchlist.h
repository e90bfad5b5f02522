/* Notices when a file is saved. It goes by the path, since editors often save by replacing the file. */
#ifndef COMBSIM_WORKBENCH_WATCHLIST_H
#define COMBSIM_WORKBENCH_WATCHLIST_H

#include "base/index.h"

#define WB_WATCH_SECONDS 0.1

/* All zeros is empty. */
typedef struct wb_watchlist {
    cmb_index paths;
    CMB_LIST(uint64_t) stamps;
    double polled_at;
    bool changing;
} wb_watchlist;

/* Changes when the file is saved. 0 unless it is a regular file. */
uint64_t wb_file_stamp(const char *path);
/* Takes the list as context, to suit cmb_source_observe(). All but regular files are ignored. */
void wb_watchlist_add(void *list, const char *path);
/* True once a file has changed and then stayed as it is, so that half a save is not read. */
bool wb_watchlist_poll(wb_watchlist *list);
void wb_watchlist_free(wb_watchlist *list);

#endif
