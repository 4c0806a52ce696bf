/* The general OBJ parser, which handles every line that the fast path does not. */
#include "mesh/obj/obj.h"

#include "mesh/obj/mtl_resolve.h"
#include "mesh/obj/obj_elements.h"
#include "mesh/obj/obj_fast.h"
#include "mesh/text/number.h"
#include "mesh/text/source_lines.h"

#include <math.h>
#include <string.h>

enum {
    MAX_GROUPS_PER_LINE = 32, /* each name costs a list of the faces' particles */
    ZERO_BLOCK_SIZE = 32      /* NULs in a row that no exporter writes between statements */
};

/* The groups that the elements from here on belong to. */
typedef struct membership {
    uint32_t groups[MAX_GROUPS_PER_LINE], count;
    uint32_t first_face, first_segment;
} membership;

typedef struct reader {
    geli_obj_parser obj;
    geli_materials *materials;
    membership object, group;
    uint32_t free_form_line, zero_block_line;
    bool warned_of_commas;
} reader;

/* Appends a point, UV or normal. The fast path checks only the capacity, so that is capped at the limit. */
#define ADD_LIMITED(obj, list, things, item)                                                                           \
    do {                                                                                                               \
        geli_check_limit((obj)->job, (obj)->location, (list).count + 1, GEL_MAX_VERTICES, things);                     \
        GELI_PUSH((obj)->job, list) = (item);                                                                          \
        (list).capacity = (list).capacity < GEL_MAX_VERTICES ? (list).capacity : GEL_MAX_VERTICES;                     \
    } while (0)

static geli_numbers read_numbers(reader *self, geli_span text)
{
    geli_numbers numbers = geli_read_numbers(text);
    if ((numbers.decimal_commas || numbers.separating_commas) && !self->warned_of_commas) {
        self->warned_of_commas = true;
        geli_job_warn(self->obj.job, self->obj.location,
                      numbers.decimal_commas ? "numbers have decimal commas; they are read as decimal points"
                                             : "numbers are separated by commas; they are read as spaces");
    }
    return numbers;
}

/* For the numbers that do no harm when they are missing or not finite. */
static float number_or(const geli_numbers *numbers, uint32_t i, float fallback)
{
    return i < numbers->count && fabs(numbers->values[i]) < 1e30 ? (float)numbers->values[i] : fallback;
}

/* Whether a number looks cut off, as "-" and "1.5e" do. */
static bool looks_truncated(geli_span word)
{
    return !geli_is_empty(word) && word.end[-1] != '\0' && strchr("+-eE", word.end[-1]);
}

static void check_coordinates(const geli_obj_parser *obj, const geli_numbers *numbers)
{
    for (uint32_t i = 0; i < 3 && i < numbers->count; i++) {
        geli_span word = numbers->words[i];
        if (isnan(numbers->values[i])) {
            if (looks_truncated(word))
                geli_fail_if_truncated(obj);
            geli_job_fail(obj->job, GEL_ERROR_FORMAT, obj->location,
                          "the coordinate \"%.*s\" is not a finite number; correct the line or export the model again",
                          geli_shown_length(word), word.at);
        }
        if (fabs(numbers->values[i]) > GELI_MAX_COORDINATE)
            geli_job_fail(obj->job, GEL_ERROR_LIMIT, obj->location,
                          "the coordinate %.*s is past the limit of 1e100; scale the model down",
                          geli_shown_length(word), word.at);
    }
    if (numbers->count < 3) {
        geli_fail_if_truncated(obj);
        geli_job_fail(obj->job, GEL_ERROR_FORMAT, obj->location,
                      "a vertex needs 3 coordinates, and this one has %u; correct the line or export the model again",
                      numbers->count);
    }
}

