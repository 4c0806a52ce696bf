#include "render/fields.h"

#include <stdlib.h>

#include "physics/vector.h"

/* Each scale is a square root, so that a faint wobble and a hard landing both show. */
#define MOST_STRAIN 0.2f
#define MOST_SPEED 4.0f     /* m/s */
#define MOST_PIN_REACH 0.8f /* of the body's longest side */

static const legend strain = {
    "Strain: squeezed to stretched",
    {"-20%", "-5%", "0", "+5%", "+20%"},
    {{0.1f, 0.2f, 0.66f}, {0.3f, 0.62f, 0.93f}, {0.93f, 0.93f, 0.9f}, {0.99f, 0.58f, 0.24f}, {0.76f, 0.06f, 0.14f}}};
static const legend speed = {
    "Speed, m/s",
    {"0", "0.25", "1", "2.25", "4"},
    {{0.2f, 0.2f, 0.52f}, {0.55f, 0.2f, 0.66f}, {0.89f, 0.3f, 0.45f}, {0.99f, 0.6f, 0.22f}, {0.99f, 0.93f, 0.35f}}};
static const legend pins = {
    "Distance to a pin, in body lengths",
    {"held", "0.05", "0.2", "0.45", "free"},
    {{0.99f, 0.85f, 0.2f}, {0.5f, 0.8f, 0.35f}, {0.15f, 0.63f, 0.58f}, {0.2f, 0.42f, 0.62f}, {0.3f, 0.27f, 0.52f}}};

const legend *field_legend(coloring coloring)
{
    return coloring == COLORING_STRAIN  ? &strain
           : coloring == COLORING_SPEED ? &speed
           : coloring == COLORING_PINS  ? &pins
                                        : NULL;
}

static void write_color(const legend *legend, float share, uint8_t *out)
{
    float place = clamp(share, 0, 1) * (LEGEND_STOPS - 1);
    int stop = (int)lesser(place, LEGEND_STOPS - 2);
    gel_vec3 color = vec_mix(legend->stops[stop], legend->stops[stop + 1], place - (float)stop);
    for (uint32_t c = 0; c < 3; c++)
        out[c] = (uint8_t)lrintf(255 * vec_axis(color, c));
    out[3] = 255;
}

/* Spreads outward along the edges, and gives each particle the pin that reaches it first, or GEL_NONE. `links` has room
 * for a first link and a place in the queue for each particle, and a next link for each end of each edge. */
static void spread_pins(const gel_body_view *view, uint32_t *links, uint32_t *nearest)
{
    const gel_mesh *mesh = view->mesh;
    uint32_t *first = links;
    uint32_t *queue = first + mesh->particle_count;
    uint32_t *next = queue + mesh->particle_count;
    uint32_t queued = 0;
    for (uint32_t p = 0; p < mesh->particle_count; p++)
        first[p] = nearest[p] = GEL_NONE;
    for (uint32_t end = 0; end < 2 * (mesh->edge_count + mesh->segment_count); end++) {
        next[end] = first[mesh->edges[end]];
        first[mesh->edges[end]] = end;
    }
    for (uint32_t i = 0; i < view->pin_count; i++) {
        uint32_t p = view->pins[i].particle;
        if (nearest[p] == GEL_NONE)
            queue[queued++] = nearest[p] = p;
    }
    for (uint32_t i = 0; i < queued; i++) {
        for (uint32_t end = first[queue[i]]; end != GEL_NONE; end = next[end]) {
            uint32_t other = mesh->edges[end ^ 1];
            if (nearest[other] == GEL_NONE) {
                nearest[other] = nearest[queue[i]];
                queue[queued++] = other;
            }
        }
    }
}

static bool color_pins(const gel_body_view *view, uint8_t *colors)
{
    const gel_mesh *mesh = view->mesh;
    size_t ends = 2 * ((size_t)mesh->edge_count + mesh->segment_count);
    uint32_t *nearest = calloc((size_t)3 * mesh->particle_count + ends, sizeof *nearest);
    if (!nearest)
        return false;
    spread_pins(view, nearest + mesh->particle_count, nearest);
    double longest =
        fmax(mesh->high[0] - mesh->low[0], fmax(mesh->high[1] - mesh->low[1], mesh->high[2] - mesh->low[2]));
    float reach = MOST_PIN_REACH * (float)(longest / mesh->unit);
    for (size_t p = 0; p < mesh->particle_count; p++) {
        float share =
            nearest[p] == GEL_NONE ? 1 : vec_distance(mesh->positions[p], mesh->positions[nearest[p]]) / reach;
        write_color(&pins, sqrtf(share), &colors[4 * p]);
    }
    free(nearest);
    return true;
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
        float share = coloring == COLORING_SPEED ? sqrtf(value / MOST_SPEED)
                                                 : 0.5f + 0.5f * copysignf(sqrtf(fabsf(value) / MOST_STRAIN), value);
        write_color(field_legend(coloring), share, &colors[4 * p]);
    }
    return colors;
}
