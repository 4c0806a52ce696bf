/* Light particles against closed forms, ray casts, and the stress inside a solid. */
#include <math.h>
#include <stdlib.h>

#include "base/vector.h"
#include "tests/support/lib_scenes.h"
#include "tests/support/testing.h"

#define PI 3.14159265358979

static gel_index_sample luneburg(const void *data, gel_vec3 point)
{
    (void)data;
    return (gel_index_sample){vec_scale(point, -1), 2 - vec_dot(point, point)};
}

/* Maxwell's: n = 2 / (1 + r²). */
static gel_index_sample fish_eye(const void *data, gel_vec3 point)
{
    (void)data;
    float index = 2 / (1 + vec_dot(point, point));
    return (gel_index_sample){vec_scale(point, -index * index * index), index * index};
}

/* n² = 2.25 - y². */
static gel_index_sample rod(const void *data, gel_vec3 point)
{
    (void)data;
    return (gel_index_sample){vec(0, -point.y, 0), 2.25f - point.y * point.y};
}

/* n = 1.5 - y / 2. */
static gel_index_sample mirage(const void *data, gel_vec3 point)
{
    (void)data;
    float index = 1.5f - point.y / 2;
    return (gel_index_sample){vec(0, -index / 2, 0), index * index};
}

/* The x at which a ray first comes down through y = 0. A parabola is fitted within the step, to keep the order. */
static double landing(gel_index_fn *index, gel_vec3 start, gel_vec3 direction, float step)
{
    gel_medium medium = {index, NULL};
    gel_light_particle particle = gel_launch_light(&medium, start, vec_unit(direction)), before;
    do {
        before = particle;
        gel_step_light(&medium, &particle, 1, step);
    } while (particle.position.y > 0);
    double time = 0;
    for (int i = 0; i < 8; i++)
        time = -before.position.y / (before.velocity.y + before.acceleration.y * time / 2);
    return before.position.x + time * (before.velocity.x + before.acceleration.x * time / 2);
}

static void check_second_order(gel_index_fn *index, gel_vec3 start, gel_vec3 direction, double exact, double tolerance)
{
    double coarse = landing(index, start, direction, 0.08f) - exact,
           fine = landing(index, start, direction, 0.04f) - exact;
    assert_near(log2(coarse / fine), 2, 0.25);
    assert_near(landing(index, start, direction, 0.01f), exact, tolerance);
}

TEST(a_luneburg_lens_focuses_on_its_far_pole)
{
    check_second_order(luneburg, vec(-0.8f, 0.6f, 0), vec(1, 0, 0), 1, 5e-5);
}

TEST(a_fish_eye_images_a_point_at_its_inverse)
{
    check_second_order(fish_eye, vec(-0.5f, 0, 0), vec(0.3f, 1, 0), 2, 4e-3);
}

TEST(a_parabolic_rod_has_its_period)
{
    check_second_order(rod, vec_all(0), vec(0.8f, 0.6f, 0), PI * 1.5 * 0.8, 1e-4);
}

TEST(a_mirage_has_its_range)
{
    check_second_order(mirage, vec_all(0), vec(0.8f, 0.6f, 0), 4 * 1.2 * acosh(1.25), 5e-5);
}

TEST(a_grid_is_trilinear_and_ends_in_a_vacuum)
{
    gel_index_sample nodes[12];
    for (int i = 0; i < 12; i++) {
        const int x = i % 3, y = i / 3 % 2, z = i / 6;
        nodes[i] = (gel_index_sample){vec((float)x, (float)y, (float)z), (float)x + 0.5f};
    }
    gel_index_grid grid = {vec(1, 1, 1), 0.5f, {3, 2, 2}, nodes};
    gel_index_sample within = gel_sample_index_grid(&grid, vec(1.75f, 1.125f, 1.5f));
    assert_near(vec_distance(within.acceleration, vec(1.5f, 0.25f, 1)), 0, 1e-6);
    assert_near(within.square, 2, 1e-6);
    assert_near(gel_sample_index_grid(&grid, vec(9, 9, -9)).square, 2.5, 1e-6);
    gel_index_sample vacuum = gel_sample_index_grid(&grid, vec(1.1f, 1.2f, 1.2f));
    assert_true(vacuum.square == 1 && vec_is_zero(vacuum.acceleration));
}

static gel_interface crossing(double angle, float from, float to)
{
    return gel_cross_interface(vec((float)sin(angle), -(float)cos(angle), 0), vec(0, from < to ? 1 : -1, 0), from, to);
}

