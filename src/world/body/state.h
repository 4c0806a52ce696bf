/* A body's state: all that affects its next step. It is what a snapshot copies and the hash covers. */
#ifndef GELATIN_WORLD_BODY_STATE_H
#define GELATIN_WORLD_BODY_STATE_H

#include <gelatin/world.h>

#include "world/shape/shape.h"

#define FRAME_SECONDS (1.0f / GEL_FRAME_RATE)

#define EARTH_GRAVITY 9.81f /* m/s² */

enum {
    MAX_GRAB_PARTICLES = 32
};

/* Which pins were asked for, so that they can be selected again after a rebuild. */
typedef struct geli_pin_selection {
    gel_pin_set set;
    uint32_t step, group;
    double low[3], high[3];
} geli_pin_selection;

typedef struct geli_pinning {
    geli_arena arena;
    gel_pin *pins;       /* over the mesh's particles */
    gel_pin *fixed;      /* over slots: these have no inverse mass */
    gel_anchor *anchors; /* for pins on embedded vertices, which have no slot of their own */
    float *mass_factors; /* of each slot of pinned cloth, else NULL; see mass_scaling.h */
    uint32_t pin_count, fixed_count, anchor_count;
} geli_pinning;

typedef struct geli_inflation {
    float level;           /* times the rest volume, on its way to the definition's */
    float volume_feedback; /* multiplies the level until the measured volume matches it */
    float gas;             /* the volume that the gas holds, in body units; meaningless while it is off */
    bool gas_on;
    uint32_t torn_frames;
    float edge_scale; /* of the edges' rest lengths */
    float pressure;   /* Pa, on its way to the definition's */
} geli_inflation;

/* How a particle of the mesh is displaced at the end of the frame; see effects/quiver.h. */
typedef struct geli_quiver {
    gel_vec3 offset;   /* body units */
    gel_vec3 velocity; /* m/s */
} geli_quiver;

typedef struct geli_press {
    uint32_t frames_left; /* 0: there is no plate */
    float fraction;       /* of its height that the body is pressed to */
    float height;         /* m: of the plate */
    float support, top;   /* m: the height that the body is pressed against, and where its top was */
} geli_press;

typedef struct geli_grab {
    uint32_t slot_count; /* 0: the body is not grabbed */
    uint32_t particle;   /* of the mesh */
    gel_vec3 target;     /* m: where the user wants it */
    gel_vec3 handle;     /* m: the point that follows the target, and pulls the slots */
    uint32_t slots[MAX_GRAB_PARTICLES];
    gel_vec3 offsets[MAX_GRAB_PARTICLES]; /* m: of each slot from the handle */
} geli_grab;

/* A new field also goes in one of the lists in state.c. */
typedef struct geli_state {
    geli_arena arena;
    gel_body id;
    geli_shape *shape;
    gel_body_def def;
    gel_vec3 base;            /* where it starts, once clear of others */
    float built_size, size;   /* m: the longest side before and after scaling */
    float standing_stiffness; /* of its model, as in shape/standing.h; 0 until it is needed */
    uint32_t rest_revision;   /* changes with the shape or the size */

    gel_particle *particles;
    float dt;                      /* s: the substep that the moves are in */
    uint32_t strained_substeps;    /* that its strain needs in a frame; 0 if the usual number will do */
    uint32_t substep_rises;        /* of that number, since it was last flung or driven */
    gel_cell_rest *rests;          /* of each cell, or NULL while all have only been cubes */
    gel_symmetric *plastic_strain; /* of each cell, or NULL for an elastic material */
    gel_vec3 *contact_pose;        /* of a shell, or NULL; see gel_sheets_poses */
    uint64_t posed_at;             /* one more than the clock when that was written; 0 if it may not be used */
    bool tangled;                  /* see gel_sheets_are_tangled */

    geli_pin_selection pin_selection;
    geli_pinning pinning;
    geli_inflation inflation;
    gel_vec3 shake;      /* how far jiggle, puff and experiment have faded in, from 0 to 1 */
    geli_quiver *quiver; /* of each particle of the mesh, or NULL */
    geli_press press;
    uint32_t settling_frames; /* left of easing into a new material, or out of a knot */
    uint32_t knotted_looks;   /* in a row */
    float mean_kinetic;       /* J/kg, summed as the frames since the last look go by */
    bool untangled;           /* since it was last handled or thrown */

    uint32_t sleep_timer;     /* frames in a row at rest; setting it to 0 wakes the body */
    gel_vec3 *resting_places; /* of a shell that has lain on something, when that timer started; else NULL */
    gel_body sleep_island;    /* the first of the bodies that it sleeps with; 0 while awake */
    uint32_t plane_contacts;  /* particles on a plane in the last substep */
    bool supported;           /* touched anything in the last frame */
    bool recovered;           /* turned non-finite in the last frame */
    gel_box bounds;           /* of the skin */

    geli_grab grab; /* it stays last; see test_lib_state.c */
} geli_state;

/* A state on `shape` with the other values of `settings`. It has no pins and no grab, and its particles are unset. If
 * memory runs out, this and geli_state_copy return false and leave `state` safe to clear. */
bool geli_state_start(const gel_context *context, const geli_state *settings, geli_shape *shape, geli_state *state);
bool geli_state_copy(const geli_state *source, geli_state *state);
void geli_state_clear(geli_state *state);

/* It leaves the shape and the sleep island to the caller. */
uint64_t geli_state_hash(const geli_state *state, uint64_t hash);

static inline gel_particle *geli_nodes(const geli_state *state)
{
    return state->particles + state->shape->skin_count;
}

/* The first slot that has inertia; so have all after it. A solid's skin has none. */
static inline uint32_t geli_first_inertial_slot(const geli_shape *shape)
{
    return geli_has_core(shape) ? shape->skin_count : 0;
}

/* Whether something holds it to the scene, so that its momentum is not its own. */
static inline bool geli_is_anchored(const geli_state *state)
{
    return state->pinning.pin_count > 0;
}

static inline bool geli_is_grabbed(const geli_state *state)
{
    return state->grab.slot_count > 0;
}

static inline bool geli_is_pressed(const geli_state *state)
{
    return state->press.frames_left > 0;
}

/* m between layers of a shell: too little to see, and under an edge. */
static inline float geli_layer_gap(const geli_state *state)
{
    return state->size * min_f(0.75f * state->shape->spacing, 0.006f);
}

/* Where a point in body units starts. */
static inline gel_vec3 geli_start_position(const geli_state *state, gel_vec3 point)
{
    point.y += state->shape->extent.y / 2;
    return vec_add_scaled(state->base, point, state->size);
}

#endif
