#include "world/body/materials.h"

#include "base/matrix.h"

// clang-format off
static const geli_material materials[GEL_MATERIAL_COUNT] = {
    [GEL_MATERIAL_CLASSIC] = {
        "classic", STRUCTURE_EDGES,
        .young = 1e12f, .poisson = 0.3f, .density = 1000, .friction = 0.6f, .thickness = 1e-3f,
        .drag = 0.5f,
        .starter_pins = true, .rigid_edges = true},
    [GEL_MATERIAL_JELLY] = {
        "jelly", STRUCTURE_SOLID,
        .poisson = 0.4f, .density = 1000, .friction = 0.6f, .thickness = 1e-3f,
        .drag = 0.1f, .viscosity = 0.7f, .cling = 40,
        .self_collision = true, .core_mass_fraction = 1, .auto_modulus = true},
    [GEL_MATERIAL_RUBBER] = {
        "rubber", STRUCTURE_SOLID,
        .young = 2.5e6f, .poisson = 0.42f, .density = 1100, .friction = 0.9f, .thickness = 1e-3f,
        .drag = 0.05f, .viscosity = 1,
        .self_collision = true, .core_mass_fraction = 1},
    [GEL_MATERIAL_CLAY] = {
        "clay", STRUCTURE_SOLID,
        .young = 8e5f, .poisson = 0.4f, .density = 1300, .friction = 0.9f, .thickness = 1e-3f,
        .drag = 0.1f, .viscosity = 20, .cling = 120,
        .self_collision = true, .core_mass_fraction = 1, .yield = 0.1f},
    [GEL_MATERIAL_BALLOON] = {
        "balloon", STRUCTURE_SOLID,
        .young = 1.5e6f, .poisson = 0.45f, .density = 1100, .friction = 0.7f, .thickness = 2.5e-4f,
        .drag = 1.2f, .viscosity = 2, .rolling_resistance = 0.025f,
        .self_collision = true, .core_mass_fraction = 0.5f, .membrane = true, .holds_gas = true},
    [GEL_MATERIAL_CLOTH] = {
        "cloth", STRUCTURE_CLOTH,
        .young = 3e6f, .poisson = 0.3f, .density = 600, .friction = 0.5f, .thickness = 5e-4f,
        .drag = 0.8f, .viscosity = 0.5f,
        .self_collision = true, .starter_pins = true},
};
// clang-format on

/* A membrane's faint core keeps loose parts on and thin ones up. Its modulus is this many times the shell's stiffness
 * over the size. */
#define MEMBRANE_CORE_STIFFNESS 4.0f

/* The square of the highest frequency of a membrane on a core, over that of one skin particle on one edge. */
#define MEMBRANE_MOBILITY 2.0f

/* An edge buckles as a strut does, at π² times its rigidity over its length, and then keeps this much stiffness. */
#define EULER_LOAD 9.87f
#define BUCKLED_STIFFNESS 0.003f

/* Of its length, at most. */
#define BUCKLED_SLACK 0.2f

/* A wide stencil's radius goes at least this many times into the bending length, and into the body's size. */
#define STENCILS_PER_BEND 6.0f
#define STENCILS_PER_SIZE 12.0f

/* As in shape/standing.h. A clip holds a body up, so it may be far softer than could stand, and its flesh wobbles. Its
 * pieces must stand, and have had no trials. */
#define PLAYING_STIFFNESS 0.5f
#define UNTRIED_STIFFNESS 10.0f

/* Wider stencils step over a narrow clamp, which then acts as a hinge. */
#define MAX_TRUE_RINGS 4.0f

enum {
    MIN_SOLID_SUBSTEPS = 6,
    MIN_SHELL_SUBSTEPS = 8,
    MAX_CLOTH_SUBSTEPS = 30,
    MAX_SHELL_SUBSTEPS = 40
};

const char *gel_material_name(gel_material material)
{
    return (unsigned)material < GEL_MATERIAL_COUNT ? materials[material].name : NULL;
}

gel_material geli_material_for(const gel_body_def *def, const gel_mesh *mesh)
{
    if (def->material != GEL_MATERIAL_AUTO)
        return def->material;
    return mesh->face_count == 0 ? GEL_MATERIAL_CLASSIC : mesh->flat ? GEL_MATERIAL_CLOTH : GEL_MATERIAL_JELLY;
}

geli_shape_key geli_shape_key_for(const gel_body_def *def, const gel_mesh *source)
{
    const geli_material *material = &materials[geli_material_for(def, source)];
    /* Only the mesh's own particles can tear apart or wrinkle, and a flat membrane has no inside for a core. Cloth that
     * holds gas is coated, so it shears no more than a membrane does. */
    bool bare = material->membrane && (def->tear > 0 || source->flat);
    bare |= def->pressure != GEL_AUTO && geli_can_tear(material);
    return (geli_shape_key){source,     def->subdivide, def->detail,
                            def->glue,  def->z_up,      bare ? STRUCTURE_MEMBRANE : material->structure,
                            def->remesh};
}

