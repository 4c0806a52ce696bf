#include "render/traced/light_cache.h"

#include <stdatomic.h>
#include <string.h>

#include "base/hash.h"
#include "base/matrix.h"

/* The sky's light changes more slowly than the key's, so its nodes are this many times further apart. */
#define FLOOR_SKY_SPACING 4.0f
#define SURFACE_SKY_SPACING 6.0f

/* On the floor, shadows soften with distance from what casts them, and the nodes spread out as if a pixel
 * were this fraction of the penumbra. */
#define FLOOR_SPREAD 0.2f
#define MIN_FOOTPRINT 1e-4f /* sizes of a body */
#define FLOOR_REACH 40.0f   /* sizes of the scene, beyond which nothing is shaded */

/* For light that the floor bounces: the nodes' spacing in sizes of a body, and the most that a caustic counts for. */
#define BOUNCE_SPACING 0.125f
#define MAX_BOUNCE 1.5f

#define LIFT 2e-4f /* of a node off its surface, in sizes of the body */
#define MAX_DIVISIONS 16384.0f

#define MAX_PROBES 8
#define PROBE_STRIDE 17 /* past a block of the floor's nodes */
#define MAX_ENTRIES ((size_t)1 << 24)

typedef enum light_kind {
    LIGHT_KEY = 1,
    LIGHT_SKY
} light_kind;

/* A key_light, or a sky_light with its openness in second.x. */
typedef struct node_light {
    gel_vec3 first, second;
} node_light;

enum {
    ENTRY_EMPTY,
    ENTRY_BUSY,
    ENTRY_USED /* a bit that every key has */
};

typedef struct cache_entry {
    _Atomic uint64_t key;
    node_light light;
} cache_entry;

light_cache light_cache_make(geli_arena *arena, const stage *stage, const photon_map *caustics)
{
    const projection *projection = &stage->description->projection;
    float spacing = stage->effort->cache_spacing;
    float wanted = 3 * (float)projection->width * (float)projection->height / (spacing * spacing);
    size_t count = 1 << 15;
    while ((float)count < wanted && count < MAX_ENTRIES)
        count *= 2;
    return (light_cache){stage, caustics, geli_arena_zeroed(arena, count, sizeof(cache_entry)), count - 1};
}

static gel_vec3 bounced_lighting(const void *cache, gel_vec3 point, float distance);

static node_light gather(const light_cache *cache, light_kind kind, gel_vec3 origin, gel_vec3 normal)
{
    const stage *stage = cache->stage;
    if (kind == LIGHT_SKY) {
        sky_light sky = gather_sky(stage, origin, normal, bounced_lighting, cache);
        return (node_light){sky.irradiance, {sky.openness, 0, 0}};
    }
    bool faces_key = vec_dot(normal, stage->sky.key.direction) > -stage->sky.key_radius;
    return (node_light){faces_key && !vec_is_zero(stage->sky.key.color) ? gather_key(stage, origin) : vec_all(0),
                        photon_map_irradiance(cache->caustics, origin, normal)};
}

/* The node's entry, or else an empty one for it, or else NULL. */
static cache_entry *find_entry(const light_cache *cache, uint64_t key, size_t slot, bool *found)
{
    for (size_t probe = 0; probe < MAX_PROBES; probe++, slot += PROBE_STRIDE) {
        cache_entry *entry = &cache->entries[slot & cache->mask];
        uint64_t held = atomic_load_explicit(&entry->key, memory_order_acquire);
        *found = held == key;
        if (*found || held == ENTRY_EMPTY)
            return entry;
    }
    return NULL;
}

/* A node that another thread is storing, or that finds no room, is just gathered again when next needed. */
static node_light store(cache_entry *entry, uint64_t key, node_light light)
{
    if (entry && atomic_compare_exchange_strong(&entry->key, &(uint64_t){ENTRY_EMPTY}, ENTRY_BUSY)) {
        entry->light = light;
        atomic_store_explicit(&entry->key, key, memory_order_release);
    }
    return light;
}

