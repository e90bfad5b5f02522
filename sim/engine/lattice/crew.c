/* Whoever is free takes the next job, and a batch ends with its last job rather than when every thread has
 * shown up, so a thread that the system has not scheduled holds nobody up. */
#include "engine/lattice/crew.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

#include "base/memory.h"

/* Batches follow each other closely, so it pays to look this many times before going to sleep. */
enum { POLLS = 3000 };

typedef struct crew_member {
    cmb_crew *crew;
    pthread_t thread;
} crew_member;

struct cmb_crew {
    cmb_job *job;
    void *context;
    size_t count;
    atomic_long unclaimed, unfinished;
    atomic_bool dismissed;
    pthread_mutex_t lock;
    pthread_cond_t posted, finished;
    int size;
    crew_member members[];
};

static bool has_work(cmb_crew *crew)
{
    return crew->unclaimed > 0 || crew->dismissed;
}

static bool is_done(cmb_crew *crew)
{
    return crew->unfinished == 0;
}

/* Not sched_yield(), which on a busy machine gives a whole time slice away. */
static void relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
}

static void await(cmb_crew *crew, bool (*ready)(cmb_crew *), pthread_cond_t *event)
{
    for (int i = 0; i < POLLS; i++) {
        if (ready(crew))
            return;
        relax();
    }
    pthread_mutex_lock(&crew->lock);
    while (!ready(crew))
        pthread_cond_wait(event, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
}

static void announce(cmb_crew *crew, pthread_cond_t *event)
{
    pthread_mutex_lock(&crew->lock);
    pthread_cond_broadcast(event);
    pthread_mutex_unlock(&crew->lock);
}

static void work(cmb_crew *crew, int worker)
{
    for (long left; (left = atomic_fetch_sub(&crew->unclaimed, 1)) > 0;) {
        crew->job(crew->context, crew->count - (size_t)left, worker);
        if (atomic_fetch_sub(&crew->unfinished, 1) == 1 && worker != 0)
            announce(crew, &crew->finished);
    }
}

static void *serve(void *argument)
{
    crew_member *self = argument;
    cmb_crew *crew = self->crew;

    while (!crew->dismissed) {
        work(crew, (int)(self - crew->members));
        await(crew, has_work, &crew->posted);
    }
    return NULL;
}

cmb_crew *cmb_crew_new(int size)
{
    cmb_crew *crew = cmb_alloc(1, sizeof *crew + (size_t)size * sizeof(crew_member));
    sigset_t all, old;

    pthread_mutex_init(&crew->lock, NULL);
    pthread_cond_init(&crew->posted, NULL);
    pthread_cond_init(&crew->finished, NULL);
    /* Signals are for the program's own threads. */
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &old);
    for (crew->size = 1; crew->size < size; crew->size++) {
        crew_member *next = &crew->members[crew->size];

        next->crew = crew;
        if (pthread_create(&next->thread, NULL, serve, next) != 0)
            break;
    }
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    return crew;
}

void cmb_crew_free(cmb_crew *crew)
{
    if (!crew)
        return;
    crew->dismissed = true;
    announce(crew, &crew->posted);
    for (int i = 1; i < crew->size; i++)
        pthread_join(crew->members[i].thread, NULL);
    pthread_mutex_destroy(&crew->lock);
    pthread_cond_destroy(&crew->posted);
    pthread_cond_destroy(&crew->finished);
    free(crew);
}

void cmb_crew_run(cmb_crew *crew, cmb_job *job, void *context, size_t count)
{
    crew->job = job;
    crew->context = context;
    crew->count = count;
    crew->unfinished = (long)count;
    crew->unclaimed = (long)count;
    announce(crew, &crew->posted);
    work(crew, 0);
    await(crew, is_done, &crew->finished);
}

int cmb_crew_cores(void)
{
    cpu_set_t cores;

    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}
