#include "render/scene/draw_mesh.h"

#include <stdlib.h>
#include <string.h>

#include "base/rotation.h"
#include "render/scene/shapes.h"

static float edge_fraction(const gel_mesh *source, gel_box bounds)
{
    size_t count = (size_t)source->edge_count + source->segment_count;
    double length = 0;
    for (size_t e = 0; e < count; e++)
        length += vec_distance(source->positions[source->edges[2 * e]], source->positions[source->edges[2 * e + 1]]);
    return count ? (float)(length / (double)count) / max_f(box_longest(bounds), FLT_MIN) : 1;
}

static gel_box bounds_of_whole(const gel_mesh *piece)
{
    float ends[2][3];
    for (int axis = 0; axis < 3; axis++) {
        ends[0][axis] = (float)((piece->whole->low[axis] - piece->origin[axis]) / piece->unit);
        ends[1][axis] = (float)((piece->whole->high[axis] - piece->origin[axis]) / piece->unit);
    }
    return (gel_box){vec(ends[0][0], ends[0][1], ends[0][2]), vec(ends[1][0], ends[1][1], ends[1][2])};
}

draw_mesh *draw_mesh_create(const gel_mesh *source, shading shading, uint64_t id)
{
    draw_mesh *mesh = calloc(1, sizeof *mesh);
    if (!mesh)
        return NULL;
    mesh->id = id;
    mesh->source = gel_mesh_retain(source);
    mesh->shading = shading;
    mesh->rest_bounds = shape_bounds(source);
    mesh->pattern_bounds = source->whole ? bounds_of_whole(source) : mesh->rest_bounds;
    mesh->edge_fraction = edge_fraction(source, mesh->rest_bounds);
    mesh->placed.start_bounds = box_empty();
    if (vertex_layout_build(&mesh->layout, source, shading) && coarse_mesh_build(&mesh->coarse, source))
        mesh->group_normals = calloc((size_t)mesh->layout.group_count + 1, sizeof(gel_vec3));
    if (mesh->group_normals)
        return mesh;
    draw_mesh_destroy(mesh);
    return NULL;
}

void draw_mesh_destroy(draw_mesh *mesh)
{
    if (!mesh)
        return;
    vertex_layout_free(&mesh->layout);
    coarse_mesh_free(&mesh->coarse);
    gel_mesh_release(mesh->source);
    free(mesh->field_colors);
    free(mesh->own_positions);
    free(mesh->own_normals);
    free(mesh->group_normals);
    free(mesh->tangents);
    free(mesh);
}

bool draw_mesh_set_pose(draw_mesh *mesh, const gel_vec3 *positions, const gel_vec3 *normals)
{
    mesh->placed.start_bounds = box_empty();
    if (!normals) {
        if (!mesh->own_normals)
            mesh->own_normals = calloc((size_t)mesh->source->particle_count + 1, sizeof *normals);
        if (!mesh->own_normals)
            return false;
        shape_normals(mesh->source, positions, mesh->own_normals);
    }
    mesh->pose_revision++;
    mesh->has_tangents = false;
    mesh->positions = positions;
    mesh->normals = normals ? normals : mesh->own_normals;
    coarse_mesh_move(&mesh->coarse, positions);
    return true;
}

static bool same_place(const gel_obstacle_view *a, const gel_obstacle_view *b)
{
    return a->revision == b->revision && !a->plays && !b->plays && transform_equal(&a->transform, &b->transform) &&
           vec_is_zero(vec_sub(a->start_bounds.low, b->start_bounds.low)) &&
           vec_is_zero(vec_sub(a->start_bounds.high, b->start_bounds.high));
}

