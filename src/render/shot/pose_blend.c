#include "render/shot/pose_blend.h"

#include "base/matrix.h"
#include "base/rotation.h"
#include "util/nearest_rotation.h"

/* Pins that span less than this fraction of their body are a pivot, and do not say how it has turned. */
#define PIVOT_SPAN 0.02f

/* Extrapolation goes no further than this many frames' worth of motion. */
#define MAX_REACH 5.0f

typedef struct blend_turn blend_turn;

static float mix(float from, float to, float weight)
{
    return from + (to - from) * weight;
}

static gel_quat partial_turn(gel_quat from, gel_quat to, float fraction)
{
    return geli_quat_from_turn(vec_scale(geli_turn_between(from, to), fraction));
}

/* ---- Mixing in straight lines. A snapshot owns its arrays, so they may be written. ---- */

static void mix_points(const gel_vec3 *own, const gel_vec3 *other, size_t count, float weight)
{
    for (size_t i = 0; own && other && i < count; i++)
        ((gel_vec3 *)own)[i] = vec_mix(own[i], other[i], weight);
}

static const gel_vec3 *matching_nodes(const gel_body_view *own, const gel_body_view *other)
{
    return own->node_count == other->node_count ? other->nodes : NULL;
}

static void mix_plate_and_values(scene_body *own, const scene_body *other, float weight)
{
    if (own->view.squashing && other->view.squashing)
        own->view.plate = box_mix(own->view.plate, other->view.plate, weight);
    for (uint32_t p = 0; own->values && other->values && p < own->view.mesh->particle_count; p++)
        ((float *)own->values)[p] = mix(own->values[p], other->values[p], weight);
    for (uint32_t i = 0; i < own->mark_count && own->mark_count == other->mark_count; i++) {
        mix_points(&own->marks[i].was, &other->marks[i].was, 1, weight);
        mix_points(&own->marks[i].inertia, &other->marks[i].inertia, 1, weight);
    }
}

static const gel_material_point *matching_points(const scene_body *own, const scene_body *other)
{
    return own->point_count && own->point_count == other->point_count ? other->points : NULL;
}

static void mix_material(gel_material_point *own, const gel_material_point *other, gel_vec3 position, float weight)
{
    own->position = position;
    own->volume_ratio = mix(own->volume_ratio, other->volume_ratio, weight);
    own->stress = symmetric_mix(own->stress, other->stress, weight);
}

static void mix_body(scene_body *own, const scene_body *other, float weight)
{
    gel_body_view *view = &own->view;
    mix_points(view->positions, other->view.positions, view->mesh->particle_count, weight);
    mix_points(view->normals, other->view.normals, view->mesh->particle_count, weight);
    mix_points(view->nodes, matching_nodes(view, &other->view), view->node_count, weight);
    view->bounds = box_mix(view->bounds, other->view.bounds, weight);
    gel_material_point *points = (gel_material_point *)own->points;
    for (uint32_t i = 0; matching_points(own, other) && i < own->point_count; i++)
        mix_material(&points[i], &other->points[i], vec_mix(points[i].position, other->points[i].position, weight),
                     weight);
    mix_plate_and_values(own, other, weight);
}

static void mix_clip_pose(gel_obstacle_view *own, const gel_obstacle_view *other, float weight)
{
    own->plays |= other->plays;
    if (own->plays)
        mix_points(own->positions, other->positions, own->mesh->particle_count, weight);
}

static float heading(const picture *picture)
{
    return picture->view->camera.yaw + picture->camera->turntable_angle;
}

/* `turn` is in degrees of yaw. */
static void mix_camera(snapshot *snapshot, const picture *other, float weight, float turn)
{
    camera_settings *own = &snapshot->view.camera;
    const camera_settings *settings = &other->view->camera;
    camera_mix_framing(&snapshot->camera, other->camera, weight);
    own->yaw += turn;
    own->pitch = mix(own->pitch, settings->pitch, weight);
    own->zoom = mix(own->zoom, settings->zoom, weight);
    own->pan[0] = mix(own->pan[0], settings->pan[0], weight);
    own->pan[1] = mix(own->pan[1], settings->pan[1], weight);
    own->fov = mix(own->fov, settings->fov, weight);
    own->aperture = max_f(mix(own->aperture, settings->aperture, weight), 0);
}

void pose_mix(snapshot *snapshot, const picture *other, float weight)
{
    const scene *scene = other->scene;
    for (uint32_t i = 0; i < scene->body_count; i++)
        if (scenes_share_body(&snapshot->scene, scene, i))
            mix_body(&snapshot->bodies[i], &scene->bodies[i], weight);
    for (uint32_t i = 0; i < scene->obstacle_count; i++) {
        if (!scenes_share_obstacle(&snapshot->scene, scene, i))
            continue;
        gel_obstacle_view *own = &snapshot->obstacles[i];
        own->transform = gel_transform_mix(&own->transform, &scene->obstacles[i].transform, weight);
        own->bounds = box_mix(own->bounds, scene->obstacles[i].bounds, weight);
        mix_clip_pose(own, &scene->obstacles[i], weight);
    }
    mix_camera(snapshot, other, weight, weight * remainderf(heading(other) - heading(&snapshot->picture), 360));
}

