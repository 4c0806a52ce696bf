/* Each stage frees its inputs, so that peak memory stays near the size of the finished mesh. */
#include "mesh/process/build.h"

#include "mesh/process/measure.h"
#include "mesh/process/stages.h"
#include "mesh/process/topology.h"
#include "mesh/process/triangulate.h"

static uint32_t *expand_runs(geli_job *job, const geli_face_runs *runs, uint32_t face_count, uint32_t initial)
{
    if (runs->count == 0)
        return NULL;
    uint32_t *values = geli_scratch(job, face_count, sizeof *values), value = initial;
    for (uint32_t f = 0, next = 0; f < face_count; f++) {
        if (next < runs->count && runs->items[next].first_face == f)
            value = runs->items[next++].value;
        values[f] = value;
    }
    return values;
}

static void adopt_faces(geli_job *job, geli_raw_mesh *raw)
{
    gel_mesh *mesh = job->mesh;
    mesh->face_count = geli_raw_face_count(raw);
    mesh->face_start = geli_owned_adopt(job, raw->face_start.items, raw->face_start.count, sizeof(uint32_t));
    mesh->corner_vertex = raw->corner_vertex.items =
        geli_owned_adopt(job, raw->corner_vertex.items, raw->corner_vertex.count, sizeof(uint32_t));
}

static void adopt_corner_attributes(geli_job *job, const geli_raw_mesh *raw)
{
    gel_mesh *mesh = job->mesh;
    uint32_t count = raw->corner_vertex.count, first_uv = 0;
    while (raw->corner_uv && first_uv < count && raw->corner_uv[first_uv] == GEL_NONE)
        first_uv++;
    if (raw->corner_uv && first_uv < count) {
        mesh->corner_uv = geli_owned_adopt(job, raw->corner_uv, count, sizeof(uint32_t));
        mesh->uv_count = raw->uvs.count;
        mesh->uvs = geli_owned_adopt(job, raw->uvs.items, raw->uvs.count, sizeof(geli_uv));
    }
    if (raw->corner_normal)
        mesh->corner_smooth = geli_owned_adopt(job, raw->corner_normal, count, sizeof(uint32_t));
}

static void orient_and_find_edges(geli_job *job, const geli_raw_mesh *raw)
{
    const gel_mesh *mesh = job->mesh;
    geli_pair_set edges = geli_find_sides(job, raw->segments.count);
    geli_orient(job, raw, &edges);
    if (mesh->flipped_face_count) { /* the edges' order follows the corners' */
        geli_pair_set_free(job, &edges);
        geli_scratch_free(job, mesh->edge_faces);
        edges = geli_find_sides(job, raw->segments.count);
    }
    for (uint32_t i = 0; i < raw->segments.count; i++) {
        const uint32_t *ends = raw->segments.items[i].ends;
        if (mesh->vertex_particle[ends[0]] != mesh->vertex_particle[ends[1]])
            geli_intern_edge(&edges, mesh->vertex_particle[ends[0]], mesh->vertex_particle[ends[1]]);
    }
    geli_finish_edges(job, &edges);
}

void geli_build_mesh(geli_job *job, geli_raw_mesh *raw)
{
    geli_weld(job, raw);
    geli_gather_groups(job, raw);
    if (!raw->face_finish)
        raw->face_finish = expand_runs(job, &raw->finish_runs, geli_raw_face_count(raw), GEL_NONE);
    raw->face_smoothing = expand_runs(job, &raw->smoothing_runs, geli_raw_face_count(raw), 0);
    geli_clean_faces(job, raw);
    adopt_faces(job, raw);
    if (!raw->has_smooth_values)
        geli_find_smoothing(job, raw);
    orient_and_find_edges(job, raw);
    adopt_corner_attributes(job, raw);
    geli_triangulate(job);
    geli_find_triangle_particles(job);
    geli_measure(job->mesh);
}
