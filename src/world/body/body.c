/* A body's life: its working arrays, its start pose and its size. */
#include "world/body/body.h"

#include "base/alloc.h"

static void derive(geli_body *body)
{
    const geli_state *state = &body->state;
    body->params = geli_material_params_of(state);
    for (uint32_t i = 0; i < state->shape->skin_count; i++)
        body->skin_rest[i] = vec_scale(state->shape->rest[i], state->size);
    body->tethers_fresh = false;
    body->fresh_parts = 0;
}

/* Takes over a state, and clears it if that is not whole or memory runs out. */
static geli_body *adopt(geli_state *state, bool whole)
{
    geli_body *body = !whole ? NULL : geli_allocate_zeroed(&state->arena.context, 1, sizeof *body);
    if (!body) {
        geli_state_clear(state);
        return NULL;
    }
    body->state = *state;
    const geli_shape *shape = state->shape;
    geli_arena *work = &body->work;
    *work = geli_arena_start(&state->arena.context);
    body->frame_start = geli_arena_alloc(work, shape->slot_count, sizeof *body->frame_start);
    body->skin_rest = geli_arena_alloc(work, shape->skin_count, sizeof *body->skin_rest);
    body->areas = geli_arena_alloc(work, shape->skin_count, sizeof *body->areas);
    body->positions = geli_arena_alloc(work, shape->mesh->particle_count, sizeof *body->positions);
    body->normals = geli_arena_alloc(work, shape->mesh->particle_count, sizeof *body->normals);
    if (geli_has_core(shape)) {
        body->gradients = geli_arena_alloc(work, shape->core.lattice.cell_count, sizeof *body->gradients);
        body->frames = geli_arena_alloc(work, shape->skin_count, sizeof *body->frames);
        body->clipped = geli_arena_alloc(work, shape->mesh->particle_count, sizeof *body->clipped);
        body->nodes = geli_arena_alloc(work, shape->slot_count - shape->skin_count, sizeof *body->nodes);
    }
    if (shape->core.components.count > 0)
        body->component = geli_arena_alloc(work, shape->slot_count, sizeof *body->component);
    if (work->failed) {
        geli_body_destroy(body);
        return NULL;
    }
    derive(body);
    return body;
}

geli_body *geli_body_blank(const gel_context *context, const geli_state *settings, geli_shape *shape)
{
    geli_state state;
    return adopt(&state, geli_state_start(context, settings, shape, &state));
}

geli_body *geli_body_copy(const geli_state *source)
{
    geli_state state;
    return adopt(&state, geli_state_copy(source, &state));
}

void geli_body_destroy(geli_body *body)
{
    if (!body)
        return;
    gel_context context = body->work.context;
    geli_arena_clear(&body->work);
    geli_state_clear(&body->state);
    geli_free(&context, body);
}

void geli_body_lay_out(geli_body *body)
{
    geli_state *state = &body->state;
    for (uint32_t i = 0; i < state->shape->slot_count; i++)
        state->particles[i] = (gel_particle){.position = geli_start_place(state, state->shape->rest[i])};
    state->dt = FRAME_SECONDS / (float)body->params.substeps;
    state->inflation = (geli_inflation){.level = 1, .volume_feedback = 1, .edge_scale = 1};
    state->modes = vec_all(0);
    state->plate = (geli_plate){0};
    state->settling_frames = state->touching = 0;
    state->supported = state->recovered = false;
    body->fresh_parts = 0;
}

void geli_body_refresh(geli_body *body)
{
    geli_state *state = &body->state;
    derive(body);
    geli_weigh_particles(body);
    gel_hold_pins(state->particles, state->pinning.holds, state->pinning.hold_count);
    state->bounds = gel_survey_particles(NULL, state->particles, state->shape->skin_count, NULL).bounds;
    state->sleep_timer = 0;
}

void geli_body_resize(geli_body *body, float factor)
{
    geli_state *state = &body->state;
    geli_pinning *pinning = &state->pinning;
    gel_vec3 base = box_centre(state->bounds);
    base.y = state->bounds.low.y;
    for (uint32_t i = 0; i < state->shape->slot_count; i++) {
        gel_particle *particle = &state->particles[i];
        particle->position = vec_sub(vec_mix(base, gel_particle_place(particle), factor), particle->move);
    }
    for (uint32_t i = 0; i < pinning->pin_count; i++)
        pinning->pins[i].target = vec_mix(base, pinning->pins[i].target, factor);
    for (uint32_t i = 0; i < pinning->hold_count; i++)
        pinning->holds[i].target = vec_mix(base, pinning->holds[i].target, factor);
    for (uint32_t i = 0; i < pinning->anchor_count; i++)
        pinning->anchors[i].target = vec_mix(base, pinning->anchors[i].target, factor);
    for (uint32_t i = 0; i < state->grab.slot_count; i++)
        state->grab.offsets[i] = vec_scale(state->grab.offsets[i], factor);
    state->plate.height = base.y + (state->plate.height - base.y) * factor;
    state->plate.top = base.y + (state->plate.top - base.y) * factor;
    state->size *= factor;
    geli_body_refresh(body);
}

gel_solid geli_body_solid(const geli_body *body, float dt)
{
    return (gel_solid){dt, body->state.shape->core.cell_size * body->state.size, body->params.core_young,
                       body->params.core_poisson, body->state.rests};
}
