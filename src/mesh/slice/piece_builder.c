#include "mesh/slice/piece_builder.h"

#include "mesh/process/successor.h"

geli_piece_builder geli_start_piece(geli_job *job, const gel_mesh *source)
{
    geli_piece_builder piece = {.job = job, .source = source};
    job->mesh->name = source->name;
    piece.vertex_points = geli_scratch_indices(job, source->vertex_count);
    piece.uv_numbers = geli_scratch_indices(job, source->uv_count);
    GELI_RESERVE(job, piece.sites, source->particle_count);
    for (uint32_t p = 0; p < source->particle_count; p++)
        geli_piece_site(&piece, (gel_origin){.from = p, .to = p}, source->positions[p]);
    GELI_PUSH(job, piece.raw.face_start) = 0;
    return piece;
}

uint32_t geli_piece_site(geli_piece_builder *piece, gel_origin origin, gel_vec3 rest)
{
    uint32_t site = piece->sites.count;
    GELI_PUSH(piece->job, piece->sites) = (geli_site){origin, rest, site, GEL_NONE};
    return site;
}

uint32_t geli_piece_point(geli_piece_builder *piece, uint32_t site, geli_color color)
{
    uint32_t point = piece->raw.points.count, alias = piece->sites.items[site].alias;
    geli_site *used = &piece->sites.items[alias];
    used->first_point = used->first_point == GEL_NONE ? point : used->first_point;
    GELI_PUSH(piece->job, piece->raw.points) = geli_file_point(piece->source, used->rest);
    GELI_PUSH(piece->job, piece->point_sites) = alias;
    if (piece->source->vertex_colors)
        GELI_PUSH(piece->job, piece->raw.colors) = color;
    return point;
}

uint32_t geli_piece_site_point(geli_piece_builder *piece, uint32_t site, geli_color color)
{
    uint32_t point = piece->sites.items[site].first_point;
    return point != GEL_NONE ? point : geli_piece_point(piece, site, color);
}

geli_color geli_vertex_color(const gel_mesh *mesh, uint32_t vertex)
{
    return mesh->vertex_colors ? geli_color_of(&mesh->vertex_colors[4 * (size_t)vertex]) : (geli_color){{1, 1, 1, 1}};
}

uint32_t geli_piece_vertex(geli_piece_builder *piece, uint32_t vertex)
{
    if (piece->vertex_points[vertex] == GEL_NONE)
        piece->vertex_points[vertex] =
            geli_piece_point(piece, piece->source->vertex_particle[vertex], geli_vertex_color(piece->source, vertex));
    return piece->vertex_points[vertex];
}

uint32_t geli_piece_uv(geli_piece_builder *piece, uint32_t corner)
{
    const gel_mesh *source = piece->source;
    size_t uv = source->corner_uv ? source->corner_uv[corner] : GEL_NONE;
    if (uv != GEL_NONE && piece->uv_numbers[uv] == GEL_NONE) {
        piece->uv_numbers[uv] = piece->raw.uvs.count;
        GELI_PUSH(piece->job, piece->raw.uvs) = (geli_uv){source->uvs[2 * uv], source->uvs[2 * uv + 1]};
    }
    return uv == GEL_NONE ? GEL_NONE : piece->uv_numbers[uv];
}

geli_piece_corner geli_piece_corner_of(geli_piece_builder *piece, uint32_t corner)
{
    const gel_mesh *source = piece->source;
    uint32_t point = geli_piece_vertex(piece, source->corner_vertex[corner]);
    return (geli_piece_corner){point, geli_piece_uv(piece, corner),
                               source->corner_smooth ? source->corner_smooth[corner] : 0};
}

void geli_piece_add_corner(geli_piece_builder *piece, geli_piece_corner corner)
{
    GELI_PUSH(piece->job, piece->raw.corner_vertex) = corner.point;
    GELI_PUSH(piece->job, piece->corner_uvs) = corner.uv;
    GELI_PUSH(piece->job, piece->corner_smooth) = corner.smooth;
}

void geli_piece_end_face(geli_piece_builder *piece, uint32_t finish)
{
    GELI_PUSH(piece->job, piece->raw.face_start) = piece->raw.corner_vertex.count;
    GELI_PUSH(piece->job, piece->face_finishes) = finish;
}

void geli_piece_copy_face(geli_piece_builder *piece, uint32_t face)
{
    const gel_mesh *source = piece->source;
    for (uint32_t c = source->face_start[face]; c < source->face_start[face + 1]; c++)
        geli_piece_add_corner(piece, geli_piece_corner_of(piece, c));
    geli_piece_end_face(piece, source->face_finish ? source->face_finish[face] : GEL_NONE);
}

uint32_t *geli_first_vertices(geli_job *job, const gel_mesh *mesh)
{
    uint32_t *vertices = geli_scratch(job, mesh->particle_count, sizeof *vertices);
    for (uint32_t v = mesh->vertex_count; v-- > 0;)
        vertices[mesh->vertex_particle[v]] = v;
    return vertices;
}

static bool is_empty(const geli_piece_builder *piece)
{
    const uint32_t *start = piece->raw.face_start.items, *points = piece->raw.corner_vertex.items;
    const uint32_t *sites = piece->point_sites.items;
    for (uint32_t f = 0; f < geli_raw_face_count(&piece->raw); f++)
        for (uint32_t c = start[f] + 2; c < start[f + 1]; c++)
            if (sites[points[c]] != sites[points[c - 1]] && sites[points[c]] != sites[points[start[f]]] &&
                sites[points[c - 1]] != sites[points[start[f]]])
                return false;
    return piece->raw.segments.count == 0;
}

void geli_build_piece(geli_piece_builder *piece)
{
    if (is_empty(piece))
        return;
    geli_job *job = piece->job;
    const gel_mesh *source = piece->source;
    geli_raw_mesh *raw = &piece->raw;
    uint32_t count = raw->points.count, *parents = geli_scratch(job, count, 2 * sizeof *parents);
    raw->welds = geli_scratch(job, count, sizeof *raw->welds);
    for (size_t i = 0; i < count; i++) {
        const geli_site *site = &piece->sites.items[piece->point_sites.items[i]];
        raw->welds[i] = site->first_point;
        parents[2 * i] = site->origin.from;
        parents[2 * i + 1] = site->origin.to;
    }
    raw->corner_uv = source->corner_uv ? piece->corner_uvs.items : NULL;
    raw->corner_normal = source->corner_smooth ? piece->corner_smooth.items : NULL;
    raw->face_finish = source->face_finish ? piece->face_finishes.items : NULL;
    raw->has_smooth_values = true;
    geli_build_successor(job, raw, source, parents);

    const uint32_t *points = geli_particle_points(job);
    gel_origin *origins = geli_owned_alloc(job, job->mesh->particle_count, sizeof *origins);
    for (uint32_t p = 0; p < job->mesh->particle_count; p++)
        origins[p] = piece->sites.items[piece->point_sites.items[points[p]]].origin;
    job->mesh->origins = origins;
    job->mesh->whole = job->owner->base;
}

gel_status geli_run_piece_job(const gel_context *context, geli_job_fn *work, const void *request, const gel_mesh **mesh,
                              gel_error *error)
{
    const gel_mesh *made = NULL;
    gel_status status = geli_run_job(context, work, request, &made, error);
    if (status != GEL_OK)
        return status;
    *mesh = made->particle_count ? made : NULL;
    if (!*mesh)
        gel_mesh_release(made);
    return GEL_OK;
}
