/* Fuzzes the OBJ reader. */
#include "tests/fuzz/fuzzing.h"

/* With no folder, no input can make it open a file. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    stop_at(mesh_check_input(data, size, NULL));
    return 0;
}
