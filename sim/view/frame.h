/* Samples a simulation's board, or its lamps, as colours. Pictures and the terminal all draw these. */
#ifndef CMB_VIEW_FRAME_H
#define CMB_VIEW_FRAME_H

#include "run/lamps.h"
#include "run/sim.h"
#include "view/palette.h"

/* All zeros is empty. */
typedef struct cmb_frame {
    int width, height;
    CMB_LIST(uint32_t) pixels; /* 0xRRGGBB, row by row */
} cmb_frame;

void cmb_frame_free(cmb_frame *frame);

/* AUTO is the board of a circuit that declares a cell, and the lamps of any other. */
typedef enum cmb_subject { CMB_SUBJECT_AUTO, CMB_SUBJECT_BOARD, CMB_SUBJECT_LAMPS } cmb_subject;

/* Areas are in cells for a board. For lamps they are in game tiles, from the top left
 * corner of the lamps' bounding box. */
typedef struct cmb_sampler {
    cmb_sim *sim;
    cmb_subject subject; /* never AUTO */
    cmb_palette palette;
    cmb_lamp_map lamps;
} cmb_sampler;

/* Fails if the circuit has no such thing to show. See cmb_palette_choose() for `palette`. Free the
 * sampler on failure too. */
bool cmb_sampler_init(cmb_sampler *sampler, cmb_sim *sim, cmb_subject subject, const char *palette,
                      cmb_diags *diags);
void cmb_sampler_free(cmb_sampler *sampler);
/* All there is to see. On an open board, that is the present pattern and a margin. */
cmb_rect cmb_sampler_extent(const cmb_sampler *sampler);
/* Ticks from one frame to the next, unless the user says otherwise: a generation, or else one. */
int64_t cmb_sampler_step(const cmb_sampler *sampler);

/* Makes each square of `shrink` by `shrink` cells a pixel: brighter the fuller it is, and never so dim
 * that a lone cell or an ant is lost. The area may reach beyond the board. The caller sees to it that
 * the frame is of a sane size. */
void cmb_sampler_read(const cmb_sampler *sampler, cmb_rect area, int64_t shrink, cmb_frame *frame);

/* How many levels of fullness a shrunken frame tells apart. */
enum { CMB_FRAME_SHADES = 8 };
/* The pixel for a square whose cells of this colour fill it to that level, from 1. */
uint32_t cmb_frame_shade(uint32_t ground, uint32_t color, int level);

static inline int64_t cmb_divide_up(int64_t dividend, int64_t divisor)
{
    return (dividend + divisor - 1) / divisor;
}

#endif
