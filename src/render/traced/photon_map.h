/* Photons that have landed, and the irradiance that they make. */
#ifndef GELATIN_RENDER_TRACED_PHOTON_MAP_H
#define GELATIN_RENDER_TRACED_PHOTON_MAP_H

#include "base/arena.h"

#define PHOTON_LEVELS 7

typedef struct photon {
    gel_vec3 position, normal; /* the surface's, on the side that it landed */
    gel_vec3 power;            /* irradiance times m² */
    float radius;              /* m: the least that it is spread over; the map widens it where photons are sparse */
    uint32_t level;            /* set by the map */
} photon;

/* A zeroed one is empty. Its owner frees `items`. */
typedef struct photon_list {
    photon *items;
    uint32_t count, capacity;
    bool out_of_memory;
} photon_list;

void photon_list_add(photon_list *list, const photon *photon);

/* A hashed grid for each doubling of the radius. A zeroed one is empty. */
typedef struct photon_map {
    photon *photons;
    uint32_t *starts; /* of each bucket's photons */
    uint32_t mask;
    float least_radius;
    gel_box bounds[PHOTON_LEVELS]; /* that each level lights */
} photon_map;

/* False if memory runs out, or has done so for a list. */
bool photon_map_build(photon_map *map, geli_arena *arena, const photon_list *lists, uint32_t list_count);

gel_vec3 photon_map_irradiance(const photon_map *map, gel_vec3 position, gel_vec3 normal);

#endif
