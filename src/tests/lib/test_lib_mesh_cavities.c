/* Which closed surfaces are cavities, and what keeps them. */
#include "tests/support/failing_allocator.h"
#include "tests/support/mesh_fixture.h"

#define HOLLOW "src/tests/data/mesh/hollow.obj"

enum {
    IN = -1,
    OUT = 1
};

typedef struct block {
    double low[3], high[3];
    int facing; /* 0 ends a list */
} block;

#define CUBE_OF(low, high, facing)                                                                                     \
    {                                                                                                                  \
        {low, low, low}, {high, high, high}, facing                                                                    \
    }

static void print_block(FILE *out, block each)
{
    static const int faces[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
    for (int v = 0; v < 8; v++)
        fprintf(out, "v %.9g %.9g %.9g\n", (v & 1 ? each.high : each.low)[0], (v & 2 ? each.high : each.low)[1],
                (v & 4 ? each.high : each.low)[2]);
    for (int f = 0; f < 6; f++)
        fprintf(out, "f %d %d %d %d\n", faces[f][0] - 8, faces[f][2 - each.facing] - 8, faces[f][2] - 8,
                faces[f][2 + each.facing] - 8);
}

static void assert_hollows(const gel_mesh *mesh, uint32_t cavities, double volume)
{
    assert_int_equal(mesh->cavity_count, cavities);
    assert_near(mesh->volume, volume, 1e-5 * volume);
    assert_int_equal(mesh->warning_count, 0);
    gel_mesh_release(mesh);
}

static void a_cavity_lies_inside_and_faces_the_other_way(void **state)
{
    (void)state;
    static const struct {
        uint32_t cavities;
        double volume;
        block blocks[5];
    } cases[] = {
        {1, 1000 - 512, {CUBE_OF(0, 10, OUT), CUBE_OF(1, 9, IN)}},
        {0, 1000 + 512, {CUBE_OF(0, 10, OUT), CUBE_OF(1, 9, OUT)}},
        {0, 1000 + 8, {CUBE_OF(0, 10, OUT), CUBE_OF(11, 13, IN)}},
        {0, 1000 + 8, {CUBE_OF(0, 10, OUT), CUBE_OF(9, 11, IN)}},
        {2, 1000 - 8 - 27, {CUBE_OF(0, 10, OUT), CUBE_OF(1, 3, IN), CUBE_OF(4, 7, IN)}},
        {2, 1000 - 512 + 216 - 64, {CUBE_OF(0, 10, OUT), CUBE_OF(1, 9, IN), CUBE_OF(2, 8, OUT), CUBE_OF(3, 7, IN)}},
        /* What faces inward in a cavity is an island that was turned over. */
        {1, 1000 - 512 + 216, {CUBE_OF(0, 10, OUT), CUBE_OF(1, 9, IN), CUBE_OF(2, 8, IN)}},
        /* A hollow part and its mirror image. */
        {2, 2 * (1000 - 512), {CUBE_OF(0, 10, OUT), CUBE_OF(1, 9, IN), CUBE_OF(20, 30, IN), CUBE_OF(21, 29, OUT)}},
        {1, 1000 - 8, {CUBE_OF(0, 10, OUT), {{1, 0, 1}, {3, 2, 3}, IN}}}, /* flush with the floor */
        {1, 1000 - 8, {CUBE_OF(0, 10, OUT), CUBE_OF(8, 10, IN)}},         /* welded at a corner */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (int variant = 0; variant < 4; variant++) { /* inside out, and in the other order */
            memory_file file;
            FILE *out = open_memory_file(&file);
            for (size_t k = 0; k < COUNT_OF(cases[i].blocks); k++) {
                block each = cases[i].blocks[variant & 1 ? COUNT_OF(cases[i].blocks) - 1 - k : k];
                each.facing *= variant & 2 ? -1 : 1;
                if (each.facing)
                    print_block(out, each);
            }
            assert_hollows(parsed_memory_file(&file), cases[i].cavities, cases[i].volume);
        }
}

/* A U of volume 7 * 3, whose two ends along x are concave polygons, around one inward block. */
static const gel_mesh *block_in_a_u(block inner)
{
    static const int outline[8][2] = {{0, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}};
    memory_file file;
    FILE *out = open_memory_file(&file);
    for (int v = 0; v < 16; v++)
        fprintf(out, "v %d %d %d\n", v / 8 * 3, outline[v % 8][0], outline[v % 8][1]);
    fputs("f 8 7 6 5 4 3 2 1\nf 9 10 11 12 13 14 15 16\n", out);
    for (int v = 0; v < 8; v++)
        fprintf(out, "f %d %d %d %d\n", v + 1, (v + 1) % 8 + 1, (v + 1) % 8 + 9, v + 9);
    print_block(out, inner);
    return parsed_memory_file(&file);
}

static void a_box_that_holds_it_is_not_enough(void **state)
{
    (void)state;
    assert_hollows(block_in_a_u((block){{1, 0.25, 1}, {2, 0.75, 2}, IN}), 1, 21 - 0.5);
    assert_hollows(block_in_a_u((block){{1, 1.25, 1.5}, {2, 1.75, 2.5}, IN}), 0, 21 + 0.5); /* between the arms */
    assert_hollows(block_in_a_u((block){{1, 0.5, 1.5}, {2, 2.5, 2.5}, IN}), 0, 21 + 2); /* its corners are in them */
}

static void an_open_or_mixed_surface_is_no_cavity(void **state)
{
    (void)state;
    static const char *const inner_faces[] = {
        "f 1 5 6 2\nf 3 7 8 4\nf 1 4 8 5\nf 2 6 7 3\n", /* a tube, whose normals cancel */
        "f 1 4 3 2\nf 5 6 7 8\nf 1 5 6 2\nf 3 7 8 4\nf 1 4 8 5\nf 2 6 7 3\n"};
    for (size_t i = 0; i < COUNT_OF(inner_faces); i++) {
        memory_file file;
        FILE *out = open_memory_file(&file);
        fprintf(out, "%s%s", CUBE_POINTS, inner_faces[i]);
        print_block(out, (block)CUBE_OF(-1, 2, OUT));
        const gel_mesh *mesh = parsed_memory_file(&file);
        assert_int_equal(mesh->cavity_count, 0);
        assert_int_equal(mesh->flipped_face_count, 4);
        gel_mesh_release(mesh);
    }
}

static void thousands_of_cavities_are_found(void **state)
{
    (void)state;
    memory_file file;
    FILE *out = open_memory_file(&file);
    for (int i = 0; i < 8000; i++) { /* a row of beads, all on one ray */
        print_block(out, (block){{4 * i, 0, 0}, {4 * i + 3, 3, 3}, OUT});
        print_block(out, (block){{4 * i + 1, 1, 1}, {4 * i + 2, 2, 2}, IN});
    }
    assert_hollows(parsed_memory_file(&file), 8000, 8000 * 26);

    out = open_memory_file(&file);
    double volume = 0;
    for (int i = 1; i <= 1000; i++) { /* an onion */
        print_block(out, (block)CUBE_OF(-i, i, i % 2 ? IN : OUT));
        volume += (i % 2 ? -8.0 : 8.0) * i * i * i;
    }
    assert_hollows(parsed_memory_file(&file), 500, volume);
}

static void the_search_gives_up_rather_than_take_quadratic_time(void **state)
{
    (void)state;
    memory_file file;
    FILE *out = open_memory_file(&file);
    for (int i = 1; i <= 16000; i++)
        print_block(out, (block)CUBE_OF(-i, i, i % 2 ? IN : OUT));
    const gel_mesh *mesh = parsed_memory_file(&file);
    assert_in_range(mesh->cavity_count, 1000, 7999);
    assert_true(has_warning(mesh, "find every cavity"));
    gel_mesh_release(mesh);
}

static double signed_volume(const gel_mesh *mesh)
{
    double volume = 0;
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i += 3) {
        const uint32_t *particles = &mesh->triangle_particles[i];
        gel_vec3 a = mesh->positions[particles[0]], b = mesh->positions[particles[1]],
                 c = mesh->positions[particles[2]];
        volume += a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) + a.z * (b.x * c.y - b.y * c.x);
    }
    return volume / 6 * mesh->unit * mesh->unit * mesh->unit;
}

