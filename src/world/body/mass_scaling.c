#include "world/body/mass_scaling.h"

/* A particle is made heavier where it bears over this many times as much as the top of a plain curtain would. */
#define ORDINARY_LOAD 1.5f

/* The particles that are one number of rings from one pin, and nearer to it than to any other. */
typedef struct band {
    uint32_t inner, outer; /* the pin's bands on either side, or GEL_NONE */
    uint32_t depth, width;
    uint32_t borne; /* particles in it and beyond it */
} band;

typedef struct band_search {
    uint32_t *band_of, *queue;
    band *bands;
    uint32_t count, queued;
} band_search;

static void enter(band_search *search, uint32_t slot, uint32_t index)
{
    search->band_of[slot] = index;
    search->bands[index].width++;
    search->queue[search->queued++] = slot;
}

static void find_bands(const geli_shape *shape, const geli_pinning *pinning, band_search *search)
{
    for (uint32_t i = 0; i < shape->skin_count; i++)
        search->band_of[i] = GEL_NONE;
    for (uint32_t i = 0; i < pinning->fixed_count; i++) {
        search->bands[search->count] = (band){GEL_NONE, GEL_NONE, 0, 0, 0};
        enter(search, pinning->fixed[i].particle, search->count++);
    }
    for (uint32_t next = 0; next < search->queued; next++) {
        uint32_t slot = search->queue[next], inner = search->band_of[slot];
        for (uint32_t k = shape->neighbours.start[slot]; k < shape->neighbours.start[slot + 1]; k++) {
            if (search->band_of[shape->neighbours.list[k]] != GEL_NONE)
                continue;
            if (search->bands[inner].outer == GEL_NONE) {
                search->bands[search->count] = (band){inner, GEL_NONE, search->bands[inner].depth + 1, 0, 0};
                search->bands[inner].outer = search->count++;
            }
            enter(search, shape->neighbours.list[k], search->bands[inner].outer);
        }
    }
    for (band *each = search->bands + search->count; each-- > search->bands;)
        each->borne = each->width + (each->outer == GEL_NONE ? 0 : search->bands[each->outer].borne);
}

bool geli_scale_masses(const geli_shape *shape, geli_pinning *pinning)
{
    geli_arena scratch = geli_arena_start(&pinning->arena.context);
    band_search search = {geli_arena_alloc(&scratch, shape->skin_count, sizeof(uint32_t)),
                          geli_arena_alloc(&scratch, shape->skin_count, sizeof(uint32_t)),
                          geli_arena_alloc(&scratch, shape->skin_count, sizeof(band)), 0, 0};
    pinning->mass_factors = scratch.failed ? NULL : geli_arena_alloc(&pinning->arena, shape->skin_count, sizeof(float));
    if (pinning->mass_factors) {
        find_bands(shape, pinning, &search);
        float ordinary = ORDINARY_LOAD * (float)(search.bands[search.count - 1].depth + 1);
        for (uint32_t i = 0; i < shape->skin_count; i++) {
            const band *own = search.band_of[i] == GEL_NONE ? NULL : &search.bands[search.band_of[i]];
            pinning->mass_factors[i] = own ? max_f((float)own->borne / (float)own->width / ordinary, 1) : 1;
        }
    }
    geli_arena_clear(&scratch);
    return pinning->mass_factors != NULL;
}
