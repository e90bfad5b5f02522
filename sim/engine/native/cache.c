/* Built kernels on disk. An entry is a checksum, the whole source, and the library; code is loaded only
 * from an entry whose source is the one wanted, in a folder that nobody else can have written to. */
#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/index.h"
#include "engine/native/compiler.h"

enum { MOST_ENTRIES = 256, NAME_SIZE = 64 };

static const char extension[] = ".kernel";

/* `others` is the permissions that nobody else may have. */
static bool is_private(int file, mode_t others)
{
    struct stat status;

    return fstat(file, &status) == 0 && status.st_uid == geteuid() && (status.st_mode & others) == 0;
}

/* Returns a descriptor, or -1. Everything else goes through it, so the folder cannot be swapped meanwhile. */
static int open_folder(bool make)
{
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    bool has_base = base && base[0] == '/';

    if (!has_base && (!home || home[0] != '/'))
        return -1;
    char *parent = has_base ? cmb_strdup(base) : cmb_format("%s/.cache", home);
    char *path = cmb_format("%s/combsim", parent);

    if (make) {
        mkdir(parent, S_IRWXU);
        mkdir(path, S_IRWXU);
    }
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    free(parent);
    free(path);
    if (folder >= 0 && !is_private(folder, S_IRWXG | S_IRWXO)) {
        close(folder);
        return -1;
    }
    return folder;
}

/* A home folder may be shared between machines of different kinds. */
static void name_entry(char *name, const cmb_text *source)
{
    struct utsname system = {0};

    uname(&system);
    uint64_t machine = cmb_hash_bytes(system.machine, strlen(system.machine)) + sizeof(long);

    snprintf(name, NAME_SIZE, "%016" PRIx64 "%s", cmb_hash_bytes(source->items, source->count) ^ machine,
             extension);
}

static uint64_t checksum(const cmb_text *entry)
{
    return cmb_hash_bytes(entry->items + sizeof(uint64_t), entry->count - sizeof(uint64_t));
}

bool cmb_kernel_cache_is_usable(void)
{
    int folder = open_folder(true);
    bool usable = folder >= 0 && faccessat(folder, ".", W_OK, 0) == 0;

    if (folder >= 0)
        close(folder);
    return usable;
}

bool cmb_kernel_cache_get(const cmb_text *source, cmb_text *library)
{
    int folder = open_folder(false);
    size_t start = sizeof(uint64_t) + source->count + 1;
    char name[NAME_SIZE];
    cmb_text entry = {0};

    if (folder < 0)
        return false;
    name_entry(name, source);
    int file = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    bool found = file >= 0 && is_private(file, S_IWGRP | S_IWOTH) && cmb_read_kernel_file(file, &entry) &&
                 entry.count > start &&
                 memcmp(entry.items, &(uint64_t){checksum(&entry)}, sizeof(uint64_t)) == 0 &&
                 memcmp(entry.items + sizeof(uint64_t), source->items, source->count + 1) == 0;

    if (found)
        futimens(file, NULL);
    if (file >= 0)
        close(file);
    close(folder);
    if (found)
        cmb_text_append(library, entry.items + start, entry.count - start);
    cmb_text_free(&entry);
    return found;
}

/* Removes the entry that was used longest ago, if there are too many. Takes the descriptor. */
static void trim(int folder)
{
    DIR *listing = fdopendir(folder);
    char oldest[NAME_SIZE] = "";
    time_t oldest_time = 0;
    size_t count = 0;
    struct stat status;

    if (!listing) {
        close(folder);
        return;
    }
    for (const struct dirent *item; (item = readdir(listing));) {
        if (!strstr(item->d_name, extension) || strlen(item->d_name) >= NAME_SIZE ||
            fstatat(folder, item->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        if (count++ == 0 || status.st_mtime < oldest_time) {
            oldest_time = status.st_mtime;
            memcpy(oldest, item->d_name, strlen(item->d_name) + 1);
        }
    }
    if (count > MOST_ENTRIES)
        unlinkat(folder, oldest, 0);
    closedir(listing);
}

/* Not through base/output.h, which works by path and follows links. */
static void write_entry(int folder, const char *name, const cmb_text *entry)
{
    char temporary[2 * NAME_SIZE];

    snprintf(temporary, sizeof temporary, "%s.%ld", name, (long)gettid());
    int file = openat(folder, temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);

    if (file < 0)
        return;
    bool written = write(file, entry->items, entry->count) == (ssize_t)entry->count;

    if (close(file) != 0 || !written || renameat(folder, temporary, folder, name) != 0)
        unlinkat(folder, temporary, 0);
}

void cmb_kernel_cache_put(const cmb_text *source, const cmb_text *library)
{
    char name[NAME_SIZE];
    cmb_text entry = {0};

    cmb_text_append(&entry, &(uint64_t){0}, sizeof(uint64_t));
    cmb_text_append(&entry, source->items, source->count + 1);
    cmb_text_append(&entry, library->items, library->count);
    memcpy(entry.items, &(uint64_t){checksum(&entry)}, sizeof(uint64_t));
    name_entry(name, source);
    int folder = open_folder(true);

    if (folder >= 0) {
        write_entry(folder, name, &entry);
        trim(folder);
    }
    cmb_text_free(&entry);
}
