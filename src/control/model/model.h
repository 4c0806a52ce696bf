/* A model, as commands name it. */
#ifndef GELATIN_CONTROL_MODEL_MODEL_H
#define GELATIN_CONTROL_MODEL_MODEL_H

#include <string.h>

#include <gelatin/mesh.h>

/* How words and drawings become a body. A zeroed one is the default. */
typedef struct model_style {
    const char *font; /* a family and style, or an absolute path */
    float depth;
} model_style;

typedef struct model model;

struct model {
    const char *name;     /* a bundled model's, text:WORDS, or the last part of the path */
    const char *path;     /* absolute; NULL for a bundled or piped model, or words */
    const gel_mesh *mesh; /* NULL for words that have no style yet, since the default font may not have them */
    bool piped;           /* from standard input or a named pipe */

    /* For words and drawings, else NULL. What it returns lasts as long as the model. */
    const model *(*restyle)(const model *model, model_style style, gel_error *error);
    void *owner;
    const model *unstyled; /* the one that was named, if this is it in a style */
    model_style style;
};

/* The model with a mesh in this style, if it heeds one. NULL on an error. */
static inline const model *model_in_style(const model *model, model_style style, gel_error *error)
{
    return model->restyle ? model->restyle(model, style, error) : model;
}

/* What follows "text:" in a model's name, or NULL if it does not start so. */
static inline const char *model_words(const char *name)
{
    return strncmp(name, "text:", 5) == 0 ? name + 5 : NULL;
}

#endif
