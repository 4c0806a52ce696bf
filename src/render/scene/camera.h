/* A camera and its projection. shot/follow.h moves it. Its state does not depend on the picture's size. */
#ifndef GELATIN_RENDER_SCENE_CAMERA_H
#define GELATIN_RENDER_SCENE_CAMERA_H

#include "control/view.h"

#define CAMERA_MIN_RADIUS 1e-4f

/* Carries the framing over the floor, along a smoothed path of the subject. */
typedef struct dolly {
    gel_vec3 position, speed, aim;
} dolly;

/* Plain data that may be copied. A zeroed one is new, and snaps to the first bounds that it is given. */
typedef struct camera {
    bool started;
    gel_box framed;
    gel_box speed;         /* of each side of `framed`, in metres a frame */
    float turntable_angle; /* degrees that the turntable has added to the yaw */
    float turntable_blend; /* goes from 0 to 1 in the turntable's first second */

    /* What a steady camera frames: the subject, and where it has been, up to an extent of `room`. */
    gel_box stage;
    gel_vec3 room;
    dolly dolly;

    /* After a reset: how far the subject may stick out of `framed`, and the frames left for it to fall back in. */
    float overhang;
    uint32_t patience;

    gel_box focus;       /* follows the subject's */
    float lens_point[2]; /* where on the unit disc of the lens the picture is taken from */
} camera;

/* Moves the framing and the focus toward another camera's. The turntable stays as it is. */
void camera_mix_framing(camera *camera, const struct camera *other, float weight);

/* The pinhole projection from one point of a camera's lens, for a picture of one size. */
typedef struct projection {
    int width, height;
    gel_vec3 eye, right, up, forward;
    float slope[2]; /* tangents of half the horizontal and vertical fields of view */
    float shift[2]; /* tangents by which the picture's centre lies right of `forward` and above it */
    gel_vec3 target;
    float radius;                      /* of the framed scene */
    float lens_radius, focus_distance; /* m */
} projection;

projection camera_projection(const camera *camera, const camera_settings *settings, int width, int height);

/* Pixels to a unit of width, so that lines and marks scale with the picture: 1 if its shorter side is 720. */
float projection_unit(const projection *projection);

/* From the eye through the picture's centre, one metre deep. */
gel_vec3 projection_axis(const projection *projection);

/* Pixels count from the top left corner, as a mouse's do. False for a point behind the eye. */
bool project_point(const projection *projection, gel_vec3 point, float pixel[2]);

/* The unit direction from the eye through a pixel. */
gel_vec3 pixel_ray(const projection *projection, float x, float y);

/* What the mouse does to the settings, which stay within their limits. Drags are in pixels, right and down. */
void camera_orbit(camera_settings *settings, const projection *projection, float dx, float dy);
void camera_pan(camera_settings *settings, const projection *projection, float dx, float dy);
void camera_zoom(camera_settings *settings, float wheel_steps);

#endif
