/* Low-level output that the writers share. */
#ifndef GELATIN_RECORD_IO_H
#define GELATIN_RECORD_IO_H

#include <gelatin/base.h>

/* Returns false, with errno set, if not all of it could be written. */
bool write_all(int descriptor, const void *data, size_t size);

/* Opens an unlinked temporary file on disk, which is gone once it is closed. */
gel_status open_temp_file(int *descriptor, gel_error *error);

/* Reports errno as the reason that `path` could not be written. */
gel_status cannot_write(const char *path, gel_error *error);

#endif
