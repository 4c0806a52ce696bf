/* Random meshes get random commands. Nothing may turn non-finite or run away, a snapshot must replay exactly, and any
 * allocation may fail. */
#include "tests/support/testing.h"

#include <stdlib.h>

#include "base/vector.h"
#include "tests/support/failing_allocator.h"
#include "tests/support/lib_rig.h"
#include "tests/support/lib_scenes.h"

static uint32_t below(uint32_t *seed, uint32_t count)
{
    return (uint32_t)(scene_random(seed) * (float)count);
}

static gel_vec3 random_vector(uint32_t *seed, float size)
{
    gel_vec3 v;
    v.x = 2 * scene_random(seed) - 1;
    v.y = 2 * scene_random(seed) - 1;
    v.z = 2 * scene_random(seed) - 1;
    return vec_scale(v, size);
}

/* Boxes, then stray polygons and segments between their vertices and elsewhere, then perhaps crushed flat. */
static const gel_mesh *random_mesh(uint32_t *seed)
{
    uint32_t kind = below(seed, 6);
    if (kind == 5)
        return mesh_arm();
    if (kind < 2)
        return kind ? mesh_sheet(2 + below(seed, 8)) : mesh_ball(1 + below(seed, 5), 1.5f);
    mesh_builder parts = {0};
    for (uint32_t boxes = below(seed, 3); boxes > 0; boxes--) {
        gel_vec3 low = random_vector(seed, 0.6f);
        mesh_builder_box(&parts, low, (uint32_t[]){1 + below(seed, 3), 2, 1}, 0.02f + 0.4f * scene_random(seed));
    }
    for (uint32_t strays = 1 + below(seed, 12); strays > 0; strays--) {
        gel_vec3 points[6];
        uint32_t count = 2 + below(seed, 5);
        for (uint32_t i = 0; i < count; i++)
            points[i] = i > 0 && parts.vertex_count && below(seed, 2) ? parts.vertices[below(seed, parts.vertex_count)]
                                                                      : random_vector(seed, 1);
        mesh_builder_face(&parts, points, count);
    }
    for (uint32_t i = 0; kind == 4 && i < parts.vertex_count; i++)
        parts.vertices[i].y *= 0.004f;
    return mesh_builder_finish(&parts);
}

static gel_status change_body(gel_world *world, gel_body body, uint32_t *seed)
{
    gel_body_def def = gel_default_body_def();
    MUST(gel_body_get_def(world, body, false, &def));
    float fraction = scene_random(seed);
    switch (below(seed, 9)) {
    case 0:
        def.inflate = fraction < 0.3f ? 1 : 0.2f + 7.8f * fraction * fraction * fraction;
        break;
    case 1:
        def.jiggle = below(seed, 2);
        def.puff = below(seed, 2);
        def.experiment = below(seed, 2);
        def.strength = 2 * fraction;
        break;
    case 2:
        def.young = 1e4f + 3e6f * fraction * fraction;
        def.poisson = 0.499f * scene_random(seed);
        break;
    case 3:
        def.tear = fraction < 0.3f ? 0 : fraction / 3;
        break;
    case 4:
        def.detail = 1 + (int32_t)below(seed, 6);
        def.subdivide = below(seed, 2);
        def.angles = random_vector(seed, 180 * (float)below(seed, 2));
        break;
    case 5:
        def.self_collision = (int32_t)below(seed, 2);
        break;
    default:
        def.material = (gel_material)below(seed, GEL_MATERIAL_COUNT);
    }
    return gel_body_set_def(world, body, &def, NULL);
}

static gel_status change_world(gel_world *world, uint32_t *seed)
{
    gel_world_def def = gel_default_world_def();
    def.gravity = below(seed, 2) ? def.gravity : random_vector(seed, 8);
    def.wind = below(seed, 2) ? def.wind : random_vector(seed, 10);
    def.substeps = below(seed, 4) ? GEL_AUTO : 1 + (int32_t)below(seed, 8);
    def.floor = below(seed, 8);
    def.attractor = random_vector(seed, 2);
    def.attraction = below(seed, 3) ? 0 : 12 * scene_random(seed) - 2;
    def.turbulence = below(seed, 3) ? 0 : 10 * scene_random(seed);
    def.record_contacts = below(seed, 2);
    return gel_world_set_def(world, &def, NULL);
}

/* A target at most 10 m/s away. */
static void change_target(gel_target *target, uint32_t *seed, float reach)
{
    target->position = vec_add(target->position, random_vector(seed, reach));
    target->angles = vec_add(target->angles, random_vector(seed, 5));
    target->spin = random_vector(seed, 120 * (float)below(seed, 2));
}

