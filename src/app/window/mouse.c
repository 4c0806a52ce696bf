#include "app/window/mouse.h"

#include <math.h>

#include "app/window/interactive.h"
#include "app/window/sliders.h"

#define MAX_DRAG_COORDINATE 10000 /* metres */

static projection lens_of(const mouse *mouse)
{
    const run *run = mouse->run;
    return camera_projection(&run->viewport.camera, &run->player.view.camera, mouse->screen.width,
                             mouse->screen.height);
}

static value vertex_of(const gel_mesh *mesh, uint32_t particle)
{
    uint32_t vertex = 0;
    while (vertex + 1 < mesh->vertex_count && mesh->vertex_particle[vertex] != particle)
        vertex++;
    return value_of(mesh->vertex_number[vertex], 0, 0);
}

/* A pin's mark is wider than the gap between particles, so a click frees any pin close by. */
static uint32_t particle_to_pin(const mouse *mouse, const gel_body_view *body, const projection *projection)
{
    uint32_t particle = mouse->pick.particle;
    float nearest = 6 * screen_unit(mouse->screen), pixel[2];
    gel_vec3 hit_point = mouse->pick.hit_point;
    for (uint32_t i = 0; i < body->pin_count; i++) {
        gel_vec3 pin = body->pins[i].target;
        float apart = hypotf(hypotf(pin.x - hit_point.x, pin.y - hit_point.y), pin.z - hit_point.z);
        if (apart > 0.1f * projection->radius || !project_point(projection, pin, pixel))
            continue;
        float distance = hypotf(pixel[0] - mouse->x, pixel[1] - mouse->y);
        if (distance < nearest) {
            nearest = distance;
            particle = body->pins[i].particle;
        }
    }
    return particle;
}

static gesture click_scene(mouse *mouse, bool ctrl)
{
    run *run = mouse->run;
    gel_error error;
    projection projection = lens_of(mouse);
    const scene *scene = scene_build_geometry(&run->viewport.builder, run->player.simulation, 0, &error);
    if (!scene || !pick_body(scene, &projection, mouse->x, mouse->y, &mouse->pick))
        return GESTURE_ORBIT;
    const gel_body_view *body = &scene->bodies[mouse->pick.index].view;
    value number = value_of(mouse->pick.index + 1, 0, 0);
    value vertex = vertex_of(body->mesh, ctrl ? particle_to_pin(mouse, body, &projection) : mouse->pick.particle);
    if (mouse->pick.index != run->player.simulation->bodies.active)
        interactive_command(run, command_of(COMMAND_SELECT, number));
    command action = command_of(ctrl ? COMMAND_PIN : COMMAND_GRAB, ctrl ? vertex : number);
    action.values[1] = ctrl ? (value){.form = VALUE_CYCLE} : vertex;
    if (ctrl)
        interactive_command(run, action);
    return !ctrl && interactive_silent_command(run, action) ? GESTURE_GRAB : GESTURE_NONE;
}

void mouse_press(mouse *mouse, bool left_button, bool ctrl, float x, float y)
{
    mouse_release(mouse);
    mouse->x = x;
    mouse->y = y;
    sliders_read(&mouse->panel, mouse->run);
    if (!left_button) {
        mouse->gesture = GESTURE_PAN;
    } else if (mouse->run->controls.panel && panel_covers(&mouse->panel, mouse->screen, x, y)) {
        mouse->panel.held = panel_hit(&mouse->panel, mouse->screen, x, y);
        mouse->gesture = mouse->panel.held == PANEL_NO_SLIDER ? GESTURE_NONE : GESTURE_SLIDE;
        mouse->slider_value = -1;
        mouse->moved = true;
    } else {
        mouse->gesture = click_scene(mouse, ctrl);
    }
}

static double clamp_magnitude(double number, double limit)
{
    return fmax(-limit, fmin(number, limit));
}

void mouse_move(mouse *mouse, float x, float y)
{
    camera_settings camera = mouse->run->player.view.camera;
    projection projection = lens_of(mouse);
    if (mouse->gesture == GESTURE_ORBIT) {
        camera_orbit(&camera, &projection, x - mouse->x, y - mouse->y);
        interactive_silent_command(
            mouse->run, command_of(COMMAND_CAMERA_ORBIT, value_rounded(remainderf(camera.yaw, 360), camera.pitch, 0)));
    } else if (mouse->gesture == GESTURE_PAN) {
        double limit = command_table[COMMAND_CAMERA_PAN].arguments[0].high;
        camera_pan(&camera, &projection, x - mouse->x, y - mouse->y);
        interactive_silent_command(
            mouse->run, command_of(COMMAND_CAMERA_PAN, value_rounded(clamp_magnitude(camera.pan[0], limit),
                                                                     clamp_magnitude(camera.pan[1], limit), 0)));
    }
    mouse->x = x;
    mouse->y = y;
    mouse->moved = true;
}

void mouse_flush(mouse *mouse)
{
    if (mouse->moved && mouse->gesture == GESTURE_GRAB) {
        projection projection = lens_of(mouse);
        gel_vec3 to = pick_drag(&mouse->pick, &projection, mouse->x, mouse->y);
        interactive_silent_command(mouse->run,
                                   command_of(COMMAND_DRAG, value_rounded(clamp_magnitude(to.x, MAX_DRAG_COORDINATE),
                                                                          clamp_magnitude(to.y, MAX_DRAG_COORDINATE),
                                                                          clamp_magnitude(to.z, MAX_DRAG_COORDINATE))));
    } else if (mouse->moved && mouse->gesture == GESTURE_SLIDE) {
        double value = panel_value(&mouse->panel, mouse->screen, mouse->panel.held, mouse->x);
        if (value != mouse->slider_value)
            sliders_move(mouse->run, mouse->panel.held, value);
        mouse->slider_value = value;
    }
    mouse->moved = false;
}

void mouse_release(mouse *mouse)
{
    mouse_flush(mouse);
    if (mouse->gesture == GESTURE_GRAB)
        interactive_silent_command(mouse->run, command_of(COMMAND_RELEASE, (value){0}));
    mouse->gesture = GESTURE_NONE;
    mouse->panel.held = PANEL_NO_SLIDER;
}

void mouse_wheel(mouse *mouse, float steps)
{
    camera_settings camera = mouse->run->player.view.camera;
    camera_zoom(&camera, steps);
    interactive_silent_command(mouse->run, command_of(COMMAND_CAMERA_ZOOM, value_rounded(camera.zoom, 0, 0)));
}
