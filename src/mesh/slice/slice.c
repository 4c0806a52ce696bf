/* gel_mesh_slice. Every particle counts as above the plane or below it, and never on it, so a face is always cut
 * through its sides. The crossings and the caps do not depend on which side is kept. */
#include <gelatin/modelling.h>

#include "base/containers.h"
#include "base/error.h"
#include "base/vector.h"
#include "base/versioned.h"
#include "mesh/process/topology.h"
#include "mesh/slice/piece_builder.h"
#include "mesh/slice/section.h"

/* Of an edge: a crossing stays this far from its ends, so that the two are still apart in an exported file. */
#define MIN_FRACTION 0.002f
#define MAX_SNAP 0.4f

/* No corner of the source has it. */
#define CAP_SMOOTH 0x80000000u

typedef struct slice_request {
    const gel_mesh *source;
    gel_slice_def def;
} slice_request;

/* Crossing i is site particle_count + i of the piece, and point i of the section. */
typedef struct slicing {
    geli_job *job;
    const gel_mesh *source;
    const gel_slice_def *def;
    gel_vec3 across, up; /* in the plane; a cap of the upper piece runs counter-clockwise in them */
    float *heights;
    geli_table crossings, crossing_points; /* by pairs of particles, and of vertices; the upper comes first */
    geli_piece_builder piece;
    geli_section section;
} slicing;

static bool is_above(const slicing *work, uint32_t particle)
{
    return work->heights[particle] > 0;
}

static bool is_kept(const slicing *work, uint32_t particle)
{
    return is_above(work, particle) != work->def->other_side;
}

static uint32_t *entry_for(slicing *work, geli_table *table, uint32_t a, uint32_t b)
{
    uint32_t *entry = geli_table_at(&work->job->scratch, table, a, b, GEL_NONE);
    geli_check_scratch(work->job);
    return entry;
}

static gel_vec3 place_of(const slicing *work, gel_origin origin)
{
    return vec_mix(work->def->places[origin.from], work->def->places[origin.to], origin.fraction);
}

static geli_site *site_of(const slicing *work, uint32_t crossing)
{
    return &work->piece.sites.items[work->source->particle_count + crossing];
}

static geli_color color_between(const gel_mesh *mesh, uint32_t from, uint32_t to, float fraction)
{
    geli_color color = geli_vertex_color(mesh, from);
    for (uint32_t i = 0; i < 4; i++)
        color.channels[i] += fraction * (geli_vertex_color(mesh, to).channels[i] - color.channels[i]);
    return color;
}

/* Between an upper vertex and a lower. */
static uint32_t crossing_of(slicing *work, uint32_t upper, uint32_t lower)
{
    const gel_mesh *source = work->source;
    gel_origin origin = {.from = source->vertex_particle[upper], .to = source->vertex_particle[lower]};
    uint32_t *known = entry_for(work, &work->crossings, origin.from, origin.to);
    if (*known != GEL_NONE)
        return *known;
    *known = work->section.points.count;
    origin.fraction = clamp(work->heights[origin.from] / (work->heights[origin.from] - work->heights[origin.to]),
                            MIN_FRACTION, 1 - MIN_FRACTION);
    gel_vec3 rest = vec_mix(source->positions[origin.from], source->positions[origin.to], origin.fraction);
    gel_vec3 offset = vec_sub(place_of(work, origin), work->def->places[0]);
    geli_color mixed = color_between(source, upper, lower, origin.fraction);
    const float *color = mixed.channels;
    geli_piece_site(&work->piece, origin, rest);
    GELI_PUSH(work->job, work->section.points) =
        (geli_cap_point){{vec_dot(offset, work->across), vec_dot(offset, work->up), rest.x, rest.y, rest.z, color[0],
                          color[1], color[2], color[3]},
                         *known};
    return *known;
}

static uint32_t crossing_point(slicing *work, uint32_t upper, uint32_t lower)
{
    uint32_t crossing = crossing_of(work, upper, lower), *known = entry_for(work, &work->crossing_points, upper, lower);
    if (*known == GEL_NONE)
        *known = geli_piece_point(&work->piece, work->source->particle_count + crossing,
                                  color_between(work->source, upper, lower, site_of(work, crossing)->origin.fraction));
    return *known;
}

