/* Your own step loop over your own arrays, with a constraint of your own: a chain hangs between a pin and a bead that
 * is threaded on a sloping wire. The bead slides down until the chain holds it. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <gelatin/physics.h>

enum {
    LINKS = 20,
    COUNT = LINKS + 1,
    SUBSTEPS = 40
};

static const float LINK = 0.05f;               /* m */
static const gel_vec3 WIRE = {0.8f, -0.6f, 0}; /* of unit length, through the origin */

static float dot(gel_vec3 a, gel_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* A constraint reads a particle's predicted position, and corrects its `move`. */
static void keep_on_wire(gel_particle *bead)
{
    gel_vec3 place = gel_particle_place(bead);
    float along = dot(place, WIRE);
    bead->move.x += along * WIRE.x - place.x;
    bead->move.y += along * WIRE.y - place.y;
    bead->move.z += along * WIRE.z - place.z;
}

/* The batches are a cache in our memory. NULL if memory runs out. */
static gel_edges *make_chain(void)
{
    gel_edge links[LINKS];
    for (uint32_t i = 0; i < LINKS; i++)
        links[i] = (gel_edge){.a = i, .b = i + 1, .length = LINK};
    void *memory = malloc(gel_edges_size(LINKS, COUNT));
    void *scratch = malloc(gel_scratch_size(LINKS, COUNT));
    gel_edges *chain = memory && scratch ? gel_edges_build(links, LINKS, COUNT, memory, scratch) : NULL;
    free(scratch);
    if (!chain)
        free(memory);
    return chain;
}

int main(void)
{
    gel_edges *chain = make_chain();
    if (!chain)
        return 1;

    /* The chain starts slack, from the pin down to the bead at the origin. */
    gel_particle particles[COUNT];
    for (int i = 0; i < COUNT; i++)
        particles[i] = (gel_particle){.position = {0, LINK * (float)(LINKS - i) / 2, 0.01f * (float)(i % 2)},
                                      .inverse_mass = i == 0 ? 0 : 100};
    const gel_pin pin = {0, particles[0].position};
    const gel_motion motion = {.dt = 1.0f / (60 * SUBSTEPS), .gravity = {0, -9.81f, 0}, .damping = 3};
    const gel_tuning tuning = {.dt = motion.dt, .length = 1, .compliance = 1};

    for (int substep = 0; substep < 5 * 60 * SUBSTEPS; substep++) {
        gel_integrate(NULL, particles, COUNT, &motion);
        gel_solve_edges(NULL, chain, particles, &tuning);
        keep_on_wire(&particles[LINKS]);
        gel_hold_pins(particles, &pin, 1);
    }
    free(chain);

    gel_vec3 bead = gel_particle_place(&particles[LINKS]);
    float slid = dot(bead, WIRE), off = hypotf(bead.x - slid * WIRE.x, bead.y - slid * WIRE.y);
    printf("the bead slid %.3f m along the wire, and is %.4f m off it\n", slid, off);
    return !(slid > 0.1f && slid < (float)LINKS * LINK && off < 1e-4f);
}
