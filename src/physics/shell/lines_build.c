/* Strings edges into lines, colours the lines, and lays them out in groups. */
#include "base/schedule.h"
#include "base/sizes.h"
#include "base/vector.h"
#include "physics/shell/lines.h"

/* A line goes on through a particle if it turns by under about 40° there. */
#define MAX_COSINE (-0.75f)

enum {
    MAX_PAIRED = 16 /* of the edges at one particle */
};

/* `count` ends from `first` on in the plan's `path`. An end is twice an edge's index, plus 1 for its second particle.
 */
typedef struct line {
    uint32_t first, count, colour;
    float compliance; /* of its first edge */
} line;

/* It lies at the start of the scratch, and its arrays follow. */
typedef struct lines_plan {
    uint32_t edge_count, particle_count, line_count;
    gel_lines header;
    const gel_edge *edges;
    line *lines;
    uint32_t *starts, *ends; /* the ends at each particle */
    uint32_t *mates;         /* of each end: the one that its line goes on by, or GEL_NONE */
    uint32_t *path;          /* the end that a line enters each of its edges by */
    uint32_t *marks;         /* of each particle: the last line through it, and later the colours there */
    bool *taken;             /* of each edge */
} lines_plan;

static size_t lay_out_plan(char *base, lines_plan *plan)
{
    size_t end = 0;
    carve(base, &end, 1, sizeof *plan);
    plan->lines = carve(base, &end, plan->edge_count, sizeof *plan->lines);
    plan->starts = carve(base, &end, (uint64_t)plan->particle_count + 2, sizeof(uint32_t));
    plan->ends = carve(base, &end, plan->edge_count, 2 * sizeof(uint32_t));
    plan->mates = carve(base, &end, plan->edge_count, 2 * sizeof(uint32_t));
    plan->path = carve(base, &end, plan->edge_count, sizeof(uint32_t));
    plan->marks = carve(base, &end, plan->particle_count, sizeof(uint32_t));
    plan->taken = carve(base, &end, plan->edge_count, sizeof(bool));
    return end;
}

size_t gel_lines_scratch_size(uint32_t edge_count, uint32_t particle_count)
{
    return lay_out_plan(NULL, &(lines_plan){.edge_count = edge_count, .particle_count = particle_count});
}

static uint32_t particle_of(const lines_plan *plan, uint32_t end)
{
    return end % 2 ? plan->edges[end / 2].b : plan->edges[end / 2].a;
}

static void list_ends(const lines_plan *plan)
{
    memset(plan->starts, 0, ((size_t)plan->particle_count + 2) * sizeof *plan->starts);
    for (uint32_t end = 0; end < 2 * plan->edge_count; end++)
        plan->starts[particle_of(plan, end) + 2]++;
    for (uint32_t i = 0; i < plan->particle_count; i++)
        plan->starts[i + 2] += plan->starts[i + 1];
    for (uint32_t end = 0; end < 2 * plan->edge_count; end++) {
        plan->ends[plan->starts[particle_of(plan, end) + 1]++] = end;
        plan->mates[end] = GEL_NONE;
    }
}

/* The straightest pair first. A direction is zeroed once it is paired. */
static void pair_ends(const lines_plan *plan, const gel_vec3 *rest, uint32_t particle)
{
    const uint32_t *ends = plan->ends + plan->starts[particle];
    uint32_t count = plan->starts[particle + 1] - plan->starts[particle];
    gel_vec3 directions[MAX_PAIRED];
    count = count < MAX_PAIRED ? count : MAX_PAIRED;
    for (uint32_t i = 0; i < count; i++)
        directions[i] = vec_unit(vec_sub(rest[particle_of(plan, ends[i] ^ 1)], rest[particle]));
    for (uint32_t left = count; left >= 2; left -= 2) {
        float least = MAX_COSINE;
        uint32_t first = 0, second = 0;
        for (uint32_t i = 1; i < count; i++) {
            for (uint32_t j = 0; j < i; j++) {
                float cosine = vec_dot(directions[i], directions[j]);
                first = cosine < least ? i : first;
                second = cosine < least ? j : second;
                least = min_f(cosine, least);
            }
        }
        if (first == second)
            return;
        plan->mates[ends[first]] = ends[second];
        plan->mates[ends[second]] = ends[first];
        directions[first] = directions[second] = vec_all(0);
    }
}

