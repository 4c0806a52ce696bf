#include "app/window/mouse.h"

#include <math.h>

#include "app/live/interactive.h"
#include "app/window/knife.h"
#include "app/window/sliders.h"
#include "base/vector.h"

#define MAX_DRAG_COORDINATE 10000 /* metres */

/* Frames that a collider or a pin set takes to reach the mouse, which smooths its uneven reports. */
#define FOLLOW_FRAMES 4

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

/* The pin whose mark is under the mouse, or GEL_NONE. A mark is wider than the gap between particles. */
static uint32_t pin_under_mouse(const mouse *mouse, const gel_body_view *body, const projection *projection)
{
    uint32_t found = GEL_NONE;
    float nearest = 6 * screen_unit(mouse->screen), pixel[2];
    for (uint32_t i = 0; i < body->pin_count; i++) {
        gel_vec3 pin = body->positions[body->pins[i].particle];
        if (vec_distance(pin, mouse->pick.hit_point) > 0.1f * projection->radius ||
            !project_point(projection, pin, pixel))
            continue;
        float distance = hypotf(pixel[0] - mouse->x, pixel[1] - mouse->y);
        if (distance < nearest) {
            nearest = distance;
            found = i;
        }
    }
    return found;
}

/* Average pins lie all over a body, so that dragging them would leave nowhere to grab it. */
static bool can_drag_pins(const mouse *mouse, const gel_body_view *body, uint32_t set)
{
    const player *player = &mouse->run->player;
    const body_list *bodies = &player->simulation->bodies;
    bool attached = bodies_find(bodies, bodies->entries[mouse->pick.index].extras.attached[set]) < bodies->count;
    return player->view.mark_pins && !attached && (set > 0 || body->pin_set != GEL_PINS_AVERAGE);
}

static gesture take_pins(mouse *mouse, const gel_body_view *body, uint32_t set)
{
    gel_target target = gel_default_target();
    gel_body_get_pin_target(mouse->run->player.simulation->world, body->body, set, &target);
    mouse->pick.position = target.position;
    if (body->pin_set_count > 1)
        interactive_command(mouse->run, command_of(COMMAND_PINS_SELECT, value_of(set + 1, 0, 0)));
    return GESTURE_MOVE_PINS;
}

static gesture click_body(mouse *mouse, gel_body_view body, const projection *projection, bool ctrl)
{
    run *run = mouse->run;
    uint32_t pin = pin_under_mouse(mouse, &body, projection), set = pin == GEL_NONE ? 0 : body.pin_owners[pin];
    value number = value_of(mouse->pick.index + 1, 0, 0);
    value vertex = vertex_of(body.mesh, ctrl && pin != GEL_NONE ? body.pins[pin].particle : mouse->pick.particle);
    if (mouse->pick.index != run->player.simulation->bodies.active)
        interactive_command(run, command_of(COMMAND_SELECT, number));
    if (!ctrl && pin != GEL_NONE && can_drag_pins(mouse, &body, set))
        return take_pins(mouse, &body, set);
    command action = command_of(ctrl ? COMMAND_PIN : COMMAND_GRAB, ctrl ? vertex : number);
    action.values[1] = ctrl ? (value){.form = VALUE_CYCLE} : vertex;
    if (ctrl)
        interactive_command(run, action);
    return !ctrl && interactive_silent_command(run, action) ? GESTURE_GRAB : GESTURE_NONE;
}

static gesture take_collider(mouse *mouse, const pick *hit)
{
    simulation *simulation = mouse->run->player.simulation;
    mouse->pick = *hit;
    mouse->pick.position = collider_read(&simulation->colliders, simulation->world, hit->index).target.position;
    if (hit->index != simulation->colliders.selected)
        interactive_command(mouse->run, command_of(COMMAND_COLLIDER_SELECT, value_of(hit->index + 1, 0, 0)));
    return GESTURE_MOVE_COLLIDER;
}

