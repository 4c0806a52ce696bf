/* The distinct materials of a frame's faces, with the user's colour and texture in place of a model's own. */
#ifndef GELATIN_RECORD_MATERIALS_H
#define GELATIN_RECORD_MATERIALS_H

#include "record/types.h"

typedef struct surface_material {
    gel_finish finish; /* its name is NULL for faces that have none */
    texture_source texture;
    bool overridden, vertex_colors;
    bool has_faces;              /* else only lines and points may use it */
    uint32_t namesakes;          /* how many earlier materials have its name */
    uint32_t first_with_texture; /* the first material whose texture is the same */
} surface_material;

/* Each body has a slot for each of its finishes, and then one for what has none. Slots that look the same and have the
 * same name share a material. */
typedef struct material_table {
    const record_frame *frame;
    surface_material *items;
    uint32_t count;
    uint32_t *first_slots, *slot_materials;
} material_table;

/* Borrows the frame. False if memory runs out; it must be freed either way. */
bool material_table_build(material_table *table, const record_frame *frame);
void material_table_free(material_table *table);

/* An index into `items`. `face` is GEL_NONE for a line or a point. */
uint32_t material_of_face(const material_table *table, uint32_t body, uint32_t face);

/* Those of the body's mesh, or NULL if it has none or they are overridden. */
const uint8_t *shown_vertex_colors(const record_frame *frame, uint32_t body);

#endif
