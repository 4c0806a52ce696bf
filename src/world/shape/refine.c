/* Longest-edge bisection. It adds undrawn points to large faces and long edges, so that a coarse model has something
 * there to carry mass and contacts. An edge is halved exactly when it is too long, so the triangles on its two sides
 * always agree. */
#include "world/shape/builder.h"

#define MAX_NEW_TRIANGLES 1.5e6

/* Each round of three splits at least halves the longest edge, and one that starts at most 2 long stops above 1/256. */
enum {
    MAX_SPLIT_DEPTH = 64
};

typedef struct refinement {
    geli_arena *scratch;
    float max_length_squared;
    geli_list points, barycentrics, triangles;
    geli_table midpoints;
} refinement;

/* Part of a triangle of the mesh: its points, and each one's weights on that triangle. */
typedef struct fragment {
    uint32_t points[3];
    gel_vec3 weights[3];
} fragment;

static uint32_t longest_side(const gel_vec3 *points, const uint32_t corners[3], float *length_squared)
{
    uint32_t longest = 0;
    *length_squared = 0;
    for (uint32_t k = 0; k < 3; k++) {
        float length = vec_distance_squared(points[corners[k]], points[corners[(k + 1) % 3]]);
        if (length > *length_squared) {
            *length_squared = length;
            longest = k;
        }
    }
    return longest;
}

static uint32_t midpoint(refinement *work, uint32_t a, uint32_t b, const geli_barycentric *barycentric)
{
    const uint32_t *found =
        geli_table_at(work->scratch, &work->midpoints, a < b ? a : b, a < b ? b : a, work->points.count);
    if (found && *found == work->points.count) {
        const gel_vec3 *points = work->points.items;
        gel_vec3 point = vec_scale(vec_add(points[a], points[b]), 0.5f);
        geli_append(work->scratch, &work->points, &point, sizeof point);
        geli_append(work->scratch, &work->barycentrics, barycentric, sizeof *barycentric);
    }
    return found && !work->scratch->failed ? *found : GEL_NONE;
}

/* The half that has `middle` in place of one end. A segment repeats its end, and both copies are replaced. */
static fragment half_of(fragment whole, uint32_t end, uint32_t middle, gel_vec3 weights)
{
    for (uint32_t k = 0; k < 3; k++) {
        if (whole.points[k] == end) {
            whole.points[k] = middle;
            whole.weights[k] = weights;
        }
    }
    return whole;
}

static bool split_triangle(refinement *work, const uint32_t source[3])
{
    fragment stack[MAX_SPLIT_DEPTH];
    stack[0] = (fragment){{source[0], source[1], source[2]}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (uint32_t depth = 1; depth > 0;) {
        fragment part = stack[--depth];
        float length_squared = 0;
        uint32_t from = longest_side(work->points.items, part.points, &length_squared), to = (from + 1) % 3;
        if (length_squared <= work->max_length_squared || depth + 2 > MAX_SPLIT_DEPTH) {
            geli_append(work->scratch, &work->triangles, part.points, sizeof part.points);
            continue;
        }
        gel_vec3 weights = vec_scale(vec_add(part.weights[from], part.weights[to]), 0.5f);
        uint32_t middle =
            midpoint(work, part.points[from], part.points[to],
                     &(geli_barycentric){{source[0], source[1], source[2]}, {weights.x, weights.y, weights.z}});
        if (middle == GEL_NONE)
            return false;
        stack[depth++] = half_of(part, part.points[from], middle, weights);
        stack[depth++] = half_of(part, part.points[to], middle, weights);
    }
    return !work->scratch->failed;
}

/* An estimate. A sliver breaks into more triangles than its length suggests. */
static double count_new_triangles(const geli_triangle_soup *soup, float max_length)
{
    double count = 0;
    for (size_t t = 0; t < soup->triangle_count; t++) {
        const uint32_t *corners = &soup->triangles[3 * t];
        float length_squared = 0;
        longest_side(soup->points, corners, &length_squared);
        if (length_squared <= max_length * max_length)
            continue;
        float lengths = sqrtf(length_squared) / max_length;
        gel_vec3 normal = triangle_normal(soup->points[corners[0]], soup->points[corners[1]], soup->points[corners[2]]);
        count += 2 * lengths * sqrtf(lengths) + 3 * vec_length(normal) / (max_length * max_length);
    }
    return count;
}

bool geli_refine(const geli_builder *builder, geli_triangle_soup *soup, float max_length)
{
    double count = count_new_triangles(soup, max_length);
    while (count > MAX_NEW_TRIANGLES) {
        max_length *= 1.5f;
        count = count_new_triangles(soup, max_length);
    }
    if (count == 0)
        return true;
    refinement work = {.scratch = builder->scratch, .max_length_squared = max_length * max_length};
    work.points = (geli_list){geli_arena_copy(work.scratch, soup->points, soup->point_count, sizeof(gel_vec3)),
                              soup->point_count, soup->point_count};
    if (!work.points.items)
        return false;
    for (size_t t = 0; t < soup->triangle_count; t++)
        if (!split_triangle(&work, &soup->triangles[3 * t]))
            return false;
    geli_arena_free(work.scratch, work.midpoints.entries);
    *soup = (geli_triangle_soup){work.points.items, work.points.count, work.triangles.items, work.triangles.count,
                                 work.barycentrics.items};
    return true;
}
