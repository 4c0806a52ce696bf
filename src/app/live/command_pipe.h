/* Reads the commands of `--script -` or --live without blocking, and answers each line on standard output. */
#ifndef GELATIN_APP_LIVE_COMMAND_PIPE_H
#define GELATIN_APP_LIVE_COMMAND_PIPE_H

#include "app/run/run.h"

/* Set `open` and zero the rest. */
typedef struct command_pipe {
    bool open;
    bool skipping; /* discarding the rest of a line that is too long */
    buffer text;
    size_t start, end;
    uint32_t line;
} command_pipe;

/* Whether input should end a wait. */
bool command_pipe_is_listening(const command_pipe *pipe, const run *run);

/* Whether a line has been read and is waiting for its turn. */
bool command_pipe_has_line(const command_pipe *pipe);

/* True if it ran anything. Lines that follow a `step` wait until its frames are done. */
bool command_pipe_serve(command_pipe *pipe, run *run);
void command_pipe_free(command_pipe *pipe);

#endif
