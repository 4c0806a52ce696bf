#include "render/shot/tracks.h"

#include <stdlib.h>

#include "base/vector.h"
#include "util/memory.h"

/* Marks that a picture has room for. Bodies share them, but each has a few. */
#define MAX_MARKS 120
#define MIN_MARKS 4
#define MAX_CANDIDATES 2048

#define KEPT_FRAMES 300 /* for stepping back */

/* In this many frames, gravity takes a particle a twenty-third of the length of a body of 1 m. */
#define STEP_FRAMES 4
#define MAX_STEP_FRAMES 30

struct track {
    gel_body body;
    uint32_t particle_count; /* the body's, which tearing adds to */
    uint32_t count, step_frames;
    uint64_t first, last; /* the clocks that are kept */
    verlet_mark *marks;
    gel_vec3 *places; /* a ring of frames, each of `count` */
};

/* Farthest-point sampling, so that the marks lie evenly whatever the order of the vertices. */
static void choose_particles(track *track, const gel_mesh *mesh)
{
    uint32_t stride = mesh->particle_count / MAX_CANDIDATES + 1, next = 0;
    float distances[MAX_CANDIDATES];
    for (uint32_t i = 0; i < MAX_CANDIDATES; i++)
        distances[i] = FLT_MAX;
    for (uint32_t mark = 0; mark < track->count; mark++) {
        track->marks[mark].particle = next * stride;
        gel_vec3 chosen = mesh->positions[(size_t)next * stride];
        distances[next] = -1;
        for (uint32_t i = 0, particle = 0; particle < mesh->particle_count; i++, particle += stride) {
            gel_vec3 apart = vec_sub(mesh->positions[particle], chosen);
            distances[i] = min_f(distances[i], vec_dot(apart, apart));
            next = distances[i] > distances[next] || i == 0 ? i : next;
        }
    }
}

/* The step goes as the root of the size, so that a fall looks the same at any scale. */
static track start_track(const gel_body_view *view, uint32_t body_count, uint64_t clock)
{
    float size = box_longest(view->bounds), frames = roundf(STEP_FRAMES * sqrtf(size > 0 ? size : (float)view->scale));
    uint32_t share = body_count < MAX_MARKS / MIN_MARKS ? MAX_MARKS / body_count : MIN_MARKS;
    track made = {.body = view->body,
                  .count = view->mesh->particle_count < share ? view->mesh->particle_count : share,
                  .step_frames = (uint32_t)clamp(frames, 1, MAX_STEP_FRAMES),
                  .first = clock,
                  .last = clock};
    made.marks = or_exit(calloc(made.count, sizeof *made.marks));
    made.places = or_exit(calloc((size_t)made.count * KEPT_FRAMES, sizeof *made.places));
    choose_particles(&made, view->mesh);
    return made;
}

static gel_vec3 *places_at(const track *track, uint64_t clock)
{
    return track->places + clock % KEPT_FRAMES * track->count;
}

/* Takes the body's track out of the list, unless the body has been put back to before it began or before a tear. */
static bool take_track(track_list *old, uint32_t index, const gel_body_view *view, uint64_t clock, track *taken)
{
    for (uint32_t i = 0; i < old->count; i++) {
        track *each = &old->items[(index + i) % old->count];
        if (each->body == view->body && clock >= each->first && clock <= each->last + 1 &&
            view->mesh->particle_count >= each->particle_count) {
            *taken = *each;
            *each = (track){0};
            return true;
        }
    }
    return false;
}

void tracks_record(track_list *tracks, const scene *scene, uint64_t clock)
{
    track *items = or_exit(calloc(scene->body_count + 1, sizeof *items));
    uint32_t step_frames = 0;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const gel_body_view *view = &scene->bodies[i].view;
        track *each = &items[i];
        if (!take_track(tracks, i, view, clock, each))
            *each = start_track(view, scene->body_count, clock);
        each->particle_count = view->mesh->particle_count;
        each->first += clock - each->first == KEPT_FRAMES;
        each->last = clock;
        step_frames = each->step_frames > step_frames ? each->step_frames : step_frames;
        for (uint32_t k = 0; k < each->count; k++)
            places_at(each, clock)[k] = view->positions[each->marks[k].particle];
    }
    tracks_free(tracks);
    *tracks = (track_list){items, scene->body_count, step_frames};
}

void tracks_mark(track_list *tracks, uint32_t index, gel_vec3 gravity, scene_body *body)
{
    track *track = &tracks->items[index];
    uint32_t known = (uint32_t)(track->last - track->first) / 2,
             frames = known < tracks->step_frames ? known : tracks->step_frames;
    float seconds = (float)frames / GEL_FRAME_RATE;
    const gel_vec3 *now = places_at(track, track->last), *was = places_at(track, track->last - frames),
                   *before = places_at(track, track->last - 2 * (uint64_t)frames);
    for (uint32_t i = 0; i < track->count; i++) {
        verlet_mark *mark = &track->marks[i];
        mark->was = vec_sub(was[i], now[i]);
        mark->inertia = vec_add_scaled(vec_add(mark->was, vec_sub(was[i], before[i])), gravity, seconds * seconds);
    }
    body->marks = track->marks;
    body->mark_count = track->count;
}

void tracks_free(track_list *tracks)
{
    for (uint32_t i = 0; i < tracks->count; i++) {
        free(tracks->items[i].marks);
        free(tracks->items[i].places);
    }
    free(tracks->items);
    *tracks = (track_list){0};
}
