#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/SoftBody/SoftBodyMotionProperties.h>
#include <Jolt/RegisterTypes.h>

#include "solver.hpp"

namespace
{

using Shared = JPH::SoftBodySharedSettings;

// What any Jolt program has once, whatever its bodies. It is left out of the set-up time and the memory.
struct Runtime {
    JPH::TempAllocatorImpl temporary{16 << 20};
    JPH::JobSystemSingleThreaded jobs{JPH::cMaxPhysicsJobs};
    JPH::BroadPhaseLayerInterfaceTable layers{1, 1};
    JPH::ObjectVsBroadPhaseLayerFilter layer_filter;
    JPH::ObjectLayerPairFilter pair_filter;
};

Runtime &runtime()
{
    static Runtime once;
    return once;
}

void add_constraints(Shared &shared, const Shape &shape, const Settings &settings)
{
    if (settings.from_faces || settings.bend) {
        Shared::VertexAttributes attributes(settings.compliance, settings.compliance, settings.bend ? 0 : FLT_MAX);
        shared.CreateConstraints(&attributes, 1, settings.bend ? Shared::EBendType::Dihedral : Shared::EBendType::None);
        return;
    }
    shared.mEdgeConstraints.reserve(shape.edges.size());
    for (auto [a, b] : shape.edges)
        shared.mEdgeConstraints.emplace_back(a, b, settings.compliance);
    shared.CalculateEdgeLengths();
}

void add_tethers(Shared &shared, const Shape &shape)
{
    for (uint32_t i = 0; i < shape.points.size(); i++) {
        auto reach = [&](uint32_t pin) { return distance(shape.points[pin], shape.points[i]); };
        uint32_t pin = *std::min_element(shape.pins.begin(), shape.pins.end(),
                                         [&](uint32_t a, uint32_t b) { return reach(a) < reach(b); });
        if (pin != i)
            shared.mLRAConstraints.emplace_back(pin, i, reach(pin));
    }
}

JPH::Ref<Shared> make_surface(const Shape &shape, const Settings &settings)
{
    JPH::Ref<Shared> shared = new Shared;
    shared->mVertices.reserve(shape.points.size());
    for (gel_vec3 p : shape.points)
        shared->mVertices.emplace_back(JPH::Float3(p.x, p.y, p.z));
    for (uint32_t pin : shape.pins)
        shared->mVertices[pin].mInvMass = 0;
    shared->mFaces.reserve(shape.triangles.size());
    for (auto [a, b, c] : shape.triangles)
        shared->AddFace({a, b, c});
    add_constraints(*shared, shape, settings);
    if (settings.tethers)
        add_tethers(*shared, shape);
    shared->Optimize();
    return shared;
}

// For each of the shape's points, the vertex that starts there.
std::vector<uint32_t> match_vertices(const Shape &shape, const Shared &shared, JPH::Vec3 offset)
{
    std::vector<uint32_t> vertices;
    for (gel_vec3 p : shape.points) {
        auto found = std::find_if(shared.mVertices.begin(), shared.mVertices.end(), [&](const Shared::Vertex &v) {
            return (JPH::Vec3(v.mPosition) + offset).IsClose(JPH::Vec3(p.x, p.y, p.z), 1e-6f);
        });
        vertices.push_back(uint32_t(found - shared.mVertices.begin()));
    }
    return vertices;
}

class Jolt : public Solver
{
  public:
    Jolt(const Shape &shape, const Settings &settings) : count(shape.points.size())
    {
        system.Init(4, 1, 16, 16, runtime().layers, runtime().layer_filter, runtime().pair_filter);
        system.SetGravity({0, gravity, 0});
        JPH::BodyInterface &bodies = system.GetBodyInterface();
        if (shape.pins.empty()) {
            JPH::BodyCreationSettings floor(new JPH::PlaneShape(JPH::Plane(JPH::Vec3::sAxisY(), 0)),
                                            JPH::RVec3::sZero(), JPH::Quat::sIdentity(), JPH::EMotionType::Static, 0);
            floor.mFriction = friction;
            bodies.CreateAndAddBody(floor, JPH::EActivation::DontActivate);
        }
        JPH::Vec3 centre(0, shape.lattice ? 1 : 0, 0);
        JPH::Ref<Shared> shared = shape.lattice ? Shared::sCreateCube(shape.lattice, 1 / float(shape.lattice - 1))
                                                : make_surface(shape, settings);
        if (shape.lattice)
            vertices = match_vertices(shape, *shared, centre);
        JPH::SoftBodyCreationSettings creation(shared, centre, JPH::Quat::sIdentity(), 0);
        creation.mNumIterations = uint32_t(settings.substeps);
        creation.mLinearDamping = drag;
        creation.mFriction = friction;
        creation.mAllowSleeping = false;
        creation.mUpdatePosition = shape.pins.empty();
        creation.mPressure =
            settings.pressure * JPH::JPH_PI / 6; // it wants pressure times volume; the balloon is 1 m across
        body = bodies.CreateSoftBody(creation);
        bodies.AddBody(body->GetID(), JPH::EActivation::Activate);
    }

    void step() override
    {
        system.Update(frame_seconds, 1, &runtime().temporary, &runtime().jobs);
    }

    Points points() override
    {
        const auto *motion = static_cast<const JPH::SoftBodyMotionProperties *>(body->GetMotionProperties());
        Points places;
        for (uint32_t i = 0; i < count; i++) {
            JPH::Vec3 p =
                body->GetCenterOfMassTransform() * motion->GetVertex(vertices.empty() ? i : vertices[i]).mPosition;
            places.push_back({p.GetX(), p.GetY(), p.GetZ()});
        }
        return places;
    }

  private:
    JPH::PhysicsSystem system;
    JPH::Body *body;
    size_t count;
    std::vector<uint32_t> vertices; // empty if they are in the shape's order
};

} // namespace

void start_jolt()
{
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
    runtime();
}

std::unique_ptr<Solver> make_jolt(const Shape &shape, const Settings &settings)
{
    return std::make_unique<Jolt>(shape, settings);
}
