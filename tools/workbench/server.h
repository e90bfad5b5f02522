/* The workbench's HTTP server. It listens on 127.0.0.1 alone, and all that it serves lies below /TOKEN/. */
#ifndef COMBSIM_WORKBENCH_SERVER_H
#define COMBSIM_WORKBENCH_SERVER_H

#include "workbench/bench.h"

typedef struct wb_server wb_server;

/* Serves on threads of its own, which have the bench until it stops. Port 0 is any free one. NULL on failure.
 */
wb_server *wb_server_start(wb_bench *bench, uint16_t port, cmb_diags *diags);
void wb_server_stop(wb_server *server);
/* With the token. */
void wb_server_put_address(cmb_text *out, const wb_server *server);

#endif
