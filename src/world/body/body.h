/* A body: a shared shape, the state that affects its next step, and what is derived from the two. */
#ifndef GELATIN_WORLD_BODY_BODY_H
#define GELATIN_WORLD_BODY_BODY_H

#include "base/matrix.h"
#include "world/body/materials.h"
#include "world/substep/plan.h"
#include "world/substep/stage_timer.h"

/* The motion, in one frame, of the kinematic things that a body has touched: sums, at the centre of its bounds. */
typedef struct geli_support {
    gel_rigid_move sum;
    uint32_t count;
} geli_support;

/* What the parts of one frame tell each other, apart from the substeps' plan. */
typedef struct geli_frame_notes {
    gel_box reach; /* where the body may get to */
    float travel;  /* m that its fastest particles would go in the frame */
    gel_box push;  /* m: how far kinematic things may take it in the frame */
    gel_vec3 pull; /* m/s²: the mean of the fields and forces */
    geli_support support;
    uint32_t moving_pins;        /* a bit for each pin set that moves */
    uint32_t touched_planes;     /* a bit for each of the plan's */
    gel_contact_sums plane_sums; /* while contacts are recorded */
    float extra_drag;            /* 1/s, from effects */
    uint32_t supported_count;    /* particles that planes have pushed earlier in this substep */
    bool driven;                 /* an effect keeps it from sleeping */
    bool pushed;                 /* something kinematic is moving beside it */
    bool grounded;               /* it has touched something fixed */
    bool touched;                /* it has touched an obstacle or another body */
} geli_frame_notes;

/* With the gel_view_part bits, the parts of a body's view that can be up to date. */
enum {
    VIEW_POSITIONS = 1 << 16,
    VIEW_CLIPPED = 1 << 17
};

/* What a quiver is worked out from, in body units. Each array has an item for each particle of the mesh. */
typedef struct geli_quiver_field {
    gel_vec3 *rest, *offsets;
    float *amplitudes;
    float wavelength;
    bool valid;
} geli_quiver_field;

/* What regions change: a body's own copies of its shape's caches. Everything is NULL while it has none. */
typedef struct geli_grading {
    geli_arena arena;
    float *weights[GEL_MAX_REGIONS]; /* how much of each skin particle, and then of each cell, is in the region */
    float *factors;                  /* likewise: what their stiffness is multiplied by */
    gel_edges *edges;
    gel_trusses *trusses;
    gel_plate *plate, *wide_plate;
    gel_splines *splines;
} geli_grading;

/* Scratch for a model with a rig; see clip_pose.h. */
typedef struct geli_posing {
    void *workspace;
    gel_vec3 *positions; /* this and the next are of each of the model's own particles */
    gel_matrix *turns;
    gel_particle *goals; /* this and the next are of each slot */
    gel_matrix *rotations;
    gel_frame *frames; /* of each skin particle */
} geli_posing;

typedef struct geli_body {
    geli_state state;
    geli_material_params params;
    geli_frame_notes frame;
    geli_plan plan;
    geli_stage_timer timer;
    geli_grading grading;

    geli_arena scratch;
    gel_vec3 *frame_start;  /* each slot's place */
    gel_vec3 *skin_rest;    /* m */
    gel_vec3 *contact_rest; /* the same at the state's `contact_size` */
    gel_vec4 *areas;
    float *skin_masses; /* this and the next four are a solid's */
    gel_vec4 *goals;
    void *workspace;
    gel_matrix *gradients; /* of each cell or each skin particle */
    gel_frame *frames;
    geli_membrane_plan membrane;
    gel_particle *component; /* a copy of one component's particles */
    gel_vec3 *component_rest;
    gel_vec3 *start_velocities; /* m/s: of each component of a body that contacts damp */
    geli_quiver_field quiver_field;
    geli_posing posing;
    gel_anchor grab_anchors[MAX_GRAB_PARTICLES];
    geli_kinematic pin_motions[GEL_MAX_PIN_SETS];
    gel_vec4 *bend_scratch; /* this and the next are of a shell that bends */
    gel_vec3 *bend_accelerations;
    gel_vec3 *accelerations; /* this and the next four are allocated when first needed */
    gel_vec3 *field_accelerations;
    gel_symmetric *strains;
    gel_cell_rest *rest_goals;
    const gel_plate *wide_plate;
    uint32_t wide_rings;   /* of its stencils, or 0 */
    geli_lines_plan lines; /* built when first needed, in lines_arena */
    geli_arena lines_arena;

    gel_body_view view;
    uint32_t valid_parts;
    gel_vec3 *positions, *normals, *corners;
    gel_box bounds;    /* of the positions */
    gel_vec3 *clipped; /* a solid's positions as they are shown, kept apart so that looking never affects a step */
    gel_box clipped_bounds;
} geli_body;

