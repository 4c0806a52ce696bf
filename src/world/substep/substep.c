#include "world/substep/substep.h"

#include "base/quad.h"
#include "world/substep/loads.h"
#include "world/substep/membrane.h"
#include "world/substep/targets.h"

/* The fraction of the frame that has passed at the end of a substep. */
static float progress_after(const geli_plan *plan, uint32_t substep)
{
    return (float)(substep + 1) / (float)plan->substeps;
}

static float ramp_at(geli_ramp ramp, float progress)
{
    return ramp.from + (ramp.to - ramp.from) * progress;
}

static void advance_rest_shapes(const geli_plan *plan, uint32_t substep)
{
    float fraction = 1 / (float)(plan->substeps - substep);
    char *rests = (char *)plan->rests;
    const char *goals = (const char *)plan->rest_goals;
    for (size_t at = 0; at < plan->shape->core.lattice.cell_count * sizeof(gel_cell_rest); at += sizeof(quad))
        quad_store(rests + at, quad_load(rests + at) * (1 - fraction) + quad_load(goals + at) * fraction);
}

static float gas_volume_at(const geli_plan *plan, float progress)
{
    return ramp_at(plan->gas_volume, progress) * plan->size * plan->size * plan->size;
}

static void find_areas(const gel_context *context, const geli_plan *plan)
{
    gel_find_areas(context, plan->shape->face_batches, plan->particles, plan->areas);
    gel_cap_holes(plan->shape->skin.rims, plan->shape->skin.rim_count, plan->particles, plan->areas);
}

static void apply_pressure(const gel_context *context, const geli_plan *plan, float progress)
{
    find_areas(context, plan);
    gel_pressure pressure = {ramp_at(plan->pressure, progress), plan->max_volume, plan->motion.dt};
    gel_apply_pressure(context, plan->particles, plan->areas, plan->shape->skin_count, &pressure);
}

static void solve_gas(const gel_context *context, const geli_plan *plan, float progress)
{
    gel_gas gas = plan->gas;
    gas.volume = gas_volume_at(plan, progress);
    find_areas(context, plan);
    gel_solve_gas(context, plan->particles, plan->areas, plan->shape->skin_count, &gas);
}

static void solve_anchors(const geli_plan *plan, const geli_anchor_group *group, float progress)
{
    if (!group->moves) {
        gel_solve_anchors(plan->particles, group->anchors, group->count, plan->motion.dt);
        return;
    }
    gel_vec3 origin = vec_mix(group->from, group->to, progress);
    for (uint32_t i = 0; i < group->count; i++) {
        gel_anchor anchor = group->anchors[i];
        anchor.target = vec_add(origin, anchor.target);
        gel_solve_anchors(plan->particles, &anchor, 1, plan->motion.dt);
    }
}

/* After the particles have started their substep. */
static void move_pins(const geli_plan *plan, uint32_t substep)
{
    const geli_pin_plan *pins = &plan->pins;
    gel_transform poses[GEL_MAX_PIN_SETS];
    for (uint32_t set = 0; set < GEL_MAX_PIN_SETS; set++)
        if (pins->moving >> set & 1)
            poses[set] = kinematic_after(&pins->motions[set], substep + 1, plan->substeps);
    for (uint32_t i = 0; i < pins->fixed_count + pins->anchor_count; i++) {
        gel_vec3 *target =
            i < pins->fixed_count ? &pins->fixed[i].target : &pins->anchors[i - pins->fixed_count].target;
        if (pins->moving >> pins->owners[i] & 1)
            *target = transform_point(&poses[pins->owners[i]], pins->homes[i]);
    }
    gel_move_pins(plan->particles, pins->fixed, pins->fixed_count);
}

static gel_tuning edge_tuning(const geli_plan *plan, float progress)
{
    return (gel_tuning){plan->motion.dt, plan->size * ramp_at(plan->edge_scale, progress), plan->edge_compliance,
                        plan->shape->needs_symmetry};
}

/* The motion with bending's accelerations added. */
static gel_motion bent_motion(const gel_context *context, const geli_plan *plan, uint32_t substep, float length)
{
    const geli_bending_plan *own = &plan->bending;
    gel_motion motion = plan->motion;
    if (own->rigidity == 0)
        return motion;
    if (substep % own->interval == 0) {
        size_t bytes = plan->shape->skin_count * sizeof *own->accelerations;
        if (motion.accelerations)
            memcpy(own->accelerations, motion.accelerations, bytes);
        else
            memset(own->accelerations, 0, bytes);
        gel_bending bending = {own->rigidity, own->mass, length, motion.dt, own->interval};
        gel_find_bending(context, own->plate, own->wide, plan->particles, &bending, own->scratch, own->accelerations);
    }
    motion.accelerations = own->accelerations;
    return motion;
}

/* Integrates too, unless `motion` is NULL, as it is with lines. */
static void solve_edges(const gel_context *context, const geli_plan *plan, gel_particle *particles,
                        const gel_motion *motion, const gel_tuning *tuning)
{
    const geli_lines_plan *lines = &plan->lines;
    if (lines->gain > 0)
        gel_solve_lines(context, lines->cache, particles, tuning, lines->gain, lines->workspace);
    else if (plan->shape->plate && !plan->has_gas)
        gel_integrate_threads(context, plan->edges, particles, motion, tuning, plan->buckling);
    else if (plan->trusses)
        gel_integrate_trusses(context, plan->trusses, plan->edges, particles, motion, tuning);
    else if (motion)
        gel_integrate_edges(context, plan->edges, particles, motion, tuning);
    else
        gel_solve_edges(context, plan->edges, particles, tuning);
}