static node_light node_at(const light_cache *cache, light_kind kind, gel_vec3 origin, gel_vec3 normal)
{
    const gel_vec3 place[2] = {origin, normal};
    uint64_t words[3], key = kind;
    memcpy(words, place, sizeof words);
    for (size_t i = 0; i < 3; i++)
        key = geli_hash_number(key * 0xD6E8FEB86659FD93U, words[i]);
    key |= ENTRY_USED;
    bool found = false;
    cache_entry *entry = find_entry(cache, key, key >> 32, &found);
    return found ? entry->light : store(entry, key, gather(cache, kind, origin, normal));
}

static void add_light(node_light *sum, node_light light, float weight)
{
    sum->first = vec_add_scaled(sum->first, light.first, weight);
    sum->second = vec_add_scaled(sum->second, light.second, weight);
}

/* The nearest, so that a coarser lattice shares the nodes of a finer one. */
static float power_of_two(float value)
{
    uint32_t bits = 0;
    value *= 1.41421356f;
    memcpy(&bits, &value, sizeof bits);
    bits &= 0x7f800000;
    memcpy(&value, &bits, sizeof bits);
    return value;
}

/* ---- The floor ---- */

static gel_vec3 floor_origin(const light_cache *cache, float x, float z)
{
    return vec(x, LIFT * cache->stage->description->drawables.body_size, z);
}

/* The key's light at a node, and the sky's from a coarser lattice. */
static gel_vec3 gather_floor(const light_cache *cache, gel_vec3 origin, float sky_spacing)
{
    const sky *sky = &cache->stage->sky;
    node_light key = gather(cache, LIGHT_KEY, origin, vec(0, 1, 0));
    gel_vec3 irradiance = vec_add_scaled(key.second, vec_multiply(key.first, sky->key.color), sky->key.direction.y);
    float x = origin.x / sky_spacing, z = origin.z / sky_spacing;
    for (int corner = 0; corner < 4; corner++) {
        float column = floorf(x) + (corner & 1 ? 1.0f : 0), row = floorf(z) + (corner & 2 ? 1.0f : 0);
        float weight = (1 - fabsf(x - column)) * (1 - fabsf(z - row));
        gel_vec3 node = floor_origin(cache, column * sky_spacing, row * sky_spacing);
        if (weight > 0)
            irradiance = vec_add_scaled(irradiance, node_at(cache, LIGHT_SKY, node, vec(0, 1, 0)).first, weight);
    }
    gel_vec3 open = vec_max(sky->on_floor, vec_all(1e-3f));
    return vec_multiply(irradiance, vec(1 / open.x, 1 / open.y, 1 / open.z));
}

/* A node of a lattice whose spacing is a power of two. */
typedef struct floor_node {
    int64_t column, row;
    float spacing, sky_spacing;
} floor_node;

/* Each block of 4 by 4 nodes lies together in the table, since that is how they are read. */
static gel_vec3 floor_node_lighting(const light_cache *cache, floor_node node)
{
    uint64_t lattice = 0, column = (uint64_t)node.column, row = (uint64_t)node.row;
    memcpy(&lattice, (float[2]){node.spacing, node.sky_spacing}, sizeof lattice);
    uint64_t block = geli_hash_number(lattice * 0xD6E8FEB86659FD93U, column >> 2 << 32 ^ (row >> 2 & UINT32_MAX));
    uint64_t within = (column & 3) + 4 * (row & 3), key = block << 6 | within << 2 | ENTRY_USED;
    bool found = false;
    cache_entry *entry = find_entry(cache, key, (block >> 32) + within, &found);
    if (found)
        return entry->light.first;
    gel_vec3 origin = floor_origin(cache, (float)node.column * node.spacing, (float)node.row * node.spacing);
    return store(entry, key, (node_light){.first = gather_floor(cache, origin, node.sky_spacing)}).first;
}

