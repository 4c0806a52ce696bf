#include "app/live/interactive.h"

#include "app/run/dispatch.h"
#include "app/run/status.h"
#include "control/parse.h"

/* A rewind can lead back into a grab after the mouse button has been released. */
static bool run_now(run *run, command *command, char answer[ANSWER_SIZE], gel_error *error)
{
    if (!dispatch_command(run, command, answer, error))
        return false;
    struct command release = command_of(COMMAND_RELEASE, (value){0});
    if ((command->id == COMMAND_REWIND || command->id == COMMAND_BACK) &&
        gel_world_look(run->player.simulation->world)->grabbed)
        return dispatch_command(run, &release, answer, error);
    return true;
}

void interactive_command(run *run, command command)
{
    char answer[ANSWER_SIZE], done[STATUS_SIZE];
    gel_error error;
    bool writes = command_has(&command, TRAIT_WRITES);
    if (!run_now(run, &command, answer, &error))
        log_message(&run->logger, error.status == GEL_ERROR_ARGUMENT ? LOG_ERROR_TOAST : LOG_ERROR, "%s",
                    error.message);
    else if (answer[0] || status_of_command(&run->player, &command, done)[0])
        log_message(&run->logger, writes ? LOG_INFO : LOG_TOAST, "%s", answer[0] ? answer : done);
}

bool interactive_silent_command(run *run, command command)
{
    char answer[ANSWER_SIZE];
    gel_error error;
    bool done = run_now(run, &command, answer, &error);
    if (!done)
        log_message(&run->logger, LOG_ERROR_TOAST, "%s", error.message);
    return done;
}

bool interactive_line(run *run, const char *line, const command_origin *origin, char answer[ANSWER_SIZE],
                      gel_error *error)
{
    command command;
    file_resolver resolver = model_cache_resolver(&run->cache);
    answer[0] = 0;
    if (!command_parse(line, &run->arena, &command, error))
        return false;
    if (command.warning)
        log_message(&run->logger, LOG_WARNING, "%s", command.warning);
    if (!command_permitted(&command, origin->trust, error) || !command_resolve_files(&command, &resolver, NULL, error))
        return false;
    if (command.frame > run->player.frame) {
        player_enqueue(&run->player, &(timed_command){.command = command, .origin = &command_line_origin});
        return true;
    }
    return command.id == COMMAND_NONE || run_now(run, &command, answer, error);
}
