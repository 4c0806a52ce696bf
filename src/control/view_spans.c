#include "control/view_spans.h"

#include <stdlib.h>

void view_spans_free(view_spans *spans)
{
    free(spans->items);
    *spans = (view_spans){0};
}

static bool overrides(command_id id, command_id eased)
{
    switch (id) {
    case COMMAND_CLEAR:
        return true;
    case COMMAND_CAMERA_RESET:
        return eased >= COMMAND_CAMERA_ORBIT && eased < COMMAND_CAMERA_RESET;
    case COMMAND_CAMERA_FRAME:
        return eased == COMMAND_CAMERA_ZOOM || eased == COMMAND_CAMERA_PAN;
    default:
        return eased == id;
    }
}

void view_spans_stop(view_spans *spans, command_id id)
{
    for (size_t i = spans->first_live; i < spans->count; i++)
        if (spans->items[i].stop > spans->tick && overrides(id, spans->items[i].span.goal.id))
            spans->items[i].stop = spans->tick;
}

void view_spans_run(view_spans *spans, const command *command, view_settings *view, double *speed)
{
    view_spans_stop(spans, command->id);
    if (!command->duration) {
        view_write(view, speed, command);
        return;
    }
    struct command present = view_read_resolved(view, *speed, command->id);
    struct command before = view_read(view, *speed, command->id);
    before.duration = command->duration;
    spans->items = array_grow(spans->items, spans->count, sizeof *spans->items);
    spans->items[spans->count++] = (view_span){.span = span_make(command, &present),
                                               .before = before,
                                               .start = spans->tick,
                                               .stop = spans->tick + command->duration};
}

static void show(const view_spans *spans, view_settings *view, double *speed)
{
    for (size_t i = spans->first_live; i < spans->count; i++) {
        const view_span *each = &spans->items[i];
        if (spans->tick <= each->start || spans->tick > each->stop)
            continue;
        command now = span_at(&each->span, spans->tick - each->start);
        view_write(view, speed, &now);
    }
}

void view_spans_advance(view_spans *spans, view_settings *view, double *speed)
{
    spans->tick++;
    while (spans->first_live < spans->count && spans->items[spans->first_live].stop < spans->tick)
        spans->first_live++;
    show(spans, view, speed);
}

/* As for the scene, it goes back to before the commands of that frame. */
void view_spans_rewind(view_spans *spans, int64_t frames, view_settings *view, double *speed)
{
    spans->tick -= frames;
    for (; spans->count && spans->items[spans->count - 1].start >= spans->tick; spans->count--)
        view_write(view, speed, &spans->items[spans->count - 1].before);
    spans->first_live = 0;
    for (view_span *each = spans->items; each && each < spans->items + spans->count; each++)
        if (each->stop >= spans->tick)
            each->stop = each->start + each->span.goal.duration;
    show(spans, view, speed);
}