bool geli_needs_standing_stiffness(const gel_body_def *def, const gel_mesh *source)
{
    return def->young == GEL_AUTO && def->clip == GEL_NONE && materials[geli_material_for(def, source)].auto_modulus;
}

static float or_default(float value, float fallback)
{
    return value == GEL_AUTO ? fallback : value;
}

/* A body under a metre is dropped from as high as one of a metre, so it is made stiffer than it needs to stand. */
static float standing_height(float size)
{
    return max_f(size, (1 + size) / 2);
}

static float standing_modulus(const geli_state *state, const geli_material *material)
{
    float stiffness = geli_plays(state) ? PLAYING_STIFFNESS : state->standing_stiffness;
    return stiffness * material->density * EARTH_GRAVITY * standing_height(state->size);
}

float geli_stiffness_at_size(const geli_state *state, float size)
{
    float stiffness = geli_plays(state) ? UNTRIED_STIFFNESS : state->standing_stiffness;
    return stiffness * standing_height(state->size) / standing_height(size);
}

/* Peirce's: the cube root of the rigidity over the weight of an area. It is taken in parts, to stay in range. */
static float plate_bending_length(const gel_body_def *def)
{
    float root = cube_root(def->thickness);
    return root * root * cube_root(def->young / 1e6f) * 100 /
           cube_root(12 * (1 - def->poisson * def->poisson) * EARTH_GRAVITY) / cube_root(def->density);
}

static gel_body_def resolve_def(const geli_state *state)
{
    gel_body_def def = state->def;
    def.material = geli_material_for(&def, state->shape->key.source);
    const geli_material *material = &materials[def.material];
    def.size = state->built_size;
    def.young = or_default(def.young, material->auto_modulus ? standing_modulus(state, material) : material->young);
    def.poisson = or_default(def.poisson, material->poisson);
    def.density = or_default(def.density, material->density);
    def.friction = or_default(def.friction, material->friction);
    def.thickness = or_default(def.thickness, material->thickness);
    def.viscosity = or_default(def.viscosity, material->viscosity);
    def.cling = or_default(def.cling, material->cling);
    def.bend = or_default(def.bend, plate_bending_length(&def));
    if (def.self_collision == GEL_AUTO)
        def.self_collision = material->self_collision && !geli_plays(state); /* a skin passes through itself */
    if (geli_has_core(state->shape))
        def.detail = (int32_t)(1 / state->shape->core.cell_size + 0.5f);
    return def;
}

static float shell_mass(const geli_state *state, const gel_body_def *def)
{
    return def->density * def->thickness * geli_shell_area(state->shape) * state->size * state->size;
}

/* Returns the substeps that bending needs. Past a point, wide stencils are cheaper than more substeps, and as true
 * while they span a small part of the bending length and of the body. */
static float derive_bending(const geli_state *state, geli_material_params *params)
{
    const gel_body_def *def = &params->def;
    params->rigidity = def->density * def->thickness * EARTH_GRAVITY * def->bend * def->bend * def->bend;
    params->buckling = (gel_buckling){EULER_LOAD * params->rigidity / (state->shape->spacing * state->size),
                                      BUCKLED_STIFFNESS * def->young * def->thickness, BUCKLED_SLACK};
    gel_bending bending = {
        .rigidity = params->rigidity * state->max_stiffening, .mass = params->mass, .length = state->size};
    params->bends_per_frame = FRAME_SECONDS / gel_bending_max_time(state->shape->plate, &bending);
    float max_radius = min_f(def->bend / STENCILS_PER_BEND, state->size / STENCILS_PER_SIZE);
    float rings = floorf(min_f(max_radius / (state->shape->spacing * state->size), MAX_TRUE_RINGS));
    return params->bends_per_frame * (rings < 3 ? 1 : WIDE_PLATE_COST / (rings * rings));
}

/* This and derive_solid return the substeps needed. One sweep leaves a hanging sheet stretched by about
 * size * g * (dt / spacing)². Cloth starts with fewer than would hide that, since its load adds more. */
static float derive_shell(const geli_state *state, geli_material_params *params)
{
    const gel_body_def *def = &params->def;
    params->mass = shell_mass(state, def);
    params->edge_compliance =
        params->material->rigid_edges && state->def.young == GEL_AUTO ? 0 : 1 / (def->young * def->thickness);
    float for_size = 1 / sqrtf(state->size);
    if (!state->shape->plate)
        return clamp(0.75f / state->shape->spacing, 2 * MIN_SHELL_SUBSTEPS, MAX_SHELL_SUBSTEPS) * for_size;
    float for_edges = clamp(0.4f / state->shape->spacing, 2 * MIN_SHELL_SUBSTEPS, MAX_CLOTH_SUBSTEPS) * for_size;
    return max_f(for_edges, derive_bending(state, params));
}

