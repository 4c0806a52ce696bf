/* The layout of the sliders, and what the mouse does to them. */
#ifndef GELATIN_RENDER_HUD_PANEL_H
#define GELATIN_RENDER_HUD_PANEL_H

#include <stdbool.h>

#include "render/hud/rect.h"

#define PANEL_MAX_SLIDERS 8
#define PANEL_NO_SLIDER (-1)

typedef struct slider {
    const char *label, *unit; /* the unit may be NULL */
    double value, low, high;
    bool logarithmic; /* needs low > 0 */
    bool whole;       /* takes whole numbers only */
} slider;

typedef struct panel {
    slider sliders[PANEL_MAX_SLIDERS];
    int count;
    int held; /* the slider being dragged, or PANEL_NO_SLIDER */
} panel;

/* A window in pixels, and its screen's density: 1 at 96 dots an inch. */
typedef struct screen {
    int width, height;
    float scale;
} screen;

/* Pixels to a unit of the HUD's layout: the density, but less where the window is small and more where it is huge. */
float screen_unit(screen screen);

/* The panel is in the top right corner. A row holds a slider's label, value and track. */
rect panel_bounds(const panel *panel, screen screen);
rect panel_row(const panel *panel, screen screen, int index);
rect panel_track(const panel *panel, screen screen, int index);

/* A click on the panel must not reach the scene, even if it misses the sliders. */
bool panel_covers(const panel *panel, screen screen, float x, float y);

/* The slider under a pixel, or PANEL_NO_SLIDER. */
int panel_hit(const panel *panel, screen screen, float x, float y);

/* The value with the mouse at x, within the slider's range and rounded to three figures so that it reads well. */
double panel_value(const panel *panel, screen screen, int index, float x);

/* How far along its track the value lies, from 0 to 1. */
float slider_fraction(const slider *slider);

#endif
