#include "world/contact/body_parts.h"

#include <string.h>

enum {
    PADDING_SAMPLES_PER_PARTICLE = 8,

    /* Parts whose boxes overlap more others than this, on average, would make the pairs grow as their square. They
     * collide as one surface does with itself. */
    MAX_MEAN_NEIGHBOURS = 64
};

void geli_clear_parts(body_parts *parts)
{
    geli_arena_clear(&parts->arena);
    *parts = (body_parts){0};
}

static bool are_crowded(body_parts *parts, const geli_shape *shape)
{
    if (parts->count <= MAX_MEAN_NEIGHBOURS)
        return false;
    gel_box *boxes = geli_arena_alloc(&parts->arena, parts->count, sizeof *boxes);
    void *memory = geli_arena_alloc(&parts->arena, gel_hash_size(parts->count), 1);
    if (parts->arena.failed)
        return false;
    for (uint32_t i = 0; i < parts->count; i++) {
        boxes[i] = box_empty();
        for (uint32_t k = 0; k < parts->parts[i].particle_count; k++)
            boxes[i] = box_with(boxes[i], shape->rest[parts->parts[i].slots[k]]);
    }
    const gel_hash *hash = gel_hash_fill(memory, boxes, parts->count);
    size_t total = 0, limit = (size_t)MAX_MEAN_NEIGHBOURS * parts->count;
    for (uint32_t i = 0; i < parts->count && total <= limit; i++)
        total += gel_hash_query(hash, boxes[i], NULL, 0);
    geli_arena_free(&parts->arena, boxes);
    geli_arena_free(&parts->arena, memory);
    return total > limit;
}

/* A component's slots rise, so its skin particles come first. One with none is left out. */
static void list_components(body_parts *parts, const geli_shape *shape)
{
    const geli_components *components = &shape->core.components;
    uint32_t *part_of = geli_arena_alloc(&parts->arena, shape->skin_count, sizeof *part_of);
    for (uint32_t i = 0; part_of && i < components->count; i++) {
        contact_part part = {.slots = &components->slots[components->start[i]]};
        uint32_t length = components->start[i + 1] - components->start[i];
        while (part.particle_count < length && part.slots[part.particle_count] < shape->skin_count)
            part_of[part.slots[part.particle_count++]] = parts->count;
        if (part.particle_count)
            parts->parts[parts->count++] = part;
    }
    parts->part_of = part_of;
}

bool geli_split_parts(body_parts *parts, const gel_context *context, const geli_body *body)
{
    if (parts->count)
        return true;
    const geli_shape *shape = body->state.shape;
    parts->arena = geli_arena_start(context);
    parts->parts = geli_arena_alloc(&parts->arena, (size_t)shape->core.components.count + 1, sizeof *parts->parts);
    if (!parts->parts)
        return false;
    if (shape->core.components.count)
        list_components(parts, shape);
    if (parts->count <= 1 || are_crowded(parts, shape)) {
        parts->parts[0] = (contact_part){.particle_count = shape->skin_count};
        parts->count = 1;
        parts->part_of = NULL;
    }
    return !parts->arena.failed;
}

static uint32_t part_of_element(const point_split *split, const uint32_t *points, uint32_t arity)
{
    for (uint32_t k = 1; k < arity; k++)
        if (split->part_of[points[k]] != split->part_of[points[0]])
            return GEL_NONE;
    return split->part_of[points[0]];
}

part_elements geli_split_elements(geli_arena *arena, const point_split *split, const uint32_t *elements, uint32_t count,
                                  uint32_t arity)
{
    part_elements sorted = {geli_arena_alloc(arena, count, arity * sizeof(uint32_t)),
                            geli_arena_zeroed(arena, (size_t)split->part_count + 2, sizeof(uint32_t))};
    if (arena->failed)
        return sorted;
    for (size_t i = 0; i < count; i++) {
        uint32_t part = part_of_element(split, &elements[arity * i], arity);
        if (part != GEL_NONE)
            sorted.start[part + 2]++;
    }
    for (uint32_t part = 0; part < split->part_count; part++)
        sorted.start[part + 2] += sorted.start[part + 1];
    for (size_t i = 0; i < count; i++) {
        uint32_t part = part_of_element(split, &elements[arity * i], arity);
        if (part == GEL_NONE)
            continue;
        uint32_t *to = &sorted.points[arity * (size_t)sorted.start[part + 1]++];
        for (uint32_t k = 0; k < arity; k++)
            to[k] = split->index_of[elements[arity * i + k]];
    }
    return sorted;
}

gel_surface *geli_build_surface_in(geli_arena *arena, const gel_surface_def *def)
{
    size_t size = gel_surface_size(def);
    void *memory = size ? geli_arena_alloc(arena, size, 1) : NULL;
    return memory ? gel_surface_build(memory, def) : NULL;
}

