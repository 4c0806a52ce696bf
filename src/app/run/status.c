#include "app/run/status.h"

#include <inttypes.h>
#include <string.h>

#include "base/utf8.h"
#include "control/text/pins.h"

static void append_pin_set(const gel_body_view *body, char *text, size_t size)
{
    const char *name = pin_set_names[body->pin_set - GEL_PINS_NONE];
    text_append(text, size, "%.*s", (int)strcspn(name, ":"), name);
    if (body->pin_set == GEL_PINS_AVERAGE)
        text_append(text, size, ":%u", body->pin_step);
}

static void append_pins(const gel_body_view *body, char *text)
{
    text_append(text, STATUS_SIZE, "pins ");
    if (body->pin_set == GEL_PINS_NONE && body->pin_count)
        text_append(text, STATUS_SIZE, "by hand");
    else
        append_pin_set(body, text, STATUS_SIZE);
    if (body->pin_count)
        text_append(text, STATUS_SIZE, " (%u, %.1f%%)", body->pin_count,
                    100.0 * body->pin_count / body->mesh->particle_count);
}

static void append_model(const simulation *simulation, char *text)
{
    const body_list *bodies = &simulation->bodies;
    char name[STATUS_SIZE / 4];
    snprintf(name, sizeof name, "%s", simulation_active_model(simulation)->name);
    geli_make_printable(name);
    text_append(text, STATUS_SIZE, "%s", name);
    if (bodies->count > 1)
        text_append(text, STATUS_SIZE, " (body %u of %u)", bodies->active + 1, bodies->count);
}

static void append_modes(const simulation *simulation, char *text)
{
    gel_body_def body = simulation_body_def(simulation);
    gel_world_def world = simulation_world_def(simulation);
    gel_vec3 wind = world.wind, gravity = world.gravity;
    text_append(text, STATUS_SIZE, "%s%s%s", body.jiggle ? "\tjiggle" : "", body.puff ? "\tpuff" : "",
                body.experiment ? "\texperiment" : "");
    if (body.inflate != 1)
        text_append(text, STATUS_SIZE, "\tinflate %.3g", body.inflate);
    if (wind.x != 0 || wind.y != 0 || wind.z != 0)
        text_append(text, STATUS_SIZE, "\twind");
    if (gravity.x != 0 || gravity.z != 0)
        text_append(text, STATUS_SIZE, "\tgravity tilted");
    else if (gravity.y == 0)
        text_append(text, STATUS_SIZE, "\tno gravity");
}

const char *status_line(const player *player, double frame_rate, char text[STATUS_SIZE])
{
    simulation *simulation = player->simulation;
    const gel_body_view *body = simulation_active_view(simulation);
    snprintf(text, STATUS_SIZE, "%s", body ? "" : "no bodies");
    if (body) {
        append_model(simulation, text);
        uint32_t particles = body->mesh->particle_count, edges = body->mesh->edge_count + body->mesh->segment_count;
        text_append(text, STATUS_SIZE, "\t%s\t%u particle%s, %u edge%s\t", gel_material_name(body->material), particles,
                    particles == 1 ? "" : "s", edges, edges == 1 ? "" : "s");
        append_pins(body, text);
        append_modes(simulation, text);
    }
    text_append(text, STATUS_SIZE, "\tframe %" PRId64, player->frame);
    if (frame_rate > 0)
        text_append(text, STATUS_SIZE, "\t%.0f fps", frame_rate);
    return text;
}

void status_report(const player *player, bool paused, char text[ANSWER_SIZE])
{
    simulation *simulation = player->simulation;
    const gel_body_view *body = simulation_active_view(simulation);
    const gel_world_view *world = gel_world_look(simulation->world);
    snprintf(text, ANSWER_SIZE,
             "frame=%" PRId64 " clock=%" PRIu64 " hash=%016" PRIx64 " paused=%d grabbed=%d bodies=%u",
             player->frame < 0 ? 0 : player->frame, world->clock, gel_world_hash(simulation->world), paused,
             world->grabbed != 0, simulation->bodies.count);
    if (!body)
        return;
    text_append(text, ANSWER_SIZE, " active=%u material=%s particles=%u pinned=%u pins=", simulation->bodies.active + 1,
                gel_material_name(body->material), body->mesh->particle_count, body->pin_count);
    append_pin_set(body, text, ANSWER_SIZE);
    gel_body_def def = simulation_body_def(simulation);
    text_append(text, ANSWER_SIZE, " young=%g viscosity=%g cling=%g glue=%s", def.young, def.viscosity, def.cling,
                def.glue == GEL_AUTO ? "auto"
                : def.glue           ? "on"
                                     : "off");
    gel_box box = body->bounds;
    text_append(text, ANSWER_SIZE, " low=%.4f,%.4f,%.4f high=%.4f,%.4f,%.4f model=%s", box.low.x, box.low.y, box.low.z,
                box.high.x, box.high.y, box.high.z, simulation_active_model(simulation)->name);
    geli_make_printable(text);
}

const char *status_of_command(const player *player, const command *done, char text[STATUS_SIZE])
{
    const gel_body_view *body = simulation_active_view(player->simulation);
    char line[COMMAND_TEXT_SIZE];
    text[0] = 0;
    if (body && done->id == COMMAND_PINS)
        append_pins(body, text);
    else if (body && done->id == COMMAND_SELECT)
        append_model(player->simulation, text);
    else if (done->id == COMMAND_SCALE)
        snprintf(text, STATUS_SIZE, "scale %.3g", done->values[0].numbers[0]);
    else if (command_table[done->id].kind != KIND_APP)
        snprintf(text, STATUS_SIZE, "%s", command_text(done, line));
    return text;
}
