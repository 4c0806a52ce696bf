/* What the parts of the world's collision share. */
#ifndef GELATIN_WORLD_CONTACT_CONTACT_STATE_H
#define GELATIN_WORLD_CONTACT_CONTACT_STATE_H

#include <gelatin/collision.h>

#include "world/contact/contacts.h"

/* Memory that only grows, so that a steady scene allocates nothing. */
typedef struct contact_block {
    void *data;
    size_t size;
} contact_block;

/* A body or an obstacle; bodies come first. A body's surface is kept between frames, and the rest is filled afresh. */
typedef struct contact_party {
    uint32_t name;        /* a body's id, or 0 */
    uint64_t revision;    /* of all that the surface is built from: gas makes a shell solid */
    gel_surface *surface; /* NULL until something comes near */

    uint32_t particle_count;
    float size, spacing; /* m; FLT_MAX for an obstacle */
    bool solid, floor;
    bool sandwiched;               /* a sheet that meets a solid, or that solid, over a floor */
    bool grounded;                 /* such a one has touched the floor */
    bool ready;                    /* its collider is filled in */
    uint32_t first_link, end_link; /* those of the group that it leads */
    uint32_t turns;                /* that its links have taken up */
    bool listed;                   /* among the members of the group being stepped */
    uint32_t fitted;               /* the substep of the last fit, or GEL_NONE */
    gel_box pace;                  /* its moves in the substep before this frame */
    gel_box shift;                 /* what a fit just took up, else zero */
    gel_box drift;                 /* from that fit to where the last solve left it */
} contact_party;

/* Two parties that may meet this frame, beside their gel_meeting. */
typedef struct contact_link {
    uint64_t order;    /* the group, the kind of meeting and the two parties, which is the order of the solve */
    float height;      /* m; among meetings of bodies, the lowest has the last word */
    uint32_t turn;     /* links of one turn share no moving body */
    gel_box spent;     /* movement of one against the other from when contacts were found to their last fits */
    float moved;       /* m, from when they were found to the last survey */
    float pace;        /* m a substep, of late */
    uint32_t found_at; /* the substep */
    bool found;        /* the contacts still hold */
    bool touched;
} contact_link;

struct geli_contacts {
    gel_context context;
    bool profile;
    double detect_seconds;

    uint32_t body_count, party_count, link_count;
    uint32_t meeting_count; /* that have ever been used, and keep their memory */
    uint32_t member_count, touching_count, point_count;
    contact_block parties, colliders, links, meetings;
    contact_block boxes, hash, pairs; /* the broad phase */
    contact_block members, due;       /* of the group being stepped: its awake parties, and those to fit */
    contact_block lapsed, searches;   /* its meetings to find, and copies of them side by side */
    contact_block touching, points;
};

typedef struct frame_plan {
    geli_contacts *contacts;
    const geli_body_input *bodies;
    const geli_obstacle_input *obstacles;
    uint32_t body_count, party_count;
    size_t pair_count;
    uint32_t *group;
} frame_plan;

/* Moves each party's surface to its index of this frame, and frees those that have gone or changed. Both return false
 * if memory runs out. */
bool geli_match_parties(const frame_plan *plan);

/* Fills in a party's collider, building its surface if it has none. */
bool geli_prepare_party(const frame_plan *plan, uint32_t index);

/* Makes room for `count` items, keeping those that are there. */
bool geli_contacts_reserve(geli_contacts *contacts, contact_block *block, size_t count, size_t size);

#endif
