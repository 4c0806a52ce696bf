#include "render/traced/photon_map.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/vector.h"

#define PI 3.14159265f

/* A photon is spread over about this many of its neighbours, going by the smallest cell that holds enough to count. */
#define NEIGHBOURS 36.0f
#define MIN_CELL_COUNT 14
#define MERGED_PER_CELL 8.0f /* along each side */

/* A photon lights no surface that is turned further than this cosine from its own. */
#define MIN_ALIGNMENT 0.4f

/* Photons that land further from the origin than this many cells are left out. */
#define MAX_CELL 1e9f

void photon_list_add(photon_list *list, const photon *photon)
{
    if (list->count == list->capacity) {
        struct photon *grown = realloc(list->items, (2 * (size_t)list->capacity + 1024) * sizeof *grown);
        list->out_of_memory |= !grown;
        if (!grown)
            return;
        list->items = grown;
        list->capacity = 2 * list->capacity + 1024;
    }
    list->items[list->count++] = *photon;
}

/* Twice the greatest radius of the level, so that eight cells hold all that reach a point. */
static float cell_size(const photon_map *map, uint32_t level)
{
    return map->least_radius * (float)(2U << level);
}

/* The offset keeps the floor off the boundary between two cells. */
static gel_vec3 in_cells(const photon_map *map, gel_vec3 position, uint32_t level)
{
    gel_vec3 place = vec_add_scaled(vec_all(0.37f), position, 1 / cell_size(map, level));
    return vec_max(vec_min(place, vec_all(MAX_CELL)), vec_all(-MAX_CELL));
}

static uint64_t whole_cells(float place)
{
    int64_t whole = (int64_t)place;
    return (uint64_t)(whole - (place < (float)whole));
}

/* `salt` is under 256. */
static uint64_t cell_hash(gel_vec3 place, uint32_t salt)
{
    uint64_t hash = geli_hash_number(salt, whole_cells(place.x) << 8);
    return geli_hash_number(geli_hash_number(hash, whole_cells(place.y)), whole_cells(place.z));
}

static uint32_t bucket_at(const photon_map *map, gel_vec3 place, uint32_t level)
{
    return (uint32_t)cell_hash(place, level) & map->mask;
}

static uint32_t bucket_of(const photon_map *map, const photon *photon, uint32_t level)
{
    return bucket_at(map, in_cells(map, photon->position, level), level);
}

/* Level by level, each photon whose cell is full enough takes its radius from that cell's density. */
static void choose_radii(photon_map *map, photon *photons, uint32_t count, uint32_t *buckets)
{
    for (uint32_t level = 0; level < PHOTON_LEVELS; level++) {
        memset(map->starts, 0, ((size_t)map->mask + 2) * sizeof *map->starts);
        for (uint32_t i = 0; i < count; i++)
            map->starts[buckets[i] = bucket_of(map, &photons[i], level)]++;
        for (uint32_t i = 0; i < count; i++) {
            photon *photon = &photons[i];
            uint32_t neighbours = map->starts[buckets[i]];
            if (photon->level < PHOTON_LEVELS || (neighbours < MIN_CELL_COUNT && level + 1 < PHOTON_LEVELS))
                continue;
            float radius = cell_size(map, level) * sqrtf(NEIGHBOURS / (PI * (float)neighbours));
            photon->radius = min_f(max_f(radius, photon->radius), cell_size(map, PHOTON_LEVELS - 1) / 2);
            for (photon->level = 0; 2 * photon->radius > cell_size(map, photon->level);)
                photon->level++;
        }
    }
}

/* Which of the six ways a normal mostly faces. */
static uint32_t facing(gel_vec3 normal)
{
    gel_vec3 size = vec_abs(normal);
    uint32_t axis = size.x == vec_peak(size) ? 0 : size.y >= size.z ? 1 : 2;
    return 2 * axis + (vec_axis(normal, axis) < 0);
}

static void absorb(photon *into, const photon *added)
{
    float weight = vec_peak(added->power) / max_f(vec_peak(added->power) + vec_peak(into->power), FLT_MIN);
    into->position = vec_mix(into->position, added->position, weight);
    into->normal = vec_mix(into->normal, added->normal, weight);
    into->radius += (added->radius - into->radius) * weight;
    into->power = vec_add(into->power, added->power);
}

/* Photons that lie far closer than their radius are made one, which is what keeps a bright caustic quick to read.
 * Returns how many are left. `keys` is scratch. */
