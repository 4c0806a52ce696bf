#include "control/history.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define KEYFRAME_INTERVAL 15 /* frames */
#define MAX_KEYFRAMES 256

/* Snapshots share their bodies' topology. One that keeps an outdated topology alive is charged this estimate for it. */
#define TOPOLOGY_BYTES_PER_PARTICLE 400

typedef struct keyframe {
    uint64_t tick;
    checkpoint *state;
    size_t bytes, topology_bytes;
    uint64_t topology; /* differs when a body's mesh does */
} keyframe;

struct history {
    simulation *simulation;
    size_t budget;
    uint64_t tick;    /* frames stepped, less those undone */
    uint64_t horizon; /* the earliest tick that can be reached */
    keyframe keyframes[MAX_KEYFRAMES + 1];
    size_t keyframe_count;
    command *commands; /* each with its tick as its frame */
    size_t command_count;
};

static bool add_keyframe(history *history, gel_error *error)
{
    simulation *simulation = history->simulation;
    keyframe made = {.tick = history->tick, .state = simulation_save(simulation, error)};
    if (!made.state)
        return false;
    made.bytes = checkpoint_size(made.state);
    for (uint32_t i = 0; i < simulation->bodies.count; i++) {
        const gel_body_view *view = gel_body_look(simulation->world, simulation->bodies.entries[i].body, 0);
        made.topology = made.topology * 1000003 + view->revision;
        made.topology_bytes += (size_t)view->mesh->particle_count * TOPOLOGY_BYTES_PER_PARTICLE;
    }
    history->keyframes[history->keyframe_count++] = made;
    return true;
}

static void drop_keyframe(history *history, size_t index)
{
    keyframe *dropped = &history->keyframes[index];
    checkpoint_destroy(dropped->state);
    memmove(dropped, dropped + 1, (--history->keyframe_count - index) * sizeof *dropped);
}

history *history_create(simulation *simulation, size_t budget, gel_error *error)
{
    history *made = or_exit(calloc(1, sizeof *made));
    made->simulation = simulation;
    made->budget = budget;
    if (add_keyframe(made, error))
        return made;
    free(made);
    return NULL;
}

void history_destroy(history *history)
{
    if (!history)
        return;
    while (history->keyframe_count)
        drop_keyframe(history, history->keyframe_count - 1);
    free(history->commands);
    free(history);
}

size_t history_bytes(const history *history)
{
    size_t bytes = 0;
    for (size_t i = 0; i < history->keyframe_count; i++) {
        const keyframe *each = &history->keyframes[i];
        bool outdated = i + 1 < history->keyframe_count && each[1].topology != each->topology;
        bytes += each->bytes + (outdated ? each->topology_bytes : 0);
    }
    return bytes;
}

void history_record_command(history *history, const command *command)
{
    history->commands = array_grow(history->commands, history->command_count, sizeof *history->commands);
    history->commands[history->command_count] = *command;
    history->commands[history->command_count++].frame = (int64_t)history->tick;
}

/* How many of the recorded commands came before this tick. */
static size_t commands_before(const history *history, uint64_t tick)
{
    size_t count = history->command_count;
    while (count && (uint64_t)history->commands[count - 1].frame >= tick)
        count--;
    return count;
}

static void drop_before_horizon(history *history)
{
    while (history->keyframe_count > 1 && history->keyframes[1].tick <= history->horizon)
        drop_keyframe(history, 0);
    size_t stale = commands_before(history, history->keyframes[0].tick);
    history->command_count -= stale;
    if (stale)
        memmove(history->commands, history->commands + stale, history->command_count * sizeof *history->commands);
}

/* The keyframe whose loss leaves the smallest gap for its age, so that gaps widen evenly into the past. */
static size_t least_needed(const history *history)
{
    size_t best = 1;
    double min_need = INFINITY;
    for (size_t i = 1; i + 1 < history->keyframe_count; i++) {
        const keyframe *each = &history->keyframes[i];
        double need = (double)(each[1].tick - each[-1].tick) / (double)(history->tick - each->tick);
        if (need < min_need) {
            min_need = need;
            best = i;
        }
    }
    return best;
}

void history_record_step(history *history)
{
    history->tick++;
    if (history->tick > history->horizon + HISTORY_FRAMES)
        history->horizon = history->tick - HISTORY_FRAMES;
    gel_error ignored; /* if memory runs out, the gap to the next keyframe is just wider */
    if (history->tick % KEYFRAME_INTERVAL != 0 || !add_keyframe(history, &ignored))
        return;
    drop_before_horizon(history);
    while (history->keyframe_count > MAX_KEYFRAMES ||
           (history->keyframe_count > 2 && history_bytes(history) > history->budget))
        drop_keyframe(history, least_needed(history));
}

uint64_t history_available_frames(const history *history)
{
    return history->tick - history->horizon;
}

bool history_rewind(history *history, uint64_t frames, gel_error *error)
{
    uint64_t target = history->tick - frames;
    size_t kept = history->keyframe_count;
    while (history->keyframes[kept - 1].tick > target)
        kept--;
    if (!simulation_restore(history->simulation, history->keyframes[kept - 1].state, error))
        return false;
    while (history->keyframe_count > kept)
        drop_keyframe(history, history->keyframe_count - 1);
    history->tick = history->keyframes[kept - 1].tick;
    history->command_count = commands_before(history, target);
    for (size_t next = commands_before(history, history->tick); history->tick < target;) {
        for (; next < history->command_count && (uint64_t)history->commands[next].frame == history->tick; next++)
            if (!simulation_apply(history->simulation, &history->commands[next], error))
                return false;
        if (!simulation_step(history->simulation, error))
            return false;
        size_t remaining = history->command_count - next;
        history_record_step(history); /* may drop the oldest commands */
        next = history->command_count - remaining;
    }
    return true;
}
