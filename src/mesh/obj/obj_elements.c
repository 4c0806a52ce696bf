#include "mesh/obj/obj_elements.h"

#include "mesh/text/number.h"

#include <math.h>
#include <string.h>

enum {
    VERTEX,
    UV,
    NORMAL,
    SLOTS
};

/* One word of an element, such as 7/2/5. */
typedef struct reference {
    geli_span word;
    double numbers[SLOTS]; /* NaN if the slot holds no whole number */
    unsigned given;        /* a bit for each slot that is not empty */
} reference;

void geli_fail_if_truncated(const geli_obj_parser *obj)
{
    if (!obj->source->line_ended)
        geli_job_fail(obj->job, GEL_ERROR_FORMAT, obj->location,
                      "the file is cut off in the middle of this line; export or download it again");
}

/* Scripts that print a matrix write indices as 3.0 or 3.000e+00. */
static double whole_number(geli_span text)
{
    double value = 0;
    return geli_scan_number(text, '.', &value) == text.end && value == floor(value) ? value : (double)NAN;
}

static bool take_reference(geli_span *text, reference *found)
{
    geli_span word;
    do {
        word = geli_take_word(text);
        if (geli_is_empty(word))
            return false;
        word.end -= word.end[-1] == ',';
    } while (geli_is_empty(word));

    *found = (reference){.word = word, .numbers = {NAN, NAN, NAN}};
    for (unsigned slot = 0; slot < SLOTS && word.at < word.end; slot++) {
        const char *slash = memchr(word.at, '/', geli_length(word));
        geli_span part = {word.at, slash ? slash : word.end};
        found->numbers[slot] = whole_number(part);
        found->given |= (unsigned)!geli_is_empty(part) << slot;
        word.at = slash ? slash + 1 : word.end;
    }
    return true;
}

/* Converts an OBJ index (from 1, or negative) to one from 0; GEL_NONE if no later line could make it valid. */
static uint32_t resolve(geli_obj_parser *obj, geli_references *references, double number, uint32_t count)
{
    if (number < 0 && -number <= count)
        return count - (uint32_t)-number;
    if (!(number >= 1 && number <= GEL_MAX_VERTICES)) {
        if (!references->first_bad_line)
            references->first_bad_line = obj->location.line;
        return GEL_NONE;
    }
    uint32_t index = (uint32_t)number - 1, pending = references->forward_refs.count;
    if (index >= count && (!pending || index > references->forward_refs.items[pending - 1].index))
        GELI_PUSH(obj->job, references->forward_refs) = (geli_forward_ref){index, obj->location.line};
    return index;
}

static uint32_t resolve_vertex(geli_obj_parser *obj, const reference *found)
{
    double number = found->numbers[VERTEX];
    uint32_t count = obj->raw->points.count, index = resolve(obj, &obj->to_vertices, number, count);
    if (index != GEL_NONE)
        return index;
    if (number == 0)
        geli_job_fail(obj->job, GEL_ERROR_FORMAT, obj->location,
                      "vertex index 0, but OBJ counts from 1; add 1 to every index");
    if (!isnan(number))
        geli_job_fail(obj->job, GEL_ERROR_FORMAT, obj->location,
                      "vertex index %.*s is out of range: %u vertices come before it; export the model again",
                      geli_shown_length(found->word), found->word.at, count);
    if (geli_is_word(found->word, "-"))
        geli_fail_if_truncated(obj);
    geli_job_fail(obj->job, GEL_ERROR_FORMAT, obj->location,
                  "\"%.*s\" is not a vertex index; correct the line or export the model again",
                  geli_shown_length(found->word), found->word.at);
}

static void reserve_corner(geli_obj_parser *obj, const reference *found)
{
    geli_raw_mesh *raw = obj->raw;
    geli_indices *corners = &raw->corner_vertex;
    geli_check_limit(obj->job, obj->location, corners->count + 1, GEL_MAX_CORNERS, "face corners");
    bool grows = corners->count == corners->capacity;
    GELI_RESERVE(obj->job, *corners, 1);
    if (corners->capacity > GEL_MAX_CORNERS)
        corners->capacity = GEL_MAX_CORNERS;
    for (unsigned slot = UV; slot <= NORMAL; slot++) {
        uint32_t **indices = slot == UV ? &raw->corner_uv : &raw->corner_normal;
        bool starts = !*indices && found->given >> slot & 1;
        if (starts || (grows && *indices))
            *indices = geli_scratch_resize(obj->job, *indices, corners->capacity, sizeof(uint32_t));
        if (starts)
            memset(*indices, 0xff, corners->count * sizeof(uint32_t));
    }
}

static void add_corner(geli_obj_parser *obj, const reference *found)
{
    geli_raw_mesh *raw = obj->raw;
    reserve_corner(obj, found);
    uint32_t corner = raw->corner_vertex.count++;
    raw->corner_vertex.items[corner] = resolve_vertex(obj, found);
    if (raw->corner_uv)
        raw->corner_uv[corner] =
            found->given >> UV & 1 ? resolve(obj, &obj->to_uvs, found->numbers[UV], raw->uvs.count) : GEL_NONE;
    if (raw->corner_normal)
        raw->corner_normal[corner] = found->given >> NORMAL & 1
                                         ? resolve(obj, &obj->to_normals, found->numbers[NORMAL], raw->normals.count)
                                         : GEL_NONE;
}

