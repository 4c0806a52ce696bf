#include "import/core/formats.h"

#include <stdlib.h>
#include <string.h>

#include "util/text.h"

const format_row format_table[FORMAT_COUNT] = {
    [FORMAT_NATIVE] = {"OBJ", ".obj", true, false, true},       [FORMAT_STL] = {"STL", ".stl", false, false, false},
    [FORMAT_PLY] = {"PLY", ".ply", false, false, true},         [FORMAT_GLTF] = {"glTF", ".gltf", true, true, true},
    [FORMAT_GLB] = {"glTF", ".glb", true, true, true},          [FORMAT_FBX] = {"FBX", ".fbx", true, false, false},
    [FORMAT_COLLADA] = {"Collada", ".dae", true, false, false}, [FORMAT_3MF] = {"3MF", ".3mf", true, false, true},
    [FORMAT_SVG] = {"SVG", ".svg", false, false, false},
};

/* A file starts with one text, in any case, and has the other somewhere in its head. */
static const struct {
    const char *start, *within;
    model_format format;
} signatures[] = {
    {"\x89GELMESH", "", FORMAT_NATIVE},
    {"version https://git-lfs", "", FORMAT_NATIVE},
    {"<!doctype html", "", FORMAT_NATIVE},
    {"<html", "", FORMAT_NATIVE},
    {"solid", "facet", FORMAT_STL},
    {"ply", "format ", FORMAT_PLY},
    {"glTF", "", FORMAT_GLB},
    {"{", "\"asset\"", FORMAT_GLTF},
    {"Kaydara FBX", "", FORMAT_FBX},
    {"; FBX", "", FORMAT_FBX},
    {"<", "<COLLADA", FORMAT_COLLADA},
    {"<", "<svg", FORMAT_SVG},
};

uint64_t binary_stl_size(const void *head, size_t head_size)
{
    uint64_t count = 0;
    if (head_size < STL_HEADER_SIZE)
        return 0;
    for (size_t i = STL_HEADER_SIZE; i-- > STL_HEADER_SIZE - 4;)
        count = count << 8 | ((const unsigned char *)head)[i];
    return STL_HEADER_SIZE + STL_TRIANGLE_SIZE * count;
}

model_format format_of(const char *name, const void *head, size_t head_size, uint64_t size)
{
    char text[FORMAT_HEAD_SIZE + 1] = "";
    memcpy(text, head, head_size < FORMAT_HEAD_SIZE ? head_size : FORMAT_HEAD_SIZE);
    const char *start = text + strspn(text, "\xef\xbb\xbf \t\r\n");
    if (size > STL_HEADER_SIZE && binary_stl_size(head, head_size) == size)
        return FORMAT_STL;
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (strncasecmp(start, signatures[i].start, strlen(signatures[i].start)) == 0 &&
            strcasestr(start, signatures[i].within) && !strstr(start, "\nv "))
            return signatures[i].format;
    for (model_format format = 0; size > 0 && !strstr(text, "\nv ") && format < FORMAT_COUNT; format++)
        if (text_ends_with(name, format_table[format].extension))
            return format;
    return FORMAT_NATIVE;
}
