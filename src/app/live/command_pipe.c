#include "app/live/command_pipe.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/cli/plan.h"
#include "app/live/interactive.h"
#include "base/utf8.h"

#define READ_BYTES 65536

static bool may_run(const run *run)
{
    return !run->ended && run->controls.steps == 0;
}

bool command_pipe_is_listening(const command_pipe *pipe, const run *run)
{
    return pipe->open && may_run(run);
}

static void answer_line(command_pipe *pipe, run *run, const char *line)
{
    char answer[ANSWER_SIZE] = "";
    gel_error error;
    pipe->line++;
    bool good = pipe->skipping ? set_error(&error, GEL_ERROR_LIMIT, "a line may be up to 1 MB long")
                               : interactive_line(run, line, stdin_origin(), answer, &error);
    pipe->skipping = false;
    geli_make_printable(answer);
    if (good)
        printf("ok%s%s\n", answer[0] ? " " : "", answer);
    else
        printf("error: stdin:%u: %s\n", pipe->line, error.message);
    fflush(stdout);
    clearerr(stdout); /* a program that only gives commands need not read the answers */
}

static void read_more(command_pipe *pipe)
{
    gel_error ignored;
    pipe->skipping = pipe->skipping || pipe->end - pipe->start > SCRIPT_MAX_LINE;
    size_t kept = pipe->skipping ? 0 : pipe->end - pipe->start;
    char *text = or_exit(buffer_reserve(&pipe->text, pipe->end + READ_BYTES + 1, &ignored));
    memmove(text, text + pipe->start, kept);
    ssize_t count = read(STDIN_FILENO, text + kept, READ_BYTES);
    pipe->start = 0;
    pipe->end = kept + (count > 0 ? (size_t)count : 0);
    pipe->open = count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN));
    if (!pipe->open && kept)
        text[pipe->end++] = '\n';
}

static char *end_of_line(const command_pipe *pipe)
{
    size_t length = pipe->end - pipe->start;
    return length ? memchr((char *)pipe->text.data + pipe->start, '\n', length) : NULL;
}

bool command_pipe_has_line(const command_pipe *pipe)
{
    return end_of_line(pipe) != NULL;
}

static bool run_lines(command_pipe *pipe, run *run)
{
    bool ran = false;
    for (char *end; may_run(run) && (end = end_of_line(pipe)); ran = true) {
        char *line = (char *)pipe->text.data + pipe->start;
        *end = 0;
        pipe->start += (size_t)(end - line) + 1;
        answer_line(pipe, run, line);
    }
    return ran;
}

bool command_pipe_serve(command_pipe *pipe, run *run)
{
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    bool ran = run_lines(pipe, run);
    if (command_pipe_is_listening(pipe, run) && poll(&input, 1, 0) > 0)
        read_more(pipe);
    return run_lines(pipe, run) || ran;
}

void command_pipe_free(command_pipe *pipe)
{
    free(pipe->text.data);
}
