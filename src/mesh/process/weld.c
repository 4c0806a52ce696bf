/* Welds a file's `v` lines into vertices and particles, and picks the origin and unit of their positions. */
#include "mesh/process/stages.h"

#include "base/bytes.h"
#include "mesh/core/hash_index.h"

#include <math.h>

enum {
    REFERENCED = 1, /* used by some element */
    NEEDED = 2,     /* set on the first vertex at a position, if an element that is not dropped has a corner there */
    PREFETCH_DISTANCE = 16
};

/* Adding zero makes -0 and 0 alike. */
static uint64_t hash_point(const geli_point *point)
{
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++)
        hash = geli_hash(hash, geli_double_bits(point->at[axis] + 0.0));
    return hash;
}

/* For each `v` line, the first at exactly its position. */
static uint32_t *find_canonical(geli_job *job, const geli_point *points, uint32_t count)
{
    /* A slot holds a line's index under some bits of its hash, so that a miss seldom has to look at the point. */
    const uint32_t index_mask = (1u << 26) - 1, slot_count = 2 * count + 1;
    _Static_assert(GEL_MAX_VERTICES < (1u << 26) - 1, "an index must fit under the hash bits");
    uint32_t *slots = geli_scratch_indices(job, slot_count), *canonical = geli_scratch(job, count, sizeof *canonical);
    for (uint32_t v = 0; v < count; v++) {
        if (v + PREFETCH_DISTANCE < count)
            __builtin_prefetch(&slots[geli_hash_slot(hash_point(&points[v + PREFETCH_DISTANCE]), slot_count)]);
        uint64_t hash = hash_point(&points[v]);
        uint32_t slot = geli_hash_slot(hash, slot_count), tag = (uint32_t)hash & ~index_mask;
        for (; slots[slot] != GEL_NONE; slot = slot + 1 < slot_count ? slot + 1 : 0) {
            const double *a = points[v].at, *b = points[slots[slot] & index_mask].at;
            if ((slots[slot] & ~index_mask) == tag && a[0] == b[0] && a[1] == b[1] && a[2] == b[2])
                break;
        }
        if (slots[slot] == GEL_NONE)
            slots[slot] = tag | v;
        canonical[v] = slots[slot] & index_mask;
    }
    geli_scratch_free(job, slots);
    return canonical;
}

static bool has_three_positions(const uint32_t *vertices, uint32_t count, const uint32_t *canonical)
{
    uint32_t second = 1;
    while (second < count && canonical[vertices[second]] == canonical[vertices[0]])
        second++;
    for (uint32_t c = second + 1; c < count; c++)
        if (canonical[vertices[c]] != canonical[vertices[0]] && canonical[vertices[c]] != canonical[vertices[second]])
            return true;
    return false;
}

static uint8_t *mark_uses(geli_job *job, const geli_raw_mesh *raw, const uint32_t *canonical)
{
    uint8_t *marks = geli_scratch_zeroed(job, raw->points.count, 1);
    for (uint32_t f = 0; f < geli_raw_face_count(raw); f++) {
        const uint32_t *start = &raw->face_start.items[f], *vertices = raw->corner_vertex.items;
        uint8_t need = start[1] > start[0] && has_three_positions(vertices + start[0], start[1] - start[0], canonical);
        for (uint32_t c = start[0], end = start[1]; c < end; c++) {
            marks[vertices[c]] |= REFERENCED;
            marks[canonical[vertices[c]]] |= need ? NEEDED : 0;
        }
    }
    for (uint32_t i = 0; i < raw->segments.count; i++) {
        for (int end = 0; end < 2; end++) {
            marks[raw->segments.items[i].ends[end]] |= REFERENCED;
            marks[canonical[raw->segments.items[i].ends[end]]] |= NEEDED;
        }
    }
    return marks;
}

/* Returns the vertex of each `v` line, or GEL_NONE. */
static uint32_t *number_vertices(geli_job *job, const geli_raw_mesh *raw)
{
    gel_mesh *mesh = job->mesh;
    uint32_t lines = raw->points.count;
    uint32_t *canonical = raw->welds ? raw->welds : find_canonical(job, raw->points.items, lines);
    uint8_t *marks = mark_uses(job, raw, canonical);
    uint32_t *particle_at = geli_scratch_indices(job, lines);
    uint32_t *particles = geli_scratch(job, lines, sizeof *particles),
             *numbers = geli_scratch(job, lines, sizeof *numbers);
    for (uint32_t v = 0; v < lines; v++) {
        uint32_t first = canonical[v];
        canonical[v] = GEL_NONE;
        if (!(marks[v] & REFERENCED) || !(marks[first] & NEEDED))
            continue;
        if (particle_at[first] == GEL_NONE)
            particle_at[first] = mesh->particle_count++;
        particles[mesh->vertex_count] = particle_at[first];
        numbers[mesh->vertex_count] = v + 1;
        canonical[v] = mesh->vertex_count++;
    }
    geli_scratch_free(job, marks);
    geli_scratch_free(job, particle_at);
    if (mesh->particle_count == lines) {
        geli_scratch_free(job, particles);
        geli_scratch_free(job, numbers);
        mesh->vertex_particle = geli_owned_iota(job, (size_t)lines + 1);
        mesh->vertex_number = mesh->vertex_particle + 1;
    } else {
        mesh->vertex_particle = geli_owned_adopt(job, particles, mesh->vertex_count, sizeof *particles);
        mesh->vertex_number = geli_owned_adopt(job, numbers, mesh->vertex_count, sizeof *numbers);
    }
    mesh->file_vertex_count = lines;
    mesh->unused_vertex_count = lines - mesh->vertex_count;
    mesh->welded_vertex_count = mesh->vertex_count - mesh->particle_count;
    return canonical;
}

