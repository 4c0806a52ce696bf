#include "render/hud/page.h"

#include <math.h>
#include <stdio.h>

void page_card(const page *page, rect box)
{
    draw_list_box(page->list, box, 7 * page->unit, COLOR_CARD);
}

int page_columns(const page *page, float width)
{
    return (int)(width / page->metrics.advance);
}

float page_text(const page *page, float x, float y, rgba color, const char *text)
{
    return draw_list_text(page->list, page->metrics, (point){x, y}, color, text, page_columns(page, page->width - x));
}

float page_text_width(const page *page, const char *text)
{
    return (float)codepoint_count(text, SIZE_MAX) * page->metrics.advance;
}

void page_text_right(const page *page, rect area, float y, rgba color, const char *text)
{
    page_text(page, area.x + area.width - page_text_width(page, text), y, color, text);
}

void format_quantity(char text[NUMBER_SIZE], double value, const char *unit)
{
    const char *prefix = fabs(value) >= 999500 ? "M" : fabs(value) >= 9995 ? "k" : "";
    value /= *prefix == 'M' ? 1e6 : *prefix ? 1e3 : 1;
    snprintf(text, NUMBER_SIZE, "%.*g%s%s%s", fabs(value) >= 999.5 ? 4 : 3, value, unit && *unit ? " " : "", prefix,
             unit ? unit : "");
}
