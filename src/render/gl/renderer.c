#include "render/gl/renderer.h"

#include <stdlib.h>
#include <string.h>

#include "render/gl/card_shadows.h"
#include "render/gl/deferred.h"
#include "render/gl/draw2d.h"
#include "render/gl/face_pass.h"
#include "render/gl/floor_pass.h"
#include "render/gl/frame_uniforms.h"
#include "render/gl/stroke_pass.h"
#include "render/gl/textures.h"
#include "render/hud/overlay.h"
#include "render/hud/trails.h"
#include "render/scene/color.h"
#include "util/text.h"

/* Larger pictures go without multisampling, which would take over a gigabyte. */
#define MAX_MULTISAMPLED_PIXELS (7680L * 4320)

/* A window and a recording differ in size, so each has its own. */
typedef struct targets {
    target plain, multisample, thickness, behind;
    deferred_targets deferred;
} targets;

struct renderer {
    render_host host;
    gl_device device;
    programs programs;
    scene_description scene;
    mesh_buffer_list buffers;
    shadow_plan shadows;
    cpu_shadows *cpu_shadows;
    card_shadows card_shadows;
    beam_paths beams;
    draw_list overlay;
    draw2d draw2d;
    stream stream;
    GLuint frame_block;
    targets window, recording;
    target presented;
};

renderer *renderer_create(const render_host *host, gel_error *error)
{
    return renderer_create_for(context_device(), host, error);
}

renderer *renderer_create_for(gl_device device, const render_host *host, gel_error *error)
{
    renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer) {
        set_out_of_memory(error);
        return NULL;
    }
    renderer->host = *host;
    renderer->device = device;
    texture_uploader uploader = textures_uploader();
    renderer->scene = scene_description_make(host, &uploader);
    glGenVertexArrays(1, &renderer->stream.vertex_array);
    glGenBuffers(1, &renderer->stream.vertices);
    glGenBuffers(1, &renderer->stream.indices);
    glGenBuffers(1, &renderer->frame_block);
    renderer->cpu_shadows = cpu_shadows_create();
    renderer->draw2d = draw2d_create();
    if (draw_list_init(&renderer->overlay, host, error) && (renderer->cpu_shadows || set_out_of_memory(error)) &&
        programs_create(&renderer->programs, host, error))
        return renderer;
    renderer_destroy(renderer);
    return NULL;
}

static void destroy_targets(targets *targets)
{
    target_destroy(&targets->plain);
    target_destroy(&targets->multisample);
    target_destroy(&targets->thickness);
    target_destroy(&targets->behind);
    deferred_targets_destroy(&targets->deferred);
}

void renderer_destroy(renderer *renderer)
{
    if (!renderer)
        return;
    destroy_targets(&renderer->window);
    destroy_targets(&renderer->recording);
    target_destroy(&renderer->presented);
    glDeleteVertexArrays(1, &renderer->stream.vertex_array);
    glDeleteBuffers(3, (GLuint[]){renderer->stream.vertices, renderer->stream.indices, renderer->frame_block});
    draw2d_destroy(&renderer->draw2d);
    draw_list_free(&renderer->overlay);
    beam_paths_free(&renderer->beams);
    shadow_plan_free(&renderer->shadows);
    cpu_shadows_destroy(renderer->cpu_shadows);
    card_shadows_destroy(&renderer->card_shadows);
    mesh_buffers_destroy(&renderer->buffers);
    scene_description_free(&renderer->scene);
    programs_destroy(&renderer->programs);
    free(renderer);
}

static bool draw_directly(const pass *pass)
{
    floor_pass_clear(pass);
    return face_pass_draw_opaque(pass) && floor_pass_draw(pass) && face_pass_draw_blended(pass) &&
           stroke_pass_draw(pass);
}

