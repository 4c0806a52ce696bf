/* What the world and its bodies show of themselves. */
#include "world/body/pin_sets.h"
#include "world/body/substeps.h"
#include "world/body/surface.h"
#include "world/body_list.h"
#include "world/effects/press.h"
#include "world/view/clip.h"

/* A body whose particles stand for squares larger than this, in body units, cannot show a bend. */
#define TOO_COARSE 0.15f

static uint32_t notices_of(const geli_body *body, const gel_world_def *world)
{
    bool coarse =
        body->state.shape->key.structure != STRUCTURE_EDGES && geli_coarseness(body->state.shape) > TOO_COARSE;
    bool capped = body->params.substeps_capped && world->substeps == GEL_AUTO;
    return (coarse ? GEL_NOTICE_COARSE : 0u) | (capped ? GEL_NOTICE_SUBSTEPS_CAPPED : 0u) |
           (body->state.recovered ? GEL_NOTICE_RECOVERED : 0u);
}

static void fill_view(geli_body *body, const geli_step_context *step, uint32_t parts)
{
    const geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    geli_update_surface(body, step->context, parts | VIEW_POSITIONS);
    double scale = (double)state->built_size / shape->longest;
    body->view = (gel_body_view){
        .body = state->id,
        .mesh = shape->mesh,
        .revision = shape->revision,
        .positions = body->positions,
        .normals = body->valid_parts & GEL_VIEW_NORMALS ? body->normals : NULL,
        .bounds = body->bounds,
        .material = body->params.def.material,
        .awake = geli_is_active(body),
        .notices = notices_of(body, step->def),
        .substeps = geli_usual_substeps(body, step->def),
        .pin_set = geli_resolve_pin_set(body, state->pin_sets[0].selection.set),
        .pin_step = state->pin_sets[0].selection.step,
        .damping = step->def->damping == GEL_AUTO ? body->params.material->drag : step->def->damping,
        .pin_count = state->pinning.pin_count,
        .pins = state->pinning.pins,
        .offset = {state->base.x - scale * shape->centre.x,
                   state->base.y + (double)state->built_size * shape->extent.y / 2 - scale * shape->centre.y,
                   state->base.z - scale * shape->centre.z},
        .scale = scale,
        .z_up = state->def.z_up,
        .squashing = geli_is_pressed(state),
        .plate = geli_press_plate_box(body),
        .skin_particle_count = shape->skin_count,
        .skin_edge_count = shape->edge_count,
        .node_count = shape->core.corner_count,
        .cell_count = shape->core.lattice.cell_count,
        .nodes = body->valid_parts & GEL_VIEW_CORE ? body->corners : NULL,
        .cells = shape->core.cell_corners,
        .can_tear = geli_can_tear(body->params.material),
        .is_shell = !geli_has_core(shape),
        .pin_set_count = state->pin_set_count,
        .region_count = state->region_count,
        .pin_owners = state->pinning.owners,
    };
}

const gel_body_view *gel_body_look(gel_world *world, gel_body body, uint32_t parts)
{
    geli_body *found = geli_find_body(world, body);
    if (!found)
        return NULL;
    geli_step_context step = geli_step_context_of(world);
    fill_view(found, &step, parts & (GEL_VIEW_NORMALS | GEL_VIEW_CORE));
    geli_clip_view(world, found);
    return &found->view;
}

const gel_world_view *gel_world_look(gel_world *world)
{
    world->view = (gel_world_view){
        .clock = world->clock, .obstacle_count = world->obstacle_count, .stage_seconds = world->timer.seconds};
    for (uint32_t i = 0; i < world->body_count; i++) {
        const geli_state *state = &world->bodies[i]->state;
        if (geli_is_grabbed(state)) {
            world->view.grabbed = state->id;
            world->view.grabbed_particle = state->grab.particle;
            world->view.grab_target = state->grab.target;
        }
    }
    return &world->view;
}

uint32_t gel_world_contacts(const gel_world *world, gel_contact *contacts, uint32_t capacity)
{
    return world->contacts_valid ? geli_contacts_records(world->contacts, contacts, capacity) : 0;
}

void gel_body_view_to_file(const gel_body_view *view, gel_vec3 point, double file[3])
{
    double x = (point.x - view->offset[0]) / view->scale, y = (point.y - view->offset[1]) / view->scale,
           z = (point.z - view->offset[2]) / view->scale;
    const double turned[3] = {x, view->z_up ? -z : y, view->z_up ? y : z};
    for (uint32_t axis = 0; axis < 3; axis++)
        file[axis] = view->mesh->origin[axis] + view->mesh->unit * turned[axis];
}
