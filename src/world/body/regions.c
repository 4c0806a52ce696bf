#include "world/body/regions.h"

#include <string.h>

/* A selection's box in body units. */
static gel_box box_of(const geli_shape *shape, const geli_pin_selection *selection)
{
    const gel_mesh *mesh = shape->mesh;
    gel_box box = box_empty();
    for (uint32_t end = 0; end < 2; end++) {
        float own[3];
        for (uint32_t axis = 0; axis < 3; axis++) {
            double at = ((end ? selection->high : selection->low)[axis] - mesh->origin[axis]) / mesh->unit;
            own[axis] = at > 1e6 ? 1e6f : at > -1e6 ? (float)at : -1e6f;
        }
        gel_vec3 corner = geli_to_y_up(vec(own[0], own[1], own[2]), shape->key.z_up);
        box = box_with(box, vec_scale(vec_sub(corner, shape->centre), 1 / shape->longest));
    }
    return box_widen(box, 1e-6f); /* positions are rounded to floats */
}

/* A cell's material counts as a box with the same spread. */
static float fraction_within(const geli_core *core, uint32_t cell, gel_box box)
{
    gel_symmetric spread = core->lattice.cells[cell].covariance;
    gel_vec3 half = vec_scale(vec(sqrtf(3 * spread.xx), sqrtf(3 * spread.yy), sqrtf(3 * spread.zz)), core->cell_size);
    gel_box own = box_shift((gel_box){vec_scale(half, -1), half}, core->centres[cell]);
    gel_vec3 shared = vec_max(box_extent(box_intersection(own, box)), vec_all(0)), whole = box_extent(own);
    return min_f(shared.x / whole.x * (shared.y / whole.y) * (shared.z / whole.z), 1);
}

static void weigh_by_box(const geli_shape *shape, gel_box box, float *weights)
{
    for (uint32_t slot = 0; slot < shape->skin_count; slot++)
        weights[slot] = box_holds(box, shape->rest[slot]);
    for (uint32_t cell = 0; cell < shape->core.lattice.cell_count; cell++)
        weights[shape->skin_count + cell] = fraction_within(&shape->core, cell, box);
}

static void weigh_skin(const geli_state *state, uint32_t region, float *weights)
{
    const geli_shape *shape = state->shape;
    for (uint32_t i = 0; !geli_has_core(shape) && i < shape->mesh->particle_count; i++)
        weights[shape->slots[i]] = (float)(state->region_marks[i] >> region & 1);
    for (uint32_t slot = 0; geli_has_core(shape) && slot < shape->skin_count; slot++) {
        const geli_barycentric *point = &shape->core.skin_points[slot];
        for (uint32_t k = 0; k < 3; k++)
            weights[slot] += point->weights[k] * (float)(state->region_marks[point->particles[k]] >> region & 1);
    }
}

/* The mean of some weights, kept for each node. */
typedef struct node_mean {
    float sum, count;
} node_mean;

/* A cell with skin in it takes the skin's weight. The rest take their neighbours', a layer at a time. A cell's own node
 * is the middle one of its 27, and holds what has reached it. */
static bool spread_inward(const geli_shape *shape, const gel_context *context, float *weights)
{
    const gel_spline_lattice *lattice = &shape->core.lattice;
    geli_arena scratch = geli_arena_start(context);
    node_mean *means = geli_arena_zeroed(&scratch, lattice->node_count, sizeof *means);
    node_mean *layer = geli_arena_alloc(&scratch, lattice->node_count, sizeof *layer);
    for (uint32_t slot = 0; !scratch.failed && slot < shape->skin_count; slot++) {
        node_mean *own = &means[lattice->cells[shape->core.skin.points[slot].cell].nodes[13]];
        *own = (node_mean){own->sum + weights[slot], own->count + 1};
    }
    for (bool grew = !scratch.failed; grew;) {
        grew = false;
        memcpy(layer, means, lattice->node_count * sizeof *layer);
        for (uint32_t cell = 0; cell < lattice->cell_count; cell++) {
            const uint32_t *nodes = lattice->cells[cell].nodes;
            node_mean *own = &means[nodes[13]];
            for (uint32_t n = 0; n < 27 && layer[nodes[13]].count == 0; n++)
                if (layer[nodes[n]].count > 0)
                    *own = (node_mean){own->sum + layer[nodes[n]].sum / layer[nodes[n]].count, own->count + 1};
            grew |= own->count != layer[nodes[13]].count;
            weights[shape->skin_count + cell] = own->sum / max_f(own->count, 1);
        }
    }
    return geli_arena_clear(&scratch);
}

static uint32_t graded_count(const geli_shape *shape)
{
    return shape->skin_count + shape->core.lattice.cell_count;
}

static bool weigh_region(geli_body *body, uint32_t region)
{
    const geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    const geli_pin_selection *selection = &state->regions[region].selection;
    float *weights = geli_arena_zeroed(&body->grading.arena, graded_count(shape), sizeof *weights);
    if (!weights)
        return false;
    if (selection->set == GEL_PINS_BOX) {
        weigh_by_box(shape, box_of(shape, selection), weights);
    } else {
        weigh_skin(state, region, weights);
        if (geli_has_core(shape) && !spread_inward(shape, &body->scratch.context, weights)) {
            geli_arena_free(&body->grading.arena, weights);
            return false;
        }
    }
    body->grading.weights[region] = weights;
    return true;
}

