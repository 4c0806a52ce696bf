/* What a meeting's memory holds, and the search that fills it. */
#ifndef GELATIN_PHYSICS_COLLISION_CONTACT_H
#define GELATIN_PHYSICS_COLLISION_CONTACT_H

#include "physics/collision/bvh.h"

/* Keeps a weighted sum of up to four particles on one side of a plane. The sum runs from a point of the second
 * collider to a point of the first, leaving out whichever is fixed. */
typedef struct contact {
    uint32_t particles[4];
    float weights[4]; /* the sign says whose particle it is; unused places repeat the first with a weight of ±0 */
    gel_vec3 normal;
    float clearance; /* how far the sum may sink from the anchor; negative for an overlap */
    gel_vec3 anchor; /* the sum when it was found, moved along the plane as it slides */
    float push;      /* m, in the last substep */
    gel_vec3 grip;   /* m of slip that friction took back in it */
    bool sticks;
} contact;

/* Two particles of a sheet that may come too close. */
typedef struct bead_pair {
    uint32_t first, second;
} bead_pair;

/* Contacts, or bead pairs, follow it. */
typedef struct contact_header {
    float gap;       /* m */
    float thickness; /* m: the gap and the most padding; a deeper overlap has really crossed */
    float speed;     /* at which overlap is undone, m/s */
    float recovered; /* m of overlap undone so far */
    float patience;  /* m; overlap beyond this is undone at once */
    float slack;     /* m; overlap within this is undone ever more slowly */
    float reach;     /* m; contacts with more clearance cannot have closed yet */
    bool beads;
} contact_header;

typedef struct contact_search {
    surface_view sides[2];
    bool moves[2];
    bool self;
    uint32_t sheet_count; /* sides that bend and have no inside */
    float gap;            /* at which the two rest */
    float margin;
    float pads[2]; /* the most of each side's padding that is added to the gap */
    float reach;   /* all three, at most */
    float size;    /* of the smaller */
    float deepest; /* overlap seen so far */
    contact *contacts;
    size_t room, count; /* the count goes on past the room */
} contact_search;

/* A point of a surface. */
typedef struct contact_end {
    uint32_t side, count;
    uint32_t particles[3];
    float weights[3];
} contact_end;

static inline contact_end vertex_end(uint32_t side, uint32_t particle)
{
    return (contact_end){side, 1, {particle}, {1}};
}

static inline contact_end facet_end(uint32_t side, const facet *facet, float u, float v)
{
    return (contact_end){side, 3, {facet->corners[0], facet->corners[1], facet->corners[2]}, {1 - u - v, u, v}};
}

/* `normal` points from `from` to `to`, which lies `distance` along it. They have at most four particles in all. */
void geli_add_contact(contact_search *search, const contact_end *to, const contact_end *from, gel_vec3 normal,
                      float distance);

/* Each searches one patch of a side against the other side, from the given nodes of its tree. */
void geli_find_vertex_contacts(contact_search *search, uint32_t side, uint32_t patch, const tree_starts *starts);
void geli_find_edge_contacts(contact_search *search, uint32_t side, uint32_t patch, const tree_starts *starts);

/* How far the vertex search looks, so as to notice a vertex that has sunk in. */
float geli_vertex_range(const contact_search *search);

/* After the patches: adds contacts for what lies deep inside a solid. */
void geli_find_overlap_contacts(contact_search *search);

/* Lists a sheet's bead pairs in `memory`, and returns the bytes needed. */
size_t geli_find_bead_pairs(const surface_view *sheet, float margin, void *memory, size_t room, uint32_t *count);

#endif
