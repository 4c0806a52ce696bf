#include "app/window/remote.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/cli/plan.h"
#include "app/window/live.h"
#include "base/utf8.h"

#define READ_BYTES 65536

static bool may_run(const run *run)
{
    return !run->ended && run->controls.steps == 0;
}

bool remote_is_listening(const remote *remote, const run *run)
{
    return remote->open && may_run(run);
}

static void answer_line(remote *remote, run *run, const char *line)
{
    char answer[ANSWER_SIZE] = "";
    gel_error error;
    remote->line++;
    bool good = remote->skipping ? set_error(&error, GEL_ERROR_LIMIT, "a line may be up to 1 MB long")
                                 : live_line(run, line, stdin_origin(), answer, &error);
    remote->skipping = false;
    geli_make_printable(answer);
    if (good)
        printf("ok%s%s\n", answer[0] ? " " : "", answer);
    else
        printf("error: stdin:%u: %s\n", remote->line, error.message);
    fflush(stdout);
    clearerr(stdout); /* a program that only gives commands need not listen */
}

static void read_more(remote *remote)
{
    gel_error ignored;
    remote->skipping = remote->skipping || remote->end - remote->start > SCRIPT_MAX_LINE;
    size_t kept = remote->skipping ? 0 : remote->end - remote->start;
    char *text = or_exit(buffer_reserve(&remote->text, remote->end + READ_BYTES + 1, &ignored));
    memmove(text, text + remote->start, kept);
    ssize_t count = read(STDIN_FILENO, text + kept, READ_BYTES);
    remote->start = 0;
    remote->end = kept + (count > 0 ? (size_t)count : 0);
    remote->open = count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN));
    if (!remote->open && kept)
        text[remote->end++] = '\n';
}

static char *end_of_line(const remote *remote)
{
    size_t length = remote->end - remote->start;
    return length ? memchr((char *)remote->text.data + remote->start, '\n', length) : NULL;
}

bool remote_has_a_line(const remote *remote)
{
    return end_of_line(remote) != NULL;
}

static bool run_lines(remote *remote, run *run)
{
    bool ran = false;
    for (char *end; may_run(run) && (end = end_of_line(remote)); ran = true) {
        char *line = (char *)remote->text.data + remote->start;
        *end = 0;
        remote->start += (size_t)(end - line) + 1;
        answer_line(remote, run, line);
    }
    return ran;
}

bool remote_serve(remote *remote, run *run)
{
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    bool ran = run_lines(remote, run);
    if (remote_is_listening(remote, run) && poll(&input, 1, 0) > 0)
        read_more(remote);
    return run_lines(remote, run) || ran;
}

void remote_free(remote *remote)
{
    free(remote->text.data);
}
