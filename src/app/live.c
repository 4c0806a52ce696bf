#include "app/live.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/plan.h"
#include "app/status.h"

#define READ_BYTES 65536

/* A rewind can lead back into a grab that no hand is holding any more. */
static bool run_now(run *run, command *command, char answer[ANSWER_ROOM], gel_error *error)
{
    if (!run_command(run, command, answer, error))
        return false;
    struct command release = command_of(COMMAND_RELEASE, (value){0});
    if ((command->id == COMMAND_REWIND || command->id == COMMAND_BACK) &&
        gel_world_look(run->player.simulation->world)->grabbed)
        return run_command(run, &release, answer, error);
    return true;
}

void live_command(run *run, command command)
{
    char answer[ANSWER_ROOM], done[STATUS_ROOM];
    gel_error error;
    bool writes = command_has(&command, TRAIT_WRITES);
    if (!run_now(run, &command, answer, &error))
        say(&run->voice, error.status == GEL_ERROR_ARGUMENT ? TONE_MISTAKE : TONE_ERROR, "%s", error.message);
    else if (answer[0] || status_of_command(run, &command, done)[0])
        say(&run->voice, writes ? TONE_NEWS : TONE_TOAST, "%s", answer[0] ? answer : done);
}

bool live_quietly(run *run, command command)
{
    char answer[ANSWER_ROOM];
    gel_error error;
    bool done = run_now(run, &command, answer, &error);
    if (!done)
        say(&run->voice, TONE_MISTAKE, "%s", error.message);
    return done;
}

bool live_line(run *run, const char *line, const source *source, char answer[ANSWER_ROOM], gel_error *error)
{
    command command;
    finder finder = library_finder(&run->library);
    answer[0] = 0;
    if (!command_parse(line, &run->pool, &command, error) || !command_permitted(&command, source->trust, error) ||
        !command_find_files(&command, &finder, NULL, error))
        return false;
    if (command.frame > run->player.frame) {
        player_cue(&run->player, &(cue){.command = command, .source = &command_line});
        return true;
    }
    return command.id == COMMAND_NONE || run_now(run, &command, answer, error);
}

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
    char answer[ANSWER_ROOM] = "";
    gel_error error;
    remote->line++;
    bool good = remote->skipping ? fault(&error, GEL_ERROR_LIMIT, "a line may be up to 1 MB long")
                                 : live_line(run, line, piped_source(), answer, &error);
    remote->skipping = false;
    text_clean(answer);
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
