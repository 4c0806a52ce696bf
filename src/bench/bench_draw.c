/* What each quality costs at 1280x720, beside a plain lit draw of the same mesh. Arguments: OBJ files to draw in place
 * of the mould. Times are this process's CPU time, which on llvmpipe is all of the work.
 *
 * With --card first it draws as for a graphics card. Mesa's GALLIUM_NOOP=1 then leaves just the processor's share. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cglm/cglm.h>

#include "render/gl/context.h"
#include "render/gl/renderer.h"
#include "render/gl/target.h"
#include "tests/support/fake_bodies.h"

#define WIDTH 1280
#define HEIGHT 720
#define ROUNDS 25
#define LOW_LIMIT 1.3

/* Blinn-Phong on a cleared background: no floor, no shadow. */
static const char *const plain_sources[] = {
    "#version 330 core\n"
    "uniform mat4 to_clip; uniform vec3 eye;\n"
    "layout(location = 0) in vec3 position; layout(location = 1) in vec3 normal; out vec3 facing, to_eye;\n"
    "void main() { facing = normal; to_eye = eye - position; gl_Position = to_clip * vec4(position, 1); }\n",
    "#version 330 core\n"
    "in vec3 facing, to_eye; out vec4 color; const vec3 light = vec3(0.36, 0.8, 0.48);\n"
    "void main() {\n"
    "    vec3 n = normalize(gl_FrontFacing ? facing : -facing);\n"
    "    float shine = pow(max(dot(n, normalize(light + normalize(to_eye))), 0.0), 60.0);\n"
    "    color = vec4(pow(vec3(0.8, 0.1, 0.1) * (0.2 + max(dot(n, light), 0.0)) + shine, vec3(1.0 / 2.2)), 1);\n"
    "}\n"};

typedef struct bench {
    renderer *renderer;
    GLuint program, array, buffers[3];
} bench;

static void require(bool done, const gel_error *error)
{
    if (!done) {
        fprintf(stderr, "%s\n", error->message);
        exit(1);
    }
}

static double cpu_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static void prepare_plain(bench *bench)
{
    bench->program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &plain_sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(bench->program, shader);
    }
    glLinkProgram(bench->program);
    glGenVertexArrays(1, &bench->array);
    glGenBuffers(3, bench->buffers);
}

static void draw_plain(const bench *bench, const fake_scene *fake)
{
    const gel_body_view *view = &fake->bodies[0].view;
    projection projection = camera_projection(&fake->camera, &fake->view.camera, WIDTH, HEIGHT);
    mat4 view_matrix;
    mat4 to_clip;
    glm_lookat((vec3){projection.eye.x, projection.eye.y, projection.eye.z},
               (vec3){projection.target.x, projection.target.y, projection.target.z}, GLM_YUP, view_matrix);
    glm_perspective(2 * atanf(projection.slope[1]), (float)WIDTH / HEIGHT, 0.1f, 100, to_clip);
    glm_mat4_mul(to_clip, view_matrix, to_clip);
    glUseProgram(bench->program);
    glUniformMatrix4fv(glGetUniformLocation(bench->program, "to_clip"), 1, GL_FALSE, to_clip[0]);
    glUniform3f(glGetUniformLocation(bench->program, "eye"), projection.eye.x, projection.eye.y, projection.eye.z);
    glBindVertexArray(bench->array);
    for (GLuint i = 0; i < 2; i++) {
        glBindBuffer(GL_ARRAY_BUFFER, bench->buffers[i]);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(view->mesh->particle_count * sizeof(gel_vec3)),
                     i ? view->normals : view->positions, GL_STREAM_DRAW);
        glVertexAttribPointer(i, 3, GL_FLOAT, GL_FALSE, 0, NULL);
        glEnableVertexAttribArray(i);
    }
    glEnable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawElements(GL_TRIANGLES, (GLsizei)(3 * view->mesh->triangle_count), GL_UNSIGNED_INT, NULL);
}

/* QUALITY_AUTO stands for the plain draw. */
static double time_draw(const bench *bench, fake_scene *fake, quality quality)
{
    gel_error error;
    picture picture = fake_scene_picture(fake, WIDTH, HEIGHT);
    fake->view.quality = quality;
    double start = cpu_milliseconds();
    if (quality == QUALITY_AUTO)
        draw_plain(bench, fake);
    else
        require(renderer_draw(bench->renderer, &picture, &error), &error);
    glFinish();
    return cpu_milliseconds() - start;
}

static void measure(const bench *bench, const char *name, const gel_mesh *mesh)
{
    fake_scene fake;
    fake_scene_init(&fake);
    fake_scene_add(&fake, mesh, GEL_MATERIAL_JELLY, (gel_vec3){0, 0, 0});
    glBindVertexArray(bench->array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, bench->buffers[2]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(mesh->triangle_count * sizeof(uint32_t[3])),
                 mesh->triangle_particles, GL_STATIC_DRAW);
    double best[QUALITY_COUNT] = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (int round = 0; round < ROUNDS; round++)
        for (quality q = QUALITY_AUTO; q <= (round < ROUNDS - 3 ? QUALITY_LOW : QUALITY_HIGH); q++)
            best[q] = fmin(best[q], time_draw(bench, &fake, q));
    double ratio = best[QUALITY_LOW] / best[QUALITY_AUTO];
    printf("%-20s %9u %7.2f %7.2f %7.2f %7.2f %9.2f%s\n", name, mesh->triangle_count, best[QUALITY_AUTO],
           best[QUALITY_LOW], best[QUALITY_MEDIUM], best[QUALITY_HIGH], ratio, ratio > LOW_LIMIT ? "  over 1.3" : "");
    fake_scene_free(&fake);
}

static void measure_moulds(const bench *bench)
{
    gel_error error;
    const gel_mesh *mould = NULL;
    require(gel_mesh_load(NULL, "models/mould.obj", &mould, &error) == GEL_OK, &error);
    for (uint32_t times = 0; times < 4; times++) {
        const gel_mesh *mesh = NULL;
        require(gel_mesh_subdivide(NULL, mould, times, &mesh, &error) == GEL_OK, &error);
        measure(bench, times ? "mould, subdivided" : "mould", mesh);
    }
    gel_mesh_release(mould);
}

int main(int count, char **arguments)
{
    gel_error error;
    offscreen *offscreen = offscreen_create(&error);
    require(offscreen, &error);
    bool card = count > 1 && strcmp(arguments[1], "--card") == 0;
    bench bench = {.renderer = renderer_create_for(card ? DEVICE_CARD : context_device(),
                                                   &(render_host){.find = find_built_in}, &error)};
    target window = {0};
    require(bench.renderer && target_bind(&window, TARGET_PLAIN, WIDTH, HEIGHT, &error), &error);
    prepare_plain(&bench);

    printf("Jelly at %dx%d on %s: least CPU ms a frame\n", WIDTH, HEIGHT, (const char *)glGetString(GL_RENDERER));
    printf("%-20s %9s %7s %7s %7s %7s %9s\n", "model", "triangles", "plain", "low", "medium", "high", "low/plain");
    if (count < 2 + card)
        measure_moulds(&bench);
    for (int i = 1 + card; i < count; i++) {
        const gel_mesh *mesh = NULL;
        require(gel_mesh_load(NULL, arguments[i], &mesh, &error) == GEL_OK, &error);
        measure(&bench, mesh->name, mesh);
    }
    target_destroy(&window);
    renderer_destroy(bench.renderer);
    offscreen_destroy(offscreen);
    return 0;
}
