/* A stand-in of a few thousand triangles for a dense mesh, to cast its shadows and measure its thickness. Needs no GL.
 */
#ifndef GELATIN_RENDER_SCENE_PROXY_H
#define GELATIN_RENDER_SCENE_PROXY_H

#include <gelatin/mesh.h>

typedef struct proxy {
    uint32_t particle_count, triangle_count;
    uint32_t *particles;           /* those of the mesh that it keeps */
    uint32_t *triangles;           /* 3 a triangle, into `particles` */
    gel_vec3 *positions, *scratch; /* one for each of `particles` */
} proxy;

/* A light mesh stands for itself. Free the proxy even if this fails. */
bool proxy_build(proxy *proxy, const gel_mesh *mesh);
void proxy_free(proxy *proxy);

/* Takes a position for each particle of the mesh. */
void proxy_move(proxy *proxy, const gel_vec3 *positions);

#endif
