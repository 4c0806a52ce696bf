#include "render/gl/deferred.h"

#include "base/vector.h"
#include "render/gl/face_pass.h"

#define SAMPLE_COUNT 4
#define MAX_NUMBER 255 /* of a batch in the G-buffer */
_Static_assert(MAX_DEFERRED_BATCHES <= MAX_NUMBER, "each batch of a picture needs its own number");

/* Deferring pays once a batch has this many fragments to a pixel of its drawable's rectangle. Both were measured. */
#define MIN_OVERSHADING_JELLY 1.2f
#define MIN_OVERSHADING 1.6f

/* How far apart the normals of one surface may be, in units of about 100 degrees. Glass magnifies the least difference,
 * and would sparkle. */
#define TOLERANCE 0.02f
#define GLASS_TOLERANCE 0.002f

/* The G-buffer takes up to 64 bytes a pixel. */
#define MAX_PIXELS (3840L * 2160)

void deferred_targets_destroy(deferred_targets *targets)
{
    target_destroy(&targets->gbuffer);
    target_destroy(&targets->coverage);
}

/* Silk and foil need more than the G-buffer holds. */
static bool can_defer(const face_batch *batch)
{
    return batch->paint.opacity >= 1 && !(batch->shading.features & (FEATURE_SILK | FEATURE_FOIL | FEATURE_GHOST));
}

/* As VARIEGATED in shaders/faces.glsl. */
static bool varies_in_color(const face_batch *batch)
{
    return batch->paint.vertex_colors || batch->paint.texture.loaded ||
           batch->shading.features & (FEATURE_GRAIN | FEATURE_WEAVE | FEATURE_SECTORS | FEATURE_THREADS);
}

/* An estimate of the fragments that drawing a batch shades, from its triangles' area, their edges and their corners. */
static float fragments_of(const drawable *drawable, const face_batch *batch, float rect_area)
{
    float sides = batch->cull_back_faces ? 1 : 2;
    float triangles = (float)batch->triangle_count * sides / 2;
    float area =
        0.7f * rect_area * sides * (float)batch->triangle_count / (float)drawable->mesh->source->triangle_count;
    return area + 12.5f * sqrtf(area * triangles) + 16 * triangles;
}

static bool pays_to_defer(const drawable *drawable, const face_batch *batch, pixel_rect rect)
{
    float area = (float)pixel_rect_area(rect);
    return fragments_of(drawable, batch, area) >
           area * (drawable_is_jelly(drawable) ? MIN_OVERSHADING_JELLY : MIN_OVERSHADING);
}

/* softpipe does not multisample. */
static bool has_samples(void)
{
    GLint count = 0;
    glGetIntegerv(GL_MAX_INTEGER_SAMPLES, &count);
    return count >= SAMPLE_COUNT;
}

void deferred_choose(pass *pass)
{
    const scene_description *scene = pass->scene;
    if (!pass->frugal || !has_samples() || pixel_rect_area(pixel_rect_whole(&scene->projection)) > MAX_PIXELS)
        return;
    pass->all_deferred = !scene->strokes.count;
    for (uint32_t i = 0; i < scene->drawables.count; i++) {
        const drawable *drawable = &scene->drawables.items[i];
        pixel_rect rect = pixel_rect_of_mesh(&scene->projection, drawable->mesh);
        for (const face_batch *batch = drawable->batches; batch < drawable->batches + drawable->batch_count; batch++) {
            bool defers =
                can_defer(batch) && pass->deferred_count < MAX_DEFERRED_BATCHES && pays_to_defer(drawable, batch, rect);
            if (defers)
                pass->deferred[pass->deferred_count++] = (deferred_batch){i, batch, rect};
            pass->all_deferred &= defers && batch->paint.texture.alpha_mode != GEL_ALPHA_BLEND;
        }
    }
}

static bool use_batch(const pass *pass, const deferred_targets *targets, uint32_t index, uint32_t stage, int surface)
{
    const deferred_batch *each = &pass->deferred[index];
    if (!face_pass_use(pass, each->drawable, each->batch, stage))
        return false;
    programs_set(pass->programs, UNIFORM_DEFERRED, vec((float)(targets->first_number + index), (float)surface, 0), 0);
    return true;
}

