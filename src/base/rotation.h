/* Quaternion and rigid transform arithmetic. */
#ifndef GELATIN_BASE_ROTATION_H
#define GELATIN_BASE_ROTATION_H

#include <gelatin/transform.h>

#include "base/vector.h"

#define RADIANS_PER_DEGREE 0.017453292f
#define NO_ROTATION ((gel_quat){0, 0, 0, 1})

static inline bool quat_equal(gel_quat a, gel_quat b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

static inline gel_quat quat_inverse(gel_quat q)
{
    return (gel_quat){-q.x, -q.y, -q.z, q.w};
}

/* Turns by b, and then by a. */
static inline gel_quat quat_product(gel_quat a, gel_quat b)
{
    return (gel_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

/* How far the rotation moves a point. It is accurate however small the turn. */
static inline gel_vec3 quat_displacement(gel_quat q, gel_vec3 point)
{
    gel_vec3 axis = vec(q.x, q.y, q.z), twice = vec_scale(vec_cross(axis, point), 2);
    return vec_add_scaled(vec_cross(axis, twice), twice, q.w);
}

static inline gel_vec3 quat_rotate(gel_quat q, gel_vec3 point)
{
    return vec_add(point, quat_displacement(q, point));
}

static inline gel_vec3 rotate_about(gel_quat q, gel_vec3 centre, gel_vec3 point)
{
    return vec_add(point, quat_displacement(q, vec_sub(point, centre)));
}

static inline gel_vec3 transform_point(const gel_transform *transform, gel_vec3 point)
{
    return vec_add(transform->position, quat_rotate(transform->rotation, point));
}

/* Undoes transform_point. */
static inline gel_vec3 transform_back(const gel_transform *transform, gel_vec3 point)
{
    return quat_rotate(quat_inverse(transform->rotation), vec_sub(point, transform->position));
}

/* The bounds of a box that has gone through the transform. */
static inline gel_box transform_box(const gel_transform *transform, gel_box box)
{
    gel_box bounds = box_empty();
    for (uint32_t k = 0; k < 8; k++)
        bounds = box_with(bounds, transform_point(transform, box_vertex(box, k)));
    return bounds;
}

static inline bool transform_equal(const gel_transform *a, const gel_transform *b)
{
    return vec_is_zero(vec_sub(a->position, b->position)) && quat_equal(a->rotation, b->rotation);
}

/* A turn is a rotation vector in degrees: its axis times its angle. The second takes the shorter way. */
gel_quat geli_quat_from_turn(gel_vec3 turn);
gel_vec3 geli_turn_between(gel_quat from, gel_quat to);

#endif