/* In metres; FLT_MAX if it is too far to be shaded. */
static float distance_from_things(const optic_scene *optics, gel_vec3 point)
{
    if (!optics->count)
        return FLT_MAX;
    float distance = vec_distance(point, vec_min(vec_max(point, optics->bounds.low), optics->bounds.high));
    return distance < FLOOR_REACH * box_longest(optics->bounds) ? distance : FLT_MAX;
}

gel_vec3 light_cache_floor(const light_cache *cache, gel_vec3 point, float footprint)
{
    const stage *stage = cache->stage;
    float distance = distance_from_things(&stage->optics, point);
    if (distance == FLT_MAX)
        return vec_all(1);
    float spacing = power_of_two(stage->effort->cache_spacing *
                                 max_f(max_f(footprint, MIN_FOOTPRINT * stage->description->drawables.body_size),
                                       FLOOR_SPREAD * stage->sky.key_radius * distance));
    float x = point.x / spacing, z = point.z / spacing, left = floorf(x), back = floorf(z);
    gel_vec3 corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = floor_node_lighting(
            cache, (floor_node){(int64_t)left + i % 2, (int64_t)back + i / 2, spacing, FLOOR_SKY_SPACING * spacing});
    return vec_mix(vec_mix(corners[0], corners[1], x - left), vec_mix(corners[2], corners[3], x - left), z - back);
}

/* The nearest node serves, since many rays are averaged. */
static gel_vec3 bounced_lighting(const void *cache, gel_vec3 point, float distance)
{
    const stage *stage = ((const light_cache *)cache)->stage;
    float size = stage->description->drawables.body_size;
    if (distance_from_things(&stage->optics, point) > 2 * size)
        return vec_all(1);
    float spacing = power_of_two(BOUNCE_SPACING * max_f(size, distance));
    floor_node node = {(int64_t)floorf(point.x / spacing + 0.5f), (int64_t)floorf(point.z / spacing + 0.5f), spacing,
                       spacing};
    return vec_min(floor_node_lighting(cache, node), vec_all(MAX_BOUNCE));
}

/* ---- Triangles ---- */

/* Its corners are ordered so that the first two are the ends of its longest side. */
typedef struct patch {
    const light_cache *cache;
    light_kind kind;
    gel_matrix corners, normals;
    gel_vec3 weights; /* of the point that is asked about */
    float lift;
} patch;

static gel_vec3 corner_normal(const surface_point *point, uint32_t corner, float side)
{
    gel_vec3 normal = vec_scale(point->optic->normals[point->corners[corner]], point->front ? side : -side);
    return vec_dot(normal, point->face_normal) * side > 0.05f ? normal : vec_scale(point->face_normal, side);
}

static patch patch_at(const light_cache *cache, light_kind kind, const surface_point *point, float side)
{
    const optic *optic = point->optic;
    gel_vec3 corners[3];
    for (uint32_t k = 0; k < 3; k++)
        corners[k] = optic->positions[point->corners[k]];
    uint32_t a = 0;
    for (uint32_t k = 1; k < 3; k++)
        if (vec_distance_squared(corners[k], corners[(k + 1) % 3]) >
            vec_distance_squared(corners[a], corners[(a + 1) % 3]))
            a = k;
    uint32_t b = (a + 1) % 3, c = (a + 2) % 3;
    return (patch){cache,
                   kind,
                   {corners[a], corners[b], corners[c]},
                   {corner_normal(point, a, side), corner_normal(point, b, side), corner_normal(point, c, side)},
                   {vec_axis(point->weights, a), vec_axis(point->weights, b), vec_axis(point->weights, c)},
                   LIFT * min_f(optic->drawable->size, cache->stage->description->drawables.body_size) +
                       optic->clearance};
}

