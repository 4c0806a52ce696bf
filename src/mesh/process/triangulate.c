/* Triangles for faces of any shape, by cutting off ears, the shortest cut first. Cutting one changes only whether its
 * neighbours are ears, so each corner is tested about three times. */
#include "mesh/process/triangulate.h"

#include "mesh/process/ear_index.h"
#include "mesh/process/monotone.h"
#include "mesh/process/topology.h"

/* Only a polygon that crosses itself runs out of ears, and then the least bad corner goes. */
typedef enum grade {
    SPIKE, /* two of its three points coincide */
    EAR,   /* convex, and not yet known to be blocked */
    STRAIGHT,
    BLOCKED,
    REFLEX
} grade;

typedef struct candidate {
    grade grade;
    float cut; /* its squared length */
    uint32_t corner, stamp;
} candidate;

typedef struct clipper {
    geli_outline outline;
    candidate *heap;
    size_t heap_size;
} clipper;

static bool goes_before(candidate a, candidate b)
{
    if (a.grade != b.grade)
        return a.grade < b.grade;
    return a.cut != b.cut ? a.cut < b.cut : a.corner < b.corner;
}

static void push(clipper *self, candidate added)
{
    size_t at = self->heap_size++;
    for (; at && goes_before(added, self->heap[(at - 1) / 2]); at = (at - 1) / 2)
        self->heap[at] = self->heap[(at - 1) / 2];
    self->heap[at] = added;
}

static candidate pop(clipper *self)
{
    candidate first = self->heap[0], last = self->heap[--self->heap_size];
    size_t at = 0;
    for (size_t child = 1; child < self->heap_size; at = child, child = 2 * at + 1) {
        child += child + 1 < self->heap_size && goes_before(self->heap[child + 1], self->heap[child]);
        if (!goes_before(self->heap[child], last))
            break;
        self->heap[at] = self->heap[child];
    }
    self->heap[at] = last;
    return first;
}

static void consider(clipper *self, uint32_t corner)
{
    geli_outline_corner *corners = self->outline.corners, *tip = &corners[corner];
    const float *a = corners[tip->previous].at, *c = corners[tip->next].at;
    double turn = geli_turn(a, tip->at, c);
    grade found = turn < 0 ? REFLEX : STRAIGHT;
    if (turn > 0)
        found = EAR;
    if (geli_same_spot(a, c) || geli_same_spot(a, tip->at) || geli_same_spot(c, tip->at))
        found = SPIKE;
    geli_outline_set_blocking(&self->outline, corner, found != EAR);
    float x = c[0] - a[0], y = c[1] - a[1];
    push(self, (candidate){found, x * x + y * y, corner, ++tip->stamp});
}

static uint32_t choose_corner(clipper *self)
{
    for (;;) {
        candidate best = pop(self);
        if (best.stamp != self->outline.corners[best.corner].stamp)
            continue;
        if (best.grade != EAR || !geli_outline_is_blocked(&self->outline, best.corner))
            return best.corner;
        best.grade = BLOCKED;
        push(self, best);
    }
}

/* Looks along the axis nearest to the face's normal, which leaves the coordinates exact. */
static void project(geli_outline *outline, const gel_mesh *mesh, uint32_t start, uint32_t count)
{
    geli_wide sum = {0, 0, 0}, first = geli_corner_position(mesh, start);
    for (uint32_t c = start + 2; c < start + count; c++)
        sum = geli_wide_add(sum, 1,
                            geli_wide_normal(first, geli_corner_position(mesh, c - 1), geli_corner_position(mesh, c)));
    double normal[3] = {sum.x, sum.y, sum.z};
    int axis = fabs(normal[1]) > fabs(normal[0]);
    axis = fabs(normal[2]) > fabs(normal[axis]) ? 2 : axis;
    int across = (axis + (normal[axis] < 0 ? 2 : 1)) % 3, up = 3 - axis - across;
    for (uint32_t i = 0; i < count; i++) {
        gel_vec3 p = mesh->positions[geli_corner_particle(mesh, start + i)];
        float xyz[3] = {p.x, p.y, p.z};
        outline->corners[i] =
            (geli_outline_corner){{xyz[across], xyz[up]}, (i + count - 1) % count, (i + 1) % count, 0, 0, false};
    }
    outline->count = count;
    geli_outline_index(outline);
}

