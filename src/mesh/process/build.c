/* The stages from a draft to a mesh. Each frees what it has used up, so that the peak stays near the mesh's size. */
#include "mesh/process/build.h"

#include "mesh/process/measure.h"
#include "mesh/process/stages.h"
#include "mesh/process/topology.h"
#include "mesh/process/triangulate.h"

static uint32_t *expand_runs(geli_job *job, const geli_runs *runs, uint32_t face_count, uint32_t initial)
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

static void keep_faces(geli_job *job, geli_draft *draft)
{
    gel_mesh *mesh = job->mesh;
    mesh->face_count = geli_draft_faces(draft);
    mesh->face_start = geli_keep(job, draft->face_start.items, draft->face_start.count, sizeof(uint32_t));
    mesh->corner_vertex = draft->corner_vertex.items =
        geli_keep(job, draft->corner_vertex.items, draft->corner_vertex.count, sizeof(uint32_t));
}

static void keep_corner_attributes(geli_job *job, const geli_draft *draft)
{
    gel_mesh *mesh = job->mesh;
    uint32_t count = draft->corner_vertex.count, first_uv = 0;
    while (draft->corner_uv && first_uv < count && draft->corner_uv[first_uv] == GEL_NONE)
        first_uv++;
    if (draft->corner_uv && first_uv < count) {
        mesh->corner_uv = geli_keep(job, draft->corner_uv, count, sizeof(uint32_t));
        mesh->uv_count = draft->uvs.count;
        mesh->uvs = geli_keep(job, draft->uvs.items, draft->uvs.count, sizeof(geli_uv));
    }
    if (draft->corner_normal)
        mesh->corner_smooth = geli_keep(job, draft->corner_normal, count, sizeof(uint32_t));
}

static void orient_and_find_edges(geli_job *job, const geli_draft *draft)
{
    const gel_mesh *mesh = job->mesh;
    geli_pairs edges = geli_find_sides(job, draft->links.count);
    geli_orient(job, draft, &edges);
    if (mesh->flipped_face_count) { /* the edges' order follows the corners' */
        geli_pairs_drop(job, &edges);
        geli_drop(job, mesh->edge_faces);
        edges = geli_find_sides(job, draft->links.count);
    }
    for (uint32_t i = 0; i < draft->links.count; i++) {
        const uint32_t *ends = draft->links.items[i].ends;
        if (mesh->vertex_particle[ends[0]] != mesh->vertex_particle[ends[1]])
            geli_edge_number(&edges, mesh->vertex_particle[ends[0]], mesh->vertex_particle[ends[1]]);
    }
    geli_finish_edges(job, &edges);
}

void geli_build(geli_job *job, geli_draft *draft)
{
    geli_weld(job, draft);
    geli_gather_groups(job, draft);
    draft->face_finish = expand_runs(job, &draft->finish_runs, geli_draft_faces(draft), GEL_NONE);
    draft->face_smoothing = expand_runs(job, &draft->smoothing_runs, geli_draft_faces(draft), 0);
    geli_clean_faces(job, draft);
    keep_faces(job, draft);
    geli_match_normals(job, draft);
    orient_and_find_edges(job, draft);
    keep_corner_attributes(job, draft);
    geli_triangulate(job);
    geli_find_triangle_particles(job);
    geli_measure(job->mesh);
}
