#include "control/relative.h"

#include <math.h>
#include <stdlib.h>

#include "control/model/first_pin_step.h"
#include "control/settings.h"

#define INFLATED 2
#define TURNTABLE_RATE 30 /* degrees a second */
#define DEGREE (M_PI / 180)

static value flipped(bool now)
{
    return value_word(now ? SWITCH_OFF : SWITCH_ON);
}

static value toggled_vector(gel_vec3 now, value *last, value otherwise)
{
    if (now.x == 0 && now.y == 0 && now.z == 0)
        return last->form == VALUE_GIVEN ? *last : otherwise;
    *last = value_rounded(now.x, now.y, now.z);
    return value_word(0);
}

static void rotate(double *a, double *b, double degrees)
{
    double c = cos(degrees * DEGREE), s = sin(degrees * DEGREE), old = *a;
    *a = c * old - s * *b;
    *b = s * old + c * *b;
}

static value tilted(gel_vec3 gravity, const value *by, double yaw)
{
    double x = gravity.x, y = gravity.y, z = gravity.z;
    rotate(&x, &z, yaw); /* now x is to the camera's right, and z toward it */
    rotate(&x, &y, by->numbers[0]);
    rotate(&z, &y, -by->numbers[1]);
    rotate(&x, &z, -yaw);
    double limit = command_table[COMMAND_GRAVITY].arguments[0].high;
    double shrink = fmin(1, limit / fmax(limit, sqrt(x * x + y * y + z * z)));
    return value_rounded(x * shrink, y * shrink, z * shrink);
}

static uint32_t next_pin_step(const gel_body_view *body, const value *asked)
{
    if (!body || body->pin_set != GEL_PINS_AVERAGE)
        return first_pin_step(body ? body->mesh : NULL);
    uint64_t step = body->pin_step;
    step = asked->form == VALUE_CYCLE ? step + 1 : asked->word == PINS_DOUBLE ? step * 2 : step / 2;
    return step < 1 || step > body->mesh->particle_count ? 1 : (uint32_t)step;
}

static void step_pins(const relative_context *context, command *command)
{
    gel_pins_def *pins = arena_own(context->arena, malloc(sizeof *pins));
    *pins = gel_default_pins_def(GEL_PINS_AVERAGE);
    pins->step = next_pin_step(simulation_active_view(context->simulation), &command->values[0]);
    command->values[0] = (value){.form = VALUE_GIVEN};
    command->pins = pins;
}

static value next_speed(double now, bool faster)
{
    static const double speeds[] = {MIN_SPEED, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 2, 4, MAX_SPEED};
    size_t index = faster ? 0 : COUNT_OF(speeds) - 1;
    while (faster && index + 1 < COUNT_OF(speeds) && speeds[index] <= now)
        index++;
    while (!faster && index > 0 && speeds[index] >= now)
        index--;
    return value_of(speeds[index], 0, 0);
}

static bool is_pinned(const gel_body_view *body, const value *vertex)
{
    uint32_t particle = body ? gel_mesh_find_particle(body->mesh, (uint32_t)vertex->numbers[0]) : GEL_NONE;
    for (uint32_t i = 0; body && i < body->pin_count; i++)
        if (body->pins[i].particle == particle)
            return true;
    return false;
}

/* The body's `auto` is left out of the round, since it shows as the choice that it comes to. */
static value next_word(const argument *argument, int word)
{
    if (argument->field.type != FIELD_CHOICE)
        return flipped(word == SWITCH_ON);
    bool last = !argument->words[word + 1] || (argument->field.unset != 0 && !argument->words[word + 2]);
    return value_word(last ? 0 : word + 1);
}

static value next_value(const relative_context *context, const command *asked)
{
    const body_list *bodies = &context->simulation->bodies;
    command_id id = asked->id;
    if (id == COMMAND_SELECT)
        return value_of(bodies->active + 1 < bodies->count ? bodies->active + 2 : 1, 0, 0);
    value now = (is_view_command(asked) ? view_read(context->view, context->speed, id)
                                        : simulation_read(context->simulation, id))
                    .values[0];
    gel_vec3 default_gravity = gel_default_world_def().gravity;
    switch (id) {
    case COMMAND_GRAVITY:
        return toggled_vector(value_vector(&now), &context->toggled->gravity,
                              value_rounded(default_gravity.x, default_gravity.y, default_gravity.z));
    case COMMAND_WIND:
        return toggled_vector(value_vector(&now), &context->toggled->wind, value_of(5, 0, 2));
    case COMMAND_QUALITY: /* not every build can trace, so that is left out of the round */
        return value_word(now.word < QUALITY_HIGH ? now.word + 1 : QUALITY_AUTO);
    case COMMAND_INFLATE:
        return flipped(now.numbers[0] != 1);
    case COMMAND_CAMERA_TURNTABLE:
        return flipped(now.numbers[0] != 0);
    default:
        return next_word(&command_table[id].arguments[0], now.word);
    }
}

static value traced_or_not(const relative_context *context, const value *asked)
{
    bool traced = context->view->quality == QUALITY_TRACED;
    if (!traced)
        context->toggled->quality = context->view->quality;
    return value_word((int)(value_switch(asked, traced) ? QUALITY_TRACED : context->toggled->quality));
}

/* Puts numbers in place of the words that stand for them. */
static void spell_out(command *command, const relative_context *context)
{
    value *first = &command->values[0];
    if (command->id == COMMAND_INFLATE) {
        *first = value_of(first->word == SWITCH_ON ? INFLATED : 1, 0, 0);
    } else if (command->id == COMMAND_CAMERA_TURNTABLE && first->word == SWITCH_ON) {
        *first = value_of(TURNTABLE_RATE, 0, 0);
    } else if (command->id == COMMAND_SPEED) {
        *first = next_speed(context->speed, first->word == SPEED_FASTER);
    } else if (command->id == COMMAND_ATTRACT) {
        command->values[1] = *first;
        *first = value_of_vector(simulation_world_def(context->simulation).attractor);
    }
}

void command_make_absolute(command *command, const relative_context *context)
{
    value *first = &command->values[0];
    if (command->id == COMMAND_TILT) {
        command->id = COMMAND_GRAVITY;
        *first = tilted(simulation_world_def(context->simulation).gravity, first, context->view->camera.yaw);
    } else if (command->id == COMMAND_TRACE) {
        command->id = COMMAND_QUALITY;
        *first = traced_or_not(context, first);
    } else if (command->id == COMMAND_PINS && first->form != VALUE_GIVEN) {
        step_pins(context, command);
    } else if (command->id == COMMAND_PIN && command->values[1].form == VALUE_CYCLE) {
        command->values[1] = flipped(is_pinned(simulation_active_view(context->simulation), first));
    } else if (first->form == VALUE_CYCLE) {
        *first = next_value(context, command);
    }
    if (first->form != VALUE_GIVEN)
        spell_out(command, context);
}
