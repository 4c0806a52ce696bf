/* The searches that the narrow phase runs. */
#ifndef GELATIN_PHYSICS_COLLISION_SEARCHES_H
#define GELATIN_PHYSICS_COLLISION_SEARCHES_H

#include "physics/collision/contact.h"
#include "physics/collision/slabs.h"

/* The vertices of each side against the other's faces, and the edges against each other. */
void geli_search_patches(contact_search *search);

/* The other side's patches that a patch's vertices are near. Past MAX_STARTS they are only counted. */
typedef struct near_patches {
    uint32_t count, patches[MAX_STARTS];
    uint64_t vertices[MAX_STARTS], all_vertices; /* as bits: those near each, and those near any */
} near_patches;

void geli_find_vertex_contacts(contact_search *search, uint32_t side, uint32_t patch, const near_patches *near);

/* A patch, placed against the slab of one on the other side. */
typedef struct placed_patch {
    const surface_patch *patch;
    const slab_codes *codes;
} placed_patch;

void geli_set_min_edge_depth(contact_search *search);
void geli_find_edge_contacts(contact_search *search, uint32_t side, placed_patch own, placed_patch other);

typedef struct edge_crossing {
    float fractions[2]; /* along each edge */
    gel_vec3 normal;    /* from the second to the first */
    float distance;
} edge_crossing;

/* Whether two edges of one surface pass within a distance, with neither's faces in the way. */
bool geli_own_edges_face(const surface_view *surface, const surface_edge *first, const surface_edge *second,
                         float max_distance, edge_crossing *found);

/* After the patches: adds contacts for what lies deep inside a solid. */
void geli_find_overlap_contacts(contact_search *search);

/* Each searches one whole side against a shape with these bounds before it is turned. */
void geli_find_sphere_contacts(contact_search *search, uint32_t side, gel_box bounds);
void geli_find_cylinder_contacts(contact_search *search, uint32_t side, gel_box bounds, gel_quat rotation);

#endif
