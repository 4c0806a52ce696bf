#include "render/traced/light_cache.h"

#include <stdatomic.h>
#include <string.h>

#include "base/hash.h"
#include "base/matrix.h"

/* The sky's light changes more slowly than the key's, so its nodes are this many times further apart. */
#define FLOOR_SKY_SPACING 4.0f
#define SURFACE_SKY_SPACING 6.0f

/* On the floor, shadows soften with distance from what casts them, and the nodes spread out by this fraction of it. */
#define FLOOR_SPREAD 0.012f
#define FLOOR_REACH 40.0f /* sizes of the scene, beyond which nothing is shaded */

/* For light that the floor bounces: the nodes' spacing in sizes of a body, and the most that a caustic counts for. */
#define BOUNCE_SPACING 0.125f
#define MAX_BOUNCE 1.5f

#define LIFT 2e-4f /* of a node off its surface, in sizes of the body */
#define MAX_DIVISIONS 16384.0f

#define MAX_PROBES 8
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
    ENTRY_BUSY
};

typedef struct cache_entry {
    _Atomic uint64_t key;
    node_light light;
} cache_entry;

light_cache light_cache_make(geli_arena *arena, const stage *stage, const photon_map *caustics)
{
    const projection *projection = &stage->description->projection;
    float spacing = stage->effort->cache_spacing;
    float wanted = 4 * (float)projection->width * (float)projection->height / (spacing * spacing);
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

/* A node that another thread is storing, or that finds no room, is just gathered again. */
static node_light node_at(const light_cache *cache, light_kind kind, gel_vec3 origin, gel_vec3 normal)
{
    const gel_vec3 place[2] = {origin, normal};
    uint64_t key = geli_hash_words(kind, place, sizeof place) | 2, found = ENTRY_BUSY;
    cache_entry *entry = NULL;
    for (size_t probe = 0; probe < MAX_PROBES && found != ENTRY_EMPTY; probe++) {
        entry = &cache->entries[((key >> 32) + probe) & cache->mask];
        found = atomic_load_explicit(&entry->key, memory_order_acquire);
        if (found == key)
            return entry->light;
    }
    node_light light = gather(cache, kind, origin, normal);
    if (found == ENTRY_EMPTY && atomic_compare_exchange_strong(&entry->key, &found, ENTRY_BUSY)) {
        entry->light = light;
        atomic_store_explicit(&entry->key, key, memory_order_release);
    }
    return light;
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

static node_light floor_node(const light_cache *cache, light_kind kind, float x, float z)
{
    return node_at(cache, kind, vec(x, LIFT * cache->stage->description->drawables.body_size, z), vec(0, 1, 0));
}

static node_light floor_mix(const light_cache *cache, light_kind kind, gel_vec3 point, float spacing)
{
    float x = point.x / spacing, z = point.z / spacing, left = floorf(x), back = floorf(z);
    node_light sum = {0};
    for (int corner = 0; corner < 4; corner++) {
        float right = corner & 1 ? 1.0f : 0, front = corner & 2 ? 1.0f : 0;
        add_light(&sum, floor_node(cache, kind, (left + right) * spacing, (back + front) * spacing),
                  (1 - fabsf(x - left - right)) * (1 - fabsf(z - back - front)));
    }
    return sum;
}

static gel_vec3 floor_lighting(const sky *sky, node_light key, node_light from_sky)
{
    gel_vec3 irradiance = vec_add_scaled(vec_add(key.second, from_sky.first), vec_multiply(key.first, sky->key.color),
                                         sky->key.direction.y);
    gel_vec3 open = vec_max(sky->on_floor, vec_all(1e-3f));
    return vec_multiply(irradiance, vec(1 / open.x, 1 / open.y, 1 / open.z));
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
    float spacing = power_of_two(stage->effort->cache_spacing * max_f(footprint, FLOOR_SPREAD / 2.5f * distance));
    return floor_lighting(&stage->sky, floor_mix(cache, LIGHT_KEY, point, spacing),
                          floor_mix(cache, LIGHT_SKY, point, FLOOR_SKY_SPACING * spacing));
}

/* The nearest node serves, since many rays are averaged. */
static gel_vec3 bounced_lighting(const void *cache, gel_vec3 point, float distance)
{
    const stage *stage = ((const light_cache *)cache)->stage;
    float size = stage->description->drawables.body_size;
    if (distance_from_things(&stage->optics, point) > 2 * size)
        return vec_all(1);
    float spacing = power_of_two(BOUNCE_SPACING * max_f(size, distance));
    float x = roundf(point.x / spacing) * spacing, z = roundf(point.z / spacing) * spacing;
    return vec_min(floor_lighting(&stage->sky, floor_node(cache, LIGHT_KEY, x, z), floor_node(cache, LIGHT_SKY, x, z)),
                   vec_all(MAX_BOUNCE));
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
