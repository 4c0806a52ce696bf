/* The materials, and how their figures become masses, stiffnesses and substeps. docs/physics.md has the reasons. */
#include "world/body/body.h"

typedef struct material {
    const char *name;
    geli_structure structure;
    float young, poisson, density, friction, thickness;
    float drag, internal_damping, contact_damping; /* 1/s */
    float yield;
} material;

/* Classic's edges are rigid unless it is given a Young's modulus; its own is only what is reported. */
static const material materials[GEL_MATERIAL_COUNT] = {
    [GEL_MATERIAL_CLASSIC] = {"classic", STRUCTURE_EDGES, 1e12f, 0.3f, 1000, 0.6f, 1e-3f, 0.5f, 0, 0, 0},
    [GEL_MATERIAL_JELLY] = {"jelly", STRUCTURE_SOLID, 4e5f, 0.4f, 1000, 0.6f, 1e-3f, 0.1f, 3, 40, 0},
    [GEL_MATERIAL_RUBBER] = {"rubber", STRUCTURE_SOLID, 2.5e6f, 0.42f, 1100, 0.9f, 1e-3f, 0.05f, 1, 0, 0},
    [GEL_MATERIAL_CLAY] = {"clay", STRUCTURE_SOLID, 8e5f, 0.4f, 1300, 0.9f, 1e-3f, 0.1f, 20, 120, 0.1f},
    [GEL_MATERIAL_BALLOON] = {"balloon", STRUCTURE_SOLID, 1.5e6f, 0.45f, 1100, 0.7f, 2.5e-4f, 1.2f, 2, 0, 0},
    [GEL_MATERIAL_CLOTH] = {"cloth", STRUCTURE_CLOTH, 2e6f, 0.3f, 300, 0.5f, 1e-3f, 0.8f, 0.5f, 0, 0},
};

/* The build, in body units, that jelly's own modulus suits, and the range of multiples of it that others get. */
#define TYPICAL_THICKNESS 0.145f
#define TYPICAL_LOAD_HEIGHT 2.5f
#define SOFTEST_JELLY 0.3f
#define FIRMEST_JELLY 3.0f

/* The most of a cell that a wave may cross in a substep before the core comes out too soft. */
#define WAVE_CELLS 0.35f

/* A solid's skin edges are this share as stiff as a cell: enough to keep the skin even, too little to add to Young's
 * modulus. */
#define SKIN_STIFFNESS 0.004f

/* A balloon has a faint core, which keeps loose parts on and thin ones up. Its modulus is this many times the shell's
 * stiffness over the size, and it has this share of the mass. */
#define BALLOON_CORE_STIFFNESS 4.0f
#define BALLOON_CORE_MASS 0.5f

enum {
    MIN_SUBSTEPS = 8,
    MAX_SHELL_SUBSTEPS = 40
};

const char *gel_material_name(gel_material which)
{
    return (unsigned)which < GEL_MATERIAL_COUNT ? materials[which].name : NULL;
}

gel_material geli_material_for(const gel_body_def *def, const gel_mesh *mesh)
{
    if (def->material != GEL_MATERIAL_AUTO)
        return def->material;
    return mesh->face_count == 0 ? GEL_MATERIAL_CLASSIC : mesh->flat ? GEL_MATERIAL_CLOTH : GEL_MATERIAL_JELLY;
}

geli_shape_key geli_shape_key_for(const gel_body_def *def, const gel_mesh *source)
{
    gel_material which = geli_material_for(def, source);
    /* Only the mesh's own particles can tear apart, and a flat balloon has no inside for a core. */
    bool bare_balloon = which == GEL_MATERIAL_BALLOON && (def->tear > 0 || source->flat);
    return (geli_shape_key){source, def->subdivide, def->detail, def->z_up,
                            bare_balloon ? STRUCTURE_MEMBRANE : materials[which].structure};
}

static float or_else(float value, float fallback)
{
    return value == GEL_AUTO ? fallback : value;
}

/* No one jelly suits every model: what lets a slender one stand makes a squat one look like rubber. Unless it is told a
 * modulus, jelly sets firmer for a thin build, and softer for a bulky one that has no thin part to stand on. */
static float auto_modulus_scale(const geli_core *core)
{
    float slenderness = TYPICAL_THICKNESS / max_f(core->thickness, 0.01f);
    return clamp(max_f(slenderness * slenderness, min_f(core->load_height / TYPICAL_LOAD_HEIGHT, 1)), SOFTEST_JELLY,
                 FIRMEST_JELLY);
}

