/* A circuit with its edits and its state in one file, which any engine resumes. */
#ifndef CMB_RUN_SNAPSHOT_H
#define CMB_RUN_SNAPSHOT_H

#include "run/sim.h"

enum { CMB_SNAPSHOT_VERSION = 1 };

bool cmb_is_snapshot(const cmb_source *source);

/* Appends the file's bytes. */
bool cmb_snapshot_write(cmb_text *out, cmb_sim *sim, cmb_diags *diags);
bool cmb_snapshot_save(cmb_sim *sim, const char *path, cmb_diags *diags);

/* NULL on failure. `engine` and `options` are as for cmb_sim_new(). */
cmb_sim *cmb_snapshot_open(const cmb_source *source, const cmb_engine_type *engine,
                           const cmb_engine_options *options, cmb_diags *diags);

/* The two layers apart, so that a fuzzer can get past the checksum. */
void cmb_snapshot_seal(cmb_text *out, const void *body, size_t size);

#endif
