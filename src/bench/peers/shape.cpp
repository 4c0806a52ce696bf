#include "shape.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>

#include <gelatin/mesh.h>

namespace
{

using Face = std::vector<uint32_t>;

// Takes the welded, outward mesh, so that every solver gets the same one.
Shape from_mesh(const gel_mesh *mesh)
{
    Shape shape;
    double size = 0;
    for (int axis = 0; axis < 3; axis++)
        size = std::max(size, mesh->high[axis] - mesh->low[axis]);
    const double base[] = {(mesh->low[0] + mesh->high[0]) / 2, mesh->low[1] - size / 2,
                           (mesh->low[2] + mesh->high[2]) / 2};
    auto place = [&](float value, int axis) {
        return float((mesh->origin[axis] + mesh->unit * value - base[axis]) / size);
    };
    for (const gel_vec3 *p = mesh->positions; p < mesh->positions + mesh->particle_count; p++)
        shape.points.push_back({place(p->x, 0), place(p->y, 1), place(p->z, 2)});
    for (size_t e = 0; e < mesh->edge_count; e++)
        shape.edges.push_back({mesh->edges[2 * e], mesh->edges[2 * e + 1]});
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        shape.face_sizes.push_back(mesh->face_start[f + 1] - mesh->face_start[f]);
        for (uint32_t c = mesh->face_start[f]; c < mesh->face_start[f + 1]; c++)
            shape.corners.push_back(mesh->vertex_particle[mesh->corner_vertex[c]]);
    }
    for (const uint32_t *t = mesh->triangle_particles; shape.triangles.size() < mesh->triangle_count; t += 3)
        shape.triangles.push_back({t[0], t[1], t[2]});
    shape.side_count = mesh->edge_count;
    shape.closed = mesh->closed;
    gel_mesh_release(mesh);
    return shape;
}

Shape from_faces(const Points &points, const std::vector<Face> &faces)
{
    std::vector<uint32_t> corners, sizes;
    for (const Face &face : faces) {
        corners.insert(corners.end(), face.begin(), face.end());
        sizes.push_back(uint32_t(face.size()));
    }
    gel_polygons polygons = {points.data(), uint32_t(points.size()), corners.data(), sizes.data(),
                             uint32_t(sizes.size())};
    const gel_mesh *mesh;
    gel_error error;
    if (gel_mesh_create(nullptr, &polygons, &mesh, &error) != GEL_OK)
        throw std::runtime_error(error.message);
    return from_mesh(mesh);
}

template <typename Place> void add_grid(Points &points, std::vector<Face> &faces, uint32_t side, Place place)
{
    for (uint32_t row = 0; row < side; row++) {
        for (uint32_t column = 0; column < side; column++) {
            auto here = uint32_t(points.size());
            points.push_back(place(float(column), float(row)));
            if (row + 1 < side && column + 1 < side)
                faces.push_back({here, here + side, here + side + 1, here + 1});
        }
    }
}

gel_vec3 on_sphere(gel_vec3 p)
{
    float length = distance(p, {});
    return {p.x / length, p.y / length, p.z / length};
}

double volume_of(const Shape &shape, const Points &points)
{
    double sum = 0;
    for (const auto &triangle : shape.triangles) {
        gel_vec3 a = points[triangle[0]], b = points[triangle[1]], c = points[triangle[2]];
        sum += double(a.x + b.x + c.x) * ((b.y - a.y) * (c.z - a.z) - (b.z - a.z) * (c.y - a.y));
    }
    return sum / 6;
}

double shape_error(const Points &rest, const Points &now)
{
    double change = 0, whole = 0;
    for (size_t i = 1; i <= 4000; i++) {
        size_t a = i * 7919 % rest.size(), b = i * i * 104729 % rest.size();
        double length = distance(rest[a], rest[b]);
        change += std::pow(distance(now[a], now[b]) - length, 2);
        whole += length * length;
    }
    return std::sqrt(change / whole);
}

} // namespace