static gel_status direct_obstacles(gel_world *world, const gel_mesh *mesh, uint32_t *seed)
{
    const gel_obstacle_view *view = gel_obstacle_look(world, below(seed, gel_world_look(world)->obstacle_count));
    gel_obstacle_def def = gel_default_obstacle_def((gel_obstacle_kind)below(seed, 4));
    def.position = vec_add(random_vector(seed, 0.8f), vec(0, 0.5f, 0));
    def.mesh = mesh;
    def.size = 1;
    gel_target target = gel_default_target();
    switch (view ? below(seed, 8) : 0) {
    case 0:
        return gel_obstacle_create(world, &def, NULL, NULL);
    case 1:
        return below(seed, 2) ? gel_obstacle_remove(world, view->obstacle, NULL)
                              : gel_obstacle_set_friction(world, view->obstacle, 2 * scene_random(seed), NULL);
    default:
        MUST(gel_obstacle_get_target(world, view->obstacle, &target));
        change_target(&target, seed, 0.09f);
        return gel_obstacle_set_target(world, view->obstacle, &target, below(seed, 4) == 0, NULL);
    }
}

static gel_status direct_body(gel_world *world, gel_body body, const gel_pins_def *pins, uint32_t *seed)
{
    const gel_body_view *view = gel_body_look(world, body, 0);
    uint32_t set = below(seed, view->pin_set_count), particle = below(seed, view->mesh->particle_count);
    gel_vec3 vector = random_vector(seed, 1);
    float factor = below(seed, 2) ? 0.1f : 5;
    gel_target target = gel_default_target();
    switch (below(seed, 10)) {
    case 0:
    case 1:
        return gel_body_add_pins(world, body, pins, NULL, NULL);
    case 2:
    case 3:
        MUST(gel_body_get_pin_target(world, body, set, &target));
        change_target(&target, seed, 0.03f);
        return gel_body_set_pin_target(world, body, set, &target, NULL);
    case 4:
    case 5:
        return gel_body_attach(world, body, set, gel_world_body(world, gel_world_body(world, 0) == body), NULL);
    case 6:
        return gel_body_add_velocity(world, body, vec_scale(vector, 3), vec_scale(vector, -300), NULL);
    case 7:
        return gel_body_add_force(world, body, vector.x > 0 ? particle : GEL_NONE, vec_scale(vector, 0.1f), NULL);
    case 8:
        return gel_body_stiffen(world, body, pins, factor, NULL, NULL);
    default:
        return view->region_count == 0 ? gel_body_rebuild(world, body, NULL, NULL)
               : vector.x > 0          ? gel_body_set_region(world, body, 0, factor, NULL)
                                       : gel_body_clear_regions(world, body, NULL);
    }
}

static gel_status reshape(gel_world *world, gel_body body, uint32_t *seed)
{
    const gel_body_view *view = gel_body_look(world, body, 0);
    const gel_obstacle_view *obstacle = gel_obstacle_look(world, 0);
    gel_vec3 point = view->positions[below(seed, view->mesh->particle_count)];
    gel_body_def def = gel_default_body_def();
    MUST(gel_body_get_def(world, body, false, &def));
    uint32_t choice = below(seed, 6), clip = below(seed, 3) - 1;
    if (choice < 3 && gel_world_body_count(world) < 4)
        return choice ? gel_body_cut(world, body, point, random_vector(seed, 1), NULL, NULL)
                      : gel_body_split(world, body, NULL, NULL);
    if (choice == 3 && obstacle)
        return gel_obstacle_play(world, obstacle->obstacle, clip, NULL);
    def.remesh = choice == 4 ? 5 * below(seed, 2) : def.remesh;
    def.clip = choice == 4 ? def.clip : clip;
    def.follow = (float)below(seed, 3) / 2;
    return gel_body_set_def(world, body, &def, NULL);
}

/* These may rightly be refused, as an empty set or a mesh with no faces is. */
static gel_status direct(gel_world *world, gel_body body, const gel_pins_def *pins, const gel_mesh *mesh, uint32_t seed)
{
    uint64_t before = gel_world_hash(world);
    uint32_t choice = below(&seed, 4);
    gel_status status = choice > 1 ? direct_body(world, body, pins, &seed)
                        : choice   ? reshape(world, body, &seed)
                                   : direct_obstacles(world, mesh, &seed);
    if (status != GEL_ERROR_ARGUMENT)
        return status;
    assert_true(gel_world_hash(world) == before);
    return GEL_OK;
}

