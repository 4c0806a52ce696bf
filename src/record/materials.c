#include "record/materials.h"

#include <stdlib.h>
#include <string.h>

static bool is_overridden(const record_frame *frame, uint32_t body)
{
    return frame->finish_overrides && frame->finish_overrides[body].name;
}

const uint8_t *shown_vertex_colors(const record_frame *frame, uint32_t body)
{
    return is_overridden(frame, body) ? NULL : frame->bodies[body].mesh->vertex_colors;
}

static surface_material material_in_slot(const record_frame *frame, uint32_t body, uint32_t slot)
{
    static const gel_finish none = {
        .diffuse = {0.8f, 0.8f, 0.8f}, .shininess = 250, .opacity = 1, .texture_scale = {1, 1}};
    const gel_mesh *mesh = frame->bodies[body].mesh;
    const gel_finish *own = slot < mesh->finish_count ? &mesh->finishes[slot] : &none;
    bool overridden = is_overridden(frame, body);
    const gel_finish *finish = overridden ? &frame->finish_overrides[body] : own;
    texture_choice choice = {overridden, overridden ? finish->texture_path : NULL,
                             frame->cutouts ? frame->cutouts[body] : CUTOUT_AUTO};
    surface_material material = {*finish, texture_source_of(mesh, slot, choice), overridden,
                                 .vertex_colors = shown_vertex_colors(frame, body) != NULL};
    if (finish == &none && !material.vertex_colors && frame->plain_colors)
        material.finish.diffuse = frame->plain_colors[body];

    if (!texture_is_present(&material.texture)) {
        material.texture = (texture_source){0}; /* so that all such compare equal */
    } else if (!choice.path) {
        /* A mask stays under a plain colour, and lies as its own finish says. */
        memcpy(material.finish.texture_scale, own->texture_scale, sizeof own->texture_scale);
        memcpy(material.finish.texture_offset, own->texture_offset, sizeof own->texture_offset);
        material.finish.texture_clamp = own->texture_clamp;
    }
    return material;
}

#define SAME_FIELD(a, b, field) (memcmp(&(a)->field, &(b)->field, sizeof(a)->field) == 0)

static bool look_the_same(const surface_material *a, const surface_material *b)
{
    const gel_finish *x = &a->finish, *y = &b->finish;
    return SAME_FIELD(x, y, diffuse) && SAME_FIELD(x, y, ambient) && SAME_FIELD(x, y, specular) &&
           x->shininess == y->shininess && x->opacity == y->opacity && SAME_FIELD(x, y, texture_scale) &&
           SAME_FIELD(x, y, texture_offset) && x->texture_clamp == y->texture_clamp && a->overridden == b->overridden &&
           a->vertex_colors == b->vertex_colors && texture_sources_equal(&a->texture, &b->texture);
}

static int compare_names(const surface_material *a, const surface_material *b)
{
    const char *x = a->finish.name, *y = b->finish.name;
    return x && y ? strcmp(x, y) : !y - !x;
}

static int compare_slots(const void *first, const void *second, void *items)
{
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    int order = compare_names((surface_material *)items + a, (surface_material *)items + b);
    return order ? order : (a > b) - (a < b);
}

/* Points each slot at the first that is like it. Sorting brings together those of one name, and `order` keeps the
 * distinct ones among them at the start of their run. */
static void find_firsts(material_table *table, uint32_t *order, uint32_t slot_count)
{
    surface_material *items = table->items;
    for (uint32_t slot = 0; slot < slot_count; slot++)
        order[slot] = slot;
    qsort_r(order, slot_count, sizeof *order, compare_slots, items);
    for (uint32_t i = 0, run = 0, distinct = 0; i < slot_count; i++) {
        uint32_t slot = order[i], like = 0;
        if (compare_names(&items[order[run]], &items[slot]) != 0) {
            run = i;
            distinct = 0;
        }
        while (like < distinct && !look_the_same(&items[order[run + like]], &items[slot]))
            like++;
        if (like == distinct) {
            items[slot].namesakes = distinct;
            order[run + distinct++] = slot;
        }
        table->slot_materials[slot] = order[run + like];
    }
}

static void merge_slots(material_table *table, uint32_t slot_count)
{
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        uint32_t first = table->slot_materials[slot];
        if (first == slot)
            table->items[table->count] = table->items[slot];
        table->slot_materials[slot] = first == slot ? table->count++ : table->slot_materials[first];
    }
}

bool material_table_build(material_table *table, const record_frame *frame)
{
    size_t slot_count = 0;
    for (uint32_t body = 0; body < frame->body_count; body++)
        slot_count += (size_t)frame->bodies[body].mesh->finish_count + 1;
    *table = (material_table){frame, calloc(slot_count + 1, sizeof *table->items), 0,
                              calloc((size_t)frame->body_count + 1, sizeof(uint32_t)),
                              calloc(slot_count + 1, sizeof(uint32_t))};
    uint32_t *order = calloc(slot_count + 1, sizeof *order), next = 0;
    if (!table->items || !table->first_slots || !table->slot_materials || !order) {
        free(order);
        return false;
    }
    for (uint32_t body = 0; body < frame->body_count; body++) {
        table->first_slots[body] = next;
        for (uint32_t slot = 0; slot <= frame->bodies[body].mesh->finish_count; slot++)
            table->items[next++] = material_in_slot(frame, body, slot);
    }
    find_firsts(table, order, next);
    free(order);
    merge_slots(table, next);
    for (uint32_t body = 0; body < frame->body_count; body++)
        for (uint32_t face = 0; face < frame->bodies[body].mesh->face_count; face++)
            table->items[material_of_face(table, body, face)].has_faces = true;
    return true;
}

void material_table_free(material_table *table)
{
    free(table->items);
    free(table->first_slots);
    free(table->slot_materials);
}

uint32_t material_of_face(const material_table *table, uint32_t body, uint32_t face)
{
    const gel_mesh *mesh = table->frame->bodies[body].mesh;
    uint32_t finish = face != GEL_NONE && mesh->face_finish ? mesh->face_finish[face] : GEL_NONE;
    return table->slot_materials[table->first_slots[body] + (finish == GEL_NONE ? mesh->finish_count : finish)];
}
