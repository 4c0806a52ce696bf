/* A file that is written under a temporary name and then renamed, so that a failure leaves the old file as it was. */
#ifndef GELATIN_RECORD_ATOMIC_FILE_H
#define GELATIN_RECORD_ATOMIC_FILE_H

#include <stdio.h>
#include <sys/types.h>

#include "util/path.h"

/* All zeros is a closed file. */
typedef struct atomic_file {
    FILE *file;
    const char *name;               /* as the user gave it */
    char target[FILE_PATH_SIZE];    /* with links followed */
    char temporary[FILE_PATH_SIZE]; /* empty once published, and for a pipe or device, which is written in place */
    off_t length;                   /* bytes in the whole records appended so far */
} atomic_file;

/* Makes missing folders. `path` must stay valid until the file is closed. */
gel_status atomic_file_open(atomic_file *self, const char *path, gel_error *error);

/* The path that is being written: the temporary one until the file is published. */
const char *atomic_file_path(const atomic_file *self);

/* Renames the file to its target, and leaves it open. */
gel_status atomic_file_publish(atomic_file *self, gel_error *error);

/* Adds a record whole or not at all, and publishes. Not to be mixed with writing to `file`. */
gel_status atomic_file_append(atomic_file *self, const void *record, size_t size, gel_error *error);

/* Closes a file that was appended to, or never opened. One without a whole record is removed. */
gel_status atomic_file_end_appending(atomic_file *self, gel_error *error);

/* Publishes and closes. If any write has failed, the old file stays. */
gel_status atomic_file_commit(atomic_file *self, gel_error *error);

/* Closes, and removes the file unless it has been published. */
void atomic_file_close(atomic_file *self);

#endif