/* Between the bounds for materials side by side and end to end, after Voigt and Reuss. */
static float mixed_factor(float factor, float weight)
{
    return sqrtf((1 - weight + weight * factor) / (1 - weight + weight / factor));
}

static void multiply_factors(geli_body *body)
{
    geli_state *state = &body->state;
    geli_grading *grading = &body->grading;
    state->max_stiffening = 0;
    for (uint32_t i = 0; i < graded_count(state->shape); i++) {
        float factor = 1;
        for (uint32_t region = 0; region < state->region_count; region++)
            if (grading->weights[region][i] > 0)
                factor *= mixed_factor(state->regions[region].factor, min_f(grading->weights[region][i], 1));
        grading->factors[i] = clamp(factor, 1.0f / GEL_MAX_STIFFENING, GEL_MAX_STIFFENING);
        state->max_stiffening = max_f(grading->factors[i], state->max_stiffening);
    }
}

static void *copy_of(geli_grading *grading, const void *cache, size_t bytes)
{
    return cache ? geli_arena_copy(&grading->arena, cache, 1, bytes) : NULL;
}

static bool reserve_grading(geli_body *body)
{
    const geli_shape *shape = body->state.shape;
    geli_grading *grading = &body->grading;
    grading->arena.failed = false; /* so that a later call can try again */
    if (!grading->factors) {
        grading->edges = copy_of(grading, shape->edge_batches, shape->edge_bytes);
        grading->trusses = copy_of(grading, shape->trusses, shape->truss_bytes);
        grading->plate = copy_of(grading, shape->plate, gel_plate_size(shape->skin_count));
        grading->splines = copy_of(grading, shape->core.splines, gel_splines_size(&shape->core.lattice));
        grading->factors = geli_arena_alloc(&grading->arena, graded_count(shape), sizeof *grading->factors);
    }
    if (!grading->factors) {
        geli_drop_regions(body, 0);
        return false;
    }
    for (uint32_t region = 0; region < body->state.region_count; region++)
        if (!grading->weights[region] && !weigh_region(body, region))
            return false;
    return true;
}

bool geli_grade_body(geli_body *body)
{
    const geli_shape *shape = body->state.shape;
    geli_grading *grading = &body->grading;
    if (body->state.region_count == 0)
        return true;
    if (!reserve_grading(body))
        return false;
    multiply_factors(body);
    geli_drop_lines(body);
    if (grading->edges)
        gel_edges_stiffen(grading->edges, shape->edge_batches, grading->factors);
    if (grading->trusses)
        gel_trusses_stiffen(grading->trusses, shape->trusses, grading->factors);
    if (grading->plate)
        gel_plate_stiffen(grading->plate, shape->plate, grading->factors);
    if (grading->wide_plate)
        gel_plate_stiffen(grading->wide_plate, body->wide_plate, grading->factors);
    if (grading->splines)
        gel_splines_stiffen(grading->splines, grading->factors + shape->skin_count);
    return true;
}

bool geli_grade_wide_plate(geli_body *body)
{
    geli_grading *grading = &body->grading;
    if (!grading->factors || !body->wide_plate || grading->wide_plate)
        return true;
    grading->arena.failed = false;
    grading->wide_plate = copy_of(grading, body->wide_plate, gel_plate_size(body->state.shape->skin_count));
    if (grading->wide_plate)
        gel_plate_stiffen(grading->wide_plate, body->wide_plate, grading->factors);
    return grading->wide_plate != NULL;
}

bool geli_mark_region(geli_state *state, uint32_t region, const uint8_t *map)
{
    uint32_t count = state->shape->mesh->particle_count;
    if (!state->region_marks)
        state->region_marks = geli_arena_zeroed(&state->arena, count, sizeof *state->region_marks);
    state->arena.failed = false; /* so that a later call can try again */
    for (uint32_t i = 0; state->region_marks && i < count; i++)
        state->region_marks[i] |= (uint32_t)(map[i] != 0) << region;
    return state->region_marks != NULL;
}

bool geli_region_has_material(const geli_body *body, uint32_t region)
{
    for (uint32_t i = 0; i < graded_count(body->state.shape); i++)
        if (body->grading.weights[region][i] > 0)
            return true;
    return false;
}

void geli_drop_regions(geli_body *body, uint32_t first)
{
    geli_state *state = &body->state;
    geli_grading *grading = &body->grading;
    for (uint32_t region = first; region < GEL_MAX_REGIONS; region++) {
        geli_arena_free(&grading->arena, grading->weights[region]);
        grading->weights[region] = NULL;
        state->regions[region] = (geli_region){0};
    }
    for (uint32_t i = 0; state->region_marks && i < state->shape->mesh->particle_count; i++)
        state->region_marks[i] &= (1u << first) - 1;
    state->region_count = first;
    if (first > 0)
        return;
    geli_drop_lines(body);
    geli_arena_clear(&grading->arena);
    *grading = (geli_grading){.arena = grading->arena};
    geli_arena_free(&state->arena, state->region_marks);
    state->region_marks = NULL;
    state->max_stiffening = 1;
}
