#include "workbench/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* The page's requests come first. */
enum { RESULT_DESCRIPTOR = 3, NICENESS = 5 };

typedef struct errand {
    void (*work)(void *context, cmb_text *result);
    void *context;
    cmb_text result;
} errand;

static void do_work(void *context)
{
    errand *it = context;

    it->work(it->context, &it->result);
}

static _Noreturn void be_child(errand *it, int pipe)
{
    signal(SIGINT, SIG_IGN); /* Ctrl-C reaches the whole group, and the parent decides what ends */
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    dup2(pipe, RESULT_DESCRIPTOR);
    closefrom(RESULT_DESCRIPTOR + 1); /* or the sockets would outlive the server */
    FILE *out = fdopen(RESULT_DESCRIPTOR, "w");

    _exit(!out || !cmb_protect(do_work, it) ||
          fwrite(cmb_text_string(&it->result), 1, it->result.count, out) != it->result.count ||
          fclose(out) != 0);
}

bool wb_child_start(wb_child *child, void (*work)(void *context, cmb_text *result), void *context,
                    cmb_diags *diags)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        return cmb_fail(diags, "cannot make a pipe: %s", strerror(errno));
    pid_t process = fork();
    int cause = errno;

    if (process == 0)
        be_child(&(errand){work, context, {0}}, ends[1]);
    close(ends[1]);
    if (process < 0) {
        close(ends[0]);
        return cmb_fail(diags, "cannot start a process: %s", strerror(cause));
    }
    *child = (wb_child){process, ends[0]};
    return true;
}

bool wb_child_has_result(const wb_child *child)
{
    return poll(&(struct pollfd){.fd = child->pipe, .events = POLLIN}, 1, 0) > 0;
}

void wb_child_read(const wb_child *child, cmb_text *result)
{
    char piece[1 << 16];

    for (ssize_t got; (got = read(child->pipe, piece, sizeof piece)) > 0 || (got < 0 && errno == EINTR);)
        cmb_text_append(result, piece, (size_t)CMB_MAX(got, 0));
}

bool wb_child_end(wb_child *child)
{
    int status = 0;

    close(child->pipe);
    while (waitpid(child->process, &status, 0) < 0 && errno == EINTR)
        continue;
    *child = (wb_child){0};
    return status == 0;
}
