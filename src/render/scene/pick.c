#include "render/scene/pick.h"

#include "base/rotation.h"

/* How far a click may miss, as a fraction of the picture's shorter side, and at least in pixels. */
#define TOLERANCE_FRACTION 0.012f
#define MIN_TOLERANCE_PIXELS 5.0f

typedef struct search {
    const scene *scene;
    const projection *projection;
    gel_vec3 ray;
    float best; /* metres along the ray for faces; the tangent of the angle of the miss for edges */
    pick found;
} search;

static void record_hit(search *search, uint32_t index, const uint32_t *particles, uint32_t count, float distance)
{
    const gel_body_view *view = &search->scene->bodies[index].view;
    gel_vec3 hit_point = vec_add_scaled(search->projection->eye, search->ray, distance);
    uint32_t nearest = particles[0];
    for (uint32_t i = 1; i < count; i++)
        if (vec_distance(view->positions[particles[i]], hit_point) < vec_distance(view->positions[nearest], hit_point))
            nearest = particles[i];
    search->found = (pick){view->body, index, nearest, view->positions[nearest], hit_point, 0};
}

/* The distance along the ray to a triangle, or 0. glm_ray_triangle's fixed epsilon would reject small triangles. */
static float intersect_triangle(gel_vec3 eye, gel_vec3 ray, const gel_vec3 *positions, const uint32_t *particles)
{
    gel_vec3 a = vec_sub(positions[particles[0]], eye);
    gel_vec3 ab = vec_sub(positions[particles[1]], positions[particles[0]]);
    gel_vec3 ac = vec_sub(positions[particles[2]], positions[particles[0]]);
    gel_vec3 normal = vec_cross(ab, ac);
    gel_vec3 sweep = vec_cross(a, ray);
    float facing = vec_dot(normal, ray);
    if (facing == 0)
        return 0;
    float u = vec_dot(ac, sweep) / facing;
    float v = -vec_dot(ab, sweep) / facing;
    return u >= 0 && v >= 0 && u + v <= 1 ? vec_dot(a, normal) / facing : 0;
}

static void search_faces(search *search, uint32_t index)
{
    const gel_body_view *view = &search->scene->bodies[index].view;
    for (size_t t = 0; t < view->mesh->triangle_count; t++) {
        const uint32_t *particles = &view->mesh->triangle_particles[3 * t];
        float distance = intersect_triangle(search->projection->eye, search->ray, view->positions, particles);
        if (distance > 0 && distance < search->best) {
            search->best = distance;
            record_hit(search, index, particles, 3, distance);
        }
    }
}

static void search_edges(search *search, uint32_t index)
{
    const gel_body_view *view = &search->scene->bodies[index].view;
    for (size_t e = 0; e < (size_t)view->mesh->edge_count + view->mesh->segment_count; e++) {
        const uint32_t *ends = &view->mesh->edges[2 * e];
        gel_vec3 from = vec_sub(view->positions[ends[0]], search->projection->eye);
        gel_vec3 span = vec_sub(view->positions[ends[1]], view->positions[ends[0]]);
        gel_vec3 from_across = vec_cross(from, search->ray);
        gel_vec3 span_across = vec_cross(span, search->ray);
        float fraction = -vec_dot(from_across, span_across) / max_f(vec_dot(span_across, span_across), FLT_MIN);
        gel_vec3 nearest = vec_add_scaled(from, span, clamp(fraction, 0, 1));
        float distance = vec_dot(nearest, search->ray);
        float miss = vec_length(vec_cross(nearest, search->ray));
        if (distance > 0 && miss < search->best * distance) {
            search->best = miss / distance;
            record_hit(search, index, ends, 2, distance);
        }
    }
}

