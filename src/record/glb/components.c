#include "record/glb/components.h"

#include <stdlib.h>
#include <string.h>

#include "base/vector.h"

#define MAX_SAMPLE 1536 /* vertices */
#define ROUNDS 5

/* Where the components are more than this share of the frames, as for fluttering cloth, further rounds save few. */
#define MAX_SHARE 0.8f

/* It need not converge: where two eigenvalues are close, any mix of their vectors does nearly as well. */
#define POWER_ITERATIONS 12

/* Of the greatest. It keeps the components from ignoring what fits well so far. */
#define MIN_WEIGHT 0.1f

typedef struct search {
    dense sample, residual, shape;
    size_t frames;
    double *gram, *vector, *product;
    float *frame_weights, *vertex_weights;
    float *frame_peaks, *vertex_peaks;
    float *negated;
} search;

/* Takes from each run of vertices the one that moves most. */
static bool take_sample(dense sample, dense motion)
{
    float *peaks = calloc(motion.vectors, sizeof *peaks);
    if (!peaks)
        return false;
    dense_peaks(motion, NULL, peaks);
    for (size_t s = 0; s < sample.vectors; s++) {
        size_t chosen = s * motion.vectors / sample.vectors;
        for (size_t v = chosen; v < (s + 1) * motion.vectors / sample.vectors; v++)
            chosen = peaks[v] > peaks[chosen] ? v : chosen;
        for (size_t f = 0; f < motion.rows; f++)
            dense_row(&sample, f)[s] = dense_row(&motion, f)[chosen];
    }
    free(peaks);
    return true;
}

/* Leaves the Gram matrix of the weighted frames, and the whole sample as the residual. */
static void start_round(search *self)
{
    for (size_t f = 0; f < self->frames; f++)
        for (size_t v = 0; v < self->sample.vectors; v++)
            dense_row(&self->residual, f)[v] =
                vec_scale(dense_row(&self->sample, f)[v], self->frame_weights[f] * self->vertex_weights[v]);
    dense_dots(self->residual, self->residual, self->gram);
    memcpy(self->residual.values, self->sample.values, self->frames * dense_stride(&self->sample) * sizeof(float));
}

/* Sets `product` to the Gram matrix times `vector`, and returns `vector` times that. */
static double multiply(search *self)
{
    size_t n = self->frames;
    double value = 0;
    memset(self->product, 0, n * sizeof *self->product);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            self->product[j] += self->gram[i * n + j] * self->vector[i];
    for (size_t i = 0; i < n; i++)
        value += self->vector[i] * self->product[i];
    return value;
}

/* Finds the leading eigenvector by power iteration, and projects it out of the Gram matrix. False if none is left. */
static bool take_eigenvector(search *self)
{
    size_t n = self->frames, strongest = 0;
    double *gram = self->gram, *vector = self->vector, *product = self->product, value = 0;
    for (size_t i = 0; i < n; i++)
        strongest = gram[i * n + i] > gram[strongest * n + strongest] ? i : strongest;
    memcpy(product, gram + strongest * n, n * sizeof *product);
    for (int iteration = 0; iteration < POWER_ITERATIONS; iteration++) {
        double squared = 0;
        for (size_t i = 0; i < n; i++)
            squared += product[i] * product[i];
        if (!isnormal(squared))
            return false;
        for (size_t i = 0; i < n; i++)
            vector[i] = product[i] / sqrt(squared);
        value = multiply(self);
    }
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            gram[i * n + j] += (value * vector[i] - product[i]) * vector[j] - vector[i] * product[j];
    return value > 0;
}

/* Adds the eigenvector as a component, and takes that out of the residual. */
static void add_component(search *self, components *found)
{
    float *analysis = found->analysis + found->count * self->frames;
    float *synthesis = found->synthesis + found->count * self->frames, low = 0, high = 0;
    for (size_t f = 0; f < self->frames; f++) {
        synthesis[f] = (float)self->vector[f] / self->frame_weights[f];
        low = min_f(low, synthesis[f]);
        high = max_f(high, synthesis[f]);
    }
    for (size_t f = 0; f < self->frames; f++) {
        analysis[f] = (float)self->vector[f] * self->frame_weights[f] * (high - low);
        synthesis[f] /= high - low;
        self->negated[f] = -synthesis[f];
    }
    found->count++;
    memset(self->shape.values, 0, dense_stride(&self->shape) * sizeof(float));
    dense_add_product(self->shape, analysis, self->residual);
    dense_add_product(self->residual, self->negated, self->shape);
}

