/* Reading a text file however it was saved: gzipped, with a byte-order mark, or as UTF-16. */
#ifndef CMB_BASE_SOURCE_H
#define CMB_BASE_SOURCE_H

#include "base/diag.h"

/* "-" is standard input. On success the caller releases the source with cmb_source_free(). */
bool cmb_source_read(cmb_source *source, const char *path, cmb_diags *diags);
/* The same for bytes already in memory, which are copied. */
bool cmb_source_decode(cmb_source *source, const char *name, const void *bytes, size_t size,
                       cmb_diags *diags);
void cmb_source_free(cmb_source *source);

/* Until this is called with NULL, `note` is told of each path that this thread is about to read. */
void cmb_source_observe(void (*note)(void *context, const char *path), void *context);

/* Borrows both strings, so it is not freed. */
cmb_source cmb_source_of(const char *name, const char *text);

/* Appends what zlib or gzip data unpacks to, up to CMB_LIMIT_UNPACKED_BYTES. Messages start with `name`. */
bool cmb_inflate(const char *name, const void *bytes, size_t size, cmb_text *out, cmb_diags *diags);

#endif
