/* The materials, as rows of traits, and how their figures become masses, stiffnesses and substeps. No other file asks
 * which material a body is. docs/physics.md has the reasons. */
#ifndef GELATIN_WORLD_BODY_MATERIALS_H
#define GELATIN_WORLD_BODY_MATERIALS_H

#include "world/body/state.h"

/* A plate with stencils of n rings must be evaluated this many times as often as the shape's own, over n². It is more
 * than 1 because the two share the stable limit, and because stencils crowd together at a rim. */
#define WIDE_PLATE_COST 3.6f

typedef struct geli_material {
    const char *name;
    geli_structure structure;

    /* The defaults of gel_body_def. */
    float young, poisson, density, friction, thickness, viscosity, cling;
    bool self_collision;

    float drag;               /* 1/s, of all motion */
    float rolling_resistance; /* its coefficient, at the default viscosity or more */
    float yield;              /* the strain past which it flows; 0 is elastic */
    float core_mass_fraction; /* where there is a core; the rest is in the surface */

    bool membrane;     /* its mass and stiffness are a thin shell's, and its core is faint and may be left out */
    bool holds_gas;    /* even when it is not inflated */
    bool starter_pins; /* GEL_PINS_DEFAULT means GEL_PINS_STARTER, and not GEL_PINS_NONE */
    bool rigid_edges;  /* unless it is given a Young's modulus */
    bool auto_modulus; /* its default modulus is the least that the model can stand with */
} geli_material;

/* A material's figures, with the definition's overrides, at the body's size. */
typedef struct geli_material_params {
    const geli_material *material;
    gel_body_def def; /* with nothing left to GEL_AUTO but `glue` and `pressure` */
    float mass;       /* kg */
    float edge_compliance;
    gel_buckling buckling;
    float rigidity;        /* N m */
    float bends_per_frame; /* how often the shape's own plate would have to be evaluated */
    float core_young, core_poisson, core_density;
    uint32_t substeps;
    bool substeps_capped;
} geli_material_params;

/* Only the mesh's own particles can tear apart, so a solid cannot, and a membrane goes without its core to do so. */
static inline bool geli_can_tear(const geli_material *material)
{
    return material->structure == STRUCTURE_CLOTH || material->membrane;
}

/* Resolves GEL_MATERIAL_AUTO. */
gel_material geli_material_for(const gel_body_def *def, const gel_mesh *mesh);

geli_shape_key geli_shape_key_for(const gel_body_def *def, const gel_mesh *source);
bool geli_needs_standing_stiffness(const gel_body_def *def, const gel_mesh *source);

/* The standing stiffness that gives a body of another size the same modulus. */
float geli_stiffness_at_size(const geli_state *state, float size);

geli_material_params geli_material_params_of(const geli_state *state);

/* Of the edges. A membrane on a core is softened if the substep is too long for it. */
float geli_edge_compliance(const geli_state *state, const geli_material_params *params, float dt);

/* Shares the mass among the particles. Fixed ones get no inverse mass. For a solid it also writes the masses that the
 * skin collides with, and needs a number of scratch for each node. */
void geli_set_inverse_masses(geli_state *state, const geli_material_params *params, float *skin_masses, float *scratch);

#endif
