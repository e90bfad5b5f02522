/* Pictures whose cells are more than squares of one colour: hexagons, and a marker for the ant. */
#ifndef CMB_VIEW_RECORDER_SHAPES_H
#define CMB_VIEW_RECORDER_SHAPES_H

#include "view/frame.h"

/* Draws a frame of one pixel a cell with `scale` pixels between the centres of neighbours. Golly's hexagonal
 * grid is a square one without north-east and south-west, so each row lies half a cell left of the last. */
void cmb_draw_hexagons(cmb_frame *picture, const cmb_frame *cells, int scale, uint32_t floor_color);

/* The smallest scale at which there is room for a marker. */
enum { CMB_MARKER_SCALE = 4 };

/* Draws squares, and frames those of the ant's colour in white, and if there is room, in black too. */
void cmb_draw_marked_squares(cmb_frame *picture, const cmb_frame *cells, int scale, uint32_t ant);

#endif
