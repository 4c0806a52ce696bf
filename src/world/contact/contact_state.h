/* The state that the files of this folder share. */
#ifndef GELATIN_WORLD_CONTACT_CONTACT_STATE_H
#define GELATIN_WORLD_CONTACT_CONTACT_STATE_H

#include <string.h>

#include "world/contact/body_parts.h"
#include "world/contact/contacts.h"
#include "world/substep/loads.h"

#define SEVERAL_ISLANDS (GEL_NONE - 1)

enum {
    SHEET_PAGE = 4096 /* bytes: the unit that the sheets' memory is counted in */
};

/* A body's parts are kept between frames, and the rest is reset. */
typedef struct contact_body {
    uint32_t id;
    uint64_t revision; /* of the shape that the parts are built from; gas makes a shell solid */
    float size;        /* m: the size that they are built at */
    body_parts parts;

    geli_body *body;
    float moves_per_frame;         /* the substeps that its moves were in when the frame began */
    uint32_t first_proxy;          /* each part has one */
    uint32_t first_pair, end_pair; /* those of the island whose root it is */
    uint32_t frames_at;            /* the substep that its frames were found in, or GEL_NONE */
    uint32_t sheet_island; /* whose sheets it collides among, or GEL_NONE; a sleeper may be beside SEVERAL_ISLANDS */
    bool leads_sheets;     /* it is the root of an island that has some */
    bool leads_links;      /* it is the root of an island with linked bodies */
    bool paired;           /* with anything */
    bool self_collides;    /* by self_contacts.c, and not as a pair */
    gel_contact_sums sheet_sums; /* while recording: what other sheets did to it */
    geli_momentum momentum;      /* and its momentum before they did */
} contact_body;

/* A solid part's contacts with itself. */
typedef struct self_state {
    gel_meeting meeting;
    uint32_t found_at, valid_until; /* substeps */
    bool touched;                   /* since they were found */
} self_state;

/* A part of a body, or an obstacle, for one frame. Parts come first. */
typedef struct contact_proxy {
    uint32_t body;                       /* its index; GEL_NONE for an obstacle */
    const contact_part *part;            /* NULL for an obstacle */
    const geli_obstacle_input *obstacle; /* NULL for a part */
    gel_box bounds, reach;               /* where a part is, and where it may get to */
    self_state self;

    float size, spacing; /* m; FLT_MAX for an obstacle */
    bool awake, solid;
    bool fast;                  /* too fast to need its drawn surface */
    bool sandwiched;            /* a sheet that is paired with a solid, or that solid, over a floor */
    bool grounded;              /* it is sandwiched, and has touched the floor */
    bool ready;                 /* its collider is filled in */
    bool finds_frames;          /* for all of its body's parts, in the fit in progress */
    uint32_t drawn_at;          /* one more than the substep of its drawn surface's last fit */
    uint32_t next_colour;       /* the first that its pairs have not used */
    bool listed;                /* among the members of the current island */
    uint32_t fitted_at;         /* the substep of the last fit, or GEL_NONE */
    gel_box last_moves;         /* its moves in the substep before this frame */
    gel_box refit_displacement; /* what the refit in progress has absorbed, else zero */
    gel_box displacement;       /* from the last fit to where the last solve left it */
} contact_proxy;

/* Two proxies that may touch this frame. The gel_meeting with the same index holds their contacts. */
typedef struct pair_state {
    uint32_t island, kind;
    uint32_t a, b;        /* proxies; the first is awake */
    float height;         /* m; pairs of bodies are solved from the top down */
    uint32_t colour;      /* pairs of one colour share no moving part */
    gel_box margin_used;  /* relative displacement from detection to the proxies' last fits */
    gel_box carry;        /* the displacement, in each substep, of an obstacle where the part may be */
    float distance_moved; /* m, relative, from detection to the end of the last solve */
    float speed;          /* m per substep, the mean since detection */
    uint32_t found_at;    /* the substep */
    bool valid;           /* the contacts still hold */
    bool touched;
    gel_contact_sums sums; /* over the frame, while recording */
} pair_state;

