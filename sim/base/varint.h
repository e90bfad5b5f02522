/* Whole numbers as seven bits a byte, lowest first, with the top bit set on all but the last. */
#ifndef CMB_BASE_VARINT_H
#define CMB_BASE_VARINT_H

#include "base/text.h"

/* After a read past the end or outside its range, `failed` stays set and all reads give the least value. */
typedef struct cmb_reader {
    const unsigned char *at, *end;
    bool failed;
} cmb_reader;

void cmb_put_unsigned(cmb_text *out, uint64_t value);
void cmb_put_signed(cmb_text *out, int64_t value);

uint64_t cmb_read_unsigned(cmb_reader *reader, uint64_t most);
int64_t cmb_read_signed(cmb_reader *reader, int64_t least, int64_t most);
/* NULL if there are not that many. */
const unsigned char *cmb_read_bytes(cmb_reader *reader, size_t count);

static inline cmb_reader cmb_reader_of(const void *bytes, size_t size)
{
    return (cmb_reader){bytes, size ? (const unsigned char *)bytes + size : bytes, false};
}

#endif