static gel_status run_command(gel_world *world, const gel_mesh *mesh, uint32_t seed)
{
    gel_body body = gel_world_body(world, below(&seed, gel_world_body_count(world)));
    uint32_t particle = below(&seed, (body ? gel_body_look(world, body, 0)->mesh : mesh)->particle_count);
    uint32_t choice = below(&seed, 28);
    gel_vec3 vector = random_vector(&seed, 2);
    gel_pins_def pins = gel_default_pins_def((gel_pin_set)below(&seed, GEL_PINS_GROUP));
    pins.step = 1 + particle;
    gel_body_def def = scene_material((gel_material)below(&seed, GEL_MATERIAL_COUNT));
    def.detail = 4;
    def.young = def.material == GEL_MATERIAL_JELLY && below(&seed, 4) ? 1e5f : GEL_AUTO; /* its trials are slow */
    gel_obstacle_def obstacle = gel_default_obstacle_def((gel_obstacle_kind)below(&seed, 2));
    obstacle.position = vector;
    switch (body ? choice : 0) {
    case 0:
        return gel_world_body_count(world) < 2 ? gel_world_add_body(world, mesh, &def, NULL, NULL)
                                               : gel_world_remove_body(world, body, NULL);
    case 1:
        return gel_body_set_pins(world, body, &pins, NULL);
    case 2:
        return gel_body_pin(world, body, particle, vector.x > 0, NULL);
    case 3:
        return gel_world_grab(world, body, particle, NULL);
    case 4:
        return gel_world_drag(world, vector, NULL);
    case 5:
        return gel_world_kick(world, vec_scale(vector, 2), NULL);
    case 6:
        return gel_body_squash(world, body, 0.1f + 0.8f * scene_random(&seed), NULL);
    case 7:
        return gel_body_scale(world, body, 0.7f + 0.7f * scene_random(&seed), NULL);
    case 8:
        return vector.x > 0 ? gel_world_reset(world, NULL) : gel_world_add_obstacle(world, &obstacle, NULL);
    case 9:
        return change_world(world, &seed);
    case 10:
        return gel_world_body_count(world) < 2 ? gel_world_add_body(world, mesh, &def, NULL, NULL) : GEL_OK;
    default:
        return choice < 16 ? change_body(world, body, &seed) : direct(world, body, &pins, mesh, seed);
    }
}

enum {
    COMMANDS = 24
};

static uint32_t seed_of(uint32_t run, uint32_t command)
{
    return (run * COMMANDS + command) * 2654435761u;
}

/* Nothing here can drive a body to 60 m/s, or to 20 m across unless it is in pieces. */
static void check_bodies(gel_world *world, uint32_t run)
{
    for (uint32_t i = 0; i < gel_world_body_count(world); i++) {
        const gel_body_view *view = gel_body_look(world, gel_world_body(world, i), GEL_VIEW_NORMALS | GEL_VIEW_CORE);
        float *speeds = test_malloc(view->mesh->particle_count * sizeof *speeds), mean = 0;
        MUST(gel_body_sample(world, view->body, GEL_FIELD_SPEED, speeds));
        bool finite = !(view->notices & GEL_NOTICE_RECOVERED);
        for (uint32_t k = 0; k < view->mesh->particle_count; k++) {
            finite = finite && vec_within(view->positions[k], 200) && vec_within(view->normals[k], 1.001f);
            mean += speeds[k] / (float)view->mesh->particle_count;
        }
        test_free(speeds);
        if (!finite || !(mean < 60))
            fail_msg("run %u, frame %u: %s ran away at %g m/s", run, (uint32_t)gel_world_look(world)->clock,
                     gel_material_name(view->material), (double)mean);
    }
}

static void play(gel_world *world, const gel_mesh *mesh, uint32_t run, uint32_t from, uint32_t end, bool watch)
{
    for (uint32_t command = from; command < end; command++) {
        assert_int_equal(run_command(world, mesh, seed_of(run, command)), GEL_OK);
        for (uint32_t frame = 0; frame < 1 + (run + command) % 4 * 4; frame++) {
            MUST(gel_world_step(world, &error));
            if (watch) {
                check_bodies(world, run);
                assert_true(isfinite(gel_world_measure(world)->potential));
                gel_contact record = {0};
                gel_world_contacts(world, &record, 1);
                assert_true(vec_within(record.normal, 1.001f) && isfinite(vec_dot(record.impulse, record.point)));
            }
        }
    }
}

