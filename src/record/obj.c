#include "record/obj.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/vector.h"
#include "record/atomic_file.h"
#include "record/decimal.h"
#include "record/geometry.h"
#include "record/mtl.h"
#include "record/normals.h"
#include "record/obj_names.h"
#include "record/writer.h"
#include "util/path.h"

/* Significant digits, relative to the model's size: as many as the solver's floats hold. */
#define POSITION_DIGITS 8

/* The groups of particle p are groups[start[p]] to groups[start[p + 1] - 1], in rising order. */
typedef struct memberships {
    size_t *start;
    uint32_t *groups;
    uint32_t *current, *next; /* the groups of the face last written, and of the one in hand */
    size_t current_count;
} memberships;

typedef struct obj_stream {
    FILE *file;
    const record_frame *frame;
    const mtl_library *library;
    uint32_t body;
    uint64_t first_vertex, first_uv, first_normal; /* the body's, as the file numbers them */
} obj_stream;

static void put_span(FILE *file, const char *start, const char *end)
{
    fwrite_unlocked(start, 1, (size_t)(end - start), file);
}

/* A coordinate within float rounding of its rest value is snapped to the shortest decimal that fits, which gives back
 * the number in the input file. */
static double snap_to_rest(double value, double rest, double size)
{
    if (fabs(value - rest) > 4 * FLT_EPSILON * size)
        return value;
    for (int digits = 1; digits < POSITION_DIGITS; digits++) {
        double step = pow(10, decimal_place(size, digits)), shorter = round(rest / step) * step;
        if (fabs(shorter - rest) <= FLT_EPSILON / 2 * size)
            return shorter;
    }
    return rest;
}

static void put_vertices(const obj_stream *out, const double origin[3], double size)
{
    const gel_body_view *body = &out->frame->bodies[out->body];
    const gel_mesh *mesh = body->mesh;
    const uint8_t *colors = shown_vertex_colors(out->frame, out->body);
    int place = decimal_place(size, POSITION_DIGITS);
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        char line[7 * (DECIMAL_SIZE + 1)] = "v", *end = line + 1;
        double point[3];
        geometry_point(out->frame, body, v, point);
        gel_vec3 rest = mesh->positions[mesh->vertex_particle[v]];
        for (uint32_t axis = 0; axis < 3 && out->frame->body_count == 1; axis++)
            point[axis] = snap_to_rest(point[axis], mesh->origin[axis] + mesh->unit * vec_axis(rest, axis), size);
        for (size_t axis = 0; axis < 3; axis++)
            end = decimal_rounded(stpcpy(end, " "), point[axis] - origin[axis], place);
        for (size_t channel = 0; colors && channel < 3; channel++)
            end = decimal_rounded(stpcpy(end, " "), colors[4 * (size_t)v + channel] / 255.0, -4);
        put_span(out->file, line, stpcpy(end, "\n"));
    }
    for (size_t i = 0; i < mesh->uv_count; i++) {
        char line[3 * (DECIMAL_SIZE + 1)], *end = decimal_rounded(stpcpy(line, "vt "), mesh->uvs[2 * i], -6);
        end = decimal_rounded(stpcpy(end, " "), mesh->uvs[2 * i + 1], -6);
        put_span(out->file, line, stpcpy(end, "\n"));
    }
}

static bool put_normals(const obj_stream *out, const corner_normals *normals)
{
    if (normals->count == 0)
        return true;
    const gel_body_view *body = &out->frame->bodies[out->body];
    uint32_t vertex_count = body->mesh->vertex_count;
    gel_vec3 *points = calloc((size_t)vertex_count + normals->count, sizeof *points);
    if (!points)
        return false;

    /* Taken from the first vertex and in sizes of the body, any model's points fit in floats. */
    double first[3], point[3], size = fmax(geometry_body_size(out->frame, out->body), DBL_MIN);
    geometry_point(out->frame, body, 0, first);
    for (uint32_t v = 0; v < vertex_count; v++) {
        geometry_point(out->frame, body, v, point);
        points[v] = vec((float)((point[0] - first[0]) / size), (float)((point[1] - first[1]) / size),
                        (float)((point[2] - first[2]) / size));
    }
    gel_vec3 *directions = points + vertex_count;
    corner_normals_find(normals, points, directions);
    for (uint32_t n = 0; n < normals->smooth_count; n++) {
        char line[4 * (DECIMAL_SIZE + 1)] = "vn", *end = line + 2;
        for (uint32_t axis = 0; axis < 3; axis++)
            end = decimal_rounded(stpcpy(end, " "), vec_axis(directions[n], axis), -4);
        put_span(out->file, line, stpcpy(end, "\n"));
    }
    free(points);
    return true;
}