/* The lists only grow, so that a steady scene allocates nothing. Those marked as scratch keep no count. */
struct geli_contacts {
    geli_arena arena; /* holds the lists, and each meeting's memory */
    bool profile, recording;
    double detect_seconds;

    geli_list bodies;   /* contact_body */
    geli_list proxies;  /* contact_proxy */
    geli_list pairs;    /* pair_state */
    geli_list meetings; /* gel_meeting; the count is of all that were ever used, which keep their memory */
    geli_list members;  /* the indices of the current island's awake proxies */
    geli_list touching; /* pairs of body indices */
    geli_list points;   /* gel_vec3 */
    geli_list records;  /* see contact_records.c */

    geli_list colliders, drawn;      /* scratch: a gel_collider and a gel_drawn_surface for each proxy */
    geli_list rotations;             /* scratch: a gel_quat for each proxy, set for obstacles */
    geli_list boxes, hash, overlaps; /* scratch: the broad phase's input, table and pairs of proxy indices */
    geli_list to_refit, to_carry;    /* scratch: proxy indices */
    geli_list invalid, searches;     /* scratch: the pairs to detect again, and contiguous copies of their meetings */

    geli_list sheet_colliders, sheet_bodies; /* the current island's, and the index of each one's body */
    geli_list sheets, sheet_touches;         /* scratch: their gel_sheets, and what touched */
    bool sheets_resume;                      /* the first is as a frame left it, with no restore since */
};

typedef struct frame_input {
    geli_contacts *contacts;
    const gel_world_def *world;
    geli_body *const *bodies;
    const geli_obstacle_input *obstacles;
    uint32_t body_count, obstacle_count, part_count;
    size_t overlap_count;
    uint32_t *islands;
    const uint32_t *links;
    uint32_t link_count;
} frame_input;

/* The longest displacement in a box of them. */
static inline float max_length(gel_box box)
{
    return vec_length(vec_max(box.high, vec_scale(box.low, -1)));
}

/* Each of these four returns false if memory runs out. The first makes the frame's proxies. */
bool geli_list_proxies(frame_input *frame);

/* Fills in a proxy's collider, building its surface if it has none. */
bool geli_prepare_proxy(const frame_input *frame, uint32_t index);

/* Does the same for the drawn surface of a prepared part with a core. */
bool geli_prepare_drawn(const frame_input *frame, uint32_t index);

/* Turns on self-collision, for this frame, for an awake body with a core. */
bool geli_prepare_self(const frame_input *frame, uint32_t body);

/* Adds two bodies to those that touched; the second may be GEL_NONE. False if memory runs out. */
bool geli_record_touch(geli_contacts *contacts, uint32_t body, uint32_t other);

/* Adds where a meeting's contacts pushed to the frame's points. False likewise. */
bool geli_record_points(geli_contacts *contacts, const gel_collider *colliders, const gel_meeting *meeting);

/* Puts a prepared obstacle's collider where the obstacle is when a substep begins. */
void geli_pose_obstacle(geli_contacts *contacts, uint32_t index, uint32_t substep, uint32_t substeps);

/* Starts a substep for the particles of an obstacle that bends. */
void geli_bend_obstacle(const geli_obstacle_input *obstacle, uint32_t substep, uint32_t substeps);

/* While recording. The first adds a pair's impulses in this substep so far to its sums, times a sign. The others add to
 * the frame's records, and return false if memory runs out. */
void geli_tally_pair(geli_contacts *contacts, uint32_t pair, float sign);
bool geli_record_sheets(geli_contacts *contacts, const gel_sheet_touch *touches, uint32_t count);
bool geli_record_pairs_and_planes(geli_contacts *contacts);

/* geli_arena_resize, except that a failure does not stick: the world may step again after running out of memory. */
void *geli_contacts_resize(geli_contacts *contacts, void *items, size_t count, size_t size);

/* Gives a list a capacity of at least `count` items, keeping those that are there. False if memory runs out. */
bool geli_contacts_reserve(geli_contacts *contacts, geli_list *list, size_t count, size_t size);

#endif
