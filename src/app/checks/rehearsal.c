#include "app/checks/rehearsal.h"

#include <stdlib.h>

typedef struct rehearsal {
    player *player;
    checkpoint *start;
    script done;    /* the commands that no rewind has undone, each with its tick as its frame */
    int64_t undone; /* frames */
} rehearsal;

/* Whether it names something that may not be there. */
static bool selects(const command *command)
{
    switch (command->id) {
    case COMMAND_SELECT:
    case COMMAND_REMOVE:
    case COMMAND_GRAB:
    case COMMAND_STIFFEN:
    case COMMAND_SCALE:
    case COMMAND_PLAY:
        return true;
    default:
        return (command->id >= COMMAND_PINS && command->id <= COMMAND_PIN) || command_has(command, TRAIT_COLLIDER);
    }
}

/* Whether it names vertices or open edges, which a tear adds to. */
static bool selects_what_tears_make(const command *command)
{
    command_id id = command->id;
    if (command_table[id].arguments[0].type == ARGUMENT_PINS)
        return command->values[0].form == VALUE_GIVEN &&
               (command->pins->set == GEL_PINS_LIST || command->pins->set == GEL_PINS_RIM);
    return id == COMMAND_GRAB || id == COMMAND_PIN;
}

/* A material chooses the pins only until its body's first step, so one step stands for all those before it. */
static bool perform(const rehearsal *rehearsal, size_t index, gel_error *error)
{
    simulation *simulation = rehearsal->player->simulation;
    const timed_command *done = rehearsal->done.items;
    bool later = done[index].command.frame > (index ? done[index - 1].command.frame : 0);
    return (done[index].command.id != COMMAND_MATERIAL || !later || simulation_step(simulation, error)) &&
           simulation_apply(simulation, &done[index].command, error);
}

static bool go_on(rehearsal *rehearsal, command command, gel_error *error)
{
    player *player = rehearsal->player;
    toggled_values toggled = player->toggled;
    relative_context now = {player->simulation, &player->view, player->speed, &toggled, player->def.arena};
    command.frame -= rehearsal->undone;
    command.duration = 0;
    command_make_absolute(&command, &now);
    script_add(&rehearsal->done, &command, NULL, 0);
    return perform(rehearsal, rehearsal->done.count - 1, error);
}

static bool go_back(rehearsal *rehearsal, const command *command, gel_error *error)
{
    script *done = &rehearsal->done;
    simulation *simulation = rehearsal->player->simulation;
    int64_t tick = command->frame - rehearsal->undone, frames = (int64_t)command->values[0].numbers[0];
    frames = frames < tick ? frames : tick;
    rehearsal->undone += frames;
    size_t before = done->count;
    while (frames && done->count && done->items[done->count - 1].command.frame >= tick - frames)
        done->count--;
    bool good = done->count == before || simulation_restore(simulation, rehearsal->start, error);
    for (size_t i = 0; good && done->count < before && i < done->count; i++)
        good = perform(rehearsal, i, error);
    return good;
}

/* How much of the schedule needs it. A saved performance has run once already, and only the run can tell what tears,
 * or what a knife meets. */
static size_t end_of_selections(const player *player)
{
    const script *schedule = &player->schedule;
    size_t end = player->next_scheduled;
    if (script_find(schedule, COMMAND_EXPECT_HASH))
        return end;
    const timed_command *tear = script_find(schedule, COMMAND_TEAR);
    for (size_t i = end; i < schedule->count; i++) {
        const command *each = &schedule->items[i].command;
        bool may_be_torn = tear && tear->command.frame < each->frame;
        if (each->id == COMMAND_QUIT || each->id == COMMAND_CUT || (may_be_torn && selects_what_tears_make(each)))
            break;
        end = selects(each) ? i + 1 : end;
    }
    return end;
}

bool rehearse(player *player, gel_error *error)
{
    size_t end = end_of_selections(player);
    if (end == player->next_scheduled)
        return true;
    rehearsal rehearsal = {.player = player, .start = simulation_save(player->simulation, error)};
    bool good = rehearsal.start != NULL;
    for (size_t i = player->next_scheduled; good && i < end; i++) {
        const timed_command *each = &player->schedule.items[i];
        if (each->command.id == COMMAND_REWIND)
            good = go_back(&rehearsal, &each->command, error);
        else if (selects(&each->command) || command_builds_a_body(&each->command) || each->command.id == COMMAND_CLEAR)
            good = go_on(&rehearsal, each->command, error) || timed_command_locate_error(each, error);
    }
    good = rehearsal.start && simulation_restore(player->simulation, rehearsal.start, good ? error : &(gel_error){0}) &&
           good;
    checkpoint_destroy(rehearsal.start);
    script_free(&rehearsal.done);
    return good;
}
