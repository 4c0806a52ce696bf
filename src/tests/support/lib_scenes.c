#include "tests/support/lib_scenes.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/vector.h"

void scene_require(gel_status status, const gel_error *error, const char *file, int line)
{
    if (status == GEL_OK)
        return;
    (void)fprintf(stderr, "%s:%d: error %d: %s\n", file, line, (int)status, error->message);
    abort();
}

static void *enlarged(void *items, size_t bytes)
{
    items = realloc(items, bytes ? bytes : 1);
    if (!items)
        abort();
    return items;
}

static void reserve(mesh_builder *parts, uint32_t more)
{
    uint32_t needed = more + (parts->corner_count > parts->vertex_count ? parts->corner_count : parts->vertex_count);
    if (needed <= parts->capacity && parts->vertices)
        return;
    parts->capacity = 2 * needed;
    parts->vertices = enlarged(parts->vertices, parts->capacity * sizeof *parts->vertices);
    parts->corners = enlarged(parts->corners, parts->capacity * sizeof *parts->corners);
    parts->face_sizes = enlarged(parts->face_sizes, parts->capacity * sizeof *parts->face_sizes);
}

void mesh_builder_face(mesh_builder *parts, const gel_vec3 *points, uint32_t count)
{
    reserve(parts, count);
    for (uint32_t i = 0; i < count; i++) {
        parts->corners[parts->corner_count++] = parts->vertex_count;
        parts->vertices[parts->vertex_count++] = points[i];
    }
    parts->face_sizes[parts->face_count++] = count;
}

void mesh_builder_box(mesh_builder *parts, gel_vec3 low, const uint32_t cubes[3], float step)
{
    for (uint32_t side = 0; side < 6; side++) {
        uint32_t axis = side / 2, u = (axis + 1) % 3, v = (axis + 2) % 3;
        for (uint32_t square = 0; square < cubes[u] * cubes[v]; square++) {
            gel_vec3 points[4];
            for (uint32_t k = 0; k < 4; k++) {
                uint32_t at[3];
                at[axis] = side % 2 * cubes[axis];
                at[u] = square % cubes[u] + (k == 1 || k == 2);
                at[v] = square / cubes[u] + k / 2;
                points[side % 2 ? k : 3 - k] = vec_add_scaled(low, vec((float)at[0], (float)at[1], (float)at[2]), step);
            }
            mesh_builder_face(parts, points, 4);
        }
    }
}

void mesh_builder_brick(mesh_builder *parts, gel_vec3 low, const uint32_t cubes[3], gel_vec3 extent)
{
    uint32_t first = parts->vertex_count;
    mesh_builder_box(parts, vec_all(0), cubes, 1);
    for (gel_vec3 *at = parts->vertices + first; at < parts->vertices + parts->vertex_count; at++)
        *at = vec_add(low, vec(at->x / (float)cubes[0] * extent.x, at->y / (float)cubes[1] * extent.y,
                               at->z / (float)cubes[2] * extent.z));
}

const gel_mesh *mesh_builder_finish(mesh_builder *parts)
{
    const gel_mesh *mesh = NULL;
    gel_polygons polygons = {parts->vertices, parts->vertex_count, parts->corners, parts->face_sizes,
                             parts->face_count};
    MUST(gel_mesh_create(NULL, &polygons, &mesh, &error));
    free(parts->vertices);
    free(parts->corners);
    free(parts->face_sizes);
    *parts = (mesh_builder){0};
    return mesh;
}

const gel_mesh *mesh_sheet(uint32_t side)
{
    mesh_builder parts = {0};
    reserve(&parts, 4 * side * side);
    for (uint32_t z = 0; z < side; z++) {
        for (uint32_t x = 0; x < side; x++) {
            uint32_t at = parts.vertex_count++;
            parts.vertices[at] = vec((float)x / (float)(side - 1), 0, (float)z / (float)(side - 1));
            const uint32_t corners[4] = {at, at + side, at + side + 1, at + 1};
            for (uint32_t k = 0; x + 1 < side && z + 1 < side && k < 4; k++)
                parts.corners[parts.corner_count++] = corners[k];
        }
    }
    while (parts.face_count < parts.corner_count / 4)
        parts.face_sizes[parts.face_count++] = 4;
    return mesh_builder_finish(&parts);
}

const gel_mesh *mesh_box(uint32_t x, uint32_t y, uint32_t z, float step)
{
    mesh_builder parts = {0};
    mesh_builder_box(&parts, vec_all(0), (uint32_t[]){x, y, z}, step);
    return mesh_builder_finish(&parts);
}

float scene_random(uint32_t *seed)
{
    *seed = *seed * 1664525u + 1013904223u;
    return (float)((*seed ^ *seed >> 15) * 0x2C1B3C6Du >> 8) / (1 << 24);
}

