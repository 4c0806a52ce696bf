/* gelatin/pieces.h: splitting and cutting. A body's mesh is first made into the meshes of its pieces, and then each of
 * those into a body; the world changes only when all are ready. */
#include <gelatin/modelling.h>
#include <gelatin/pieces.h>

#include "base/error.h"
#include "world/body/piece_pose.h"
#include "world/body/surface.h"
#include "world/body_list.h"
#include "world/effects/settling.h"
#include "world/sleep_islands.h"

/* In sizes of the uncut body: a piece that stands off the plane by less than this is a sliver. */
#define SLIVER_DEPTH 0.012f

/* In those sizes, for a solid: how far each side is moved from the plane. */
#define HALF_GAP 0.002f

/* Of an edge. A shell simulates its own edges, and very short ones would slow it. */
#define SHELL_SNAP 0.25f

/* Beyond these an edge would snap, so its shell is eased into shape: times its rest length, and in those sizes. */
#define MAX_STRETCH 1.6f
#define MAX_MISFIT 0.05f

#define MIN_SIZE 1e-3f /* m */

/* Pieces keep the whole's cell size, so that together they cost what it did; but each has this many along it. */
#define MIN_DETAIL 4.0f

typedef struct piece {
    const gel_mesh *mesh;
    const gel_origin *origins; /* on the body's mesh */
    gel_vec3 away;             /* from the plane; zero in a split */
} piece;

typedef struct parting {
    gel_world *world;
    geli_body *body;
    const gel_vec3 *places;
    float whole_size; /* m */
    geli_arena scratch;
    geli_list pieces;
    gel_error *error;
} parting;

static bool is_on_the_cut(gel_origin origin)
{
    return origin.from != origin.to;
}

static float size_of(const parting *work, const gel_mesh *mesh)
{
    const geli_shape *shape = work->body->state.shape;
    return (float)(geli_longest_side(mesh) / shape->mesh->unit / shape->longest) * work->body->state.size;
}

static bool is_sliver(const parting *work, const piece *part, gel_vec3 point)
{
    bool severed = false;
    float depth = 0;
    for (const gel_origin *each = part->origins; each < part->origins + part->mesh->particle_count; each++) {
        severed |= is_on_the_cut(*each);
        if (!is_on_the_cut(*each))
            depth = max_f(depth, vec_dot(vec_sub(work->places[each->from], point), part->away));
    }
    return (severed && depth < SLIVER_DEPTH * work->whole_size) || size_of(work, part->mesh) < MIN_SIZE;
}

/* Takes over the mesh, whose own origins are on `side`. */
static gel_status add_piece(parting *work, const gel_mesh *mesh, const piece *side, gel_vec3 point)
{
    gel_origin *origins = geli_arena_copy(&work->scratch, mesh->origins, mesh->particle_count, sizeof *origins);
    for (uint32_t i = 0; origins && side->origins && i < mesh->particle_count; i++)
        origins[i] = side->origins[origins[i].from];
    piece added = {mesh, origins, side->away};
    if (!origins || is_sliver(work, &added, point) || !geli_append(&work->scratch, &work->pieces, &added, sizeof added))
        gel_mesh_release(mesh);
    return work->scratch.failed ? geli_out_of_memory(work->error) : GEL_OK;
}

static gel_status check_room(const parting *work, uint32_t more)
{
    if (work->world->body_count - 1 + work->pieces.count + more <= GEL_MAX_BODIES)
        return GEL_OK;
    return geli_fail(work->error, GEL_ERROR_LIMIT, "the pieces would make more than the %d bodies that a scene holds",
                     GEL_MAX_BODIES);
}

/* Adds a piece for each set of a mesh's parts that hold together. */
static gel_status add_loose_parts(parting *work, const piece *side, gel_vec3 point, int32_t glue)
{
    const gel_mesh *mesh = side->mesh;
    bool *flags = geli_arena_zeroed(&work->scratch, mesh->part_count, sizeof *flags);
    for (uint32_t i = 0; flags && side->origins && i < mesh->particle_count; i++)
        flags[mesh->particle_part[i]] |= is_on_the_cut(side->origins[i]);
    uint32_t count = 0;
    const uint32_t *of_part = flags ? geli_find_pieces(&work->scratch, mesh, glue, flags, &count) : NULL;
    gel_status status = of_part ? check_room(work, count) : geli_out_of_memory(work->error);
    for (uint32_t i = 0; of_part && status == GEL_OK && i < count; i++) {
        for (uint32_t part = 0; part < mesh->part_count; part++)
            flags[part] = of_part[part] == i;
        const gel_mesh *extracted = NULL;
        status = gel_mesh_extract(&work->world->context, mesh, flags, &extracted, work->error);
        if (extracted)
            status = add_piece(work, extracted, side, point);
    }
    return status;
}