static geli_span without_comment(geli_span text)
{
    const char *hash = memchr(text.at, '#', geli_length(text));
    return (geli_span){text.at, hash ? hash : text.end};
}

static bool has_mixed_face(const geli_raw_mesh *raw, const uint32_t *indices)
{
    const uint32_t *starts = raw->face_start.items;
    for (uint32_t f = 0; indices && f < geli_raw_face_count(raw); f++)
        for (uint32_t c = starts[f] + 1; c < starts[f + 1]; c++)
            if ((indices[c] == GEL_NONE) != (indices[c - 1] == GEL_NONE))
                return true;
    return false;
}

/* For a face whose last corner has fewer indices than the others: whether truncation is the only explanation. */
static bool ends_within_corner(const geli_obj_parser *obj, geli_span text)
{
    const geli_raw_mesh *raw = obj->raw;
    return !obj->source->line_ended && text.end[-1] != ' ' && text.end[-1] != '\t' &&
           !memchr(text.at, '#', geli_length(text)) && !has_mixed_face(raw, raw->corner_uv) &&
           !has_mixed_face(raw, raw->corner_normal);
}

void geli_read_face(geli_obj_parser *obj, geli_span text)
{
    geli_raw_mesh *raw = obj->raw;
    geli_span corners = without_comment(text);
    uint32_t count = 0;
    unsigned shared = ~0u, last = 0; /* the slots that all corners but the last have, and that the last has */
    for (reference found; take_reference(&corners, &found); count++) {
        add_corner(obj, &found);
        shared &= count ? last : ~0u;
        last = found.given;
    }
    if (count < 3 || (shared & ~last && ends_within_corner(obj, text)))
        geli_fail_if_truncated(obj);
    geli_check_limit(obj->job, obj->location, raw->face_start.count, GEL_MAX_FACES, "faces");
    GELI_PUSH(obj->job, raw->face_start) = raw->corner_vertex.count;
    if (raw->face_start.capacity > GEL_MAX_FACES + 1)
        raw->face_start.capacity = GEL_MAX_FACES + 1;
}

static void add_segment(geli_obj_parser *obj, uint32_t from, uint32_t to)
{
    geli_check_limit(obj->job, obj->location, obj->raw->segments.count + 1, GEL_MAX_FACES, "segments and points");
    GELI_PUSH(obj->job, obj->raw->segments) = (geli_segment){{from, to}};
}

void geli_read_segments(geli_obj_parser *obj, geli_span text, bool joined)
{
    text = without_comment(text);
    uint32_t count = 0, previous = GEL_NONE;
    for (reference found; take_reference(&text, &found); count++) {
        uint32_t vertex = resolve_vertex(obj, &found);
        if (!joined || count)
            add_segment(obj, joined ? previous : vertex, vertex);
        previous = vertex;
    }
    if (count < (joined ? 2u : 1u))
        geli_fail_if_truncated(obj);
}

static const geli_forward_ref *first_out_of_range(const geli_references *references, uint32_t count)
{
    for (uint32_t i = 0; i < references->forward_refs.count; i++)
        if (references->forward_refs.items[i].index >= count)
            return &references->forward_refs.items[i];
    return NULL;
}

static void drop_bad_indices(geli_obj_parser *obj, const geli_references *references, uint32_t *indices, uint32_t count,
                             const char *keyword)
{
    const geli_forward_ref *bad = first_out_of_range(references, count);
    geli_location location = {obj->location.file, references->first_bad_line};
    if (bad && (!location.line || bad->line < location.line))
        location.line = bad->line;
    if (location.line)
        geli_job_warn(obj->job, location, "a `%s` index is not among the file's %u; such indices are ignored", keyword,
                      count);
    for (uint32_t c = 0; bad && c < obj->raw->corner_vertex.count; c++)
        if (indices[c] >= count)
            indices[c] = GEL_NONE;
}

void geli_check_forward_refs(geli_obj_parser *obj)
{
    geli_raw_mesh *raw = obj->raw;
    const geli_forward_ref *bad = first_out_of_range(&obj->to_vertices, raw->points.count);
    if (bad)
        geli_job_fail(obj->job, GEL_ERROR_FORMAT, (geli_location){obj->location.file, bad->line},
                      "vertex index %u is out of range: the file has %u vertices; export the model again",
                      bad->index + 1, raw->points.count);
    drop_bad_indices(obj, &obj->to_uvs, raw->corner_uv, raw->uvs.count, "vt");
    drop_bad_indices(obj, &obj->to_normals, raw->corner_normal, raw->normals.count, "vn");
    geli_scratch_free(obj->job, obj->to_vertices.forward_refs.items);
    geli_scratch_free(obj->job, obj->to_uvs.forward_refs.items);
    geli_scratch_free(obj->job, obj->to_normals.forward_refs.items);
}
