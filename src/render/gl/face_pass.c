#include "render/gl/face_pass.h"

#include "base/vector.h"

/* In a larger picture, thickness is fine enough at half the size. */
#define MAX_THICKNESS_PIXELS (1920L * 1200)

static bool has_full_thickness(const scene_description *scene)
{
    return scene->quality == QUALITY_HIGH &&
           scene->projection.width * (long)scene->projection.height <= MAX_THICKNESS_PIXELS;
}

static void set_texture(const pass *pass, const face_paint *paint)
{
    const gel_finish *finish = paint->placement;
    GLint wrap = finish && finish->texture_clamp ? GL_CLAMP_TO_EDGE : GL_REPEAT;
    bind_texture(UNIT_COLOR_MAP, GL_TEXTURE_2D, paint->texture.handle);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    pass->scene->quality == QUALITY_LOW ? GL_LINEAR_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR);
    if (finish)
        programs_set(pass->programs, UNIFORM_UV_MAP,
                     vec(finish->texture_scale[0], finish->texture_scale[1], finish->texture_offset[0]),
                     finish->texture_offset[1]);
    else
        programs_set(pass->programs, UNIFORM_UV_MAP, vec(1, 1, 0), 0);
}

/* A texture that blends is drawn twice: its solid parts first, with their depth, so that they hide what they should. */
static uint32_t alpha_features(const texture *texture, bool blended)
{
    if (texture->alpha_mode == GEL_ALPHA_BLEND)
        return blended ? FEATURE_FILM : FEATURE_CUTOUT | FEATURE_FILM;
    return texture->alpha_mode == GEL_ALPHA_MASK ? FEATURE_CUTOUT : 0;
}

static bool is_in_layer(const face_paint *paint, bool blended)
{
    return paint->opacity < 1 ? blended : !blended || paint->texture.alpha_mode == GEL_ALPHA_BLEND;
}

/* The features that leave out work which would not show. */
static uint32_t shortcuts(const pass *pass, const drawable *drawable, const face_batch *batch)
{
    if (pass->scene->quality == QUALITY_LOW)
        return 0;
    uint32_t flat = pass->frugal ? FEATURE_FLAT_UNIFORMS : 0;
    if (!drawable_is_jelly(drawable))
        return flat | (pass->shadows->needs_tint ? 0 : FEATURE_UNTINTED);
    return flat | (batch->cloudiness > 0 ? 0 : FEATURE_UNCLOUDED) |
           (has_full_thickness(pass->scene) ? FEATURE_FULL_DEPTHS : 0);
}

static bool use_batch(const pass *pass, const drawable *drawable, const face_batch *batch, uint32_t features)
{
    const face_paint *paint = &batch->paint;
    bool low = pass->scene->quality == QUALITY_LOW;
    /* Low quality leaves out the file's gloss, and the grain. */
    const shading_params *shading = low ? drawable->shading : &batch->shading;
    features |= shading->features | (paint->vertex_colors ? FEATURE_VERTEX_COLORS : 0) |
                (paint->texture.loaded ? FEATURE_TEXTURED : 0) |
                (drawable_is_jelly(drawable) && pass->has_behind ? FEATURE_BEHIND : 0);
    if (!(features & FEATURE_STORE))
        features |= shortcuts(pass, drawable, batch);
    if (low)
        features &= ~(uint32_t)FEATURE_GRAIN;
    if (!pass_use(pass, low ? SHADER_FACES_LOW : SHADER_FACES, features))
        return false;
    gel_box rest = drawable->mesh->pattern_bounds;
    programs_set(pass->programs, UNIFORM_TINT, paint->color, paint->opacity);
    programs_set(pass->programs, UNIFORM_BODY, box_centre(drawable->bounds), drawable->size);
    programs_set(pass->programs, UNIFORM_GLOSS, vec(shading->roughness, shading->specular, shading->clearcoat),
                 shading->sheen);
    programs_set(pass->programs, UNIFORM_SCATTERING, vec(shading->wrap, shading->transmission, drawable->default_color),
                 batch->cloudiness);
    programs_set(pass->programs, UNIFORM_REST_MAP, vec_scale(rest.low, -1), 1 / box_longest(rest));
    programs_set(pass->programs, UNIFORM_REFRACTION, vec(1 / max_f(drawable->refraction.index, 1), 0, 0), 0);
    gel_vec3 seam = drawable_seam_normal(drawable);
    programs_set(pass->programs, UNIFORM_SEAM, seam, vec_dot(seam, box_extent(rest)) / (2 * box_longest(rest)));
    if (paint->texture.loaded)
        set_texture(pass, paint);
    return true;
}

static void set_enabled(GLenum capability, bool enabled)
{
    if (enabled)
        glEnable(capability);
    else
        glDisable(capability);
}

bool face_pass_use(const pass *pass, uint32_t index, const face_batch *batch, uint32_t features)
{
    return use_batch(pass, &pass->scene->drawables.items[index], batch,
                     features | alpha_features(&batch->paint.texture, false));
}

