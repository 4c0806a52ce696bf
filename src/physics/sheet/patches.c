/* Builds a sheet: grows patches over the mesh, then gives each its vertices, edges and neighbours. */
#include "physics/sheet/patches.h"

#include "base/sizes.h"

enum {
    MAX_FAN = 32 /* facets looked at round a vertex, which bounds the cost of one with countless */
};

typedef struct patch_builder {
    const gel_sheet_def *def;
    uint32_t facet_count;
    uint32_t *patch_count;
    uint32_t *fan_start, *fans; /* the facets at each particle */
    uint32_t *patch_of, *order; /* of each facet; and the facets, patch by patch */
    uint32_t *owners;           /* the patch of each particle */
} patch_builder;

/* A patch as it grows. */
typedef struct growth {
    uint32_t particles[PATCH_SIZE];
    uint16_t joined[PATCH_SIZE]; /* by an edge to each vertex, as bits */
    uint32_t vertex_count, facet_count, edge_count;
    gel_vec3 sum; /* of its vertices */
} growth;

static size_t lay_out(const gel_sheet_def *def, char *base, patch_builder *builder)
{
    size_t end = 0;
    *builder = (patch_builder){.def = def, .facet_count = def->triangle_count + def->segment_count};
    builder->patch_count = carve(base, &end, 1, sizeof(uint32_t));
    builder->fan_start = carve(base, &end, (uint64_t)def->particle_count + 2, sizeof(uint32_t));
    builder->fans = carve(base, &end, 3 * (uint64_t)builder->facet_count, sizeof(uint32_t));
    builder->patch_of = carve(base, &end, builder->facet_count, sizeof(uint32_t));
    builder->order = carve(base, &end, builder->facet_count, sizeof(uint32_t));
    builder->owners = carve(base, &end, def->particle_count, sizeof(uint32_t));
    return end;
}

size_t gel_sheet_scratch_size(const gel_sheet_def *def)
{
    patch_builder builder;
    return lay_out(def, NULL, &builder);
}

static facet facet_at(const gel_sheet_def *def, size_t index)
{
    if (index < def->triangle_count)
        return (facet){{def->triangles[3 * index], def->triangles[3 * index + 1], def->triangles[3 * index + 2]}};
    const uint32_t *ends = &def->segments[2 * (index - def->triangle_count)];
    return (facet){{ends[0], ends[1], ends[1]}};
}

static uint32_t corner_count(facet of)
{
    return of.corners[1] == of.corners[2] ? 2 : 3;
}

static uint32_t fan_end(const patch_builder *builder, uint32_t particle)
{
    uint32_t first = builder->fan_start[particle], end = builder->fan_start[particle + 1];
    return end - first < MAX_FAN ? end : first + MAX_FAN;
}

static void list_fans(const patch_builder *builder)
{
    uint32_t *start = memset(builder->fan_start, 0, ((size_t)builder->def->particle_count + 2) * sizeof *start);
    for (uint32_t i = 0; i < builder->facet_count; i++)
        for (uint32_t k = 0; k < corner_count(facet_at(builder->def, i)); k++)
            start[facet_at(builder->def, i).corners[k] + 2]++;
    for (uint32_t i = 0; i < builder->def->particle_count; i++)
        start[i + 2] += start[i + 1];
    for (uint32_t i = 0; i < builder->facet_count; i++)
        for (uint32_t k = 0; k < corner_count(facet_at(builder->def, i)); k++)
            builder->fans[start[facet_at(builder->def, i).corners[k] + 1]++] = i;
}

/* PATCH_SIZE if it is not there. */
static uint32_t index_in(const uint32_t particles[PATCH_SIZE], uint32_t particle)
{
    return (uint32_t)__builtin_ctz(match_in_patch(particles, particle) | 1u << PATCH_SIZE);
}

static void add_facet(const gel_sheet_def *def, growth *grown, facet added)
{
    uint32_t at[3];
    for (uint32_t k = 0; k < 3; k++) {
        at[k] = index_in(grown->particles, added.corners[k]);
        if (at[k] < PATCH_SIZE)
            continue;
        at[k] = grown->vertex_count++;
        grown->particles[at[k]] = added.corners[k];
        grown->sum = vec_add(grown->sum, def->rest[added.corners[k]]);
    }
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t a = at[k], b = at[(k + 1) % 3];
        grown->edge_count += a != b && !(grown->joined[a] >> b & 1);
        grown->joined[a] |= (uint16_t)(1u << b);
        grown->joined[b] |= (uint16_t)(1u << a);
    }
    grown->facet_count++;
}

