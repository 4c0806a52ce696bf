/* What must hold of any bytes given to the script reader. The property test and the fuzzer share it. */
#ifndef GELATIN_TESTS_SUPPORT_SCRIPT_PROPERTY_H
#define GELATIN_TESTS_SUPPORT_SCRIPT_PROPERTY_H

#include <stdbool.h>
#include <stddef.h>

/* NULL if all is well, else which rule was broken. `accepted` tells whether the bytes were a script. */
const char *script_property_broken(const void *data, size_t size, bool *accepted);

#endif
