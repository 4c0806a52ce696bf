/* The OBJ reader: encodings, numbers, indices and refusals. */
#include "tests/support/mesh_fixture.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

static void assert_same_model(const gel_mesh *got, const char *plain)
{
    const gel_mesh *wanted = parsed(plain);
    assert_no_fault(mesh_difference(wanted, got));
    gel_mesh_release(wanted);
    gel_mesh_release(got);
}

static void spellings_of_a_triangle_agree(void **state)
{
    (void)state;
    static const char *const spellings[] = {
        "v 0 0 0\r\nv 1 0 0\rv 0 1 0\n\r\rf 1 2 3\r",
        TRIANGLE "\x1a",
        TRIANGLE_POINTS "f 1 2 3\x1a",
        "# saved in C:\\models\\\n" TRIANGLE,
        "v 0 0 0 # first \\\nv 1 0 0\nv 0 1 0#third\nf 1 2 3#last",
        "v 0 0 \\  \r\n0\nv 1\\\n0 0\nv 0 1 0\nf 1 \\\n\\\n2 3\n",
        "\xef\xbb\xbfv 0 0 0\n\xef\xbb\xbfv 1 0 0\nv 0 1 0\nf 1 2 3\n",
        "V 0 0 0\n  V\t1 0 0\nv\xc2\xa0"
        "0\xc2\xa0"
        "1 0\nF 1 2 3\n",
        "v -0 +0. .0\nv +1. 0e5 -0E-5\nv 0 0.1D+01 0\nf +1 2.0 3.000e+00\n",
        "v 0,0,0\nv 1.0,0.0,0.0\nv 0 , 1 , 0\nf 1, 2, 3\n",
        "v 0,0 0 0,0e0\nv 1,0, 0,0, 0,0\nv 0 100,0E-2 0\nf 1 2 3\n",
        "v 0 0 0\nv 0.99999999999999999999999999999 0 0\nv 0 000000001.000000000000000000000001 1e-999\nf 1 2 3\n",
        "f 1 2 3\n" TRIANGLE_POINTS,
        "v 0 0 0\nv 1 0 0\nf -2 -1 3\nv 0 1 0\n",
        TRIANGLE_POINTS "vn -nan(ind) 1.#QNAN -1.#IND00\nvn Infinity NaN 1e999\nvn 0 0 0\nf 1//1 2//2 3//3\n",
        "v 0 0 \\\r\r\n0\r\r\nv 1 0 0\r\r\nv 0 1 0\r\r\nf 1 \\\r\r\n2 3\r\r\n",
        "mtllib C:\\models\\\nv 0 0 0\nv 1 0 0\\\nv 0 1 0\nf 1 2 3 \\\n\nend",
        "v 0 0 0.#First\nv 1.0 0 0.#Second one\nv 0 1 0\nf 1 2 3\n",
        "v 0 0 \\ # more follows \\\n0\nv 1 0 0\nv 0 1 0\nmtllib parts\\#1.mtl\nf 1 2 \\\t#last\n3\n",
        "solidify 1\n" TRIANGLE,
        "call other.obj\ncsh rm x\nvc 1 1 1\nvp 1\n" TRIANGLE "end\n",
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        assert_same_model(parsed(spellings[i]), TRIANGLE);
}

static void put_wide(FILE *file, uint32_t code, int size, bool is_big_endian)
{
    bool is_pair = size == 2 && code > 0xffff;
    uint32_t units[2] = {is_pair ? 0xd7c0 + (code >> 10) : code, 0xdc00 + (code & 0x3ff)};
    for (int i = 0; i < size << is_pair; i++)
        fputc((int)(units[i / size] >> 8 * (is_big_endian ? size - 1 - i % size : i % size) & 255), file);
}

static void wide_text_is_read_either_way_round(void **state)
{
    (void)state;
    static const uint32_t start[] = U"\ufeffo named \u00e9\U0001f36e\n";
    for (int form = 0; form < 8; form++) {
        memory_file text;
        FILE *file = open_memory_file(&text);
        for (size_t i = form & 2 ? 1 : 0; i < 200000 + strlen(TRIANGLE); i++) {
            uint32_t code = i >= 200000 ? (uint32_t)TRIANGLE[i - 200000] : '\n';
            put_wide(file, i < COUNT_OF(start) - 1 ? start[i] : code, form & 4 ? 4 : 2, form & 1);
        }
        assert_same_model(parsed_memory_file(&text), "o named \xc3\xa9\xf0\x9f\x8d\xae\n" TRIANGLE);
    }
}

static void wide_text_needs_no_mark_and_no_ascii_start(void **state)
{
    (void)state;
    static const uint32_t text[] = U"# \u30bc\u30ea\u30fc\no \u00e9\U0001f36e\n" TRIANGLE;
    for (int form = 0; form < 4; form++) {
        memory_file wide;
        open_memory_file(&wide);
        for (const uint32_t *code = text; *code; code++)
            put_wide(wide.file, *code, form < 2 ? 2 : 4, form % 2);
        assert_same_model(parsed_memory_file(&wide), "o \xc3\xa9\xf0\x9f\x8d\xae\n" TRIANGLE);
    }
}

static const gel_mesh *loaded_from_descriptor(int descriptor)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    return loaded(path);
}

