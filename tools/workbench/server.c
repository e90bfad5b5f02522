#include "workbench/server.h"

#include <errno.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/limits.h"
#include "base/output.h"
#include "workbench/desk.h"
#include "workbench/http.h"

enum {
    TOKEN_BYTES = 16,
    TOKEN_LENGTH = 2 * TOKEN_BYTES,
    MOST_CONNECTIONS = 64,
    IDLE_SECONDS = 120,
    STACK_BYTES = 8 << 20, /* as much as the command line's parsers get */
};

extern const cmb_source cmb_embedded_page[], cmb_embedded_codemirror[];

struct wb_server {
    struct MHD_Daemon *daemon;
    wb_desk *desk;
    uint16_t port;
    char token[TOKEN_LENGTH + 1];
};

/* One call from the library. `body` lasts from a POST's first call to its last. */
typedef struct exchange {
    wb_server *server;
    struct MHD_Connection *connection;
    const char *url, *method, *data;
    size_t *data_size;
    void **body;
    enum MHD_Result result;
} exchange;

static const char *header(const exchange *e, const char *name)
{
    return wb_http.lookup_connection_value(e->connection, MHD_HEADER_KIND, name);
}

static void respond(exchange *e, unsigned status, const char *type, const void *bytes, size_t size,
                    enum MHD_ResponseMemoryMode mode)
{
    static const char *const headers[][2] = {
        {"Content-Security-Policy",
         "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
         "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
        {"Cache-Control", "no-store"},
        {"Cross-Origin-Opener-Policy", "same-origin"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Referrer-Policy", "same-origin"},
        {"X-Content-Type-Options", "nosniff"},
    };
    struct MHD_Response *response = wb_http.create_response_from_buffer(size, (void *)bytes, mode);

    if (!response)
        cmb_out_of_memory();
    wb_http.add_response_header(response, "Content-Type", type);
    for (size_t i = 0; i < CMB_COUNT(headers); i++)
        wb_http.add_response_header(response, headers[i][0], headers[i][1]);
    e->result = wb_http.queue_response(e->connection, status, response);
    wb_http.destroy_response(response);
}

static bool refuse(exchange *e, unsigned status, const char *reason)
{
    respond(e, status, "text/plain; charset=utf-8", reason, strlen(reason), MHD_RESPMEM_PERSISTENT);
    return false;
}

/* Another site can point its own name at 127.0.0.1, but the browser then sends that name. */
static bool is_own_host(const wb_server *server, const char *host)
{
    static const char *const names[] = {"127.0.0.1", "localhost"};
    char own[32];

    for (size_t i = 0; host && i < CMB_COUNT(names); i++) {
        snprintf(own, sizeof own, "%s:%u", names[i], server->port);
        if (strcmp(host, own) == 0 || (server->port == 80 && strcmp(host, names[i]) == 0))
            return true;
    }
    return false;
}

/* Takes as long wherever the first difference is. */
static bool has_token(const wb_server *server, const char *url)
{
    int difference = 0;

    if (strlen(url) < TOKEN_LENGTH + 2)
        return false;
    for (size_t i = 0; i < TOKEN_LENGTH; i++)
        difference |= url[1 + i] ^ server->token[i];
    return difference == 0 && url[0] == '/' && url[1 + TOKEN_LENGTH] == '/';
}

static bool admit(exchange *e)
{
    const char *host = header(e, "Host"), *origin = header(e, "Origin"),
               *length = header(e, "Content-Length");

    if (!is_own_host(e->server, host))
        return refuse(e, MHD_HTTP_FORBIDDEN, "The workbench answers only to 127.0.0.1 and localhost.\n");
    if (origin &&
        (strncmp(origin, "http://", strlen("http://")) != 0 || strcmp(origin + strlen("http://"), host) != 0))
        return refuse(e, MHD_HTTP_FORBIDDEN, "The workbench answers only its own page.\n");
    if (!has_token(e->server, e->url))
        return refuse(e, MHD_HTTP_FORBIDDEN,
                      "Open the whole address that combsim printed, with its token.\n");
    if (header(e, "Transfer-Encoding"))
        return refuse(e, MHD_HTTP_LENGTH_REQUIRED, "A request must say how long it is.\n");
    if (length && strtoull(length, NULL, 10) > CMB_LIMIT_REQUEST_BYTES)
        return refuse(e, MHD_HTTP_CONTENT_TOO_LARGE, "A request may have at most 32 MiB.\n");
    return true;
}

static void serve_file(exchange *e, const char *path)
{
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".svg", "image/svg+xml"},
    };
    const cmb_source *file = cmb_embedded_find(cmb_embedded_page, *path ? path : "index.html");

