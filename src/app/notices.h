/* Tells the user why a body may not behave as they expect. */
#ifndef GELATIN_APP_NOTICES_H
#define GELATIN_APP_NOTICES_H

#include "app/voice.h"
#include "control/player.h"

/* What has been told of each body, so that it is told once. A zeroed one is ready. */
typedef struct notices {
    uint32_t told[GEL_MAX_BODIES];
} notices;

/* Call after each frame. */
void notices_tell(notices *notices, const player *player, voice *voice);

/* Call after each simulation command, which may make a notice news again. */
void notices_heed(notices *notices, const command *command);

#endif
