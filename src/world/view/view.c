/* What a body shows of itself. */
#include "base/quad.h"
#include "physics/batch/batches.h"
#include "world/body/body.h"

/* A body whose particles stand for squares larger than this, in body units, cannot show a bend. */
#define TOO_COARSE 0.15f

static void carry_surface(geli_body *body, const gel_context *context, bool normals)
{
    const geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    gel_find_gradients(context, &shape->core.lattice, state->particles, shape->core.cell_size, body->gradients);
    for (uint32_t i = 0; i < shape->skin_count; i++)
        body->frames[i] = frame_through(body->gradients[shape->core.skin_cells[i]], shape->rest[i],
                                        gel_particle_place(&state->particles[i]));
    gel_carry(context, shape->core.riders, shape->mesh->particle_count, body->frames, body->positions,
              normals ? body->normals : NULL);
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

typedef struct finish_job {
    gel_vec3 *positions;
    float lowest, highest;
    gel_box bounds[MAX_SLICES];
} finish_job;

static void finish_slice(void *data, uint32_t slice, uint32_t first, uint32_t end)
{
    finish_job *job = data;
    quad low = quad_from(vec_all(FLT_MAX)), high = -low;
    for (uint32_t i = first; i < end; i++) {
        gel_vec3 position = job->positions[i];
        job->positions[i].y = position.y = clamp(position.y, job->lowest, job->highest);
        low = quad_min(low, quad_from(position));
        high = quad_max(high, quad_from(position));
    }
    job->bounds[slice] = (gel_box){quad_xyz(low), quad_xyz(high)};
}

/* Carried points between the skin's particles would dip into the floor and the plate, so they stop where the skin does.
 */
static void finish_positions(geli_body *body, const gel_context *context)
{
    const geli_state *state = &body->state;
    finish_job job = {.positions = body->positions, .lowest = -FLT_MAX, .highest = FLT_MAX};
    if (geli_has_core(state->shape) && state->touching > 0) {
        job.lowest = min_f(state->bounds.low.y, state->plate.frames_left ? state->plate.anvil : 0);
        job.highest = state->plate.frames_left ? max_f(state->bounds.high.y, state->plate.height) : FLT_MAX;
    }
    uint32_t slices = geli_sweep_slices(context, finish_slice, &job, state->shape->mesh->particle_count);
    body->bounds = box_empty();
    for (uint32_t i = 0; i < slices; i++)
        body->bounds = box_union(body->bounds, job.bounds[i]);
    for (uint32_t i = 0; i < state->pinning.pin_count; i++) {
        const gel_pin *pin = &state->pinning.pins[i];
        body->positions[pin->particle] = pin->target;
        body->bounds = box_with(body->bounds, pin->target);
    }
}

static void find_parts(geli_body *body, const gel_context *context, uint32_t parts)
{
    const geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    uint32_t missing = parts & ~body->fresh_parts;
    if (geli_has_core(shape) && (missing & (VIEW_POSITIONS | GEL_VIEW_NORMALS))) {
        carry_surface(body, context, missing & GEL_VIEW_NORMALS);
        finish_positions(body, context);
    }
    if (!geli_has_core(shape) && (missing & VIEW_POSITIONS)) {
        geli_sweep_items(context, copy_places, body, shape->skin_count);
        finish_positions(body, context);
    }
    if (!geli_has_core(shape) && (missing & GEL_VIEW_NORMALS)) {
        gel_find_areas(context, shape->face_batches, state->particles, body->areas);
        geli_sweep_items(context, copy_normals, body, shape->skin_count);
    }
    if (missing & GEL_VIEW_CORE)
        gel_survey_particles(context, state->particles + shape->skin_count, shape->slot_count - shape->skin_count,
                             body->nodes);
    body->fresh_parts |= parts;
}

const gel_vec3 *geli_body_positions(geli_body *body, const gel_context *context)
{
    find_parts(body, context, VIEW_POSITIONS);
    return body->positions;
}

static uint32_t notices_of(const geli_body *body, const gel_world_def *world)
{
    bool coarse = body->params.def.material != GEL_MATERIAL_CLASSIC && geli_coarseness(body->state.shape) > TOO_COARSE;
    bool capped = body->params.capped && world->substeps == GEL_AUTO;
    return (coarse ? GEL_NOTICE_COARSE : 0u) | (capped ? GEL_NOTICE_SUBSTEPS_CAPPED : 0u) |
           (body->state.recovered ? GEL_NOTICE_RECOVERED : 0u);
}

void geli_fill_view(geli_body *body, const geli_step_context *step, uint32_t parts)
{
    const geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    find_parts(body, step->context, parts | VIEW_POSITIONS);
    double scale = (double)state->built_size / shape->longest;
    body->view = (gel_body_view){
        .body = state->id,
        .mesh = shape->mesh,
        .revision = shape->revision,
        .positions = body->positions,
        .normals = body->fresh_parts & GEL_VIEW_NORMALS ? body->normals : NULL,
        .bounds = body->bounds,
        .material = body->params.def.material,
        .awake = !geli_is_asleep(body) || state->sleep_timer == 0,
        .notices = notices_of(body, step->def),
        .substeps = step->def->substeps == GEL_AUTO ? body->params.substeps : (uint32_t)step->def->substeps,
        .pin_set = geli_pin_set_in_force(body),
        .pin_step = state->pin_choice.step,
        .pin_count = state->pinning.pin_count,
        .pins = state->pinning.pins,
        .offset = {state->base.x - scale * shape->centre.x,
                   state->base.y + (double)state->built_size * shape->extent.y / 2 - scale * shape->centre.y,
                   state->base.z - scale * shape->centre.z},
        .scale = scale,
        .z_up = state->def.z_up,
        .squashing = state->plate.frames_left > 0,
        .plate = geli_plate_box(body),
        .skin_particle_count = shape->skin_count,
        .skin_edge_count = shape->edge_count,
        .node_count = shape->slot_count - shape->skin_count,
        .cell_count = shape->core.lattice.cell_count,
        .nodes = body->fresh_parts & GEL_VIEW_CORE ? body->nodes : NULL,
        .cells = shape->core.cell_nodes,
    };
}

void gel_body_view_to_file(const gel_body_view *view, gel_vec3 point, double file[3])
{
    double x = (point.x - view->offset[0]) / view->scale, y = (point.y - view->offset[1]) / view->scale,
           z = (point.z - view->offset[2]) / view->scale;
    const double turned[3] = {x, view->z_up ? -z : y, view->z_up ? y : z};
    for (uint32_t axis = 0; axis < 3; axis++)
        file[axis] = view->mesh->origin[axis] + view->mesh->unit * turned[axis];
}
