/* How each material and finish, and each thing that is not a body, is shaded. */
#ifndef GELATIN_RENDER_SCENE_SHADING_PARAMS_H
#define GELATIN_RENDER_SCENE_SHADING_PARAMS_H

#include "control/view.h"

#define SILK_ANISOTROPY 3.2f /* its roughness across the threads, over that along them */

typedef enum shading_feature {
    FEATURE_JELLY = 1 << 0, /* refracts, and absorbs light along the way */
    FEATURE_CLEARCOAT = 1 << 1,
    FEATURE_GRAIN = 1 << 2,      /* bumps that move with the surface */
    FEATURE_WEAVE = 1 << 3,      /* a gingham check, and a paler back */
    FEATURE_GHOST = 1 << 4,      /* more opaque at grazing angles */
    FEATURE_FLOOR_CLIP = 1 << 5, /* what lies under the floor is cut off */
    FEATURE_SECTORS = 1 << 6,    /* two tones alternate round the mesh's z axis, so that it can be seen to turn */
    FEATURE_GLASS = 1 << 7,      /* with FEATURE_JELLY: it scatters no light, and refracts more */
    FEATURE_FOIL = 1 << 8,       /* a metal whose colour is its reflectance, pleated along a seam */
    FEATURE_SILK = 1 << 9,       /* a dyed, anisotropic highlight, about the mesh's tangents */
    FEATURE_THREADS = 1 << 10    /* a plain weave along the mesh's axes */
} shading_feature;
#define SHADING_FEATURE_COUNT 11

typedef struct shading_params {
    uint32_t features; /* shading_feature bits */
    float roughness;
    float specular, clearcoat, sheen; /* strengths */
    float wrap;                       /* how far diffuse light wraps round past the terminator */
    float transmission;               /* the fraction of light let through a thin wall */
} shading_params;

/* That of the finish, or with FINISH_AUTO that of the material. */
const shading_params *body_shading(gel_material material, surface_finish finish);

/* Even a closed body of it can fold or turn inside out, and show its back faces. */
bool material_is_two_sided(gel_material material);

/* For obstacles, round ones that turn, the plate of a squash, a body coloured by a field, and one that is seen through
 * to its core or contacts. */
extern const shading_params obstacle_shading, roller_shading, plate_shading, field_shading, ghost_shading;

/* Applies the gloss that an MTL material states, if any: Ks sets the highlight's strength, and Ns its width. */
shading_params shading_with_finish(const shading_params *base, const gel_finish *finish);

#endif
