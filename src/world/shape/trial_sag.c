/* How far a solid sags when it is set on a floor. */
#include <string.h>

#include "world/shape/trial_floor.h"

/* The shape error that it may settle at. */
#define MAX_SAG 0.03f

enum {
    LOOKS = 12, /* in a trial */
    MAX_TRIALS = 6
};

/* A trial that is far past the limit ends early. */
static float find_sag(const geli_trial *trial, const geli_floor_trial *floor, float stiffness)
{
    gel_spline_solid solid = geli_trial_solid(&trial->shape->core, stiffness);
    memcpy(trial->particles, trial->start, trial->shape->slot_count * sizeof(gel_particle));
    float worst = 0, dt = 1;
    for (uint32_t look = 0; look < LOOKS && worst < 6 * MAX_SAG; look++) {
        geli_run_on_floor(floor, solid, TRIAL_TIME / (float)LOOKS, 0, &dt);
        worst = max_f(worst, geli_shape_error(floor));
    }
    return worst / 2;
}

/* Sag goes inversely with stiffness, except near collapse, where it falls faster. So once the answer is bracketed, the
 * next guess is held well inside the bracket. */
float geli_stiffness_against_sag(const geli_trial *trial, float least, float most)
{
    const geli_floor_trial *floor = geli_floor_trial_create(trial);
    if (!floor)
        return 0;
    float stiffness = least, too_soft = 0, enough = 0;
    for (uint32_t i = 0; i < MAX_TRIALS; i++) {
        float excess = find_sag(trial, floor, stiffness) / MAX_SAG, next = clamp(stiffness * excess, least, most);
        if (next > 0.85f * stiffness && next < 1.15f * stiffness)
            return next;
        *(excess > 1 ? &too_soft : &enough) = stiffness;
        if (too_soft > 0 && enough > 0) {
            if (enough < 1.4f * too_soft)
                return enough;
            float middle = sqrtf(too_soft * enough);
            next = clamp(next, sqrtf(too_soft * middle), sqrtf(enough * middle));
        }
        stiffness = next;
    }
    return enough > 0 ? enough : stiffness;
}
