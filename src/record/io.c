#include "record/io.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "util/path.h"

gel_status cannot_write(const char *path, gel_error *error)
{
    return geli_fail(error, GEL_ERROR_FILE, "%.800s: cannot write: %s", path, strerror(errno));
}

bool write_all(int descriptor, const void *data, size_t size)
{
    for (const char *next = data; size > 0;) {
        ssize_t written = write(descriptor, next, size);
        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0) {
            next += written;
            size -= (size_t)written;
        }
    }
    return true;
}

gel_status open_temp_file(int *descriptor, gel_error *error)
{
    /* /var/tmp comes before /tmp, which is often held in memory. */
    const char *folders[] = {getenv("TMPDIR"), "/var/tmp", "/tmp"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        char path[FILE_PATH_SIZE];
        if (!folders[i] || !folders[i][0] || !path_print(path, "%s/gelatin-XXXXXX", folders[i]))
            continue;
        *descriptor = mkostemp(path, O_CLOEXEC);
        if (*descriptor >= 0) {
            unlink(path);
            return GEL_OK;
        }
    }
    return cannot_write("the folder for temporary files (TMPDIR)", error);
}
