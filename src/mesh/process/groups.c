/* The particles of each `g` and `o` name. */
#include "mesh/process/stages.h"

#include "mesh/process/topology.h"

typedef struct group_builder {
    const gel_mesh *mesh;
    uint32_t group;
    uint32_t *last_group; /* for each particle, the last that took it */
    uint32_t *particles, count;
} group_builder;

static void take_vertex(group_builder *builder, uint32_t vertex)
{
    if (vertex == GEL_NONE)
        return;
    uint32_t particle = builder->mesh->vertex_particle[vertex];
    if (builder->last_group[particle] != builder->group) {
        builder->last_group[particle] = builder->group;
        builder->particles[builder->count++] = particle;
    }
}

static void take_range(group_builder *builder, const geli_raw_mesh *raw, const geli_group_range *range)
{
    const uint32_t *face_start = raw->face_start.items;
    for (uint32_t c = face_start[range->first_face]; c < face_start[range->end_face]; c++)
        take_vertex(builder, raw->corner_vertex.items[c]);
    for (uint32_t i = range->first_segment; i < range->end_segment; i++) {
        take_vertex(builder, raw->segments.items[i].ends[0]);
        take_vertex(builder, raw->segments.items[i].ends[1]);
    }
}

/* A group is nearly always a dense range of particles, and then a scan is quicker than a sort. */
static void sort_particles(group_builder *builder)
{
    uint32_t low = GEL_NONE, high = 0;
    for (uint32_t i = 0; i < builder->count; i++) {
        low = builder->particles[i] < low ? builder->particles[i] : low;
        high = builder->particles[i] > high ? builder->particles[i] : high;
    }
    if ((high - low) / 32 > builder->count) {
        geli_sort_indices(builder->particles, builder->count);
        return;
    }
    for (uint32_t p = low, i = 0; p <= high; p++)
        if (builder->last_group[p] == builder->group)
            builder->particles[i++] = p;
}

void geli_gather_groups(geli_job *job, const geli_raw_mesh *raw)
{
    gel_mesh *mesh = job->mesh;
    uint32_t names = raw->group_names.list.count;
    if (raw->group_ranges.count == 0)
        return;
    uint32_t *first = geli_scratch_indices(job, names),
             *next = geli_scratch(job, raw->group_ranges.count, sizeof *next);
    for (uint32_t s = raw->group_ranges.count; s--;) {
        next[s] = first[raw->group_ranges.items[s].group];
        first[raw->group_ranges.items[s].group] = s;
    }
    gel_group *groups = geli_owned_alloc(job, names, sizeof *groups);
    group_builder builder = {.mesh = mesh, .last_group = geli_scratch_indices(job, mesh->particle_count)};
    builder.particles = geli_scratch(job, mesh->particle_count, sizeof(uint32_t));
    for (; builder.group < names; builder.group++) {
        builder.count = 0;
        for (uint32_t s = first[builder.group]; s != GEL_NONE; s = next[s])
            take_range(&builder, raw, &raw->group_ranges.items[s]);
        if (builder.count == 0)
            continue;
        sort_particles(&builder);
        gel_group *group = &groups[mesh->group_count++];
        group->name = geli_owned_printable(job, raw->group_names.list.items[builder.group]);
        group->particles = geli_owned_extend(job, builder.particles, builder.count, builder.count, sizeof(uint32_t));
        group->particle_count = builder.count;
    }
    mesh->groups = groups;
    geli_scratch_free(job, builder.last_group);
    geli_scratch_free(job, builder.particles);
}
