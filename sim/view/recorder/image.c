/* What the image formats share: tables of colours, and scaling. */
#include "view/recorder/image.h"

#include <string.h>

int cmb_color_table_add(cmb_color_table *table, uint32_t color)
{
    size_t slot = (color * 0x9E3779B1u >> 16) % CMB_TABLE_SLOTS;

    while (table->slots[slot].number && table->slots[slot].color != color)
        slot = (slot + 1) % CMB_TABLE_SLOTS;
    if (!table->slots[slot].number && table->count < CMB_TABLE_COLORS) {
        for (int i = 0; i < 3; i++)
            table->rgb[table->count][i] = (uint8_t)(color >> (16 - 8 * i));
        table->slots[slot].color = color;
        table->slots[slot].number = (uint8_t)++table->count;
    }
    return table->slots[slot].number - 1;
}

bool cmb_color_table_index(cmb_color_table *table, const cmb_frame *frame, int dropped_bits, uint8_t *numbers)
{
    uint32_t kept = (0xFFu << dropped_bits & 0xFF) * 0x010101;
    uint32_t middle = (1u << dropped_bits >> 1) * 0x010101; /* of the range that the dropped bits span */

    for (size_t i = 0; i < frame->pixels.count; i++) {
        int number = cmb_color_table_add(table, (frame->pixels.items[i] & kept) | middle);

        if (number < 0)
            return false;
        numbers[i] = (uint8_t)number;
    }
    return true;
}

void cmb_stretch_row(uint8_t *to, const uint8_t *from, size_t count, size_t size, int scale)
{
    if (scale == 1) {
        memcpy(to, from, count * size);
        return;
    }
    for (size_t item = 0; item < count; item++, from += size) {
        for (int copy = 0; copy < scale; copy++) {
            for (size_t i = 0; i < size; i++)
                *to++ = from[i];
        }
    }
}
