/* Tells the user why a body may not behave as they expect. */
#ifndef GELATIN_APP_CHECKS_NOTICES_H
#define GELATIN_APP_CHECKS_NOTICES_H

#include "control/player.h"
#include "util/log.h"

typedef struct reported_notices {
    const model *model;
    uint32_t notices;
} reported_notices;

/* The notices reported for each model, so that each is reported once, even for a pile of copies. A zeroed one is ready.
 */
typedef struct notices {
    reported_notices *items;
    size_t count;
    bool told_of_panorama;
} notices;

void notices_free(notices *notices);

/* Call after each frame. */
void notices_report(notices *notices, const player *player, logger *logger);

/* Call after each simulation command, after which some notices may be reported again. */
void notices_on_command(notices *notices, const command *command);

/* Says so if a `cut` or a `split` has left as many bodies as there were. */
void notices_on_parting(const player *player, const command *done, uint32_t bodies_before, logger *logger);

#endif
