/* Rewinding: keyframes, and the commands to run again between them.
 *
 * When keyframes outgrow their budget the older ones are thinned, which makes going back there slower but never changes
 * where it leads. */
#ifndef GELATIN_CONTROL_HISTORY_H
#define GELATIN_CONTROL_HISTORY_H

#include "control/simulation.h"

#define HISTORY_FRAMES ((uint64_t)10 * 60 * GEL_FRAME_RATE)
#define HISTORY_BYTES ((size_t)256 << 20)

typedef struct history history;

/* Starts from the simulation as it is now. It keeps two keyframes even if they are over the budget. NULL on an error.
 */
history *history_create(simulation *simulation, size_t budget, gel_error *error);
void history_destroy(history *history);

/* Call the first after each command that simulation_apply has run, and the second after each step. */
void history_record_command(history *history, const command *command);
void history_record_step(history *history);

/* How many frames can be undone. */
uint64_t history_available_frames(const history *history);

/* Goes back by 1 to history_available_frames frames, to before that frame's commands, and discards what followed. */
bool history_rewind(history *history, uint64_t frames, gel_error *error);

size_t history_bytes(const history *history);

#endif
