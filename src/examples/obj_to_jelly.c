/* An OBJ to a jelly: drop a tetrahedron and watch it land. gel_mesh_load reads a file instead. */
#include <stdio.h>

#include <gelatin/gelatin.h>

static const char OBJ[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

int main(void)
{
    gel_error error;
    const gel_mesh *mesh = NULL;
    gel_world *world = NULL;
    gel_body jelly = 0;
    bool ok = gel_mesh_parse(NULL, OBJ, sizeof OBJ - 1, "tetrahedron", NULL, &mesh, &error) == GEL_OK &&
              gel_world_create(NULL, NULL, &world, &error) == GEL_OK &&
              gel_world_add_body(world, mesh, NULL, &jelly, &error) == GEL_OK;

    for (int frame = 0; ok && frame <= 2 * GEL_FRAME_RATE; frame++) {
        const gel_body_view *view = gel_body_look(world, jelly, 0); /* view->positions is what you would draw */
        if (frame % 10 == 0)
            printf("frame %3d: from y = %.3f to %.3f m\n", frame, view->bounds.low.y, view->bounds.high.y);
        ok = gel_world_step(world, &error) == GEL_OK;
    }
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    gel_world_destroy(world);
    gel_mesh_release(mesh);
    return !ok;
}
