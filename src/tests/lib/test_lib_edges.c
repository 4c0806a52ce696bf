/* Edges solved as lines and as trusses: the stages by themselves, and then in a world. */
#include "tests/support/testing.h"

#include <stdlib.h>
#include <string.h>

#include "base/vector.h"
#include "tests/support/lib_cloth.h"
#include "tests/support/lib_collision.h"

#define PI 3.14159265f

enum {
    SIDE = 72,
    COUNT = SIDE * SIDE, /* three tiles */
    MAX_EDGES = 4 * COUNT
};

/* Particles, and the same constraints as edges, and as trusses with the edges that are left over. */
typedef struct net {
    gel_vec3 rest[COUNT];
    gel_particle particles[COUNT];
    gel_edge edges[MAX_EDGES];
    gel_truss trusses[COUNT];
    uint32_t edge_count, truss_count; /* the trusses' edges come first */
} net;

typedef enum method {
    BY_EDGES,
    BY_LINES,
    BY_TRUSSES
} method;

static void add_edge(net *to, uint32_t a, uint32_t b, float compliance)
{
    to->edges[to->edge_count++] = (gel_edge){a, b, vec_distance(to->rest[a], to->rest[b]), compliance};
}

static void add_truss(net *to, const uint32_t corners[3], float compliance)
{
    gel_truss *truss = &to->trusses[to->truss_count++];
    for (uint32_t k = 0; k < 3; k++) {
        add_edge(to, corners[k], corners[(k + 1) % 3], compliance * (float)(k + 1));
        truss->corners[k] = corners[k];
        truss->length[k] = to->edges[to->edge_count - 1].length;
        truss->compliance[k] = to->edges[to->edge_count - 1].compliance;
    }
}

/* A shaken tube, whose rows are loops. Its first particle is a hub with more edges than there are colours. */
static net *make_tube(float compliance, bool with_pins)
{
    net *tube = test_calloc(1, sizeof *tube);
    for (uint32_t i = 0, seed = 5; i < COUNT; i++) {
        uint32_t row = i / SIDE;
        float angle = 2 * PI * (float)(i % SIDE) / SIDE;
        tube->rest[i] = vec(cosf(angle), 0.1f * (float)row, sinf(angle));
        gel_vec3 shake;
        shake.x = scene_random(&seed);
        shake.y = scene_random(&seed);
        shake.z = scene_random(&seed);
        tube->particles[i] = (gel_particle){.position = vec_add_scaled(tube->rest[i], shake, 0.03f),
                                            .inverse_mass = (float)((i % 4 >= 2) + !with_pins)};
    }
    for (uint32_t i = 0; i + SIDE < COUNT; i++)
        add_truss(tube, (uint32_t[]){i, i - i % SIDE + (i + 1) % SIDE, i + SIDE}, compliance);
    for (uint32_t i = 1; i <= 100; i++)
        add_edge(tube, 0, 2 * SIDE + 7 * i, compliance);
    return tube;
}

static gel_edges *build_edges(const gel_edge *edges, uint32_t count, void *scratch)
{
    return gel_edges_build(edges, count, COUNT, test_malloc(gel_edges_size(count, COUNT)), scratch);
}

static void solve_lines(const gel_context *context, net *of, const gel_motion *motion, uint32_t substeps)
{
    void *scratch = test_malloc(gel_lines_scratch_size(of->edge_count, COUNT));
    void *memory = test_malloc(gel_lines_plan(of->edges, of->edge_count, of->rest, COUNT, scratch));
    const gel_lines *lines = gel_lines_build(memory, scratch);
    void *workspace = test_malloc(gel_lines_workspace_size(lines));
    for (uint32_t i = 0; i < substeps; i++) {
        gel_integrate(context, of->particles, COUNT, motion);
        gel_solve_lines(context, lines, of->particles, &(gel_tuning){motion->dt, 1, 1, false}, 1000, workspace);
    }
    test_free(workspace);
    test_free(memory);
    test_free(scratch);
}

