#include "record/atomic_file.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/io.h"

static FILE *open_temporary(atomic_file *self)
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

gel_status atomic_file_open(atomic_file *self, const char *path, gel_error *error)
{
    *self = (atomic_file){.name = path};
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

const char *atomic_file_path(const atomic_file *self)
{
    return self->temporary[0] ? self->temporary : self->name;
}

gel_status atomic_file_publish(atomic_file *self, gel_error *error)
{
    if (self->temporary[0] && rename(self->temporary, self->target) != 0)
        return cannot_write(self->name, error);
    self->temporary[0] = '\0';
    return GEL_OK;
}

gel_status atomic_file_append(atomic_file *self, const void *record, size_t size, gel_error *error)
{
    if (write_all(fileno(self->file), record, size)) {
        self->length = lseek(fileno(self->file), 0, SEEK_CUR);
        return atomic_file_publish(self, error);
    }
    int reason = errno;
    bool trimmed = ftruncate(fileno(self->file), self->length) == 0;
    (void)trimmed; /* a pipe or device has nothing to trim */
    errno = reason;
    return cannot_write(self->name, error);
}

gel_status atomic_file_end_appending(atomic_file *self, gel_error *error)
{
    if (!self->temporary[0] && self->file)
        return atomic_file_commit(self, error);
    atomic_file_close(self);
    return GEL_OK;
}

gel_status atomic_file_commit(atomic_file *self, gel_error *error)
{
    bool failed = ferror(self->file);
    failed |= fclose(self->file) != 0;
    self->file = NULL;
    gel_status status = failed ? cannot_write(self->name, error) : atomic_file_publish(self, error);
    atomic_file_close(self);
    return status;
}

void atomic_file_close(atomic_file *self)
{
    if (self->file)
        fclose(self->file);
    if (self->temporary[0])
        unlink(self->temporary);
    self->file = NULL;
    self->temporary[0] = '\0';
}
