/* A constraint's inverse mass, summed over its particles. If pins have nearly all the weight, the rest would be levered
 * without limit. So none moves more than twice the error. */
#ifndef GELATIN_BASE_MASS_SUM_H
#define GELATIN_BASE_MASS_SUM_H

#include "base/vector.h"

typedef struct mass_sum {
    float sum, max_response;
} mass_sum;

static inline mass_sum mass_sum_with(mass_sum so_far, float weight, float inverse_mass)
{
    return (mass_sum){so_far.sum + weight * weight * inverse_mass,
                      max_f(so_far.max_response, fabsf(weight) * inverse_mass)};
}

static inline float mass_sum_total(mass_sum masses)
{
    return max_f(masses.sum, masses.max_response / 2);
}

#endif
