#include "control/bodies.h"

#include <stdlib.h>
#include <string.h>

#include "control/model/clips.h"
#include "control/pieces.h"
#include "control/settings.h"
#include "control/text/pins.h"

static body_extras *extras_of(body_list *bodies, uint32_t index)
{
    return index == NEW_BODIES ? &bodies->default_extras : &bodies->entries[index].extras;
}

static bool give_extras(gel_world *world, gel_body body, const body_extras *extras, gel_error *error)
{
    gel_status status = extras->pins ? gel_body_set_pins(world, body, extras->pins, error) : GEL_OK;
    for (uint32_t i = 0; status == GEL_OK && i < extras->added_pin_count; i++)
        status = gel_body_add_pins(world, body, extras->added_pins[i], NULL, error);
    for (uint32_t i = 0; status == GEL_OK && i < extras->region_count; i++)
        status = gel_body_stiffen(world, body, extras->regions[i].set, extras->regions[i].factor, NULL, error);
    return status == GEL_OK && (extras->scale == 1 || gel_body_scale(world, body, extras->scale, error) == GEL_OK);
}

/* A body that plays stays where it starts, so it starts on the floor unless it was told otherwise. */
static bool choose_clip(const body_entry *entry, bool must_have_one, gel_body_def *def, gel_error *error)
{
    const gel_mesh *mesh = entry->model->mesh;
    if (!clip_find(mesh, mesh->rig || must_have_one ? entry->extras.clip : NULL, &def->clip, error))
        return false;
    def->base.y = def->clip == GEL_NONE || entry->extras.placed ? def->base.y : 0;
    return true;
}

static bool add_entry(body_list *bodies, gel_world *world, body_entry entry, gel_body_def def, gel_error *error)
{
    entry.model = model_in_style(entry.model, entry.extras.style, error);
    if (!entry.model || !choose_clip(&entry, false, &def, error) ||
        gel_world_add_body(world, entry.model->mesh, &def, &entry.body, error) != GEL_OK)
        return false;
    if (!give_extras(world, entry.body, &entry.extras, error)) {
        gel_world_remove_body(world, entry.body, NULL);
        return false;
    }
    bodies->active = bodies->count++;
    bodies->entries[bodies->active] = entry;
    return true;
}

bool bodies_add(body_list *bodies, gel_world *world, const command *command, gel_error *error)
{
    gel_body_def def = bodies->default_def;
    body_entry entry = {.model = command->model, .extras = bodies->default_extras};
    if (command->values[1].form == VALUE_GIVEN) {
        def.base = value_vector(&command->values[1]);
        def.keep_clear = false;
        entry.extras.placed = true;
    }
    return add_entry(bodies, world, entry, def, error);
}

bool bodies_remove_all(body_list *bodies, gel_world *world, gel_error *error)
{
    while (bodies->count)
        if (!bodies_remove(bodies, world, bodies->count - 1, error))
            return false;
    return true;
}

/* Ties a body that has been added again to the successors of those that it was tied to. */
static bool attach_again(body_list *bodies, gel_world *world, uint32_t index, const body_list *old, gel_error *error)
{
    body_entry *entry = &bodies->entries[index];
    for (uint32_t set = 0; set < GEL_MAX_PIN_SETS; set++) {
        uint32_t other = bodies_find(old, entry->extras.attached[set]);
        entry->extras.attached[set] = other < old->count ? bodies->entries[other].body : 0;
        if (other < old->count &&
            gel_body_attach(world, entry->body, set, entry->extras.attached[set], error) != GEL_OK)
            return false;
    }
    return true;
}

/* Every body is added again, since that is the only way to keep their order. */
bool bodies_reload(body_list *bodies, gel_world *world, const model *reloaded, gel_body *handles, gel_error *error)
{
    body_list *old = or_exit(malloc(sizeof *old));
    gel_body_def *defs = or_exit(calloc(bodies->count + 1, sizeof *defs));
    bool done = true;
    for (uint32_t i = 0; done && i < bodies->count; i++)
        done = pieces_gather(bodies, world, &i, &defs[i], error);
    *old = *bodies;
    for (uint32_t i = 0; i < old->count; i++) {
        const char *path = old->entries[i].model->path;
        if (reloaded->path && path && strcmp(reloaded->path, path) == 0)
            old->entries[i].model = reloaded;
    }
    done = done && bodies_remove_all(bodies, world, error);
    for (uint32_t i = 0; done && i < old->count; i++)
        done = add_entry(bodies, world, old->entries[i], defs[i], error);
    for (uint32_t i = 0; done && i < old->count; i++)
        done = attach_again(bodies, world, i, old, error);
    for (uint32_t i = 0; done && i < old->count; i++)
        done = pieces_split_again(bodies, world, i, error);
    for (uint32_t i = 0; i < old->count; i++)
        handles[i] = old->entries[i].body;
    bodies->active = old->active;
    free(defs);
    free(old);
    return done;
}

