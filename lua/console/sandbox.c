/* A timer on the thread's processor time beats while a script runs. Past the limit, its signal handler does
 * the one thing that Lua allows there: it sets a hook. That raises an error at every instruction and call,
 * which pcall cannot outlast. C functions that may run for long poll instead. A hook that was always set
 * would need no signal, but halves Lua's speed. */
#include "console/sandbox.h"

#include <pthread.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/limits.h"

enum { BEATS_A_SECOND = 20, BLOCK_OVERHEAD = 16 };

typedef struct script {
    cmb_source source;
    char chunk_name[LUA_IDSIZE]; /* "=", then what Lua's messages call it */
} script;

typedef struct script_place {
    const script *script; /* or NULL */
    int line;
} script_place;

struct cmb_sandbox {
    lua_State *main, *thread;    /* calls run on `thread`, whose stack an error leaves there to read */
    lua_State *volatile current; /* that, or the coroutine that it has resumed */
    size_t bytes;
    bool refused_memory; /* to the script, at its limit */
    bool ran_out;        /* in a bound function, which may have left the circuit half changed */

    int64_t seconds;
    const char *advice;
    const volatile sig_atomic_t *interrupt;
    timer_t timer;
    bool has_timer;
    pthread_t timed_thread;
    volatile int64_t beats, last_beat; /* of the call so far, and of its present lap */
    volatile sig_atomic_t overdue;
    bool stopped;
    script_place stopped_at;

    CMB_LIST(script *) scripts;
    cmb_arena arena;
};

static _Thread_local cmb_sandbox *volatile running, *volatile awaiting_beat;

static void *allocate(void *context, void *old, size_t old_size, size_t size)
{
    cmb_sandbox *sandbox = context;
    size_t others = sandbox->bytes - (old ? old_size + BLOCK_OVERHEAD : 0);

    if (size == 0) {
        free(old);
        sandbox->bytes = others;
        return NULL;
    }
    if (size > (old ? old_size : 0) &&
        (size > CMB_LIMIT_SCRIPT_BYTES || others + size > CMB_LIMIT_SCRIPT_BYTES)) {
        sandbox->refused_memory = true;
        return NULL;
    }
    void *resized = realloc(old, size); /* Lua copes with a failure, and frees what it holds */
    if (resized)
        sandbox->bytes = others + size + BLOCK_OVERHEAD;
    return resized;
}

