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

typedef int material_order(const surface_material *a, const surface_material *b);

static int by_name(const surface_material *a, const surface_material *b)
{
    const char *x = a->finish.name, *y = b->finish.name;
    return x && y ? strcmp(x, y) : !y - !x;
}

static int by_texture(const surface_material *a, const surface_material *b)
{
    return texture_sources_compare(&a->texture, &b->texture);
}

static int by_name_and_look(const surface_material *a, const surface_material *b)
{
    int order = by_name(a, b);
#define THEN_BY(field) order = order ? order : memcmp(&a->field, &b->field, sizeof a->field)
    THEN_BY(finish.diffuse);
    THEN_BY(finish.ambient);
    THEN_BY(finish.specular);
    THEN_BY(finish.shininess);
    THEN_BY(finish.opacity);
    THEN_BY(finish.texture_scale);
    THEN_BY(finish.texture_offset);
    THEN_BY(finish.texture_clamp);
    THEN_BY(overridden);
    THEN_BY(vertex_colors);
#undef THEN_BY
    return order ? order : by_texture(a, b);
}

typedef struct sorting {
    const surface_material *items;
    material_order *compare;
} sorting;

static int compare_indices(const void *first, const void *second, void *context)
{
    const sorting *by = context;
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    int order = by->compare(&by->items[a], &by->items[b]);
    return order ? order : (a > b) - (a < b);
}

/* Gives each item the nearest earlier one that is equal to it, or else itself. `scratch` holds `count` too. */
static void find_previous(sorting by, uint32_t count, uint32_t *previous, uint32_t *scratch)
{
    for (uint32_t i = 0; i < count; i++)
        scratch[i] = i;
    qsort_r(scratch, count, sizeof *scratch, compare_indices, &by);
    for (uint32_t i = 0; i < count; i++) {
        bool repeats = i > 0 && by.compare(&by.items[scratch[i - 1]], &by.items[scratch[i]]) == 0;
        previous[scratch[i]] = scratch[i - repeats];
    }
}

static void merge_slots(material_table *table, uint32_t slot_count, uint32_t *previous, uint32_t *scratch)
{
    find_previous((sorting){table->items, by_name_and_look}, slot_count, previous, scratch);
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        if (previous[slot] == slot)
            table->items[table->count] = table->items[slot];
        table->slot_materials[slot] = previous[slot] == slot ? table->count++ : table->slot_materials[previous[slot]];
    }
}

static void relate_materials(material_table *table, uint32_t *previous, uint32_t *scratch)
{
    surface_material *items = table->items;
    find_previous((sorting){items, by_name}, table->count, previous, scratch);
    for (uint32_t i = 0; i < table->count; i++)
        items[i].namesakes = previous[i] == i ? 0 : items[previous[i]].namesakes + 1;
    find_previous((sorting){items, by_texture}, table->count, previous, scratch);
    for (uint32_t i = 0; i < table->count; i++)
        items[i].first_with_texture = previous[i] == i ? i : items[previous[i]].first_with_texture;
}

bool material_table_build(material_table *table, const record_frame *frame)
{
    size_t slot_count = 0;
    for (uint32_t body = 0; body < frame->body_count; body++)
        slot_count += (size_t)frame->bodies[body].mesh->finish_count + 1;
    *table = (material_table){frame, calloc(slot_count + 1, sizeof *table->items), 0,
                              calloc((size_t)frame->body_count + 1, sizeof(uint32_t)),
                              calloc(slot_count + 1, sizeof(uint32_t))};
    uint32_t *indices = calloc(slot_count + 1, 2 * sizeof *indices), next = 0;
    if (!table->items || !table->first_slots || !table->slot_materials || !indices) {
        free(indices);
        return false;
    }
    for (uint32_t body = 0; body < frame->body_count; body++) {
        table->first_slots[body] = next;
        for (uint32_t slot = 0; slot <= frame->bodies[body].mesh->finish_count; slot++)
            table->items[next++] = material_in_slot(frame, body, slot);
    }
    merge_slots(table, next, indices, indices + slot_count);
    relate_materials(table, indices, indices + slot_count);
    free(indices);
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
