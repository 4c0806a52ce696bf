/* Ray casts on the library's own hierarchies, which every build has. They serve for a few thousand rays a picture. */
#ifndef GELATIN_RENDER_OPTICS_MESH_CASTER_H
#define GELATIN_RENDER_OPTICS_MESH_CASTER_H

#include "render/optics/transport.h"

/* A zeroed one is empty. It keeps each mesh's hierarchy from one scene to the next, and refits it. */
typedef struct mesh_caster {
    struct cast_mesh *meshes; /* one for each optic */
    uint32_t count;
} mesh_caster;

/* Sets the scene's `cast` and `caster`. False if memory runs out. */
bool mesh_caster_attach(mesh_caster *caster, optic_scene *scene);
void mesh_caster_free(mesh_caster *caster);

#endif
