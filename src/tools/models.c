/* Writes the bundled models into a folder: `make models`. y is up, and each stands on y = 0. */
#include "tools/quads.h"

#include <math.h>
#include <stdlib.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* A point at a radius (x) and a height (y), turned about the y axis. */
static point revolve(point profile, double angle)
{
    return (point){profile.x * cos(angle), profile.y, -profile.x * sin(angle)};
}

/* A quadratic B-spline from the first control point (t = 0) to the last (t = 1). */
static point spline(const point *controls, int count, double t)
{
    int piece = t < 1 ? (int)(t * (count - 2)) : count - 3;
    const point *near = &controls[piece];
    point from = piece == 0 ? near[0] : mix(near[0], near[1], 0.5);
    point to = piece == count - 3 ? near[2] : mix(near[1], near[2], 0.5);
    double s = t * (count - 2) - piece;
    return mix(mix(from, near[1], s), mix(near[1], to, s), s);
}

/* The t at a fraction of the way along a spline. Bends count as `bend_length` a radian, to get more points. */
static double along(const point *controls, int count, double fraction, double bend_length)
{
    enum {
        STEPS = 2000
    };
    double lengths[STEPS + 1] = {0}, heading = 0;
    for (int i = 1; i <= STEPS; i++) {
        point a = spline(controls, count, (i - 1.0) / (double)STEPS),
              b = spline(controls, count, (double)i / (double)STEPS);
        double next = atan2(b.y - a.y, b.x - a.x), bend = i > 1 ? fabs(remainder(next - heading, 2 * M_PI)) : 0;
        lengths[i] = lengths[i - 1] + hypot(b.x - a.x, b.y - a.y) + bend_length * bend;
        heading = next;
    }
    int i = 0;
    while (i < STEPS - 1 && lengths[i + 1] < fraction * lengths[STEPS])
        i++;
    return (i + (fraction * lengths[STEPS] - lengths[i]) / (lengths[i + 1] - lengths[i])) / (double)STEPS;
}

/* Three tiers of twelve domed flutes. The surface swings between the profile of a groove and that of a crest. */
static ring mould_ring(double fraction)
{
    static const point crest[] = {{0.465, 0, 0},     {0.506, 0, 0},     {0.497, 0.07, 0},  {0.482, 0.19, 0},
                                  {0.452, 0.272, 0}, {0.385, 0.268, 0}, {0.378, 0.32, 0},  {0.366, 0.405, 0},
                                  {0.338, 0.474, 0}, {0.275, 0.468, 0}, {0.269, 0.515, 0}, {0.258, 0.585, 0},
                                  {0.225, 0.648, 0}, {0.165, 0.645, 0}, {0.125, 0.606, 0}};
    static const point groove[] = {{0.405, 0, 0},     {0.436, 0, 0},     {0.43, 0.06, 0},   {0.418, 0.155, 0},
                                   {0.398, 0.215, 0}, {0.335, 0.235, 0}, {0.324, 0.295, 0}, {0.314, 0.372, 0},
                                   {0.298, 0.425, 0}, {0.24, 0.443, 0},  {0.23, 0.495, 0},  {0.221, 0.555, 0},
                                   {0.2, 0.605, 0},   {0.16, 0.614, 0},  {0.125, 0.602, 0}};
    enum {
        FLUTES = 12,
        ACROSS = MAX_AROUND / FLUTES
    };
    const double arc = 1.1; /* half the angle of a flute's round section */
    double t = along(crest, COUNT(crest), fraction, 0.018);
    point high = spline(crest, COUNT(crest), t), low = spline(groove, COUNT(groove), t);
    ring made = {.count = MAX_AROUND};
    for (int i = 0; i < made.count; i++) {
        int flute = i / ACROSS;
        double phase = arc * (2.0 * (i % ACROSS) / (double)ACROSS - 1),
               swell = (cos(phase) - cos(arc)) / (1 - cos(arc));
        made.points[i] =
            revolve(mix(low, high, swell), 2 * M_PI / (double)FLUTES * (flute + sin(phase) / sin(arc) / 2));
    }
    return made;
}

