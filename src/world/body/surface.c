#include "world/body/surface.h"

#include <string.h>

#include "base/quad.h"
#include "physics/batch/batches.h"
#include "world/body/clip_pose.h"

void geli_frame_skin(const gel_context *context, const geli_shape *shape, const gel_particle *nodes,
                     const gel_particle *skin, gel_matrix *gradients, gel_frame *frames)
{
    /* Twice the cell size gives half of each gradient, which Phong deformation needs: see shape/embedding.c. */
    gel_embedded_gradients(context, &shape->core.skin, nodes, 2 * shape->core.cell_size, gradients);
    for (uint32_t i = 0; i < shape->skin_count; i++)
        frames[i] = frame_through(gradients[i], shape->rest[i], gel_particle_place(&skin[i]));
}

void geli_find_skin_frames(geli_body *body, const gel_context *context)
{
    const geli_state *state = &body->state;
    geli_frame_skin(context, state->shape, geli_nodes(state), state->particles, body->gradients, body->frames);
}

/* The skin's frames know nothing of a quiver or a clip, so the normals come from the triangles. */
static void find_mesh_normals(geli_body *body)
{
    const gel_mesh *mesh = body->state.shape->mesh;
    memset(body->normals, 0, mesh->particle_count * sizeof *body->normals);
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = &mesh->triangle_particles[3 * t];
        gel_vec3 normal =
            triangle_normal(body->positions[corners[0]], body->positions[corners[1]], body->positions[corners[2]]);
        for (uint32_t k = 0; k < 3; k++)
            body->normals[corners[k]] = vec_add(body->normals[corners[k]], normal);
    }
    for (uint32_t i = 0; i < mesh->particle_count; i++)
        body->normals[i] = vec_unit(body->normals[i]);
}

/* Skinning is linear in the frames, so the difference of two sets of them carries the difference of two poses. */
static void carry_lag(geli_body *body, const gel_context *context)
{
    const geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    gel_frame *lags = body->posing.frames;
    geli_frame_skin(context, shape, state->targets + shape->skin_count, state->targets, body->gradients, lags);
    geli_frame_skin(context, shape, geli_nodes(state), state->particles, body->gradients, body->frames);
    for (uint32_t i = 0; i < shape->skin_count; i++) {
        const gel_frame *own = &body->frames[i];
        lags[i] = (gel_frame){vec_widen(vec_sub(vec_narrow(own->x), vec_narrow(lags[i].x))),
                              vec_widen(vec_sub(vec_narrow(own->y), vec_narrow(lags[i].y))),
                              vec_widen(vec_sub(vec_narrow(own->z), vec_narrow(lags[i].z))),
                              vec_widen(vec_sub(vec_narrow(own->origin), vec_narrow(lags[i].origin)))};
    }
    gel_carry(context, shape->core.riders, shape->mesh->particle_count, lags, body->positions, NULL);
}

static void pose_by_clip(geli_body *body, const gel_context *context)
{
    if (geli_lies_on_clip(&body->state))
        memset(body->positions, 0, body->state.shape->mesh->particle_count * sizeof *body->positions);
    else
        carry_lag(body, context);
    geli_add_clip_pose(body, body->positions);
}

/* Skinning: each embedded vertex follows the frames of the skin particles round it. */
static void skin_mesh(geli_body *body, const gel_context *context, bool normals)
{
    const geli_shape *shape = body->state.shape;
    const geli_quiver *quiver = body->state.quiver;
    bool plays = geli_plays(&body->state);
    if (plays) {
        pose_by_clip(body, context);
    } else {
        geli_find_skin_frames(body, context);
        gel_carry(context, shape->core.riders, shape->mesh->particle_count, body->frames, body->positions,
                  normals && !quiver ? body->normals : NULL);
    }
    for (uint32_t i = 0; quiver && i < shape->mesh->particle_count; i++)
        body->positions[i] = vec_add_scaled(body->positions[i], quiver[i].offset, body->state.size);
    if (normals && (quiver || plays))
        find_mesh_normals(body);
}

static void copy_places(const void *data, uint32_t first, uint32_t end)
{
    const geli_body *body = data;
    for (uint32_t i = first; i < end; i++)
        body->positions[i] = gel_particle_place(&body->state.particles[body->state.shape->slots[i]]);
}

