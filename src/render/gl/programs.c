#include "render/gl/programs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "render/gl/shader_constants.h"
#include "util/text.h"

#define FILE_LINES 10000

/* Users' own shaders (--shaders) are written against the names in these four lists, so they stay as they are. */
static const char *const shader_names[SHADER_COUNT] = {"common.glsl",  "studio.glsl", "surface.glsl",  "finishes.glsl",
                                                       "gbuffer.glsl", "floor.glsl",  "grid.glsl",     "depths.glsl",
                                                       "faces.glsl",   "quick.glsl",  "classify.glsl", "lines.glsl",
                                                       "points.glsl",  "sketch.glsl", "heights.glsl",  "shadows.glsl"};
static const char *const feature_names[] = {
    "JELLY",      "COAT",          "GRAIN",      "WEAVE",          "GHOST",          "SCENERY",
    "SECTORS",    "GLASS",         "FOIL",       "SILK",           "THREADS",        "BEHIND",
    "PAINTED",    "TEXTURED",      "CUT",        "THIN",           "GROUND",         "CLEAR",
    "FILM",       "FLAT_UNIFORMS", "UNSHADOWED", "UNCLOUDED",      "UNTINTED",       "FULL_DEPTHS",
    "NO_HORIZON", "BACKDROP_ONLY", "FRONT_ONLY", "DEFERRED_STORE", "DEFERRED_LIGHT", "DEFERRED_ONLY"};
_Static_assert(1 << (COUNT_OF(feature_names) - 1) == FEATURE_ALL_DEFERRED, "each feature needs a name");
static const char *const uniform_names[UNIFORM_COUNT] = {"tint",     "body",  "gloss",       "softness",   "uv_map",
                                                         "rest_map", "marks", "seam",        "refraction", "deferred",
                                                         "caster",   "tiles", "shadow_step", "map"};
static const char *const sampler_names[UNIT_COUNT] = {
    "picture", "floor_light", "key_shadow", "key_tint",     "sky_shadow", "depths",      "behind",       "behind_depth",
    "gbuffer", "coverage",    "drawn_over", "height_tiles", "casters",    "first_input", "second_input", "third_input"};

static bool report_whole_log(char *log, shader shader, gel_error *error)
{
    for (char *end = strchr(log, '\n'); end; end = strchr(end, '\n'))
        *end = ' ';
    return set_error(error, GEL_ERROR_FORMAT, "%s: %s", shader_names[shader], log);
}

/* A log begins "0:LINE" or "0(LINE)". Each file's lines are numbered from its index in shader_names times FILE_LINES.
 */
static bool report(char *log, shader compiled, gel_error *error)
{
    const char *zero = strchr(log, '0');
    char *end = NULL;
    unsigned long line = zero && (zero[1] == ':' || zero[1] == '(') ? strtoul(zero + 2, &end, 10) : 0;
    const char *cause = end ? strchr(end, ':') : NULL;
    if (!cause || line / FILE_LINES >= SHADER_COUNT)
        return report_whole_log(log, compiled, error);
    return set_error(error, GEL_ERROR_FORMAT, "%s:%lu%.*s", shader_names[line / FILE_LINES], line % FILE_LINES,
                     (int)strcspn(cause, "\n"), cause);
}

static void write_header(char *header, size_t size, variant variant, const char *stage)
{
    int used = snprintf(header, size, "#version 330 core\n#define %s\n#define QUALITY %d\n", stage, variant.quality);
    for (size_t i = 0; i < COUNT_OF(feature_names); i++)
        if (variant.features >> i & 1)
            used += snprintf(header + used, size - (size_t)used, "#define %s\n", feature_names[i]);
}

static bool draws_faces(shader shader)
{
    return shader == SHADER_FACES || shader == SHADER_FACES_LOW;
}

static bool uses_gbuffer(variant variant)
{
    return variant.shader == SHADER_CLASSIFY || variant.features & (FEATURE_STORE | FEATURE_LIGHT);
}

