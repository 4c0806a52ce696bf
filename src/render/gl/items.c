#include "render/gl/items.h"

#include <stdlib.h>
#include <string.h>

#include "base/vector.h"
#include "render/scene/fields.h"
#include "render/scene/shapes.h"
#include "util/text.h"

#define GHOST_OPACITY 0.2f
#define PLATE_OPACITY 0.42f

/* The list that is being made, and the last picture's, whose surfaces it takes over. */
typedef struct update {
    items *items;
    const picture *picture;
    const render_host *host;
    item *old;
    uint32_t old_count;
} update;

static item *add_item(update *update, const gel_mesh *mesh, shading shading, const look *look)
{
    item *item = &update->items->all[update->items->count];
    *item = (struct item){.look = look, .opacity = 1, .color = look->color, .shadow = 1};
    for (uint32_t i = 0; mesh && !item->surface && i < update->old_count; i++) {
        surface **old = &update->old[(i + update->items->count) % update->old_count].surface;
        if (*old && (*old)->mesh == mesh && (*old)->shading == shading) {
            item->surface = *old;
            *old = NULL;
        }
    }
    if (mesh && !item->surface)
        item->surface = surface_create(mesh, shading);
    update->items->count += item->surface != NULL;
    return item->surface ? item : NULL;
}

coat item_coat(items *items, const item *item, uint32_t finish, const render_host *host)
{
    const gel_mesh *mesh = item->surface->mesh;
    coat coat = {item->color, item->opacity, item->texture, item->surface->shows_field, NULL};
    if (!item->file_colors)
        return coat;
    coat.painted = mesh->vertex_colors;
    if (finish < mesh->finish_count) {
        coat.finish = &mesh->finishes[finish];
        coat.color = coat.finish->diffuse;
        coat.opacity *= coat.finish->opacity;
        if (mesh->corner_uv)
            coat.texture = textures_find(&items->textures, coat.finish->texture_path, host);
    }
    /* Beside a texture or vertex colours, exporters write a Kd of grey or even black. Only its hue is meant. */
    if (coat.painted || coat.texture.name) {
        float top = max_f(coat.color.x, max_f(coat.color.y, coat.color.z));
        coat.color = coat.finish && top > 0 ? vec_scale(coat.color, 1 / top) : vec_all(1);
    }
    return coat;
}

static gel_vec3 mean_vertex_color(const gel_mesh *mesh)
{
    gel_vec3 sum = vec_all(0);
    float count = 0;
    for (size_t v = 0; v < mesh->vertex_count; v += mesh->vertex_count / 256 + 1) {
        const uint8_t *color = &mesh->vertex_colors[4 * v];
        sum = vec_add(sum, vec(color[0], color[1], color[2]));
        count += 255;
    }
    return vec_scale(sum, 1 / count);
}

static gel_vec3 mean_color(update *update, const item *item)
{
    const gel_mesh *mesh = item->surface->mesh;
    const uint32_t *start = item->surface->layout.finish_start;
    if (item->file_colors && mesh->vertex_colors)
        return mean_vertex_color(mesh);
    gel_vec3 mean = mesh->triangle_count ? vec_all(0) : item->color;
    for (uint32_t i = 0; mesh->triangle_count && i <= mesh->finish_count; i++) {
        coat coat = item_coat(update->items, item, i, update->host);
        float share = (float)(start[i + 1] - start[i]) / (float)mesh->triangle_count;
        mean = vec_add_scaled(mean, coat.texture.name ? coat.texture.mean : coat.color, share);
    }
    return mean;
}

static void dress_body(update *update, item *item, uint32_t index)
{
    const paint *paint = item->body->paint ? item->body->paint : &update->picture->view->paint;
    const gel_mesh *mesh = item->surface->mesh;
    if (mesh->corner_uv)
        item->texture = textures_find(&update->items->textures, paint->texture, update->host);
    item->file_colors = !paint->colored && !item->texture.name;
    item->plain = item->file_colors && !mesh->finish_count && !mesh->vertex_colors;
    item->color = paint->colored ? paint->color : item->texture.name ? vec_all(1) : look_color(item->look, index);
}

