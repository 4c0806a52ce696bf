/* The bodies of a scene, in the world's order, with the model, pin sets, regions and colours of each. */
#ifndef GELATIN_CONTROL_BODY_LIST_H
#define GELATIN_CONTROL_BODY_LIST_H

#include "control/command.h"
#include "control/homes.h"

/* In place of a body's index: the settings that a new body starts with. */
#define NEW_BODIES GEL_MAX_BODIES

/* What a piece was before it was split or cut. */
typedef struct body_origin {
    gel_body family; /* the same for all its pieces; 0 for a body that is whole */
    bool was_split;  /* before any cut */
    gel_body_def def;
} body_origin;

typedef struct body_entry {
    gel_body body;
    const model *model;
    body_extras extras;
    body_origin origin;
} body_entry;

typedef struct body_list {
    uint32_t count, active;
    gel_body_def default_def;
    body_extras default_extras;
    body_entry entries[GEL_MAX_BODIES];
} body_list;

/* Makes the list empty, with every default. It leaves the world to the caller. */
void bodies_init(body_list *bodies);

bool bodies_remove(body_list *bodies, gel_world *world, uint32_t index, gel_error *error);

/* The index of a handle, or GEL_NONE. The handle 0 gives NEW_BODIES, and the other way round. */
uint32_t bodies_find(const body_list *bodies, gel_body body);
gel_body body_handle(const body_list *bodies, uint32_t index);

/* The active body, or NEW_BODIES if there is none. */
uint32_t bodies_active(const body_list *bodies);

gel_body_def body_def_of(const body_list *bodies, const gel_world *world, uint32_t index, bool resolved);

#endif
