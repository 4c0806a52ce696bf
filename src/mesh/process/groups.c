/* The particles of each `g` and `o` name. */
#include "mesh/process/stages.h"

#include "mesh/process/topology.h"

typedef struct gathering {
    const gel_mesh *mesh;
    uint32_t group;
    uint32_t *last_group; /* for each particle, the last that took it */
    uint32_t *particles, count;
} gathering;

static void take_vertex(gathering *found, uint32_t vertex)
{
    if (vertex == GEL_NONE)
        return;
    uint32_t particle = found->mesh->vertex_particle[vertex];
    if (found->last_group[particle] != found->group) {
        found->last_group[particle] = found->group;
        found->particles[found->count++] = particle;
    }
}

static void take_stretch(gathering *found, const geli_draft *draft, const geli_stretch *stretch)
{
    const uint32_t *face_start = draft->face_start.items;
    for (uint32_t c = face_start[stretch->first_face]; c < face_start[stretch->end_face]; c++)
        take_vertex(found, draft->corner_vertex.items[c]);
    for (uint32_t i = stretch->first_link; i < stretch->end_link; i++) {
        take_vertex(found, draft->links.items[i].ends[0]);
        take_vertex(found, draft->links.items[i].ends[1]);
    }
}

/* A group is nearly always a dense range of particles, and then a scan is quicker than a sort. */
static void put_in_order(gathering *found)
{
    uint32_t low = GEL_NONE, high = 0;
    for (uint32_t i = 0; i < found->count; i++) {
        low = found->particles[i] < low ? found->particles[i] : low;
        high = found->particles[i] > high ? found->particles[i] : high;
    }
    if ((high - low) / 32 > found->count) {
        geli_sort_indices(found->particles, found->count);
        return;
    }
    for (uint32_t p = low, i = 0; p <= high; p++)
        if (found->last_group[p] == found->group)
            found->particles[i++] = p;
}

void geli_gather_groups(geli_job *job, const geli_draft *draft)
{
    gel_mesh *mesh = job->mesh;
    uint32_t names = draft->group_names.list.count;
    if (draft->stretches.count == 0)
        return;
    uint32_t *first = geli_nones(job, names), *next = geli_scratch(job, draft->stretches.count, sizeof *next);
    for (uint32_t s = draft->stretches.count; s--;) {
        next[s] = first[draft->stretches.items[s].group];
        first[draft->stretches.items[s].group] = s;
    }
    gel_group *groups = geli_kept(job, names, sizeof *groups);
    gathering found = {.mesh = mesh, .last_group = geli_nones(job, mesh->particle_count)};
    found.particles = geli_scratch(job, mesh->particle_count, sizeof(uint32_t));
    for (; found.group < names; found.group++) {
        found.count = 0;
        for (uint32_t s = first[found.group]; s != GEL_NONE; s = next[s])
            take_stretch(&found, draft, &draft->stretches.items[s]);
        if (found.count == 0)
            continue;
        put_in_order(&found);
        gel_group *group = &groups[mesh->group_count++];
        group->name = geli_keep_printable(job, draft->group_names.list.items[found.group]);
        group->particles = geli_extend(job, found.particles, found.count, found.count, sizeof(uint32_t));
        group->particle_count = found.count;
    }
    mesh->groups = groups;
    geli_drop(job, found.last_group);
    geli_drop(job, found.particles);
}
