/* Turns a mesh into what spline.h steps: a lattice, and a skin that carries the mesh. It is the builder that the world
 * uses, so the mesh may be open, in loose parts or self-intersecting. src/examples/own_solid.c has a whole loop. */
#ifndef GELATIN_SOLID_MODEL_H
#define GELATIN_SOLID_MODEL_H

#include "spline.h"
#include "world.h"

/* The fields mean what those of gel_body_def do, and have their ranges. */
typedef struct gel_solid_model_def {
    uint32_t struct_size;
    float size;    /* (1) */
    float density; /* (1000) */
    int32_t detail, glue;
    uint32_t subdivide;
    bool z_up;
} gel_solid_model_def;

static inline gel_solid_model_def gel_default_solid_model_def(void)
{
    gel_solid_model_def def = {sizeof(gel_solid_model_def), 1, 1000, GEL_AUTO, GEL_AUTO, 0, false};
    return def;
}

GEL_API void gel_solid_model_def_init(gel_solid_model_def *def, size_t size);

/* It never changes, so any number of solids and threads may share one. It may grow, and only the library makes it. */
typedef struct gel_solid_model {
    const gel_mesh *mesh; /* after subdividing */
    gel_spline_lattice lattice;
    const gel_splines *splines;
    float cell_size, density; /* for gel_spline_solid */
    float mass;               /* kg */

    gel_embedding skin;
    const float *skin_masses;       /* for gel_push_lattice */
    const uint32_t *skin_triangles; /* 3 skin particles each, for a gel_surface */
    uint32_t skin_triangle_count;

    /* At rest, with their masses, and with the mesh's bounds centred on the origin. Each solid steps a copy. */
    const gel_particle *nodes, *skin_particles;

    size_t scratch_size; /* bytes, for gel_solid_model_pose */
} gel_solid_model;

/* The context is copied, and `def` may be NULL. */
GEL_API gel_status gel_solid_model_create(const gel_context *context, const gel_mesh *mesh,
                                          const gel_solid_model_def *def, const gel_solid_model **model,
                                          gel_error *error);
GEL_API void gel_solid_model_destroy(const gel_solid_model *model);

/* Writes where a solid has taken each particle of the model's mesh, and its normal unless `normals` is NULL. */
GEL_API void gel_solid_model_pose(const gel_context *context, const gel_solid_model *model, const gel_particle *nodes,
                                  const gel_particle *skin, void *scratch, gel_vec3 *positions, gel_vec3 *normals);

#endif