/* The replay is not watched, so looking at a world must not change it either. GELATIN_RUNS asks for a longer search. */
TEST(random_commands_keep_bodies_finite_and_replay_from_a_snapshot)
{
    const char *asked = getenv("GELATIN_RUNS");
    for (uint32_t run = 0; run < (asked ? strtoul(asked, NULL, 10) : 32); run++) {
        uint32_t seed = seed_of(run, 0) + 1;
        const gel_mesh *mesh = random_mesh(&seed);
        gel_world *world = NULL;
        gel_snapshot *snapshot = NULL;
        MUST(gel_world_create(NULL, NULL, &world, &error));
        play(world, mesh, run, 0, COMMANDS / 2, true);
        MUST(gel_world_save(world, &snapshot, &error));
        uint64_t saved = gel_world_hash(world);
        play(world, mesh, run, COMMANDS / 2, COMMANDS, true);
        uint64_t reached = gel_world_hash(world);
        MUST(gel_world_restore(world, snapshot, &error));
        assert_true(gel_world_hash(world) == saved && reached != saved);
        play(world, mesh, run, COMMANDS / 2, COMMANDS, false);
        if (gel_world_hash(world) != reached)
            fail_msg("run %u replays differently", run);
        gel_world_destroy(world);
        gel_snapshot_destroy(snapshot);
        gel_mesh_release(mesh);
    }
}

/* Each allocation of the command fails in turn, and must leave the world as it was; then the same for a step. Building
 * a solid makes hundreds, so the later ones are sampled; test_lib_shape.c tries them all. */
static void starve(gel_world *world, failing_allocator *allocator, const gel_mesh *mesh, uint32_t seed)
{
    uint64_t before = gel_world_hash(world);
    gel_status status = GEL_ERROR_MEMORY;
    for (long allowed = 0; status == GEL_ERROR_MEMORY; allowed += 1 + allowed / 24) {
        assert_true(gel_world_hash(world) == before);
        allocator->allowed = allowed;
        status = run_command(world, mesh, seed);
    }
    assert_int_equal(status, GEL_OK);

    gel_snapshot *snapshot = NULL;
    for (long allowed = 0; !snapshot; allowed++) {
        allocator->allowed = allowed;
        status = gel_world_save(world, &snapshot, NULL);
        assert_true((status == GEL_OK) == (snapshot != NULL));
    }
    status = GEL_ERROR_MEMORY;
    for (long allowed = 0; status == GEL_ERROR_MEMORY; allowed++) {
        allocator->allowed = allowed;
        status = gel_world_restore(world, snapshot, NULL);
        status = status == GEL_OK ? gel_world_step(world, NULL) : status;
    }
    assert_int_equal(status, GEL_OK);
    gel_snapshot_destroy(snapshot);
    allocator->allowed = -1;
}

TEST(any_allocation_may_fail_with_no_crash_or_leak)
{
    for (uint32_t run = 0; run < 11; run++) {
        failing_allocator allocator = {0};
        gel_context context = failing_context(&allocator);
        uint32_t seed = seed_of(run, 0) + 1;
        const gel_mesh *mesh = random_mesh(&seed);
        gel_world *world = NULL;
        for (long allowed = 0; gel_world_create(&context, NULL, &world, NULL) != GEL_OK; allowed++)
            allocator.allowed = allowed + 1;
        for (uint32_t command = 0; command < COMMANDS; command++)
            starve(world, &allocator, mesh, seed_of(run, command));
        check_bodies(world, run);
        gel_world_destroy(world);
        gel_mesh_release(mesh);
        assert_int_equal(allocator.live, 0);
    }
}

TEST(nor_may_tearing_leak)
{
    failing_allocator allocator = {.allowed = -1};
    gel_context context = failing_context(&allocator);
    gel_body_def def = gel_default_body_def();
    def.tear = 0.01f;
    scene sheet = scene_start(&context, NULL, mesh_sheet(6), &def);
    scene_pin(sheet, GEL_PINS_RIM);
    for (long allowed = 0; scene_view(sheet)->mesh->particle_count == 36; allowed++) {
        assert_true(allowed < 500);
        MUST(gel_world_kick(sheet.world, vec(0, allowed % 2 ? 30 : -30, 0), &error));
        allocator.allowed = allowed;
        (void)gel_world_step(sheet.world, NULL);
    }
    gel_world_destroy(sheet.world);
    assert_int_equal(allocator.live, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_commands_keep_bodies_finite_and_replay_from_a_snapshot),
        cmocka_unit_test(any_allocation_may_fail_with_no_crash_or_leak),
        cmocka_unit_test(nor_may_tearing_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
