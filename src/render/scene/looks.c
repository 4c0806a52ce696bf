#include "render/scene/looks.h"

#include "base/vector.h"
#include "render/gl/programs.h"

/* The Ks that most exporters write by default, which stands for a highlight of strength 1. */
#define USUAL_SPECULAR 0.5f

/* A narrower highlight falls between pixels, and sparkles. */
#define MIN_ROUGHNESS 0.07f

/* Features; roughness, highlight, coat and sheen; wrap and passing; colour. */
static const look materials[GEL_MATERIAL_COUNT] = {
    [GEL_MATERIAL_CLASSIC] = {FEATURE_COAT, 0.34f, 0.8f, 0.22f, 0.1f, 0.2f, 0.1f, {0.56f, 0.42f, 0.92f}},
    [GEL_MATERIAL_JELLY] = {FEATURE_JELLY, 0, 0, 1, 0, 0, 1, {0.97f, 0.12f, 0.16f}},
    [GEL_MATERIAL_RUBBER] = {0, 0.26f, 1.0f, 0, 0.3f, 0.25f, 0.12f, {0.98f, 0.73f, 0.08f}},
    [GEL_MATERIAL_CLAY] = {FEATURE_GRAIN, 0.55f, 0.55f, 0, 0.12f, 0.12f, 0, {0.78f, 0.43f, 0.3f}},
    [GEL_MATERIAL_BALLOON] = {FEATURE_COAT, 0.2f, 0.25f, 0.85f, 0, 0.7f, 0.75f, {0.04f, 0.62f, 0.93f}},
    [GEL_MATERIAL_CLOTH] = {FEATURE_WEAVE, 0.8f, 0.15f, 0, 0.35f, 0.25f, 0.3f, {0.1f, 0.42f, 0.62f}},
};

const look look_scenery = {FEATURE_SCENERY, 0.3f, 0.6f, 0, 0.08f, 0.3f, 0.1f, {0.89f, 0.89f, 0.91f}};
const look look_plate = {FEATURE_COAT | FEATURE_GHOST, 0.3f, 1, 0.8f, 0.1f, 0.2f, 0, {0.55f, 0.72f, 0.8f}};
const look look_field = {0, 0.5f, 0.3f, 0, 0, 0.9f, 0.2f, {1, 1, 1}};
const look look_ghost = {FEATURE_GHOST, 0.3f, 1, 0, 0, 0.6f, 0.3f, {1, 1, 1}};

const look *look_of(gel_material material)
{
    return &materials[material >= 0 && material < GEL_MATERIAL_COUNT ? material : GEL_MATERIAL_JELLY];
}

look look_with_gloss(const look *base, const gel_finish *finish)
{
    look look = *base;
    float strength = max_f(finish->specular.x, max_f(finish->specular.y, finish->specular.z)) / USUAL_SPECULAR;
    /* A finish holds 0 for what its file leaves out. */
    if (look.features & (FEATURE_JELLY | FEATURE_GHOST) || (strength <= 0 && finish->shininess <= 0))
        return look;
    look.highlight = clamp(strength, 0, 1 / USUAL_SPECULAR);
    look.coat *= min_f(look.highlight, 1);
    /* The microfacet roughness that matches a Phong exponent. */
    if (finish->shininess > 0)
        look.roughness = max_f(sqrtf(2 / (finish->shininess + 2)), MIN_ROUGHNESS);
    return look;
}

gel_vec3 look_color(const look *look, uint32_t body_index)
{
    static const gel_vec3 palette[] = {{0.45f, 0.85f, 0.12f}, {0.99f, 0.55f, 0.06f}, {0.14f, 0.6f, 0.97f},
                                       {1, 0.77f, 0.04f},     {0.66f, 0.2f, 0.9f},   {0.1f, 0.83f, 0.68f},
                                       {0.98f, 0.3f, 0.56f}};
    uint32_t turn = body_index % (sizeof palette / sizeof *palette + 1);
    return turn ? palette[turn - 1] : look->color;
}

static float channel_to_linear(float value)
{
    return value < 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

gel_vec3 srgb_to_linear(gel_vec3 color)
{
    return vec(channel_to_linear(color.x), channel_to_linear(color.y), channel_to_linear(color.z));
}
