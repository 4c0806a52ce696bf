/* What the model fuzzers share. */
#ifndef GELATIN_TESTS_FUZZING_H
#define GELATIN_TESTS_FUZZING_H

#include "tests/support/lib_mesh.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void stop_at(const char *fault)
{
    if (fault) {
        fprintf(stderr, "failed: %s\n", fault);
        abort();
    }
}

#endif
