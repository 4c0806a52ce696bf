#include "render/scene/drawable_list.h"

#include <stdlib.h>

#include "base/rotation.h"
#include "render/scene/fields.h"
#include "render/scene/shapes.h"
#include "util/text.h"

#define GHOST_OPACITY 0.2f
#define PLATE_OPACITY 0.42f
#define PLATE_COLOR ((gel_vec3){0.55f, 0.72f, 0.8f})

/* Strengths of shadows. The faint one is for a body that is a ghost, or is drawn as lines or points. */
#define FAINT_SHADOW 0.35f
#define PLATE_SHADOW 0.3f

typedef struct builder {
    drawable_list *list;
    const picture *picture;
    texture_cache *textures;
    drawable *old; /* the last picture's, whose draw meshes are taken over */
    uint32_t old_count;
} builder;

/* The search starts at the same index in the old list, which is where the mesh nearly always is. */
static draw_mesh *take_mesh(builder *builder, const gel_mesh *source, shading shading)
{
    for (uint32_t i = 0; i < builder->old_count; i++) {
        drawable *old = &builder->old[(i + builder->list->count) % builder->old_count];
        draw_mesh *mesh = old->mesh;
        if (mesh && mesh->source == source && mesh->shading == shading) {
            old->mesh = NULL;
            free(mesh->field_colors);
            mesh->field_colors = NULL;
            return mesh;
        }
    }
    return draw_mesh_create(source, shading, ++builder->list->last_mesh_id);
}

static drawable *add_drawable(builder *builder, const gel_mesh *source, shading shading, const shading_params *params)
{
    draw_mesh *mesh = source ? take_mesh(builder, source, shading) : NULL;
    if (!mesh)
        return NULL;
    drawable *added = &builder->list->items[builder->list->count++];
    *added = (drawable){.mesh = mesh, .shading = params, .opacity = 1, .color = vec_all(1), .shadow_strength = 1};
    return added;
}

static bool add_body(builder *builder, uint32_t index)
{
    const view_settings *view = builder->picture->view;
    const scene_body *body = &builder->picture->scene->bodies[index];
    const paint *paint = body->paint ? body->paint : &view->paint;
    bool field = field_legend(view->coloring);
    /* Lines and points have no hard edges, and take smooth normals for their depth cue. */
    drawable *drawable =
        add_drawable(builder, body->view.mesh, view->draw == DRAW_QUADS ? view->shading : SHADING_SMOOTH,
                     field ? &field_shading : body_shading(body->view.material, paint->finish));
    if (!drawable || !draw_mesh_set_pose(drawable->mesh, body->view.positions, body->view.normals))
        return false;
    drawable->body = body;
    drawable->bounds = body->view.bounds;
    drawable->size = max_f((float)body->view.scale * box_longest(drawable->mesh->rest_bounds), FLT_MIN);
    drawable->two_sided = material_is_two_sided(body->view.material);

    if (field) {
        drawable->mesh->field_colors = field_colors(body, view->coloring);
        if (!drawable->mesh->field_colors)
            return false;
    } else {
        drawable_apply_paint(drawable, paint, index, builder->textures);
    }

    bool ghost = view->coloring == COLORING_CORE || view->coloring == COLORING_CONTACTS ||
                 (view->coloring == COLORING_VERLET && body->view.mesh->face_count);
    if (ghost) {
        drawable->shading = &ghost_shading;
        drawable->opacity = GHOST_OPACITY;
    }
    drawable->shadow_strength = ghost || view->draw != DRAW_QUADS ? FAINT_SHADOW : 1;
    drawable->mean_color = drawable_mean_color(drawable, builder->textures);
    return !(drawable->shading->features & FEATURE_SILK) ||
           draw_mesh_find_tangents(drawable->mesh, drawable_thread_axis(drawable));
}

static const gel_mesh *shape_for(drawable_list *list, gel_obstacle_kind kind)
{
    if (!list->shapes[kind])
        list->shapes[kind] = shape_create(kind);
    return list->shapes[kind];
}

