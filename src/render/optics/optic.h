/* A drawable as light meets it: its triangles, closed where they have small holes, and what is inside. */
#ifndef GELATIN_RENDER_OPTICS_OPTIC_H
#define GELATIN_RENDER_OPTICS_OPTIC_H

#include "render/optics/medium.h"

typedef struct optic {
    const drawable *drawable;
    bool translucent;
    gel_box bounds;
    float clearance; /* m: how far off a face a ray starts again */

    /* The draw vertices and triangles of its mesh, then those of the caps over its holes. */
    uint32_t vertex_count, triangle_count;
    gel_vec3 *positions, *normals;
    uint32_t *indices;

    bool *thin_parts; /* for each part of the mesh: too open to have an inside, so it is a sheet. NULL if none is. */
    medium medium;
} optic;

typedef enum optic_use {
    OPTIC_REFRACTING, /* translucent bodies are closed, and have a medium */
    OPTIC_SHAPES      /* every body is closed, and none has a medium */
} optic_use;

/* False if the arena runs out of memory. */
bool optic_make(optic *optic, geli_arena *arena, const drawable *drawable, optic_use use);

static inline bool optic_is_cap(const optic *optic, uint32_t triangle)
{
    return triangle >= optic->drawable->mesh->source->triangle_count;
}

bool optic_is_thin(const optic *optic, uint32_t triangle);

#endif
