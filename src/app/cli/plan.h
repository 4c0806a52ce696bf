/* The plan: one checked list of commands, gathered from the config, the options, the models and the scripts. */
#ifndef GELATIN_APP_CLI_PLAN_H
#define GELATIN_APP_CLI_PLAN_H

#include "app/cli/options.h"
#include "app/inputs/model_cache.h"

/* `piped` holds the commands from standard input if they have been read, and may be NULL. `empty` is set to the
 * name of a script that has no commands, or to NULL. On an error the plan has none either. */
bool plan_build(script *plan, const options *options, model_cache *cache, const script *piped, const char **empty,
                gel_error *error);

/* The origin of commands on standard input. A pipe is trusted as the user is; a redirected file only as a script is. */
const command_origin *stdin_origin(void);

/* The last frame that the options or the plan ask for, or UNTIMED if there is no end. */
int64_t plan_last_frame(const script *plan, const options *options, bool headless);

#endif
