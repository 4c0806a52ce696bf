#include "record/file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "record/atomic_file.h"
#include "record/path.h"

gel_status file_replace(const char *path, const void *data, size_t size, gel_error *error)
{
    draft out;
    gel_status status = draft_open(&out, path, error);
    if (status != GEL_OK)
        return status;
    fwrite(data, 1, size, out.file);
    return draft_commit(&out, error);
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

bool file_same(const char *a, const char *b)
{
    char first[FILE_PATH_SIZE], second[FILE_PATH_SIZE];
    if (!path_resolve(a, first) || !path_resolve(b, second))
        return strcmp(a, b) == 0;
    struct stat one, other;
    if (stat(first, &one) == 0 && stat(second, &other) == 0)
        return one.st_dev == other.st_dev && one.st_ino == other.st_ino;
    return strcmp(first, second) == 0;
}
