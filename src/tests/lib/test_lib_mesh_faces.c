/* Welding, repair, winding, triangles, smoothing and groups. */
#include "tests/support/mesh_fixture.h"

#include "mesh/process/monotone.h"

static void repairs_are_counted(void **state)
{
    (void)state;
    const gel_mesh *mesh = loaded(EVERYTHING);
    uint32_t counts[] = {mesh->welded_vertex_count, mesh->unused_vertex_count, mesh->collapsed_face_count,
                         mesh->repeated_face_count, mesh->flipped_face_count,  mesh->open_edge_count,
                         mesh->part_count};
    assert_memory_equal(counts, ((uint32_t[]){1, 1, 1, 1, 1, 5, 3}), sizeof counts);
    assert_int_equal(gel_mesh_find_particle(mesh, 7), 0);
    assert_int_equal(gel_mesh_find_particle(mesh, 8), 5);
    assert_int_equal(gel_mesh_find_particle(mesh, 6), GEL_NONE);
    assert_int_equal(gel_mesh_find_particle(mesh, 0), GEL_NONE);
    assert_memory_equal(mesh->face_finish, ((uint32_t[]){0, 1, 1, 1, 1, GEL_NONE}), 24);
    gel_mesh_release(mesh);
}

static void particles_follow_the_first_used_line(void **state)
{
    (void)state;
    const gel_mesh *mesh = parsed("v 0 1 0\nv 5 5 5\n" TRIANGLE_POINTS "f 3 4 5\nf 2 2 3\n");
    assert_memory_equal(mesh->vertex_number, ((uint32_t[]){3, 4, 5}), 12);
    assert_memory_equal(mesh->vertex_particle, ((uint32_t[]){0, 1, 2}), 12);
    assert_near(mesh->high[2], 0, 0);
    gel_mesh_release(mesh);
}

static void faces_with_the_same_corners_in_another_order_stay(void **state)
{
    (void)state;
    const gel_mesh *mesh = parsed(CUBE_POINTS "f 1 2 7 4\nf 1 7 2 4\nf 7 2 1 4\nf 1 2 1 2\n");
    assert_true(mesh->face_count == 2 && mesh->repeated_face_count == 1 && mesh->collapsed_face_count == 1);
    gel_mesh_release(mesh);
}

/* Three cubes, two of them touching at a corner, with faces turned at random. UVs must turn with their corners. */
static void winding_is_made_outward_in_each_part(void **state)
{
    (void)state;
    static const int faces[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {3, 2, 6, 7}, {0, 4, 6, 2}, {1, 3, 7, 5}};
    for (uint64_t round = 0, seed = 4; round < 50; round++) {
        memory_file text;
        FILE *file = open_memory_file(&text);
        uint32_t turned = 0;
        for (int cube = 0; cube < 3; cube++) {
            for (int v = 0, at = cube * cube; v < 8; v++)
                fprintf(file, "v %d %d %d\nvt 0 0\n", at + v % 2, at + v / 2 % 2, at + v / 4);
            double fraction = floor(3 * next_random(&seed)) / 2;
            for (int f = 0; f < 6; f++) {
                bool turn = next_random(&seed) < fraction;
                turned += turn;
                fputs("f", file);
                for (int i = 0; i < 4; i++)
                    fprintf(file, " %d/%d", faces[f][turn ? 3 - i : i] - 8, faces[f][turn ? 3 - i : i] - 8);
                fputs("\n", file);
            }
        }
        const gel_mesh *mesh = parsed_memory_file(&text);
        assert_near(mesh->volume, 3, 1e-6);
        assert_int_equal(mesh->flipped_face_count, turned);
        assert_memory_equal(mesh->corner_uv, mesh->corner_vertex, 72 * sizeof(uint32_t));
        gel_mesh_release(mesh);
    }
}

