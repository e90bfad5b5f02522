/* A timer on the thread's processor time beats while a script runs. Past the limit it sets a hook that
 * raises an error at every instruction, which pcall cannot outlast. Hooks do not reach into a library
 * function, a coroutine or an error handler, so a few beats later the timer's handler jumps out of Lua
 * altogether. That state is never run again, and is freed through the allocator's own list of blocks. */
#include "console/sandbox.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/limits.h"

enum { BEATS_A_SECOND = 20, BEATS_OF_GRACE = 5 };

typedef struct block {
    alignas(max_align_t) struct block *previous;
    struct block *next;
} block;

typedef struct script {
    cmb_source source;
    char chunk_name[LUA_IDSIZE]; /* "=", then what Lua's messages call it */
} script;

typedef struct place {
    const script *script; /* or NULL */
    int line;
} place;

struct cmb_sandbox {
    lua_State *main, *thread; /* calls run on `thread`, whose stack an error leaves there to read */
    block blocks;
    size_t bytes;
    bool refused_memory;

    int64_t seconds;
    const volatile sig_atomic_t *interrupt;
    timer_t timer;
    bool has_timer;
    pthread_t timed_thread;
    volatile int64_t beats, overdue_beats;
    volatile sig_atomic_t allocating;
    int call_depth; /* cmb_lua_call_depth when the call began */
    sigjmp_buf escape;
    place stopped_at; /* where the hook first ran */
    bool hook_ran, lost;

    CMB_LIST(script *) scripts;
    cmb_arena arena;
};

static _Thread_local cmb_sandbox *volatile running, *volatile awaiting_beat;

static void link_block(cmb_sandbox *sandbox, block *added)
{
    *added = (block){&sandbox->blocks, sandbox->blocks.next};
    added->previous->next = added->next->previous = added;
}

static void *resize_block(cmb_sandbox *sandbox, block *old, size_t size)
{
    if (old) {
        old->previous->next = old->next;
        old->next->previous = old->previous;
    }
    if (size == 0) {
        free(old);
        return NULL;
    }
    block *resized = realloc(old, sizeof *old + size);
    if (resized || old)
        link_block(sandbox, resized ? resized : old);
    return resized ? resized + 1 : NULL;
}

/* Lua's own code holds nothing but Lua's memory. Inside malloc or our functions, wait for another beat. */
static void escape_if_due(cmb_sandbox *sandbox)
{
    if (sandbox->overdue_beats > BEATS_OF_GRACE && !sandbox->allocating &&
        cmb_lua_call_depth == sandbox->call_depth)
        siglongjmp(sandbox->escape, 1);
}

static void *allocate(void *context, void *old, size_t old_size, size_t size)
{
    cmb_sandbox *sandbox = context;
    size_t others = sandbox->bytes - (old ? old_size + sizeof(block) : 0);

    /* Refusing an overdue script keeps it out of malloc, where it could not be cut short. */
    if (size > (old ? old_size : 0) &&
        (sandbox->overdue_beats > BEATS_OF_GRACE || size > CMB_LIMIT_SCRIPT_BYTES ||
         others + size > CMB_LIMIT_SCRIPT_BYTES)) {
        sandbox->refused_memory = true;
        return NULL;
    }
    sandbox->allocating = true;
    atomic_signal_fence(memory_order_seq_cst);
    void *resized = resize_block(sandbox, old ? (block *)old - 1 : NULL, size);
    if (resized || size == 0)
        sandbox->bytes = others + (size ? size + sizeof(block) : 0);
    atomic_signal_fence(memory_order_seq_cst);
    sandbox->allocating = false;
    return resized;
}

static const script *find_script(const cmb_sandbox *sandbox, const char *name, size_t length)
{
    for (size_t i = sandbox->scripts.count; i-- > 0;) {
        const char *known = sandbox->scripts.items[i]->chunk_name + 1;

        if (strlen(known) == length && memcmp(known, name, length) == 0)
            return sandbox->scripts.items[i];
    }
    return NULL;
}

