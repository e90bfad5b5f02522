/* libmicrohttpd, loaded only when a server starts. Linking it would bring ten libraries for TLS into every
 * command, and add 2.5 ms to a start of 4. */
#ifndef WORKBENCH_HTTP_H
#define WORKBENCH_HTTP_H

#include <microhttpd.h>

#include "base/diag.h"

/* clang-format off */
#define WB_HTTP_FUNCTIONS(X) \
    X(start_daemon) \
    X(stop_daemon) \
    X(lookup_connection_value) \
    X(create_response_from_buffer) \
    X(add_response_header) \
    X(queue_response) \
    X(destroy_response)
/* clang-format on */

typedef struct wb_http_library {
#define X(name) __typeof__(MHD_##name) *(name);
    WB_HTTP_FUNCTIONS(X)
#undef X
} wb_http_library;

extern wb_http_library wb_http;

/* Fills wb_http. */
bool wb_http_load(cmb_diags *diags);

#endif
