#include "render/hud/hud.h"

void plots_add(plots *plots, const gel_measures *measures)
{
    plots->kinetic[plots->next] = (float)measures->kinetic;
    plots->potential[plots->next] = (float)measures->potential;
    plots->volume[plots->next] = (float)measures->volume;
    plots->next = (plots->next + 1) % PLOT_FRAMES;
    plots->count += plots->count < PLOT_FRAMES;
}
