/* Writing a file so that it is replaced whole or not at all. */
#ifndef CMB_BASE_OUTPUT_H
#define CMB_BASE_OUTPUT_H

#include <stdio.h>

#include "base/diag.h"

typedef struct cmb_output {
    FILE *stream; /* write here; errors are noticed by cmb_output_commit() */
    char *path, *temporary_path;
} cmb_output;

/* "-" is standard output. Devices and pipes are written in place. */
bool cmb_output_open(cmb_output *output, const char *path, cmb_diags *diags);
/* Either of these closes the output. Discarding one that is closed, or all zeros, does nothing. */
bool cmb_output_commit(cmb_output *output, cmb_diags *diags);
void cmb_output_discard(cmb_output *output);
/* Removes the temporary files of all open outputs. Safe in a signal handler. */
void cmb_output_abandon_all(void);

/* Fails as cmb_output_open() would, and leaves the file as it is. */
bool cmb_output_check(const char *path, cmb_diags *diags);
/* Whether writing `path` would change the file that was read as `input`, by whatever name or link. */
bool cmb_output_replaces(const char *path, const char *input);
/* Whether one of two outputs would spoil the other. */
bool cmb_outputs_collide(const char *path, const char *other);

bool cmb_write_file(const char *path, const void *bytes, size_t size, cmb_diags *diags);
/* Whether the path is "-", for standard input or output. NULL is not. */
bool cmb_path_is_standard(const char *path);
/* Compares without regard to case. The extension includes its dot. */
bool cmb_path_has_extension(const char *path, const char *extension);

#endif
