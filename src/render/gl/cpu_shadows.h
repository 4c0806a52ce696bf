/* Makes the maps of a shadow plan on the processor. On software GL that is some forty times as quick as card_shadows.h.
 * Low quality always uses this, as it needs to know where the floor is shaded. */
#ifndef GELATIN_RENDER_GL_CPU_SHADOWS_H
#define GELATIN_RENDER_GL_CPU_SHADOWS_H

#include "render/shadows/shadow_plan.h"

typedef struct cpu_shadows cpu_shadows;

/* NULL if memory runs out. */
cpu_shadows *cpu_shadows_create(void);
void cpu_shadows_destroy(cpu_shadows *shadows);

/* Works out the maps and binds them. At low quality the key's map holds instead how thick the jelly is, as the camera
 * sees it, and the plan is given its grid. */
void cpu_shadows_update(cpu_shadows *shadows, const scene_description *scene, shadow_plan *plan);

/* At low quality, a triangle strip over all of the floor that is shaded. */
const gel_vec3 *cpu_shadows_outline(const cpu_shadows *shadows, uint32_t *count);

#endif
