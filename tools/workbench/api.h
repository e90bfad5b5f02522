/* What the page asks of the program: POST api/NAME with a JSON object, answered by one. It is private to the
 * page, which is built into the same program; page/types.js describes the answers. */
#ifndef COMBSIM_WORKBENCH_API_H
#define COMBSIM_WORKBENCH_API_H

#include "base/json.h"
#include "view/graphviz.h"
#include "workbench/bench.h"

/* JavaScript's numbers are exact well beyond this, so sums of a few coordinates are too. */
#define WB_FARTHEST ((int64_t)1 << 50)

typedef struct wb_desk wb_desk;

typedef struct wb_call {
    wb_desk *desk;
    json_t *request, *answer;
    cmb_source upload;   /* the bytes that follow the request */
    cmb_text attachment; /* those that follow the answer */
    cmb_diags diags;
    cmb_text scratch; /* see wb_take_scratch() */
    /* These are made on the bench, for use aside. */
    cmb_graph graph;
    cmb_circuit *circuit;

    /* Not for use aside. */
    wb_bench *bench;
    cmb_workspace *workspace;
    cmb_sim *sim;
    wb_progress *progress; /* in a child */
} wb_call;

/* The parts of an answer that are there run in this order, until one fails. A NULL name ends a table. */
typedef struct wb_route {
    const char *name;
    bool (*on_bench)(wb_call *call); /* while all else waits */
    bool (*in_child)(wb_call *call); /* on a copy of the bench; see child.h */
    bool (*aside)(wb_call *call);    /* without the bench */
    bool changes;                    /* what the page shows of the circuit */
    const char *undo;                /* unless NULL, its edits to the simulation are a step of this name */
} wb_route;

extern const wb_route wb_view_routes[], wb_inspect_routes[], wb_diagram_routes[], wb_edit_routes[],
    wb_design_routes[], wb_file_routes[], wb_study_routes[], wb_part_routes[], wb_puzzle_routes[],
    wb_desk_routes[];

const wb_route *wb_route_find(const char *name);

/* A call's life. It borrows the body, and is freed on failure too. */
bool wb_call_read(wb_call *call, const cmb_text *body);
bool wb_call_on_bench(wb_call *call, const wb_route *route, wb_bench *bench);
/* Appends the answer with its attachment, or {"error": TEXT}. */
void wb_call_put_answer(wb_call *call, bool succeeded, cmb_text *out);
void wb_call_free(wb_call *call);

/* Members of the request. The first two fail if theirs is missing or wrong. */
bool wb_integer(wb_call *call, const char *name, int64_t least, int64_t most, int64_t *value);
bool wb_string(wb_call *call, const char *name, const char **value);
/* NULL unless it is a string. */
const char *wb_text(const wb_call *call, const char *name);
bool wb_has(const wb_call *call, const char *name);
bool wb_flag(const wb_call *call, const char *name);
/* Reads "x" and "y". */
bool wb_point(wb_call *call, int64_t *x, int64_t *y);
/* The same for a tile of the grid, and if `has_unit`, also "id", a unit's number within the tile. */
bool wb_site(wb_call *call, bool has_unit, cmb_site *site);
/* Adds those of the table's options that `names` lists and the request gives as strings. Any other might
 * name a file. */
void wb_options(const wb_call *call, const cmb_option *table, const char *names, cmb_options *options);

/* Adds members to the answer, as json_pack() makes an object of them. Returns true. */
bool wb_answer(wb_call *call, const char *format, ...);
/* The scratch text as a string, which empties it. */
json_t *wb_take_scratch(wb_call *call);
/* The call's diagnostics so far, as a string. */
json_t *wb_notes(wb_call *call);
json_t *wb_rect(cmb_rect rect);

#endif