static const gel_mesh *loaded_from_file(const char *data, size_t size)
{
    FILE *file = tmpfile();
    DEMAND(file && fwrite(data, 1, size, file) == size && fflush(file) == 0, "no temporary file");
    const gel_mesh *mesh = loaded_from_descriptor(fileno(file));
    fclose(file);
    return mesh;
}

/* A pipe has no size to go by, and its reads may end within a character. */
static const gel_mesh *loaded_from_pipe(const char *data, size_t size)
{
    int ends[2];
    DEMAND(pipe(ends) == 0, "no pipe");
    pid_t child = fork();
    DEMAND(child >= 0, "no process");
    if (child == 0) {
        close(ends[0]);
        for (size_t done = 0; done < size; done += 1001)
            if (write(ends[1], data + done, size - done < 1001 ? size - done : 1001) < 0)
                _exit(1);
        _exit(0);
    }
    close(ends[1]);
    const gel_mesh *mesh = loaded_from_descriptor(ends[0]);
    close(ends[0]);
    waitpid(child, NULL, 0);
    return mesh;
}

/* Every line counts, and in UTF-16 a surrogate pair straddles the end of the reader's first 128 KB window. */
static void long_wide_text_is_read_from_a_file_or_a_pipe(void **state)
{
    (void)state;
    enum {
        WINDOW_UNITS = (128 << 10) / 2,
        FACES = 4000
    };
    memory_file body;
    open_memory_file(&body);
    for (int i = 0; i < FACES; i++)
        fprintf(body.file, "v %d 0 0\r\nv %d 1 0\r\nv %d 0 1\r\nf -3 -2 -1\r\n", i, i, i);
    fclose(body.file);
    char *narrow = NULL;
    DEMAND(asprintf(&narrow, "o \U0001f36e\n%s", body.text) > 0, "out of memory");

    for (int form = 0; form < 8; form++) {
        bool is_big_endian = form & 1, has_mark = form & 2;
        int size = form & 4 ? 4 : 2;
        memory_file wide;
        FILE *file = open_memory_file(&wide);
        put_wide(file, has_mark ? 0xfeff : ' ', size, is_big_endian);
        put_wide(file, 'o', size, is_big_endian);
        for (int unit = 2; unit < WINDOW_UNITS - 1; unit++)
            put_wide(file, ' ', size, is_big_endian);
        put_wide(file, 0x1f36e, size, is_big_endian);
        put_wide(file, '\n', size, is_big_endian);
        for (const char *c = body.text; *c; c++)
            put_wide(file, (uint32_t)*c, size, is_big_endian);
        fclose(file);
        assert_same_model(loaded_from_file(wide.text, wide.size), narrow);
        assert_same_model(loaded_from_pipe(wide.text, wide.size), narrow);
        free(wide.text);
    }
    free(narrow);
    free(body.text);
}

/* A low surrogate alone, a high one before a letter, and a high one and half a unit at the file's end. */
static void a_lone_surrogate_becomes_a_question_mark(void **state)
{
    (void)state;
    static const uint32_t text[] = U"\ufeffo a\xdc00z\xd800y\n" TRIANGLE "g last\xd83c";
    for (int form = 0; form < 4; form++) {
        memory_file wide;
        open_memory_file(&wide);
        for (const uint32_t *code = text; *code; code++)
            put_wide(wide.file, *code, form < 2 ? 2 : 4, form % 2);
        fputc('x', wide.file);
        assert_same_model(parsed_memory_file(&wide), "o a?z?y\n" TRIANGLE);
    }
}

