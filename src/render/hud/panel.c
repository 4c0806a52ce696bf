#include "render/hud/panel.h"

#include <math.h>

/* In units of the HUD's layout. */
#define WIDTH 232.0f
#define MARGIN 10.0f
#define PADDING 14.0f
#define ROW 40.0f
#define MIN_ROW 24.0f
#define TRACK 4.0f

float screen_unit(screen screen)
{
    float density = screen.scale > 0 ? screen.scale : 1;
    float available = fminf((float)screen.width / 640, (float)screen.height / 480);
    float large_screen = fminf((float)screen.width / 1600, (float)screen.height / 900);
    return fmaxf(fmaxf(fminf(density, available), large_screen), 0.8f);
}

static float row_height(const panel *panel, screen screen)
{
    float unit = screen_unit(screen);
    float available = ((float)screen.height - 2 * (MARGIN + PADDING) * unit) / fmaxf((float)panel->count, 1);
    return floorf(fmaxf(fminf(ROW * unit, available), MIN_ROW * unit));
}

rect panel_bounds(const panel *panel, screen screen)
{
    float unit = screen_unit(screen);
    float width = fminf(WIDTH * unit, (float)screen.width - 2 * MARGIN * unit);
    return (rect){(float)screen.width - MARGIN * unit - width, MARGIN * unit, width,
                  (float)panel->count * row_height(panel, screen) + PADDING * unit};
}

rect panel_row(const panel *panel, screen screen, int index)
{
    rect bounds = panel_bounds(panel, screen);
    float height = row_height(panel, screen);
    return (rect){bounds.x, bounds.y + PADDING * screen_unit(screen) / 2 + (float)index * height, bounds.width, height};
}

rect panel_track(const panel *panel, screen screen, int index)
{
    rect row = panel_row(panel, screen, index);
    float unit = screen_unit(screen);
    return (rect){row.x + PADDING * unit, row.y + 0.76f * row.height - TRACK * unit / 2,
                  fmaxf(row.width - 2 * PADDING * unit, 1), TRACK * unit};
}

static bool rect_contains(rect rect, float x, float y)
{
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

bool panel_covers(const panel *panel, screen screen, float x, float y)
{
    return rect_contains(panel_bounds(panel, screen), x, y);
}

int panel_hit(const panel *panel, screen screen, float x, float y)
{
    for (int i = 0; i < panel->count; i++)
        if (rect_contains(panel_row(panel, screen, i), x, y))
            return i;
    return PANEL_NO_SLIDER;
}

/* Rounds at the third figure of `scale`. Powers of ten are exact only from 1 up, hence the two cases. */
static double round_to_figures(double value, double scale)
{
    double exponent = floor(log10(scale)) - 2;
    double power = pow(10, fabs(exponent));
    return exponent < 0 ? round(value * power) / power : round(value / power) * power;
}

double panel_value(const panel *panel, screen screen, int index, float x)
{
    const slider *slider = &panel->sliders[index];
    rect track = panel_track(panel, screen, index);
    double fraction = (x - track.x) / track.width;
    if (fraction <= 0 || slider->high <= slider->low)
        return slider->low;
    if (fraction >= 1)
        return slider->high;
    double span = slider->high - slider->low;
    double value =
        slider->logarithmic ? slider->low * pow(slider->high / slider->low, fraction) : slider->low + fraction * span;
    value = slider->whole ? round(value) : round_to_figures(value, slider->logarithmic ? value : span);
    return fmin(fmax(value, slider->low), slider->high);
}

float slider_fraction(const slider *slider)
{
    if (!(slider->value > slider->low))
        return 0;
    if (slider->value >= slider->high)
        return 1;
    return (float)(slider->logarithmic ? log(slider->value / slider->low) / log(slider->high / slider->low)
                                       : (slider->value - slider->low) / (slider->high - slider->low));
}
