/* A solid's shape: the material in its cells, its loose parts and its hollows. */
#include <stdlib.h>

#include "tests/support/failing_allocator.h"
#include "tests/support/lib_scenes.h"
#include "tests/support/testing.h"
#include "world/shape/builder.h"

#define PI 3.14159265358979

enum {
    DETAIL = 16
};

static gel_matrix turned(float yaw, float pitch, float roll)
{
    gel_matrix axes = {{cosf(yaw), 0, -sinf(yaw)}, {0, 1, 0}, {sinf(yaw), 0, cosf(yaw)}};
    axes = (gel_matrix){matrix_apply(axes, vec(cosf(pitch), sinf(pitch), 0)),
                        matrix_apply(axes, vec(-sinf(pitch), cosf(pitch), 0)), axes.z};
    return (gel_matrix){axes.x, matrix_apply(axes, vec(0, cosf(roll), sinf(roll))),
                        matrix_apply(axes, vec(0, -sinf(roll), cosf(roll)))};
}

static void add_turned_brick(mesh_builder *parts, gel_vec3 centre, gel_vec3 sides, gel_matrix axes)
{
    uint32_t first = parts->vertex_count;
    mesh_builder_box(parts, vec_all(-0.5f), (uint32_t[]){1, 1, 1}, 1);
    for (gel_vec3 *at = parts->vertices + first; at < parts->vertices + parts->vertex_count; at++)
        *at = vec_add(centre, matrix_apply(axes, vec(at->x * sides.x, at->y * sides.y, at->z * sides.z)));
}

static void add_brick(mesh_builder *parts, gel_vec3 centre, gel_vec3 sides)
{
    add_turned_brick(parts, centre, sides, turned(0, 0, 0));
}

/* ---- Moments ---- */

typedef struct totals {
    double amount;
    gel_vec3 centroid;
    gel_symmetric covariance;
} totals;

static totals add_up(const geli_subcells *subcells, bool surface)
{
    totals sum = {0};
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (const geli_subcell *cell = subcells->items; cell < subcells->items + subcells->count; cell++) {
            const geli_moments *own = surface ? &cell->surface : &cell->solid;
            gel_vec3 at = vec_add(vec((float)cell->at[0], (float)cell->at[1], (float)cell->at[2]),
                                  vec_add(own->centroid, vec_all(0.5f - (float)DETAIL / 2.0f)));
            if (pass == 0) {
                sum.amount += own->amount;
                sum.centroid = vec_add_scaled(sum.centroid, at, own->amount);
                continue;
            }
            at = vec_add_scaled(at, sum.centroid, -1 / (float)sum.amount);
            sum.covariance =
                symmetric_add_scaled(sum.covariance, symmetric_add_scaled(own->covariance, symmetric_outer(at, at), 1),
                                     own->amount / (float)sum.amount);
        }
    }
    sum.centroid = vec_scale(sum.centroid, 1 / (float)sum.amount);
    return sum;
}

typedef struct measured {
    totals solid, surface;
    uint32_t subcell_count;
} measured;

/* The polygons are in cells, from the centre of a grid DETAIL cells wide. */
static measured measure(mesh_builder *parts)
{
    const gel_mesh *mesh = mesh_builder_finish(parts);
    gel_context context = gel_default_context();
    geli_arena arena = geli_arena_start(&context);
    gel_vec3 *points = geli_arena_alloc(&arena, mesh->particle_count, sizeof *points);
    gel_vec3 origin = vec((float)mesh->origin[0], (float)mesh->origin[1], (float)mesh->origin[2]);
    for (uint32_t i = 0; i < mesh->particle_count; i++)
        points[i] = vec_scale(vec_add_scaled(origin, mesh->positions[i], (float)mesh->unit), 1.0f / (float)DETAIL);
    geli_shape shape = {.key = {.detail = DETAIL, .glue = GEL_AUTO}, .mesh = mesh, .extent = vec_all(1)};
    geli_builder builder = {&shape, &arena, &arena, mesh, points, .severed = NULL};
    geli_triangle_soup soup = {points, mesh->particle_count, mesh->triangle_particles, mesh->triangle_count, NULL};
    geli_surfaces surfaces = {.soup = soup, .refined = soup};
    geli_voxels voxels;
    geli_subcells subcells = {0};
    assert_true(geli_voxelise(&builder, &soup, DETAIL, &voxels) &&
                geli_group_parts(&builder, &soup, &surfaces.pieces) &&
                geli_make_subcells(&builder, &surfaces, &voxels, &subcells));
    measured found = {add_up(&subcells, false), add_up(&subcells, true), subcells.count};
    geli_arena_clear(&arena);
    gel_mesh_release(mesh);
    return found;
}