/* GEL_NONE if the set is empty. */
static uint32_t selected_pin_set(const body_list *bodies, gel_world *world, uint32_t index)
{
    if (index == NEW_BODIES)
        return GEL_NONE;
    const body_entry *entry = &bodies->entries[index];
    const gel_body_view *view = gel_body_look(world, entry->body, 0);
    uint32_t set =
        entry->extras.selected_pins < view->pin_set_count ? entry->extras.selected_pins : view->pin_set_count - 1;
    for (uint32_t i = 0; i < view->pin_count; i++)
        if (view->pin_owners[i] == set)
            return set;
    return GEL_NONE;
}

static bool no_pins_error(const body_list *bodies, gel_error *error)
{
    if (!bodies->count)
        return set_error(error, GEL_ERROR_ARGUMENT, "there is no body, and so no pin set");
    return set_error(error, GEL_ERROR_ARGUMENT,
                     "the selected pin set of body %u is empty; hold something first, as with 'pins top'",
                     bodies->active + 1);
}

static bool attach(body_list *bodies, gel_world *world, const value *number, gel_error *error)
{
    uint32_t other = NEW_BODIES, set = selected_pin_set(bodies, world, bodies_active(bodies));
    if (number->form == VALUE_GIVEN && !value_index(number, bodies->count, "body", "the scene", &other, error))
        return false;
    if (other == bodies->active)
        return set_error(error, GEL_ERROR_ARGUMENT, "body %u is the active one, and cannot be attached to itself",
                         other + 1);
    if (set == GEL_NONE)
        return no_pins_error(bodies, error);
    body_entry *entry = &bodies->entries[bodies->active];
    if (gel_body_attach(world, entry->body, set, body_handle(bodies, other), error) != GEL_OK)
        return false;
    entry->extras.attached[set] = body_handle(bodies, other);
    return true;
}

bool bodies_hold(body_list *bodies, gel_world *world, const command *command, gel_error *error)
{
    if (command->id == COMMAND_ATTACH)
        return attach(bodies, world, &command->values[0], error);
    bool grab = command->id == COMMAND_GRAB;
    uint32_t index = bodies->active, vertex = (uint32_t)command->values[grab].numbers[0];
    if (grab && !value_index(&command->values[0], bodies->count, "body", "the scene", &index, error))
        return false;
    if (bodies->count == 0)
        return set_error(error, GEL_ERROR_ARGUMENT, "there is no body to pin");
    gel_body body = bodies->entries[index].body;
    uint32_t particle = gel_mesh_find_particle(gel_body_look(world, body, 0)->mesh, vertex);
    if (particle == GEL_NONE)
        return set_error(error, GEL_ERROR_ARGUMENT, "body %u has no vertex %u in use", index + 1, vertex);
    if (grab)
        return gel_world_grab(world, body, particle, error) == GEL_OK;
    return gel_body_pin(world, body, particle, command->values[1].word == SWITCH_ON, error) == GEL_OK;
}

/* A set that is named again is the same region, so that its factor can change. */
static bool find_region(body_extras *extras, gel_world *world, gel_body body, const gel_pins_def *set, uint32_t *region,
                        gel_error *error)
{
    for (*region = 0; *region < extras->region_count; ++*region)
        if (pins_equal(extras->regions[*region].set, set))
            return true;
    if (extras->region_count == GEL_MAX_REGIONS)
        return set_error(error, GEL_ERROR_ARGUMENT, "a body may have %d regions", GEL_MAX_REGIONS);
    if (body && gel_body_stiffen(world, body, set, 1, NULL, error) != GEL_OK)
        return false;
    extras->regions[extras->region_count++] = (body_region){set, 1};
    return true;
}