static bool compile_stage(const programs *programs, const program *program, GLenum stage, gel_error *error)
{
    char header[1024];
    write_header(header, sizeof header, program->variant,
                 stage == GL_VERTEX_SHADER     ? "VERTEX"
                 : stage == GL_FRAGMENT_SHADER ? "FRAGMENT"
                                               : "GEOMETRY");
    const char *texts[] = {header,
                           programs->constants,
                           programs->sources[SHADER_COMMON],
                           stage == GL_FRAGMENT_SHADER ? programs->sources[SHADER_LIGHTING] : "",
                           draws_faces(program->variant.shader) ? programs->sources[SHADER_FACES_COMMON] : "",
                           draws_faces(program->variant.shader) ? programs->sources[SHADER_FINISHES] : "",
                           uses_gbuffer(program->variant) ? programs->sources[SHADER_GBUFFER] : "",
                           programs->sources[program->variant.shader]};
    GLuint object = glCreateShader(stage);
    glShaderSource(object, COUNT_OF(texts), texts, NULL);
    glCompileShader(object);
    GLint compiled = 0;
    char log[1024] = "";
    glGetShaderiv(object, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(object, sizeof log, NULL, log);
    glAttachShader(program->name, object);
    glDeleteShader(object);
    return compiled || report(log, program->variant.shader, error);
}

static bool link_program(program *program, gel_error *error)
{
    GLint linked = 0;
    glLinkProgram(program->name);
    glGetProgramiv(program->name, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[1024] = "";
        glGetProgramInfoLog(program->name, sizeof log, NULL, log);
        return report_whole_log(log, program->variant.shader, error);
    }
    glUseProgram(program->name);
    for (int i = 0; i < UNIFORM_COUNT; i++)
        program->uniforms[i] = glGetUniformLocation(program->name, uniform_names[i]);
    for (int i = 0; i < UNIT_COUNT; i++)
        glUniform1i(glGetUniformLocation(program->name, sampler_names[i]), i);
    return true;
}

static bool build(programs *programs, variant variant, gel_error *error)
{
    program *grown = realloc(programs->built, (programs->count + 1) * sizeof *grown);
    if (!grown) {
        set_out_of_memory(error);
        return false;
    }
    programs->built = grown;
    program program = {.variant = variant, .name = glCreateProgram()};
    bool widens = variant.shader == SHADER_LINES && !(variant.features & FEATURE_THIN_LINES);
    if (!compile_stage(programs, &program, GL_VERTEX_SHADER, error) ||
        !compile_stage(programs, &program, GL_FRAGMENT_SHADER, error) ||
        (widens && !compile_stage(programs, &program, GL_GEOMETRY_SHADER, error)) || !link_program(&program, error)) {
        glDeleteProgram(program.name);
        return false;
    }
    programs->built[programs->count++] = program;
    return true;
}

bool programs_use(programs *programs, variant variant, gel_error *error)
{
    uint32_t i = 0;
    while (i < programs->count && memcmp(&programs->built[i].variant, &variant, sizeof variant) != 0)
        i++;
    if (i == programs->count && !build(programs, variant, error))
        return false;
    programs->current = programs->built[i];
    glUseProgram(programs->current.name);
    return true;
}

void programs_set(const programs *programs, uniform uniform, gel_vec3 xyz, float w)
{
    glUniform4f(programs->current.uniforms[uniform], xyz.x, xyz.y, xyz.z, w);
}

void programs_set_array(const programs *programs, uniform uniform, const float *vectors, int count)
{
    glUniform4fv(programs->current.uniforms[uniform], count, vectors);
}

bool programs_create(programs *programs, const render_host *host, gel_error *error)
{
    *programs = (struct programs){.constants = shader_constants_create()};
    if (!programs->constants)
        return set_out_of_memory(error);
    for (int i = 0; i < SHADER_COUNT; i++) {
        size_t size = 0;
        const char *text = host->find(host->user, shader_names[i], &size);
        if (!text)
            return set_error(error, GEL_ERROR_FILE, "%s: no such shader", shader_names[i]);
        if (asprintf(&programs->sources[i], "\n#line %d\n%.*s\n", i * FILE_LINES + 1, (int)size, text) < 0) {
            programs->sources[i] = NULL;
            return set_out_of_memory(error);
        }
    }
    return true;
}

void programs_destroy(programs *programs)
{
    for (int i = 0; i < SHADER_COUNT; i++)
        free(programs->sources[i]);
    for (uint32_t i = 0; i < programs->count; i++)
        glDeleteProgram(programs->built[i].name);
    free(programs->constants);
    free(programs->built);
    *programs = (struct programs){0};
}

/* The features that change the picture. */
#define LOOKS ((uint32_t)FEATURE_FLAT_UNIFORMS - 1)

/* Between them these sets of features compile every look of every shader. Only faces need the last. */
static bool build_every_look(programs *programs, gel_error *error)
{
    static const uint32_t sets[] = {0, LOOKS, LOOKS & ~(uint32_t)(FEATURE_GLASS | FEATURE_GROUND),
                                    LOOKS & ~(uint32_t)FEATURE_JELLY};
    for (shader shader = SHADER_FLOOR; shader < SHADER_COUNT; shader++)
        for (size_t i = 0; i < COUNT_OF(sets) - !draws_faces(shader); i++)
            if (!programs_use(programs, (variant){shader, QUALITY_LOW, sets[i]}, error) ||
                !programs_use(programs, (variant){shader, QUALITY_HIGH, sets[i]}, error))
                return false;
    return true;
}

bool programs_reload(programs *programs, const render_host *host, gel_error *error)
{
    struct programs fresh;
    bool compiled = programs_create(&fresh, host, error) && build_every_look(&fresh, error);
    for (uint32_t i = 0; compiled && i < programs->count; i++)
        compiled = programs_use(&fresh, programs->built[i].variant, error);
    programs_destroy(compiled ? programs : &fresh);
    if (compiled)
        *programs = fresh;
    return compiled;
}
