#include "control/simulation.h"

#include <stdlib.h>
#include <string.h>

#include "control/pieces.h"
#include "control/settings.h"

struct checkpoint {
    gel_snapshot *world;
    span_list spans;
    size_t body_bytes, collider_bytes;
    unsigned char lists[]; /* the part of each that is in use */
};

simulation *simulation_create(const gel_context *context, bool profile, gel_error *error)
{
    simulation *made = or_exit(calloc(1, sizeof *made));
    gel_world_def def = gel_default_world_def();
    def.profile = profile;
    bodies_init(&made->bodies);
    if (gel_world_create(context, &def, &made->world, error) == GEL_OK &&
        gel_world_save(made->world, &made->empty_world, error) == GEL_OK)
        return made;
    simulation_destroy(made);
    return NULL;
}

void simulation_destroy(simulation *simulation)
{
    if (!simulation)
        return;
    span_list_free(&simulation->spans);
    gel_snapshot_destroy(simulation->empty_world);
    gel_world_destroy(simulation->world);
    free(simulation);
}

checkpoint *simulation_save(const simulation *simulation, gel_error *error)
{
    size_t body_bytes = offsetof(body_list, entries) + simulation->bodies.count * sizeof(body_entry);
    size_t collider_bytes = offsetof(collider_list, looks) + simulation->colliders.count * sizeof(collider_look);
    checkpoint *saved = or_exit(calloc(1, sizeof *saved + body_bytes + collider_bytes));
    saved->body_bytes = body_bytes;
    saved->collider_bytes = collider_bytes;
    memcpy(saved->lists, &simulation->bodies, body_bytes);
    memcpy(saved->lists + body_bytes, &simulation->colliders, collider_bytes);
    span_list_copy(&saved->spans, &simulation->spans);
    if (gel_world_save(simulation->world, &saved->world, error) == GEL_OK)
        return saved;
    checkpoint_destroy(saved);
    return NULL;
}

bool simulation_restore(simulation *simulation, const checkpoint *checkpoint, gel_error *error)
{
    if (gel_world_restore(simulation->world, checkpoint->world, error) != GEL_OK)
        return false;
    memcpy(&simulation->bodies, checkpoint->lists, checkpoint->body_bytes);
    memcpy(&simulation->colliders, checkpoint->lists + checkpoint->body_bytes, checkpoint->collider_bytes);
    span_list_copy(&simulation->spans, &checkpoint->spans);
    return true;
}

size_t checkpoint_size(const checkpoint *checkpoint)
{
    return sizeof *checkpoint + checkpoint->body_bytes + checkpoint->collider_bytes +
           checkpoint->spans.count * sizeof(scene_span) + gel_snapshot_size(checkpoint->world);
}

void checkpoint_destroy(checkpoint *checkpoint)
{
    if (!checkpoint)
        return;
    gel_snapshot_destroy(checkpoint->world);
    span_list_free(&checkpoint->spans);
    free(checkpoint);
}

const gel_body_view *simulation_active_view(simulation *simulation)
{
    const body_list *bodies = &simulation->bodies;
    return bodies->count ? gel_body_look(simulation->world, bodies->entries[bodies->active].body, 0) : NULL;
}

const model *simulation_active_model(const simulation *simulation)
{
    return simulation->bodies.count ? simulation->bodies.entries[simulation->bodies.active].model : NULL;
}

gel_body_def simulation_body_def(const simulation *simulation)
{
    return body_def_of(&simulation->bodies, simulation->world, bodies_active(&simulation->bodies), true);
}

gel_world_def simulation_world_def(const simulation *simulation)
{
    gel_world_def def = gel_default_world_def();
    gel_world_get_def(simulation->world, &def);
    return def;
}

/* ---- Settings, by their addresses ---- */

/* Left to the bodies, the damping is taken to be the active one's, and the substeps the most that any needs. */
static gel_world_def resolved_world_def(simulation *simulation)
{
    gel_world_def def = simulation_world_def(simulation);
    const gel_body_view *active = simulation_active_view(simulation);
    def.damping = active ? active->damping : def.damping;
    uint32_t substeps = 1;
    for (uint32_t i = 0; i < simulation->bodies.count; i++) {
        uint32_t needed = gel_body_look(simulation->world, simulation->bodies.entries[i].body, 0)->substeps;
        substeps = needed > substeps ? needed : substeps;
    }
    def.substeps = def.substeps == GEL_AUTO ? (int32_t)substeps : def.substeps;
    return def;
}

