#include <stdexcept>

#include "solver.hpp"

namespace
{

// The world, as the app uses it. Only `classic` is given the braces; the other materials make their own.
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
        def.bend = settings.bending_length;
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

std::unique_ptr<Solver> make_gelatin(const Shape &shape, const Settings &settings)
{
    return std::make_unique<World>(shape, settings);
}
