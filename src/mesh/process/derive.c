#include "mesh/process/derive.h"

void geli_derive(geli_job *job, const gel_mesh *source, const gel_mesh *owner)
{
    *job->mesh = *source;
    job->mesh->rig = NULL;
    job->mesh->origins = NULL;
    job->owner->base = gel_mesh_retain(owner);
}

geli_vertices geli_add_vertices(geli_job *job, uint32_t added)
{
    gel_mesh *mesh = job->mesh;
    uint32_t old = mesh->vertex_count, count = old + added;
    uint32_t *numbers = geli_owned_extend(job, mesh->vertex_number, old, count, sizeof *numbers);
    uint32_t last = numbers[old - 1] > mesh->file_vertex_count ? numbers[old - 1] : mesh->file_vertex_count;
    for (uint32_t v = old; v < count; v++)
        numbers[v] = ++last;
    geli_vertices vertices = {geli_owned_extend(job, mesh->vertex_particle, old, count, sizeof(uint32_t)), NULL};
    if (mesh->vertex_colors)
        vertices.colors = geli_owned_extend(job, mesh->vertex_colors, old, count, 4);
    mesh->vertex_count = count;
    mesh->vertex_number = numbers;
    mesh->vertex_particle = vertices.particles;
    mesh->vertex_colors = vertices.colors;
    return vertices;
}

/* Lists each new particle under whichever of its parents is in the fewest groups, so that a particle in many groups
 * does not make the time quadratic. */
static void list_children(geli_job *job, const geli_parents *parents, uint32_t added, uint32_t *first, uint32_t *next)
{
    const gel_mesh *mesh = job->mesh;
    uint32_t *memberships = geli_scratch_zeroed(job, mesh->particle_count, sizeof *memberships);
    for (uint32_t g = 0; g < mesh->group_count; g++)
        for (uint32_t i = 0; i < mesh->groups[g].particle_count; i++)
            memberships[mesh->groups[g].particles[i]]++;
    for (uint32_t child = 0; child < added; child++) {
        uint32_t rarest = parents[child].of[0];
        for (int i = 1; i < GELI_MAX_PARENTS; i++)
            if (memberships[parents[child].of[i]] < memberships[rarest])
                rarest = parents[child].of[i];
        next[child] = first[rarest];
        first[rarest] = child;
    }
    geli_scratch_free(job, memberships);
}

static bool all_marked(geli_parents parents, const uint32_t *marks, uint32_t mark)
{
    for (int i = 0; i < GELI_MAX_PARENTS; i++)
        if (marks[parents.of[i]] != mark)
            return false;
    return true;
}

static void extend_groups(geli_job *job, const geli_parents *parents, uint32_t added)
{
    gel_mesh *mesh = job->mesh;
    uint32_t old = mesh->particle_count, *first = geli_scratch_indices(job, old),
             *next = geli_scratch_indices(job, added);
    uint32_t *last_group = geli_scratch_indices(job, old), *joining = geli_scratch_indices(job, added);
    list_children(job, parents, added, first, next);
    gel_group *groups = geli_owned_extend(job, mesh->groups, mesh->group_count, mesh->group_count, sizeof *groups);
    for (uint32_t g = 0; g < mesh->group_count; g++) {
        uint32_t count = groups[g].particle_count, joined = 0;
        for (uint32_t i = 0; i < count; i++)
            last_group[groups[g].particles[i]] = g;
        for (uint32_t i = 0; i < count; i++)
            for (uint32_t child = first[groups[g].particles[i]]; child != GEL_NONE; child = next[child])
                if (all_marked(parents[child], last_group, g))
                    joining[joined++] = old + child;
        geli_sort_indices(joining, joined);
        uint32_t *particles = geli_owned_extend(job, groups[g].particles, count, count + joined, sizeof *particles);
        for (uint32_t i = 0; i < joined; i++)
            particles[count + i] = joining[i];
        groups[g] = (gel_group){groups[g].name, particles, count + joined};
    }
    mesh->groups = groups;
}

void geli_add_particles(geli_job *job, const geli_parents *parents, uint32_t added)
{
    gel_mesh *mesh = job->mesh;
    uint32_t old = mesh->particle_count;
    gel_vec3 *positions = geli_owned_extend(job, mesh->positions, old, old + added, sizeof *positions);
    for (uint32_t i = 0; i < added; i++) {
        gel_vec3 a = positions[parents[i].of[0]], b = positions[parents[i].of[1]];
        positions[old + i] = (gel_vec3){(a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2};
    }
    if (mesh->group_count)
        extend_groups(job, parents, added);
    mesh->positions = positions;
    mesh->particle_count = old + added;
}
