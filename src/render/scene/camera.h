/* A camera that frames the scene by itself. Its state does not depend on the picture's size. */
#ifndef GELATIN_RENDER_SCENE_CAMERA_H
#define GELATIN_RENDER_SCENE_CAMERA_H

#include "control/view.h"

/* How many frames of the future camera_advance can use. */
#define CAMERA_LOOK_AHEAD 120

/* A steady camera frames no more than this many times the size of its subject. */
#define CAMERA_MAX_GROWTH 3.0f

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

    /* After a reset: how far the subject may stick out of `framed`, and the frames left for it to fall back in. */
    float overhang;
    uint32_t patience;

    gel_box focus;       /* follows the subject's */
    float lens_point[2]; /* where on the unit disc of the lens the picture is taken from */
} camera;

typedef struct camera_subject {
    gel_box bounds;       /* of the bodies in this frame, which always stay in sight */
    const gel_box *ahead; /* those of the next frames, nearest first, if they are known */
    uint32_t ahead_count;
    bool floor;
    bool grabbed;    /* a body is grabbed, so the camera moves only to keep it in sight */
    gel_box scenery; /* added to the sides of `bounds`, for what else should be seen */
    float margin;    /* metres to show on every side of the bodies */
    gel_box focus;

    /* With 0 the camera closes in on the subject whenever it can. Otherwise it is steady: it keeps its opening view,
     * with room in it for the bodies to grow by this factor, and moves only if they leave that. */
    float growth;
} camera_subject;

/* Jumps to the subject: at the start, after `load`, and to frame the scene. */
void camera_snap(camera *camera, const camera_subject *subject);

/* For bodies that have jumped back to their start. If they are mostly in view the camera holds still, and gives them
 * time to fall into it. False if they are not, and it should be snapped. */
bool camera_hold(camera *camera, gel_box bounds);

/* Call once for each simulated frame, drawn or not. The same calls give the same bits. */
void camera_advance(camera *camera, const camera_settings *settings, const camera_subject *subject);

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
