#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TEMPORARY_NAME_ATTEMPTS = 100 };

/* Process-wide, because a signal is. */
static _Atomic(char *) open_temporaries[32];

static void swap_temporary(char *from, char *to)
{
    for (size_t i = 0; i < CMB_COUNT(open_temporaries); i++) {
        char *expected = from;

        if (atomic_compare_exchange_strong(&open_temporaries[i], &expected, to))
            return;
    }
}

void cmb_output_abandon_all(void)
{
    for (size_t i = 0; i < CMB_COUNT(open_temporaries); i++) {
        const char *path = atomic_load(&open_temporaries[i]);

        if (path)
            unlink(path);
    }
}

static void remove_temporary(void *path)
{
    unlink(path);
    swap_temporary(path, NULL);
    free(path);
}

static FILE *open_temporary(cmb_output *output, const struct stat *existing)
{
    for (int attempt = 0; attempt < TEMPORARY_NAME_ATTEMPTS; attempt++) {
        char *path = cmb_format("%s.%ld-%d.tmp", output->path, (long)getpid(), attempt);
        int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

        if (file >= 0) {
            output->temporary_path = cmb_hold(path, remove_temporary);
            swap_temporary(NULL, path);
            if (existing)
                fchmod(file, existing->st_mode & 0777);
            FILE *stream = fdopen(file, "wb");

            if (!stream)
                close(file);
            return stream;
        }
        free(path);
        if (errno != EEXIST)
            break;
    }
    return NULL;
}

static bool fail_and_discard(cmb_output *output, cmb_diags *diags)
{
    cmb_fail(diags, "cannot write %s: %s", output->path, strerror(errno ? errno : EIO));
    cmb_output_discard(output);
    return false;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* "-", or another name such as /dev/stdout, which must not replace a file that the shell appends to. */
static bool is_standard_output(const char *path)
{
    struct stat file, standard;

    return cmb_path_is_standard(path) ||
           (stat(path, &file) == 0 && !S_ISCHR(file.st_mode) && fstat(STDOUT_FILENO, &standard) == 0 &&
            is_same_file(&file, &standard));
}

bool cmb_output_open(cmb_output *output, const char *path, cmb_diags *diags)
{
    struct stat existing;

    if (is_standard_output(path)) {
        *output = (cmb_output){.stream = stdout, .path = cmb_strdup("standard output")};
        return true;
    }
    *output = (cmb_output){0};
    if (!*path)
        return cmb_fail(diags, "cannot write a file that has no name");
    bool exists = stat(path, &existing) == 0;
    bool in_place = exists && !S_ISREG(existing.st_mode);
    char target[PATH_MAX];

    /* Replace a link's target, not the link. */
    output->path = cmb_strdup(exists && !in_place && realpath(path, target) ? target : path);
    if (in_place)
        output->stream = fopen(path, "wb");
    else if (!exists || access(path, W_OK) == 0)
        output->stream = open_temporary(output, exists ? &existing : NULL);
    return cmb_hold_file(output->stream) || fail_and_discard(output, diags);
}

bool cmb_output_commit(cmb_output *output, cmb_diags *diags)
{
    if (fflush(output->stream) != 0 || ferror(output->stream))
        return fail_and_discard(output, diags);
    if (output->temporary_path) {
        if (fsync(fileno(output->stream)) != 0 || rename(output->temporary_path, output->path) != 0)
            return fail_and_discard(output, diags);
        swap_temporary(output->temporary_path, NULL);
        free(output->temporary_path);
        output->temporary_path = NULL;
    }
    cmb_output_discard(output);
    return true;
}

void cmb_output_discard(cmb_output *output)
{
    if (output->stream && output->stream != stdout)
        fclose(cmb_let_go(output->stream));
    if (output->temporary_path)
        remove_temporary(output->temporary_path);
    free(output->path);
    *output = (cmb_output){0};
}

bool cmb_output_check(const char *path, cmb_diags *diags)
{
    cmb_output output;
    struct stat file;

    /* Opening and closing a pipe would end its reader. */
    if (stat(path, &file) == 0 && S_ISFIFO(file.st_mode) && access(path, W_OK) == 0)
        return true;
    bool opened = cmb_output_open(&output, path, diags);

    cmb_output_discard(&output);
    return opened;
}

bool cmb_output_replaces(const char *path, const char *input)
{
    struct stat written, read;

    return (cmb_path_is_standard(path) ? fstat(STDOUT_FILENO, &written) : stat(path, &written)) == 0 &&
           (cmb_path_is_standard(input) ? fstat(STDIN_FILENO, &read) : stat(input, &read)) == 0 &&
           S_ISREG(written.st_mode) && is_same_file(&written, &read);
}

/* Returns the file's name within that folder. */
static const char *find_folder(const char *path, struct stat *folder)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char *spelled = cmb_format("%.*s.", (int)(name - path), path);

    if (stat(spelled, folder) != 0)
        *folder = (struct stat){0};
    free(spelled);
    return name;
}

bool cmb_outputs_collide(const char *path, const char *other)
{
    struct stat first, second;

    if (is_standard_output(path) || is_standard_output(other))
        return is_standard_output(path) && is_standard_output(other);
    if (stat(path, &first) == 0)
        return cmb_output_replaces(path, other);
    return strcmp(find_folder(path, &first), find_folder(other, &second)) == 0 &&
           is_same_file(&first, &second);
}

bool cmb_write_file(const char *path, const void *bytes, size_t size, cmb_diags *diags)
{
    cmb_output output;

    if (!cmb_output_open(&output, path, diags))
        return false;
    if (size)
        fwrite(bytes, 1, size, output.stream);
    return cmb_output_commit(&output, diags);
}

bool cmb_path_is_standard(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

bool cmb_path_has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path), wanted = strlen(extension);

    return length >= wanted && strcasecmp(path + length - wanted, extension) == 0;
}
