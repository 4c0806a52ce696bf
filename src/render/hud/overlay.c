#include "render/hud/overlay.h"

#include "base/vector.h"
#include "render/hud/caption.h"
#include "render/hud/charts.h"
#include "render/hud/help.h"
#include "render/hud/notices.h"
#include "render/hud/sliders.h"
#include "render/hud/verlet_marks.h"

/* In units of the layout. */
#define FONT_SIZE 13.0f
#define MARGIN 10.0f

/* A light line inside a dark one is visible on any background. */
static void stroke(const page *page, point from, point to, bool inner)
{
    draw_list_line(page->list, from, to, (inner ? 1.6f : 3.8f) * page->unit, inner ? COLOR_TEXT : COLOR_CARD);
}

/* Brackets at the corners of the body's bounds on the screen. */
static void draw_selection(const page *page, const projection *projection, const gel_body_view *view)
{
    gel_box bounds = box_empty();
    for (uint32_t p = 0; p < view->mesh->particle_count; p += view->mesh->particle_count / 4096 + 1) {
        float pixel[2];
        if (!project_point(projection, view->positions[p], pixel))
            return;
        bounds = box_with(bounds, vec(pixel[0], pixel[1], 0));
    }
    bounds = box_widen(bounds, 7 * page->unit);
    float arm = min_f(14 * page->unit, box_longest(bounds) / 4);
    for (int i = 0; i < 8; i++) {
        point corner = {i & 1 ? bounds.high.x : bounds.low.x, i & 2 ? bounds.high.y : bounds.low.y};
        stroke(page, corner, (point){corner.x + (i & 1 ? -arm : arm), corner.y}, i >= 4);
        stroke(page, corner, (point){corner.x, corner.y + (i & 2 ? -arm : arm)}, i >= 4);
    }
}

static void draw_grab(const page *page, const projection *projection, gel_vec3 particle, gel_vec3 target)
{
    float from[2];
    float to[2];
    if (!project_point(projection, particle, from) || !project_point(projection, target, to))
        return;
    point cursor = {to[0], to[1]};
    stroke(page, (point){from[0], from[1]}, cursor, false);
    draw_list_line(page->list, cursor, cursor, 11 * page->unit, COLOR_CARD);
    stroke(page, (point){from[0], from[1]}, cursor, true);
    draw_list_line(page->list, cursor, cursor, 8 * page->unit, COLOR_TEXT);
}

static void draw_indicators(const page *page, const scene *scene, const projection *projection, bool show_grab)
{
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const gel_body_view *view = &scene->bodies[i].view;
        if (scene->body_count > 1 && scene->active && view->body == scene->active)
            draw_selection(page, projection, view);
        if (show_grab && scene->grabbed && view->body == scene->grabbed &&
            scene->grabbed_particle < view->mesh->particle_count)
            draw_grab(page, projection, view->positions[scene->grabbed_particle], scene->grab_target);
    }
}

static void draw_badge(const page *page, const hud *hud)
{
    const char *text = hud->badge ? hud->badge : "";
    if (!*text && !hud->recording)
        return;
    float dot = hud->recording ? page->metrics.line_height * (*text ? 0.9f : 0.5f) : 0;
    float width = page_text_width(page, text) + dot + 2 * page->margin;
    rect box = {max_f((page->width - width) / 2, 0), page->margin, width, page->metrics.line_height + page->margin};
    draw_list_box(page->list, box, box.height, COLOR_CARD);
    point centre = {box.x + page->margin + page->metrics.line_height / 4, box.y + box.height / 2};
    if (hud->recording)
        draw_list_line(page->list, centre, centre, page->metrics.line_height * 0.55f, (rgba){1, 0.22f, 0.25f, 1});
    page_text(page, box.x + page->margin + dot, box.y + page->margin / 2, COLOR_TEXT, text);
}

/* What lies along the bottom, under the caption. */
static void draw_bars(page *page, const hud *hud)
{
    if (hud->status && *hud->status)
        notices_draw_status(page, hud->status);
    if (hud->console)
        notices_draw_console(page, hud->console);
    else if (hud->hint && hud->hint_count)
        help_draw_hint(page, hud->hint, hud->hint_count);
}

void overlay_build(draw_list *list, const picture *picture, const projection *projection)
{
    draw_list_clear(list);
    const hud *hud = picture->hud;
    /* With no HUD to give the density, a legend scales with the picture. */
    screen screen = {projection->width, projection->height,
                     hud ? hud->scale : min_f((float)projection->width, (float)projection->height) / 480};
    float unit = screen_unit(screen);
    page page = {list,
                 screen,
                 (float)screen.width,
                 (float)screen.height,
                 unit,
                 roundf(MARGIN * unit),
                 draw_list_metrics(list, FONT_SIZE * unit),
                 (float)screen.height};
    if (hud && hud->help && hud->help_count) {
        help_draw(&page, hud->help, hud->help_count);
        return;
    }
    verlet_marks_draw(list, picture->scene, projection);
    draw_indicators(&page, picture->scene, projection, hud && hud->interactive);
    struct page beside_panel = page;
    if (hud && hud->panel)
        beside_panel.width = max_f(panel_bounds(hud->panel, screen).x, page.width / 2);
    charts_draw(&beside_panel, picture);
    if (hud)
        draw_bars(&page, hud);
    if (picture->view->caption)
        caption_draw(&page, picture->view->caption);
    if (!hud)
        return;
    if (hud->knife) {
        draw_list_line(list, hud->knife[0], hud->knife[1], 4 * unit, (rgba){0, 0, 0, 0.5f});
        draw_list_line(list, hud->knife[0], hud->knife[1], 2 * unit, (rgba){1, 1, 1, 1});
    }
    if (hud->messages)
        notices_draw_messages(&page, hud->messages, hud->message_count);
    draw_badge(&page, hud);
    if (hud->panel)
        sliders_draw(&page, hud->panel);
}
