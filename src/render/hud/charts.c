#include "render/hud/charts.h"

#include <stdio.h>

#include "base/vector.h"
#include "render/hud/hud.h"
#include "render/hud/verlet_marks.h"
#include "render/optics/birefringence.h"
#include "render/scene/color.h"
#include "render/scene/fields.h"

#define CARD_CHARACTERS 36
#define LEGEND_FRINGES 4

static rgba opaque(gel_vec3 color)
{
    return rgba_of(color, 1);
}

/* Draws a titled card, and returns the area below the title. */
static rect begin_card(const page *page, float top, const char *title, float height)
{
    float width = min_f(CARD_CHARACTERS * page->metrics.advance, page->width - 4 * page->margin);
    page_card(page, (rect){page->margin, top, width + 2 * page->margin,
                           height + page->metrics.line_height + 1.5f * page->margin});
    draw_list_text(page->list, page->metrics, (point){2 * page->margin, top + page->margin * 0.7f}, COLOR_TEXT, title,
                   page_columns(page, width));
    return (rect){2 * page->margin, top + page->margin * 0.7f + page->metrics.line_height, width, height};
}

static void draw_legend(const page *page, const legend *legend)
{
    float line = page->metrics.line_height;
    rect area = begin_card(page, page->margin, legend->title, 2 * line);
    float step = area.width / (LEGEND_STOPS - 1);
    for (int i = 0; i < LEGEND_STOPS; i++) {
        float x = area.x + (float)i * step;
        if (i + 1 < LEGEND_STOPS)
            draw_list_gradient(page->list, (rect){x, area.y + 0.2f * line, step, 0.65f * line},
                               opaque(legend->stops[i]), opaque(legend->stops[i + 1]));
        float width = page_text_width(page, legend->labels[i]);
        page_text(page, clamp(x - width / 2, area.x, area.x + area.width - width), area.y + line, COLOR_DIM,
                  legend->labels[i]);
    }
}

static rgba interference_color(const polarimeter *polarimeter, float fringes)
{
    jones_vectors light = jones_start();
    jones_retard(&light, polarimeter, fringes, 0);
    return opaque(linear_to_srgb(jones_analyse(&light, polarimeter)));
}

/* The Michel-Lévy chart, with what a fringe stands for. */
static void draw_fringe_legend(const page *page, float value)
{
    char amount[NUMBER_SIZE], text[2 * NUMBER_SIZE];
    format_quantity(amount, value, "N/m");
    snprintf(text, sizeof text, "Fringes of %s each", amount);
    float line = page->metrics.line_height;
    rect area = begin_card(page, page->margin, text, 2 * line);
    polarimeter polarimeter = polarimeter_make();
    const int steps = 16 * LEGEND_FRINGES;
    float step = area.width / (float)steps;
    for (int i = 0; i < steps; i++)
        draw_list_gradient(page->list, (rect){area.x + (float)i * step, area.y + 0.2f * line, step, 0.65f * line},
                           interference_color(&polarimeter, (float)i / 16),
                           interference_color(&polarimeter, (float)(i + 1) / 16));
    for (int i = 0; i <= LEGEND_FRINGES; i++) {
        snprintf(text, sizeof text, "%d", i);
        page_text(page, area.x + (float)i * (area.width - page->metrics.advance) / LEGEND_FRINGES, area.y + line,
                  COLOR_DIM, text);
    }
}

/* A dot of colour, a name and a value. */
static void draw_legend_row(const page *page, rect area, rgba color, const char *name, const char *value)
{
    point dot = {area.x + page->metrics.advance / 2, area.y + page->metrics.line_height / 2};
    draw_list_line(page->list, dot, dot, page->metrics.advance, color);
    page_text(page, area.x + 2 * page->metrics.advance, area.y, COLOR_DIM, name);
    page_text_right(page, area, area.y, COLOR_TEXT, value);
}

static void draw_count(const page *page, const char *title, gel_vec3 color, const char *name, uint32_t count)
{
    char text[NUMBER_SIZE];
    snprintf(text, sizeof text, "%u", count);
    draw_legend_row(page, begin_card(page, page->margin, title, page->metrics.line_height), opaque(color), name, text);
}

static void draw_verlet_legend(const page *page, const scene *scene)
{
    static const char *const names[] = {"where it was", "where inertia and gravity take it",
                                        "the constraints' correction", "where it is"};
    const rgba colors[] = {COLOR_WAS, COLOR_INERTIA, COLOR_CORRECTION, COLOR_NOW};
    char title[NUMBER_SIZE], share[NUMBER_SIZE];
    size_t marks = 0, particles = 0;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        marks += scene->bodies[i].mark_count;
        particles += scene->bodies[i].view.mesh->particle_count;
    }
    snprintf(share, sizeof share, "%zu of %zu", marks, particles);
    snprintf(title, sizeof title, "A Verlet step of %.2f s", (double)scene->mark_frames / GEL_FRAME_RATE);
    rect area = begin_card(page, page->margin, title, 4 * page->metrics.line_height);
    for (int i = 0; i < 4; i++) {
        draw_legend_row(page, area, colors[i], names[i], i == 3 && marks < particles ? share : "");
        area.y += page->metrics.line_height;
    }
}