/* Follows the edges from an end, and starts a new line wherever one would meet itself. */
static void trace_lines(lines_plan *plan, uint32_t end)
{
    for (line *open = NULL; end != GEL_NONE && !plan->taken[end / 2]; end = plan->mates[end ^ 1]) {
        if (!open || plan->marks[particle_of(plan, end ^ 1)] == plan->line_count) {
            const line *last = plan->line_count ? &plan->lines[plan->line_count - 1] : NULL;
            open = &plan->lines[plan->line_count++];
            *open = (line){last ? last->first + last->count : 0, 0, 0, plan->edges[end / 2].compliance};
            plan->marks[particle_of(plan, end)] = plan->line_count;
        }
        plan->marks[particle_of(plan, end ^ 1)] = plan->line_count;
        plan->taken[end / 2] = true;
        plan->path[open->first + open->count++] = end;
    }
}

/* From the loose ends first; what is left is in loops. */
static void find_lines(lines_plan *plan)
{
    memset(plan->marks, 0, plan->particle_count * sizeof *plan->marks);
    memset(plan->taken, 0, plan->edge_count * sizeof *plan->taken);
    for (uint32_t i = 0; i < 2 * plan->edge_count; i++)
        if (plan->mates[plan->ends[i]] == GEL_NONE)
            trace_lines(plan, plan->ends[i]);
    for (uint32_t i = 0; i < 2 * plan->edge_count; i++)
        trace_lines(plan, plan->ends[i]);
}

/* The particle after `step` edges of a line, or its last. */
static uint32_t particle_along(const lines_plan *plan, const line *of, uint32_t step)
{
    const uint32_t *path = plan->path + of->first;
    return particle_of(plan, step < of->count ? path[step] : path[of->count - 1] ^ 1);
}

typedef bool line_order(const line *a, const line *b); /* whether a comes before b */

static bool is_longer(const line *a, const line *b)
{
    return a->count != b->count ? a->count > b->count : a->first < b->first;
}

static bool is_stiffer(const line *a, const line *b)
{
    return a->compliance != b->compliance ? a->compliance < b->compliance : is_longer(a, b);
}

static bool has_later_colour(const line *a, const line *b)
{
    return a->colour != b->colour ? a->colour > b->colour : is_longer(a, b);
}

