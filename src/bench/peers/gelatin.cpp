#include <numeric>
#include <stdexcept>

#include <gelatin/physics.h>

#include "solver.hpp"

namespace
{

// Immediate mode: exactly the shape's particles and edges. They stay in the order given, unless they are a grid.
class Stages : public Solver
{
  public:
    Stages(const Shape &shape, const Settings &settings)
        : substeps(settings.substeps), slots(shape.points.size()), particles(shape.points.size())
    {
        std::iota(slots.begin(), slots.end(), 0);
        if (shape.columns && settings.as_grid)
            gel_order_grid(shape.columns, uint32_t(slots.size()) / shape.columns, slots.data());
        for (size_t i = 0; i < slots.size(); i++)
            particles[slots[i]] = {{shape.points[i], 1, {}, 0}};
        for (uint32_t pin : shape.pins)
            particles[slots[pin]].inverse_mass = 0;
        std::vector<gel_edge> list;
        list.reserve(shape.edges.size());
        for (auto [a, b] : shape.edges)
            list.push_back({slots[std::min(a, b)], slots[std::max(a, b)], distance(shape.points[a], shape.points[b]),
                            settings.compliance});
        auto count = uint32_t(list.size()), particle_count = uint32_t(particles.size());
        std::unique_ptr<char[]> scratch(new char[gel_scratch_size(count, particle_count)]);
        memory.reset(new char[gel_edges_size(count, particle_count)]);
        edges = gel_edges_build(list.data(), count, particle_count, memory.get(), scratch.get());
    }

    void step() override
    {
        gel_motion motion = {};
        motion.dt = frame_seconds / float(substeps);
        motion.gravity = {0, gravity, 0};
        motion.damping = drag;
        gel_tuning tuning = {motion.dt, 1, 1, false};
        for (int i = 0; i < substeps; i++)
            gel_integrate_edges(nullptr, edges, particles.data(), &motion, &tuning);
    }

    Points points() override
    {
        Points places;
        for (uint32_t slot : slots)
            places.push_back(gel_particle_place(&particles[slot]));
        return places;
    }

  private:
    int substeps;
    std::vector<uint32_t> slots;
    struct alignas(32) Particle : gel_particle {
    };
    std::vector<Particle> particles;
    std::unique_ptr<char[]> memory;
    gel_edges *edges;
};

// Retained mode, as the app uses it. Only `classic` is given the braces; the other materials make their own.
class World : public Solver
{
  public:
    World(const Shape &shape, const Settings &settings)
    {
        gel_world_def def = gel_default_world_def();
        def.substeps = settings.substeps;
        def.damping = drag;
        def.floor = shape.pins.empty();
        def.sleep = false;
        gel_world *made;
        check(gel_world_create(nullptr, &def, &made, &error));
        world.reset(made);
        add_body(shape, settings);

        std::vector<uint32_t> numbers;
        for (uint32_t pin : shape.pins)
            numbers.push_back(pin + 1);
        gel_pins_def pins = gel_default_pins_def(numbers.empty() ? GEL_PINS_NONE : GEL_PINS_LIST);
        pins.vertices = numbers.data();
        pins.vertex_count = uint32_t(numbers.size());
        check(gel_body_set_pins(world.get(), body, &pins, &error));
    }

    // The surface is brought up to date only when it is asked for, and that is part of a frame.
    void step() override
    {
        check(gel_world_step(world.get(), &error));
        gel_body_look(world.get(), body, 0);
    }

    Points points() override
    {
        const gel_body_view *view = gel_body_look(world.get(), body, 0);
        return Points(view->positions, view->positions + view->mesh->particle_count);
    }

  private:
    void check(gel_status status) const
    {
        if (status != GEL_OK)
            throw std::runtime_error(error.message);
    }

    void add_body(const Shape &shape, const Settings &settings)
    {
        std::vector<uint32_t> corners = shape.corners, sizes = shape.face_sizes;
        for (size_t e = shape.side_count; settings.material == GEL_MATERIAL_CLASSIC && e < shape.edges.size(); e++) {
            corners.insert(corners.end(), shape.edges[e].begin(), shape.edges[e].end());
            sizes.push_back(2);
        }
        gel_polygons polygons = {shape.points.data(), uint32_t(shape.points.size()), corners.data(), sizes.data(),
                                 uint32_t(sizes.size())};
        const gel_mesh *mesh;
        check(gel_mesh_create(nullptr, &polygons, &mesh, &error));
        gel_body_def def = gel_default_body_def();
        def.material = settings.material;
        def.young = settings.young;
        def.friction = friction;
        def.self_collision = settings.self_collision;
        def.detail = shape.lattice ? int32_t(shape.lattice) - 1 : GEL_AUTO;
        gel_status status = gel_world_add_body(world.get(), mesh, &def, &body, &error);
        gel_mesh_release(mesh);
        check(status);
    }

    std::unique_ptr<gel_world, void (*)(gel_world *)> world{nullptr, gel_world_destroy};
    gel_body body = 0;
    gel_error error;
};

} // namespace

std::unique_ptr<Solver> make_gelatin_stages(const Shape &shape, const Settings &settings)
{
    return std::make_unique<Stages>(shape, settings);
}

std::unique_ptr<Solver> make_gelatin_world(const Shape &shape, const Settings &settings)
{
    return std::make_unique<World>(shape, settings);
}
