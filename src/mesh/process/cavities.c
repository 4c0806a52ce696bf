/* One surface lies inside another if its box does, and if the other winds round each of a sample of its points. */
#include "mesh/process/cavities.h"

#include "base/hash.h"
#include "base/vector.h"
#include "mesh/process/box_tree.h"
#include "mesh/process/topology.h"

#include <stdlib.h>

enum {
    MIN_SAMPLES = 64, /* a coarse surface is also sampled along its edges */
    MAX_SAMPLES = 4096,
    /* The search stops after this many boxes, so that countless surfaces through each other take linear time. */
    BASE_STEPS = 1 << 26,
    STEPS_PER_CORNER = 256
};

/* Samples move this share of the way to their surface's centre, so that one flush with a wall is inside it. */
static const double INSET = 1e-4;

typedef struct closed_surface {
    geli_surface *surface;
    const uint32_t *faces;
    uint32_t face_count, corner_count;
    gel_box box;
    geli_dvec3 centre;
    geli_box_tree tree; /* of its faces as seen along x; made on first use */
} closed_surface;

typedef struct cavity_search {
    geli_job *job;
    const uint32_t *face_surface;
    closed_surface *closed; /* the largest first */
    uint32_t count;
    geli_box_tree tree; /* of the closed surfaces */
    geli_indices around, crossed;
    int64_t steps_left;
} cavity_search;

static bool face_both_ways(const geli_surface *surfaces, uint32_t count)
{
    bool outward = false, inward = false;
    for (uint32_t s = 0; s < count; s++) {
        outward |= surfaces[s].volume > 0 && surfaces[s].facing > 0;
        inward |= surfaces[s].volume > 0 && surfaces[s].facing < 0;
    }
    return outward && inward;
}

static gel_box face_box(const gel_mesh *mesh, uint32_t face)
{
    gel_box box = box_empty();
    for (uint32_t c = mesh->face_start[face]; c < mesh->face_start[face + 1]; c++) {
        gel_vec3 position = mesh->positions[geli_corner_particle(mesh, c)];
        box = box_with(box, position);
    }
    return box;
}

/* Fills in the box, centre and corner count. False if the surface has a boundary: a closed one runs along each of its
 * sides as often one way as the other, so the sides' hashes cancel. */
static bool measure_closed(const cavity_search *search, closed_surface *each)
{
    const gel_mesh *mesh = search->job->mesh;
    geli_dvec3 sum = {0, 0, 0};
    uint64_t boundary = 0;
    for (uint32_t i = 0; i < each->face_count; i++) {
        uint32_t face = each->faces[i], end = mesh->face_start[face + 1], from = geli_corner_particle(mesh, end - 1);
        uint64_t sides = 0;
        for (uint32_t c = mesh->face_start[face]; c < end; c++, each->corner_count++) {
            uint32_t to = geli_corner_particle(mesh, c);
            sides += geli_hash_number(geli_hash_number(1, from), to) - geli_hash_number(geli_hash_number(1, to), from);
            sum = geli_dvec3_add_scaled(sum, 1, geli_dvec3_of(mesh->positions[to]));
            each->box = box_with(each->box, mesh->positions[to]);
            from = to;
        }
        boundary += search->face_surface[face] & 1 ? -sides : sides;
    }
    each->centre = geli_dvec3_add_scaled((geli_dvec3){0, 0, 0}, 1.0 / each->corner_count, sum);
    return boundary == 0;
}

static int compare_volumes(const void *first, const void *second)
{
    const geli_surface *a = ((const closed_surface *)first)->surface, *b = ((const closed_surface *)second)->surface;
    return a->volume != b->volume ? (a->volume < b->volume) - (a->volume > b->volume) : (a > b) - (a < b);
}

static void list_closed(cavity_search *search, geli_surface *surfaces, uint32_t count)
{
    geli_job *job = search->job;
    uint32_t face_count = job->mesh->face_count, *faces = geli_scratch_indices(job, face_count);
    uint32_t *starts = geli_scratch_zeroed(job, (size_t)count + 1, sizeof *starts);
    for (uint32_t f = 0; f < face_count; f++)
        starts[search->face_surface[f] >> 1]++;
    for (uint32_t s = 0; s < count; s++)
        starts[s + 1] += starts[s];
    for (uint32_t f = face_count; f--;)
        faces[--starts[search->face_surface[f] >> 1]] = f;

    GELI_LIST(closed_surface) closed = {0};
    for (uint32_t s = 0; s < count; s++) {
        closed_surface each = {&surfaces[s], &faces[starts[s]], starts[s + 1] - starts[s], .box = box_empty()};
        if (surfaces[s].volume > 0 && measure_closed(search, &each))
            GELI_PUSH(job, closed) = each;
    }
    if (closed.count)
        qsort(closed.items, closed.count, sizeof *closed.items, compare_volumes);
    search->closed = closed.items;
    search->count = closed.count;
    geli_scratch_free(job, starts);
}

static void index_faces(geli_job *job, closed_surface *each)
{
    gel_box *boxes = geli_scratch(job, each->face_count, sizeof *boxes);
    for (uint32_t i = 0; i < each->face_count; i++) {
        boxes[i] = face_box(job->mesh, each->faces[i]);
        boxes[i].low.x = boxes[i].high.x = 0;
    }
    each->tree = geli_box_tree_make(job, boxes, each->face_count);
    geli_scratch_free(job, boxes);
}

/* What a side adds to the winding number about the x axis. The two faces of a side get exact opposites, so a ray
 * through an edge or a corner crosses just one face. */
