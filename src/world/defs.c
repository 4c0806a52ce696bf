#include "world/defs.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include <gelatin/animation.h>
#include <gelatin/modelling.h>

#include "base/error.h"
#include "base/versioned.h"

void gel_world_def_init(gel_world_def *def, size_t size)
{
    static const gel_world_def defaults = {
        .gravity = {0, -9.81f, 0}, .damping = GEL_AUTO, .substeps = GEL_AUTO, .floor = true, .sleep = true};
    geli_fill_def(def, size, &defaults, sizeof defaults);
}

void gel_body_def_init(gel_body_def *def, size_t size)
{
    static const gel_body_def defaults = {.size = 1,
                                          .base = {0, 0.5f, 0},
                                          .keep_clear = true,
                                          .detail = GEL_AUTO,
                                          .material = GEL_MATERIAL_AUTO,
                                          .young = GEL_AUTO,
                                          .poisson = GEL_AUTO,
                                          .density = GEL_AUTO,
                                          .friction = GEL_AUTO,
                                          .thickness = GEL_AUTO,
                                          .self_collision = GEL_AUTO,
                                          .inflate = 1,
                                          .strength = 1,
                                          .viscosity = GEL_AUTO,
                                          .cling = GEL_AUTO,
                                          .glue = GEL_AUTO,
                                          .bend = GEL_AUTO,
                                          .pressure = GEL_AUTO,
                                          .clip = GEL_NONE,
                                          .follow = 0.5f};
    geli_fill_def(def, size, &defaults, sizeof defaults);
}

/* As %g would, but with a point whatever the locale. */
static const char *format_number(char text[32], float value)
{
    (void)snprintf(text, 32, "%g", (double)value);
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    return text;
}

gel_status geli_check_range(const char *name, float value, float low, float high, gel_error *error)
{
    if (value >= low && value <= high)
        return GEL_OK;
    char texts[3][32];
    return geli_fail(error, GEL_ERROR_ARGUMENT, "%s must be from %s to %s, not %s", name, format_number(texts[0], low),
                     format_number(texts[1], high), format_number(texts[2], value));
}

typedef struct limit {
    const char *name;
    float value, low, high;
    bool automatic; /* may be GEL_AUTO */
} limit;

static gel_status check_limits(const limit *limits, size_t count, gel_error *error)
{
    for (const limit *each = limits; each < limits + count; each++)
        if (!(each->automatic && each->value == GEL_AUTO) &&
            geli_check_range(each->name, each->value, each->low, each->high, error) != GEL_OK)
            return GEL_ERROR_ARGUMENT;
    return GEL_OK;
}

/* The largest component, or NaN if there is one. */
static float largest_component(gel_vec3 v)
{
    float larger = fabsf(v.x) > fabsf(v.y) || isnan(v.x) ? v.x : v.y;
    return fabsf(larger) > fabsf(v.z) || isnan(larger) ? larger : v.z;
}

gel_status geli_read_world_def(const gel_world_def *given, gel_world_def *def, gel_error *error)
{
    *def = gel_default_world_def();
    if (given)
        geli_copy_def(def, given);
    const limit limits[] = {
        {"gravity", largest_component(def->gravity), -1e4f, 1e4f, false},
        {"wind", largest_component(def->wind), -1e3f, 1e3f, false},
        {"damping", def->damping, 0, 1e3f, true},
        {"substeps", (float)def->substeps, 1, GEL_MAX_SUBSTEPS, true},
        {"the attractor's position", largest_component(def->attractor), -1e4f, 1e4f, false},
        {"attraction", def->attraction, -1e4f, 1e4f, false},
        {"turbulence", def->turbulence, 0, 1e4f, false},
    };
    return check_limits(limits, sizeof limits / sizeof *limits, error);
}

gel_status geli_read_body_def(const gel_body_def *given, gel_body_def *def, gel_error *error)
{
    *def = gel_default_body_def();
    if (given)
        geli_copy_def(def, given);
    const limit limits[] = {
        {"size", def->size, 1e-3f, 1e3f, true},
        {"the start position", largest_component(def->base), -1e4f, 1e4f, false},
        {"detail", (float)def->detail, 1, GEL_MAX_DETAIL, true},
        {"material", (float)def->material, 0, GEL_MATERIAL_COUNT - 1, true},
        {"young", def->young, 100, 1e12f, true},
        {"poisson", def->poisson, 0, 0.499f, true},
        {"density", def->density, 0.01f, 1e6f, true},
        {"friction", def->friction, 0, 100, true},
        {"thickness", def->thickness, 1e-6f, 1, true},
        {"self-collision", (float)def->self_collision, 0, 1, true},
        {"tear", def->tear, 0, 100, false},
        {"inflate", def->inflate, 0.2f, 8, false},
        {"strength", def->strength, 0, 100, false},
        {"viscosity", def->viscosity, 0, 1e3f, true},
        {"cling", def->cling, 0, 1e3f, true},
        {"glue", (float)def->glue, 0, 1, true},
        {"bend", def->bend, 0, 100, true},
        {"pressure", def->pressure, 0, 1e6f, true},
        {"the start orientation", largest_component(def->angles), -GEL_MAX_ANGLE, GEL_MAX_ANGLE, false},
        {"remesh", def->remesh ? (float)def->remesh : GEL_MIN_REMESH, GEL_MIN_REMESH, GEL_MAX_REMESH, false},
        {"follow", def->follow, 0, 1, false},
    };
    return check_limits(limits, sizeof limits / sizeof *limits, error);
}

gel_status geli_check_clip(const gel_mesh *mesh, uint32_t clip, gel_error *error)
{
    uint32_t count = mesh && mesh->rig ? mesh->rig->clip_count : 0;
    if (clip == GEL_NONE || clip < count)
        return GEL_OK;
    return geli_fail(error, GEL_ERROR_ARGUMENT, "there is no clip with index %u; the model has %u", clip, count);
}
