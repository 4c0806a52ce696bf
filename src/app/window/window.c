#include "app/window/window.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/live/command_pipe.h"
#include "app/live/interactive.h"
#include "app/run/frame.h"
#include "app/run/signals.h"
#include "app/window/first_run.h"
#include "app/window/mouse.h"
#include "app/window/overlay.h"
#include "app/window/pacing.h"
#include "app/window/platform.h"
#include "app/window/refiner.h"
#include "app/window/watch.h"
#include "base/clock.h"
#include "base/utf8.h"
#include "render/gl/auto_quality.h"
#include "render/gl/draw_timer.h"

#define FRAME_SECONDS (1.0 / GEL_FRAME_RATE)

/* Stepping may go on for this many times as long as drawing takes, or for two frames, before a picture is due. */
#define MAX_STEP_TO_DRAW_RATIO 4

#define MAX_STATUS_AGE 0.25 /* seconds */
#define WARNING_REAL_TIME_FACTOR 0.5

typedef struct window {
    run *run;
    platform platform;
    mouse mouse;
    console console;
    overlay overlay;
    command_pipe pipe;
    pacing pacing;
    auto_quality auto_quality;
    draw_timer timer;
    refiner *refiner; /* NULL until a picture needs it */
    bool needs_redraw;
    bool has_input; /* since the last picture */
    bool was_paused, warned_slow;
    uint32_t toast_count; /* in the last picture */
    const model *title_model;
    double drawn_at, presented_at, draw_seconds, watched_at;
} window;

static void resize(window *window, int width, int height)
{
    run *run = window->run;
    screen *screen = &window->mouse.screen;
    if (width != screen->width || height != screen->height)
        window->auto_quality = auto_quality_start();
    *screen = (struct screen){width, height, window->platform.dpi_scale};
    if (!run->options->width) {
        run->viewport.width = width;
        run->viewport.height = height;
    }
}

static void press_key(window *window, const event *event)
{
    run *run = window->run;
    const binding *binding = bindings_find(&run->bindings, event->stroke);
    if (window->overlay.hint)
        end_first_run();
    window->overlay.hint = false;
    bool may_be_slow = run->controls.console ? event->stroke.key == KEY_ENTER
                                             : binding && (command_builds_a_body(&binding->command) ||
                                                           binding->command.id == COMMAND_BROWSE);
    if (may_be_slow)
        platform_show_busy(true);
    if (run->controls.console && event->typed[0])
        console_type(&window->console, event->typed);
    else if (run->controls.console)
        console_key(&window->console, run, event->stroke.key);
    else if (binding && (!event->repeated || command_has(&binding->command, TRAIT_REPEATS)))
        interactive_command(run, binding->command);
    if (may_be_slow)
        platform_show_busy(false);
}

static void finish(window *window)
{
    window->run->ended = true;
    outputs_finish(&window->run->outputs);
    draw_timer_free(&window->timer);
    graphics_free(&window->run->viewport.graphics);
}

/* Pictures that are still to be drawn are lost with the display, but everything else can be finished. */
static void lose_display(run *run)
{
    log_message(&run->logger, LOG_ERROR, "the display has gone");
    run->viewport.graphics.lost = true;
    outputs_finish(&run->outputs);
}

static void handle_event(void *user, const event *event)
{
    window *window = user;
    mouse *mouse = &window->mouse;
    window->needs_redraw = window->has_input = true;
    if (event->kind == EVENT_CLOSE)
        finish(window);
    else if (event->kind == EVENT_LOST)
        lose_display(window->run);
    else if (event->kind == EVENT_RESIZE)
        resize(window, event->x, event->y);
    else if (window->run->ended)
        return;
    else if (event->kind == EVENT_KEY)
        press_key(window, event);
    else if (event->kind == EVENT_PRESS)
        mouse_press(mouse, event->left_button, event->stroke.key & KEY_CTRL, event->stroke.key & KEY_SHIFT,
                    (float)event->x, (float)event->y);
    else if (event->kind == EVENT_MOVE)
        mouse_move(mouse, (float)event->x, (float)event->y);
    else if (event->kind == EVENT_RELEASE)
        mouse_release(mouse);
    else if (event->kind == EVENT_WHEEL)
        mouse_wheel(mouse, (float)event->y);
}

/* Consumes one due step, if there is one. */
static bool take_step(window *window)
{
    controls *controls = &window->run->controls;
    if (!controls->paused)
        return pacing_take_step(&window->pacing);
    if (controls->steps == 0)
        return false;
    controls->steps--;
    return true;
}

