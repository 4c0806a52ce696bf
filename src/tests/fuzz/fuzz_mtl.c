/* Fuzzes the MTL reader. */
#include "tests/fuzz/fuzzing.h"

#include <sys/mman.h>
#include <unistd.h>

/* The input is an in-memory MTL file, named by a model whose folder holds the test cases' images. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int library = memfd_create("library", 0);
    if (library < 0 || write(library, data, size) != (ssize_t)size)
        stop_at("the library could not be written");
    char model[256];
    int length = snprintf(model, sizeof model,
                          "mtllib /proc/self/fd/%d\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nusemtl red\nf 1 3 2\n"
                          "usemtl Paint #1\nf 1 2 4\nusemtl rouge fonc\xe9\nf 2 3 4\nusemtl a\nf 3 1 4\n",
                          library);
    stop_at(mesh_check_input(model, (size_t)length, "src/tests/data/obj-cases"));
    close(library);
    return 0;
}
