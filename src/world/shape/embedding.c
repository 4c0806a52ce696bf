/* Embeds the mesh in the skin: each of its particles gets skinning weights on the nearest skin particles. */
#include "world/shape/builder.h"

enum {
    NEAREST = 5
};

typedef struct nearest {
    uint32_t slots[NEAREST], count;
    float distances[NEAREST];
} nearest;

static void insert_nearest(nearest *found, uint32_t slot, float distance)
{
    if (found->count == NEAREST && distance >= found->distances[NEAREST - 1])
        return;
    uint32_t at = found->count < NEAREST ? found->count++ : NEAREST - 1;
    for (; at > 0 && found->distances[at - 1] > distance; at--) {
        found->slots[at] = found->slots[at - 1];
        found->distances[at] = found->distances[at - 1];
    }
    found->slots[at] = slot;
    found->distances[at] = distance;
}

/* A weight is 1 on its own particle, and fades to 0 just as a fifth particle would take its place, so the blend has no
 * seams. */
static void find_weights(const nearest *found, gel_rider *rider)
{
    uint32_t used = found->count < 4 ? found->count : 4;
    if (found->distances[0] < 1e-7f)
        used = 1;
    float cutoff = found->count == NEAREST ? 1.001f * found->distances[4] : 2 * found->distances[found->count - 1],
          total = 0;
    for (uint32_t k = 0; k < 4; k++) {
        float closeness = k >= used ? 0 : used == 1 ? 1 : (cutoff - found->distances[k]) / found->distances[k];
        rider->frames[k] = found->slots[k < used ? k : 0];
        rider->weights[k] = closeness * sqrtf(closeness);
        total += rider->weights[k];
    }
    for (uint32_t k = 0; k < 4; k++)
        rider->weights[k] /= total;
}

static void add_normals(const geli_builder *builder, gel_rider *riders)
{
    for (size_t t = 0; t < builder->mesh->triangle_count; t++) {
        const uint32_t *corners = &builder->mesh->triangle_particles[3 * t];
        gel_vec3 normal =
            triangle_normal(builder->points[corners[0]], builder->points[corners[1]], builder->points[corners[2]]);
        for (uint32_t k = 0; k < 3; k++) {
            gel_vec4 *sum = &riders[corners[k]].normal;
            *sum = (gel_vec4){sum->x + normal.x, sum->y + normal.y, sum->z + normal.z, 0};
        }
    }
}

bool geli_embed_riders(const geli_builder *builder, const gel_vec3 *skin)
{
    geli_shape *shape = builder->shape;
    geli_neighbours around =
        geli_find_neighbours(builder->scratch, shape->edges, shape->edge_count, 2, shape->skin_count);
    gel_rider *riders = shape->core.riders =
        geli_arena_zeroed(builder->arena, builder->mesh->particle_count, sizeof *riders);
    if (!geli_has_memory(builder))
        return false;
    add_normals(builder, riders);
    for (uint32_t i = 0; i < builder->mesh->particle_count; i++) {
        gel_vec3 point = builder->points[i];
        uint32_t owner = shape->slots[i];
        nearest found = {{owner}, 1, {vec_distance(point, skin[owner])}};
        for (uint32_t k = around.start[owner]; k < around.start[owner + 1]; k++)
            insert_nearest(&found, around.list[k], vec_distance(point, skin[around.list[k]]));
        find_weights(&found, &riders[i]);
        riders[i].point = vec_widen(point);
        riders[i].normal = vec_widen(vec_unit(vec_narrow(riders[i].normal)));
    }
    return true;
}
