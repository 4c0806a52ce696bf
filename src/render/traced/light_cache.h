/* The light on the floor and on surfaces, interpolated between the nodes of lattices a few pixels wide.
 *
 * A node is gathered when it is first needed, and its value depends on its position and normal alone. So it does not
 * matter which thread gets there first, and the picture has no noise to average away. */
#ifndef GELATIN_RENDER_TRACED_LIGHT_CACHE_H
#define GELATIN_RENDER_TRACED_LIGHT_CACHE_H

#include "render/traced/gather.h"
#include "render/traced/photon_map.h"

typedef struct light_cache {
    const stage *stage;
    const photon_map *caustics;
    struct cache_entry *entries;
    size_t mask;
} light_cache;

/* If memory runs out, the arena says so. */
light_cache light_cache_make(geli_arena *arena, const stage *stage, const photon_map *caustics);

typedef struct key_light {
    gel_vec3 visibility; /* as gather_key gives it */
    gel_vec3 caustic;    /* irradiance */
} key_light;

/* `footprint` is the size of a pixel there, in metres. `side` is 1 for the side that is seen, and -1 for the other. */
key_light light_cache_key(const light_cache *cache, const surface_point *point, float side, float footprint);
sky_light light_cache_sky(const light_cache *cache, const surface_point *point, float footprint);

/* For each colour, the floor's irradiance over that in the open. */
gel_vec3 light_cache_floor(const light_cache *cache, gel_vec3 point, float footprint);

#endif