static void check_brick(gel_vec3 sides)
{
    const float angles[][3] = {{0, 0, 0}, {0.7f, 0, 0}, {0, 0, (float)PI / 4}, {0.02f, 0.03f, 0}, {0.8f, 0.6f, 0.3f}};
    uint32_t seed = 1;
    for (uint32_t i = 0; i < 15; i++) {
        gel_matrix axes = turned(angles[i % 5][0], angles[i % 5][1], angles[i % 5][2]);
        gel_vec3 centre = i < 5 ? vec_all(0) : vec(scene_random(&seed), scene_random(&seed), scene_random(&seed));
        mesh_builder parts = {0};
        add_turned_brick(&parts, centre, sides, axes);
        measured found = measure(&parts);
        assert_near(found.solid.amount / (sides.x * sides.y * sides.z), 1, 0.02);
        assert_near(found.surface.amount / (2 * (sides.x * sides.y + sides.y * sides.z + sides.z * sides.x)), 1, 0.02);
        assert_near(vec_distance(found.solid.centroid, centre), 0, 0.05);
        assert_near(vec_distance(found.surface.centroid, centre), 0, 0.05);
        const gel_vec3 along[3] = {axes.x, axes.y, axes.z};
        for (uint32_t k = 0; k < 3; k++) {
            double variance = vec_dot(along[k], symmetric_apply(found.solid.covariance, along[k]));
            assert_near(variance * 12 / (vec_axis(sides, k) * vec_axis(sides, k)), 1, 0.025);
        }
    }
}

TEST(plates_have_their_moments_at_any_angle)
{
    check_brick(vec(10, 0.1f, 8));
    check_brick(vec(10, 0.3f, 8));
}

TEST(rods_have_their_moments_at_any_angle)
{
    check_brick(vec(12, 0.3f, 0.3f));
    check_brick(vec(12, 0.7f, 0.7f));
}

TEST(blocks_have_their_moments_at_any_angle)
{
    check_brick(vec(8, 6, 4));
}

TEST(overlaps_count_once_and_buried_faces_not_at_all)
{
    for (uint32_t overlap = 0; overlap < 2; overlap++) {
        mesh_builder parts = {0};
        add_brick(&parts, vec(-1.8f, 0.3f, 0.1f), vec(4, 5, 5));
        add_brick(&parts, vec(2.2f - (float)overlap, 0.3f, 0.1f), vec(4, 3, 3));
        measured found = measure(&parts);
        assert_near(found.solid.amount, 100 + 9 * (4 - overlap), 1);
        assert_near(found.surface.amount, 130 + 12 * (4 - overlap), 1.5);
    }
}

TEST(a_box_with_no_lid_is_full)
{
    mesh_builder parts = {0};
    add_brick(&parts, vec(0.3f, 0.2f, 0), vec(7, 7, 7));
    parts.face_count--;
    measured found = measure(&parts);
    assert_near(found.solid.amount / 343, 1, 0.02);
    assert_near(found.surface.amount / (5 * 49), 1, 0.02);
}

TEST(a_sheet_has_area_and_no_volume)
{
    mesh_builder parts = {0};
    mesh_builder_face(&parts, (gel_vec3[]){{-3, -4, -5}, {3, 4, -5}, {3, 4, 5}, {-3, -4, 5}}, 4);
    measured found = measure(&parts);
    assert_true(found.solid.amount == 0);
    assert_near(found.surface.amount, 100, 1);
}

TEST(no_subcell_is_only_margin)
{
    mesh_builder parts = {0};
    add_brick(&parts, vec_all(0), vec(4, 6, 2));
    assert_int_equal(measure(&parts).subcell_count, 4 * 6 * 2);
}

