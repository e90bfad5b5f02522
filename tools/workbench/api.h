/* What the page asks of the program: POST api/NAME with a JSON object, answered by one. It is private to the
 * page, which is built into the same program; page/types.js describes the answers. */
#ifndef COMBSIM_WORKBENCH_API_H
#define COMBSIM_WORKBENCH_API_H

#include "base/json.h"
#include "workbench/bench.h"

/* JavaScript's numbers are exact well beyond this, so sums of a few coordinates are too. */
#define WB_FARTHEST ((int64_t)1 << 50)

typedef struct wb_call {
    wb_bench *bench;
    cmb_workspace *workspace;
    cmb_sim *sim;
    json_t *request;
    json_t *answer;
    cmb_text scratch; /* see wb_take_scratch() */
    cmb_frame frame;  /* if not empty, its pixels follow the answer */
    cmb_diags diags;
} wb_call;

/* A NULL name ends a table. */
typedef struct wb_route {
    const char *name;
    bool (*answer)(wb_call *call);
    bool changes; /* what the page shows of the circuit */
} wb_route;

extern const wb_route wb_view_routes[], wb_inspect_routes[], wb_edit_routes[], wb_transfer_routes[],
    wb_puzzle_routes[];

const wb_route *wb_route_find(const char *name);
/* Appends the answer, or {"error": TEXT}. Pixels follow as RGBA, after a NUL. */
void wb_route_call(const wb_route *route, wb_bench *bench, const cmb_text *body, cmb_text *out);

/* Members of the request. The first two fail if theirs is missing or wrong. */
bool wb_integer(wb_call *call, const char *name, int64_t least, int64_t most, int64_t *value);
bool wb_string(wb_call *call, const char *name, const char **value);
bool wb_has(const wb_call *call, const char *name);
bool wb_flag(const wb_call *call, const char *name);
/* Reads "x" and "y". */
bool wb_point(wb_call *call, int64_t *x, int64_t *y);
/* The same for a tile of the grid, and if `has_unit`, also "id", a unit's number within the tile. */
bool wb_site(wb_call *call, bool has_unit, cmb_site *site);

/* Adds members to the answer, as json_pack() makes an object of them. Returns true. */
bool wb_answer(wb_call *call, const char *format, ...);
/* The scratch text as a string, which empties it. */
json_t *wb_take_scratch(wb_call *call);
json_t *wb_rect(cmb_rect rect);

#endif
