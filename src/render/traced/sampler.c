#include "render/traced/sampler.h"

#include <stdatomic.h>

#include "base/hash.h"
#include "base/schedule.h"
#include "render/scene/color.h"

#define ROWS_PER_TASK 4
#define TAU 6.2831853f

/* Steps of the R2 and golden low-discrepancy sequences, as fractions of 2³². */
#define R2_FIRST 0xC13FA9A9U
#define R2_SECOND 0x91E10DA5U
#define GOLDEN 0x9E3779B9U

/* With one sample, a pixel's error is guessed as this fraction of its contrast with its neighbours. */
#define CONTRAST_ERROR 0.4f

/* A pixel's own few samples can all miss a fine detail, so it heeds this fraction of its neighbours' error. */
#define NEIGHBOUR_ERROR 0.6f

#define MIN_LENS_SAMPLES 8
#define LENS_SAMPLE_GAIN 3 /* over the effort's greatest number */

typedef struct pixel {
    quad sum;
    quad roots;    /* the sum of the square roots, which are near to what is displayed */
    float squares; /* of those */
    float error;
    uint16_t count;
    bool met_optic;
} pixel;

typedef struct job {
    const lit_stage *lit;
    const sampling *sampling;
    pixel *pixels;
    uint8_t *bytes;
    int width, height;
    bool lens;
    uint32_t goal; /* samples, for the pixels that this round takes */
    float tolerance;
    float done, share; /* of the work: before this round, and in it */
    atomic_uint finished_tasks;
    atomic_bool abandoned;
    _Atomic uint64_t samples, entered, lost;
} job;

static float fraction_of(uint32_t fixed_point)
{
    return (float)(fixed_point >> 8) / (1 << 24);
}

/* Where a sample lies in its pixel. The first five are the centre and a rotated grid round it, which together are
 * stratified along both axes. The next twenty fill in a rank-1 lattice, and each twenty-five after shift it. */
static gel_vec3 place_in_pixel(uint32_t index)
{
    static const uint32_t order[5] = {0, 2, 3, 1, 4};
    uint32_t rank = order[index / 5 % 5] + 5 * (index % 5), round = index / 25;
    float x = (float)(rank % 25) / 25 + 0.5f, y = (float)(rank * 7 % 25) / 25 + 0.5f;
    x += fraction_of(round * R2_FIRST);
    y += fraction_of(round * R2_SECOND);
    return vec(x - floorf(x), y - floorf(y), 0);
}

/* Samples depend on the pixel and their number, and not on the frame, so a scene at rest does not flicker. */
static ray_sample take_sample(const job *job, int x, int y, uint32_t index)
{
    const projection *projection = &job->lit->stage->description->projection;
    uint64_t scramble = geli_hash_number(geli_hash_number(1, (uint64_t)x), (uint64_t)y);
    uint32_t low = (uint32_t)scramble, high = (uint32_t)(scramble >> 32);
    gel_vec3 place = place_in_pixel(index);
    gel_vec3 origin = projection->eye;
    gel_vec3 direction = pixel_ray(projection, (float)x + place.x, (float)y + place.y);
    if (job->lens) { /* by the R2 sequence */
        float radius = projection->lens_radius * sqrtf(fraction_of((low << 12) + index * R2_FIRST));
        float angle = TAU * fraction_of((high << 12) + index * R2_SECOND);
        gel_vec3 focus = vec_scale(direction, projection->focus_distance / vec_dot(direction, projection->forward));
        gel_vec3 offset =
            vec_add_scaled(vec_scale(projection->right, radius * cosf(angle)), projection->up, radius * sinf(angle));
        origin = vec_add(origin, offset);
        direction = vec_unit(vec_sub(focus, offset));
    }
    return camera_ray_trace(job->lit, origin, direction, fraction_of((low << 20) + index * GOLDEN));
}

static void sample_pixel(const job *job, int x, int y, trace_counts *counts)
{
    pixel *pixel = &job->pixels[(size_t)y * (size_t)job->width + (size_t)x];
    for (; pixel->count < job->goal; pixel->count++) {
        ray_sample sample = take_sample(job, x, y, job->sampling->first_sample + pixel->count);
        quad color = quad_min(quad_max(quad_load(&sample.color), (quad){0}), (quad){1, 1, 1, 1});
        quad root = {sqrtf(color[0]), sqrtf(color[1]), sqrtf(color[2]), color[3]};
        pixel->sum += color;
        pixel->roots += root;
        pixel->squares += quad_sum4(root * root);
        pixel->met_optic |= sample.met_optic;
        counts->samples++;
        counts->entered += sample.entered;
        counts->lost += sample.lost;
    }
}

/* The pixel itself and those round it, with the picture's edge repeated. */
static void find_neighbours(const job *job, int x, int y, const pixel *neighbours[9])
{
    const int columns[3] = {x - (x > 0), x, x + (x + 1 < job->width)},
              rows[3] = {y - (y > 0), y, y + (y + 1 < job->height)};
    for (int i = 0; i < 9; i++)
        neighbours[i] = &job->pixels[(size_t)rows[i / 3] * (size_t)job->width + (size_t)columns[i % 3]];
}

