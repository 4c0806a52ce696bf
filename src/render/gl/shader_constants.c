#include "render/gl/shader_constants.h"

#include <stdio.h>
#include <stdlib.h>

#include "render/hud/font.h"
#include "render/scene/environment.h"
#include "render/scene/lights.h"
#include "render/scene/shading_params.h"
#include "render/shadows/shadow_plan.h"

/* Nine digits read back as the same float, and the point makes the literal a float. */
#define FLOAT "%#.9g"

static void define_int(FILE *out, const char *name, int value)
{
    fprintf(out, "#define %s %d\n", name, value);
}

static void define_float(FILE *out, const char *name, float value)
{
    fprintf(out, "#define %s " FLOAT "\n", name, value);
}

static void define_vec3(FILE *out, const char *name, const char *field, gel_vec3 value)
{
    fprintf(out, "#define %s_%s vec3(" FLOAT ", " FLOAT ", " FLOAT ")\n", name, field, value.x, value.y, value.z);
}

static void define_light(FILE *out, const char *name, const directional_light *light)
{
    define_vec3(out, name, "DIRECTION", light->direction);
    define_vec3(out, name, "COLOR", light->color);
}

static void define_softbox(FILE *out, const char *name, const softbox *box)
{
    define_vec3(out, name, "DIRECTION", box->direction);
    define_vec3(out, name, "RADIANCE", box->radiance);
    fprintf(out, "#define %s_HALF_SIZE vec2(" FLOAT ", " FLOAT ")\n", name, box->half_width, box->half_height);
    fprintf(out, "#define %s_SOFTNESS " FLOAT "\n", name, box->softness);
}

static void define_shadows(FILE *out)
{
    define_int(out, "MAX_SHADOW_SIDE", MAX_SHADOW_SIDE);
    define_float(out, "KEY_FRACTION", KEY_FRACTION);
    define_float(out, "KEY_REACH", KEY_REACH);
    define_float(out, "CONTACT_FRACTION", CONTACT_FRACTION);
    define_float(out, "AMBIENT_FRACTION", AMBIENT_FRACTION);
    define_float(out, "PENUMBRA_SLOPE", PENUMBRA_SLOPE);
    define_float(out, "MAX_PENUMBRA", MAX_PENUMBRA);
    define_float(out, "PENUMBRA_RISE", PENUMBRA_RISE);
    define_float(out, "FLOOR_MAP_FADE", FLOOR_MAP_FADE);
    define_float(out, "AMBIENT_DEPTH", AMBIENT_DEPTH);
    define_float(out, "TINT_DEPTH", TINT_DEPTH);
}

char *shader_constants_create(void)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    define_int(out, "LOW", QUALITY_LOW);
    define_int(out, "MEDIUM", QUALITY_MEDIUM);
    define_int(out, "HIGH", QUALITY_HIGH);
    define_light(out, "KEY", &default_lights.key);
    define_light(out, "FILL", &default_lights.fill);
    define_light(out, "RIM", &default_lights.rim);
    define_softbox(out, "MAIN_SOFTBOX", &default_lights.main_softbox);
    define_softbox(out, "SIDE_SOFTBOX", &default_lights.side_softbox);
    define_softbox(out, "TOP_SOFTBOX", &default_lights.top_softbox);
    define_int(out, "SKY_SAMPLE_COUNT", SKY_SAMPLE_COUNT);
    /* Users' own shaders may read these two. */
    define_float(out, "JELLY_REFRACTIVE_INDEX", JELLY_REFRACTIVE_INDEX);
    define_float(out, "GLASS_REFRACTIVE_INDEX", GLASS_REFRACTIVE_INDEX);
    define_float(out, "SILK_ANISOTROPY", SILK_ANISOTROPY);
    define_float(out, "FLOOR_FADE_RADII", FLOOR_FADE_RADII);
    define_float(out, "GRID_LINE_HALF_WIDTH", GRID_LINE_HALF_WIDTH);
    define_int(out, "GRID_LINES", GRID_LINES);
    define_int(out, "GRID_SEGMENTS", GRID_SEGMENTS);
    define_int(out, "FONT_ATLAS_SIDE", FONT_ATLAS_SIDE);
    define_shadows(out);
    bool failed = ferror(out);
    if (fclose(out) == 0 && !failed)
        return text;
    free(text);
    return NULL;
}
