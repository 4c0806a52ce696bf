#include "app/run/camera_lookahead.h"

#include <stdlib.h>

#include "app/run/scene_builder.h"
#include "app/run/signals.h"

#define RING_SIZE (CAMERA_LOOK_AHEAD + 1)

typedef struct future_frame {
    gel_box bounds;
    bool cut; /* the camera or the bodies jump at this frame */
} future_frame;

struct camera_lookahead {
    player player;
    scene_builder builder;
    int64_t last_frame;
    future_frame frames[RING_SIZE]; /* a ring buffer, indexed by frame */
    gel_box ahead[CAMERA_LOOK_AHEAD];
};

camera_lookahead *camera_lookahead_create(const player_def *def, const script *plan, int64_t last_frame,
                                          gel_error *error)
{
    camera_lookahead *made = or_exit(calloc(1, sizeof *made));
    made->last_frame = last_frame;
    if (!player_create(&made->player, def, error)) {
        free(made);
        return NULL;
    }
    player_schedule(&made->player, plan, false);
    return made;
}

void camera_lookahead_destroy(camera_lookahead *lookahead)
{
    if (!lookahead)
        return;
    player_destroy(&lookahead->player);
    scene_builder_free(&lookahead->builder);
    free(lookahead);
}

/* The run itself reports a failure when it gets there. */
static bool advance(camera_lookahead *lookahead)
{
    player *player = &lookahead->player;
    gel_error ignored;
    bool reset = false;
    for (timed_command due; player_take_due(player, &due); reset = reset || due.command.id == COMMAND_RESET)
        if (command_table[due.command.id].kind != KIND_APP && !player_run(player, &due.command, &ignored))
            return false;
    if (!player_advance(player, &ignored))
        return false;
    const scene *scene = scene_build_geometry(&lookahead->builder, player->simulation, 0, &ignored);
    if (!scene)
        return false;
    lookahead->frames[player->frame % RING_SIZE] = (future_frame){scene_body_bounds(scene), player->reframe || reset};
    player->reframe = false;
    return true;
}

const gel_box *camera_lookahead_predict(camera_lookahead *lookahead, int64_t frame, uint32_t *count)
{
    *count = 0;
    for (int64_t next = frame + 1; next <= frame + CAMERA_LOOK_AHEAD; next++) {
        while (lookahead->player.frame < next && next <= lookahead->last_frame)
            if (signal_caught() || !advance(lookahead))
                lookahead->last_frame = next - 1;
        if (next > lookahead->last_frame || lookahead->frames[next % RING_SIZE].cut)
            break;
        lookahead->ahead[(*count)++] = lookahead->frames[next % RING_SIZE].bounds;
    }
    return lookahead->ahead;
}
