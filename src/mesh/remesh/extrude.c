/* gel_mesh_extrude: a net round a drawing's distance field, given depth and round edges. It works in pixels. */
#include "base/error.h"
#include "base/matrix.h"
#include "base/versioned.h"
#include "mesh/process/build.h"
#include "mesh/remesh/outline.h"
#include "mesh/remesh/surface_net.h"

/* The least number of quads across a stroke of the mean width, and along the longest side. Colours lie on the vertices,
 * so edges between them need more. */
#define QUADS_PER_STROKE 6.0f
#define QUADS_PER_SIDE 64.0f
#define QUADS_PER_PAINTED_SIDE 160.0f

#define MAX_QUADS 100000.0f
#define MAX_SAMPLES 2e7f
#define REFINEMENT 0.9f /* of the spacing, from one try to the next */

/* The radius of the edges is at most these fractions of the depth, and of the mean stroke. */
#define ROUNDING_PER_DEPTH 0.4f
#define ROUNDING_PER_STROKE 0.36f

enum {
    MAX_TRIES = 8
};

typedef struct extrusion {
    geli_outline outline;
    float half_depth, radius;
} extrusion;

/* From the body, given the distance from the shapes within the plane. */
static float distance_at(const extrusion *body, float in_plane, float z)
{
    float across = in_plane + body->radius, deep = fabsf(z) - body->half_depth + body->radius;
    return min_f(max_f(across, deep), 0) + vec_length(vec(max_f(across, 0), max_f(deep, 0), 0)) - body->radius;
}

static float offset_to_surface(const void *field, gel_vec3 point, gel_vec3 normal, bool is_thin)
{
    const extrusion *body = field;
    float distance = distance_at(body, geli_outline_distance(&body->outline, point.x, point.y), point.z);
    /* A point that has passed through a hairline must come back. */
    gel_vec3 ahead = vec_add(point, normal);
    bool is_past =
        is_thin && distance_at(body, geli_outline_distance(&body->outline, ahead.x, ahead.y), ahead.z) < distance;
    return is_past ? fabsf(distance) : -distance;
}

/* Whether the distance rises on both sides of a pixel, along a row or a column. */
static bool is_on_a_ridge(const geli_outline *outline, float x, float y, float distance)
{
    bool found = false;
    for (int along_row = 0; along_row < 2; along_row++) {
        float rises[5];
        for (int i = 0; i < 5; i++)
            rises[i] =
                geli_outline_distance(outline, x + (float)((i - 2) * along_row), y + (float)((i - 2) * !along_row)) -
                distance;
        found |= rises[1] >= 0 && rises[3] >= 0 && rises[0] > 0.5f && rises[4] > 0.5f;
    }
    return found;
}

/* A stroke that is narrower than the spacing would come out as a row of beads. */
static void mark_hairlines(const extrusion *body, const geli_grid *grid)
{
    const geli_outline *outline = &body->outline;
    for (uint32_t row = 0; row < outline->height; row++) {
        for (uint32_t column = 0; column < outline->width; column++) {
            float x = (float)column + 0.5f, y = (float)row + 0.5f, distance = geli_outline_distance(outline, x, y);
            if (distance >= 0 || distance < -0.75f * grid->spacing || !is_on_a_ridge(outline, x, y, distance))
                continue;
            geli_mark_thin(grid, vec(x, y, 0));
            for (uint32_t layer = 0; layer < grid->size[2]; layer++) {
                float z = geli_grid_point(grid, (uint32_t[]){0, 0, layer}).z;
                if (distance_at(body, distance, z) < 0)
                    geli_mark_thin(grid, vec(x, y, z));
            }
        }
    }
}

static geli_net make_net(geli_job *job, const extrusion *body, float spacing)
{
    const geli_outline *outline = &body->outline;
    gel_box box = {vec(0, 0, -body->half_depth), vec((float)outline->width, (float)outline->height, body->half_depth)};
    geli_grid grid = geli_make_grid(job, box, spacing);
    for (uint32_t y = GELI_GRID_MARGIN; y + GELI_GRID_MARGIN < grid.size[1]; y++) {
        for (uint32_t x = GELI_GRID_MARGIN; x + GELI_GRID_MARGIN < grid.size[0]; x++) {
            gel_vec3 point = geli_grid_point(&grid, (uint32_t[]){x, y, 0});
            float distance = geli_outline_distance(outline, point.x, point.y);
            for (uint32_t z = GELI_GRID_MARGIN; distance < 0 && z + GELI_GRID_MARGIN < grid.size[2]; z++) {
                float depth = geli_grid_point(&grid, (uint32_t[]){x, y, z}).z;
                if (fabsf(depth) < 0.75f * spacing || distance_at(body, distance, depth) < 0)
                    grid.samples[geli_grid_index(&grid, (uint32_t[]){x, y, z})] = SAMPLE_INSIDE;
            }
        }
    }
    mark_hairlines(body, &grid);
    return geli_make_net(job, &grid, SIZE_MAX);
}

