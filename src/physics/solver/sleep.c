#include <gelatin/physics.h>

#include "base/union_find.h"

void gel_update_sleep(gel_sleeper *bodies, uint32_t count, const uint32_t *touching, uint32_t pair_count,
                      uint32_t patience, uint32_t *scratch)
{
    sets_start(scratch, count);
    for (uint32_t i = 0; i < count; i++)
        if (bodies[i].island != GEL_NONE)
            sets_join(scratch, i, bodies[i].island);
    for (const uint32_t *pair = touching; pair_count > 0; pair_count--, pair += 2)
        if (pair[0] != GEL_NONE && pair[1] != GEL_NONE)
            sets_join(scratch, pair[0], pair[1]);

    /* Each root holds its island's verdict, and comes before the other members. */
    for (uint32_t i = 0; i < count; i++) {
        bodies[i].island = i;
        if (bodies[i].calm_frames < patience)
            bodies[sets_root(scratch, i)].island = GEL_NONE;
    }
    for (uint32_t i = 0; i < count; i++)
        bodies[i].island = bodies[sets_root(scratch, i)].island;
}