bool face_pass_draw_batch(const pass *pass, uint32_t index, const face_batch *batch)
{
    if (!pass_bind_mesh(pass, index, INDICES_FACES))
        return false;
    set_enabled(GL_CULL_FACE, batch->cull_back_faces);
    set_enabled(GL_CLIP_DISTANCE0, batch->shading.features & FEATURE_FLOOR_CLIP);
    size_t offset = (size_t)3 * batch->first_triangle * sizeof(uint32_t);
    glDrawElements(GL_TRIANGLES, (GLsizei)(3 * batch->triangle_count), GL_UNSIGNED_INT, buffer_offset(offset));
    glDisable(GL_CULL_FACE);
    glDisable(GL_CLIP_DISTANCE0);
    return true;
}

static bool is_deferred(const pass *pass, const face_batch *batch)
{
    for (uint32_t i = 0; i < pass->deferred_count; i++)
        if (pass->deferred[i].batch == batch)
            return true;
    return false;
}

static bool draw_batches(const pass *pass, uint32_t index, bool blended)
{
    const drawable *drawable = &pass->scene->drawables.items[index];
    for (uint32_t i = 0; i < drawable->batch_count; i++) {
        const face_batch *batch = &drawable->batches[i];
        if (!is_in_layer(&batch->paint, blended) || (!blended && is_deferred(pass, batch)))
            continue;
        if (!use_batch(pass, drawable, batch, alpha_features(&batch->paint.texture, blended)) ||
            !face_pass_draw_batch(pass, index, batch))
            return false;
    }
    return true;
}

typedef enum layer {
    LAYER_OPAQUE,
    LAYER_BEHIND, /* the opaque things that are not jelly */
    LAYER_BLENDED
} layer;

static bool draw_layer(const pass *pass, layer layer)
{
    bool drawn = true;
    set_enabled(GL_BLEND, layer == LAYER_BLENDED);
    glDepthMask(layer != LAYER_BLENDED);
    for (uint32_t i = 0; drawn && i < pass->scene->drawables.count; i++)
        if (layer != LAYER_BEHIND || !drawable_is_jelly(&pass->scene->drawables.items[i]))
            drawn = draw_batches(pass, i, layer == LAYER_BLENDED);
    glDepthMask(GL_TRUE);
    glEnable(GL_BLEND);
    return drawn;
}

bool face_pass_draw_opaque(const pass *pass)
{
    return draw_layer(pass, LAYER_OPAQUE);
}

bool face_pass_draw_blended(const pass *pass)
{
    return draw_layer(pass, LAYER_BLENDED);
}

static bool draw_jelly_depths(const pass *pass, uint32_t features)
{
    if (!pass_use(pass, SHADER_THICKNESS, features))
        return false;
    for (uint32_t i = 0; i < pass->scene->drawables.count; i++) {
        const drawable *drawable = &pass->scene->drawables.items[i];
        if (!drawable_is_jelly(drawable) || !drawable->batch_count || drawable->mesh->source->flat)
            continue;
        programs_set(pass->programs, UNIFORM_BODY, box_centre(drawable->bounds), drawable->size);
        if (!pass_draw_coarse(pass, i, 1))
            return false;
    }
    return true;
}

/* Front faces need far less of the shader, and software GL runs both sides of a branch. */
static bool sum_thickness(const pass *pass)
{
    if (!pass->frugal)
        return draw_jelly_depths(pass, 0);
    glEnable(GL_CULL_FACE);
    glCullFace(GL_FRONT);
    bool drawn = draw_jelly_depths(pass, FEATURE_FLAT_UNIFORMS);
    glCullFace(GL_BACK);
    drawn = drawn && draw_jelly_depths(pass, FEATURE_FRONT_ONLY);
    glDisable(GL_CULL_FACE);
    return drawn;
}

static bool bind_and_clear(const pass *pass, target *target, target_kind kind, bool halved)
{
    const projection *projection = &pass->scene->projection;
    if (!target_bind(target, kind, halved ? (projection->width + 1) / 2 : projection->width,
                     halved ? (projection->height + 1) / 2 : projection->height, pass->error))
        return false;
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    return true;
}

bool face_pass_prepare_jelly(pass *pass, target *thickness, target *behind)
{
    uint32_t jellies = 0;
    uint32_t others = 0;
    uint32_t features = 0;
    for (uint32_t i = 0; i < pass->scene->drawables.count; i++) {
        const drawable *drawable = &pass->scene->drawables.items[i];
        features |= drawable->shading->features;
        jellies += drawable->batch_count && drawable_is_jelly(drawable);
        others += drawable->batch_count && !drawable_is_jelly(drawable) && drawable->opacity == 1;
    }
    if (!jellies || pass->scene->quality == QUALITY_LOW)
        return true;

    glBlendFunc(GL_ONE, GL_ONE);
    bool halved = !has_full_thickness(pass->scene);
    bool summed = bind_and_clear(pass, thickness, TARGET_HALF, halved) && sum_thickness(pass);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    bind_texture(UNIT_THICKNESS, GL_TEXTURE_2D, thickness->color);
    if (!summed || !others || pass->scene->quality < QUALITY_HIGH)
        return summed;

    /* Glass is clear enough to show the pixels of a picture at half size. */
    pass->has_behind = bind_and_clear(pass, behind, TARGET_PLAIN, halved || !(features & FEATURE_GLASS)) &&
                       draw_layer(pass, LAYER_BEHIND);
    bind_texture(UNIT_BEHIND, GL_TEXTURE_2D, behind->color);
    bind_texture(UNIT_BEHIND_DEPTH, GL_TEXTURE_2D, behind->depth);
    return pass->has_behind;
}
