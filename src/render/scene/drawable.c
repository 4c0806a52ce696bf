#include "render/scene/drawable.h"

#include "base/vector.h"

/* Enough that a texture, or a colour for each part, shows on a jelly. */
#define PATTERNED_CLOUDINESS 0.5f

/* An axis wins only by a clear margin, so that a round model's pattern does not hang on rounding. */
#define AXIS_MARGIN 1.1f

/* Threads run a little askew, so that no flat face of a model is square to them. */
#define THREAD_SKEW 0.1f

void drawable_apply_paint(drawable *drawable, const paint *paint, uint32_t body_index, texture_cache *textures)
{
    const gel_mesh *mesh = drawable->mesh->source;
    drawable->texture = (texture_choice){true, *paint->texture ? paint->texture : NULL, paint->cutout};
    texture_source chosen = texture_source_of(mesh, GEL_NONE, drawable->texture);
    bool textured = texture_cache_get(textures, &chosen).loaded;
    drawable->texture.path = textured ? paint->texture : NULL;
    drawable->texture.replaces = paint->colored || textured;
    drawable->file_colors = !drawable->texture.replaces;
    drawable->refraction = paint->refraction;
    drawable->refraction.index = refractive_index(&paint->refraction, paint->finish);
    drawable->file_gloss = paint->finish == FINISH_AUTO;
    drawable->default_color = drawable->file_colors && !mesh->finish_count && !mesh->vertex_colors;
    drawable->color = paint->colored ? paint->color
                      : textured     ? vec_all(1)
                                     : default_body_color(drawable->body->view.material, paint->finish,
                                                      paint->palette ? paint->palette - 1 : body_index);
}

/* `finish` runs up to the mesh's finish_count, which stands for faces that have none. */
static face_paint paint_of(const drawable *drawable, uint32_t finish, texture_cache *textures)
{
    const gel_mesh *mesh = drawable->mesh->source;
    face_paint paint = {drawable->color, drawable->opacity, .vertex_colors = drawable->mesh->field_colors};
    texture_choice choice = drawable->texture;
    choice.replaces = !drawable->file_colors;
    texture_source source = texture_source_of(mesh, finish, choice);
    paint.texture = texture_cache_get(textures, &source);
    paint.placement = finish < mesh->finish_count && !choice.path ? &mesh->finishes[finish] : NULL;
    if (!drawable->file_colors)
        return paint;
    paint.vertex_colors = mesh->vertex_colors;
    if (finish < mesh->finish_count) {
        paint.finish = &mesh->finishes[finish];
        paint.color = paint.finish->diffuse;
        paint.opacity *= paint.finish->opacity;
    }
    if (paint.vertex_colors || paint.texture.has_color)
        paint.color = pattern_tint(paint.finish);
    return paint;
}

gel_vec3 drawable_seam_normal(const drawable *drawable)
{
    gel_vec3 extent = box_extent(drawable->mesh->pattern_bounds);
    if (extent.z <= AXIS_MARGIN * min_f(extent.x, extent.y))
        return vec(0, 0, 1);
    return extent.y < extent.x ? vec(0, 1, 0) : vec(1, 0, 0);
}

gel_vec3 drawable_thread_axis(const drawable *drawable)
{
    gel_vec3 extent = box_extent(drawable->mesh->pattern_bounds);
    if (AXIS_MARGIN * extent.x >= max_f(extent.y, extent.z))
        return vec(1, THREAD_SKEW, THREAD_SKEW);
    return extent.y >= extent.z ? vec(THREAD_SKEW, 1, THREAD_SKEW) : vec(THREAD_SKEW, THREAD_SKEW, 1);
}

static gel_vec3 mean_vertex_color(const gel_mesh *mesh)
{
    gel_vec3 sum = vec_all(0);
    float count = 0;
    for (size_t v = 0; v < mesh->vertex_count; v += mesh->vertex_count / 256 + 1) {
        const uint8_t *color = &mesh->vertex_colors[4 * v];
        sum = vec_add(sum, vec(color[0], color[1], color[2]));
        count += 255;
    }
    return vec_scale(sum, 1 / count);
}

gel_vec3 drawable_mean_color(const drawable *drawable, texture_cache *textures)
{
    const gel_mesh *mesh = drawable->mesh->source;
    const uint32_t *start = drawable->mesh->layout.finish_start;
    if (drawable->file_colors && mesh->vertex_colors)
        return mean_vertex_color(mesh);
    gel_vec3 mean = mesh->triangle_count ? vec_all(0) : drawable->color;
    for (uint32_t i = 0; mesh->triangle_count && i <= mesh->finish_count; i++) {
        face_paint paint = paint_of(drawable, i, textures);
        float fraction = (float)(start[i + 1] - start[i]) / (float)mesh->triangle_count;
        mean = vec_add_scaled(mean, paint.texture.has_color ? paint.texture.mean_color : paint.color, fraction);
    }
    return mean;
}

void drawable_make_batches(drawable *drawable, face_batch *batches, texture_cache *textures)
{
    const gel_mesh *mesh = drawable->mesh->source;
    const uint32_t *start = drawable->mesh->layout.finish_start;
    drawable->batches = batches;
    drawable->batch_count = 0;
    for (uint32_t i = 0; i <= mesh->finish_count; i++) {
        if (start[i] == start[i + 1])
            continue;
        face_paint paint = paint_of(drawable, i, textures);
        bool patterned = paint.vertex_colors || paint.texture.has_color || (paint.finish && mesh->finish_count > 1);
        batches[drawable->batch_count++] = (face_batch){
            .first_triangle = start[i],
            .triangle_count = start[i + 1] - start[i],
            .paint = paint,
            .shading = paint.finish && drawable->file_gloss ? shading_with_finish(drawable->shading, paint.finish)
                                                            : *drawable->shading,
            .cloudiness = patterned ? PATTERNED_CLOUDINESS : 0,
            .cull_back_faces = mesh->closed && !drawable->two_sided && !texture_is_see_through(&paint.texture),
        };
    }
}
