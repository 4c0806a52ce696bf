/* One thing in a picture (a body, an obstacle or a plate), and the rules that decide its faces' colours. */
#ifndef GELATIN_RENDER_SCENE_DRAWABLE_H
#define GELATIN_RENDER_SCENE_DRAWABLE_H

#include "render/scene/draw_mesh.h"
#include "render/scene/scene.h"
#include "render/scene/shading_params.h"
#include "render/scene/texture_cache.h"

/* How the faces of one finish are coloured: `color`, times the texture, times the vertex colours. */
typedef struct face_paint {
    gel_vec3 color; /* sRGB */
    float opacity;
    texture texture;
    bool vertex_colors;          /* those of draw_mesh_write_colors */
    const gel_finish *finish;    /* the file's, or NULL */
    const gel_finish *placement; /* gives the texture's scale, offset and clamping; may be NULL */
} face_paint;

/* A run of triangles in the mesh's layout.indices that are all drawn alike. */
typedef struct face_batch {
    uint32_t first_triangle, triangle_count;
    face_paint paint;
    shading_params shading; /* the drawable's, with the finish's gloss */
    float cloudiness;       /* how much of a jelly is shaded as an opaque surface, 0 to 1 */
    bool cull_back_faces;   /* they cannot be seen from outside */
} face_batch;

typedef struct drawable {
    draw_mesh *mesh;
    const scene_body *body; /* NULL for an obstacle or a plate */
    const shading_params *shading;
    gel_box bounds;
    float size; /* its longest side at rest, in metres */
    float opacity;
    bool two_sided; /* see material_is_two_sided */

    gel_vec3 color;         /* sRGB, for faces that have none from the file */
    bool file_colors;       /* the file's finishes and vertex colours apply */
    bool file_gloss;        /* so do their Ks and Ns, since the user has chosen no finish */
    bool default_color;     /* neither the file nor the user gave a colour, so cloth shows its check */
    texture_choice texture; /* the user's, for every face */

    refraction refraction; /* its index is never left to the finish */

    gel_vec3 mean_color;   /* sRGB; it tints a body's shadow and lines, and is black for anything else */
    float shadow_strength; /* 0 to 1 */

    const face_batch *batches; /* none if its faces are not drawn */
    uint32_t batch_count;
} drawable;

static inline bool drawable_is_jelly(const drawable *drawable)
{
    return drawable->shading->features & FEATURE_JELLY;
}

/* Gives a body the colour and texture that the user asked for, or else its default colour. */
void drawable_apply_paint(drawable *drawable, const paint *paint, uint32_t body_index, texture_cache *textures);

/* In the mesh's own space. Foil's seam halves its shortest side, and silk's threads run along its longest. */
gel_vec3 drawable_seam_normal(const drawable *drawable);
gel_vec3 drawable_thread_axis(const drawable *drawable);

/* In sRGB, over all its faces. */
gel_vec3 drawable_mean_color(const drawable *drawable, texture_cache *textures);

/* Fills `batches`, which must hold one more than the mesh has finishes, and points the drawable at them. */
void drawable_make_batches(drawable *drawable, face_batch *batches, texture_cache *textures);

#endif
