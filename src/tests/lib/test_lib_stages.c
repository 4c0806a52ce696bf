/* Immediate mode by itself, and as the only thing that the world is made of. */
#include "tests/support/testing.h"

#include <stdlib.h>
#include <string.h>

#include "base/vector.h"
#include "physics/batch/batches.h"
#include "tests/support/lib_scenes.h"
#include "world/world_data.h"

static gel_edges *build_edges(const gel_edge *edges, uint32_t count, uint32_t particle_count)
{
    void *scratch = malloc(gel_scratch_size(count, particle_count));
    gel_edges *built =
        gel_edges_build(edges, count, particle_count, malloc(gel_edges_size(count, particle_count)), scratch);
    free(scratch);
    return built;
}

TEST(a_loop_over_plain_arrays_gives_the_worlds_bits)
{
    enum {
        SIDE = 16,
        COUNT = SIDE * SIDE,
        SUBSTEPS = 12,
        FRAMES = 60
    };
    gel_world_def world = gel_default_world_def();
    world.substeps = SUBSTEPS;
    world.damping = 0.3f;
    gel_body_def def = scene_material(GEL_MATERIAL_CLASSIC);
    scene sheet = scene_start(NULL, &world, mesh_sheet(SIDE), &def);
    const gel_body_view *view = scene_view(sheet);
    const gel_mesh *mesh = view->mesh;

    /* A square metre of classic weighs 1 kg. */
    gel_particle particles[COUNT];
    gel_edge edges[2 * COUNT];
    uint32_t order[COUNT];
    gel_order_grid(SIDE, SIDE, order);
    for (uint32_t i = 0; i < COUNT; i++)
        particles[order[i]] = (gel_particle){.position = view->positions[i], .inverse_mass = COUNT};
    gel_pin pins[2];
    assert_int_equal(view->pin_count, 2);
    for (uint32_t i = 0; i < 2; i++) {
        pins[i] = (gel_pin){order[view->pins[i].particle], view->pins[i].target};
        particles[pins[i].particle].inverse_mass = 0;
    }
    for (size_t i = 0; i < mesh->edge_count; i++) {
        uint32_t a = order[mesh->edges[2 * i]], b = order[mesh->edges[2 * i + 1]];
        edges[i] =
            (gel_edge){a < b ? a : b, a < b ? b : a, vec_distance(particles[a].position, particles[b].position), 0};
    }
    gel_edges *batches = build_edges(edges, mesh->edge_count, COUNT);
    float dt = 1.0f / GEL_FRAME_RATE / (float)SUBSTEPS;
    uint32_t touching = 0;
    for (uint32_t substep = 0; substep < FRAMES * SUBSTEPS; substep++) {
        gel_integrate(NULL, particles, COUNT, &(gel_motion){dt, world.gravity, world.damping, NULL});
        gel_solve_edges(NULL, batches, particles, &(gel_tuning){dt, 1, 1, false});
        touching = gel_collide_plane(NULL, particles, COUNT, &(gel_plane){{0, 1, 0}, 0, 0.6f, dt});
        gel_hold_pins(particles, pins, 2);
    }
    gel_vec3 places[COUNT];
    for (uint32_t i = 0; i < COUNT; i++)
        places[i] = gel_particle_place(&particles[order[i]]);

    scene_step(sheet, FRAMES);
    assert_true(touching > 0);
    assert_memory_equal(places, scene_view(sheet)->positions, sizeof places);
    free(batches);
    gel_world_destroy(sheet.world);
}

/* The lattice comes from the world; every step after that is public. */
TEST(a_loop_of_public_stages_gives_a_jellys_bits)
{
    gel_world_def world = scene_void();
    gel_body_def def = scene_material(GEL_MATERIAL_JELLY);
    def.detail = 6;
    scene ball = scene_start(NULL, &world, mesh_ball(5, 0), &def);
    geli_body *body = ball.world->bodies[0];
    const geli_shape *shape = body->state.shape;
    geli_nodes(&body->state)[shape->core.lattice.node_count / 2].move = vec(0.01f, 0.02f, 0);
    size_t bytes = shape->slot_count * sizeof(gel_particle);
    gel_particle *particles = memcpy(test_malloc(bytes), body->state.particles, bytes);

    float dt = body->state.dt, loss = body->params.def.viscosity * (1.0f / GEL_FRAME_RATE);
    const geli_core *core = &shape->core;
    gel_particle *skin = particles, *nodes = particles + shape->skin_count;
    gel_spline_solid solid = geli_body_solid(body, dt);
    void *workspace = test_malloc(gel_spline_workspace_size(&core->lattice));
    gel_vec4 *goals = test_malloc(shape->skin_count * sizeof *goals);
    for (uint32_t frame = 0; frame < 20; frame++) {
        for (uint32_t substep = 0; substep < body->params.substeps; substep++) {
            gel_integrate(NULL, nodes, core->lattice.node_count, &(gel_motion){.dt = dt});
            solid.damp_ripples = substep > 0;
            gel_apply_elasticity(NULL, core->splines, nodes, &solid, workspace);
            gel_follow_lattice(NULL, &core->skin, nodes, skin, goals);
            gel_push_lattice(&core->skin, skin, goals, body->skin_masses, nodes);
        }
        gel_damp_wobble(nodes, core->lattice.node_count, loss / (1 + loss), 0);
    }
    test_free(goals);
    test_free(workspace);
    scene_step(ball, 20);
    assert_memory_equal(particles, body->state.particles, bytes);
    test_free(particles);
    gel_world_destroy(ball.world);
}

