/* Frames as PNG, animated GIF, and a page with a player. In all of them a frame's pixel becomes a
 * square of `scale` pixels. The animations hold no frames; errors in writing stay on the stream. */
#ifndef CMB_VIEW_RECORDER_IMAGE_H
#define CMB_VIEW_RECORDER_IMAGE_H

#include <stdio.h>

#include "view/frame.h"

bool cmb_png_write(FILE *stream, const cmb_frame *frame, int scale, cmb_diags *diags);

typedef struct cmb_gif cmb_gif;

/* Frames that keep to the palette's colours and their shades pack best. */
cmb_gif *cmb_gif_begin(FILE *stream, const cmb_palette *palette, int scale, int fps);
/* All frames are of one size. One with more than 255 colours loses some precision. */
bool cmb_gif_add(cmb_gif *gif, const cmb_frame *frame, cmb_diags *diags);
/* Also frees it. */
bool cmb_gif_end(cmb_gif *gif, cmb_diags *diags);

/* The title may be anybody's text. `generation` is negative where there are none. */
void cmb_player_begin(FILE *stream, const char *title, int scale, int fps);
bool cmb_player_add(FILE *stream, const cmb_frame *frame, int64_t tick, int64_t generation, cmb_diags *diags);
void cmb_player_end(FILE *stream);

/* Numbers up to 255 colours, which leaves GIF one number for "unchanged". All zeros is empty. */
enum { CMB_TABLE_COLORS = 255, CMB_TABLE_SLOTS = 1024 };

typedef struct cmb_color_table {
    uint8_t rgb[CMB_TABLE_COLORS][3];
    int count;
    struct {
        uint32_t color;
        uint8_t number; /* from 1 */
    } slots[CMB_TABLE_SLOTS];
} cmb_color_table;

/* The colour's number, or -1 if it is new and the table is full. */
int cmb_color_table_add(cmb_color_table *table, uint32_t color);
/* Adds the frame's colours, less their lowest `dropped_bits`, and gives each pixel's number. False if
 * they do not fit. */
bool cmb_color_table_index(cmb_color_table *table, const cmb_frame *frame, int dropped_bits,
                           uint8_t *numbers);

/* Repeats each of `count` items of `size` bytes `scale` times. */
void cmb_stretch_row(uint8_t *to, const uint8_t *from, size_t count, size_t size, int scale);

#endif
