/* Ties between a point of one body and a triangle of another. */
#include <gelatin/kinematic.h>

#include "base/vector.h"

/* The squared sine of the angle under which a triangle counts as a line. */
#define MIN_SINE_SQUARED 1e-4f

typedef struct tie_triangle {
    gel_vec3 sides[2];  /* from its first corner */
    gel_vec3 normal;    /* zero if it has no area, as are the next */
    gel_vec3 slopes[3]; /* the gradient of each barycentric weight */
} tie_triangle;

static gel_vec3 between(const gel_particle *from, const gel_particle *to)
{
    return vec_add(vec_sub(to->position, from->position), vec_sub(to->move, from->move));
}

static tie_triangle triangle_of(const gel_surface_tie *tie, const gel_particle *second)
{
    const gel_particle *origin = &second[tie->corners[0]];
    gel_vec3 ab = between(origin, &second[tie->corners[1]]), ac = between(origin, &second[tie->corners[2]]);
    tie_triangle triangle = {.sides = {ab, ac}};
    gel_vec3 normal = vec_cross(ab, ac);
    float squared = vec_dot(normal, normal);
    if (!(squared > MIN_SINE_SQUARED * vec_dot(ab, ab) * vec_dot(ac, ac) + FLT_MIN))
        return triangle;
    triangle.normal = vec_unit(normal);
    triangle.slopes[1] = vec_scale(vec_cross(ac, normal), 1 / squared);
    triangle.slopes[2] = vec_scale(vec_cross(normal, ab), 1 / squared);
    triangle.slopes[0] = vec_scale(vec_add(triangle.slopes[1], triangle.slopes[2]), -1);
    return triangle;
}

/* From where the tie wants its point to where that is. */
static gel_vec3 error_of(const gel_surface_tie *tie, const tie_triangle *triangle, const gel_particle *first,
                         const gel_particle *second)
{
    gel_vec3 error = vec_scale(vec_add_scaled(tie->offset, triangle->normal, tie->height), -1);
    for (uint32_t k = 0; k < 4; k++)
        error = vec_add_scaled(error, between(&second[tie->corners[0]], &first[tie->particles[k]]), tie->weights[k]);
    for (uint32_t k = 0; k < 2; k++)
        error = vec_add_scaled(error, triangle->sides[k], -tie->shares[k + 1]);
    return error;
}

void gel_fit_surface_tie(gel_surface_tie *tie, const gel_particle *first, const gel_particle *second)
{
    tie_triangle triangle = triangle_of(tie, second);
    tie->shares[1] = tie->shares[2] = tie->height = 0;
    tie->offset = vec_all(0);
    gel_vec3 arm = error_of(tie, &triangle, first, second);
    tie->shares[1] = vec_dot(arm, triangle.slopes[1]);
    tie->shares[2] = vec_dot(arm, triangle.slopes[2]);
    tie->shares[0] = 1 - tie->shares[1] - tie->shares[2];
    tie->height = vec_dot(arm, triangle.normal);
    tie->offset = error_of(tie, &triangle, first, second);
}

/* One scalar constraint, along the error. A pull across the triangle at a height tips it, by forces along its
 * normal. */
static void solve_tie(const gel_surface_tie *tie, gel_particle *first, gel_particle *second)
{
    tie_triangle triangle = triangle_of(tie, second);
    gel_vec3 error = error_of(tie, &triangle, first, second), direction = vec_unit(error), gradients[3];
    float inverse_effective_mass = 0;
    for (uint32_t k = 0; k < 4; k++)
        inverse_effective_mass += tie->weights[k] * tie->weights[k] * first[tie->particles[k]].inverse_mass;
    for (uint32_t k = 0; k < 3; k++) {
        gradients[k] = vec_add_scaled(vec_scale(direction, tie->shares[k]), triangle.normal,
                                      -tie->height * vec_dot(direction, triangle.slopes[k]));
        inverse_effective_mass += vec_dot(gradients[k], gradients[k]) * second[tie->corners[k]].inverse_mass;
    }
    if (!(inverse_effective_mass > 0))
        return;
    float lambda = vec_length(error) / inverse_effective_mass;
    for (uint32_t k = 0; k < 4; k++) {
        gel_particle *particle = &first[tie->particles[k]];
        particle->move = vec_add_scaled(particle->move, direction, -lambda * tie->weights[k] * particle->inverse_mass);
    }
    for (uint32_t k = 0; k < 3; k++) {
        gel_particle *particle = &second[tie->corners[k]];
        particle->move = vec_add_scaled(particle->move, gradients[k], lambda * particle->inverse_mass);
    }
}

void gel_solve_surface_ties(const gel_surface_tie *ties, uint32_t count, gel_particle *first, gel_particle *second)
{
    for (uint32_t i = 0; i < count; i++)
        solve_tie(&ties[i], first, second);
}