TEST(a_surface_obeys_snell_and_fresnel)
{
    assert_near(crossing(0, 1, 1.5f).reflectance, 0.04, 1e-7);
    gel_interface brewster = crossing(atan(1.5), 1, 1.5f);
    assert_near(vec_dot(brewster.reflected, brewster.refracted), 0, 1e-6);
    assert_near(brewster.reflectance, pow(1.25 / 3.25, 2) / 2, 1e-6);
    gel_interface in = crossing(0.7, 1, 1.35f), out = crossing(asin(sin(0.7) / 1.35), 1.35f, 1);
    assert_near(in.refracted.x, sin(0.7) / 1.35, 1e-6);
    assert_near(out.refracted.x, sin(0.7), 1e-6);
    assert_near(out.reflectance, in.reflectance, 1e-6);
    assert_between(crossing(asin(1 / 1.35) - 0.01, 1.35f, 1).reflectance, 0.2, 0.9);
    gel_interface trapped = crossing(asin(1 / 1.35) + 0.01, 1.35f, 1);
    assert_true(trapped.reflectance == 1 && vec_is_zero(trapped.refracted));
}

/* Rays aimed at the vertices and the edges' middles are the ones that could slip through. */
TEST(no_ray_slips_out_of_a_closed_surface)
{
    const gel_mesh *mesh = mesh_ball(6, 0.3f);
    gel_surface_def def = gel_default_surface_def();
    def.particle_count = mesh->particle_count;
    def.rest = mesh->positions;
    def.triangles = mesh->triangle_particles;
    def.triangle_count = mesh->triangle_count;
    void *memory = malloc(gel_surface_size(&def));
    const gel_surface *surface = gel_surface_build(memory, &def);
    gel_vec3 origin = vec_add(box_centre(gel_surface_bounds(surface)), vec(0.1f, 0, -0.05f));
    for (size_t i = 0; i < 2 * (size_t)mesh->edge_count; i++) {
        const uint32_t *ends = &mesh->edges[i / 2 * 2];
        gel_vec3 goal = vec_mix(mesh->positions[ends[0]], mesh->positions[ends[1]], i % 2 ? 0.5f : 0);
        gel_vec3 direction = vec_unit(vec_sub(goal, origin));
        gel_surface_hit hit;
        assert_true(gel_surface_cast(surface, origin, direction, 9, &hit));
        assert_near(hit.distance, vec_distance(goal, origin), 1e-5);
        gel_vec3 met = vec_scale(mesh->positions[hit.corners[0]], 1 - hit.u - hit.v);
        met = vec_add_scaled(vec_add_scaled(met, mesh->positions[hit.corners[1]], hit.u),
                             mesh->positions[hit.corners[2]], hit.v);
        assert_near(vec_distance(met, goal), 0, 1e-5);
        assert_false(gel_surface_cast(surface, origin, direction, 0.99f * hit.distance, &hit));
    }
    free(memory);
    gel_mesh_release(mesh);
}

/* The mean vertical stress over a standing body is minus its weight times its mean height, over its volume. */
TEST(a_standing_column_bears_its_own_weight)
{
    gel_body_def def = scene_material(GEL_MATERIAL_JELLY);
    def.young = 4e5f;
    def.poisson = 0.3f;
    def.density = 1000;
    def.detail = 6;
    def.viscosity = 30;
    def.base.y = 0;
    scene column = scene_start(NULL, NULL, mesh_box(3, 6, 3, 1.0f / 6), &def);
    uint32_t count = gel_body_material_points(column.world, column.body, NULL, 0);
    gel_material_point *points = calloc(count + 1, sizeof *points);
    for (int settled = 0; settled < 2; settled++) {
        assert_int_equal(gel_body_material_points(column.world, column.body, points, count), count);
        double volume = 0, vertical = 0, level = 0, at_rest = 0;
        for (const gel_material_point *point = points; point < points + count; point++) {
            volume += point->volume;
            at_rest += point->volume / point->volume_ratio;
            vertical += point->volume * point->stress.yy;
            level += point->volume * point->stress.xx;
            assert_near(point->rest.y + 0.5, point->position.y, 0.03);
        }
        assert_near(at_rest, 0.25, 0.005);
        assert_near(vertical / volume, settled ? -4905 : 0, settled ? 500 : 20);
        assert_near(level / volume, 0, settled ? 700 : 20);
        assert_near(volume / at_rest - 1, settled ? -4905 * 0.4 / 4e5 : 0, 0.0015);
        scene_step(column, settled ? 0 : 60);
    }
    assert_int_equal(gel_body_material_points(column.world, 0, points, count), 0);
    free(points);
    gel_world_destroy(column.world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_luneburg_lens_focuses_on_its_far_pole),
        cmocka_unit_test(a_fish_eye_images_a_point_at_its_inverse),
        cmocka_unit_test(a_parabolic_rod_has_its_period),
        cmocka_unit_test(a_mirage_has_its_range),
        cmocka_unit_test(a_grid_is_trilinear_and_ends_in_a_vacuum),
        cmocka_unit_test(a_surface_obeys_snell_and_fresnel),
        cmocka_unit_test(no_ray_slips_out_of_a_closed_surface),
        cmocka_unit_test(a_standing_column_bears_its_own_weight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
