#include "render/shot/snapshot.h"

#include <stdlib.h>
#include <string.h>

#include "base/rotation.h"

#define ALIGNMENT _Alignof(max_align_t)

/* With no `base`, it only measures. */
typedef struct packer {
    uint8_t *base;
    size_t size;
} packer;

static void *pack(packer *packer, const void *items, size_t count, size_t item_size)
{
    if (!items)
        return NULL;
    size_t start = packer->size;
    packer->size += (count * item_size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return packer->base ? memcpy(packer->base + start, items, count * item_size) : NULL;
}

static scene_body pack_body(packer *packer, scene_body body)
{
    gel_body_view *view = &body.view;
    size_t particles = view->mesh->particle_count;
    view->positions = pack(packer, view->positions, particles, sizeof *view->positions);
    view->normals = pack(packer, view->normals, particles, sizeof *view->normals);
    view->pins = pack(packer, view->pins, view->pin_count, sizeof *view->pins);
    view->pin_owners = pack(packer, view->pin_owners, view->pin_count, sizeof *view->pin_owners);
    view->cells = pack(packer, view->nodes ? view->cells : NULL, view->cell_count, 8 * sizeof *view->cells);
    view->nodes = pack(packer, view->nodes, view->node_count, sizeof *view->nodes);
    body.values = pack(packer, body.values, particles, sizeof *body.values);
    body.points = pack(packer, body.points, body.point_count, sizeof *body.points);
    body.marks = pack(packer, body.marks, body.mark_count, sizeof *body.marks);
    body.paint = pack(packer, body.paint, 1, sizeof *body.paint);
    return body;
}

static void pack_scene(packer *packer, const scene *source, snapshot *into)
{
    scene *scene = &into->scene;
    *scene = *source;
    scene->bodies = into->bodies = pack(packer, source->bodies, source->body_count, sizeof *source->bodies);
    scene->obstacles = into->obstacles =
        pack(packer, source->obstacles, source->obstacle_count, sizeof *source->obstacles);
    scene->obstacle_looks = pack(packer, source->obstacle_looks, source->obstacle_count, sizeof(collider_look));
    scene->contacts = pack(packer, source->contacts, source->contact_count, sizeof *source->contacts);
    for (uint32_t i = 0; i < source->body_count; i++) {
        scene_body body = pack_body(packer, source->bodies[i]);
        if (into->bodies)
            into->bodies[i] = body;
    }
    for (uint32_t i = 0; i < source->obstacle_count; i++) {
        const gel_obstacle_view *obstacle = &source->obstacles[i];
        const gel_vec3 *positions =
            obstacle->mesh ? pack(packer, obstacle->positions, obstacle->mesh->particle_count, sizeof *positions)
                           : NULL;
        if (into->obstacles)
            into->obstacles[i].positions = positions;
    }
}

static void retain_meshes(const scene *scene)
{
    for (uint32_t i = 0; i < scene->body_count; i++)
        gel_mesh_retain(scene->bodies[i].view.mesh);
    for (uint32_t i = 0; i < scene->obstacle_count; i++)
        if (scene->obstacles[i].mesh)
            gel_mesh_retain(scene->obstacles[i].mesh);
}

static void release_meshes(const scene *scene)
{
    for (uint32_t i = 0; i < scene->body_count; i++)
        gel_mesh_release(scene->bodies[i].view.mesh);
    for (uint32_t i = 0; i < scene->obstacle_count; i++)
        gel_mesh_release(scene->obstacles[i].mesh);
}

bool snapshot_take(snapshot *snapshot, const picture *source, gel_error *error)
{
    release_meshes(&snapshot->scene);
    packer measure = {0};
    pack_scene(&measure, source->scene, snapshot);
    snapshot->scene = (scene){0};
    packer copy = {buffer_reserve(&snapshot->storage, measure.size, error), 0};
    if (!copy.base)
        return false;
    pack_scene(&copy, source->scene, snapshot);
    retain_meshes(source->scene);
    snapshot->view = *source->view;
    snapshot->camera = *source->camera;
    snapshot->picture = *source;
    snapshot->picture.scene = &snapshot->scene;
    snapshot->picture.view = &snapshot->view;
    snapshot->picture.camera = &snapshot->camera;
    return true;
}

void snapshot_free(snapshot *snapshot)
{
    release_meshes(&snapshot->scene);
    free(snapshot->storage.data);
}

/* A body that is rebuilt or loaded again has an equal mesh at another address. Tearing adds particles. */
bool scenes_share_body(const scene *a, const scene *b, uint32_t index)
{
    if (index >= a->body_count || index >= b->body_count)
        return false;
    const gel_mesh *first = a->bodies[index].view.mesh, *second = b->bodies[index].view.mesh;
    return first->particle_count == second->particle_count && first->edge_count == second->edge_count &&
           first->face_count == second->face_count;
}

bool scenes_share_obstacle(const scene *a, const scene *b, uint32_t index)
{
    return index < a->obstacle_count && index < b->obstacle_count &&
           a->obstacles[index].revision == b->obstacles[index].revision;
}

bool scenes_share_bodies(const scene *a, const scene *b)
{
    for (uint32_t i = 0; i < a->body_count; i++)
        if (!scenes_share_body(a, b, i))
            return false;
    return a->body_count == b->body_count;
}

/* For structs that are copies of one original, so that their padding matches too. */
static bool same_bytes(const void *a, const void *b, size_t size)
{
    return a == b || (a && b && memcmp(a, b, size) == 0);
}

static bool same_vector(gel_vec3 a, gel_vec3 b)
{
    return vec_is_zero(vec_sub(a, b));
}

static bool same_paint(const paint *a, const paint *b)
{
    return a == b || (a && b && a->colored == b->colored && same_vector(a->color, b->color) && a->finish == b->finish &&
                      a->cutout == b->cutout && strcmp(a->texture, b->texture) == 0 &&
                      same_bytes(&a->refraction, &b->refraction, sizeof a->refraction));
}

static bool bodies_look_alike(const scene_body *a, const scene_body *b)
{
    return a->view.mesh == b->view.mesh && a->view.material == b->view.material && a->view.scale == b->view.scale &&
           a->view.pin_count == b->view.pin_count && a->view.squashing == b->view.squashing &&
           same_paint(a->paint, b->paint);
}

static bool scenes_look_alike(const scene *a, const scene *b)
{
    if (a->body_count != b->body_count || a->obstacle_count != b->obstacle_count || a->floor != b->floor ||
        a->contact_count != b->contact_count)
        return false;
    for (uint32_t i = 0; i < a->body_count; i++)
        if (!bodies_look_alike(&a->bodies[i], &b->bodies[i]))
            return false;
    for (uint32_t i = 0; i < a->obstacle_count; i++)
        if (!scenes_share_obstacle(a, b, i))
            return false;
    return same_bytes(a->obstacle_looks, b->obstacle_looks, a->obstacle_count * sizeof *a->obstacle_looks);
}

bool pictures_look_alike(const picture *a, const picture *b)
{
    view_settings view = *a->view;
    view.camera = b->view->camera;
    return same_bytes(&view, b->view, sizeof view) && scenes_look_alike(a->scene, b->scene);
}

static bool obstacles_are_equal(const gel_obstacle_view *a, const gel_obstacle_view *b)
{
    return transform_equal(&a->transform, &b->transform) &&
           (!(a->plays || b->plays) ||
            same_bytes(a->positions, b->positions, a->mesh->particle_count * sizeof *a->positions));
}

bool pictures_are_equal(const picture *a, const picture *b)
{
    if (!pictures_look_alike(a, b))
        return false;
    for (uint32_t i = 0; i < a->scene->body_count; i++) {
        const gel_body_view *view = &a->scene->bodies[i].view;
        if (!same_bytes(view->positions, b->scene->bodies[i].view.positions,
                        view->mesh->particle_count * sizeof *view->positions))
            return false;
    }
    for (uint32_t i = 0; i < a->scene->obstacle_count; i++)
        if (!obstacles_are_equal(&a->scene->obstacles[i], &b->scene->obstacles[i]))
            return false;
    projection first = camera_projection(a->camera, &a->view->camera, 1, 1);
    projection second = camera_projection(b->camera, &b->view->camera, 1, 1);
    return same_vector(first.eye, second.eye) && same_vector(first.target, second.target);
}

static bool same_pins(const gel_body_view *a, const gel_body_view *b)
{
    for (uint32_t i = 0; i < a->pin_count; i++)
        if (a->pins[i].particle != b->pins[i].particle)
            return false;
    return a->pin_set_count == b->pin_set_count &&
           same_bytes(a->pin_owners, b->pin_owners, a->pin_count * sizeof *a->pin_owners);
}

/* All that pictures_are_equal leaves out. */
static bool same_details(const scene_body *a, const scene_body *b)
{
    return same_pins(&a->view, &b->view) && a->view.can_tear == b->view.can_tear &&
           (!a->view.squashing || same_bytes(&a->view.plate, &b->view.plate, sizeof a->view.plate)) &&
           (!a->paint || a->paint->palette == b->paint->palette) && a->density == b->density &&
           a->point_count == b->point_count && same_bytes(a->points, b->points, a->point_count * sizeof *a->points);
}

bool pictures_record_alike(const picture *a, const picture *b)
{
    /* The teaching views show more than the poses. */
    if (a->view->coloring != COLORING_MATERIAL || a->quality != b->quality || !pictures_are_equal(a, b))
        return false;
    for (uint32_t i = 0; i < a->scene->body_count; i++)
        if (!same_details(&a->scene->bodies[i], &b->scene->bodies[i]))
            return false;
    for (uint32_t i = 0; i < a->scene->obstacle_count; i++)
        if (!same_bytes(&a->scene->obstacles[i].start_bounds, &b->scene->obstacles[i].start_bounds, sizeof(gel_box)))
            return false;
    projection first = camera_projection(a->camera, &a->view->camera, a->width, a->height);
    projection second = camera_projection(b->camera, &b->view->camera, b->width, b->height);
    return same_bytes(&first, &second, sizeof first);
}
