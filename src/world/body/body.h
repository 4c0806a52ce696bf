/* A body: a shared shape, the state that affects its next step, and working arrays that follow from the two. */
#ifndef GELATIN_WORLD_BODY_BODY_H
#define GELATIN_WORLD_BODY_BODY_H

#include <gelatin/forces.h>
#include <gelatin/world.h>

#include "base/matrix.h"
#include "world/shape/shape.h"

#define FRAME_SECONDS (1.0f / GEL_FRAME_RATE)

enum {
    MAX_GRAB_PARTICLES = 32,
    TETHERS_EACH = 2
};

/* Which pins were asked for, so that they can be chosen again after a rebuild. */
typedef struct geli_pin_choice {
    gel_pin_set set;
    uint32_t step, group;
    double low[3], high[3];
} geli_pin_choice;

typedef struct geli_pinning {
    geli_arena arena;
    gel_pin *pins;       /* over the mesh's particles */
    gel_pin *holds;      /* over slots: these have no inverse mass */
    gel_anchor *anchors; /* for pins on carried particles */
    uint32_t pin_count, hold_count, anchor_count;
} geli_pinning;

typedef struct geli_inflation {
    float level;           /* times the rest volume, on its way to the definition's */
    float volume_feedback; /* corrects the level by what the volume really is */
    float gas;             /* the volume that the gas holds, in body units; meaningless while it is off */
    bool gas_on;
    uint32_t torn_frames;
    float edge_scale; /* of the edges' rest lengths */
} geli_inflation;

typedef struct geli_plate {
    uint32_t frames_left; /* 0: there is no plate */
    float fraction;
    float height, anvil, top; /* m: where the plate is, what it presses against, and where the body's top was */
} geli_plate;

typedef struct geli_grab {
    uint32_t slot_count; /* 0: the hand is elsewhere */
    uint32_t particle;
    gel_vec3 target, place;
    uint32_t slots[MAX_GRAB_PARTICLES];
    gel_vec3 offsets[MAX_GRAB_PARTICLES];
} geli_grab;

typedef struct geli_bond_state {
    gel_vec3 load; /* N, smoothed */
    uint32_t strained_frames;
} geli_bond_state;

/* What a snapshot keeps. */
typedef struct geli_state {
    geli_arena arena;
    gel_body id;
    geli_shape *shape;
    gel_body_def def;
    gel_vec3 base;          /* where it starts, once clear of others */
    float built_size, size; /* m: the longest side before and after scaling */
    uint32_t rest_revision; /* changes with the shape or the size */

    gel_particle *particles;
    float dt;                      /* s: the substep that the moves are in */
    gel_cell_rest *rests;          /* of each cell, or NULL while all have only been cubes */
    gel_symmetric *plastic_strain; /* of each cell of clay, or NULL */

    geli_bond_state *bond_states; /* of each joint */

    geli_pin_choice pin_choice;
    geli_pinning pinning;
    geli_inflation inflation;
    gel_vec3 modes; /* how far jiggle, puff and experiment have faded in, from 0 to 1 */
    geli_plate plate;
    geli_grab grab;

    uint32_t settling_frames; /* left of easing into a new material */
    uint32_t sleep_timer;
    gel_body sleep_island; /* the first of the bodies that it sleeps with; 0 while awake */
    uint32_t touching;     /* particles on the floor or the plate */
    bool supported;        /* touched anything in the last frame */
    bool recovered;
    gel_box bounds; /* of the skin */
} geli_state;

/* A material's figures, with the definition's overrides, at the body's size. */
typedef struct geli_material_params {
    gel_body_def def; /* with nothing left to GEL_AUTO */
    float mass;
    float edge_compliance, bend_compliance;
    float core_young, core_poisson;
    float drag, internal_damping, contact_damping; /* 1/s */
    float yield;                                   /* 0: elastic */
    uint32_t substeps;
    bool capped;
} geli_material_params;

/* What a body's substeps need, fixed for one frame. */
typedef struct geli_plan {
    uint32_t substeps;
    gel_motion motion;
    gel_box reach;
    float edge_scale_from, gas_from, plate_from;
    gel_vec3 hand_from;
    gel_rigid_motion motion_from;
    bool grounded;    /* it touched something fixed */
    bool reshaping;   /* the cells' rest shapes are moving toward rest_goals */
    bool prestressed; /* inflated and free, so its spin needs guarding */
    bool tethered, near_floor;
    bool driven; /* something keeps it from sleeping */
} geli_plan;

typedef struct geli_body {
    geli_state state;
    geli_material_params params;
    geli_plan plan;
    double stage_seconds[GEL_STAGE_COUNT], lap_start;

    geli_arena work;
    gel_vec3 *frame_start; /* each slot's place */
    gel_vec3 *skin_rest;   /* m */
    gel_vec4 *areas;
    gel_matrix *gradients;
    gel_frame *frames;
    gel_particle *component; /* room to gather one */
    gel_vec3 *accelerations; /* this and the next three are taken when first needed */
    gel_symmetric *strains;
    gel_cell_rest *rest_goals;
    gel_tether *tethers;
    bool tethers_fresh;

    gel_body_view view;
    uint32_t fresh_parts; /* gel_view_part bits, and the two below */
    gel_vec3 *positions, *normals, *nodes;
    gel_box bounds;    /* of the positions */
    gel_vec3 *clipped; /* a solid's positions as they are shown, kept apart so that looking never affects a step */
    gel_box clipped_bounds;
} geli_body;

enum {
    VIEW_POSITIONS = 1 << 16,
    VIEW_CLIPPED = 1 << 17
};