static void open_surfaces_turn_only_if_they_have_an_inside(void **state)
{
    (void)state;
    const gel_mesh *box = parsed(CUBE_POINTS "f 2 3 4 1\nf 5 6 2 1\nf 7 8 4 3\nf 4 8 5 1\nf 6 7 3 2\n");
    assert_int_equal(box->flipped_face_count, 5);
    const gel_mesh *strip = parsed(TRIANGLE_POINTS "v 1 1 0\nv 0 2 0\nf 1 3 2\nf 2 4 3\nf 3 4 5\n");
    assert_true(strip->flat && strip->flipped_face_count == 1 && strip->corner_vertex[1] == 1);
    gel_mesh_release(box);
    gel_mesh_release(strip);
}

/* A pyramid without a base, 2 wide and wound inward. */
static void a_shallow_dome_has_an_inside_but_a_slight_bump_has_none(void **state)
{
    (void)state;
#define PYRAMID(height)                                                                                                \
    "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nv 0 0 " #height "\nf 2 1 5\nf 3 2 5\nf 4 3 5\nf 1 4 5\n"
    const gel_mesh *dome = parsed(PYRAMID(0.06)), *bump = parsed(PYRAMID(0.03));
    assert_int_equal(dome->flipped_face_count, 4);
    assert_int_equal(bump->flipped_face_count, 0);
    gel_mesh_release(dome);
    gel_mesh_release(bump);
}

static void flatness_has_its_tolerance_at_any_tilt(void **state)
{
    (void)state;
    const gel_mesh *near =
        parsed("v 0 0 0\nv 1 0 1\nv 1 1 1\nv 0 1 0\nv .5 .5 .502\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n");
    const gel_mesh *far =
        parsed("v 0 0 0\nv 1 0 1\nv 1 1 1\nv 0 1 0\nv .5 .5 .504\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n");
    assert_true(near->flat && !far->flat);
    gel_mesh_release(near);
    gel_mesh_release(far);
}

typedef void polygon_fn(uint32_t i, uint32_t count, uint64_t *seed, double *x, double *y);

static void on_circle(double turns, double radius, double *x, double *y)
{
    *x = radius * cos(2 * M_PI * turns);
    *y = radius * sin(2 * M_PI * turns);
}

static void disc(uint32_t i, uint32_t count, uint64_t *seed, double *x, double *y)
{
    (void)seed;
    on_circle((double)i / count, 1, x, y);
}

static void star(uint32_t i, uint32_t count, uint64_t *seed, double *x, double *y)
{
    on_circle((double)i / count, 0.2 + next_random(seed), x, y);
}

static void spiral(uint32_t i, uint32_t count, uint64_t *seed, double *x, double *y)
{
    (void)seed;
    double turns = (i < count / 2 ? i : count - 1 - i) / sqrt(count) / 4;
    on_circle(turns, turns + (i < count / 2 ? 1.5 : 1), x, y);
}

/* Teeth of random whole heights on a straight back, so that many corners are in line. */
static void comb(uint32_t i, uint32_t count, uint64_t *seed, double *x, double *y)
{
    uint32_t half = count / 2;
    *x = i < half ? i : count - 1 - i;
    *y = i < half ? 0 : 1 + floor(next_random(seed) * 4) * (i % 2 ? 1000 : 1);
}

/* A strip with a row of square holes, each reached by a slit from the lower side. */
static void keyholes(uint32_t i, uint32_t count, uint64_t *seed, double *x, double *y)
{
    (void)seed;
    static const double hole[8][2] = {{0, 0}, {1, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}, {1, 0}};
    uint32_t holes = count / 8 - 1, along = i / 8;
    static const double rest[8][2] = {{1, 0}, {1, 1}, {1, 2}, {1, 3}, {0.5, 3}, {0, 3}, {0, 2}, {0, 1}};
    *x = along < holes ? 3.0 * along + hole[i % 8][0] : 3.0 * holes * rest[i % 8][0];
    *y = along < holes ? hole[i % 8][1] : rest[i % 8][1];
}

