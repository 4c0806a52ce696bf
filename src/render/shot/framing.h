/* Chooses what in a scene the camera should frame. */
#ifndef GELATIN_RENDER_SHOT_FRAMING_H
#define GELATIN_RENDER_SHOT_FRAMING_H

#include "render/scene/scene.h"
#include "render/shot/follow.h"

/* Remembers which obstacles move. A zeroed one is empty. */
typedef struct obstacle_log {
    struct logged_obstacle {
        gel_obstacle obstacle;
        gel_transform transform; /* when it was first seen */
        bool moves;
    } * items;
    size_t count;
} obstacle_log;

/* Notes those of the scene that have moved since they were first seen. */
void obstacle_log_add(obstacle_log *log, const scene *scene);

/* Notes that one is going to move. */
void obstacle_log_mark(obstacle_log *log, const gel_obstacle_view *obstacle);
void obstacle_log_free(obstacle_log *log);

/* The bodies, with the visible obstacles as scenery. Of those that move, only the part that works on the bodies is
 * framed, wherever they go. The look-ahead and the room are left empty. */
camera_subject framing_subject(const scene *scene, const obstacle_log *log);

#endif