bool pick_body(const scene *scene, const projection *projection, float x, float y, pick *pick)
{
    search search = {scene, projection, pixel_ray(projection, x, y), FLT_MAX, {.index = GEL_NONE}};
    for (uint32_t i = 0; i < scene->body_count; i++)
        search_faces(&search, i);
    if (search.found.index == GEL_NONE) {
        float pixels = max_f(MIN_TOLERANCE_PIXELS,
                             TOLERANCE_FRACTION * min_f((float)projection->width, (float)projection->height));
        search.best = pixels * 2 * projection->slope[1] / (float)projection->height;
        for (uint32_t i = 0; i < scene->body_count; i++)
            search_edges(&search, i);
    }
    *pick = search.found;
    return search.found.index != GEL_NONE;
}

/* The distance along the ray to a shape about the origin, or 0. Each is what its box and its round wall both hold. */
static float intersect_shape(gel_obstacle_kind kind, gel_vec3 half, gel_vec3 eye, gel_vec3 ray)
{
    const float reach[] = {half.x, half.y, half.z}, from[] = {eye.x, eye.y, eye.z}, along[] = {ray.x, ray.y, ray.z};
    float enters = 0, leaves = FLT_MAX;
    for (int axis = 0; axis < 3; axis++) {
        float rate = max_f(fabsf(along[axis]), 1e-12f), middle = along[axis] < 0 ? from[axis] : -from[axis];
        enters = max_f(enters, (middle - reach[axis]) / rate);
        leaves = min_f(leaves, (middle + reach[axis]) / rate);
    }
    if (kind == GEL_OBSTACLE_CYLINDER)
        eye.z = ray.z = 0;
    if (kind != GEL_OBSTACLE_BOX) {
        float rate = max_f(vec_dot(ray, ray), 1e-12f), middle = -vec_dot(eye, ray) / rate;
        gel_vec3 nearest = vec_add_scaled(eye, ray, middle);
        float chord = (half.x * half.x - vec_dot(nearest, nearest)) / rate;
        if (chord < 0)
            return 0;
        enters = max_f(enters, middle - sqrtf(chord));
        leaves = min_f(leaves, middle + sqrtf(chord));
    }
    return enters <= leaves ? enters : 0;
}

/* The ray is taken into the place that the obstacle was added in. */
static float intersect_obstacle(const gel_obstacle_view *obstacle, gel_vec3 eye, gel_vec3 ray)
{
    eye = transform_back(&obstacle->transform, eye);
    ray = quat_rotate(quat_inverse(obstacle->transform.rotation), ray);
    if (!obstacle->mesh)
        return intersect_shape(obstacle->kind, vec_scale(box_extent(obstacle->start_bounds), 0.5f), eye, ray);
    eye = vec_add(eye, box_centre(obstacle->start_bounds));
    float nearest = 0;
    for (size_t t = 0; t < obstacle->mesh->triangle_count; t++) {
        float distance = intersect_triangle(eye, ray, obstacle->positions, &obstacle->mesh->triangle_particles[3 * t]);
        if (distance > 0 && (nearest == 0 || distance < nearest))
            nearest = distance;
    }
    return nearest;
}

bool pick_obstacle(const scene *scene, const projection *projection, float x, float y, pick *pick)
{
    gel_vec3 ray = pixel_ray(projection, x, y);
    float best = FLT_MAX;
    for (uint32_t i = 0; i < scene->obstacle_count; i++) {
        if (scene->obstacle_looks && scene->obstacle_looks[i].hidden)
            continue;
        float distance = intersect_obstacle(&scene->obstacles[i], projection->eye, ray);
        gel_vec3 hit_point = vec_add_scaled(projection->eye, ray, distance);
        if (distance > 0 && distance < best && (!scene->floor || hit_point.y >= 0)) {
            best = distance;
            *pick = (struct pick){
                .obstacle = scene->obstacles[i].obstacle, .index = i, .position = hit_point, .hit_point = hit_point};
        }
    }
    return best < FLT_MAX;
}

gel_vec3 pick_drag(const pick *pick, const projection *projection, float x, float y)
{
    gel_vec3 ray = pixel_ray(projection, x, y);
    float distance =
        vec_dot(vec_sub(pick->hit_point, projection->eye), projection->forward) / vec_dot(ray, projection->forward);
    return vec_add(vec_add_scaled(projection->eye, ray, distance), vec_sub(pick->position, pick->hit_point));
}
