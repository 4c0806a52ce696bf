/* Turns the lights and other constants that C defines into GLSL #defines, so that each is written in one place only. */
#ifndef GELATIN_RENDER_GL_SHADER_CONSTANTS_H
#define GELATIN_RENDER_GL_SHADER_CONSTANTS_H

/* The grid at low quality: lines each way, and segments in each line. */
#define GRID_LINES 13
#define GRID_SEGMENTS 2

/* The caller frees the text. NULL if memory runs out. */
char *shader_constants_create(void);

#endif
