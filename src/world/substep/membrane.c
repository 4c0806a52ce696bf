/* Every force is taken at the same positions, as the core's are. Constraints solved one after another would each see
 * the surface somewhere else, and their torques would not cancel: an inflated body would start to spin. */
#include "world/substep/membrane.h"

/* Edges are solved on probes this many times too heavy, which hardly move, and their moves are then scaled back. */
#define PROBE_WEIGHT 0x1p30f

/* The gas corrects this fraction of its volume's error in a substep, which is as stiff as is stable beside the rest,
 * and is damped by this many substeps of the volume's change. */
#define GAS_GAIN 0.6f
#define GAS_DAMPING 0.5f

static void place_probes(const gel_context *context, const geli_plan *plan)
{
    const geli_shape *shape = plan->shape;
    gel_particle *probes = plan->membrane.probes;
    for (uint32_t i = 0; i < shape->skin_count; i++)
        probes[i] = (gel_particle){.position = plan->particles[i].position,
                                   .inverse_mass = 1 / (plan->skin_masses[i] * PROBE_WEIGHT)};
    gel_follow_lattice(context, &shape->core.skin, geli_plan_nodes(plan), probes, plan->goals);
    for (uint32_t i = 0; i < shape->skin_count; i++) {
        probes[i].position = gel_particle_place(&probes[i]);
        probes[i].move = vec_all(0);
        plan->goals[i] = (gel_vec4){0};
    }
}

/* Each part holds its own gas, or one would swell and the rest collapse. */
static void add_pressure(const gel_context *context, const geli_plan *plan, geli_gas_part *part, float gas_volume,
                         bool first)
{
    const geli_membrane_plan *membrane = &plan->membrane;
    for (uint32_t i = 0; i < part->count; i++) {
        uint32_t slot = part->slots ? part->slots[i] : i;
        membrane->part_probes[i] =
            (gel_particle){.position = membrane->probes[slot].position, .inverse_mass = 1 / plan->skin_masses[slot]};
        membrane->part_areas[i] = plan->areas[slot];
    }
    float volume = gel_enclosed_volume(context, membrane->part_probes, membrane->part_areas, part->count);
    float coming = first ? volume : volume + GAS_DAMPING * (volume - part->last_volume);
    part->last_volume = volume;
    gel_gas gas = plan->gas;
    gas.volume = volume + GAS_GAIN * (gas_volume * part->fraction - coming);
    gel_solve_gas(context, membrane->part_probes, membrane->part_areas, part->count, &gas);
    for (uint32_t i = 0; i < part->count; i++) {
        gel_particle *probe = &membrane->probes[part->slots ? part->slots[i] : i];
        probe->move = vec_add(probe->move, membrane->part_probes[i].move);
    }
}

void geli_find_membrane_forces(const gel_context *context, const geli_plan *plan, const gel_tuning *tuning,
                               float gas_volume, bool first)
{
    const geli_shape *shape = plan->shape;
    gel_particle *probes = plan->membrane.probes;
    place_probes(context, plan);
    if (plan->has_gas) {
        gel_find_areas(context, shape->face_batches, probes, plan->areas);
        gel_cap_holes(shape->skin.rims, shape->skin.rim_count, probes, plan->areas);
    }
    if (plan->membrane.has_edges)
        gel_solve_edges(context, plan->edges, probes, tuning);
    for (uint32_t i = 0; i < shape->skin_count; i++)
        probes[i].move = vec_scale(probes[i].move, PROBE_WEIGHT);
    for (uint32_t i = 0; plan->has_gas && i < plan->membrane.part_count; i++)
        add_pressure(context, plan, &plan->membrane.parts[i], gas_volume, first);
}

void geli_apply_membrane_forces(const geli_plan *plan)
{
    gel_push_lattice(&plan->shape->core.skin, plan->membrane.probes, plan->goals, plan->skin_masses,
                     geli_plan_nodes(plan));
}
