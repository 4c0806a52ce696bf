/* Makes an even skin from any surface, by Poisson-disk sampling. Points become skin particles one by one, the outermost
 * and sharpest first, so that the skin touches things where the true surface would. Each claims the points that it can
 * reach along the surface within a radius, so limbs that are merely close stay apart. On a thin part it
 * stops where the surface turns away, so a rod keeps its girth and a plate its two sides. */
#include <string.h>

#include "world/shape/builder.h"

/* In cells: how far a particle claims, and the thickness under which the skin would lose a part's cross-section. */
#define SKIN_RADIUS 0.56f
#define THIN 1.2f

/* A piece with less of its area thin than this is bulky, and its ears and horns are not worth more particles. */
#define THIN_SHARE 0.12f

/* A small piece is at least this many radii long, which gives a ball about 25 particles. */
#define SMALL_PIECE_RADII 3.6f
#define MIN_RADIUS 1e-5f /* in body units */

/* Within this fraction of the thickness, a turn of the surface is only roughness. */
#define ROUGHNESS 0.35f

enum {
    THIN_BUDGET = 2000, /* particles, past what the area needs */
    THIN_BUDGET_PER_PIECE = 16,
    DIRECTIONS = 27,
    SHARPNESS_RANKS = 8,
    RANKS = 2 * SHARPNESS_RANKS + 1
};

typedef struct sampling_rule {
    bool favours_small_pieces;
    float least_cosine; /* between the normals of a particle and a thin point that it claims */
} sampling_rule;

/* A ragged model, or one of very many pieces, would take too many particles, so each rule asks less than the last. */
static const sampling_rule rules[] = {{true, 0.6f}, {false, 0.6f}, {false, 0.1f}, {false, -2}};

typedef struct sampler {
    const geli_builder *builder;
    const geli_triangle_soup *soup;
    const geli_subcells *subcells;
    float cell_size, radius;
    const gel_vec3 *normals; /* of each point; NULL if no piece is thin */
    const bool *thin_pieces;
    const gel_box *boxes; /* of each piece; NULL if there is only one */
    sampling_rule rule;
    geli_neighbours neighbours;
    uint32_t *coincident; /* circular lists of points of different parts of a piece that nearly coincide */
    uint32_t *owners;     /* each point's nearest sample, or GEL_NONE */
    uint32_t *seen, *stack;
    geli_list samples;
} sampler;

/* The ends of the model, in each direction of a 3 x 3 x 3 grid, rank first. */
static void rank_extremes(const geli_builder *builder, uint32_t *ranks)
{
    for (uint32_t d = 0; d < DIRECTIONS / 2; d++) {
        const uint32_t steps[3] = {d % 3, d / 3 % 3, d / 9};
        gel_vec3 direction = vec((float)steps[0] - 1, (float)steps[1] - 1, (float)steps[2] - 1);
        uint32_t lowest = 0, highest = 0;
        float low = FLT_MAX, high = -FLT_MAX;
        for (uint32_t i = 0; i < builder->mesh->particle_count; i++) {
            float along = vec_dot(builder->points[i], direction);
            lowest = along < low ? i : lowest;
            highest = along > high ? i : highest;
            low = min_f(low, along);
            high = max_f(high, along);
        }
        ranks[lowest] = ranks[highest] = 0;
    }
}

