/* Builds a plate: fits each stencil's finite differences to the rest shape, and bounds its frequency. */
#include "physics/shell/plate.h"

#include "base/schedule.h"
#include "base/sizes.h"
#include "base/vector.h"

enum {
    TERMS = CURVATURES + SLOPES,
    ALLOWANCE_BINS = 1024 /* by a float's exponent and two more bits */
};

/* Added to the fit's diagonal, so that a term which the neighbours cannot tell from the others comes out as zero. */
#define RIDGE 1e-4
#define SLOPE_RIDGE 1e-9

/* In radians across a stencil. Less rest curvature than this is rounding. */
#define FLAT_TURN 1e-4f

/* A neighbour counts as at least this fraction of the mean distance away, or one on top of the centre would rule. */
#define MIN_DISTANCE 0.2f

/* How far the normal can turn for a unit change in a slope, with room for cloth that has shrunk. */
#define NORMAL_GAIN 1.5f

/* One stencil: weights that turn its neighbours' offsets into curvatures, and then slopes. */
typedef struct stencil_fit {
    gel_vec3 offsets[GEL_STENCIL_POINTS];
    float radius; /* the mean distance to the neighbours */
    float weights[TERMS][GEL_STENCIL_POINTS];
    float rest[CURVATURES];
} stencil_fit;

size_t gel_plate_size(uint32_t particle_count)
{
    return size_with(sizeof(gel_plate), chunk_count(particle_count, BLOCK), sizeof(stencil_block));
}

/* The sum of the normals of every two neighbours, all turned to one side. Zero for a line. */
static gel_vec3 mean_normal(const stencil_fit *fit)
{
    gel_vec3 directions[GEL_STENCIL_POINTS], largest = vec_all(0), sum = vec_all(0);
    for (uint32_t j = 0; j < GEL_STENCIL_POINTS; j++)
        directions[j] = vec_unit(fit->offsets[j]);
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t j = 0; j < GEL_STENCIL_POINTS; j++) {
            for (uint32_t k = 0; k < j; k++) {
                gel_vec3 normal = vec_cross(directions[j], directions[k]);
                if (pass == 1)
                    sum = vec_add_scaled(sum, normal, vec_dot(normal, largest));
                else if (vec_dot(normal, normal) > vec_dot(largest, largest))
                    largest = normal;
            }
        }
    }
    return vec_dot(largest, largest) > 1e-6f ? vec_unit(sum) : vec_all(0);
}

static void choose_axes(const stencil_fit *fit, gel_vec3 axes[SLOPES])
{
    gel_vec3 normal = mean_normal(fit), longest = vec_all(0);
    for (uint32_t j = 0; j < GEL_STENCIL_POINTS; j++) {
        gel_vec3 flat = vec_add_scaled(fit->offsets[j], normal, -vec_dot(fit->offsets[j], normal));
        longest = vec_dot(flat, flat) > vec_dot(longest, longest) ? flat : longest;
    }
    axes[0] = vec_unit(longest);
    axes[1] = vec_cross(normal, axes[0]);
}

/* Gauss-Jordan, on a positive definite matrix with its right-hand sides after it. */
static void eliminate(double rows[TERMS][TERMS + GEL_STENCIL_POINTS])
{
    for (uint32_t i = 0; i < TERMS; i++) {
        double scale = 1 / rows[i][i];
        for (uint32_t k = i; k < TERMS + GEL_STENCIL_POINTS; k++)
            rows[i][k] *= scale;
        for (uint32_t other = 0; other < TERMS; other++) {
            double factor = other == i ? 0 : rows[other][i];
            for (uint32_t k = i; k < TERMS + GEL_STENCIL_POINTS; k++)
                rows[other][k] -= factor * rows[i][k];
        }
    }
}

/* The mixed term is scaled so that the three squares sum to that of the curvature tensor. Near neighbours count far
 * more, which on a square grid gives nearly the usual differences. */
