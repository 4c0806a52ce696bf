#include "tests/support/fake_bodies.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/inputs/assets.h"
#include "base/vector.h"
#include "render/scene/shapes.h"
#include "render/shot/follow.h"

static void *or_abort(void *block)
{
    if (!block)
        abort();
    return block;
}

void fake_scene_init(fake_scene *fake)
{
    *fake = (struct fake_scene){.scene = {.bodies = fake->bodies, .floor = true}, .view = view_defaults()};
}

void fake_scene_free(fake_scene *fake)
{
    for (uint32_t i = 0; i < fake->scene.body_count; i++) {
        gel_mesh_release(fake->bodies[i].view.mesh);
        free((void *)fake->bodies[i].view.positions);
    }
    fake->scene.body_count = 0;
}

void fake_scene_frame(fake_scene *fake)
{
    camera_snap(&fake->camera, &(camera_subject){.bounds = scene_bounds(&fake->scene), .floor = fake->scene.floor});
}

static gel_vec3 unbent(gel_vec3 position)
{
    return position;
}

void fake_scene_bend(fake_scene *fake, gel_vec3 (*bend)(gel_vec3))
{
    gel_body_view *view = &fake->bodies[fake->scene.body_count - 1].view;
    gel_vec3 *positions = (gel_vec3 *)view->positions;
    gel_vec3 *normals = positions + view->mesh->particle_count;
    view->bounds = box_empty();
    for (uint32_t p = 0; p < view->mesh->particle_count; p++) {
        positions[p] = bend(positions[p]);
        view->bounds = box_with(view->bounds, positions[p]);
    }
    shape_normals(view->mesh, positions, normals);
    view->normals = normals;
    fake_scene_frame(fake);
}

scene_body *fake_scene_add(fake_scene *fake, const gel_mesh *mesh, gel_material material, gel_vec3 base)
{
    gel_box rest = shape_bounds(mesh);
    gel_vec3 foot = vec(box_centre(rest).x, rest.low.y, box_centre(rest).z);
    gel_vec3 *positions = or_abort(calloc(mesh->particle_count, 2 * sizeof *positions));
    float scale = 1 / box_longest(rest);
    for (uint32_t p = 0; p < mesh->particle_count; p++)
        positions[p] = vec_add_scaled(base, vec_sub(mesh->positions[p], foot), scale);
    scene_body *body = &fake->bodies[fake->scene.body_count++];
    body->view = (gel_body_view){
        .body = fake->scene.body_count, .mesh = mesh, .positions = positions, .material = material, .scale = scale};
    fake_scene_bend(fake, unbent);
    return body;
}

gel_obstacle_view fake_obstacle(gel_obstacle_kind kind, gel_vec3 low, gel_vec3 high)
{
    gel_box bounds = {low, high};
    return (gel_obstacle_view){
        .kind = kind, .bounds = bounds, .start_bounds = bounds, .transform = {box_centre(bounds), {0, 0, 0, 1}}};
}

picture fake_scene_picture(const fake_scene *fake, int width, int height)
{
    return (picture){
        .scene = &fake->scene, .view = &fake->view, .camera = &fake->camera, .width = width, .height = height};
}

const gel_mesh *mesh_from_text(const char *obj, const char *folder)
{
    const gel_mesh *mesh = NULL;
    gel_error error;
    if (gel_mesh_parse(NULL, obj, strlen(obj), "posed.obj", folder, &mesh, &error) != GEL_OK) {
        fprintf(stderr, "%s\n", error.message);
        abort();
    }
    return mesh;
}

/* Lays a grid over shape(u, v). Welding closes whatever seams and poles it has. */
static const gel_mesh *mesh_grid(int columns, int rows, gel_vec3 (*shape)(float u, float v))
{
    char *text = NULL;
    size_t size = 0;
    FILE *obj = or_abort(open_memstream(&text, &size));
    for (int row = 0; row <= rows; row++) {
        for (int column = 0; column <= columns; column++) {
            gel_vec3 p = shape((float)column / (float)columns, (float)row / (float)rows);
            fprintf(obj, "v %ld %ld %ld\n", lrintf(p.x * 1e5f), lrintf(p.y * 1e5f), lrintf(p.z * 1e5f));
            int v = row * (columns + 1) + column + 1;
            if (row && column)
                fprintf(obj, "f %d %d %d %d\n", v - 1, v, v - columns - 1, v - columns - 2);
        }
    }
    fclose(obj);
    const gel_mesh *mesh = mesh_from_text(text, NULL);
    free(text);
    return mesh;
}

static gel_vec3 dome_at(float u, float v)
{
    float angle = u < 1 ? 2 * (float)M_PI * u : 0;
    float radius = sinf((float)M_PI * v) * (1 + 0.07f * cosf(8 * angle));
    return vec(radius * cosf(angle), 1.2f * max_f(cosf((float)M_PI * v), -0.3f), radius * sinf(angle));
}

static gel_vec3 square_at(float u, float v)
{
    return vec(u, 0, v);
}

const gel_mesh *mesh_dome(int cells)
{
    return mesh_grid(2 * cells, cells * 2 / 3, dome_at);
}

const gel_mesh *mesh_square(int cells)
{
    return mesh_grid(cells, cells, square_at);
}

const void *find_built_in(void *user, const char *name, size_t *size)
{
    (void)user;
    const asset *asset = asset_find(name, "");
    *size = asset ? asset->size : 0;
    return asset ? asset->data : NULL;
}
