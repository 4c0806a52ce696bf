/* Everyday OBJ files, against the answers in expected.json, and the inputs that have ever broken a reader. */
#include "tests/support/mesh_fixture.h"

#include <cjson/cJSON.h>
#include <glob.h>

static void check_number(const cJSON *wanted, double got, const char *file)
{
    DEMAND(cJSON_IsNumber(wanted), "%s: an answer is missing", file);
    DEMAND(fabs(got - wanted->valuedouble) <= 1e-6 * fabs(wanted->valuedouble), "%s: %s is %.10g, not %.10g", file,
           wanted->string ? wanted->string : "an element", got, wanted->valuedouble);
}

static void check_triple(const cJSON *wanted, const double got[3], const char *file)
{
    for (int i = 0; i < 3; i++)
        check_number(cJSON_GetArrayItem(wanted, i), got[i], file);
}

static void check_geometry(const cJSON *answer, const gel_mesh *mesh)
{
    const struct {
        const char *key;
        double value;
    } figures[] = {{"vertices", mesh->file_vertex_count}, {"faces", mesh->face_count},
                   {"triangles", mesh->triangle_count},   {"particles", mesh->particle_count},
                   {"edges", mesh->edge_count},           {"segments", mesh->segment_count},
                   {"parts", mesh->part_count},           {"area", mesh->area}};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        check_number(cJSON_GetObjectItem(answer, figures[i].key), figures[i].value, answer->string);
    DEMAND(cJSON_IsTrue(cJSON_GetObjectItem(answer, "closed")) == mesh->closed, "%s: closed", answer->string);
    if (mesh->closed)
        check_number(cJSON_GetObjectItem(answer, "volume"), mesh->volume, answer->string);
    check_triple(cJSON_GetObjectItem(answer, "bbox_min"), mesh->low, answer->string);
    check_triple(cJSON_GetObjectItem(answer, "bbox_max"), mesh->high, answer->string);
}

static void check_finishes(const cJSON *answer, const gel_mesh *mesh)
{
    const cJSON *materials = cJSON_GetObjectItem(answer, "materials"),
                *images = cJSON_GetObjectItem(answer, "textures");
    assert_int_equal(mesh->finish_count, cJSON_GetArraySize(materials));
    int textures = 0;
    for (uint32_t i = 0; i < mesh->finish_count; i++) {
        const gel_finish *finish = &mesh->finishes[i];
        const cJSON *wanted = cJSON_GetObjectItemCaseSensitive(materials, finish->name);
        check_triple(cJSON_GetObjectItem(wanted, "Kd"),
                     (double[]){finish->diffuse.x, finish->diffuse.y, finish->diffuse.z}, answer->string);
        check_number(cJSON_GetObjectItem(wanted, "d"), finish->opacity, answer->string);
        if (finish->texture)
            assert_string_equal(finish->texture, cJSON_GetStringValue(cJSON_GetArrayItem(images, textures++)));
    }
    assert_int_equal(textures, cJSON_GetArraySize(images));
}

static void check_rejection(const cJSON *answer, const char *path)
{
    static const char *const wordings[][2] = {{"bad coordinate", "coordinate"}, {"index out of range", "out of range"},
                                              {"truncated", "cut off"},         {"empty file", "is empty"},
                                              {"binary file", "binary"},        {"free-form only", "only free-form"}};
    const char *cause = cJSON_GetStringValue(cJSON_GetObjectItem(answer, "cause"));
    for (size_t i = 0; i < COUNT_OF(wordings); i++)
        if (strcmp(cause, wordings[i][0]) == 0)
            cause = wordings[i][1];
    const gel_mesh *mesh = NULL;
    gel_error error;
    assert_int_equal(gel_mesh_load(NULL, path, &mesh, &error), GEL_ERROR_FORMAT);
    DEMAND(strncmp(error.message, path, strlen(path)) == 0 && strstr(error.message + strlen(path), cause), "%s",
           error.message);
    const cJSON *line = cJSON_GetObjectItem(answer, "line");
    if (cJSON_IsNumber(line))
        assert_int_equal(error.line, line->valueint);
}

