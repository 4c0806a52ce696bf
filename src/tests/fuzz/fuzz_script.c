/* libFuzzer's entry to the script reader. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/script_property.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bool accepted = false;
    const char *broken = script_property_broken(data, size, &accepted);
    if (broken) {
        fprintf(stderr, "%s\n", broken);
        abort();
    }
    return 0;
}