static place innermost_script_line(const cmb_sandbox *sandbox)
{
    enum { DEEPEST_SEARCH = 1000 };
    lua_Debug frame;

    for (int level = 0; level < DEEPEST_SEARCH && lua_getstack(sandbox->thread, level, &frame); level++) {
        lua_getinfo(sandbox->thread, "Sl", &frame);
        const script *found = find_script(sandbox, frame.short_src, strlen(frame.short_src));
        if (found)
            return (place){found, frame.currentline};
    }
    return (place){0};
}

static void stop_script(lua_State *L, lua_Debug *event)
{
    (void)event;
    if (!running || !running->overdue_beats) { /* a coroutine that inherited the hook in an earlier call */
        lua_sethook(L, NULL, 0, 0);
        return;
    }
    if (!running->hook_ran)
        running->stopped_at = innermost_script_line(running);
    running->hook_ran = true;
    lua_pushliteral(L, "stopped");
    lua_error(L);
}

static bool is_interrupted(const cmb_sandbox *sandbox)
{
    return sandbox->interrupt && *sandbox->interrupt;
}

static void await_beat(cmb_sandbox *sandbox)
{
    const struct itimerspec once = {.it_value.tv_nsec = 1000000000 / BEATS_A_SECOND};

    awaiting_beat = sandbox;
    timer_settime(sandbox->timer, 0, &once, NULL);
}

/* The timer is left running between calls, so that a handler on every tick costs no system call. */
static void on_beat(int number)
{
    cmb_sandbox *sandbox = running;

    (void)number;
    awaiting_beat = NULL;
    if (!sandbox)
        return;
    if (++sandbox->beats > sandbox->seconds * BEATS_A_SECOND || is_interrupted(sandbox)) {
        if (sandbox->overdue_beats++ == 0)
            lua_sethook(sandbox->thread, stop_script, LUA_MASKCOUNT, 1);
        escape_if_due(sandbox);
    }
    await_beat(sandbox);
}

static void delete_timer(cmb_sandbox *sandbox)
{
    if (sandbox->has_timer)
        timer_delete(sandbox->timer);
    sandbox->has_timer = false;
    if (awaiting_beat == sandbox)
        awaiting_beat = NULL;
}

static bool time_this_thread(cmb_sandbox *sandbox)
{
    if (sandbox->has_timer && pthread_equal(sandbox->timed_thread, pthread_self()))
        return true;
    /* Without SA_NODEFER the signal would stay blocked after an escape. */
    struct sigaction action = {.sa_handler = on_beat, .sa_flags = SA_RESTART | SA_NODEFER};
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGVTALRM};
    sigset_t beat;

    delete_timer(sandbox);
    event._sigev_un._tid = gettid();
    sigemptyset(&beat);
    sigaddset(&beat, SIGVTALRM);
    sandbox->timed_thread = pthread_self();
    sandbox->has_timer = sigaction(SIGVTALRM, &action, NULL) == 0 &&
                         pthread_sigmask(SIG_UNBLOCK, &beat, NULL) == 0 &&
                         timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &sandbox->timer) == 0;
    return sandbox->has_timer;
}

cmb_sandbox *cmb_sandbox_new(int64_t seconds, const volatile sig_atomic_t *interrupt)
{
    cmb_sandbox *sandbox = cmb_alloc(1, sizeof *sandbox);

    sandbox->seconds = seconds;
    sandbox->interrupt = interrupt;
    sandbox->blocks = (block){&sandbox->blocks, &sandbox->blocks};
    sandbox->main = lua_newstate(allocate, sandbox);
    if (!sandbox->main) {
        free(sandbox);
        cmb_out_of_memory();
    }
    return sandbox;
}

