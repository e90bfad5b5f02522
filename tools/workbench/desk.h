/* Where requests meet the bench. Each request has its connection's thread. The bench has a thread of its own,
 * which serves them one at a time between batches of ticks. So a request that waits holds up no other that
 * does not need the bench, and any can be watched and cancelled by the number in its "task". */
#ifndef COMBSIM_WORKBENCH_DESK_H
#define COMBSIM_WORKBENCH_DESK_H

#include "workbench/api.h"

/* The bench is the desk's until wb_desk_close(). NULL on failure. */
wb_desk *wb_desk_open(wb_bench *bench, cmb_diags *diags);
/* Ends what is under way, and refuses all that comes later. */
void wb_desk_close(wb_desk *desk);
/* Once no request is left. */
void wb_desk_free(wb_desk *desk);

/* `body` is a JSON object, and then perhaps a NUL and any bytes. The answer has the same form. */
void wb_desk_answer(wb_desk *desk, const wb_route *route, const cmb_text *body, cmb_text *out);

#endif
