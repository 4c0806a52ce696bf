#include "world/body/pin_sets.h"

#include "base/alloc.h"
#include "world/body/rope_pins.h"

gel_pin_set geli_resolve_pin_set(const geli_body *body, gel_pin_set set)
{
    if (set != GEL_PINS_DEFAULT)
        return set;
    return body->params.material->starter_pins && !geli_plays(&body->state) ? GEL_PINS_STARTER : GEL_PINS_NONE;
}

void geli_settle_default_pins(geli_body *body)
{
    for (geli_pin_set *each = body->state.pin_sets; each < body->state.pin_sets + body->state.pin_set_count; each++)
        each->selection.set = geli_resolve_pin_set(body, each->selection.set);
}

/* `up` is 1 for the top and -1 for the bottom. */
static void select_end(const geli_state *state, float up, bool *selected)
{
    float limit = box_extent(state->start_box).y * (0.5f - PIN_END_FRACTION) - 1e-6f;
    for (uint32_t i = 0; i < state->shape->mesh->particle_count; i++)
        selected[i] = up * (geli_upright_point(state, i).y - box_centre(state->start_box).y) >= limit;
}

static uint32_t farthest_along(const geli_state *state, gel_vec3 direction)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < state->shape->mesh->particle_count; i++)
        if (vec_dot(geli_upright_point(state, i), direction) > vec_dot(geli_upright_point(state, best), direction))
            best = i;
    return best;
}

/* The normal of the largest triangle; for a model that is not flat, its thinner level direction. */
static gel_vec3 facing(const geli_state *state)
{
    const gel_mesh *mesh = state->shape->mesh;
    gel_vec3 extent = box_extent(state->start_box);
    if (!mesh->flat)
        return extent.x >= extent.z ? vec(0, 0, 1) : vec(1, 0, 0);
    gel_vec3 largest = vec_all(0);
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = &mesh->triangle_particles[3 * t];
        gel_vec3 normal = triangle_normal(geli_upright_point(state, corners[0]), geli_upright_point(state, corners[1]),
                                          geli_upright_point(state, corners[2]));
        if (vec_dot(normal, normal) > vec_dot(largest, largest))
            largest = normal;
    }
    return vec_unit(largest);
}

/* The farthest points in two directions at right angles are neighbouring corners of a rectangle, however it is turned.
 * The directions are a little off the diagonals, to break the tie on one that stands on its point. */
static void select_corners(const geli_state *state, bool *selected)
{
    gel_vec3 normal = facing(state), upward = box_extent(state->start_box).y > 0.003f || !state->shape->mesh->flat
                                                  ? vec(0, 1, 0)
                                                  : vec(0, 0, -1);
    gel_vec3 side = vec_unit(vec_cross(normal, upward)), up = vec_cross(side, normal);
    selected[farthest_along(state, vec_add_scaled(up, side, 1.02f))] = true;
    selected[farthest_along(state, vec_sub(vec_scale(up, 1.02f), side))] = true;
}

static void select_box(const gel_mesh *mesh, const geli_pin_selection *selection, bool *selected)
{
    double slack = 1e-6 * mesh->unit; /* positions are rounded to floats */
    for (uint32_t i = 0; i < mesh->particle_count; i++) {
        selected[i] = true;
        for (uint32_t axis = 0; axis < 3; axis++) {
            double at = mesh->origin[axis] + mesh->unit * vec_axis(mesh->positions[i], axis);
            selected[i] = selected[i] && at >= selection->low[axis] - slack && at <= selection->high[axis] + slack;
        }
    }
}

static bool select_particles(const geli_body *body, const geli_pin_selection *selection, bool *selected)
{
    const geli_state *state = &body->state;
    const gel_mesh *mesh = state->shape->mesh;
    gel_pin_set set = geli_resolve_pin_set(body, selection->set);
    bool hangs_ropes = set == GEL_PINS_STARTER && mesh->face_count == 0;
    if (set == GEL_PINS_STARTER)
        set = mesh->flat ? GEL_PINS_CORNERS : GEL_PINS_TOP;
    switch (set) {
    case GEL_PINS_AVERAGE:
        for (uint64_t i = selection->step; i < mesh->particle_count; i += selection->step)
            selected[i] = true;
        break;
    case GEL_PINS_TOP:
    case GEL_PINS_BOTTOM:
        select_end(state, set == GEL_PINS_TOP ? 1 : -1, selected);
        break;
    case GEL_PINS_CORNERS:
        select_corners(state, selected);
        break;
    case GEL_PINS_RIM:
        for (size_t i = 0; i < 2 * (size_t)mesh->edge_count; i++)
            selected[mesh->edges[i]] |= mesh->edge_faces[i / 2] == 1;
        break;
    case GEL_PINS_GROUP:
        for (uint32_t i = 0; selection->group < mesh->group_count && i < mesh->groups[selection->group].particle_count;
             i++)
            selected[mesh->groups[selection->group].particles[i]] = true;
        break;
    case GEL_PINS_BOX:
        select_box(mesh, selection, selected);
        break;
    default:
        break;
    }
    return !hangs_ropes || geli_hang_ropes(state, selected);
}

bool geli_mark_selection(const geli_body *body, const geli_pin_selection *selection, uint8_t mark, uint8_t *map)
{
    uint32_t count = body->state.shape->mesh->particle_count;
    bool *selected = geli_allocate_zeroed(&body->scratch.context, count, sizeof *selected);
    bool found = selected && select_particles(body, selection, selected);
    for (uint32_t i = 0; found && i < count; i++)
        map[i] = selected[i] ? mark : map[i];
    geli_free(&body->scratch.context, selected);
    return found;
}
