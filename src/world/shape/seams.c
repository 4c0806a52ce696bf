/* Stitches a shell's loose parts together: seams whose edges nearly meet, patches such as pockets, parts that pass
 * through each other, and details such as buttons. */
#include <gelatin/solid_collision.h>
#include <gelatin/world.h>

#include "world/shape/builder.h"

/* In body sizes: the widest seam, the furthest that a patch lies off its cloth, and the furthest that a detail does. */
#define SEAM_GAP 0.006f
#define PATCH_GAP 0.015f
#define DETAIL_GAP 0.04f

/* In body sizes. A seam that is not shut is let open far enough for contacts to keep its two sides from crossing. */
#define SHUT_SEAM 2e-4f
#define OPEN_SEAM 3.5e-3f

/* In its own shortest edges: the widest seam between two parts, and within one, where it might be a slit. */
#define SEAM_EDGES 0.75f
#define SLIT_EDGES 0.25f

/* A patch has at most this much of its cloth's area, and a detail is at most this many body sizes long. */
#define PATCH_AREA 0.25f
#define DETAIL_SIZE 0.2f

/* A detail is held by those of its vertices that are within this much of its size of being the nearest. */
#define DETAIL_FOOT 0.3f

enum {
    DETAIL_SAMPLES = 48,
    STEPS_PER_TRIANGLE = 400, /* so that countless slivers through each other take linear time */
    MIN_STEPS = 4000000
};

typedef struct sewn_part {
    gel_box box;
    float area, gap; /* the second is the least from its samples to a larger part */
    uint32_t count, seen;
    bool held; /* by a larger one */
} sewn_part;

/* Particles are the untorn mesh's, so that a tear is not sewn up again. */
typedef struct sewing {
    const geli_builder *builder;
    const gel_mesh *mesh;
    const gel_hash *hash; /* of the triangles */
    uint32_t *found;
    sewn_part *parts;
    float *shortest; /* edge at each particle */
    bool *on_rim;
    geli_neighbours neighbours;
    geli_list stitches;
    int64_t steps_left;
} sewing;

/* The greatest length of a stitch from a particle to a point, or a negative number. */
typedef float stitch_rule(const sewing *work, const gel_stitch *stitch);

static uint32_t part_of(const sewing *work, uint32_t particle)
{
    return work->mesh->particle_part[particle];
}

static bool is_larger(const sewing *work, uint32_t part, uint32_t than)
{
    return work->parts[part].area > work->parts[than].area ||
           (work->parts[part].area == work->parts[than].area && part < than);
}

static size_t find_triangles(sewing *work, gel_box box)
{
    size_t count = work->steps_left > 0 ? gel_hash_query(work->hash, box, work->found, work->mesh->triangle_count) : 0;
    work->steps_left -= (int64_t)count;
    return count;
}

static gel_stitch stitch_to(const sewing *work, uint32_t particle, size_t triangle, gel_vec3 near)
{
    const gel_vec3 *points = work->builder->points;
    const uint32_t *corners = &work->mesh->triangle_particles[3 * triangle];
    gel_binding on = gel_bind_point(near, (const uint32_t[]){corners[0], corners[1], corners[2], corners[2]}, points);
    gel_stitch stitch = {.particle = particle};
    gel_vec3 span = vec_all(0);
    for (uint32_t k = 0; k < 3; k++) {
        stitch.corners[k] = on.particles[k];
        stitch.weights[k] = on.weights[k];
        span = vec_add_scaled(span, vec_sub(points[on.particles[k]], points[particle]), on.weights[k]);
    }
    stitch.length = vec_length(span);
    return stitch;
}

/* The shortest stitch that the rule allows. Its length is FLT_MAX if there is none within reach. */
static gel_stitch find_stitch(sewing *work, uint32_t particle, float reach, stitch_rule *rule)
{
    gel_vec3 point = work->builder->points[particle];
    gel_stitch best = {.length = FLT_MAX};
    for (size_t i = 0, count = find_triangles(work, box_widen((gel_box){point, point}, reach)); i < count; i++) {
        gel_stitch stitch = stitch_to(work, particle, work->found[i], point);
        if (stitch.length < best.length && stitch.length <= min_f(reach, rule(work, &stitch)))
            best = stitch;
    }
    return best;
}

static void sew(sewing *work, gel_stitch stitch)
{
    uint32_t own = part_of(work, stitch.particle), other = part_of(work, stitch.corners[0]);
    if (own != other)
        work->parts[is_larger(work, other, own) ? own : other].held = true;
    if (stitch.length > SHUT_SEAM)
        stitch.length = max_f(stitch.length, OPEN_SEAM);
    const uint32_t *slots = work->builder->shape->slots;
    stitch.particle = slots[stitch.particle];
    for (uint32_t k = 0; k < 3; k++)
        stitch.corners[k] = slots[stitch.corners[k]];
    geli_append(work->builder->scratch, &work->stitches, &stitch, sizeof stitch);
}

