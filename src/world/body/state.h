/* A body's state: all that affects its next step. It is what a snapshot copies and the hash covers. */
#ifndef GELATIN_WORLD_BODY_STATE_H
#define GELATIN_WORLD_BODY_STATE_H

#include <gelatin/kinematic.h>

#include "world/body/mover.h"
#include "world/shape/shape.h"

#define EARTH_GRAVITY 9.81f /* m/s² */

enum {
    MAX_GRAB_PARTICLES = 32
};

/* Which particles were asked for, so that they can be selected again after a rebuild. This and the next two are hashed
 * as 32-bit words, so they have no padding. */
typedef struct geli_pin_selection {
    gel_pin_set set;
    uint32_t step, group, unused;
    double low[3], high[3];
} geli_pin_selection;

typedef struct geli_pin_set {
    geli_pin_selection selection;
    geli_mover mover;
    uint32_t unused;
} geli_pin_set;

typedef struct geli_region {
    geli_pin_selection selection;
    float factor; /* of its stiffness */
    uint32_t unused;
} geli_region;

/* What a tie is kept near; see tie_tethers.h. */
typedef struct geli_tie_tether {
    uint32_t set;   /* of the other end if that is a tie; GEL_NONE if it is fixed */
    uint32_t index; /* of that tie, or slot */
    float reach;    /* body units; FLT_MAX if there is no other end */
} geli_tie_tether;

typedef struct geli_pinning {
    geli_arena arena;
    gel_pin *pins;       /* over the mesh's particles */
    gel_pin *fixed;      /* over slots: these have no inverse mass */
    gel_anchor *anchors; /* for pins on embedded vertices, which have no slot of their own */

    /* For each of those three in turn: its pin set, and its target in that set's frame, in m. An attached pin has
     * neither a fixed slot nor an anchor, and its home is its offset from its nearest slot. */
    uint32_t *owners;
    gel_vec3 *homes;

    float *mass_factors;      /* of each slot of pinned cloth, else NULL; see mass_scaling.h */
    gel_surface_tie *ties;    /* of the attached sets; NULL until a step has made them */
    geli_tie_tether *tethers; /* of each tie, if the body is only edges; else NULL */
    uint32_t pin_count, fixed_count, anchor_count, tie_count;
    uint32_t tie_ends[GEL_MAX_PIN_SETS];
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
    gel_quat start_rotation;  /* from the definition's angles */
    gel_box start_box;        /* body units: the bounds of its rest shape, so turned */
    float built_size, size;   /* m: the longest side before and after scaling */
    float contact_size;       /* m: the size that its collision meshes are built at, within 5% of `size` */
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

    struct geli_whole *whole; /* what it was cut from, or NULL */
    gel_particle *targets;    /* of each slot while it plays a clip, else NULL; their moves are a frame's */
    uint32_t clip_frame;      /* frames since that clip began */

    uint32_t pin_set_count, region_count;
    gel_body attached[GEL_MAX_PIN_SETS];       /* what each set is attached to, or 0 */
    uint32_t tied_revisions[GEL_MAX_PIN_SETS]; /* that body's rest revision when the ties were made */
    geli_pinning pinning;
    uint32_t *region_marks; /* for each particle of the mesh, a bit for each region; NULL if there are none */
    float max_stiffening;   /* the largest factor that the regions give anywhere */
    gel_vec3 force;         /* N, on the whole, in the next frame */
    gel_vec3 *point_forces; /* likewise on each skin particle, or NULL */
    geli_inflation inflation;
    gel_vec3 shake;      /* how far jiggle, puff and experiment have faded in, from 0 to 1 */
    geli_quiver *quiver; /* of each particle of the mesh, or NULL */
    geli_press press;
    uint32_t settling_frames; /* left of easing into a new material, or out of a knot */
    uint32_t crushed_frames;  /* left of swelling gently; see effects/crushing.h */
    uint32_t knotted_looks;   /* in a row */
    float mean_kinetic;       /* J/kg, summed as the frames since the last look go by */
    bool was_crushed;         /* and not helped out of a knot since */
    bool untangled;           /* since it was last handled or thrown */

    uint32_t sleep_timer;     /* frames in a row at rest; setting it to 0 wakes the body */
    gel_vec3 *resting_places; /* of a shell that has lain on something, when that timer started; else NULL */
    gel_body sleep_island;    /* the first of the bodies that it sleeps with; 0 while awake */
    uint32_t plane_contacts;  /* particles on a plane in the last substep */
    bool supported;           /* touched anything in the last frame */
    bool recovered;           /* turned non-finite in the last frame */
    gel_box bounds;           /* of the skin */

    /* These stay last; see test_lib_state.c. */
    geli_pin_set pin_sets[GEL_MAX_PIN_SETS];
    geli_region regions[GEL_MAX_REGIONS];
    geli_grab grab;
} geli_state;

