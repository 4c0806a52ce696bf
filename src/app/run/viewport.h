/* What a run looks like: its camera, its charts, and the scene to draw. The window and the outputs share it. */
#ifndef GELATIN_APP_RUN_VIEWPORT_H
#define GELATIN_APP_RUN_VIEWPORT_H

#include "app/run/camera_lookahead.h"
#include "app/run/graphics.h"
#include "app/run/scene_builder.h"

/* Set `player` and `graphics`, and zero the rest. */
typedef struct viewport {
    player *player;
    graphics graphics;
    int width, height; /* of recorded pictures, in pixels */
    camera camera, previous_camera;
    camera_lookahead *lookahead; /* or NULL */
    scene_builder builder;
    plots plots;
    double stage_seconds[GEL_STAGE_COUNT];
    double frame_rate; /* the window's; 0 if not known */
} viewport;

void viewport_free(viewport *viewport);

/* Moves the camera on by a frame, or snaps it to the scene if the scene is new. */
void viewport_update_camera(viewport *viewport);

/* Adds the present frame to the energy and stage charts. */
void viewport_update_charts(viewport *viewport);

/* A picture for the renderer, with the camera and HUD that it points to, so it must not be copied. */
typedef struct composed_picture {
    picture picture;
    camera camera;
    hud hud; /* holds only the charts; the caller adds the rest */
} composed_picture;

/* `fraction` interpolates from the previous frame (0) to the present one (1). */
bool viewport_compose(viewport *viewport, float fraction, composed_picture *composed, gel_error *error);

#endif