/* A torn shell is not glued, or its tears would be sewn up again. */
static int32_t glue_of(const geli_state *state)
{
    return state->shape->untorn ? 0 : state->def.glue;
}

/* A bag of cloth that has collapsed has no inside to close, and is left open as scissors would leave it. */
static gel_caps caps_for(const geli_state *state)
{
    if (geli_has_core(state->shape))
        return GEL_CAPS_SOLID;
    if (!state->shape->mesh->closed)
        return GEL_CAPS_NONE;
    return state->shape->key.structure == STRUCTURE_MEMBRANE || state->inflation.gas_on ? GEL_CAPS_CLOSED
                                                                                        : GEL_CAPS_SHAPELY;
}

/* Leaves no pieces unless there are some on both sides. */
static gel_status slice_body(parting *work, gel_vec3 point, gel_vec3 normal)
{
    const geli_state *state = &work->body->state;
    const geli_shape *shape = state->shape;
    gel_slice_def def = gel_default_slice_def();
    def.places = work->places;
    def.point = point;
    def.normal = normal;
    def.caps = caps_for(state);
    def.snap = geli_has_core(shape) ? 0 : SHELL_SNAP;
    gel_status status = GEL_OK;
    for (uint32_t side = 0; side < 2 && status == GEL_OK; side++) {
        uint32_t before = work->pieces.count;
        piece half = {.away = vec_scale(vec_unit(normal), side ? -1 : 1)};
        def.other_side = side;
        status = gel_mesh_slice(&work->world->context, shape->mesh, &def, &half.mesh, work->error);
        if (half.mesh) {
            half.origins = half.mesh->origins;
            status = add_loose_parts(work, &half, point, glue_of(state));
            gel_mesh_release(half.mesh);
        }
        if (work->pieces.count > before)
            continue;
        while (work->pieces.count > 0)
            gel_mesh_release(((piece *)work->pieces.items)[--work->pieces.count].mesh);
        break;
    }
    return status;
}

static gel_body_def def_of_piece(const parting *work, const gel_mesh *mesh)
{
    const geli_state *old = &work->body->state, *whole = old->whole ? &old->whole->state : old;
    float size = size_of(work, mesh), cell = whole->shape->core.cell_size * work->whole_size;
    gel_body_def def = old->def;
    def.material = work->body->params.def.material;
    def.size = clamp(size * old->built_size / old->size, MIN_SIZE, 1e3f);
    def.keep_clear = false;
    def.subdivide = def.remesh = 0;
    def.clip = GEL_NONE;
    def.glue = glue_of(old);
    def.detail = cell > 0 ? (int32_t)clamp(size / cell + 0.5f, MIN_DETAIL, GEL_MAX_DETAIL) : GEL_AUTO;
    return def;
}

/* It starts where it lay in the whole's start pose. */
static geli_state state_of_piece(const parting *work, const gel_body_def *def, const geli_shape *shape)
{
    const geli_state *old = &work->body->state;
    geli_state state = *old;
    state.def = *def;
    state.built_size = def->size;
    state.size = state.contact_size = size_of(work, shape->mesh);
    geli_turn_to_start(&state, shape);
    gel_vec3 centre = geli_start_position(old, geli_rest_in(old->shape, shape, vec_all(0)));
    state.base = vec_all(0);
    state.base = state.def.base = vec_sub(centre, geli_start_position(&state, vec_all(0)));
    state.standing_stiffness = geli_stiffness_at_size(old, state.size);
    state.rest_revision = shape->revision;
    state.inflation.gas_on = false;
    state.press = (geli_press){0};
    state.force = vec_all(0);
    state.sleep_island = 0;
    state.tangled = false;
    return state;
}

/* A shell's new edges may start far from their rest lengths: gas may have plumped it, so that its cut face is too
 * large, and faces that have only their sides shear freely. */
static bool would_snap(const geli_body *body, float whole_size)
{
    const geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    for (const uint32_t *edge = shape->edges; edge < shape->edges + 2 * (size_t)shape->edge_count; edge += 2) {
        float rest = state->inflation.edge_scale * vec_distance(body->skin_rest[edge[0]], body->skin_rest[edge[1]]);
        float length = vec_distance(gel_particle_place(&state->particles[edge[0]]),
                                    gel_particle_place(&state->particles[edge[1]]));
        if ((shape->mesh->closed && length > MAX_STRETCH * rest) ||
            (shape->key.structure == STRUCTURE_EDGES && fabsf(length - rest) > MAX_MISFIT * whole_size))
            return true;
    }
    return false;
}

