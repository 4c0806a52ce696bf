/* The hash of a mesh's geometry, worked out on first use so that loading does not pay for it. */
#include "base/hash.h"
#include "mesh/core/rig.h"

static uint64_t hash_rig(uint64_t hash, const gel_rig *rig)
{
#define HASH(array, count) hash = geli_hash_array(hash, rig->array, rig->count, sizeof *rig->array);
    GELI_RIG_ARRAYS(HASH)
#undef HASH
    for (const gel_clip *clip = rig->clips; clip < rig->clips + rig->clip_count; clip++) {
        hash = geli_hash_words(hash, &clip->seconds, sizeof clip->seconds);
        hash = geli_hash_number(hash, (uint64_t)clip->first_track << 32 | clip->track_count);
    }
    return hash;
}

static uint64_t hash_geometry(const gel_mesh *mesh)
{
    uint64_t hash = geli_hash_number(1, mesh->inside_out);
    hash = geli_hash_array(hash, mesh->positions, mesh->particle_count, sizeof *mesh->positions);
    hash = geli_hash_array(hash, mesh->edges, (size_t)mesh->edge_count + mesh->segment_count, 2 * sizeof(uint32_t));
    hash = geli_hash_array(hash, mesh->triangle_particles, mesh->triangle_count, 3 * sizeof(uint32_t));
    hash = mesh->rig ? hash_rig(hash, mesh->rig) : hash;
    return hash ? hash : 1;
}

/* Threads that come first at once all store the same number, so they need no lock and no ordering. */
uint64_t gel_mesh_hash(const gel_mesh *mesh)
{
    geli_mesh_owner *owner = (geli_mesh_owner *)mesh;
    uint64_t hash = atomic_load_explicit(&owner->hash, memory_order_relaxed);
    if (!hash) {
        hash = hash_geometry(mesh);
        atomic_store_explicit(&owner->hash, hash, memory_order_relaxed);
    }
    return hash;
}
