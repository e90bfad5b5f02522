#include "workbench/desk.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include "base/clock.h"

typedef struct task {
    struct task *next;
    json_int_t number;
    const wb_route *route;
    wb_call call;
    enum { ARRIVED, QUEUED, SERVED } stage;
    bool cancelled, succeeded;
    wb_child child;
    cmb_text *out;
} task;

struct wb_desk {
    wb_bench *bench;
    pthread_t thread;
    pthread_mutex_t lock; /* of what follows, and of each task's stage, `cancelled` and child */
    pthread_cond_t queued, served;
    task *tasks; /* oldest first */
    bool closing;
};

static void work_in_child(void *context, cmb_text *result)
{
    task *it = context;

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    wb_call_put_answer(&it->call, it->route->in_child(&it->call), result);
}

typedef struct serving {
    task *task;
    wb_bench *bench;
    wb_child child;
} serving;

static void serve(void *context)
{
    serving *s = context;
    task *it = s->task;

    it->succeeded = wb_call_on_bench(&it->call, it->route, s->bench) &&
                    (!it->route->in_child || wb_child_start(&s->child, work_in_child, it, &it->call.diags));
}

static void end_child(const task *it)
{
    if (it->child.process)
        kill(it->child.process, SIGKILL);
}

/* These are called with the lock held, and let go of it while they work. */

static void serve_task(wb_desk *desk, task *it)
{
    serving s = {it, desk->bench, {0}};

    desk->bench->progress = (wb_progress){0};
    pthread_mutex_unlock(&desk->lock);
    if (!cmb_protect(serve, &s))
        wb_bench_play(desk->bench, false);
    pthread_mutex_lock(&desk->lock);
    it->child = s.child;
    if (it->cancelled || desk->closing)
        end_child(it);
}

typedef struct turn {
    wb_bench *bench;
    double rest;
} turn;

static void take_turn(void *context)
{
    turn *it = context;

    it->rest = wb_bench_work(it->bench);
}

static double let_bench_work(wb_desk *desk)
{
    turn it = {desk->bench, WB_WATCH_SECONDS};

    desk->bench->progress = (wb_progress){0};
    pthread_mutex_unlock(&desk->lock);
    if (!cmb_protect(take_turn, &it)) {
        wb_bench_play(desk->bench, false);
        wb_log_add(&desk->bench->log, WB_ERROR, "error: out of memory");
    }
    pthread_mutex_lock(&desk->lock);
    return it.rest;
}

static task *first_queued(const wb_desk *desk)
{
    task *it = desk->tasks;

    while (it && it->stage != QUEUED)
        it = it->next;
    return it;
}

static void serve_queue(wb_desk *desk)
{
    for (task *it; (it = first_queued(desk)) != NULL;) {
        if (!it->cancelled && !desk->closing)
            serve_task(desk, it);
        it->stage = SERVED;
        pthread_cond_broadcast(&desk->served);
    }
}

static void *run_bench(void *context)
{
    wb_desk *desk = context;

    pthread_mutex_lock(&desk->lock);
    for (; !desk->closing; serve_queue(desk)) {
        double until = let_bench_work(desk) + cmb_seconds();
        struct timespec time = {(time_t)until, (long)((until - (double)(time_t)until) * 1e9)};

        if (!first_queued(desk) && !desk->closing)
            pthread_cond_clockwait(&desk->queued, &desk->lock, CLOCK_MONOTONIC, &time);
    }
    serve_queue(desk);
    pthread_mutex_unlock(&desk->lock);
    return NULL;
}

wb_desk *wb_desk_open(wb_bench *bench, cmb_diags *diags)
{
    wb_desk *desk = cmb_alloc(1, sizeof *desk);

    *desk = (wb_desk){.bench = bench,
                      .lock = PTHREAD_MUTEX_INITIALIZER,
                      .queued = PTHREAD_COND_INITIALIZER,
                      .served = PTHREAD_COND_INITIALIZER};
    int failure = pthread_create(&desk->thread, NULL, run_bench, desk);

    if (!failure)
        return desk;
    free(desk);
    cmb_fail(diags, "cannot start a thread: %s", strerror(failure));
    return NULL;
}

void wb_desk_close(wb_desk *desk)
{
    pthread_mutex_lock(&desk->lock);
    desk->closing = true;
    desk->bench->progress.stop = 1;
    for (task *it = desk->tasks; it; it = it->next)
        end_child(it);
    pthread_cond_signal(&desk->queued);
    pthread_mutex_unlock(&desk->lock);
    pthread_join(desk->thread, NULL);
}

