/* Your own loop for a solid: build it from a mesh, and let a rising plane throw it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <gelatin/gelatin.h>

static const char OBJ[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

typedef struct jelly {
    const gel_solid_model *model;
    gel_particle *nodes, *skin;
    gel_vec4 *goals;
    gel_vec3 *positions;
    void *workspace, *scratch;
} jelly;

static void substep(const jelly *body, const gel_spline_solid *solid, gel_plane *floor, float rise)
{
    const gel_solid_model *model = body->model;
    gel_motion motion = {solid->dt, {0, -9.81f, 0}, 0, NULL};
    floor->offset += rise;
    gel_integrate(NULL, body->nodes, model->lattice.node_count, &motion);
    gel_apply_elasticity(NULL, model->splines, body->nodes, solid, body->workspace);
    gel_follow_lattice(NULL, &model->skin, body->nodes, body->skin, body->goals);
    gel_collide_moving_plane(NULL, body->skin, model->skin.count, floor, (gel_vec3){0, rise, 0});
    gel_push_lattice(&model->skin, body->skin, body->goals, model->skin_masses, body->nodes);
}

static void run(const jelly *body)
{
    const gel_solid_model *model = body->model;
    memcpy(body->nodes, model->nodes, model->lattice.node_count * sizeof *body->nodes);
    memcpy(body->skin, model->skin_particles, model->skin.count * sizeof *body->skin);
    gel_spline_solid solid = {0, model->cell_size, 2e5f, 0.4f, model->density, false, NULL};
    int substeps = 1 + (int)(1 / (GEL_FRAME_RATE * gel_spline_max_dt(&solid)));
    solid.dt = 1 / (float)(GEL_FRAME_RATE * substeps);
    gel_plane floor = {{0, 1, 0}, -0.5f, 0.6f, 0.001f};
    for (int frame = 0; frame <= GEL_FRAME_RATE; frame++) {
        gel_solid_model_pose(NULL, model, body->nodes, body->skin, body->scratch, body->positions, NULL);
        if (frame % 10 == 0)
            printf("frame %2d: the floor is at y = %.3f m, and a corner at %.3f\n", frame, floor.offset,
                   body->positions[0].y);
        for (int i = 0; i < substeps; i++) {
            substep(body, &solid, &floor, frame < 10 ? 2 * solid.dt : 0);
            solid.damp_ripples = true;
        }
    }
}

int main(void)
{
    gel_error error;
    const gel_mesh *mesh = NULL;
    const gel_solid_model *model = NULL;
    bool built = gel_mesh_parse(NULL, OBJ, sizeof OBJ - 1, "tetrahedron", NULL, &mesh, &error) == GEL_OK &&
                 gel_solid_model_create(NULL, mesh, NULL, &model, &error) == GEL_OK;
    gel_mesh_release(mesh);
    if (!built) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    jelly body = {model,
                  calloc(model->lattice.node_count, sizeof(gel_particle)),
                  calloc(model->skin.count, sizeof(gel_particle)),
                  calloc(model->skin.count, sizeof(gel_vec4)),
                  calloc(model->mesh->particle_count, sizeof(gel_vec3)),
                  malloc(gel_spline_workspace_size(&model->lattice)),
                  malloc(model->scratch_size)};
    bool ok = body.nodes && body.skin && body.goals && body.positions && body.workspace && body.scratch;
    if (ok)
        run(&body);
    free(body.nodes);
    free(body.skin);
    free(body.goals);
    free(body.positions);
    free(body.workspace);
    free(body.scratch);
    gel_solid_model_destroy(model);
    return !ok;
}
