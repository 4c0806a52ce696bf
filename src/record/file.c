#include "record/file.h"

#include <errno.h>
#include <sys/stat.h>

#include "record/atomic_file.h"
#include "record/io.h"
#include "util/path.h"

gel_status file_replace(const char *path, const void *data, size_t size, gel_error *error)
{
    atomic_file out;
    gel_status status = atomic_file_open(&out, path, error);
    if (status != GEL_OK)
        return status;
    fwrite(data, 1, size, out.file);
    return atomic_file_commit(&out, error);
}

gel_status file_fresh_name(const char *stem, const char *extension, char path[FILE_PATH_SIZE], gel_error *error)
{
    struct stat found;
    unsigned number = 1;
    while (path_print(path, "%s-%03u%s%s", stem, number, extension[0] ? "." : "", extension) &&
           lstat(path, &found) == 0)
        number++;
    return errno == ENOENT ? GEL_OK : cannot_write(path, error);
}