static void fit_weights(stencil_fit *fit, const gel_vec3 axes[SLOPES])
{
    double rows[TERMS][TERMS + GEL_STENCIL_POINTS] = {{0}};
    for (uint32_t j = 0; j < GEL_STENCIL_POINTS; j++) {
        double u = vec_dot(fit->offsets[j], axes[0]) / fit->radius, v = vec_dot(fit->offsets[j], axes[1]) / fit->radius;
        const double terms[TERMS] = {u * u / 2, v * v / 2, u * v * 0.7071067811865476, u, v};
        double squared = max_f(vec_length(fit->offsets[j]) / fit->radius, MIN_DISTANCE);
        squared *= squared;
        for (uint32_t a = 0; a < TERMS; a++) {
            rows[a][TERMS + j] = terms[a] / (squared * squared);
            for (uint32_t b = 0; b < TERMS; b++)
                rows[a][b] += rows[a][TERMS + j] * terms[b];
        }
    }
    for (uint32_t a = 0; a < TERMS; a++)
        rows[a][a] += a < CURVATURES ? RIDGE : SLOPE_RIDGE;
    eliminate(rows);
    for (uint32_t a = 0; a < TERMS; a++)
        for (uint32_t j = 0; j < GEL_STENCIL_POINTS; j++)
            fit->weights[a][j] = (float)(rows[a][TERMS + j] / fit->radius / (a < CURVATURES ? fit->radius : 1));
}

static gel_vec3 measure_term(const stencil_fit *fit, uint32_t term)
{
    gel_vec3 sum = vec_all(0);
    for (uint32_t j = 0; j < GEL_STENCIL_POINTS; j++)
        sum = vec_add_scaled(sum, fit->offsets[j], fit->weights[term][j]);
    return sum;
}

/* Mixes the slopes into the curvatures until these lie along the normal at rest, so that the rest shape has no force at
 * all. Without two slopes there is no normal, and it rests straight. */
static void find_rest_curvatures(stencil_fit *fit)
{
    gel_vec3 along = measure_term(fit, CURVATURES), across = measure_term(fit, CURVATURES + 1);
    gel_vec3 normal = vec_cross(along, across);
    float squared = vec_dot(normal, normal);
    for (uint32_t a = 0; a < CURVATURES && squared > 0.01f; a++) {
        gel_vec3 curvature = measure_term(fit, a);
        float of_along = vec_dot(vec_cross(curvature, across), normal) / squared;
        float of_across = vec_dot(vec_cross(along, curvature), normal) / squared;
        for (uint32_t j = 0; j < GEL_STENCIL_POINTS; j++)
            fit->weights[a][j] -= of_along * fit->weights[CURVATURES][j] + of_across * fit->weights[CURVATURES + 1][j];
        float rest = vec_dot(curvature, normal) / (squared * sqrtf(2 / (squared + 1)));
        fit->rest[a] = fabsf(rest) * fit->radius > FLAT_TURN ? rest : 0;
    }
}

static stencil_fit fit_stencil(const gel_plate_def *def, uint32_t centre)
{
    stencil_fit fit = {0};
    float count = 0;
    for (uint32_t j = 0; j < GEL_STENCIL_POINTS; j++) {
        fit.offsets[j] = vec_sub(def->rest[def->stencils[centre].around[j]], def->rest[centre]);
        fit.radius += vec_length(fit.offsets[j]);
        count += !vec_is_zero(fit.offsets[j]);
    }
    if (count < 2 || !(fit.radius > 1e-6f))
        return fit;
    fit.radius /= count;
    gel_vec3 axes[SLOPES];
    choose_axes(&fit, axes);
    fit_weights(&fit, axes);
    find_rest_curvatures(&fit);
    return fit;
}

