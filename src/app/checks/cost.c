#include "app/checks/cost.h"

#include <math.h>

#include <gelatin/modelling.h>

#include "base/mesh_size.h"

/* Of one core, in each substep. docs/performance.md has the method. */
#define SECONDS_PER_CELL 220e-9
#define SECONDS_PER_CLOTH_PARTICLE 100e-9
#define SECONDS_PER_CLASSIC_PARTICLE 10e-9

#define FRAME_SECONDS (1.0 / GEL_FRAME_RATE)
#define HIGH_SECONDS (3 * FRAME_SECONDS)

/* Cells go as a little under the cube of the detail, and substeps as the detail itself. */
#define DETAIL_EXPONENT 3.6

#define BYTES_PER_VERTEX 300
#define MANY_VERTICES 1e6
#define ENOUGH_VERTICES 300e3
#define ENOUGH_CLOTH_PARTICLES 3500

/* `remesh N` gives this many vertices, times N squared: a cell for each unit of area, and more where it slants. */
static double remesh_density(const gel_mesh *mesh)
{
    double longest = geli_longest_side(mesh);
    return longest > 0 ? 1.5 * mesh->area / (longest * longest) : 0;
}

/* How many levels of subdivision must go, to cut something by this factor. */
static double levels_for(double factor)
{
    return ceil(log(factor) / log(4));
}

static void hint_subdivision(const model *model, const gel_body_def *def, logger *logger)
{
    const gel_mesh *mesh = model ? model->mesh : NULL;
    if (!mesh || def->subdivide == 0)
        return;
    double start = def->remesh ? remesh_density(mesh) * def->remesh * def->remesh : mesh->triangle_count / 2.0;
    double vertices = start * pow(4, def->subdivide);
    if (vertices >= MANY_VERTICES && vertices <= GEL_MAX_VERTICES)
        log_message(logger, LOG_HINT,
                    "subdivide %u gives %s %.1f million vertices, which take about %.1f GB and are slow to draw; "
                    "try --subdivide %.0f",
                    def->subdivide, model->name, vertices / 1e6, vertices * BYTES_PER_VERTEX / 1e9,
                    fmax(0, def->subdivide - levels_for(vertices / ENOUGH_VERTICES)));
}

void cost_hint_subdivision(const simulation *simulation, const command *command, logger *logger)
{
    const body_list *bodies = &simulation->bodies;
    if (command->id == COMMAND_ADD || command->id == COMMAND_LOAD)
        hint_subdivision(command->model, &bodies->default_def, logger);
    if (command->id != COMMAND_SUBDIVIDE)
        return;
    gel_body_def def = simulation_body_def(simulation);
    def.subdivide = (uint32_t)command->values[0].numbers[0];
    hint_subdivision(simulation_active_model(simulation), &def, logger);
}

static double frame_seconds(const gel_body_view *view)
{
    double per_particle = view->can_tear ? SECONDS_PER_CLOTH_PARTICLE : SECONDS_PER_CLASSIC_PARTICLE;
    return view->substeps *
           (view->is_shell ? per_particle * view->skin_particle_count : SECONDS_PER_CELL * view->cell_count);
}

bool cost_is_high(const gel_body_view *view)
{
    return frame_seconds(view) > HIGH_SECONDS;
}

/* Remeshing would give a sheet two sides. Its rim is long for its area, where that of a scan's holes is short. */
static bool is_nearly_closed(const gel_mesh *mesh)
{
    return mesh->area > 0 && (double)mesh->open_edge_count * mesh->open_edge_count < mesh->edge_count;
}

void cost_hint_body(const simulation *simulation, const body_entry *entry, logger *logger)
{
    const gel_body_view *view = gel_body_look(simulation->world, entry->body, 0);
    gel_body_def def = gel_default_body_def();
    gel_body_get_def(simulation->world, entry->body, false, &def);
    double seconds = frame_seconds(view), excess = seconds / FRAME_SECONDS;
    char advice[COMMAND_TEXT_SIZE] = "";
    if (simulation_world_def(simulation).substeps != GEL_AUTO)
        text_append(advice, sizeof advice, "fewer --substeps, or ");
    if (!view->is_shell && def.detail != GEL_AUTO)
        text_append(advice, sizeof advice, "--detail %.0f", fmax(1, def.detail / pow(excess, 1 / DETAIL_EXPONENT)));
    else if (!view->is_shell)
        text_append(advice, sizeof advice, "a lower --young");
    else if (def.subdivide)
        text_append(advice, sizeof advice, "--subdivide %.0f", fmax(0, def.subdivide - levels_for(excess)));
    else if (is_nearly_closed(view->mesh))
        text_append(advice, sizeof advice, "--remesh %.0f",
                    fmax(GEL_MIN_REMESH, sqrt(ENOUGH_CLOTH_PARTICLES / remesh_density(view->mesh))));
    else
        text_append(advice, sizeof advice, "a coarser model");
    log_message(logger, LOG_HINT, "%s has %u %s and %u substeps, so a frame takes about %.*f s of a core; try %s",
                entry->model->name, view->is_shell ? view->skin_particle_count : view->cell_count,
                view->is_shell ? "particles" : "cells", view->substeps, seconds < 1 ? 2 : 0, seconds, advice);
}