static bool is_beside(const sewing *work, const gel_stitch *stitch)
{
    const uint32_t *corners = stitch->corners;
    for (uint32_t k = work->neighbours.start[stitch->particle]; k < work->neighbours.start[stitch->particle + 1]; k++)
        if (work->neighbours.list[k] == corners[0] || work->neighbours.list[k] == corners[1] ||
            work->neighbours.list[k] == corners[2])
            return true;
    return false;
}

static float rim_rule(const sewing *work, const gel_stitch *stitch)
{
    uint32_t own = part_of(work, stitch->particle), other = part_of(work, stitch->corners[0]);
    if (own != other && work->parts[own].area < PATCH_AREA * work->parts[other].area)
        return PATCH_GAP;
    float on_rim = 0;
    for (uint32_t k = 0; k < 3; k++)
        on_rim += work->on_rim[stitch->corners[k]] ? stitch->weights[k] : 0;
    if (on_rim < 0.7f || (own == other && is_beside(work, stitch)))
        return -1;
    return min_f(SEAM_GAP, (own == other ? SLIT_EDGES : SEAM_EDGES) * work->shortest[stitch->particle]);
}

static float larger_part_rule(const sewing *work, const gel_stitch *stitch)
{
    return is_larger(work, part_of(work, stitch->corners[0]), part_of(work, stitch->particle)) ? FLT_MAX : -1;
}

static void sew_rims(sewing *work)
{
    for (uint32_t i = 0; i < work->mesh->particle_count; i++) {
        if (!work->on_rim[i])
            continue;
        gel_stitch stitch = find_stitch(work, i, work->mesh->part_count > 1 ? PATCH_GAP : SEAM_GAP, rim_rule);
        if (stitch.length < FLT_MAX)
            sew(work, stitch);
    }
}

/* Where an edge passes through another part, both of its ends are held to that point. */
static void sew_crossing(sewing *work, const uint32_t *ends, size_t triangle)
{
    const gel_vec3 *points = work->builder->points;
    const uint32_t *corners = &work->mesh->triangle_particles[3 * triangle];
    gel_vec3 normal = triangle_normal(points[corners[0]], points[corners[1]], points[corners[2]]);
    float first = vec_dot(vec_sub(points[ends[0]], points[corners[0]]), normal);
    float second = vec_dot(vec_sub(points[ends[1]], points[corners[0]]), normal);
    if ((first > 0) == (second > 0))
        return;
    gel_vec3 at = vec_mix(points[ends[0]], points[ends[1]], first / (first - second));
    for (uint32_t k = 0; k < 3; k++)
        if (vec_dot(triangle_normal(points[corners[k]], points[corners[(k + 1) % 3]], at), normal) < 0)
            return;
    sew(work, stitch_to(work, ends[0], triangle, at));
    sew(work, stitch_to(work, ends[1], triangle, at));
}

static void sew_crossings(sewing *work)
{
    const gel_mesh *mesh = work->mesh;
    for (size_t i = 0; i < (size_t)mesh->edge_count + mesh->segment_count; i++) {
        const uint32_t *ends = &mesh->edges[2 * i];
        gel_vec3 start = work->builder->points[ends[0]];
        uint32_t before = work->stitches.count;
        size_t count = find_triangles(work, box_with((gel_box){start, start}, work->builder->points[ends[1]]));
        for (size_t k = 0; k < count && work->stitches.count == before; k++)
            if (part_of(work, mesh->triangle_particles[3 * (size_t)work->found[k]]) != part_of(work, ends[0]))
                sew_crossing(work, ends, work->found[k]);
    }
}

static gel_stitch stitch_to_larger(sewing *work, uint32_t particle, float max_gap)
{
    gel_stitch stitch = {.length = FLT_MAX};
    for (uint32_t doublings = 0; stitch.length == FLT_MAX && DETAIL_GAP * (float)(1 << doublings) <= max_gap;
         doublings++)
        stitch = find_stitch(work, particle, DETAIL_GAP * (float)(1 << doublings), larger_part_rule);
    return stitch;
}

