/* All of libgelatin. */
#ifndef GELATIN_GELATIN_H
#define GELATIN_GELATIN_H

#include "animation.h"
#include "base.h"
#include "collision.h"
#include "core.h"
#include "directing.h"
#include "forces.h"
#include "kinematic.h"
#include "light.h"
#include "mesh.h"
#include "mesh_def.h"
#include "modelling.h"
#include "particles.h"
#include "physics.h"
#include "pieces.h"
#include "sheet_collision.h"
#include "shell.h"
#include "solid_collision.h"
#include "solid_model.h"
#include "spline.h"
#include "stress.h"
#include "world.h"

#endif
