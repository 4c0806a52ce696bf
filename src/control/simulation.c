#include "control/simulation.h"

#include <stdlib.h>
#include <string.h>

#include "control/settings.h"

struct checkpoint {
    gel_snapshot *world;
    cast cast;
    member members[];
};

static cast empty_cast(void)
{
    return (cast){.def = gel_default_body_def(), .outfit = {.scale = 1}};
}

simulation *simulation_create(const gel_context *context, bool profile, gel_error *error)
{
    simulation *made = or_exit(calloc(1, sizeof *made));
    gel_world_def def = gel_default_world_def();
    def.profile = profile;
    made->cast = empty_cast();
    if (gel_world_create(context, &def, &made->world, error) == GEL_OK &&
        gel_world_save(made->world, &made->blank, error) == GEL_OK)
        return made;
    simulation_destroy(made);
    return NULL;
}

void simulation_destroy(simulation *simulation)
{
    if (!simulation)
        return;
    gel_snapshot_destroy(simulation->blank);
    gel_world_destroy(simulation->world);
    free(simulation);
}

checkpoint *simulation_save(const simulation *simulation, gel_error *error)
{
    size_t size = simulation->cast.count * sizeof(member);
    checkpoint *saved = or_exit(malloc(sizeof *saved + size));
    saved->cast = simulation->cast;
    memcpy(saved->members, simulation->members, size);
    if (gel_world_save(simulation->world, &saved->world, error) == GEL_OK)
        return saved;
    free(saved);
    return NULL;
}

bool simulation_restore(simulation *simulation, const checkpoint *checkpoint, gel_error *error)
{
    if (gel_world_restore(simulation->world, checkpoint->world, error) != GEL_OK)
        return false;
    simulation->cast = checkpoint->cast;
    memcpy(simulation->members, checkpoint->members, checkpoint->cast.count * sizeof(member));
    return true;
}

size_t checkpoint_size(const checkpoint *checkpoint)
{
    return sizeof *checkpoint + checkpoint->cast.count * sizeof(member) + gel_snapshot_size(checkpoint->world);
}

void checkpoint_destroy(checkpoint *checkpoint)
{
    if (checkpoint)
        gel_snapshot_destroy(checkpoint->world);
    free(checkpoint);
}

const gel_body_view *simulation_look(simulation *simulation)
{
    const cast *cast = &simulation->cast;
    return cast->count ? gel_body_look(simulation->world, simulation->members[cast->active].body, 0) : NULL;
}

const model *simulation_model(const simulation *simulation)
{
    return simulation->cast.count ? simulation->members[simulation->cast.active].model : NULL;
}

static gel_body_def def_of(const simulation *simulation, uint32_t index, bool resolved)
{
    gel_body_def def = simulation->cast.def;
    if (index < simulation->cast.count)
        gel_body_get_def(simulation->world, simulation->members[index].body, resolved, &def);
    return def;
}

gel_body_def simulation_body_def(const simulation *simulation)
{
    return def_of(simulation, simulation->cast.active, true);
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
           a->detail == b->detail;
}

/* The library rebuilds a body only for a change, so a value that is given again goes by way of another definition. */
static bool rebuild_body(simulation *simulation, uint32_t index, const command *command, gel_error *error)
{
    member *member = &simulation->members[index];
    gel_body_def def = def_of(simulation, index, false), detour = def;
    edit_body_def(&def, command);
    detour.keep_clear = !def.keep_clear;
    member->outfit.scale = 1;
    return (!same_build(&def, &detour) ||
            gel_body_set_def(simulation->world, member->body, &detour, error) == GEL_OK) &&
           gel_body_set_def(simulation->world, member->body, &def, error) == GEL_OK;
}

static bool apply_to_body(simulation *simulation, uint32_t index, const command *command, gel_error *error)
{
    if (command_has(command, TRAIT_REBUILDS))
        return rebuild_body(simulation, index, command, error);
    member *member = &simulation->members[index];
    gel_body_def def = def_of(simulation, index, false);
    float number = (float)command->values[0].numbers[0];
    gel_status status = GEL_OK;
    if (edit_body_def(&def, command))
        status = gel_body_set_def(simulation->world, member->body, &def, error);
    else if (command->id == COMMAND_PINS)
        status = gel_body_set_pins(simulation->world, member->body, command->pins, error);
    else if (command->id == COMMAND_SCALE)
        status = gel_body_scale(simulation->world, member->body, number, error);
    else if (command->id == COMMAND_SQUASH)
        status = gel_body_squash(simulation->world, member->body, number, error);
    if (status == GEL_OK)
        edit_outfit(&member->outfit, command);
    return status == GEL_OK;
}

/* With no body yet, a setting is for those to come. */
static bool apply_to_bodies(simulation *simulation, const command *command, gel_error *error)
{
    cast *cast = &simulation->cast;
    if (!command->all && cast->count)
        return apply_to_body(simulation, cast->active, command, error);
    for (uint32_t i = 0; i < cast->count; i++)
        if (!apply_to_body(simulation, i, command, error))
            return false;
    edit_body_def(&cast->def, command);
    edit_outfit(&cast->outfit, command);
    return true;
}