/* With `all`, every part that is still loose counts as a detail, at any gap. */
static void sew_details(sewing *work, bool all)
{
    geli_list samples = {0};
    for (uint32_t i = 0; i < work->mesh->part_count; i++)
        work->parts[i].seen = 0;
    for (uint32_t i = 0; i < work->mesh->particle_count; i++) {
        sewn_part *part = &work->parts[part_of(work, i)];
        if (part->held || !(all || box_longest(part->box) < DETAIL_SIZE) ||
            part->seen++ % (part->count / DETAIL_SAMPLES + 1))
            continue;
        gel_stitch stitch = stitch_to_larger(work, i, all ? 4 : DETAIL_GAP);
        part->gap = min_f(stitch.length, part->gap);
        if (stitch.length < FLT_MAX)
            geli_append(work->builder->scratch, &samples, &stitch, sizeof stitch);
    }
    const gel_stitch *stitches = samples.items;
    for (uint32_t i = 0; i < samples.count; i++) {
        const sewn_part *part = &work->parts[part_of(work, stitches[i].particle)];
        if (stitches[i].length <= part->gap + DETAIL_FOOT * min_f(box_longest(part->box), DETAIL_SIZE))
            sew(work, stitches[i]);
    }
}

static void survey(sewing *work, gel_box *boxes)
{
    const gel_mesh *mesh = work->mesh;
    const gel_vec3 *points = work->builder->points;
    for (uint32_t i = 0; i < mesh->part_count; i++)
        work->parts[i] = (sewn_part){.box = box_empty(), .gap = FLT_MAX};
    for (uint32_t i = 0; i < mesh->particle_count; i++) {
        sewn_part *part = &work->parts[part_of(work, i)];
        part->box = box_with(part->box, points[i]);
        part->count++;
        work->shortest[i] = FLT_MAX;
    }
    for (size_t end = 0; end < 2 * (size_t)mesh->edge_count; end++) {
        uint32_t particle = mesh->edges[end];
        work->shortest[particle] =
            min_f(vec_distance(points[particle], points[mesh->edges[end ^ 1]]), work->shortest[particle]);
        work->on_rim[particle] |= mesh->edge_faces[end / 2] == 1;
    }
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = &mesh->triangle_particles[3 * t];
        gel_vec3 a = points[corners[0]], b = points[corners[1]], c = points[corners[2]];
        boxes[t] = box_with(box_with((gel_box){a, a}, b), c);
        work->parts[part_of(work, corners[0])].area += vec_length(triangle_normal(a, b, c));
    }
    uint32_t largest = 0;
    for (uint32_t i = 1; i < mesh->part_count; i++)
        largest = is_larger(work, i, largest) ? i : largest;
    work->parts[largest].held = true;
}

bool geli_sew_parts(const geli_builder *builder)
{
    geli_shape *shape = builder->shape;
    const gel_mesh *mesh = shape->untorn ? shape->untorn->mesh : shape->mesh;
    bool wanted = shape->key.glue == GEL_AUTO ? shape->key.structure != STRUCTURE_EDGES : shape->key.glue;
    if (!wanted || mesh->triangle_count == 0 || (mesh->closed && mesh->part_count == 1))
        return true;
    geli_arena *scratch = builder->scratch;
    sewing work = {
        .builder = builder, .mesh = mesh, .steps_left = MIN_STEPS + STEPS_PER_TRIANGLE * (int64_t)mesh->triangle_count};
    work.found = geli_arena_alloc(scratch, mesh->triangle_count, sizeof *work.found);
    work.parts = geli_arena_alloc(scratch, mesh->part_count, sizeof *work.parts);
    work.shortest = geli_arena_alloc(scratch, mesh->particle_count, sizeof *work.shortest);
    work.on_rim = geli_arena_zeroed(scratch, mesh->particle_count, sizeof *work.on_rim);
    work.neighbours =
        geli_find_neighbours(scratch, mesh->triangle_particles, mesh->triangle_count, 3, mesh->particle_count);
    gel_box *boxes = geli_arena_alloc(scratch, mesh->triangle_count, sizeof *boxes);
    void *memory = geli_arena_alloc(scratch, 1, gel_hash_size(mesh->triangle_count));
    if (!geli_has_memory(builder))
        return false;
    survey(&work, boxes);
    work.hash = gel_hash_fill(memory, boxes, mesh->triangle_count);
    sew_rims(&work);
    if (mesh->part_count > 1) {
        sew_details(&work, false);
        sew_crossings(&work);
        if (shape->key.glue != GEL_AUTO)
            sew_details(&work, true);
    }
    shape->stitch_count = work.stitches.count;
    if (work.stitches.count > 0)
        shape->stitches = geli_arena_copy(builder->arena, work.stitches.items, work.stitches.count, sizeof(gel_stitch));
    return geli_has_memory(builder);
}