/* The triangles' unsigned areas add up to the polygon's only if none overlaps another or lies outside. */
static void check_polygon(polygon_fn *polygon, uint32_t count, uint32_t pose)
{
    gel_vec3 *points = calloc(count, sizeof *points);
    uint32_t *corners = calloc(count, sizeof *corners);
    DEMAND(points && corners, "out of memory");
    uint64_t seed = pose;
    for (uint32_t i = 0; i < count; i++) {
        double x = 0, y = 0;
        polygon(i, count, &seed, &x, &y);
        points[i] = (gel_vec3){(float)x, (float)y, 0};
        corners[i] = (pose * 7 + (pose % 2 ? count - i : i)) % count;
    }
    double area = 0;
    for (uint32_t i = 0; i < count; i++)
        area += ((double)points[i].x * points[(i + 1) % count].y - (double)points[i].y * points[(i + 1) % count].x) / 2;
    for (uint32_t i = 0; i < count && pose % 3; i++)
        points[i] = pose % 3 == 1 ? (gel_vec3){points[i].x, 0, points[i].y} : (gel_vec3){0, points[i].x, points[i].y};
    const gel_mesh *mesh = NULL;
    gel_error error;
    gel_status status = gel_mesh_create(NULL, &(gel_polygons){points, count, corners, &count, 1}, &mesh, &error);
    assert_near(checked_mesh(status, mesh, &error)->area, fabs(area), 2e-6 * fabs(area));
    gel_mesh_release(mesh);
    free(points);
    free(corners);
}

static void awkward_polygons_are_covered_exactly(void **state)
{
    (void)state;
    polygon_fn *const polygons[] = {disc, star, spiral, comb, keyholes};
    for (size_t i = 0; i < COUNT_OF(polygons); i++) {
        for (uint32_t pose = 0; pose < 48; pose++)
            check_polygon(polygons[i], 16 + 8 * pose, pose);
        check_polygon(polygons[i], 100000, 0);
    }
    for (uint32_t pose = 0; pose < 300; pose++)
        check_polygon(star, 4 + pose % 5, pose);
}

static void scribble(uint32_t i, uint32_t count, uint64_t *seed, double *x, double *y)
{
    (void)i, (void)count;
    *x = floor(5 * next_random(seed));
    *y = floor(5 * next_random(seed));
}

/* It must succeed on simple polygons, and be right whenever it says so. */
static void check_sweep(geli_job *job, polygon_fn *shape, uint32_t count, uint64_t seed, bool is_simple)
{
    geli_ear_index polygon = geli_ear_index_make(job, count);
    geli_ear_corner *corners = polygon.corners;
    uint32_t *triangles = geli_scratch_zeroed(job, count - 2, 3 * sizeof *triangles);
    for (uint32_t i = 0; i < count; i++) {
        double x = 0, y = 0;
        shape(i, count, &seed, &x, &y);
        corners[i] =
            count % 2 ? (geli_ear_corner){.at = {(float)-y, (float)x}} : (geli_ear_corner){.at = {(float)x, (float)y}};
    }
    polygon.count = count;
    bool is_done = geli_triangulate_monotone(job, &polygon, triangles);
    assert_true(is_done || !is_simple);
    double area = 0, covered = 0;
    for (size_t t = 0; is_done && t < count - 2; t++) {
        const uint32_t *ends = &triangles[3 * t];
        area += geli_orient2d(corners[0].at, corners[t + 1].at, corners[t + 2].at);
        covered += fabs(geli_orient2d(corners[ends[0]].at, corners[ends[1]].at, corners[ends[2]].at));
    }
    assert_near(covered, area, 1e-9 * area);
}

static void check_sweeps(geli_job *job, const void *request)
{
    (void)request;
    for (uint32_t round = 0; round < 200; round++) {
        check_sweep(job, star, 4 + round, round, true);
        check_sweep(job, disc, 3 + round, round, true);
        check_sweep(job, comb, 4 + 2 * round, round, true);
        check_sweep(job, spiral, 200 + 2 * round, round, true);
        check_sweep(job, keyholes, 16 + 8 * round, round, false);
    }
    for (uint32_t round = 0; round < 5000; round++)
        check_sweep(job, scribble, 3 + round % 9, round, false);
}

/* A model reaches the sweep only with a huge polygon, so it is tested by itself too. */
static void the_sweep_covers_a_polygon_or_says_that_it_cannot(void **state)
{
    (void)state;
    assert_int_equal(geli_run_job(NULL, check_sweeps, NULL, NULL, NULL), GEL_OK);
}

