#include "render/hud/verlet_marks.h"

#include "base/vector.h"

/* In pixels of a picture whose shorter side is 720, for a crowd of marks. A few are drawn larger. */
#define DOT_WIDTH 6.0f
#define LINE_WIDTH 1.6f
#define HEAD_LENGTH 6.0f
#define MAX_ENLARGEMENT 2.6f
#define CROWD 80.0f

#define HEAD_SPREAD 0.5f

static bool project(const projection *projection, gel_vec3 place, point *pixel)
{
    float found[2];
    bool seen = project_point(projection, place, found);
    *pixel = seen ? (point){found[0], found[1]} : (point){0};
    return seen;
}

/* It stops at the edge of the dot that it points to. */
static void draw_arrow(draw_list *list, point from, point to, float unit)
{
    float length = hypotf(to.x - from.x, to.y - from.y), gap = 0.65f * DOT_WIDTH * unit;
    if (length <= gap)
        return;
    point along = {(to.x - from.x) / length, (to.y - from.y) / length},
          tip = {to.x - gap * along.x, to.y - gap * along.y};
    float head = min_f(HEAD_LENGTH * unit, 0.6f * (length - gap));
    draw_list_line(list, from, tip, LINE_WIDTH * unit, COLOR_CORRECTION);
    for (int side = -1; side <= 1; side += 2) {
        float spread = HEAD_SPREAD * (float)side;
        point barb = {tip.x - head * (along.x + spread * along.y), tip.y - head * (along.y - spread * along.x)};
        draw_list_line(list, barb, tip, LINE_WIDTH * unit, COLOR_CORRECTION);
    }
}

/* The place that inertia gives is the larger dot, so that it still shows where there is no correction. */
static void draw_mark(draw_list *list, const projection *projection, gel_vec3 place, const verlet_mark *mark,
                      float unit)
{
    point was, inertia, now;
    if (!project(projection, vec_add(place, mark->was), &was) ||
        !project(projection, vec_add(place, mark->inertia), &inertia) || !project(projection, place, &now))
        return;
    draw_list_line(list, was, inertia, LINE_WIDTH * unit, COLOR_INERTIA);
    draw_list_line(list, was, was, DOT_WIDTH * unit, COLOR_WAS);
    draw_arrow(list, inertia, now, unit);
    draw_list_line(list, inertia, inertia, 1.25f * DOT_WIDTH * unit, COLOR_INERTIA);
    draw_list_line(list, now, now, 0.85f * DOT_WIDTH * unit, COLOR_NOW);
}

/* The far side of a closed body is left out. */
static bool faces_the_eye(const gel_body_view *view, uint32_t particle, const projection *projection)
{
    return !view->mesh->closed || !view->normals ||
           vec_dot(view->normals[particle], vec_sub(projection->eye, view->positions[particle])) >= 0;
}

void verlet_marks_draw(draw_list *list, const scene *scene, const projection *projection)
{
    uint32_t total = 0;
    for (uint32_t i = 0; i < scene->body_count; i++)
        total += scene->bodies[i].mark_count;
    float unit =
        max_f(projection_unit(projection), 0.5f) * clamp(sqrtf(CROWD / (float)(total + 1)), 1, MAX_ENLARGEMENT);
    for (const scene_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        for (uint32_t i = 0; i < body->mark_count; i++)
            if (faces_the_eye(&body->view, body->marks[i].particle, projection))
                draw_mark(list, projection, body->view.positions[body->marks[i].particle], &body->marks[i], unit);
}
