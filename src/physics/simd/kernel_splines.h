/* The kernels for the elastic forces and energy of spline cells. Part of kernels_all.h.
 *
 * A cell's energy has four parts: the stable neo-Hookean energy of its mean deformation gradient F; hardening, once it
 * is crushed; the linear elastic energy of the gradient of Green's strain, weighted by the material's covariance, which
 * is what bends and twists; and a little on each ripple. None changes under a rotation, so the forces have no torque.
 */

/* At the corner of a full cell, the volume ratio can be three standard deviations from its mean. */
#define UNEVENNESS 9.0f

/* The Kelvin-Voigt time of the strain's gradient, in the longest stable substeps. */
#define GRADIENT_DAMPING 4.0f

typedef struct spline_strain {
    lane3 gradient[3], cofactors[3]; /* F and cof F */
    lane3 curves[6];                 /* the second derivatives, as a symmetric matrix */
    cell_strain rest;
    lane volume;       /* det F */
    lane3 lopsided;    /* the gradient of the volume ratio, times the material's covariance */
    lane unevenness;   /* UNEVENNESS times that ratio's variance */
    lane crush;        /* how far the ratio, less its unevenness, is under the hardening volume */
    lane stretches[6]; /* FᵀF */
    lane bends[3][6];  /* the derivative of FᵀF along each axis */
} spline_strain;

typedef struct spline_moduli {
    lane shear, lame;
    lane bending_shear, bending_lame;
    lane hardening; /* the slope of the pressure that it adds, against the volume */
} spline_moduli;

LANE_FN bool lane_any_nonzero(lane a)
{
    uint32_t bits[LANES], any = 0;
    memcpy(bits, &a, sizeof bits);
    for (uint32_t k = 0; k < LANES; k++)
        any |= bits[k];
    return any != 0;
}

LANE_FN lane lane3_component(lane3 a, uint32_t i)
{
    return i == 0 ? a.x : i == 1 ? a.y : a.z;
}

/* The row and column of each of the six numbers of a symmetric matrix. */
static const uint32_t pair_row[6] = {0, 1, 2, 0, 0, 1}, pair_column[6] = {0, 1, 2, 1, 2, 2};

/* One side of a cell can turn inside out while its mean volume is sound, so an uneven cell hardens sooner. */
LANE_FN void find_crush(const spline_job *job, spline_lanes cells, spline_strain *strain)
{
    lane slope[3], lopsided[3];
    UNROLLED
    for (uint32_t axis = 0; axis < 3; axis++)
        slope[axis] = (lane3_dot(strain->cofactors[0], strain->curves[symmetric_index(0, axis)]) +
                       lane3_dot(strain->cofactors[1], strain->curves[symmetric_index(1, axis)]) +
                       lane3_dot(strain->cofactors[2], strain->curves[symmetric_index(2, axis)])) *
                      strain->rest.shrink;
    UNROLLED
    for (uint32_t axis = 0; axis < 3; axis++)
        lopsided[axis] = slope[0] * covariance_of(cells, axis, 0) + slope[1] * covariance_of(cells, axis, 1) +
                         slope[2] * covariance_of(cells, axis, 2);
    strain->lopsided = (lane3){lopsided[0], lopsided[1], lopsided[2]};
    strain->unevenness = lane3_dot(strain->lopsided, (lane3){slope[0], slope[1], slope[2]}) * UNEVENNESS;
    strain->crush =
        lane_max(job->hardening_volume - strain->volume * strain->rest.shrink + strain->unevenness, lane_all(0));
}

