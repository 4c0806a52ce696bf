#include "world/view/clip.h"

#include <string.h>

/* Puts a point back on the face by which the way to it enters the box, if it does. */
static gel_vec3 stop_at_box(gel_vec3 from, gel_vec3 to, gel_box box)
{
    float enters = 0, leaves = 1, face = 0;
    uint32_t face_axis = GEL_NONE;
    for (uint32_t axis = 0; axis < 3; axis++) {
        float start = vec_axis(from, axis), way = vec_axis(to, axis) - start;
        float low = vec_axis(box.low, axis), high = vec_axis(box.high, axis);
        if (way == 0 && (start <= low || start >= high))
            return to;
        if (way == 0)
            continue;
        float near = way > 0 ? low : high, far = way > 0 ? high : low;
        leaves = min_f((far - start) / way, leaves);
        if ((near - start) / way > enters) {
            enters = (near - start) / way;
            face = near;
            face_axis = axis;
        }
    }
    if (enters >= leaves)
        return to;
    return vec(face_axis == 0 ? face : to.x, face_axis == 1 ? face : to.y, face_axis == 2 ? face : to.z);
}

static gel_vec3 stop_at_sphere(gel_vec3 from, gel_vec3 to, gel_box bounds)
{
    gel_vec3 centre = box_centre(bounds);
    float radius = box_longest(bounds) / 2;
    if (vec_distance_squared(to, centre) >= radius * radius || vec_distance_squared(from, centre) < radius * radius)
        return to;
    return vec_add_scaled(centre, vec_unit(vec_sub(to, centre)), radius);
}

/* The cylinder lies along z. A point goes back the way that the skin is outside by. */
static gel_vec3 stop_at_cylinder(gel_vec3 from, gel_vec3 to, gel_box bounds)
{
    gel_vec3 centre = box_centre(bounds), across = vec(to.x - centre.x, to.y - centre.y, 0);
    float radius = box_extent(bounds).x / 2;
    if (vec_length(across) >= radius || to.z <= bounds.low.z || to.z >= bounds.high.z)
        return to;
    if (vec_length(vec(from.x - centre.x, from.y - centre.y, 0)) >= radius)
        return vec_add_scaled(vec(centre.x, centre.y, to.z), vec_unit(across), radius);
    return vec(to.x, to.y, from.z <= bounds.low.z ? bounds.low.z : from.z >= bounds.high.z ? bounds.high.z : to.z);
}

static gel_vec3 stop_at_shape(const geli_obstacle_shape *shape, gel_vec3 from, gel_vec3 to)
{
    switch (shape->kind) {
    case GEL_OBSTACLE_MESH:
        return gel_surface_stop(shape->surface, from, to);
    case GEL_OBSTACLE_BOX:
        return stop_at_box(from, to, shape->bounds);
    case GEL_OBSTACLE_CYLINDER:
        return stop_at_cylinder(from, to, shape->bounds);
    default:
        return stop_at_sphere(from, to, shape->bounds);
    }
}

/* The points go back to where the obstacle was added, and only the correction comes forward again. */
static gel_vec3 stop_at(const geli_obstacle *obstacle, gel_vec3 from, gel_vec3 to)
{
    const gel_transform *pose = &obstacle->mover.pose;
    if (!geli_obstacle_is_displaced(obstacle->shape, pose))
        return stop_at_shape(obstacle->shape, from, to);
    gel_vec3 start = vec_add(obstacle->shape->centre, transform_back(pose, from));
    gel_vec3 end = vec_add(obstacle->shape->centre, transform_back(pose, to));
    return vec_add(to, quat_rotate(pose->rotation, vec_sub(stop_at_shape(obstacle->shape, start, end), end)));
}

/* Each point travels from its nearest skin particle, which is on the right side. */
static void clip_to(geli_body *body, const geli_obstacle *obstacle)
{
    const geli_shape *shape = body->state.shape;
    for (uint32_t i = 0; i < shape->mesh->particle_count; i++) {
        gel_vec3 skin = gel_particle_place(&body->state.particles[shape->core.riders[i].frames[0]]);
        if (box_overlaps(obstacle->view.bounds, box_with((gel_box){skin, skin}, body->clipped[i])))
            body->clipped[i] = stop_at(obstacle, skin, body->clipped[i]);
    }
}

static void clip(const gel_world *world, geli_body *body)
{
    const geli_state *state = &body->state;
    uint32_t count = state->shape->mesh->particle_count;
    memcpy(body->clipped, body->positions, count * sizeof *body->clipped);
    for (uint32_t i = 0; i < world->obstacle_count; i++)
        if (!world->obstacles[i].pose && box_overlaps(world->obstacles[i].view.bounds, body->bounds))
            clip_to(body, &world->obstacles[i]);
    for (uint32_t i = 0; i < state->pinning.pin_count; i++)
        body->clipped[state->pinning.pins[i].particle] = body->positions[state->pinning.pins[i].particle];
    body->clipped_bounds = box_empty();
    for (uint32_t i = 0; i < count; i++)
        body->clipped_bounds = box_with(body->clipped_bounds, body->clipped[i]);
    body->valid_parts |= VIEW_CLIPPED;
}

void geli_clip_view(const gel_world *world, geli_body *body)
{
    if (!geli_has_core(body->state.shape) || !body->state.supported || world->obstacle_count == 0 ||
        geli_plays(&body->state))
        return;
    if (!(body->valid_parts & VIEW_CLIPPED))
        clip(world, body);
    body->view.positions = body->clipped;
    body->view.bounds = body->clipped_bounds;
}