/* The free facet next to the patch that adds the fewest vertices, and then lies nearest to its middle. */
static uint32_t choose_facet(const patch_builder *builder, const growth *grown)
{
    const gel_vec3 *rest = builder->def->rest;
    gel_vec3 middle = vec_scale(grown->sum, 3 / (float)grown->vertex_count);
    uint32_t best = GEL_NONE, fewest = PATCH_SIZE - grown->vertex_count;
    float nearest = FLT_MAX;
    for (const uint32_t *particle = grown->particles; particle < grown->particles + grown->vertex_count; particle++) {
        for (uint32_t i = builder->fan_start[*particle]; i < fan_end(builder, *particle); i++) {
            if (builder->patch_of[builder->fans[i]] != GEL_NONE)
                continue;
            facet next = facet_at(builder->def, builder->fans[i]);
            uint32_t added = 0;
            for (uint32_t k = 0; k < corner_count(next); k++)
                added += !match_in_patch(grown->particles, next.corners[k]);
            float distance = vec_distance_squared(
                vec_add(rest[next.corners[0]], vec_add(rest[next.corners[1]], rest[next.corners[2]])), middle);
            if (added < fewest || (added == fewest && distance < nearest)) {
                best = builder->fans[i];
                fewest = added;
                nearest = distance;
            }
        }
    }
    return best;
}

/* A free facet beside those already taken, which leaves few scraps. `cursor` runs through them once. */
static uint32_t choose_seed(const patch_builder *builder, uint32_t taken, uint32_t *cursor, uint32_t *lowest_free)
{
    for (; *cursor < taken; ++*cursor) {
        facet from = facet_at(builder->def, builder->order[*cursor]);
        for (const uint32_t *corner = from.corners; corner < from.corners + 3; corner++)
            for (uint32_t i = builder->fan_start[*corner]; i < fan_end(builder, *corner); i++)
                if (builder->patch_of[builder->fans[i]] == GEL_NONE)
                    return builder->fans[i];
    }
    while (builder->patch_of[*lowest_free] != GEL_NONE)
        ++*lowest_free;
    return *lowest_free;
}

size_t gel_sheet_size(const gel_sheet_def *def, void *scratch)
{
    patch_builder builder;
    lay_out(def, scratch, &builder);
    list_fans(&builder);
    memset(builder.patch_of, 0xFF, builder.facet_count * sizeof *builder.patch_of);
    uint32_t count = 0;
    for (uint32_t taken = 0, cursor = 0, lowest_free = 0; taken < builder.facet_count; count++) {
        growth grown = {0};
        memset(grown.particles, 0xFF, sizeof grown.particles);
        for (uint32_t next = choose_seed(&builder, taken, &cursor, &lowest_free); next != GEL_NONE;) {
            add_facet(def, &grown, facet_at(def, next));
            builder.patch_of[next] = count;
            builder.order[taken++] = next;
            bool has_room = grown.facet_count < PATCH_SIZE && grown.edge_count + 3 <= MAX_PATCH_EDGES;
            next = has_room ? choose_facet(&builder, &grown) : GEL_NONE;
        }
    }
    *builder.patch_count = count;
    return size_with(size_with(sizeof(gel_sheet), count, sizeof(patch)), def->particle_count, sizeof(gel_vec3));
}

static void list_vertices(const patch_builder *builder, patch *built, uint32_t index, const uint32_t *facets)
{
    memset(built->particles, 0xFF, sizeof built->particles);
    for (uint32_t pass = 0; pass < 2; pass++) {
        built->owned_count = built->vertex_count;
        for (uint32_t i = 0; i < 3 * built->facet_count; i++) {
            uint32_t particle = facet_at(builder->def, facets[i / 3]).corners[i % 3];
            if (pass == 0 ? builder->owners[particle] != GEL_NONE : match_in_patch(built->particles, particle) != 0)
                continue;
            builder->owners[particle] = index;
            built->particles[built->vertex_count++] = particle;
        }
    }
    for (uint32_t k = built->vertex_count; k < PATCH_SIZE; k++)
        built->particles[k] = built->particles[0];
}

/* The edge from corner k of a facet belongs to the first facet that has it. */
static void add_edge(const patch_builder *builder, patch *built, uint32_t index, uint32_t k)
{
    facet own = facet_at(builder->def, index);
    uint32_t a = own.corners[k], b = own.corners[(k + 1) % 3], faces = 1;
    patch_edge edge = {{(uint8_t)index_in(built->particles, a), (uint8_t)index_in(built->particles, b)},
                       .wings = {corner_count(own) == 2 ? a : own.corners[(k + 2) % 3], a}};
    uint32_t hub = fan_end(builder, a) == builder->fan_start[a + 1] ? a : b;
    for (uint32_t i = builder->fan_start[hub]; i < fan_end(builder, hub); i++) {
        facet neighbour = facet_at(builder->def, builder->fans[i]);
        const uint32_t *other = neighbour.corners;
        uint32_t end = a ^ b ^ hub;
        if (builder->fans[i] == index || (other[0] != end && other[1] != end && other[2] != end))
            continue;
        if (builder->fans[i] < index)
            return;
        edge.wings[1] = other[0] ^ other[1] ^ other[2] ^ a ^ b;
        faces += other[1] == other[2] ? 2 : 1;
    }
    if (built->edges_at[edge.ends[0]] & built->edges_at[edge.ends[1]])
        return;
    edge.wings[1] = faces == 2 ? edge.wings[1] : a;
    built->edges_at[edge.ends[0]] |= 1u << built->edge_count;
    built->edges_at[edge.ends[1]] |= 1u << built->edge_count;
    built->edges[built->edge_count++] = edge;
}

