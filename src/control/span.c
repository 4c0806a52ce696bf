/* The values feed the simulation, so the easings are polynomials, which give the same bits on every system. */
#include "control/span.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double ease(easing easing, double t)
{
    switch (easing) {
    case EASING_LINEAR:
        return t;
    case EASING_IN:
        return t * t;
    case EASING_OUT:
        return t * (2 - t);
    default:
        return t * t * (3 - 2 * t);
    }
}

span span_make(const command *goal, const command *present)
{
    span made = {.goal = *goal};
    memcpy(made.from, present->values, sizeof made.from);
    if (goal->id == COMMAND_ATTRACT && present->values[1].numbers[0] == 0) /* with no pull, it has no place to leave */
        made.from[0] = goal->values[0];
    if (goal->id == COMMAND_BEAM && present->values[0].form != VALUE_GIVEN) /* nor has the first beam */
        memcpy(made.from, goal->values, sizeof made.from);
    if (goal->id == COMMAND_SCALE) /* it multiplies */
        made.from[0] = value_of(1, 0, 0);
    return made;
}

static value mix(const argument *argument, const value *from, const value *to, double fraction)
{
    value mixed = value_of(0, 0, 0);
    for (size_t i = 0; i < argument_width(argument); i++) {
        double a = from->form == VALUE_GIVEN ? from->numbers[i] : argument->off;
        double b = to->form == VALUE_GIVEN ? to->numbers[i] : argument->off;
        double number = a + (b - a) * fraction;
        mixed.numbers[i] = argument->type == ARGUMENT_INTEGER ? round(number) : number;
    }
    return mixed;
}

command span_at(const span *span, int64_t elapsed)
{
    command now = span->goal;
    const argument *arguments = command_table[now.id].arguments;
    if (elapsed >= now.duration)
        return now;
    double fraction = ease(now.easing, (double)elapsed / (double)now.duration);
    for (size_t i = 0; i < MAX_ARGUMENTS; i++)
        if (argument_eases(&arguments[i]))
            now.values[i] = mix(&arguments[i], &span->from[i], &span->goal.values[i], fraction);
    return now;
}

void span_list_add(span_list *list, const scene_span *added)
{
    list->items = array_grow(list->items, list->count, sizeof *list->items);
    list->items[list->count++] = *added;
}

void span_list_remove(span_list *list, size_t index)
{
    memmove(&list->items[index], &list->items[index + 1], (--list->count - index) * sizeof *list->items);
}

void span_list_stop(span_list *list, command_id id, setting_address address)
{
    for (size_t i = list->count; i-- > 0;) {
        const scene_span *each = &list->items[i];
        if (each->span.goal.id == id && each->address.owner == address.owner && each->address.part == address.part)
            span_list_remove(list, i);
    }
}

void span_list_stop_home(span_list *list, setting_home home, uint32_t owner)
{
    for (size_t i = list->count; i-- > 0;)
        if (command_home(list->items[i].span.goal.id) == home && list->items[i].address.owner == owner)
            span_list_remove(list, i);
}

void span_list_copy(span_list *to, const span_list *from)
{
    span_list_free(to);
    for (size_t i = 0; i < from->count; i++)
        span_list_add(to, &from->items[i]);
}

void span_list_free(span_list *list)
{
    free(list->items);
    *list = (span_list){0};
}
