/* Ear clipping, shortest diagonal first. Clipping an ear changes only whether its neighbours are ears, so each corner
 * is tested about three times. */
#include "mesh/process/triangulate.h"

#include "mesh/process/ear_index.h"
#include "mesh/process/monotone.h"
#include "mesh/process/topology.h"

/* Corners are clipped in this order. Only a polygon that crosses itself runs out of ears and reaches the last three. */
typedef enum priority {
    SPIKE, /* two of its three points coincide */
    EAR,   /* convex, and not yet known to be blocked */
    STRAIGHT,
    BLOCKED,
    REFLEX
} priority;

typedef struct candidate {
    priority priority;
    float diagonal_squared; /* the squared length of the diagonal that would clip it */
    uint32_t corner, stamp;
} candidate;

typedef struct clipper {
    geli_ear_index polygon;
    candidate *heap;
    size_t heap_size;
} clipper;

static bool goes_before(candidate a, candidate b)
{
    if (a.priority != b.priority)
        return a.priority < b.priority;
    return a.diagonal_squared != b.diagonal_squared ? a.diagonal_squared < b.diagonal_squared : a.corner < b.corner;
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

static void classify_corner(clipper *self, uint32_t corner)
{
    geli_ear_corner *corners = self->polygon.corners, *tip = &corners[corner];
    const float *a = corners[tip->previous].at, *c = corners[tip->next].at;
    double turn = geli_orient2d(a, tip->at, c);
    priority found = turn < 0 ? REFLEX : STRAIGHT;
    if (turn > 0)
        found = EAR;
    if (geli_same_point(a, c) || geli_same_point(a, tip->at) || geli_same_point(c, tip->at))
        found = SPIKE;
    geli_ear_index_set_blocking(&self->polygon, corner, found != EAR);
    float x = c[0] - a[0], y = c[1] - a[1];
    push(self, (candidate){found, x * x + y * y, corner, ++tip->stamp});
}

static uint32_t choose_corner(clipper *self)
{
    for (;;) {
        candidate best = pop(self);
        if (best.stamp != self->polygon.corners[best.corner].stamp)
            continue;
        if (best.priority != EAR || !geli_ear_index_is_blocked(&self->polygon, best.corner))
            return best.corner;
        best.priority = BLOCKED;
        push(self, best);
    }
}

/* Looks along the axis nearest to the face's normal, which leaves the coordinates exact. */
static void project(geli_ear_index *polygon, const gel_mesh *mesh, uint32_t start, uint32_t count)
{
    geli_dvec3 sum = {0, 0, 0}, first = geli_corner_position(mesh, start);
    for (uint32_t c = start + 2; c < start + count; c++)
        sum = geli_dvec3_add_scaled(
            sum, 1, geli_dvec3_normal(first, geli_corner_position(mesh, c - 1), geli_corner_position(mesh, c)));
    double normal[3] = {sum.x, sum.y, sum.z};
    int axis = fabs(normal[1]) > fabs(normal[0]);
    axis = fabs(normal[2]) > fabs(normal[axis]) ? 2 : axis;
    int across = (axis + (normal[axis] < 0 ? 2 : 1)) % 3, up = 3 - axis - across;
    for (uint32_t i = 0; i < count; i++) {
        gel_vec3 p = mesh->positions[geli_corner_particle(mesh, start + i)];
        float xyz[3] = {p.x, p.y, p.z};
        polygon->corners[i] = (geli_ear_corner){.at = {xyz[across], xyz[up]}};
    }
    polygon->count = count;
}

/* Joins the corners in a ring, with none clipped. */
static void start_polygon(geli_ear_index *polygon, int64_t visits_per_corner)
{
    for (uint32_t i = 0, count = polygon->count; i < count; i++) {
        const float *at = polygon->corners[i].at;
        polygon->corners[i] = (geli_ear_corner){{at[0], at[1]}, (i + count - 1) % count, (i + 1) % count, 0, 0, false};
    }
    geli_ear_index_build(polygon);
    polygon->visit_budget = visits_per_corner * polygon->count;
}

/* Once the visit budget is spent, it either gives up and returns false, or goes on without testing for blocked ears. */
static bool clip_ears(clipper *self, bool may_give_up, uint32_t *out)
{
    geli_ear_corner *corners = self->polygon.corners;
    self->heap_size = 0;
    for (uint32_t i = 0; i < self->polygon.count; i++)
        classify_corner(self, i);
    for (uint32_t left = self->polygon.count; left >= 3; left--) {
        uint32_t corner = choose_corner(self), previous = corners[corner].previous, next = corners[corner].next;
        if (may_give_up && self->polygon.visit_budget < 0)
            return false;
        *out++ = previous;
        *out++ = corner;
        *out++ = next;
        corners[previous].next = next;
        corners[next].previous = previous;
        corners[corner].stamp++;
        geli_ear_index_set_blocking(&self->polygon, corner, false);
        classify_corner(self, previous);
        classify_corner(self, next);
    }
    return true;
}

/* Ears make the better triangles, but testing thousands of long thin ones is slow. So it tries ears on a small budget,
 * then the monotone sweep, then ears on a large budget. Both budgets are linear in the corner count. */
static void split_polygon(geli_job *job, clipper *self, uint32_t *out)
{
    enum {
        USUAL_VISITS = 60,
        MAX_VISITS = 1000
    };
    start_polygon(&self->polygon, USUAL_VISITS);
    if (!clip_ears(self, true, out) && !geli_triangulate_monotone(job, &self->polygon, out)) {
        start_polygon(&self->polygon, MAX_VISITS);
        clip_ears(self, false, out);
    }
}

static clipper make_clipper(geli_job *job, uint32_t max_corners)
{
    clipper self = {.polygon = geli_ear_index_make(job, max_corners)};
    self.heap = geli_scratch(job, max_corners, 3 * sizeof(candidate));
    return self;
}

static void free_clipper(geli_job *job, clipper *self)
{
    geli_ear_index_free(job, &self->polygon);
    geli_scratch_free(job, self->heap);
}

void geli_triangulate_flat(geli_job *job, const float (*points)[2], uint32_t count, uint32_t *triangles)
{
    clipper self = make_clipper(job, count);
    for (uint32_t i = 0; i < count; i++)
        self.polygon.corners[i] = (geli_ear_corner){.at = {points[i][0], points[i][1]}};
    self.polygon.count = count;
    split_polygon(job, &self, triangles);
    free_clipper(job, &self);
}

/* Along the diagonal from the first corner, as other programs do, unless that one folds and the other is better. */
static void split_quad(const gel_mesh *mesh, uint32_t start, uint32_t *out)
{
    geli_dvec3 a = geli_corner_position(mesh, start), b = geli_corner_position(mesh, start + 1);
    geli_dvec3 c = geli_corner_position(mesh, start + 2), d = geli_corner_position(mesh, start + 3);
    double agreement = geli_dvec3_dot(geli_dvec3_normal(a, b, c), geli_dvec3_normal(a, c, d));
    uint32_t from = agreement <= 0 && geli_dvec3_dot(geli_dvec3_normal(b, c, d), geli_dvec3_normal(b, d, a)) > 0;
    static const uint32_t steps[6] = {0, 1, 2, 0, 2, 3};
    for (int i = 0; i < 6; i++)
        out[i] = start + (from + steps[i]) % 4;
}

void geli_triangulate(geli_job *job)
{
    gel_mesh *mesh = job->mesh;
    mesh->triangle_count = geli_corner_count(mesh) - 2 * mesh->face_count;
    if (mesh->triangle_count == mesh->face_count) {
        mesh->triangle_corners = geli_owned_iota(job, geli_corner_count(mesh));
        return;
    }
    uint32_t max_corners = 0;
    for (uint32_t f = 0; f < mesh->face_count; f++)
        if (mesh->face_start[f + 1] - mesh->face_start[f] > max_corners)
            max_corners = mesh->face_start[f + 1] - mesh->face_start[f];
    clipper self = make_clipper(job, max_corners);
    uint32_t *out = geli_owned_alloc(job, mesh->triangle_count, 3 * sizeof *out);
    mesh->triangle_corners = out;
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        uint32_t start = mesh->face_start[f], count = mesh->face_start[f + 1] - start;
        if (count == 3) {
            for (uint32_t i = 0; i < 3; i++)
                out[i] = start + i;
        } else if (count == 4) {
            split_quad(mesh, start, out);
        } else {
            project(&self.polygon, mesh, start, count);
            split_polygon(job, &self, out);
            for (size_t i = 0; i < 3 * (size_t)(count - 2); i++)
                out[i] += start;
        }
        out += 3 * (size_t)(count - 2);
    }
    free_clipper(job, &self);
}