LANE_FN void find_spline_strain(const spline_job *job, spline_lanes cells, uint32_t first, uint32_t remaining,
                                const lane3 modes[27], spline_strain *strain)
{
    const lane3 *f = strain->gradient;
    UNROLLED
    for (uint32_t i = 0; i < 3; i++)
        strain->gradient[i] = lane3_scale(modes[mode_stride[i]], lane_all(job->per_length));
    lane3 turned[6]; /* Fᵀ times each second derivative */
    UNROLLED
    for (uint32_t at = 0; at < 6; at++) {
        uint32_t i = pair_row[at], j = pair_column[at];
        lane3 curve = lane3_scale(modes[mode_stride[i] + mode_stride[j]], lane_all(job->per_length));
        strain->curves[at] = curve;
        strain->stretches[at] = lane3_dot(f[i], f[j]);
        turned[at] = (lane3){lane3_dot(f[0], curve), lane3_dot(f[1], curve), lane3_dot(f[2], curve)};
    }
    UNROLLED
    for (uint32_t at = 0; at < 6; at++) {
        uint32_t i = pair_row[at], j = pair_column[at];
        UNROLLED
        for (uint32_t axis = 0; axis < 3; axis++)
            strain->bends[axis][at] = lane3_component(turned[symmetric_index(j, axis)], i) +
                                      lane3_component(turned[symmetric_index(i, axis)], j);
    }
    find_cofactors(f, strain->cofactors);
    strain->volume = lane3_dot(f[0], strain->cofactors[0]);
    uint32_t rests[LANES];
    consecutive_offsets(rests, remaining, sizeof(gel_cell_rest));
    strain->rest = strain_of(f, job->rests ? job->rests + first : NULL, rests);
    find_crush(job, cells, strain);
}

/* A cell that has grown measures its bends in a longer unit. Nearly incompressible material would lock if the volume
 * were held throughout each cell, so the bends see less of λ. */
LANE_FN spline_moduli moduli_of(const spline_strain *strain, lane shear, lane lame)
{
    lane per_growth = 1.0f / strain->rest.stiffening;
    return (spline_moduli){shear, lame, shear * per_growth, lane_min(lame, shear * MAX_BENDING_LAME) * per_growth,
                           lame * strain->crush * HARDENING};
}

LANE_FN spline_moduli wanted_moduli(const spline_job *job, spline_lanes cells, const spline_strain *strain)
{
    lane stiffening = lane_load(cells.block->stiffening + cells.k);
    return moduli_of(strain, stiffening * job->shear, stiffening * job->lame);
}

/* The cell's stiffness grows with this square of its stretch. A light corner node can be flung far while F stays near
 * a rotation, so the second derivatives count too, over the 1/12 variance of a full cell. */
LANE_FN lane squared_stretch(const spline_strain *strain)
{
    lane curved = lane_all(0);
    UNROLLED
    for (uint32_t i = 0; i < 6; i++)
        curved += lane3_dot(strain->curves[i], strain->curves[i]);
    lane mean = (strain->stretches[0] + strain->stretches[1] + strain->stretches[2]) * (1.0f / 3);
    return lane_max(lane_max(mean, strain->rest.stiffening), curved * (1.0f / 12));
}

/* Softens a cell that would be too stiff for the substep, because it is crushed or the substep is too long. λ gives
 * way first, which lets the volume change but keeps Young's modulus nearly as it is. `demand` gets the bound on (ω dt)²
 * before softening. */
LANE_FN spline_moduli stable_moduli(const spline_job *job, spline_lanes cells, const spline_strain *strain,
                                    lane *demand)
{
    lane zero = lane_all(0), volume_mobility = zero, mobility = zero;
    UNROLLED
    for (uint32_t axis = 0; axis < 3; axis++) {
        lane along = lane_load(cells.block->mobility[axis] + cells.k);
        volume_mobility += along * lane3_dot(strain->cofactors[axis], strain->cofactors[axis]);
        mobility += along;
    }
    lane stretch = squared_stretch(strain);
    lane volume_error = strain->volume * strain->rest.shrink - 1.0f;
    volume_mobility = volume_mobility * strain->rest.shrink +
                      mobility * lane_max(volume_error, -volume_error) * (stretch + 1.0f) * (1.0f / 3) + TINY;
    lane shear_mobility = stretch * SHEAR_MOBILITY + lane_max(volume_mobility - mobility, zero);
    spline_moduli wanted = wanted_moduli(job, cells, strain);
    lane shear = lane_min(wanted.shear, job->max_stiffness / shear_mobility);
    lane left = lane_max(job->max_stiffness - shear * shear_mobility, zero);
    lane bending_mobility = stretch * BENDING_MOBILITY;
    lane crush_mobility = volume_mobility * (1.0f + strain->unevenness * 4.0f) +
                          bending_mobility * (strain->unevenness * 8.0f + strain->crush) * UNEVENNESS;

    /* The fastest wave of the volume is longer than that of the bends, so λ's two bounds do not add. */
    lane lame_mobility = lane_max(volume_mobility, bending_mobility);
    *demand = wanted.shear * shear_mobility + wanted.lame * lame_mobility + wanted.hardening * crush_mobility;
    lane max_bulk = left / lame_mobility;
    spline_moduli moduli = moduli_of(strain, shear, lane_min(wanted.lame, max_bulk));
    moduli.hardening = lane_min(wanted.hardening, (max_bulk - moduli.lame) * lame_mobility / crush_mobility);
    return moduli;
}