static gel_status make_piece(parting *work, const piece *part, geli_body **made)
{
    gel_world *world = work->world;
    const geli_state *old = &work->body->state;
    gel_body_def def = def_of_piece(work, part->mesh);
    geli_shape_def shape_def = {.key = geli_shape_key_for(&def, part->mesh), .revision = ++world->last_id};
    shape_def.key.structure = old->shape->key.structure;
    geli_shape *shape = NULL;
    gel_status status = geli_shape_create(&world->context, &shape_def, &shape, work->error);
    if (status != GEL_OK)
        return status;
    geli_state state = state_of_piece(work, &def, shape);
    *made = geli_body_create(&world->context, &state, shape);
    geli_shape_release(shape);
    float shift = geli_has_core(old->shape) ? HALF_GAP * work->whole_size : geli_layer_gap(old) / 2;
    if (!*made || !geli_pose_piece(*made, work->body, part->origins, work->places, vec_scale(part->away, shift)) ||
        !geli_select_on_piece(*made, work->body, part->origins))
        return geli_out_of_memory(work->error);
    if (!geli_has_core(old->shape) && would_snap(*made, work->whole_size))
        geli_settle(*made);
    return GEL_OK;
}

static void put_largest_first(piece *pieces, uint32_t count)
{
    uint32_t largest = 0;
    for (uint32_t i = 1; i < count; i++)
        largest = pieces[i].mesh->area > pieces[largest].mesh->area ? i : largest;
    for (piece first = pieces[largest]; largest > 0; largest--) {
        pieces[largest] = pieces[largest - 1];
        pieces[largest - 1] = first;
    }
}

/* `whole` is what a reset brings back, or NULL. */
static gel_status replace_with_pieces(parting *work, geli_whole *whole)
{
    gel_world *world = work->world;
    uint32_t count = work->pieces.count;
    for (uint32_t i = 0; i < count; i++) {
        world->work_list[i] = NULL;
        if (make_piece(work, (piece *)work->pieces.items + i, &world->work_list[i]) != GEL_OK)
            return geli_abandon_work_list(world, i + 1, work->error);
    }
    for (uint32_t i = 0; i < count; i++) {
        geli_state *state = &world->work_list[i]->state;
        state->whole = state->whole ? state->whole : geli_whole_retain(whole);
        state->id = i ? ++world->last_id : state->id;
    }
    work->body->state.sleep_timer = 0;
    geli_wake_islands(world);
    world->bodies[geli_index_of(world, work->body->state.id)] = world->work_list[0];
    geli_body_destroy(work->body);
    for (uint32_t i = 1; i < count; i++)
        world->bodies[world->body_count++] = world->work_list[i];
    world->contacts_valid = false;
    return GEL_OK;
}

static parting start_parting(gel_world *world, geli_body *body, gel_error *error)
{
    const geli_state *state = &body->state;
    body->valid_parts = 0; /* whether a view was taken must not affect the pieces */
    return (parting){.world = world,
                     .body = body,
                     .places = geli_body_positions(body, &world->context),
                     .whole_size =
                         state->whole ? state->whole->state.built_size * state->size / state->built_size : state->size,
                     .scratch = geli_arena_start(&world->context),
                     .error = error};
}

static gel_status finish_parting(parting *work, gel_status status, bool heals, uint32_t *piece_count)
{
    uint32_t count = work->pieces.count;
    geli_whole *whole = NULL;
    if (status == GEL_OK && count > 1 && heals && !work->body->state.whole) {
        whole = geli_whole_create(&work->body->state);
        status = whole ? GEL_OK : geli_out_of_memory(work->error);
    }
    if (status == GEL_OK && count > 1)
        status = replace_with_pieces(work, whole);
    if (status == GEL_OK && piece_count)
        *piece_count = count > 1 ? count : 1;
    geli_whole_release(whole);
    for (uint32_t i = 0; i < count; i++)
        gel_mesh_release(((piece *)work->pieces.items)[i].mesh);
    geli_arena_clear(&work->scratch);
    return status;
}

gel_status gel_body_split(gel_world *world, gel_body handle, uint32_t *piece_count, gel_error *error)
{
    geli_body *body = geli_find_body(world, handle);
    if (!body)
        return geli_no_such_body(error);
    parting work = start_parting(world, body, error);
    int32_t glue = glue_of(&body->state) == 0 ? 0 : GEL_AUTO;
    gel_status status = add_loose_parts(&work, &(piece){.mesh = body->state.shape->mesh}, vec_all(0), glue);
    return finish_parting(&work, status, false, piece_count);
}

gel_status gel_body_cut(gel_world *world, gel_body handle, gel_vec3 point, gel_vec3 normal, uint32_t *piece_count,
                        gel_error *error)
{
    geli_body *body = geli_find_body(world, handle);
    if (!body)
        return geli_no_such_body(error);
    parting work = start_parting(world, body, error);
    gel_status status = slice_body(&work, point, normal);
    if (work.pieces.count > 1)
        put_largest_first(work.pieces.items, work.pieces.count);
    return finish_parting(&work, status, true, piece_count);
}