static void revolve_solid(quads *model, ring (*ring_at)(double fraction), int bands, cap base, cap top)
{
    fputs("s 1\n", model->elements);
    ring below = ring_at(0);
    quads_cap(model, &below, base);
    for (int i = 1; i <= bands; i++) {
        ring above = ring_at((double)i / bands);
        quads_band(model, &below, &above);
        below = above;
    }
    quads_cap(model, &below, top);
}

static void mould(quads *model)
{
    revolve_solid(model, mould_ring, 35, (cap){.halvings = 1, .plain_rings = 1, .step = 0.085, .rounding = 0.7},
                  (cap){.faces_up = true, .centre_height = 0.578, .halvings = 2, .step = 0.125, .rounding = 0.4});
}

/* Up the outside, over the lip and down the inside. */
static ring bowl_ring(double fraction)
{
    static const point profile[] = {{0.85, 0, 0},   {1.25, 0, 0},   {1.85, 0.55, 0}, {2.0, 1.3, 0},  {2.0, 1.5, 0},
                                    {1.82, 1.5, 0}, {1.82, 1.3, 0}, {1.68, 0.65, 0}, {1.2, 0.22, 0}, {0.85, 0.19, 0}};
    point at = spline(profile, COUNT(profile), along(profile, COUNT(profile), fraction, 0.2));
    ring made = {.count = 48};
    for (int i = 0; i < made.count; i++)
        made.points[i] = revolve(at, 2 * M_PI * i / made.count);
    return made;
}

static void bowl(quads *model)
{
    revolve_solid(model, bowl_ring, 24, (cap){.halvings = 1, .step = 0.17},
                  (cap){.faces_up = true, .centre_height = 0.16, .halvings = 1, .step = 0.17});
}

static void add_smooth(quads *model, surface_fn *surface, int sides, int columns, int rows)
{
    fputs("s 1\n", model->elements);
    for (int side = 0; side < sides; side++)
        quads_surface(model, surface, side, columns, rows);
}

/* On the cube from -1 to 1, with a and b in the same range; the four upright sides come first. */
static point on_cube(double a, double b, int side)
{
    const point sides[] = {{a, b, 1}, {1, b, -a}, {-a, b, -1}, {-1, b, a}, {a, 1, -b}, {a, -1, b}};
    return sides[side];
}

static point cube_side(double u, double v, int side)
{
    point p = on_cube(2 * u - 1, 2 * v - 1, side);
    return (point){p.x / 2, (p.y + 1) / 2, p.z / 2};
}

/* Smooth across its edges, which then catch the light as a jelly's do. */
static void cube(quads *model)
{
    add_smooth(model, cube_side, 6, 12, 12);
}

#define PRISM_LENGTH 0.5 /* m */

/* Anticlockwise from the front, starting at the left of the base. */
static point prism_corner(int index, double z)
{
    const point corners[] = {{-0.5, 0, z}, {0.5, 0, z}, {0, sqrt(0.75), z}};
    return corners[index % 3];
}

static point prism_side(double u, double v, int side)
{
    double z = PRISM_LENGTH * (v - 0.5);
    return mix(prism_corner(side, z), prism_corner(side + 1, z), u);
}

/* Each end is three kites that meet at its centre. Turning the front one about y gives the back. */
static point prism_end(double u, double v, int kite)
{
    double z = PRISM_LENGTH / 2, turn = kite < 3 ? 1 : -1;
    point corner = prism_corner(kite, z), centre = {0, sqrt(0.75) / 3, z};
    point after = mix(corner, prism_corner(kite + 1, z), 0.5), before = mix(corner, prism_corner(kite + 2, z), 0.5);
    point p = mix(mix(corner, after, u), mix(before, centre, u), v);
    return (point){turn * p.x, p.y, turn * p.z};
}

/* A smoothing group for each face keeps the edges sharp, and a face that bends smooth. */
static void prism(quads *model)
{
    for (int face = 0; face < 5; face++) {
        fprintf(model->elements, "s %d\n", face + 1);
        if (face < 3)
            quads_surface(model, prism_side, face, 16, 8);
        for (int kite = 0; face >= 3 && kite < 3; kite++)
            quads_surface(model, prism_end, 3 * (face - 3) + kite, 8, 8);
    }
}

