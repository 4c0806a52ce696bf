/* Turns bodies and obstacles into colliders, and keeps each body's surface from frame to frame. */
#include <gelatin/physics.h>

#include "base/alloc.h"
#include "base/vector.h"
#include "world/contact/contact_state.h"

/* A body's collision radius over its size: enough that drawn faces do not cross, too little to see. */
#define RADIUS_PER_SIZE 0.002f

/* The same for a solid with no drawn detail beyond its skin: large drawn faces stay flat where the skin dents. */
#define COARSE_RADIUS_PER_SIZE 0.0035f

enum {
    PADDING_SAMPLES_PER_PARTICLE = 8
};

bool geli_match_proxies(const frame_input *frame)
{
    geli_contacts *contacts = frame->contacts;
    if (!geli_contacts_reserve(contacts, &contacts->proxies, contacts->proxies.count + frame->proxy_count,
                               sizeof(contact_proxy)))
        return false;
    contact_proxy *proxies = contacts->proxies.items;
    for (uint32_t i = 0; i < frame->proxy_count; i++) {
        bool is_body = i < frame->body_count;
        uint32_t id = is_body ? frame->bodies[i].id : 0;
        uint64_t revision = is_body ? 2 * (uint64_t)frame->bodies[i].revision + frame->bodies[i].solid : 0;
        uint32_t old = i;
        while (old < contacts->proxies.count && (proxies[old].id != id || proxies[old].revision != revision))
            old++;
        if (old == contacts->proxies.count)
            proxies[contacts->proxies.count++] = (contact_proxy){0};
        contact_proxy kept = proxies[old];
        proxies[old] = proxies[i];
        proxies[i] = (contact_proxy){.id = id, .revision = revision, .surface = kept.surface, .size = kept.size};
    }
    while (contacts->proxies.count > frame->proxy_count)
        geli_free(&contacts->arena.context, proxies[--contacts->proxies.count].surface);
    return true;
}

bool geli_make_surface(const gel_context *context, const gel_surface_def *def, gel_surface **surface)
{
    size_t size = gel_surface_size(def);
    void *memory = size ? geli_allocate(context, size, 1) : NULL;
    *surface = memory ? gel_surface_build(memory, def) : NULL;
    if (!*surface)
        geli_free(context, memory);
    return memory || !size;
}

/* A sample of the drawn points is enough to show how far they stand out from the skin. */
static void pad_surface(gel_surface *surface, const geli_body_input *body)
{
    uint32_t stride = body->rider_count / (PADDING_SAMPLES_PER_PARTICLE * body->particle_count) + 1;
    for (uint32_t i = 0; i < body->rider_count; i += stride) {
        gel_vec3 point = vec_scale(vec_narrow(body->riders[i].point), body->rider_scale);
        gel_surface_pad(surface, &point, 1);
    }
}

static bool prepare_body(geli_contacts *contacts, const geli_body_input *body, contact_proxy *proxy,
                         gel_collider *collider)
{
    gel_surface_def def = {sizeof def,      body->particle_count, body->rest,
                           body->triangles, body->triangle_count, body->edge_count,
                           body->edges,     body->solid,          false};
    if (!proxy->surface) {
        /* A surface that cannot be built leaves the proxy without one, and nothing collides with it. */
        if (!geli_make_surface(&contacts->arena.context, &def, &proxy->surface))
            return false;
        proxy->size = proxy->surface ? box_longest(gel_surface_bounds(proxy->surface)) : 0;
        if (proxy->surface && body->riders)
            pad_surface(proxy->surface, body);
    }
    if (proxy->surface && body->asleep)
        gel_surface_fit(proxy->surface, body->particles);
    if (!body->asleep)
        proxy->last_moves = gel_survey_particles(NULL, body->particles, body->particle_count, NULL).moves;
    proxy->spacing = body->spacing > 0 ? body->spacing : proxy->size;
    proxy->solid = body->solid;
    proxy->floor = body->floor;
    bool is_coarse = body->solid && body->rider_count < body->particle_count;
    proxy->particle_count = body->particle_count;
    *collider = (gel_collider){
        .surface = proxy->surface,
        .particles = body->asleep ? NULL : body->particles,
        .shape = GEL_SHAPE_SURFACE,
        .radius = min_f((is_coarse ? COARSE_RADIUS_PER_SIZE : RADIUS_PER_SIZE) * proxy->size, 0.25f * proxy->spacing),
        .friction = body->friction};
    return true;
}

static void prepare_obstacle(const geli_obstacle_input *obstacle, contact_proxy *proxy, gel_collider *collider)
{
    gel_shape shape = obstacle->kind == GEL_OBSTACLE_SPHERE ? GEL_SHAPE_SPHERE
                      : obstacle->kind == GEL_OBSTACLE_BOX  ? GEL_SHAPE_BOX
                                                            : GEL_SHAPE_SURFACE;
    *collider = (gel_collider){
        .surface = obstacle->surface, .bounds = obstacle->bounds, .shape = shape, .friction = obstacle->friction};
    proxy->size = proxy->spacing = FLT_MAX;
    proxy->solid = proxy->ready = true;
}

bool geli_prepare_proxy(const frame_input *frame, uint32_t index)
{
    contact_proxy *proxy = (contact_proxy *)frame->contacts->proxies.items + index;
    gel_collider *collider = (gel_collider *)frame->contacts->colliders.items + index;
    if (index >= frame->body_count)
        prepare_obstacle(&frame->obstacles[index - frame->body_count], proxy, collider);
    else if (!proxy->ready)
        proxy->ready = prepare_body(frame->contacts, &frame->bodies[index], proxy, collider);
    return proxy->ready;
}