static cmb_sandbox *sandbox_of(lua_State *L)
{
    return *(cmb_sandbox **)lua_getextraspace(L);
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

static script_place innermost_script_line(const cmb_sandbox *sandbox)
{
    enum { DEEPEST_SEARCH = 1000 };
    lua_Debug frame;

    for (int level = 0; level < DEEPEST_SEARCH && lua_getstack(sandbox->thread, level, &frame); level++) {
        lua_getinfo(sandbox->thread, "Sl", &frame);
        const script *found = find_script(sandbox, frame.short_src, strlen(frame.short_src));
        if (found)
            return (script_place){found, frame.currentline};
    }
    return (script_place){0};
}

static void stop_script(lua_State *L, lua_Debug *event)
{
    (void)event;
    cmb_sandbox_poll(L);
    lua_sethook(L, NULL, 0, 0); /* left from an earlier call */
}

static void set_hook(lua_State *L)
{
    lua_sethook(L, stop_script, LUA_MASKCOUNT | LUA_MASKCALL, 1);
}

void cmb_sandbox_poll(lua_State *L)
{
    cmb_sandbox *sandbox = sandbox_of(L);

    if (!sandbox->overdue)
        return;
    if (!sandbox->stopped)
        sandbox->stopped_at = innermost_script_line(sandbox);
    sandbox->stopped = true;
    set_hook(L);
    /* With these words Lua calls no handler of xpcall, which would run with hooks off. */
    lua_pushliteral(L, "not enough memory");
    lua_error(L);
}

int cmb_sandbox_resume(lua_State *L)
{
    cmb_sandbox *sandbox = sandbox_of(L);

    luaL_checktype(L, 1, LUA_TTHREAD);
    lua_pushvalue(L, 1);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_rotate(L, 1, 2); /* the copy at the bottom keeps the coroutine from being collected */
    sandbox->current = lua_tothread(L, 1);
    int status = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 0);

    sandbox->current = L;
    cmb_sandbox_poll(L);
    return status == LUA_OK ? lua_gettop(L) - 1 : lua_error(L);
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
static void on_beat(int number, siginfo_t *beat, void *unused)
{
    (void)unused;
    if (beat->si_code == SI_TIMER && beat->si_value.sival_int != gettid()) {
        tgkill(getpid(), beat->si_value.sival_int, number); /* any thread may get a timer's signal */
        return;
    }
    cmb_sandbox *sandbox = running;

    awaiting_beat = NULL;
    if (!sandbox)
        return;
    if (++sandbox->beats > CMB_MIN(sandbox->last_beat, sandbox->seconds * BEATS_A_SECOND) ||
        is_interrupted(sandbox)) {
        sandbox->overdue = true;
        set_hook(sandbox->current);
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
    struct sigaction action = {.sa_sigaction = on_beat, .sa_flags = SA_SIGINFO | SA_RESTART};
    struct sigevent event = {
        .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGVTALRM, .sigev_value.sival_int = gettid()};
    sigset_t beat;

    delete_timer(sandbox);
    sigemptyset(&beat);
    sigaddset(&beat, SIGVTALRM);
    sandbox->timed_thread = pthread_self();
    sandbox->has_timer = sigaction(SIGVTALRM, &action, NULL) == 0 &&
                         pthread_sigmask(SIG_UNBLOCK, &beat, NULL) == 0 &&
                         timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &sandbox->timer) == 0;
    return sandbox->has_timer;
}

static void release_sandbox(void *sandbox)
{
    cmb_sandbox_free(sandbox);
}

cmb_sandbox *cmb_sandbox_new(int64_t seconds, const volatile sig_atomic_t *interrupt)
{
    cmb_sandbox *sandbox = cmb_alloc(1, sizeof *sandbox);

    sandbox->seconds = seconds;
    sandbox->advice = "if it is not an endless loop, raise the limit with --script-time SECONDS";
    sandbox->interrupt = interrupt;
    sandbox->main = lua_newstate(allocate, sandbox);
    if (!sandbox->main) {
        free(sandbox);
        cmb_out_of_memory();
    }
    *(cmb_sandbox **)lua_getextraspace(sandbox->main) = sandbox;
    return cmb_hold(sandbox, release_sandbox);
}

void cmb_sandbox_free(cmb_sandbox *sandbox)
{
    if (!sandbox)
        return;
    delete_timer(sandbox);
    lua_close(sandbox->main);
    free(sandbox->scripts.items);
    cmb_arena_free(&sandbox->arena);
    free(sandbox);
}

void cmb_sandbox_set_advice(cmb_sandbox *sandbox, const char *advice)
{
    sandbox->advice = advice;
}

void cmb_sandbox_start_lap(lua_State *L)
{
    cmb_sandbox *sandbox = sandbox_of(L);

    sandbox->last_beat = sandbox->beats + (int64_t)CMB_LIMIT_LUA_CALL_SECONDS * BEATS_A_SECOND;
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
static const char *skip_place(const cmb_sandbox *sandbox, const char *message, script_place *where)
{
    for (const char *colon = message; *colon && colon - message < LUA_IDSIZE; colon++) {
        size_t digits = *colon == ':' ? strspn(colon + 1, "0123456789") : 0;

        if (digits == 0 || digits > 9 || strncmp(colon + 1 + digits, ": ", 2) != 0)
            continue;
        const script *named = find_script(sandbox, message, (size_t)(colon - message));
        if (named)
            *where = (script_place){named, (int)strtol(colon + 1, NULL, 10)};
        if (named || strncmp(message, CMB_LUA_OWN_CHUNK, strlen(CMB_LUA_OWN_CHUNK)) == 0)
            return colon + digits + 3;
    }
    return message;
}

static void fail_at(const cmb_sandbox *sandbox, script_place where, const char *message, cmb_diags *diags)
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
    script_place where = innermost_script_line(sandbox);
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
    bool in_one_lap = sandbox->beats > sandbox->last_beat;
    char message[100];

    snprintf(message, sizeof message, "the script ran past the time limit of %lld s",
             (long long)(in_one_lap ? CMB_LIMIT_LUA_CALL_SECONDS : sandbox->seconds));
    fail_at(sandbox, sandbox->stopped_at, message, diags);
    cmb_hint(diags, "%s", in_one_lap ? "look for an endless loop" : sandbox->advice);
}

static int stop_for_lack_of_memory(lua_State *L)
{
    sandbox_of(L)->overdue = sandbox_of(L)->ran_out = true;
    cmb_sandbox_poll(L);
    return 0;
}

static int make_thread(lua_State *L)
{
    cmb_lua_pass_on_failures(L, stop_for_lack_of_memory);
    lua_newthread(L);
    return 1;
}

/* A thread that has failed cannot be resumed, and resetting it would run the script's __close code. */
static bool prepare_thread(cmb_sandbox *sandbox)
{
    if (sandbox->thread && lua_status(sandbox->thread) == LUA_OK) {
        lua_settop(sandbox->thread, 0);
        return true;
    }
    lua_settop(sandbox->main, 0);
    lua_pushcfunction(sandbox->main, make_thread);
    sandbox->thread = lua_pcall(sandbox->main, 0, 1, 0) == LUA_OK ? lua_tothread(sandbox->main, -1) : NULL;
    return sandbox->thread != NULL;
}

cmb_outcome cmb_sandbox_call(cmb_sandbox *sandbox, lua_CFunction body, void *context, cmb_diags *diags)
{
    const char *problem = !time_this_thread(sandbox) ? "the system gave no timer for the script's time limit"
                          : !prepare_thread(sandbox) ? "scripts have used up their memory"
                                                     : NULL;
    int results;

    if (problem) {
        cmb_fail(diags, "%s", problem);
        return CMB_FAILED;
    }
    sandbox->beats = 0;
    sandbox->last_beat = INT64_MAX;
    sandbox->overdue = sandbox->stopped = sandbox->refused_memory = false;
    sandbox->current = sandbox->thread;
    lua_pushcfunction(sandbox->thread, body);
    lua_pushlightuserdata(sandbox->thread, context);
    running = sandbox;
    if (awaiting_beat != sandbox)
        await_beat(sandbox);
    int status = lua_resume(sandbox->thread, NULL, 1, &results);

    running = NULL;
    if (sandbox->ran_out)
        cmb_out_of_memory();
    if (status == LUA_OK && !sandbox->stopped)
        return CMB_RAN;
    if (sandbox->stopped && is_interrupted(sandbox))
        return CMB_INTERRUPTED;
    if (sandbox->stopped)
        report_overdue(sandbox, diags);
    else
        report_error(sandbox, diags);
    return CMB_FAILED;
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
