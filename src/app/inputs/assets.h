/* The files that are built into the program: shaders, the fonts, the icon, models and demos. */
#ifndef GELATIN_APP_INPUTS_ASSETS_H
#define GELATIN_APP_INPUTS_ASSETS_H

#include <stdbool.h>
#include <stddef.h>

#define ASSET_NAME_SIZE 64
#define ASSET_LIST_SIZE 512
#define DEFAULT_MODEL "mould"
#define OPENING_DEMO "wobble" /* what a run with no arguments plays */

typedef struct asset {
    const char *name;
    const char *data;
    size_t size;
} asset;

/* In the order of their names within each kind, and ending with a NULL name. */
extern const asset assets[];

/* The asset called STEM followed by ENDING, ignoring case, or NULL. */
const asset *asset_find(const char *stem, const char *ending);

/* If the asset's name has this ending, gives the rest of it. */
bool asset_stem(const asset *asset, const char *ending, char stem[ASSET_NAME_SIZE]);

/* The stems of the assets with this ending, joined by `separator`. */
const char *asset_list(const char *ending, const char *separator, char list[ASSET_LIST_SIZE]);

#endif
