/* Meshes made from arrays, from drawings and from other meshes. */
#include "base/vector.h"
#include "tests/support/failing_allocator.h"
#include "tests/support/lib_rig.h"
#include "tests/support/lib_scenes.h"
#include "tests/support/mesh_fixture.h"

#define TEST(name) static void name(void **state __attribute__((unused)))
#define VERSION_3 "src/tests/data/mesh/version-3.gelmesh"

enum {
    SIDE = 160 /* of a drawing, in pixels */
};

static int handle_count(const gel_mesh *mesh)
{
    return (int)mesh->part_count - ((int)mesh->particle_count - (int)mesh->edge_count + (int)mesh->face_count) / 2;
}

static void assert_watertight(const gel_mesh *mesh)
{
    assert_no_fault(mesh_check_topology(mesh));
    assert_true(mesh->closed && mesh->open_edge_count == 0 && mesh->branched_edge_count == 0 && mesh->volume > 0);
}

/* The standard deviation of the edges' lengths, over their mean. */
static double unevenness(const gel_mesh *mesh, double *mean)
{
    double sum = 0, squares = 0;
    for (size_t e = 0; e < mesh->edge_count; e++) {
        double length =
            mesh->unit * vec_distance(mesh->positions[mesh->edges[2 * e]], mesh->positions[mesh->edges[2 * e + 1]]);
        sum += length;
        squares += length * length;
    }
    *mean = sum / mesh->edge_count;
    return sqrt(squares / mesh->edge_count - *mean * *mean) / *mean;
}

static gel_vec3 vertex_at(const gel_mesh *mesh, uint32_t vertex)
{
    return file_position(mesh, mesh->positions[mesh->vertex_particle[vertex]]);
}

TEST(a_built_mesh_holds_all_that_it_was_given)
{
    const gel_mesh *mesh = mesh_arm();
    assert_watertight(mesh);
    assert_near(mesh->volume, 0.0625, 1e-6);
    for (uint32_t c = 0; c < mesh->face_start[mesh->face_count]; c++)
        assert_near(mesh->uvs[2 * (size_t)mesh->corner_uv[c] + 1], vertex_at(mesh, mesh->corner_vertex[c]).y, 1e-6);
    assert_memory_equal(mesh->vertex_colors, "\xff\0\0\xff", 4);
    assert_string_equal(mesh->finishes[0].name, "skin");
    assert_memory_equal(mesh->images[mesh->finish_maps[0].color].data, "its bytes", 9);
    assert_true(mesh->group_count == 1 && mesh->groups[0].particle_count == 8 && mesh->rig->clip_count == 2);
    gel_mesh_release(mesh);
}

TEST(a_definition_that_points_nowhere_is_refused)
{
    for (int fault = 0; fault < 7; fault++) {
        arm_parts arm;
        arm_describe(&arm);
        arm.corners[5] += fault == 0 ? ARM_VERTICES : 0;
        arm.vertices[3].y = fault == 1 ? NAN : arm.vertices[3].y;
        arm.def.uv_count -= fault == 2;
        arm.finishes[2] = fault == 3;
        arm.maps.mask = fault == 4 ? 1 : GEL_NONE;
        arm.points[0].influence_count += fault == 5 ? 4 : 0;
        arm.rig.key_count -= fault == 6;
        const gel_mesh *mesh = NULL;
        gel_error error;
        DEMAND(gel_mesh_build(NULL, &arm.def, &mesh, &error) == GEL_ERROR_ARGUMENT && !mesh, "fault %d", fault);
        assert_memory_equal(error.message, "arm: ", 5);
    }
}

TEST(version_3_opens_with_its_images_and_clips)
{
    const gel_mesh *built = mesh_arm(), *stored = loaded(VERSION_3);
    size_t size = 0;
    void *data = mesh_encoded(built, NULL, &size);
    const gel_mesh *again = parsed_bytes(data, size, NULL);
    assert_no_fault(mesh_difference(built, stored));
    assert_no_fault(mesh_difference(built, again));
    gel_mesh_release(built);
    gel_mesh_release(stored);
    gel_mesh_release(again);
    free(data);
}

TEST(a_forged_rig_is_refused_or_safe_to_pose)
{
    const gel_mesh *mesh = mesh_arm();
    size_t size = 0;
    unsigned char *data = mesh_encoded(mesh, NULL, &size);
    uint32_t seed = 1;
    for (size_t at = 0; at < size; at++) {
        unsigned char flip = (unsigned char)(1 << (int)(8 * scene_random(&seed)));
        data[at] ^= flip;
        assert_no_fault(mesh_check_with_fixed_checksums(data, size));
        data[at] ^= flip;
    }
    gel_mesh_release(mesh);
    free(data);
}

static const gel_mesh *remeshed(const gel_mesh *source, uint32_t edges)
{
    const gel_mesh *mesh = NULL;
    MUST(gel_mesh_remesh(NULL, source, edges, &mesh, &error));
    gel_mesh_release(source);
    assert_watertight(mesh);
    return mesh;
}