static void warn_if_slow(window *window)
{
    if (window->warned_slow || window->pacing.real_time_factor > WARNING_REAL_TIME_FACTOR)
        return;
    log_message(&window->run->logger, LOG_HINT,
                "this machine cannot keep up, so time is slowed; the result is the same");
    window->warned_slow = true;
}

static void take_steps(window *window)
{
    run *run = window->run;
    double now = seconds_now(), deadline = now + fmax(2 * FRAME_SECONDS, MAX_STEP_TO_DRAW_RATIO * window->draw_seconds);
    if (run->controls.paused || window->was_paused)
        window->pacing = pacing_start(now);
    pacing_tick(&window->pacing, now, run->player.speed);
    while (!run->ended && !signal_caught() && seconds_now() < deadline && take_step(window)) {
        frame_advance(run);
        window->needs_redraw = true;
    }
    pacing_drop_backlog(&window->pacing);
    warn_if_slow(window);
    if (run->controls.paused != window->was_paused) {
        window->overlay.first_toast = run->logger.count;
        window->needs_redraw = true;
    }
    window->was_paused = run->controls.paused;
}

static void update_title_and_fullscreen(window *window)
{
    const model *model = simulation_active_model(window->run->player.simulation);
    if (model && model != window->title_model) {
        char title[COMMAND_TEXT_SIZE];
        snprintf(title, sizeof title, "%.200s - Gelatin", model->name);
        geli_make_printable(title);
        platform_set_title(&window->platform, title);
        window->title_model = model;
        window->auto_quality = auto_quality_start();
    }
    platform_set_fullscreen(&window->platform, window->run->controls.fullscreen);
}

static bool is_slow_motion(const run *run)
{
    return run->player.speed < 1 && !run->controls.paused;
}

/* NULL after a failure, which is reported once. */
static const image *refined_image(window *window, const picture *picture)
{
    gel_error error;
    run *run = window->run;
    render_host host = graphics_host(&run->viewport.graphics);
    if (!window->refiner)
        window->refiner = refiner_create(&host, run->options->threads, &error);
    if (window->refiner && run->viewport.graphics.images_reloaded)
        refiner_reload_images(window->refiner);
    run->viewport.graphics.images_reloaded = false;
    const image *image = window->refiner ? refiner_show(window->refiner, picture, &error) : NULL;
    const log_entry *last = log_recent(&run->logger, 0);
    if (!image && !(last && strstr(last->text, error.message)))
        log_message(&run->logger, LOG_ERROR, "%s", error.message);
    return image;
}

/* GL stands in until the first traced image has come, and after a failure, which the user may be able to mend. */
static bool draw_picture(window *window, const picture *picture, gel_error *error)
{
    renderer *renderer = window->run->viewport.graphics.renderer;
    if (!cpu_renderer_draws(picture->view)) {
        if (window->refiner)
            refiner_rest(window->refiner);
        return renderer_draw(renderer, picture, error);
    }
    const image *image = refined_image(window, picture);
    return image && image->pixels ? renderer_present(renderer, picture, image, error)
                                  : renderer_draw(renderer, picture, error);
}

static refiner_state refining(const window *window)
{
    return window->refiner ? refiner_poll(window->refiner) : REFINER_IDLE;
}

/* Showing the same traced image again would take processor time from the next one. */
static bool can_skip_picture(const window *window, double now)
{
    const run *run = window->run;
    return cpu_renderer_draws(&run->player.view) && window->refiner && refining(window) != REFINER_HAS_NEWS &&
           !window->has_input && !run->controls.paused && now < window->presented_at + MAX_STATUS_AGE;
}

static bool draw_frame(window *window, gel_error *error)
{
    run *run = window->run;
    double start = seconds_now();
    composed_picture composed;
    if (draw_timer_take(&window->timer, &window->draw_seconds) && run->player.view.quality == QUALITY_AUTO &&
        !cpu_renderer_draws(&run->player.view))
        auto_quality_report(&window->auto_quality, window->draw_seconds);
    if (run->player.reframe)
        viewport_update_camera(&run->viewport);
    if (!viewport_compose(&run->viewport, is_slow_motion(run) ? (float)fmin(window->pacing.accumulator, 1) : 1,
                          &composed, error))
        return false;
    run->viewport.frame_rate = window->pacing.frame_rate;
    window->overlay.real_time_factor = window->pacing.real_time_factor;
    overlay_fill(&window->overlay, &composed.hud, start);
    composed.hud.scale = window->platform.dpi_scale;
    composed.hud.interactive = true;
    const mouse *mouse = &window->mouse;
    const point stroke[2] = {{mouse->start[0], mouse->start[1]}, {mouse->x, mouse->y}};
    composed.hud.knife = mouse->gesture == GESTURE_CUT ? stroke : NULL;
    composed.picture.quality = window->auto_quality.quality;
    composed.picture.width = window->mouse.screen.width;
    composed.picture.height = window->mouse.screen.height;
    if (can_skip_picture(window, start)) {
        refined_image(window, &composed.picture);
        return true;
    }
    draw_timer_begin(&window->timer);
    if (!draw_picture(window, &composed.picture, error))
        return false;
    draw_timer_end(&window->timer);
    window->has_input = false;
    window->presented_at = start;
    platform_swap_buffers();
    pacing_count_picture(&window->pacing);
    return true;
}