static void solve(const gel_context *context, net *of, method by, const gel_motion *motion, uint32_t substeps)
{
    if (by == BY_LINES) {
        solve_lines(context, of, motion, substeps);
        return;
    }
    uint32_t count = by == BY_TRUSSES ? of->truss_count : 0;
    void *scratch = test_malloc(gel_scratch_size(of->edge_count, COUNT));
    gel_edges *edges = build_edges(of->edges + 3 * (size_t)count, of->edge_count - 3 * count, scratch);
    gel_trusses *trusses =
        gel_trusses_build(of->trusses, count, COUNT, test_malloc(gel_trusses_size(count, COUNT)), scratch);
    gel_tuning tuning = {motion->dt, 1, 1, true};
    for (uint32_t i = 0; i < substeps; i++) {
        if (by == BY_TRUSSES)
            gel_integrate_trusses(context, trusses, edges, of->particles, motion, &tuning);
        else
            gel_integrate_edges(context, edges, of->particles, motion, &tuning);
    }
    test_free(trusses);
    test_free(edges);
    test_free(scratch);
}

static int compare_edges(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(gel_edge));
}

static void put_in_order(gel_edge *edges, uint32_t count)
{
    for (gel_edge *edge = edges; edge < edges + count; edge++)
        if (edge->a > edge->b)
            *edge = (gel_edge){edge->b, edge->a, edge->length, edge->compliance};
    qsort(edges, count, sizeof *edges, compare_edges);
}

TEST(batches_list_the_edges_that_they_were_built_from)
{
    net *tube = make_tube(1e-3f, true);
    uint32_t count = tube->edge_count;
    void *scratch = test_malloc(gel_scratch_size(count, COUNT));
    gel_edges *edges = build_edges(tube->edges, count, scratch);
    assert_int_equal(gel_edges_list(edges, NULL), count);
    gel_edge *list = test_malloc(count * sizeof *list);
    assert_int_equal(gel_edges_list(edges, list), count);
    put_in_order(list, count);
    put_in_order(tube->edges, count);
    assert_memory_equal(list, tube->edges, count * sizeof *list);
    test_free(list);
    test_free(edges);
    test_free(scratch);
    test_free(tube);
}

/* Springs this soft hardly feel each other, so any method must give each its own force, once. */
TEST(soft_lines_and_trusses_pull_as_their_edges_do)
{
    net *plain = make_tube(1e4f, true);
    solve(NULL, plain, BY_EDGES, &(gel_motion){.dt = 1}, 1);
    assert_true(vec_length(plain->particles[2].move) > 5e-7f);
    for (method by = BY_LINES; by <= BY_TRUSSES; by++) {
        net *tube = make_tube(1e4f, true);
        solve(NULL, tube, by, &(gel_motion){.dt = 1}, 1);
        for (uint32_t i = 0; i < COUNT; i++)
            assert_between(vec_distance(tube->particles[i].move, plain->particles[i].move), 0, 2e-8);
        test_free(tube);
    }
    test_free(plain);
}

TEST(rigid_ones_keep_momentum_and_give_the_same_bits_everywhere)
{
    for (method by = BY_LINES; by <= BY_TRUSSES; by++) {
        net *first = NULL;
        for (gel_simd simd = GEL_SIMD_SCALAR; simd < GEL_SIMD_COUNT; simd++) {
            uint32_t jobs = 0;
            gel_context context = gel_default_context();
            context.simd = simd;
            context.schedule = first ? collision_run_backward : NULL;
            context.scheduler = &jobs;
            net *tube = make_tube(0, false);
            solve(&context, tube, by, &(gel_motion){.dt = 1}, 2);
            if (!first) {
                first = tube;
                continue;
            }
            assert_true(jobs > 2);
            assert_memory_equal(first->particles, tube->particles, sizeof tube->particles);
            test_free(tube);
        }
        double momentum = 0, speeds = 0;
        for (const gel_particle *each = first->particles; each < first->particles + COUNT; each++) {
            momentum += each->move.x / each->inverse_mass;
            speeds += fabsf(each->move.x) / each->inverse_mass;
        }
        assert_between(speeds, 1, 200);
        assert_near(momentum / speeds, 0, 1e-6);
        test_free(first);
    }
}

/* Of a chain of 1 m and 200 links, pulled aside and let go in 4 substeps a frame. */
static float length_of_chain(method by)
{
    enum {
        LINKS = 200
    };
    net *chain = test_calloc(1, sizeof *chain);
    for (uint32_t i = 0; i <= LINKS; i++) {
        chain->rest[i] = vec_scale(vec(0.28f, -0.96f, 0), (float)i / LINKS);
        chain->particles[i] = (gel_particle){.position = chain->rest[i], .inverse_mass = i > 0};
        if (i > 0)
            add_edge(chain, i - 1, i, 0);
    }
    solve(NULL, chain, by, &(gel_motion){1.0f / 240, {0, -9.81f, 0}, 6, NULL}, 480);
    float length = 0;
    for (uint32_t i = 0; i < LINKS; i++)
        length += vec_distance(gel_particle_place(&chain->particles[i]), gel_particle_place(&chain->particles[i + 1]));
    if (by == BY_LINES) /* taut, with no zigzag */
        assert_near(gel_particle_place(&chain->particles[LINKS]).y, -length, 1e-3);
    test_free(chain);
    return length;
}