/* Between an upper corner and a lower. Two faces share a normal there if they do at both ends. */
static geli_piece_corner crossing_corner(slicing *work, uint32_t upper, uint32_t lower)
{
    const gel_mesh *source = work->source;
    uint32_t from = source->corner_vertex[upper], to = source->corner_vertex[lower];
    geli_piece_corner corner = {crossing_point(work, from, to), GEL_NONE, 0};
    if (source->corner_smooth)
        corner.smooth = (source->corner_smooth[upper] * 65599u + source->corner_smooth[lower]) & ~CAP_SMOOTH;
    if (!source->corner_uv || source->corner_uv[upper] == GEL_NONE || source->corner_uv[lower] == GEL_NONE)
        return corner;
    const float *a = &source->uvs[2 * (size_t)source->corner_uv[upper]],
                *b = &source->uvs[2 * (size_t)source->corner_uv[lower]];
    float fraction = site_of(work, crossing_of(work, from, to))->origin.fraction;
    corner.uv = work->piece.raw.uvs.count;
    GELI_PUSH(work->job, work->piece.raw.uvs) =
        (geli_uv){a[0] + fraction * (b[0] - a[0]), a[1] + fraction * (b[1] - a[1])};
    return corner;
}

/* A face, or one of its triangles, that the plane enters and leaves once at most. */
typedef struct ring {
    uint32_t face, count;
    const uint32_t *corners; /* NULL for all of the face's */
} ring;

static uint32_t ring_corner(const slicing *work, ring each, uint32_t index)
{
    index %= each.count;
    return each.corners ? each.corners[index] : work->source->face_start[each.face] + index;
}

static bool corner_is_above(const slicing *work, uint32_t corner)
{
    return is_above(work, geli_corner_particle(work->source, corner));
}

static uint32_t count_crossings(const slicing *work, ring each)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < each.count; i++)
        count +=
            corner_is_above(work, ring_corner(work, each, i)) != corner_is_above(work, ring_corner(work, each, i + 1));
    return count;
}

static void for_each_ring(slicing *work, void (*visit)(slicing *, ring))
{
    const gel_mesh *source = work->source;
    for (uint32_t f = 0; f < source->face_count; f++) {
        ring whole = {f, source->face_start[f + 1] - source->face_start[f], NULL};
        bool is_simple = count_crossings(work, whole) <= 2;
        if (is_simple)
            visit(work, whole);
        for (size_t t = geli_first_triangle(source, f); !is_simple && t < geli_first_triangle(source, f + 1); t++)
            visit(work, (ring){f, 3, &source->triangle_corners[3 * t]});
    }
}

static uint32_t finish_of(const slicing *work, ring each)
{
    return work->source->face_finish ? work->source->face_finish[each.face] : GEL_NONE;
}

static void link_ring(slicing *work, ring each)
{
    const uint32_t *vertices = work->source->corner_vertex;
    geli_link link = {GEL_NONE, GEL_NONE, finish_of(work, each), ring_corner(work, each, 0)};
    for (uint32_t i = 0; i < each.count; i++) {
        uint32_t from = ring_corner(work, each, i), to = ring_corner(work, each, i + 1);
        if (!corner_is_above(work, from) && corner_is_above(work, to))
            link.from = crossing_of(work, vertices[to], vertices[from]);
        else if (corner_is_above(work, from) && !corner_is_above(work, to))
            link.to = crossing_of(work, vertices[from], vertices[to]);
    }
    if (link.from != GEL_NONE)
        GELI_PUSH(work->job, work->section.links) = link;
}

static void keep_ring(slicing *work, ring each)
{
    uint32_t before = work->piece.raw.corner_vertex.count;
    for (uint32_t i = 0; i < each.count; i++) {
        uint32_t from = ring_corner(work, each, i), to = ring_corner(work, each, i + 1);
        bool above = corner_is_above(work, from);
        if (above != work->def->other_side)
            geli_piece_add_corner(&work->piece, geli_piece_corner_of(&work->piece, from));
        if (above != corner_is_above(work, to))
            geli_piece_add_corner(&work->piece, crossing_corner(work, above ? from : to, above ? to : from));
    }
    if (work->piece.raw.corner_vertex.count > before)
        geli_piece_end_face(&work->piece, finish_of(work, each));
}

