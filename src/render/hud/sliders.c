#include "render/hud/sliders.h"

void sliders_draw(const page *page, const panel *panel)
{
    page_card(page, panel_bounds(panel, page->screen));
    for (int i = 0; i < panel->count; i++) {
        const slider *slider = &panel->sliders[i];
        rect track = panel_track(panel, page->screen, i);
        rect row = panel_row(panel, page->screen, i);
        float y = row.y + 0.33f * row.height - page->metrics.line_height / 2;
        char text[NUMBER_SIZE];
        format_quantity(text, slider->value, slider->unit);
        page_text(page, track.x, y, COLOR_DIM, slider->label);
        page_text_right(page, track, y, COLOR_TEXT, text);
        draw_list_box(page->list, track, track.height, COLOR_FAINT);
        track.width *= slider_fraction(slider);
        draw_list_box(page->list, track, track.height, COLOR_ACCENT);
        point knob = {track.x + track.width, track.y + track.height / 2};
        draw_list_line(page->list, knob, knob, (panel->held == i ? 15.0f : 11.0f) * page->unit, COLOR_TEXT);
    }
}
