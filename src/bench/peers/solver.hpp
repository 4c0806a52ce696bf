// One face for the three solvers. Making one is its set-up; a step is a whole frame of 1/60 s, on the calling thread.
#pragma once

#include <memory>

#include <gelatin/world.h>

#include "shape.hpp"

constexpr float frame_seconds = 1.0f / GEL_FRAME_RATE, gravity = -9.81f, drag = 0.1f, friction = 0.6f;

// Particles weigh 1 kg, except in Gelatin, where the material decides.
struct Settings {
    int substeps = GEL_AUTO;
    float compliance = 0; // m/N, of the edges
    float pressure = 0;   // Pa

    bool tethers = false, bend = false; // Jolt's long-range attachments and dihedral constraints
    bool from_faces = false;            // Jolt finds the edges itself

    int sweeps = 1;          // Bullet's iterations in each substep
    float pose_matching = 0; // Bullet's

    gel_material material = GEL_MATERIAL_CLASSIC; // this and the rest are Gelatin's
    float young = GEL_AUTO, bending_length = GEL_AUTO;
    int self_collision = GEL_AUTO; // which is on for cloth; the peers have none
};

class Solver
{
  public:
    virtual ~Solver() = default;
    virtual void step() = 0;
    virtual Points points() = 0; // those of the shape, in its order
};

using MakeSolver = std::unique_ptr<Solver>(const Shape &, const Settings &);

MakeSolver make_gelatin, make_jolt, make_bullet;

void start_jolt();