static void list_facets(const patch_builder *builder, patch *built, const uint32_t *facets)
{
    for (uint32_t i = 0; i < built->facet_count; i++) {
        facet own = facet_at(builder->def, facets[i]);
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t at = built->facets[i].corners[k] = index_in(built->particles, own.corners[k]);
            built->facets_at[at] |= (uint16_t)(1u << i);
        }
        for (uint32_t k = 0; k < (corner_count(own) == 2 ? 1u : 3u); k++)
            add_edge(builder, built, facets[i], k);
    }
    for (uint32_t i = built->facet_count; i < PATCH_SIZE; i++)
        built->facets[i] = built->facets[0];
}

static void list_neighbours(const patch_builder *builder, patch *built, uint32_t index)
{
    const gel_vec3 *rest = builder->def->rest;
    for (uint32_t k = 0; k < PATCH_SIZE; k++)
        built->neighbours[k] = index;
    uint32_t count = 1;
    for (const uint32_t *particle = built->particles; particle < built->particles + built->vertex_count; particle++) {
        built->crowded |= fan_end(builder, *particle) < builder->fan_start[*particle + 1];
        for (uint32_t i = builder->fan_start[*particle]; i < fan_end(builder, *particle); i++) {
            if (count < PATCH_SIZE && !match_in_patch(built->neighbours, builder->patch_of[builder->fans[i]]))
                built->neighbours[count++] = builder->patch_of[builder->fans[i]];
            facet near = facet_at(builder->def, builder->fans[i]);
            for (uint32_t k = 0; k < 3; k++)
                built->longest_edge = max_f(vec_distance(rest[*particle], rest[near.corners[k]]), built->longest_edge);
        }
    }
    built->crowded |= count == PATCH_SIZE;
}

static void choose_lengthwise(const gel_vec3 *rest, patch *built)
{
    float least = FLT_MAX;
    for (uint32_t i = 0; i < 3 * (built->facet_count < 4 ? built->facet_count : 4); i++) {
        const uint32_t *corners = built->facets[i / 3].corners;
        gel_vec3 start = rest[built->particles[corners[i % 3]]], end = rest[built->particles[corners[(i + 1) % 3]]];
        gel_vec3 along = vec_unit(vec_sub(end, start));
        gel_vec3 normal = triangle_normal(start, end, rest[built->particles[corners[(i + 2) % 3]]]);
        gel_vec3 across = vec_unit(vec_cross(normal, along));
        gel_box box = box_empty();
        for (const uint32_t *particle = built->particles; particle < built->particles + built->vertex_count; particle++)
            box = box_with(box, vec(vec_dot(rest[*particle], along), vec_dot(rest[*particle], across), 0));
        if (box_extent(box).x * box_extent(box).y < least) {
            least = box_extent(box).x * box_extent(box).y;
            built->lengthwise[0] = (uint8_t)corners[i % 3];
            built->lengthwise[1] = (uint8_t)corners[(i + 1) % 3];
        }
    }
}

static void measure(gel_sheet *sheet, const gel_vec3 *rest)
{
    double total = 0, count = 0;
    for (const patch *each = sheet->patches; each < sheet->patches + sheet->patch_count; each++) {
        for (const patch_edge *edge = each->edges; edge < each->edges + each->edge_count; edge++)
            total += vec_distance(rest[each->particles[edge->ends[0]]], rest[each->particles[edge->ends[1]]]);
        count += each->edge_count;
    }
    sheet->spacing = count > 0 ? (float)(total / count) : 0;
}

gel_sheet *gel_sheet_build(const gel_sheet_def *def, void *scratch, void *memory)
{
    patch_builder builder;
    lay_out(def, scratch, &builder);
    gel_sheet *sheet = memset(memory, 0, sizeof *sheet + *builder.patch_count * sizeof(patch));
    sheet->particle_count = def->particle_count;
    sheet->patch_count = *builder.patch_count;
    memcpy(sheet->patches + sheet->patch_count, def->rest, def->particle_count * sizeof *def->rest);
    memset(builder.owners, 0xFF, def->particle_count * sizeof *builder.owners);
    for (uint32_t i = 0; i < builder.facet_count; i++)
        sheet->patches[builder.patch_of[i]].facet_count++;
    const uint32_t *facets = builder.order;
    for (uint32_t i = 0; i < sheet->patch_count; facets += sheet->patches[i++].facet_count) {
        list_vertices(&builder, &sheet->patches[i], i, facets);
        list_facets(&builder, &sheet->patches[i], facets);
        list_neighbours(&builder, &sheet->patches[i], i);
        choose_lengthwise(def->rest, &sheet->patches[i]);
    }
    measure(sheet, def->rest);
    return sheet;
}
