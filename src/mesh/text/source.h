/* A buffered input: a file or a block of memory, read through a small sliding window. */
#ifndef GELATIN_MESH_TEXT_SOURCE_H
#define GELATIN_MESH_TEXT_SOURCE_H

#include "mesh/core/job.h"

enum {
    GELI_WINDOW_PADDING = 64 /* zeroed bytes after the window's end, for readers that load whole words */
};

typedef struct geli_source {
    geli_job *job;
    geli_location location; /* the line last taken */
    int file;               /* a descriptor, or -1 to read `memory` */
    geli_span memory;
    uint64_t size, bytes_read; /* the size is 0 if it is unknown */
    bool at_eof, is_binary;    /* a binary source has no lines to look for */
    char *window;
    size_t capacity;
    const char *at, *end;   /* the bytes not yet taken */
    const char *lines_end;  /* the end of the last whole line among them */
    bool line_ended;        /* false if the input stopped in the middle of the line last taken */
    GELI_LIST(char) joined; /* the current line, if it had continuations */
} geli_source;

/* Each fills the window once. The descriptor stays the caller's. */
geli_source geli_source_from_file(geli_job *job, const char *name, int file);
geli_source geli_source_from_memory(geli_job *job, const char *name, const void *data, size_t size);
void geli_source_free(const geli_source *source);

/* Moves the window on, keeping the bytes not yet taken. False if there is no more to read. */
bool geli_source_refill(geli_source *source);

_Noreturn void geli_fail_unreadable(geli_job *job, const char *path, int cause);

#endif
