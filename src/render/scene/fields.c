#include "render/scene/fields.h"

#include <stdlib.h>

#include "base/mesh_size.h"
#include "base/vector.h"

/* Each scale is a square root, so that a faint wobble and a hard landing both show. */
#define MAX_STRAIN 0.2f
#define MAX_SPEED 4.0f        /* m/s */
#define MAX_PIN_DISTANCE 0.8f /* of the body's longest side */

static const legend strain = {
    "Strain: squeezed to stretched",
    {"-20%", "-5%", "0", "+5%", "+20%"},
    {{0.1f, 0.2f, 0.66f}, {0.3f, 0.62f, 0.93f}, {0.93f, 0.93f, 0.9f}, {0.99f, 0.58f, 0.24f}, {0.76f, 0.06f, 0.14f}}};
static const legend speed = {
    "Speed, m/s",
    {"0", "0.25", "1", "2.25", "4"},
    {{0.32f, 0.4f, 0.8f}, {0.66f, 0.36f, 0.82f}, {0.95f, 0.35f, 0.5f}, {0.99f, 0.6f, 0.22f}, {0.99f, 0.93f, 0.35f}}};
static const legend pins = {
    "Distance to a pin, in body lengths",
    {"held", "0.05", "0.2", "0.45", "free"},
    {{0.99f, 0.85f, 0.2f}, {0.5f, 0.8f, 0.35f}, {0.15f, 0.63f, 0.58f}, {0.25f, 0.48f, 0.72f}, {0.42f, 0.38f, 0.7f}}};

const legend *field_legend(coloring coloring)
{
    return coloring == COLORING_STRAIN  ? &strain
           : coloring == COLORING_SPEED ? &speed
           : coloring == COLORING_PINS  ? &pins
                                        : NULL;
}

static void write_color(const legend *legend, float fraction, uint8_t *out)
{
    float scaled = clamp(fraction, 0, 1) * (LEGEND_STOPS - 1);
    int stop = (int)min_f(scaled, LEGEND_STOPS - 2);
    gel_vec3 color = vec_mix(legend->stops[stop], legend->stops[stop + 1], scaled - (float)stop);
    for (uint32_t c = 0; c < 3; c++)
        out[c] = (uint8_t)lrintf(255 * vec_axis(color, c));
    out[3] = 255;
}

/* A label-correcting search: a particle that finds a nearer pin is queued to offer it to its neighbours. */
typedef struct pin_search {
    const gel_mesh *mesh;
    struct {
        uint32_t pin, first_end;
        float distance;
        bool queued;
        uint32_t queue; /* one slot of the ring buffer, unrelated to this particle */
    } * at;
    uint32_t *next_end; /* chains the ends of the edges that meet at a particle */
    uint32_t head, count;
} pin_search;

static void relax(pin_search *search, uint32_t particle, uint32_t pin)
{
    float distance = vec_distance(search->mesh->positions[particle], search->mesh->positions[pin]);
    /* Requiring a 3% gain bounds how often a particle can be queued again. */
    if (distance >= 0.97f * search->at[particle].distance)
        return;
    search->at[particle].distance = distance;
    search->at[particle].pin = pin;
    if (!search->at[particle].queued)
        search->at[(search->head + search->count++) % search->mesh->particle_count].queue = particle;
    search->at[particle].queued = true;
}

static void find_nearest_pins(pin_search *search, const gel_body_view *view)
{
    const gel_mesh *mesh = view->mesh;
    for (uint32_t p = 0; p < mesh->particle_count; p++) {
        search->at[p].first_end = GEL_NONE;
        search->at[p].distance = FLT_MAX;
    }
    for (uint32_t end = 0; end < 2 * (mesh->edge_count + mesh->segment_count); end++) {
        search->next_end[end] = search->at[mesh->edges[end]].first_end;
        search->at[mesh->edges[end]].first_end = end;
    }
    for (uint32_t i = 0; i < view->pin_count; i++)
        relax(search, view->pins[i].particle, view->pins[i].particle);
    while (search->count) {
        uint32_t p = search->at[search->head].queue;
        search->head = (search->head + 1) % mesh->particle_count;
        search->count--;
        search->at[p].queued = false;
        for (uint32_t end = search->at[p].first_end; end != GEL_NONE; end = search->next_end[end])
            relax(search, mesh->edges[end ^ 1], search->at[p].pin);
    }
}

static bool color_pins(const gel_body_view *view, uint8_t *colors)
{
    const gel_mesh *mesh = view->mesh;
    pin_search search = {mesh, calloc(mesh->particle_count, sizeof *search.at),
                         calloc((size_t)mesh->edge_count + mesh->segment_count + 1, 2 * sizeof(uint32_t)), 0, 0};
    bool allocated = search.at && search.next_end;
    if (allocated)
        find_nearest_pins(&search, view);
    float reach = MAX_PIN_DISTANCE * (float)(geli_longest_side(mesh) / mesh->unit);
    for (size_t p = 0; allocated && p < mesh->particle_count; p++)
        write_color(&pins, sqrtf(min_f(search.at[p].distance, reach) / reach), &colors[4 * p]);
    free(search.at);
    free(search.next_end);
    return allocated;
}

uint8_t *field_colors(const scene_body *body, coloring coloring)
{
    uint8_t *colors = calloc(body->view.mesh->particle_count, 4);
    if (colors && coloring == COLORING_PINS) {
        if (color_pins(&body->view, colors))
            return colors;
        free(colors);
        return NULL;
    }
    for (size_t p = 0; colors && p < body->view.mesh->particle_count; p++) {
        float value = body->values ? body->values[p] : 0;
        float fraction = coloring == COLORING_SPEED ? sqrtf(value / MAX_SPEED)
                                                    : 0.5f + 0.5f * copysignf(sqrtf(fabsf(value) / MAX_STRAIN), value);
        write_color(field_legend(coloring), fraction, &colors[4 * p]);
    }
    return colors;
}
