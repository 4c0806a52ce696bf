/* A solid's shape, at a size and a density, for immediate mode. */
#include <gelatin/solid_model.h>

#include "base/alloc.h"
#include "base/error.h"
#include "world/body/surface.h"
#include "world/defs.h"

typedef struct owned_model {
    gel_solid_model model; /* first, so that the two convert */
    geli_shape *shape;
    geli_arena arena;
} owned_model;

static gel_status check_def(const gel_solid_model_def *def, gel_error *error)
{
    gel_body_def as_body = gel_default_body_def(), checked;
    as_body.detail = def->detail;
    as_body.glue = def->glue;
    as_body.size = def->size;
    as_body.density = def->density;
    if (def->size == GEL_AUTO || def->density == GEL_AUTO)
        return geli_fail(error, GEL_ERROR_ARGUMENT, "a solid model needs a size and a density");
    return geli_read_body_def(&as_body, &checked, error);
}

static bool fill_model(owned_model *owned, const gel_solid_model_def *def)
{
    const geli_shape *shape = owned->shape;
    const geli_core *core = &shape->core;
    gel_particle *particles = geli_arena_alloc(&owned->arena, shape->slot_count, sizeof *particles);
    float *skin_masses = geli_arena_alloc(&owned->arena, shape->skin_count, sizeof *skin_masses);
    float *scratch = geli_arena_alloc(&owned->arena, core->lattice.node_count, sizeof *scratch);
    if (owned->arena.failed)
        return false;
    gel_particle *nodes = particles + shape->skin_count;
    float unit_mass = def->density * def->size * def->size * def->size; /* kg in a cubic body unit */
    for (uint32_t i = 0; i < shape->slot_count; i++)
        particles[i] = (gel_particle){.position = vec_scale(shape->rest[i], def->size)};
    for (uint32_t i = 0; i < core->lattice.node_count; i++)
        nodes[i].inverse_mass = 1 / (unit_mass * core->volumes[i]);
    gel_find_skin_masses(&core->skin, nodes, core->lattice.node_count, scratch, skin_masses);
    for (uint32_t i = 0; i < shape->skin_count; i++)
        particles[i].inverse_mass = 1 / skin_masses[i];
    geli_arena_free(&owned->arena, scratch);
    owned->model = (gel_solid_model){.mesh = shape->mesh,
                                     .lattice = core->lattice,
                                     .splines = core->splines,
                                     .cell_size = core->cell_size * def->size,
                                     .density = def->density,
                                     .mass = unit_mass * core->volume,
                                     .skin = core->skin,
                                     .skin_masses = skin_masses,
                                     .skin_triangles = shape->skin.triangles,
                                     .skin_triangle_count = shape->skin.triangle_count,
                                     .nodes = nodes,
                                     .skin_particles = particles,
                                     .scratch_size = shape->skin_count * (sizeof(gel_frame) + sizeof(gel_matrix))};
    return true;
}

gel_status gel_solid_model_create(const gel_context *context, const gel_mesh *mesh, const gel_solid_model_def *given,
                                  const gel_solid_model **created, gel_error *error)
{
    gel_solid_model_def def = gel_default_solid_model_def();
    if (given)
        geli_copy_def(&def, given);
    if (!mesh || mesh->particle_count == 0)
        return geli_fail(error, GEL_ERROR_ARGUMENT, "a solid model needs a mesh");
    gel_status status = check_def(&def, error);
    if (status != GEL_OK)
        return status;
    gel_context own = geli_context_copy(context);
    owned_model *owned = geli_allocate_zeroed(&own, 1, sizeof *owned);
    if (!owned)
        return geli_out_of_memory(error);
    owned->arena = geli_arena_start(&own);
    geli_shape_def shape_def = {
        .key = {mesh, def.subdivide, def.detail, def.glue, def.z_up, STRUCTURE_SOLID, .remesh = 0}};
    status = geli_shape_create(&own, &shape_def, &owned->shape, error);
    if (status == GEL_OK && !fill_model(owned, &def))
        status = geli_out_of_memory(error);
    if (status == GEL_OK)
        *created = &owned->model;
    else
        gel_solid_model_destroy(&owned->model);
    return status;
}

void gel_solid_model_destroy(const gel_solid_model *model)
{
    owned_model *owned = (owned_model *)model;
    if (!owned)
        return;
    gel_context context = owned->arena.context;
    geli_shape_release(owned->shape);
    geli_arena_clear(&owned->arena);
    geli_free(&context, owned);
}

void gel_solid_model_pose(const gel_context *context, const gel_solid_model *model, const gel_particle *nodes,
                          const gel_particle *skin, void *scratch, gel_vec3 *positions, gel_vec3 *normals)
{
    const geli_shape *shape = ((const owned_model *)model)->shape;
    gel_frame *frames = scratch;
    geli_frame_skin(context, shape, nodes, skin, (gel_matrix *)(frames + shape->skin_count), frames);
    gel_carry(context, shape->core.riders, shape->mesh->particle_count, frames, positions, normals);
}