float distance(gel_vec3 a, gel_vec3 b)
{
    return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

Shape make_cloth(uint32_t side)
{
    Points points;
    std::vector<Face> faces;
    add_grid(points, faces, side, [](float x, float z) { return gel_vec3{x, 0, z}; });
    Shape shape = from_faces(points, faces);
    for (const Face &face : faces) {
        shape.edges.push_back({face[0], face[2]});
        shape.edges.push_back({face[1], face[3]});
    }
    shape.pins = {0, side - 1};
    return shape;
}

Shape make_model(const std::string &path, bool hung)
{
    const gel_mesh *mesh;
    gel_error error;
    if (gel_mesh_load(nullptr, path.c_str(), &mesh, &error) != GEL_OK)
        throw std::runtime_error(error.message);
    Shape shape = from_mesh(mesh);
    if (shape.triangles.empty())
        throw std::runtime_error(path + ": the model has no faces");
    float top = 0;
    for (gel_vec3 point : shape.points)
        top = std::max(top, point.y);
    for (uint32_t i = 0; hung && i < shape.points.size(); i++)
        if (top - shape.points[i].y <= 0.04f * (top - 0.5f))
            shape.pins.push_back(i);
    return shape;
}

Shape make_icosphere(uint32_t splits)
{
    // Two poles, and between them two rings of five, half a step apart.
    Points points = {{0, 1, 0}, {0, -1, 0}};
    std::vector<Face> faces;
    for (uint32_t i = 0; i < 10; i++) {
        float angle = float(i) * float(M_PI) / 5;
        points.push_back(on_sphere({std::cos(angle), i % 2 ? -0.5f : 0.5f, std::sin(angle)}));
        faces.push_back({2 + i, 2 + (i + 1) % 10, 2 + (i + 2) % 10});
        faces.push_back({i % 2, 2 + i, 2 + (i + 2) % 10});
    }
    for (; splits > 0; splits--) {
        std::map<std::pair<uint32_t, uint32_t>, uint32_t> middles;
        auto middle = [&](uint32_t i, uint32_t j) {
            auto [entry, fresh] = middles.try_emplace(std::minmax(i, j), uint32_t(points.size()));
            gel_vec3 a = points[i], b = points[j];
            if (fresh)
                points.push_back(on_sphere({a.x + b.x, a.y + b.y, a.z + b.z}));
            return entry->second;
        };
        std::vector<Face> finer;
        for (const Face &f : faces) {
            uint32_t a = middle(f[0], f[1]), b = middle(f[1], f[2]), c = middle(f[2], f[0]);
            finer.insert(finer.end(), {{f[0], a, c}, {f[1], b, a}, {f[2], c, b}, {a, b, c}});
        }
        faces = finer;
    }
    return from_faces(points, faces);
}

Shape make_block(uint32_t side)
{
    Points points;
    std::vector<Face> faces;
    for (float level : {0.0f, float(side - 1)}) {
        add_grid(points, faces, side, [=](float u, float v) { return gel_vec3{level, u, v}; });
        add_grid(points, faces, side, [=](float u, float v) { return gel_vec3{u, level, v}; });
        add_grid(points, faces, side, [=](float u, float v) { return gel_vec3{u, v, level}; });
    }
    Shape shape = from_faces(points, faces);
    shape.lattice = side;
    return shape;
}

Quality judge(const Shape &shape, const Points &now)
{
    Quality quality;
    for (size_t e = 0; e < shape.side_count; e++) {
        auto [a, b] = shape.edges[e];
        double strain = std::abs(distance(now[a], now[b]) / distance(shape.points[a], shape.points[b]) - 1);
        quality.mean_strain += strain / double(shape.side_count);
        quality.max_strain = std::max(quality.max_strain, strain);
    }
    quality.volume = shape.closed ? volume_of(shape, now) / volume_of(shape, shape.points) : 0;
    quality.shape_error = shape_error(shape.points, now);
    quality.blown_up = !(quality.mean_strain < 2 && distance(now[0], shape.points[0]) < 10);
    return quality;
}
