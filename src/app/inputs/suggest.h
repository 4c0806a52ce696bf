/* "Did you mean" for the name of a model or script that is missing. */
#ifndef GELATIN_APP_INPUTS_SUGGEST_H
#define GELATIN_APP_INPUTS_SUGGEST_H

#include <gelatin/base.h>

/* Adds the name that was probably meant to an error about a missing file, which was typed as `name`. */
void suggest_file(const char *name, const char *path, gel_error *error);

#endif