static gel_body_def resolve(const geli_state *state)
{
    gel_body_def def = state->def;
    def.material = geli_material_for(&def, state->shape->key.source);
    const material *own = &materials[def.material];
    def.size = state->built_size;
    def.young = or_else(
        def.young, own->young * (def.material == GEL_MATERIAL_JELLY ? auto_modulus_scale(&state->shape->core) : 1));
    def.poisson = or_else(def.poisson, own->poisson);
    def.density = or_else(def.density, own->density);
    def.friction = or_else(def.friction, own->friction);
    def.thickness = or_else(def.thickness, own->thickness);
    if (def.self_collision == GEL_AUTO)
        def.self_collision = def.material == GEL_MATERIAL_CLOTH;
    if (geli_has_core(state->shape))
        def.detail = (int32_t)(1 / state->shape->core.cell_size + 0.5f);
    return def;
}

static float core_volume(const geli_shape *shape)
{
    double volume = 0;
    for (uint32_t i = 0; i < shape->slot_count; i++)
        volume += shape->core.volumes[i];
    return (float)volume;
}

/* A model with no faces counts as a ribbon. */
static float shell_mass(const geli_state *state, const gel_body_def *def)
{
    return def->density * def->thickness * max_f(state->shape->area, 0.01f) * state->size * state->size;
}

/* One sweep leaves a hanging sheet stretched by about size * g * (dt / spacing)². This keeps that near half a percent.
 */
static float size_up_shell(const geli_state *state, geli_material_params *params)
{
    const gel_body_def *def = &params->def;
    float stiffness = def->young * def->thickness;
    params->mass = shell_mass(state, def);
    params->edge_compliance = def->material == GEL_MATERIAL_CLASSIC && state->def.young == GEL_AUTO ? 0 : 1 / stiffness;
    float rigidity = stiffness * def->thickness * def->thickness / (12 * (1 - def->poisson * def->poisson));
    params->bend_compliance = state->size * state->size / rigidity;
    float for_size = 1 / sqrtf(state->size);
    return clamp(0.75f / state->shape->spacing, 2 * MIN_SUBSTEPS, MAX_SHELL_SUBSTEPS) * for_size;
}

static float size_up_solid(const geli_state *state, geli_material_params *params)
{
    const gel_body_def *def = &params->def;
    float volume = core_volume(state->shape) * state->size * state->size * state->size;
    float cell_size = state->shape->core.cell_size * state->size, density = def->density;
    if (def->material == GEL_MATERIAL_BALLOON) {
        params->mass = shell_mass(state, def);
        params->edge_compliance = 1 / (def->young * def->thickness);
        params->core_young = BALLOON_CORE_STIFFNESS * def->young * def->thickness / state->size;
        params->core_poisson = 0.1f;
        density = params->mass / volume;
    } else {
        params->mass = density * volume;
        params->edge_compliance = 1 / (SKIN_STIFFNESS * def->young * cell_size);
        params->core_young = def->young;
        params->core_poisson = def->poisson;
    }
    return sqrtf(params->core_young / density) * FRAME_SECONDS / (WAVE_CELLS * cell_size);
}

geli_material_params geli_material_params_of(const geli_state *state)
{
    geli_material_params params = {.def = resolve(state)};
    const material *own = &materials[params.def.material];
    params.drag = own->drag;
    params.internal_damping = own->internal_damping;
    params.contact_damping = own->contact_damping;
    params.yield = own->yield;
    float needed = geli_has_core(state->shape) ? size_up_solid(state, &params) : size_up_shell(state, &params);
    params.capped = needed > GEL_MAX_AUTO_SUBSTEPS;
    params.substeps = (uint32_t)ceilf(clamp(needed, MIN_SUBSTEPS, GEL_MAX_AUTO_SUBSTEPS));
    return params;
}

void geli_weigh_particles(geli_body *body)
{
    geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    float in_core = !geli_has_core(shape)                               ? 0
                    : body->params.def.material == GEL_MATERIAL_BALLOON ? BALLOON_CORE_MASS
                                                                        : 1;
    float per_volume = in_core > 0 ? in_core / core_volume(shape) : 0;
    for (uint32_t i = 0; i < shape->slot_count; i++) {
        float share = in_core > 0 ? shape->core.volumes[i] * per_volume : 0;
        if (i < shape->skin_count)
            share += (1 - in_core) * (shape->mass_fractions ? shape->mass_fractions[i] : 1 / (float)shape->skin_count);
        state->particles[i].inverse_mass = 1 / (share * body->params.mass);
    }
    for (uint32_t i = 0; i < state->pinning.hold_count; i++)
        state->particles[state->pinning.holds[i].particle].inverse_mass = 0;
}
