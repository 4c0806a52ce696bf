/* Whole frames of scenes that collide. Name parts to run only those: pile, growth, layers, cloth. Run it from the top
 * folder. It keeps to the public calls of the first release, so that it can be built against any. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <gelatin/world.h>

enum {
    SECONDS = 4, /* timed: the fall, the crash and the settling */
    TURN_FRAMES = 15,
    PATIENCE = 30, /* seconds to wait for sleep */
};

typedef struct timing {
    double mean, crash, worst; /* ms a frame: over the run, in its slowest turn, and in its slowest frame */
    double detect, solve;      /* ms a frame of the mean */
} timing;

static gel_error failure;

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void must(gel_status status)
{
    if (status == GEL_OK)
        return;
    fprintf(stderr, "%s\n", failure.message);
    exit(1);
}

static gel_world *make_world(gel_pool *pool)
{
    gel_context context = gel_default_context();
    context.schedule = pool ? gel_pool_schedule : NULL;
    context.scheduler = pool;
    gel_world_def def = gel_default_world_def();
    def.sleep = false;
    def.profile = true;
    gel_world *world = NULL;
    must(gel_world_create(&context, &def, &world, &failure));
    return world;
}

/* Layers of 1 m moulds over a bowl that they will about half fill. */
static gel_world *make_pile(gel_pool *pool, uint32_t count)
{
    const gel_mesh *mould = NULL;
    const gel_mesh *bowl = NULL;
    must(gel_mesh_load(NULL, "models/mould.obj", &mould, &failure));
    must(gel_mesh_load(NULL, "models/bowl.obj", &bowl, &failure));
    gel_world *world = make_world(pool);
    gel_obstacle_def obstacle = gel_default_obstacle_def(GEL_OBSTACLE_MESH);
    obstacle.mesh = bowl;
    obstacle.size = 1.9f * cbrtf((float)count);
    must(gel_world_add_obstacle(world, &obstacle, &failure));

    uint32_t row = (uint32_t)(0.6f * obstacle.size);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t layer = i / (row * row);
        float corner = -0.55f * (float)(row - 1) + (layer % 2 ? 0.2f : -0.1f);
        gel_body_def def = gel_default_body_def();
        def.keep_clear = false;
        def.base = (gel_vec3){corner + 1.1f * (float)(i % row), 0.3f * obstacle.size + 0.9f * (float)layer,
                              corner + 1.1f * (float)(i / row % row)};
        must(gel_world_add_body(world, mould, &def, NULL, &failure));
    }
    gel_mesh_release(mould);
    gel_mesh_release(bowl);
    return world;
}

static void add_loose_cloth(gel_world *world, const gel_mesh *mesh, gel_body_def def)
{
    def.material = GEL_MATERIAL_CLOTH;
    def.keep_clear = false;
    gel_body body = 0;
    must(gel_world_add_body(world, mesh, &def, &body, &failure));
    gel_pins_def none = gel_default_pins_def(GEL_PINS_NONE);
    must(gel_body_set_pins(world, body, &none, &failure));
}

/* Bundled sheets, 10 cm apart, over a ball 60 cm across. */
static gel_world *make_layers(uint32_t count)
{
    const gel_mesh *sheet = NULL;
    must(gel_mesh_load(NULL, "models/sheet.obj", &sheet, &failure));
    gel_world *world = make_world(NULL);
    gel_obstacle_def ball = gel_default_obstacle_def(GEL_OBSTACLE_SPHERE);
    ball.position.y = ball.radius = 0.3f;
    must(gel_world_add_obstacle(world, &ball, &failure));
    for (uint32_t i = 0; i < count; i++) {
        gel_body_def def = gel_default_body_def();
        def.base.y = 0.7f + 0.1f * (float)i;
        add_loose_cloth(world, sheet, def);
    }
    gel_mesh_release(sheet);
    return world;
}

/* A square metre, stood nearly on its edge, so that it falls in folds on itself. */
static gel_world *make_cloth(uint32_t row)
{
    uint32_t faces = (row - 1) * (row - 1);
    gel_vec3 *vertices = calloc(row * row, sizeof *vertices);
    uint32_t *numbers = calloc(faces, 5 * sizeof *numbers);
    if (!vertices || !numbers)
        exit(1);
    for (uint32_t i = 0, face = 0; i < row * row; i++) {
        uint32_t line = i / row;
        float x = (float)(i % row) / (float)(row - 1);
        float y = (float)line / (float)(row - 1);
        vertices[i] = (gel_vec3){x, y, 0.1f * y + 0.02f * sinf(9 * y + 3 * x)};
        if (i % row == row - 1 || line == row - 1)
            continue;
        memcpy(numbers + 4 * face, (uint32_t[]){i, i + 1, i + row + 1, i + row}, 4 * sizeof *numbers);
        numbers[4 * faces + face++] = 4;
    }
    const gel_mesh *mesh = NULL;
    must(gel_mesh_create(NULL, &(gel_polygons){vertices, row * row, numbers, numbers + 4 * faces, faces}, &mesh,
                         &failure));
    free(vertices);
    free(numbers);

    gel_world *world = make_world(NULL);
    add_loose_cloth(world, mesh, gel_default_body_def());
    gel_mesh_release(mesh);
    return world;
}

