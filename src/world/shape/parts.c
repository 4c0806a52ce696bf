/* Decides which of a model's connected parts hold together as one piece. It goes by their geometry alone, so the answer
 * is the same at any detail. Lengths are in body units. */
#include <gelatin/world.h>

#include "base/union_find.h"
#include "world/shape/part_search.h"

/* Parts touch if their gap is under this fraction of the smaller one's size, or under a file's rounding. */
#define TOUCHING 0.005f
#define ROUNDING 2e-4f

/* A fragment is no solid by itself: a loose face, a decal, a lid. Its normals add up to more than this fraction of its
 * area, which is 0.5 for half a sphere, or it has less than this volume for its area^1.5. */
#define FRAGMENT_OPENNESS 0.4
#define FRAGMENT_VOLUME 0.002

/* Fragments join what lies within a reach that starts at the first of these and triples, so narrow cracks close before
 * wide ones and what has become a solid reaches no further. */
#define FIRST_REACH 0.001f
#define MAX_REACH 0.03f
#define MAX_REACH_WITHOUT_GLUE 0.01f

/* A detail has at most a fraction of its host's area, and lies within a gap of it. A speck, such as an eye or a
 * whisker, may float well off; a trim, such as a badge, lies close; a dot is small in the model and beside its host,
 * and about its own size away. */
#define SPECK_AREA 0.04f
#define SPECK_GAP 0.12f
#define TRIM_AREA 0.1f
#define TRIM_GAP 0.02f
#define DOT_FRACTION 0.35f
#define DOT_SIZE 0.1f
#define DOT_GAP 1.5f

enum {
    MAX_PIECES = 8192, /* past this, the nearest are joined */
    MIN_SAMPLES = 16,  /* of a detail's triangles, to find its host */
    SAMPLES_PER_LENGTH = 512,
    BASE_STEPS = 1 << 24,
    STEPS_PER_TRIANGLE = 64
};

typedef struct piece {
    gel_box box;
    double area, moment;         /* the second is the integral of position . normal */
    double normal[3], centre[3]; /* integrals over the area */
    int32_t euler;               /* twice its Euler characteristic, if it is closed */
    bool open;
} piece;

typedef struct grouping {
    const geli_builder *builder;
    geli_arena *arena;
    geli_part_search search;
    piece *pieces;
    uint32_t count;
    uint32_t *of_part;
    bool *is_cavity; /* of each part */
} grouping;

static double volume_of(const piece *own)
{
    double offset = own->centre[0] * own->normal[0] + own->centre[1] * own->normal[1] + own->centre[2] * own->normal[2];
    return own->area > 0 ? (own->moment - offset / own->area) / 3 : 0;
}

static bool is_fragment(const piece *own)
{
    double opening =
        sqrt(own->normal[0] * own->normal[0] + own->normal[1] * own->normal[1] + own->normal[2] * own->normal[2]);
    return own->area == 0 || (own->open && (opening > FRAGMENT_OPENNESS * own->area ||
                                            fabs(volume_of(own)) < FRAGMENT_VOLUME * own->area * sqrt(own->area)));
}

/* A needle counts as far smaller than its length. */
static float size_of(const piece *own)
{
    return min_f(box_longest(own->box), sqrtf((float)own->area));
}

static bool is_ring(const piece *own)
{
    return !own->open && own->euler <= 0;
}

