#include "app/camera_lookahead.h"

#include <stdlib.h>

#include "app/scene_builder.h"
#include "app/signals.h"

#define KEPT (CAMERA_LOOK_AHEAD + 1)

typedef struct sighting {
    gel_box bounds;
    bool cut; /* the camera jumps at this frame */
} sighting;

struct scout {
    player player;
    staging staging;
    int64_t last_frame;
    sighting seen[KEPT]; /* a ring, by frame */
    gel_box ahead[CAMERA_LOOK_AHEAD];
};

scout *scout_create(const player_def *def, const script *plan, int64_t last_frame, gel_error *error)
{
    scout *made = or_exit(calloc(1, sizeof *made));
    made->last_frame = last_frame;
    if (!player_create(&made->player, def, error)) {
        free(made);
        return NULL;
    }
    player_schedule(&made->player, plan, false);
    return made;
}

void scout_destroy(scout *scout)
{
    if (!scout)
        return;
    player_destroy(&scout->player);
    staging_free(&scout->staging);
    free(scout);
}

/* The run itself reports a failure when it gets there. */
static bool advance(scout *scout)
{
    player *player = &scout->player;
    gel_error ignored;
    for (cue due; player_due(player, &due);)
        if (command_table[due.command.id].kind != KIND_APP && !player_run(player, &due.command, &ignored))
            return false;
    if (!player_advance(player, &ignored))
        return false;
    const scene *scene = staging_outline(&scout->staging, player->simulation, 0, &ignored);
    if (scene)
        scout->seen[player->frame % KEPT] = (sighting){scene_bounds(scene), player->reframe};
    player->reframe = false;
    return scene != NULL;
}

void scout_look(scout *scout, int64_t frame, camera_subject *subject)
{
    subject->ahead = scout->ahead;
    subject->ahead_count = 0;
    for (int64_t next = frame + 1; next <= frame + CAMERA_LOOK_AHEAD; next++) {
        while (scout->player.frame < next && next <= scout->last_frame)
            if (signal_caught() || !advance(scout))
                scout->last_frame = next - 1;
        if (next > scout->last_frame || scout->seen[next % KEPT].cut)
            return;
        scout->ahead[subject->ahead_count++] = scout->seen[next % KEPT].bounds;
    }
}
