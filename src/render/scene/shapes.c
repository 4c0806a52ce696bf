#include "render/scene/shapes.h"

#include <stdlib.h>
#include <string.h>

#include "base/vector.h"

#define SPHERE_CELLS 24
#define CYLINDER_SIDES 64 /* a multiple of 4, so that it touches its bounds */

/* A cylinder's rims are rounded, so that they catch the light. */
#define RIM_STEPS 3
#define REST_RIM 0.125f /* their radius before shape_stretch */
#define RIM 0.05f       /* and after it, as a fraction of the cylinder's radius */

/* From the centre of a cap to the middle: the centre, a ring that keeps the cap's normals flat, the rim, and a ring
 * that does so for the side. */
#define PROFILE_POINTS (RIM_STEPS + 4)

/* The library welds the quads, and winds them outward. */
static const gel_mesh *make_quads(uint32_t quads, gel_vec3 (*corner)(uint32_t quad, uint32_t across, uint32_t up))
{
    gel_vec3 *vertices = calloc((size_t)4 * quads, sizeof *vertices);
    uint32_t *indices = calloc((size_t)5 * quads, sizeof *indices);
    const gel_mesh *mesh = NULL;
    for (uint32_t i = 0; vertices && indices && i < 4 * quads; i++) {
        vertices[i] = corner(i / 4, i % 4 == 1 || i % 4 == 2, i % 4 >= 2);
        indices[i] = i;
        indices[4 * quads + i / 4] = 4;
    }
    if (vertices && indices)
        gel_mesh_create(NULL, &(gel_polygons){vertices, 4 * quads, indices, indices + (size_t)4 * quads, quads}, &mesh,
                        NULL);
    free(vertices);
    free(indices);
    return mesh;
}

/* `u` and `v` run from 0 to 1. */
static gel_vec3 on_cube(uint32_t side, float u, float v)
{
    float along[3] = {side < 3 ? 1 : -1, 2 * u - 1, 2 * v - 1};
    return vec(along[side % 3], along[(side + 1) % 3], along[(side + 2) % 3]);
}

static gel_vec3 box_corner(uint32_t quad, uint32_t across, uint32_t up)
{
    return on_cube(quad, (float)across, (float)up);
}

static gel_vec3 sphere_corner(uint32_t quad, uint32_t across, uint32_t up)
{
    uint32_t column = quad % SPHERE_CELLS + across, row = quad / SPHERE_CELLS % SPHERE_CELLS + up;
    return vec_unit(
        on_cube(quad / (SPHERE_CELLS * SPHERE_CELLS), (float)column / SPHERE_CELLS, (float)row / SPHERE_CELLS));
}

static gel_vec3 cylinder_corner(uint32_t quad, uint32_t across, uint32_t up)
{
    uint32_t ring = quad / CYLINDER_SIDES + up;
    uint32_t point = ring < PROFILE_POINTS ? ring : 2 * PROFILE_POINTS - 1 - ring;
    float bend = (float)M_PI_2 * clamp(((float)point - 2) / RIM_STEPS, 0, 1);
    float radius = point == 0 ? 0 : point == 1 ? 1 - 2 * REST_RIM : 1 - REST_RIM * (1 - sinf(bend));
    float z = point == PROFILE_POINTS - 1 ? 1 - 2 * REST_RIM : 1 - REST_RIM * (1 - cosf(bend));
    float angle = 2 * (float)M_PI * (float)((quad + across) % CYLINDER_SIDES) / CYLINDER_SIDES;
    return vec(radius * cosf(angle), radius * sinf(angle), ring < PROFILE_POINTS ? z : -z);
}

const gel_mesh *shape_create(gel_obstacle_kind kind)
{
    if (kind == GEL_OBSTACLE_CYLINDER)
        return make_quads(CYLINDER_SIDES * (2 * PROFILE_POINTS - 1), cylinder_corner);
    if (kind == GEL_OBSTACLE_SPHERE)
        return make_quads(6 * SPHERE_CELLS * SPHERE_CELLS, sphere_corner);
    return make_quads(6, box_corner);
}

gel_vec3 shape_stretch(gel_obstacle_kind kind, gel_vec3 point, gel_vec3 half)
{
    if (kind != GEL_OBSTACLE_CYLINDER)
        return vec(point.x * half.x, point.y * half.y, point.z * half.z);
    /* All but the caps' centres keep their distances from the rim, in radii of the rim, so it stays round. */
    float scale = min_f(RIM * half.x, 0.3f * half.z) / REST_RIM;
    float radius = hypotf(point.x, point.y);
    float spread = radius > 0.5f ? (half.x - (1 - radius) * scale) / radius : 0;
    return vec(point.x * spread, point.y * spread, copysignf(half.z - (1 - fabsf(point.z)) * scale, point.z));
}

gel_box shape_bounds(const gel_mesh *mesh)
{
    gel_box bounds = box_empty();
    for (uint32_t p = 0; p < mesh->particle_count; p++)
        bounds = box_with(bounds, mesh->positions[p]);
    return bounds;
}

static void add_to_corners(const uint32_t corners[3], gel_vec3 value, gel_vec3 *sums)
{
    for (int k = 0; k < 3; k++)
        sums[corners[k]] = vec_add(sums[corners[k]], value);
}

static void normalise(gel_vec3 *vectors, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        vectors[i] = vec_unit(vectors[i]);
}

void shape_normals(const gel_mesh *mesh, const gel_vec3 *positions, gel_vec3 *normals)
{
    memset(normals, 0, mesh->particle_count * sizeof *normals);
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *p = &mesh->triangle_particles[3 * t];
        add_to_corners(p, triangle_normal(positions[p[0]], positions[p[1]], positions[p[2]]), normals);
    }
    normalise(normals, mesh->particle_count);
}

void shape_tangents(const gel_mesh *mesh, const gel_vec3 *positions, gel_vec3 axis, gel_vec3 *tangents)
{
    memset(tangents, 0, mesh->particle_count * sizeof *tangents);
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *p = &mesh->triangle_particles[3 * t];
        gel_vec3 first = vec_sub(positions[p[1]], positions[p[0]]), second = vec_sub(positions[p[2]], positions[p[0]]);
        float first_rise = vec_dot(vec_sub(mesh->positions[p[1]], mesh->positions[p[0]]), axis);
        float second_rise = vec_dot(vec_sub(mesh->positions[p[2]], mesh->positions[p[0]]), axis);
        /* The gradient, weighted by area, is square to the contour. */
        gel_vec3 contour = vec_add_scaled(vec_scale(first, second_rise), second, -first_rise);
        add_to_corners(p, vec_cross(vec_unit(vec_cross(first, second)), contour), tangents);
    }
    normalise(tangents, mesh->particle_count);
}
