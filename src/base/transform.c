#include <gelatin/transform.h>

#include "base/rotation.h"

#define PI 3.14159265358979323846
#define DEGREE (PI / 180)

/* Taylor's series, after taking off the nearest right angle. So right angles are exact. */
static void sine_and_cosine(double degrees, double *sine, double *cosine)
{
    double quarters = floor(degrees / 90 + 0.5), x = (degrees - 90 * quarters) * DEGREE, s = 1, c = 1;
    for (int n = 16; n > 0; n -= 2) {
        s = 1 - s * x * x / (n * (n + 1));
        c = 1 - c * x * x / (n * (n - 1));
    }
    const double turns[5] = {s * x, c, -s * x, -c, s * x};
    int quadrant = (int)(quarters - 4 * floor(quarters / 4));
    *sine = turns[quadrant];
    *cosine = turns[quadrant + 1];
}

/* atan2, in degrees. Three halvings of the angle bring it within the reach of the series. */
static double angle_of(double y, double x)
{
    if (x < 0)
        return (y < 0 ? -180 : 180) - angle_of(y, -x);
    for (int halving = 0; halving < 3; halving++)
        x += sqrt(x * x + y * y);
    double tangent = x > 0 ? y / x : 0, sum = 0;
    for (int n = 21; n > 0; n -= 2)
        sum = 1.0 / n - sum * tangent * tangent;
    return 8 * tangent * sum / DEGREE;
}

gel_quat gel_quat_from_angles(gel_vec3 angles)
{
    double sx = 0, cx = 0, sy = 0, cy = 0, sz = 0, cz = 0;
    sine_and_cosine(angles.x / 2.0, &sx, &cx);
    sine_and_cosine(angles.y / 2.0, &sy, &cy);
    sine_and_cosine(angles.z / 2.0, &sz, &cz);
    return (gel_quat){(float)(sx * cy * cz - cx * sy * sz), (float)(cx * sy * cz + sx * cy * sz),
                      (float)(cx * cy * sz - sx * sy * cz), (float)(cx * cy * cz + sx * sy * sz)};
}

static float nearest_turn(double angle, float near)
{
    return (float)(angle + 360 * floor((near - angle) / 360 + 0.5));
}

/* By half sums and differences, after Bernardes and Viollet (2022), which stays accurate at the gimbal lock. There only
 * one of the two is known, and the other is taken from `near`. */
gel_vec3 gel_quat_to_angles(gel_quat rotation, gel_vec3 near)
{
    double a = (double)rotation.w + rotation.y, b = (double)rotation.x - rotation.z;
    double c = (double)rotation.w - rotation.y, d = (double)rotation.x + rotation.z;
    double up = sqrt(a * a + b * b), down = sqrt(c * c + d * d), lock = 1e-6;
    double difference = up > lock ? angle_of(b, a) : (near.x - near.z) / 2.0;
    double sum = down > lock ? angle_of(d, c) : (near.x + near.z) / 2.0;
    double x = sum + difference, y = 2 * angle_of(up, down) - 90, z = sum - difference;
    gel_vec3 first = {nearest_turn(x, near.x), nearest_turn(y, near.y), nearest_turn(z, near.z)};
    gel_vec3 second = {nearest_turn(x + 180, near.x), nearest_turn(180 - y, near.y), nearest_turn(z + 180, near.z)};
    return vec_distance_squared(first, near) <= vec_distance_squared(second, near) ? first : second;
}

gel_quat geli_quat_from_turn(gel_vec3 turn)
{
    double sine = 0, cosine = 0;
    sine_and_cosine(vec_length(turn) / 2.0, &sine, &cosine);
    gel_vec3 axis = vec_scale(vec_unit(turn), (float)sine);
    return (gel_quat){axis.x, axis.y, axis.z, (float)cosine};
}

gel_vec3 geli_turn_between(gel_quat from, gel_quat to)
{
    gel_quat change = quat_product(to, quat_inverse(from));
    gel_vec3 axis = vec_scale(vec(change.x, change.y, change.z), change.w < 0 ? -1 : 1);
    return vec_scale(vec_unit(axis), (float)(2 * angle_of(vec_length(axis), fabsf(change.w))));
}

gel_vec3 gel_transform_point(const gel_transform *transform, gel_vec3 point)
{
    return transform_point(transform, point);
}

gel_transform gel_transform_mix(const gel_transform *from, const gel_transform *to, float fraction)
{
    if (fraction == 0 || fraction == 1)
        return fraction == 0 ? *from : *to;
    gel_transform mixed = {vec_add_scaled(from->position, vec_sub(to->position, from->position), fraction),
                           from->rotation};
    if (!quat_equal(from->rotation, to->rotation))
        mixed.rotation = quat_product(
            geli_quat_from_turn(vec_scale(geli_turn_between(from->rotation, to->rotation), fraction)), from->rotation);
    return mixed;
}