/* Equal angles, rather than equal steps on the cube, give even quads. */
static point sphere_side(double u, double v, int side)
{
    point p = on_cube(tan((u - 0.5) * M_PI / 2), tan((v - 0.5) * M_PI / 2), side);
    double scale = 0.5 / sqrt(p.x * p.x + p.y * p.y + p.z * p.z);
    return (point){p.x * scale, p.y * scale + 0.5, p.z * scale};
}

static void sphere(quads *model)
{
    add_smooth(model, sphere_side, 6, 16, 16);
}

static point torus_surface(double u, double v, int side)
{
    (void)side;
    return revolve((point){0.35 - 0.15 * cos(2 * M_PI * v), 0.15 - 0.15 * sin(2 * M_PI * v), 0}, 2 * M_PI * u);
}

static void torus(quads *model)
{
    add_smooth(model, torus_surface, 1, 60, 24);
}

static point sheet_surface(double u, double v, int side)
{
    (void)side;
    return (point){u - 0.5, 0, 0.5 - v};
}

static void sheet(quads *model)
{
    add_smooth(model, sheet_surface, 1, 40, 40);
}

/* Two panels sewn together, whose sides draw in a little as a stuffed one's do. */
static point pillow_panel(double u, double v, int side)
{
    double a = 2 * u - 1, b = 2 * v - 1, sign = side ? -1 : 1;
    double height = 0.08 * pow((1 - a * a) * (1 - b * b), 0.55);
    return (point){sign * a * (0.47 + 0.03 * b * b), 0.08 + sign * height, -b * (0.47 + 0.03 * a * a)};
}

static void pillow(quads *model)
{
    add_smooth(model, pillow_panel, 2, 28, 28);
}

static point flag_surface(double u, double v, int side)
{
    (void)side;
    return (point){1.5 * (u - 0.5), v, 0};
}

static void flag(quads *model)
{
    enum {
        COLUMNS = 48,
        ROWS = 32
    };
    add_smooth(model, flag_surface, 1, COLUMNS, ROWS);
    fputs("g pole\nl", model->elements);
    for (int row = 0; row <= ROWS; row++)
        fprintf(model->elements, " %d", quads_vertex(model, flag_surface(0, (double)row / (double)ROWS, 0)));
    fputc('\n', model->elements);
}

/* In cubes of 0.25 m, two to a tread. */
enum {
    STAIRS_LONG = 12,
    STAIRS_HIGH = 6,
    STAIRS_WIDE = 8
};

static bool is_in_stairs(point cell)
{
    return cell.x >= 0 && cell.y >= 0 && cell.z >= 0 && cell.z < (double)STAIRS_WIDE &&
           cell.x + 2 * cell.y < (double)STAIRS_LONG;
}

static void add_stairs_side(quads *model, point cell, int side)
{
    point out = on_cube(0, 0, side), corners[4];
    if (!is_in_stairs(cell) || is_in_stairs((point){cell.x + out.x, cell.y + out.y, cell.z + out.z}))
        return;
    for (int k = 0; k < 4; k++) {
        point p = cube_side(k == 1 || k == 2, k >= 2, side);
        corners[k] = (point){(cell.x + p.x + (1 - STAIRS_LONG) / 2.0) / 4, (cell.y + p.y) / 4,
                             (cell.z + p.z + (1 - STAIRS_WIDE) / 2.0) / 4};
    }
    quads_add(model, corners, NULL);
}

static void stairs(quads *model)
{
    fputs("s off\n", model->elements);
    for (int x = 0; x < STAIRS_LONG; x++)
        for (int y = 0; y < STAIRS_HIGH; y++)
            for (int z = 0; z < STAIRS_WIDE; z++)
                for (int side = 0; side < 6; side++)
                    add_stairs_side(model, (point){x, y, z}, side);
}

static void particle(quads *model)
{
    fprintf(model->elements, "p %d\n", quads_vertex(model, (point){0, 0, 0}));
}

