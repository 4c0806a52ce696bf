/* Turns bodies and obstacles into colliders, and keeps each body's parts from frame to frame. */
#include <gelatin/physics.h>

#include "base/alloc.h"
#include "world/contact/contact_state.h"
#include "world/contact/drawn.h"

/* A body's collision radius over its size: enough that drawn faces do not cross, too little to see. */
#define RADIUS_PER_SIZE 0.002f

/* The same for a solid with no drawn detail beyond its skin: large drawn faces stay flat where the skin dents. */
#define COARSE_RADIUS_PER_SIZE 0.0035f

/* RMS, in body sizes a frame. A faster part collides by its skin alone, which costs far less and looks the same. */
#define MAX_DRAWN_TRAVEL 0.035f

static contact_body *entry_of(const geli_contacts *contacts, uint32_t body)
{
    return (contact_body *)contacts->bodies.items + body;
}

/* Moves each body's parts to its index for this frame, and frees those that have gone or changed. */
static bool match_bodies(const frame_input *frame)
{
    geli_contacts *contacts = frame->contacts;
    if (!geli_contacts_reserve(contacts, &contacts->bodies, contacts->bodies.count + frame->body_count,
                               sizeof(contact_body)))
        return false;
    contact_body *entries = contacts->bodies.items;
    for (uint32_t i = 0; i < frame->body_count; i++) {
        geli_body *body = frame->bodies[i];
        uint64_t revision = 2 * (uint64_t)body->state.shape->revision + geli_is_solid(body);
        uint32_t old = i;
        while (old < contacts->bodies.count &&
               (entries[old].id != body->state.id || entries[old].revision != revision ||
                entries[old].size != body->state.contact_size))
            old++;
        if (old == contacts->bodies.count)
            entries[contacts->bodies.count++] = (contact_body){0};
        body_parts kept = entries[old].parts;
        entries[old] = entries[i];
        entries[i] = (contact_body){.id = body->state.id,
                                    .revision = revision,
                                    .size = body->state.contact_size,
                                    .parts = kept,
                                    .body = body,
                                    .moves_per_frame = FRAME_SECONDS / body->state.dt,
                                    .frames_at = GEL_NONE,
                                    .sheet_island = GEL_NONE};
    }
    while (contacts->bodies.count > frame->body_count)
        geli_clear_parts(&entries[--contacts->bodies.count].parts);
    return true;
}

/* Passes on whether a stage of a body's parts was built, and drops them all if not. */
static bool built(contact_body *entry, bool done)
{
    if (!done)
        geli_clear_parts(&entry->parts);
    return done;
}

static gel_survey survey_part(const contact_part *part, const gel_particle *particles)
{
    if (!part->slots)
        return gel_survey_particles(NULL, particles, part->particle_count, NULL);
    gel_survey survey = {box_empty(), box_empty(), true};
    for (uint32_t i = 0; i < part->particle_count; i++) {
        survey.bounds = box_with(survey.bounds, gel_particle_place(&particles[part->slots[i]]));
        survey.moves = box_with(survey.moves, particles[part->slots[i]].move);
    }
    return survey;
}

/* What a body's reach is for the whole: where a part's own speed, a rebound or a push may take it in this frame. */
static gel_box part_reach(const frame_input *frame, const contact_body *entry, gel_survey survey)
{
    const geli_state *state = &entry->body->state;
    gel_vec3 fall = vec_scale(frame->world->gravity, FRAME_SECONDS * FRAME_SECONDS);
    gel_box sweep = {vec_scale(survey.moves.low, entry->moves_per_frame),
                     vec_scale(survey.moves.high, entry->moves_per_frame)};
    sweep = box_with(box_sum(sweep, box_with((gel_box){fall, fall}, vec_all(0))), vec_all(0));
    bool forced = geli_is_grabbed(state) || geli_is_pressed(state) || state->settling_frames > 0;
    float margin = (forced ? 0.2f : 0.02f) * box_longest(survey.bounds) + 0.4f * state->shape->spacing * state->size;
    gel_box reach = box_widen(box_sum(survey.bounds, sweep), box_longest(sweep) / 3 + margin);
    return geli_is_asleep(entry->body) ? reach : box_sum(reach, entry->body->frame.push);
}

