/* A camera that frames the scene by itself. Its state does not depend on the picture's size. */
#ifndef GELATIN_RENDER_SCENE_CAMERA_H
#define GELATIN_RENDER_SCENE_CAMERA_H

#include "control/view.h"

/* How many frames of the future camera_advance can use. */
#define CAMERA_LOOK_AHEAD 120

/* Plain data that may be copied. A zeroed one is new, and snaps to the first bounds that it is given. */
typedef struct camera {
    bool started;
    gel_box framed;
    gel_box speed;         /* of each side of `framed`, in metres a frame */
    float turntable_angle; /* degrees that the turntable has added to the yaw */
    float turntable_blend; /* goes from 0 to 1 in the turntable's first second */
} camera;

typedef struct camera_subject {
    gel_box bounds;       /* scene_bounds of this frame */
    const gel_box *ahead; /* those of the next frames, nearest first, if they are known */
    uint32_t ahead_count;
    bool floor;
    bool grabbed; /* a body is grabbed, so the camera moves only to keep it in sight */
} camera_subject;

/* Jumps to the subject: at the start, after `load`, and to frame the scene. With no look-ahead the subject is at the
 * picture's centre. */
void camera_snap(camera *camera, const camera_subject *subject);

/* Call once for each simulated frame, drawn or not. The same calls give the same bits. */
void camera_advance(camera *camera, const camera_settings *settings, const camera_subject *subject);

/* For a picture that falls between two frames. */
camera camera_mix(const camera *from, const camera *to, float fraction);

/* The pinhole projection of a camera for a picture of one size. */
typedef struct projection {
    int width, height;
    gel_vec3 eye, right, up, forward;
    float slope[2]; /* tangents of half the horizontal and vertical fields of view */
    gel_vec3 target;
    float radius; /* of the framed scene */
} projection;

projection camera_projection(const camera *camera, const camera_settings *settings, int width, int height);

/* Pixels count from the top left corner, as a mouse's do. False for a point behind the eye. */
bool project_point(const projection *projection, gel_vec3 point, float pixel[2]);

/* The unit direction from the eye through a pixel. */
gel_vec3 pixel_ray(const projection *projection, float x, float y);

/* What the mouse does to the settings, which stay within their limits. Drags are in pixels, right and down. */
void camera_orbit(camera_settings *settings, const projection *projection, float dx, float dy);
void camera_pan(camera_settings *settings, const projection *projection, float dx, float dy);
void camera_zoom(camera_settings *settings, float wheel_steps);

#endif
