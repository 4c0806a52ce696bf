// The bodies that every solver is given, and the measures that judge them all alike.
#pragma once

#include <array>
#include <string>
#include <vector>

#include <gelatin/base.h>

using Points = std::vector<gel_vec3>;

struct Shape {
    Points points;                              // m, where they start
    std::vector<std::array<uint32_t, 2>> edges; // the faces' sides, then any braces
    size_t side_count = 0;
    std::vector<uint32_t> corners, face_sizes;
    std::vector<std::array<uint32_t, 3>> triangles;
    std::vector<uint32_t> pins; // a shape with none falls on a floor
    bool closed = false;
    uint32_t lattice = 0; // if not 0, it is the surface of a solid with this many points a side
};

// Each is 1 m long, centred on x = z = 0, and starts 0.5 m up.
Shape make_cloth(uint32_t side); // level, braced by both diagonals, and pinned at two corners
Shape make_model(const std::string &path, bool hung);
Shape make_icosphere(uint32_t splits);
Shape make_block(uint32_t side);

struct Quality {
    double mean_strain = 0, max_strain = 0; // of the faces' sides
    double volume = 0;                      // as a share of that at rest
    double shape_error = 0;                 // RMS change in the distance between pairs of points, over its RMS at rest
    bool blown_up = false;
};

Quality judge(const Shape &shape, const Points &now);

float distance(gel_vec3 a, gel_vec3 b);
