#include "tests/support/lib_directing.h"

static gel_obstacle add_obstacle(scene where, gel_obstacle_kind kind, gel_vec3 centre, gel_vec3 extent)
{
    gel_obstacle_def def = gel_default_obstacle_def(kind);
    def.position = centre;
    def.extent = extent;
    def.radius = extent.x / 2;
    gel_obstacle added = 0;
    MUST(gel_obstacle_create(where.world, &def, &added, &error));
    return added;
}

gel_obstacle scene_box(scene where, gel_vec3 centre, gel_vec3 extent)
{
    return add_obstacle(where, GEL_OBSTACLE_BOX, centre, extent);
}

gel_obstacle scene_cylinder(scene where, gel_vec3 centre, float radius, float length)
{
    return add_obstacle(where, GEL_OBSTACLE_CYLINDER, centre, vec(2 * radius, 2 * radius, length));
}

void scene_slide(scene where, gel_obstacle obstacle, gel_vec3 to, uint32_t frames)
{
    gel_target target = gel_default_target();
    for (uint32_t left = frames; left > 0; left--) {
        MUST(gel_obstacle_get_target(where.world, obstacle, &target));
        target.position = vec_mix(target.position, to, 1 / (float)left);
        MUST(gel_obstacle_set_target(where.world, obstacle, &target, false, &error));
        scene_step(where, 1);
    }
}

void scene_slide_pins(scene where, uint32_t set, gel_vec3 to, gel_vec3 angles, uint32_t frames)
{
    gel_target target = gel_default_target();
    for (uint32_t left = frames; left > 0; left--) {
        MUST(gel_body_get_pin_target(where.world, where.body, set, &target));
        target.position = vec_mix(target.position, to, 1 / (float)left);
        target.angles = vec_mix(target.angles, angles, 1 / (float)left);
        MUST(gel_body_set_pin_target(where.world, where.body, set, &target, &error));
        scene_step(where, 1);
    }
}

void scene_turn(scene where, gel_obstacle obstacle, gel_vec3 angles, gel_vec3 spin)
{
    gel_target target = gel_default_target();
    MUST(gel_obstacle_get_target(where.world, obstacle, &target));
    target.angles = angles;
    target.spin = spin;
    MUST(gel_obstacle_set_target(where.world, obstacle, &target, true, &error));
}

uint32_t scene_add_pins(scene where, gel_pin_set set)
{
    gel_pins_def pins = gel_default_pins_def(set);
    uint32_t added = 0;
    MUST(gel_body_add_pins(where.world, where.body, &pins, &added, &error));
    return added;
}

scene scene_add(scene where, const gel_mesh *mesh, gel_material material, gel_vec3 base)
{
    gel_body_def def = scene_material(material);
    def.base = base;
    def.keep_clear = false;
    def.detail = 6;
    MUST(gel_world_add_body(where.world, mesh, &def, &where.body, &error));
    gel_mesh_release(mesh);
    return where;
}

gel_vec3 scene_velocity(scene where)
{
    gel_vec3 velocity = {0};
    MUST(gel_body_get_velocity(where.world, where.body, &velocity, NULL));
    return velocity;
}
