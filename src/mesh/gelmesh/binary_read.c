/* Reads a .gelmesh file. A checksum shows only that a file is as it was written, so every index and number is validated
 * as well. */
#include "mesh/gelmesh/binary.h"

#include "base/bytes.h"
#include "mesh/gelmesh/extras.h"
#include "mesh/process/raw_mesh.h"
#include "mesh/process/topology.h"
#include "mesh/process/triangulate.h"
#include "mesh/text/paths.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static void *allocate_words(geli_page_reader *reader, size_t count)
{
    geli_require_words(reader, count);
    return geli_owned_alloc(reader->source->job, count, sizeof(uint32_t));
}

/* Each word plus `bias` must be below `limit`; a bias of 1 lets GEL_NONE through. */
static void read_below(geli_page_reader *reader, uint32_t *words, size_t count, uint32_t limit, uint32_t bias)
{
    for (size_t done = 0; done < count; done += GELI_RUN_LENGTH) {
        size_t length = geli_run_length(done, count);
        geli_read_run(reader, words + done, length);
        uint32_t faults = 0;
        for (size_t i = 0; i < length; i++)
            faults |= words[done + i] + bias >= limit;
        geli_require(reader, !faults);
    }
}

static uint32_t *read_indices(geli_page_reader *reader, size_t count, uint32_t limit)
{
    uint32_t *indices = allocate_words(reader, count);
    read_below(reader, indices, count, limit, 0);
    return indices;
}

static uint32_t *read_optional_indices(geli_page_reader *reader, size_t count, uint32_t limit)
{
    uint32_t *indices = allocate_words(reader, count);
    read_below(reader, indices, count, limit + 1, 1);
    return indices;
}

static uint32_t *read_rising(geli_page_reader *reader, size_t count, uint32_t limit, uint32_t min_step)
{
    uint32_t *words = read_indices(reader, count, limit), faults = 0;
    for (size_t i = 1; i < count; i++)
        faults |= words[i] < words[i - 1] + min_step;
    geli_require(reader, !faults);
    return words;
}

static void *read_floats(geli_page_reader *reader, size_t count, float limit)
{
    float *values = allocate_words(reader, count);
    uint32_t run[GELI_RUN_LENGTH];
    for (size_t done = 0; done < count; done += GELI_RUN_LENGTH) {
        size_t length = geli_run_length(done, count);
        geli_read_run(reader, run, length);
        memcpy(values + done, run, length * sizeof *run);
        uint32_t faults = 0;
        for (size_t i = 0; i < length; i++)
            faults |= !(fabsf(values[done + i]) <= limit);
        geli_require(reader, !faults);
    }
    return values;
}

static double read_within(geli_page_reader *reader, double limit)
{
    double value = geli_read_double(reader);
    geli_require(reader, fabs(value) <= limit);
    return value;
}

static uint32_t read_header(geli_page_reader *reader, gel_mesh *mesh)
{
    uint32_t flags = geli_read_word(reader);
#define READ_WORD(field) mesh->field = geli_read_word(reader);
#define READ_DOUBLE(field) mesh->field = read_within(reader, DBL_MAX);
    GELI_BINARY_WORDS(READ_WORD)
    GELI_BINARY_DOUBLES(READ_DOUBLE)
    mesh->cavity_count = reader->version >= 2 ? geli_read_word(reader) : 0;
    uint32_t inside_out = reader->version >= 2 ? geli_read_word(reader) : geli_flipped_every_face(mesh);
    geli_require(reader, mesh->cavity_count <= mesh->face_count && inside_out <= 1);
    mesh->inside_out = inside_out;
    mesh->flat = flags & GELI_IS_FLAT;
    int exponent = 0;
    geli_require(reader, flags <= GELI_ALL_FLAGS && frexp(mesh->unit, &exponent) == 0.5 && abs(exponent) < 340);
    for (int axis = 0; axis < 3; axis++)
        geli_require(reader, fabs(mesh->origin[axis]) <= 2 * GELI_MAX_COORDINATE &&
                                 mesh->low[axis] <= mesh->high[axis] && mesh->area >= 0 &&
                                 fabs(mesh->low[axis] - mesh->origin[axis]) <= 2 * mesh->unit &&
                                 fabs(mesh->high[axis] - mesh->origin[axis]) <= 2 * mesh->unit);
    geli_require(reader, mesh->part_count >= 1 && mesh->part_count <= mesh->particle_count &&
                             mesh->particle_count <= mesh->vertex_count && mesh->vertex_count <= GEL_MAX_VERTICES &&
                             mesh->file_vertex_count <= GEL_MAX_VERTICES && mesh->uv_count <= GEL_MAX_VERTICES &&
                             mesh->face_count <= GEL_MAX_FACES && mesh->segment_count <= GEL_MAX_FACES &&
                             mesh->finish_count <= GEL_MAX_FACES);
    return flags;
}

