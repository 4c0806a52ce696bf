#include "render/scene/lights.h"

#include "base/rotation.h"
#include "control/view.h"

const light_rig default_lights = {
    .key = {{-0.69f, 0.723f, 0.03f}, {0.9f, 0.86f, 0.79f}},
    .fill = {{-0.22f, 0.33f, 0.918f}, {0.295f, 0.305f, 0.33f}},
    .rim = {{0.66f, 0.42f, -0.623f}, {0.2f, 0.2f, 0.2f}},
    .sky_samples = {{0.62f, 0.62f, 0.48f}, {-0.3f, 0.6f, 0.74f}, {0.5f, 0.72f, -0.48f}, {-0.52f, 0.66f, -0.54f}},
    .main_softbox = {{-0.76f, 0.46f, 0.46f}, {56, 55, 53}, 0.2f, 0.56f, 1},
    .side_softbox = {{0.95f, 0.16f, 0.1f}, {10, 10.8f, 12}, 0.09f, 0.55f, 1},
    .top_softbox = {{0.25f, 0.9f, -0.36f}, {9, 9, 9}, 0.45f, 0.2f, 3},
};

light_rig light_rig_make(float yaw, float pitch)
{
    light_rig rig = default_lights;
    float turn = yaw * RADIANS_PER_DEGREE, rise = clamp(pitch, LIGHT_MIN_PITCH, LIGHT_MAX_PITCH) * RADIANS_PER_DEGREE;
    rig.key.direction = vec(sinf(turn) * cosf(rise), sinf(rise), cosf(turn) * cosf(rise));
    /* The softbox stays lower than the key and nearer the camera, where its reflection shows best. */
    gel_vec3 moved = vec_sub(rig.key.direction, default_lights.key.direction);
    moved.y *= default_lights.main_softbox.direction.y / default_lights.key.direction.y;
    rig.main_softbox.direction = vec_unit(vec_add(default_lights.main_softbox.direction, moved));
    return rig;
}

gel_vec3 rig_to_world(gel_vec3 direction, gel_vec3 right)
{
    gel_vec3 back = vec_cross(right, vec(0, 1, 0));
    return vec_add_scaled(vec_add_scaled(vec(0, direction.y, 0), right, direction.x), back, direction.z);
}
