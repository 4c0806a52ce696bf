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

void geli_refuse_if_cut(const geli_obj *obj)
{
    if (!obj->source->line_ended)
        geli_refuse(obj->job, GEL_ERROR_FORMAT, obj->place,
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

/* From a number in the file to an index from 0, or GEL_NONE if it can never be right. */
static uint32_t resolve(geli_obj *obj, geli_references *references, double number, uint32_t count)
{
    if (number < 0 && -number <= count)
        return count - (uint32_t)-number;
    if (!(number >= 1 && number <= GEL_MAX_VERTICES)) {
        if (!references->first_bad_line)
            references->first_bad_line = obj->place.line;
        return GEL_NONE;
    }
    uint32_t index = (uint32_t)number - 1, promised = references->promises.count;
    if (index >= count && (!promised || index > references->promises.items[promised - 1].index))
        GELI_PUSH(obj->job, references->promises) = (geli_promise){index, obj->place.line};
    return index;
}

static uint32_t resolve_vertex(geli_obj *obj, const reference *found)
{
    double number = found->numbers[VERTEX];
    uint32_t count = obj->draft->points.count, index = resolve(obj, &obj->to_vertices, number, count);
    if (index != GEL_NONE)
        return index;
    if (number == 0)
        geli_refuse(obj->job, GEL_ERROR_FORMAT, obj->place,
                    "vertex index 0, but OBJ counts from 1; add 1 to every index");
    if (!isnan(number))
        geli_refuse(obj->job, GEL_ERROR_FORMAT, obj->place,
                    "vertex index %.*s is out of range: %u vertices come before it; export the model again",
                    geli_shown(found->word), found->word.at, count);
    if (geli_is_word(found->word, "-"))
        geli_refuse_if_cut(obj);
    geli_refuse(obj->job, GEL_ERROR_FORMAT, obj->place,
                "\"%.*s\" is not a vertex index; correct the line or export the model again", geli_shown(found->word),
                found->word.at);
}

static void reserve_corner(geli_obj *obj, const reference *found)
{
    geli_draft *draft = obj->draft;
    geli_indices *corners = &draft->corner_vertex;
    geli_check_limit(obj->job, obj->place, corners->count + 1, GEL_MAX_CORNERS, "face corners");
    bool grows = corners->count == corners->capacity;
    GELI_RESERVE(obj->job, *corners, 1);
    if (corners->capacity > GEL_MAX_CORNERS)
        corners->capacity = GEL_MAX_CORNERS;
    for (unsigned slot = UV; slot <= NORMAL; slot++) {
        uint32_t **indices = slot == UV ? &draft->corner_uv : &draft->corner_normal;
        bool starts = !*indices && found->given >> slot & 1;
        if (starts || (grows && *indices))
            *indices = geli_rescratch(obj->job, *indices, corners->capacity, sizeof(uint32_t));
        if (starts)
            memset(*indices, 0xff, corners->count * sizeof(uint32_t));
    }
}

static void add_corner(geli_obj *obj, const reference *found)
{
    geli_draft *draft = obj->draft;
    reserve_corner(obj, found);
    uint32_t corner = draft->corner_vertex.count++;
    draft->corner_vertex.items[corner] = resolve_vertex(obj, found);
    if (draft->corner_uv)
        draft->corner_uv[corner] =
            found->given >> UV & 1 ? resolve(obj, &obj->to_uvs, found->numbers[UV], draft->uvs.count) : GEL_NONE;
    if (draft->corner_normal)
        draft->corner_normal[corner] =
            found->given >> NORMAL & 1 ? resolve(obj, &obj->to_normals, found->numbers[NORMAL], draft->normals.count)
                                       : GEL_NONE;
}

static geli_span without_comment(geli_span text)
{
    const char *hash = memchr(text.at, '#', geli_length(text));
    return (geli_span){text.at, hash ? hash : text.end};
}

static bool has_mixed_face(const geli_draft *draft, const uint32_t *indices)
{
    const uint32_t *starts = draft->face_start.items;
    for (uint32_t f = 0; indices && f < geli_draft_faces(draft); f++)
        for (uint32_t c = starts[f] + 1; c < starts[f + 1]; c++)
            if ((indices[c] == GEL_NONE) != (indices[c - 1] == GEL_NONE))
                return true;
    return false;
}

/* Of a face whose last corner has fewer indices than the others: whether nothing but a cut explains that. */
static bool ends_within_corner(const geli_obj *obj, geli_span text)
{
    const geli_draft *draft = obj->draft;
    return !obj->source->line_ended && text.end[-1] != ' ' && text.end[-1] != '\t' &&
           !memchr(text.at, '#', geli_length(text)) && !has_mixed_face(draft, draft->corner_uv) &&
           !has_mixed_face(draft, draft->corner_normal);
}

void geli_read_face(geli_obj *obj, geli_span text)
{
    geli_draft *draft = obj->draft;
    geli_span corners = without_comment(text);
    uint32_t count = 0;
    unsigned shared = ~0u, last = 0; /* the slots that all corners but the last have, and that the last has */
    for (reference found; take_reference(&corners, &found); count++) {
        add_corner(obj, &found);
        shared &= count ? last : ~0u;
        last = found.given;
    }
    if (count < 3 || (shared & ~last && ends_within_corner(obj, text)))
        geli_refuse_if_cut(obj);
    geli_check_limit(obj->job, obj->place, draft->face_start.count, GEL_MAX_FACES, "faces");
    GELI_PUSH(obj->job, draft->face_start) = draft->corner_vertex.count;
    if (draft->face_start.capacity > GEL_MAX_FACES + 1)
        draft->face_start.capacity = GEL_MAX_FACES + 1;
}

static void add_link(geli_obj *obj, uint32_t from, uint32_t to)
{
    geli_check_limit(obj->job, obj->place, obj->draft->links.count + 1, GEL_MAX_FACES, "segments and points");
    GELI_PUSH(obj->job, obj->draft->links) = (geli_link){{from, to}};
}

void geli_read_links(geli_obj *obj, geli_span text, bool joined)
{
    text = without_comment(text);
    uint32_t count = 0, previous = GEL_NONE;
    for (reference found; take_reference(&text, &found); count++) {
        uint32_t vertex = resolve_vertex(obj, &found);
        if (!joined || count)
            add_link(obj, joined ? previous : vertex, vertex);
        previous = vertex;
    }
    if (count < (joined ? 2u : 1u))
        geli_refuse_if_cut(obj);
}

static const geli_promise *first_broken(const geli_references *references, uint32_t count)
{
    for (uint32_t i = 0; i < references->promises.count; i++)
        if (references->promises.items[i].index >= count)
            return &references->promises.items[i];
    return NULL;
}

static void forgive(geli_obj *obj, const geli_references *references, uint32_t *indices, uint32_t count,
                    const char *keyword)
{
    const geli_promise *broken = first_broken(references, count);
    geli_place place = {obj->place.file, references->first_bad_line};
    if (broken && (!place.line || broken->line < place.line))
        place.line = broken->line;
    if (place.line)
        geli_warn(obj->job, place, "a `%s` index is not among the file's %u; such indices are ignored", keyword, count);
    for (uint32_t c = 0; broken && c < obj->draft->corner_vertex.count; c++)
        if (indices[c] >= count)
            indices[c] = GEL_NONE;
}

void geli_settle_indices(geli_obj *obj)
{
    geli_draft *draft = obj->draft;
    const geli_promise *broken = first_broken(&obj->to_vertices, draft->points.count);
    if (broken)
        geli_refuse(obj->job, GEL_ERROR_FORMAT, (geli_place){obj->place.file, broken->line},
                    "vertex index %u is out of range: the file has %u vertices; export the model again",
                    broken->index + 1, draft->points.count);
    forgive(obj, &obj->to_uvs, draft->corner_uv, draft->uvs.count, "vt");
    forgive(obj, &obj->to_normals, draft->corner_normal, draft->normals.count, "vn");
    geli_drop(obj->job, obj->to_vertices.promises.items);
    geli_drop(obj->job, obj->to_uvs.promises.items);
    geli_drop(obj->job, obj->to_normals.promises.items);
}
