#include "control/settings.h"

#include <math.h>

#define TURNTABLE_RATE 30.0f /* degrees a second */

/* The words `auto`, `file` and `off` leave the value to the library. */
static float number_or_auto(const value *value)
{
    return value->form == VALUE_GIVEN ? (float)value->numbers[0] : GEL_AUTO;
}

static bool is_on(const value *value)
{
    return value->word == SWITCH_ON;
}

static int32_t switch_or_auto(const value *value)
{
    return value->word == SWITCH_AUTO ? GEL_AUTO : is_on(value);
}

static bool edit_material(gel_body_def *def, command_id id, const value *value)
{
    switch (id) {
    case COMMAND_MATERIAL:
        def->material = value->word < GEL_MATERIAL_COUNT ? (gel_material)value->word : GEL_MATERIAL_AUTO;
        return true;
    case COMMAND_YOUNG:
        def->young = number_or_auto(value);
        return true;
    case COMMAND_POISSON:
        def->poisson = number_or_auto(value);
        return true;
    case COMMAND_DENSITY:
        def->density = number_or_auto(value);
        return true;
    case COMMAND_FRICTION:
        def->friction = number_or_auto(value);
        return true;
    case COMMAND_VISCOSITY:
        def->viscosity = number_or_auto(value);
        return true;
    case COMMAND_CLING:
        def->cling = number_or_auto(value);
        return true;
    case COMMAND_THICKNESS:
        def->thickness = number_or_auto(value);
        return true;
    case COMMAND_BEND:
        def->bend = number_or_auto(value);
        return true;
    case COMMAND_PRESSURE:
        def->pressure = number_or_auto(value);
        return true;
    case COMMAND_SELF_COLLISION:
        def->self_collision = switch_or_auto(value);
        return true;
    case COMMAND_TEAR:
        def->tear = (float)value->numbers[0];
        return true;
    default:
        return false;
    }
}

bool edit_body_def(gel_body_def *def, const command *command)
{
    const value *value = &command->values[0];
    switch (command->id) {
    case COMMAND_SIZE:
        def->size = number_or_auto(value);
        return true;
    case COMMAND_DROP:
        def->base.y = (float)value->numbers[0];
        return true;
    case COMMAND_UP:
        def->z_up = value->word == UP_Z;
        return true;
    case COMMAND_SUBDIVIDE:
        def->subdivide = (uint32_t)value->numbers[0];
        return true;
    case COMMAND_DETAIL:
        def->detail = (int32_t)number_or_auto(value);
        return true;
    case COMMAND_GLUE:
        def->glue = switch_or_auto(value);
        return true;
    case COMMAND_JIGGLE:
        def->jiggle = is_on(value);
        return true;
    case COMMAND_PUFF:
        def->puff = is_on(value);
        return true;
    case COMMAND_EXPERIMENT:
        def->experiment = is_on(value);
        return true;
    case COMMAND_STRENGTH:
        def->strength = (float)value->numbers[0];
        return true;
    case COMMAND_INFLATE:
        def->inflate = (float)value->numbers[0];
        return true;
    default:
        return edit_material(def, command->id, value);
    }
}

bool edit_body_extras(body_extras *extras, const command *command)
{
    const value *value = &command->values[0];
    switch (command->id) {
    case COMMAND_PINS:
        extras->pins = command->pins;
        return true;
    case COMMAND_SCALE:
        extras->scale *= (float)value->numbers[0];
        return true;
    case COMMAND_COLOR:
        extras->colored = value->form == VALUE_GIVEN;
        extras->color = value_vector(value);
        return true;
    case COMMAND_FINISH:
        extras->finish = (surface_finish)value->word;
        return true;
    case COMMAND_TEXTURE:
        extras->texture = command->path;
        return true;
    default:
        return false;
    }
}

bool edit_world_def(gel_world_def *def, const command *command)
{
    const value *value = &command->values[0];
    switch (command->id) {
    case COMMAND_GRAVITY:
        def->gravity = value_vector(value);
        return true;
    case COMMAND_WIND:
        def->wind = value_vector(value);
        return true;
    case COMMAND_FLOOR:
        def->floor = is_on(value);
        return true;
    case COMMAND_DAMPING:
        def->damping = number_or_auto(value);
        return true;
    case COMMAND_SUBSTEPS:
        def->substeps = (int32_t)number_or_auto(value);
        return true;
    case COMMAND_SLEEP:
        def->sleep = is_on(value);
        return true;
    case COMMAND_SEED:
        def->seed = (uint32_t)value->numbers[0];
        return true;
    default:
        return false;
    }
}

static bool edit_camera(camera_settings *camera, command_id id, const value *value)
{
    gel_vec3 numbers = value_vector(value);
    switch (id) {
    case COMMAND_CAMERA_ORBIT:
        camera->yaw = numbers.x;
        camera->pitch = fmaxf(-CAMERA_MAX_PITCH, fminf(numbers.y, CAMERA_MAX_PITCH));
        return true;
    case COMMAND_CAMERA_ZOOM:
        camera->zoom = numbers.x;
        return true;
    case COMMAND_CAMERA_PAN:
        camera->pan[0] = numbers.x;
        camera->pan[1] = numbers.y;
        return true;
    case COMMAND_CAMERA_FOV:
        camera->fov = numbers.x;
        return true;
    case COMMAND_CAMERA_APERTURE:
        camera->aperture = numbers.x;
        return true;
    case COMMAND_CAMERA_TURNTABLE:
        camera->turntable = value->form != VALUE_GIVEN && is_on(value) ? TURNTABLE_RATE : numbers.x;
        return true;
    case COMMAND_CAMERA_FOLLOW:
        camera->follow = is_on(value);
        return true;
    case COMMAND_CAMERA_FRAME:
        camera->zoom = 1;
        camera->pan[0] = camera->pan[1] = 0;
        return true;
    case COMMAND_CAMERA_RESET:
        *camera = view_defaults().camera;
        return true;
    default:
        return false;
    }
}

bool edit_view(view_settings *view, const command *command)
{
    const value *value = &command->values[0];
    switch (command->id) {
    case COMMAND_DRAW:
        view->draw = (draw_mode)value->word;
        return true;
    case COMMAND_VIEW:
        view->coloring = (coloring)value->word;
        return true;
    case COMMAND_BACKGROUND:
        if (value->form == VALUE_GIVEN)
            view->background = value_vector(value);
        view->backdrop = value->form == VALUE_GIVEN         ? BACKDROP_COLOR
                         : value->word == BACKGROUND_STUDIO ? BACKDROP_STUDIO
                                                            : BACKDROP_TRANSPARENT;
        return true;
    case COMMAND_GROUND:
        view->ground_colored = value->form == VALUE_GIVEN;
        view->ground = value_vector(value);
        return true;
    case COMMAND_GRID:
        view->grid = is_on(value);
        return true;
    case COMMAND_LIGHT:
        view->light[0] = (float)value->numbers[0];
        view->light[1] = (float)value->numbers[1];
        return true;
    case COMMAND_BLUR:
        view->blur = (float)value->numbers[0];
        return true;
    case COMMAND_CAPTION:
        view->caption = command->text;
        return true;
    case COMMAND_SHADING:
        view->shading = (shading)value->word;
        return true;
    case COMMAND_QUALITY:
        view->quality = (quality)value->word;
        return true;
    case COMMAND_MARKS:
        view->mark_pins = is_on(value);
        return true;
    case COMMAND_HUD:
        view->hud = value->word != SWITCH_OFF;
        view->record_hud = is_on(value);
        return true;
    default:
        return edit_camera(&view->camera, command->id, value);
    }
}