static void read_vertices(geli_page_reader *reader, gel_mesh *mesh)
{
    mesh->vertex_particle = read_indices(reader, mesh->vertex_count, mesh->particle_count);
    mesh->vertex_number = read_rising(reader, mesh->vertex_count, 2 * GEL_MAX_VERTICES + 1, 1);
    geli_require(reader, mesh->vertex_number[0] >= 1);
    uint8_t *has_vertex = geli_scratch_zeroed(reader->source->job, mesh->particle_count, 1);
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        has_vertex[mesh->vertex_particle[v]] = 1;
    geli_require(reader, !memchr(has_vertex, 0, mesh->particle_count));
    geli_scratch_free(reader->source->job, has_vertex);
}

static void read_points(geli_page_reader *reader, gel_mesh *mesh, uint32_t flags)
{
    mesh->positions = read_floats(reader, 3 * (size_t)mesh->particle_count, 2);
    mesh->particle_part = read_indices(reader, mesh->particle_count, mesh->part_count);
    if (flags & GELI_HAS_IDENTITY_VERTICES) {
        geli_require(reader, mesh->vertex_count == mesh->particle_count);
        mesh->vertex_particle = geli_owned_iota(reader->source->job, (size_t)mesh->vertex_count + 1);
        mesh->vertex_number = mesh->vertex_particle + 1;
    } else {
        read_vertices(reader, mesh);
    }
    if (flags & GELI_HAS_COLORS) {
        uint8_t *colors = allocate_words(reader, mesh->vertex_count);
        geli_read_bytes(reader, colors, 4 * (size_t)mesh->vertex_count);
        mesh->vertex_colors = colors;
    }
    if (mesh->uv_count)
        mesh->uvs = read_floats(reader, 2 * (size_t)mesh->uv_count, 2e30f);
}

static void read_faces(geli_page_reader *reader, gel_mesh *mesh, uint32_t flags)
{
    mesh->face_start = read_rising(reader, (size_t)mesh->face_count + 1, GEL_MAX_CORNERS + 1, 3);
    geli_require(reader, mesh->face_start[0] == 0);
    uint32_t corners = geli_corner_count(mesh);
    mesh->corner_vertex = read_indices(reader, corners, mesh->vertex_count);
    if (mesh->uv_count)
        mesh->corner_uv = read_optional_indices(reader, corners, mesh->uv_count);
    if (flags & GELI_HAS_SMOOTHING) {
        uint32_t *smooth = allocate_words(reader, corners);
        geli_read_words(reader, smooth, corners);
        mesh->corner_smooth = smooth;
    }
    if (mesh->finish_count)
        mesh->face_finish = read_optional_indices(reader, mesh->face_count, mesh->finish_count);
}

static void make_fans(const gel_mesh *restrict mesh, uint32_t *restrict corners, uint32_t *restrict particles)
{
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        uint32_t start = mesh->face_start[f], end = mesh->face_start[f + 1];
        uint32_t apex = geli_corner_particle(mesh, start), previous = geli_corner_particle(mesh, start + 1);
        for (uint32_t c = start + 2; c < end; c++) {
            *corners++ = start;
            *corners++ = c - 1;
            *corners++ = c;
            *particles++ = apex;
            *particles++ = previous;
            *particles++ = previous = geli_corner_particle(mesh, c);
        }
    }
}