/* The greatest power of two up to `length`, within the range that keeps volumes finite. */
static double power_below(double length)
{
    int exponent = 0;
    frexp(length > 1 / GELI_MAX_COORDINATE ? length : 1 / GELI_MAX_COORDINATE, &exponent);
    return ldexp(1, exponent - 1);
}

static void choose_frame(gel_mesh *mesh, const geli_point *points)
{
    geli_point low = points[mesh->vertex_number[0] - 1], high = low;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        const double *at = points[mesh->vertex_number[v] - 1].at;
        for (int axis = 0; axis < 3; axis++) {
            low.at[axis] = at[axis] < low.at[axis] ? at[axis] : low.at[axis];
            high.at[axis] = at[axis] > high.at[axis] ? at[axis] : high.at[axis];
        }
    }
    double longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        mesh->low[axis] = low.at[axis] + 0.0;
        mesh->high[axis] = high.at[axis] + 0.0;
        /* A round origin near the centre lets round coordinates, zero above all, come back exactly. */
        double side = high.at[axis] - low.at[axis], step = power_below(side) / 256;
        mesh->origin[axis] = side > 0 ? floor((low.at[axis] + side / 2) / step + 0.5) * step : mesh->low[axis];
        longest = side > longest ? side : longest;
    }
    mesh->unit = longest > 0 ? power_below(longest) : 1;
}

static void place_particles(geli_job *job, const geli_point *points)
{
    gel_mesh *mesh = job->mesh;
    choose_frame(mesh, points);
    gel_vec3 *positions = geli_owned_alloc(job, mesh->particle_count, sizeof *positions);
    double scale = 1 / mesh->unit;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        const double *at = points[mesh->vertex_number[v] - 1].at;
        positions[mesh->vertex_particle[v]] = (gel_vec3){(float)((at[0] + 0.0 - mesh->origin[0]) * scale),
                                                         (float)((at[1] + 0.0 - mesh->origin[1]) * scale),
                                                         (float)((at[2] + 0.0 - mesh->origin[2]) * scale)};
    }
    mesh->positions = positions;
}

/* Colours are read as 0 to 255 if any channel in the file reaches 2, and otherwise as 0 to 1; alpha is judged
 * separately. A channel that was not given is 255. */
static void convert_colors(geli_job *job, const geli_raw_mesh *raw)
{
    gel_mesh *mesh = job->mesh;
    float scales[2] = {255, 255};
    for (uint32_t v = 0; v < raw->colors.count; v++)
        for (int i = 0; i < 4; i++)
            if (raw->colors.items[v].channels[i] >= 2)
                scales[i / 3] = 1;
    uint8_t *colors = geli_owned_alloc(job, mesh->vertex_count, 4);
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        uint32_t line = mesh->vertex_number[v] - 1;
        for (size_t i = 0; i < 4; i++) {
            float given = line < raw->colors.count ? raw->colors.items[line].channels[i] : -1;
            float level = given > 0 ? given * scales[i / 3] : 0;
            colors[4 * v + i] = (uint8_t)(given > -1 && level < 255 ? floorf(level + 0.5f) : 255);
        }
    }
    mesh->vertex_colors = colors;
}

void geli_weld(geli_job *job, geli_raw_mesh *raw)
{
    uint32_t *line_vertex = number_vertices(job, raw);
    if (job->mesh->vertex_count == 0)
        geli_job_fail(job, GEL_ERROR_FORMAT, geli_whole_file(job),
                      "no usable faces: each has collapsed to a line or a point; export the model again, with more "
                      "decimal places if it is tiny");
    if (job->mesh->unused_vertex_count) {
        for (uint32_t c = 0; c < raw->corner_vertex.count; c++)
            raw->corner_vertex.items[c] = line_vertex[raw->corner_vertex.items[c]];
        for (uint32_t i = 0; i < raw->segments.count; i++)
            for (int end = 0; end < 2; end++)
                raw->segments.items[i].ends[end] = line_vertex[raw->segments.items[i].ends[end]];
    }
    geli_scratch_free(job, line_vertex);
    place_particles(job, raw->points.items);
    if (raw->colors.count)
        convert_colors(job, raw);
    geli_scratch_free(job, raw->points.items);
    geli_scratch_free(job, raw->colors.items);
}
