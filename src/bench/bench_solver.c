/* The solver by itself: kernels, materials, threads, size and memory. Frame times are medians.
 * Usage: bench_solver [SECTION [MODEL ...]], where SECTION is kernels, frames, threads, size, dense or all. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/vector.h"
#include "tests/support/lib_scenes.h"

enum {
    MAX_SAMPLES = 121
};

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double order_statistic(double *samples, uint32_t count, uint32_t rank)
{
    qsort(samples, count, sizeof *samples, by_value);
    return samples[rank];
}

static void *allocate_aligned(size_t bytes)
{
    void *block = aligned_alloc(64, (bytes + 63) / 64 * 64);
    if (!block)
        abort();
    return block;
}

/* A hung sheet with sides and both diagonals, in plain row order. */
typedef struct cloth {
    gel_particle *particles;
    gel_edges *edges;
    uint32_t particle_count, edge_count;
} cloth;

static cloth make_cloth(uint32_t side)
{
    cloth made = {allocate_aligned((size_t)side * side * sizeof(gel_particle)), NULL, side * side, 0};
    gel_edge *edges = allocate_aligned(4 * (size_t)made.particle_count * sizeof *edges);
    float step = 1 / (float)(side - 1), diagonal = step * sqrtf(2);
    for (uint32_t i = 0; i < made.particle_count; i++) {
        uint32_t x = i % side, z = i / side;
        made.particles[i] =
            (gel_particle){.position = {(float)x * step, 0, (float)z * step}, .inverse_mass = z ? 1.0f : 0.0f};
        if (x + 1 < side)
            edges[made.edge_count++] = (gel_edge){i, i + 1, step, 0};
        if (z + 1 < side)
            edges[made.edge_count++] = (gel_edge){i, i + side, step, 0};
        if (x + 1 < side && z + 1 < side) {
            edges[made.edge_count++] = (gel_edge){i, i + side + 1, diagonal, 0};
            edges[made.edge_count++] = (gel_edge){i + 1, i + side, diagonal, 0};
        }
    }
    void *scratch = allocate_aligned(gel_scratch_size(made.edge_count, made.particle_count));
    made.edges = gel_edges_build(edges, made.edge_count, made.particle_count,
                                 allocate_aligned(gel_edges_size(made.edge_count, made.particle_count)), scratch);
    free(scratch);
    free(edges);
    return made;
}

/* The paths take turns, so that a change in the machine's speed touches all alike. Each keeps its best time: some
 * processors fall into a slow way of running the scalar path, which would flatter the others. */
static void bench_kernel(uint32_t side)
{
    cloth sheet = make_cloth(side);
    gel_motion motion = {1.0f / 1200, {0, -9.81f, 0}, 1, NULL};
    gel_tuning tuning = {motion.dt, 1, 1, false};
    uint32_t sweeps = 1 + 200000 / sheet.edge_count;
    double samples[GEL_SIMD_COUNT][MAX_SAMPLES], scalar = 0;
    for (uint32_t sample = 0; sample < MAX_SAMPLES; sample++) {
        for (gel_simd simd = GEL_SIMD_SCALAR; simd < GEL_SIMD_COUNT; simd++) {
            gel_context context = gel_default_context();
            context.simd = simd;
            gel_integrate(&context, sheet.particles, sheet.particle_count, &motion);
            double start = seconds_now();
            for (uint32_t i = 0; i < sweeps; i++)
                gel_solve_edges(&context, sheet.edges, sheet.particles, &tuning);
            samples[simd][sample] = (seconds_now() - start) * 1e9 / sweeps / sheet.edge_count;
        }
    }
    printf("%7u particles:", sheet.particle_count);
    for (gel_simd simd = GEL_SIMD_SCALAR; simd < GEL_SIMD_COUNT; simd++) {
        double time = order_statistic(samples[simd], MAX_SAMPLES, 0);
        scalar = simd == GEL_SIMD_SCALAR ? time : scalar;
        if (gel_simd_available(simd))
            printf("   %s %.2f (%.1fx)", gel_simd_name(simd), time, scalar / time);
    }
    printf("\n");
    free(sheet.particles);
    free(sheet.edges);
}

static gel_world_def never_sleeping(int32_t substeps)
{
    gel_world_def def = gel_default_world_def();
    def.sleep = false;
    def.substeps = substeps;
    return def;
}