void cmb_sandbox_free(cmb_sandbox *sandbox)
{
    if (!sandbox)
        return;
    delete_timer(sandbox);
    for (block *next, *each = sandbox->blocks.next; each != &sandbox->blocks; each = next) {
        next = each->next;
        free(each);
    }
    free(sandbox->scripts.items);
    cmb_arena_free(&sandbox->arena);
    free(sandbox);
}

const char *cmb_sandbox_add_script(cmb_sandbox *sandbox, const cmb_source *source)
{
    script *added = cmb_arena_alloc(&sandbox->arena, 1, sizeof *added);
    size_t length = strlen(source->name), room = sizeof added->chunk_name - 2;

    added->source =
        (cmb_source){cmb_arena_strdup(&sandbox->arena, source->name),
                     cmb_arena_strndup(&sandbox->arena, source->text, source->size), source->size};
    snprintf(added->chunk_name, sizeof added->chunk_name, "=%s",
             source->name + length - CMB_MIN(length, room));
    CMB_PUSH(sandbox->scripts, added);
    return added->chunk_name;
}

/* Where the line's text starts, or SIZE_MAX. Lua counts lines as the diagnostics do. */
static size_t line_offset(const cmb_source *source, int line)
{
    size_t offset = 0;

    for (; line > 1 && offset < source->size; offset++)
        line -= source->text[offset] == '\n' ||
                (source->text[offset] == '\r' && source->text[offset + 1] != '\n');
    return line == 1 ? offset + strspn(source->text + offset, " \t") : SIZE_MAX;
}

/* Skips the "name:line: " that starts a message of Lua's, and notes the place if it is in a script. */
static const char *skip_place(const cmb_sandbox *sandbox, const char *message, place *where)
{
    for (const char *colon = message; *colon && colon - message < LUA_IDSIZE; colon++) {
        size_t digits = *colon == ':' ? strspn(colon + 1, "0123456789") : 0;

        if (digits == 0 || digits > 9 || strncmp(colon + 1 + digits, ": ", 2) != 0)
            continue;
        const script *named = find_script(sandbox, message, (size_t)(colon - message));
        if (named)
            *where = (place){named, (int)strtol(colon + 1, NULL, 10)};
        if (named || strncmp(message, CMB_LUA_OWN_CHUNK, strlen(CMB_LUA_OWN_CHUNK)) == 0)
            return colon + digits + 3;
    }
    return message;
}

static void fail_at(const cmb_sandbox *sandbox, place where, const char *message, cmb_diags *diags)
{
    const char *hint = strstr(message, "\nhint: ");
    int length = (int)CMB_MIN(hint ? (size_t)(hint - message) : strlen(message), 1u << 16);

    if (!where.script && sandbox->scripts.count)
        where.script = sandbox->scripts.items[sandbox->scripts.count - 1];
    if (where.script)
        cmb_fail_at(diags, &where.script->source, line_offset(&where.script->source, where.line), "%.*s",
                    length, message);
    else
        cmb_fail(diags, "%.*s", length, message);
    if (hint)
        cmb_hint(diags, "%.1000s", hint + strlen("\nhint: "));
}

static void report_error(const cmb_sandbox *sandbox, cmb_diags *diags)
{
    lua_State *L = sandbox->thread;
    place where = innermost_script_line(sandbox);
    char described[100];
    const char *message = described;

    if (lua_type(L, -1) == LUA_TSTRING)
        message = skip_place(sandbox, lua_tostring(L, -1), &where);
    else if (lua_type(L, -1) == LUA_TNUMBER)
        snprintf(described, sizeof described, "%.14g", lua_tonumber(L, -1));
    else
        snprintf(described, sizeof described, "the script raised a %s value as its error",
                 luaL_typename(L, -1));
    if (sandbox->refused_memory && strstr(message, "not enough memory")) {
        snprintf(described, sizeof described, "the script needs more than the limit of %zu MB of memory",
                 CMB_LIMIT_SCRIPT_BYTES >> 20);
        message = described;
    }
    fail_at(sandbox, where, message, diags);
}