/* ---- Finding how far things have turned ---- */

/* The particles that a body's turn is measured by: its pins, so that fixed ones stay fixed, or else all of them. */
typedef struct particle_set {
    const gel_pin *pins;
    uint32_t count;
} particle_set;

static particle_set all_particles(const gel_body_view *view)
{
    return (particle_set){NULL, view->mesh->particle_count};
}

static particle_set anchors_of(const gel_body_view *own, const gel_body_view *other)
{
    return own->pin_count && other->pin_count ? (particle_set){own->pins, own->pin_count} : all_particles(own);
}

static gel_vec3 position_in(particle_set set, const gel_body_view *view, uint32_t index)
{
    return view->positions[set.pins ? set.pins[index].particle : index];
}

static gel_vec3 centroid(particle_set set, const gel_body_view *view)
{
    gel_vec3 first = position_in(set, view, 0), sum = vec_all(0);
    for (uint32_t i = 0; i < set.count; i++)
        sum = vec_add(sum, vec_sub(position_in(set, view, i), first));
    return vec_add_scaled(first, sum, 1 / (float)set.count);
}

static gel_box bounds_of(particle_set set, const gel_body_view *view)
{
    gel_box bounds = box_empty();
    for (uint32_t i = 0; i < set.count; i++)
        bounds = box_with(bounds, position_in(set, view, i));
    return bounds;
}

static gel_matrix covariance(const gel_body_view *own, const gel_body_view *other)
{
    particle_set set = anchors_of(own, other);
    gel_vec3 own_pivot = centroid(set, own), other_pivot = centroid(set, other);
    float size = max_f(box_longest(own->bounds), FLT_MIN);
    if (box_longest(bounds_of(set, own)) < PIVOT_SPAN * size)
        set = all_particles(own);
    gel_matrix sum = {0};
    for (uint32_t i = 0; i < set.count; i++) {
        gel_vec3 from = vec_scale(vec_sub(position_in(set, own, i), own_pivot), 1 / size);
        gel_vec3 to = vec_scale(vec_sub(position_in(set, other, i), other_pivot), 1 / size);
        sum = (gel_matrix){vec_add_scaled(sum.x, to, from.x), vec_add_scaled(sum.y, to, from.y),
                           vec_add_scaled(sum.z, to, from.z)};
    }
    return sum;
}

static bool has_begun(const blend_turn *turn)
{
    return !quat_equal(turn->whole, (gel_quat){0});
}