/* What a body knows of the world round it. */
typedef struct geli_step_context {
    const gel_context *context;
    const gel_world_def *def;
    uint64_t clock;
} geli_step_context;

/* A body on this shape, as geli_state_start makes it. Both return NULL if memory runs out, and leave its
 * regions to be graded. */
geli_body *geli_body_create(const gel_context *context, const geli_state *settings, geli_shape *shape);
geli_body *geli_body_copy(const geli_state *source);
void geli_body_destroy(geli_body *body);

/* Puts the particles in the start pose, at rest, and ends every effect. */
void geli_body_place_at_start(geli_body *body);

/* Derives again all that follows from the definition, the size and the pins, and wakes the body. */
void geli_body_refresh(geli_body *body);

/* The same where only its stiffness, friction or damping has changed, which costs next to nothing. */
void geli_body_retune(geli_body *body);

/* Before its substeps are counted: something kinematic, with these moves in the frame, may push it. */
void geli_expect_push(geli_body *body, gel_box travel);

/* After its substeps: it has touched something kinematic, which may have stood still. */
void geli_note_support(geli_body *body, const geli_kinematic *motion);

/* The centre of the body's base, which it is scaled about. */
gel_vec3 geli_body_base(const geli_body *body);

/* Scales the particles, the pins and the rest shape. */
void geli_body_scale(geli_body *body, gel_vec3 pivot, float factor);

gel_spline_solid geli_body_solid(const geli_body *body, float dt);

/* J: the elastic energy of a solid's core. */
double geli_core_energy(const geli_body *body, const gel_context *context);

/* For effects to add forces to: one for each skin particle, in m/s². The first call of a frame zeroes them. */
gel_vec3 *geli_body_accelerations(geli_body *body);
void geli_reserve_accelerations(geli_body *body);

/* The caches of a body's stiffness. */
static inline const gel_splines *geli_splines_of(const geli_body *body)
{
    return body->grading.splines ? body->grading.splines : body->state.shape->core.splines;
}

static inline const gel_plate *geli_plate_of(const geli_body *body)
{
    return body->grading.plate ? body->grading.plate : body->state.shape->plate;
}

static inline const gel_edges *geli_edges_of(const geli_body *body)
{
    return body->grading.edges ? body->grading.edges : body->state.shape->edge_batches;
}

/* They hold its edges' stiffness, so they go when that changes. */
static inline void geli_drop_lines(geli_body *body)
{
    geli_arena_clear(&body->lines_arena);
    body->lines = (geli_lines_plan){0};
}

/* Whether something that cannot be resisted has hold of it. */
static inline bool geli_is_forced(const geli_body *body)
{
    return geli_is_pressed(&body->state) || geli_is_grabbed(&body->state) || body->frame.pushed;
}

static inline bool geli_is_asleep(const geli_body *body)
{
    return body->state.sleep_island != 0;
}

/* Whether it began the frame faster than a wobble or a topple takes it: 1.8 m/s for a body of 1 m. */
static inline bool geli_is_flung(const geli_body *body)
{
    return body->frame.travel > 0.03f * body->state.size;
}

/* Whether the next step will move it: a sleeper that has been disturbed wakes then. */
static inline bool geli_is_active(const geli_body *body)
{
    return !geli_is_asleep(body) || body->state.sleep_timer == 0;
}

/* s: at the end of the frame. */
static inline double geli_step_time(const geli_step_context *step)
{
    return (double)(step->clock + 1) / GEL_FRAME_RATE;
}

#endif
