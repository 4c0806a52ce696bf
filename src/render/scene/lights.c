#include "render/scene/lights.h"

#include "base/vector.h"

const light_rig scene_lights = {
    .key = {{-0.69f, 0.723f, 0.03f}, {0.9f, 0.86f, 0.79f}},
    .fill = {{-0.22f, 0.33f, 0.918f}, {0.295f, 0.305f, 0.33f}},
    .rim = {{0.66f, 0.42f, -0.623f}, {0.2f, 0.2f, 0.2f}},
    .sky_samples = {{0.62f, 0.62f, 0.48f}, {-0.3f, 0.6f, 0.74f}, {0.5f, 0.72f, -0.48f}, {-0.52f, 0.66f, -0.54f}},
    .main_softbox = {{-0.76f, 0.46f, 0.46f}, {56, 55, 53}, 0.2f, 0.56f, 1},
    .side_softbox = {{0.95f, 0.16f, 0.1f}, {10, 10.8f, 12}, 0.09f, 0.55f, 1},
    .top_softbox = {{0.25f, 0.9f, -0.36f}, {9, 9, 9}, 0.45f, 0.2f, 3},
};

gel_vec3 rig_to_world(gel_vec3 direction, gel_vec3 right)
{
    gel_vec3 back = vec_cross(right, vec(0, 1, 0));
    return vec_add_scaled(vec_add_scaled(vec(0, direction.y, 0), right, direction.x), back, direction.z);
}