bool body_find_part(body_list *bodies, gel_world *world, uint32_t index, const command *command, uint32_t *part,
                    gel_error *error)
{
    *part = 0;
    if (command_home(command->id) == HOME_REGION && command->values[0].form == VALUE_GIVEN)
        return find_region(extras_of(bodies, index), world, body_handle(bodies, index), command->pins, part, error);
    if (command_home(command->id) == HOME_PINS)
        *part = selected_pin_set(bodies, world, index);
    return *part != GEL_NONE || command->all || no_pins_error(bodies, error);
}

gel_vec3 body_plain_color(const body_extras *extras, gel_material material, uint32_t index)
{
    return default_body_color(material, extras->finish, extras->palette ? extras->palette - 1 : index);
}

/* A model that has colours of its own is taken to be the first of them. */
static gel_vec3 shown_color(const body_extras *extras, const gel_body_view *view, uint32_t index)
{
    if (extras->colored)
        return extras->color;
    if (extras->texture || view->mesh->vertex_colors)
        return (gel_vec3){1, 1, 1};
    return view->mesh->finish_count ? view->mesh->finishes[0].diffuse : body_plain_color(extras, view->material, index);
}

command body_read(const body_list *bodies, gel_world *world, uint32_t index, uint32_t part, command_id id)
{
    gel_body body = body_handle(bodies, index);
    const body_extras *extras = body ? &bodies->entries[index].extras : &bodies->default_extras;
    gel_body_def def = body_def_of(bodies, world, index, true);
    gel_target target = gel_default_target();
    if (body && id == COMMAND_COLOR)
        return command_of(id, value_of_vector(shown_color(extras, gel_body_look(world, body, 0), index)));
    if (id == COMMAND_IOR)
        return command_of(id, value_of(refractive_index(&extras->refraction, extras->finish), 0, 0));
    switch (command_home(id)) {
    case HOME_BODY:
        return setting_read(&def, id);
    case HOME_REGION:
        return setting_read(&extras->regions[part], id);
    case HOME_PINS:
        gel_body_get_pin_target(world, body, part, &target);
        return setting_read(&target, id);
    default:
        return setting_read(extras, id);
    }
}

static bool move_pins(gel_world *world, gel_body body, uint32_t set, const command *command, gel_error *error)
{
    gel_target target = gel_default_target();
    gel_body_get_pin_target(world, body, set, &target);
    setting_write(&target, command);
    return gel_body_set_pin_target(world, body, set, &target, error) == GEL_OK;
}

static bool set_def(gel_world *world, gel_body body, const command *command, gel_error *error)
{
    gel_body_def def = gel_default_body_def();
    gel_body_get_def(world, body, false, &def);
    setting_write(&def, command);
    return (command_has(command, TRAIT_REBUILDS) ? gel_body_rebuild : gel_body_set_def)(world, body, &def, error) ==
           GEL_OK;
}

static bool apply_to_world(gel_world *world, gel_body body, uint32_t part, const command *command, gel_error *error)
{
    const value *first = &command->values[0];
    gel_vec3 vector = value_vector(first), zero = {0, 0, 0};
    if (command_home(command->id) == HOME_BODY)
        return set_def(world, body, command, error);
    if (command_home(command->id) == HOME_PINS)
        return move_pins(world, body, part, command, error);
    switch (command->id) {
    case COMMAND_PINS:
        return gel_body_set_pins(world, body, command->pins, error) == GEL_OK;
    case COMMAND_PINS_ADD:
        return gel_body_add_pins(world, body, command->pins, NULL, error) == GEL_OK;
    case COMMAND_PINS_SELECT:
        return value_index(first, gel_body_look(world, body, 0)->pin_set_count, "pin set", "the body", &part, error);
    case COMMAND_STIFFEN:
        if (first->form == VALUE_WORD)
            return gel_body_clear_regions(world, body, error) == GEL_OK;
        return gel_body_set_region(world, body, part, (float)command->values[1].numbers[0], error) == GEL_OK;
    case COMMAND_SCALE:
        return gel_body_scale(world, body, vector.x, error) == GEL_OK;
    case COMMAND_SQUASH:
        return gel_body_squash(world, body, vector.x, error) == GEL_OK;
    case COMMAND_VELOCITY:
        return gel_body_add_velocity(world, body, vector, zero, error) == GEL_OK;
    case COMMAND_SPIN:
        return gel_body_add_velocity(world, body, zero, vector, error) == GEL_OK;
    default:
        return true;
    }
}

