#include "world/effects/tear.h"

#include "base/error.h"
#include "world/body/pose.h"
#include "world/body/surface.h"

typedef struct tearing {
    const gel_mesh *mesh;
    const gel_vec3 *positions;
    uint32_t *corner_particle;
    uint32_t *corner_face;
    uint32_t *by_particle, *first_corner; /* the corners of each particle */
    bool *locked;                         /* next to a fresh split, which has eased it */
    geli_list parents;                    /* of the new particles */
} tearing;

static float strain_of(const geli_body *body, const gel_vec3 *positions, const uint32_t *edge)
{
    const geli_shape *shape = body->state.shape;
    float rest = vec_distance(body->skin_rest[shape->slots[edge[0]]], body->skin_rest[shape->slots[edge[1]]]) *
                 body->state.inflation.edge_scale;
    /* An edge far shorter than the rest is always strained by the solver's small errors, so it counts as longer. */
    return (vec_distance(positions[edge[0]], positions[edge[1]]) - rest) /
           max_f(rest, 0.25f * shape->spacing * body->state.size);
}

static bool index_corners(geli_arena *scratch, tearing *work)
{
    const gel_mesh *mesh = work->mesh;
    uint32_t corners = mesh->face_start[mesh->face_count];
    work->corner_particle = geli_arena_alloc(scratch, corners, sizeof(uint32_t));
    work->corner_face = geli_arena_alloc(scratch, corners, sizeof(uint32_t));
    work->first_corner = geli_arena_zeroed(scratch, (size_t)mesh->particle_count + 1, sizeof(uint32_t));
    work->locked = geli_arena_zeroed(scratch, mesh->particle_count, sizeof(bool));
    if (scratch->failed)
        return false;
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        for (uint32_t corner = mesh->face_start[face]; corner < mesh->face_start[face + 1]; corner++) {
            work->corner_face[corner] = face;
            work->corner_particle[corner] = mesh->vertex_particle[mesh->corner_vertex[corner]];
            work->first_corner[work->corner_particle[corner] + 1]++;
        }
    }
    for (uint32_t i = 0; i < mesh->particle_count; i++)
        work->first_corner[i + 1] += work->first_corner[i];
    work->by_particle = geli_sort_by_key(scratch, work->corner_particle, corners, mesh->particle_count);
    return work->by_particle != NULL;
}

/* Whether a corner's face lies toward `direction` from it, judged by the two sides that meet there. */
static bool lies_toward(const tearing *work, uint32_t corner, gel_vec3 direction)
{
    const gel_mesh *mesh = work->mesh;
    uint32_t first = mesh->face_start[work->corner_face[corner]],
             last = mesh->face_start[work->corner_face[corner] + 1] - 1;
    const uint32_t round[3] = {corner == first ? last : corner - 1, corner, corner == last ? first : corner + 1};
    gel_vec3 at[3];
    for (uint32_t k = 0; k < 3; k++)
        at[k] = mesh->positions[mesh->vertex_particle[mesh->corner_vertex[round[k]]]];
    return vec_dot(vec_add(vec_unit(vec_sub(at[0], at[1])), vec_unit(vec_sub(at[2], at[1]))), direction) > 0;
}

static bool split_particle(geli_arena *scratch, tearing *work, uint32_t particle, uint32_t toward)
{
    const uint32_t *corners = &work->by_particle[work->first_corner[particle]];
    uint32_t count = work->first_corner[particle + 1] - work->first_corner[particle], leaving = 0;
    gel_vec3 direction = vec_sub(work->mesh->positions[toward], work->mesh->positions[particle]);
    for (uint32_t i = 0; i < count; i++)
        leaving += lies_toward(work, corners[i], direction);
    if (leaving == 0 || leaving == count || !geli_append(scratch, &work->parents, &particle, sizeof particle))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (lies_toward(work, corners[i], direction))
            work->corner_particle[corners[i]] = work->mesh->particle_count + work->parents.count - 1;
    return true;
}