void wb_desk_free(wb_desk *desk)
{
    free(desk);
}

static void wait_for_bench(wb_desk *desk, task *it)
{
    task **end = &desk->tasks;

    pthread_mutex_lock(&desk->lock);
    while (*end)
        end = &(*end)->next;
    *end = it;
    it->cancelled = desk->closing;
    it->stage = desk->closing ? SERVED : QUEUED;
    pthread_cond_signal(&desk->queued);
    while (it->stage != SERVED)
        pthread_cond_wait(&desk->served, &desk->lock);
    pthread_mutex_unlock(&desk->lock);
}

/* Afterwards no other thread knows of the task. False if it had a child that did not finish. */
static bool retire(wb_desk *desk, task *it)
{
    pthread_mutex_lock(&desk->lock);
    for (task **link = &desk->tasks; *link; link = &(*link)->next) {
        if (*link == it) {
            *link = it->next;
            break;
        }
    }
    pthread_mutex_unlock(&desk->lock);
    return !it->child.process || wb_child_end(&it->child);
}

static void see_through(void *context)
{
    task *it = context;
    wb_call *call = &it->call;

    it->number = json_integer_value(json_object_get(call->request, "task"));
    if (it->route->in_child) {
        void *shared =
            mmap(NULL, sizeof *call->progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

        if (shared == MAP_FAILED)
            cmb_out_of_memory();
        call->progress = shared;
    }
    if (it->route->on_bench || it->route->in_child)
        wait_for_bench(call->desk, it);
    else
        it->succeeded = true;
    if (it->child.process)
        wb_child_read(&it->child, it->out);
    bool answered = it->child.process != 0;

    if (retire(call->desk, it) && answered)
        return;
    cmb_text_clear(it->out);
    it->succeeded = it->succeeded && !answered && (!it->route->aside || it->route->aside(call));
    if (!it->succeeded && it->cancelled) {
        cmb_text_put(it->out, "{\"error\": \"Cancelled.\", \"cancelled\": true}");
        return;
    }
    if (!it->succeeded && call->diags.error_count == 0)
        cmb_fail(&call->diags, "the work ended early, most likely for lack of memory");
    wb_call_put_answer(call, it->succeeded, it->out);
}

void wb_desk_answer(wb_desk *desk, const wb_route *route, const cmb_text *body, cmb_text *out)
{
    /* Not on the stack, which in a child goes to the next thread that starts. */
    task *it = cmb_alloc(1, sizeof *it);

    *it = (task){.route = route, .call = {.desk = desk}, .out = out};
    if (!wb_call_read(&it->call, body)) {
        wb_call_put_answer(&it->call, false, out);
    } else if (!cmb_protect(see_through, it)) {
        retire(desk, it);
        cmb_text_clear(out);
        cmb_text_put(out, "{\"error\": \"error: out of memory\"}");
    }
    if (it->call.progress)
        munmap(it->call.progress, sizeof *it->call.progress);
    wb_call_free(&it->call);
    free(it);
}

/* A task that is with the bench, or waits for it, is as far as whatever the bench is doing. */
static wb_progress *progress_of(wb_desk *desk, const task *it)
{
    return it->child.process ? it->call.progress : &desk->bench->progress;
}

/* With "stop", the work ends as soon as it can with what it has. With "cancel" that is dropped. */
static bool watch(wb_call *call)
{
    wb_desk *desk = call->desk;
    bool cancels = wb_flag(call, "cancel"), stops = cancels || wb_flag(call, "stop");
    wb_progress seen = {0};
    int64_t number;

    if (!wb_integer(call, "of", 1, INT64_MAX, &number))
        return false;
    pthread_mutex_lock(&desk->lock);
    for (task *it = desk->tasks; it; it = it->next) {
        if (it->number != number || (it->stage == SERVED && !it->child.process))
            continue;
        seen = *progress_of(desk, it);
        it->cancelled |= cancels;
        if (stops)
            progress_of(desk, it)->stop = 1;
        if (cancels)
            end_child(it);
    }
    pthread_mutex_unlock(&desk->lock);
    seen.text[sizeof seen.text - 1] = '\0';
    return wb_answer(call, "{so}", "progress", cmb_json_text(seen.text));
}

const wb_route wb_desk_routes[] = {
    {"watch", .aside = watch},
    {0},
};