static bool is_fast(const contact_body *entry, const contact_part *part)
{
    const geli_state *state = &entry->body->state;
    float sum = 0, limit = MAX_DRAWN_TRAVEL * state->size / entry->moves_per_frame;
    for (uint32_t i = 0; i < part->particle_count; i++) {
        gel_vec3 move = state->particles[geli_part_slot(part, i)].move;
        sum += vec_dot(move, move);
    }
    return sum > limit * limit * (float)part->particle_count;
}

static void start_proxies(const frame_input *frame, uint32_t index)
{
    const contact_body *entry = entry_of(frame->contacts, index);
    const geli_body *body = entry->body;
    for (uint32_t i = 0; i < entry->parts.count; i++) {
        contact_proxy *proxy = (contact_proxy *)frame->contacts->proxies.items + entry->first_proxy + i;
        *proxy = (contact_proxy){.body = index,
                                 .part = &entry->parts.parts[i],
                                 .awake = !geli_is_asleep(body),
                                 .bounds = body->state.bounds,
                                 .reach = geli_is_asleep(body) ? body->state.bounds : body->frame.reach};
        if (!proxy->awake && !proxy->part->slots)
            continue;
        gel_survey survey = survey_part(proxy->part, body->state.particles);
        proxy->bounds = survey.bounds;
        proxy->last_moves = survey.moves;
        proxy->fast = geli_has_core(body->state.shape) && is_fast(entry, proxy->part);
        if (proxy->part->slots)
            proxy->reach = part_reach(frame, entry, survey);
    }
}