typedef struct series {
    const char *name, *unit;
    rgba color;
    const float *values, *added; /* `added` may be NULL */
} series;

/* Frames count from the oldest. */
static float value_of(const plots *plots, const series *series, uint32_t frame)
{
    uint32_t i = (plots->next + PLOT_FRAMES - plots->count + frame) % PLOT_FRAMES;
    return clamp(series->values[i] + (series->added ? series->added[i] : 0), -1e30f, 1e30f);
}

/* The scale always includes zero. Returns the bottom of the card. */
static float draw_plot(const page *page, float top, const char *title, const plots *plots, const series *series,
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
    rect area = begin_card(page, top, title, height + ((float)count + 0.3f) * page->metrics.line_height);
    float scale = height / (high - low);
    float zero = area.y + high * scale;
    draw_list_box(page->list, (rect){area.x, zero, area.width, page->unit}, 0, COLOR_FAINT);
    for (int s = count; s-- > 0 && plots->count;) {
        point last = {area.x, zero - scale * value_of(plots, &series[s], 0)};
        for (uint32_t frame = 1; frame < plots->count; frame++) {
            point next = {area.x + area.width * (float)frame / PLOT_FRAMES,
                          zero - scale * value_of(plots, &series[s], frame)};
            draw_list_line(page->list, last, next, 1.3f * page->unit, series[s].color);
            last = next;
        }
        char text[NUMBER_SIZE];
        format_quantity(text, value_of(plots, &series[s], plots->count - 1), series[s].unit);
        rect row = {area.x, area.y + height + ((float)s + 0.3f) * page->metrics.line_height, area.width, 0};
        draw_legend_row(page, row, series[s].color, series[s].name, text);
    }
    return area.y + area.height + page->margin * 0.8f;
}

static void draw_plots(const page *page, const plots *plots)
{
    const series energy[] = {{"kinetic", "J", COLOR_ACCENT, plots->kinetic, NULL},
                             {"potential", "J", {0.4f, 0.72f, 1, 1}, plots->potential, NULL},
                             {"total", "J", COLOR_TEXT, plots->kinetic, plots->potential}};
    const series volume = {"volume", "m³", {0.55f, 0.88f, 0.5f, 1}, plots->volume, NULL};
    float bottom = draw_plot(page, page->margin, "Energy, over 6 s", plots, energy, 3);
    draw_plot(page, bottom + page->margin * 0.6f, "Volume, over 6 s", plots, &volume, 1);
}

static void draw_stages(const page *page, const double *seconds)
{
    double total = 0;
    for (int i = 0; i < GEL_STAGE_COUNT; i++)
        total += seconds[i];
    char text[NUMBER_SIZE];
    snprintf(text, sizeof text, "Time in each stage: %.2f ms", 1000 * total);
    rect area = begin_card(page, page->margin, text, (float)GEL_STAGE_COUNT * page->metrics.line_height);
    float bar_width = area.width - 20 * page->metrics.advance;
    for (int i = 0; i < GEL_STAGE_COUNT; i++) {
        float y = area.y + (float)i * page->metrics.line_height;
        rect bar = {area.x + 10 * page->metrics.advance, y + 0.28f * page->metrics.line_height, bar_width,
                    0.5f * page->metrics.line_height};
        page_text(page, area.x, y, COLOR_DIM, gel_stage_name((gel_stage)i));
        draw_list_box(page->list, bar, 2 * page->unit, COLOR_FAINT);
        bar.width *= total > 0 ? (float)(seconds[i] / total) : 0;
        if (bar.width > 0)
            draw_list_box(page->list, bar, 2 * page->unit, COLOR_ACCENT);
        snprintf(text, sizeof text, "%.2f ms", 1000 * seconds[i]);
        page_text_right(page, area, y, COLOR_TEXT, text);
    }
}

void charts_draw(const page *page, const picture *picture)
{
    const scene *scene = picture->scene;
    coloring coloring = picture->view->coloring;
    uint32_t cells = 0;
    for (uint32_t i = 0; i < scene->body_count; i++)
        cells += scene->bodies[i].view.cell_count;
    if (field_legend(coloring))
        draw_legend(page, field_legend(coloring));
    else if (coloring == COLORING_CORE)
        draw_count(page, cells ? "The core that holds the shape" : "This material has no core", CORE_COLOR, "cells",
                   cells);
    else if (coloring == COLORING_CONTACTS)
        draw_count(page, "Where things touch", CONTACT_COLOR, "contacts", scene->contact_count);
    else if (coloring == COLORING_VERLET)
        draw_verlet_legend(page, scene);
    else if (coloring == COLORING_POLARISCOPE && picture->hud && picture->hud->status)
        draw_fringe_legend(page, fringe_value(scene, picture->view->fringes));
    else if (coloring == COLORING_ENERGY && picture->hud && picture->hud->plots)
        draw_plots(page, picture->hud->plots);
    else if (coloring == COLORING_STAGES && picture->hud && picture->hud->stage_seconds)
        draw_stages(page, picture->hud->stage_seconds);
}