/* Stops at the first frame that does not, which while there are few components is soon. */
static bool fits(const search *self, float tolerance)
{
    for (size_t f = 0; f < self->frames; f++)
        if (dense_peaks(dense_slice(&self->residual, f, 1), NULL, NULL) > tolerance * tolerance)
            return false;
    return true;
}

/* Multiplies each weight by the square root of its error. */
static void reweight(float *weights, const float *squared_errors, size_t count)
{
    float peak = FLT_MIN;
    for (size_t i = 0; i < count; i++) {
        weights[i] *= sqrtf(sqrtf(squared_errors[i]));
        peak = max_f(peak, weights[i]);
    }
    for (size_t i = 0; i < count; i++)
        weights[i] = max_f(weights[i] / peak, MIN_WEIGHT);
}

/* Each round after the first tries for fewer components than the best so far. */
static void run_rounds(search *self, components *best, components *trial, float tolerance)
{
    for (size_t i = 0; i < self->frames; i++)
        self->frame_weights[i] = 1;
    for (size_t i = 0; i < self->sample.vectors; i++)
        self->vertex_weights[i] = 1;
    size_t max_count = self->frames;
    for (int round = 0; round < ROUNDS && max_count > 0; round++) {
        start_round(self);
        bool done = false;
        for (trial->count = 0; !done && trial->count < max_count && take_eigenvector(self);
             done = fits(self, tolerance))
            add_component(self, trial);
        if (done || round == 0) {
            components worse = *best;
            *best = *trial;
            *trial = worse;
            max_count = done && (float)best->count < MAX_SHARE * (float)self->frames ? best->count - 1 : 0;
        }
        dense_peaks(self->residual, self->frame_peaks, self->vertex_peaks);
        reweight(self->frame_weights, self->frame_peaks, self->frames);
        reweight(self->vertex_weights, self->vertex_peaks, self->sample.vectors);
    }
}

static bool reserve(components *self, size_t frames)
{
    *self = (components){0, calloc(frames * frames, sizeof(float)), calloc(frames * frames, sizeof(float))};
    return self->analysis && self->synthesis;
}

bool components_find(components *found, dense motion, float tolerance)
{
    size_t frames = motion.rows, vertices = motion.vectors < MAX_SAMPLE ? motion.vectors : MAX_SAMPLE;
    dense rows = {.vectors = vertices};
    double *doubles = calloc(frames * (frames + 2), sizeof *doubles);
    float *floats = calloc(3 * frames + 2 * vertices, sizeof *floats);
    components trial = {0};
    bool ready = reserve(found, frames) && reserve(&trial, frames) && doubles && floats &&
                 dense_grow(&rows, 2 * frames + 1) && take_sample(dense_slice(&rows, 0, frames), motion);
    if (ready) {
        search self = {.sample = dense_slice(&rows, 0, frames),
                       .residual = dense_slice(&rows, frames, frames),
                       .shape = dense_slice(&rows, 2 * frames, 1),
                       .frames = frames,
                       .vector = doubles,
                       .product = doubles + frames,
                       .gram = doubles + 2 * frames,
                       .frame_weights = floats,
                       .frame_peaks = floats + frames,
                       .negated = floats + 2 * frames,
                       .vertex_weights = floats + 3 * frames,
                       .vertex_peaks = floats + 3 * frames + vertices};
        run_rounds(&self, found, &trial, tolerance);
    }
    components_free(&trial);
    free(rows.values);
    free(doubles);
    free(floats);
    return ready;
}

void components_free(components *found)
{
    free(found->analysis);
    free(found->synthesis);
}
