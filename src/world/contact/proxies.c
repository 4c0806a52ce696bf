/* Turns bodies and obstacles into colliders, and keeps each body's surface from frame to frame. */
#include <gelatin/physics.h>

#include "base/alloc.h"
#include "base/vector.h"
#include "world/contact/contact_state.h"

/* A body keeps others this share of its size away: enough that drawn faces do not cross, too little to see. */
#define RADIUS_PER_SIZE 0.002f

/* The same for a solid with no drawn detail beyond its skin: large drawn faces stay flat where the skin dents. */
#define COARSE_RADIUS_PER_SIZE 0.0035f

enum {
    PADS_PER_PARTICLE = 8
};

bool geli_match_parties(const frame_plan *plan)
{
    geli_contacts *contacts = plan->contacts;
    if (!geli_contacts_reserve(contacts, &contacts->parties, contacts->party_count + plan->party_count,
                               sizeof(contact_party)))
        return false;
    contact_party *parties = contacts->parties.data;
    for (uint32_t i = 0; i < plan->party_count; i++) {
        bool is_body = i < plan->body_count;
        uint32_t name = is_body ? plan->bodies[i].id : 0;
        uint64_t revision = is_body ? 2 * (uint64_t)plan->bodies[i].revision + plan->bodies[i].solid : 0;
        uint32_t old = i;
        while (old < contacts->party_count && (parties[old].name != name || parties[old].revision != revision))
            old++;
        if (old == contacts->party_count)
            parties[contacts->party_count++] = (contact_party){0};
        contact_party kept = parties[old];
        parties[old] = parties[i];
        parties[i] = (contact_party){.name = name, .revision = revision, .surface = kept.surface, .size = kept.size};
    }
    while (contacts->party_count > plan->party_count)
        geli_free(&contacts->context, parties[--contacts->party_count].surface);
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
    uint32_t stride = body->rider_count / (PADS_PER_PARTICLE * body->particle_count) + 1;
    for (uint32_t i = 0; i < body->rider_count; i += stride) {
        gel_vec3 point = vec_scale(vec_narrow(body->riders[i].point), body->rider_scale);
        gel_surface_pad(surface, &point, 1);
    }
}

static bool prepare_body(geli_contacts *contacts, const geli_body_input *body, contact_party *party,
                         gel_collider *collider)
{
    gel_surface_def def = {sizeof def,      body->particle_count, body->rest,
                           body->triangles, body->triangle_count, body->edge_count,
                           body->edges,     body->solid,          false};
    if (!party->surface) {
        /* A surface that cannot be built leaves the party without one, and nothing meets it. */
        if (!geli_make_surface(&contacts->context, &def, &party->surface))
            return false;
        party->size = party->surface ? box_longest(gel_surface_bounds(party->surface)) : 0;
        if (party->surface && body->riders)
            pad_surface(party->surface, body);
    }
    if (party->surface && body->asleep)
        gel_surface_fit(party->surface, body->particles);
    if (!body->asleep)
        party->pace = gel_survey_particles(NULL, body->particles, body->particle_count, NULL).moves;
    party->spacing = body->spacing > 0 ? body->spacing : party->size;
    party->solid = body->solid;
    party->floor = body->floor;
    bool is_coarse = body->solid && body->rider_count < body->particle_count;
    party->particle_count = body->particle_count;
    *collider = (gel_collider){
        .surface = party->surface,
        .particles = body->asleep ? NULL : body->particles,
        .shape = GEL_SHAPE_SURFACE,
        .radius = min_f((is_coarse ? COARSE_RADIUS_PER_SIZE : RADIUS_PER_SIZE) * party->size, 0.25f * party->spacing),
        .friction = body->friction};
    return true;
}

static void prepare_obstacle(const geli_obstacle_input *obstacle, contact_party *party, gel_collider *collider)
{
    gel_shape shape = obstacle->kind == GEL_OBSTACLE_SPHERE ? GEL_SHAPE_SPHERE
                      : obstacle->kind == GEL_OBSTACLE_BOX  ? GEL_SHAPE_BOX
                                                            : GEL_SHAPE_SURFACE;
    *collider = (gel_collider){
        .surface = obstacle->surface, .bounds = obstacle->bounds, .shape = shape, .friction = obstacle->friction};
    party->size = party->spacing = FLT_MAX;
    party->solid = party->ready = true;
}

bool geli_prepare_party(const frame_plan *plan, uint32_t index)
{
    contact_party *party = (contact_party *)plan->contacts->parties.data + index;
    gel_collider *collider = (gel_collider *)plan->contacts->colliders.data + index;
    if (index >= plan->body_count)
        prepare_obstacle(&plan->obstacles[index - plan->body_count], party, collider);
    else if (!party->ready)
        party->ready = prepare_body(plan->contacts, &plan->bodies[index], party, collider);
    return party->ready;
}
