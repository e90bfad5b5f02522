/* Writing JSON through Jansson. */
#ifndef CMB_BASE_JSON_H
#define CMB_BASE_JSON_H

#include <jansson.h>

#include "base/text.h"

/* Anybody's text as a string, and NULL as null. What is not UTF-8 is escaped, since JSON cannot hold it. */
json_t *cmb_json_text(const char *text);
/* Appends the value, and takes it. The flags are Jansson's. */
void cmb_json_put(cmb_text *out, json_t *value, size_t flags);
/* Appends the text as a string literal. */
void cmb_json_put_text(cmb_text *out, const char *text);

#endif
