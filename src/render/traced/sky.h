/* All the light that comes from far away: a studio, a dark room, or a panorama. Directions are in the scene's space,
 * and colours in linear light. Irradiance is divided by π, so a white surface shows it as it is. */
#ifndef GELATIN_RENDER_TRACED_SKY_H
#define GELATIN_RENDER_TRACED_SKY_H

#include "render/scene/description.h"
#include "render/traced/effort.h"
#include "render/traced/surroundings.h"

#define SKY_PANELS 8

/* A softbox or a white card, with its axes. */
typedef struct sky_panel {
    softbox box;
    gel_vec3 across, up;
} sky_panel;

typedef struct sky {
    const surroundings *surroundings; /* NULL in the studio and the dark room */
    gel_vec3 right;                   /* the rig's x axis, or the panorama's */
    gel_vec3 forward;                 /* the camera's */
    gel_vec3 walls;                   /* the radiance of the room ahead of the camera */
    float ambient;                    /* 1 in the studio; it scales whatever stands in for light that is not followed */
    sky_panel panels[SKY_PANELS];

    directional_light key;
    float key_radius; /* radians */
    gel_vec3 key_rays[MAX_KEY_RAYS];
    directional_light rays[MAX_SKY_RAYS]; /* all but the key, as diffuse surfaces get it: each ray's irradiance */
    uint32_t key_ray_count, ray_count;
    gel_vec3 mean;     /* radiance, as SIGHT_THROUGH has it */
    gel_vec3 on_floor; /* the irradiance of an open floor */
} sky;

void sky_make(sky *sky, const scene_description *scene, const view_settings *view, const surroundings *surroundings,
              const trace_effort *effort);

/* What a ray has done on its way from the eye to the sky. */
typedef enum sky_sight {
    SIGHT_GLOSS,   /* one reflection, to which sky_lamps is added */
    SIGHT_MIRROR,  /* a metal, which shows its shape only against light and dark */
    SIGHT_THROUGH, /* anything else: the lamps are faint and soft, or they would be noise */
} sky_sight;

/* `blur` is the angle over which edges fade. */
gel_vec3 sky_radiance(const sky *sky, gel_vec3 direction, sky_sight sight, float blur);

/* A clear body in an evenly white room has no shape, so a photographer puts black flags beside it, out of the picture.
 * This is the fraction of the floor's light that they leave in a direction. */
float sky_flagging(const sky *sky, gel_vec3 direction);

/* The softboxes, or a panorama's brightest parts. */
gel_vec3 sky_lamps(const sky *sky, gel_vec3 direction, float blur);

#endif