static drawable *add_rigid(builder *builder, const gel_obstacle_view *rigid, const shading_params *params)
{
    const gel_mesh *source = rigid->mesh ? rigid->mesh : shape_for(builder->list, rigid->kind);
    drawable *drawable = add_drawable(builder, source, SHADING_AUTO, params);
    if (!drawable || !draw_mesh_place(drawable->mesh, rigid))
        return NULL;
    drawable->bounds = rigid->bounds;
    drawable->size = box_longest(rigid->start_bounds);
    return drawable;
}

/* A sphere is plain until it is first turned. */
static bool shows_turning(const gel_obstacle_view *obstacle, const collider_look *look)
{
    return obstacle->kind == GEL_OBSTACLE_CYLINDER || (obstacle->kind == GEL_OBSTACLE_SPHERE && look->turned);
}

static bool add_obstacle(builder *builder, const gel_obstacle_view *obstacle, const collider_look *look)
{
    if (look->hidden)
        return true;
    drawable *drawable =
        add_rigid(builder, obstacle, shows_turning(obstacle, look) ? &roller_shading : &obstacle_shading);
    if (drawable) {
        drawable->color = collider_color(look);
        drawable->file_colors = drawable->file_gloss = !look->colored;
    }
    return drawable;
}

static bool add_plate(builder *builder, gel_box bounds)
{
    gel_obstacle_view plate = {.kind = GEL_OBSTACLE_BOX,
                               .bounds = bounds,
                               .start_bounds = bounds,
                               .transform = {box_centre(bounds), NO_ROTATION}};
    drawable *drawable = add_rigid(builder, &plate, &plate_shading);
    if (drawable) {
        drawable->color = PLATE_COLOR;
        drawable->opacity = PLATE_OPACITY;
        drawable->shadow_strength = PLATE_SHADOW;
    }
    return drawable;
}

static bool add_all(builder *builder)
{
    const scene *scene = builder->picture->scene;
    float sizes = 0;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        if (!add_body(builder, i))
            return false;
        sizes += builder->list->items[i].size;
    }
    builder->list->body_size = scene->body_count ? sizes / (float)scene->body_count : 1;
    for (uint32_t i = 0; i < scene->obstacle_count; i++)
        if (!add_obstacle(builder, &scene->obstacles[i],
                          scene->obstacle_looks ? &scene->obstacle_looks[i] : &(collider_look){0}))
            return false;
    for (uint32_t i = 0; i < scene->body_count; i++)
        if (scene->bodies[i].view.squashing && !add_plate(builder, scene->bodies[i].view.plate))
            return false;
    return true;
}

static bool add_batches(drawable_list *list, draw_mode mode, texture_cache *textures)
{
    size_t capacity = 1;
    for (uint32_t i = 0; i < list->count; i++)
        capacity += (size_t)list->items[i].mesh->source->finish_count + 1;
    face_batch *next = realloc(list->batches, capacity * sizeof *next);
    if (!next)
        return false;
    list->batches = next;
    for (drawable *drawable = list->items; drawable < list->items + list->count; drawable++) {
        if (!drawable->body || mode == DRAW_QUADS)
            drawable_make_batches(drawable, next, textures);
        next += drawable->batch_count;
    }
    return true;
}

static void free_items(drawable *items, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        draw_mesh_destroy(items[i].mesh);
    free(items);
}

bool drawable_list_update(drawable_list *list, const picture *picture, texture_cache *textures)
{
    /* Each body may have a plate. */
    drawable *items =
        calloc((size_t)2 * picture->scene->body_count + picture->scene->obstacle_count + 1, sizeof *items);
    if (!items)
        return false;
    builder builder = {list, picture, textures, list->items, list->count};
    list->items = items;
    list->count = 0;
    bool added = add_all(&builder) && add_batches(list, picture->view->draw, textures);
    free_items(builder.old, builder.old_count);
    return added;
}

void drawable_list_free(drawable_list *list)
{
    free_items(list->items, list->count);
    free(list->batches);
    for (size_t kind = 0; kind < COUNT_OF(list->shapes); kind++)
        gel_mesh_release(list->shapes[kind]);
    *list = (drawable_list){0};
}
