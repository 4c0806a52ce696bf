#include "render/optics/mesh_caster.h"

#include <stdlib.h>
#include <string.h>

#include <gelatin/solid_collision.h>

typedef struct cast_mesh {
    uint64_t id; /* of the draw mesh; 0 if there is no surface */
    uint32_t triangle_count;
    gel_surface *surface;
    const uint32_t *indices;
    uint32_t *first, *next; /* for each vertex, a linked list of the triangles that begin with it */
} cast_mesh;

static void free_mesh(cast_mesh *mesh)
{
    free(mesh->surface);
    free(mesh->first);
    free(mesh->next);
    *mesh = (cast_mesh){0};
}

void mesh_caster_free(mesh_caster *caster)
{
    for (uint32_t i = 0; i < caster->count; i++)
        free_mesh(&caster->meshes[i]);
    free(caster->meshes);
    *caster = (mesh_caster){0};
}

static bool build_mesh(cast_mesh *mesh, const optic *optic)
{
    gel_surface_def def = gel_default_surface_def();
    def.particle_count = optic->vertex_count;
    def.rest = optic->positions;
    def.triangles = optic->indices;
    def.triangle_count = optic->triangle_count;
    free_mesh(mesh);
    mesh->surface = malloc(gel_surface_size(&def) + 1);
    mesh->first = calloc(optic->vertex_count, sizeof *mesh->first);
    mesh->next = calloc(optic->triangle_count, sizeof *mesh->next);
    if (!mesh->surface || !mesh->first || !mesh->next || !gel_surface_build(mesh->surface, &def))
        return false;
    for (uint32_t t = 0; t < optic->triangle_count; t++) {
        uint32_t *first = &mesh->first[optic->indices[(size_t)3 * t]];
        mesh->next[t] = *first;
        *first = t;
    }
    mesh->id = optic->drawable->mesh->id;
    mesh->triangle_count = optic->triangle_count;
    return true;
}

static uint32_t triangle_of(const cast_mesh *mesh, const uint32_t corners[3])
{
    uint32_t t = mesh->first[corners[0]];
    while (t && memcmp(&mesh->indices[(size_t)3 * t], corners, sizeof(uint32_t[3])) != 0)
        t = mesh->next[t];
    return t;
}

static bool cast(const void *data, gel_vec3 origin, gel_vec3 direction, float reach, ray_hit *hit)
{
    const mesh_caster *caster = data;
    bool found = false;
    for (uint32_t i = 0; i < caster->count; i++) {
        gel_surface_hit own;
        if (gel_surface_cast(caster->meshes[i].surface, origin, direction, reach, &own)) {
            *hit = (ray_hit){i, triangle_of(&caster->meshes[i], own.corners), own.u, own.v, own.distance};
            reach = own.distance;
            found = true;
        }
    }
    return found;
}

bool mesh_caster_attach(mesh_caster *caster, optic_scene *scene)
{
    if (caster->count != scene->count) {
        mesh_caster_free(caster);
        caster->meshes = calloc((size_t)scene->count + 1, sizeof *caster->meshes);
        if (!caster->meshes)
            return false;
        caster->count = scene->count;
    }
    for (uint32_t i = 0; i < scene->count; i++) {
        const optic *optic = &scene->optics[i];
        cast_mesh *mesh = &caster->meshes[i];
        if (mesh->id == optic->drawable->mesh->id && mesh->triangle_count == optic->triangle_count)
            gel_surface_fit_points(mesh->surface, optic->positions);
        else if (!build_mesh(mesh, optic))
            return false;
        mesh->indices = optic->indices;
    }
    scene->cast = cast;
    scene->caster = caster;
    return true;
}
