/* The help, the man page, the reference tables and the shells' completions, all made from the program's own tables. */
#ifndef GELATIN_APP_CLI_MANUAL_H
#define GELATIN_APP_CLI_MANUAL_H

#include "app/cli/options.h"

void manual_help(FILE *out);
void manual_generate(FILE *out, manual_format format);

#endif