static void build_part_skins(body_parts *parts, const gel_surface_def *whole, geli_arena *scratch)
{
    uint32_t *index_of = geli_arena_alloc(scratch, whole->particle_count, sizeof *index_of);
    gel_vec3 *rest = geli_arena_alloc(scratch, whole->particle_count, sizeof *rest);
    if (scratch->failed)
        return;
    for (uint32_t i = 0; i < parts->count; i++)
        for (uint32_t k = 0; k < parts->parts[i].particle_count; k++)
            index_of[parts->parts[i].slots[k]] = k;
    point_split split = {parts->count, parts->part_of, index_of};
    part_elements triangles = geli_split_elements(scratch, &split, whole->triangles, whole->triangle_count, 3);
    part_elements edges = geli_split_elements(scratch, &split, whole->edges, whole->edge_count, 2);
    for (uint32_t i = 0; !scratch->failed && i < parts->count; i++) {
        contact_part *part = &parts->parts[i];
        for (uint32_t k = 0; k < part->particle_count; k++)
            rest[k] = whole->rest[part->slots[k]];
        gel_surface_def def = {sizeof def,
                               part->particle_count,
                               rest,
                               &triangles.points[3 * (size_t)triangles.start[i]],
                               triangles.start[i + 1] - triangles.start[i],
                               edges.start[i + 1] - edges.start[i],
                               &edges.points[2 * (size_t)edges.start[i]],
                               whole->solid,
                               false};
        part->surface = geli_build_surface_in(&parts->arena, &def);
        if (part->surface)
            gel_surface_set_slots(part->surface, part->slots);
    }
}

/* A sample of the drawn points is enough to show how far they stand out from the skin. */
static void pad_skins(const body_parts *parts, const geli_state *state)
{
    const geli_shape *shape = state->shape;
    uint32_t stride = shape->mesh->particle_count / (PADDING_SAMPLES_PER_PARTICLE * shape->skin_count) + 1;
    for (uint32_t i = 0; i < shape->mesh->particle_count; i += stride) {
        const gel_rider *rider = &shape->core.riders[i];
        gel_surface *surface = parts->parts[geli_part_at(parts, rider->frames[0])].surface;
        gel_vec3 point = vec_scale(geli_rest_point(shape, i), state->contact_size);
        if (surface)
            gel_surface_pad(surface, &point, 1);
    }
}

bool geli_build_skins(body_parts *parts, const geli_body *body)
{
    if (parts->has_skins)
        return true;
    const geli_shape *shape = body->state.shape;
    gel_surface_def whole = {sizeof whole,          shape->skin_count,          body->contact_rest,
                             shape->skin.triangles, shape->skin.triangle_count, shape->edge_count,
                             shape->edges,          geli_is_solid(body),        false};
    geli_arena scratch = geli_arena_start(&parts->arena.context);
    if (parts->part_of)
        build_part_skins(parts, &whole, &scratch);
    else
        parts->parts[0].surface = geli_build_surface_in(&parts->arena, &whole);
    if (!geli_arena_clear(&scratch) || parts->arena.failed)
        return false;
    /* A part that is smaller than a cell may have a single particle. */
    float min_size = parts->part_of ? shape->core.cell_size * body->state.contact_size : 0;
    for (contact_part *part = parts->parts; part < parts->parts + parts->count; part++)
        part->size = part->surface ? max_f(box_longest(gel_surface_bounds(part->surface)), min_size) : 0;
    if (geli_has_core(shape))
        pad_skins(parts, &body->state);
    return parts->has_skins = true;
}

bool geli_build_selves(body_parts *parts)
{
    for (contact_part *part = parts->parts; !parts->has_selves && part < parts->parts + parts->count; part++) {
        size_t size = part->surface ? gel_solid_self_size(part->surface) : 0;
        void *memory = size ? geli_arena_alloc(&parts->arena, size, 1) : NULL;
        part->self = memory ? gel_solid_self_build(memory, part->surface) : NULL;
    }
    return parts->has_selves = !parts->arena.failed;
}

bool geli_build_sheet(body_parts *parts, const geli_body *body)
{
    if (parts->sheet)
        return true;
    const geli_shape *shape = body->state.shape;
    gel_sheet_def def = {shape->skin_count,          shape->skin.triangle_count,
                         shape->mesh->segment_count, body->contact_rest,
                         shape->skin.triangles,      shape->edges + 2 * (size_t)shape->mesh->edge_count};
    void *scratch = geli_arena_alloc(&parts->arena, gel_sheet_scratch_size(&def), 1);
    void *memory = scratch ? geli_arena_alloc(&parts->arena, gel_sheet_size(&def, scratch), 1) : NULL;
    parts->sheet = memory ? gel_sheet_build(&def, scratch, memory) : NULL;
    geli_arena_free(&parts->arena, scratch);
    return parts->sheet != NULL;
}
