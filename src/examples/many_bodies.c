/* Many bodies in immediate mode. They live in one growing array, and nothing is registered with the library: each frame
 * submits the bodies that there are, and picks which pairs collide. Here the two teams pass through each other, so two
 * towers grow in the same spot. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <gelatin/collision.h>
#include <gelatin/physics.h>

enum {
    CORNERS = 8,
    STRUTS = CORNERS * (CORNERS - 1) / 2,
    SUBSTEPS = 20,
    TEAMS = 2,
    TEAM_SIZE = 5
};

static const float DT = 1.0f / (60 * SUBSTEPS);
static const float WIDTH = 0.5f;
static const float HEIGHT = 0.2f;

/* No pointer leads into a body, so the array may move. */
typedef struct body {
    gel_particle particles[CORNERS];
    gel_surface *surface;
    int team;
} body;

typedef struct scene {
    body *bodies;
    uint32_t count;
    gel_vec3 corners[CORNERS];
    gel_edges *struts; /* shared by all */
} scene;

static void *resize(void *block, size_t size)
{
    block = realloc(block, size ? size : 1);
    if (!block) {
        fputs("out of memory\n", stderr);
        exit(1);
    }
    return block;
}

/* A brick with a strut between every two corners. */
static scene make_scene(void)
{
    scene made = {0};
    gel_edge struts[STRUTS];
    uint32_t count = 0;
    for (uint32_t a = 0; a < CORNERS; a++) {
        gel_vec3 p = made.corners[a] = (gel_vec3){a & 1 ? WIDTH : 0, a & 2 ? HEIGHT : 0, a & 4 ? WIDTH : 0};
        for (uint32_t b = 0; b < a; b++) {
            gel_vec3 q = made.corners[b];
            struts[count++] = (gel_edge){a, b, hypotf(hypotf(p.x - q.x, p.y - q.y), p.z - q.z), 1e-6f};
        }
    }
    void *scratch = resize(NULL, gel_scratch_size(STRUTS, CORNERS));
    made.struts = gel_edges_build(struts, STRUTS, CORNERS, resize(NULL, gel_edges_size(STRUTS, CORNERS)), scratch);
    free(scratch);
    return made;
}

static void add_body(scene *world, int team, gel_vec3 at)
{
    static const uint32_t triangles[] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                         2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    gel_surface_def def = gel_default_surface_def();
    def.rest = world->corners;
    def.particle_count = CORNERS;
    def.triangles = triangles;
    def.triangle_count = 12;
    def.solid = true;

    world->bodies = resize(world->bodies, (world->count + 1) * sizeof(body));
    body *added = &world->bodies[world->count++];
    added->team = team;
    added->surface = gel_surface_build(resize(NULL, gel_surface_size(&def)), &def);
    for (uint32_t i = 0; i < CORNERS; i++) {
        gel_vec3 p = world->corners[i];
        added->particles[i] = (gel_particle){.position = {at.x + p.x, at.y + p.y, at.z + p.z}, .inverse_mass = 1};
    }
}

/* The broad phase finds the bodies that are near each other, and we keep the pairs (meetings) that we want. */
static gel_meeting *pick_meetings(const scene *world, uint32_t *count)
{
    const float max_travel = 0.1f; /* more than a body moves in a frame */
    gel_box *boxes = resize(NULL, world->count * sizeof *boxes);
    for (uint32_t i = 0; i < world->count; i++) {
        gel_box b = gel_survey_particles(NULL, world->bodies[i].particles, CORNERS, NULL).bounds;
        boxes[i] = (gel_box){{b.low.x - max_travel, b.low.y - max_travel, b.low.z - max_travel},
                             {b.high.x + max_travel, b.high.y + max_travel, b.high.z + max_travel}};
    }
    gel_hash *hash = gel_hash_fill(resize(NULL, gel_hash_size(world->count)), boxes, world->count);
    size_t pair_count = gel_hash_pairs(hash, NULL, 0);
    uint32_t *pairs = resize(NULL, 2 * pair_count * sizeof *pairs);
    gel_hash_pairs(hash, pairs, pair_count);

    gel_meeting *meetings = resize(NULL, pair_count * sizeof *meetings);
    *count = 0;
    for (size_t i = 0; i < 2 * pair_count; i += 2)
        if (world->bodies[pairs[i]].team == world->bodies[pairs[i + 1]].team)
            meetings[(*count)++] = (gel_meeting){.a = pairs[i], .b = pairs[i + 1], .margin = 0.01f};
    free(pairs);
    free(hash);
    free(boxes);
    return meetings;
}