/* A point's sharpness is how far its neighbours lie to one side of it. Among equals, the file's own come first. */
static const uint32_t *order_points(const sampler *work)
{
    const geli_triangle_soup *soup = work->soup;
    uint32_t *ranks = work->stack;
    for (uint32_t i = 0; i < soup->point_count; i++) {
        gel_vec3 direction_sum = vec_all(0);
        uint32_t first = work->neighbours.start[i], end = work->neighbours.start[i + 1];
        for (uint32_t k = first; k < end; k++)
            direction_sum =
                vec_add(direction_sum, vec_unit(vec_sub(soup->points[work->neighbours.list[k]], soup->points[i])));
        float sharpness = end > first ? vec_length(direction_sum) / (float)(end - first) : 1;
        uint32_t rank = (uint32_t)clamp((1 - sharpness) * (float)SHARPNESS_RANKS, 0, SHARPNESS_RANKS - 3);
        ranks[i] = 1 + rank + (i < work->builder->mesh->particle_count ? 0 : SHARPNESS_RANKS);
    }
    rank_extremes(work->builder, ranks);
    return geli_sort_by_key(work->builder->scratch, ranks, soup->point_count, RANKS);
}

static const geli_subcell *subcell_of(const sampler *work, uint32_t point)
{
    return &work->subcells->items[work->subcells->of_point[point]];
}

/* Finds the pieces that are thin, and if there are any, the points' normals. */
static bool find_thin_pieces(sampler *work, uint32_t piece_count)
{
    geli_arena *scratch = work->builder->scratch;
    const geli_triangle_soup *soup = work->soup;
    bool *thin = geli_arena_zeroed(scratch, piece_count, sizeof *thin), any = false;
    bool *counted = geli_arena_zeroed(scratch, work->subcells->count, sizeof *counted);
    float *excess = geli_arena_zeroed(scratch, piece_count, sizeof *excess);
    if (scratch->failed)
        return false;
    for (uint32_t i = 0; i < soup->point_count; i++) {
        const geli_subcell *own = subcell_of(work, i);
        if (!counted[work->subcells->of_point[i]])
            excess[work->subcells->point_pieces[i]] +=
                (own->surface.amount + 1e-6f) * (own->thickness < THIN ? 1 - THIN_SHARE : -THIN_SHARE);
        counted[work->subcells->of_point[i]] = true;
    }
    for (uint32_t i = 0; i < piece_count; i++) {
        thin[i] = excess[i] > 0;
        any |= thin[i];
    }
    work->thin_pieces = thin;
    gel_vec3 *normals = any ? geli_arena_zeroed(scratch, soup->point_count, sizeof *normals) : NULL;
    for (size_t t = 0; normals && t < soup->triangle_count; t++) {
        const uint32_t *corners = &soup->triangles[3 * t];
        gel_vec3 normal = triangle_normal(soup->points[corners[0]], soup->points[corners[1]], soup->points[corners[2]]);
        for (uint32_t k = 0; k < 3; k++)
            normals[corners[k]] = vec_add(normals[corners[k]], normal);
    }
    for (uint32_t i = 0; normals && i < soup->point_count; i++)
        normals[i] = vec_unit(normals[i]);
    work->normals = normals;
    return !scratch->failed;
}

static const gel_box *find_piece_boxes(const sampler *work, uint32_t piece_count)
{
    gel_box *boxes = geli_arena_alloc(work->builder->scratch, piece_count, sizeof *boxes);
    for (uint32_t i = 0; boxes && i < piece_count; i++)
        boxes[i] = box_empty();
    for (uint32_t i = 0; boxes && i < work->builder->mesh->particle_count; i++) {
        gel_box *box = &boxes[work->subcells->point_pieces[i]];
        *box = box_with(*box, work->soup->points[i]);
    }
    return boxes;
}

static float radius_at(const sampler *work, uint32_t point)
{
    float size = work->boxes && work->rule.favours_small_pieces
                     ? box_longest(work->boxes[work->subcells->point_pieces[point]])
                     : 0;
    return size > 0 ? clamp(size / SMALL_PIECE_RADII, MIN_RADIUS, work->radius) : work->radius;
}

static bool turns_away(const sampler *work, uint32_t sample, uint32_t point, float distance_squared)
{
    if (!work->normals || !work->thin_pieces[work->subcells->point_pieces[point]] ||
        vec_dot(work->normals[sample], work->normals[point]) >= work->rule.least_cosine ||
        vec_is_zero(work->normals[sample]) || vec_is_zero(work->normals[point]))
        return false;
    float thickness = subcell_of(work, point)->thickness, rough = ROUGHNESS * thickness * work->cell_size;
    return thickness < THIN && distance_squared > rough * rough;
}

