#include "render/scene/shading_params.h"

#include "base/vector.h"

/* The Ks that most exporters write by default, which stands for a highlight of strength 1. */
#define DEFAULT_SPECULAR 0.5f

/* A narrower highlight falls between pixels, and sparkles. */
#define MIN_ROUGHNESS 0.07f

/* Features; roughness, specular, clearcoat and sheen; wrap and transmission. */
static const shading_params finishes[FINISH_COUNT] = {
    [FINISH_JELLY] = {FEATURE_JELLY, 0, 0, 1, 0, 0, 1},
    [FINISH_GLASS] = {FEATURE_JELLY | FEATURE_GLASS, 0, 0, 1, 0, 0, 1},
    [FINISH_RUBBER] = {0, 0.26f, 1.0f, 0, 0.3f, 0.25f, 0.12f},
    [FINISH_CLAY] = {FEATURE_GRAIN, 0.55f, 0.55f, 0, 0.12f, 0.12f, 0},
    [FINISH_PLASTIC] = {FEATURE_CLEARCOAT, 0.16f, 0.3f, 0.9f, 0, 0.1f, 0},
    [FINISH_FOIL] = {FEATURE_FOIL, 0.02f, 1, 0, 0, 0, 0},
    [FINISH_SILK] = {FEATURE_SILK, 0.19f, 1.15f, 0, 0.6f, 0.25f, 0.3f},
    [FINISH_COTTON] = {FEATURE_THREADS, 0.9f, 0.05f, 0, 0.3f, 0.35f, 0.2f},
};
static const shading_params satin_plastic = {FEATURE_CLEARCOAT, 0.34f, 0.8f, 0.22f, 0.1f, 0.2f, 0.1f};
static const shading_params latex = {FEATURE_CLEARCOAT, 0.2f, 0.25f, 0.85f, 0, 0.7f, 0.75f};
static const shading_params gingham = {FEATURE_WEAVE, 0.8f, 0.15f, 0, 0.35f, 0.25f, 0.3f};

static const struct material_style {
    const shading_params *shading;
    bool two_sided;
} styles[GEL_MATERIAL_COUNT] = {
    [GEL_MATERIAL_CLASSIC] = {&satin_plastic, true},
    [GEL_MATERIAL_JELLY] = {&finishes[FINISH_JELLY], false},
    [GEL_MATERIAL_RUBBER] = {&finishes[FINISH_RUBBER], false},
    [GEL_MATERIAL_CLAY] = {&finishes[FINISH_CLAY], false},
    [GEL_MATERIAL_BALLOON] = {&latex, false},
    [GEL_MATERIAL_CLOTH] = {&gingham, true},
};

const shading_params obstacle_shading = {FEATURE_FLOOR_CLIP, 0.3f, 0.6f, 0, 0.08f, 0.3f, 0.1f};
const shading_params roller_shading = {FEATURE_FLOOR_CLIP | FEATURE_SECTORS, 0.3f, 0.6f, 0, 0.08f, 0.3f, 0.1f};
const shading_params plate_shading = {FEATURE_CLEARCOAT | FEATURE_GHOST, 0.3f, 1, 0.8f, 0.1f, 0.2f, 0};
const shading_params field_shading = {0, 0.5f, 0.3f, 0, 0, 0.9f, 0.2f};
const shading_params ghost_shading = {FEATURE_GHOST, 0.3f, 1, 0, 0, 0.6f, 0.3f};

const shading_params *body_shading(gel_material material, surface_finish finish)
{
    return finish == FINISH_AUTO ? styles[material].shading : &finishes[finish];
}

bool material_is_two_sided(gel_material material)
{
    return styles[material].two_sided;
}

shading_params shading_with_finish(const shading_params *base, const gel_finish *finish)
{
    shading_params shading = *base;
    float strength = max_f(finish->specular.x, max_f(finish->specular.y, finish->specular.z)) / DEFAULT_SPECULAR;
    /* A finish holds 0 for what its file leaves out. */
    if (shading.features & (FEATURE_JELLY | FEATURE_GHOST) || (strength <= 0 && finish->shininess <= 0))
        return shading;
    shading.specular = clamp(strength, 0, 1 / DEFAULT_SPECULAR);
    shading.clearcoat *= min_f(shading.specular, 1);
    /* The microfacet roughness that matches a Phong exponent. */
    if (finish->shininess > 0)
        shading.roughness = max_f(sqrtf(2 / (finish->shininess + 2)), MIN_ROUGHNESS);
    return shading;
}