static bool add_body(update *update, uint32_t index)
{
    const view_settings *view = update->picture->view;
    const scene_body *body = &update->picture->scene->bodies[index];
    /* Lines and points have no hard edges, and take smooth normals for their depth cue. */
    item *item = add_item(update, body->view.mesh, view->draw == DRAW_QUADS ? view->shading : SHADING_SMOOTH,
                          look_of(body->view.material));
    if (!item || !surface_move(item->surface, body->view.positions, body->view.normals))
        return false;
    item->body = body;
    item->bounds = body->view.bounds;
    item->size = max_f((float)body->view.scale * box_longest(item->surface->rest), FLT_MIN);

    uint8_t *colors = NULL;
    if (field_legend(view->coloring)) {
        colors = field_colors(body, view->coloring);
        if (!colors)
            return false;
        item->look = &look_field;
        item->color = look_field.color;
    } else {
        dress_body(update, item, index);
    }
    bool painted = surface_paint(item->surface, colors);
    free(colors);

    bool ghost = view->coloring == COLORING_CORE || view->coloring == COLORING_CONTACTS;
    if (ghost) {
        item->look = &look_ghost;
        item->opacity = GHOST_OPACITY;
    }
    item->shadow = ghost || view->draw != DRAW_QUADS ? 0.35f : 1;
    item->mean_color = mean_color(update, item);
    return painted;
}

/* With no positions, the mesh is stretched to fill the bounds. */
static item *add_scenery(update *update, const gel_mesh *mesh, const gel_vec3 *positions, gel_box bounds)
{
    item *item = add_item(update, mesh, SHADING_AUTO, &look_scenery);
    if (!item)
        return NULL;
    item->bounds = bounds;
    item->size = box_longest(bounds);
    item->file_colors = true;
    if (memcmp(&item->surface->placed, &bounds, sizeof bounds) == 0)
        return item;
    gel_vec3 *fitted = positions ? NULL : shape_fit(mesh, bounds);
    bool moved = (positions || fitted) && surface_move(item->surface, positions ? positions : fitted, NULL);
    free(fitted);
    item->surface->placed = moved ? bounds : box_empty();
    return moved ? item : NULL;
}

static const gel_mesh *shape_for(items *items, gel_obstacle_kind kind)
{
    const gel_mesh **shape = kind == GEL_OBSTACLE_SPHERE ? &items->ball : &items->block;
    if (!*shape)
        *shape = kind == GEL_OBSTACLE_SPHERE ? shape_ball() : shape_block();
    return *shape;
}

static bool add_plate(update *update, gel_box bounds)
{
    item *item = add_scenery(update, shape_for(update->items, GEL_OBSTACLE_BOX), NULL, bounds);
    if (item) {
        item->look = &look_plate;
        item->color = look_plate.color;
        item->opacity = PLATE_OPACITY;
        item->shadow = 0.3f;
    }
    return item;
}

static bool add_all(update *update)
{
    const scene *scene = update->picture->scene;
    float sizes = 0;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        if (!add_body(update, i))
            return false;
        /* A body may have taken over the buffers of an obstacle with the same mesh. */
        update->items->all[i].surface->placed = box_empty();
        sizes += update->items->all[i].size;
    }
    update->items->typical_size = scene->body_count ? sizes / (float)scene->body_count : 1;
    for (const gel_obstacle_view *o = scene->obstacles; o && o < scene->obstacles + scene->obstacle_count; o++) {
        item *item = o->mesh ? add_scenery(update, o->mesh, o->positions, o->bounds)
                             : add_scenery(update, shape_for(update->items, o->kind), NULL, o->bounds);
        if (!item || !surface_paint(item->surface, NULL))
            return false;
    }
    for (uint32_t i = 0; i < scene->body_count; i++)
        if (scene->bodies[i].view.squashing && !add_plate(update, scene->bodies[i].view.plate))
            return false;
    return true;
}

static void free_list(item *list, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        surface_destroy(list[i].surface);
    free(list);
}

bool items_update(items *items, const picture *picture, const render_host *host, gel_error *error)
{
    item *fresh = calloc((size_t)2 * picture->scene->body_count + picture->scene->obstacle_count + 1, sizeof *fresh);
    if (!fresh)
        return set_out_of_memory(error);
    update update = {items, picture, host, items->all, items->count};
    items->all = fresh;
    items->count = 0;
    textures_age(&items->textures);
    bool added = add_all(&update);
    free_list(update.old, update.old_count);
    return added || set_out_of_memory(error);
}

void items_destroy(items *items)
{
    free_list(items->all, items->count);
    textures_clear(&items->textures);
    gel_mesh_release(items->ball);
    gel_mesh_release(items->block);
    *items = (struct items){0};
}
