#include "mesh/process/successor.h"

#include "mesh/process/build.h"
#include "mesh/process/finishes.h"
#include "mesh/process/topology.h"

uint32_t *geli_particle_points(geli_job *job)
{
    const gel_mesh *mesh = job->mesh;
    uint32_t *points = geli_scratch(job, mesh->particle_count, sizeof *points);
    for (uint32_t v = mesh->vertex_count; v-- > 0;)
        points[mesh->vertex_particle[v]] = mesh->vertex_number[v] - 1;
    return points;
}

static void inherit_groups(geli_job *job, const gel_mesh *source, const uint32_t *parents)
{
    gel_mesh *mesh = job->mesh;
    uint32_t *points = geli_particle_points(job), *last_group = geli_scratch_indices(job, source->particle_count);
    uint32_t *first = geli_scratch_indices(job, source->particle_count);
    uint32_t *next = geli_scratch(job, mesh->particle_count, sizeof *next);
    uint32_t *members = geli_scratch(job, mesh->particle_count, sizeof *members);
    for (uint32_t p = 0; p < mesh->particle_count; p++) {
        next[p] = first[parents[2 * (size_t)points[p]]];
        first[parents[2 * (size_t)points[p]]] = p;
    }
    gel_group *groups = geli_owned_alloc(job, source->group_count, sizeof *groups);
    for (uint32_t g = 0; g < source->group_count; g++) {
        const gel_group *group = &source->groups[g];
        uint32_t count = 0;
        for (uint32_t i = 0; i < group->particle_count; i++)
            last_group[group->particles[i]] = g;
        for (uint32_t i = 0; i < group->particle_count; i++)
            for (uint32_t p = first[group->particles[i]]; p != GEL_NONE; p = next[p])
                if (last_group[parents[2 * (size_t)points[p] + 1]] == g)
                    members[count++] = p;
        geli_sort_indices(members, count);
        if (count)
            groups[mesh->group_count++] =
                (gel_group){group->name, geli_owned_extend(job, members, count, count, sizeof *members), count};
    }
    mesh->groups = groups;
}

void geli_build_successor(geli_job *job, geli_raw_mesh *raw, const gel_mesh *source, const uint32_t *parents)
{
    gel_mesh *mesh = job->mesh;
    /* Only texts and images are shared, and those belong to the first of a line of meshes. */
    const gel_mesh *first = source;
    while (((const geli_mesh_owner *)first)->base)
        first = ((const geli_mesh_owner *)first)->base;
    job->owner->base = gel_mesh_retain(first);
    geli_build_mesh(job, raw);
    job->warnings.count = 0;
    if (raw->face_finish)
        geli_adopt_finishes(job, raw->face_finish, source->finishes, source->finish_maps, source->finish_count);
    mesh->images = source->images;
    mesh->image_count = source->image_count;
    if (source->group_count)
        inherit_groups(job, source, parents);
}
