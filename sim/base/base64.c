/* Base64, as RFC 4648 has it. */
#include "base/base64.h"

void cmb_base64_encode(cmb_text *out, const void *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint8_t *from = bytes;

    for (size_t at = 0; at < size; at += 3) {
        size_t count = CMB_MIN(size - at, 3);
        char group[4] = {'=', '=', '=', '='};
        uint32_t bits = 0;

        for (size_t i = 0; i < count; i++)
            bits |= (uint32_t)from[at + i] << (16 - 8 * i);
        for (size_t i = 0; i <= count; i++)
            group[i] = digits[bits >> (18 - 6 * i) & 63];
        cmb_text_append(out, group, sizeof group);
    }
}
