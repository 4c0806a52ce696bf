/* Immediate mode for light. physics.h has the rules for stages.
 *
 * Where the refractive index n varies, a ray obeys x″ = ∇(n²/2) with |x′| = n. That is a particle in a potential, and
 * Verlet steps it. Its "time" is in metres: the length of the path, over n.
 *
 *     particle = gel_launch_light(&medium, position, direction);
 *     until it is spent:
 *         gel_step_light(&medium, &particle, 1, step);
 *         if the step has crossed a surface:
 *             gel_cross_interface(...), and launch one or both of its rays from there
 */
#ifndef GELATIN_LIGHT_H
#define GELATIN_LIGHT_H

#include "base.h"

/* A medium at one point. */
typedef struct gel_index_sample {
    gel_vec3 acceleration; /* ∇(n²/2), 1/m */
    float square;          /* n², above 0 */
} gel_index_sample;

typedef gel_index_sample gel_index_fn(const void *data, gel_vec3 point);

/* A refractive index that varies smoothly: a function of your own, or gel_sample_index_grid. */
typedef struct gel_medium {
    gel_index_fn *sample;
    const void *data;
} gel_medium;

typedef struct gel_light_particle {
    gel_vec3 position;     /* m */
    gel_vec3 velocity;     /* along the ray, of length n */
    gel_vec3 acceleration; /* the medium's, at `position` */
} gel_light_particle;

/* `direction` is of unit length. */
GEL_API gel_light_particle gel_launch_light(const gel_medium *medium, gel_vec3 position, gel_vec3 direction);

/* One step of velocity Verlet, on the calling thread. Each particle moves about n × `step` metres in a straight line,
 * so that one segment cast finds any surface on the way. The error of a path goes as the square of the step. */
GEL_API void gel_step_light(const gel_medium *medium, gel_light_particle *particles, uint32_t count, float step);

/* A medium sampled at the nodes of a cubic grid. */
typedef struct gel_index_grid {
    gel_vec3 origin;               /* m: the first node */
    float spacing;                 /* m */
    uint32_t counts[3];            /* of nodes along x, y and z; at least 2 each */
    const gel_index_sample *nodes; /* x runs fastest, then y */
} gel_index_grid;

/* A gel_index_fn whose data is a gel_index_grid. It is trilinear, and takes the nearest values outside the grid. Where
 * n² comes out under 1 it gives a vacuum, so a profile that runs on below 1 ends at a sharp edge between two nodes. */
GEL_API gel_index_sample gel_sample_index_grid(const void *grid, gel_vec3 point);

/* What a smooth surface makes of a ray. */
typedef struct gel_interface {
    gel_vec3 reflected, refracted; /* unit directions; the second is zero on total internal reflection */
    float reflectance;             /* the fraction of the power that is reflected */
} gel_interface;

/* Snell's law, and Fresnel's equations for unpolarised light, from index `from` into index `to`. Both vectors are of
 * unit length, and the normal may face either way. */
GEL_API gel_interface gel_cross_interface(gel_vec3 direction, gel_vec3 normal, float from, float to);

#endif
