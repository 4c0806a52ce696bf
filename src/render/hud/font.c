#include "render/hud/font.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <stb/stb_truetype.h>

#define SLOTS 4096 /* in the hash table of glyphs */

struct font {
    stbtt_fontinfo info;
    float advance; /* in ems */
    bool changed;
    int count;
    int shelf_x, shelf_y, shelf_height;
    glyph slots[SLOTS];
    uint8_t atlas[FONT_ATLAS_SIDE * FONT_ATLAS_SIDE];
};

font *font_create(const void *data)
{
    font *font = calloc(1, sizeof *font);
    if (!font || stbtt_GetFontOffsetForIndex(data, 0) != 0 || !stbtt_InitFont(&font->info, data, 0)) {
        free(font);
        return NULL;
    }
    int advance = 0;
    stbtt_GetCodepointHMetrics(&font->info, 'm', &advance, NULL);
    font->advance = (float)advance * stbtt_ScaleForMappingEmToPixels(&font->info, 1);
    font->changed = true;
    return font;
}

void font_destroy(font *font)
{
    free(font);
}

float font_advance(const font *font, int size)
{
    return roundf(font->advance * (float)size);
}

/* Shelf packing: glyphs fill a row from the left, and the next row starts below its tallest. */
static bool pack_glyph(font *font, glyph *glyph)
{
    if (font->shelf_x + glyph->width > FONT_ATLAS_SIDE) {
        font->shelf_y += font->shelf_height;
        font->shelf_x = font->shelf_height = 0;
    }
    if (font->count >= SLOTS * 3 / 4 || glyph->width > FONT_ATLAS_SIDE ||
        font->shelf_y + glyph->height > FONT_ATLAS_SIDE)
        return false;
    glyph->x = font->shelf_x;
    glyph->y = font->shelf_y;
    font->shelf_x += glyph->width;
    font->shelf_height = glyph->height > font->shelf_height ? glyph->height : font->shelf_height;
    font->count++;
    return true;
}

glyph font_glyph(font *font, uint32_t character, int size)
{
    uint32_t slot = (character * 31 + (uint32_t)size * 1009) % SLOTS;
    for (; font->slots[slot].size; slot = (slot + 1) % SLOTS)
        if (font->slots[slot].character == character && font->slots[slot].size == size)
            return font->slots[slot];

    glyph glyph = {.character = character, .size = size};
    float scale = stbtt_ScaleForMappingEmToPixels(&font->info, (float)size);
    stbtt_GetCodepointBitmapBox(&font->info, (int)character, scale, scale, &glyph.left, &glyph.top, &glyph.width,
                                &glyph.height);
    glyph.width -= glyph.left;
    glyph.height -= glyph.top;
    if (!pack_glyph(font, &glyph))
        return (struct glyph){0};
    stbtt_MakeCodepointBitmap(&font->info, &font->atlas[glyph.y * FONT_ATLAS_SIDE + glyph.x], glyph.width, glyph.height,
                              FONT_ATLAS_SIDE, scale, scale, (int)character);
    font->changed = true;
    return font->slots[slot] = glyph;
}

void font_evict(font *font)
{
    if (font->count < SLOTS / 2 && font->shelf_y < FONT_ATLAS_SIDE / 2)
        return;
    memset(font->slots, 0, sizeof font->slots);
    font->count = font->shelf_x = font->shelf_y = font->shelf_height = 0;
}

const uint8_t *font_take_changes(font *font)
{
    bool changed = font->changed;
    font->changed = false;
    return changed ? font->atlas : NULL;
}