/* The derivative of the bending energy by each of `bends`, times 2. */
LANE_FN void find_moments(spline_lanes cells, const spline_moduli *moduli, lane bends[3][6], lane moments[3][6])
{
    lane stresses[3][6];
    UNROLLED
    for (uint32_t axis = 0; axis < 3; axis++) {
        lane pressure = (bends[axis][0] + bends[axis][1] + bends[axis][2]) * (moduli->bending_lame * 0.5f);
        UNROLLED
        for (uint32_t i = 0; i < 6; i++)
            stresses[axis][i] =
                i < 3 ? bends[axis][i] * moduli->bending_shear + pressure : bends[axis][i] * moduli->bending_shear;
    }
    UNROLLED
    for (uint32_t axis = 0; axis < 3; axis++) {
        UNROLLED
        for (uint32_t i = 0; i < 6; i++)
            moments[axis][i] = stresses[0][i] * covariance_of(cells, axis, 0) +
                               stresses[1][i] * covariance_of(cells, axis, 1) +
                               stresses[2][i] * covariance_of(cells, axis, 2);
    }
}

/* Each ripple's stiffness goes by the inertia of the nodes that it moves, so all ring at about one frequency. Modes of
 * a lower order get 0. */
LANE_FN void find_ripple_stiffnesses(spline_lanes cells, lane stiffness, lane stiffnesses[27])
{
    lane inertia[3][3], zero = lane_all(0);
    UNROLLED
    for (uint32_t axis = 0; axis < 3; axis++) {
        inertia[axis][0] = lane_all(1);
        inertia[axis][1] = lane_all(0.25f);
        inertia[axis][2] = lane_load(cells.block->curve_inertia[axis] + cells.k);
    }
    stiffness *= lane_load(cells.block->ripple + cells.k);
    UNROLLED
    for (uint32_t z = 0; z < 3; z++) {
        UNROLLED
        for (uint32_t y = 0; y < 3; y++) {
            lane row = stiffness * inertia[2][z] * inertia[1][y];
            UNROLLED
            for (uint32_t x = 0; x < 3; x++)
                stiffnesses[x + 3 * y + 9 * z] = is_ripple(x + 3 * y + 9 * z) ? row * inertia[0][x] : zero;
        }
    }
}

/* The change in a number since the last substep, or 0 if that is not known. */
LANE_FN lane change_in(const spline_job *job, float *history, lane value)
{
    lane change = job->damping > 0 ? value - lane_load(history) : lane_all(0);
    lane_store(history, value);
    return change;
}

/* The damping of the strain's gradient, in substeps. It goes as the fourth power of the wave number, so it smooths
 * lumps a few cells wide and leaves a wobble alone. It gets what is left of the stable limit. */
LANE_FN lane gradient_damping(const spline_job *job, lane demand)
{
    lane spare = job->max_stiffness / (demand + TINY); /* the square of how many times longer the substep could be */
    lane stable = lane_max(spare - 1.0f, lane_all(0)) * (0.5f + job->damping);
    return lane_min(stable, lane_sqrt(spare) * GRADIENT_DAMPING) + job->damping;
}