enum {
    RANDOM_PARTICLES = 3 * TILE + 5,
    RANDOM_EDGES = 3 * RANDOM_PARTICLES
};

/* Random edges within and across tiles, and a hub with far more than there are colours. */
static void make_random_edges(gel_edge *edges)
{
    uint32_t seed = 5;
    for (uint32_t i = 0; i < RANDOM_EDGES; i++) {
        uint32_t a = i < 200 ? 0 : (uint32_t)(scene_random(&seed) * (float)RANDOM_PARTICLES);
        uint32_t reach = i % 4 ? 50 : RANDOM_PARTICLES - 1;
        edges[i] = (gel_edge){a, (a + 1 + (uint32_t)(scene_random(&seed) * (float)reach)) % RANDOM_PARTICLES,
                              scene_random(&seed), i % 2 ? 0 : 1};
    }
}

static void count_visits(const void *job, uint32_t first, uint32_t end)
{
    for (uint32_t *visits = (uint32_t *)job; first < end; first++)
        visits[first]++;
}

TEST(every_constraint_is_swept_once_and_no_batch_shares_a_particle)
{
    static gel_edge edges[RANDOM_EDGES];
    static uint32_t visits[2 * RANDOM_EDGES], last_batch[RANDOM_PARTICLES];
    make_random_edges(edges);
    geli_batches *batches = (geli_batches *)build_edges(edges, RANDOM_EDGES, RANDOM_PARTICLES);
    const uint32_t *columns = geli_blocks(batches), overflow = overflow_group(batches->tile_count) * COLOURS;
    for (uint32_t b = 0; b < overflow; b++) {
        for (size_t slot = batches->batch[b].first; slot < batches->batch[b].first + batches->batch[b].count; slot++) {
            for (size_t end = 0; end < 2; end++) {
                size_t particle = columns[(slot / BLOCK * 4 + end) * BLOCK + slot % BLOCK] / sizeof(gel_particle);
                assert_int_not_equal(last_batch[particle], b + 1);
                assert_true(b / COLOURS == batches->tile_count || b / COLOURS == particle / TILE);
                last_batch[particle] = b + 1;
            }
        }
    }
    assert_true(batches->batch[overflow].count > 100);
    geli_sweep_batches(
        NULL, &(geli_sweep){.batches = batches, .kernel = count_visits, .serial_kernel = count_visits, .job = visits});
    uint32_t total = 0;
    for (size_t slot = 0; slot < sizeof visits / sizeof *visits; slot++) {
        assert_true(visits[slot] <= 1);
        total += visits[slot];
    }
    assert_int_equal(total, RANDOM_EDGES);
    free(batches);
}

TEST(batches_may_be_moved_and_give_the_same_bits_on_every_path)
{
    static gel_edge edges[RANDOM_EDGES];
    static gel_particle first[RANDOM_PARTICLES], particles[RANDOM_PARTICLES];
    make_random_edges(edges);
    size_t size = gel_edges_size(RANDOM_EDGES, RANDOM_PARTICLES);
    gel_edges *built = build_edges(edges, RANDOM_EDGES, RANDOM_PARTICLES),
              *moved = memcpy(test_malloc(size), built, size);
    free(built);
    for (gel_simd simd = GEL_SIMD_AUTO; simd < GEL_SIMD_COUNT; simd++) {
        gel_context context = gel_default_context();
        context.simd = simd;
        for (uint32_t i = 0, seed = 9; i < RANDOM_PARTICLES; i++)
            particles[i] = (gel_particle){.position = {scene_random(&seed), (float)i / (float)RANDOM_PARTICLES, 1},
                                          .inverse_mass = (float)(i % 5)};
        for (uint32_t i = 0; i < 3; i++)
            gel_integrate_edges(&context, moved, particles, &(gel_motion){0.5f, {0, 0, 1}, 1, NULL},
                                &(gel_tuning){0.5f, 1, 1, i == 1});
        if (simd == GEL_SIMD_AUTO)
            memcpy(first, particles, sizeof first);
        assert_memory_equal(first, particles, sizeof first);
    }
    assert_true(gel_survey_particles(NULL, first, RANDOM_PARTICLES, NULL).finite);
    assert_true(first[1].move.x != 0 && first[5].move.x == 0);
    test_free(moved);
}