/* ---- Parts ---- */

static void turn_inside_out(mesh_builder *parts, uint32_t first_vertex)
{
    for (gel_vec3 *quad = parts->vertices + first_vertex; quad < parts->vertices + parts->vertex_count; quad += 4) {
        gel_vec3 second = quad[1];
        quad[1] = quad[3];
        quad[3] = second;
    }
}

/* A negative radius makes it face inward. */
static void add_ball(mesh_builder *parts, gel_vec3 centre, float radius)
{
    uint32_t first = parts->vertex_count;
    mesh_builder_box(parts, vec_all(-6), (uint32_t[]){12, 12, 12}, 1);
    for (gel_vec3 *at = parts->vertices + first; at < parts->vertices + parts->vertex_count; at++)
        *at = vec_add_scaled(centre, vec_unit(*at), fabsf(radius));
    if (radius < 0)
        turn_inside_out(parts, first);
}

/* An upright ring, facing z or else x. */
static void add_ring(mesh_builder *parts, gel_vec3 centre, float radius, float stock_radius, bool faces_x)
{
    for (uint32_t quad = 0; quad < 32 * 12; quad++) {
        gel_vec3 points[4];
        for (uint32_t k = 0; k < 4; k++) {
            float u = (float)((quad % 32 + (k == 1 || k == 2)) % 32) * (float)PI / 16;
            float v = (float)((quad / 32 + k / 2) % 12) * (float)PI / 6;
            float reach = radius + stock_radius * cosf(v), side = stock_radius * sinf(v);
            points[k] = vec_add(centre, faces_x ? vec(-side, reach * sinf(u), reach * cosf(u))
                                                : vec(reach * cosf(u), reach * sinf(u), side));
        }
        mesh_builder_face(parts, points, 4);
    }
}

/* Shrinks each quad about its centre, so that none is welded to the next. */
static void crack_faces(mesh_builder *parts, float fraction)
{
    for (gel_vec3 *quad = parts->vertices; quad < parts->vertices + parts->vertex_count; quad += 4) {
        gel_vec3 centre = vec_mix(quad[0], quad[2], 0.5f);
        for (uint32_t k = 0; k < 4; k++)
            quad[k] = vec_mix(quad[k], centre, fraction);
    }
}

static geli_shape *make_solid(const gel_mesh *mesh, int32_t glue, int32_t detail)
{
    gel_context context = gel_default_context();
    geli_shape_def def = {.key = {.source = mesh, .detail = detail, .glue = glue, .structure = STRUCTURE_SOLID}};
    geli_shape *shape = NULL;
    MUST(geli_shape_create(&context, &def, &shape, &error));
    return shape;
}

/* Also checks that no edge of the skin, and no rider, reaches from one component to another. */
static uint32_t count_components(const gel_mesh *mesh, int32_t glue, int32_t detail)
{
    geli_shape *shape = make_solid(mesh, glue, detail);
    const geli_components *components = &shape->core.components;
    uint32_t *of_slot = calloc(shape->slot_count, sizeof *of_slot), count = components->count ? components->count : 1;
    for (uint32_t i = 0; i < components->count; i++)
        for (uint32_t k = components->start[i]; k < components->start[i + 1]; k++)
            of_slot[components->slots[k]] = i;
    for (size_t i = 0; i < shape->edge_count; i++)
        assert_int_equal(of_slot[shape->edges[2 * i]], of_slot[shape->edges[2 * i + 1]]);
    for (size_t i = 0; i < mesh->edge_count; i++)
        assert_int_equal(of_slot[shape->slots[mesh->edges[2 * i]]], of_slot[shape->slots[mesh->edges[2 * i + 1]]]);
    free(of_slot);
    geli_shape_release(shape);
    return count;
}

/* The counts with `glue` auto and off. With it on there is one, and none depends on the detail. */
#define assert_pieces(parts, with_auto, with_off)                                                                      \
    do {                                                                                                               \
        const gel_mesh *mesh = mesh_builder_finish(parts);                                                             \
        for (int32_t detail = 3; detail < 30; detail += 11) {                                                          \
            assert_int_equal(count_components(mesh, GEL_AUTO, detail), with_auto);                                     \
            assert_int_equal(count_components(mesh, 0, detail), with_off);                                             \
            assert_int_equal(count_components(mesh, 1, detail), 1);                                                    \
        }                                                                                                              \
        gel_mesh_release(mesh);                                                                                        \
    } while (0)

