#include "engine/native/compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    RESULT_DESCRIPTOR = 3, /* in the compiler */
    MOST_FILE_BYTES = 64 << 20,
    GRACE_MILLISECONDS = 50,
};

int cmb_memory_file(const cmb_text *bytes)
{
    int made = memfd_create("combsim-kernel", MFD_CLOEXEC);
    /* Clear of the descriptors that the compiler's are moved to. */
    int file = made < 0 ? -1 : fcntl(made, F_DUPFD_CLOEXEC, RESULT_DESCRIPTOR + 1);

    if (made >= 0)
        close(made);
    if (file >= 0 && bytes->count > 0 &&
        pwrite(file, bytes->items, bytes->count, 0) != (ssize_t)bytes->count) {
        close(file);
        return -1;
    }
    return file;
}

bool cmb_read_kernel_file(int file, cmb_text *bytes)
{
    struct stat status;

    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0 ||
        status.st_size > MOST_FILE_BYTES)
        return false;
    size_t size = (size_t)status.st_size;

    *bytes = (cmb_text){cmb_try_alloc(size + 1, 1), size, size + 1};
    return bytes->items && pread(file, bytes->items, size, 0) == status.st_size;
}

/* In a process group of its own, so that cancelling reaches the programs that it runs in turn. */
static bool spawn(cmb_build *build, int source_file)
{
    const char *chosen = getenv("COMBSIM_CC");
    const char *arguments[] = {chosen && *chosen ? chosen : "cc",
                               "-O1",
                               "-w",
                               "-pipe",
                               "-fPIC",
                               "-shared",
                               "-nostdlib",
                               "-fno-stack-protector",
                               "-o",
                               "/proc/self/fd/3",
                               "-x",
                               "c",
                               "-",
                               NULL};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;

    sigemptyset(&none);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    bool started =
        posix_spawn_file_actions_adddup2(&actions, source_file, STDIN_FILENO) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, build->result_file, RESULT_DESCRIPTOR) == 0 &&
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0) == 0 &&
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0) == 0 &&
        posix_spawnattr_setsigmask(&attributes, &none) == 0 &&
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK) == 0 &&
        posix_spawnp(&build->process, arguments[0], &actions, &attributes, (char *const *)arguments,
                     environ) == 0;

    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return started;
}

bool cmb_build_start(cmb_build *build, const cmb_text *source)
{
    int source_file = cmb_memory_file(source);

    build->result_file = cmb_memory_file(&(cmb_text){0});
    bool started = source_file >= 0 && build->result_file >= 0 && spawn(build, source_file);

    if (source_file >= 0)
        close(source_file);
    if (!started && build->result_file >= 0)
        close(build->result_file);
    return started;
}

static cmb_build_state reap(const cmb_build *build, int milliseconds)
{
    for (int status = 0;; milliseconds--) {
        pid_t ended = waitpid(build->process, &status, WNOHANG);

        if (ended != 0)
            return ended > 0 && WIFEXITED(status) && WEXITSTATUS(status) == 0 ? CMB_BUILD_DONE
                                                                              : CMB_BUILD_FAILED;
        if (milliseconds <= 0)
            return CMB_BUILD_RUNNING;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
}

cmb_build_state cmb_build_wait(cmb_build *build, int milliseconds, cmb_text *library)
{
    cmb_build_state state = reap(build, milliseconds);

    if (state == CMB_BUILD_RUNNING)
        return state;
    if (state == CMB_BUILD_DONE && !cmb_read_kernel_file(build->result_file, library))
        state = CMB_BUILD_FAILED;
    close(build->result_file);
    return state;
}

/* Asked nicely, a compiler removes its own temporary files. */
void cmb_build_cancel(cmb_build *build)
{
    if (reap(build, 0) == CMB_BUILD_RUNNING) {
        kill(-build->process, SIGTERM);
        if (reap(build, GRACE_MILLISECONDS) == CMB_BUILD_RUNNING) {
            kill(-build->process, SIGKILL);
            while (waitpid(build->process, NULL, 0) < 0 && errno == EINTR)
                continue;
        }
    }
    close(build->result_file);
}
