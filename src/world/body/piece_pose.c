#include "world/body/piece_pose.h"

#include <string.h>

#include "base/alloc.h"
#include "world/body/pins.h"
#include "world/body/regions.h"

/* In cells from a cell's centre: as far as its own spline may be followed. */
#define MAX_OVERHANG 0.75f

/* In skin particles. A node that the skin hardly leans on is hardly moved to fit it. */
#define MIN_FITTING_WEIGHT 0.02f

enum {
    FITTING_ROUNDS = 8
};

gel_vec3 geli_rest_in(const geli_shape *to, const geli_shape *from, gel_vec3 point)
{
    const double *own = from->mesh->origin, *other = to->mesh->origin;
    double unit = to->mesh->unit;
    gel_vec3 gap = vec((float)((own[0] - other[0]) / unit), (float)((own[1] - other[1]) / unit),
                       (float)((own[2] - other[2]) / unit));
    gel_vec3 in_mesh =
        vec_add_scaled(geli_to_y_up(gap, to->key.z_up), vec_add_scaled(from->centre, point, from->longest),
                       (float)(from->mesh->unit / unit));
    return vec_scale(vec_sub(in_mesh, to->centre), 1 / to->longest);
}

static gel_vec3 place_of(gel_origin origin, const gel_vec3 *places)
{
    return vec_add(vec_mix(places[origin.from], places[origin.to], origin.fraction), origin.offset);
}

static void pose_shell(geli_state *state, const geli_state *old, const gel_origin *origins, const gel_vec3 *places,
                       gel_vec3 shift)
{
    for (uint32_t i = 0; i < state->shape->mesh->particle_count; i++) {
        gel_origin origin = origins[i];
        gel_vec3 place = place_of(origin, places);
        gel_vec3 move = vec_mix(old->particles[old->shape->slots[origin.from]].move,
                                old->particles[old->shape->slots[origin.to]].move, origin.fraction);
        state->particles[state->shape->slots[i]] =
            (gel_particle){.position = vec_sub(vec_add(place, shift), move), .move = move};
    }
}

/* The material of each of a piece's cells, as a point of the whole's lattice. */
typedef struct cell_map {
    gel_embedding embedding;
    gel_vec3 *rests; /* of those points, in the whole's body units */
    gel_particle *points;
    gel_vec4 *goals;
    gel_matrix *gradients;
} cell_map;

static uint32_t nearest_cell(const geli_core *core, gel_vec3 point)
{
    uint32_t best = 0;
    float least = FLT_MAX;
    for (uint32_t i = 0; i < core->lattice.cell_count; i++) {
        float distance = vec_distance_squared(core->centres[i], point);
        best = distance < least ? i : best;
        least = min_f(distance, least);
    }
    return best;
}

static cell_map map_cells(geli_arena *scratch, const geli_shape *shape, const geli_shape *whole)
{
    const geli_core *old = &whole->core;
    uint32_t count = shape->core.lattice.cell_count;
    gel_embedded_point *points = geli_arena_alloc(scratch, count, sizeof *points);
    cell_map map = {{old->lattice.cells, points, count},
                    geli_arena_alloc(scratch, count, sizeof *map.rests),
                    geli_arena_alloc(scratch, count, sizeof *map.points),
                    geli_arena_alloc(scratch, count, sizeof *map.goals),
                    geli_arena_alloc(scratch, count, sizeof *map.gradients)};
    for (uint32_t i = 0; !scratch->failed && i < count; i++) {
        gel_vec3 rest = geli_rest_in(whole, shape, shape->core.centres[i]);
        uint32_t cell = nearest_cell(old, rest);
        gel_vec3 centre = vec_add_scaled(old->centres[cell], old->lattice.cells[cell].centroid, -old->cell_size);
        gel_vec3 within = vec_scale(vec_sub(rest, centre), 1 / old->cell_size);
        points[i] = (gel_embedded_point){vec_min(vec_max(within, vec_all(-MAX_OVERHANG)), vec_all(MAX_OVERHANG)), cell};
        map.rests[i] = vec_add_scaled(centre, points[i].point, old->cell_size);
    }
    return map;
}

/* Carries a field from the whole's nodes, where it is their places, to the piece's. A spline's control points lie on
 * its tangents, so each node takes the mean of those of its cells, by how near they are and how much they hold. */
