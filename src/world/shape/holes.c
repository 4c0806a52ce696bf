/* The volume that a set of triangles encloses once its holes are capped. */
#include "base/rims.h"
#include "world/shape/builder.h"

static double cone_volume(gel_vec3 apex, gel_vec3 a, gel_vec3 b, gel_vec3 c)
{
    return vec_dot(vec_sub(a, apex), triangle_normal(a, b, c)) / 6.0;
}

float geli_capped_volume(const geli_capped_surface *capped, const gel_vec3 *points)
{
    double volume = 0;
    for (size_t t = 0; t < capped->triangle_count; t++) {
        const uint32_t *corners = &capped->triangles[3 * t];
        volume += cone_volume(points[0], points[corners[0]], points[corners[1]], points[corners[2]]);
    }
    const gel_rim *rims = capped->rims;
    for (uint32_t first = 0, end = 0; first < capped->rim_count; first = end) {
        gel_vec3 start = points[rims[first].from], sum = vec_all(0);
        for (; end < capped->rim_count && rims[end].hole == rims[first].hole; end++)
            sum = vec_add(sum, vec_sub(points[rims[end].from], start));
        gel_vec3 centre = vec_add_scaled(start, sum, 1 / (float)(end - first));
        for (uint32_t i = first; i < end; i++)
            volume += cone_volume(points[0], centre, points[rims[i].to], points[rims[i].from]);
    }
    return (float)volume;
}

bool geli_cap_surface(const geli_builder *builder, geli_capped_surface *capped, const gel_vec3 *points,
                      uint32_t point_count, const bool *open)
{
    geli_rim_search search = {capped->triangles, capped->triangle_count, point_count, open};
    if (!builder->mesh->closed &&
        !geli_find_rims(builder->arena, builder->scratch, &search, &capped->rims, &capped->rim_count))
        return false;
    capped->volume = geli_capped_volume(capped, points);
    return true;
}