static void sift_down(line *heap, uint32_t count, uint32_t at, line moved, line_order *before)
{
    while (at < count / 2) {
        uint32_t child = 2 * at + 1;
        child += child + 1 < count && before(&heap[child], &heap[child + 1]);
        if (!before(&moved, &heap[child]))
            break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = moved;
}

/* Heapsort, since qsort may allocate and a stage may not. */
static void sort_lines(line *lines, uint32_t count, line_order *before)
{
    for (uint32_t i = count / 2; i-- > 0;)
        sift_down(lines, count, i, lines[i], before);
    while (count-- > 1) {
        line moved = lines[count];
        lines[count] = lines[0];
        sift_down(lines, count, 0, moved, before);
    }
}

/* The stiffest lines get the first colours, which are solved last. Past COLOURS, each line has one to itself. */
static void colour_lines(const lines_plan *plan)
{
    sort_lines(plan->lines, plan->line_count, is_stiffer);
    memset(plan->marks, 0, plan->particle_count * sizeof *plan->marks);
    for (uint32_t i = 0; i < plan->line_count; i++) {
        line *each = &plan->lines[i];
        uint32_t used = 0;
        for (uint32_t step = 0; step <= each->count; step++)
            used |= plan->marks[particle_along(plan, each, step)];
        uint32_t lowest_free = ~used & (used + 1);
        each->colour = lowest_free ? (uint32_t)__builtin_ctz(lowest_free) : COLOURS + i;
        for (uint32_t step = 0; step <= each->count; step++)
            plan->marks[particle_along(plan, each, step)] |= lowest_free;
    }
    sort_lines(plan->lines, plan->line_count, has_later_colour);
}

/* How many lines are in the group that starts with this one. */
static uint32_t group_size(const lines_plan *plan, uint32_t first)
{
    uint32_t size = 1;
    while (size < BLOCK && first + size < plan->line_count &&
           plan->lines[first + size].colour == plan->lines[first].colour)
        size++;
    return size;
}

static bool starts_colour(const lines_plan *plan, uint32_t index)
{
    return index == 0 || plan->lines[index].colour != plan->lines[index - 1].colour;
}

size_t gel_lines_plan(const gel_edge *edges, uint32_t edge_count, const gel_vec3 *rest, uint32_t particle_count,
                      void *scratch)
{
    lines_plan *plan = scratch;
    *plan = (lines_plan){.edge_count = edge_count, .particle_count = particle_count, .edges = edges};
    lay_out_plan(scratch, plan);
    list_ends(plan);
    for (uint32_t i = 0; i < plan->particle_count; i++)
        pair_ends(plan, rest, i);
    find_lines(plan);
    colour_lines(plan);

    gel_lines *header = &plan->header;
    uint64_t blocks = 0;
    for (uint32_t i = 0; i < plan->line_count; i += group_size(plan, i)) {
        uint32_t steps = plan->lines[i].count + 1;
        header->colour_count += starts_colour(plan, i);
        header->group_count++;
        header->max_steps = steps > header->max_steps ? steps : header->max_steps;
        blocks += steps;
    }
    header->blocks_offset = sizeof *header;
    carve(NULL, &header->blocks_offset, (uint64_t)header->colour_count + header->group_count + 2, sizeof(uint32_t));
    return size_with(header->blocks_offset, blocks, sizeof(line_block));
}

/* A lane that is past the end of its line, or has none, stays on one particle, which does nothing. */
static void fill_group(const lines_plan *plan, const line *lines, uint32_t size, line_block *blocks)
{
    for (uint32_t k = 0; k < BLOCK; k++) {
        const line *own = &lines[k < size ? k : 0];
        for (uint32_t step = 0; step <= lines->count; step++) {
            bool has_edge = k < size && step > 0 && step <= own->count;
            gel_edge edge = has_edge ? plan->edges[plan->path[own->first + step - 1] / 2] : (gel_edge){0};
            blocks[step].particle[k] = particle_along(plan, own, k < size ? step : 0) * (uint32_t)sizeof(gel_particle);
            blocks[step].length[k] = edge.length;
            blocks[step].compliance[k] = edge.compliance;
        }
    }
}

gel_lines *gel_lines_build(void *memory, const void *scratch)
{
    const lines_plan *plan = scratch;
    gel_lines *lines = memcpy(memory, &plan->header, sizeof plan->header);
    uint32_t *colour = (uint32_t *)colour_firsts(lines), *groups = (uint32_t *)group_firsts(lines), group = 0;
    line_block *blocks = (void *)((char *)memory + lines->blocks_offset);
    groups[0] = 0;
    for (uint32_t i = 0; i < plan->line_count; i += group_size(plan, i), group++) {
        if (starts_colour(plan, i))
            *colour++ = group;
        fill_group(plan, &plan->lines[i], group_size(plan, i), blocks + groups[group]);
        groups[group + 1] = groups[group] + plan->lines[i].count + 1;
    }
    *colour = group;
    return lines;
}