/* The worst edges go first, and ease their neighbours, so a tear runs as a line and does not shred a whole region. */
static bool choose_splits(geli_body *body, geli_arena *scratch, tearing *work, float worst)
{
    const gel_mesh *mesh = work->mesh;
    float limit = body->state.def.tear;
    for (uint32_t round = 1; round <= 2; round++) {
        float threshold = max_f(limit, worst * (1 - 0.15f * (float)round));
        for (size_t i = 0; i < mesh->edge_count; i++) {
            const uint32_t *edge = &mesh->edges[2 * i];
            if (work->locked[edge[0]] || work->locked[edge[1]] || !(strain_of(body, work->positions, edge) > threshold))
                continue;
            if (split_particle(scratch, work, edge[0], edge[1]) || split_particle(scratch, work, edge[1], edge[0]))
                work->locked[edge[0]] = work->locked[edge[1]] = true;
        }
    }
    return !scratch->failed;
}

static geli_body *body_on_torn_shape(geli_shape *shape, const geli_body *old, const uint32_t *parents)
{
    geli_body *body = geli_body_create(&old->scratch.context, &old->state, shape);
    if (!body)
        return NULL;
    geli_state *state = &body->state;
    const geli_shape *before = old->state.shape;
    uint32_t old_count = before->mesh->particle_count;
    for (uint32_t i = 0; i < shape->mesh->particle_count; i++)
        state->particles[shape->slots[i]] =
            old->state.particles[before->slots[i < old_count ? i : parents[i - old_count]]];
    state->rest_revision = shape->revision;
    state->grab = old->state.grab;
    for (uint32_t i = 0; state->grab.slot_count && i < old_count; i++)
        for (uint32_t k = 0; k < state->grab.slot_count; k++)
            if (old->state.grab.slots[k] == before->slots[i])
                state->grab.slots[k] = shape->slots[i];
    if (!geli_restore_selections(body, old, true)) {
        geli_body_destroy(body);
        return NULL;
    }
    return body;
}

static gel_status rebuild(geli_body *body, const tearing *work, uint32_t revision, geli_body **torn, gel_error *error)
{
    const gel_context *context = &body->scratch.context;
    geli_shape *before = body->state.shape, *shape = NULL;
    geli_shape_def def = {before->key, revision, NULL, before->untorn ? before->untorn : before};
    gel_status status = gel_mesh_split(context, work->mesh, work->corner_particle,
                                       work->mesh->particle_count + work->parents.count, &def.mesh, error);
    if (status != GEL_OK)
        return status;
    status = geli_shape_create(context, &def, &shape, error);
    gel_mesh_release(def.mesh);
    if (status != GEL_OK)
        return status;
    *torn = body_on_torn_shape(shape, body, work->parents.items);
    geli_shape_release(shape);
    return *torn ? GEL_OK : geli_out_of_memory(error);
}

gel_status geli_tear_body(geli_body *body, uint32_t revision, geli_body **torn, gel_error *error)
{
    const geli_shape *shape = body->state.shape;
    *torn = NULL;
    if (body->state.def.tear == 0 || !shape->plate || body->state.settling_frames > 0)
        return GEL_OK;
    tearing work = {.mesh = shape->mesh, .positions = geli_body_positions(body, &body->scratch.context)};
    float worst = 0;
    for (size_t i = 0; i < work.mesh->edge_count; i++)
        worst = max_f(worst, strain_of(body, work.positions, &work.mesh->edges[2 * i]));
    if (!(worst > body->state.def.tear))
        return GEL_OK;

    geli_arena scratch = geli_arena_start(&body->scratch.context);
    gel_status status = GEL_OK;
    /* The worst edge may be one that cannot split, such as a lone face's; then any edge past the limit will do. */
    if (!index_corners(&scratch, &work) || !choose_splits(body, &scratch, &work, worst) ||
        (work.parents.count == 0 && !choose_splits(body, &scratch, &work, 0)))
        status = geli_out_of_memory(error);
    else if (work.parents.count > 0)
        status = rebuild(body, &work, revision, torn, error);
    geli_arena_clear(&scratch);
    return status;
}