static void measure_parts(const grouping *work)
{
    const gel_mesh *mesh = work->builder->mesh;
    const gel_vec3 *points = work->builder->points;
    for (uint32_t i = 0; i < work->count; i++)
        work->pieces[i] = (piece){.box = box_empty()};
    for (uint32_t i = 0; i < mesh->particle_count; i++) {
        piece *own = &work->pieces[mesh->particle_part[i]];
        own->box = box_with(own->box, points[i]);
        own->euler += 2;
    }
    for (size_t i = 0; i < mesh->edge_count; i++)
        if (mesh->edge_faces[i] == 1)
            work->pieces[mesh->particle_part[mesh->edges[2 * i]]].open = true;
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = &mesh->triangle_particles[3 * t];
        gel_vec3 a = points[corners[0]], b = points[corners[1]], c = points[corners[2]];
        gel_vec3 normal = vec_scale(triangle_normal(a, b, c), 0.5f), sum = vec_add(vec_add(a, b), c);
        piece *own = &work->pieces[mesh->particle_part[corners[0]]];
        double area = vec_length(normal);
        own->area += area;
        own->euler--;
        for (uint32_t axis = 0; axis < 3; axis++) {
            own->moment += (double)vec_axis(sum, axis) / 3 * vec_axis(normal, axis);
            own->normal[axis] += vec_axis(normal, axis);
            own->centre[axis] += area * vec_axis(sum, axis) / 3;
        }
    }
    for (uint32_t i = 0; i < work->count; i++)
        work->is_cavity[i] = !work->pieces[i].open && volume_of(&work->pieces[i]) < 0;
}

static void absorb(piece *whole, const piece *more)
{
    whole->box = box_union(whole->box, more->box);
    whole->euler = more->euler < whole->euler ? more->euler : whole->euler;
    whole->open |= more->open;
    whole->area += more->area;
    whole->moment += more->moment;
    for (uint32_t axis = 0; axis < 3; axis++) {
        whole->normal[axis] += more->normal[axis];
        whole->centre[axis] += more->centre[axis];
    }
}

/* Makes each set of joined pieces one piece. */
static void merge_joined(grouping *work)
{
    geli_part_search *search = &work->search;
    uint32_t before = work->count;
    work->count = sets_number(search->sets, before);
    for (uint32_t i = 0, next = 0; i < before; i++) {
        if (search->sets[i] == next)
            work->pieces[next++] = work->pieces[i];
        else
            absorb(&work->pieces[search->sets[i]], &work->pieces[i]);
    }
    for (uint32_t i = 0; i < work->builder->mesh->part_count; i++)
        work->of_part[i] = search->sets[work->of_part[i]];
    for (uint32_t t = 0; t < search->tree.triangle_count; t++)
        search->triangle_pieces[t] = search->sets[search->triangle_pieces[t]];
    sets_start(search->sets, work->count);
    search->steps_left = BASE_STEPS + (int64_t)STEPS_PER_TRIANGLE * search->tree.triangle_count;
}

static void join_touching(grouping *work, bool only_fragments)
{
    for (uint32_t i = 0; i < work->count; i++)
        work->search.values[i] = only_fragments && !is_fragment(&work->pieces[i])
                                     ? -1
                                     : max_f(TOUCHING * size_of(&work->pieces[i]), ROUNDING);
    geli_join_near(&work->search, true);
    merge_joined(work);
}

static void join_fragments(grouping *work, float max_reach)
{
    float reach = FIRST_REACH;
    while (reach < max_reach && work->count > 1) {
        bool any = false;
        for (uint32_t i = 0; i < work->count; i++) {
            work->search.values[i] = is_fragment(&work->pieces[i]) ? reach : -1;
            any |= work->search.values[i] > 0;
        }
        if (!any)
            return;
        geli_join_near(&work->search, false);
        merge_joined(work);
        reach *= 3;
    }
}

/* Each piece's furthest particle along -x, +x, -y and so on. */
static const uint32_t *find_extremes(const grouping *work)
{
    const gel_mesh *mesh = work->builder->mesh;
    uint32_t *extremes = geli_arena_zeroed(work->arena, work->count, 6 * sizeof *extremes);
    for (uint32_t i = 0; extremes && i < mesh->particle_count; i++) {
        size_t own = work->of_part[mesh->particle_part[i]];
        const gel_box *box = &work->pieces[own].box;
        for (uint32_t side = 0; side < 6; side++)
            if (vec_axis(work->builder->points[i], side / 2) == vec_axis(side % 2 ? box->high : box->low, side / 2))
                extremes[6 * own + side] = i;
    }
    return extremes;
}

