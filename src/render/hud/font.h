/* Glyphs of a fixed-width font, baked into an atlas at the very size that they are shown, so that they are sharp. */
#ifndef GELATIN_RENDER_HUD_FONT_H
#define GELATIN_RENDER_HUD_FONT_H

#include <gelatin/base.h>

#define FONT_ATLAS_SIDE 1024 /* as in shaders/sketch.glsl */

typedef struct glyph {
    uint32_t character;
    int size;                /* 0 in an empty slot */
    int x, y, width, height; /* in the atlas */
    int left, top;           /* from the pen, which stands on the baseline */
} glyph;

typedef struct font font;

/* The data must outlast the font. NULL if it is no font, or memory runs out. */
font *font_create(const void *data);
void font_destroy(font *font);

/* Sizes are whole pixels to the em. */
float font_advance(const font *font, int size);

/* Bakes the glyph if it is new. One that finds no room is blank until font_tidy has run. */
glyph font_glyph(font *font, uint32_t character, int size);

/* Call between pictures: empties the atlas if it is filling up. */
void font_tidy(font *font);

/* The atlas's coverage bytes if they have changed since the last call, else NULL. */
const uint8_t *font_take_changes(font *font);

/* Reads one character and steps past it. Broken UTF-8 reads as U+FFFD, and a control character as a space. */
uint32_t text_next(const char **text);

/* Characters in the first `bytes` of the text, or in all of it if it is shorter. */
int text_count(const char *text, size_t bytes);

#endif
