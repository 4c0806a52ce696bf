/* Immediate mode for what drives a body: procedural animation (the three modes), wind and fields. Call these once a
 * frame. Each is a pure function of its arguments, so a run can be replayed or rewound. physics.h has the rules for
 * stages. */
#ifndef GELATIN_FORCES_H
#define GELATIN_FORCES_H

#include "core.h"

/* The strengths of three procedural animations: random waves (jiggle), a pulse (puff) and a travelling twist
 * (experiment). Rest points given with these lie in a body whose longest side is 1, centred on the origin, with y
 * up. */
typedef struct gel_modes {
    double time; /* s */
    uint32_t seed;
    float jiggle, puff, experiment; /* strengths; 0 is off and 1 is plainly visible */
} gel_modes;

/* Animates a shell: writes accelerations, in body lengths per s². `areas` is from gel_find_areas, and only puff
 * reads it. */
GEL_API void gel_shake_particles(const gel_context *context, const gel_modes *modes, const gel_vec3 *rest,
                                 const gel_vec4 *areas, uint32_t count, gel_vec3 *accelerations);

/* Animates a solid: writes a strain for each cell's gel_rest_shape, which looks the same at any stiffness. `outward` is
 * the unit normal of the surface in a cell, or zero inside. */
GEL_API void gel_shake_cells(const gel_context *context, const gel_modes *modes, const gel_vec3 *rest,
                             const gel_vec3 *outward, uint32_t count, gel_symmetric *strains);

/* Animates a surface that is too firmly held for either: writes jiggle as displacements. Their RMS over time is the
 * strength times `amplitudes`, in the same units. `wavelength` is that of the longest wave, in body lengths. */
GEL_API void gel_quiver_particles(const gel_context *context, const gel_modes *modes, float wavelength,
                                  const gel_vec3 *rest, const float *amplitudes, uint32_t count, gel_vec3 *offsets);

/* How much puff multiplies a body's lengths by at this time. */
GEL_API float gel_puff_growth(const gel_modes *modes);

typedef struct gel_wind {
    double time; /* s */
    uint32_t seed;
    gel_vec3 velocity; /* the mean, m/s */
    float gusts;       /* their size as a fraction of the mean */
    float density;     /* of the air, kg/m³; halve it for a closed surface, whose faces have one side in the air */
    float dt;          /* s: the substep that the particles' moves are in */
    float duration;    /* s: how long the accelerations will act. Drag is limited so that it cannot overshoot. */
} gel_wind;

/* Aerodynamic force: adds each triangle's drag and lift to `accelerations`, m/s², on the calling thread. */
GEL_API void gel_blow(const gel_wind *wind, const gel_particle *particles, const uint32_t *triangles,
                      uint32_t triangle_count, gel_vec3 *accelerations);

/* It may grow, so start from the default. */
typedef struct gel_fields {
    uint32_t struct_size;
    uint32_t seed;
    double time;    /* s */
    float dt;       /* s: the substep that the particles' moves are in */
    float duration; /* s: how long the accelerations will act */

    gel_vec3 attractor; /* m */
    float attraction;   /* m/s² toward it, at any distance; negative repels */
    float core_radius;  /* m: within this the attraction fades to nothing */

    float turbulence; /* m/s², RMS over space */
    float eddy_size;  /* m: the largest; the smallest is an eighth of it */
} gel_fields;

static inline gel_fields gel_default_fields(void)
{
    gel_fields fields = {sizeof(gel_fields), 0, 0, 1, 0, {0, 0, 0}, 0, 0, 0, 1};
    return fields;
}

GEL_API void gel_fields_init(gel_fields *fields, size_t size);

/* Writes each particle's acceleration, m/s², on the calling thread. */
GEL_API void gel_find_fields(const gel_fields *fields, const gel_particle *particles, uint32_t count,
                             gel_vec3 *accelerations);

#endif
