#include "base/home.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

char *cmb_state_folder(const char *name, bool make, cmb_diags *diags)
{
    const char *base = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    bool has_base = base && base[0] == '/';

    if (!has_base && (!home || home[0] != '/')) {
        cmb_fail(diags, "neither XDG_STATE_HOME nor HOME names a folder");
        return NULL;
    }
    char *path =
        cmb_format("%s%s/combsim/%s/", has_base ? base : home, has_base ? "" : "/.local/state", name);

    for (char *slash = path; make && (slash = strchr(slash + 1, '/')) != NULL; *slash = '/') {
        *slash = '\0';
        if (mkdir(path, S_IRWXU) != 0 && errno != EEXIST) {
            cmb_fail(diags, "cannot make the folder %s: %s", path, strerror(errno));
            free(path);
            return NULL;
        }
    }
    path[strlen(path) - 1] = '\0';
    return path;
}