/* Without this, a soup of unwelded faces would need a skin particle for every face. */
static bool link_coincident_points(sampler *work)
{
    const gel_mesh *mesh = work->builder->mesh;
    geli_table firsts = {0};
    for (uint32_t i = 0; i < work->soup->point_count; i++)
        work->coincident[i] = i;
    for (uint32_t i = 0; mesh->part_count > 1 && i < mesh->particle_count; i++) {
        gel_vec3 at = vec_scale(vec_add(work->soup->points[i], vec_all(1)), 4 / work->radius);
        const uint32_t *first =
            geli_table_at(work->builder->scratch, &firsts, work->subcells->point_pieces[i] << 16 | (uint32_t)at.x,
                          (uint32_t)at.y << 16 | (uint32_t)at.z, i);
        if (!first)
            return false;
        bool back_to_back = work->normals && vec_dot(work->normals[*first], work->normals[i]) < -0.5f;
        if (mesh->particle_part[*first] != mesh->particle_part[i] && !back_to_back) {
            work->coincident[i] = work->coincident[*first];
            work->coincident[*first] = i;
        }
    }
    return true;
}

static void claim_around(sampler *work, uint32_t sample)
{
    const gel_vec3 *points = work->soup->points;
    const uint32_t *samples = work->samples.items;
    uint32_t id = work->samples.count - 1, depth = 1;
    float radius = radius_at(work, sample);
    work->stack[0] = sample;
    work->seen[sample] = id;
    while (depth > 0) {
        uint32_t point = work->stack[--depth];
        float distance = vec_distance_squared(points[point], points[sample]);
        if (distance >= radius * radius || turns_away(work, sample, point, distance))
            continue;
        if (work->owners[point] == GEL_NONE ||
            distance < vec_distance_squared(points[point], points[samples[work->owners[point]]]))
            work->owners[point] = id;
        for (uint32_t k = work->neighbours.start[point], end = work->neighbours.start[point + 1]; k <= end; k++) {
            uint32_t next = k < end ? work->neighbours.list[k] : work->coincident[point];
            if (work->seen[next] != id) {
                work->seen[next] = id;
                work->stack[depth++] = next;
            }
        }
    }
}

/* Returns false once it has taken more than `budget` samples. */
static bool take_samples(sampler *work, const uint32_t *order, uint32_t budget)
{
    memset(work->owners, 0xFF, work->soup->point_count * sizeof(uint32_t));
    memset(work->seen, 0xFF, work->soup->point_count * sizeof(uint32_t));
    work->samples.count = 0;
    for (uint32_t i = 0; i < work->soup->point_count && work->samples.count <= budget; i++)
        if (work->owners[order[i]] == GEL_NONE &&
            geli_append(work->builder->scratch, &work->samples, &order[i], sizeof *order))
            claim_around(work, order[i]);
    return work->samples.count <= budget;
}

