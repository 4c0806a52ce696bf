/* Reads `--script -` without waiting, and answers each line on standard output. */
#ifndef GELATIN_APP_WINDOW_REMOTE_H
#define GELATIN_APP_WINDOW_REMOTE_H

#include "app/run.h"

/* Set `open` and zero the rest. */
typedef struct remote {
    bool open;
    bool skipping; /* the rest of a line that is too long */
    buffer text;
    size_t start, end;
    uint32_t line;
} remote;

/* Whether input should wake the window. */
bool remote_is_listening(const remote *remote, const run *run);

/* Whether a line has been read and is waiting for its turn. */
bool remote_has_a_line(const remote *remote);

/* True if it ran anything. Lines that follow a `step` wait until its frames are done. */
bool remote_serve(remote *remote, run *run);
void remote_free(remote *remote);

#endif
