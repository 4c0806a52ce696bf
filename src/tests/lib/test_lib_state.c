/* The state hash covers all of the state, and a snapshot copies all of it. */
#include "tests/support/testing.h"

#include <string.h>

#include "tests/support/lib_scenes.h"
#include "world/world_data.h"

/* Two boxes of clay, with fixed particles, anchors, ties, a region and a force, so that every array is in use. */
static scene busy_scene(void)
{
    mesh_builder parts = {0};
    mesh_builder_box(&parts, vec(0, 0, 0), (uint32_t[]){10, 10, 10}, 0.042f);
    mesh_builder_box(&parts, vec(0, 0.58f, 0), (uint32_t[]){10, 10, 10}, 0.042f);
    gel_body_def def = scene_material(GEL_MATERIAL_CLAY);
    def.detail = 7;
    scene busy = scene_start(NULL, NULL, mesh_builder_finish(&parts), &def);
    gel_pins_def pins = gel_default_pins_def(GEL_PINS_AVERAGE);
    pins.step = 7;
    MUST(gel_body_set_pins(busy.world, busy.body, &pins, &error));
    pins = gel_default_pins_def(GEL_PINS_TOP);
    gel_body host = 0;
    MUST(gel_world_add_body(busy.world, scene_view(busy)->mesh, &def, &host, &error));
    MUST(gel_body_add_pins(busy.world, busy.body, &pins, NULL, &error));
    MUST(gel_body_attach(busy.world, busy.body, 1, host, &error));
    MUST(gel_body_stiffen(busy.world, busy.body, &pins, 2, NULL, &error));
    scene_step(busy, 2);
    MUST(gel_body_add_force(busy.world, busy.body, 0, vec(1, 0, 0), &error));
    return busy;
}

static bool flip_changes_hash(const gel_world *world, void *byte)
{
    uint64_t before = gel_world_hash(world);
    *(unsigned char *)byte ^= 1;
    bool changed = gel_world_hash(world) != before;
    *(unsigned char *)byte ^= 1;
    return changed;
}

/* For handles, and for the arrays and their lengths, which the next test covers. */
#define CLEAR(field) memset(&mask.field, 0, sizeof(__typeof__(mask.field)))

TEST(every_value_of_a_state_is_hashed)
{
#if __has_builtin(__builtin_clear_padding)
    geli_state mask;
    memset(&mask, 0xff, sizeof mask);
    __builtin_clear_padding(&mask);
    /* gcc 12 misses the padding that follows a large array of structs, so those come last, up to the grab. */
    size_t end = offsetof(geli_state, grab) + sizeof mask.grab;
    assert_true(sizeof mask - end < _Alignof(geli_state));
    CLEAR(arena), CLEAR(id), CLEAR(shape), CLEAR(rest_revision), CLEAR(def.struct_size), CLEAR(sleep_island);
    CLEAR(whole), CLEAR(targets), CLEAR(particles), CLEAR(rests), CLEAR(plastic_strain), CLEAR(quiver);
    CLEAR(contact_pose), CLEAR(resting_places), CLEAR(pinning.mass_factors);
    CLEAR(pinning.arena), CLEAR(pinning.pins), CLEAR(pinning.fixed), CLEAR(pinning.anchors);
    CLEAR(attached), CLEAR(tied_revisions), CLEAR(region_marks), CLEAR(point_forces);
    CLEAR(pinning.owners), CLEAR(pinning.homes), CLEAR(pinning.ties), CLEAR(pinning.tethers), CLEAR(pinning.tie_count);
    CLEAR(pinning.pin_count), CLEAR(pinning.fixed_count), CLEAR(pinning.anchor_count);

    scene busy = busy_scene();
    for (size_t at = 0; at < end; at++)
        if (((unsigned char *)&mask)[at] && !flip_changes_hash(busy.world, (char *)&busy.world->bodies[0]->state + at))
            fail_msg("byte %zu of geli_state is in neither of the lists in state.c", at);
    gel_world_destroy(busy.world);
#else
    skip();
#endif
}

TEST(every_array_of_a_state_is_hashed_and_copied)
{
    scene busy = busy_scene();
    gel_snapshot *snapshot = NULL;
    MUST(gel_world_save(busy.world, &snapshot, &error));
    uint64_t saved = gel_world_hash(busy.world);
    const geli_state *body = &busy.world->bodies[0]->state;
    const geli_core *core = &body->shape->core;
    const geli_pinning *pinning = &body->pinning;
    assert_true(pinning->fixed_count && pinning->anchor_count && pinning->tie_count);
    void *const lasts[] = {&body->particles[body->shape->slot_count - 1],
                           &body->rests[core->lattice.cell_count - 1],
                           &body->plastic_strain[core->lattice.cell_count - 1],
                           &pinning->pins[pinning->pin_count - 1],
                           &pinning->fixed[pinning->fixed_count - 1],
                           &pinning->anchors[pinning->anchor_count - 1],
                           &pinning->owners[geli_held_count(pinning) - 1],
                           &pinning->homes[geli_held_count(pinning) - 1],
                           &pinning->ties[pinning->tie_count - 1],
                           &body->region_marks[body->shape->mesh->particle_count - 1],
                           &body->point_forces[body->shape->skin_count - 1]};
    for (size_t i = 0; i < sizeof lasts / sizeof *lasts; i++) {
        assert_true(flip_changes_hash(busy.world, lasts[i]));
        *(unsigned char *)lasts[i] ^= 1;
    }
    MUST(gel_world_restore(busy.world, snapshot, &error));
    assert_true(gel_world_hash(busy.world) == saved);
    gel_snapshot_destroy(snapshot);
    gel_world_destroy(busy.world);
}