/* The index of the body or the collider that owns a setting, or GEL_NONE once it has been removed. */
static uint32_t find_owner(const simulation *simulation, command_id id, setting_address address)
{
    if (command_home(id) == HOME_COLLIDER)
        return colliders_find(&simulation->colliders, simulation->world, address.owner);
    return bodies_find(&simulation->bodies, address.owner);
}

static command read_at(simulation *simulation, command_id id, setting_address address)
{
    uint32_t index = find_owner(simulation, id, address);
    if (command_home(id) == HOME_WORLD) {
        gel_world_def def = resolved_world_def(simulation);
        return setting_read(&def, id);
    }
    if (command_home(id) == HOME_COLLIDER) {
        collider_settings settings = {0};
        if (index != GEL_NONE)
            settings = collider_read(&simulation->colliders, simulation->world, index);
        return setting_read(&settings, id);
    }
    return body_read(&simulation->bodies, simulation->world, index, address.part, id);
}

static bool write_at(simulation *simulation, const command *command, setting_address address, gel_error *error)
{
    uint32_t index = find_owner(simulation, command->id, address);
    if (index == GEL_NONE)
        return set_error(error, GEL_ERROR_ARGUMENT, "what %s acts on has been removed",
                         command_table[command->id].name);
    if (command_home(command->id) == HOME_WORLD) {
        gel_world_def def = simulation_world_def(simulation);
        setting_write(&def, command);
        return gel_world_set_def(simulation->world, &def, error) == GEL_OK;
    }
    if (command_home(command->id) == HOME_COLLIDER)
        return collider_write(&simulation->colliders, simulation->world, index, command, error);
    return body_apply(&simulation->bodies, simulation->world, index, address.part, command, error);
}

static setting_address selected_collider(const simulation *simulation)
{
    const gel_obstacle_view *view = gel_obstacle_look(simulation->world, simulation->colliders.selected);
    return (setting_address){.owner = view ? view->obstacle : 0};
}

command simulation_read(simulation *simulation, command_id id)
{
    setting_address body = {.owner = body_handle(&simulation->bodies, bodies_active(&simulation->bodies))};
    return read_at(simulation, id, command_home(id) == HOME_COLLIDER ? selected_collider(simulation) : body);
}

/* ---- Spans ---- */

/* Runs a command at once or begins its span, in place of any span that the setting had. */
static bool apply_at(simulation *simulation, const command *command, setting_address address, gel_error *error)
{
    if (!command->duration && !write_at(simulation, command, address, error))
        return false;
    span_list_stop(&simulation->spans, command->id, address);
    if (command->duration) {
        struct command present = read_at(simulation, command->id, address);
        span_list_add(&simulation->spans, &(scene_span){.span = span_make(command, &present), .address = address});
    }
    return true;
}

/* Such a span gives its goal to the defaults when it ends. Until then, a body that is added joins it. */
static bool is_for_new_bodies(const scene_span *span)
{
    return command_has(&span->span.goal, TRAIT_BODY) && span->address.owner == 0;
}

static bool advance_span(simulation *simulation, scene_span *span, int64_t elapsed, gel_error *error)
{
    command now = span_at(&span->span, elapsed);
    if (now.id == COMMAND_SCALE && !is_for_new_bodies(span)) /* the body has been scaled by the earlier part */
        now.values[0].numbers[0] /= span_at(&span->span, span->elapsed).values[0].numbers[0];
    span->elapsed = elapsed;
    return (is_for_new_bodies(span) && elapsed < now.duration) || write_at(simulation, &now, span->address, error);
}

/* A span ends early if its value is refused, as when its owner has gone or a body can grow no more. */
bool simulation_step(simulation *simulation, gel_error *error)
{
    span_list *spans = &simulation->spans;
    for (size_t i = 0; i < spans->count;) {
        scene_span *each = &spans->items[i];
        bool taken = advance_span(simulation, each, each->elapsed + 1, error);
        if (!taken && error->status != GEL_ERROR_ARGUMENT)
            return false;
        if (taken && each->elapsed < each->span.goal.duration)
            i++;
        else
            span_list_remove(spans, i);
    }
    return gel_world_step(simulation->world, error) == GEL_OK;
}

