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

/* From the triangle's first corner to where the tie wants its point. */
static gel_vec3 arm_of(const gel_surface_tie *tie, const tie_triangle *triangle)
{
    gel_vec3 arm = vec_add_scaled(tie->offset, triangle->normal, tie->height);
    return vec_add_scaled(vec_add_scaled(arm, triangle->sides[0], tie->shares[1]), triangle->sides[1], tie->shares[2]);
}

/* From there to where the point is. */
static gel_vec3 error_of(const gel_surface_tie *tie, const tie_triangle *triangle, const gel_particle *first,
                         const gel_particle *second)
{
    gel_vec3 error = vec_scale(arm_of(tie, triangle), -1);
    for (uint32_t k = 0; k < 4; k++)
        error = vec_add_scaled(error, between(&second[tie->corners[0]], &first[tie->particles[k]]), tie->weights[k]);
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

/* How a triangle's corners share a pull on its tie's point. */
typedef struct corner_pulls {
    gel_vec3 gradients[3];
    float inverse_mass;
} corner_pulls;

/* A pull across the triangle at a height tips it, by forces along its normal. */
static corner_pulls share_pull(const gel_surface_tie *tie, const tie_triangle *triangle, const gel_particle *host,
                               gel_vec3 direction)
{
    corner_pulls pulls = {0};
    for (uint32_t k = 0; k < 3; k++) {
        pulls.gradients[k] = vec_add_scaled(vec_scale(direction, tie->shares[k]), triangle->normal,
                                            -tie->height * vec_dot(direction, triangle->slopes[k]));
        pulls.inverse_mass += vec_dot(pulls.gradients[k], pulls.gradients[k]) * host[tie->corners[k]].inverse_mass;
    }
    return pulls;
}

static void pull_corners(const gel_surface_tie *tie, const corner_pulls *pulls, gel_particle *host, float lambda)
{
    for (uint32_t k = 0; k < 3; k++) {
        gel_particle *corner = &host[tie->corners[k]];
        corner->move = vec_add_scaled(corner->move, pulls->gradients[k], lambda * corner->inverse_mass);
    }
}

/* One scalar constraint, along the error. */
static void solve_tie(const gel_surface_tie *tie, gel_particle *first, gel_particle *second)
{
    tie_triangle triangle = triangle_of(tie, second);
    gel_vec3 error = error_of(tie, &triangle, first, second), direction = vec_unit(error);
    corner_pulls pulls = share_pull(tie, &triangle, second, direction);
    float inverse_effective_mass = pulls.inverse_mass;
    for (uint32_t k = 0; k < 4; k++)
        inverse_effective_mass += tie->weights[k] * tie->weights[k] * first[tie->particles[k]].inverse_mass;
    if (!(inverse_effective_mass > 0))
        return;
    float lambda = vec_length(error) / inverse_effective_mass;
    for (uint32_t k = 0; k < 4; k++) {
        gel_particle *particle = &first[tie->particles[k]];
        particle->move = vec_add_scaled(particle->move, direction, -lambda * tie->weights[k] * particle->inverse_mass);
    }
    pull_corners(tie, &pulls, second, lambda);
}

void gel_solve_surface_ties(const gel_surface_tie *ties, uint32_t count, gel_particle *first, gel_particle *second)
{
    for (uint32_t i = 0; i < count; i++)
        solve_tie(&ties[i], first, second);
}

void gel_tether_surface_ties(const gel_surface_tie *a, gel_particle *host_a, const gel_surface_tie *b,
                             gel_particle *host_b, float reach)
{
    tie_triangle under_a = triangle_of(a, host_a), under_b = triangle_of(b, host_b);
    gel_vec3 span = vec_add(between(&host_a[a->corners[0]], &host_b[b->corners[0]]),
                            vec_sub(arm_of(b, &under_b), arm_of(a, &under_a)));
    float excess = vec_length(span) - reach;
    if (!(excess > 0))
        return;
    corner_pulls on_a = share_pull(a, &under_a, host_a, vec_unit(span));
    corner_pulls on_b = share_pull(b, &under_b, host_b, vec_unit(span));
    if (!(on_a.inverse_mass + on_b.inverse_mass > 0))
        return;
    float lambda = excess / (on_a.inverse_mass + on_b.inverse_mass);
    pull_corners(a, &on_a, host_a, lambda);
    pull_corners(b, &on_b, host_b, -lambda);
}
