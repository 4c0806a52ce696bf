/* Fuzzes the .gelmesh reader, with the checksums as given and with them corrected. */
#include "tests/fuzz/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    stop_at(mesh_check_input(data, size, NULL));
    stop_at(mesh_check_with_fixed_checksums(data, size));
    return 0;
}
