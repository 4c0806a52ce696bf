#include "render/hud/overlay.h"

#include "base/vector.h"

/* In units of the layout. */
#define TYPE_SIZE 13.0f
#define MARGIN 10.0f

/* A light line in a dark one shows on anything. */
static void stroke(const page *page, point from, point to, bool inner)
{
    sketch_line(page->sketch, from, to, (inner ? 1.6f : 3.8f) * page->unit, inner ? INK_TEXT : INK_CARD);
}

/* Brackets round the body as it appears in the picture. */
static void mark_active(const page *page, const lens *lens, const gel_body_view *view)
{
    gel_box seen = box_empty();
    for (uint32_t p = 0; p < view->mesh->particle_count; p += view->mesh->particle_count / 4096 + 1) {
        float pixel[2];
        if (!lens_project(lens, view->positions[p], pixel))
            return;
        seen = box_with(seen, vec(pixel[0], pixel[1], 0));
    }
    seen = box_widen(seen, 7 * page->unit);
    float arm = min_f(14 * page->unit, box_longest(seen) / 4);
    for (int i = 0; i < 8; i++) {
        point corner = {i & 1 ? seen.high.x : seen.low.x, i & 2 ? seen.high.y : seen.low.y};
        stroke(page, corner, (point){corner.x + (i & 1 ? -arm : arm), corner.y}, i >= 4);
        stroke(page, corner, (point){corner.x, corner.y + (i & 2 ? -arm : arm)}, i >= 4);
    }
}

static void mark_hand(const page *page, const lens *lens, gel_vec3 held, gel_vec3 target)
{
    float from[2];
    float to[2];
    if (!lens_project(lens, held, from) || !lens_project(lens, target, to))
        return;
    point hand = {to[0], to[1]};
    stroke(page, (point){from[0], from[1]}, hand, false);
    sketch_line(page->sketch, hand, hand, 11 * page->unit, INK_CARD);
    stroke(page, (point){from[0], from[1]}, hand, true);
    sketch_line(page->sketch, hand, hand, 8 * page->unit, INK_TEXT);
}

static void mark_bodies(const page *page, const scene *scene, const lens *lens, bool show_hand)
{
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const gel_body_view *view = &scene->bodies[i].view;
        if (scene->body_count > 1 && scene->active && view->body == scene->active)
            mark_active(page, lens, view);
        if (show_hand && scene->grabbed && view->body == scene->grabbed &&
            scene->grabbed_particle < view->mesh->particle_count)
            mark_hand(page, lens, view->positions[scene->grabbed_particle], scene->grab_target);
    }
}

static void write_badge(const page *page, const hud *hud)
{
    const char *text = hud->badge ? hud->badge : "";
    if (!*text && !hud->recording)
        return;
    float dot = hud->recording ? page->type.line * (*text ? 0.9f : 0.5f) : 0;
    float width = page_text_width(page, text) + dot + 2 * page->margin;
    rect box = {max_f((page->width - width) / 2, 0), page->margin, width, page->type.line + page->margin};
    sketch_box(page->sketch, box, box.height, INK_CARD);
    point centre = {box.x + page->margin + page->type.line / 4, box.y + box.height / 2};
    if (hud->recording)
        sketch_line(page->sketch, centre, centre, page->type.line * 0.55f, (ink){1, 0.22f, 0.25f, 1});
    page_text(page, box.x + page->margin + dot, box.y + page->margin / 2, INK_TEXT, text);
}

void overlay_write(sketch *sketch, const picture *picture, const lens *lens)
{
    const hud *hud = picture->hud;
    /* With no screen to go by, a legend keeps its share of the picture. */
    screen screen = {lens->width, lens->height,
                     hud ? hud->scale : min_f((float)lens->width, (float)lens->height) / 480};
    float unit = screen_unit(screen);
    page page = {sketch,
                 screen,
                 (float)screen.width,
                 (float)screen.height,
                 unit,
                 roundf(MARGIN * unit),
                 sketch_type(sketch, TYPE_SIZE * unit),
                 (float)screen.height};
    if (hud && hud->help && hud->help_count) {
        write_help(&page, hud->help, hud->help_count);
        return;
    }
    mark_bodies(&page, picture->scene, lens, hud);
    struct page beside_panel = page;
    if (hud && hud->panel)
        beside_panel.width = max_f(panel_bounds(hud->panel, screen).x, page.width / 2);
    write_charts(&beside_panel, picture);
    if (!hud)
        return;
    if (hud->status && *hud->status)
        write_status(&page, hud->status);
    if (hud->console)
        write_console(&page, hud->console);
    else if (hud->hint && hud->hint_count)
        write_hint(&page, hud->hint, hud->hint_count);
    if (hud->messages)
        write_messages(&page, hud->messages, hud->message_count);
    write_badge(&page, hud);
    if (hud->panel)
        write_panel(&page, hud->panel);
}
