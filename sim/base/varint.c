#include "base/varint.h"

void cmb_put_unsigned(cmb_text *out, uint64_t value)
{
    unsigned char bytes[10];
    size_t count = 0;

    for (; value >= 0x80; value >>= 7)
        bytes[count++] = (unsigned char)(value | 0x80);
    bytes[count++] = (unsigned char)value;
    cmb_text_append(out, bytes, count);
}

void cmb_put_signed(cmb_text *out, int64_t value)
{
    cmb_put_unsigned(out, (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0));
}

const unsigned char *cmb_read_bytes(cmb_reader *reader, size_t count)
{
    reader->failed |= count > (size_t)(reader->end - reader->at);
    if (reader->failed)
        return NULL;
    reader->at += count;
    return reader->at - count;
}

uint64_t cmb_read_unsigned(cmb_reader *reader, uint64_t most)
{
    uint64_t value = 0;

    for (int shift = 0; shift < 64; shift += 7) {
        const unsigned char *byte = cmb_read_bytes(reader, 1);

        if (!byte)
            break;
        value |= (uint64_t)(*byte & 0x7F) << shift;
        if (*byte < 0x80 && value <= most)
            return value;
        if (*byte < 0x80)
            break;
    }
    reader->failed = true;
    return 0;
}

int64_t cmb_read_signed(cmb_reader *reader, int64_t least, int64_t most)
{
    uint64_t folded = cmb_read_unsigned(reader, UINT64_MAX);
    int64_t value = (int64_t)(folded >> 1 ^ (folded & 1 ? UINT64_MAX : 0));

    reader->failed |= value < least || value > most;
    return reader->failed ? least : value;
}
