/* Runs commands against a simulation and its view, frame by frame, and records them for rewind and replay.
 */
#ifndef GELATIN_CONTROL_PLAYER_H
#define GELATIN_CONTROL_PLAYER_H

#include "control/history.h"
#include "control/relative.h"
#include "control/script.h"
#include "control/view_spans.h"

typedef struct player_def {
    const gel_context *context;
    arena *arena;        /* for what the player's own commands point to */
    size_t rewind_bytes; /* 0 if nothing will rewind */
    bool profile;
} player_def;

typedef struct player {
    player_def def;
    simulation *simulation;
    history *history; /* NULL before frame 0 */
    view_settings view;
    double speed;
    view_spans view_spans;
    int64_t frame; /* UNTIMED before frame 0 */
    bool reframe;  /* the camera should jump to the scene; whoever moves it clears this */

    script schedule;
    size_t next_scheduled;
    script journal; /* every simulation and view command that has run, with its frame */

    toggled_values toggled;
} player;

bool player_create(player *player, const player_def *def, gel_error *error);
void player_destroy(player *player);

/* Replaces the scheduled commands. With `from_now`, their frames count from the present one. */
void player_schedule(player *player, const script *script, bool from_now);

/* Adds one command to the schedule. */
void player_enqueue(player *player, const timed_command *timed);

/* Takes the next scheduled command, if its frame has come. */
bool player_take_due(player *player, timed_command *timed);

/* Runs a simulation or view command whose files have been resolved. Relative words such as `toggle` and `next` are
 * first replaced, in `command`, by what they mean now. A span begins now, whatever its frame. */
bool player_run(player *player, command *command, gel_error *error);

/* The first call makes frame 0 from the scene that the untimed commands set up. Each later call steps the world. */
bool player_advance(player *player, gel_error *error);

/* The performance so far as a script, in a new string, for a file at this absolute path. */
char *player_replay(const player *player, const char *path);

#endif
