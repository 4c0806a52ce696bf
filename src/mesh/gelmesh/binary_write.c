/* Writes a mesh as a .gelmesh file: gel_mesh_encode. */
#include "mesh/gelmesh/binary.h"

#include "base/error.h"
#include "mesh/gelmesh/extras.h"
#include "mesh/process/topology.h"

typedef struct encode_request {
    const gel_mesh *mesh;
    const char *folder;
    void *data;
    size_t capacity, *size;
} encode_request;

/* The earliest that can hold the mesh, so that earlier releases read as many files as they can. */
static uint32_t version_for(const gel_mesh *mesh)
{
    if (geli_has_extras(mesh))
        return 3;
    return mesh->cavity_count || mesh->inside_out != geli_flipped_every_face(mesh) ? 2 : 1;
}

static void write_header(geli_page_writer *writer, const gel_mesh *mesh)
{
    geli_write_word(writer, (mesh->vertex_colors ? GELI_HAS_COLORS : 0u) |
                                (mesh->corner_smooth ? GELI_HAS_SMOOTHING : 0u) | (mesh->flat ? GELI_IS_FLAT : 0u) |
                                (geli_has_identity_vertices(mesh) ? GELI_HAS_IDENTITY_VERTICES : 0u));
#define WRITE_WORD(field) geli_write_word(writer, mesh->field);
#define WRITE_DOUBLE(field) geli_write_double(writer, mesh->field);
    GELI_BINARY_WORDS(WRITE_WORD)
    GELI_BINARY_DOUBLES(WRITE_DOUBLE)
    if (version_for(mesh) >= 2) {
        geli_write_word(writer, mesh->cavity_count);
        geli_write_word(writer, mesh->inside_out);
    }
}

static void write_points(geli_page_writer *writer, const gel_mesh *mesh)
{
    geli_write_words(writer, mesh->positions, 3 * (size_t)mesh->particle_count);
    geli_write_words(writer, mesh->particle_part, mesh->particle_count);
    if (!geli_has_identity_vertices(mesh)) {
        geli_write_words(writer, mesh->vertex_particle, mesh->vertex_count);
        geli_write_words(writer, mesh->vertex_number, mesh->vertex_count);
    }
    if (mesh->vertex_colors)
        geli_write_bytes(writer, mesh->vertex_colors, 4 * (size_t)mesh->vertex_count);
    geli_write_words(writer, mesh->uvs, 2 * (size_t)mesh->uv_count);
}

static void write_faces(geli_page_writer *writer, const gel_mesh *mesh)
{
    geli_write_words(writer, mesh->face_start, (size_t)mesh->face_count + 1);
    geli_write_words(writer, mesh->corner_vertex, geli_corner_count(mesh));
    if (mesh->uv_count)
        geli_write_words(writer, mesh->corner_uv, geli_corner_count(mesh));
    if (mesh->corner_smooth)
        geli_write_words(writer, mesh->corner_smooth, geli_corner_count(mesh));
    if (mesh->finish_count)
        geli_write_words(writer, mesh->face_finish, mesh->face_count);
}

static bool is_fan(const gel_mesh *mesh, uint32_t face)
{
    uint32_t start = mesh->face_start[face];
    const uint32_t *corners = &mesh->triangle_corners[3 * (size_t)(start - 2 * face)];
    for (uint32_t c = start + 2; c < mesh->face_start[face + 1]; c++, corners += 3)
        if (corners[0] != start || corners[1] != c - 1 || corners[2] != c)
            return false;
    return true;
}

/* Only the faces that are not a fan from their first corner, with their triangles' corners counted from that one. */
static void write_triangles(geli_page_writer *writer, const gel_mesh *mesh)
{
    geli_indices faces = {0}, corners = {0};
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        if (is_fan(mesh, f))
            continue;
        uint32_t start = mesh->face_start[f];
        GELI_PUSH(writer->job, faces) = f;
        for (size_t i = 3 * (size_t)(start - 2 * f); i < 3 * (size_t)(mesh->face_start[f + 1] - 2 * (f + 1)); i++)
            GELI_PUSH(writer->job, corners) = mesh->triangle_corners[i] - start;
    }
    geli_write_word(writer, faces.count);
    geli_write_words(writer, faces.items, faces.count);
    geli_write_words(writer, corners.items, corners.count);
}