static bool add_member(simulation *simulation, member member, const gel_body_def *def, gel_error *error)
{
    gel_world *world = simulation->world;
    const outfit *outfit = &member.outfit;
    if (gel_world_add_body(world, member.model->mesh, def, &member.body, error) != GEL_OK ||
        (outfit->pins && gel_body_set_pins(world, member.body, outfit->pins, error) != GEL_OK) ||
        (outfit->scale != 1 && gel_body_scale(world, member.body, outfit->scale, error) != GEL_OK))
        return false;
    simulation->cast.active = simulation->cast.count++;
    simulation->members[simulation->cast.active] = member;
    return true;
}

static bool add_model(simulation *simulation, const command *command, gel_error *error)
{
    gel_body_def def = simulation->cast.def;
    if (command->values[1].form == VALUE_GIVEN) {
        def.base = value_vector(&command->values[1]);
        def.keep_clear = false;
    }
    return add_member(simulation, (member){.model = command->model, .outfit = simulation->cast.outfit}, &def, error);
}

static bool remove_member(simulation *simulation, uint32_t index, gel_error *error)
{
    cast *cast = &simulation->cast;
    if (index >= cast->count)
        return set_error(error, GEL_ERROR_ARGUMENT, "there is no body to remove");
    if (gel_world_remove_body(simulation->world, simulation->members[index].body, error) != GEL_OK)
        return false;
    cast->count--;
    memmove(&simulation->members[index], &simulation->members[index + 1], (cast->count - index) * sizeof(member));
    cast->active -= cast->active > 0 && cast->active >= cast->count;
    return true;
}

static bool remove_members(simulation *simulation, gel_error *error)
{
    while (simulation->cast.count)
        if (!remove_member(simulation, simulation->cast.count - 1, error))
            return false;
    return true;
}

/* Every body is made again, since a body's place in the order can only be kept that way. */
static bool reload(simulation *simulation, const model *fresh, gel_error *error)
{
    cast before = simulation->cast;
    gel_body_def *defs = or_exit(calloc(before.count + 1, sizeof *defs));
    member *members = or_exit(calloc(before.count + 1, sizeof *members));
    for (uint32_t i = 0; i < before.count; i++) {
        defs[i] = def_of(simulation, i, false);
        members[i] = simulation->members[i];
        if (fresh->path && members[i].model->path && strcmp(fresh->path, members[i].model->path) == 0)
            members[i].model = fresh;
    }
    bool done = remove_members(simulation, error);
    for (uint32_t i = 0; done && i < before.count; i++)
        done = add_member(simulation, members[i], &defs[i], error);
    simulation->cast.active = before.active;
    free(defs);
    free(members);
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
        def.z_up = simulation->cast.def.z_up;
    }
    return gel_world_add_obstacle(simulation->world, &def, error) == GEL_OK;
}

static bool find_member(const simulation *simulation, const value *number, uint32_t *index, gel_error *error)
{
    if (number->numbers[0] > simulation->cast.count)
        return set_error(error, GEL_ERROR_ARGUMENT, "there is no body %.0f; the scene has %u", number->numbers[0],
                         simulation->cast.count);
    *index = (uint32_t)number->numbers[0] - 1;
    return true;
}

/* Both `grab BODY VERTEX` and `pin VERTEX on|off`. */
static bool hold_vertex(simulation *simulation, const command *command, gel_error *error)
{
    bool grab = command->id == COMMAND_GRAB;
    uint32_t index = simulation->cast.active, vertex = (uint32_t)command->values[grab].numbers[0];
    if (grab && !find_member(simulation, &command->values[0], &index, error))
        return false;
    if (simulation->cast.count == 0)
        return set_error(error, GEL_ERROR_ARGUMENT, "there is no body to pin");
    gel_body body = simulation->members[index].body;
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
    if (edit_world_def(&def, command))
        return gel_world_set_def(world, &def, error) == GEL_OK;
    switch (command->id) {
    case COMMAND_KICK:
        return gel_world_kick(world, value_vector(&command->values[0]), error) == GEL_OK;
    case COMMAND_RESET:
        return gel_world_reset(world, error) == GEL_OK;
    case COMMAND_GRAB:
    case COMMAND_PIN:
        return hold_vertex(simulation, command, error);
    case COMMAND_DRAG:
        return gel_world_drag(world, value_vector(&command->values[0]), error) == GEL_OK;
    case COMMAND_RELEASE:
        gel_world_release(world);
        return true;
    case COMMAND_LOAD:
        gel_world_clear_obstacles(world);
        return remove_members(simulation, error) && add_model(simulation, command, error);
    case COMMAND_ADD:
        return add_model(simulation, command, error);
    case COMMAND_SELECT:
        return find_member(simulation, &command->values[0], &simulation->cast.active, error);
    case COMMAND_REMOVE:
        return remove_member(simulation, simulation->cast.active, error);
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
        simulation->cast = empty_cast();
        return gel_world_restore(world, simulation->blank, error) == GEL_OK;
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
