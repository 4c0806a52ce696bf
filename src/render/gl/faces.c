/* Draws faces, one call for each finish of each thing. */
#include "base/vector.h"
#include "render/gl/pass.h"
#include "util/text.h"

/* How much of a jelly is a lit, cloudy surface: enough that a texture or a colour for each part can be read. */
#define PLAIN_CLOUD 0.0f
#define PAINTED_CLOUD 0.5f

/* In a larger picture, thickness is fine enough at half the size. */
#define MAX_SUMMED_PIXELS (1920L * 1200)

static bool has_faces(const pass *pass, const item *item)
{
    return item->surface->mesh->triangle_count && (!item->body || pass->picture->view->draw == DRAW_QUADS);
}

static void set_texture(const pass *pass, const coat *coat)
{
    const gel_finish *finish = coat->finish;
    GLint wrap = finish && finish->texture_clamp ? GL_CLAMP_TO_EDGE : GL_REPEAT;
    bind_texture(UNIT_PICTURE, GL_TEXTURE_2D, coat->texture.name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    pass->quality == QUALITY_LOW ? GL_LINEAR_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR);
    if (finish)
        programs_set(pass->programs, UNIFORM_UV_MAP,
                     vec(finish->texture_scale[0], finish->texture_scale[1], finish->texture_offset[0]),
                     finish->texture_offset[1]);
    else
        programs_set(pass->programs, UNIFORM_UV_MAP, vec(1, 1, 0), 0);
}

static bool use_coat(const pass *pass, const item *item, const coat *coat)
{
    look look = coat->finish && pass->quality > QUALITY_LOW ? look_with_gloss(item->look, coat->finish) : *item->look;
    uint32_t features = look.features | (coat->painted ? FEATURE_PAINTED : 0) |
                        (coat->texture.name ? FEATURE_TEXTURED : 0) | (coat->texture.holes ? FEATURE_CUT : 0) |
                        (item_is_jelly(item) && pass->behind ? FEATURE_BEHIND : 0);
    if (pass->quality == QUALITY_LOW)
        features &= ~(uint32_t)FEATURE_GRAIN;
    if (!pass_use(pass, pass->quality == QUALITY_LOW ? SHADER_QUICK : SHADER_FACES, features))
        return false;
    bool detailed = coat->painted || coat->texture.name || (coat->finish && item->surface->mesh->finish_count > 1);
    gel_box rest = item->surface->rest;
    programs_set(pass->programs, UNIFORM_TINT, coat->color, coat->opacity);
    programs_set(pass->programs, UNIFORM_BODY, box_centre(item->bounds), item->size);
    programs_set(pass->programs, UNIFORM_GLOSS, vec(look.roughness, look.highlight, look.coat), look.sheen);
    programs_set(pass->programs, UNIFORM_SOFTNESS, vec(look.wrap, look.passing, item->plain),
                 detailed ? PAINTED_CLOUD : PLAIN_CLOUD);
    programs_set(pass->programs, UNIFORM_REST_MAP, vec_scale(rest.low, -1), 1 / box_longest(rest));
    if (coat->texture.name)
        set_texture(pass, coat);
    return true;
}

static void set_enabled(GLenum capability, bool enabled)
{
    if (enabled)
        glEnable(capability);
    else
        glDisable(capability);
}

/* The far side of a closed solid is never seen. A shell can fold or turn inside out, and shows both sides. */
static bool hides_far_side(const item *item, const coat *coat)
{
    bool shell = item->body &&
                 (item->body->view.material == GEL_MATERIAL_CLOTH || item->body->view.material == GEL_MATERIAL_CLASSIC);
    return item->surface->mesh->closed && !shell && !coat->texture.holes;
}

