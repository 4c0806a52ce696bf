/* Completions for bash, zsh and fish, made from the tables of options and commands. */
#ifndef GELATIN_APP_CLI_COMPLETIONS_H
#define GELATIN_APP_CLI_COMPLETIONS_H

#include "app/cli/options.h"

void completions_generate(FILE *out, manual_format shell);

#endif
