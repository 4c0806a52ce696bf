/* A body as collision sees it: its loose parts, each with surfaces of its own. They follow from the body's shape and
 * size alone, and are built when first needed. */
#ifndef GELATIN_WORLD_CONTACT_PARTS_H
#define GELATIN_WORLD_CONTACT_PARTS_H

#include <gelatin/sheet_collision.h>
#include <gelatin/solid_collision.h>

#include "world/body/body.h"

/* A solid's drawn surface, or an even sample of a dense one. */
typedef struct drawn_part {
    gel_surface *surface; /* NULL if it has no vertices */
    gel_binding *bindings;
    gel_rider *riders;
    gel_vec3 *positions;
    uint32_t count;
} drawn_part;

typedef struct contact_part {
    const uint32_t *slots; /* its skin particles; NULL if it is the whole body */
    uint32_t particle_count;
    gel_surface *surface; /* of the skin; NULL if that cannot be built, and then nothing collides with it */
    float size;           /* m */
    drawn_part drawn;
    gel_solid_self *self;
} contact_part;

/* Each stage is built whole or not at all. */
typedef struct body_parts {
    geli_arena arena;
    contact_part *parts;
    uint32_t count;
    const uint32_t *part_of; /* each skin particle; NULL if there is one part */
    const gel_sheet *sheet;  /* of a shell, once it is needed */
    bool has_skins, has_selves, has_drawn;
} body_parts;

/* Whether the body's skin has an inside. It may still be open or cross itself. */
static inline bool geli_is_solid(const geli_body *body)
{
    const geli_shape *shape = body->state.shape;
    return !shape->mesh->flat && (geli_has_core(shape) || (shape->mesh->closed && body->state.inflation.gas_on));
}

/* A model of points alone has nothing that could cross. */
static inline bool geli_is_sheet(const geli_body *body)
{
    return !geli_has_core(body->state.shape) && body->state.shape->edge_count > 0;
}

static inline uint32_t geli_part_slot(const contact_part *part, uint32_t index)
{
    return part->slots ? part->slots[index] : index;
}

static inline uint32_t geli_part_at(const body_parts *parts, uint32_t slot)
{
    return parts->part_of ? parts->part_of[slot] : 0;
}

/* Each needs the one before, and does nothing a second time. If memory runs out they return false, and the parts must
 * be cleared. */
bool geli_split_parts(body_parts *parts, const gel_context *context, const geli_body *body);
bool geli_build_skins(body_parts *parts, const geli_body *body);
bool geli_build_selves(body_parts *parts);
bool geli_build_sheet(body_parts *parts, const geli_body *body);

void geli_clear_parts(body_parts *parts);

/* The elements of a mesh, sorted by part, with each part's points numbered from 0. */
typedef struct part_elements {
    uint32_t *points; /* `arity` an element */
    uint32_t *start;  /* part i has elements start[i] to start[i + 1] - 1 */
} part_elements;

/* How the points of a mesh are shared among parts. */
typedef struct point_split {
    uint32_t part_count;
    const uint32_t *part_of, *index_of; /* each point's part, and its number there */
} point_split;

/* Leaves out the elements that span two parts. */
part_elements geli_split_elements(geli_arena *arena, const point_split *split, const uint32_t *elements, uint32_t count,
                                  uint32_t arity);

/* NULL for an invalid definition, or if the arena fails. */
gel_surface *geli_build_surface_in(geli_arena *arena, const gel_surface_def *def);

#endif