/* Edges are numbered in the order of the first corner at which each ends, so one bit a corner encodes them all. */
static void write_edges(geli_page_writer *writer, const gel_mesh *mesh)
{
    size_t size = ((size_t)geli_corner_count(mesh) + 7) / 8;
    uint8_t *bits = geli_scratch_zeroed(writer->job, size, 1);
    const uint32_t *edge = mesh->edges, *segments = mesh->edges + 2 * (size_t)mesh->edge_count;
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        uint32_t from = geli_corner_particle(mesh, mesh->face_start[f + 1] - 1);
        for (uint32_t c = mesh->face_start[f]; c < mesh->face_start[f + 1] && edge < segments; c++) {
            uint32_t to = geli_corner_particle(mesh, c);
            if ((edge[0] == from && edge[1] == to) || (edge[0] == to && edge[1] == from)) {
                bits[c / 8] |= (uint8_t)(1 << c % 8);
                edge += 2;
            }
            from = to;
        }
    }
    geli_write_bytes(writer, bits, size);
    geli_write_words(writer, segments, 2 * (size_t)mesh->segment_count);
    uint32_t *faces = geli_scratch(writer->job, mesh->edge_count, sizeof *faces);
    for (uint32_t e = 0; e < mesh->edge_count; e++)
        faces[e] = mesh->edge_faces[e];
    geli_write_words(writer, faces, mesh->edge_count);
    geli_scratch_free(writer->job, faces);
}

static void write_finish(geli_page_writer *writer, const gel_finish *finish, const char *folder)
{
    geli_write_text(writer, finish->name);
    geli_write_image_name(
        writer, &(gel_image){.name = finish->texture ? finish->texture : "", .path = finish->texture_path}, folder);
    geli_write_word(writer, finish->texture_clamp);
#define WRITE_FLOAT(field) geli_write_double(writer, finish->field);
    GELI_FINISH_FLOATS(WRITE_FLOAT)
}

static void encode(geli_job *job, const void *request)
{
    const encode_request *given = request;
    const gel_mesh *mesh = given->mesh;
    geli_page_writer writer = {.job = job};
    job->mesh->name = mesh->name;
    write_header(&writer, mesh);
    write_points(&writer, mesh);
    write_faces(&writer, mesh);
    write_triangles(&writer, mesh);
    write_edges(&writer, mesh);
    for (uint32_t i = 0; i < mesh->finish_count; i++)
        write_finish(&writer, &mesh->finishes[i], given->folder);
    for (uint32_t g = 0; g < mesh->group_count; g++) {
        geli_write_text(&writer, mesh->groups[g].name);
        geli_write_word(&writer, mesh->groups[g].particle_count);
        geli_write_words(&writer, mesh->groups[g].particles, mesh->groups[g].particle_count);
    }
    if (version_for(mesh) >= 3)
        geli_write_extras(&writer, mesh, given->folder);
    *given->size = geli_paged_size(writer.size);
    if (given->data && given->capacity < *given->size)
        geli_job_fail(job, GEL_ERROR_ARGUMENT, geli_whole_file(job),
                      "its .gelmesh needs %llu bytes, and was given %llu", (unsigned long long)*given->size,
                      (unsigned long long)given->capacity);
    if (given->data)
        geli_write_pages(given->data, writer.body, writer.size, version_for(mesh));
}

gel_status gel_mesh_encode(const gel_context *context, const gel_mesh *mesh, const char *folder, void *data,
                           size_t capacity, size_t *size, gel_error *error)
{
    if (!mesh || !size)
        return geli_fail(error, GEL_ERROR_ARGUMENT, "encoding needs a mesh, and a place for the size");
    return geli_run_job(context, encode, &(encode_request){mesh, folder, data, capacity, size}, NULL, error);
}
