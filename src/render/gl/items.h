/* The things in a picture: bodies, obstacles and plates, each with its buffers and its look. */
#ifndef GELATIN_RENDER_GL_ITEMS_H
#define GELATIN_RENDER_GL_ITEMS_H

#include "render/gl/mesh_buffers.h"
#include "render/gl/textures.h"
#include "render/scene/looks.h"
#include "render/scene/picture.h"

typedef struct item {
    surface *surface;
    const scene_body *body; /* NULL for an obstacle or a plate */
    const look *look;
    gel_box bounds;
    float size; /* its longest side at rest, in metres */
    float opacity;

    gel_vec3 color;   /* sRGB, for faces that have none from the file */
    bool file_colors; /* finishes and vertex colours count */
    bool plain;       /* the colour is the look's own, and may be patterned */
    texture texture;  /* the user's, for every face */

    gel_vec3 mean_color; /* of all its faces */
    float shadow;        /* how dark a one it casts, 0 to 1 */
} item;

static inline bool item_is_jelly(const item *item)
{
    return item->look->features & FEATURE_JELLY;
}

/* How the faces of one finish are coloured. */
typedef struct coat {
    gel_vec3 color;
    float opacity;
    texture texture;
    bool painted;             /* times the colour buffer */
    const gel_finish *finish; /* or NULL */
} coat;

/* A zeroed one is empty. */
typedef struct items {
    item *all;
    uint32_t count;
    float typical_size; /* of the bodies */
    textures textures;
    const gel_mesh *ball, *block;
} items;

/* Lists the picture's things and sends their shapes, keeping the buffers of meshes that were in the last one. */
bool items_update(items *items, const picture *picture, const render_host *host, gel_error *error);
void items_destroy(items *items);

/* `finish` runs up to the mesh's finish_count, which stands for faces that have none. */
coat item_coat(items *items, const item *item, uint32_t finish, const render_host *host);

#endif