/* Draws the faces and strokes over nothing, and resolves them into the bound target, which is `plain`. */
static bool draw_samples(pass *pass, targets *targets)
{
    const projection *projection = &pass->scene->projection;
    pixel_rect covered = pass->frugal ? pixel_rect_of_scene(pass->scene) : pixel_rect_whole(projection);
    deferred_choose(pass);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    if (!target_bind(&targets->multisample, TARGET_MULTISAMPLE, projection->width, projection->height, pass->error))
        return false;
    pixel_rect_scissor(covered);
    glEnable(GL_SCISSOR_TEST);
    glClear(GL_DEPTH_BUFFER_BIT | (pass->all_deferred ? 0 : GL_COLOR_BUFFER_BIT));
    glDisable(GL_SCISSOR_TEST);
    bool drawn = deferred_store(pass, &targets->deferred, &targets->multisample) && face_pass_draw_opaque(pass) &&
                 face_pass_draw_blended(pass) && stroke_pass_draw(pass);
    target_copy(&targets->multisample, pass->all_deferred ? (pixel_rect){0} : covered, targets->plain.framebuffer);
    return drawn && deferred_light(pass, &targets->deferred, &targets->multisample, &targets->plain);
}

/* The floor has no edges, so it needs only one sample. A window's pixel format may differ from ours, and then samples
 * cannot be resolved straight into it. */
static bool draw_multisampled(pass *pass, targets *targets, GLuint output)
{
    const projection *projection = &pass->scene->projection;
    if (!target_bind(&targets->plain, TARGET_PLAIN, projection->width, projection->height, pass->error) ||
        !draw_samples(pass, targets) || !floor_pass_draw_under(pass))
        return false;
    if (output != targets->plain.framebuffer)
        target_copy(&targets->plain, pixel_rect_whole(projection), output);
    return true;
}

static bool draw_trails(renderer *renderer, const picture *picture, gel_error *error)
{
    if (!beam_paths_trace(&renderer->beams, picture, &renderer->scene.drawables, error))
        return false;
    trails_build(&renderer->overlay, &renderer->beams, &renderer->scene);
    return draw2d_draw(&renderer->draw2d, &renderer->overlay, &renderer->programs, error);
}

static bool make_shadows(renderer *renderer, const pass *pass)
{
    bool on_card = renderer->device == DEVICE_CARD && pass->scene->quality > QUALITY_LOW;
    shadow_request request = {.every_map = renderer->host.custom_shaders, .square_maps = on_card};
    if (!shadow_plan_update(&renderer->shadows, pass->scene, request))
        return set_out_of_memory(pass->error);
    if (on_card)
        return card_shadows_draw(&renderer->card_shadows, pass, &renderer->shadows);
    cpu_shadows_update(renderer->cpu_shadows, pass->scene, &renderer->shadows);
    return true;
}

/* Draws renderer->scene, which describes the picture. */
static bool draw_scene(renderer *renderer, targets *targets, GLuint output, gel_error *error)
{
    const scene_description *scene = &renderer->scene;
    const projection *projection = &scene->projection;
    if (!mesh_buffers_update(&renderer->buffers, &scene->drawables))
        return set_out_of_memory(error);
    pass pass = {.scene = scene,
                 .programs = &renderer->programs,
                 .buffers = renderer->buffers.items,
                 .shadows = &renderer->shadows,
                 .cpu_shadows = renderer->cpu_shadows,
                 .stream = &renderer->stream,
                 .error = error,
                 .frugal = renderer->device == DEVICE_SOFTWARE && !renderer->host.custom_shaders};
    if (!make_shadows(renderer, &pass))
        return false;
    frame_uniforms_upload(renderer->frame_block, scene, &renderer->shadows);
    if (!face_pass_prepare_jelly(&pass, &targets->thickness, &targets->behind))
        return false;
    if (scene->quality > QUALITY_LOW && (long)projection->width * projection->height <= MAX_MULTISAMPLED_PIXELS)
        return draw_multisampled(&pass, targets, output);
    glBindFramebuffer(GL_FRAMEBUFFER, output);
    glViewport(0, 0, projection->width, projection->height);
    return draw_directly(&pass);
}

static bool draw_overlay(renderer *renderer, const picture *picture, const projection *projection, gel_error *error)
{
    overlay_build(&renderer->overlay, picture, projection);
    return draw2d_draw(&renderer->draw2d, &renderer->overlay, &renderer->programs, error);
}