/* The stress is μ F metric + ((λ + μ)(det F - 1) - μ) cof F, and the viscous stress is F times a symmetric matrix. */
LANE_FN void add_stress(const spline_job *job, const spline_strain *strain, const spline_moduli *moduli,
                        lane crush_pressure, spline_history *history, uint32_t k, lane3 forces[27])
{
    lane viscous[6];
    UNROLLED
    for (uint32_t i = 0; i < 6; i++)
        viscous[i] =
            change_in(job, history->stretches[i] + k, strain->stretches[i]) * job->damping * moduli->bending_shear;
    lane pressure =
        (moduli->lame + moduli->shear) * (strain->volume * strain->rest.shrink - 1.0f) - moduli->shear -
        crush_pressure +
        change_in(job, history->volume + k, strain->volume) * job->damping * strain->rest.shrink * moduli->lame;
    UNROLLED
    for (uint32_t i = 0; i < 3; i++) {
        lane3 column = {viscous[symmetric_index(0, i)], viscous[symmetric_index(1, i)], viscous[symmetric_index(2, i)]};
        forces[mode_stride[i]] = lane3_add_scaled(
            lane3_add_scaled(lane3_combine(strain->gradient, column), strain->rest.stretch[i], moduli->shear),
            strain->cofactors[i], pressure);
    }
}

LANE_FN lane3 moment_column(const lane moment[6], uint32_t j)
{
    return (lane3){moment[symmetric_index(0, j)], moment[symmetric_index(1, j)], moment[symmetric_index(2, j)]};
}

LANE_FN void add_bending(const spline_strain *strain, lane moments[3][6], lane3 forces[27])
{
    UNROLLED
    for (uint32_t at = 0; at < 6; at++) {
        uint32_t p = pair_row[at], q = pair_column[at];
        lane3 moment = moment_column(moments[p], q), curve = strain->curves[at];
        if (p != q)
            moment = lane3_add(moment, moment_column(moments[q], p));
        forces[mode_stride[p] + mode_stride[q]] = lane3_combine(strain->gradient, moment);
        UNROLLED
        for (uint32_t i = 0; i < 3; i++)
            forces[mode_stride[i]] = lane3_add_scaled(forces[mode_stride[i]], curve, lane3_component(moment, i));
    }
}

/* The hardening's pressure times the derivative of the unevenness. */
LANE_FN void add_evening(const spline_strain *strain, lane crush_pressure, lane3 forces[27])
{
    lane3 weights = lane3_scale(strain->lopsided, crush_pressure * (2 * UNEVENNESS)), along[3];
    UNROLLED
    for (uint32_t i = 0; i < 3; i++) {
        const lane3 curves[3] = {strain->curves[symmetric_index(i, 0)], strain->curves[symmetric_index(i, 1)],
                                 strain->curves[symmetric_index(i, 2)]};
        along[i] = lane3_combine(curves, weights);
    }
    UNROLLED
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t j = (i + 1) % 3, k = (i + 2) % 3;
        forces[mode_stride[i]] =
            lane3_add(forces[mode_stride[i]], lane3_add(lane3_cross(along[j], strain->gradient[k]),
                                                        lane3_cross(strain->gradient[j], along[k])));
        UNROLLED
        for (uint32_t axis = 0; axis < 3; axis++) {
            lane3 *force = &forces[mode_stride[i] + mode_stride[axis]];
            *force = lane3_add_scaled(*force, strain->cofactors[i], lane3_component(weights, axis));
        }
    }
}