/* The second byte of many Shift JIS characters is a backslash. */
static void a_name_may_end_in_a_backslash(void **state)
{
    (void)state;
    assert_same_model(parsed("g \x95\\\n" TRIANGLE), "g \x95\n" TRIANGLE);
    assert_same_model(parsed("g a\\\nb \\\nf g\n" TRIANGLE), "g a b f g\n" TRIANGLE);
    static const char text[] = "o C:\\\nv 0 0 0\nv x 0 0\n";
    assert_rejected(text, sizeof text - 1, ":3: the coordinate");
}

static void a_last_face_may_mix_forms_without_a_line_end(void **state)
{
    (void)state;
#define MIXED TRIANGLE_POINTS "v 1 1 0\nvt 0 0\n"
    assert_same_model(parsed(MIXED "f 1/1 2/1 3 # last"), MIXED "f 1/1 2/1 3\n");
    assert_same_model(parsed(MIXED "f 1 2/1 3\nf 3/1 2/1 4"), MIXED "f 1 2/1 3\nf 3/1 2/1 4\n");
    static const char cut[] = MIXED "f 1 2 3\nf 3/1 2/1 4";
    assert_rejected(cut, sizeof cut - 1, "cut off");
}

/* The box is kept in doubles, so it shows exactly what was read, by the fast path (line 2) and the general one. */
static void numbers_round_as_strtod_does(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 4000; i++) {
        char number[128], text[512];
        double value =
            (next_random(&seed) - 0.5) * pow(10, floor(next_random(&seed) * (i % 4 ? 12 : 60)) - (i % 4 ? 4 : 30));
        snprintf(number, sizeof number, i % 2 ? "%.*f" : "%.*e", (int)(next_random(&seed) * 24), value);
        snprintf(text, sizeof text, "v %s 0 0\nv %s 1 0\nl 1 2\n", number, number);
        const gel_mesh *mesh = parsed(text);
        DEMAND(mesh->low[0] == strtod(number, NULL) && mesh->high[0] == mesh->low[0], "%s was misread", number);
        gel_mesh_release(mesh);
    }
}

static void positions_lie_on_the_file_at_any_scale(void **state)
{
    (void)state;
    static const double places[][2] = {{0, 1e-12}, {0, 3}, {9123456.789, 0.37}, {-4e15, 1e9}};
    uint64_t seed = 2;
    for (size_t p = 0; p < COUNT_OF(places); p++) {
        double values[300];
        memory_file text;
        FILE *file = open_memory_file(&text);
        for (int i = 0; i < 300; i++) {
            values[i] = places[p][0] + places[p][1] * next_random(&seed);
            fprintf(file, "v %.17g 0 0\np -1\n", values[i]);
        }
        const gel_mesh *mesh = parsed_memory_file(&text);
        for (uint32_t v = 0; v < 300; v++)
            assert_near(mesh->origin[0] + mesh->unit * mesh->positions[mesh->vertex_particle[v]].x, values[v],
                        6e-8 * places[p][1]);
        gel_mesh_release(mesh);
    }
}

static void vertex_colours_come_in_either_range(void **state)
{
    (void)state;
    static const char *const files[] = {"v 0 0 0 1 0.2 0 0.6\nv 1 0 0\nv 0 1 0 0 0 1\nf 1 2 3\n",
                                        "v 0 0 0 1.01 0.2 -0.02 0.6\nv 1 0 0 -1 -1 -1\nv 0 1 0 -0.1 0 1\nf 1 2 3\n",
                                        "v 0 0 0 255 51 0 153\nv 1 0 0 1\nv 0 1 0 0 0 255 255\nf 1 2 3\n",
                                        "v 0 0 0 255 51 0 0.6\nv 1 0 0 nan nan nan\nv 0 1 0 1 0 0 255 1\nf 1 2 3\n"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const gel_mesh *mesh = parsed(files[i]);
        assert_memory_equal(mesh->vertex_colors, ((uint8_t[]){255, 51, 0, 153, 255, 255, 255, 255, 0, 0, 255, 255}),
                            12);
        gel_mesh_release(mesh);
    }
}

