/* Puts islands of touching bodies to sleep, and wakes them. */
#include <gelatin/physics.h>

#include "base/union_find.h"

void gel_update_sleep(gel_sleeper *bodies, uint32_t count, const uint32_t *touching, uint32_t pair_count,
                      uint32_t frames_to_sleep, uint32_t *scratch)
{
    sets_start(scratch, count);
    for (uint32_t i = 0; i < count; i++)
        if (bodies[i].island != GEL_NONE)
            sets_join(scratch, i, bodies[i].island);
    for (const uint32_t *pair = touching; pair_count > 0; pair_count--, pair += 2)
        if (pair[0] != GEL_NONE && pair[1] != GEL_NONE)
            sets_join(scratch, pair[0], pair[1]);

    /* Each root records whether its island sleeps. It comes before the other members, so it is set first. */
    for (uint32_t i = 0; i < count; i++) {
        bodies[i].island = i;
        if (bodies[i].calm_frames < frames_to_sleep)
            bodies[sets_root(scratch, i)].island = GEL_NONE;
    }
    for (uint32_t i = 0; i < count; i++)
        bodies[i].island = bodies[sets_root(scratch, i)].island;
}
