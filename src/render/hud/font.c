#include "render/hud/font.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <stb/stb_truetype.h>

#define SLOTS 4096 /* in the hash table of glyphs */

struct font {
    stbtt_fontinfo typefaces[TYPEFACE_COUNT];
    float advance; /* in ems */
    bool changed;
    int count;
    int shelf_x, shelf_y, shelf_height;
    glyph slots[SLOTS];
    uint8_t atlas[FONT_ATLAS_SIDE * FONT_ATLAS_SIDE];
};

font *font_create(const void *const files[TYPEFACE_COUNT])
{
    font *font = calloc(1, sizeof *font);
    for (int i = 0; i < TYPEFACE_COUNT; i++) {
        if (!font || !files[i] || stbtt_GetFontOffsetForIndex(files[i], 0) != 0 ||
            !stbtt_InitFont(&font->typefaces[i], files[i], 0)) {
            free(font);
            return NULL;
        }
    }
    font->advance = font_step(font, TYPEFACE_MONO, 'm', 'm');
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

float font_step(const font *font, typeface typeface, uint32_t character, uint32_t next)
{
    const stbtt_fontinfo *info = &font->typefaces[typeface];
    int advance = 0;
    stbtt_GetCodepointHMetrics(info, (int)character, &advance, NULL);
    advance += stbtt_GetCodepointKernAdvance(info, (int)character, (int)next);
    return (float)advance * stbtt_ScaleForMappingEmToPixels(info, 1);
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

glyph font_glyph(font *font, glyph_key key)
{
    uint32_t slot = (key.character * 31 + (uint32_t)(key.size * 1009 + key.phase * 7)) % SLOTS;
    for (; font->slots[slot].key.size; slot = (slot + 1) % SLOTS)
        if (memcmp(&font->slots[slot].key, &key, sizeof key) == 0)
            return font->slots[slot];

    const stbtt_fontinfo *info = &font->typefaces[key.typeface];
    glyph glyph = {.key = key};
    float scale = stbtt_ScaleForMappingEmToPixels(info, (float)key.size), shift = (float)key.phase / FONT_PHASES;
    stbtt_GetCodepointBitmapBoxSubpixel(info, (int)key.character, scale, scale, shift, 0, &glyph.left, &glyph.top,
                                        &glyph.width, &glyph.height);
    glyph.width -= glyph.left;
    glyph.height -= glyph.top;
    if (!pack_glyph(font, &glyph))
        return (struct glyph){0};
    stbtt_MakeCodepointBitmapSubpixel(info, &font->atlas[glyph.y * FONT_ATLAS_SIDE + glyph.x], glyph.width,
                                      glyph.height, FONT_ATLAS_SIDE, scale, scale, shift, 0, (int)key.character);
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

const uint8_t *font_atlas(const font *font)
{
    return font->atlas;
}
