#include "app/window/sliders.h"

#include <math.h>

#include "app/live/interactive.h"

#define TYPICAL_DAMPING 0.1 /* shown while damping is left to the materials */
#define MAX_PIN_STEP 500

enum {
    SLIDER_STIFFNESS,
    SLIDER_VISCOSITY,
    SLIDER_DAMPING,
    SLIDER_GRAVITY,
    SLIDER_INFLATION,
    SLIDER_STRENGTH,
    SLIDER_PIN_STEP,
    SLIDER_COUNT
};

static double magnitude(gel_vec3 v)
{
    return sqrt((double)v.x * v.x + (double)v.y * v.y + (double)v.z * v.z);
}

void sliders_read(panel *panel, run *run)
{
    simulation *simulation = run->player.simulation;
    gel_body_def body = simulation_body_def(simulation);
    gel_world_def world = simulation_world_def(simulation);
    const gel_body_view *view = simulation_active_view(simulation);
    bool average = view && view->pin_set == GEL_PINS_AVERAGE;
    slider *sliders = panel->sliders;
    sliders[SLIDER_STIFFNESS] = (slider){"stiffness", "kPa", fmax(body.young, 100) / 1000, 2, 20000, true, false};
    sliders[SLIDER_VISCOSITY] = (slider){"viscosity", "/s", fmax(body.viscosity, 0), 0.01, 100, true, false};
    sliders[SLIDER_DAMPING] = (slider){world.damping < 0 ? "damping (auto)" : "damping",
                                       "/s",
                                       world.damping < 0 ? TYPICAL_DAMPING : world.damping,
                                       0,
                                       10,
                                       false,
                                       false};
    sliders[SLIDER_GRAVITY] = (slider){"gravity", "m/s²", magnitude(world.gravity), 0, 30, false, false};
    sliders[SLIDER_INFLATION] = (slider){"inflation", "×", body.inflate, 0.2, 8, true, false};
    sliders[SLIDER_STRENGTH] = (slider){"jiggle strength", NULL, body.strength, 0, 5, false, false};
    sliders[SLIDER_PIN_STEP] = (slider){average ? "pin step" : "pin step (off)",
                                        NULL,
                                        average ? view->pin_step : MAX_PIN_STEP,
                                        1,
                                        MAX_PIN_STEP,
                                        true,
                                        true};
    panel->count = SLIDER_COUNT;
}

static void write_command(char line[COMMAND_TEXT_SIZE], const simulation *simulation, int index, double value)
{
    static const char *const starts[SLIDER_COUNT] = {"young ",   "viscosity ", "damping ",     "gravity ",
                                                     "inflate ", "strength ",  "pins average:"};
    gel_vec3 down = simulation_world_def(simulation).gravity;
    if (magnitude(down) == 0)
        down.y = -1;
    double scale = value / magnitude(down);
    snprintf(line, COMMAND_TEXT_SIZE, "%s", starts[index]);
    if (index == SLIDER_GRAVITY)
        text_append(line, COMMAND_TEXT_SIZE, "%.4g,%.4g,%.4g", down.x * scale, down.y * scale, down.z * scale);
    else
        text_append(line, COMMAND_TEXT_SIZE, "%.8g", index == SLIDER_STIFFNESS ? value * 1000 : value);
}

void sliders_move(run *run, int index, double value)
{
    char line[COMMAND_TEXT_SIZE], answer[ANSWER_SIZE];
    gel_error error;
    gel_body_def body = simulation_body_def(run->player.simulation);
    write_command(line, run->player.simulation, index, value);
    if (!interactive_line(run, line, &command_line_origin, answer, &error))
        log_message(&run->logger, LOG_ERROR_TOAST, "%s", error.message);
    if (index == SLIDER_STRENGTH && !body.jiggle && !body.puff && !body.experiment) /* or it would seem to do nothing */
        interactive_command(run, command_of(COMMAND_JIGGLE, value_word(SWITCH_ON)));
}
