/* The integration kernel. Part of kernels_all.h. */

/* A particle is written whole, which on the widest path is one store. */
LANE_FN void advance(gel_particle *particle, float retained, quad extra)
{
    quad move = quad_move(particle), place = quad_position(particle) + move;
    move = particle->inverse_mass > 0 ? move * retained + extra : (quad){0};
    const quad halves[2] = {place, move};
    UNROLLED
    for (size_t i = 0; i < 2; i += ROW_WIDTH) {
        row part = row_of(halves + i);
        memcpy((char *)particle + i * sizeof(quad), &part, sizeof part);
    }
}

static void integrate(const void *data, uint32_t first, uint32_t end)
{
    const integrate_job *job = data;
    const gel_motion motion = *job->motion;
    gel_particle *particles = job->particles;
    float retained = 1 / (1 + motion.damping * motion.dt), dt_squared = motion.dt * motion.dt;
    quad gravity_move = quad_from(motion.gravity) * dt_squared;
    if (motion.accelerations) {
        for (size_t i = first; i < end; i++)
            advance(&particles[i], retained, gravity_move + quad_from(motion.accelerations[i]) * dt_squared);
        return;
    }
    UNROLLED
    for (size_t i = first; i < end; i++)
        advance(&particles[i], retained, gravity_move);
}