static uint32_t merge_close(photon_map *map, photon *photons, uint32_t count, uint64_t *keys)
{
    uint32_t kept = 0, *slots = memset(map->starts, 0xff, ((size_t)map->mask + 1) * sizeof *map->starts);
    for (uint32_t i = 0; i < count; i++) {
        const photon *photon = &photons[i];
        uint64_t key = cell_hash(vec_scale(in_cells(map, photon->position, photon->level), MERGED_PER_CELL),
                                 8 * photon->level + facing(photon->normal));
        uint32_t slot = (uint32_t)key & map->mask;
        while (slots[slot] != GEL_NONE && keys[slots[slot]] != key)
            slot = (slot + 1) & map->mask;
        if (slots[slot] != GEL_NONE) {
            absorb(&photons[slots[slot]], photon);
            continue;
        }
        keys[kept] = key;
        photons[kept] = *photon;
        slots[slot] = kept++;
    }
    return kept;
}

/* A counting sort, which keeps the order within a bucket. */
static void sort_into_buckets(photon_map *map, const photon *photons, uint32_t count, uint32_t *buckets)
{
    memset(map->starts, 0, ((size_t)map->mask + 2) * sizeof *map->starts);
    for (uint32_t i = 0; i < count; i++) {
        const photon *photon = &photons[i];
        gel_box reach = box_widen((gel_box){photon->position, photon->position}, photon->radius);
        map->bounds[photon->level] = box_union(map->bounds[photon->level], reach);
        map->starts[buckets[i] = bucket_of(map, photon, photon->level)]++;
    }
    for (uint32_t bucket = 0; bucket <= map->mask; bucket++)
        map->starts[bucket + 1] += map->starts[bucket];
    for (uint32_t i = count; i-- > 0;)
        map->photons[--map->starts[buckets[i]]] = photons[i];
}

bool photon_map_build(photon_map *map, geli_arena *arena, const photon_list *lists, uint32_t list_count)
{
    *map = (photon_map){.least_radius = FLT_MAX, .mask = 1023};
    uint32_t count = 0;
    for (uint32_t i = 0; i < list_count; i++) {
        if (lists[i].out_of_memory)
            return false;
        count += lists[i].count;
    }
    if (!count)
        return true;
    while (map->mask < count + count / 2)
        map->mask = 2 * map->mask + 1;
    photon *photons = geli_arena_alloc(arena, count, sizeof *photons), *next = photons;
    uint32_t *buckets = geli_arena_alloc(arena, count, sizeof *buckets);
    uint64_t *keys = geli_arena_alloc(arena, count, sizeof *keys);
    map->photons = geli_arena_alloc(arena, count, sizeof *map->photons);
    map->starts = geli_arena_alloc(arena, (size_t)map->mask + 2, sizeof *map->starts);
    if (arena->failed)
        return false;
    for (const photon_list *list = lists; list < lists + list_count; list++) {
        for (uint32_t i = 0; i < list->count; i++, next++) {
            *next = list->items[i];
            next->level = PHOTON_LEVELS;
            map->least_radius = min_f(map->least_radius, next->radius);
        }
    }
    for (uint32_t level = 0; level < PHOTON_LEVELS; level++)
        map->bounds[level] = box_empty();
    choose_radii(map, photons, count, buckets);
    count = merge_close(map, photons, count, keys);
    while (map->mask / 8 > count) /* a small table stays in the cache */
        map->mask /= 2;
    sort_into_buckets(map, photons, count, buckets);
    return true;
}

/* The kernel is the biweight, which integrates to 1 over a plane. */
static gel_vec3 gather_bucket(const photon_map *map, uint32_t bucket, const photon *at)
{
    gel_vec3 sum = vec_all(0);
    for (const photon *photon = &map->photons[map->starts[bucket]]; photon < &map->photons[map->starts[bucket + 1]];
         photon++) {
        float square = photon->radius * photon->radius;
        float within = square - vec_distance_squared(photon->position, at->position);
        if (within <= 0 || photon->level != at->level || vec_dot(photon->normal, at->normal) < MIN_ALIGNMENT)
            continue;
        float inverse = 1 / square;
        within *= inverse;
        sum = vec_add_scaled(sum, photon->power, within * within * inverse * (3 / PI));
    }
    return sum;
}

gel_vec3 photon_map_irradiance(const photon_map *map, gel_vec3 position, gel_vec3 normal)
{
    gel_vec3 sum = vec_all(0);
    for (photon at = {position, .normal = normal}; map->photons && at.level < PHOTON_LEVELS; at.level++) {
        if (!box_holds(map->bounds[at.level], position))
            continue;
        gel_vec3 place = in_cells(map, position, at.level);
        uint32_t buckets[8];
        for (uint32_t corner = 0; corner < 8; corner++) {
            buckets[corner] = bucket_at(map, box_vertex(box_widen((gel_box){place, place}, 0.5f), corner), at.level);
            uint32_t first = 0;
            while (buckets[first] != buckets[corner])
                first++;
            if (first == corner) /* two cells may share a bucket */
                sum = vec_add(sum, gather_bucket(map, buckets[corner], &at));
        }
    }
    return sum;
}
