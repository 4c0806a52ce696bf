/* Tells the user why a body may not behave as they expect. */
#ifndef GELATIN_APP_RUN_NOTICES_H
#define GELATIN_APP_RUN_NOTICES_H

#include "control/player.h"
#include "util/log.h"

typedef struct told {
    const model *model;
    uint32_t notices;
} told;

/* What has been told of each model, so that it is told once, even of a pile of copies. A zeroed one is ready. */
typedef struct notices {
    told *items;
    size_t count;
} notices;

void notices_free(notices *notices);

/* Call after each frame. */
void notices_report(notices *notices, const player *player, logger *logger);

/* Call after each simulation command, which may make a notice news again. */
void notices_on_command(notices *notices, const command *command);

#endif