const gel_mesh *mesh_ball(uint32_t n, float jitter)
{
    mesh_builder cube = {0}, parts = {0};
    mesh_builder_box(&cube, vec_all(0), (uint32_t[]){n, n, n}, 1);
    for (uint32_t i = 0; i < cube.vertex_count; i++) {
        gel_vec3 at = cube.vertices[i], offset;
        uint32_t seed = (uint32_t)at.x * 73856093u ^ (uint32_t)at.y * 19349663u ^ (uint32_t)at.z * 83492791u;
        offset.x = scene_random(&seed) - 0.5f;
        offset.y = scene_random(&seed) - 0.5f;
        offset.z = scene_random(&seed) - 0.5f;
        cube.vertices[i] =
            vec_scale(vec_unit(vec_sub(vec_add_scaled(at, offset, jitter), vec_all((float)n / 2))), 0.5f);
    }
    if (jitter == 0)
        return mesh_builder_finish(&cube);
    for (const gel_vec3 *quad = cube.vertices; quad < cube.vertices + cube.vertex_count; quad += 4) {
        mesh_builder_face(&parts, quad, 3);
        mesh_builder_face(&parts, (gel_vec3[]){quad[0], quad[2], quad[3]}, 3);
    }
    free(cube.vertices);
    free(cube.corners);
    free(cube.face_sizes);
    return mesh_builder_finish(&parts);
}

const gel_mesh *mesh_rope(uint32_t segments)
{
    mesh_builder parts = {0};
    for (uint32_t i = 0; i < segments; i++)
        mesh_builder_face(
            &parts, (gel_vec3[]){{(float)i / (float)segments, 0, 0}, {(float)(i + 1) / (float)segments, 0, 0}}, 2);
    return mesh_builder_finish(&parts);
}

const gel_mesh *mesh_bundled(const char *name)
{
    char path[256];
    const gel_mesh *mesh = NULL;
    (void)snprintf(path, sizeof path, "models/%s.obj", name);
    MUST(gel_mesh_load(NULL, path, &mesh, &error));
    return mesh;
}

gel_world_def scene_void(void)
{
    gel_world_def def = gel_default_world_def();
    def.gravity = vec_all(0);
    def.damping = 0;
    def.floor = def.sleep = false;
    return def;
}

scene scene_start(const gel_context *context, const gel_world_def *world, const gel_mesh *mesh,
                  const gel_body_def *body)
{
    scene made = {0};
    MUST(gel_world_create(context, world, &made.world, &error));
    MUST(gel_world_add_body(made.world, mesh, body, &made.body, &error));
    gel_mesh_release(mesh);
    return made;
}

gel_body_def scene_material(gel_material material)
{
    gel_body_def def = gel_default_body_def();
    def.material = material;
    return def;
}

void scene_step(scene where, uint32_t frames)
{
    for (uint32_t i = 0; i < frames; i++)
        MUST(gel_world_step(where.world, &error));
}

bool scene_rewinds(scene where, uint32_t frames)
{
    gel_snapshot *snapshot = NULL;
    MUST(gel_world_save(where.world, &snapshot, &error));
    scene_step(where, frames);
    uint64_t hash = gel_world_hash(where.world);
    MUST(gel_world_restore(where.world, snapshot, &error));
    scene_step(where, frames);
    gel_snapshot_destroy(snapshot);
    return gel_world_hash(where.world) == hash;
}

void scene_pin(scene where, gel_pin_set set)
{
    gel_pins_def pins = gel_default_pins_def(set);
    MUST(gel_body_set_pins(where.world, where.body, &pins, &error));
}

const gel_body_view *scene_view(scene where)
{
    return gel_body_look(where.world, where.body, 0);
}

gel_body_def scene_def(scene where)
{
    gel_body_def def = gel_default_body_def();
    MUST(gel_body_get_def(where.world, where.body, false, &def));
    return def;
}

gel_vec3 scene_centre(scene where)
{
    const gel_body_view *view = scene_view(where);
    double sum[3] = {0}, count = view->mesh->particle_count;
    for (uint32_t i = 0; i < view->mesh->particle_count; i++)
        for (uint32_t axis = 0; axis < 3; axis++)
            sum[axis] += vec_axis(view->positions[i], axis);
    return vec((float)(sum[0] / count), (float)(sum[1] / count), (float)(sum[2] / count));
}

double scene_shape_error(scene where)
{
    const gel_body_view *view = scene_view(where);
    double error = 0, rest = 0;
    for (uint32_t pair = 0, seed = 1; pair < 2000; pair++) {
        uint32_t a = (uint32_t)(scene_random(&seed) * (float)view->mesh->particle_count);
        uint32_t b = (uint32_t)(scene_random(&seed) * (float)view->mesh->particle_count);
        double then = view->scale * vec_distance(view->mesh->positions[a], view->mesh->positions[b]);
        double change = vec_distance(view->positions[a], view->positions[b]) - then;
        error += change * change;
        rest += then * then;
    }
    return sqrt(error / rest);
}