TEST(a_line_bears_a_load_that_a_sweep_cannot)
{
    assert_between(length_of_chain(BY_EDGES), 2, 10);
    assert_between(length_of_chain(BY_LINES), 1, 1.005);
}

static scene hang(const gel_mesh *mesh, gel_material material, int32_t substeps, float damping, float young)
{
    gel_world_def world = gel_default_world_def();
    world.floor = false;
    world.substeps = substeps;
    world.damping = damping;
    gel_body_def def = scene_material(material);
    def.self_collision = 0;
    def.young = young;
    return scene_start(NULL, &world, mesh, &def);
}

static float height_of(scene where)
{
    return box_extent(scene_view(where)->bounds).y;
}

/* Sweeps alone would stretch it by over 2%. */
TEST(fine_cloth_in_few_substeps_keeps_its_length_rewinds_and_settles)
{
    scene sheet = hang(mesh_sheet(48), GEL_MATERIAL_CLOTH, 8, 6, GEL_AUTO);
    scene_step(sheet, 30);
    assert_true(scene_rewinds(sheet, 10));

    scene_step(sheet, 400);
    assert_between(gel_world_measure(sheet.world)->mean_strain, 0, 0.015);
    assert_between(gel_world_measure(sheet.world)->kinetic, 0, 1e-5);
    gel_world_destroy(sheet.world);
}

/* The lines are built before the region is set, and the trusses with the shape. */
TEST(a_soft_region_reaches_lines_and_trusses)
{
    const cloth_grid triangles = {cloth_level, {0, 0, 0, 1, 1}, 12, 12, CLOTH_TRIANGLES, 0};
    for (uint32_t i = 0; i < 2; i++) {
        scene sheet = i ? hang(mesh_grid(triangles), GEL_MATERIAL_CLASSIC, 30, 8, 2e6f)
                        : hang(mesh_sheet(32), GEL_MATERIAL_CLOTH, 4, 8, GEL_AUTO);
        scene_step(sheet, 120);
        float firm = height_of(sheet);
        gel_pins_def all = gel_default_pins_def(GEL_PINS_AVERAGE);
        all.step = 1;
        MUST(gel_body_stiffen(sheet.world, sheet.body, &all, 0.02f, NULL, &error));
        scene_step(sheet, 90);
        assert_between(height_of(sheet) / firm, 1.1, 2);
        gel_world_destroy(sheet.world);
    }
}

static gel_vec3 globe(float u, float v, const float *parameters)
{
    (void)parameters;
    float radius = v == 0 || v == 1 ? 0 : sinf(PI * v), angle = u == 1 ? 0 : 2 * PI * u;
    return vec(radius * cosf(angle), cosf(PI * v), radius * sinf(angle));
}

/* A single sweep feeds energy into a globe's poles and into long triangles, until they thrash. */
TEST(awkward_triangles_come_to_rest)
{
    const cloth_grid grids[] = {{globe, {0}, 16, 12, CLOTH_TRIANGLES, 0},
                                {globe, {0}, 32, 8, CLOTH_TRIANGLES, 0},
                                {cloth_level, {0, 0, 0, 3, 1}, 14, 14, CLOTH_TRIANGLES, 0}};
    for (uint32_t i = 0; i < 3; i++) {
        scene body = hang(mesh_grid(grids[i]), GEL_MATERIAL_CLASSIC, 30, 2, GEL_AUTO);
        scene_step(body, 480);
        assert_between(gel_world_measure(body.world)->kinetic, 0, 1e-5);
        gel_world_destroy(body.world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batches_list_the_edges_that_they_were_built_from),
        cmocka_unit_test(soft_lines_and_trusses_pull_as_their_edges_do),
        cmocka_unit_test(rigid_ones_keep_momentum_and_give_the_same_bits_everywhere),
        cmocka_unit_test(a_line_bears_a_load_that_a_sweep_cannot),
        cmocka_unit_test(fine_cloth_in_few_substeps_keeps_its_length_rewinds_and_settles),
        cmocka_unit_test(a_soft_region_reaches_lines_and_trusses),
        cmocka_unit_test(awkward_triangles_come_to_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