/* ---- Commands ---- */

/* Ends the spans of what the command has taken away from a body. */
static void stop_outdated_spans(span_list *spans, const command *command, gel_body body)
{
    bool rebuilt = body && (command_has(command, TRAIT_REBUILDS) || command->id == COMMAND_RELOAD);
    if (rebuilt || command->id == COMMAND_PINS || command->id == COMMAND_RESET)
        span_list_stop_home(spans, HOME_PINS, body);
    if (rebuilt && command->id != COMMAND_RELOAD)
        span_list_stop(spans, COMMAND_SCALE, (setting_address){.owner = body});
    if (command->id == COMMAND_STIFFEN && command->values[0].form == VALUE_WORD)
        span_list_stop_home(spans, HOME_REGION, body);
}

/* The pieces from this index on go on with the spans of the body that they came from. */
static void share_spans(simulation *simulation, gel_body body, uint32_t first)
{
    span_list *spans = &simulation->spans;
    for (size_t k = 0, count = spans->count; k < count; k++) {
        scene_span shared = spans->items[k];
        bool owned = shared.address.owner == body && command_has(&shared.span.goal, TRAIT_BODY);
        for (uint32_t i = first; owned && i < simulation->bodies.count; i++) {
            shared.address.owner = simulation->bodies.entries[i].body;
            span_list_add(spans, &shared);
        }
    }
}

static bool apply_to_body(simulation *simulation, uint32_t index, const command *command, gel_error *error)
{
    setting_address address = {.owner = body_handle(&simulation->bodies, index)};
    uint32_t count = simulation->bodies.count;
    if (!body_find_part(&simulation->bodies, simulation->world, index, command, &address.part, error) ||
        (address.part != GEL_NONE && !apply_at(simulation, command, address, error)))
        return false;
    stop_outdated_spans(&simulation->spans, command, address.owner);
    if (simulation->bodies.count > count)
        share_spans(simulation, address.owner, count);
    return true;
}

/* With `all`, or with no body yet, a setting also becomes the default for new bodies. */
static bool apply_to_bodies(simulation *simulation, const command *command, gel_error *error)
{
    for (uint32_t i = 0, count = simulation->bodies.count; command->all && i < count && i < simulation->bodies.count;
         i++)
        if (!apply_to_body(simulation, i, command, error))
            return false;
    return apply_to_body(simulation, command->all ? NEW_BODIES : bodies_active(&simulation->bodies), command, error);
}

/* The active body has just been added. */
static bool join_default_spans(simulation *simulation, gel_error *error)
{
    span_list *spans = &simulation->spans;
    for (size_t i = 0, count = spans->count; i < count; i++) {
        scene_span shared = spans->items[i];
        if (is_for_new_bodies(&shared) &&
            !(apply_to_body(simulation, simulation->bodies.active, &shared.span.goal, error) &&
              advance_span(simulation, &spans->items[spans->count - 1], shared.elapsed, error)))
            return false;
    }
    return true;
}

/* It touches nothing but the new body and its spans, so a failure is undone with no copy of the scene. */
static bool add_body(simulation *simulation, const command *command, gel_error *error)
{
    body_list *bodies = &simulation->bodies;
    uint32_t active = bodies->active;
    size_t span_count = simulation->spans.count;
    if (!bodies_add(bodies, simulation->world, command, error))
        return false;
    if (join_default_spans(simulation, error))
        return true;
    bodies_remove(bodies, simulation->world, bodies->active, error);
    bodies->active = active;
    simulation->spans.count = span_count;
    return false;
}