bool draw_mesh_place(draw_mesh *mesh, const gel_obstacle_view *obstacle)
{
    if (same_place(&mesh->placed, obstacle))
        return true;
    const gel_mesh *source = mesh->source;
    if (!mesh->own_positions)
        mesh->own_positions = calloc((size_t)source->particle_count + 1, sizeof(gel_vec3));
    if (!mesh->own_positions)
        return false;
    gel_vec3 centre = box_centre(obstacle->start_bounds), half = vec_scale(box_extent(obstacle->start_bounds), 0.5f);
    gel_vec3 rest_centre = box_centre(mesh->rest_bounds);
    float rest_scale = 2 / box_longest(mesh->rest_bounds);
    for (uint32_t p = 0; p < source->particle_count; p++) {
        gel_vec3 local = obstacle->mesh
                             ? vec_sub(obstacle->positions[p], centre)
                             : shape_stretch(obstacle->kind,
                                             vec_scale(vec_sub(source->positions[p], rest_centre), rest_scale), half);
        mesh->own_positions[p] = transform_point(&obstacle->transform, local);
    }
    if (!draw_mesh_set_pose(mesh, mesh->own_positions, NULL))
        return false;
    mesh->placed = *obstacle;
    return true;
}

bool draw_mesh_find_tangents(draw_mesh *mesh, gel_vec3 axis)
{
    if (!mesh->tangents)
        mesh->tangents = calloc((size_t)mesh->source->particle_count + 1, sizeof(gel_vec3));
    mesh->has_tangents = mesh->tangents;
    if (mesh->tangents)
        shape_tangents(mesh->source, mesh->positions, axis, mesh->tangents);
    return mesh->has_tangents;
}

/* Expands one value for each particle to one for each draw vertex. */
static void expand(const draw_mesh *mesh, const void *values, size_t size, uint8_t *out)
{
    memcpy(out, values, mesh->source->particle_count * size);
    for (size_t v = mesh->source->particle_count; v < mesh->layout.vertex_count; v++)
        memcpy(out + v * size, (const uint8_t *)values + mesh->layout.vertices[v].particle * size, size);
}

void draw_mesh_write_positions(const draw_mesh *mesh, void *out)
{
    expand(mesh, mesh->positions, sizeof(gel_vec3), out);
}

void draw_mesh_write_normals(const draw_mesh *mesh, void *out)
{
    if (mesh->layout.group_count)
        vertex_layout_normals(&mesh->layout, mesh->source, mesh->positions, mesh->normals, mesh->group_normals, out);
    else
        expand(mesh, mesh->normals, sizeof(gel_vec3), out);
}

void draw_mesh_write_rest_positions(const draw_mesh *mesh, void *out)
{
    expand(mesh, mesh->source->positions, sizeof(gel_vec3), out);
}

void draw_mesh_write_tangents(const draw_mesh *mesh, void *out)
{
    expand(mesh, mesh->tangents, sizeof(gel_vec3), out);
}

void draw_mesh_write_uvs(const draw_mesh *mesh, void *out)
{
    const gel_mesh *source = mesh->source;
    float *uvs = out;
    for (size_t v = 0; v < mesh->layout.vertex_count; v++) {
        uint32_t corner = mesh->layout.vertices[v].corner;
        size_t uv = corner == GEL_NONE ? GEL_NONE : source->corner_uv[corner];
        uvs[2 * v] = uv == GEL_NONE ? 0 : source->uvs[2 * uv];
        uvs[2 * v + 1] = uv == GEL_NONE ? 0 : source->uvs[2 * uv + 1];
    }
}

static void write_vertex_colors(const draw_mesh *mesh, uint8_t *out)
{
    const gel_mesh *source = mesh->source;
    /* The first loop is for particles that are on no face. */
    for (size_t v = 0; v < source->vertex_count; v++)
        memcpy(&out[(size_t)4 * source->vertex_particle[v]], &source->vertex_colors[4 * v], 4);
    for (size_t v = 0; v < mesh->layout.vertex_count; v++) {
        uint32_t corner = mesh->layout.vertices[v].corner;
        if (corner != GEL_NONE)
            memcpy(&out[4 * v], &source->vertex_colors[(size_t)4 * source->corner_vertex[corner]], 4);
    }
}

void draw_mesh_write_colors(const draw_mesh *mesh, void *out)
{
    if (mesh->field_colors)
        expand(mesh, mesh->field_colors, 4, out);
    else
        write_vertex_colors(mesh, out);
}