/* Indenting a line sends it to the general reader. The file spans many windows, with every kind of line end. */
static const gel_mesh *random_model(const char *indent)
{
    static const char *const ends[] = {"\n", "\r\n", "\r", " \n"};
    uint64_t seed = 3;
    memory_file text;
    FILE *file = open_memory_file(&text);
    for (int n = 1; n <= 6000; n++) {
        const char *end = ends[n % 4];
        double x = 300 * next_random(&seed) - 150, y = next_random(&seed), z = -next_random(&seed);
        fprintf(file, n < 3000 ? "%sv %.*f %g %.3e%s" : "%sv %.*f\t%g  %.3e 0.5 1 0%s", indent, n % 11, x, y, z, end);
        fprintf(file, "%svt %.4f %.4f%s%svn %f %f %f%s%sf", indent, y, z, end, indent, x, y, z, end, indent);
        for (int corner = 0; corner < 3 + n % 3; corner++) {
            int index = 1 + (int)(next_random(&seed) * n), form = n < 100 ? 0 : (int)(next_random(&seed) * 4);
            fprintf(file, " %d", n % 5 ? index : -index);
            if (form)
                fprintf(file, form == 2 ? "//%d" : "/%d", 1 + index / 2);
            if (form == 3)
                fprintf(file, "/%d", -1 - index / 3);
        }
        fputs(end, file);
    }
    return parsed_memory_file(&text);
}