/* A piece within another's material is a cavity's wall or an inclusion. One in a cavity has a winding number of 0, and
 * stays loose. The rays start from its extremes and see only larger pieces, so what they meet first leads to the
 * container. */
static void join_enclosed(grouping *work, int needed_votes)
{
    const uint32_t *extremes = find_extremes(work);
    for (uint32_t i = 0; i < work->count; i++)
        work->search.values[i] = vec_dot(box_extent(work->pieces[i].box), vec_all(1));
    geli_gather_values(&work->search);
    for (uint32_t i = 0; extremes && i < work->count && work->search.steps_left > 0; i++) {
        uint32_t met[6];
        int votes[6] = {0}, total = 0, misses = 0;
        for (uint32_t side = 0; side < 6 && misses <= 6 - needed_votes; side++) {
            gel_vec3 start = work->builder->points[extremes[6 * (size_t)i + side]];
            votes[side] = geli_cast_ray(&work->search, work->search.values[i] + ROUNDING, start, side, &met[side]);
            total += votes[side];
            misses += votes[side] == 0;
        }
        for (uint32_t side = 0; side < 6 && (total >= needed_votes || total <= -needed_votes); side++)
            if (votes[side] != 0)
                sets_join(work->search.sets, i, met[side]);
    }
    merge_joined(work);
}

static const piece *piece_at(const grouping *work, uint32_t triangle)
{
    return &work->pieces[work->search.triangle_pieces[triangle]];
}

/* `triangles` are those of one piece. */
static geli_nearest_piece find_nearest(grouping *work, const uint32_t *triangles, uint32_t count, float least_area,
                                       float max_gap)
{
    geli_nearest_piece nearest = {.least_value = least_area, .gap = max_gap, .triangle = GEL_NONE};
    uint32_t samples =
        MIN_SAMPLES + (uint32_t)(box_longest(piece_at(work, triangles[0])->box) * (float)SAMPLES_PER_LENGTH);
    for (uint32_t i = 0; i < count; i += 1 + count / samples)
        geli_find_nearest(&work->search, triangles[i], &nearest);
    return nearest;
}

/* Where a piece is glued to a larger one, if it is a detail. */
static geli_nearest_piece find_host(grouping *work, const uint32_t *triangles, uint32_t count)
{
    const geli_nearest_piece none = {.triangle = GEL_NONE};
    const piece *own = piece_at(work, triangles[0]);
    float area = max_f((float)own->area, FLT_MIN), size = box_longest(own->box);
    geli_nearest_piece host = none;
    if (size <= DOT_SIZE)
        host = find_nearest(work, triangles, count, area / DOT_FRACTION, DOT_GAP * size);
    if (host.triangle == GEL_NONE || size > DOT_FRACTION * box_longest(piece_at(work, host.triangle)->box))
        host = find_nearest(work, triangles, count, area / TRIM_AREA, TRIM_GAP);
    if (host.triangle == GEL_NONE)
        host = find_nearest(work, triangles, count, area / SPECK_AREA, SPECK_GAP);
    if (host.triangle == GEL_NONE)
        return none;

    /* Neither the bead in a rattle nor a link of a chain is a detail, however small. */
    uint32_t host_part = work->builder->mesh->particle_part[work->search.tree.triangles[3 * (size_t)host.triangle]];
    if (work->is_cavity[host_part] && host.gap > TRIM_GAP)
        return none;
    uint32_t next = is_ring(own) ? find_nearest(work, triangles, count, 0, size / 2).triangle : GEL_NONE;
    return next != GEL_NONE && is_ring(piece_at(work, next)) && box_overlaps(own->box, piece_at(work, next)->box)
               ? none
               : host;
}