static gel_vec3 rise_to_tangent_plane(gel_vec3 position, gel_vec3 corner, gel_vec3 normal)
{
    return vec_scale(normal, max_f(vec_dot(vec_sub(corner, position), normal), 0));
}

/* A node stands on the curved surface that the normals imply, or facets would shadow one another at the terminator
 * (Hanika, "Hacking the Shadow Terminator"). */
static node_light patch_node(const patch *patch, gel_vec3 weights)
{
    gel_vec3 position = matrix_apply(patch->corners, weights), normal = vec_unit(matrix_apply(patch->normals, weights));
    gel_matrix rises = {rise_to_tangent_plane(position, patch->corners.x, patch->normals.x),
                        rise_to_tangent_plane(position, patch->corners.y, patch->normals.y),
                        rise_to_tangent_plane(position, patch->corners.z, patch->normals.z)};
    position = vec_add_scaled(vec_add(position, matrix_apply(rises, weights)), normal, patch->lift);
    if (patch->cache->stage->optics.floor)
        position.y = max_f(position.y, patch->lift);
    return node_at(patch->cache, patch->kind, position, normal);
}

static float divisions(float length, float spacing)
{
    return power_of_two(clamp(length / spacing, 1, MAX_DIVISIONS));
}

/* The altitude on the longest side cuts a triangle into two right-angled ones. Each has a lattice that runs from its
 * tip to the altitude and from the base upward, so a sliver has few nodes across it. */
static node_light patch_mix(const patch *patch, float spacing)
{
    const gel_matrix *corners = &patch->corners;
    gel_vec3 base = vec_sub(corners->y, corners->x), weights = patch->weights;
    float square = vec_dot(base, base);
    node_light sum = {0};
    if (square < 2 * spacing * spacing) {
        add_light(&sum, patch_node(patch, vec(1, 0, 0)), weights.x);
        add_light(&sum, patch_node(patch, vec(0, 1, 0)), weights.y);
        add_light(&sum, patch_node(patch, vec(0, 0, 1)), weights.z);
        return sum;
    }
    float foot = clamp(vec_dot(vec_sub(corners->z, corners->x), base) / square, 1e-4f, 1 - 1e-4f);
    float along = weights.y + weights.z * foot;
    gel_vec3 tip = along < foot ? vec(1, 0, 0) : vec(0, 1, 0), bottom = vec(1 - foot, foot, 0);
    float reach = clamp(along < foot ? along / foot : (1 - along) / (1 - foot), 1e-6f, 1);
    float columns = divisions(vec_distance(matrix_apply(*corners, tip), corners->z), spacing);
    float rows = divisions(vec_distance(matrix_apply(*corners, bottom), corners->z), spacing);
    float x = reach * columns, y = clamp(weights.z / reach, 0, 1) * rows;
    float left = min_f(floorf(x), columns - 1), low = min_f(floorf(y), rows - 1);
    for (int corner = 0; corner < 4; corner++) {
        float column = left + (corner & 1 ? 1.0f : 0), row = low + (corner & 2 ? 1.0f : 0);
        gel_vec3 node = vec_mix(tip, vec_mix(bottom, vec(0, 0, 1), row / rows), column / columns);
        add_light(&sum, patch_node(patch, node), (1 - fabsf(x - column)) * (1 - fabsf(y - row)));
    }
    return sum;
}

key_light light_cache_key(const light_cache *cache, const surface_point *point, float side, float footprint)
{
    patch patch = patch_at(cache, LIGHT_KEY, point, side);
    node_light light = patch_mix(&patch, 1.4f * cache->stage->effort->cache_spacing * footprint);
    return (key_light){light.first, light.second};
}

sky_light light_cache_sky(const light_cache *cache, const surface_point *point, float footprint)
{
    patch patch = patch_at(cache, LIGHT_SKY, point, 1);
    node_light light = patch_mix(&patch, SURFACE_SKY_SPACING * cache->stage->effort->cache_spacing * footprint);
    return (sky_light){light.first, light.second.x};
}