enum {
    GRID_COLUMNS = 141, /* two panels, and some left over */
    GRID_ROWS = 40,
    GRID = GRID_COLUMNS * GRID_ROWS
};

static uint32_t count_bundles(const void *built)
{
    const geli_batches *batches = built;
    const geli_batch *last =
        &batches->batch[bundle_group(batches->tile_count, batches->tile_count * TILE / BAND) * COLOURS - 1];
    return last->first + last->count;
}

/* One sweep of a crumpled grid's very soft springs, whose order therefore hardly matters. Returns how many bundles
 * there were. */
static uint32_t relax_grid(gel_simd simd, bool ordered, gel_vec3 *moves)
{
    static uint32_t order[GRID];
    static gel_particle particles[GRID];
    static gel_edge edges[2 * GRID];
    static gel_bend bends[GRID];
    for (uint32_t i = 0; i < GRID; i++)
        order[i] = i;
    if (ordered)
        gel_order_grid(GRID_COLUMNS, GRID_ROWS, order);
    uint32_t edge_count = 0, bend_count = 0;
    for (uint32_t i = 0, seed = 3; i < GRID; i++) {
        float x = scene_random(&seed), y = scene_random(&seed), length = scene_random(&seed);
        particles[order[i]] = (gel_particle){.position = {x, y, length}, .inverse_mass = (float)(i % 3)};
        if ((i + 1) % GRID_COLUMNS)
            edges[edge_count++] = (gel_edge){order[i], order[i + 1], length, 1e4f};
        if (i + 2 * GRID_COLUMNS < GRID) {
            edges[edge_count++] = (gel_edge){order[i], order[i + GRID_COLUMNS], x, 1e4f * (1 + y)};
            bends[bend_count++] =
                (gel_bend){order[i], order[i + GRID_COLUMNS], order[i + 2 * GRID_COLUMNS], y, x, 1e4f};
        }
    }
    gel_context context = gel_default_context();
    context.simd = simd;
    void *scratch = test_malloc(gel_scratch_size(bend_count, GRID));
    gel_bends *bend_batches =
        gel_bends_build(bends, bend_count, GRID, test_malloc(gel_bends_size(bend_count, GRID)), scratch);
    gel_edges *edge_batches = build_edges(edges, edge_count, GRID);
    gel_solve_edges(&context, edge_batches, particles, &(gel_tuning){1, 1, 1, true});
    gel_solve_bends(&context, bend_batches, particles, &(gel_tuning){1, 1, 1, false});
    for (uint32_t i = 0; i < GRID; i++)
        moves[i] = particles[order[i]].move;
    uint32_t bundles = count_bundles(edge_batches) + count_bundles(bend_batches);
    free(edge_batches);
    test_free(bend_batches);
    test_free(scratch);
    return bundles;
}

TEST(a_grid_in_bundles_moves_as_it_does_one_spring_at_a_time)
{
    static gel_vec3 plain[GRID], first[GRID], moves[GRID];
    assert_true(relax_grid(GEL_SIMD_SCALAR, false, plain) < GRID / BLOCK / 10);
    assert_true(relax_grid(GEL_SIMD_SCALAR, true, first) > 2 * GRID / BLOCK);
    float furthest = 0;
    for (uint32_t i = 0; i < GRID; i++) {
        furthest = max_f(vec_length(plain[i]), furthest);
        assert_true(vec_distance(plain[i], first[i]) < 1e-5f);
    }
    assert_true(furthest > 3e-4f);
    for (gel_simd simd = GEL_SIMD_SSE2; simd < GEL_SIMD_COUNT; simd++) {
        relax_grid(simd, true, moves);
        assert_memory_equal(first, moves, sizeof moves);
    }
}