/* For each particle, its nearest crossing if that is near enough for it to slide there, or GEL_NONE. A triangle keeps
 * one corner off the plane, or it would collapse. */
static uint32_t *find_slides(const slicing *work)
{
    const gel_mesh *source = work->source;
    uint32_t *slides = geli_scratch_indices(work->job, source->particle_count);
    float *nearness = geli_scratch_zeroed(work->job, source->particle_count, sizeof *nearness);
    for (uint32_t i = 0; i < work->section.points.count; i++) {
        gel_origin origin = site_of(work, i)->origin;
        uint32_t particle = origin.fraction < 0.5f ? origin.from : origin.to;
        float near = work->def->snap - min_f(origin.fraction, 1 - origin.fraction);
        if (near > nearness[particle]) {
            nearness[particle] = near;
            slides[particle] = i;
        }
    }
    for (size_t t = 0; t < source->triangle_count; t++) {
        const uint32_t *corners = &source->triangle_particles[3 * t];
        uint32_t furthest = corners[nearness[corners[1]] < nearness[corners[0]]];
        furthest = nearness[corners[2]] < nearness[furthest] ? corners[2] : furthest;
        slides[furthest] = GEL_NONE;
        nearness[furthest] = 0;
    }
    return slides;
}

/* The end of a crossing's edge that slides, the nearer if both do, or GEL_NONE. */
static uint32_t sliding_end(const slicing *work, const uint32_t *slides, uint32_t crossing)
{
    gel_origin origin = site_of(work, crossing)->origin;
    uint32_t near = origin.fraction < 0.5f ? origin.from : origin.to, far = origin.from + origin.to - near;
    return slides[near] != GEL_NONE ? near : slides[far] != GEL_NONE ? far : GEL_NONE;
}

/* A particle that slides becomes one with the crossings on its edges, if those lie in one row. Otherwise the surface
 * would be pinched there. */
static void snap_to_plane(slicing *work)
{
    uint32_t count = work->source->particle_count, kept = 0;
    const uint32_t *slides = find_slides(work);
    int32_t *rows = geli_scratch_zeroed(work->job, count, sizeof *rows);
    geli_link *links = work->section.links.items;
    for (uint32_t i = 0; i < work->section.points.count; i++)
        if (sliding_end(work, slides, i) != GEL_NONE)
            rows[sliding_end(work, slides, i)]++;
    for (uint32_t i = 0; i < work->section.links.count; i++) {
        uint32_t particle = sliding_end(work, slides, links[i].from);
        if (particle != GEL_NONE && particle == sliding_end(work, slides, links[i].to))
            rows[particle]--;
    }
    for (uint32_t i = 0; i < work->section.points.count; i++) {
        uint32_t particle = sliding_end(work, slides, i);
        if (particle != GEL_NONE && rows[particle] == 1)
            site_of(work, i)->alias = work->piece.sites.items[particle].alias = count + slides[particle];
    }
    for (uint32_t i = 0; i < work->section.links.count; i++) {
        links[kept] = links[i];
        links[kept].from = site_of(work, links[kept].from)->alias - count;
        links[kept].to = site_of(work, links[kept].to)->alias - count;
        kept += links[kept].from != links[kept].to;
    }
    work->section.links.count = kept;
}

/* The section's inner points become sites, in their order. */
static void add_inner_sites(slicing *work, uint32_t first)
{
    const geli_cap_point *points = work->section.points.items;
    for (uint32_t i = first; i < work->section.points.count; i++) {
        const float *own = points[i].values, *rim = points[points[i].rim].values;
        gel_origin origin = site_of(work, points[i].rim)->origin;
        origin.offset =
            vec_add_scaled(vec_scale(work->across, own[CAP_X] - rim[CAP_X]), work->up, own[CAP_Y] - rim[CAP_Y]);
        geli_piece_site(&work->piece, origin, vec(own[CAP_REST], own[CAP_REST + 1], own[CAP_REST + 2]));
    }
}