static void report_overdue(const cmb_sandbox *sandbox, cmb_diags *diags)
{
    char message[100];

    /* If the hook never ran, the thread has been standing in one call, and its stack is whole. */
    place where = sandbox->hook_ran ? sandbox->stopped_at : innermost_script_line(sandbox);
    snprintf(message, sizeof message, "the script ran past the time limit of %lld s",
             (long long)sandbox->seconds);
    fail_at(sandbox, where, message, diags);
    cmb_hint(diags, "if it is not an endless loop, raise the limit with --script-time SECONDS");
}

static int make_thread(lua_State *L)
{
    lua_newthread(L);
    return 1;
}

/* A thread that has failed cannot be resumed, and resetting it would run the script's __close code. */
static bool prepare_thread(cmb_sandbox *sandbox)
{
    if (sandbox->thread && lua_status(sandbox->thread) == LUA_OK) {
        lua_sethook(sandbox->thread, NULL, 0, 0);
        lua_settop(sandbox->thread, 0);
        return true;
    }
    lua_settop(sandbox->main, 0);
    lua_pushcfunction(sandbox->main, make_thread);
    sandbox->thread = lua_pcall(sandbox->main, 0, 1, 0) == LUA_OK ? lua_tothread(sandbox->main, -1) : NULL;
    return sandbox->thread != NULL;
}

static bool resume_timed(cmb_sandbox *sandbox)
{
    int results;

    if (sigsetjmp(sandbox->escape, 0)) {
        running = NULL;
        sandbox->lost = true;
        return false;
    }
    running = sandbox;
    if (awaiting_beat != sandbox)
        await_beat(sandbox);
    int status = lua_resume(sandbox->thread, NULL, 1, &results);
    running = NULL;
    return status == LUA_OK;
}

cmb_outcome cmb_sandbox_call(cmb_sandbox *sandbox, lua_CFunction body, void *context, cmb_diags *diags)
{
    sandbox->beats = sandbox->overdue_beats = 0;
    const char *problem = sandbox->lost ? "an earlier script was cut short, and its state is lost"
                          : !time_this_thread(sandbox)
                              ? "the system gave no timer for the script's time limit"
                          : !prepare_thread(sandbox) ? "scripts have used up their memory"
                                                     : NULL;
    if (problem) {
        cmb_fail(diags, "%s", problem);
        return CMB_FAILED;
    }
    sandbox->hook_ran = sandbox->refused_memory = false;
    sandbox->call_depth = cmb_lua_call_depth;
    lua_pushcfunction(sandbox->thread, body);
    lua_pushlightuserdata(sandbox->thread, context);

    bool finished = resume_timed(sandbox);
    if (finished && !sandbox->hook_ran)
        return CMB_RAN;
    if (sandbox->overdue_beats && is_interrupted(sandbox))
        return CMB_INTERRUPTED;
    if (sandbox->overdue_beats)
        report_overdue(sandbox, diags);
    else
        report_error(sandbox, diags);
    return CMB_FAILED;
}

bool cmb_sandbox_is_lost(const cmb_sandbox *sandbox)
{
    return sandbox->lost;
}

void cmb_sandbox_poll(cmb_sandbox *sandbox, cmb_lua_call *call)
{
    if (sandbox->overdue_beats)
        cmb_lua_fail(call, "stopped");
}

void cmb_sandbox_charge(cmb_sandbox *sandbox, cmb_lua_call *call, size_t bytes)
{
    sandbox->bytes += bytes;
    if (sandbox->bytes > CMB_LIMIT_SCRIPT_BYTES)
        lua_gc(call->L, LUA_GCCOLLECT);
    if (sandbox->bytes > CMB_LIMIT_SCRIPT_BYTES) {
        sandbox->refused_memory = true;
        cmb_lua_fail(call, "not enough memory");
    }
}
