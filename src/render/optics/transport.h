/* Carries a light particle from one surface to the next, and across it. Beams, photons and camera rays all go this way.
 *
 * A particle counts how many times it has entered each body, less the times it has left. It refracts only where that
 * changes the medium that it is in, so parts that overlap act as one. */
#ifndef GELATIN_RENDER_OPTICS_TRANSPORT_H
#define GELATIN_RENDER_OPTICS_TRANSPORT_H

#include "render/optics/optic_scene.h"
#include "render/optics/spectrum.h"

/* A body shows its own colour through this fraction of its size. */
#define JELLY_COLOR_DEPTH 0.85f
#define GLASS_COLOR_DEPTH 1.1f

#define MAX_NESTED_BODIES 4
#define MAX_VEILS 24

typedef struct winding {
    const optic *optic;
    int32_t count;
    gel_vec3 absorption; /* 1/m */
} winding;

typedef struct light_ray {
    gel_vec3 origin, direction;
    gel_vec3 power;          /* the fraction of each colour that is left */
    float shift;             /* of its wavelength, as in spectrum.h */
    float length;            /* m travelled */
    float film;              /* the index of the wet gap that it is crossing, or 0 */
    uint8_t surfaces;        /* that it has crossed, or been reflected by */
    uint8_t veils;           /* see-through faces that it has gone straight past */
    const optic *first_body; /* that it was refracted into, or NULL */
    float share;             /* the greatest part of white that its band has; 0 if it is white */
    bool lost;               /* it has left a body without crossing its surface */
    uint32_t depth;
    winding inside[MAX_NESTED_BODIES]; /* the last is the medium that it is in */
} light_ray;

static inline light_ray light_ray_make(gel_vec3 origin, gel_vec3 direction)
{
    return (light_ray){origin, direction, .power = {1, 1, 1}};
}

/* Its strongest colour, as a fraction of what it or its band began with. */
float light_ray_strength(const light_ray *ray);

/* One band of a white ray. */
light_ray light_ray_band(const light_ray *ray, const spectral_band *band);

/* Beer and Lambert's law. */
gel_vec3 attenuation(gel_vec3 absorption, float distance);

/* What a translucent sheet of this colour does not absorb. */
gel_vec3 sheet_tint(gel_vec3 color);

/* Finds the bodies that the ray starts inside. */
void transport_start(const optic_scene *scene, light_ray *ray);

/* Where a ray has met a triangle. Both normals face the side that it came from. */
typedef struct surface_point {
    const optic *optic;
    uint32_t triangle;
    const uint32_t *corners;
    gel_vec3 weights; /* of the corners */
    gel_vec3 position, face_normal, normal;
    bool front;
} surface_point;

surface_point surface_point_at(const optic_scene *scene, const ray_hit *hit, gel_vec3 direction);

/* A point just off the face: on the side that the ray came from if `side` is 1, and on the other if it is -1. */
gel_vec3 surface_point_off(const surface_point *point, float side);

/* The fraction of a ray that goes straight past a face that is not wholly opaque. */
light_ray light_ray_past(const light_ray *ray, const surface_point *point, float fraction);

/* The part of a ray that an opaque surface mirrors about a normal. */
light_ray light_ray_mirrored(const light_ray *ray, const surface_point *point, gel_vec3 normal, gel_vec3 reflectance);

typedef enum landing {
    LANDING_NONE, /* the ray leaves the scene, and its origin is where it began to fly straight */
    LANDING_FLOOR,
    LANDING_SURFACE
} landing;

/* Is told of each Verlet step, and makes them shorter than a picture needs. */
typedef struct step_observer {
    void (*stepped)(void *user, const light_ray *ray);
    void *user;
} step_observer;

/* Moves the ray to where it lands, and absorbs its power on the way. `observer` may be NULL. */
landing transport_fly(const optic_scene *scene, light_ray *ray, surface_point *point, const step_observer *observer);

/* The two rays that leave a translucent surface. Either may have no power. */
typedef struct ray_fork {
    light_ray reflected, transmitted;
} ray_fork;

/* `color` is the surface's, in linear light. It sets what the body absorbs of a ray that enters there. */
void transport_cross(const optic_scene *scene, const light_ray *ray, const surface_point *point, gel_vec3 color,
                     ray_fork *fork);

/* Whether white light must be split into bands before it crosses there. */
static inline bool transport_disperses(const light_ray *ray, const surface_point *point)
{
    return ray->share == 0 && point->optic->medium.dispersion > 0 && !optic_is_thin(point->optic, point->triangle);
}

#endif
