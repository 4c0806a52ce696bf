/* gel_mesh_remesh: a net round what the source encloses, drawn on to its faces, with the colours of the nearest. */
#include <gelatin/modelling.h>

#include "base/error.h"
#include "base/triangle_tree.h"
#include "mesh/process/successor.h"
#include "mesh/process/topology.h"
#include "mesh/remesh/occupancy.h"

/* In spacings: how far away a face may draw a point, and the thickness that a lone sheet gets. */
#define REACH 1.5f
#define SHEET_THICKNESS 0.4f

/* UVs that change this many times faster than within a face's own triangle have crossed a seam. */
#define SEAM_RATE 3.0f

enum {
    MIN_CAVITY_SAMPLES = 8,
    SEAM_SEARCH_STEPS = 4
};

typedef struct remeshing {
    const gel_mesh *source;
    uint32_t edges;
    geli_triangle_tree tree;
    float spacing;
    uint32_t *triangle_faces;
} remeshing;

/* A point that faces no part of the surface is on the back of a sheet, or closes a hole and is left to be smoothed. */
static float offset_to_surface(const void *field, gel_vec3 point, gel_vec3 normal, bool is_thin)
{
    const remeshing *work = field;
    geli_foot foot = geli_find_foot(&work->tree, point, REACH * work->spacing, normal);
    float gap = 0;
    if (foot.triangle == GEL_NONE && is_thin) {
        foot = geli_find_foot(&work->tree, point, REACH * work->spacing, vec_all(0));
        gap = SHEET_THICKNESS * work->spacing;
    }
    return foot.triangle == GEL_NONE ? 0 : vec_dot(vec_sub(foot.point, point), normal) + gap;
}

static geli_foot foot_of(const remeshing *work, gel_vec3 point)
{
    return geli_find_foot(&work->tree, point, FLT_MAX, vec_all(0));
}

static const uint32_t *corners_of(const gel_mesh *mesh, uint32_t triangle)
{
    return &mesh->triangle_corners[3 * (size_t)triangle];
}

static geli_color color_at(const gel_mesh *mesh, geli_foot foot)
{
    geli_color color = {{0, 0, 0, 0}};
    for (uint32_t k = 0; k < 3; k++) {
        size_t vertex = mesh->corner_vertex[corners_of(mesh, foot.triangle)[k]];
        for (uint32_t i = 0; i < 4; i++)
            color.channels[i] +=
                vec_axis(foot.weights, k) * geli_color_of(&mesh->vertex_colors[4 * vertex]).channels[i];
    }
    return color;
}

/* In x and y. */
static gel_vec3 uv_at(const gel_mesh *mesh, uint32_t triangle, gel_vec3 weights)
{
    gel_vec3 sum = vec_all(0);
    for (uint32_t k = 0; k < 3; k++) {
        size_t uv = mesh->corner_uv[corners_of(mesh, triangle)[k]];
        if (uv != GEL_NONE)
            sum = vec_add_scaled(sum, vec(mesh->uvs[2 * uv], mesh->uvs[2 * uv + 1], 0), vec_axis(weights, k));
    }
    return sum;
}

/* The most that the UVs change in a unit of length along any side of a triangle. */
static float uv_rate(const gel_mesh *mesh, uint32_t triangle)
{
    const uint32_t *particles = &mesh->triangle_particles[3 * (size_t)triangle];
    float rate = 0;
    for (uint32_t k = 0; k < 3; k++) {
        gel_vec3 side = vec((float)(k == 0) - (float)(k == 2), (float)(k == 1) - (float)(k == 0),
                            (float)(k == 2) - (float)(k == 1));
        float length = vec_distance(mesh->positions[particles[k]], mesh->positions[particles[(k + 1) % 3]]);
        rate = max_f(rate, vec_length(uv_at(mesh, triangle, side)) / max_f(length, FLT_MIN));
    }
    return rate;
}

static bool is_same_chart(const remeshing *work, geli_foot centre, geli_foot other)
{
    const gel_mesh *mesh = work->source;
    const uint32_t *finishes = mesh->face_finish, *faces = work->triangle_faces;
    float change =
        vec_distance(uv_at(mesh, centre.triangle, centre.weights), uv_at(mesh, other.triangle, other.weights));
    return (!finishes || finishes[faces[centre.triangle]] == finishes[faces[other.triangle]]) &&
           change <= SEAM_RATE * uv_rate(mesh, centre.triangle) * vec_distance(centre.point, other.point) + 1e-5f;
}

/* A face takes its UVs from the chart under its centre, so a corner that lies across a seam takes those of the seam. */
static geli_uv uv_short_of_seam(const remeshing *work, geli_foot centre, gel_vec3 corner)
{
    geli_foot last = centre;
    float fraction = 0.5f;
    for (uint32_t step = 2; step < 2 + SEAM_SEARCH_STEPS; step++) {
        geli_foot tried = foot_of(work, vec_mix(centre.point, corner, fraction));
        bool same = is_same_chart(work, centre, tried);
        last = same ? tried : last;
        fraction += (same ? 1.0f : -1.0f) / (float)(1u << step);
    }
    gel_vec3 uv = uv_at(work->source, last.triangle, last.weights);
    return (geli_uv){uv.x, uv.y};
}