static bool choose_samples(sampler *work, uint32_t piece_count)
{
    geli_arena *scratch = work->builder->scratch;
    const geli_triangle_soup *soup = work->soup;
    work->neighbours = geli_find_neighbours(scratch, soup->triangles, soup->triangle_count, 3, soup->point_count);
    work->coincident = geli_arena_alloc(scratch, soup->point_count, sizeof(uint32_t));
    work->owners = geli_arena_alloc(scratch, soup->point_count, sizeof(uint32_t));
    work->seen = geli_arena_alloc(scratch, soup->point_count, sizeof(uint32_t));
    work->stack = geli_arena_alloc(scratch, soup->point_count, sizeof(uint32_t));
    if (scratch->failed || !find_thin_pieces(work, piece_count) || !link_coincident_points(work))
        return false;
    const uint32_t *order = order_points(work);
    work->boxes = piece_count > 1 ? find_piece_boxes(work, piece_count) : NULL;
    if (scratch->failed)
        return false;
    uint32_t budget = (uint32_t)min_f(work->builder->shape->area / (work->radius * work->radius), 1e9f) + THIN_BUDGET +
                      THIN_BUDGET_PER_PIECE * piece_count;
    const uint32_t last = sizeof rules / sizeof *rules - 1;
    for (uint32_t i = work->boxes ? 0 : work->normals ? 1 : last; i <= last; i++) {
        work->rule = rules[i];
        if (take_samples(work, order, i < last ? budget : UINT32_MAX))
            break;
    }
    geli_arena_free(scratch, work->neighbours.list);
    return !scratch->failed;
}

/* A triangle of the surface whose corners have three owners becomes one of the skin. */
static bool triangulate_samples(const sampler *work)
{
    const geli_builder *builder = work->builder;
    geli_list edges = {0}, triangles = {0};
    geli_table known = {0};
    for (size_t t = 0; t < work->soup->triangle_count; t++) {
        const uint32_t *corners = &work->soup->triangles[3 * t];
        uint32_t owners[3] = {work->owners[corners[0]], work->owners[corners[1]], work->owners[corners[2]]}, sides = 0;
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t a = owners[k], b = owners[(k + 1) % 3], pair[2] = {a < b ? a : b, a < b ? b : a};
            if (a == b)
                continue;
            sides++;
            const uint32_t *index = geli_table_at(builder->scratch, &known, pair[0], pair[1], edges.count);
            if (index && *index == edges.count)
                geli_append(builder->scratch, &edges, pair, sizeof pair);
        }
        if (sides == 3)
            geli_append(builder->scratch, &triangles, owners, sizeof owners);
    }
    geli_shape *shape = builder->shape;
    shape->edge_count = edges.count;
    shape->edges = geli_arena_copy(builder->arena, edges.items, edges.count, 2 * sizeof(uint32_t));
    shape->skin.triangle_count = triangles.count;
    shape->skin.triangles = geli_arena_copy(builder->arena, triangles.items, triangles.count, 3 * sizeof(uint32_t));
    return geli_has_memory(builder);
}

const gel_vec3 *geli_sample_skin(const geli_builder *builder, const geli_surfaces *surfaces, geli_subcells *subcells,
                                 float cell_size)
{
    const geli_triangle_soup *soup = &surfaces->refined;
    sampler work = {builder, soup, subcells, .cell_size = cell_size, .radius = SKIN_RADIUS * cell_size};
    if (!choose_samples(&work, surfaces->pieces.count) || !triangulate_samples(&work))
        return NULL;
    geli_shape *shape = builder->shape;
    uint32_t own_count = builder->mesh->particle_count;
    shape->skin_count = work.samples.count;
    shape->slots = geli_arena_copy(builder->arena, work.owners, own_count, sizeof *shape->slots);
    shape->core.skin_points = geli_arena_alloc(builder->arena, shape->skin_count, sizeof(geli_barycentric));
    gel_vec3 *skin = geli_arena_alloc(builder->scratch, shape->skin_count, sizeof *skin);
    uint32_t *of_skin = geli_arena_alloc(builder->scratch, shape->skin_count, sizeof *of_skin);
    subcells->of_skin = of_skin;
    if (!geli_has_memory(builder))
        return NULL;
    for (uint32_t i = 0; i < shape->skin_count; i++) {
        uint32_t sample = ((const uint32_t *)work.samples.items)[i];
        skin[i] = soup->points[sample];
        of_skin[i] = subcells->of_point[sample];
        shape->core.skin_points[i] = sample < own_count ? (geli_barycentric){{sample, sample, sample}, {1, 0, 0}}
                                                        : soup->barycentrics[sample - own_count];
    }
    return skin;
}