/* N/m: the stiffest that a membrane's edges may be at this substep, before regions multiply that. */
static float max_edge_stiffness(const geli_state *state, const geli_material_params *params, float dt)
{
    float particle_mass = params->mass * (1 - params->material->core_mass_fraction) / (float)state->shape->skin_count;
    return particle_mass / (MEMBRANE_MOBILITY * dt * dt * state->max_stiffening);
}

/* A pin gives by the square of the substep, and bears on the cells at edges, which a long one softens first. So a
 * pinned solid takes this many times as many: enough for the waves of its volume and of its bends at once. */
static float pinned_factor(float poisson)
{
    float lame = 2 * poisson / (1 - 2 * poisson); /* in shear moduli */
    return sqrtf(1 + 3 * min_f(lame, 4) / (8 + 4 * lame));
}

static float derive_solid(const geli_state *state, geli_material_params *params)
{
    const gel_body_def *def = &params->def;
    float volume = state->shape->core.volume * state->size * state->size * state->size, for_edges = 0;
    params->mass = def->density * volume;
    params->core_young = def->young;
    params->core_poisson = def->poisson;
    if (params->material->membrane) {
        params->mass = shell_mass(state, def);
        params->edge_compliance = 1 / (def->young * def->thickness);
        params->core_young = MEMBRANE_CORE_STIFFNESS * def->young * def->thickness / state->size;
        params->core_poisson = 0.1f;
        for_edges = 1 / sqrtf(params->edge_compliance * max_edge_stiffness(state, params, FRAME_SECONDS));
    }
    params->core_density = params->mass * params->material->core_mass_fraction / volume;
    gel_spline_solid solid = {.cell_size = state->shape->core.cell_size * state->size,
                              .young = params->core_young * state->max_stiffening,
                              .poisson = params->core_poisson,
                              .density = params->core_density};
    float for_waves = FRAME_SECONDS / gel_spline_max_dt(&solid);
    return max_f(for_waves * (geli_is_anchored(state) ? pinned_factor(solid.poisson) : 1), for_edges);
}

float geli_edge_compliance(const geli_state *state, const geli_material_params *params, float dt)
{
    if (!geli_has_core(state->shape) || !params->material->membrane)
        return params->edge_compliance;
    return max_f(params->edge_compliance, 1 / max_edge_stiffness(state, params, dt));
}

geli_material_params geli_material_params_of(const geli_state *state)
{
    geli_material_params params = {.def = resolve_def(state)};
    params.material = &materials[params.def.material];
    float needed = geli_has_core(state->shape) ? derive_solid(state, &params) : derive_shell(state, &params);
    params.substeps_capped = needed > GEL_MAX_AUTO_SUBSTEPS;
    float least = geli_has_core(state->shape) ? MIN_SOLID_SUBSTEPS : MIN_SHELL_SUBSTEPS;
    params.substeps = (uint32_t)ceilf(clamp(needed, least, GEL_MAX_AUTO_SUBSTEPS));
    return params;
}

static float skin_mass_fraction(const geli_shape *shape, uint32_t slot)
{
    return shape->mass_fractions ? shape->mass_fractions[slot] : 1 / (float)shape->skin_count;
}

/* All of a solid's mass is in its nodes, even that of a membrane. */
static void weigh_solid(geli_state *state, const geli_material_params *params, float *skin_masses, float *node_masses)
{
    const geli_shape *shape = state->shape;
    const geli_core *core = &shape->core;
    gel_particle *nodes = state->particles + shape->skin_count;
    float in_core = params->mass * params->material->core_mass_fraction;
    for (uint32_t i = 0; i < core->lattice.node_count; i++)
        node_masses[i] = in_core * (core->volumes[i] / core->volume);
    if (in_core < params->mass) {
        for (uint32_t i = 0; i < shape->skin_count; i++)
            skin_masses[i] = (params->mass - in_core) * skin_mass_fraction(shape, i);
        gel_spread_to_nodes(&core->skin, skin_masses, node_masses);
    }
    for (uint32_t i = 0; i < core->lattice.node_count; i++)
        nodes[i].inverse_mass = 1 / node_masses[i];
    gel_find_skin_masses(&core->skin, nodes, core->lattice.node_count, node_masses, skin_masses);
}

void geli_set_inverse_masses(geli_state *state, const geli_material_params *params, float *skin_masses, float *scratch)
{
    const geli_shape *shape = state->shape;
    if (geli_has_core(shape))
        weigh_solid(state, params, skin_masses, scratch);
    for (uint32_t i = 0; i < shape->skin_count; i++)
        state->particles[i].inverse_mass =
            1 / (geli_has_core(shape) ? skin_masses[i] : skin_mass_fraction(shape, i) * params->mass);
    for (uint32_t i = 0; state->pinning.mass_factors && i < shape->skin_count; i++)
        state->particles[i].inverse_mass /= state->pinning.mass_factors[i];
    for (uint32_t i = 0; i < state->pinning.fixed_count; i++)
        state->particles[state->pinning.fixed[i].particle].inverse_mass = 0;
}
