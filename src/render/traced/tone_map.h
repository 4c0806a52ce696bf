/* Brings radiance within what can be shown. */
#ifndef GELATIN_RENDER_TRACED_TONE_MAP_H
#define GELATIN_RENDER_TRACED_TONE_MAP_H

#include <gelatin/base.h>

/* Leaves all but the brightest colours as they are, and rolls those off toward white. */
gel_vec3 tone_map(gel_vec3 color);

#endif
