#include "app/window/live.h"

#include "app/status.h"

/* A rewind can lead back into a grab that no hand is holding any more. */
static bool run_now(run *run, command *command, char answer[ANSWER_SIZE], gel_error *error)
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
    char answer[ANSWER_SIZE], done[STATUS_SIZE];
    gel_error error;
    bool writes = command_has(&command, TRAIT_WRITES);
    if (!run_now(run, &command, answer, &error))
        say(&run->voice, error.status == GEL_ERROR_ARGUMENT ? TONE_MISTAKE : TONE_ERROR, "%s", error.message);
    else if (answer[0] || status_of_command(run, &command, done)[0])
        say(&run->voice, writes ? TONE_NEWS : TONE_TOAST, "%s", answer[0] ? answer : done);
}

bool live_quietly(run *run, command command)
{
    char answer[ANSWER_SIZE];
    gel_error error;
    bool done = run_now(run, &command, answer, &error);
    if (!done)
        say(&run->voice, TONE_MISTAKE, "%s", error.message);
    return done;
}

bool live_line(run *run, const char *line, const source *source, char answer[ANSWER_SIZE], gel_error *error)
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
