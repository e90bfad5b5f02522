/* Bytes as base64 text. */
#ifndef CMB_BASE_BASE64_H
#define CMB_BASE_BASE64_H

#include "base/text.h"

/* Appends one padded line in the standard alphabet. */
void cmb_base64_encode(cmb_text *out, const void *bytes, size_t size);

#endif
