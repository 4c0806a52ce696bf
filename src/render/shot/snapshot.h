/* A copy of all that a picture shows, which outlasts the world's views and may be edited. */
#ifndef GELATIN_RENDER_SHOT_SNAPSHOT_H
#define GELATIN_RENDER_SHOT_SNAPSHOT_H

#include "render/scene/picture.h"
#include "util/memory.h"

/* A zeroed one is empty. It points into itself, so it must not be moved. */
typedef struct snapshot {
    picture picture; /* of the fields below; the HUD is still borrowed */
    scene scene;
    view_settings view;
    camera camera;
    scene_body *bodies;           /* the scene's; their arrays are the snapshot's own */
    gel_obstacle_view *obstacles; /* likewise */
    buffer storage;
} snapshot;

/* `source` must not be the snapshot's own picture. */
bool snapshot_take(snapshot *snapshot, const picture *source, gel_error *error);
void snapshot_free(snapshot *snapshot);

/* Whether the two scenes have a body, or an obstacle, at this index that can take the other's pose. */
bool scenes_share_body(const scene *a, const scene *b, uint32_t index);
bool scenes_share_obstacle(const scene *a, const scene *b, uint32_t index);

/* Whether every body has such a match. */
bool scenes_share_bodies(const scene *a, const scene *b);

/* Whether the two differ in nothing but poses and the camera. */
bool pictures_look_alike(const picture *a, const picture *b);

/* Whether they do not differ in those either. */
bool pictures_are_equal(const picture *a, const picture *b);

/* Whether, as recorded with no HUD, the two are sure to have the same pixels. */
bool pictures_record_alike(const picture *a, const picture *b);

#endif
