/* How each material, and each thing that is not a body, is shaded. */
#ifndef GELATIN_RENDER_SCENE_SHADING_PARAMS_H
#define GELATIN_RENDER_SCENE_SHADING_PARAMS_H

#include <gelatin/world.h>

#define JELLY_REFRACTIVE_INDEX 1.33f

typedef enum shading_feature {
    FEATURE_JELLY = 1 << 0, /* refracts, and absorbs light along the way */
    FEATURE_CLEARCOAT = 1 << 1,
    FEATURE_GRAIN = 1 << 2,      /* bumps that move with the surface */
    FEATURE_WEAVE = 1 << 3,      /* a gingham check, and a paler back */
    FEATURE_GHOST = 1 << 4,      /* more opaque at grazing angles */
    FEATURE_FLOOR_CLIP = 1 << 5, /* what lies under the floor is cut off */
    FEATURE_SECTORS = 1 << 6     /* two tones alternate round the mesh's z axis, so that it can be seen to turn */
} shading_feature;
#define SHADING_FEATURE_COUNT 7

typedef struct shading_params {
    uint32_t features; /* shading_feature bits */
    float roughness;
    float specular, clearcoat, sheen; /* strengths */
    float wrap;                       /* how far diffuse light wraps round past the terminator */
    float transmission;               /* the fraction of light let through a thin wall */
} shading_params;

/* All that drawing knows of a material. */
typedef struct material_style {
    shading_params shading;
    bool two_sided; /* even a closed body can fold or turn inside out, and show its back faces */
} material_style;

const material_style *material_style_of(gel_material material);

/* For obstacles, round ones that turn, the plate of a squash, a body coloured by a field, and one that is seen through
 * to its core or contacts. */
extern const shading_params obstacle_shading, roller_shading, plate_shading, field_shading, ghost_shading;

/* Applies the gloss that the finish states, if any: Ks sets the highlight's strength, and Ns its width. */
shading_params shading_with_finish(const shading_params *base, const gel_finish *finish);

#endif