static void rope(quads *model)
{
    enum {
        SEGMENTS = 40
    };
    fputc('l', model->elements);
    for (int i = 0; i <= SEGMENTS; i++)
        fprintf(model->elements, " %d", quads_vertex(model, (point){(double)i / (double)SEGMENTS - 0.5, 0, 0}));
    fputc('\n', model->elements);
}

static void add_segment(quads *model, point from, point to)
{
    int first = quads_vertex(model, from);
    fprintf(model->elements, "l %d %d\n", first, quads_vertex(model, to));
}

enum {
    BOB_BANDS = 6,
    BOB_AROUND = 10
};

#define BOB_RADIUS 0.05
#define RELEASE_ANGLE (M_PI / 4)

/* A point this far from the pivot along the rod, and this far to each side of it. The bob's centre is 1 m along. */
static point on_pendulum(double along_rod, double across, double z)
{
    double s = sin(RELEASE_ANGLE), c = cos(RELEASE_ANGLE);
    return (point){along_rod * s + across * c, (1 - along_rod) * c + across * s + BOB_RADIUS, z};
}

/* Ring 0 is the pole that the rod holds. Each ring is turned half a step from the last. */
static point on_bob(int ring_index, int step)
{
    double polar = M_PI * ring_index / (double)BOB_BANDS,
           turn = 2 * M_PI * (step + ring_index / 2.0) / (double)BOB_AROUND;
    return on_pendulum(1 - BOB_RADIUS * cos(polar), BOB_RADIUS * sin(polar) * cos(turn),
                       BOB_RADIUS * sin(polar) * sin(turn));
}

/* The bob is a cage of triangles, which is rigid. With no faces, the model is classic and hangs by default. */
static void pendulum(quads *model)
{
    add_segment(model, on_pendulum(0, 0, 0), on_bob(0, 0));
    for (int ring_index = 1; ring_index < BOB_BANDS; ring_index++) {
        for (int step = 0; step < BOB_AROUND; step++) {
            point here = on_bob(ring_index, step);
            add_segment(model, here, on_bob(ring_index, step + 1));
            add_segment(model, here, on_bob(ring_index - 1, step));
            if (ring_index > 1)
                add_segment(model, here, on_bob(ring_index - 1, step + 1));
            if (ring_index == BOB_BANDS - 1)
                add_segment(model, here, on_bob(BOB_BANDS, 0));
        }
    }
}

typedef struct model_def {
    const char *name, *about;
    void (*make)(quads *model);
} model_def;

static const model_def model_defs[] = {
    {"mould", "A fluted jelly mould in three tiers", mould},
    {"sphere", "A sphere, 1 m across", sphere},
    {"cube", "A cube, 1 m a side", cube},
    {"prism", "An equilateral prism, 1 m a side, that lies along z", prism},
    {"torus", "A ring, 1 m across", torus},
    {"sheet", "A level sheet, 1 m a side", sheet},
    {"pillow", "A thin, closed pillow", pillow},
    {"flag", "An upright sheet; the group `pole` is its side at least x", flag},
    {"particle", "One particle", particle},
    {"rope", "A level rope of 40 segments, 1 m long", rope},
    {"pendulum", "A bob on a rod, 1 m from the pivot to its centre, drawn aside by 45 degrees", pendulum},
    {"bowl", "A thick-walled bowl, 4 m across, for an obstacle", bowl},
    {"stairs", "Six steps of 0.25 m that go down along x, for an obstacle", stairs},
};

static bool write_model(const model_def *wanted, quads *model)
{
    char *elements = NULL;
    size_t size = 0;
    model->elements = open_memstream(&elements, &size);
    if (!model->elements)
        return false;
    fprintf(model->file, "# %s. Made by `make models`.\n", wanted->about);
    wanted->make(model);
    bool written = fclose(model->elements) == 0 && fwrite(elements, 1, size, model->file) == size;
    free(elements);
    return written;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: models FOLDER\n", stderr);
        return 2;
    }
    for (int i = 0; i < COUNT(model_defs); i++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%s.obj", argv[1], model_defs[i].name);
        quads model = {.file = fopen(path, "w")};
        bool written = model.file && write_model(&model_defs[i], &model);
        if (!model.file || fclose(model.file) != 0 || !written) {
            perror(path);
            return 1;
        }
    }
    return 0;
}