    file = file ? file : cmb_embedded_find(cmb_embedded_codemirror, path);
    for (size_t i = 0; file && i < CMB_COUNT(types); i++) {
        if (cmb_path_has_extension(file->name, types[i][0])) {
            respond(e, MHD_HTTP_OK, types[i][1], file->text, file->size, MHD_RESPMEM_PERSISTENT);
            return;
        }
    }
    refuse(e, MHD_HTTP_NOT_FOUND, "There is no such page.\n");
}

static void serve_call(exchange *e, const char *path)
{
    const wb_route *route =
        strncmp(path, "api/", strlen("api/")) == 0 ? wb_route_find(path + strlen("api/")) : NULL;
    cmb_text answer = {0};

    if (!route) {
        refuse(e, MHD_HTTP_NOT_FOUND, "There is no such request.\n");
        return;
    }
    wb_desk_answer(e->server->desk, route, *e->body, &answer);
    respond(e, MHD_HTTP_OK, "application/octet-stream", answer.items, answer.count, MHD_RESPMEM_MUST_FREE);
}

static void take_part(void *context)
{
    exchange *e = context;

    if (!*e->body) {
        if (admit(e))
            *e->body = cmb_alloc(1, sizeof(cmb_text));
    } else if (*e->data_size) {
        cmb_text_append(*e->body, e->data, *e->data_size);
        *e->data_size = 0;
    } else if (strcmp(e->method, "POST") == 0) {
        serve_call(e, e->url + TOKEN_LENGTH + 2);
    } else if (strcmp(e->method, "GET") == 0 || strcmp(e->method, "HEAD") == 0) {
        serve_file(e, e->url + TOKEN_LENGTH + 2);
    } else {
        refuse(e, MHD_HTTP_METHOD_NOT_ALLOWED, "Only GET and POST are served.\n");
    }
}

/* Running out of memory must not jump through the library, and costs only this connection. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection, const char *url,
                                  const char *method, const char *version, const char *data,
                                  size_t *data_size, void **body)
{
    exchange e = {context, connection, url, method, data, data_size, body, MHD_YES};

    (void)version;
    return cmb_protect(take_part, &e) ? e.result : MHD_NO;
}

static void on_completed(void *context, struct MHD_Connection *connection, void **body,
                         enum MHD_RequestTerminationCode reason)
{
    (void)context;
    (void)connection;
    (void)reason;
    if (*body)
        cmb_text_free(*body);
    free(*body);
    *body = NULL;
}

/* Returns the socket, or -1 with errno set. */
static int listen_on_loopback(uint16_t *port)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    socklen_t size = sizeof address;

    if (listener < 0)
        return -1;
    if (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(listener, (struct sockaddr *)&address, size) != 0 || listen(listener, MOST_CONNECTIONS) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0) {
        int cause = errno;

        close(listener);
        errno = cause;
        return -1;
    }
    *port = ntohs(address.sin_port);
    return listener;
}

static bool start_daemon(wb_server *server, cmb_diags *diags)
{
    uint8_t secret[TOKEN_BYTES];

    if (getentropy(secret, sizeof secret) != 0)
        return cmb_fail(diags, "cannot make a token: %s", strerror(errno));
    for (size_t i = 0; i < TOKEN_BYTES; i++)
        snprintf(server->token + 2 * i, 3, "%02x", secret[i]);
    int listener = listen_on_loopback(&server->port);

    if (listener < 0) {
        cmb_fail(diags, "cannot listen on port %u of 127.0.0.1: %s", server->port, strerror(errno));
        return cmb_hint(diags, "without --port, a free one is chosen");
    }
    server->daemon = wb_http.start_daemon(
        MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC, 0, NULL, NULL, on_request,
        server, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_NOTIFY_COMPLETED, on_completed, NULL,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
        (unsigned)IDLE_SECONDS, MHD_OPTION_THREAD_STACK_SIZE, (size_t)STACK_BYTES, MHD_OPTION_END);
    return server->daemon || cmb_fail(diags, "the web server did not start");
}

wb_server *wb_server_start(wb_bench *bench, uint16_t port, cmb_diags *diags)
{
    wb_server *server = cmb_alloc(1, sizeof *server);

    *server = (wb_server){.desk = wb_desk_open(bench, diags), .port = port};
    if (server->desk && wb_http_load(diags) && start_daemon(server, diags))
        return server;
    wb_server_stop(server);
    return NULL;
}

void wb_server_stop(wb_server *server)
{
    if (!server)
        return;
    if (server->desk)
        wb_desk_close(server->desk);
    if (server->daemon)
        wb_http.stop_daemon(server->daemon);
    wb_desk_free(server->desk);
    free(server);
}

void wb_server_put_address(cmb_text *out, const wb_server *server)
{
    cmb_text_printf(out, "http://127.0.0.1:%u/%s/", server->port, server->token);
}
