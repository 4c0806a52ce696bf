#include "control/player.h"

#include <stdlib.h>

bool player_create(player *player, const player_def *def, gel_error *error)
{
    *player = (struct player){.def = *def, .view = view_defaults(), .speed = 1, .frame = UNTIMED};
    player->simulation = simulation_create(def->context, def->profile, error);
    return player->simulation != NULL;
}

void player_destroy(player *player)
{
    history_destroy(player->history);
    simulation_destroy(player->simulation);
    script_free(&player->schedule);
    script_free(&player->journal);
    view_spans_free(&player->view_spans);
    *player = (struct player){0};
}

void player_schedule(player *player, const script *script, bool from_now)
{
    script_free(&player->schedule);
    player->next_scheduled = 0;
    for (size_t i = 0; i < script->count; i++) {
        timed_command each = script->items[i];
        if (from_now && each.command.frame != UNTIMED)
            each.command.frame += player->frame;
        script_add(&player->schedule, &each.command, each.origin, each.line);
    }
    script_sort(&player->schedule, 0);
}

void player_enqueue(player *player, const timed_command *added)
{
    script *schedule = &player->schedule;
    script_add(schedule, &added->command, added->origin, added->line);
    size_t first = schedule->count - 1;
    while (first > player->next_scheduled && schedule->items[first - 1].command.frame > added->command.frame)
        first--;
    script_sort(schedule, first);
}

bool player_take_due(player *player, timed_command *timed)
{
    const script *schedule = &player->schedule;
    if (player->next_scheduled == schedule->count ||
        schedule->items[player->next_scheduled].command.frame > player->frame)
        return false;
    *timed = schedule->items[player->next_scheduled++];
    return true;
}

/* Clamps the count to the frames available, so that a replay goes back by the same number. */
static bool rewind_frames(player *player, value *count, gel_error *error)
{
    uint64_t frames = (uint64_t)count->numbers[0],
             reach = player->history ? history_available_frames(player->history) : 0;
    frames = frames < reach ? frames : reach;
    count->numbers[0] = (double)frames;
    if (frames == 0)
        return true;
    if (!history_rewind(player->history, frames, error))
        return false;
    view_spans_rewind(&player->view_spans, (int64_t)frames, &player->view, &player->speed);
    return true;
}

static bool apply(player *player, command *command, gel_error *error)
{
    if (command->id == COMMAND_REWIND)
        return rewind_frames(player, &command->values[0], error);
    if (is_view_command(command)) {
        if (!view_can_take(&player->view, command, error))
            return false;
        view_spans_run(&player->view_spans, command, &player->view, &player->speed);
        return true;
    }
    if (!simulation_apply(player->simulation, command, error))
        return false;
    if (player->history)
        history_record_command(player->history, command);
    if (command->id == COMMAND_CLEAR) {
        camera_settings camera = player->view.camera;
        player->view = view_defaults();
        player->view.camera = camera;
        player->speed = 1;
        view_spans_stop(&player->view_spans, command->id);
    }
    return true;
}

static bool makes_a_new_scene(command_id id)
{
    return id == COMMAND_LOAD || id == COMMAND_CLEAR || id == COMMAND_SIZE || id == COMMAND_DROP ||
           id == COMMAND_CAMERA_FRAME || id == COMMAND_CAMERA_RESET;
}

/* A mouse moves the camera many times in a frame, and only the last counts. Beams add up. */
static void add_to_journal(player *player, command done)
{
    script *journal = &player->journal;
    const command *last = journal->count ? &journal->items[journal->count - 1].command : NULL;
    done.frame = player->frame;
    if (last && last->id == done.id && last->frame == done.frame && is_view_command(&done) && !done.duration &&
        !last->duration && done.id != COMMAND_BEAM)
        journal->count--;
    script_add(journal, &done, NULL, 0);
}

bool player_run(player *player, command *command, gel_error *error)
{
    relative_context now = {player->simulation, &player->view, player->speed, &player->toggled, player->def.arena};
    command_make_absolute(command, &now);
    if (!apply(player, command, error))
        return false;
    player->reframe = player->reframe || makes_a_new_scene(command->id);
    add_to_journal(player, *command);
    return true;
}

bool player_advance(player *player, gel_error *error)
{
    if (player->frame != UNTIMED) {
        if (!simulation_step(player->simulation, error))
            return false;
        view_spans_advance(&player->view_spans, &player->view, &player->speed);
        if (player->history)
            history_record_step(player->history);
    } else if (player->def.rewind_bytes) {
        player->history = history_create(player->simulation, player->def.rewind_bytes, error);
        if (!player->history)
            return false;
    }
    player->frame++;
    return true;
}

static void print_line(FILE *out, command line, const char *path)
{
    if (line.model)
        line.path = line.model->name;
    command_print(out, &line, path);
    fputc('\n', out);
}

char *player_replay(const player *player, const char *path)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = or_exit(open_memstream(&text, &size));
    script_print_heading(out);
    for (size_t i = 0; i < player->journal.count; i++)
        print_line(out, player->journal.items[i].command, path);
    command check = {.id = COMMAND_EXPECT_HASH, .frame = player->frame, .values = {{.form = VALUE_GIVEN}}};
    check.hash = gel_world_hash(player->simulation->world);
    print_line(out, check, path);
    print_line(out, (command){.id = COMMAND_QUIT, .frame = player->frame}, path);
    return or_exit(fclose(out) == 0 ? text : NULL);
}