static int side_winding(geli_dvec3 from, geli_dvec3 to)
{
    if ((from.z > 0) == (to.z > 0))
        return 0;
    geli_dvec3 below = from.z > 0 ? to : from, above = from.z > 0 ? from : to;
    return below.y * above.z <= below.z * above.y ? 0 : from.z > 0 ? -1 : 1;
}

/* 1 or -1, by the face's side, if the ray along +x from a point crosses it. A concave face's fan has triangles outside
 * it, and they cancel. */
static int face_crossing(const gel_mesh *mesh, uint32_t face, geli_dvec3 point)
{
    uint32_t start = mesh->face_start[face];
    geli_dvec3 a = geli_dvec3_sub(geli_corner_position(mesh, start), point);
    geli_dvec3 b = geli_dvec3_sub(geli_corner_position(mesh, start + 1), point);
    int crossing = 0;
    for (uint32_t corner = start + 2; corner < mesh->face_start[face + 1]; corner++) {
        geli_dvec3 c = geli_dvec3_sub(geli_corner_position(mesh, corner), point);
        int winding = side_winding(a, b) + side_winding(b, c) + side_winding(c, a);
        if (winding && winding * geli_dvec3_dot(a, geli_dvec3_normal(a, b, c)) > 0)
            crossing += winding;
        b = c;
    }
    return crossing;
}

static bool holds_point(cavity_search *search, const closed_surface *outer, geli_dvec3 point)
{
    const gel_mesh *mesh = search->job->mesh;
    gel_vec3 seen = {0, (float)point.y, (float)point.z};
    search->steps_left -= geli_box_tree_find(search->job, &outer->tree, (gel_box){seen, seen}, &search->crossed);
    int winding = 0;
    for (uint32_t i = 0; i < search->crossed.count; i++) {
        uint32_t face = outer->faces[search->crossed.items[i]];
        winding += (search->face_surface[face] & 1 ? -1 : 1) * face_crossing(mesh, face, point);
        search->steps_left -= mesh->face_start[face + 1] - mesh->face_start[face];
    }
    return winding != 0 && search->steps_left > 0;
}

/* Whether `outer` holds this many points, evenly spaced along each side of a face of `inner`. */
static bool holds_face(cavity_search *search, const closed_surface *outer, const closed_surface *inner, uint32_t face,
                       uint32_t samples)
{
    const gel_mesh *mesh = search->job->mesh;
    geli_dvec3 from = geli_corner_position(mesh, mesh->face_start[face + 1] - 1);
    for (uint32_t c = mesh->face_start[face]; c < mesh->face_start[face + 1]; c++) {
        geli_dvec3 to = geli_corner_position(mesh, c);
        for (uint32_t i = 0; i < samples; i++) {
            geli_dvec3 point = geli_dvec3_add_scaled(from, (double)i / samples, geli_dvec3_sub(to, from));
            if (!holds_point(search, outer, geli_dvec3_add_scaled(point, INSET, geli_dvec3_sub(inner->centre, point))))
                return false;
        }
        from = to;
    }
    return true;
}

static bool holds_surface(cavity_search *search, closed_surface *outer, const closed_surface *inner)
{
    if (!outer->tree.count)
        index_faces(search->job, outer);
    uint32_t stride = 1 + inner->corner_count / MAX_SAMPLES, samples = 1 + MIN_SAMPLES / inner->corner_count;
    for (uint32_t i = 0; i < inner->face_count; i += stride)
        if (!holds_face(search, outer, inner, inner->faces[i], samples))
            return false;
    return true;
}

static bool would_be_cavity(const closed_surface *inner, const closed_surface *outer)
{
    return !outer->surface->is_cavity && inner->surface->facing * outer->surface->facing < 0;
}

/* Every larger surface has been decided. */
static bool is_cavity(cavity_search *search, uint32_t index)
{
    const closed_surface *inner = &search->closed[index];
    geli_indices *around = &search->around;
    search->steps_left -= geli_box_tree_find(search->job, &search->tree, inner->box, around);
    for (uint32_t tried = index; search->steps_left > 0; search->steps_left -= around->count) {
        uint32_t smallest = 0;
        bool possible = false;
        for (uint32_t i = 0; i < around->count; i++)
            if (around->items[i] < tried) {
                smallest = around->items[i] > smallest ? around->items[i] : smallest;
                possible = possible || would_be_cavity(inner, &search->closed[around->items[i]]);
            }
        if (!possible)
            return false;
        if (holds_surface(search, &search->closed[smallest], inner))
            return would_be_cavity(inner, &search->closed[smallest]);
        tried = smallest;
    }
    return false;
}

void geli_find_cavities(geli_job *job, const uint32_t *face_surface, geli_surface *surfaces, uint32_t count)
{
    if (!face_both_ways(surfaces, count))
        return;
    cavity_search search = {job, face_surface,
                            .steps_left = BASE_STEPS + (int64_t)STEPS_PER_CORNER * geli_corner_count(job->mesh)};
    list_closed(&search, surfaces, count);
    if (search.count < 2)
        return;
    gel_box *boxes = geli_scratch(job, search.count, sizeof *boxes);
    for (uint32_t i = 0; i < search.count; i++)
        boxes[i] = search.closed[i].box;
    search.tree = geli_box_tree_make(job, boxes, search.count);
    for (uint32_t i = 1; i < search.count && search.steps_left > 0; i++)
        search.closed[i].surface->is_cavity = is_cavity(&search, i);
    if (search.steps_left <= 0)
        geli_job_warn(job, geli_whole_file(job), "too many surfaces overlap to find every cavity; the rest are filled");
}
