/* Subdividing and splitting, the bundled models, and running out of memory. */
#include "tests/support/mesh_fixture.h"

#include "mesh/process/measure.h"
#include "mesh/process/topology.h"
#include "tests/support/failing_allocator.h"

static const gel_mesh *subdivided(const gel_mesh *source, uint32_t times)
{
    const gel_mesh *mesh = NULL;
    gel_error error;
    gel_status status = gel_mesh_subdivide(NULL, source, times, &mesh, &error);
    return checked_mesh(status, mesh, &error);
}

/* Afresh from its triangles, since a subdivided mesh inherits both. */
static void measure(const gel_mesh *mesh, double *area, double *volume)
{
    gel_mesh copy = *mesh;
    geli_measure(&copy);
    *area = copy.area;
    *volume = copy.volume;
}

static void subdividing_keeps_the_shape(void **state)
{
    (void)state;
    static const char *const files[] = {CASES "/mesh_concave_ngon.obj",
                                        CASES "/mesh_concave_quad.obj",
                                        CASES "/mesh_keyhole_polygon.obj",
                                        CASES "/mesh_soup.obj",
                                        CASES "/mesh_uv_seams.obj",
                                        "models/pillow.obj",
                                        EVERYTHING};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const gel_mesh *coarse = loaded(files[i]), *fine = subdivided(coarse, 2);
        double area = 0, volume = 0;
        measure(fine, &area, &volume);
        assert_near(area, coarse->area, 1e-6 * area);
        assert_near(volume, coarse->volume, 1e-6 * area);
        assert_true(fine->closed == coarse->closed && fine->part_count == coarse->part_count);
        assert_int_equal(fine->triangle_count, 16 * coarse->triangle_count);
        assert_int_equal(fine->open_edge_count, 4 * coarse->open_edge_count);
        assert_int_equal(fine->segment_count, 4 * coarse->segment_count);
        assert_memory_equal(fine->positions, coarse->positions, coarse->particle_count * sizeof(gel_vec3));
        assert_int_equal(fine->vertex_number[coarse->vertex_count], coarse->file_vertex_count + 1);
        gel_mesh_release(coarse);
        gel_mesh_release(fine);
    }
}

/* The UVs and the red channel are x and y, so they must be so at every new corner too. */
static void subdividing_carries_everything_along(void **state)
{
    (void)state;
    const gel_mesh *coarse =
        parsed("newmtl a\nnewmtl b\nv 0 0 0 0 0 0\nv 1 0 0 1 0 0\nv 1 1 0 1 0 0\nv 0 1 0 0 0 0\nv 0.5 2 0 0.5 0 0\n"
               "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvt 0.5 2\n"
               "g low\nusemtl a\ns 1\nf 1/1 2/2 3/3 4/4\ng\nusemtl b\ns 2\nf 4/4 3/3 5/5\n");
    const gel_mesh *fine = subdivided(coarse, 2);
    gel_mesh_release(coarse);
    for (uint32_t f = 0; f < fine->face_count; f++) {
        assert_int_equal(fine->face_finish[f], f >= 16);
        for (uint32_t c = fine->face_start[f]; c < fine->face_start[f + 1]; c++) {
            geli_dvec3 at = geli_corner_position(fine, c);
            double x = fine->origin[0] + fine->unit * at.x, y = fine->origin[1] + fine->unit * at.y;
            assert_near(fine->uvs[2 * fine->corner_uv[c]], x, 0);
            assert_near(fine->uvs[2 * fine->corner_uv[c] + 1], y, 0);
            assert_near(fine->vertex_colors[4 * fine->corner_vertex[c]], 255 * x, 1.5);
            for (uint32_t other = 0; other < c; other++)
                if (geli_corner_particle(fine, other) == geli_corner_particle(fine, c))
                    assert_int_equal(fine->corner_smooth[other] == fine->corner_smooth[c], (other < 64) == (c < 64));
        }
    }
    assert_int_equal(fine->groups[0].particle_count, 25);
    gel_mesh_release(fine);
}

static void subdividing_past_the_limit_is_refused(void **state)
{
    (void)state;
    const gel_mesh *cube = parsed(CUBE), *points = loaded(CASES "/elem_points_only.obj"), *made = NULL;
    gel_error error;
    assert_int_equal(gel_mesh_subdivide(NULL, cube, UINT32_MAX, &made, &error), GEL_ERROR_LIMIT);
    assert_non_null(strstr(error.message, "at most 11"));
    made = subdivided(points, UINT32_MAX);
    assert_ptr_equal(made, points);
    gel_mesh_release(made);
    gel_mesh_release(points);
    gel_mesh_release(cube);
}

/* Gives each corner of one face a particle of its own. */
static gel_status tear_off(const gel_context *context, const gel_mesh *source, uint32_t face, const gel_mesh **torn,
                           gel_error *error)
{
    uint32_t particles[64], count = source->particle_count;
    for (uint32_t c = 0; c < geli_corner_count(source); c++)
        particles[c] = c >= source->face_start[face] && c < source->face_start[face + 1]
                           ? count++
                           : geli_corner_particle(source, c);
    return gel_mesh_split(context, source, particles, count, torn, error);
}

