/* The teaching views' legends and charts, in the top left corner, and the sliders, in the top right. */
#include <stdio.h>

#include "base/vector.h"
#include "render/hud/overlay.h"
#include "render/scene/fields.h"

#define CARD_CHARACTERS 36
#define NUMBER_SIZE 48

void plots_add(plots *plots, const gel_measures *measures)
{
    plots->kinetic[plots->next] = (float)measures->kinetic;
    plots->potential[plots->next] = (float)measures->potential;
    plots->volume[plots->next] = (float)measures->volume;
    plots->next = (plots->next + 1) % PLOT_FRAMES;
    plots->count += plots->count < PLOT_FRAMES;
}

static ink ink_of(gel_vec3 color)
{
    return (ink){color.x, color.y, color.z, 1};
}

/* Three figures, with no exponent in the range that people meet. */
static void write_number(char text[NUMBER_SIZE], double value, const char *unit)
{
    const char *prefix = fabs(value) >= 999500 ? "M" : fabs(value) >= 9995 ? "k" : "";
    value /= *prefix == 'M' ? 1e6 : *prefix ? 1e3 : 1;
    snprintf(text, NUMBER_SIZE, "%.*g%s%s%s", fabs(value) >= 999.5 ? 4 : 3, value, unit && *unit ? " " : "", prefix,
             unit ? unit : "");
}

/* Draws a titled card, and returns the room below the title. */
static rect open_card(const page *page, float top, const char *title, float height)
{
    float width = min_f(CARD_CHARACTERS * page->type.advance, page->width - 4 * page->margin);
    page_card(page,
              (rect){page->margin, top, width + 2 * page->margin, height + page->type.line + 1.5f * page->margin});
    sketch_text(page->sketch, page->type, (point){2 * page->margin, top + page->margin * 0.7f}, INK_TEXT, title,
                page_room(page, width));
    return (rect){2 * page->margin, top + page->margin * 0.7f + page->type.line, width, height};
}

static void write_right(const page *page, rect room, float y, ink ink, const char *text)
{
    page_text(page, room.x + room.width - page_text_width(page, text), y, ink, text);
}

static void write_legend(const page *page, const legend *legend)
{
    float line = page->type.line;
    rect room = open_card(page, page->margin, legend->title, 2 * line);
    float step = room.width / (LEGEND_STOPS - 1);
    for (int i = 0; i < LEGEND_STOPS; i++) {
        float x = room.x + (float)i * step;
        if (i + 1 < LEGEND_STOPS)
            sketch_ramp(page->sketch, (rect){x, room.y + 0.2f * line, step, 0.65f * line}, ink_of(legend->stops[i]),
                        ink_of(legend->stops[i + 1]));
        float width = page_text_width(page, legend->labels[i]);
        page_text(page, clamp(x - width / 2, room.x, room.x + room.width - width), room.y + line, INK_DIM,
                  legend->labels[i]);
    }
}

/* A dot of colour, a name and a value. */
static void write_key(const page *page, rect room, ink ink, const char *name, const char *value)
{
    point dot = {room.x + page->type.advance / 2, room.y + page->type.line / 2};
    sketch_line(page->sketch, dot, dot, page->type.advance, ink);
    page_text(page, room.x + 2 * page->type.advance, room.y, INK_DIM, name);
    write_right(page, room, room.y, INK_TEXT, value);
}

static void write_count(const page *page, const char *title, gel_vec3 color, const char *name, uint32_t count)
{
    char text[NUMBER_SIZE];
    snprintf(text, sizeof text, "%u", count);
    write_key(page, open_card(page, page->margin, title, page->type.line), ink_of(color), name, text);
}

typedef struct series {
    const char *name, *unit;
    ink ink;
    const float *values, *added; /* `added` may be NULL */
} series;

/* Frames count from the oldest. */
static float value_of(const plots *plots, const series *series, uint32_t frame)
{
    uint32_t i = (plots->next + PLOT_FRAMES - plots->count + frame) % PLOT_FRAMES;
    return clamp(series->values[i] + (series->added ? series->added[i] : 0), -1e30f, 1e30f);
}

