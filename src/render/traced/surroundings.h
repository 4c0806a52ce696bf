/* A panorama, made ready to light a scene: its sun taken out as a lamp, the rest blurred, and its exposure set. */
#ifndef GELATIN_RENDER_TRACED_SURROUNDINGS_H
#define GELATIN_RENDER_TRACED_SURROUNDINGS_H

#include "render/scene/lights.h"
#include "render/traced/panorama.h"

/* A zeroed one is empty. */
typedef struct surroundings {
    char *path;
    panorama sharp;        /* with the sun */
    panorama diffuse;      /* blurred, and without it */
    directional_light sun; /* black if nothing stands out */
    float sun_radius;      /* radians */
} surroundings;

/* Does nothing if that file is loaded already. */
bool surroundings_load(surroundings *surroundings, const char *path, gel_error *error);
void surroundings_free(surroundings *surroundings);

/* Bilinear. The middle of the picture lies along -z. */
gel_vec3 panorama_radiance(const panorama *panorama, gel_vec3 direction);

#endif
