#include <BulletSoftBody/btSoftBody.h>
#include <BulletSoftBody/btSoftBodyHelpers.h>
#include <BulletSoftBody/btSoftBodyRigidBodyCollisionConfiguration.h>
#include <BulletSoftBody/btSoftRigidDynamicsWorld.h>
#include <btBulletDynamicsCommon.h>

#include "solver.hpp"

namespace
{

btDefaultCollisionConstructionInfo small_pools()
{
    btDefaultCollisionConstructionInfo pools;
    pools.m_defaultMaxPersistentManifoldPoolSize = pools.m_defaultMaxCollisionAlgorithmPoolSize = 16;
    return pools;
}

class Bullet : public Solver
{
  public:
    Bullet(const Shape &shape, const Settings &settings) : substeps(settings.substeps)
    {
        world.setGravity({0, gravity, 0});
        world.getWorldInfo().m_gravity = {0, gravity, 0};
        floor.setWorldTransform(btTransform(btQuaternion::getIdentity(), {0, -5, 0}));
        floor.setFriction(1);
        if (shape.pins.empty())
            world.addRigidBody(&floor);
        build(shape, settings);
        world.addSoftBody(body.get());
    }

    ~Bullet() override
    {
        world.removeSoftBody(body.get());
        if (floor.isInWorld())
            world.removeRigidBody(&floor);
    }

    void step() override
    {
        for (int i = 0; i < substeps; i++)
            world.stepSimulation(frame_seconds / float(substeps), 0);
    }

    Points points() override
    {
        Points places;
        for (int i = 0; i < body->m_nodes.size(); i++) {
            const btVector3 &p = body->m_nodes[i].m_x;
            places.push_back({p.x(), p.y(), p.z()});
        }
        return places;
    }

  private:
    void build(const Shape &shape, const Settings &settings)
    {
        std::vector<btVector3> places;
        for (gel_vec3 p : shape.points)
            places.emplace_back(p.x, p.y, p.z);
        std::vector<btScalar> masses(places.size(), 1);
        for (uint32_t pin : shape.pins)
            masses[pin] = 0;
        body = std::make_unique<btSoftBody>(&world.getWorldInfo(), int(places.size()), places.data(), masses.data());
        for (auto [a, b] : shape.edges)
            body->appendLink(int(a), int(b));

        // Faces cost it time in every substep, and only pressure needs them.
        for (size_t t = 0; settings.pressure > 0 && t < shape.triangles.size(); t++)
            body->appendFace(int(shape.triangles[t][0]), int(shape.triangles[t][1]), int(shape.triangles[t][2]));

        // Its own reordering lets neighbouring links overlap in the processor.
        btSoftBodyHelpers::ReoptimizeLinkOrder(body.get());
        body->m_cfg.piterations = settings.sweeps;
        body->m_cfg.kDP = drag * frame_seconds / float(substeps);
        body->m_cfg.kDF = friction;
        body->m_cfg.kPR = settings.pressure * SIMD_PI / 6;
        body->m_cfg.kMT = settings.pose_matching;
        body->getCollisionShape()->setMargin(0.01f);
        if (settings.pose_matching > 0)
            body->setPose(false, true);
    }

    int substeps;
    btSoftBodyRigidBodyCollisionConfiguration configuration{small_pools()};
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver constraints;
    btSoftRigidDynamicsWorld world{&dispatcher, &broadphase, &constraints, &configuration};
    btBoxShape slab{{20, 5, 20}};
    btRigidBody floor{0, nullptr, &slab};
    std::unique_ptr<btSoftBody> body;
};

} // namespace

std::unique_ptr<Solver> make_bullet(const Shape &shape, const Settings &settings)
{
    return std::make_unique<Bullet>(shape, settings);
}