TEST(tightly_kerned_letters_are_apart_and_keep_their_dots)
{
    mesh_builder parts = {0};
    for (uint32_t i = 0; i < 8; i++) {
        add_brick(&parts, vec(2.05f * (float)i, 0, 0), vec(2, i % 2 ? 7 : 5, 1));
        if (i % 4 == 0)
            add_brick(&parts, vec(2.05f * (float)i, 3.7f, 0), vec_all(1));
    }
    assert_pieces(&parts, 8, 10);
}

TEST(parts_that_touch_or_cross_are_one_piece)
{
    mesh_builder parts = {0};
    add_brick(&parts, vec(0, 0, 0), vec(4, 4, 4));
    add_brick(&parts, vec(0.3f, 3.5f, 0.2f), vec(3, 3, 3)); /* face to face */
    add_brick(&parts, vec(0.1f, 4, 0), vec(9, 1, 1));       /* right through, with no vertex near */
    add_ball(&parts, vec(0, 0, 4.001f), 2);                 /* at one point */
    add_turned_brick(&parts, vec(-3.414f, 0, 0), vec(2, 2, 2), turned((float)PI / 4, 0, 0)); /* along an edge */
    assert_pieces(&parts, 1, 5);
}

TEST(the_links_of_a_chain_are_free_even_beside_a_large_part)
{
    mesh_builder parts = {0};
    for (uint32_t i = 0; i < 5; i++)
        add_ring(&parts, vec(0, -0.14f * (float)i, 0), 0.1f, 0.025f, i % 2);
    add_brick(&parts, vec(1.15f, 0, 0), vec_all(2));
    assert_pieces(&parts, 6, 6);
}

TEST(details_stay_on_across_a_gap)
{
    mesh_builder parts = {0};
    add_ball(&parts, vec_all(0), 1);
    add_ball(&parts, vec(0, 0, 1.3f), 0.1f);                       /* an eye */
    add_ball(&parts, vec(0, 0, 1.45f), 0.01f);                     /* its pupil */
    add_brick(&parts, vec(1.5f, 0, 0), vec(0.8f, 0.005f, 0.005f)); /* a whisker */
    mesh_builder_face(&parts, (gel_vec3[]){{-0.4f, 1.04f, -0.4f}, {0, 1.04f, 0.5f}, {0.4f, 1.04f, -0.4f}}, 3);
    add_ball(&parts, vec(-1.6f, 0, 0), 0.5f); /* too large */
    add_ball(&parts, vec(0, -2, 0), 0.1f);    /* too far */
    assert_pieces(&parts, 3, 7);
}

TEST(cracked_faces_make_whole_solids)
{
    for (uint32_t wide = 0; wide < 2; wide++) {
        mesh_builder parts = {0};
        add_ball(&parts, vec_all(0), 1);
        add_ball(&parts, vec(2.1f, 0, 0), 1);
        crack_faces(&parts, wide ? 0.1f : 0.001f);
        assert_pieces(&parts, 2, 2);
    }
}

TEST(a_part_inside_another_is_solid_with_it)
{
    mesh_builder parts = {0};
    add_ball(&parts, vec_all(0), 7);
    add_ball(&parts, vec_all(0), 4);
    assert_pieces(&parts, 1, 1);
    add_ball(&parts, vec_all(0), 7);
    add_ball(&parts, vec_all(0), 4);
    assert_near(measure(&parts).solid.amount / (4 * PI / 3 * 343), 0.99, 0.01);
}

TEST(thousands_of_parts_are_each_their_own)
{
    mesh_builder parts = {0};
    for (uint32_t i = 0; i < 13 * 13 * 13; i++) {
        const uint32_t at[3] = {i % 13, i / 13 % 13, i / 169};
        add_brick(&parts, vec((float)at[0], (float)at[1], (float)at[2]), vec_all(0.9f));
    }
    const gel_mesh *mesh = mesh_builder_finish(&parts);
    assert_int_equal(count_components(mesh, GEL_AUTO, GEL_AUTO), 13 * 13 * 13);
    assert_int_equal(count_components(mesh, 1, GEL_AUTO), 1);
    gel_mesh_release(mesh);
}