static void assert_encodes_as(const gel_mesh *mesh, int version)
{
    size_t size = 0;
    char *data = mesh_encoded(mesh, NULL, &size);
    const gel_mesh *again = parsed_bytes(data, size, NULL);
    assert_int_equal(data[8], version);
    assert_no_fault(mesh_difference(mesh, again));
    gel_mesh_release(again);
    free(data);
}

static void subdividing_and_gelmesh_files_keep_cavities(void **state)
{
    (void)state;
    const gel_mesh *text = loaded(HOLLOW), *binary = loaded("src/tests/data/mesh/version-2.gelmesh"), *finer = NULL;
    assert_no_fault(mesh_difference(text, binary));
    assert_int_equal(gel_mesh_subdivide(NULL, binary, 2, &finer, NULL), GEL_OK);
    assert_near(signed_volume(finer), 56, 1e-4);
    assert_encodes_as(finer, 2);
    assert_hollows(finer, 1, 56);
    assert_hollows(binary, 1, 56);
    assert_hollows(text, 1, 56);
}

static void a_room_is_known_to_be_inside_out(void **state)
{
    (void)state;
    const gel_mesh *room = loaded(CASES "/mesh_inward.obj"), *mixed = loaded(CASES "/mesh_mixed_winding.obj");
    const gel_mesh *hollow = loaded(HOLLOW), *finer = NULL;
    assert_int_equal(gel_mesh_subdivide(NULL, room, 1, &finer, NULL), GEL_OK);
    assert_true(room->inside_out && finer->inside_out && !mixed->inside_out && !hollow->inside_out);
    assert_encodes_as(room, 1);
    assert_encodes_as(finer, 2);
    gel_mesh_release(room);
    gel_mesh_release(finer);
    gel_mesh_release(mixed);
    gel_mesh_release(hollow);
}

static void the_search_may_run_out_of_memory(void **state)
{
    (void)state;
    gel_status status = GEL_ERROR_MEMORY;
    for (long failing = 0; status != GEL_OK; failing++) {
        failing_allocator allocator = {failing, 0};
        gel_context context = failing_context(&allocator);
        const gel_mesh *mesh = NULL;
        status = gel_mesh_load(&context, HOLLOW, &mesh, NULL);
        if (status == GEL_OK)
            assert_hollows(mesh, 1, 56);
        else
            assert_int_equal(status, GEL_ERROR_MEMORY);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cavity_lies_inside_and_faces_the_other_way),
        cmocka_unit_test(a_box_that_holds_it_is_not_enough),
        cmocka_unit_test(an_open_or_mixed_surface_is_no_cavity),
        cmocka_unit_test(thousands_of_cavities_are_found),
        cmocka_unit_test(the_search_gives_up_rather_than_take_quadratic_time),
        cmocka_unit_test(subdividing_and_gelmesh_files_keep_cavities),
        cmocka_unit_test(a_room_is_known_to_be_inside_out),
        cmocka_unit_test(the_search_may_run_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