/* A body as it was before its first cut, which a reset brings back. It never changes, and its pieces share it. */
typedef struct geli_whole {
    atomic_uint ref_count;
    uint64_t hash;
    geli_state state;
} geli_whole;

/* NULL if memory runs out. The other two accept NULL. */
geli_whole *geli_whole_create(const geli_state *state);
geli_whole *geli_whole_retain(geli_whole *whole);
void geli_whole_release(geli_whole *whole);

/* Sets the start rotation and box from the definition. */
void geli_turn_to_start(geli_state *state, const geli_shape *shape);

/* A state on `shape` with the other values of `settings`. It has no pins, regions' marks or grab, and its particles are
 * unset. If memory runs out, this and geli_state_copy return false and leave `state` safe to clear. */
bool geli_state_start(const gel_context *context, const geli_state *settings, geli_shape *shape, geli_state *state);
bool geli_state_copy(const geli_state *source, geli_state *state);
void geli_state_clear(geli_state *state);

/* It leaves the shape and the sleep island to the caller. */
uint64_t geli_state_hash(const geli_state *state, uint64_t hash);

static inline gel_particle *geli_nodes(const geli_state *state)
{
    return state->particles + state->shape->skin_count;
}

/* Whether something holds it to the scene, so that its momentum is not its own. */
static inline bool geli_is_anchored(const geli_state *state)
{
    return state->pinning.pin_count > 0;
}

static inline bool geli_pin_is_attached(const geli_state *state, uint32_t set)
{
    return state->attached[set] != 0;
}

/* The length of a pinning's `owners` and `homes`. */
static inline uint32_t geli_held_count(const geli_pinning *pinning)
{
    return pinning->pin_count + pinning->fixed_count + pinning->anchor_count;
}

static inline gel_vec3 *geli_held_target(const geli_pinning *pinning, uint32_t index)
{
    if (index < pinning->pin_count)
        return &pinning->pins[index].target;
    index -= pinning->pin_count;
    return index < pinning->fixed_count ? &pinning->fixed[index].target
                                        : &pinning->anchors[index - pinning->fixed_count].target;
}

static inline bool geli_plays(const geli_state *state)
{
    return state->def.clip != GEL_NONE;
}

static inline bool geli_lies_on_clip(const geli_state *state)
{
    return geli_plays(state) && state->def.follow == 1;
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

/* A particle of the mesh in body units, turned as the body starts. */
static inline gel_vec3 geli_upright_point(const geli_state *state, uint32_t particle)
{
    return quat_rotate(state->start_rotation, geli_rest_point(state->shape, particle));
}

/* m: of the box that it starts in. */
static inline gel_vec3 geli_start_extent(const geli_state *state)
{
    return vec_scale(box_extent(state->start_box), state->size);
}

/* Where a point in body units starts. */
static inline gel_vec3 geli_start_position(const geli_state *state, gel_vec3 point)
{
    gel_vec3 foot = box_centre(state->start_box);
    foot.y = state->start_box.low.y;
    return vec_add_scaled(state->base, vec_sub(quat_rotate(state->start_rotation, point), foot), state->size);
}

#endif