/* The narrow phase says how much memory each meeting needs. */
static void find_contacts(const gel_collider *colliders, gel_meeting *meetings, uint32_t count)
{
    while (!gel_find_contacts(NULL, colliders, meetings, count))
        for (gel_meeting *meeting = meetings; meeting < meetings + count; meeting++)
            if (meeting->needed > meeting->room) {
                meeting->room = 2 * meeting->needed;
                meeting->memory = resize(meeting->memory, meeting->room);
            }
}

static void step(scene *world)
{
    const gel_motion motion = {.dt = DT, .gravity = {0, -9.81f, 0}, .damping = 1};
    const gel_tuning tuning = {.dt = DT, .length = 1, .compliance = 1};
    const gel_plane ground = {.normal = {0, 1, 0}, .friction = 0.8f, .recovery = 0.001f};

    gel_collider *colliders = resize(NULL, world->count * sizeof *colliders);
    for (uint32_t i = 0; i < world->count; i++) {
        body *b = &world->bodies[i];
        colliders[i] =
            (gel_collider){.surface = b->surface, .particles = b->particles, .radius = 0.001f, .friction = 0.8f};
    }
    uint32_t count = 0;
    gel_meeting *meetings = pick_meetings(world, &count);

    /* With surfaces this small we can find contacts in every substep; gel_surface_drift would tell when we must. */
    for (int substep = 0; substep < SUBSTEPS; substep++) {
        for (uint32_t i = 0; i < world->count; i++) {
            gel_integrate_edges(NULL, world->struts, world->bodies[i].particles, &motion, &tuning);
            gel_surface_fit(world->bodies[i].surface, world->bodies[i].particles);
        }
        find_contacts(colliders, meetings, count);
        gel_solve_contacts(NULL, colliders, meetings, count, DT);
        for (uint32_t i = 0; i < world->count; i++)
            gel_collide_plane(NULL, world->bodies[i].particles, CORNERS, &ground);
    }
    for (uint32_t i = 0; i < count; i++)
        free(meetings[i].memory);
    free(meetings);
    free(colliders);
}

int main(void)
{
    scene world = make_scene();
    for (int frame = 0; frame < 60 * (TEAM_SIZE + 1); frame++) {
        int layer = frame / 60;
        if (frame % 60 == 0 && layer < TEAM_SIZE)
            for (int team = 0; team < TEAMS; team++)
                add_body(&world, team,
                         (gel_vec3){0.02f * (float)layer, 0.1f + HEIGHT * (float)layer, 0.1f * (float)team});
        step(&world);
    }

    float tops[TEAMS] = {0};
    for (body *b = world.bodies; b < world.bodies + world.count; b++) {
        tops[b->team] = fmaxf(tops[b->team], gel_survey_particles(NULL, b->particles, CORNERS, NULL).bounds.high.y);
        free(b->surface);
    }
    free(world.bodies);
    free(world.struts);

    int fallen = 0;
    for (int team = 0; team < TEAMS; team++) {
        printf("team %d: a tower of %d bricks, %.3f m high\n", team, TEAM_SIZE, tops[team]);
        fallen += fabsf(tops[team] - (float)TEAM_SIZE * HEIGHT) > HEIGHT / 4;
    }
    return fallen != 0;
}
