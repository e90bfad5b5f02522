/* A circuit's entities as they stand in the game, in whole tiles from the top left of the first copy. Units
 * without a position stand in rows below the others. */
#ifndef COMBSIM_WORKBENCH_FLOOR_PLAN_H
#define COMBSIM_WORKBENCH_FLOOR_PLAN_H

#include "base/json.h"
#include "view/frame.h"

/* All zeros is empty. */
typedef struct wb_floor_plan {
    cmb_sim *sim;
    CMB_LIST(cmb_rect) footprints; /* by unit */
    cmb_rect bounds;               /* of one copy */
    int64_t pitch_x, pitch_y;
    cmb_sampler lamps;
} wb_floor_plan;

/* Lays the plan out unless it is up to date. On an open board it has only the copy at (0, 0). */
void wb_floor_plan_update(wb_floor_plan *plan, cmb_sim *sim);
void wb_floor_plan_free(wb_floor_plan *plan);
/* All of it, or of a large grid as much of the middle as can be drawn. */
cmb_rect wb_floor_plan_extent(const wb_floor_plan *plan);

/* Like cmb_sampler_read(), with the other units in the colour of their kind, bright while they emit. False,
 * with only the floor drawn, if the area holds too many. */
bool wb_floor_plan_read(const wb_floor_plan *plan, cmb_rect area, int64_t shrink, cmb_frame *frame);
/* {"boxes": [[x, y, width, height, symbol]], "links": [[x, y, x, y, colour]]}, or null if there are
 * too many to be worth outlining. */
json_t *wb_floor_plan_outlines(const wb_floor_plan *plan, cmb_rect area);
bool wb_floor_plan_find(const wb_floor_plan *plan, int64_t x, int64_t y, cmb_site *site);
cmb_rect wb_floor_plan_footprint(const wb_floor_plan *plan, cmb_site site);

#endif