TEST(a_spring_stretches_by_its_compliance_in_any_step)
{
    gel_edges *spring = build_edges(&(gel_edge){0, 1, 1, 0.01f}, 1, 2);
    for (uint32_t i = 0; i < 4; i++) {
        float dt = i < 2 ? 1e-3f : 4e-3f;
        gel_particle ends[2] = {{.inverse_mass = 0}, {.position = {0, -1, 0}, .inverse_mass = 0.5f}};
        for (uint32_t step = 0; step < 4000; step++)
            gel_integrate_edges(NULL, spring, ends, &(gel_motion){dt, {0, -10, 0}, 10, NULL},
                                &(gel_tuning){dt, 1, 1, i % 2});
        assert_between(gel_particle_place(&ends[1]).y, -1.201, -1.199);
    }
    free(spring);
}

static float rms_move(const gel_particle *particles, uint32_t count)
{
    float sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += vec_dot(particles[i].move, particles[i].move);
    return sqrtf(sum / (float)count);
}

/* A tetrahedron with one face missing. The first round is limited by max_move. */
TEST(gas_fills_an_open_surface_and_does_not_push_it_away)
{
    gel_particle corners[4] = {{{0, 0, 0}, 1, {0, 0, 0}, 0},
                               {{1, 0, 0}, 1, {0, 0, 0}, 0},
                               {{0, 1, 0}, 1, {0, 0, 0}, 0},
                               {{0, 0, 1}, 1, {0, 0, 0}, 0}};
    const uint32_t triangles[9] = {0, 2, 1, 0, 1, 3, 0, 3, 2};
    const gel_rim rims[3] = {{2, 1, 0}, {1, 3, 0}, {3, 2, 0}};
    uint32_t scratch[64];
    gel_faces *faces = gel_faces_build(triangles, 3, 4, malloc(gel_faces_size(3, 4)), scratch);
    gel_vec4 areas[4];
    for (uint32_t round = 0; round < 7; round++) {
        gel_find_areas(NULL, faces, corners, areas);
        gel_cap_holes(rims, 3, corners, areas);
        if (round == 0) {
            assert_between(gel_enclosed_volume(NULL, corners, areas, 4), 0.16666, 0.16667);
            gel_solve_gas(NULL, corners, areas, 4, &(gel_gas){0.3f, 0.01f, 0});
            assert_between(rms_move(corners, 4), 0.00999, 0.01001);
            continue;
        }
        gel_solve_gas(NULL, corners, areas, 4, &(gel_gas){0.3f, 1, 0});
    }
    assert_between(gel_enclosed_volume(NULL, corners, areas, 4), 0.2999, 0.3001);
    assert_between(vec_length(gel_find_rigid_motion(corners, 4).move), 0, 1e-6);
    free(faces);
}

TEST(an_island_sleeps_and_wakes_as_one)
{
    gel_sleeper bodies[4] = {{5, GEL_NONE}, {9, GEL_NONE}, {4, GEL_NONE}, {9, GEL_NONE}};
    uint32_t scratch[4];
    gel_update_sleep(bodies, 4, (uint32_t[]){1, 0, 2, 3, 0, GEL_NONE}, 3, 5, scratch);
    assert_true(bodies[0].island == 0 && bodies[1].island == 0);
    assert_true(bodies[2].island == GEL_NONE && bodies[3].island == GEL_NONE);
    bodies[1].calm_frames = 0;
    gel_update_sleep(bodies, 4, NULL, 0, 5, scratch);
    assert_true(bodies[0].island == GEL_NONE && bodies[1].island == GEL_NONE && bodies[3].island == 3);
}

/* A program built against an older header passes a shorter struct; one built against a newer header, a longer one. */
TEST(definitions_of_other_sizes_are_read_and_filled_only_as_far_as_they_go)
{
    size_t short_size = offsetof(gel_world_def, damping);
    gel_world_def *old = test_malloc(short_size);
    gel_world_def_init(old, short_size);
    memcpy((char *)old + offsetof(gel_world_def, gravity), &(gel_vec3){1, 2, 3}, sizeof(gel_vec3));
    gel_world *world = NULL;
    MUST(gel_world_create(NULL, old, &world, &error));
    gel_world_get_def(world, old);
    test_free(old);

    struct {
        gel_world_def def;
        uint32_t later;
    } newer;
    gel_world_def_init(&newer.def, sizeof newer);
    newer.later = 7;
    gel_world_get_def(world, &newer.def);
    assert_true(newer.def.gravity.z == 3 && newer.def.floor && newer.def.damping == GEL_AUTO && newer.later == 7);
    gel_world_destroy(world);
}

/* The world itself uses neither trilinear cells nor bonds. */
enum {
    TIED = 8,
    CUBE_PARTICLES = 9
};

#define CUBE_YOUNG 1000.0f
#define HANGING_DT 0.002f

