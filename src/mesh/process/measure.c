#include "mesh/process/measure.h"

#include "base/mesh_size.h"
#include "mesh/process/dvec3.h"

/* Half of it on either side of the plane. */
static const double FLAT_THICKNESS = 0.002;

static geli_dvec3 triangle_normal(const gel_mesh *mesh, uint32_t triangle)
{
    const uint32_t *particles = &mesh->triangle_particles[3 * (size_t)triangle];
    return geli_dvec3_normal(geli_dvec3_of(mesh->positions[particles[0]]), geli_dvec3_of(mesh->positions[particles[1]]),
                             geli_dvec3_of(mesh->positions[particles[2]]));
}

static bool is_thin_along(const gel_mesh *mesh, geli_dvec3 direction)
{
    double allowed = FLAT_THICKNESS * geli_longest_side(mesh) / mesh->unit * geli_dvec3_length(direction);
    double low = INFINITY, high = -INFINITY;
    for (uint32_t p = 0; p < mesh->particle_count && high - low <= allowed; p++) {
        double height = geli_dvec3_dot(geli_dvec3_of(mesh->positions[p]), direction);
        low = height < low ? height : low;
        high = height > high ? height : high;
    }
    return high - low <= allowed;
}

void geli_measure(gel_mesh *mesh)
{
    double area = 0, volume = 0;
    geli_dvec3 facing = {0, 0, 0}; /* the sum of the normals, each turned to agree with those before it */
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        geli_dvec3 normal = triangle_normal(mesh, t);
        area += geli_dvec3_length(normal);
        volume += geli_dvec3_dot(normal, geli_dvec3_of(mesh->positions[mesh->triangle_particles[3 * (size_t)t]]));
        facing = geli_dvec3_add_scaled(facing, geli_dvec3_dot(facing, normal) < 0 ? -1 : 1, normal);
    }
    mesh->area = area / 2 * mesh->unit * mesh->unit;
    mesh->volume = volume / 6 * mesh->unit * mesh->unit * mesh->unit;
    mesh->flat = area > 0 && (is_thin_along(mesh, facing) || is_thin_along(mesh, (geli_dvec3){1, 0, 0}) ||
                              is_thin_along(mesh, (geli_dvec3){0, 1, 0}) || is_thin_along(mesh, (geli_dvec3){0, 0, 1}));
}
