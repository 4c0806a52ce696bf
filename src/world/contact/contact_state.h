/* The state that the files of this folder share. */
#ifndef GELATIN_WORLD_CONTACT_CONTACT_STATE_H
#define GELATIN_WORLD_CONTACT_CONTACT_STATE_H

#include <gelatin/collision.h>

#include "base/containers.h"
#include "world/contact/contacts.h"

/* A body or an obstacle; bodies come first. A body's surface is kept between frames, and the rest is reset. */
typedef struct contact_proxy {
    uint32_t id;          /* a body's id, or 0 */
    uint64_t revision;    /* of all that the surface is built from: gas makes a shell solid */
    gel_surface *surface; /* NULL until something comes near */

    uint32_t particle_count;
    float size, spacing; /* m; FLT_MAX for an obstacle */
    bool solid, floor;
    bool sandwiched;               /* a sheet that is paired with a solid, or that solid, over a floor */
    bool grounded;                 /* it is sandwiched, and has touched the floor */
    bool ready;                    /* its collider is filled in */
    uint32_t first_pair, end_pair; /* those of the island whose root it is */
    uint32_t next_colour;          /* the first that its pairs have not used */
    bool listed;                   /* among the members of the current island */
    uint32_t fitted_at;            /* the substep of the last fit, or GEL_NONE */
    gel_box last_moves;            /* its moves in the substep before this frame */
    gel_box refit_displacement;    /* what the refit in progress has absorbed, else zero */
    gel_box displacement;          /* from the last fit to where the last solve left it */
} contact_proxy;

/* Two proxies that may touch this frame. The gel_meeting with the same index holds their contacts. */
typedef struct pair_state {
    uint64_t key;         /* the island, the kind of pair and the two proxies, packed for sorting */
    float height;         /* m; pairs of bodies are solved from the top down */
    uint32_t colour;      /* pairs of one colour share no moving body */
    gel_box margin_used;  /* relative displacement from detection to the proxies' last fits */
    float distance_moved; /* m, relative, from detection to the end of the last solve */
    float speed;          /* m per substep, the mean since detection */
    uint32_t found_at;    /* the substep */
    bool valid;           /* the contacts still hold */
    bool touched;
} pair_state;

/* The lists only grow, so that a steady scene allocates nothing. Those marked as scratch keep no count. */
struct geli_contacts {
    geli_arena arena; /* holds the lists, and each meeting's memory */
    bool profile;
    double detect_seconds;
    uint32_t body_count;

    geli_list proxies;  /* contact_proxy */
    geli_list pairs;    /* pair_state */
    geli_list meetings; /* gel_meeting; the count is of all that were ever used, which keep their memory */
    geli_list members;  /* the indices of the current island's awake proxies */
    geli_list touching; /* pairs of body indices */
    geli_list points;   /* gel_vec3 */

    geli_list colliders;             /* scratch: a gel_collider for each proxy */
    geli_list boxes, hash, overlaps; /* scratch: the broad phase's input, table and pairs of proxy indices */
    geli_list to_refit;              /* scratch: proxy indices */
    geli_list invalid, searches;     /* scratch: the pairs to detect again, and contiguous copies of their meetings */
};

typedef struct frame_input {
    geli_contacts *contacts;
    const geli_body_input *bodies;
    const geli_obstacle_input *obstacles;
    uint32_t body_count, proxy_count;
    size_t overlap_count;
    uint32_t *islands;
} frame_input;

/* Moves each proxy's surface to its index for this frame, and frees those that have gone or changed. False if memory
 * runs out. */
bool geli_match_proxies(const frame_input *frame);

/* Fills in a proxy's collider, building its surface if it has none. False if memory runs out. */
bool geli_prepare_proxy(const frame_input *frame, uint32_t index);

/* geli_arena_resize, except that a failure does not stick: the world may step again after running out of memory. */
void *geli_contacts_resize(geli_contacts *contacts, void *items, size_t count, size_t size);

/* Gives a list a capacity of at least `count` items, keeping those that are there. False if memory runs out. */
bool geli_contacts_reserve(geli_contacts *contacts, geli_list *list, size_t count, size_t size);

#endif