/* Adds the stencil's part of each particle's row sum of the stiffness matrix, which bounds the frequencies there. */
static void add_row_sums(const gel_plate_def *def, uint32_t centre, const stencil_fit *fit, float *sums)
{
    gel_vec3 curvatures[GEL_STENCIL_POINTS + 1] = {{0}}, slopes[GEL_STENCIL_POINTS + 1] = {{0}};
    float turn = NORMAL_GAIN * vec_length(vec(fit->rest[0], fit->rest[1], fit->rest[2]));
    for (uint32_t j = 0; j < GEL_STENCIL_POINTS; j++) {
        curvatures[j] = vec(fit->weights[0][j], fit->weights[1][j], fit->weights[2][j]);
        slopes[j] = vec(turn * fit->weights[CURVATURES][j], turn * fit->weights[CURVATURES + 1][j], 0);
        curvatures[GEL_STENCIL_POINTS] = vec_sub(curvatures[GEL_STENCIL_POINTS], curvatures[j]);
        slopes[GEL_STENCIL_POINTS] = vec_sub(slopes[GEL_STENCIL_POINTS], slopes[j]);
    }
    for (uint32_t i = 0; i <= GEL_STENCIL_POINTS; i++) {
        float sum = 0;
        for (uint32_t j = 0; j <= GEL_STENCIL_POINTS; j++)
            sum += fabsf(vec_dot(curvatures[i], curvatures[j])) + fabsf(vec_dot(slopes[i], slopes[j]));
        sums[i < GEL_STENCIL_POINTS ? def->stencils[centre].around[i] : centre] += def->areas[centre] * sum;
    }
}

static void store_stencil(gel_plate *plate, const gel_plate_def *def, uint32_t centre, const stencil_fit *fit)
{
    stencil_block *block = &plate->blocks[centre / BLOCK];
    uint32_t k = centre % BLOCK;
    block->centre[k] = centre * (uint32_t)sizeof(gel_vec4);
    block->area[k] = def->areas[centre];
    block->finer_allowance[k] = def->finer ? def->finer->blocks[centre / BLOCK].allowance[k] : 0;
    for (uint32_t j = 0; j < GEL_STENCIL_POINTS; j++) {
        block->around[j][k] = def->stencils[centre].around[j] * (uint32_t)sizeof(gel_vec4);
        for (uint32_t a = 0; a < TERMS; a++)
            block->weights[a][j][k] = fit->weights[a][j];
    }
    for (uint32_t a = 0; a < CURVATURES; a++) {
        block->rest[a][k] = fit->rest[a];
        plate->curved |= fit->rest[a] != 0;
    }
}

static void find_allowances(gel_plate *plate, const gel_plate_def *def, const float *sums)
{
    float bins[ALLOWANCE_BINS] = {0}, total = 0;
    for (uint32_t i = 0; i < def->particle_count; i++) {
        float mobility = max_f(sums[i] / def->masses[i], 1);
        for (const uint32_t *j = def->stencils[i].around; j < def->stencils[i].around + GEL_STENCIL_POINTS; j++)
            mobility = max_f(sums[*j] / def->masses[*j], mobility);
        float allowance = plate->blocks[i / BLOCK].allowance[i % BLOCK] = 1 / mobility;
        uint32_t bits = 0;
        memcpy(&bits, &allowance, sizeof bits);
        bins[bits >> 21] += def->areas[i];
        total += def->areas[i];
    }
    uint32_t bin = 4;
    for (float below = bins[bin]; bin < ALLOWANCE_BINS / 2 && below <= total / 10;)
        below += bins[++bin];
    bin <<= 21;
    memcpy(&plate->allowance, &bin, sizeof bin);
}

gel_plate *gel_plate_build(const gel_plate_def *def, void *memory, float *scratch)
{
    gel_plate *plate = memset(memory, 0, gel_plate_size(def->particle_count));
    plate->particle_count = def->particle_count;
    memset(scratch, 0, def->particle_count * sizeof *scratch);
    for (uint32_t i = 0; i < def->particle_count; i++) {
        stencil_fit fit = fit_stencil(def, i);
        add_row_sums(def, i, &fit, scratch);
        store_stencil(plate, def, i, &fit);
    }
    find_allowances(plate, def, scratch);
    return plate;
}

/* A stencil's stiffness is its area times the wanted one, within its allowances. So the allowances are divided. */
void gel_plate_stiffen(gel_plate *copy, const gel_plate *plate, const float *factors)
{
    for (uint32_t i = 0; i < plate->particle_count; i++) {
        const stencil_block *from = &plate->blocks[i / BLOCK];
        stencil_block *to = &copy->blocks[i / BLOCK];
        uint32_t k = i % BLOCK;
        to->area[k] = from->area[k] * factors[i];
        to->allowance[k] = from->allowance[k] / factors[i];
        to->finer_allowance[k] = from->finer_allowance[k] / factors[i];
    }
}