static void read_other_triangles(geli_page_reader *reader, uint32_t count, uint32_t *corners, uint32_t *particles)
{
    const gel_mesh *mesh = reader->source->job->mesh;
    const uint32_t *faces = read_rising(reader, count, mesh->face_count, 1), *starts = mesh->face_start;
    size_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += 3 * (size_t)(starts[faces[i] + 1] - starts[faces[i]] - 2);
    const uint32_t *offsets = read_indices(reader, total, GEL_MAX_CORNERS), *offset = offsets;
    for (uint32_t i = 0; i < count; i++) {
        size_t f = faces[i];
        for (size_t at = 3 * (starts[f] - 2 * f); at < 3 * (starts[f + 1] - 2 * (f + 1)); at++) {
            corners[at] = starts[f] + *offset++;
            geli_require(reader, corners[at] < starts[f + 1]);
            particles[at] = geli_corner_particle(mesh, corners[at]);
        }
    }
    geli_owned_free(reader->source->job, faces);
    geli_owned_free(reader->source->job, offsets);
}

static void read_triangles(geli_page_reader *reader, gel_mesh *mesh)
{
    geli_job *job = reader->source->job;
    uint32_t others = geli_read_word(reader);
    mesh->triangle_count = geli_corner_count(mesh) - 2 * mesh->face_count;
    if (mesh->triangle_count == mesh->face_count) {
        geli_require(reader, others == 0);
        geli_triangulate(job);
        geli_find_triangle_particles(job);
        return;
    }
    uint32_t *corners = geli_owned_alloc(job, mesh->triangle_count, 3 * sizeof *corners);
    uint32_t *particles = geli_owned_alloc(job, mesh->triangle_count, 3 * sizeof *particles);
    make_fans(mesh, corners, particles);
    read_other_triangles(reader, others, corners, particles);
    mesh->triangle_corners = corners;
    mesh->triangle_particles = particles;
}

/* Always writes the side, but advances only if it is marked as a new edge. This saves an unpredictable branch. */
static inline uint32_t *put_side(uint32_t *edge, uint32_t from, uint32_t to, uint64_t marks)
{
    edge[0] = from < to ? from : to;
    edge[1] = from < to ? to : from;
    return edge + 2 * (marks & 1);
}

/* Both return false if a side has one particle at both ends. */
static bool list_triangle_sides(const gel_mesh *mesh, const uint8_t *bits, uint32_t *edge)
{
    const uint32_t *particles = mesh->triangle_particles;
    uint32_t faults = 0;
    for (size_t corner = 0, end = 3 * (size_t)mesh->face_count; corner < end; corner += 3) {
        uint32_t a = particles[corner], b = particles[corner + 1], c = particles[corner + 2];
        uint64_t marks = geli_load64(bits + corner / 8) >> corner % 8;
        faults |= (uint32_t)(a == b) | (uint32_t)(b == c) | (uint32_t)(c == a);
        edge = put_side(put_side(put_side(edge, c, a, marks), a, b, marks >> 1), b, c, marks >> 2);
    }
    return !faults;
}

static bool list_sides(const gel_mesh *restrict mesh, const uint8_t *restrict bits, uint32_t *restrict edge)
{
    if (mesh->triangle_count == mesh->face_count)
        return list_triangle_sides(mesh, bits, edge);
    uint64_t marks = 0;
    for (uint32_t f = 0, c = 0; f < mesh->face_count; f++) {
        uint32_t end = mesh->face_start[f + 1];
        for (uint32_t from = geli_corner_particle(mesh, end - 1); c < end; c++, marks >>= 1) {
            uint32_t to = geli_corner_particle(mesh, c);
            if (from == to)
                return false;
            if (c % 64 == 0)
                marks = geli_load64(bits + c / 8);
            edge = put_side(edge, from, to, marks);
            from = to;
        }
    }
    return true;
}