static bool index_groups(memberships *index, const gel_mesh *mesh)
{
    size_t total = 0;
    for (uint32_t g = 0; g < mesh->group_count; g++)
        total += mesh->groups[g].particle_count;
    index->start = calloc((size_t)mesh->particle_count + 2, sizeof *index->start);
    index->groups = calloc(total + 2 * (size_t)mesh->group_count + 1, sizeof *index->groups);
    if (!index->start || !index->groups)
        return false;
    index->current = index->groups + total;
    index->next = index->current + mesh->group_count;
    for (uint32_t g = 0; g < mesh->group_count; g++)
        for (uint32_t i = 0; i < mesh->groups[g].particle_count; i++)
            index->start[mesh->groups[g].particles[i] + 2]++;
    for (size_t p = 0; p < mesh->particle_count; p++)
        index->start[p + 2] += index->start[p + 1];
    for (uint32_t g = 0; g < mesh->group_count; g++)
        for (uint32_t i = 0; i < mesh->groups[g].particle_count; i++)
            index->groups[index->start[mesh->groups[g].particles[i] + 1]++] = g;
    return true;
}

static int compare_indices(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

static bool group_covers(const gel_mesh *mesh, const gel_group *group, const uint32_t *vertices, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!bsearch(&mesh->vertex_particle[vertices[i]], group->particles, group->particle_count, sizeof(uint32_t),
                     compare_indices))
            return false;
    return true;
}

/* An element is in each group that has all its particles. Writes a `g` line if those are not the last element's. */
static void put_groups(const obj_stream *out, memberships *index, const uint32_t *vertices, size_t count)
{
    if (!index->start)
        return;
    const gel_mesh *mesh = out->frame->bodies[out->body].mesh;
    const size_t *fewest = &index->start[mesh->vertex_particle[vertices[0]]];
    for (size_t i = 1; i < count; i++) {
        const size_t *range = &index->start[mesh->vertex_particle[vertices[i]]];
        fewest = range[1] - range[0] < fewest[1] - fewest[0] ? range : fewest;
    }
    size_t found = 0;
    for (size_t i = fewest[0]; i < fewest[1]; i++)
        if (group_covers(mesh, &mesh->groups[index->groups[i]], vertices, count))
            index->next[found++] = index->groups[i];
    if (found == index->current_count && memcmp(index->next, index->current, found * sizeof(uint32_t)) == 0)
        return;
    memcpy(index->current, index->next, found * sizeof(uint32_t));
    index->current_count = found;
    fputs(found ? "g" : "g default", out->file);
    for (size_t i = 0; i < found; i++) {
        char name[OBJ_NAME_SIZE];
        snprintf(name, sizeof name, "%s", mesh->groups[index->current[i]].name);
        obj_spell_group(name);
        fprintf(out->file, " %s", name);
    }
    fputc('\n', out->file);
}

/* `uvs` and `normals` may be NULL. A face has UVs at all its corners or none, since readers refuse a mix. */
static void put_element(const obj_stream *out, const uint32_t *vertices, const uint32_t *uvs, const uint32_t *normals,
                        size_t count)
{
    for (size_t i = 0; uvs && i < count; i++)
        if (uvs[i] == GEL_NONE)
            uvs = NULL;
    fputc_unlocked(count > 2 ? 'f' : count == 2 ? 'l' : 'p', out->file);
    for (size_t i = 0; i < count; i++) {
        char corner[3 * (DECIMAL_SIZE + 1)] = " ", *end = decimal_integer(corner + 1, out->first_vertex + vertices[i]);
        if (uvs)
            end = decimal_integer(stpcpy(end, "/"), out->first_uv + uvs[i]);
        if (normals)
            end = decimal_integer(stpcpy(end, uvs ? "/" : "//"), out->first_normal + normals[i]);
        put_span(out->file, corner, end);
    }
    fputc_unlocked('\n', out->file);
}

/* Blender reads `s` only as on or off, and finds the hard edges from the normals. A flat face has none, so that it
 * stays flat when a point cache bends it away from a neighbour in its plane. */
