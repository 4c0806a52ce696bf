/* A setting on its way from one value to another, and the list of those in a scene. */
#ifndef GELATIN_CONTROL_SPAN_H
#define GELATIN_CONTROL_SPAN_H

#include "control/command.h"

typedef struct span {
    command goal;
    value from[MAX_ARGUMENTS];
} span;

/* `present` holds the setting's values now, with none left to `auto`. */
span span_make(const command *goal, const command *present);

/* The command that sets the value `elapsed` frames in. From the span's duration on, that is its goal. */
command span_at(const span *span, int64_t elapsed);

/* Which one of the settings of its name a command acts on. */
typedef struct setting_address {
    uint32_t owner; /* the handle of a body or an obstacle; 0 for the world, or for bodies yet to be added */
    uint32_t part;  /* a body's pin set or region */
} setting_address;

typedef struct scene_span {
    span span;
    setting_address address;
    int64_t elapsed; /* frames */
} scene_span;

/* In the order that they began. A zeroed one is empty. */
typedef struct span_list {
    scene_span *items;
    size_t count;
} span_list;

void span_list_add(span_list *list, const scene_span *added);
void span_list_remove(span_list *list, size_t index);

/* Each leaves the values where they are. The first ends the span of one setting, and the second those that a body has
 * in one home. */
void span_list_stop(span_list *list, command_id id, setting_address address);
void span_list_stop_home(span_list *list, setting_home home, uint32_t owner);

/* Replaces the content of `to`. */
void span_list_copy(span_list *to, const span_list *from);
void span_list_free(span_list *list);

#endif
