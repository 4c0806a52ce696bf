/* Materials, the search for the files that a model names, and .gelmesh. */
#include "tests/support/mesh_fixture.h"

#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct path {
    char text[512];
} path;

static path within(const char *folder, const char *name)
{
    path made;
    DEMAND(snprintf(made.text, sizeof made.text, "%s/%s", folder, name) < (int)sizeof made.text, "too long");
    return made;
}

static int make_folder(void **state)
{
    char name[] = "/tmp/gelatin-mesh-XXXXXX";
    *state = mkdtemp(name) ? strdup(name) : NULL;
    return *state == NULL;
}

static int remove_entry(const char *name, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info, (void)kind, (void)walk;
    return remove(name);
}

static int remove_folder(void **state)
{
    int result = nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}

static void put_bytes(const char *folder, const char *name, const void *data, size_t size)
{
    path where = within(folder, name);
    for (char *slash = strchr(where.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(where.text, 0700);
        *slash = '/';
    }
    FILE *file = fopen(where.text, "wb");
    DEMAND(file && fwrite(data, 1, size, file) == size && fclose(file) == 0, "%s cannot be written", name);
}

static void put(const char *folder, const char *name, const char *text)
{
    put_bytes(folder, name, text, strlen(text));
}

/* A triangle of the material `red`, after these lines. */
static const gel_mesh *painted(const char *folder, const char *lines)
{
    char text[1024];
    snprintf(text, sizeof text, "%s\nusemtl red\n" TRIANGLE, lines);
    return parsed_bytes(text, strlen(text), folder);
}

static void every_field_of_a_finish_is_read(void **state)
{
    (void)state;
    const gel_mesh *mesh = loaded(EVERYTHING);
    const gel_finish *tiles = &mesh->finishes[0];
    float got[] = {tiles->ambient.z,        tiles->diffuse.y,         tiles->specular.x,
                   tiles->shininess,        tiles->opacity,           tiles->texture_scale[0],
                   tiles->texture_scale[1], tiles->texture_offset[0], tiles->texture_offset[1]};
    assert_memory_equal(got, ((float[]){0.3f, 0.5f, 0.4f, 96, 1, 2, 3, 0.25f, 0.5f}), sizeof got);
    assert_true(tiles->texture_clamp && mesh->library_count == 1);
    assert_string_equal(tiles->texture_path, "src/tests/data/mesh/tile.png");
    assert_string_equal(mesh->libraries[0], "src/tests/data/mesh/everything.mtl");
    gel_mesh_release(mesh);
}

static void inline_materials_are_read_in_every_spelling(void **state)
{
    (void)state;
    static const struct {
        const char *lines;
        float green, opacity;
    } cases[] = {
        {"newmtl red\nKd 0.25\nTr 0.5\nd 0.75", 0.25f, 0.75f},
        {"newmtl red # paint\nKD 0,5 0,5 0,5 # grey\nd -halo 0,5\nTr 0", 0.5f, 0.5f},
        {"newmtl \"red\"\n\tKd 0 255 0\nTr 1.0", 1, 1},
        {"newmtl RED\nKd xyz 0 0.5 0\nKd spectral a.rfl\nKd nan 0 0\nd 7", 0.5f, 1},
        {"newmtl Red\nKd 0 0 0\nnewmtl red\nKd 0 \\\n 1 0\nnewmtl red\nKd 0 0 0", 1, 1},
        {"newmtl red #paint\nKd 0 1 0", 1, 1},
        {"newmtl red # 2 coats\nKd 0 1 0", 1, 1},
        {"newmtl red#paint\nKd 0 1 0", 1, 1},
        {"newmtl \"red\" #paint\nKd 0 1 0", 1, 1},
        {"newmtl blue\nmap_Kd C:\\maps\\\nnewmtl red\nKd 0 1 0", 1, 1},
        {"newmtl red\nKd 2 1 0", 1, 1},
        {"newmtl red\nKd 3 1 0", 1 / 255.0f, 1},
        {"Kd 0 0 0\nnewmtl red", 0.8f, 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const gel_mesh *mesh = painted(NULL, cases[i].lines);
        DEMAND(mesh->finish_count == 1 && mesh->warning_count == 0, "%s", cases[i].lines);
        assert_near(mesh->finishes[0].diffuse.y, cases[i].green, 0);
        assert_near(mesh->finishes[0].opacity, cases[i].opacity, 0);
        gel_mesh_release(mesh);
    }
}

static void names_match_despite_comments_and_accents(void **state)
{
    (void)state;
    static const struct {
        const char *defined, *used;
        bool match;
    } cases[] = {
        {"red", "red # 1st coat", true},
        {"red", "red # 1", true},
        {"red", "red#paint", true},
        {"red", "'red' #1", true},
        {"\u017dlut\u00e1", "z\u030cluta\u0301", true},
        {"\u0141\u00d3D\u0179", "\u0142\u00f3d\u017a", true},
        {"\x8a"
         "ed\xe1",
         "\u0161ed\u00e1", true},
        {"\u0401\u043b\u043a\u0430", "\u0435\u0308\u043b\u043a\u0430", true},
        {"Paint #1", "Paint #2", false},
        {"Paint # 1", "Paint # 2", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[256];
        snprintf(text, sizeof text, "newmtl %s\nusemtl %s\n" TRIANGLE, cases[i].defined, cases[i].used);
        const gel_mesh *mesh = parsed(text);
        DEMAND(mesh->finish_count == cases[i].match, "%s and %s", cases[i].defined, cases[i].used);
        gel_mesh_release(mesh);
    }
}

static void textures_are_found_however_they_are_named(void **state)
{
    static const char *const cases[][2] = {
        {"\"old oak.png\"", "old oak.png"},
        {"old oak.png -s 2 2 -bm 0.5", "old oak.png"},
        {"-o 1 -blendu off -imfchan r 'old oak.png' # wood", "old oak.png"},
        {"old oak.png #wood", "old oak.png"},
        {"old oak.png # 2 copies", "old oak.png"},
        {"old oak.png#wood", "old oak.png"},
        {"old oak.png #was maps/7.png", "old oak.png"},
        {"oak #2.png #wood", "oak #2.png"},
        {"-s 2 \"oak # old -s 1.png\" -bm 1 # wood", "oak # old -s 1.png"},
        {"zipped\\elm.png", "zipped\\elm.png"},
        {"\u010cEDI\u010c.png", "c\u030cedic\u030c.png"},
        {"old_oak.png", "old oak.png"},
        {"file:///C:/Art/old%20oak.png", "old oak.png"},
        {"-s 1 1 1 7.png", "7.png"},
        {"/Users/someone/job/maps/7.png", "maps/7.png"},
        {"\\\\server\\share\\MAPS\\\\7.PNG", "maps/7.png"},
        {"..\\..\\elsewhere\\7.png", "7.png"},
        {"C:7.png", "7.png"},
        {"C:maps\\7.png", "maps/7.png"},
        {"\"a:ash.png\"", "a:ash.png"},
        {"A:ASH.png", "a:ash.png"},
        {"a:fern.png", "Textures/a:fern.png"},
        {"moss.png", "Textures/moss.png"},
        {"\xc9T\xc9.png", "e\xcc\x81te\xcc\x81.png"},
        {"caf\xc3\xa9.png", "caf\xe9.png"},
        {"../outside.png", "../outside.png"},
    };
    path model = within(*state, "model");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        put(model.text, cases[i][1], "");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char lines[256];
        snprintf(lines, sizeof lines, "newmtl red\nmap_Kd %s", cases[i][0]);
        const gel_mesh *mesh = painted(model.text, lines);
        DEMAND(mesh->finishes[0].texture_path, "%s was not found", cases[i][0]);
        assert_string_equal(mesh->finishes[0].texture_path, within(model.text, cases[i][1]).text);
        assert_near(mesh->finishes[0].diffuse.x, 1, 0);
        gel_mesh_release(mesh);
    }
}

static void mtl_files_are_found_however_they_are_named(void **state)
{
    put(*state, "lib/my paints.mtl", "newmtl red\nKd 1 0 0\nmap_Kd ../a.png\n");
    put(*state, "a.png", "");
    put(*state, "other one.mtl", "newmtl blue\n");
    put_bytes(*state, "wide.mtl", "\xfe\xff\0n\0e\0w\0m\0t\0l\0 \0r\0e\0d", 22);
    static const char *const lines[] = {
        "mtllib other one.mtl lib/my paints.mtl", "mtllib \"other one.mtl\" \"lib/my paints.mtl\"",
        "mtllib D:\\job\\Lib\\My Paints.MTL # paints", "mtllib other one.mtl\nmtllib ./wide.mtl"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        const gel_mesh *mesh = painted(*state, lines[i]);
        DEMAND(mesh->finish_count == 1 && mesh->warning_count == 0, "%s", lines[i]);
        if (i < 3)
            assert_string_equal(mesh->finishes[0].texture, "a.png");
        gel_mesh_release(mesh);
    }
}

/* Each name is of a real file, and stands beside the file that it would mean if it were read another way. */
static void a_real_name_comes_before_any_guess(void **state)
{
    static const char *const cases[][2] = {
        {"a:b.x", "b.x"},     {"C:\\job\\c.x", "c.x"},   {"d\\e.x", "d/e.x"},  {"f\\g.x", "g.x"},
        {"h # i.x", "h"},     {"j.k#l.x", "j.k"},        {"#m.x", "m.x"},      {"n #1.x", "n"},
        {"o -s 2 p.x", "o"},  {"q.mtl r\\s.x", "q.mtl"}, {"t  u.x", "t u.x"},  {"v%20w.x", "v w.x"},
        {"y:z/a.x", "z/a.x"}, {" lead.x", "other.x"},    {"it's 'b.x", "b.x"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *name = cases[i][0];
        put(*state, name, "newmtl red\n");
        put(*state, cases[i][1], "newmtl red\n");
        for (int commented = 0; commented <= (strchr(name, '#') != NULL); commented++) {
            char lines[256];
            const char *comment = commented ? " # a note" : "";
            snprintf(lines, sizeof lines, "mtllib %s%s\nnewmtl red\nmap_Kd -o 1 1 1 %s%s", name, comment, name,
                     comment);
            const gel_mesh *mesh = painted(*state, lines);
            DEMAND(mesh->warning_count == 0, "%s", mesh->warnings[0]);
            assert_int_equal(mesh->library_count, 1);
            assert_string_equal(mesh->libraries[0], within(*state, name).text);
            assert_string_equal(mesh->finishes[0].texture, name);
            gel_mesh_release(mesh);
        }
    }
}

static void every_mtl_file_on_a_line_is_read(void **state)
{
    put(*state, "a.mtl", "newmtl red\n");
    put(*state, "b.mtl", "newmtl blue\n");
    put(*state, "c.mtl copy.mtl", "newmtl red\n");
    static const struct {
        const char *line;
        uint32_t libraries;
    } cases[] = {{"mtllib ./a.mtl ./b.mtl", 2},
                 {"mtllib C:\\job\\a.mtl C:\\job\\b.mtl", 2},
                 {"mtllib a.mtl b.mtl # 2 libraries", 2},
                 {"mtllib a.mtl #not old/b.mtl", 1},
                 {"mtllib a.mtl#paints", 1},
                 {"mtllib c.mtl copy.mtl", 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const gel_mesh *mesh = painted(*state, cases[i].line);
        DEMAND(mesh->library_count == cases[i].libraries && mesh->finish_count == 1 && mesh->warning_count == 0, "%s",
               cases[i].line);
        gel_mesh_release(mesh);
    }
}

/* Opening the pipe would wait for ever. */
static void only_regular_files_are_opened(void **state)
{
    assert_int_equal(mkfifo(within(*state, "pipe").text, 0600), 0);
    put(*state, "folder/file", "");
    const gel_mesh *mesh = painted(*state, "mtllib pipe\nmtllib folder\nnewmtl red\nmap_Kd pipe");
    assert_true(has_warning(mesh, ":1: material library \"pipe\" not found") &&
                has_warning(mesh, "\"folder\" not found"));
    assert_true(has_warning(mesh, ":4: texture \"pipe\" not found") && !mesh->finishes[0].texture);
    gel_mesh_release(mesh);
}

static void version_1_still_opens(void **state)
{
    (void)state;
    const gel_mesh *text = loaded(EVERYTHING), *binary = loaded("src/tests/data/mesh/version-1.gelmesh");
    assert_no_fault(mesh_difference(text, binary));
    assert_string_equal(binary->finishes[0].texture, "tile.png");
    gel_mesh_release(text);
    gel_mesh_release(binary);
}

static void a_gelmesh_is_the_same_mesh_in_under_half_the_bytes(void **state)
{
    (void)state;
    static const char *const models[] = {"models/mould.obj", "models/flag.obj", "models/cube.obj"};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        const gel_mesh *text = loaded(models[i]);
        size_t size = 0, needed = 0;
        void *data = mesh_encoded(text, NULL, &size);
        struct stat info;
        assert_true(stat(models[i], &info) == 0 && 2 * size < (size_t)info.st_size);
        const gel_mesh *binary = parsed_bytes(data, size, NULL);
        assert_no_fault(mesh_difference(text, binary));
        assert_int_equal(gel_mesh_encode(NULL, text, NULL, data, size - 1, &needed, NULL), GEL_ERROR_ARGUMENT);
        assert_int_equal(needed, size);
        gel_mesh_release(text);
        gel_mesh_release(binary);
        free(data);
    }
}

static void any_damage_to_a_gelmesh_is_refused(void **state)
{
    (void)state;
    size_t size = 0;
    char *data = file_bytes("src/tests/data/mesh/version-1.gelmesh", &size);
    for (size_t bit = 0; bit < 8 * size; bit++) {
        data[bit / 8] = (char)(data[bit / 8] ^ 1 << bit % 8);
        assert_rejected(data, size, bit < 64 ? "test.obj" : "damaged");
        assert_no_fault(mesh_check_with_fixed_checksums(data, size));
        data[bit / 8] = (char)(data[bit / 8] ^ 1 << bit % 8);
    }
    for (size_t length = 8; length < size; length++)
        assert_rejected(data, length, "cut off");
    assert_rejected(data, size + 1, "follows its end");
    data[8] = 4;
    assert_rejected(data, size, "later Gelatin");
    free(data);
}

static void a_gelmesh_finds_its_textures_from_another_folder(void **state)
{
    put(*state, "source/maps/a.png", "");
    const gel_mesh *text = painted(within(*state, "source").text, "newmtl red\nmap_Kd maps/a.png");
    size_t size = 0;
    void *data = mesh_encoded(text, within(*state, "out/not yet").text, &size);
    put_bytes(*state, "out/not yet/a.gelmesh", data, size);
    put_bytes(*state, "far/away/off/a.gelmesh", data, size);
    put(*state, "far/away/off/maps/a.png", "");
    const gel_mesh *written = loaded(within(*state, "out/not yet/a.gelmesh").text);
    const gel_mesh *moved = loaded(within(*state, "far/away/off/a.gelmesh").text),
                   *alone = parsed_bytes(data, size, NULL);
    assert_string_equal(written->finishes[0].texture, "../../source/maps/a.png");
    assert_string_equal(moved->finishes[0].texture, "maps/a.png");
    assert_true(has_warning(alone, "not found") && !alone->finishes[0].texture);
    gel_mesh_release(text);
    gel_mesh_release(written);
    gel_mesh_release(moved);
    gel_mesh_release(alone);
    free(data);
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, make_folder, remove_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_of_a_finish_is_read),
        cmocka_unit_test(inline_materials_are_read_in_every_spelling),
        cmocka_unit_test(names_match_despite_comments_and_accents),
        IN_FOLDER(textures_are_found_however_they_are_named),
        IN_FOLDER(mtl_files_are_found_however_they_are_named),
        IN_FOLDER(a_real_name_comes_before_any_guess),
        IN_FOLDER(every_mtl_file_on_a_line_is_read),
        IN_FOLDER(only_regular_files_are_opened),
        cmocka_unit_test(version_1_still_opens),
        cmocka_unit_test(a_gelmesh_is_the_same_mesh_in_under_half_the_bytes),
        cmocka_unit_test(any_damage_to_a_gelmesh_is_refused),
        IN_FOLDER(a_gelmesh_finds_its_textures_from_another_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