/* The floor's lines and shadows are filtered already, so contrast between two pixels of it is no error. */
static float estimate_error(const job *job, int x, int y)
{
    const pixel *neighbours[9];
    find_neighbours(job, x, y, neighbours);
    const pixel *own = neighbours[4];
    float count = own->count, worst = 0;
    if (own->count > 1)
        return sqrtf(max_f(own->squares - quad_sum4(own->roots * own->roots) / count, 0) / (3 * count * (count - 1)));
    for (int i = 0; i < 4; i++) {
        const pixel *before = neighbours[i], *after = neighbours[8 - i];
        quad bend = before->roots / (float)before->count + after->roots / (float)after->count - 2 * own->roots;
        if (own->met_optic || before->met_optic || after->met_optic)
            worst = max_f(worst, quad_sum4(bend * bend));
    }
    return CONTRAST_ERROR * sqrtf(worst / 3);
}

static bool needs_more(const job *job, int x, int y)
{
    const pixel *neighbours[9];
    find_neighbours(job, x, y, neighbours);
    bool needs = neighbours[4]->error >= job->tolerance;
    for (int i = 0; i < 9; i++)
        needs |= NEIGHBOUR_ERROR * neighbours[i]->error >= job->tolerance;
    return needs;
}

static int end_row(const job *job, uint32_t task)
{
    return (int)chunk_end((uint32_t)job->height, ROWS_PER_TASK, task);
}

static void sample_rows(void *user, uint32_t task)
{
    job *job = user;
    trace_counts counts = {0};
    for (int y = (int)task * ROWS_PER_TASK; y < end_row(job, task) && !job->abandoned; y++)
        for (int x = 0; x < job->width; x++)
            if (job->tolerance == 0 || needs_more(job, x, y))
                sample_pixel(job, x, y, &counts);
    job->samples += counts.samples;
    job->entered += counts.entered;
    job->lost += counts.lost;
    float finished = (float)++job->finished_tasks / (float)chunk_count((uint32_t)job->height, ROWS_PER_TASK);
    if (!progress_report(&job->sampling->progress, job->done + job->share * finished))
        job->abandoned = true;
}

static void estimate_rows(void *user, uint32_t task)
{
    const job *job = user;
    for (int y = (int)task * ROWS_PER_TASK; y < end_row(job, task); y++)
        for (int x = 0; x < job->width; x++)
            job->pixels[(size_t)y * (size_t)job->width + (size_t)x].error = estimate_error(job, x, y);
}

static void develop_rows(void *user, uint32_t task)
{
    const job *job = user;
    size_t width = (size_t)job->width;
    for (size_t i = (size_t)task * ROWS_PER_TASK * width; i < (size_t)end_row(job, task) * width; i++) {
        quad mean = job->pixels[i].sum / (float)job->pixels[i].count;
        color_to_bytes(quad_xyz(mean), mean[3], &job->bytes[4 * i]);
    }
}

static uint32_t next_goal(uint32_t goal, uint32_t most)
{
    goal = goal < 5 ? 5 : goal < 15 ? 15 : goal < 25 ? 25 : 2 * goal;
    return goal < most ? goal : most;
}

bool sampler_run(const lit_stage *lit, const sampling *sampling, geli_arena *arena, uint8_t *pixels,
                 trace_counts *counts)
{
    const projection *projection = &lit->stage->description->projection;
    const trace_effort *effort = lit->stage->effort;
    job job = {lit,
               sampling,
               .width = projection->width,
               .height = projection->height,
               .lens = sampling->lens && projection->lens_radius > 0,
               .goal = effort->min_samples};
    job.bytes = pixels;
    job.pixels = geli_arena_zeroed(arena, (size_t)job.width * (size_t)job.height, sizeof *job.pixels);
    uint32_t most = effort->max_samples * (job.lens ? LENS_SAMPLE_GAIN : 1), rounds = 1;
    if (job.lens && job.goal < MIN_LENS_SAMPLES)
        job.goal = most / 4 < MIN_LENS_SAMPLES ? most / 4 + 1 : MIN_LENS_SAMPLES;
    for (uint32_t goal = job.goal; goal < most; goal = next_goal(goal, most))
        rounds++;
    job.share = 1 / (float)rounds;
    uint32_t tasks = chunk_count((uint32_t)job.height, ROWS_PER_TASK);
    for (uint32_t round = 0; job.pixels && round < rounds && !job.abandoned; round++) {
        if (round) {
            run_tasks(sampling->context, estimate_rows, &job, tasks);
            job.goal = next_goal(job.goal, most);
            job.tolerance = effort->tolerance;
        }
        job.done = (float)round * job.share;
        job.finished_tasks = 0;
        run_tasks(sampling->context, sample_rows, &job, tasks);
    }
    if (!job.pixels || job.abandoned)
        return false;
    run_tasks(sampling->context, develop_rows, &job, tasks);
    *counts = (trace_counts){job.samples, job.entered, job.lost};
    return true;
}