TEST(remeshing_evens_a_surface_and_keeps_its_shape)
{
    const gel_mesh *source = mesh_ball(6, 0.6f);
    double volume = source->volume, edge = 0;
    const gel_mesh *mesh = remeshed(source, 24);
    assert_near(mesh->volume / volume, 1, 0.03);
    assert_near(unevenness(mesh, &edge), 0, 0.25);
    assert_near(24 * edge, 1, 0.2);
    assert_true(mesh->part_count == 1 && handle_count(mesh) == 0);
    gel_mesh_release(mesh);
}

TEST(remeshing_closes_holes_merges_overlaps_and_keeps_handles)
{
    const gel_mesh *lidless =
        remeshed(parsed(CUBE_POINTS "f 5 6 7 8\nf 1 2 6 5\nf 3 4 8 7\nf 1 5 8 4\nf 2 3 7 6\n"), 16);
    assert_near(lidless->volume, 1, 0.15);
    mesh_builder parts = {0};
    mesh_builder_box(&parts, vec(0, 0, 0), (uint32_t[]){1, 1, 1}, 1);
    mesh_builder_box(&parts, vec(0.5f, 0.5f, 0.5f), (uint32_t[]){1, 1, 1}, 1);
    const gel_mesh *merged = remeshed(mesh_builder_finish(&parts), 24);
    assert_int_equal(merged->part_count, 1);
    assert_near(merged->volume, 1.875, 0.08);
    const gel_mesh *torus = remeshed(mesh_bundled("torus"), 20), *slab = remeshed(mesh_sheet(3), 20);
    assert_int_equal(handle_count(torus), 1);
    assert_true(slab->part_count == 1 && slab->volume < 0.15);
    gel_mesh_release(lidless);
    gel_mesh_release(merged);
    gel_mesh_release(torus);
    gel_mesh_release(slab);
}

TEST(remeshing_keeps_colours_and_uvs)
{
    const gel_mesh *mesh = remeshed(mesh_arm(), 24);
    for (uint32_t c = 0; c < mesh->face_start[mesh->face_count]; c++) {
        uint32_t vertex = mesh->corner_vertex[c];
        float height = vertex_at(mesh, vertex).y;
        assert_near(mesh->uvs[2 * (size_t)mesh->corner_uv[c] + 1], height, 0.05);
        if (height < 0.45f || height > 0.7f)
            assert_int_equal(mesh->vertex_colors[4 * (size_t)vertex + (height < 0.5f ? 0 : 2)], 255);
    }
    assert_true(mesh->finish_count == 1 && mesh->image_count == 1 && mesh->group_count == 1);
    gel_mesh_release(mesh);
}

/* A red ring from 30 to 60 pixels round the centre, and a green disc of 15 in it. */
static gel_drawing target(uint8_t pixels[SIDE][SIDE][4])
{
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            double radius = hypot(x + 0.5 - (double)SIDE / 2.0, y + 0.5 - (double)SIDE / 2.0);
            bool inked = radius < 15 || (radius > 30 && radius < 60);
            memcpy(pixels[y][x], !inked ? "\0\0\0\0" : radius < 15 ? "\0\xff\0\xff" : "\xff\0\0\xff", 4);
        }
    }
    gel_drawing drawing = gel_default_drawing();
    drawing.pixels = pixels[0][0];
    drawing.width = drawing.height = SIDE;
    drawing.colored = true;
    return drawing;
}

TEST(a_drawing_keeps_its_shapes_holes_and_colours)
{
    static uint8_t pixels[SIDE][SIDE][4];
    gel_drawing drawing = target(pixels);
    const gel_mesh *mesh = NULL;
    MUST(gel_mesh_extrude(NULL, &drawing, &mesh, &error));
    assert_watertight(mesh);
    double edge = 0;
    assert_true(mesh->part_count == 2 && handle_count(mesh) == 1 && unevenness(mesh, &edge) < 0.25);
    assert_near(mesh->high[1] - mesh->low[1], 120, 2);
    assert_near(mesh->high[2] - mesh->low[2], 0.3 * 120, 1);
    /* Round edges take a little from a prism. */
    assert_near(mesh->volume / (36 * M_PI * (60 * 60 - 30 * 30 + 15 * 15)), 0.93, 0.06);
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        gel_vec3 at = vertex_at(mesh, v);
        assert_memory_equal(&mesh->vertex_colors[4 * (size_t)v], hypotf(at.x, at.y - 60) < 22 ? "\0\xff\0" : "\xff\0\0",
                            3);
    }
    gel_mesh_release(mesh);

    gel_error error;
    memset(pixels, 0, sizeof pixels);
    assert_int_not_equal(gel_mesh_extrude(NULL, &drawing, &mesh, &error), GEL_OK);
    assert_non_null(strstr(error.message, "blank"));
}

static const gel_mesh *sliced(const gel_mesh *source, gel_slice_def def, bool other_side)
{
    const gel_mesh *mesh = NULL;
    def.other_side = other_side;
    MUST(gel_mesh_slice(NULL, source, &def, &mesh, &error));
    return mesh;
}

