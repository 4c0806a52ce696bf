/* What a run looks like: its camera, its charts, and the scene to draw. The window and the outputs share it. */
#ifndef GELATIN_APP_RUN_VIEWPORT_H
#define GELATIN_APP_RUN_VIEWPORT_H

#include "app/run/camera_lookahead.h"
#include "app/run/graphics.h"
#include "app/run/scene_builder.h"
#include "render/shot/framing.h"
#include "render/shot/snapshot.h"
#include "render/shot/tracks.h"

/* Set `player` and `graphics`, and zero the rest. */
typedef struct viewport {
    player *player;
    graphics graphics;
    int width, height; /* of recorded pictures, in pixels */
    camera camera;
    float growth;                /* as for camera_subject */
    bool dragging;               /* the mouse is moving a collider or pins, so the camera acts as for a grab */
    camera_lookahead *lookahead; /* or NULL */
    obstacle_log obstacles;
    scene_builder builder;
    snapshot previous; /* as the last step began, if `has_previous` */
    bool has_previous;
    snapshot sample; /* the last picture that fell between two frames */
    plots plots;
    track_list tracks; /* kept in every view, so that `view verlet` has a past even while paused */
    double stage_seconds[GEL_STAGE_COUNT];
    double frame_rate; /* the window's; 0 if not known */
} viewport;

void viewport_free(viewport *viewport);

/* Call before each step. With `keep`, pictures can then be taken from within it. */
bool viewport_begin_step(viewport *viewport, bool keep, gel_error *error);

/* Call after each simulation or view command. */
void viewport_on_command(viewport *viewport, const command *command);

/* Moves the camera on by a frame, or snaps it to the scene if the scene is new. */
void viewport_update_camera(viewport *viewport);

/* Adds the present frame to the tracks, and to the energy and stage charts. */
void viewport_update_charts(viewport *viewport);

/* The present frame, with no HUD. It lasts until the next call, or until the simulation changes. */
bool viewport_picture(viewport *viewport, picture *present, gel_error *error);

/* The picture as the last step began; NULL if it was not kept, or if a command has changed the scene since. */
const picture *viewport_previous(const viewport *viewport);

/* A HUD that holds only the charts. */
hud viewport_hud(const viewport *viewport);

/* A picture for a window, with the HUD that it points to, so it must not be copied. */
typedef struct composed_picture {
    picture picture;
    hud hud; /* holds only the charts; the caller adds the rest */
} composed_picture;

/* `fraction` interpolates from the previous frame (0) to the present one (1). */
bool viewport_compose(viewport *viewport, float fraction, composed_picture *composed, gel_error *error);

#endif
