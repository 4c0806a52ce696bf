#include "mesh/blocks.h"

#include "mesh/support.h"

#include <string.h>
#include <sys/mman.h>

#if defined(MADV_HUGEPAGE) && defined(MREMAP_MAYMOVE)
enum {
    HUGE_PAGE = 2 << 20
};

/* A large array costs more in faults on 4 KB pages than in filling, and malloc may copy it to grow it and keep it once
 * it is freed. So unless the caller has an allocator, such arrays are mapped, in huge pages. */
static bool wants_mapping(const gel_context *context, size_t size)
{
    return !context->allocate && size >= HUGE_PAGE;
}

/* The kernel aligns only a mapping of whole huge pages. A block that grows keeps what is over; any other gives it back,
 * or it would be filled too. `size` becomes the mapping's. */
static geli_block *map_block(const gel_context *context, geli_block *old, size_t *size)
{
    size_t whole = (*size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    if (old && *size > old->size)
        *size = whole;
    if (old && old->is_mapped) {
        geli_block *moved = mremap(old, old->size, *size, MREMAP_MAYMOVE);
        return moved == MAP_FAILED ? NULL : moved;
    }
    geli_block *block = mmap(NULL, whole, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED)
        return NULL;
    if (mremap(block, whole, *size, 0) == MAP_FAILED)
        *size = whole;
    (void)madvise(block, *size, MADV_HUGEPAGE);
    if (old)
        memcpy(block, old, old->size);
    geli_free(context, old);
    return block;
}

static void unmap_block(const geli_block *block)
{
    (void)munmap((void *)block, block->size);
}
#else
#define wants_mapping(context, size) false
#define map_block(context, old, size) NULL
#define unmap_block(block) (void)0
#endif

static void unlink_block(const geli_block *block)
{
    block->previous->next = block->next;
    block->next->previous = block->previous;
}

void *geli_block_resize(const gel_context *context, geli_block *ring, void *bytes, size_t size)
{
    if (size > SIZE_MAX / 2)
        return NULL;
    size += sizeof(geli_block);
    geli_block *old = bytes ? (geli_block *)bytes - 1 : NULL;
    bool is_mapped = (old && old->is_mapped) || wants_mapping(context, size);
    geli_block *block = is_mapped ? map_block(context, old, &size) : geli_resize(context, old, size, 1);
    if (!block)
        return NULL;
    if (bytes)
        unlink_block(block);
    *block = (geli_block){ring, ring->next, size, is_mapped};
    ring->next->previous = block;
    ring->next = block;
    return block + 1;
}

static void release(const gel_context *context, const geli_block *block)
{
    if (block->is_mapped)
        unmap_block(block);
    else
        geli_free(context, block);
}

void geli_block_free(const gel_context *context, const void *bytes)
{
    if (!bytes)
        return;
    unlink_block((const geli_block *)bytes - 1);
    release(context, (const geli_block *)bytes - 1);
}

void geli_ring_free(const gel_context *context, const geli_block *ring)
{
    for (const geli_block *block = ring->next; block != ring;) {
        const geli_block *next = block->next;
        release(context, block);
        block = next;
    }
}
