#include "workbench/watchlist.h"

#include <string.h>
#include <sys/stat.h>

#include "base/clock.h"

uint64_t wb_file_stamp(const char *path)
{
    struct stat facts;

    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
        return 0;
    int64_t parts[] = {(int64_t)facts.st_ino, facts.st_size, facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec};

    return cmb_hash_bytes(parts, sizeof parts) | 1;
}

void wb_watchlist_add(void *list, const char *path)
{
    wb_watchlist *files = list;
    uint64_t stamp = wb_file_stamp(path);

    if (stamp && cmb_index_add(&files->paths, path, strlen(path)) == files->stamps.count)
        CMB_PUSH(files->stamps, stamp);
}

bool wb_watchlist_poll(wb_watchlist *list)
{
    bool was_changing = list->changing;

    if (cmb_seconds() - list->polled_at < WB_WATCH_SECONDS)
        return false;
    list->polled_at = cmb_seconds();
    list->changing = false;
    for (size_t i = 0; i < list->stamps.count; i++) {
        uint64_t stamp = wb_file_stamp(list->paths.keys.items[i].bytes);

        list->changing |= stamp != list->stamps.items[i];
        list->stamps.items[i] = stamp;
    }
    return was_changing && !list->changing;
}

void wb_watchlist_free(wb_watchlist *list)
{
    cmb_index_free(&list->paths);
    free(list->stamps.items);
}
