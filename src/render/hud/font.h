/* Glyphs of two typefaces, baked into an atlas at the size that they are shown, which keeps them sharp. */
#ifndef GELATIN_RENDER_HUD_FONT_H
#define GELATIN_RENDER_HUD_FONT_H

#include <gelatin/base.h>

#define FONT_ATLAS_SIDE 2048

/* A glyph can start at this many places within a pixel, so that small proportional text is evenly spaced. */
#define FONT_PHASES 4

typedef enum typeface {
    TYPEFACE_MONO, /* for the HUD */
    TYPEFACE_SANS, /* for captions */
    TYPEFACE_COUNT
} typeface;

typedef struct glyph_key {
    uint32_t character;
    int size; /* 0 in an empty slot */
    typeface typeface;
    int phase;
} glyph_key;

typedef struct glyph {
    glyph_key key;
    int x, y, width, height; /* in the atlas */
    int left, top;           /* from the pen, which stands on the baseline */
} glyph;

typedef struct font font;

/* The files' bytes must outlast the font. NULL if one is missing or is not a font, or memory runs out. */
font *font_create(const void *const files[TYPEFACE_COUNT]);
void font_destroy(font *font);

/* Of every character of TYPEFACE_MONO. Sizes are whole pixels to the em. */
float font_advance(const font *font, int size);

/* From one character to the next, with kerning, in ems. */
float font_step(const font *font, typeface typeface, uint32_t character, uint32_t next);

/* Bakes the glyph if it is new. One that does not fit in the atlas is blank until font_evict has run. */
glyph font_glyph(font *font, glyph_key key);

/* Call between pictures: empties the atlas if it is filling up. */
void font_evict(font *font);

/* FONT_ATLAS_SIDE rows of coverage bytes. */
const uint8_t *font_atlas(const font *font);

/* The atlas's coverage bytes if they have changed since the last call, else NULL. */
const uint8_t *font_take_changes(font *font);

#endif
