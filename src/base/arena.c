#include "base/arena.h"

#include <string.h>

#include "base/alloc.h"
#include "base/system.h"

enum {
    CACHE_LINE = 64
};

/* It lies just before the block's items. */
typedef struct geli_arena_block {
    _Alignas(max_align_t) struct geli_arena_block *previous;
    struct geli_arena_block *next;
    size_t bytes;   /* of the items */
    size_t padding; /* between the start of the allocation and this header */
    size_t mapped;  /* the length of its mapping; 0 if it came from the context's allocator */
} block;

static block *block_of(const void *items)
{
    return (block *)items - 1;
}

static void link_block(geli_arena *arena, block *added)
{
    added->previous = NULL;
    added->next = arena->blocks;
    if (added->next)
        added->next->previous = added;
    arena->blocks = added;
    arena->bytes += added->bytes;
}

static void unlink_block(geli_arena *arena, const block *removed)
{
    *(removed->previous ? &removed->previous->next : &arena->blocks) = removed->next;
    if (removed->next)
        removed->next->previous = removed->previous;
    arena->bytes -= removed->bytes;
}

/* The header comes back with its fields as they were, but for `padding`. */
static block *reallocate(const geli_arena *arena, block *old, size_t bytes)
{
    bool aligned = arena->layout == ARENA_CACHE_ALIGNED;
    size_t old_padding = old ? old->padding : 0, kept = !old ? 0 : old->bytes < bytes ? old->bytes : bytes;
    char *start = geli_resize(&arena->context, old ? (char *)old - old_padding : NULL, 1,
                              (aligned ? CACHE_LINE : 0) + sizeof(block) + bytes);
    if (!start)
        return NULL;
    size_t padding = aligned ? -((uintptr_t)start + sizeof(block)) % CACHE_LINE : 0;
    if (old && padding != old_padding)
        memmove(start + padding, start + old_padding, sizeof(block) + kept);
    block *moved = (block *)(start + padding);
    moved->padding = padding;
    moved->mapped = 0;
    return moved;
}

static bool wants_mapping(const geli_arena *arena, size_t bytes)
{
    return arena->layout == ARENA_HUGE_PAGES && !arena->context.allocate && sizeof(block) + bytes >= GELI_HUGE_PAGE &&
           geli_has_huge_pages();
}

/* A block that grows keeps the rest of its last page. */
static block *remap(const geli_arena *arena, block *old, size_t bytes)
{
    size_t length = sizeof(block) + bytes;
    if (old && bytes > old->bytes)
        length = geli_whole_huge_pages(length);
    bool remapping = old && old->mapped;
    block *moved = remapping ? geli_remap_pages(old, old->mapped, length) : geli_map_pages(&length);
    if (!moved)
        return NULL;
    if (old && !remapping) {
        memcpy(moved, old, sizeof(block) + old->bytes);
        geli_free(&arena->context, old);
    }
    moved->mapped = length;
    return moved;
}

void *geli_arena_resize(geli_arena *arena, void *items, size_t count, size_t size)
{
    size_t bytes = 0;
    arena->failed |= __builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2;
    if (arena->failed)
        return NULL;
    block *old = items ? block_of(items) : NULL;
    bool mapped = (old && old->mapped) || wants_mapping(arena, bytes);
    block *moved = mapped ? remap(arena, old, bytes) : reallocate(arena, old, bytes);
    if (!moved) {
        arena->failed = true;
        return NULL;
    }
    if (items)
        unlink_block(arena, moved);
    moved->bytes = bytes;
    link_block(arena, moved);
    return moved + 1;
}

void *geli_arena_alloc(geli_arena *arena, size_t count, size_t size)
{
    return geli_arena_resize(arena, NULL, count, size);
}

void *geli_arena_zeroed(geli_arena *arena, size_t count, size_t size)
{
    void *items = geli_arena_alloc(arena, count, size);
    return items ? memset(items, 0, count * size) : NULL;
}

void *geli_arena_copy(geli_arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = geli_arena_alloc(arena, count, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

void geli_arena_transfer(geli_arena *from, geli_arena *to, const void *items)
{
    unlink_block(from, block_of(items));
    link_block(to, block_of(items));
}

void geli_arena_free(geli_arena *arena, const void *items)
{
    if (!items)
        return;
    block *freed = block_of(items);
    unlink_block(arena, freed);
    if (freed->mapped)
        geli_unmap_pages(freed, freed->mapped);
    else
        geli_free(&arena->context, (char *)freed - freed->padding);
}

bool geli_arena_clear(geli_arena *arena)
{
    while (arena->blocks)
        geli_arena_free(arena, arena->blocks + 1);
    bool whole = !arena->failed;
    arena->failed = false;
    return whole;
}