/* Ctrl looks through the colliders, so that the camera can orbit where one fills the picture. */
static gesture click_scene(mouse *mouse, bool ctrl)
{
    run *run = mouse->run;
    gel_error error;
    projection projection = lens_of(mouse);
    const scene *scene = scene_build_geometry(&run->viewport.builder, run->player.simulation, 0, &error);
    if (!scene)
        return GESTURE_ORBIT;
    pick collider;
    bool on_body = pick_body(scene, &projection, mouse->x, mouse->y, &mouse->pick);
    if (!ctrl && pick_obstacle(scene, &projection, mouse->x, mouse->y, &collider) &&
        (!on_body ||
         vec_distance(collider.hit_point, projection.eye) < vec_distance(mouse->pick.hit_point, projection.eye)))
        return take_collider(mouse, &collider);
    return on_body ? click_body(mouse, scene->bodies[mouse->pick.index].view, &projection, ctrl) : GESTURE_ORBIT;
}

static bool moves_a_part(gesture gesture)
{
    return gesture == GESTURE_MOVE_COLLIDER || gesture == GESTURE_MOVE_PINS;
}

void mouse_press(mouse *mouse, bool left_button, bool ctrl, bool shift, float x, float y)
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
    } else if (shift) {
        mouse->gesture = GESTURE_CUT;
        mouse->start[0] = x;
        mouse->start[1] = y;
    } else {
        mouse->gesture = click_scene(mouse, ctrl);
        mouse->run->viewport.dragging = moves_a_part(mouse->gesture);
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

/* A key or a script may select something else, or remove it, while the button is down. */
static bool has_lost_its_part(const mouse *mouse)
{
    const simulation *simulation = mouse->run->player.simulation;
    if (mouse->gesture == GESTURE_MOVE_PINS)
        return body_handle(&simulation->bodies, bodies_active(&simulation->bodies)) != mouse->pick.body;
    const gel_obstacle_view *selected = gel_obstacle_look(simulation->world, simulation->colliders.selected);
    return mouse->gesture == GESTURE_MOVE_COLLIDER && (!selected || selected->obstacle != mouse->pick.obstacle);
}

/* While time stands still a collider jumps, so that it can be seen to move. */
static void send_drag(const mouse *mouse)
{
    run *run = mouse->run;
    projection projection = lens_of(mouse);
    gel_vec3 to = pick_drag(&mouse->pick, &projection, mouse->x, mouse->y);
    to = vec_max(vec_all(-MAX_DRAG_COORDINATE), vec_min(to, vec_all(MAX_DRAG_COORDINATE)));
    command drag = command_of(COMMAND_DRAG, value_rounded(to.x, to.y, to.z));
    if (moves_a_part(mouse->gesture)) {
        drag.id = mouse->gesture == GESTURE_MOVE_PINS ? COMMAND_PINS_MOVE : COMMAND_COLLIDER_MOVE;
        drag.duration = run->controls.paused && drag.id == COMMAND_COLLIDER_MOVE ? 0 : FOLLOW_FRAMES;
        drag.easing = drag.duration ? EASING_LINEAR : EASING_SMOOTH;
    }
    interactive_silent_command(run, drag);
}

void mouse_flush(mouse *mouse)
{
    if (has_lost_its_part(mouse))
        mouse->gesture = GESTURE_NONE;
    if (mouse->moved && (mouse->gesture == GESTURE_GRAB || moves_a_part(mouse->gesture))) {
        send_drag(mouse);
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
    if (mouse->gesture == GESTURE_CUT) {
        projection projection = lens_of(mouse);
        knife_cut(mouse->run, &projection, mouse->start, (float[]){mouse->x, mouse->y});
    }
    mouse->gesture = GESTURE_NONE;
    mouse->run->viewport.dragging = false;
    mouse->panel.held = PANEL_NO_SLIDER;
}

void mouse_wheel(mouse *mouse, float steps)
{
    camera_settings camera = mouse->run->player.view.camera;
    camera_zoom(&camera, steps);
    interactive_silent_command(mouse->run, command_of(COMMAND_CAMERA_ZOOM, value_rounded(camera.zoom, 0, 0)));
}