static void put_faces(const obj_stream *out, memberships *index, const corner_normals *normals)
{
    const gel_mesh *mesh = out->frame->bodies[out->body].mesh;
    uint32_t last_material = GEL_NONE;
    bool was_smooth = false;
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        uint32_t first = mesh->face_start[face], count = mesh->face_start[face + 1] - first;
        uint32_t material = material_of_face(&out->library->materials, out->body, face);
        bool smooth = normals->of_corner[first] < normals->smooth_count;
        if (face == 0 || smooth != was_smooth)
            fputs(smooth ? "s 1\n" : "s off\n", out->file);
        put_groups(out, index, mesh->corner_vertex + first, count);
        if (out->library->names && material != last_material)
            fprintf(out->file, "usemtl %s\n", out->library->names[material]);
        put_element(out, mesh->corner_vertex + first, mesh->corner_uv ? mesh->corner_uv + first : NULL,
                    smooth ? normals->of_corner + first : NULL, count);
        last_material = material;
        was_smooth = smooth;
    }
}

static bool put_elements(const obj_stream *out, const corner_normals *normals)
{
    const gel_mesh *mesh = out->frame->bodies[out->body].mesh;
    if (out->frame->body_count > 1) {
        char name[OBJ_NAME_SIZE];
        geometry_name(mesh, name);
        text_append(name, sizeof name, "_%u", out->body + 1);
        obj_spell_group(name);
        fprintf(out->file, "g %s\n", name);
    }
    memberships index = {0};
    size_t pair_count;
    uint32_t *pairs = geometry_lines(mesh, &pair_count);
    bool ready = pairs && (out->frame->body_count > 1 || mesh->group_count == 0 || index_groups(&index, mesh));
    if (ready)
        put_faces(out, &index, normals);
    for (size_t i = 0; ready && i < pair_count; i++) {
        const uint32_t *pair = pairs + 2 * i;
        put_groups(out, &index, pair, 2);
        put_element(out, pair, NULL, NULL, 2);
        if (pair[0] == pair[1]) /* Blender keeps a lone point for its `l` alone, and other readers for its `p` */
            put_element(out, pair, NULL, NULL, 1);
    }
    free(pairs);
    free(index.start);
    free(index.groups);
    return ready;
}

static bool put_bodies(FILE *file, const record_frame *frame, const mtl_library *library, const double origin[3])
{
    obj_stream out = {file, frame, library, 0, 1, 1, 1};
    double size = geometry_size(frame);
    for (out.body = 0; out.body < frame->body_count; out.body++)
        put_vertices(&out, origin, size);
    bool done = true;
    for (out.body = 0; done && out.body < frame->body_count; out.body++) {
        const gel_mesh *mesh = frame->bodies[out.body].mesh;
        corner_normals normals;
        done = corner_normals_build(&normals, mesh, frame->shading) && put_normals(&out, &normals) &&
               put_elements(&out, &normals);
        out.first_vertex += mesh->vertex_count;
        out.first_uv += mesh->uv_count;
        out.first_normal += normals.smooth_count;
        corner_normals_free(&normals);
    }
    return done;
}

static gel_status save_files(obj_file *self, const mtl_library *library, const destination *to,
                             const record_frame *frame, gel_error *error)
{
    atomic_file file;
    gel_status status = library->names ? mtl_save(library, self->path, self->mtl_path, to, error) : GEL_OK;
    if (status == GEL_OK)
        status = atomic_file_open(&file, self->path, error);
    if (status != GEL_OK)
        return status;
    fputs(self->first_line, file.file);
    if (library->names)
        fprintf(file.file, "mtllib %s\n", path_name(self->mtl_path));
    if (put_bodies(file.file, frame, library, self->origin))
        return atomic_file_commit(&file, error);
    atomic_file_close(&file);
    return geli_out_of_memory(error);
}

gel_status obj_save(obj_file *self, const destination *to, const record_frame *frame, gel_error *error)
{
    mtl_library library;
    gel_status status =
        mtl_library_build(&library, frame) ? save_files(self, &library, to, frame, error) : geli_out_of_memory(error);
    mtl_library_free(&library);
    return status;
}

typedef struct obj_output {
    obj_file file;
    char path[FILE_PATH_SIZE];
} obj_output;

static gel_status write_obj(void *state, const destination *to, const record_frame *frame, gel_error *error)
{
    obj_output *self = state;
    self->file.path = self->path;
    self->file.first_line = "# Written by Gelatin\n";
    gel_status status = destination_frame_path(to, frame->number, self->path, error);
    return status == GEL_OK ? obj_save(&self->file, to, frame, error) : status;
}

const writer obj_writer = {sizeof(obj_output), write_obj, NULL};