static void splitting_opens_the_surface_and_keeps_the_rest(void **state)
{
    (void)state;
    const gel_mesh *whole = loaded(EVERYTHING), *once = NULL, *twice = NULL;
    assert_int_equal(tear_off(NULL, whole, 0, &once, NULL), GEL_OK);
    assert_int_equal(tear_off(NULL, once, 5, &twice, NULL), GEL_OK);
    DEMAND(once && twice, "no mesh");
    assert_true(once->open_edge_count == whole->open_edge_count + 8 && once->part_count == whole->part_count + 1);
    gel_mesh_release(once);
    assert_no_fault(mesh_check_topology(twice));
    for (uint32_t c = 0; c < geli_corner_count(whole); c++) {
        assert_memory_equal(&twice->positions[geli_corner_particle(twice, c)],
                            &whole->positions[geli_corner_particle(whole, c)], sizeof(gel_vec3));
        assert_memory_equal(&twice->vertex_colors[4 * twice->corner_vertex[c]],
                            &whole->vertex_colors[4 * whole->corner_vertex[c]], 4);
    }
    assert_memory_equal(&twice->edges[2 * twice->edge_count], &whole->edges[2 * whole->edge_count], 8);
    assert_int_equal(twice->vertex_number[twice->vertex_count - 1], whole->file_vertex_count + 9);
    gel_mesh_release(whole);
    assert_string_equal(twice->groups[1].name, "base");
    assert_int_equal(twice->groups[1].particle_count, 8);
    assert_string_equal(twice->finishes[twice->face_finish[0]].name, "tiles");
    gel_mesh_release(twice);
}

static void a_wrong_split_is_refused(void **state)
{
    (void)state;
    const gel_mesh *mesh = parsed(TRIANGLE), *made = NULL;
    static const uint32_t cuts[][4] = {{0, 0, 2, 3}, {3, 3, 2, 4}, {0, 1, 2, 4}, {0, 1, 4, 4}, {0, 1, 2, 2}};
    for (size_t i = 0; i < COUNT_OF(cuts); i++)
        assert_int_equal(gel_mesh_split(NULL, mesh, cuts[i], cuts[i][3], &made, NULL), GEL_ERROR_ARGUMENT);
    assert_null(made);
    gel_mesh_release(mesh);
}

static gel_status use_everything(const gel_context *context, gel_error *error)
{
    enum {
        MESHES = 6
    };
    const gel_mesh *meshes[MESHES] = {NULL};
    size_t size = 0;
    gel_status status = gel_mesh_load(context, EVERYTHING, &meshes[0], error);
    if (!status)
        status = gel_mesh_load(context, "src/tests/data/mesh/version-1.gelmesh", &meshes[1], error);
    if (!status)
        status = gel_mesh_load(context, CASES "/text_utf16le.obj", &meshes[2], error);
    if (!status)
        status = gel_mesh_load(context, CASES "/text_continuation.obj", &meshes[3], error);
    if (!status)
        status = gel_mesh_subdivide(context, meshes[0], 2, &meshes[4], error);
    if (!status)
        status = gel_mesh_encode(context, meshes[4], ".", NULL, 0, &size, error);
    if (!status)
        status = tear_off(context, meshes[0], 0, &meshes[5], error);
    for (size_t i = 0; i < MESHES; i++)
        gel_mesh_release(meshes[i]);
    return status;
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    for (long failing = 0;; failing++) {
        failing_allocator allocator = {failing, 0};
        gel_error error = {0};
        gel_context context = failing_context(&allocator);
        gel_status status = use_everything(&context, &error);
        assert_int_equal(allocator.live, 0);
        if (allocator.allowed >= 0) {
            assert_true(status == GEL_OK && failing > 200);
            return;
        }
        assert_true(status == GEL_ERROR_MEMORY && strstr(error.message, "out of memory"));
    }
}

static void bundled_models_are_clean_and_even_quads(void **state)
{
    (void)state;
    static const char *const names[] = {"sheet", "flag",   "mould", "sphere", "cube",
                                        "torus", "pillow", "bowl",  "stairs"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char path[64];
        snprintf(path, sizeof path, "models/%s.obj", names[i]);
        const gel_mesh *mesh = loaded(path);
        assert_true(mesh->flat == (i < 2) && mesh->closed == (i >= 2) && mesh->part_count == 1 && mesh->low[1] == 0);
        assert_true(mesh->warning_count + mesh->flipped_face_count + mesh->welded_vertex_count + mesh->segment_count ==
                    0);
        assert_int_equal(mesh->triangle_count, 2 * mesh->face_count);
        double shortest = INFINITY, longest = 0;
        for (size_t e = 0; e < mesh->edge_count; e++) {
            double length = geli_dvec3_length(geli_dvec3_sub(geli_dvec3_of(mesh->positions[mesh->edges[2 * e]]),
                                                             geli_dvec3_of(mesh->positions[mesh->edges[2 * e + 1]])));
            shortest = fmin(shortest, length);
            longest = fmax(longest, length);
        }
        DEMAND(longest < 16 * shortest, "%s has edges from %g to %g", path, shortest, longest);
        gel_mesh_release(mesh);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(subdividing_keeps_the_shape),
        cmocka_unit_test(subdividing_carries_everything_along),
        cmocka_unit_test(subdividing_past_the_limit_is_refused),
        cmocka_unit_test(splitting_opens_the_surface_and_keeps_the_rest),
        cmocka_unit_test(a_wrong_split_is_refused),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(bundled_models_are_clean_and_even_quads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