/* Every other plane goes through vertices, and the box's go along its edges and faces too. */
TEST(both_sides_of_any_slice_are_closed_and_add_up)
{
    const gel_mesh *sources[4] = {mesh_bundled("torus"), mesh_box(4, 4, 4, 0.25f), mesh_ball(5, 0.5f),
                                  loaded("src/tests/data/mesh/hollow.obj")};
    uint32_t seed = 7;
    for (uint32_t i = 0; i < 80; i++) {
        const gel_mesh *source = sources[i % 4];
        gel_slice_def def = gel_default_slice_def();
        def.normal = vec(scene_random(&seed) - 0.5f, scene_random(&seed) - 0.5f, scene_random(&seed) - 0.5f);
        def.point = source->positions[(uint32_t)(scene_random(&seed) * (float)source->particle_count)];
        if (i / 4 % 2)
            def.point = vec_mix(def.point, source->positions[0], 0.37f);
        else
            def.normal = vec(1, roundf(2 * def.normal.y), roundf(2 * def.normal.z));
        double volume = 0;
        for (int side = 0; side < 2; side++) {
            const gel_mesh *piece = sliced(source, def, side);
            DEMAND(!piece || (piece->closed && !mesh_check_topology(piece)), "slice %u is not closed", i);
            volume += piece ? piece->volume : 0;
            gel_mesh_release(piece);
        }
        DEMAND(fabs(volume / source->volume - 1) < 0.005, "slice %u: %g of %g", i, volume, source->volume);
    }
    for (size_t i = 0; i < 4; i++)
        gel_mesh_release(sources[i]);
}

TEST(a_slice_keeps_the_uvs_of_the_old_surface)
{
    const gel_mesh *arm = mesh_arm();
    gel_slice_def def = gel_default_slice_def();
    def.normal = vec(0.4f, 1, 0.3f);
    def.caps = GEL_CAPS_NONE;
    const gel_mesh *piece = sliced(arm, def, false);
    assert_true(!piece->closed && piece->image_count == 1 && !piece->rig);
    for (uint32_t c = 0; c < piece->face_start[piece->face_count]; c++)
        assert_near(piece->uvs[2 * (size_t)piece->corner_uv[c] + 1], vertex_at(piece, piece->corner_vertex[c]).y, 1e-5);
    gel_mesh_release(piece);
    gel_mesh_release(arm);
}

static gel_status make_one(int kind, const gel_context *context, const gel_mesh *source, const gel_mesh **mesh)
{
    uint8_t square[8][8][4];
    memset(square, 255, sizeof square);
    gel_drawing drawing = {sizeof drawing, "square", square[0][0], 8, 8, 1, 0.3f, true};
    gel_slice_def slice = gel_default_slice_def();
    arm_parts arm;
    arm_describe(&arm);
    return kind == 0   ? gel_mesh_build(context, &arm.def, mesh, NULL)
           : kind == 1 ? gel_mesh_remesh(context, source, 4, mesh, NULL)
           : kind == 2 ? gel_mesh_slice(context, source, &slice, mesh, NULL)
           : kind == 3 ? gel_mesh_extract(context, source, &(bool){true}, mesh, NULL)
                       : gel_mesh_extrude(context, &drawing, mesh, NULL);
}

TEST(running_out_of_memory_anywhere_leaks_nothing)
{
    const gel_mesh *source = mesh_arm();
    for (int kind = 0; kind < 5; kind++) {
        gel_status status = GEL_ERROR_MEMORY;
        for (long allowed = 0; status != GEL_OK; allowed++) {
            failing_allocator allocator = {.allowed = allowed};
            gel_context context = failing_context(&allocator);
            const gel_mesh *mesh = NULL;
            status = make_one(kind, &context, source, &mesh);
            DEMAND(status == (allocator.allowed < 0 ? GEL_ERROR_MEMORY : GEL_OK), "kind %d, after %ld", kind, allowed);
            gel_mesh_release(mesh);
            assert_int_equal(allocator.live, 0);
        }
    }
    gel_mesh_release(source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_built_mesh_holds_all_that_it_was_given),
        cmocka_unit_test(a_definition_that_points_nowhere_is_refused),
        cmocka_unit_test(version_3_opens_with_its_images_and_clips),
        cmocka_unit_test(a_forged_rig_is_refused_or_safe_to_pose),
        cmocka_unit_test(remeshing_evens_a_surface_and_keeps_its_shape),
        cmocka_unit_test(remeshing_closes_holes_merges_overlaps_and_keeps_handles),
        cmocka_unit_test(remeshing_keeps_colours_and_uvs),
        cmocka_unit_test(a_drawing_keeps_its_shapes_holes_and_colours),
        cmocka_unit_test(both_sides_of_any_slice_are_closed_and_add_up),
        cmocka_unit_test(a_slice_keeps_the_uvs_of_the_old_surface),
        cmocka_unit_test(running_out_of_memory_anywhere_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