/* ms for a step and a look. The scenes take turns, a few frames each, and are destroyed. */
static void time_frames(const scene *scenes, uint32_t count, uint32_t frames, uint32_t parts, double *times)
{
    double samples[2][MAX_SAMPLES];
    for (uint32_t first = 0; first < frames; first += 5) {
        for (uint32_t i = 0; i < count; i++) {
            for (uint32_t frame = first; frame < first + 5; frame++) {
                double start = seconds_now();
                scene_step(scenes[i], 1);
                gel_body_look(scenes[i].world, scenes[i].body, parts);
                samples[i][frame] = (seconds_now() - start) * 1e3;
            }
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        times[i] = order_statistic(samples[i], frames, frames / 2);
        gel_world_destroy(scenes[i].world);
    }
}

static void bench_materials(const gel_mesh *mesh)
{
    gel_world_def world = never_sleeping(GEL_AUTO);
    printf("%s, %u particles:\n", mesh->name, mesh->particle_count);
    for (gel_material material = GEL_MATERIAL_CLASSIC; material < GEL_MATERIAL_COUNT; material++) {
        gel_body_def def = scene_material(material);
        def.self_collision = 0;
        scene made = scene_start(NULL, &world, gel_mesh_retain(mesh), &def);
        gel_body_view view = *scene_view(made);
        double time = 0;
        time_frames(&made, 1, 120, GEL_VIEW_NORMALS, &time);
        printf("  %-8s %6.2f ms   %2u substeps, %5u skin particles, %4u cells\n", gel_material_name(material), time,
               view.substeps, view.skin_particle_count, view.cell_count);
    }
    gel_mesh_release(mesh);
}

static void bench_threads(const gel_context *two, uint32_t side, gel_material material)
{
    gel_world_def world = never_sleeping(20);
    gel_body_def def = scene_material(material);
    def.self_collision = 0;
    const scene scenes[2] = {scene_start(NULL, &world, mesh_sheet(side), &def),
                             scene_start(two, &world, mesh_sheet(side), &def)};
    double times[2];
    time_frames(scenes, 2, 60, 0, times);
    printf("%7u particles of %-8s %7.3f ms on one, %7.3f on two (%.2fx)\n", side * side, gel_material_name(material),
           times[0], times[1], times[0] / times[1]);
}

typedef struct byte_counter {
    size_t bytes, peak;
} byte_counter;

static void *counted(void *allocator, void *block, size_t size)
{
    byte_counter *count = allocator;
    max_align_t *header = block ? (max_align_t *)block - 1 : NULL;
    size_t before = 0;
    if (header)
        memcpy(&before, header, sizeof before);
    count->bytes += size - before;
    count->peak = count->bytes > count->peak ? count->bytes : count->peak;
    if (size == 0) {
        free(header);
        return NULL;
    }
    header = realloc(header, sizeof *header + size);
    if (!header)
        abort();
    memcpy(header, &size, sizeof size);
    return header + 1;
}

static void bench_size(void)
{
    byte_counter memory = {0};
    gel_context context = gel_default_context();
    context.allocate = counted;
    context.allocator = &memory;
    gel_world_def world = never_sleeping(20);
    gel_body_def def = scene_material(GEL_MATERIAL_CLASSIC);
    const scene scenes[2] = {scene_start(NULL, &world, mesh_sheet(316), &def),
                             scene_start(&context, &world, mesh_sheet(1000), &def)};
    scene_step(scenes[1], 1);
    double bytes = (double)memory.bytes / 1e6, times[2];
    time_frames(scenes, 2, 15, 0, times);
    printf("100k particles %.1f ms, 1M %.1f ms (%.1fx); the world holds %.0f bytes a particle beside the mesh\n",
           times[0], times[1], times[1] / times[0], bytes);
}

static void bench_dense(gel_context two, uint32_t quads_a_side)
{
    byte_counter memory = {0};
    two.allocate = counted;
    two.allocator = &memory;
    gel_world_def world = never_sleeping(GEL_AUTO);
    const gel_mesh *mesh = mesh_ball(quads_a_side, 0.5f);
    uint32_t triangles = mesh->triangle_count;
    double start = seconds_now(), time = 0;
    scene made = scene_start(&two, &world, mesh, NULL);
    double set_up = seconds_now() - start;
    time_frames(&made, 1, 60, GEL_VIEW_NORMALS, &time);
    printf("%8u triangles: set-up %.2f s, peak %.0f MB beside the mesh, %.2f ms a frame\n", triangles, set_up,
           (double)memory.peak / 1e6, time);
}

static bool begins(const char *wanted, const char *section, const char *title)
{
    bool chosen = strcmp(wanted, "all") == 0 || strcmp(wanted, section) == 0;
    if (chosen)
        printf("-- %s\n", title);
    return chosen;
}

int main(int argc, char **argv)
{
    static const uint32_t sides[] = {32, 128, 316};
    const char *wanted = argc > 1 ? argv[1] : "all";
    gel_pool *pool = NULL;
    MUST(gel_pool_create(NULL, 2, &pool, &error));
    gel_context two = gel_default_context();
    two.schedule = gel_pool_schedule;
    two.scheduler = pool;

    if (begins(wanted, "kernels", "ns a constraint on each path, cloth, one thread"))
        for (size_t i = 0; i < 3; i++)
            bench_kernel(sides[i]);
    if (begins(wanted, "frames", "A frame with normals, one thread, no self-collision")) {
        bench_materials(mesh_bundled("mould"));
        for (int i = 2; i < argc; i++) {
            const gel_mesh *mesh = NULL;
            MUST(gel_mesh_load(NULL, argv[i], &mesh, &error));
            bench_materials(mesh);
        }
    }
    if (begins(wanted, "threads", "A hung sheet on one thread and on two, 20 substeps"))
        for (size_t i = 0; i < 6; i++)
            bench_threads(&two, sides[i % 3], i < 3 ? GEL_MATERIAL_CLASSIC : GEL_MATERIAL_CLOTH);
    if (begins(wanted, "size", "A hung classic sheet, one thread, 20 substeps"))
        bench_size();
    if (begins(wanted, "dense", "A dense ball as jelly with normals, two threads")) {
        bench_dense(two, 91);
        bench_dense(two, 289);
    }
    gel_pool_destroy(pool);
    return 0;
}