static void copy_normals(const void *data, uint32_t first, uint32_t end)
{
    const geli_body *body = data;
    for (uint32_t i = first; i < end; i++)
        body->normals[i] = vec_unit(vec_narrow(body->areas[body->state.shape->slots[i]]));
}

typedef struct clamp_job {
    gel_vec3 *positions;
    float lowest, highest;
    gel_box bounds[MAX_SLICES];
} clamp_job;

static void clamp_slice(void *data, uint32_t slice, uint32_t first, uint32_t end)
{
    clamp_job *job = data;
    quad low = quad_from(vec_all(FLT_MAX)), high = -low;
    for (uint32_t i = first; i < end; i++) {
        gel_vec3 position = job->positions[i];
        job->positions[i].y = position.y = clamp(position.y, job->lowest, job->highest);
        low = quad_min(low, quad_from(position));
        high = quad_max(high, quad_from(position));
    }
    job->bounds[slice] = (gel_box){quad_xyz(low), quad_xyz(high)};
}

/* Embedded vertices between the skin's particles would dip into the floor and the plate, so they stop where the skin
 * does. Pinned vertices are put exactly on their pins. */
static void constrain_positions(geli_body *body, const gel_context *context)
{
    const geli_state *state = &body->state;
    clamp_job job = {.positions = body->positions, .lowest = -FLT_MAX, .highest = FLT_MAX};
    if (geli_has_core(state->shape) && state->plane_contacts > 0 && !geli_lies_on_clip(state)) {
        job.lowest = min_f(state->bounds.low.y, geli_is_pressed(state) ? state->press.support : 0);
        job.highest = geli_is_pressed(state) ? max_f(state->bounds.high.y, state->press.height) : FLT_MAX;
    }
    uint32_t slices = geli_sweep_slices(context, clamp_slice, &job, state->shape->mesh->particle_count);
    body->bounds = box_empty();
    for (uint32_t i = 0; i < slices; i++)
        body->bounds = box_union(body->bounds, job.bounds[i]);
    for (uint32_t i = 0; i < state->pinning.pin_count; i++) {
        const gel_pin *pin = &state->pinning.pins[i];
        if (geli_pin_is_attached(state, state->pinning.owners[i]))
            continue;
        body->positions[pin->particle] = pin->target;
        body->bounds = box_with(body->bounds, pin->target);
    }
}

static void find_corners(geli_body *body)
{
    const geli_core *core = &body->state.shape->core;
    for (size_t i = 0; i < core->corner_count; i++) {
        quad sum = {0};
        for (uint32_t k = 0; k < 8; k++)
            sum += quad_place(&geli_nodes(&body->state)[core->corner_nodes[8 * i + k]]);
        body->corners[i] = quad_xyz(sum * 0.125f);
    }
}

void geli_update_surface(geli_body *body, const gel_context *context, uint32_t parts)
{
    const geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    uint32_t missing = parts & ~body->valid_parts;
    if (geli_has_core(shape) && (missing & (VIEW_POSITIONS | GEL_VIEW_NORMALS))) {
        skin_mesh(body, context, missing & GEL_VIEW_NORMALS);
        constrain_positions(body, context);
    }
    if (!geli_has_core(shape) && (missing & VIEW_POSITIONS)) {
        if (geli_lies_on_clip(state))
            pose_by_clip(body, context);
        else
            geli_sweep_items(context, copy_places, body, shape->skin_count);
        constrain_positions(body, context);
    }
    if (!geli_has_core(shape) && (missing & GEL_VIEW_NORMALS)) {
        gel_find_areas(context, shape->face_batches, state->particles, body->areas);
        geli_sweep_items(context, copy_normals, body, shape->skin_count);
    }
    if (missing & GEL_VIEW_CORE)
        find_corners(body);
    body->valid_parts |= parts;
}

const gel_vec3 *geli_body_positions(geli_body *body, const gel_context *context)
{
    geli_update_surface(body, context, VIEW_POSITIONS);
    return body->positions;
}

float geli_skin_volume(geli_body *body, const gel_context *context)
{
    const geli_shape *shape = body->state.shape;
    gel_find_areas(context, shape->face_batches, body->state.particles, body->areas);
    gel_cap_holes(shape->skin.rims, shape->skin.rim_count, body->state.particles, body->areas);
    return gel_enclosed_volume(context, body->state.particles, body->areas, shape->skin_count);
}