static void check_case(const cJSON *answer)
{
    char path[256];
    snprintf(path, sizeof path, CASES "/%s", answer->string);
    if (!cJSON_IsTrue(cJSON_GetObjectItem(answer, "ok"))) {
        check_rejection(answer, path);
        return;
    }
    const gel_mesh *mesh = loaded(path);
    check_geometry(answer, mesh);
    check_finishes(answer, mesh);
    const char *warning = cJSON_GetStringValue(cJSON_GetObjectItem(answer, "warning"));
    bool warned = false;
    for (uint32_t i = 0; warning && i < mesh->warning_count; i++)
        warned |= strstr(strchr(mesh->warnings[i], ':'), warning) != NULL;
    DEMAND(warning ? warned : mesh->warning_count == 0, "%s: the warnings are wrong", path);
    gel_mesh_release(mesh);
}

static void every_case_gives_its_answer(void **state)
{
    (void)state;
    size_t size = 0;
    char *text = file_bytes(CASES "/expected.json", &size);
    cJSON *answers = cJSON_Parse(text);
    DEMAND(answers && cJSON_GetArraySize(answers) > 100, "expected.json is broken");
    for (const cJSON *answer = answers->child; answer; answer = answer->next)
        check_case(answer);
    cJSON_Delete(answers);
    free(text);
}

/* ASCII text, written in one of the ways that a tool might have. */
typedef struct spelling {
    size_t unit_size; /* bytes */
    bool is_big_endian, is_continued, is_unended;
    const char *line_end;
} spelling;

static void put_spelt(FILE *file, spelling way, const char *text)
{
    for (; *text; text++)
        for (size_t i = 0; i < way.unit_size; i++)
            fputc(i == (way.is_big_endian ? way.unit_size - 1 : 0) ? *text : 0, file);
}

static void respell(FILE *file, spelling way, const char *text)
{
    bool has_numbers = false;
    for (const char *c = text; *c; c++) {
        if (c == text || c[-1] == '\n')
            has_numbers = strchr("vflp", *c) && c[strcspn(c, "#\n")] != '#';
        bool breaks = way.is_continued && has_numbers && *c == ' ';
        put_spelt(file, way, breaks ? " \\" : (char[]){*c == '\n' ? '\0' : *c, '\0'});
        if (breaks || (*c == '\n' && (c[1] || !way.is_unended)))
            put_spelt(file, way, way.line_end);
    }
}

static void check_spellings(const char *text, const gel_mesh *wanted, const char *name)
{
    static const char *const line_ends[] = {"\n", "\r\n", "\r", "\r\r\n"};
    for (unsigned i = 0; i < 5 * 16; i++) {
        spelling way = {(size_t)1 << (i / 16 + 1) / 2, i / 16 % 2, i & 4, i & 8, line_ends[i % 4]};
        memory_file out;
        respell(open_memory_file(&out), way, text);
        fclose(out.file);
        const gel_mesh *mesh = parsed_bytes(out.text, out.size, CASES);
        DEMAND(!mesh_difference(wanted, mesh), "%s differs in spelling %u", name, i);
        gel_mesh_release(mesh);
        free(out.text);
    }
}

static void encodings_line_ends_and_continuations_combine(void **state)
{
    (void)state;
    glob_t found;
    assert_int_equal(glob(CASES "/{elem,idx,num,tex}_*.obj", GLOB_BRACE, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        size_t size = 0;
        char *text = file_bytes(found.gl_pathv[i], &size);
        const gel_mesh *wanted = NULL;
        if (gel_mesh_parse(NULL, text, size, "test.obj", CASES, &wanted, NULL) == GEL_OK)
            check_spellings(text, wanted, found.gl_pathv[i]);
        gel_mesh_release(wanted);
        free(text);
    }
    globfree(&found);
}

/* Whole, and cut short at many lengths. */
static void every_file_is_read_or_refused_cleanly(void **state)
{
    (void)state;
    glob_t found;
    assert_int_equal(
        glob("src/tests/data/{obj-cases/*.obj,mesh/*.obj,mesh/*.gelmesh,mesh/fuzzed/*}", GLOB_BRACE, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        size_t size = 0;
        char *data = file_bytes(found.gl_pathv[i], &size);
        for (size_t cut = 0; cut <= size; cut += 1 + size / 40) {
            const char *fault = mesh_check_input(data, size - cut, CASES);
            fault = fault ? fault : mesh_check_with_fixed_checksums(data, size - cut);
            DEMAND(!fault, "%s less %zu bytes: %s", found.gl_pathv[i], cut, fault);
        }
        free(data);
    }
    globfree(&found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_case_gives_its_answer),
                                       cmocka_unit_test(encodings_line_ends_and_continuations_combine),
                                       cmocka_unit_test(every_file_is_read_or_refused_cleanly)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
