/* Binds a shape to its model's rig: the mesh to the model's own surface, and a core's nodes to the skin. */
#include "base/triangle_tree.h"
#include "world/shape/builder.h"

static gel_vec3 in_source_units(const gel_mesh *mesh, const gel_mesh *source, gel_vec3 point)
{
    float at[3];
    for (uint32_t axis = 0; axis < 3; axis++)
        at[axis] =
            (float)((mesh->origin[axis] - source->origin[axis] + mesh->unit * vec_axis(point, axis)) / source->unit);
    return vec(at[0], at[1], at[2]);
}

/* Subdividing and tearing keep the model's own particles. */
static bool bind_mesh(const geli_builder *builder)
{
    geli_shape *shape = builder->shape;
    const gel_mesh *mesh = builder->mesh, *source = shape->key.source;
    uint32_t kept = shape->key.remesh ? 0 : source->particle_count;
    geli_triangle_soup soup;
    shape->bindings = geli_arena_alloc(builder->arena, mesh->particle_count, sizeof *shape->bindings);
    if (!shape->bindings || !geli_make_soup(builder->scratch, source, source->positions, &soup))
        return false;
    geli_triangle_tree tree = {soup.points, soup.triangles, .triangle_count = soup.triangle_count};
    if (kept < mesh->particle_count && !geli_build_triangle_tree(builder->scratch, 2, &tree))
        return false;
    for (uint32_t i = 0; i < mesh->particle_count; i++) {
        shape->bindings[i] = (geli_binding){{{i, i, i}, {1, 0, 0}}, vec_all(0)};
        if (i < kept)
            continue;
        gel_vec3 point = in_source_units(mesh, source, mesh->positions[i]);
        geli_foot foot = geli_find_foot(&tree, point, FLT_MAX, vec_all(0));
        const uint32_t *corners = &soup.triangles[3 * (size_t)foot.triangle];
        shape->bindings[i] =
            (geli_binding){{{corners[0], corners[1], corners[2]}, {foot.weights.x, foot.weights.y, foot.weights.z}},
                           vec_sub(point, foot.point)};
    }
    return true;
}

static bool offer_leader(const geli_shape *shape, uint32_t *leaders, const gel_spline_cell *cell, uint32_t skin)
{
    bool taken = false;
    for (uint32_t n = 0; n < 27; n++) {
        uint32_t *leader = &leaders[cell->nodes[n]];
        gel_vec3 node = shape->rest[shape->skin_count + cell->nodes[n]];
        if (*leader == GEL_NONE ||
            vec_distance_squared(node, shape->rest[skin]) < vec_distance_squared(node, shape->rest[*leader])) {
            *leader = skin;
            taken = true;
        }
    }
    return taken;
}

/* Leaders spread from cell to cell, so a limb's nodes never follow another limb that lies close. */
static bool bind_nodes(const geli_builder *builder)
{
    geli_shape *shape = builder->shape;
    const geli_core *core = &shape->core;
    uint32_t *leaders = shape->leaders = geli_arena_alloc(builder->arena, core->lattice.node_count, sizeof *leaders);
    if (!leaders)
        return false;
    for (uint32_t i = 0; i < core->lattice.node_count; i++)
        leaders[i] = GEL_NONE;
    for (uint32_t i = 0; i < shape->skin_count; i++)
        offer_leader(shape, leaders, &core->lattice.cells[core->skin.points[i].cell], i);
    for (bool spread = true; spread;) {
        spread = false;
        for (uint32_t i = 0; i < 27 * core->lattice.cell_count; i++) {
            const gel_spline_cell *cell = &core->lattice.cells[i / 27];
            if (leaders[cell->nodes[i % 27]] != GEL_NONE)
                spread |= offer_leader(shape, leaders, cell, leaders[cell->nodes[i % 27]]);
        }
    }
    for (uint32_t i = 0; i < core->lattice.node_count; i++)
        leaders[i] = leaders[i] == GEL_NONE ? 0 : leaders[i];
    return true;
}

bool geli_bind_to_rig(const geli_builder *builder)
{
    return bind_mesh(builder) && (!geli_has_core(builder->shape) || bind_nodes(builder));
}
