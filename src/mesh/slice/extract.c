/* gel_mesh_extract: some of a mesh's connected parts. */
#include <gelatin/modelling.h>

#include "base/error.h"
#include "mesh/process/topology.h"
#include "mesh/slice/piece_builder.h"

typedef struct extract_request {
    const gel_mesh *source;
    const bool *wanted;
} extract_request;

static void extract(geli_job *job, const void *request)
{
    const gel_mesh *source = ((const extract_request *)request)->source;
    const bool *wanted = ((const extract_request *)request)->wanted;
    geli_piece_builder piece = geli_start_piece(job, source);
    for (uint32_t f = 0; f < source->face_count; f++)
        if (wanted[source->particle_part[geli_corner_particle(source, source->face_start[f])]])
            geli_piece_copy_face(&piece, f);
    const uint32_t *vertices = geli_first_vertices(job, source);
    for (size_t e = source->edge_count; e < source->edge_count + source->segment_count; e++) {
        const uint32_t *ends = &source->edges[2 * e];
        if (!wanted[source->particle_part[ends[0]]])
            continue;
        uint32_t from = geli_piece_vertex(&piece, vertices[ends[0]]), to = geli_piece_vertex(&piece, vertices[ends[1]]);
        GELI_PUSH(job, piece.raw.segments) = (geli_segment){{from, to}};
    }
    for (uint32_t p = 0; p < source->particle_count; p++) {
        if (!wanted[source->particle_part[p]] || piece.sites.items[p].first_point != GEL_NONE)
            continue;
        uint32_t lone = geli_piece_vertex(&piece, vertices[p]);
        GELI_PUSH(job, piece.raw.segments) = (geli_segment){{lone, lone}};
    }
    geli_build_piece(&piece);
}

gel_status gel_mesh_extract(const gel_context *context, const gel_mesh *source, const bool *wanted,
                            const gel_mesh **mesh, gel_error *error)
{
    if (!source || !wanted || !mesh)
        return geli_fail(error, GEL_ERROR_ARGUMENT,
                         "extracting needs a mesh, its wanted parts, and a place for the result");
    return geli_run_piece_job(context, extract, &(extract_request){source, wanted}, mesh, error);
}
