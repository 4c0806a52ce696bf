/* Glyphs of a fixed-width font, baked into an atlas at the size that they are shown, which keeps them sharp. */
#ifndef GELATIN_RENDER_HUD_FONT_H
#define GELATIN_RENDER_HUD_FONT_H

#include <gelatin/base.h>

#define FONT_ATLAS_SIDE 1024

typedef struct glyph {
    uint32_t character;
    int size;                /* 0 in an empty slot */
    int x, y, width, height; /* in the atlas */
    int left, top;           /* from the pen, which stands on the baseline */
} glyph;

typedef struct font font;

/* The data must outlast the font. NULL if it is not a font, or memory runs out. */
font *font_create(const void *data);
void font_destroy(font *font);

/* Sizes are whole pixels to the em. */
float font_advance(const font *font, int size);

/* Bakes the glyph if it is new. One that does not fit in the atlas is blank until font_evict has run. */
glyph font_glyph(font *font, uint32_t character, int size);

/* Call between pictures: empties the atlas if it is filling up. */
void font_evict(font *font);

/* The atlas's coverage bytes if they have changed since the last call, else NULL. */
const uint8_t *font_take_changes(font *font);

#endif
