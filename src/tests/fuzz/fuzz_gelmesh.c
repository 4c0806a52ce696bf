#include "tests/fuzz/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    stop_at(mesh_try(data, size, NULL));
    stop_at(mesh_try_resealed(data, size));
    return 0;
}
