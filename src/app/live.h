/* Commands that arrive while a window runs: from keys, the mouse, the console and standard input. */
#ifndef GELATIN_APP_LIVE_H
#define GELATIN_APP_LIVE_H

#include "app/run.h"

/* Runs a command, and shows what it did or why it could not. */
void live_command(run *run, command command);

/* The same for something that the mouse does, which is shown only if it fails. */
bool live_quietly(run *run, command command);

/* Runs a typed line, or queues it if its frame is yet to come. */
bool live_line(run *run, const char *line, const source *source, char answer[ANSWER_ROOM], gel_error *error);

/* Reads `--script -` without waiting, and answers each line on standard output. Set `open` and zero the rest. */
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
