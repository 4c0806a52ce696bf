/* --info: describes a model, as text or as JSON. */
#ifndef GELATIN_APP_CLI_INFO_H
#define GELATIN_APP_CLI_INFO_H

#include "control/command.h"

void info_print(FILE *out, const model *model);

/* One object, on one line. */
void info_print_json(FILE *out, const model *model);

#endif
