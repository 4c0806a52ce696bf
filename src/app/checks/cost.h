/* Hints for settings that make a run crawl: what they cost, and a cheaper one. They go by counts and never by the
 * clock, so a command gives the same messages on every machine. */
#ifndef GELATIN_APP_CHECKS_COST_H
#define GELATIN_APP_CHECKS_COST_H

#include "control/simulation.h"
#include "util/log.h"

/* Call before a command runs, so that there is time to stop it. */
void cost_hint_subdivision(const simulation *simulation, const command *command, logger *logger);

bool cost_is_high(const gel_body_view *view);

/* For a body whose cost is high. */
void cost_hint_body(const simulation *simulation, const body_entry *entry, logger *logger);

#endif
