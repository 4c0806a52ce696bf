/* A body's plan: all that its substeps need for one frame, as plain data. The frame and the effects write it once;
 * the substeps only read it, and know nothing of the features behind it. */
#ifndef GELATIN_WORLD_SUBSTEP_PLAN_H
#define GELATIN_WORLD_SUBSTEP_PLAN_H

#include <gelatin/directing.h>
#include <gelatin/kinematic.h>
#include <gelatin/spline.h>

#include "base/kinematic.h"
#include "world/shape/shape.h"

/* The most that all the effects together add in one frame. */
enum {
    MAX_ANCHOR_GROUPS = 2,
    MAX_PLANES = 3
};

/* A value that changes evenly over the frame. A jump at each frame would make a stiff body ring. */
typedef struct geli_ramp {
    float from, to;
} geli_ramp;

/* A kinematic half-space. It passes through its motion's position, and does not turn. */
typedef struct geli_moving_plane {
    gel_vec3 normal;
    geli_kinematic motion;
    float friction, recovery; /* as in gel_plane */
} geli_moving_plane;

/* If the group moves, its anchors' targets are offsets from a point that goes from `from` to `to`. */
typedef struct geli_anchor_group {
    const gel_anchor *anchors;
    uint32_t count;
    bool moves;
    gel_vec3 from, to;
} geli_anchor_group;

/* Pin sets that move. The substeps write the targets of their fixed particles and anchors. */
typedef struct geli_pin_plan {
    uint32_t moving;               /* a bit for each set */
    const geli_kinematic *motions; /* of each set */
    gel_pin *fixed;
    gel_anchor *anchors;
    uint32_t fixed_count, anchor_count;
    const uint32_t *owners; /* the set of each of the fixed, and then of the anchors */
    const gel_vec3 *homes;  /* m: likewise, its target in that set's frame */
} geli_pin_plan;

/* A loose part of a membrane, with gas of its own. */
typedef struct geli_gas_part {
    const uint32_t *slots; /* of its skin; NULL for all of the skin */
    uint32_t count;
    float fraction;    /* of the body's gas */
    float last_volume; /* m³: scratch, from the substep before */
} geli_gas_part;

/* For a membrane or a gas on a core. Its arrays are scratch, with one item for each skin particle. */
typedef struct geli_membrane_plan {
    gel_particle *probes, *part_probes;
    gel_vec4 *part_areas;
    geli_gas_part *parts;
    uint32_t part_count;
    bool has_edges; /* else it is only the gas that puffs up a flat solid */
} geli_membrane_plan;

typedef struct geli_bending_plan {
    float rigidity;    /* N m; 0 if the body does not resist bending */
    float mass;        /* kg */
    uint32_t interval; /* substeps that its forces are held for */
    const gel_plate *plate, *wide;
    gel_vec4 *scratch;
    gel_vec3 *accelerations; /* the motion's and its own together */
} geli_bending_plan;

typedef struct geli_lines_plan {
    float gain; /* as in gel_solve_lines; 0 if the edges are swept instead */
    const gel_lines *cache;
    void *workspace;
} geli_lines_plan;

/* Springs to moving targets; see targets.h. */
typedef struct geli_follow_plan {
    const gel_particle *targets; /* of each slot, with a frame's moves; NULL if there are none */
    const gel_matrix *rotations; /* of their frames, from body units */
    gel_particle *copies;        /* scratch, one for each slot */

    /* In a substep, a particle keeps this fraction of its move, takes this of its target's, and makes up this of its
     * lag. */
    float keep, carry, pull;
} geli_follow_plan;

typedef struct geli_plan {
    const geli_shape *shape;
    gel_particle *particles;
    float size; /* m in a body unit */
    uint32_t substeps;
    gel_motion motion;  /* its accelerations are the skin's */
    bool conserve_spin; /* undo any change that a shell's edges and gas make to its angular momentum */

    const gel_edges *edges;
    const gel_trusses *trusses; /* or NULL */
    geli_ramp edge_scale;       /* of a shell's rest lengths */
    float edge_compliance;      /* multiplies the shape's */
    gel_buckling buckling;      /* for a shape with a plate, unless it has gas */
    geli_lines_plan lines;
    geli_bending_plan bending;

    gel_spline_solid solid; /* for a shape with a core; its `rests` are those below */
    const gel_splines *splines;
    const gel_vec3 *node_accelerations; /* m/s², or NULL */
    gel_cell_rest *rests;               /* of each cell, or NULL for cubes */
    const gel_cell_rest *rest_goals;    /* what `rests` reach by the end of the frame, or NULL if they stay */
    const float *skin_masses;           /* kg; see gel_find_skin_masses */
    gel_vec4 *goals;                    /* scratch, one for each skin particle */
    void *workspace;                    /* of the lattice */
    geli_membrane_plan membrane;

    bool has_gas;
    geli_ramp gas_volume; /* in body units; it stands in for gas.volume */
    gel_gas gas;
    geli_ramp pressure; /* Pa, of a shell that has no such gas */
    float max_volume;   /* m³, under that pressure */
    gel_vec4 *areas;    /* scratch, one for each skin particle */

    geli_follow_plan follow;
    geli_pin_plan pins;
    gel_contact_sums *plane_sums; /* what the planes do is added to it, unless it is NULL */

    /* Each list is solved in order, so its last has the last word. */
    geli_anchor_group anchor_groups[MAX_ANCHOR_GROUPS];
    geli_moving_plane planes[MAX_PLANES];
    uint32_t anchor_group_count, plane_count;
} geli_plan;

static inline gel_particle *geli_plan_nodes(const geli_plan *plan)
{
    return plan->particles + plan->shape->skin_count;
}

static inline geli_ramp geli_constant(float value)
{
    return (geli_ramp){value, value};
}

static inline void geli_plan_add_plane(geli_plan *plan, geli_moving_plane plane)
{
    plan->planes[plan->plane_count++] = plane;
}

static inline void geli_plan_add_anchors(geli_plan *plan, geli_anchor_group group)
{
    plan->anchor_groups[plan->anchor_group_count++] = group;
}

#endif
