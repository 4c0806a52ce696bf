#include "app/live/live.h"

#include <poll.h>
#include <unistd.h>

#include "app/live/command_pipe.h"
#include "app/run/frame.h"
#include "app/run/signals.h"

/* A signal that goes to another thread does not end the wait, so it is noticed this soon. */
#define WAIT_MILLISECONDS 200

void live_loop(run *run)
{
    command_pipe pipe = {.open = true};
    controls *controls = &run->controls;
    frame_advance(run);
    while (!run->ended && !signal_caught()) {
        if (controls->steps) {
            controls->steps--;
            frame_advance(run);
        } else if (!command_pipe_serve(&pipe, run)) {
            if (!pipe.open)
                break;
            poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, WAIT_MILLISECONDS);
        }
    }
    outputs_finish(&run->outputs);
    command_pipe_free(&pipe);
}