/* x y z, then w, or r g b, or r g b a, or w r g b a. The weight matters only to curves. */
static void read_vertex(reader *self, geli_span text)
{
    geli_obj_parser *obj = &self->obj;
    geli_raw_mesh *raw = obj->raw;
    geli_numbers numbers = read_numbers(self, text);
    check_coordinates(obj, &numbers);
    geli_point point = {{numbers.values[0], numbers.values[1], numbers.values[2]}};
    ADD_LIMITED(obj, raw->points, "vertices", point);
    if (numbers.count < 6)
        return;
    while (raw->colors.count < raw->points.count)
        GELI_PUSH(obj->job, raw->colors) = (geli_color){{-1, -1, -1, -1}};
    for (uint32_t i = 0; i < 4; i++)
        raw->colors.items[raw->colors.count - 1].channels[i] =
            number_or(&numbers, (numbers.count == 8 ? 4 : 3) + i, -1);
}

static void read_uv(reader *self, geli_span text)
{
    geli_numbers numbers = read_numbers(self, text);
    if (numbers.count == 0)
        geli_fail_if_truncated(&self->obj);
    geli_uv uv = {number_or(&numbers, 0, 0), number_or(&numbers, 1, 0)};
    ADD_LIMITED(&self->obj, self->obj.raw->uvs, "texture coordinates", uv);
}

static void read_normal(reader *self, geli_span text)
{
    geli_numbers numbers = read_numbers(self, text);
    if (numbers.count < 3)
        geli_fail_if_truncated(&self->obj);
    gel_vec3 normal = {number_or(&numbers, 0, NAN), number_or(&numbers, 1, NAN), number_or(&numbers, 2, NAN)};
    ADD_LIMITED(&self->obj, self->obj.raw->normals, "normals", normal);
}

static void read_face(reader *self, geli_span text)
{
    geli_read_face(&self->obj, text);
}

static void read_polyline(reader *self, geli_span text)
{
    geli_read_segments(&self->obj, text, true);
}

static void read_points(reader *self, geli_span text)
{
    geli_read_segments(&self->obj, text, false);
}

static void end_membership(const geli_obj_parser *obj, membership *members)
{
    geli_raw_mesh *raw = obj->raw;
    geli_group_range range = {0, members->first_face, geli_raw_face_count(raw), members->first_segment,
                              raw->segments.count};
    bool is_empty = range.first_face == range.end_face && range.first_segment == range.end_segment;
    for (uint32_t i = 0; i < members->count && !is_empty; i++) {
        range.group = members->groups[i];
        GELI_PUSH(obj->job, raw->group_ranges) = range;
    }
    *members = (membership){.first_face = range.end_face, .first_segment = range.end_segment};
}

static void join_group(const geli_obj_parser *obj, membership *members, geli_span name)
{
    if (!geli_is_empty(name) && members->count < MAX_GROUPS_PER_LINE)
        members->groups[members->count++] = geli_intern_name(obj->job, &obj->raw->group_names, name);
}

static void read_object(reader *self, geli_span text)
{
    end_membership(&self->obj, &self->object);
    join_group(&self->obj, &self->object, geli_unquote(geli_strip_likely_comment(geli_strip_comment(text))));
}

static void read_group(reader *self, geli_span text)
{
    end_membership(&self->obj, &self->group);
    text = geli_strip_likely_comment(geli_strip_comment(text));
    while (!geli_is_empty(text))
        join_group(&self->obj, &self->group, geli_unquote(geli_take_phrase(&text)));
}

static void start_run(const geli_obj_parser *obj, geli_face_runs *runs, uint32_t value)
{
    geli_face_run run = {geli_raw_face_count(obj->raw), value};
    if (runs->count && runs->items[runs->count - 1].first_face == run.first_face)
        runs->count--;
    GELI_PUSH(obj->job, *runs) = run;
}

static void read_smoothing(reader *self, geli_span text)
{
    geli_span word = geli_take_word(&text);
    double number = 0;
    if (!geli_scan_number(word, '.', &number))
        number = geli_is_word(word, "on");
    start_run(&self->obj, &self->obj.raw->smoothing_runs, number >= 1 && number <= UINT32_MAX ? (uint32_t)number : 0);
}

static void read_usemtl(reader *self, geli_span text)
{
    geli_raw_mesh *raw = self->obj.raw;
    geli_span name = geli_unquote(geli_strip_comment(text));
    bool is_none = geli_is_empty(name) || geli_is_word(name, "(null)");
    uint32_t finish = is_none ? GEL_NONE : geli_intern_name(self->obj.job, &raw->finish_names, name);
    if (finish == self->materials->use_lines.count)
        GELI_PUSH(self->obj.job, self->materials->use_lines) = self->obj.location.line;
    start_run(&self->obj, &raw->finish_runs, finish);
}

