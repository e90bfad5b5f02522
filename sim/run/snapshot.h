/* A circuit with its edits and its state in one file, which any engine resumes. */
#ifndef CMB_RUN_SNAPSHOT_H
#define CMB_RUN_SNAPSHOT_H

#include "run/sim.h"

enum { CMB_SNAPSHOT_VERSION = 1 };

bool cmb_is_snapshot(const cmb_source *source);

/* Appends the file's bytes. */
bool cmb_snapshot_write(cmb_text *out, cmb_sim *sim, cmb_diags *diags);
/* The same with a note: a line of ASCII, which means nothing to the simulation. */
bool cmb_snapshot_write_noted(cmb_text *out, cmb_sim *sim, const char *note, cmb_diags *diags);
/* Appends the note of a snapshot, if it is whole and has one. */
void cmb_snapshot_put_note(cmb_text *out, const cmb_source *source);
bool cmb_snapshot_save(cmb_sim *sim, const char *path, cmb_diags *diags);

/* NULL on failure. `engine` and `options` are as for cmb_sim_new(). */
cmb_sim *cmb_snapshot_open(const cmb_source *source, const cmb_engine_type *engine,
                           const cmb_engine_options *options, cmb_diags *diags);

/* The two layers apart, so that a fuzzer can get past the checksum. */
void cmb_snapshot_seal(cmb_text *out, const void *body, size_t size);

#endif