bool geli_list_proxies(frame_input *frame)
{
    geli_contacts *contacts = frame->contacts;
    contacts->proxies.count = 0;
    if (!match_bodies(frame))
        return false;
    size_t count = 0;
    for (uint32_t i = 0; i < frame->body_count; i++) {
        contact_body *entry = entry_of(contacts, i);
        if (!built(entry, geli_split_parts(&entry->parts, &contacts->arena.context, entry->body)))
            return false;
        entry->first_proxy = (uint32_t)count;
        count += entry->parts.count;
    }
    frame->part_count = (uint32_t)count;
    count += frame->obstacle_count;
    if (!geli_contacts_reserve(contacts, &contacts->proxies, count, sizeof(contact_proxy)) ||
        !geli_contacts_reserve(contacts, &contacts->colliders, count, sizeof(gel_collider)) ||
        !geli_contacts_reserve(contacts, &contacts->rotations, count, sizeof(gel_quat)) ||
        !geli_contacts_reserve(contacts, &contacts->drawn, count, sizeof(gel_drawn_surface)))
        return false;
    contacts->proxies.count = (uint32_t)count;
    memset(contacts->drawn.items, 0, count * sizeof(gel_drawn_surface));
    for (uint32_t i = 0; i < frame->body_count; i++)
        start_proxies(frame, i);
    contact_proxy *proxies = contacts->proxies.items;
    for (uint32_t i = 0; i < frame->obstacle_count; i++)
        proxies[frame->part_count + i] =
            (contact_proxy){.body = GEL_NONE, .obstacle = &frame->obstacles[i], .reach = frame->obstacles[i].reach};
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

static bool prepare_part(contact_body *entry, contact_proxy *proxy, gel_collider *collider)
{
    if (!built(entry, geli_build_skins(&entry->parts, entry->body)))
        return false;
    const geli_state *state = &entry->body->state;
    const geli_shape *shape = state->shape;
    gel_surface *surface = proxy->part->surface;
    if (surface && !proxy->awake)
        gel_surface_fit(surface, state->particles);
    proxy->size = proxy->part->size;
    proxy->spacing = shape->spacing > 0 ? shape->spacing * state->size : proxy->size;
    proxy->solid = geli_is_solid(entry->body);
    bool is_coarse = proxy->solid && shape->mesh->particle_count < shape->skin_count;
    *collider = (gel_collider){
        .surface = surface,
        .particles = proxy->awake ? state->particles : NULL,
        .shape = GEL_SHAPE_SURFACE,
        .radius = min_f((is_coarse ? COARSE_RADIUS_PER_SIZE : RADIUS_PER_SIZE) * proxy->size, 0.25f * proxy->spacing),
        .friction = entry->body->params.def.friction};
    return true;
}

static void prepare_obstacle(contact_proxy *proxy, gel_collider *collider)
{
    static const gel_shape shapes[] = {[GEL_OBSTACLE_SPHERE] = GEL_SHAPE_SPHERE,
                                       [GEL_OBSTACLE_BOX] = GEL_SHAPE_BOX,
                                       [GEL_OBSTACLE_MESH] = GEL_SHAPE_SURFACE,
                                       [GEL_OBSTACLE_CYLINDER] = GEL_SHAPE_CYLINDER};
    const geli_obstacle_input *obstacle = proxy->obstacle;
    *collider = (gel_collider){.surface = obstacle->moved ? obstacle->moved->surface : obstacle->surface,
                               .particles = obstacle->moved && obstacle->ways ? obstacle->moved->particles : NULL,
                               .shape = shapes[obstacle->kind],
                               .friction = obstacle->friction};
    proxy->size = proxy->spacing = FLT_MAX;
    proxy->solid = proxy->ready = true;
}

void geli_pose_obstacle(geli_contacts *contacts, uint32_t index, uint32_t substep, uint32_t substeps)
{
    const geli_obstacle_input *obstacle = ((const contact_proxy *)contacts->proxies.items)[index].obstacle;
    gel_transform pose = kinematic_after(&obstacle->motion, substep, substeps);
    ((gel_collider *)contacts->colliders.items)[index].bounds =
        box_shift(obstacle->bounds, vec_sub(pose.position, obstacle->centre));
    ((gel_quat *)contacts->rotations.items)[index] = pose.rotation;
    if (obstacle->moved && !obstacle->ways && !transform_equal(&obstacle->moved->pose, &pose)) {
        gel_surface_fit_rigid(obstacle->moved->surface, obstacle->centre, &pose);
        obstacle->moved->pose = pose;
    }
}

void geli_bend_obstacle(const geli_obstacle_input *obstacle, uint32_t substep, uint32_t substeps)
{
    for (uint32_t i = 0; i < obstacle->particle_count; i++) {
        gel_vec3 move = vec_scale(obstacle->ways[i].move, 1 / (float)substeps);
        obstacle->moved->particles[i] =
            (gel_particle){.position = vec_add_scaled(obstacle->ways[i].position, move, (float)substep), .move = move};
    }
}

bool geli_prepare_proxy(const frame_input *frame, uint32_t index)
{
    contact_proxy *proxy = (contact_proxy *)frame->contacts->proxies.items + index;
    gel_collider *collider = (gel_collider *)frame->contacts->colliders.items + index;
    if (proxy->body == GEL_NONE)
        prepare_obstacle(proxy, collider);
    else if (!proxy->ready)
        proxy->ready = prepare_part(entry_of(frame->contacts, proxy->body), proxy, collider);
    return proxy->ready;
}

bool geli_prepare_self(const frame_input *frame, uint32_t body)
{
    contact_body *entry = entry_of(frame->contacts, body);
    for (uint32_t i = 0; i < entry->parts.count; i++)
        if (!geli_prepare_proxy(frame, entry->first_proxy + i))
            return false;
    return entry->self_collides = built(entry, geli_build_selves(&entry->parts));
}

bool geli_prepare_drawn(const frame_input *frame, uint32_t index)
{
    contact_proxy *proxy = (contact_proxy *)frame->contacts->proxies.items + index;
    gel_drawn_surface *drawn = (gel_drawn_surface *)frame->contacts->drawn.items + index;
    contact_body *entry = entry_of(frame->contacts, proxy->body);
    if (drawn->surface)
        return true;
    if (!built(entry, geli_build_drawn(&entry->parts, entry->body)))
        return false;
    *drawn = (gel_drawn_surface){proxy->part->drawn.surface, proxy->part->drawn.bindings};
    if (proxy->awake || !drawn->surface)
        return true;
    if (entry->frames_at == GEL_NONE)
        geli_find_drawn_frames(entry->body);
    entry->frames_at = 0;
    geli_fit_drawn(&proxy->part->drawn, entry->body);
    return true;
}
