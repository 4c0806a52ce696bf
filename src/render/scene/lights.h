/* The lights. They turn with the camera's yaw, so their directions are in rig space: x is to the camera's right, y is
 * up, and z is toward the camera. A direction points at the light, and is of about unit length. Colours are in linear
 * light. */
#ifndef GELATIN_RENDER_SCENE_LIGHTS_H
#define GELATIN_RENDER_SCENE_LIGHTS_H

#include <gelatin/base.h>

#define SKY_SAMPLE_COUNT 4

typedef struct directional_light {
    gel_vec3 direction, color;
} directional_light;

/* A rectangular area light with rounded corners, which is seen only in reflections. */
typedef struct softbox {
    gel_vec3 direction, radiance;
    float half_width, half_height; /* sines of the angles from its centre to its edges */
    float softness;                /* multiplies the blur of its edge */
} softbox;

typedef struct light_rig {
    directional_light key;  /* casts the shadows */
    directional_light fill; /* the sky's light: it comes from all round, but most from this side */
    directional_light rim;
    gel_vec3 sky_samples[SKY_SAMPLE_COUNT]; /* for ambient occlusion, most important first */
    softbox main_softbox, side_softbox, top_softbox;
} light_rig;

/* With the main lamp where view_defaults has it. */
extern const light_rig default_lights;

/* Moves the key light, and the main softbox with it. Angles are in degrees, and a yaw of 0 is the camera's side. */
light_rig light_rig_make(float yaw, float pitch);

/* `right` is the camera's, which is always level. */
gel_vec3 rig_to_world(gel_vec3 direction, gel_vec3 right);

#endif