static void a_corner_in_line_makes_no_empty_triangle(void **state)
{
    (void)state;
    const gel_mesh *mesh = parsed("v 0 0 0\nv 1 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nv 1 -1 0\nf 1 2 3 4 5\nf 3 2 1 6\n");
    for (size_t t = 0; t < mesh->triangle_count; t++)
        assert_int_not_equal(mesh->triangle_particles[3 * t] + mesh->triangle_particles[3 * t + 1] +
                                 mesh->triangle_particles[3 * t + 2],
                             3);
    gel_mesh_release(mesh);
}

/* Each face has a normal, a group and a material of its own too, and comes twice. */
static void a_vertex_can_be_in_100000_faces(void **state)
{
    (void)state;
    enum {
        FACES = 100000
    };
    memory_file text;
    fputs("v 0 0 1\n", open_memory_file(&text));
    for (int i = 0; i < FACES; i++) {
        double x = 0, y = 0;
        on_circle((double)i / (double)FACES, 1, &x, &y);
        fprintf(text.file, "v %f %f 0\nvn %d %d 9\ng g%d\nusemtl m%d\nf 1//-1 %d %d\nf %d %d 1\n", x, y, i % 97, i % 89,
                i, i, 2 + i, 2 + (i + 1) % FACES, 2 + i, 2 + (i + 1) % FACES);
    }
    const gel_mesh *mesh = parsed_memory_file(&text);
    assert_true(mesh->face_count == FACES && mesh->edge_count == 2 * FACES && mesh->group_count == FACES);
    assert_true(mesh->repeated_face_count == FACES && has_warning(mesh, "further warnings are left out"));
    gel_mesh_release(mesh);
}

/* Of two triangles that share the side from (1,0,0) to (0,1,0), the second through duplicate vertices. */
static bool is_smooth(const char *faces)
{
    char text[256];
    snprintf(text, sizeof text,
             TRIANGLE_POINTS "v 1 0 0\nv 1 1 1\nv 0 1 0\nvn 0 0 1\nvn 0 0.001 2\nvn 0 1 1\n"
                             "vn 0 0.033 1\nvn 0 0.037 1\n%s\n",
             faces);
    const gel_mesh *mesh = parsed(text);
    DEMAND(mesh->corner_smooth, "no smoothing in %s", faces);
    bool smooth = mesh->corner_smooth[1] == mesh->corner_smooth[3];
    gel_mesh_release(mesh);
    return smooth;
}

static void hard_edges_come_from_normals_or_else_groups(void **state)
{
    (void)state;
    assert_true(is_smooth("s off\nf 1//1 2//1 3//1\nf 4//2 5//2 6//2"));
    assert_false(is_smooth("s 1\nf 1//1 2//1 3//1\nf 4//3 5//3 6//3"));
    assert_true(is_smooth("f 1//1 2//1 3//1\nf 4//4 5//4 6//4"));  /* 1.9 degrees */
    assert_false(is_smooth("f 1//1 2//1 3//1\nf 4//5 5//5 6//5")); /* 2.1 degrees */
    assert_true(is_smooth("s on\nf 1 2 3\nf 4 5 6"));
    assert_false(is_smooth("s 1\nf 1 2 3\ns 2\nf 4 5 6"));
    assert_false(is_smooth("s off\nf 1 2 3\nf 4 5 6"));
    const gel_mesh *unstated = parsed(CUBE);
    assert_null(unstated->corner_smooth);
    gel_mesh_release(unstated);
}