/* The shape's error once it has lain on the floor with gravity along its gap. */
static double sag_when_dropped(mesh_builder *parts, int32_t glue)
{
    gel_body_def def = scene_material(GEL_MATERIAL_RUBBER);
    def.glue = glue;
    scene dropped = scene_start(NULL, NULL, mesh_builder_finish(parts), &def);
    scene_step(dropped, 60);
    double error = scene_shape_error(dropped);
    gel_world_destroy(dropped.world);
    return error;
}

TEST(glue_holds_a_part_up_across_a_wide_gap)
{
    for (int32_t glue = 0; glue < 2; glue++) {
        mesh_builder parts = {0};
        add_brick(&parts, vec_all(0), vec(4, 2, 4));
        add_brick(&parts, vec(1, 6, 0), vec(3, 2, 3));
        assert_between(sag_when_dropped(&parts, glue), glue ? 0 : 0.2, glue ? 0.03 : 2);
    }
}

/* The skin's volume over the mesh's. */
static double skin_girth(mesh_builder *parts)
{
    const gel_mesh *mesh = mesh_builder_finish(parts);
    geli_shape *shape = make_solid(mesh, GEL_AUTO, DETAIL);
    double girth = shape->skin.volume / shape->drawn.volume;
    geli_shape_release(shape);
    gel_mesh_release(mesh);
    return girth;
}

TEST(thin_and_small_parts_keep_their_girth)
{
    mesh_builder parts = {0};
    for (uint32_t thin = 0; thin < 2; thin++) {
        add_ring(&parts, vec_all(0), 7.5f, thin ? 0.15f : 0.5f, false);
        assert_between(skin_girth(&parts), 0.75, 1.05);
    }
    add_turned_brick(&parts, vec_all(0), vec(15, 0.1f, 3), turned(0.3f, 0.4f, 0.5f));
    assert_between(skin_girth(&parts), 0.9, 1.05);
    for (uint32_t small = 0; small < 2; small++) {
        add_ball(&parts, vec_all(0), small ? 0.2f : 0.9f);
        add_ball(&parts, vec(15, 3, 1), small ? 0.2f : 0.9f);
        assert_between(skin_girth(&parts), 0.72, 1.05);
    }
}

/* Faces, slivers, segments and bricks of all sizes, often on the cells' own sides. */
TEST(any_heap_of_parts_makes_a_solid)
{
    uint32_t seed = 7;
    for (uint32_t trial = 0; trial < 60; trial++) {
        mesh_builder parts = {0};
        for (uint32_t i = 0; i < 2 + trial % 9; i++) {
            float size = powf(0.4f, floorf(6 * scene_random(&seed))), snap = trial % 2 ? 4 : 1e5f, values[9];
            for (uint32_t k = 0; k < 9; k++)
                values[k] = roundf(scene_random(&seed) * snap) / snap;
            gel_vec3 at = vec(values[0], values[1], values[2]), sides = vec_scale(vec(values[3], values[4], 1), size);
            const gel_vec3 points[3] = {at, vec_add(at, sides), vec(values[6], values[7], values[8])};
            if (i % 3 == 0)
                add_brick(&parts, at, vec_add(sides, vec_all(1e-3f)));
            else
                mesh_builder_face(&parts, points, 1 + i % 3);
        }
        const gel_mesh *mesh = mesh_builder_finish(&parts);
        int32_t detail = 1 + (int32_t)trial % 12;
        uint32_t pieces = count_components(mesh, GEL_AUTO, detail);
        assert_between(count_components(mesh, 0, detail), pieces, mesh->part_count);
        assert_int_equal(count_components(mesh, GEL_AUTO, detail + 1), pieces);
        assert_int_equal(count_components(mesh, 1, detail), 1);
        gel_mesh_release(mesh);
    }
}

