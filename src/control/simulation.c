#include "control/simulation.h"

#include <stdlib.h>
#include <string.h>

struct checkpoint {
    gel_snapshot *world;
    uint32_t body_count, active, selected_collider;
    collider_look collider_looks[GEL_MAX_OBSTACLES];
    body_defaults defaults;
    body_entry entries[];
};

static body_defaults initial_defaults(void)
{
    return (body_defaults){.def = gel_default_body_def(), .extras = {.scale = 1}};
}

simulation *simulation_create(const gel_context *context, bool profile, gel_error *error)
{
    simulation *made = or_exit(calloc(1, sizeof *made));
    gel_world_def def = gel_default_world_def();
    def.profile = profile;
    made->defaults = initial_defaults();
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
    gel_snapshot_destroy(simulation->empty_world);
    gel_world_destroy(simulation->world);
    free(simulation);
}

checkpoint *simulation_save(const simulation *simulation, gel_error *error)
{
    size_t size = simulation->bodies.count * sizeof(body_entry);
    checkpoint *saved = or_exit(malloc(sizeof *saved + size));
    saved->body_count = simulation->bodies.count;
    saved->active = simulation->bodies.active;
    saved->selected_collider = simulation->selected_collider;
    memcpy(saved->collider_looks, simulation->collider_looks, sizeof saved->collider_looks);
    saved->defaults = simulation->defaults;
    memcpy(saved->entries, simulation->bodies.entries, size);
    if (gel_world_save(simulation->world, &saved->world, error) == GEL_OK)
        return saved;
    free(saved);
    return NULL;
}

bool simulation_restore(simulation *simulation, const checkpoint *checkpoint, gel_error *error)
{
    if (gel_world_restore(simulation->world, checkpoint->world, error) != GEL_OK)
        return false;
    simulation->bodies.count = checkpoint->body_count;
    simulation->bodies.active = checkpoint->active;
    simulation->selected_collider = checkpoint->selected_collider;
    memcpy(simulation->collider_looks, checkpoint->collider_looks, sizeof checkpoint->collider_looks);
    simulation->defaults = checkpoint->defaults;
    memcpy(simulation->bodies.entries, checkpoint->entries, checkpoint->body_count * sizeof(body_entry));
    return true;
}

size_t checkpoint_size(const checkpoint *checkpoint)
{
    return sizeof *checkpoint + checkpoint->body_count * sizeof(body_entry) + gel_snapshot_size(checkpoint->world);
}