static const gel_motion HANGING = {.dt = HANGING_DT, .gravity = {0, -10, 0}, .damping = 30};

/* A cube of 1 m hangs by its top, with 0.5 kg at its lower corners and 0.5 kg tied to the middle of its base. */
static void hang_cube(gel_simd simd, gel_particle particles[CUBE_PARTICLES], gel_matrix *gradient, double *energy)
{
    const gel_cell cell = {{0, 1, 2, 3, 4, 5, 6, 7}, 1, 0, 1};
    const gel_tie tie = {{0, -1, 0}, TIED};
    const gel_lattice lattice = {&cell, 1, &tie, 1, CUBE_PARTICLES};
    void *memory = test_malloc(gel_cells_size(&lattice)), *scratch = test_malloc(gel_scratch_size(1, CUBE_PARTICLES));
    const gel_cells *cells = gel_cells_build(&lattice, memory, scratch);
    for (uint32_t i = 0; i < TIED; i++)
        particles[i] = (gel_particle){.position = {(float)(i & 1), (float)(i >> 1 & 1), (float)(i >> 2)},
                                      .inverse_mass = i & 2 ? 0 : 8};
    particles[TIED] = (gel_particle){.position = {0.5f, 0, 0.5f}, .inverse_mass = 2};
    gel_context context = gel_default_context();
    context.simd = simd;
    const gel_solid solid = {.dt = HANGING_DT, .cell_size = 1, .young = CUBE_YOUNG};
    for (uint32_t substep = 0; substep < 1000; substep++) {
        gel_integrate(&context, particles, CUBE_PARTICLES, &HANGING);
        gel_solve_cells(&context, cells, particles, &solid);
    }
    gel_find_gradients(&context, &lattice, particles, 1, gradient);
    *energy = gel_cells_energy(&lattice, particles, &solid);
    test_free(scratch);
    test_free(memory);
}

TEST(a_trilinear_cell_stretches_by_hookes_law_on_every_path)
{
    const double weight = 10, strain = weight / CUBE_YOUNG;
    gel_particle scalar[CUBE_PARTICLES], particles[CUBE_PARTICLES];
    gel_matrix gradient;
    double energy = 0;
    hang_cube(GEL_SIMD_SCALAR, scalar, &gradient, &energy);
    assert_near(-gel_particle_place(&scalar[TIED]).y / strain, 1, 0.05);
    assert_near((gradient.y.y - 1) / strain, 1, 0.05);
    assert_near(energy / (weight * strain / 2), 1, 0.1);
    for (gel_simd simd = GEL_SIMD_SCALAR + 1; simd < GEL_SIMD_COUNT; simd++) {
        if (!gel_simd_available(simd))
            continue;
        hang_cube(simd, particles, &gradient, &energy);
        assert_memory_equal(particles, scalar, sizeof scalar);
    }
}

TEST(a_bond_holds_a_weight_and_reports_it)
{
    gel_particle particles[2] = {{.position = {0, -1, 0}, .inverse_mass = 0.5f}, {.inverse_mass = 0}};
    const gel_edge bond = {.a = 0, .b = 1, .length = 1, .compliance = 1e-3f};
    gel_vec3 force = {0};
    for (uint32_t substep = 0; substep < 1000; substep++) {
        gel_integrate(NULL, particles, 2, &HANGING);
        force = gel_solve_bonds(&bond, 1, particles, &(gel_tuning){.dt = HANGING_DT, .length = 1, .compliance = 1});
    }
    assert_near(force.y, 20, 0.1);
    assert_near(gel_particle_place(&particles[0]).y, -1.02, 2e-4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_over_plain_arrays_gives_the_worlds_bits),
        cmocka_unit_test(a_loop_of_public_stages_gives_a_jellys_bits),
        cmocka_unit_test(every_constraint_is_swept_once_and_no_batch_shares_a_particle),
        cmocka_unit_test(batches_may_be_moved_and_give_the_same_bits_on_every_path),
        cmocka_unit_test(a_grid_in_bundles_moves_as_it_does_one_spring_at_a_time),
        cmocka_unit_test(a_spring_stretches_by_its_compliance_in_any_step),
        cmocka_unit_test(gas_fills_an_open_surface_and_does_not_push_it_away),
        cmocka_unit_test(an_island_sleeps_and_wakes_as_one),
        cmocka_unit_test(definitions_of_other_sizes_are_read_and_filled_only_as_far_as_they_go),
        cmocka_unit_test(a_trilinear_cell_stretches_by_hookes_law_on_every_path),
        cmocka_unit_test(a_bond_holds_a_weight_and_reports_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
