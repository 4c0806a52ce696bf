#include "record/geometry.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/mesh_size.h"

/* At this many times its size from the origin, floats hold a model to a ten-thousandth of that size. */
#define FAR_FROM_ORIGIN 1000

void geometry_point(const record_frame *frame, const gel_body_view *body, uint32_t vertex, double point[3])
{
    gel_vec3 position = body->positions[body->mesh->vertex_particle[vertex]];
    if (frame->body_count == 1) {
        gel_body_view_to_file(body, position, point);
        return;
    }
    point[0] = position.x;
    point[1] = position.y;
    point[2] = position.z;
}

double geometry_body_size(const record_frame *frame, uint32_t body)
{
    const gel_mesh *mesh = frame->bodies[body].mesh;
    return (frame->body_count == 1 ? 1 : frame->bodies[body].scale / mesh->unit) * geli_longest_side(mesh);
}

double geometry_size(const record_frame *frame)
{
    double size = 0;
    for (uint32_t body = 0; body < frame->body_count; body++)
        size = fmax(size, geometry_body_size(frame, body));
    return size;
}

void geometry_name(const gel_mesh *mesh, char name[FILE_PATH_SIZE])
{
    const char *file = path_name(mesh->name);
    snprintf(name, FILE_PATH_SIZE, "%.*s", (int)path_stem_length(file), file);
}

typedef struct line_end {
    uint32_t vertex;    /* the particle's first */
    uint32_t neighbour; /* some particle that an edge joins it to, or itself */
} line_end;

static size_t list_line_pairs(const gel_mesh *mesh, line_end *ends, bool *used, uint32_t *pairs)
{
    for (uint32_t v = mesh->vertex_count; v-- > 0;)
        ends[mesh->vertex_particle[v]] = (line_end){v, mesh->vertex_particle[v]};
    for (uint32_t c = 0; mesh->face_count > 0 && c < mesh->face_start[mesh->face_count]; c++)
        used[mesh->corner_vertex[c]] = true;
    size_t count = 0;
    for (size_t i = 0; i < 2 * ((size_t)mesh->edge_count + mesh->segment_count); i++) {
        line_end *end = &ends[mesh->edges[i]];
        end->neighbour = mesh->edges[i ^ 1];
        if (i / 2 >= mesh->edge_count) {
            pairs[count++] = end->vertex;
            used[end->vertex] = true;
        }
    }
    /* Importers drop unused vertices, which would put the rest out of step with a point cache. */
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        if (used[v])
            continue;
        uint32_t particle = mesh->vertex_particle[v], neighbour = ends[particle].neighbour;
        pairs[count++] = v;
        pairs[count++] = neighbour == particle ? v : ends[neighbour].vertex;
    }
    return count / 2;
}

uint32_t *geometry_lines(const gel_mesh *mesh, size_t *pair_count)
{
    line_end *ends = calloc((size_t)mesh->particle_count + 1, sizeof *ends);
    bool *used = calloc((size_t)mesh->vertex_count + 1, sizeof *used);
    uint32_t *pairs =
        ends && used ? calloc((size_t)mesh->segment_count + mesh->vertex_count + 1, 2 * sizeof *pairs) : NULL;
    *pair_count = pairs ? list_line_pairs(mesh, ends, used, pairs) : 0;
    free(ends);
    free(used);
    return pairs;
}

static gel_status retain_meshes(fixed_topology *self, const destination *to, const record_frame *frame,
                                gel_error *error)
{
    self->vertex_count = 0;
    for (uint32_t i = 0; i < frame->body_count; i++)
        self->vertex_count += frame->bodies[i].mesh->vertex_count;
    if (self->vertex_count == 0)
        return geli_fail(error, GEL_ERROR_LIMIT, "%s: the scene has no body to write", to->plan.path);
    if (self->vertex_count > INT32_MAX)
        return geli_fail(error, GEL_ERROR_LIMIT, "%s: the scene has too many vertices for this format", to->plan.path);
    self->meshes = calloc(frame->body_count, sizeof(const gel_mesh *));
    self->points = self->meshes ? calloc(self->vertex_count, sizeof *self->points) : NULL;
    if (!self->points)
        return geli_out_of_memory(error);
    for (self->mesh_count = 0; self->mesh_count < frame->body_count; self->mesh_count++)
        self->meshes[self->mesh_count] = gel_mesh_retain(frame->bodies[self->mesh_count].mesh);

    const double *origin = frame->bodies[0].mesh->origin;
    double distance = fmax(fabs(origin[0]), fmax(fabs(origin[1]), fabs(origin[2])));
    if (frame->body_count == 1 && distance > FAR_FROM_ORIGIN * geometry_size(frame))
        memcpy(self->origin, origin, sizeof self->origin);
    return GEL_OK;
}

/* Rebuilding a body, as for a new size, can give an equal mesh at another address. */
static bool same_topology(const gel_mesh *a, const gel_mesh *b)
{
    if (a == b)
        return true;
    if (a->vertex_count != b->vertex_count || a->face_count != b->face_count || a->segment_count != b->segment_count)
        return false;
    return a->face_count == 0 ||
           (memcmp(a->face_start, b->face_start, ((size_t)a->face_count + 1) * sizeof(uint32_t)) == 0 &&
            memcmp(a->corner_vertex, b->corner_vertex, a->face_start[a->face_count] * sizeof(uint32_t)) == 0);
}

static const char *describe_change(const fixed_topology *self, const record_frame *frame)
{
    if (frame->body_count != self->mesh_count)
        return frame->body_count > self->mesh_count ? "a body was added" : "a body was removed";
    for (uint32_t i = 0; i < frame->body_count; i++)
        if (!same_topology(self->meshes[i], frame->bodies[i].mesh))
            return "the mesh tore or was replaced";
    return NULL;
}

gel_status fixed_topology_add_frame(fixed_topology *self, const destination *to, const record_frame *frame,
                                    gel_error *error)
{
    gel_status status = self->points ? GEL_OK : retain_meshes(self, to, frame, error);
    if (!self->points)
        return status;
    const char *change = describe_change(self, frame);
    if (change)
        return geli_fail(error, GEL_ERROR_LIMIT,
                         "%s: stopped at frame %" PRIu64
                         ", where %s; it keeps the frames so far. A .%s cannot follow a "
                         "changing mesh, but a sequence can: -o 'frames/%%04d.obj'",
                         to->plan.path, frame->number, change, to->extension);
    gel_vec3 *next = self->points;
    for (const gel_body_view *body = frame->bodies; body < frame->bodies + frame->body_count; body++) {
        for (uint32_t v = 0; v < body->mesh->vertex_count; v++) {
            double point[3];
            geometry_point(frame, body, v, point);
            *next++ = (gel_vec3){(float)(point[0] - self->origin[0]), (float)(point[1] - self->origin[1]),
                                 (float)(point[2] - self->origin[2])};
        }
    }
    self->frame_count++;
    return GEL_OK;
}

void fixed_topology_free(fixed_topology *self)
{
    for (uint32_t i = 0; i < self->mesh_count; i++)
        gel_mesh_release(self->meshes[i]);
    free((void *)self->meshes);
    free(self->points);
}
