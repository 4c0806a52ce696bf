/* The public calls for regions of other stiffness. */
#include "base/alloc.h"
#include "base/error.h"
#include "world/body/regions.h"
#include "world/body_list.h"
#include "world/defs.h"
#include "world/selections.h"

static gel_status check_factor(const geli_body *body, float factor, gel_error *error)
{
    if (!body)
        return geli_no_such_body(error);
    return geli_check_range("a stiffness factor", factor, 1.0f / GEL_MAX_STIFFENING, GEL_MAX_STIFFENING, error);
}

static gel_status add_region(geli_body *body, const gel_pins_def *def, float factor, uint8_t *map, gel_error *error)
{
    geli_state *state = &body->state;
    uint32_t region = state->region_count++;
    state->regions[region].factor = factor;
    gel_status status = geli_read_selection(body, def, &state->regions[region].selection, 1, map, error);
    if (status != GEL_OK)
        return status;
    if (!geli_mark_region(state, region, map) || !geli_grade_body(body))
        return geli_out_of_memory(error);
    if (!geli_region_has_material(body, region))
        return geli_fail(error, GEL_ERROR_ARGUMENT, "that region selects nothing");
    return GEL_OK;
}

gel_status gel_body_stiffen(gel_world *world, gel_body handle, const gel_pins_def *def, float factor, uint32_t *added,
                            gel_error *error)
{
    geli_body *body = geli_find_body(world, handle);
    gel_status status = check_factor(body, factor, error);
    if (status != GEL_OK)
        return status;
    uint32_t region = body->state.region_count;
    if (region == GEL_MAX_REGIONS)
        return geli_fail(error, GEL_ERROR_LIMIT, "a body holds at most %d regions", GEL_MAX_REGIONS);
    uint8_t *map = geli_allocate_zeroed(&world->context, body->state.shape->mesh->particle_count, sizeof *map);
    status = map ? add_region(body, def, factor, map, error) : geli_out_of_memory(error);
    geli_free(&world->context, map);
    if (status != GEL_OK) {
        geli_drop_regions(body, region);
        geli_grade_body(body); /* the regions that are left have their memory */
        return status;
    }
    geli_body_retune(body);
    if (added)
        *added = region;
    return GEL_OK;
}

gel_status gel_body_set_region(gel_world *world, gel_body handle, uint32_t region, float factor, gel_error *error)
{
    geli_body *body = geli_find_body(world, handle);
    gel_status status = check_factor(body, factor, error);
    if (status != GEL_OK)
        return status;
    if (region >= body->state.region_count)
        return geli_fail(error, GEL_ERROR_ARGUMENT, "the body has no such region");
    body->state.regions[region].factor = factor;
    if (!geli_grade_body(body))
        return geli_out_of_memory(error);
    geli_body_retune(body);
    return GEL_OK;
}

gel_status gel_body_clear_regions(gel_world *world, gel_body handle, gel_error *error)
{
    geli_body *body = geli_find_body(world, handle);
    if (!body)
        return geli_no_such_body(error);
    geli_drop_regions(body, 0);
    geli_body_retune(body);
    return GEL_OK;
}