static void carry_field(const cell_map *map, const geli_shape *shape, const geli_shape *whole,
                        const gel_particle *field, gel_vec4 *sums)
{
    const geli_core *core = &shape->core;
    for (uint32_t i = 0; i < map->embedding.count; i++)
        map->points[i] = (gel_particle){.inverse_mass = 1};
    gel_follow_lattice(NULL, &map->embedding, field, map->points, map->goals);
    gel_embedded_gradients(NULL, &map->embedding, field, whole->core.cell_size, map->gradients);
    for (uint32_t i = 0; i < core->lattice.node_count; i++)
        sums[i] = (gel_vec4){0};
    for (uint32_t i = 0; i < core->lattice.cell_count; i++) {
        for (uint32_t n = 0; n < 27; n++) {
            uint32_t node = core->lattice.cells[i].nodes[n];
            gel_vec3 arm = vec_sub(geli_rest_in(whole, shape, shape->rest[shape->skin_count + node]), map->rests[i]);
            gel_vec3 value = vec_add(gel_particle_place(&map->points[i]), matrix_apply(map->gradients[i], arm));
            float weight = core->lattice.cells[i].fill * (n % 3 == 1 ? 4.0f : 1) * (n / 3 % 3 == 1 ? 4.0f : 1) *
                           (n / 9 == 1 ? 4.0f : 1);
            gel_vec4 *sum = &sums[node];
            float total = sum->w + weight;
            *sum = vec_widen(vec_mix(vec_narrow(*sum), value, weight / total));
            sum->w = total;
        }
    }
}

/* The two lattices cannot bend quite alike, so the nodes are then drawn toward where the skin was seen to be. It is
 * least squares by Jacobi's method, in the nodes' `position`. */
static void fit_to_surface(geli_body *piece, const gel_origin *origins, const gel_vec3 *places, geli_arena *scratch)
{
    geli_state *state = &piece->state;
    const geli_core *core = &state->shape->core;
    uint32_t count = core->skin.count, node_count = core->lattice.node_count;
    float *errors = geli_arena_alloc(scratch, count, 3 * sizeof *errors);
    float *weights = geli_arena_zeroed(scratch, node_count, sizeof *weights);
    float *sums = geli_arena_alloc(scratch, node_count, 3 * sizeof *sums);
    if (scratch->failed)
        return;
    for (uint32_t i = 0; i < count; i++)
        errors[i] = 1;
    gel_spread_to_nodes(&core->skin, errors, weights);
    for (uint32_t round = 0; round < FITTING_ROUNDS; round++) {
        gel_follow_lattice(NULL, &core->skin, geli_nodes(state), state->particles, piece->goals);
        for (uint32_t i = 0; i < count; i++) {
            gel_vec3 error = vec_scale(gel_particle_place(&state->particles[i]), -1);
            for (uint32_t k = 0; k < 3; k++)
                error = vec_add_scaled(error, place_of(origins[core->skin_points[i].particles[k]], places),
                                       core->skin_points[i].weights[k]);
            for (size_t axis = 0; axis < 3; axis++)
                errors[axis * count + i] = vec_axis(error, (uint32_t)axis);
        }
        memset(sums, 0, 3 * sizeof *sums * node_count);
        for (size_t axis = 0; axis < 3; axis++)
            gel_spread_to_nodes(&core->skin, errors + axis * count, sums + axis * node_count);
        for (size_t i = 0; i < node_count; i++)
            geli_nodes(state)[i].position = vec_add_scaled(
                geli_nodes(state)[i].position, vec(sums[i], sums[node_count + i], sums[(size_t)2 * node_count + i]),
                1 / (weights[i] + MIN_FITTING_WEIGHT));
    }
}

static void copy_cells(geli_state *state, const geli_state *old, const cell_map *map)
{
    uint32_t count = map->embedding.count;
    if (old->rests)
        state->rests = geli_arena_alloc(&state->arena, count, sizeof *state->rests);
    if (old->plastic_strain)
        state->plastic_strain = geli_arena_alloc(&state->arena, count, sizeof *state->plastic_strain);
    for (uint32_t i = 0; i < count; i++) {
        if (old->rests && state->rests)
            state->rests[i] = old->rests[map->embedding.points[i].cell];
        if (old->plastic_strain && state->plastic_strain)
            state->plastic_strain[i] = old->plastic_strain[map->embedding.points[i].cell];
    }
}