/* The worlds take turns, so that a change in the machine's speed touches all alike. */
static void time_frames(gel_world *const *worlds, timing *taken, int count)
{
    const double to_mean = 1000.0 / (SECONDS * GEL_FRAME_RATE);
    for (int turn = 0; turn < count * SECONDS * GEL_FRAME_RATE / TURN_FRAMES; turn++) {
        timing *own = &taken[turn % count];
        double start = seconds_now();
        for (int frame = 0; frame < TURN_FRAMES; frame++) {
            double before = seconds_now();
            must(gel_world_step(worlds[turn % count], &failure));
            own->worst = fmax(own->worst, (seconds_now() - before) * 1000);
            const double *stages = gel_world_look(worlds[turn % count])->stage_seconds;
            own->detect += stages[GEL_STAGE_DETECT] * to_mean;
            own->solve += stages[GEL_STAGE_CONTACTS] * to_mean;
        }
        double seconds = seconds_now() - start;
        own->mean += seconds * to_mean;
        own->crash = fmax(own->crash, seconds * 1000 / (double)TURN_FRAMES);
    }
}

static timing time_one(gel_world *world)
{
    timing taken = {0};
    time_frames(&world, &taken, 1);
    return taken;
}

static void report(const char *name, gel_world *world, timing taken)
{
    printf("%-36s %7.2f ms a frame (slowest turn %.2f, worst frame %.2f; detect %.2f, contacts %.2f; %u touch)\n", name,
           taken.mean, taken.crash, taken.worst, taken.detect, taken.solve, gel_world_measure(world)->contacts);
}

static void bench_pile(gel_pool *pool)
{
    gel_world *world = make_pile(pool, 20);
    timing awake = time_one(world);
    report("20 moulds in a bowl, two threads", world, awake);
    gel_world_def def = gel_default_world_def();
    must(gel_world_set_def(world, &def, &failure));
    int frames = 0;
    for (; frames < PATIENCE * GEL_FRAME_RATE && gel_world_measure(world)->awake; frames++)
        must(gel_world_step(world, &failure));
    if (gel_world_measure(world)->awake) {
        printf("the pile is still awake after %d s\n", PATIENCE + SECONDS);
    } else {
        double asleep = time_one(world).mean;
        printf("%-36s %7.4f ms a frame, %.3f%% of awake (after %.1f s)\n", "the same, asleep", asleep,
               100 * asleep / awake.mean, (double)SECONDS + (double)frames / GEL_FRAME_RATE);
    }
    gel_world_destroy(world);
}

static void run(const char *name, gel_world *world)
{
    report(name, world, time_one(world));
    gel_world_destroy(world);
}

static void bench_growth(gel_pool *pool)
{
    gel_world *worlds[2] = {make_pile(pool, 10), make_pile(pool, 100)};
    timing taken[2] = {{0}};
    time_frames(worlds, taken, 2);
    report("10 moulds in a bowl, two threads", worlds[0], taken[0]);
    report("100 moulds in a bowl, two threads", worlds[1], taken[1]);
    timing settled[2] = {{0}};
    time_frames(worlds, settled, 2);
    printf("%-36s %7.1f times. Settled but awake: %.2f and %.2f ms, %.1f times\n", "from 10 to 100",
           taken[1].mean / taken[0].mean, settled[0].mean, settled[1].mean, settled[1].mean / settled[0].mean);
    gel_world_destroy(worlds[0]);
    gel_world_destroy(worlds[1]);
}

static bool is_wanted(int argc, char **argv, const char *part)
{
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], part) == 0)
            return true;
    return argc == 1;
}

int main(int argc, char **argv)
{
    gel_pool *pool = NULL;
    must(gel_pool_create(NULL, 2, &pool, &failure));
    if (is_wanted(argc, argv, "pile"))
        bench_pile(pool);
    if (is_wanted(argc, argv, "growth"))
        bench_growth(pool);
    if (is_wanted(argc, argv, "layers")) {
        run("One sheet on a ball, one thread", make_layers(1));
        run("Three layered on it, one thread", make_layers(3));
    }
    if (is_wanted(argc, argv, "cloth")) {
        run("64x64 cloth in folds, one thread", make_cloth(64));
        run("128x128 cloth in folds, one thread", make_cloth(128));
    }
    gel_pool_destroy(pool);
    return 0;
}