/* The narrow one has no room for colours, and is quicker. It goes by all batches, so that it seldom changes. */
static target_kind gbuffer_kind(const pass *pass)
{
    const drawable_list *drawables = &pass->scene->drawables;
    for (const drawable *each = drawables->items; each < drawables->items + drawables->count; each++)
        for (const face_batch *batch = each->batches; batch < each->batches + each->batch_count; batch++)
            if (varies_in_color(batch) && can_defer(batch))
                return TARGET_WIDE_GBUFFER;
    return TARGET_GBUFFER;
}

bool deferred_store(const pass *pass, deferred_targets *targets, target *multisample)
{
    if (!pass->deferred_count)
        return true;
    target_kind kind = gbuffer_kind(pass);
    bool fresh = !target_matches(&targets->gbuffer, kind, multisample->width, multisample->height);
    if (!target_bind_with_depth(&targets->gbuffer, kind, multisample, pass->error))
        return false;
    if (fresh || targets->next_number + pass->deferred_count > MAX_NUMBER + 1) {
        glClearBufferuiv(GL_COLOR, 0, (GLuint[4]){0});
        targets->next_number = 1;
    }
    targets->first_number = targets->next_number;
    targets->next_number += pass->deferred_count;
    glDisable(GL_BLEND);
    bool stored = true;
    for (uint32_t i = 0; stored && i < pass->deferred_count; i++)
        stored = use_batch(pass, targets, i, FEATURE_STORE, 0) &&
                 face_pass_draw_batch(pass, pass->deferred[i].drawable, pass->deferred[i].batch);
    glEnable(GL_BLEND);
    glBindFramebuffer(GL_FRAMEBUFFER, multisample->framebuffer);
    return stored;
}

static bool classify(const pass *pass, uint32_t index, deferred_targets *targets, const target *plain)
{
    if (!target_bind_with_depth(&targets->coverage, TARGET_WORDS, plain, pass->error) ||
        !pass_use(pass, SHADER_CLASSIFY, FEATURE_FLAT_UNIFORMS | (pass->all_deferred ? FEATURE_ALL_DEFERRED : 0)))
        return false;
    float tolerance = pass->deferred[index].batch->shading.features & FEATURE_GLASS ? GLASS_TOLERANCE : TOLERANCE;
    programs_set(pass->programs, UNIFORM_DEFERRED, vec((float)(targets->first_number + index), 0, tolerance), 0);
    glDisable(GL_BLEND);
    glDepthFunc(GL_ALWAYS);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glDepthFunc(GL_LESS);
    glEnable(GL_BLEND);
    return true;
}

/* Each draw lies a step deeper, so the depth test passes over the pixels that have no more surfaces. */
static bool light_surfaces(const pass *pass, uint32_t index, const deferred_targets *targets, const target *plain)
{
    glBindFramebuffer(GL_FRAMEBUFFER, plain->framebuffer);
    bind_texture(UNIT_COVERAGE, GL_TEXTURE_2D, targets->coverage.color);
    glDepthMask(GL_FALSE);
    int surface = 0;
    for (; surface < SAMPLE_COUNT && use_batch(pass, targets, index, FEATURE_LIGHT, surface); surface++)
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glDepthMask(GL_TRUE);
    return surface == SAMPLE_COUNT;
}

bool deferred_light(const pass *pass, deferred_targets *targets, const target *multisample, target *plain)
{
    if (!pass->deferred_count)
        return true;
    bind_texture(UNIT_GBUFFER, GL_TEXTURE_2D_MULTISAMPLE, targets->gbuffer.color);
    bind_texture(UNIT_DRAWN_OVER, GL_TEXTURE_2D_MULTISAMPLE, multisample->color);
    pass_bind_no_vertices(pass);
    glBlendFunc(GL_ONE, GL_ONE);
    glEnable(GL_SCISSOR_TEST);
    bool lit = true;
    for (uint32_t i = 0; lit && i < pass->deferred_count; i++) {
        pixel_rect_scissor(pass->deferred[i].rect);
        lit = classify(pass, i, targets, plain) && light_surfaces(pass, i, targets, plain);
    }
    glDisable(GL_SCISSOR_TEST);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    return lit;
}
