/* A file that takes its name only once it is worth keeping. */
#ifndef GELATIN_RECORD_ATOMIC_FILE_H
#define GELATIN_RECORD_ATOMIC_FILE_H

#include <stdio.h>
#include <sys/types.h>

#include "record/file.h"

/* All zeros is a closed draft. */
typedef struct draft {
    FILE *file;
    const char *name;               /* as the user gave it */
    char target[FILE_PATH_SIZE];    /* with links followed */
    char temporary[FILE_PATH_SIZE]; /* empty once published, and for a pipe or device, which is written in place */
    off_t length;                   /* of the whole records appended */
} draft;

/* Makes missing folders. `path` must outlive the draft. */
gel_status draft_open(draft *self, const char *path, gel_error *error);

/* Where the bytes are now. */
const char *draft_path(const draft *self);

/* Moves the file into place, and leaves it open. */
gel_status draft_publish(draft *self, gel_error *error);

/* Adds a record whole or not at all, and publishes. Not to be mixed with writing to `file`. */
gel_status draft_append(draft *self, const void *record, size_t size, gel_error *error);

/* Closes a draft that was appended to, or never opened. One without a whole record is removed. */
gel_status draft_end_appending(draft *self, gel_error *error);

/* Publishes and closes. If any write has failed, the old file stays. */
gel_status draft_commit(draft *self, gel_error *error);

/* Closes, and removes the file unless it has been published. */
void draft_close(draft *self);

/* Returns false, with errno set, if not all of it could be written. */
bool write_all(int descriptor, const void *data, size_t size);

/* A nameless working file on disk, which is gone once it is closed. */
gel_status open_spool(int *descriptor, gel_error *error);

/* Reports errno as the reason that `path` could not be written. */
gel_status cannot_write(const char *path, gel_error *error);

#endif
