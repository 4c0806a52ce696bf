/* The searches that the narrow phase runs. */
#ifndef GELATIN_PHYSICS_COLLISION_SEARCHES_H
#define GELATIN_PHYSICS_COLLISION_SEARCHES_H

#include "physics/collision/contact.h"

/* Each searches one patch of a side against the other side, from the given nodes of its tree. */
void geli_find_vertex_contacts(contact_search *search, uint32_t side, uint32_t patch, const bvh_starts *starts);
void geli_find_edge_contacts(contact_search *search, uint32_t side, uint32_t patch, const bvh_starts *starts);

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
