#include "render/optics/birefringence.h"

#include "base/vector.h"
#include "render/optics/spectrum.h"
#include "render/scene/shapes.h"

/* In ρ g L², for a body of density ρ and size L. Real gelatin of a metre would show over a hundred fringes. */
#define FRINGE_VALUE 0.16f
#define GRAVITY 9.81f

polarimeter polarimeter_make(void)
{
    /* Three narrow bands, as from a fluorescent lamp, whose fringes keep their colour to higher orders than daylight's.
     */
    static const float wavelengths[4 * POLARIMETER_QUADS] = {445, 460, 528, 540, 552, 605, 618, 632};
    spectral_band bands[4 * POLARIMETER_QUADS];
    for (uint32_t i = 0; i < 4 * POLARIMETER_QUADS; i++)
        bands[i].wavelength = wavelengths[i];
    spectrum_weigh(bands, 4 * POLARIMETER_QUADS);
    polarimeter made = {0};
    for (uint32_t i = 0; i < 4 * POLARIMETER_QUADS; i++) {
        made.frequencies[i / 4][i % 4] = REFERENCE_WAVELENGTH / bands[i].wavelength;
        for (uint32_t channel = 0; channel < 3; channel++)
            made.colors[channel][i / 4][i % 4] = vec_axis(bands[i].color, channel);
    }
    return made;
}

jones_vectors jones_start(void)
{
    jones_vectors light = {0};
    for (int i = 0; i < POLARIMETER_QUADS; i++)
        light.parts[i][0] += 1;
    return light;
}

/* The cosine and sine of π times `fringes`, by doubling twice from a Padé tangent. They keep unit length exactly. */
static void half_phase(quad fringes, quad *cosine, quad *sine)
{
    fringes -= 2 * __builtin_convertvector(__builtin_convertvector(fringes / 2 + 0.5f, quad_mask), quad);
    quad quarter = fringes * ((float)M_PI / 4), square = quarter * quarter;
    quad along = 15 - 6 * square, across = quarter * (15 - square);
    quad x = along * along - across * across, y = 2 * along * across, scale = 1 / (x * x + y * y);
    *cosine = (x * x - y * y) * scale;
    *sine = 2 * x * y * scale;
}

void jones_retard(jones_vectors *light, const polarimeter *polarimeter, float normal, float shear)
{
    float fringes = sqrtf(normal * normal + shear * shear);
    if (!(fringes > 0 && fringes < 1e6f))
        return;
    for (int i = 0; i < POLARIMETER_QUADS; i++) {
        quad cosine, sine, *parts = light->parts[i];
        half_phase(polarimeter->frequencies[i] * fringes, &cosine, &sine);
        quad x = sine * (normal / fringes), y = sine * (shear / fringes);
        quad a = parts[0], b = parts[1], c = parts[2], d = parts[3];
        parts[0] = cosine * a + y * c - x * d;
        parts[1] = cosine * b + x * c + y * d;
        parts[2] = cosine * c - y * a - x * b;
        parts[3] = cosine * d + x * a - y * b;
    }
}

gel_vec3 jones_analyse(const jones_vectors *light, const polarimeter *polarimeter)
{
    float color[3];
    for (int channel = 0; channel < 3; channel++) {
        quad sum = {0};
        for (int i = 0; i < POLARIMETER_QUADS; i++) {
            const quad *parts = light->parts[i];
            sum += (parts[2] * parts[2] + parts[3] * parts[3]) * polarimeter->colors[channel][i];
        }
        color[channel] = quad_sum4(sum);
    }
    return vec(color[0], color[1], color[2]);
}

float fringe_value(const scene *scene, float sensitivity)
{
    float heaviest = 0;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const scene_body *body = &scene->bodies[i];
        const gel_mesh *mesh = body->view.mesh;
        float size = body->point_count ? (float)body->view.scale * box_longest(shape_bounds(mesh)) : 0;
        heaviest = max_f(heaviest, body->density * size * size);
    }
    return FRINGE_VALUE * GRAVITY * heaviest / sensitivity;
}