static void vertex_colours_run_to_255_once_one_reaches_2(void **state)
{
    (void)state;
    const gel_mesh *below = parsed("v 0 0 0 1.9 1 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    const gel_mesh *reached = parsed("v 0 0 0 2 1 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_int_equal(below->vertex_colors[1], 255);
    assert_int_equal(reached->vertex_colors[1], 1);
    gel_mesh_release(below);
    gel_mesh_release(reached);
}

static void the_fast_path_agrees_with_the_general_one(void **state)
{
    (void)state;
    const gel_mesh *fast = random_model(""), *general = random_model(" ");
    assert_true(fast->face_count > 5900 && fast->corner_uv && fast->corner_smooth && fast->vertex_colors);
    assert_no_fault(mesh_difference(fast, general));
    gel_mesh_release(fast);
    gel_mesh_release(general);
}

static void lines_are_counted_across_windows(void **state)
{
    (void)state;
    for (int shift = 0; shift < 9; shift++) {
        memory_file text;
        fprintf(open_memory_file(&text), "#%*s\r\n", shift, "");
        for (int i = 0; i < 20000; i++)
            fputs("v 0 0 0\r\n", text.file);
        fputs("v 1 x 1\r\n", text.file);
        fclose(text.file);
        assert_int_equal(assert_rejected(text.text, text.size, "test.obj:20002: the coordinate \"x\"").line, 20002);
        free(text.text);
    }
}

static void bad_uv_and_normal_indices_only_warn(void **state)
{
    (void)state;
    const gel_mesh *mesh = parsed(TRIANGLE_POINTS "vt 0.5 0.25\nvn 0 0 1\nf 1/1/-7 2/2/x 3/99999999999/1\n");
    assert_memory_equal(mesh->corner_uv, ((uint32_t[]){0, GEL_NONE, GEL_NONE}), 12);
    assert_true(has_warning(mesh, "test.obj:6: a `vt` index") && has_warning(mesh, "test.obj:6: a `vn` index"));
    gel_mesh_release(mesh);
}

static void errors_say_where_and_why(void **state)
{
    (void)state;
#define BYTES(text) text, sizeof(text) - 1
    static const struct {
        const char *data;
        size_t size;
        const char *words;
    } files[] = {
        {BYTES("solid part\nfacet normal 0 0 1\n"), "an STL file"},
        {BYTES("Kaydara FBX Binary  \0\x1a\0"), "FBX"},
        {BYTES("; FBX 7.4.0 project file\n"), "FBX"},
        {BYTES("PK\3\4\x14\0\0\0" TRIANGLE), "zip archive"},
        {BYTES("\x1f\x8b\x08\0"), "gzip"},
        {BYTES("\177ELF\2\1\1\0"), "compiler"},
        {BYTES("ply\nformat ascii 1.0\n"), "PLY"},
        {BYTES("\xef\xbb\xbf \r\n<?xml version=\"1.0\"?>"), "HTML or XML"},
        {BYTES("\1\2\3\4\5\6\7\x10\x11"), "binary"},
        {BYTES(" \n\0\0"), "empty"},
        {BYTES("newmtl red\nKd 1 0 0\n"), "material library"},
        {BYTES("f 1 2 3\n"), ":1: vertex index 1 is out of range"},
        {BYTES("f 1 2 3\nf 1 2 4\nf 1 2 5\n" TRIANGLE_POINTS), ":2: vertex index 4"},
        {BYTES(TRIANGLE "f -4 1 2\n"), ":5: vertex index -4 is out of range"},
        {BYTES(TRIANGLE "f 1 2 4294967297\n"), ":5: vertex index 4294967297 is out of range"},
        {BYTES(TRIANGLE "l 1 \\\n 0\n"), ":5: vertex index 0"},
        {BYTES(TRIANGLE "f 1 2 2.5\n"), "\"2.5\" is not a vertex index"},
        {BYTES(TRIANGLE "f 1 2 \x1b[2J\xc2\x9b\n"), "\"?[2J?\""},
        {BYTES(TRIANGLE "v 1 2"), ":5: the file is cut off"},
        {BYTES(TRIANGLE "v 1 2 -"), ":5: the file is cut off"},
        {BYTES(TRIANGLE "v 1 2 3.5e-"), ":5: the file is cut off"},
        {BYTES(TRIANGLE "vn 0 1"), ":5: the file is cut off"},
        {BYTES(TRIANGLE "f\0\0\0"), ":5: the file is cut off"},
        {BYTES(TRIANGLE "vt 0 0\nf 1/1 2/1 3/"), ":6: the file is cut off"},
        {BYTES("v 0 0 1e999\n"), ":1: the coordinate \"1e999\""},
        {BYTES("v 0 0 1e200\n"), "limit of 1e100"},
        {BYTES("v 1,234.5 0 0\n"), ":1: the coordinate \"1,234.5\""},
        {BYTES("v 0,5,1,5,2,5\n"), ":1: the coordinate"},
        {BYTES("v 1.5x 0 0\n"), ":1: the coordinate \"1.5x\""},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_rejected(files[i].data, files[i].size, files[i].words);

    char stl[84 + 50] = "made by a CAD program", holed[4096] = TRIANGLE;
    stl[80] = 1;
    assert_rejected(stl, sizeof stl, "binary STL");
    snprintf(holed + 4000, 96, "\nf 3 2 1\n");
    assert_rejected(holed, sizeof holed, ":5: the file is damaged");
}

static void files_that_cannot_be_read_are_named(void **state)
{
    (void)state;
    const gel_mesh *mesh = NULL;
    gel_error error;
    assert_int_equal(gel_mesh_load(NULL, "no\nsuch %s.obj", &mesh, &error), GEL_ERROR_FILE);
    assert_string_equal(error.message, "no?such %s.obj: cannot be read: No such file or directory");
    assert_int_equal(gel_mesh_load(NULL, CASES, &mesh, &error), GEL_ERROR_FILE);

    char path[] = "/tmp/gelatin-sparse-XXXXXX";
    int file = mkstemp(path);
    assert_int_equal(ftruncate(file, (off_t)17 << 30), 0);
    gel_status status = gel_mesh_load(NULL, path, &mesh, &error);
    close(file);
    unlink(path);
    assert_int_equal(status, GEL_ERROR_LIMIT);
    assert_null(mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_of_a_triangle_agree),
        cmocka_unit_test(wide_text_is_read_either_way_round),
        cmocka_unit_test(wide_text_needs_no_mark_and_no_ascii_start),
        cmocka_unit_test(long_wide_text_is_read_from_a_file_or_a_pipe),
        cmocka_unit_test(a_lone_surrogate_becomes_a_question_mark),
        cmocka_unit_test(a_name_may_end_in_a_backslash),
        cmocka_unit_test(a_last_face_may_mix_forms_without_a_line_end),
        cmocka_unit_test(numbers_round_as_strtod_does),
        cmocka_unit_test(positions_lie_on_the_file_at_any_scale),
        cmocka_unit_test(vertex_colours_come_in_either_range),
        cmocka_unit_test(vertex_colours_run_to_255_once_one_reaches_2),
        cmocka_unit_test(the_fast_path_agrees_with_the_general_one),
        cmocka_unit_test(lines_are_counted_across_windows),
        cmocka_unit_test(bad_uv_and_normal_indices_only_warn),
        cmocka_unit_test(errors_say_where_and_why),
        cmocka_unit_test(files_that_cannot_be_read_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