static void apply_to_extras(body_extras *extras, uint32_t part, const command *command)
{
    const value *first = &command->values[0];
    switch (command->id) {
    case COMMAND_PINS:
        extras->pins = command->pins;
        extras->added_pin_count = extras->selected_pins = 0;
        memset(extras->attached, 0, sizeof extras->attached);
        break;
    case COMMAND_PINS_ADD:
        extras->added_pins[extras->added_pin_count++] = command->pins;
        extras->selected_pins = GEL_NONE;
        break;
    case COMMAND_PINS_SELECT:
        extras->selected_pins = (uint32_t)first->numbers[0] - 1;
        break;
    case COMMAND_STIFFEN:
        if (first->form == VALUE_WORD)
            extras->region_count = 0;
        else
            setting_write(&extras->regions[part], command);
        break;
    case COMMAND_DROP:
        extras->placed = true;
        break;
    case COMMAND_SCALE:
        extras->scale *= (float)first->numbers[0];
        break;
    default:
        if (command_home(command->id) == HOME_EXTRAS)
            setting_write(extras, command);
    }
}

static bool play(body_list *bodies, gel_world *world, uint32_t index, const command *command, gel_error *error)
{
    body_entry entry = bodies->entries[index];
    gel_body_def def = body_def_of(bodies, world, index, false);
    float height = def.base.y;
    setting_write(&entry.extras, command);
    if (entry.origin.family && entry.extras.clip && !command->all && entry.model->mesh->rig)
        return set_error(error, GEL_ERROR_ARGUMENT, "a piece of a body cannot play a clip");
    if (!entry.origin.family && (!choose_clip(&entry, !command->all, &def, error) ||
                                 gel_body_set_def(world, entry.body, &def, error) != GEL_OK))
        return false;
    bodies->entries[index] = entry;
    return def.base.y == height || gel_body_scale(world, entry.body, entry.extras.scale, error) == GEL_OK;
}

/* Runs `font` or `depth`. A word that has been split is made again as a whole. */
static bool restyle(body_list *bodies, gel_world *world, uint32_t index, const command *command, gel_error *error)
{
    body_entry *entry = &bodies->entries[index];
    setting_write(&entry->extras, command);
    const model *styled = model_in_style(entry->model, entry->extras.style, error);
    if (!styled || styled == entry->model)
        return styled != NULL;
    gel_body_def def;
    gel_pins_def no_pins = gel_default_pins_def(GEL_PINS_DEFAULT);
    if (!pieces_gather(bodies, world, &index, &def, error))
        return false;
    entry = &bodies->entries[index];
    entry->model = styled;
    entry->extras.scale = 1;
    return gel_body_clear_regions(world, entry->body, error) == GEL_OK &&
           gel_body_replace_mesh(world, entry->body, styled->mesh, &def, error) == GEL_OK &&
           gel_body_set_pins(world, entry->body, &no_pins, error) == GEL_OK &&
           give_extras(world, entry->body, &entry->extras, error) && pieces_split_again(bodies, world, index, error);
}

bool body_apply(body_list *bodies, gel_world *world, uint32_t index, uint32_t part, const command *command,
                gel_error *error)
{
    gel_body body = body_handle(bodies, index);
    body_extras *extras = extras_of(bodies, index);
    if (body && (command->id == COMMAND_SPLIT || command->id == COMMAND_CUT))
        return pieces_make(bodies, world, index, command, error);
    if (body && (command->id == COMMAND_FONT || command->id == COMMAND_DEPTH))
        return restyle(bodies, world, index, command, error);
    if (body && command->id == COMMAND_PLAY)
        return play(bodies, world, index, command, error);
    if (command->id == COMMAND_PINS_ADD && extras->added_pin_count == GEL_MAX_PIN_SETS)
        return set_error(error, GEL_ERROR_ARGUMENT, "a body may have %d pin sets", GEL_MAX_PIN_SETS);
    if (body && !apply_to_world(world, body, part, command, error))
        return false;
    if (!body && command_home(command->id) == HOME_BODY)
        setting_write(&bodies->default_def, command);
    if (body && command_has(command, TRAIT_REBUILDS))
        extras->scale = 1;
    apply_to_extras(extras, part, command);
    return true;
}
