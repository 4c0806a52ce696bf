/* Which maps of soft shadows a picture needs, where they lie, and what each drawable blocks. gl/cpu_shadows.h and
 * gl/card_shadows.h each make the maps from this.
 *
 * For a light, each point is projected along it to y = 0, so a texel is a place on the floor and its depths are
 * heights. */
#ifndef GELATIN_RENDER_SHADOWS_SHADOW_PLAN_H
#define GELATIN_RENDER_SHADOWS_SHADOW_PLAN_H

#include "render/scene/description.h"

/* The key light, then the sky's samples. */
#define LIGHT_COUNT (1 + SKY_SAMPLE_COUNT)

/* In texels. */
#define MAX_SHADOW_SIDE 224
#define SKY_SIDE 80

/* The floor has three shadows: the key light's, a tight one where things touch, and a wide faint one. Each takes its
 * fraction of the light, and fades out as its caster rises to its reach. Lengths are in sizes of a typical body. */
#define KEY_FRACTION 0.5f
#define KEY_REACH 4.0f
#define CONTACT_FRACTION 0.62f
#define CONTACT_REACH 0.14f
#define AMBIENT_FRACTION 0.45f
#define AMBIENT_REACH 1.3f

/* The key's penumbra widens by this much for each unit of its caster's height, up to a limit. */
#define PENUMBRA_SLOPE 0.085f
#define MAX_PENUMBRA 0.1f

/* That height is taken this far from the caster's bottom to its top. */
#define PENUMBRA_RISE 0.2f

/* The fraction of each side of the floor's map over which its shadows fade out. */
#define FLOOR_MAP_FADE 0.09f

/* How deep a caster counts as, for the two ambient shadows and for the tint that it gives to other bodies. */
#define AMBIENT_DEPTH 0.144f
#define TINT_DEPTH 0.54f

/* Four floats that are worked on at once. */
typedef float float4 __attribute__((vector_size(16)));

/* A rectangle of the floor, cut into texels. */
typedef struct texel_grid {
    int columns, rows;
    float x, z;  /* of its corner */
    float texel; /* metres */
} texel_grid;

/* At most `side` texels each way. Sizes and corners come in steps, so shadows do not crawl as the area changes. */
texel_grid texel_grid_over(gel_box area, int side);

/* The fraction of each colour that a drawable blocks, as a cubic in its depth, which is 0 to 1. Jelly and glass are
 * lenses: the rim of the shadow is dark, and the middle is a caustic, where the fraction is negative. */
typedef struct shadow_caster {
    float4 constant, linear, cubic;
    float depth_per_metre;
    float solid, jelly; /* 1 or 0; a solid one is opaque, and its shadow is at full strength */
    float strength;
} shadow_caster;

typedef struct shadow_light {
    gel_vec3 direction;
    texel_grid grid;
    float blur; /* in texels */
} shadow_light;

/* A zeroed one is empty. */
typedef struct shadow_plan {
    float size;             /* of a typical body, in metres */
    shadow_caster *casters; /* one for each drawable */

    bool has_floor;
    texel_grid floor;
    float key_blur, height_blur, contact_blur, ambient_blur; /* in its texels */

    /* Variance shadow maps, for the bodies. They hold heights from 0 at the bottom of `bounds` to 1 at its top. */
    gel_box bounds;
    shadow_light lights[LIGHT_COUNT];
    int light_count; /* 0 at low quality */
    bool needs_key;  /* else the first light's map is left as it was */
    bool needs_tint; /* the same for the key's light that gets through jelly */
} shadow_plan;

typedef struct shadow_request {
    bool every_map;   /* even those that the built-in shaders would not read */
    bool square_maps; /* the key's has as many rows as columns, and keeps its size from one picture to the next */
} shadow_request;

/* False if memory runs out. */
bool shadow_plan_update(shadow_plan *plan, const scene_description *scene, shadow_request request);
void shadow_plan_free(shadow_plan *plan);

/* The most texels that the floor's map has each way. */
int shadow_floor_side(quality quality);

#endif
