/* The contacts in a meeting's memory, and the state of the search that finds them. */
#ifndef GELATIN_PHYSICS_COLLISION_CONTACT_H
#define GELATIN_PHYSICS_COLLISION_CONTACT_H

#include "base/rotation.h"
#include "physics/collision/bvh.h"

/* m/s for a body of 1 m. It scales with the square root of the size, as the speed of a fall does. */
#define DEPENETRATION_SPEED 0.4f

/* A contact of skins has up to four particles. One of drawn surfaces has that many on each side. */
enum {
    SKIN_PARTICLES = 4,
    CONTACT_PARTICLES = 8
};

/* Keeps a weighted sum of particles on one side of a plane. The sum runs from a point of the second collider to a point
 * of the first, leaving out whichever is fixed. */
typedef struct contact {
    uint32_t particles[CONTACT_PARTICLES];
    /* The sign says whose particle it is; unused places repeat the first with a weight of ±0. */
    float weights[CONTACT_PARTICLES];
    gel_vec3 normal;
    float separation;         /* m that the sum may approach from the anchor; negative if penetrating */
    gel_vec3 anchor;          /* the sum when it was found, moved along the plane as it slides or is carried */
    float normal_lambda;      /* m of correction along the normal in the last substep */
    gel_vec3 friction_lambda; /* m of slip that friction undid in that substep */
    bool sticks;              /* static friction held */
} contact;

/* How a kinematic collider moves the anchors in this substep: about its centre, and then along. */
typedef struct anchor_carry {
    gel_vec3 centre, shift;
    gel_quat rotation;
} anchor_carry;

/* Contacts, or particle pairs, follow it. */
typedef struct contact_header {
    float gap;                 /* m: the distance at which the two rest */
    float thickness;           /* m: the gap plus the paddings; deeper than this, the surfaces cross */
    float depenetration_speed; /* m/s */
    float depenetrated;        /* m of penetration undone so far */
    float max_penetration;     /* m; penetration beyond this is undone at once */
    float linear_slop;         /* m; the further penetration is below this, the more slowly it is undone */
    float max_distance;        /* m; contacts with more separation cannot have closed yet */
    bool has_particle_pairs, is_carried;
    anchor_carry carry;
} contact_header;

typedef struct contact_search {
    surface_view sides[2];
    bool dynamic[2];
    const gel_binding *bindings[2];   /* of a side that is a drawn surface, else NULL */
    const gel_particle *particles[2]; /* that the bindings name */
    bool drawn;                       /* drawn surfaces have taken the skins' places */
    bool deep;                        /* the two are being parted in one direction */
    bool self;
    uint32_t sheet_count; /* sides that bend and have no inside */
    float gap;            /* at which the two rest */
    float margin;
    float paddings[2];    /* the limit on the padding that each side adds to the gap */
    float max_distance;   /* the gap, the margin and both paddings */
    float size;           /* of the smaller side */
    float min_edge_depth; /* edges that cannot penetrate this far are not tested */
    float max_depth;      /* of the penetrations found so far */
    contact *contacts;
    size_t capacity, count; /* the count may exceed the capacity */
} contact_search;

/* A point on a vertex, an edge or a facet of one side, in barycentric form. */
typedef struct contact_feature {
    uint32_t side, count;
    uint32_t particles[3];
    float weights[3];
} contact_feature;

static inline contact_feature vertex_feature(uint32_t side, uint32_t particle)
{
    return (contact_feature){side, 1, {particle}, {1}};
}

static inline contact_feature facet_feature(uint32_t side, const facet *facet, float u, float v)
{
    return (contact_feature){side, 3, {facet->corners[0], facet->corners[1], facet->corners[2]}, {1 - u - v, u, v}};
}

static inline contact_feature edge_feature(uint32_t side, const surface_edge *edge, float fraction)
{
    return (contact_feature){side, 2, {edge->ends[0], edge->ends[1]}, {1 - fraction, fraction}};
}

/* `normal` points from `from` to `to`, which lies `distance` along it. They have at most four points in all. */
void geli_add_contact(contact_search *search, const contact_feature *to, const contact_feature *from, gel_vec3 normal,
                      float distance);

/* How far the vertex search looks, so as to notice a vertex that has penetrated. */
float geli_vertex_range(const contact_search *search);

#endif