/* The bodies get new handles, which their spans must follow. */
static bool reload(simulation *simulation, const command *command, gel_error *error)
{
    body_list *bodies = &simulation->bodies;
    gel_body old[GEL_MAX_BODIES] = {0};
    for (uint32_t i = 0; i < bodies->count; i++)
        stop_outdated_spans(&simulation->spans, command, bodies->entries[i].body);
    if (!bodies_reload(bodies, simulation->world, command->model, old, error))
        return false;
    for (size_t k = 0; k < simulation->spans.count; k++) {
        scene_span *each = &simulation->spans.items[k];
        for (uint32_t i = 0; i < bodies->count && command_has(&each->span.goal, TRAIT_BODY); i++)
            if (old[i] && each->address.owner == old[i])
                each->address.owner = bodies->entries[i].body;
    }
    return true;
}

static bool reset(simulation *simulation, const command *command, gel_error *error)
{
    if (gel_world_reset(simulation->world, error) != GEL_OK)
        return false;
    pieces_follow_reset(&simulation->bodies, simulation->world);
    for (uint32_t i = 0; i < simulation->bodies.count; i++)
        stop_outdated_spans(&simulation->spans, command, simulation->bodies.entries[i].body);
    return true;
}

static bool clear(simulation *simulation, gel_error *error)
{
    bodies_init(&simulation->bodies);
    colliders_clear(&simulation->colliders, simulation->world);
    span_list_free(&simulation->spans);
    return gel_world_restore(simulation->world, simulation->empty_world, error) == GEL_OK;
}

static bool apply_to_scene(simulation *simulation, const command *command, gel_error *error)
{
    gel_world *world = simulation->world;
    body_list *bodies = &simulation->bodies;
    switch (command->id) {
    case COMMAND_KICK:
        return gel_world_kick(world, value_vector(&command->values[0]), error) == GEL_OK;
    case COMMAND_RESET:
        return reset(simulation, command, error);
    case COMMAND_GRAB:
    case COMMAND_PIN:
    case COMMAND_ATTACH:
        return bodies_hold(bodies, world, command, error);
    case COMMAND_DRAG:
        return gel_world_drag(world, value_vector(&command->values[0]), error) == GEL_OK;
    case COMMAND_RELEASE:
        gel_world_release(world);
        return true;
    case COMMAND_LOAD:
        colliders_clear(&simulation->colliders, world);
        return bodies_remove_all(bodies, world, error) && add_body(simulation, command, error);
    case COMMAND_ADD:
        return add_body(simulation, command, error);
    case COMMAND_SELECT:
        return value_index(&command->values[0], bodies->count, "body", "the scene", &bodies->active, error);
    case COMMAND_REMOVE:
        return bodies_remove(bodies, world, bodies->active, error);
    case COMMAND_RELOAD:
        return reload(simulation, command, error);
    case COMMAND_CLEAR:
        return clear(simulation, error);
    default:
        return set_error(error, GEL_ERROR_ARGUMENT, "%s does not act on the scene", command_table[command->id].name);
    }
}

static bool apply(simulation *simulation, const command *command, gel_error *error)
{
    collider_list *colliders = &simulation->colliders;
    if (command_has(command, TRAIT_BODY))
        return apply_to_bodies(simulation, command, error);
    if (command_home(command->id) == HOME_WORLD)
        return apply_at(simulation, command, (setting_address){0}, error);
    if (command_home(command->id) == HOME_COLLIDER)
        return colliders_check_selected(colliders, error) &&
               apply_at(simulation, command, selected_collider(simulation), error);
    if (command_has(command, TRAIT_COLLIDER))
        return colliders_apply(
            colliders, simulation->world, command,
            (collider_defaults){simulation->bodies.default_def.z_up, simulation->bodies.default_extras.style}, error);
    return apply_to_scene(simulation, command, error);
}

/* The library undoes a call that fails, but these commands make several. */
static bool takes_several_calls(const command *command)
{
    return command->all || command->id == COMMAND_LOAD || command->id == COMMAND_RELOAD ||
           command->id == COMMAND_CLEAR || command->id == COMMAND_FONT || command->id == COMMAND_DEPTH;
}

bool simulation_apply(simulation *simulation, const command *command, gel_error *error)
{
    if (!takes_several_calls(command))
        return apply(simulation, command, error);
    checkpoint *before = simulation_save(simulation, error);
    if (!before)
        return false;
    bool done = apply(simulation, command, error);
    if (!done)
        simulation_restore(simulation, before, error);
    checkpoint_destroy(before);
    return done;
}