static void read_edges(geli_page_reader *reader, gel_mesh *mesh)
{
    geli_job *job = reader->source->job;
    size_t corners = geli_corner_count(mesh), size = (corners + 7) / 8, marked = 0;
    uint8_t *bits = geli_scratch_zeroed(job, size + 8, 1);
    geli_read_bytes(reader, bits, size);
    for (size_t at = 0; at < size; at += 8)
        marked += (size_t)__builtin_popcountll(geli_load64(bits + at));
    geli_require(reader, marked == mesh->edge_count && (corners % 8 == 0 || bits[size - 1] >> corners % 8 == 0));
    geli_require_words(reader, 2 * (uint64_t)mesh->segment_count);
    size_t count = marked + mesh->segment_count;
    uint32_t *edges = geli_owned_alloc(job, count + 1, 2 * sizeof *edges), faults = 0;
    geli_require(reader, list_sides(mesh, bits, edges));
    read_below(reader, edges + 2 * marked, 2 * (size_t)mesh->segment_count, mesh->particle_count, 0);
    for (size_t e = marked; e < count; e++)
        faults |= edges[2 * e] >= edges[2 * e + 1];
    geli_require(reader, !faults);
    mesh->edges = edges;
    geli_scratch_free(job, bits);
}

static void read_edge_faces(geli_page_reader *reader, gel_mesh *mesh)
{
    uint8_t *faces = geli_owned_alloc(reader->source->job, mesh->edge_count, 1);
    uint32_t run[GELI_RUN_LENGTH];
    for (size_t done = 0; done < mesh->edge_count; done += GELI_RUN_LENGTH) {
        size_t length = geli_run_length(done, mesh->edge_count);
        read_below(reader, run, length, UINT8_MAX, UINT32_MAX);
        for (size_t i = 0; i < length; i++)
            faces[done + i] = (uint8_t)run[i];
    }
    mesh->edge_faces = faces;
    geli_count_open_edges(mesh);
}

static const char *read_name(geli_page_reader *reader)
{
    char text[GELI_NAME_SIZE];
    geli_read_text(reader, text);
    return geli_owned_printable(reader->source->job, text);
}

static gel_finish read_finish(geli_page_reader *reader, geli_finder *finder)
{
    geli_job *job = reader->source->job;
    gel_finish finish = {.name = read_name(reader)};
    char texture[GELI_NAME_SIZE];
    geli_read_text(reader, texture);
    finish.texture_clamp = geli_read_word(reader);
#define READ_FLOAT(field) finish.field = (float)read_within(reader, 2e30);
    GELI_FINISH_FLOATS(READ_FLOAT)
    geli_set_texture(&finish, geli_find_image(job, finder, texture));
    return finish;
}

static void read_finishes_and_groups(geli_page_reader *reader, gel_mesh *mesh, geli_finder *finder)
{
    geli_job *job = reader->source->job;
    geli_require_words(reader, ((uint64_t)mesh->finish_count + mesh->group_count) * GELI_RUN_LENGTH);
    gel_finish *finishes = mesh->finish_count ? geli_owned_alloc(job, mesh->finish_count, sizeof *finishes) : NULL;
    for (uint32_t i = 0; finishes && i < mesh->finish_count; i++)
        finishes[i] = read_finish(reader, finder);
    gel_group *groups = mesh->group_count ? geli_owned_alloc(job, mesh->group_count, sizeof *groups) : NULL;
    for (uint32_t g = 0; groups && g < mesh->group_count; g++) {
        groups[g].name = read_name(reader);
        groups[g].particle_count = geli_read_word(reader);
        geli_require(reader, groups[g].particle_count >= 1 && groups[g].particle_count <= mesh->particle_count);
        groups[g].particles = read_rising(reader, groups[g].particle_count, mesh->particle_count, 1);
    }
    mesh->finishes = finishes;
    mesh->groups = groups;
}

bool geli_is_gelmesh(const geli_source *source)
{
    return geli_load64(source->at) == geli_load64(GELI_MAGIC);
}

void geli_read_gelmesh(geli_source *source, const char *folder)
{
    gel_mesh *mesh = source->job->mesh;
    geli_page_reader reader = geli_open_pages(source);
    uint32_t flags = read_header(&reader, mesh);
    read_points(&reader, mesh, flags);
    read_faces(&reader, mesh, flags);
    read_triangles(&reader, mesh);
    read_edges(&reader, mesh);
    read_edge_faces(&reader, mesh);
    geli_finder finder = {.folder = folder};
    read_finishes_and_groups(&reader, mesh, &finder);
    geli_read_extras(&reader, &finder);
    geli_close_pages(&reader);
}