static void read_mtllib(reader *self, geli_span text)
{
    geli_add_mtllib(self->materials, text, self->obj.location.line);
}

static void note_free_form(reader *self, geli_span text)
{
    (void)text;
    if (!self->free_form_line)
        self->free_form_line = self->obj.location.line;
}

static const struct {
    const char *keyword;
    void (*read)(reader *self, geli_span text);
} statements[] = {
    {"v", read_vertex},       {"f", read_face},          {"vt", read_uv},          {"vn", read_normal},
    {"l", read_polyline},     {"p", read_points},        {"s", read_smoothing},    {"g", read_group},
    {"o", read_object},       {"fo", read_face},         {"mtllib", read_mtllib},  {"usemtl", read_usemtl},
    {"curv", note_free_form}, {"curv2", note_free_form}, {"surf", note_free_form},
};

/* A failed download or disk leaves blocks of zeros. The vertices lost there would shift every later index. */
static void check_for_zero_block(reader *self, geli_span line)
{
    static const char zeros[ZERO_BLOCK_SIZE];
    const char *found = geli_find_bytes(line, zeros, sizeof zeros);
    bool has_text = !geli_is_empty(geli_trim((geli_span){found ? found : line.at, line.end}));
    if (found && !self->zero_block_line)
        self->zero_block_line = self->obj.location.line;
    if (self->zero_block_line && has_text)
        geli_job_fail(self->obj.job, GEL_ERROR_FORMAT, (geli_location){self->obj.location.file, self->zero_block_line},
                      "the file is damaged: it has a block of binary zeros here; export or download it again");
}

static void read_statement(reader *self, geli_span line)
{
    check_for_zero_block(self, line);
    geli_span keyword = geli_take_word(&line);
    if (geli_is_empty(keyword) || *keyword.at == '#')
        return;
    for (size_t i = 0; i < sizeof statements / sizeof *statements; i++) {
        if (geli_is_word(keyword, statements[i].keyword)) {
            statements[i].read(self, line);
            return;
        }
    }
    geli_read_material_statement(self->materials, keyword, line, self->obj.location);
}

static void check_contents(const reader *self)
{
    geli_job *job = self->obj.job;
    const geli_raw_mesh *raw = self->obj.raw;
    geli_location free_form = {self->obj.location.file, self->free_form_line};
    if (geli_raw_face_count(raw) || raw->segments.count) {
        if (free_form.line)
            geli_job_warn(job, free_form, "free-form curves and surfaces are left out; convert them to polygons");
        return;
    }
    if (free_form.line)
        geli_job_fail(job, GEL_ERROR_FORMAT, free_form,
                      "the file has only free-form (NURBS) curves or surfaces; export it again as a polygon mesh");
    if (raw->points.count)
        geli_job_fail(job, GEL_ERROR_FORMAT, geli_whole_file(job),
                      "%u vertices but no faces: a point cloud, or a file that was cut off; make a surface from the "
                      "points, with MeshLab for instance, or export it again",
                      raw->points.count);
    geli_job_fail(job, GEL_ERROR_FORMAT, geli_whole_file(job), "no geometry: %s",
                  self->materials->entries.count ? "this is a material library; open the .obj file that uses it"
                                                 : "the file has no vertices; select the model and export it as OBJ");
}

void geli_parse_obj(geli_source *source, geli_raw_mesh *raw, geli_materials *materials)
{
    reader self = {.obj = {.job = source->job, .source = source, .raw = raw, .location = source->location},
                   .materials = materials};
    GELI_PUSH(source->job, raw->face_start) = 0;
    for (geli_span line; geli_take_line(source, &line, &self.obj.location);) {
        read_statement(&self, line);
        if (!self.zero_block_line)
            geli_read_fast_lines(source, raw);
    }
    end_membership(&self.obj, &self.object);
    end_membership(&self.obj, &self.group);
    geli_check_forward_refs(&self.obj);
    check_contents(&self);
}
