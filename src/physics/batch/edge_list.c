#include "physics/batch/edge_list.h"

#include "physics/simd/kernels.h"

uint32_t geli_list_edges(const gel_edges *edges, gel_edge *list)
{
    const geli_batches *batches = (const geli_batches *)edges;
    const edge_block *blocks = geli_blocks(batches);
    const edge_bundle *bundles = geli_bundles(batches);
    const uint32_t stride = sizeof(gel_particle);
    uint32_t count = batches->bundle_count * BLOCK;
    for (uint32_t i = 0; list && i < count; i++) {
        const edge_bundle *bundle = &bundles[i / BLOCK];
        uint32_t k = i % BLOCK;
        *list++ = (gel_edge){bundle->a / stride + k, bundle->b / stride + k, bundle->length[k], bundle->compliance[k]};
    }
    for (uint32_t b = 0; b < bundle_group(batches->tile_count, 0) * COLOURS; b++) {
        geli_batch batch = batches->batch[b];
        count += batch.count;
        for (uint32_t slot = batch.first; list && slot < batch.first + batch.count; slot++) {
            const edge_block *block = &blocks[slot / BLOCK];
            uint32_t k = slot % BLOCK;
            *list++ = (gel_edge){block->a[k] / stride, block->b[k] / stride, block->length[k], block->compliance[k]};
        }
    }
    return count;
}
