#include "record/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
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

gel_status open_spool(int *descriptor, gel_error *error)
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

static FILE *open_temporary(draft *self)
{
    int folder = (int)path_folder_length(self->target);
    for (unsigned attempt = 0; attempt < 1000; attempt++) {
        if (!path_print(self->temporary, "%.*s.gelatin-%ld-%u", folder, self->target, (long)getpid(), attempt))
            break;
        FILE *file = fopen(self->temporary, "wbxe");
        if (file)
            return file;
        if (errno != EEXIST)
            break;
    }
    self->temporary[0] = '\0';
    return NULL;
}

gel_status draft_open(draft *self, const char *path, gel_error *error)
{
    *self = (draft){.name = path};
    if (!path_can_write(path) || !path_make_folders(path) || !path_resolve(path, self->target))
        return cannot_write(path, error);
    struct stat old;
    bool exists = stat(path, &old) == 0;
    self->file = exists && !S_ISREG(old.st_mode) ? fopen(path, "wbe") : open_temporary(self);
    if (!self->file)
        return cannot_write(path, error);
    if (exists && self->temporary[0])
        fchmod(fileno(self->file), old.st_mode & 0777);
    return GEL_OK;
}

const char *draft_path(const draft *self)
{
    return self->temporary[0] ? self->temporary : self->name;
}

gel_status draft_publish(draft *self, gel_error *error)
{
    if (self->temporary[0] && rename(self->temporary, self->target) != 0)
        return cannot_write(self->name, error);
    self->temporary[0] = '\0';
    return GEL_OK;
}

gel_status draft_append(draft *self, const void *record, size_t size, gel_error *error)
{
    if (write_all(fileno(self->file), record, size)) {
        self->length = lseek(fileno(self->file), 0, SEEK_CUR);
        return draft_publish(self, error);
    }
    int reason = errno;
    bool trimmed = ftruncate(fileno(self->file), self->length) == 0;
    (void)trimmed; /* a pipe or device has nothing to trim */
    errno = reason;
    return cannot_write(self->name, error);
}

gel_status draft_end_appending(draft *self, gel_error *error)
{
    if (!self->temporary[0] && self->file)
        return draft_commit(self, error);
    draft_close(self);
    return GEL_OK;
}

gel_status draft_commit(draft *self, gel_error *error)
{
    bool failed = ferror(self->file);
    failed |= fclose(self->file) != 0;
    self->file = NULL;
    gel_status status = failed ? cannot_write(self->name, error) : draft_publish(self, error);
    draft_close(self);
    return status;
}

void draft_close(draft *self)
{
    if (self->file)
        fclose(self->file);
    if (self->temporary[0])
        unlink(self->temporary);
    self->file = NULL;
    self->temporary[0] = '\0';
}