static void paint_face(geli_job *job, const remeshing *work, const geli_net *net, const geli_foot *feet, size_t face,
                       geli_raw_mesh *raw)
{
    const uint32_t *quad = &net->quads.items[4 * face];
    gel_vec3 middle = vec_all(0);
    for (uint32_t k = 0; k < 4; k++)
        middle = vec_add_scaled(middle, net->points.items[quad[k]], 0.25f);
    geli_foot centre = foot_of(work, middle);
    if (raw->face_finish)
        raw->face_finish[face] = work->source->face_finish[work->triangle_faces[centre.triangle]];
    for (uint32_t k = 0; raw->corner_uv && k < 4; k++) {
        bool same = is_same_chart(work, centre, feet[quad[k]]);
        raw->corner_uv[4 * face + k] = same ? quad[k] : raw->uvs.count;
        if (!same) {
            geli_uv uv = uv_short_of_seam(work, centre, feet[quad[k]].point);
            GELI_PUSH(job, raw->uvs) = uv;
        }
    }
}

static void paint(geli_job *job, const remeshing *work, const geli_net *net, geli_raw_mesh *raw, uint32_t *parents)
{
    const gel_mesh *source = work->source;
    geli_foot *feet = geli_scratch(job, net->points.count, sizeof *feet);
    for (size_t i = 0; i < net->points.count; i++) {
        geli_foot foot = feet[i] = foot_of(work, net->points.items[i]);
        uint32_t nearest = foot.weights.x == vec_peak(foot.weights) ? 0 : foot.weights.y > foot.weights.z ? 1 : 2;
        parents[2 * i] = parents[2 * i + 1] = source->triangle_particles[3 * (size_t)foot.triangle + nearest];
        if (source->vertex_colors)
            GELI_PUSH(job, raw->colors) = color_at(source, foot);
        if (source->corner_uv) {
            gel_vec3 uv = uv_at(source, foot.triangle, foot.weights);
            GELI_PUSH(job, raw->uvs) = (geli_uv){uv.x, uv.y};
        }
    }
    raw->corner_uv = source->corner_uv ? geli_scratch(job, net->quads.count, sizeof(uint32_t)) : NULL;
    raw->face_finish = source->face_finish ? geli_scratch(job, net->quads.count / 4, sizeof(uint32_t)) : NULL;
    for (size_t face = 0; (raw->corner_uv || raw->face_finish) && face < net->quads.count / 4; face++)
        paint_face(job, work, net, feet, face, raw);
}

static void index_source(geli_job *job, remeshing *work)
{
    const gel_mesh *source = work->source;
    work->tree =
        (geli_triangle_tree){source->positions, source->triangle_particles, .triangle_count = source->triangle_count};
    geli_build_triangle_tree(&job->scratch, 2, &work->tree);
    geli_check_scratch(job);
    work->triangle_faces = geli_scratch(job, source->triangle_count, sizeof(uint32_t));
    for (uint32_t f = 0; f < source->face_count; f++)
        for (uint32_t t = geli_first_triangle(source, f); t < geli_first_triangle(source, f + 1); t++)
            work->triangle_faces[t] = f;
}

static void remesh(geli_job *job, const void *request)
{
    remeshing work = *(const remeshing *)request;
    const gel_mesh *source = work.source;
    job->mesh->name = source->name;
    index_source(job, &work);
    gel_box bounds = work.tree.nodes[0].box;
    work.spacing = box_longest(bounds) / (float)work.edges;
    if (!(work.spacing > 1e-6f))
        geli_job_fail(job, GEL_ERROR_ARGUMENT, geli_whole_file(job), "its faces are too small a part of it to remesh");
    geli_grid grid = geli_make_grid(job, bounds, work.spacing);
    geli_find_occupancy(job, source, &grid);
    geli_net net = geli_make_net(job, &grid, source->cavity_count ? MIN_CAVITY_SAMPLES : SIZE_MAX);
    geli_relax_net(job, &net, offset_to_surface, &work);

    geli_raw_mesh raw = geli_raw_net(job, &net);
    for (uint32_t i = 0; i < net.points.count; i++)
        GELI_PUSH(job, raw.points) = geli_file_point(source, net.points.items[i]);
    uint32_t *parents = geli_scratch(job, net.points.count, 2 * sizeof *parents);
    paint(job, &work, &net, &raw, parents);
    geli_build_successor(job, &raw, source, parents);
}

gel_status gel_mesh_remesh(const gel_context *context, const gel_mesh *source, uint32_t edges, const gel_mesh **mesh,
                           gel_error *error)
{
    if (!source || source->triangle_count == 0)
        return geli_fail(error, GEL_ERROR_ARGUMENT, "remeshing needs a model with faces");
    if (edges < GEL_MIN_REMESH || edges > GEL_MAX_REMESH)
        return geli_fail(error, GEL_ERROR_ARGUMENT, "remesh must be from %d to %d, not %u", GEL_MIN_REMESH,
                         GEL_MAX_REMESH, edges);
    return geli_run_job(context, remesh, &(remeshing){.source = source, .edges = edges}, mesh, error);
}