/* What a body knows of the world round it. */
typedef struct geli_step_context {
    const gel_context *context;
    const gel_world_def *def;
    uint64_t clock;
} geli_step_context;

static inline bool geli_is_asleep(const geli_body *body)
{
    return body->state.sleep_island != 0;
}

/* Where a point in body units starts. */
static inline gel_vec3 geli_start_place(const geli_state *state, gel_vec3 point)
{
    point.y += state->shape->extent.y / 2;
    return vec_add_scaled(state->base, point, state->size);
}

/* ---- state.c ---- */

/* Both leave `state` safe to clear if memory runs out. A new state has no pins, and its particles are unset. */
bool geli_state_start(const gel_context *context, const geli_state *settings, geli_shape *shape, geli_state *state);
bool geli_state_copy(const geli_state *source, geli_state *state);
void geli_state_clear(geli_state *state);
uint64_t geli_state_hash(const geli_state *state, uint64_t hash);
uint64_t geli_hash_floats(uint64_t hash, const void *floats, size_t bytes);
uint64_t geli_hash_number(uint64_t hash, uint64_t number);

/* ---- body.c ---- */

/* A body with these settings on this shape, with no pins, whose particles are still to be set. */
geli_body *geli_body_blank(const gel_context *context, const geli_state *settings, geli_shape *shape);

/* A body in a copy of this state. */
geli_body *geli_body_copy(const geli_state *source);
void geli_body_destroy(geli_body *body);

/* Lays the particles out in the start pose, at rest. */
void geli_body_lay_out(geli_body *body);

/* Works out again all that follows from the definition, the size and the pins, and wakes the body. */
void geli_body_refresh(geli_body *body);

void geli_body_resize(geli_body *body, float factor);
gel_solid geli_body_solid(const geli_body *body, float dt);

/* ---- materials.c ---- */

gel_material geli_material_for(const gel_body_def *def, const gel_mesh *mesh);
geli_shape_key geli_shape_key_for(const gel_body_def *def, const gel_mesh *source);
geli_material_params geli_material_params_of(const geli_state *state);
void geli_weigh_particles(geli_body *body);

/* ---- pin_sets.c and pins.c ---- */

gel_pin_set geli_pin_set_in_force(const geli_body *body);

/* Marks the mesh's particles that the body's choice holds. For GEL_PINS_LIST it marks none. */
void geli_choose_pins(const geli_body *body, bool *chosen);

/* Marks the body's pins, as far as `count` particles. */
void geli_mark_pins(const geli_body *body, bool *chosen, uint32_t count);

/* Holds the marked particles where they are now. False, with nothing changed, if memory runs out. */
bool geli_hold_particles(geli_body *body, const bool *chosen);

/* Holds what the body's choice names, or with `from` and GEL_PINS_LIST or `keep`, the particles that `from` has pinned.
 */
bool geli_pin_again(geli_body *body, const geli_body *from, bool keep);

/* ---- tethers.c ---- */

bool geli_make_tethers(geli_body *body);

/* ---- pose.c ---- */

/* Gives a newly built body the pose and motion of the one that it replaces. */
void geli_take_pose(geli_body *body, geli_body *from);

/* Starts settling if the pose is far from what the material would rest in. */
void geli_settle_if_strained(geli_body *body);
void geli_unfold(geli_body *body, bool floor);

/* ---- drive.c and inflation.c ---- */

/* Takes the memory that this frame's drive needs. It must be called on the thread that owns the world. */
bool geli_provide_drive(geli_body *body, const gel_world_def *world);
void geli_plan_drive(geli_body *body, const geli_step_context *step);
void geli_plan_inflation(geli_body *body, const gel_context *context, float puff_growth);
gel_symmetric geli_rounding_strain(const geli_body *body);
float geli_cell_growth(const geli_body *body, uint32_t cell);

/* The volume inside the skin, m³. It leaves the capped areas in the body. */
float geli_skin_volume(geli_body *body, const gel_context *context);

/* ---- joints.c ---- */

void geli_solve_bond_groups(geli_body *body, float length);
void geli_wear_bonds(geli_body *body);

/* ---- damping.c ---- */

void geli_plan_damping(geli_body *body);
void geli_damp(geli_body *body, const gel_world_def *world);

/* ---- plate.c and hand.c ---- */

void geli_start_plate(geli_body *body, float fraction);
void geli_plan_plate(geli_body *body, const gel_world_def *world);
uint32_t geli_press(geli_body *body, const gel_context *context, float progress);
gel_box geli_plate_box(const geli_body *body);

void geli_grab_begin(geli_body *body, uint32_t particle);
void geli_plan_hand(geli_body *body);
void geli_pull(geli_body *body, float progress);

/* ---- body_step.c ---- */

/* Finds how far the body may get this frame. */
void geli_begin_frame(geli_body *body, const geli_step_context *step);
void geli_plan_frame(geli_body *body, const geli_step_context *step, uint32_t substeps);

/* A substep is these two, with any contacts between them. */
void geli_solve_inside(geli_body *body, const geli_step_context *step, uint32_t substep);
void geli_solve_bounds(geli_body *body, const geli_step_context *step, uint32_t substep);
void geli_end_frame(geli_body *body, const geli_step_context *step);

/* ---- tear.c ---- */

/* Sets `torn` to a body to take this one's place, or to NULL if nothing tears. */
gel_status geli_tear(geli_body *body, uint32_t revision, geli_body **torn, gel_error *error);

/* ---- view.c ---- */

/* The places of the mesh's particles. */
const gel_vec3 *geli_body_positions(geli_body *body, const gel_context *context);
void geli_fill_view(geli_body *body, const geli_step_context *step, uint32_t parts);

#endif