void checkpoint_destroy(checkpoint *checkpoint)
{
    if (checkpoint)
        gel_snapshot_destroy(checkpoint->world);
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

static gel_body_def def_of(const simulation *simulation, uint32_t index, bool resolved)
{
    gel_body_def def = simulation->defaults.def;
    if (index < simulation->bodies.count)
        gel_body_get_def(simulation->world, simulation->bodies.entries[index].body, resolved, &def);
    return def;
}

gel_body_def simulation_body_def(const simulation *simulation)
{
    return def_of(simulation, simulation->bodies.active, true);
}

gel_world_def simulation_world_def(const simulation *simulation)
{
    gel_world_def def = gel_default_world_def();
    gel_world_get_def(simulation->world, &def);
    return def;
}

static bool same_build(const gel_body_def *a, const gel_body_def *b)
{
    return a->size == b->size && a->base.y == b->base.y && a->z_up == b->z_up && a->subdivide == b->subdivide &&
           a->detail == b->detail && a->glue == b->glue;
}

/* The library rebuilds a body only if its definition changes. To force that for a value that is given again, this sets
 * a slightly different definition first. */
static bool rebuild_body(simulation *simulation, uint32_t index, const command *command, gel_error *error)
{
    body_entry *entry = &simulation->bodies.entries[index];
    gel_body_def def = def_of(simulation, index, false), different = def;
    edit_body_def(&def, command);
    different.keep_clear = !def.keep_clear;
    entry->extras.scale = 1;
    return (!same_build(&def, &different) ||
            gel_body_set_def(simulation->world, entry->body, &different, error) == GEL_OK) &&
           gel_body_set_def(simulation->world, entry->body, &def, error) == GEL_OK;
}

static bool apply_to_body(simulation *simulation, uint32_t index, const command *command, gel_error *error)
{
    if (command_has(command, TRAIT_REBUILDS))
        return rebuild_body(simulation, index, command, error);
    body_entry *entry = &simulation->bodies.entries[index];
    gel_body_def def = def_of(simulation, index, false);
    float number = (float)command->values[0].numbers[0];
    gel_status status = GEL_OK;
    if (edit_body_def(&def, command))
        status = gel_body_set_def(simulation->world, entry->body, &def, error);
    else if (command->id == COMMAND_PINS)
        status = gel_body_set_pins(simulation->world, entry->body, command->pins, error);
    else if (command->id == COMMAND_SCALE)
        status = gel_body_scale(simulation->world, entry->body, number, error);
    else if (command->id == COMMAND_SQUASH)
        status = gel_body_squash(simulation->world, entry->body, number, error);
    if (status == GEL_OK)
        edit_body_extras(&entry->extras, command);
    return status == GEL_OK;
}

/* With `all`, or with no body yet, a setting also becomes the default for new bodies. */
static bool apply_to_bodies(simulation *simulation, const command *command, gel_error *error)
{
    body_list *bodies = &simulation->bodies;
    if (!command->all && bodies->count)
        return apply_to_body(simulation, bodies->active, command, error);
    for (uint32_t i = 0; i < bodies->count; i++)
        if (!apply_to_body(simulation, i, command, error))
            return false;
    edit_body_def(&simulation->defaults.def, command);
    edit_body_extras(&simulation->defaults.extras, command);
    return true;
}

static bool add_body(simulation *simulation, body_entry entry, const gel_body_def *def, gel_error *error)
{
    gel_world *world = simulation->world;
    const body_extras *extras = &entry.extras;
    if (gel_world_add_body(world, entry.model->mesh, def, &entry.body, error) != GEL_OK ||
        (extras->pins && gel_body_set_pins(world, entry.body, extras->pins, error) != GEL_OK) ||
        (extras->scale != 1 && gel_body_scale(world, entry.body, extras->scale, error) != GEL_OK))
        return false;
    simulation->bodies.active = simulation->bodies.count++;
    simulation->bodies.entries[simulation->bodies.active] = entry;
    return true;
}

static bool add_model(simulation *simulation, const command *command, gel_error *error)
{
    gel_body_def def = simulation->defaults.def;
    if (command->values[1].form == VALUE_GIVEN) {
        def.base = value_vector(&command->values[1]);
        def.keep_clear = false;
    }
    return add_body(simulation, (body_entry){.model = command->model, .extras = simulation->defaults.extras}, &def,
                    error);
}

static bool remove_body(simulation *simulation, uint32_t index, gel_error *error)
{
    body_list *bodies = &simulation->bodies;
    if (index >= bodies->count)
        return set_error(error, GEL_ERROR_ARGUMENT, "there is no body to remove");
    if (gel_world_remove_body(simulation->world, simulation->bodies.entries[index].body, error) != GEL_OK)
        return false;
    bodies->count--;
    memmove(&bodies->entries[index], &bodies->entries[index + 1], (bodies->count - index) * sizeof(body_entry));
    bodies->active -= bodies->active > 0 && bodies->active >= bodies->count;
    return true;
}

static bool remove_all_bodies(simulation *simulation, gel_error *error)
{
    while (simulation->bodies.count)
        if (!remove_body(simulation, simulation->bodies.count - 1, error))
            return false;
    return true;
}

/* Every body is added again, since that is the only way to keep their order. */
static bool reload(simulation *simulation, const model *reloaded, gel_error *error)
{
    uint32_t count = simulation->bodies.count, active = simulation->bodies.active;
    gel_body_def *defs = or_exit(calloc(count + 1, sizeof *defs));
    body_entry *entries = or_exit(calloc(count + 1, sizeof *entries));
    for (uint32_t i = 0; i < count; i++) {
        defs[i] = def_of(simulation, i, false);
        entries[i] = simulation->bodies.entries[i];
        if (reloaded->path && entries[i].model->path && strcmp(reloaded->path, entries[i].model->path) == 0)
            entries[i].model = reloaded;
    }
    bool done = remove_all_bodies(simulation, error);
    for (uint32_t i = 0; done && i < count; i++)
        done = add_body(simulation, entries[i], &defs[i], error);
    simulation->bodies.active = active;
    free(defs);
    free(entries);
    return done;
}

static bool add_collider(simulation *simulation, const command *command, gel_error *error)
{
    const value *values = command->values;
    gel_obstacle_def def = gel_default_obstacle_def(GEL_OBSTACLE_SPHERE);
    def.position = value_vector(&values[command->id == COMMAND_COLLIDER_MESH]);
    if (command->id == COMMAND_COLLIDER_SPHERE) {
        def.radius = (float)values[1].numbers[0];
    } else if (command->id == COMMAND_COLLIDER_BOX) {
        def.kind = GEL_OBSTACLE_BOX;
        def.extent = value_vector(&values[1]);
    } else {
        def.kind = GEL_OBSTACLE_MESH;
        def.mesh = command->model->mesh;
        def.size = values[2].form == VALUE_GIVEN ? (float)values[2].numbers[0] : GEL_AUTO;
        def.z_up = simulation->defaults.def.z_up;
    }
    if (gel_world_add_obstacle(simulation->world, &def, error) != GEL_OK)
        return false;
    simulation->selected_collider = gel_world_look(simulation->world)->obstacle_count - 1;
    simulation->collider_looks[simulation->selected_collider] = (collider_look){0};
    return true;
}

static bool apply_to_collider(simulation *simulation, const command *command, gel_error *error)
{
    const value *value = &command->values[0];
    uint32_t count = gel_world_look(simulation->world)->obstacle_count;
    uint32_t index =
        command->id == COMMAND_COLLIDER_SELECT ? (uint32_t)value->numbers[0] - 1 : simulation->selected_collider;
    if (index >= count)
        return set_error(error, GEL_ERROR_ARGUMENT, "there is no collider %u; the scene has %u", index + 1, count);
    collider_look *look = &simulation->collider_looks[index];
    simulation->selected_collider = index;
    if (command->id == COMMAND_COLLIDER_VISIBLE)
        look->hidden = value->word != SWITCH_ON;
    if (command->id == COMMAND_COLLIDER_COLOR) {
        look->colored = value->form == VALUE_GIVEN;
        look->color = value_vector(value);
    }
    return true;
}

static bool find_body(const simulation *simulation, const value *number, uint32_t *index, gel_error *error)
{
    if (number->numbers[0] > simulation->bodies.count)
        return set_error(error, GEL_ERROR_ARGUMENT, "there is no body %.0f; the scene has %u", number->numbers[0],
                         simulation->bodies.count);
    *index = (uint32_t)number->numbers[0] - 1;
    return true;
}

/* Both `grab BODY VERTEX` and `pin VERTEX on|off`. */
static bool grab_or_pin(simulation *simulation, const command *command, gel_error *error)
{
    bool grab = command->id == COMMAND_GRAB;
    uint32_t index = simulation->bodies.active, vertex = (uint32_t)command->values[grab].numbers[0];
    if (grab && !find_body(simulation, &command->values[0], &index, error))
        return false;
    if (simulation->bodies.count == 0)
        return set_error(error, GEL_ERROR_ARGUMENT, "there is no body to pin");
    gel_body body = simulation->bodies.entries[index].body;
    uint32_t particle = gel_mesh_find_particle(gel_body_look(simulation->world, body, 0)->mesh, vertex);
    if (particle == GEL_NONE)
        return set_error(error, GEL_ERROR_ARGUMENT, "body %u has no vertex %u in use", index + 1, vertex);
    if (grab)
        return gel_world_grab(simulation->world, body, particle, error) == GEL_OK;
    return gel_body_pin(simulation->world, body, particle, command->values[1].word == SWITCH_ON, error) == GEL_OK;
}

static bool apply(simulation *simulation, const command *command, gel_error *error)
{
    gel_world *world = simulation->world;
    gel_world_def def = simulation_world_def(simulation);
    if (command_has(command, TRAIT_BODY))
        return apply_to_bodies(simulation, command, error);
    if (command_has(command, TRAIT_COLLIDER) || command->id == COMMAND_COLLIDER_SELECT)
        return apply_to_collider(simulation, command, error);
    if (edit_world_def(&def, command))
        return gel_world_set_def(world, &def, error) == GEL_OK;
    switch (command->id) {
    case COMMAND_KICK:
        return gel_world_kick(world, value_vector(&command->values[0]), error) == GEL_OK;
    case COMMAND_RESET:
        return gel_world_reset(world, error) == GEL_OK;
    case COMMAND_GRAB:
    case COMMAND_PIN:
        return grab_or_pin(simulation, command, error);
    case COMMAND_DRAG:
        return gel_world_drag(world, value_vector(&command->values[0]), error) == GEL_OK;
    case COMMAND_RELEASE:
        gel_world_release(world);
        return true;
    case COMMAND_LOAD:
        gel_world_clear_obstacles(world);
        return remove_all_bodies(simulation, error) && add_model(simulation, command, error);
    case COMMAND_ADD:
        return add_model(simulation, command, error);
    case COMMAND_SELECT:
        return find_body(simulation, &command->values[0], &simulation->bodies.active, error);
    case COMMAND_REMOVE:
        return remove_body(simulation, simulation->bodies.active, error);
    case COMMAND_RELOAD:
        return reload(simulation, command->model, error);
    case COMMAND_COLLIDER_SPHERE:
    case COMMAND_COLLIDER_BOX:
    case COMMAND_COLLIDER_MESH:
        return add_collider(simulation, command, error);
    case COMMAND_COLLIDER_NONE:
        gel_world_clear_obstacles(world);
        return true;
    case COMMAND_CLEAR:
        simulation->bodies.count = simulation->bodies.active = 0;
        simulation->defaults = initial_defaults();
        return gel_world_restore(world, simulation->empty_world, error) == GEL_OK;
    default:
        return set_error(error, GEL_ERROR_ARGUMENT, "%s does not act on the scene", command_table[command->id].name);
    }
}

/* The library undoes a call that fails, but these commands make several. */
static bool takes_several_calls(const command *command)
{
    return command->all || command_has(command, TRAIT_REBUILDS) || command->id == COMMAND_LOAD ||
           command->id == COMMAND_ADD || command->id == COMMAND_RELOAD || command->id == COMMAND_CLEAR;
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
