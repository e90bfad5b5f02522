#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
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

static FILE *open_temporary(cmb_output *output, const struct stat *existing)
{
    for (int attempt = 0; attempt < TEMPORARY_NAME_ATTEMPTS; attempt++) {
        char *path = cmb_format("%s.%ld-%d.tmp", output->path, (long)getpid(), attempt);
        int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

        if (file >= 0) {
            output->temporary_path = path;
            swap_temporary(NULL, path);
            if (existing)
                fchmod(file, existing->st_mode & 0777);
            return fdopen(file, "wb");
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

bool cmb_output_open(cmb_output *output, const char *path, cmb_diags *diags)
{
    struct stat existing;

    if (cmb_path_is_standard(path)) {
        *output = (cmb_output){.stream = stdout, .path = cmb_strdup("standard output")};
        return true;
    }
    *output = (cmb_output){0};
    bool exists = stat(path, &existing) == 0;
    bool in_place = exists && !S_ISREG(existing.st_mode);

    if (exists && !in_place)
        output->path = realpath(path, NULL); /* replace a link's target, not the link */
    if (!output->path)
        output->path = cmb_strdup(path);
    if (in_place)
        output->stream = fopen(path, "wb");
    else if (!exists || access(path, W_OK) == 0)
        output->stream = open_temporary(output, exists ? &existing : NULL);
    return output->stream || fail_and_discard(output, diags);
}

static void forget_temporary(cmb_output *output)
{
    if (output->temporary_path)
        swap_temporary(output->temporary_path, NULL);
    free(output->temporary_path);
    output->temporary_path = NULL;
}

bool cmb_output_commit(cmb_output *output, cmb_diags *diags)
{
    if (fflush(output->stream) != 0 || ferror(output->stream))
        return fail_and_discard(output, diags);
    if (output->temporary_path) {
        if (fsync(fileno(output->stream)) != 0 || rename(output->temporary_path, output->path) != 0)
            return fail_and_discard(output, diags);
        forget_temporary(output);
    }
    cmb_output_discard(output);
    return true;
}

void cmb_output_discard(cmb_output *output)
{
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    if (output->temporary_path)
        unlink(output->temporary_path);
    forget_temporary(output);
    free(output->path);
    *output = (cmb_output){0};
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
