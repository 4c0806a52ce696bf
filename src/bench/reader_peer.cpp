// Debian's tinyobjloader, for bench_reader.c.
#include <tiny_obj_loader.h>

// Returns the number of faces. Nothing is freed: the process is about to end, and that time is not the reader's.
extern "C" size_t peer_read_obj(const char *path)
{
    tinyobj::ObjReaderConfig config;
    config.triangulate = false;
    config.vertex_color = false;
    auto *reader = new tinyobj::ObjReader;
    size_t faces = 0;
    if (reader->ParseFromFile(path, config))
        for (const tinyobj::shape_t &shape : reader->GetShapes())
            faces += shape.mesh.num_face_vertices.size();
    return faces;
}