static void groups_hold_the_particles_of_their_elements(void **state)
{
    (void)state;
    const gel_mesh *mesh =
        parsed(CUBE_POINTS "o caf\xe9 \x1b table # oak\ng a b\nf 3 2 1\ng unused\ng \"left arm\"\nl 8 7\ng a\np 5\n");
    static const struct {
        const char *name;
        uint32_t count, particles[6];
    } wanted[] = {{"caf\xc3\xa9 ? table", 6, {0, 1, 2, 3, 4, 5}},
                  {"a", 4, {0, 1, 2, 3}},
                  {"b", 3, {0, 1, 2}},
                  {"left arm", 2, {4, 5}}};
    assert_int_equal(mesh->group_count, COUNT_OF(wanted));
    for (size_t g = 0; g < COUNT_OF(wanted); g++) {
        assert_string_equal(mesh->groups[g].name, wanted[g].name);
        assert_int_equal(mesh->groups[g].particle_count, wanted[g].count);
        assert_memory_equal(mesh->groups[g].particles, wanted[g].particles, wanted[g].count * sizeof(uint32_t));
    }
    gel_mesh_release(mesh);
}

static void a_comment_is_no_part_of_a_group_name(void **state)
{
    (void)state;
    const gel_mesh *mesh = parsed("o Box #1 # 3 vertices\ng \"arm # left\" body #comment here\n" TRIANGLE);
    assert_int_equal(mesh->group_count, 3);
    assert_string_equal(mesh->groups[0].name, "Box #1");
    assert_string_equal(mesh->groups[1].name, "arm # left");
    assert_string_equal(mesh->groups[2].name, "body");
    gel_mesh_release(mesh);
}

static void a_g_line_holds_up_to_32_names(void **state)
{
    (void)state;
    memory_file text;
    fputs("g", open_memory_file(&text));
    for (int i = 1; i <= 33; i++)
        fprintf(text.file, " n%d", i);
    fputs("\n" TRIANGLE, text.file);
    const gel_mesh *mesh = parsed_memory_file(&text);
    assert_int_equal(mesh->group_count, 32);
    assert_string_equal(mesh->groups[31].name, "n32");
    gel_mesh_release(mesh);
}

static void polygons_from_arrays_are_checked(void **state)
{
    (void)state;
    gel_vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    uint32_t corners[] = {0, 1, 2, 2, 3}, sizes[] = {3, 2};
    gel_polygons polygons = {points, 4, corners, sizes, 2};
    const gel_mesh *made = NULL, *read = parsed(TRIANGLE "v 0 0 1\nl 3 4\n");
    assert_int_equal(gel_mesh_create(NULL, &polygons, &made, NULL), GEL_OK);
    assert_no_fault(mesh_difference(read, made));
    gel_mesh_release(made);
    gel_mesh_release(read);
    corners[4] = 4;
    assert_int_equal(gel_mesh_create(NULL, &polygons, &made, NULL), GEL_ERROR_ARGUMENT);
    corners[4] = 3;
    points[1].y = NAN;
    assert_int_equal(gel_mesh_create(NULL, &polygons, &made, NULL), GEL_ERROR_ARGUMENT);
    polygons.vertex_count = GEL_MAX_VERTICES + 1;
    assert_int_equal(gel_mesh_create(NULL, &polygons, &made, NULL), GEL_ERROR_LIMIT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repairs_are_counted),
        cmocka_unit_test(particles_follow_the_first_used_line),
        cmocka_unit_test(faces_with_the_same_corners_in_another_order_stay),
        cmocka_unit_test(winding_is_made_outward_in_each_part),
        cmocka_unit_test(open_surfaces_turn_only_if_they_have_an_inside),
        cmocka_unit_test(a_shallow_dome_has_an_inside_but_a_slight_bump_has_none),
        cmocka_unit_test(flatness_has_its_tolerance_at_any_tilt),
        cmocka_unit_test(awkward_polygons_are_covered_exactly),
        cmocka_unit_test(the_sweep_covers_a_polygon_or_says_that_it_cannot),
        cmocka_unit_test(a_corner_in_line_makes_no_empty_triangle),
        cmocka_unit_test(a_vertex_can_be_in_100000_faces),
        cmocka_unit_test(hard_edges_come_from_normals_or_else_groups),
        cmocka_unit_test(groups_hold_the_particles_of_their_elements),
        cmocka_unit_test(a_comment_is_no_part_of_a_group_name),
        cmocka_unit_test(a_g_line_holds_up_to_32_names),
        cmocka_unit_test(polygons_from_arrays_are_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
