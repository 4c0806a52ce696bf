#include "control/text/pins.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "control/text/scan.h"
#include "util/nearest_word.h"

const char *const pin_set_names[] = {"none", "starter", "average:", "top",  "bottom", "corners",
                                     "rim",  "group:",  "list:",    "box:", NULL};

static bool is_count(double number)
{
    return number >= 1 && number < UINT32_MAX && number == floor(number);
}

static bool parse_list(const char **at, unsigned ends, gel_pins_def *pins, arena *arena)
{
    size_t count = 0;
    bool more = true; /* a comma promises another number */
    for (const char *next = *at; !scan_ended(next, more ? ends & END_AT_COMMENT : ends); count++) {
        next = scan_blanks(next);
        next += (*next == '#') + strcspn(next + (*next == '#'), ", \t#");
        next = scan_blanks(next);
        more = *next == ',';
        next += more;
    }
    double *numbers = or_exit(calloc(count + 1, sizeof *numbers));
    uint32_t *vertices = arena_own(arena, calloc(count + 1, sizeof *vertices));
    bool good = count > 0 && scan_numbers(at, numbers, count);
    for (size_t i = 0; good && i < count; i++) {
        good = is_count(numbers[i]);
        vertices[i] = good ? (uint32_t)numbers[i] : 0;
    }
    free(numbers);
    pins->vertices = vertices;
    pins->vertex_count = (uint32_t)count;
    return good;
}

/* The corners may come in either order. */
static bool parse_box(const char **at, gel_pins_def *pins)
{
    double corners[6];
    if (!scan_numbers(at, corners, 6))
        return false;
    for (int axis = 0; axis < 3; axis++) {
        pins->low[axis] = fmin(corners[axis], corners[axis + 3]);
        pins->high[axis] = fmax(corners[axis], corners[axis + 3]);
    }
    return true;
}

static bool parse_value(const char **at, unsigned ends, gel_pins_def *pins, arena *arena, gel_error *error)
{
    double step = 0;
    switch (pins->set) {
    case GEL_PINS_AVERAGE:
        if (!scan_numbers(at, &step, 1) || !is_count(step))
            return set_error(error, GEL_ERROR_ARGUMENT, "pins average:K needs a whole number K of 1 or more");
        pins->step = (uint32_t)step;
        return true;
    case GEL_PINS_GROUP:
        pins->group = scan_text(at, arena, ends);
        return pins->group || set_error(error, GEL_ERROR_ARGUMENT, "pins group:NAME needs the name of a g or o line");
    case GEL_PINS_LIST:
        return parse_list(at, ends, pins, arena) ||
               set_error(error, GEL_ERROR_ARGUMENT,
                         "pins list: needs vertex numbers, which count from 1, as in list:1,5,9");
    case GEL_PINS_BOX:
        return parse_box(at, pins) ||
               set_error(error, GEL_ERROR_ARGUMENT, "pins box: needs six numbers, X0,Y0,Z0,X1,Y1,Z1");
    default:
        return true;
    }
}

const gel_pins_def *pins_parse(const char **at, unsigned ends, arena *arena, gel_error *error)
{
    const char *name = scan_blanks(*at);
    size_t word = scan_word_length(name), colon = strcspn(name, ":");
    nearest_word nearest = {.typed = name, .length = colon < word ? colon : word};
    for (int i = 0; pin_set_names[i]; i++) {
        nearest_word_consider(&nearest, pin_set_names[i]);
        if (strcspn(pin_set_names[i], ":") != nearest.length ||
            strncasecmp(name, pin_set_names[i], nearest.length) != 0)
            continue;
        gel_pins_def *pins = arena_own(arena, malloc(sizeof *pins));
        *pins = gel_default_pins_def((gel_pin_set)(GEL_PINS_NONE + i));
        *at = name + nearest.length + (colon < word && strchr(pin_set_names[i], ':'));
        return parse_value(at, ends, pins, arena, error) ? pins : NULL;
    }
    set_error(error, GEL_ERROR_ARGUMENT, "there is no pin set '%.*s'; ", (int)nearest.length, name);
    if (nearest.best)
        text_append(error->message, sizeof error->message, "did you mean '%s'?", nearest.best);
    else
        for (int i = 0; pin_set_names[i]; i++)
            text_append(error->message, sizeof error->message, "%s%s", i ? ", " : "choose from ", pin_set_names[i]);
    return NULL;
}

bool pins_equal(const gel_pins_def *a, const gel_pins_def *b)
{
    bool same = a->set == b->set && a->step == b->step && a->vertex_count == b->vertex_count &&
                (a->set != GEL_PINS_GROUP || strcmp(a->group, b->group) == 0);
    for (uint32_t i = 0; same && i < a->vertex_count; i++)
        same = a->vertices[i] == b->vertices[i];
    for (int axis = 0; same && axis < 3; axis++)
        same = a->low[axis] == b->low[axis] && a->high[axis] == b->high[axis];
    return same;
}

char *pins_text(const gel_pins_def *pins)
{
    char *text = NULL, number[NUMBER_SIZE];
    size_t size = 0;
    FILE *out = or_exit(open_memstream(&text, &size));
    fputs(pin_set_names[pins->set - GEL_PINS_NONE], out);
    if (pins->set == GEL_PINS_AVERAGE)
        fprintf(out, "%u", pins->step);
    if (pins->set == GEL_PINS_GROUP)
        print_text(out, pins->group, false);
    for (uint32_t i = 0; i < pins->vertex_count; i++)
        fprintf(out, "%s%u", i ? "," : "", pins->vertices[i]);
    for (int i = 0; pins->set == GEL_PINS_BOX && i < 6; i++)
        fprintf(out, "%s%s", i ? "," : "", number_text(i < 3 ? pins->low[i] : pins->high[i - 3], number));
    fclose(out);
    return or_exit(text);
}
