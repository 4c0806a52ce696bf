#include "world/body/rope_pins.h"

/* A part is level if its height is under this fraction of its width. The second is for a rope whose top is a crest and
 * not an end: one with its ends highest is a swag, and hangs well from them. */
#define LEVEL_HEIGHT 0.125f
#define WAVY_HEIGHT 0.33f

/* In body units: ends that differ by less are equally high. */
#define SAME_HEIGHT 1e-4f

typedef struct rope_part {
    gel_box bounds;
    uint32_t particle_count, segment_count, top_count;
    uint32_t end;        /* the highest particle with one segment, or GEL_NONE */
    uint32_t corners[2]; /* the furthest toward least z, on the side of least x and of most */
    bool branches, has_pins, end_is_top;
} rope_part;

/* As for a level sheet, they are a little off the diagonals, to break the tie on a net that lies along one. */
static const gel_vec3 corner_directions[2] = {{-1.02f, 0, -1}, {1, 0, -1.02f}};

static bool is_at_top(const rope_part *part, gel_vec3 point)
{
    return point.y >= part->bounds.high.y - PIN_END_FRACTION * box_extent(part->bounds).y - 1e-6f;
}

static void add_particle(const geli_state *state, rope_part *part, uint32_t particle, uint32_t degree)
{
    gel_vec3 point = geli_upright_point(state, particle);
    for (uint32_t k = 0; k < 2; k++)
        if (part->particle_count == 0 ||
            vec_dot(vec_sub(point, geli_upright_point(state, part->corners[k])), corner_directions[k]) > 0)
            part->corners[k] = particle;
    if (degree == 1 && (part->end == GEL_NONE || point.y > geli_upright_point(state, part->end).y + SAME_HEIGHT))
        part->end = particle;
    part->particle_count++;
    part->top_count += is_at_top(part, point);
    part->end_is_top |= degree == 1 && is_at_top(part, point);
    part->branches |= degree > 2;
}

static void survey_parts(const geli_state *state, const bool *selected, uint32_t *degrees, rope_part *parts)
{
    const gel_mesh *mesh = state->shape->mesh;
    for (uint32_t i = 0; i < mesh->part_count; i++)
        parts[i] = (rope_part){.bounds = box_empty(), .end = GEL_NONE};
    for (size_t i = 0; i < mesh->segment_count; i++) {
        const uint32_t *ends = &mesh->edges[2 * (mesh->edge_count + i)];
        degrees[ends[0]]++;
        degrees[ends[1]]++;
        parts[mesh->particle_part[ends[0]]].segment_count++;
    }
    for (uint32_t i = 0; i < mesh->particle_count; i++) {
        rope_part *part = &parts[mesh->particle_part[i]];
        part->bounds = box_with(part->bounds, geli_upright_point(state, i));
        part->has_pins |= selected[i];
    }
    for (uint32_t i = 0; i < mesh->particle_count; i++)
        add_particle(state, &parts[mesh->particle_part[i]], i, degrees[i]);
}

/* Whether its top would hold it along its length. */
static bool is_level(const rope_part *part)
{
    gel_vec3 extent = box_extent(part->bounds);
    float width = sqrtf(extent.x * extent.x + extent.z * extent.z);
    if (part->branches)
        return extent.y < LEVEL_HEIGHT * width;
    bool mostly_top = part->top_count > 2 && part->top_count > part->particle_count / 2;
    return mostly_top || extent.y < (part->end_is_top ? LEVEL_HEIGHT : WAVY_HEIGHT) * width;
}

static bool holds_level_part(const rope_part *part, uint32_t particle)
{
    bool is_net = part->segment_count > part->particle_count; /* it has more than one loop */
    if (is_net)
        return particle == part->corners[0] || particle == part->corners[1];
    return particle == (part->end != GEL_NONE ? part->end : part->corners[0]);
}

bool geli_hang_ropes(const geli_state *state, bool *selected)
{
    const gel_mesh *mesh = state->shape->mesh;
    geli_arena scratch = geli_arena_start(&state->arena.context);
    uint32_t *degrees = geli_arena_zeroed(&scratch, mesh->particle_count, sizeof *degrees);
    rope_part *parts = geli_arena_alloc(&scratch, mesh->part_count, sizeof *parts);
    if (!degrees || !parts)
        return geli_arena_clear(&scratch);
    survey_parts(state, selected, degrees, parts);
    for (uint32_t i = 0; i < mesh->particle_count; i++) {
        const rope_part *part = &parts[mesh->particle_part[i]];
        if (part->segment_count == 0)
            continue;
        if (is_level(part))
            selected[i] = holds_level_part(part, i);
        else if (!part->has_pins)
            selected[i] = is_at_top(part, geli_upright_point(state, i));
    }
    return geli_arena_clear(&scratch);
}