static void join_details(grouping *work, geli_list *joints)
{
    geli_part_search *search = &work->search;
    const uint32_t *owners = search->triangle_pieces, count = search->tree.triangle_count;
    const uint32_t *order = geli_sort_by_key(work->arena, owners, count, work->count);
    for (uint32_t i = 0; i < work->count; i++)
        search->values[i] = (float)work->pieces[i].area;
    geli_gather_values(search);
    for (uint32_t first = 0, end = 0; order && first < count; first = end) {
        while (end < count && owners[order[end]] == owners[order[first]])
            end++;
        const geli_builder *builder = work->builder;
        uint32_t part = builder->mesh->particle_part[search->tree.triangles[3 * (size_t)order[first]]];
        if (builder->severed && builder->severed[part])
            continue;
        geli_nearest_piece host = find_host(work, order + first, end - first);
        if (host.triangle == GEL_NONE)
            continue;
        sets_join(search->sets, owners[order[first]], owners[host.triangle]);
        host.joint.particle = search->tree.triangles[3 * (size_t)host.triangle];
        geli_append(work->builder->scratch, joints, &host.joint, sizeof host.joint);
    }
    merge_joined(work);
}

static void join_until_few(grouping *work)
{
    float reach = FIRST_REACH;
    while (work->count > MAX_PIECES) {
        for (uint32_t i = 0; i < work->count; i++)
            work->search.values[i] = reach;
        geli_join_near(&work->search, true);
        merge_joined(work);
        reach *= 2;
    }
}

static bool start_grouping(grouping *work, const geli_triangle_soup *soup)
{
    geli_arena *arena = work->arena;
    geli_part_search *search = &work->search;
    search->tree = (geli_triangle_tree){soup->points, soup->triangles, .triangle_count = soup->triangle_count};
    if (!geli_build_triangle_tree(arena, 1, &search->tree))
        return false;
    search->triangle_pieces = geli_arena_alloc(arena, soup->triangle_count, sizeof(uint32_t));
    search->sets = geli_arena_alloc(arena, work->count, sizeof(uint32_t));
    search->values = geli_arena_alloc(arena, work->count, sizeof(float));
    search->node_values = geli_arena_alloc(arena, search->tree.node_count, sizeof(float));
    search->node_pieces = geli_arena_alloc(arena, search->tree.node_count, sizeof(uint32_t));
    work->pieces = geli_arena_alloc(arena, work->count, sizeof *work->pieces);
    work->is_cavity = geli_arena_alloc(arena, work->count, sizeof *work->is_cavity);
    if (arena->failed)
        return false;
    for (size_t t = 0; t < soup->triangle_count; t++)
        search->triangle_pieces[t] = work->builder->mesh->particle_part[search->tree.triangles[3 * t]];
    sets_start(search->sets, work->count);
    sets_start(work->of_part, work->count);
    measure_parts(work);
    merge_joined(work);
    return true;
}

bool geli_group_parts(const geli_builder *builder, const geli_triangle_soup *soup, geli_pieces *pieces)
{
    uint32_t part_count = builder->mesh->part_count;
    uint32_t *of_part = geli_arena_zeroed(builder->scratch, part_count, sizeof *of_part);
    *pieces = (geli_pieces){.count = 1, .of_part = of_part};
    if (!of_part || part_count == 1 || builder->shape->key.glue == 1)
        return of_part != NULL;

    bool glues = builder->shape->key.glue == GEL_AUTO;
    geli_arena arena = geli_arena_start(&builder->scratch->context);
    grouping work = {.builder = builder, .arena = &arena, .count = part_count, .of_part = of_part};
    if (start_grouping(&work, soup)) {
        join_touching(&work, !glues);
        join_fragments(&work, glues ? MAX_REACH : MAX_REACH_WITHOUT_GLUE);
        if (work.count > 1)
            join_enclosed(&work, glues ? 4 : 6);
        if (work.count > 1 && glues)
            join_details(&work, &pieces->joints);
        join_until_few(&work);
        pieces->count = work.count;
    }
    return geli_arena_clear(&arena) && geli_has_memory(builder);
}