/* The iteration cannot leave a start that is half a turn out, so it begins at the best of four. */
static gel_quat first_guess(gel_matrix m)
{
    const gel_quat guesses[] = {NO_ROTATION, {1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
    float trace = m.x.x + m.y.y + m.z.z;
    const float fits[] = {trace, m.x.x, m.y.y, m.z.z};
    int best = 0;
    for (int i = 1; i < 4 && trace <= 0; i++)
        best = fits[i] > fits[best] ? i : best;
    return guesses[best];
}

/* The blended pose takes its share of the motion between the two sides, then closes part of the gap that is left. */
static void advance_turn(blend_turn *turn, gel_quat whole, float old_weight, float weight)
{
    if (!has_begun(turn))
        *turn = (blend_turn){whole, partial_turn(NO_ROTATION, whole, old_weight)};
    gel_quat done = quat_product(partial_turn(turn->whole, whole, old_weight), turn->done);
    done = quat_product(partial_turn(done, whole, (weight - old_weight) / (1 - old_weight)), done);
    *turn = (blend_turn){whole, done};
}

void pose_blend_advance(pose_blend *blend, const picture *own, const picture *other, float weight)
{
    const scene *from = own->scene, *to = other->scene;
    for (uint32_t i = 0; i < from->body_count; i++) {
        if (!scenes_share_body(from, to, i))
            continue;
        blend_turn *turn = &blend->bodies[i];
        gel_matrix m = covariance(&from->bodies[i].view, &to->bodies[i].view);
        advance_turn(turn, nearest_rotation(m, has_begun(turn) ? turn->whole : first_guess(m)), blend->weight, weight);
    }
    for (uint32_t i = 0; i < from->obstacle_count; i++)
        if (scenes_share_obstacle(from, to, i))
            advance_turn(
                &blend->obstacles[i],
                quat_product(to->obstacles[i].transform.rotation, quat_inverse(from->obstacles[i].transform.rotation)),
                blend->weight, weight);
    blend->yaw_gap += remainderf(heading(other) - heading(own) - blend->yaw_gap, 360);
    blend->weight = weight;
}

/* ---- Blending with those turns ---- */

typedef struct body_blend {
    blend_turn turn;
    gel_vec3 own_pivot, other_pivot, pivot;
    float weight;
} body_blend;

static void blend_points(const body_blend *blend, const gel_vec3 *own, const gel_vec3 *other, size_t count)
{
    gel_quat back = quat_inverse(blend->turn.whole);
    for (size_t i = 0; own && other && i < count; i++) {
        gel_vec3 local = vec_mix(vec_sub(own[i], blend->own_pivot),
                                 quat_rotate(back, vec_sub(other[i], blend->other_pivot)), blend->weight);
        ((gel_vec3 *)own)[i] = vec_add(blend->pivot, quat_rotate(blend->turn.done, local));
    }
}

static void raise_points(const gel_vec3 *points, size_t count, float height)
{
    for (size_t i = 0; points && i < count; i++)
        ((gel_vec3 *)points)[i].y += height;
}

static gel_symmetric turned_stress(gel_quat turn, gel_symmetric stress)
{
    gel_quat back = quat_inverse(turn);
    gel_matrix axes = {quat_rotate(back, vec(1, 0, 0)), quat_rotate(back, vec(0, 1, 0)),
                       quat_rotate(back, vec(0, 0, 1))};
    return matrix_gram(axes, (gel_matrix){symmetric_apply(stress, axes.x), symmetric_apply(stress, axes.y),
                                          symmetric_apply(stress, axes.z)});
}

static void blend_material(const body_blend *blend, scene_body *own, const scene_body *other, float lift)
{
    gel_material_point *points = (gel_material_point *)own->points;
    for (uint32_t i = 0; matching_points(own, other) && i < own->point_count; i++) {
        gel_material_point theirs = other->points[i];
        theirs.stress = turned_stress(quat_inverse(blend->turn.whole), theirs.stress);
        blend_points(blend, &points[i].position, &theirs.position, 1);
        mix_material(&points[i], &theirs, vec_add(points[i].position, vec(0, lift, 0)), blend->weight);
        points[i].stress = turned_stress(blend->turn.done, points[i].stress);
    }
}

static void blend_body(scene_body *body, const scene_body *other_body, blend_turn turn, float weight, bool floor)
{
    gel_body_view *own = &body->view;
    const gel_body_view *other = &other_body->view;
    particle_set anchors = anchors_of(own, other);
    size_t count = own->mesh->particle_count;
    body_blend blend = {turn, .weight = weight};
    blend_points(&blend, own->normals, other->normals, count);
    blend.own_pivot = centroid(anchors, own);
    blend.other_pivot = centroid(anchors, other);
    blend.pivot = vec_mix(blend.own_pivot, blend.other_pivot, weight);
    blend_points(&blend, own->positions, other->positions, count);
    blend_points(&blend, own->nodes, matching_nodes(own, other), own->node_count);

    /* A free body that is turned on the floor rolls over its corners. */
    float lowest = min_f(min_f(own->bounds.low.y, other->bounds.low.y), 0);
    own->bounds = bounds_of(all_particles(own), own);
    float lift = floor && !anchors.pins ? max_f(lowest - own->bounds.low.y, 0) : 0;
    raise_points(own->positions, count, lift);
    raise_points(own->nodes, own->node_count, lift);
    blend_material(&blend, body, other_body, lift);
    own->bounds.low.y += lift;
    own->bounds.high.y += lift;
}

static void blend_obstacle(gel_obstacle_view *own, const gel_obstacle_view *other, gel_quat turn, float weight)
{
    own->transform = (gel_transform){vec_mix(own->transform.position, other->transform.position, weight),
                                     quat_product(turn, own->transform.rotation)};
    own->bounds = box_mix(own->bounds, other->bounds, weight);
    mix_clip_pose(own, other, weight);
    bool is_flat_sided = own->kind == GEL_OBSTACLE_BOX || own->kind == GEL_OBSTACLE_MESH;
    for (uint32_t corner = 0; is_flat_sided && corner < 8; corner++)
        own->bounds = box_with(own->bounds, obstacle_corner(own, corner));
}

void pose_blend_apply(const pose_blend *blend, snapshot *snapshot, const picture *other)
{
    const scene *scene = other->scene;
    float weight = blend->weight < 0 ? blend->weight / (1 - blend->weight / MAX_REACH) : blend->weight;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        if (!scenes_share_body(&snapshot->scene, scene, i) || !has_begun(&blend->bodies[i]))
            continue;
        blend_body(&snapshot->bodies[i], &scene->bodies[i], blend->bodies[i], weight, scene->floor);
        mix_plate_and_values(&snapshot->bodies[i], &scene->bodies[i], weight);
    }
    for (uint32_t i = 0; i < scene->obstacle_count; i++)
        if (scenes_share_obstacle(&snapshot->scene, scene, i) && has_begun(&blend->obstacles[i]))
            blend_obstacle(&snapshot->obstacles[i], &scene->obstacles[i], blend->obstacles[i].done, weight);
    mix_camera(snapshot, other, weight, blend->weight * blend->yaw_gap);
}
