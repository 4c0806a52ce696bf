/* What the tests against theory share. Each prints its error for the table in docs/physics.md, and allows little more
 * than the table says. */
#ifndef GELATIN_TESTS_THEORY_H
#define GELATIN_TESTS_THEORY_H

#include <math.h>

#include "tests/support/testing.h"

#include "tests/support/lib_scenes.h"

#define G 9.81

static inline void compare(const char *name, double measured, double exact, double tolerance)
{
    print_message("%s: %.6g against %.6g, %+.3f%%\n", name, measured, exact, 100 * (measured / exact - 1));
    assert_between(measured / exact, 1 - tolerance, 1 + tolerance);
}

static inline gel_world_def falling(float damping)
{
    gel_world_def def = scene_void();
    def.gravity.y = (float)-G;
    def.damping = damping;
    return def;
}

/* At the mesh's own size. */
static inline gel_body_def elastic(float young, float poisson, int32_t detail)
{
    gel_body_def def = scene_material(GEL_MATERIAL_JELLY);
    def.size = GEL_AUTO;
    def.young = young;
    def.poisson = poisson;
    def.detail = detail;
    return def;
}

static inline void pin_box(scene where, double high_x, double high_y)
{
    gel_pins_def pins = gel_default_pins_def(GEL_PINS_BOX);
    pins.low[0] = pins.low[1] = pins.low[2] = -1;
    pins.high[0] = high_x;
    pins.high[1] = high_y;
    pins.high[2] = 9;
    MUST(gel_body_set_pins(where.world, where.body, &pins, &error));
}

/* The tip's drop over the length for a heavy elastica, θ'' = -load (1 - s) cos θ, where the load is the weight times
 * the length squared over the rigidity. It is solved by relaxation. */
static inline double elastica_drop(double load)
{
    enum {
        STEPS = 200
    };
    double angles[STEPS] = {0}, moments[STEPS], drop = 0;
    for (uint32_t round = 0; round < 400; round++) {
        double moment = 0, angle = 0;
        for (uint32_t i = STEPS; i-- > 0;) {
            double change = load * (STEPS - i - 0.5) / (double)STEPS * cos(angles[i]) / (double)STEPS;
            moments[i] = moment + change / 2;
            moment += change;
        }
        drop = 0;
        for (uint32_t i = 0; i < STEPS; i++) {
            angles[i] += 0.05 * (angle + moments[i] / (double)STEPS / 2 - angles[i]);
            angle += moments[i] / (double)STEPS;
            drop += sin(angles[i]) / (double)STEPS;
        }
    }
    return drop;
}

static inline double elastica_load(double drop)
{
    double low = 0.1, high = 60;
    for (uint32_t i = 0; i < 16; i++)
        *(elastica_drop(sqrt(low * high)) < drop ? &low : &high) = sqrt(low * high);
    return low;
}

#endif