/* Without vsync, this holds the rate to about that of the simulation. */
static double seconds_until_picture(const window *window, double now)
{
    return window->drawn_at + 0.9 * FRAME_SECONDS - now;
}

static void draw_if_due(window *window)
{
    double now = seconds_now();
    uint32_t toast_count = overlay_toast_count(&window->overlay, now);
    window->needs_redraw = window->needs_redraw || is_slow_motion(window->run) || toast_count != window->toast_count ||
                           refining(window) == REFINER_HAS_NEWS;
    window->toast_count = toast_count;
    if (!window->needs_redraw || seconds_until_picture(window, now) > 0)
        return;
    gel_error error;
    window->needs_redraw = false;
    window->drawn_at = now;
    update_title_and_fullscreen(window);
    if (!window->platform.hidden && !draw_frame(window, &error)) {
        run_fail(window->run, &error);
        window->run->ended = true;
    }
}

static double seconds_to_sleep(const window *window)
{
    const run *run = window->run;
    double now = seconds_now(), sleep = WATCH_SECONDS; /* also how soon a signal to another thread is noticed */
    if (refining(window) != REFINER_IDLE)
        sleep = FRAME_SECONDS / 2;
    if (window->needs_redraw || is_slow_motion(run))
        sleep = seconds_until_picture(window, now);
    if (!run->controls.paused)
        return fmin(sleep,
                    window->pacing.time + (1 - window->pacing.accumulator) * FRAME_SECONDS / run->player.speed - now);
    return run->controls.steps || command_pipe_has_line(&window->pipe) ? 0 : sleep;
}

static void take_input(window *window)
{
    run *run = window->run;
    platform_poll(&window->platform);
    if (run->ended)
        return;
    mouse_flush(&window->mouse);
    window->needs_redraw = command_pipe_serve(&window->pipe, run) || window->needs_redraw;
    if (run->options->given[OPTION_WATCH] && seconds_now() >= window->watched_at + WATCH_SECONDS) {
        window->watched_at = seconds_now();
        window->needs_redraw = watch_inputs(run) || window->needs_redraw;
    }
}

static void window_loop(window *window)
{
    run *run = window->run;
    frame_advance(run);
    window->needs_redraw = true;
    draw_if_due(window);
    window->was_paused = run->controls.paused;
    window->pacing = pacing_start(seconds_now());
    while (!run->ended && !signal_caught()) {
        take_input(window);
        take_steps(window);
        if (!run->ended)
            draw_if_due(window);
        if (!run->ended)
            platform_wait(&window->platform, seconds_to_sleep(window), command_pipe_is_listening(&window->pipe, run));
    }
}

bool window_run(run *run, gel_error *error)
{
    window *window = or_exit(calloc(1, sizeof *window));
    window->run = run;
    window->platform = (platform){.on_event = handle_event, .user = window};
    window->mouse = (mouse){.run = run, .panel = {.held = PANEL_NO_SLIDER}};
    window->overlay = (overlay){.run = run, .console = &window->console, .panel = &window->mouse.panel};
    window->overlay.hint = !run->options->given[OPTION_NO_CONFIG] && is_first_run();
    window->pipe.open = run->options->piped;
    run->viewport.graphics.windowed = true;

    int size[] = {run->viewport.width, run->viewport.height};
    bool opened = platform_open(&window->platform, size, run->options->width != 0, error);
    bool ready = opened && context_load(error) && graphics_start(&run->viewport.graphics, error);
    if (ready) {
        resize(window, size[0], size[1]);
        window_loop(window);
    }
    if (opened)
        platform_close(&window->platform);
    refiner_destroy(window->refiner);
    command_pipe_free(&window->pipe);
    overlay_free(&window->overlay);
    console_free(&window->console);
    free(window);
    return ready;
}