static bool draw_item(const pass *pass, const item *item, bool sheer)
{
    const uint32_t *start = item->surface->layout.finish_start;
    for (uint32_t i = 0; i <= item->surface->mesh->finish_count; i++) {
        if (start[i] == start[i + 1])
            continue;
        coat coat = item_coat(pass->items, item, i, pass->host);
        if ((coat.opacity < 1) != sheer)
            continue;
        if (!use_coat(pass, item, &coat) || !surface_bind(item->surface, INDICES_FACES))
            return false;
        set_enabled(GL_CULL_FACE, hides_far_side(item, &coat));
        set_enabled(GL_CLIP_DISTANCE0, item->look->features & FEATURE_SCENERY);
        size_t offset = (size_t)3 * start[i] * sizeof(uint32_t);
        glDrawElements(GL_TRIANGLES, (GLsizei)(3 * (start[i + 1] - start[i])), GL_UNSIGNED_INT, buffer_offset(offset));
    }
    return true;
}

typedef enum layer {
    LAYER_SOLID,
    LAYER_BEHIND, /* the solid things that are not jelly */
    LAYER_SHEER
} layer;

static bool draw_layer(const pass *pass, layer layer)
{
    bool drawn = true;
    set_enabled(GL_BLEND, layer == LAYER_SHEER);
    glDepthMask(layer != LAYER_SHEER);
    for (uint32_t i = 0; drawn && i < pass->items->count; i++) {
        const item *item = &pass->items->all[i];
        if (has_faces(pass, item) && !(layer == LAYER_BEHIND && item_is_jelly(item)))
            drawn = draw_item(pass, item, layer == LAYER_SHEER);
    }
    glDepthMask(GL_TRUE);
    glEnable(GL_BLEND);
    glDisable(GL_CULL_FACE);
    glDisable(GL_CLIP_DISTANCE0);
    return drawn;
}

bool faces_draw_solid(const pass *pass)
{
    return draw_layer(pass, LAYER_SOLID);
}

bool faces_draw_sheer(const pass *pass)
{
    return draw_layer(pass, LAYER_SHEER);
}

static bool sum_depths(const pass *pass)
{
    if (!pass_use(pass, SHADER_DEPTHS, 0))
        return false;
    for (const item *item = pass->items->all; item < pass->items->all + pass->items->count; item++) {
        if (!item_is_jelly(item) || !has_faces(pass, item) || item->surface->mesh->flat)
            continue;
        bool is_own_proxy = item->surface->proxy.triangle_count == item->surface->mesh->triangle_count;
        if (!surface_bind(item->surface, is_own_proxy ? INDICES_FACES : INDICES_PROXY))
            return set_out_of_memory(pass->error);
        programs_set(pass->programs, UNIFORM_BODY, box_centre(item->bounds), item->size);
        glDrawElements(GL_TRIANGLES, (GLsizei)(3 * item->surface->proxy.triangle_count), GL_UNSIGNED_INT, NULL);
    }
    return true;
}

static bool start_target(const pass *pass, target *target, target_kind kind, bool halved)
{
    const lens *lens = &pass->lens;
    if (!target_bind(target, kind, halved ? (lens->width + 1) / 2 : lens->width,
                     halved ? (lens->height + 1) / 2 : lens->height, pass->error))
        return false;
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    return true;
}

bool faces_prepare_jelly(pass *pass, target *depths, target *behind)
{
    uint32_t jellies = 0;
    uint32_t others = 0;
    for (const item *item = pass->items->all; item < pass->items->all + pass->items->count; item++) {
        jellies += has_faces(pass, item) && item_is_jelly(item);
        others += has_faces(pass, item) && !item_is_jelly(item) && item->opacity == 1;
    }
    if (!jellies || pass->quality == QUALITY_LOW)
        return true;

    glBlendFunc(GL_ONE, GL_ONE);
    bool halved = pass->quality < QUALITY_HIGH || pass->lens.width * (long)pass->lens.height > MAX_SUMMED_PIXELS;
    bool summed = start_target(pass, depths, TARGET_SUMS, halved) && sum_depths(pass);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    bind_texture(UNIT_DEPTHS, GL_TEXTURE_2D, depths->color);
    if (!summed || !others || pass->quality < QUALITY_HIGH)
        return summed;

    pass->behind = start_target(pass, behind, TARGET_PLAIN, true) && draw_layer(pass, LAYER_BEHIND);
    bind_texture(UNIT_BEHIND, GL_TEXTURE_2D, behind->color);
    bind_texture(UNIT_BEHIND_DEPTH, GL_TEXTURE_2D, behind->depth);
    return pass->behind;
}