/* The scale always takes in zero. Returns the bottom of the card. */
static float write_plot(const page *page, float top, const char *title, const plots *plots, const series *series,
                        int count)
{
    float low = 0;
    float high = FLT_MIN;
    for (int s = 0; s < count; s++) {
        for (uint32_t frame = 0; frame < plots->count; frame++) {
            low = min_f(low, value_of(plots, &series[s], frame));
            high = max_f(high, 1.1f * value_of(plots, &series[s], frame));
        }
    }
    float height = min_f(80 * page->unit, page->height / 9);
    rect room = open_card(page, top, title, height + ((float)count + 0.3f) * page->type.line);
    float scale = height / (high - low);
    float zero = room.y + high * scale;
    sketch_box(page->sketch, (rect){room.x, zero, room.width, page->unit}, 0, INK_FAINT);
    for (int s = count; s-- > 0 && plots->count;) {
        point last = {room.x, zero - scale * value_of(plots, &series[s], 0)};
        for (uint32_t frame = 1; frame < plots->count; frame++) {
            point next = {room.x + room.width * (float)frame / PLOT_FRAMES,
                          zero - scale * value_of(plots, &series[s], frame)};
            sketch_line(page->sketch, last, next, 1.3f * page->unit, series[s].ink);
            last = next;
        }
        char text[NUMBER_SIZE];
        write_number(text, value_of(plots, &series[s], plots->count - 1), series[s].unit);
        rect row = {room.x, room.y + height + ((float)s + 0.3f) * page->type.line, room.width, 0};
        write_key(page, row, series[s].ink, series[s].name, text);
    }
    return room.y + room.height + page->margin * 0.8f;
}

static void write_plots(const page *page, const plots *plots)
{
    const series energy[] = {{"kinetic", "J", INK_ACCENT, plots->kinetic, NULL},
                             {"potential", "J", {0.4f, 0.72f, 1, 1}, plots->potential, NULL},
                             {"total", "J", INK_TEXT, plots->kinetic, plots->potential}};
    const series volume = {"volume", "m³", {0.55f, 0.88f, 0.5f, 1}, plots->volume, NULL};
    float bottom = write_plot(page, page->margin, "Energy, over 6 s", plots, energy, 3);
    write_plot(page, bottom + page->margin * 0.6f, "Volume, over 6 s", plots, &volume, 1);
}

static void write_stages(const page *page, const double *seconds)
{
    double total = 0;
    for (int i = 0; i < GEL_STAGE_COUNT; i++)
        total += seconds[i];
    char text[NUMBER_SIZE];
    snprintf(text, sizeof text, "Time in each stage: %.2f ms", 1000 * total);
    rect room = open_card(page, page->margin, text, GEL_STAGE_COUNT * page->type.line);
    float longest = room.width - 20 * page->type.advance;
    for (int i = 0; i < GEL_STAGE_COUNT; i++) {
        float y = room.y + (float)i * page->type.line;
        rect bar = {room.x + 10 * page->type.advance, y + 0.28f * page->type.line, longest, 0.5f * page->type.line};
        page_text(page, room.x, y, INK_DIM, gel_stage_name((gel_stage)i));
        sketch_box(page->sketch, bar, 2 * page->unit, INK_FAINT);
        bar.width *= total > 0 ? (float)(seconds[i] / total) : 0;
        if (bar.width > 0)
            sketch_box(page->sketch, bar, 2 * page->unit, INK_ACCENT);
        snprintf(text, sizeof text, "%.2f ms", 1000 * seconds[i]);
        write_right(page, room, y, INK_TEXT, text);
    }
}

void write_charts(const page *page, const picture *picture)
{
    const scene *scene = picture->scene;
    coloring coloring = picture->view->coloring;
    uint32_t cells = 0;
    for (uint32_t i = 0; i < scene->body_count; i++)
        cells += scene->bodies[i].view.cell_count;
    if (field_legend(coloring))
        write_legend(page, field_legend(coloring));
    else if (coloring == COLORING_CORE)
        write_count(page, cells ? "The core that holds the shape" : "This material has no core", CORE_COLOR, "cells",
                    cells);
    else if (coloring == COLORING_CONTACTS)
        write_count(page, "Where things touch", CONTACT_COLOR, "contacts", scene->contact_count);
    else if (coloring == COLORING_ENERGY && picture->hud && picture->hud->plots)
        write_plots(page, picture->hud->plots);
    else if (coloring == COLORING_STAGES && picture->hud && picture->hud->stage_seconds)
        write_stages(page, picture->hud->stage_seconds);
}

void write_panel(const page *page, const panel *panel)
{
    page_card(page, panel_bounds(panel, page->screen));
    for (int i = 0; i < panel->count; i++) {
        const slider *slider = &panel->sliders[i];
        rect track = panel_track(panel, page->screen, i);
        rect row = panel_row(panel, page->screen, i);
        float y = row.y + 0.33f * row.height - page->type.line / 2;
        char text[NUMBER_SIZE];
        write_number(text, slider->value, slider->unit);
        page_text(page, track.x, y, INK_DIM, slider->label);
        write_right(page, track, y, INK_TEXT, text);
        sketch_box(page->sketch, track, track.height, INK_FAINT);
        track.width *= slider_share(slider);
        sketch_box(page->sketch, track, track.height, INK_ACCENT);
        point knob = {track.x + track.width, track.y + track.height / 2};
        sketch_line(page->sketch, knob, knob, (panel->held == i ? 15.0f : 11.0f) * page->unit, INK_TEXT);
    }
}
