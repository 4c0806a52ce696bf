#include "world/shape/triangle_pairs.h"

bool geli_lies_beyond(const geli_triangle_tree *tree, size_t triangle, size_t plane, float gap)
{
    const uint32_t *face = &tree->triangles[3 * plane];
    gel_vec3 origin = tree->points[face[0]];
    gel_vec3 normal = triangle_normal(origin, tree->points[face[1]], tree->points[face[2]]);
    float low = FLT_MAX, high = -FLT_MAX;
    for (uint32_t k = 0; k < 3; k++) {
        float height = vec_dot(vec_sub(tree->points[tree->triangles[3 * triangle + k]], origin), normal);
        low = min_f(low, height);
        high = max_f(high, height);
    }
    return max_f(low, -high) > gap * vec_length(normal);
}

typedef struct nearest_pair {
    geli_joint joint;
    float distance_squared;
} nearest_pair;

static void consider(nearest_pair *best, gel_vec3 from, gel_vec3 to)
{
    float distance_squared = vec_distance_squared(from, to);
    if (distance_squared < best->distance_squared)
        *best = (nearest_pair){{.from = from, .to = to}, distance_squared};
}

static float fraction_of(float part, float whole)
{
    return whole > 0 ? clamp(part / whole, 0, 1) : 0;
}

static void consider_edges(nearest_pair *best, gel_vec3 a, gel_vec3 a_end, gel_vec3 b, gel_vec3 b_end)
{
    gel_vec3 u = vec_sub(a_end, a), v = vec_sub(b_end, b), apart = vec_sub(b, a), normal = vec_cross(u, v);
    float s = fraction_of(vec_dot(vec_cross(apart, v), normal), vec_dot(normal, normal));
    gel_vec3 to = vec_add_scaled(b, v, fraction_of(s * vec_dot(u, v) - vec_dot(apart, v), vec_dot(v, v)));
    consider(best, vec_add_scaled(a, u, fraction_of(vec_dot(vec_sub(to, a), u), vec_dot(u, u))), to);
}

static bool lies_over(const gel_vec3 face[3], gel_vec3 normal, gel_vec3 point)
{
    for (uint32_t k = 0; k < 3; k++)
        if (vec_dot(triangle_normal(face[k], face[(k + 1) % 3], point), normal) <= 0)
            return false;
    return true;
}

/* The corners of one triangle against the inside of the other, and its edges where they pass through that. */
static void consider_face(nearest_pair *best, const gel_vec3 corners[3], const gel_vec3 face[3], bool face_is_first)
{
    gel_vec3 normal = vec_unit(triangle_normal(face[0], face[1], face[2]));
    for (uint32_t k = 0; k < 3; k++) {
        gel_vec3 point = corners[k], next = corners[(k + 1) % 3];
        float height = vec_dot(vec_sub(point, face[0]), normal), next_height = vec_dot(vec_sub(next, face[0]), normal);
        if (lies_over(face, normal, point)) {
            gel_vec3 foot = vec_add_scaled(point, normal, -height);
            consider(best, face_is_first ? foot : point, face_is_first ? point : foot);
        }
        if ((height < 0) == (next_height < 0))
            continue;
        gel_vec3 through = vec_mix(point, next, height / (height - next_height));
        if (lies_over(face, normal, through))
            consider(best, through, through);
    }
}

geli_joint geli_nearest_points(const geli_triangle_tree *tree, size_t first, size_t second, float enough)
{
    gel_vec3 a[3], b[3];
    for (uint32_t k = 0; k < 3; k++) {
        a[k] = tree->points[tree->triangles[3 * first + k]];
        b[k] = tree->points[tree->triangles[3 * second + k]];
    }
    nearest_pair best = {.distance_squared = FLT_MAX};
    for (uint32_t pair = 0; pair < 9; pair++)
        consider(&best, a[pair / 3], b[pair % 3]);
    if (best.distance_squared <= enough * enough)
        return best.joint;
    consider_face(&best, a, b, false);
    consider_face(&best, b, a, true);
    for (uint32_t pair = 0; pair < 9 && best.distance_squared > enough * enough; pair++)
        consider_edges(&best, a[pair / 3], a[(pair / 3 + 1) % 3], b[pair % 3], b[(pair + 1) % 3]);
    return best.joint;
}