/* `output` must be bound. */
static bool draw_picture(renderer *renderer, const picture *picture, targets *targets, GLuint output, gel_error *error)
{
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glViewport(0, 0, renderer->scene.projection.width, renderer->scene.projection.height);
    if (picture->layer == LAYER_OVERLAY) {
        glClearBufferfv(GL_COLOR, 0, (GLfloat[4]){0});
        frame_uniforms_upload_flat(renderer->frame_block, picture->width, picture->height);
    } else if (!draw_scene(renderer, targets, output, error) || !draw_trails(renderer, picture, error)) {
        return false;
    }
    return picture->layer == LAYER_SCENE || draw_overlay(renderer, picture, &renderer->scene.projection, error);
}

bool renderer_draw(renderer *renderer, const picture *picture, gel_error *error)
{
    GLint window = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &window);
    bool drawn = scene_description_update(&renderer->scene, picture, false, error) &&
                 draw_picture(renderer, picture, &renderer->window, (GLuint)window, error);
    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)window);
    return drawn;
}

/* The image's top row comes first, so the copy turns it over. */
static void copy_image(const target *target, const image *image, const picture *picture, GLuint window)
{
    bind_texture(UNIT_COLOR_MAP, GL_TEXTURE_2D, target->color);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, target->width, target->height, GL_RGBA, GL_UNSIGNED_BYTE, image->pixels);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, window);
    glBlitFramebuffer(0, 0, target->width, target->height, 0, picture->height, picture->width, 0, GL_COLOR_BUFFER_BIT,
                      GL_LINEAR);
}

bool renderer_present(renderer *renderer, const picture *picture, const image *image, gel_error *error)
{
    GLint window = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &window);
    bool bound = target_bind(&renderer->presented, TARGET_PLAIN, (int)image->width, (int)image->height, error);
    if (bound)
        copy_image(&renderer->presented, image, picture, (GLuint)window);
    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)window);
    glViewport(0, 0, picture->width, picture->height);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    frame_uniforms_upload_flat(renderer->frame_block, picture->width, picture->height);
    projection projection = camera_projection(picture->camera, &picture->view->camera, picture->width, picture->height);
    return bound && draw_overlay(renderer, picture, &projection, error);
}

static void flip_rows(uint8_t *pixels, size_t row_size, size_t rows)
{
    uint8_t swap[4096];
    for (size_t row = 0; row < rows / 2; row++) {
        for (size_t at = 0; at < row_size; at += sizeof swap) {
            size_t size = row_size - at < sizeof swap ? row_size - at : sizeof swap;
            uint8_t *upper = pixels + row * row_size + at;
            uint8_t *lower = pixels + (rows - 1 - row) * row_size + at;
            memcpy(swap, upper, size);
            memcpy(upper, lower, size);
            memcpy(lower, swap, size);
        }
    }
}

bool renderer_read(renderer *renderer, const picture *picture, uint8_t *pixels, gel_error *error)
{
    if (picture->width < 1 || picture->height < 1)
        return set_error(error, GEL_ERROR_ARGUMENT, "cannot draw %dx%d pixels", picture->width, picture->height);
    GLint window = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &window);
    targets *targets = &renderer->recording;
    bool drawn = target_bind(&targets->plain, TARGET_PLAIN, picture->width, picture->height, error) &&
                 scene_description_update(&renderer->scene, picture, true, error) &&
                 draw_picture(renderer, picture, targets, targets->plain.framebuffer, error);
    if (drawn) {
        glReadPixels(0, 0, picture->width, picture->height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        flip_rows(pixels, (size_t)4 * (size_t)picture->width, (size_t)picture->height);
    }
    if (drawn && (renderer->scene.environment.transparent || picture->layer == LAYER_OVERLAY))
        unpremultiply_alpha(pixels, (size_t)picture->width * (size_t)picture->height);
    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)window);
    return drawn;
}

bool renderer_reload_shaders(renderer *renderer, gel_error *error)
{
    return programs_reload(&renderer->programs, &renderer->host, error);
}

void renderer_reload_textures(renderer *renderer)
{
    texture_cache_clear(&renderer->scene.textures);
}