/* Once the outline's patience has run out, it either gives up and returns false, or goes on without testing. */
static bool clip_ears(clipper *self, bool may_give_up, uint32_t *out)
{
    geli_outline_corner *corners = self->outline.corners;
    self->heap_size = 0;
    for (uint32_t i = 0; i < self->outline.count; i++)
        consider(self, i);
    for (uint32_t left = self->outline.count; left >= 3; left--) {
        uint32_t corner = choose_corner(self), previous = corners[corner].previous, next = corners[corner].next;
        if (may_give_up && self->outline.patience < 0)
            return false;
        *out++ = previous;
        *out++ = corner;
        *out++ = next;
        corners[previous].next = next;
        corners[next].previous = previous;
        corners[corner].stamp++;
        geli_outline_set_blocking(&self->outline, corner, false);
        consider(self, previous);
        consider(self, next);
    }
    return true;
}

/* Ears make the better triangles, but testing thousands of long thin ones is slow. Each try has a bound that is linear.
 */
static void split_polygon(geli_job *job, clipper *self, uint32_t start, uint32_t count, uint32_t *out)
{
    enum {
        USUAL_VISITS = 60,
        MAX_VISITS = 1000
    };
    project(&self->outline, job->mesh, start, count);
    self->outline.patience = (int64_t)USUAL_VISITS * count;
    if (!clip_ears(self, true, out) && !geli_sweep_outline(job, &self->outline, out)) {
        project(&self->outline, job->mesh, start, count);
        self->outline.patience = (int64_t)MAX_VISITS * count;
        clip_ears(self, false, out);
    }
    for (size_t i = 0; i < 3 * (size_t)(count - 2); i++)
        out[i] += start;
}

/* Along the diagonal from the first corner, as other programs do, unless that one folds and the other is better. */
static void split_quad(const gel_mesh *mesh, uint32_t start, uint32_t *out)
{
    geli_wide a = geli_corner_position(mesh, start), b = geli_corner_position(mesh, start + 1);
    geli_wide c = geli_corner_position(mesh, start + 2), d = geli_corner_position(mesh, start + 3);
    double agreement = geli_wide_dot(geli_wide_normal(a, b, c), geli_wide_normal(a, c, d));
    uint32_t from = agreement <= 0 && geli_wide_dot(geli_wide_normal(b, c, d), geli_wide_normal(b, d, a)) > 0;
    static const uint32_t steps[6] = {0, 1, 2, 0, 2, 3};
    for (int i = 0; i < 6; i++)
        out[i] = start + (from + steps[i]) % 4;
}

void geli_triangulate(geli_job *job)
{
    gel_mesh *mesh = job->mesh;
    mesh->triangle_count = geli_corner_count(mesh) - 2 * mesh->face_count;
    if (mesh->triangle_count == mesh->face_count) {
        mesh->triangle_corners = geli_counting(job, geli_corner_count(mesh));
        return;
    }
    uint32_t most = 0;
    for (uint32_t f = 0; f < mesh->face_count; f++)
        if (mesh->face_start[f + 1] - mesh->face_start[f] > most)
            most = mesh->face_start[f + 1] - mesh->face_start[f];
    clipper self = {.outline = geli_outline_make(job, most)};
    self.heap = geli_scratch(job, most, 3 * sizeof(candidate));
    uint32_t *out = geli_kept(job, mesh->triangle_count, 3 * sizeof *out);
    mesh->triangle_corners = out;
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        uint32_t start = mesh->face_start[f], count = mesh->face_start[f + 1] - start;
        if (count == 3) {
            for (uint32_t i = 0; i < 3; i++)
                out[i] = start + i;
        } else if (count == 4) {
            split_quad(mesh, start, out);
        } else {
            split_polygon(job, &self, start, count, out);
        }
        out += 3 * (size_t)(count - 2);
    }
    geli_outline_drop(job, &self.outline);
    geli_drop(job, self.heap);
}
