/* Cutting a mesh apart, for tearing. */
#include "base/error.h"
#include "mesh/process/derive.h"

#include <string.h>

typedef struct split_request {
    const gel_mesh *source;
    const uint32_t *corner_particle;
    uint32_t particle_count;
} split_request;

/* Finds each new particle's old one, and returns how many corners move. */
static uint32_t find_parents(geli_job *job, const split_request *cut, geli_parents *parents)
{
    uint32_t old = cut->source->particle_count, moved = 0;
    memset(parents, 0xff, (cut->particle_count - old) * sizeof *parents);
    for (uint32_t c = 0; c < geli_corner_count(cut->source); c++) {
        uint32_t own = geli_corner_particle(cut->source, c), wanted = cut->corner_particle[c];
        if (wanted == own)
            continue;
        if (wanted < old || wanted >= cut->particle_count)
            geli_job_fail(job, GEL_ERROR_ARGUMENT, geli_whole_file(job),
                          "corner %u must keep its particle or get a new one", c);
        if (parents[wanted - old].of[0] != GEL_NONE && parents[wanted - old].of[0] != own)
            geli_job_fail(job, GEL_ERROR_ARGUMENT, geli_whole_file(job), "new particle %u comes from two old ones",
                          wanted);
        parents[wanted - old] = (geli_parents){{own, own, own, own}};
        moved++;
    }
    for (uint32_t p = old; p < cut->particle_count; p++)
        if (parents[p - old].of[0] == GEL_NONE)
            geli_job_fail(job, GEL_ERROR_ARGUMENT, geli_whole_file(job), "new particle %u has no corner", p);
    return moved;
}

/* A vertex is copied once for each new particle that its corners go to. */
static void move_corners(geli_job *job, const split_request *cut, uint32_t moved)
{
    const gel_mesh *source = cut->source;
    uint32_t corners = geli_corner_count(source), old = source->particle_count;
    uint32_t *corner_vertex = geli_owned_extend(job, source->corner_vertex, corners, corners, sizeof *corner_vertex);
    geli_pair_set copies = geli_pair_set_make(job, cut->particle_count - old, moved);
    for (uint32_t c = 0; c < corners; c++)
        if (cut->corner_particle[c] >= old)
            corner_vertex[c] =
                source->vertex_count + geli_intern_pair(&copies, cut->corner_particle[c] - old, corner_vertex[c]);
    job->mesh->corner_vertex = corner_vertex;

    geli_check_limit(job, geli_whole_file(job), (uint64_t)source->vertex_count + copies.count, GEL_MAX_VERTICES,
                     "vertices");
    geli_vertices vertices = geli_add_vertices(job, copies.count);
    for (size_t i = 0, v = source->vertex_count; i < copies.count; i++, v++) {
        vertices.particles[v] = old + copies.ends[2 * i];
        if (vertices.colors)
            memcpy(&vertices.colors[4 * v], &source->vertex_colors[4 * (size_t)copies.ends[2 * i + 1]], 4);
    }
}

static void split(geli_job *job, const void *request)
{
    const split_request *cut = request;
    const gel_mesh *source = cut->source;
    /* Arrays are shared only with the original, unsplit mesh, so that each torn mesh in between can be freed. */
    const geli_mesh_owner *owner = (const geli_mesh_owner *)source;
    geli_derive(job, source, owner->is_split ? owner->base : source);
    job->owner->is_split = true;

    uint32_t added = cut->particle_count - source->particle_count;
    geli_parents *parents = geli_scratch(job, added, sizeof *parents);
    move_corners(job, cut, find_parents(job, cut, parents));
    geli_add_particles(job, parents, added);

    geli_pair_set edges = geli_find_sides(job, source->segment_count);
    for (size_t e = source->edge_count; e < source->edge_count + source->segment_count; e++)
        geli_intern_edge(&edges, source->edges[2 * e], source->edges[2 * e + 1]);
    geli_finish_edges(job, &edges);
    geli_find_triangle_particles(job);
}

gel_status gel_mesh_split(const gel_context *context, const gel_mesh *source, const uint32_t *corner_particle,
                          uint32_t particle_count, const gel_mesh **mesh, gel_error *error)
{
    if (!source || !corner_particle || particle_count < source->particle_count ||
        particle_count - source->particle_count > geli_corner_count(source))
        return geli_fail(error, GEL_ERROR_ARGUMENT, "a split needs a mesh, and from none to one new particle a corner");
    return geli_run_job(context, split, &(split_request){source, corner_particle, particle_count}, mesh, error);
}
