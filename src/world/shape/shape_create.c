/* Creates a shape: builds it as a shell or a solid, then runs the steps that both need. */
#include <gelatin/modelling.h>

#include "base/alloc.h"
#include "base/error.h"
#include "world/shape/builder.h"
#include "world/shape/stencils.h"

static const gel_vec3 *to_body_units(geli_shape *shape, geli_arena *scratch)
{
    const gel_mesh *mesh = shape->mesh;
    gel_vec3 *points = geli_arena_alloc(scratch, mesh->particle_count, sizeof *points);
    if (!points)
        return NULL;
    gel_box bounds = box_empty();
    for (uint32_t i = 0; i < mesh->particle_count; i++)
        bounds = box_with(bounds, geli_to_y_up(mesh->positions[i], shape->key.z_up));
    shape->centre = box_centre(bounds);
    shape->longest = box_longest(bounds) > 0 ? box_longest(bounds) : 1;
    shape->extent = vec_scale(box_extent(bounds), 1 / shape->longest);
    for (uint32_t i = 0; i < mesh->particle_count; i++)
        points[i] = geli_rest_point(shape, i);
    return points;
}

/* Half by area and half evenly: by area alone, a particle among slivers would be too light to stay stable. */
static bool find_mass_fractions(const geli_builder *builder)
{
    geli_shape *shape = builder->shape;
    float *fractions = shape->mass_fractions = geli_arena_zeroed(builder->arena, shape->skin_count, sizeof *fractions);
    if (!fractions)
        return false;
    double total = 0;
    for (size_t t = 0; t < shape->skin.triangle_count; t++) {
        const uint32_t *corners = &shape->skin.triangles[3 * t];
        float area =
            vec_length(triangle_normal(shape->rest[corners[0]], shape->rest[corners[1]], shape->rest[corners[2]]));
        for (uint32_t k = 0; k < 3; k++)
            fractions[corners[k]] += area;
        total += 3.0 * area;
    }
    double even = 1.0 / shape->skin_count;
    for (uint32_t i = 0; i < shape->skin_count; i++)
        fractions[i] = (float)(total > 0 ? (fractions[i] / total + even) / 2 : even);
    return true;
}

static bool build_faces(const geli_builder *builder)
{
    geli_shape *shape = builder->shape;
    uint32_t count = shape->skin.triangle_count;
    void *scratch = geli_arena_alloc(builder->scratch, 1, gel_scratch_size(count, shape->skin_count));
    void *memory = geli_arena_alloc(builder->arena, 1, gel_faces_size(count, shape->skin_count));
    if (!geli_has_memory(builder))
        return false;
    shape->face_batches = gel_faces_build(shape->skin.triangles, count, shape->skin_count, memory, scratch);
    return true;
}

static bool build(geli_shape *shape)
{
    geli_arena scratch = geli_arena_start(&shape->arena.context);
    geli_builder builder = {shape, &shape->arena, &scratch, shape->mesh, to_body_units(shape, &scratch), NULL};
    double unit = shape->mesh->unit * shape->longest;
    shape->area = (float)(shape->mesh->area / unit / unit);
    bool built = builder.points && (geli_has_core(shape) ? geli_build_solid(&builder) : geli_build_shell(&builder)) &&
                 (shape->key.structure == STRUCTURE_EDGES || find_mass_fractions(&builder)) && build_faces(&builder);
    if (built && shape->neighbours.list) {
        shape->plate = geli_build_plate(shape, 1, &shape->arena);
        built = shape->plate != NULL;
    }
    built = built && (!shape->key.source->rig || geli_bind_to_rig(&builder));
    return geli_arena_clear(&scratch) && built;
}

const uint32_t *geli_find_pieces(geli_arena *arena, const gel_mesh *mesh, int32_t glue, const bool *severed,
                                 uint32_t *count)
{
    geli_shape shape = {.key.glue = glue, .mesh = mesh};
    geli_builder builder = {&shape, arena, arena, mesh, to_body_units(&shape, arena), severed};
    geli_triangle_soup soup;
    geli_pieces pieces;
    if (!builder.points || !geli_make_soup(arena, mesh, builder.points, &soup) ||
        !geli_group_parts(&builder, &soup, &pieces))
        return NULL;
    *count = pieces.count;
    return pieces.of_part;
}

static gel_status make_mesh(const gel_context *context, const geli_shape_key *key, const gel_mesh **mesh,
                            gel_error *error)
{
    const gel_mesh *even = key->remesh ? NULL : gel_mesh_retain(key->source);
    gel_status status = even ? GEL_OK : gel_mesh_remesh(context, key->source, key->remesh, &even, error);
    if (status == GEL_OK && key->subdivide > 0)
        status = gel_mesh_subdivide(context, even, key->subdivide, mesh, error);
    else
        *mesh = gel_mesh_retain(even);
    gel_mesh_release(even);
    return status;
}

gel_status geli_shape_create(const gel_context *context, const geli_shape_def *def, geli_shape **created,
                             gel_error *error)
{
    const gel_mesh *mesh = gel_mesh_retain(def->mesh);
    gel_status status = mesh ? GEL_OK : make_mesh(context, &def->key, &mesh, error);
    if (status != GEL_OK)
        return status;
    geli_shape *shape = geli_allocate_zeroed(context, 1, sizeof *shape);
    if (!shape) {
        gel_mesh_release(mesh);
        return geli_out_of_memory(error);
    }
    atomic_init(&shape->ref_count, 1);
    shape->arena = geli_arena_start(context);
    shape->key = def->key;
    gel_mesh_retain(def->key.source);
    shape->mesh = mesh;
    shape->untorn = def->untorn ? geli_shape_retain(def->untorn) : NULL;
    shape->revision = def->revision;
    if (!build(shape)) {
        geli_shape_release(shape);
        return geli_out_of_memory(error);
    }
    *created = shape;
    return GEL_OK;
}
