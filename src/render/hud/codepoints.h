/* Reads UTF-8 one character at a time, for laying out text that may be malformed. */
#ifndef GELATIN_RENDER_HUD_CODEPOINTS_H
#define GELATIN_RENDER_HUD_CODEPOINTS_H

#include <gelatin/base.h>

#define ELLIPSIS 0x2026U

/* Reads one character and steps past it. Broken UTF-8 reads as U+FFFD, and a control character as a space. */
uint32_t codepoint_next(const char **text);

/* Characters in the first `bytes` of the text, or in all of it if it is shorter. */
int codepoint_count(const char *text, size_t bytes);

#endif