/* The forces on the modes of a vector of cells. Those that only pad the last block get none. */
LANE_FN void find_mode_forces(const spline_job *job, uint32_t first, uint32_t end, lane3 modes[27])
{
    spline_lanes cells = {job->blocks + first / BLOCK, first % BLOCK};
    spline_history *history = job->histories + first / BLOCK;
    spline_strain strain;
    find_spline_modes(job->nodes, cells, false, modes);
    find_spline_strain(job, cells, first, end - first, modes, &strain);

    lane fill = lane_load(cells.block->fill + cells.k) * active_lanes(end - first), moments[3][6], demand;
    spline_moduli moduli = stable_moduli(job, cells, &strain, &demand);
    lane_store(history->demand + cells.k, demand);
    lane damping = gradient_damping(job, demand);
    moduli = (spline_moduli){moduli.shear * fill, moduli.lame * fill, moduli.bending_shear * fill,
                             moduli.bending_lame * fill, moduli.hardening * fill};
    UNROLLED
    for (uint32_t axis = 0; axis < 3; axis++) {
        UNROLLED
        for (uint32_t i = 0; i < 6; i++)
            strain.bends[axis][i] += change_in(job, history->bends[axis][i] + cells.k, strain.bends[axis][i]) * damping;
    }
    find_moments(cells, &moduli, strain.bends, moments);

    lane crushing = change_in(job, history->crush + cells.k, strain.crush) * damping;
    lane crush_pressure = moduli.hardening * (strain.crush * 0.5f + crushing);
    add_stress(job, &strain, &moduli, crush_pressure, history, cells.k, modes);
    add_bending(&strain, moments, modes);
    if (lane_any_nonzero(crush_pressure)) /* the other lanes add zeros, so the width changes no bits */
        add_evening(&strain, crush_pressure, modes);
    lane stiffnesses[27];
    find_ripple_stiffnesses(cells, moduli.shear * job->per_length, stiffnesses);
    modes[0] = (lane3){lane_all(0), lane_all(0), lane_all(0)};
    distribute_planes(cells, stiffnesses, modes);
}

static void add_spline_forces(const void *data, uint32_t first, uint32_t end)
{
    const spline_job job = *(const spline_job *)data;
    for (; first < end; first += BLOCK) {
        lane3 modes[PARTS][27];
        uint32_t parts = 1 + (end - first < BLOCK ? end - first - 1 : BLOCK - 1) / LANES;
        for (uint32_t part = 0; part < parts; part++)
            find_mode_forces(&job, first + part * LANES, end, modes[part]);
        scatter_forces(job.sums, job.blocks + first / BLOCK, parts, modes);
    }
}

/* In Pa of the whole cell. */
LANE_FN lane spline_energy_density(const spline_job *job, spline_lanes cells, const lane3 modes[27],
                                   spline_strain *strain)
{
    spline_moduli moduli = wanted_moduli(job, cells, strain);
    lane shrink = strain->rest.shrink, volume_error = strain->volume * shrink - 1.0f, moments[3][6];
    lane stretch = matrix_dot(strain->gradient, strain->rest.stretch) * shrink - 3.0f;
    lane twice =
        (moduli.shear * (stretch - volume_error * 2.0f) + (moduli.lame + moduli.shear) * volume_error * volume_error +
         moduli.hardening * strain->crush * strain->crush * (1.0f / 3)) /
        shrink;
    find_moments(cells, &moduli, strain->bends, moments);
    for (uint32_t axis = 0; axis < 3; axis++)
        for (uint32_t i = 0; i < 6; i++)
            twice += moments[axis][i] * strain->bends[axis][i] * (i < 3 ? 0.5f : 1.0f);
    lane stiffnesses[27];
    find_ripple_stiffnesses(cells, moduli.shear * (job->per_length * job->per_length), stiffnesses);
    for (uint32_t mode = 0; mode < 27; mode++)
        twice += lane3_dot(modes[mode], modes[mode]) * stiffnesses[mode];
    return twice * lane_load(cells.block->fill + cells.k) * 0.5f;
}

static void add_spline_energy(const void *data, uint32_t first, uint32_t end)
{
    const spline_job job = *(const spline_job *)data;
    for (; first < end; first += LANES) {
        spline_lanes cells = {job.blocks + first / BLOCK, first % BLOCK};
        lane3 modes[27];
        spline_strain strain;
        find_spline_modes(job.nodes, cells, true, modes);
        find_spline_strain(&job, cells, first, end - first, modes, &strain);
        float energies[LANES];
        gel_vec3 columns[3][LANES];
        lane_store(energies, spline_energy_density(&job, cells, modes, &strain));
        for (uint32_t axis = 0; axis < 3; axis++)
            store_vectors(columns[axis], strain.gradient[axis], LANES);
        for (uint32_t i = 0; i < LANES && first + i < end; i++) {
            *job.energy += energies[i];
            if (job.gradients)
                job.gradients[first + i] = (gel_matrix){columns[0][i], columns[1][i], columns[2][i]};
        }
    }
}