/* A ramp that rises along x, or with a `direction` of -1 its mirror image, which has the same bounds. */
static uint64_t hash_with_ramp(float direction)
{
    mesh_builder parts = {0};
    mesh_builder_face(&parts,
                      (gel_vec3[]){{-direction, 0, 0}, {-direction, 0, 1}, {direction, 1, 1}, {direction, 1, 0}}, 4);
    gel_obstacle_def ramp = gel_default_obstacle_def(GEL_OBSTACLE_MESH);
    ramp.mesh = mesh_builder_finish(&parts);
    gel_world *world = NULL;
    MUST(gel_world_create(NULL, NULL, &world, &error));
    MUST(gel_world_add_obstacle(world, &ramp, &error));
    uint64_t hash = gel_world_hash(world);
    gel_world_destroy(world);
    gel_mesh_release(ramp.mesh);
    return hash;
}

TEST(mirrored_ramps_hash_differently)
{
    assert_true(hash_with_ramp(1) == hash_with_ramp(1));
    assert_true(hash_with_ramp(1) != hash_with_ramp(-1));
}

/* A square of four particles, as one quad or as two triangles. */
static uint64_t hash_of_square(bool split, uint32_t handles_used)
{
    const gel_vec3 corners[] = {{0, 0, 0}, {0, 0, 1}, {1, 0, 1}, {1, 0, 0}};
    mesh_builder parts = {0};
    mesh_builder_face(&parts, corners, split ? 3 : 4);
    if (split)
        mesh_builder_face(&parts, (gel_vec3[]){corners[0], corners[2], corners[3]}, 3);
    const gel_mesh *mesh = mesh_builder_finish(&parts);
    gel_body_def def = scene_material(GEL_MATERIAL_CLASSIC);
    scene square = scene_start(NULL, NULL, gel_mesh_retain(mesh), &def);
    for (uint32_t i = 0; i < handles_used; i++) {
        MUST(gel_world_remove_body(square.world, square.body, &error));
        MUST(gel_world_add_body(square.world, mesh, &def, &square.body, &error));
        MUST(gel_world_grab(square.world, square.body, 1, &error));
        gel_world_release(square.world);
    }
    uint64_t hash = gel_world_hash(square.world);
    gel_world_destroy(square.world);
    gel_mesh_release(mesh);
    return hash;
}

TEST(a_body_is_hashed_by_its_topology_and_not_by_its_past)
{
    assert_true(hash_of_square(false, 0) != hash_of_square(true, 0));
    assert_true(hash_of_square(false, 0) == hash_of_square(false, 2));
}

/* A mesh never changes, so a change that goes unseen shows that it was not read again. */
TEST(a_mesh_is_read_for_its_hash_only_once)
{
    const gel_mesh *mesh = mesh_sheet(4), *twin = mesh_sheet(4), *finer = NULL;
    scene sheet = scene_start(NULL, NULL, gel_mesh_retain(mesh), NULL);
    gel_obstacle_def shelf = gel_default_obstacle_def(GEL_OBSTACLE_MESH);
    shelf.mesh = mesh;
    MUST(gel_world_add_obstacle(sheet.world, &shelf, &error));
    uint64_t hash = gel_world_hash(sheet.world);
    assert_true(gel_mesh_hash(mesh) == gel_mesh_hash(twin));
    MUST(gel_mesh_subdivide(NULL, mesh, 1, &finer, &error));
    assert_true(gel_mesh_hash(finer) != gel_mesh_hash(mesh));

    ((gel_vec3 *)mesh->positions)[0].y += 1;
    ((gel_vec3 *)gel_obstacle_look(sheet.world, 0)->positions)[0].y += 1;
    assert_true(gel_world_hash(sheet.world) == hash);
    gel_world_destroy(sheet.world);
    gel_mesh_release(mesh);
    gel_mesh_release(twin);
    gel_mesh_release(finer);
}

TEST(sleep_is_hashed)
{
    scene busy = busy_scene();
    uint64_t awake = gel_world_hash(busy.world);
    busy.world->bodies[0]->state.sleep_island = busy.body;
    assert_true(gel_world_hash(busy.world) != awake);
    gel_world_destroy(busy.world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_value_of_a_state_is_hashed),
        cmocka_unit_test(every_array_of_a_state_is_hashed_and_copied),
        cmocka_unit_test(mirrored_ramps_hash_differently),
        cmocka_unit_test(a_body_is_hashed_by_its_topology_and_not_by_its_past),
        cmocka_unit_test(a_mesh_is_read_for_its_hash_only_once),
        cmocka_unit_test(sleep_is_hashed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