/* A cap has one UV all over, and so one colour of the texture. */
static void add_caps(slicing *work)
{
    const gel_mesh *source = work->source;
    geli_section *section = &work->section;
    uint32_t rim_count = section->points.count, next = 0;
    geli_cap_section(work->job, section, work->def->caps);
    add_inner_sites(work, rim_count);
    for (uint32_t i = 0; i < section->caps.count; i++) {
        geli_cap cap = section->caps.items[i];
        uint32_t uv = geli_piece_uv(&work->piece, cap.model.corner);
        for (; next < cap.end; next += 3) {
            for (uint32_t k = 0; k < 3; k++) {
                uint32_t point = section->corners.items[next + (work->def->other_side ? 2 - k : k)];
                geli_color color;
                memcpy(color.channels, &section->points.items[point].values[CAP_COLOR], sizeof color.channels);
                point = geli_piece_site_point(&work->piece, source->particle_count + point, color);
                geli_piece_add_corner(&work->piece, (geli_piece_corner){point, uv, CAP_SMOOTH});
            }
            geli_piece_end_face(&work->piece, cap.model.finish);
        }
    }
}

/* Finds their crossings, and if asked adds what is kept of them. */
static void cross_segments(slicing *work, const uint32_t *vertices, bool keeps)
{
    const gel_mesh *source = work->source;
    for (size_t e = source->edge_count; e < source->edge_count + source->segment_count; e++) {
        const uint32_t *ends = &source->edges[2 * e];
        uint32_t upper = vertices[ends[!is_above(work, ends[0])]], lower = vertices[ends[is_above(work, ends[0])]];
        if (is_above(work, ends[0]) != is_above(work, ends[1]))
            crossing_of(work, upper, lower);
        if (!keeps || !(is_kept(work, ends[0]) || is_kept(work, ends[1])))
            continue;
        geli_segment segment;
        for (uint32_t k = 0; k < 2; k++)
            segment.ends[k] = is_kept(work, ends[k]) ? geli_piece_vertex(&work->piece, vertices[ends[k]])
                                                     : crossing_point(work, upper, lower);
        GELI_PUSH(work->job, work->piece.raw.segments) = segment;
    }
}

static void slice(geli_job *job, const void *request)
{
    const gel_mesh *source = ((const slice_request *)request)->source;
    const gel_slice_def *def = &((const slice_request *)request)->def;
    slicing work = {job, source, def, .across = vec_perpendicular(def->normal), .piece = geli_start_piece(job, source)};
    work.up = vec_cross(work.across, def->normal);
    work.heights = geli_scratch(job, source->particle_count, sizeof *work.heights);
    for (uint32_t p = 0; p < source->particle_count; p++) {
        if (!vec_within(def->places[p], 1e15f))
            geli_job_fail(job, GEL_ERROR_ARGUMENT, geli_whole_file(job), "the place of particle %u is not finite", p);
        work.heights[p] = vec_dot(vec_sub(def->places[p], def->point), def->normal);
    }
    const uint32_t *vertices = geli_first_vertices(job, source);
    for_each_ring(&work, link_ring);
    cross_segments(&work, vertices, false);
    if (def->snap > 0)
        snap_to_plane(&work);
    for_each_ring(&work, keep_ring);
    cross_segments(&work, vertices, true);
    if (def->caps != GEL_CAPS_NONE)
        add_caps(&work);
    geli_build_piece(&work.piece);
}

gel_status gel_mesh_slice(const gel_context *context, const gel_mesh *source, const gel_slice_def *def,
                          const gel_mesh **mesh, gel_error *error)
{
    if (!source || !def || !mesh)
        return geli_fail(error, GEL_ERROR_ARGUMENT, "a slice needs a mesh, a definition, and a place for the result");
    slice_request request = {source, gel_default_slice_def()};
    geli_copy_def(&request.def, def);
    gel_slice_def *own = &request.def;
    own->places = own->places ? own->places : source->positions;
    own->normal = vec_within(own->normal, 1e15f) ? vec_unit(own->normal) : vec_all(0);
    if (vec_is_zero(own->normal) || !vec_within(own->point, 1e15f))
        return geli_fail(error, GEL_ERROR_ARGUMENT, "a cut needs a point, and a normal that is not 0,0,0");
    if (!(own->snap >= 0 && own->snap <= MAX_SNAP) || (unsigned)own->caps > GEL_CAPS_SOLID)
        return geli_fail(error, GEL_ERROR_ARGUMENT, "a slice's snap or caps are out of range");
    return geli_run_piece_job(context, slice, &request, mesh, error);
}
