#include "base/room.h"

#include <inttypes.h>
#include <sys/statvfs.h>

#include "base/limits.h"

bool cmb_check_room(const cmb_output *output, const char *name, int64_t tick, cmb_diags *diags)
{
    off_t size = ftello(output->stream);
    struct statvfs disk;

    if (size >= CMB_LIMIT_RECORDING_BYTES)
        return cmb_fail(diags,
                        "%s ends at tick %" PRId64 ": it has reached the limit of %d MiB for a recording",
                        name, tick, CMB_LIMIT_RECORDING_BYTES >> 20);
    /* Some file systems give no size at all. */
    if (size <= 0 || fstatvfs(fileno(output->stream), &disk) != 0 || disk.f_blocks == 0 ||
        (uint64_t)size < (uint64_t)disk.f_bavail * disk.f_frsize / 2)
        return true;
    return cmb_fail(diags,
                    "%s ends at tick %" PRId64 ": it has reached the limit of half the disk's free space",
                    name, tick);
}
