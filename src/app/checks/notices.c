#include "app/checks/notices.h"

#include <inttypes.h>
#include <stdlib.h>

#include "app/checks/cost.h"
#include "render/scene/shading_params.h"

/* Beside the library's gel_notice bits. */
enum {
    NOTICE_NO_UVS = 1 << 16,
    NOTICE_CANNOT_TEAR = 1 << 17,
    NOTICE_NO_PINS = 1 << 18,
    NOTICE_NO_PRESSURE = 1 << 19,
    NOTICE_NO_STRESS = 1 << 20,
    NOTICE_OPAQUE = 1 << 21,
    NOTICE_NO_CLIPS = 1 << 22,
    NOTICE_COSTLY = 1 << 23
};

static uint32_t notices_of_light(const view_settings *settings, const gel_body_view *view, const body_extras *extras)
{
    const refraction *refraction = &extras->refraction;
    bool refracts = refraction->index >= 1 || refraction->dispersion > 0 || refraction->lens != LENS_NONE;
    return (settings->coloring == COLORING_POLARISCOPE && !view->cell_count ? NOTICE_NO_STRESS : 0) |
           (refracts && !(body_shading(view->material, extras->finish)->features & FEATURE_JELLY) ? NOTICE_OPAQUE : 0);
}

static uint32_t notices_of(gel_world *world, const body_entry *entry, const view_settings *settings)
{
    const gel_body_view *view = gel_body_look(world, entry->body, 0);
    gel_body_def def = gel_default_body_def();
    gel_body_get_def(world, entry->body, false, &def);
    bool by_region = view->pin_set == GEL_PINS_RIM || view->pin_set == GEL_PINS_BOX;
    uint32_t heeded =
        entry->origin.family ? ~(uint32_t)GEL_NOTICE_COARSE : UINT32_MAX; /* a small piece need not bend */
    return (view->notices & heeded) | notices_of_light(settings, view, &entry->extras) |
           (entry->extras.texture && !view->mesh->corner_uv ? NOTICE_NO_UVS : 0) |
           (entry->extras.clip && !entry->model->mesh->rig ? NOTICE_NO_CLIPS : 0) |
           (def.tear > 0 && !view->can_tear ? NOTICE_CANNOT_TEAR : 0) |
           (def.pressure > 0 && !view->is_shell ? NOTICE_NO_PRESSURE : 0) | (cost_is_high(view) ? NOTICE_COSTLY : 0) |
           (by_region && view->pin_count == 0 ? NOTICE_NO_PINS : 0);
}

static void log_notices(logger *logger, uint32_t unreported, const char *name, int64_t frame)
{
    if (unreported & GEL_NOTICE_COARSE)
        log_message(logger, LOG_HINT, "%s has too few vertices to bend; try --subdivide 3", name);
    if (unreported & GEL_NOTICE_SUBSTEPS_CAPPED)
        log_message(
            logger, LOG_WARNING,
            "%s needs more than %d substeps, so it is softer than asked; set substeps, or lower young, bend or detail",
            name, GEL_MAX_AUTO_SUBSTEPS);
    if (unreported & GEL_NOTICE_RECOVERED)
        log_message(logger, LOG_WARNING, "%s became unstable at frame %" PRId64 " and was put back; try more substeps",
                    name, frame);
    if (unreported & NOTICE_NO_UVS)
        log_message(logger, LOG_WARNING, "%s has no UVs, so the texture cannot be laid on it", name);
    if (unreported & NOTICE_NO_CLIPS)
        log_message(logger, LOG_WARNING, "%s has no animation to play", name);
    if (unreported & NOTICE_CANNOT_TEAR)
        log_message(logger, LOG_HINT, "%s will not tear; only cloth and balloons do", name);
    if (unreported & NOTICE_NO_PRESSURE)
        log_message(logger, LOG_HINT, "%s is solid, so pressure does nothing; try --material cloth or balloon", name);
    if (unreported & NOTICE_NO_STRESS)
        log_message(logger, LOG_HINT, "%s has no inside for the polariscope to show; try --material jelly", name);
    if (unreported & NOTICE_OPAQUE)
        log_message(logger, LOG_HINT, "%s is opaque, so it bends no light; try --finish jelly or glass", name);
    if (unreported & NOTICE_NO_PINS)
        log_message(logger, LOG_WARNING, "the pins hold no vertex of %s; --info gives its open edges and its bounds",
                    name);
}

void notices_free(notices *notices)
{
    free(notices->items);
    *notices = (struct notices){0};
}

static reported_notices *reported_for(notices *notices, const model *model)
{
    for (size_t i = 0; i < notices->count; i++)
        if (notices->items[i].model == model)
            return &notices->items[i];
    notices->items = array_grow(notices->items, notices->count, sizeof *notices->items);
    notices->items[notices->count] = (reported_notices){.model = model};
    return &notices->items[notices->count++];
}

void notices_report(notices *notices, const player *player, logger *logger)
{
    const simulation *simulation = player->simulation;
    bool unlit = player->view.panorama && player->view.quality != QUALITY_TRACED;
    if (unlit && !notices->told_of_panorama)
        log_message(logger, LOG_HINT, "a panorama lights only traced pictures; add --quality traced, or press l");
    notices->told_of_panorama |= unlit;
    for (uint32_t i = 0; i < simulation->bodies.count; i++) {
        const body_entry *entry = &simulation->bodies.entries[i];
        reported_notices *reported = reported_for(notices, entry->model);
        uint32_t unreported = notices_of(simulation->world, entry, &player->view) & ~reported->notices;
        reported->notices |= unreported;
        log_notices(logger, unreported, entry->model->name, player->frame);
        if (unreported & NOTICE_COSTLY)
            cost_hint_body(simulation, entry, logger);
    }
}

void notices_on_command(notices *notices, const command *command)
{
    if (command->id == COMMAND_LOAD || command->id == COMMAND_CLEAR)
        notices_free(notices);
    for (size_t i = 0; command->id != COMMAND_DRAG && i < notices->count; i++)
        notices->items[i].notices &= ~(uint32_t)GEL_NOTICE_RECOVERED;
}

void notices_on_parting(const player *player, const command *done, uint32_t bodies_before, logger *logger)
{
    if (player->simulation->bodies.count != bodies_before)
        return;
    if (done->id == COMMAND_CUT)
        log_message(logger, LOG_HINT,
                    "the cut misses, or would take off only a sliver; `status` gives the body's bounds");
    if (done->id == COMMAND_SPLIT)
        log_message(logger, LOG_HINT, "there are no loose parts to split; `glue off` frees those that only touch");
}