static void pose_solid(geli_body *piece, const geli_state *old, const gel_origin *origins, const gel_vec3 *places,
                       gel_vec3 shift, geli_arena *scratch)
{
    geli_state *state = &piece->state;
    const geli_shape *shape = state->shape, *whole = old->shape;
    uint32_t node_count = shape->core.lattice.node_count, old_count = whole->core.lattice.node_count;
    cell_map map = map_cells(scratch, shape, whole);
    gel_particle *moves = geli_arena_zeroed(scratch, old_count, sizeof *moves), *nodes = geli_nodes(state);
    gel_vec4 *sums = geli_arena_alloc(scratch, node_count, sizeof *sums);
    if (scratch->failed)
        return;
    carry_field(&map, shape, whole, geli_nodes(old), sums);
    for (uint32_t i = 0; i < node_count; i++)
        nodes[i].position = vec_narrow(sums[i]);
    fit_to_surface(piece, origins, places, scratch);
    for (uint32_t i = 0; i < old_count; i++)
        moves[i].position = geli_nodes(old)[i].move;
    carry_field(&map, shape, whole, moves, sums);

    /* The skin follows the nodes through the last substep, and so gets their motion too. */
    for (uint32_t i = 0; i < node_count; i++) {
        nodes[i].move = vec_narrow(sums[i]);
        nodes[i].position = vec_add_scaled(vec_add(nodes[i].position, shift), nodes[i].move, -2);
    }
    gel_follow_lattice(NULL, &shape->core.skin, nodes, state->particles, piece->goals);
    for (uint32_t i = 0; i < node_count; i++)
        nodes[i].position = gel_particle_place(&nodes[i]);
    gel_follow_lattice(NULL, &shape->core.skin, nodes, state->particles, piece->goals);
    copy_cells(state, old, &map);
}

bool geli_pose_piece(geli_body *piece, const geli_body *whole, const gel_origin *origins, const gel_vec3 *places,
                     gel_vec3 shift)
{
    geli_arena scratch = geli_arena_start(&piece->scratch.context);
    if (geli_has_core(piece->state.shape))
        pose_solid(piece, &whole->state, origins, places, shift, &scratch);
    else
        pose_shell(&piece->state, &whole->state, origins, places, shift);
    return geli_arena_clear(&scratch) && !piece->state.arena.failed;
}

/* A particle on the cut takes after the nearer end of its edge, if it is very near or both ends agree. */
static uint32_t inherited(gel_origin origin, uint32_t at_from, uint32_t at_to)
{
    if (!vec_is_zero(origin.offset))
        return 0;
    return origin.fraction < 0.25f ? at_from : origin.fraction > 0.75f || at_from == at_to ? at_to : 0;
}

static bool mark_regions(geli_state *state, const geli_state *old, const gel_origin *origins, uint8_t *map)
{
    for (uint32_t region = 0; region < state->region_count; region++) {
        for (uint32_t i = 0; i < state->shape->mesh->particle_count; i++)
            map[i] = old->region_marks[origins[i].fraction < 0.5f ? origins[i].from : origins[i].to] >> region & 1;
        geli_pin_selection *selection = &state->regions[region].selection;
        selection->set = selection->set == GEL_PINS_BOX ? GEL_PINS_BOX : GEL_PINS_LIST;
        if (!geli_mark_region(state, region, map))
            return false;
    }
    return true;
}

bool geli_select_on_piece(geli_body *piece, const geli_body *whole, const gel_origin *origins)
{
    geli_state *state = &piece->state;
    uint32_t count = state->shape->mesh->particle_count;
    uint8_t *map = geli_allocate_zeroed(&piece->scratch.context, count, sizeof *map);
    uint8_t *old = geli_pin_map(whole, whole->state.shape->mesh->particle_count);
    bool done = map && old && mark_regions(state, &whole->state, origins, map) && geli_grade_body(piece);
    for (uint32_t set = 0; set < state->pin_set_count; set++)
        state->pin_sets[set].selection = (geli_pin_selection){.set = GEL_PINS_NONE, .step = 1};
    for (uint32_t i = 0; done && i < count; i++) {
        map[i] = (uint8_t)inherited(origins[i], old[origins[i].from], old[origins[i].to]);
        if (map[i])
            state->pin_sets[map[i] - 1].selection.set = GEL_PINS_LIST;
    }
    done = done && geli_pin_particles(piece, map);
    geli_free(&piece->scratch.context, map);
    geli_free(&piece->scratch.context, old);
    return done;
}