TEST(running_out_of_memory_leaks_nothing)
{
    mesh_builder parts = {0};
    add_brick(&parts, vec_all(0), vec_all(4));
    add_brick(&parts, vec(0, 3, 0), vec_all(0.3f));
    add_brick(&parts, vec(7, 0, 0), vec(4, 0.3f, 4));
    geli_shape_def def = {
        .key = {.source = mesh_builder_finish(&parts), .detail = 12, .glue = GEL_AUTO, .structure = STRUCTURE_SOLID}};
    for (long allowed = 0, built = 0; !built; allowed++) {
        failing_allocator allocator = {.allowed = allowed};
        gel_context context = failing_context(&allocator);
        geli_shape *shape = NULL;
        built = geli_shape_create(&context, &def, &shape, NULL) == GEL_OK;
        assert_int_equal(built, allocator.allowed >= 0);
        geli_shape_release(shape);
        assert_int_equal(allocator.live, 0);
    }
    gel_mesh_release(def.key.source);
}

/* ---- Hollows ---- */

TEST(cavities_are_empty)
{
    const float walls[] = {3, 0.5f, 0.1f};
    for (uint32_t i = 0; i < 3; i++) {
        mesh_builder parts = {0};
        add_ball(&parts, vec_all(0.2f), 7);
        add_ball(&parts, vec_all(0.2f), walls[i] - 7);
        measured found = measure(&parts);
        double inner = 7 - walls[i], cubes = 343 - pow(inner, 3);
        assert_near(found.solid.amount / (4 * PI / 3 * cubes), 0.99, 0.02);
        assert_near(found.solid.covariance.yy / ((pow(7, 5) - pow(inner, 5)) / 5 / cubes), 0.99, 0.02);
        assert_near(found.surface.amount / (4 * PI * (49 + inner * inner)), 0.99, 0.02);
        assert_between(found.subcell_count, 0, i == 0 ? 2000 : 1400);

        add_ball(&parts, vec_all(0), 7);
        add_ball(&parts, vec_all(0), walls[i] - 7);
        assert_near(skin_girth(&parts), 1, i < 2 ? 0.05 : 0.15);
    }
}

TEST(cavities_belong_to_their_solid_and_what_they_hold_is_loose)
{
    mesh_builder parts = {0};
    add_brick(&parts, vec_all(0), vec(14, 8, 8));
    add_ball(&parts, vec(-3.5f, 0, 0), -3);
    add_ball(&parts, vec(3.5f, 0, 0), -3);
    add_ball(&parts, vec(-3.5f, 0, 0), 2.5f);
    add_ball(&parts, vec(-3.5f, 0, 0), -1.5f);
    add_ball(&parts, vec(3.5f, -1.5f, 0), 0.5f);
    assert_pieces(&parts, 3, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plates_have_their_moments_at_any_angle),
        cmocka_unit_test(rods_have_their_moments_at_any_angle),
        cmocka_unit_test(blocks_have_their_moments_at_any_angle),
        cmocka_unit_test(overlaps_count_once_and_buried_faces_not_at_all),
        cmocka_unit_test(a_box_with_no_lid_is_full),
        cmocka_unit_test(a_sheet_has_area_and_no_volume),
        cmocka_unit_test(no_subcell_is_only_margin),
        cmocka_unit_test(tightly_kerned_letters_are_apart_and_keep_their_dots),
        cmocka_unit_test(parts_that_touch_or_cross_are_one_piece),
        cmocka_unit_test(the_links_of_a_chain_are_free_even_beside_a_large_part),
        cmocka_unit_test(details_stay_on_across_a_gap),
        cmocka_unit_test(cracked_faces_make_whole_solids),
        cmocka_unit_test(a_part_inside_another_is_solid_with_it),
        cmocka_unit_test(thousands_of_parts_are_each_their_own),
        cmocka_unit_test(glue_holds_a_part_up_across_a_wide_gap),
        cmocka_unit_test(thin_and_small_parts_keep_their_girth),
        cmocka_unit_test(any_heap_of_parts_makes_a_solid),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
        cmocka_unit_test(cavities_are_empty),
        cmocka_unit_test(cavities_belong_to_their_solid_and_what_they_hold_is_loose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
