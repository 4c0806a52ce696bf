/* Obstacles, targets and measures that the tests of moving things share. A failure in any of them aborts. */
#ifndef GELATIN_TESTS_LIB_DIRECTING_H
#define GELATIN_TESTS_LIB_DIRECTING_H

#include "base/vector.h"
#include "tests/support/lib_scenes.h"

gel_obstacle scene_box(scene where, gel_vec3 centre, gel_vec3 extent);
gel_obstacle scene_cylinder(scene where, gel_vec3 centre, float radius, float length);

/* Steps while an obstacle or a pin set goes to a position at an even speed. */
void scene_slide(scene where, gel_obstacle obstacle, gel_vec3 to, uint32_t frames);
void scene_slide_pins(scene where, uint32_t set, gel_vec3 to, gel_vec3 angles, uint32_t frames);

/* Turns an obstacle at once, and sets its spin. */
void scene_turn(scene where, gel_obstacle obstacle, gel_vec3 angles, gel_vec3 spin);

uint32_t scene_add_pins(scene where, gel_pin_set set);

/* A further body in the same world, which takes over the caller's reference to the mesh. */
scene scene_add(scene where, const gel_mesh *mesh, gel_material material, gel_vec3 base);

gel_vec3 scene_velocity(scene where);

#endif