static void advance_shell(const gel_context *context, const geli_plan *plan, uint32_t substep, geli_stage_timer *timer)
{
    const geli_shape *shape = plan->shape;
    gel_particle *particles = plan->particles;
    float progress = progress_after(plan, substep);
    gel_tuning tuning = edge_tuning(plan, progress);
    gel_motion motion = bent_motion(context, plan, substep, tuning.length);
    gel_vec3 spin = vec_all(0);
    bool integrates_first = plan->conserve_spin || plan->pins.moving || plan->follow.targets ||
                            plan->lines.gain > 0; /* else with the edges, in one pass */
    if (integrates_first)
        gel_integrate(context, particles, shape->slot_count, &motion);
    if (plan->conserve_spin)
        spin = gel_find_rigid_motion(particles, shape->slot_count).spin;
    if (plan->pins.moving)
        move_pins(plan, substep);
    if (plan->follow.targets)
        particles = geli_enter_targets(plan, progress);
    solve_edges(context, plan, particles, integrates_first ? NULL : &motion, &tuning);
    gel_solve_stitches(particles, shape->stitches, shape->stitch_count, tuning.length);
    if (plan->follow.targets)
        geli_leave_targets(plan, substep);
    geli_timer_lap(timer, GEL_STAGE_EDGES);
    if (plan->has_gas)
        solve_gas(context, plan, progress);
    else if (plan->pressure.to > 0)
        apply_pressure(context, plan, progress);
    geli_timer_lap(timer, GEL_STAGE_VOLUME);
    if (plan->conserve_spin)
        gel_restore_spin(plan->particles, shape->slot_count, spin);
}

static void accelerate_skin(const geli_plan *plan)
{
    for (uint32_t i = 0; i < plan->shape->skin_count; i++)
        if (plan->particles[i].inverse_mass > 0)
            quad_nudge(&plan->particles[i],
                       quad_from(plan->motion.accelerations[i]) * (plan->motion.dt * plan->motion.dt));
}

static void advance_solid(const gel_context *context, const geli_plan *plan, uint32_t substep, geli_stage_timer *timer)
{
    const geli_core *core = &plan->shape->core;
    gel_particle *nodes = geli_plan_nodes(plan);
    bool has_membrane = plan->membrane.has_edges || plan->has_gas;
    if (has_membrane) {
        gel_tuning tuning = edge_tuning(plan, progress_after(plan, substep));
        geli_find_membrane_forces(context, plan, &tuning, gas_volume_at(plan, progress_after(plan, substep)),
                                  substep == 0);
        geli_timer_lap(timer, GEL_STAGE_VOLUME);
    }
    gel_motion motion = plan->motion;
    motion.accelerations = plan->node_accelerations;
    gel_integrate(context, nodes, core->lattice.node_count, &motion);
    if (has_membrane)
        geli_apply_membrane_forces(plan);
    geli_timer_lap(timer, GEL_STAGE_EDGES);

    if (plan->rest_goals)
        advance_rest_shapes(plan, substep);
    gel_spline_solid solid = plan->solid;
    solid.damp_ripples = substep > 0; /* the workspace is not state, so nothing may come from the frame before */
    gel_particle *strained =
        plan->follow.targets ? geli_enter_targets(plan, (float)substep / (float)plan->substeps) : plan->particles;
    gel_apply_elasticity(context, plan->splines, strained + plan->shape->skin_count, &solid, plan->workspace);
    if (plan->follow.targets)
        geli_leave_targets(plan, substep);
    gel_follow_lattice(context, &core->skin, nodes, plan->particles, plan->goals);
    if (plan->pins.moving)
        move_pins(plan, substep);
    if (plan->motion.accelerations)
        accelerate_skin(plan);
    geli_timer_lap(timer, GEL_STAGE_CORE);
}

void geli_solve_constraints(const gel_context *context, const geli_plan *plan, uint32_t substep,
                            geli_stage_timer *timer)
{
    geli_timer_start(timer);
    if (geli_has_core(plan->shape))
        advance_solid(context, plan, substep, timer);
    else
        advance_shell(context, plan, substep, timer);
    for (uint32_t i = 0; i < plan->anchor_group_count; i++)
        solve_anchors(plan, &plan->anchor_groups[i], progress_after(plan, substep));
}

static uint32_t collide_plane(const gel_context *context, const geli_plan *plan, const geli_moving_plane *moving,
                              uint32_t substep)
{
    uint32_t count = plan->shape->skin_count;
    geli_kinematic motion = kinematic_during(&moving->motion, substep, plan->substeps);
    gel_plane plane = {moving->normal, vec_dot(moving->normal, motion.to.position), moving->friction, moving->recovery};
    geli_momentum before = geli_sum_momentum(plan->particles, plan->plane_sums ? count : 0, plane.normal);
    uint32_t touching = gel_collide_moving_plane(context, plan->particles, count, &plane,
                                                 vec_sub(motion.to.position, motion.from.position));
    if (plan->plane_sums && touching)
        geli_add_load(plan->plane_sums, &before, plan->particles, count, plane.normal);
    return touching;
}

geli_plane_touch geli_collide_planes(const gel_context *context, const geli_plan *plan, uint32_t substep,
                                     geli_stage_timer *timer)
{
    geli_plane_touch touching = {0};
    geli_timer_start(timer);
    for (uint32_t i = 0; i < plan->plane_count; i++) {
        uint32_t count = collide_plane(context, plan, &plan->planes[i], substep);
        touching = (geli_plane_touch){touching.particles + count, touching.planes | (uint32_t)(count > 0) << i};
    }
    if (geli_has_core(plan->shape))
        gel_push_lattice(&plan->shape->core.skin, plan->particles, plan->goals, plan->skin_masses,
                         geli_plan_nodes(plan));
    geli_timer_lap(timer, GEL_STAGE_CONTACTS);
    return touching;
}