/* A net of quads has twice as many edges, and its Euler characteristic is twice that of its shapes. */
static int64_t topology_error(const geli_net *net, const geli_outline *outline)
{
    int64_t error = ((int64_t)net->points.count - net->quads.count / 4) / 2 - outline->euler;
    return error < 0 ? -error : error;
}

/* Refines the net until it has the drawing's shapes and holes, or else takes the nearest. */
static geli_net choose_net(geli_job *job, const extrusion *body)
{
    const geli_outline *outline = &body->outline;
    float width = (float)outline->width, height = (float)outline->height, depth = 2 * body->half_depth;
    float for_samples = cube_root(clamp(width * height * depth / MAX_SAMPLES, 1, 1e6f));
    float finest = max_f(sqrtf((2 * outline->area + outline->perimeter * depth) / MAX_QUADS), for_samples);
    bool painted = outline->drawing->colored && outline->has_color_edges;
    float spacing = max_f(finest, min_f(2 * outline->area / outline->perimeter / QUADS_PER_STROKE,
                                        max_f(width, height) / (painted ? QUADS_PER_PAINTED_SIDE : QUADS_PER_SIDE)));
    geli_net best = make_net(job, body, spacing);
    for (uint32_t tries = 1; tries < MAX_TRIES && topology_error(&best, outline) > 0; tries++) {
        spacing *= REFINEMENT;
        if (spacing < finest)
            break;
        geli_net net = make_net(job, body, spacing);
        bool better = topology_error(&net, outline) < topology_error(&best, outline);
        geli_free_net(job, better ? &best : &net);
        best = better ? net : best;
    }
    return best;
}

static void extrude(geli_job *job, const void *request)
{
    const gel_drawing *drawing = request;
    job->mesh->name = geli_owned_printable(job, drawing->name ? drawing->name : "drawing");
    extrusion body = {.outline = geli_trace_outline(job, drawing)};
    const geli_outline *outline = &body.outline;
    body.half_depth = drawing->depth * (float)outline->height / 2;
    body.radius =
        min_f(ROUNDING_PER_DEPTH * 2 * body.half_depth, ROUNDING_PER_STROKE * 2 * outline->area / outline->perimeter);
    geli_net net = choose_net(job, &body);
    if (net.points.count == 0)
        geli_job_fail(job, GEL_ERROR_FORMAT, geli_whole_file(job), "the drawing's lines are too fine to give a body");
    geli_relax_net(job, &net, offset_to_surface, &body);

    geli_raw_mesh raw = geli_raw_net(job, &net);
    raw.corner_uv = geli_scratch(job, net.quads.count, sizeof(uint32_t));
    memcpy(raw.corner_uv, net.quads.items, net.quads.count * sizeof(uint32_t));
    for (const gel_vec3 *p = net.points.items; p < net.points.items + net.points.count; p++) {
        double size = drawing->pixel_size;
        GELI_PUSH(job, raw.points) = (geli_point){{(p->x - outline->width / 2.0) * size, p->y * size, p->z * size}};
        GELI_PUSH(job, raw.uvs) =
            (geli_uv){saturate(p->x / (float)outline->width), saturate(p->y / (float)outline->height)};
        if (drawing->colored)
            GELI_PUSH(job, raw.colors) = geli_outline_color(outline, p->x, p->y, net.spacing);
    }
    geli_build_mesh(job, &raw);
}

gel_status gel_mesh_extrude(const gel_context *context, const gel_drawing *given, const gel_mesh **mesh,
                            gel_error *error)
{
    gel_drawing drawing = gel_default_drawing();
    if (given)
        geli_copy_def(&drawing, given);
    if (!drawing.pixels || !drawing.width || !drawing.height ||
        !(drawing.pixel_size > 1e-30 && drawing.pixel_size < 1e30))
        return geli_fail(error, GEL_ERROR_ARGUMENT, "a drawing needs pixels, and a size for them");
    if (!(drawing.depth >= 0.01f && drawing.depth <= 10))
        return geli_fail(error, GEL_ERROR_ARGUMENT, "a drawing's depth must be from 0.01 to 10");
    if (((uint64_t)drawing.width + 32) * ((uint64_t)drawing.height + 32) > GEL_MAX_DRAWING_PIXELS)
        return geli_fail(error, GEL_ERROR_LIMIT, "a drawing may have %u million pixels",
                         GEL_MAX_DRAWING_PIXELS / 1000000);
    return geli_run_job(context, extrude, &drawing, mesh, error);
}
