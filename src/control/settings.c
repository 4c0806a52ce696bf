#include "control/settings.h"

#include <math.h>
#include <string.h>

static bool is_auto(const argument *argument, const value *value)
{
    return value->form == VALUE_WORD && strcmp(argument->words[value->word], "auto") == 0;
}

static void write_field(char *home, const argument *argument, const value *value, const command *command)
{
    const field *field = &argument->field;
    void *place = home + field->offset;
    bool given = value->form == VALUE_GIVEN;
    switch (field->type) {
    case FIELD_COLOR:
    case FIELD_FLOAT:
        for (size_t i = 0; i < argument_width(argument); i++)
            ((float *)place)[i] = (float)(given ? value->numbers[i] : field->unset);
        if (field->type == FIELD_COLOR)
            *(bool *)(home + field->given_offset) = given;
        return;
    case FIELD_DOUBLE:
        *(double *)place = value->numbers[0];
        return;
    case FIELD_INTEGER:
        *(uint32_t *)place = (uint32_t)(int64_t)(given ? value->numbers[0] : field->unset);
        return;
    case FIELD_SWITCH:
    case FIELD_SECOND_WORD:
        *(bool *)place = value->word == (field->type == FIELD_SECOND_WORD);
        return;
    case FIELD_TRISTATE:
        *(int32_t *)place = is_auto(argument, value) ? GEL_AUTO : value->word == SWITCH_ON;
        return;
    case FIELD_CHOICE:
        *(int32_t *)place = field->unset != 0 && is_auto(argument, value) ? GEL_AUTO : value->word;
        return;
    case FIELD_TEXT:
        *(const char **)place = !given ? NULL : argument->type == ARGUMENT_TEXT ? command->text : command->path;
        return;
    case FIELD_NONE:
        return;
    }
}

void setting_write(void *home, const command *command)
{
    const argument *arguments = command_table[command->id].arguments;
    for (size_t i = 0; i < MAX_ARGUMENTS; i++)
        write_field(home, &arguments[i], &command->values[i], command);
}

static value last_word(const argument *argument)
{
    int last = 0;
    while (argument->words[last + 1])
        last++;
    return value_word(last);
}

/* The last word stands for a stored number that the argument could not take. */
static value number_or_word(const argument *argument, double number)
{
    return argument->words && number < argument->low ? last_word(argument) : value_of(number, 0, 0);
}

static value read_field(const char *home, const argument *argument)
{
    const field *field = &argument->field;
    const void *place = home + field->offset;
    const float *floats = place;
    const int32_t *integer = place;
    size_t width = argument_width(argument);
    switch (field->type) {
    case FIELD_COLOR:
        return *(const bool *)(home + field->given_offset) ? value_of(floats[0], floats[1], floats[2]) : value_word(0);
    case FIELD_FLOAT:
        return width == 1 ? number_or_word(argument, floats[0])
                          : value_of(floats[0], floats[1], width == 3 ? floats[2] : 0);
    case FIELD_DOUBLE:
        return value_of(*(const double *)place, 0, 0);
    case FIELD_INTEGER:
        return argument->words ? number_or_word(argument, *integer) : value_of((uint32_t)*integer, 0, 0);
    case FIELD_SWITCH:
    case FIELD_SECOND_WORD:
        return value_word(*(const bool *)place == (field->type == FIELD_SECOND_WORD));
    case FIELD_TRISTATE:
        return value_word(*integer == GEL_AUTO ? SWITCH_AUTO : *integer ? SWITCH_ON : SWITCH_OFF);
    case FIELD_CHOICE:
        return *integer == GEL_AUTO ? last_word(argument) : value_word(*integer);
    default:
        return (value){0};
    }
}

command setting_read(const void *home, command_id id)
{
    command present = command_of(id, (value){0});
    for (size_t i = 0; i < MAX_ARGUMENTS; i++)
        present.values[i] = read_field(home, &command_table[id].arguments[i]);
    return present;
}

bool is_view_command(const command *command)
{
    return command_table[command->id].kind == KIND_VIEW && !command_has(command, TRAIT_BODY | TRAIT_COLLIDER);
}

/* A span moves the latest beam, where a plain command adds another. */
static bool adds_a_beam(const view_settings *view, const command *command)
{
    return command->id == COMMAND_BEAM && command->values[0].form == VALUE_GIVEN &&
           (!command->duration || !view->beam_count);
}

bool view_can_take(const view_settings *view, const command *command, gel_error *error)
{
    return !adds_a_beam(view, command) || view->beam_count < MAX_BEAMS ||
           set_error(error, GEL_ERROR_ARGUMENT, "there may be %d beams; 'beam none' clears them", MAX_BEAMS);
}

/* A few commands set more than their rows' fields. */
void view_write(view_settings *view, double *speed, const command *command)
{
    const value *value = &command->values[0];
    camera_settings *camera = &view->camera;
    if (adds_a_beam(view, command))
        memmove(view->beams + 1, view->beams, view->beam_count++ * sizeof *view->beams);
    setting_write(command_home(command->id) == HOME_SPEED ? (void *)speed : view, command);
    switch (command->id) {
    case COMMAND_BACKGROUND:
        view->backdrop = value->form == VALUE_GIVEN         ? BACKDROP_COLOR
                         : value->word == BACKGROUND_STUDIO ? BACKDROP_STUDIO
                                                            : BACKDROP_TRANSPARENT;
        break;
    case COMMAND_ENVIRONMENT:
        view->dark_room = value->form == VALUE_WORD && value->word == ENVIRONMENT_DARK;
        break;
    case COMMAND_BEAM:
        view->beam_count = value->form == VALUE_GIVEN ? view->beam_count : 0;
        break;
    case COMMAND_HUD:
        view->hud = value->word != SWITCH_OFF;
        view->record_hud = value->word == SWITCH_ON;
        break;
    case COMMAND_CAMERA_ORBIT:
        camera->pitch = fmaxf(-CAMERA_MAX_PITCH, fminf(camera->pitch, CAMERA_MAX_PITCH));
        break;
    case COMMAND_CAMERA_FRAME:
        camera->zoom = 1;
        camera->pan[0] = camera->pan[1] = 0;
        break;
    case COMMAND_CAMERA_RESET:
        *camera = view_defaults().camera;
        break;
    default:
        break;
    }
}

command view_read(const view_settings *view, double speed, command_id id)
{
    if (id == COMMAND_BACKGROUND && view->backdrop != BACKDROP_COLOR)
        return command_of(id,
                          value_word(view->backdrop == BACKDROP_STUDIO ? BACKGROUND_STUDIO : BACKGROUND_TRANSPARENT));
    if (id == COMMAND_BEAM && !view->beam_count)
        return command_of(id, value_word(0));
    return setting_read(command_home(id) == HOME_SPEED ? (const void *)&speed : view, id);
}

command view_read_resolved(const view_settings *view, double speed, command_id id)
{
    if (id == COMMAND_BACKGROUND || id == COMMAND_GROUND)
        return command_of(id, value_of_vector(id == COMMAND_GROUND ? view_ground(view) : view_background(view)));
    return view_read(view, speed, id);
}
