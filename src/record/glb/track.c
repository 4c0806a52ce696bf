#include "record/glb/track.h"

#include <stdlib.h>
#include <string.h>

#include "util/nearest_rotation.h"

/* The node's scale makes the body this large in its own space. Bytes reach to 1, so they hold any target that swings
 * no point through more than a tenth of the body. */
#define LOCAL_SIZE 10.0f

/* In that space: 0.2%, less some room for a viewer's own rounding. */
#define TOLERANCE (0.00196f * LOCAL_SIZE)

bool track_start(track *self, const glb_part *part, float size)
{
    self->part = part;
    self->scale = size / LOCAL_SIZE;
    self->points.vectors = self->basis.points.vectors = part->point_count;
    self->normals.vectors = self->basis.normals.vectors = part->normal_count;
    self->rest = calloc(part->point_count + part->normal_count, sizeof *self->rest);
    self->previous = calloc(part->point_count, sizeof *self->previous);
    return self->rest && self->previous;
}

static gel_vec3 centroid(const gel_vec3 *points, size_t count)
{
    double x = 0, y = 0, z = 0;
    for (size_t v = 0; v < count; v++) {
        x += points[v].x;
        y += points[v].y;
        z += points[v].z;
    }
    return vec((float)(x / (double)count), (float)(y / (double)count), (float)(z / (double)count));
}

/* Finds the rigid motion that best fits the points, and takes it out of them. */
static gel_transform to_node_space(const track *self, const gel_vec3 *points, gel_quat last_rotation, gel_vec3 *local)
{
    size_t count = self->part->point_count;
    gel_vec3 centre = centroid(points, count);
    gel_matrix sum = {0};
    for (size_t v = 0; v < count; v++) {
        gel_vec3 from = self->rest[v], to = local[v] = vec_scale(vec_sub(points[v], centre), 1 / self->scale);
        sum = (gel_matrix){vec_add_scaled(sum.x, to, from.x), vec_add_scaled(sum.y, to, from.y),
                           vec_add_scaled(sum.z, to, from.z)};
    }
    gel_quat rotation = nearest_rotation(sum, last_rotation);
    for (size_t v = 0; v < count; v++)
        local[v] = quat_rotate(quat_inverse(rotation), local[v]);
    return (gel_transform){centre, rotation};
}

static void subtract(gel_vec3 *values, const gel_vec3 *others, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = vec_sub(values[i], others[i]);
}

bool track_add_frame(track *self, const gel_vec3 *points, uint64_t frame)
{
    const glb_part *part = self->part;
    size_t count = self->key_count + self->points.rows, size = part->point_count * sizeof *points;
    if (count > 0 && memcmp(points, self->previous, size) == 0) {
        self->keys[count - 1].last = frame;
        return true;
    }
    track_key *keys = reallocarray(self->keys, count + 1, sizeof *keys);
    self->keys = keys ? keys : self->keys;
    if (!keys || !dense_grow(&self->normals, 1) || !dense_grow(&self->points, 1))
        return false;
    memcpy(self->previous, points, size);
    gel_vec3 *local = dense_row(&self->points, self->points.rows - 1);
    gel_vec3 *normals = dense_row(&self->normals, self->points.rows - 1);
    gel_quat last_rotation = count ? keys[count - 1].transform.rotation : NO_ROTATION;
    keys[count] = (track_key){frame, frame, .transform = to_node_space(self, points, last_rotation, local)};
    glb_part_find_normals(part, local, normals);
    if (count == 0)
        memcpy(mempcpy(self->rest, local, size), normals, part->normal_count * sizeof *normals);
    subtract(local, self->rest, part->point_count);
    subtract(normals, self->rest + part->point_count, part->normal_count);
    return true;
}

static void empty(dense *matrix)
{
    free(matrix->values);
    *matrix = (dense){.vectors = matrix->vectors};
}

bool track_fit(track *self)
{
    size_t count = self->points.rows;
    if (count == 0)
        return true;
    float *weights = morph_basis_fit(&self->basis, self->points, self->normals, TOLERANCE);
    empty(&self->points);
    empty(&self->normals);
    if (!weights)
        return false;
    for (size_t i = 0; i < count; i++) {
        track_key *key = &self->keys[self->key_count++];
        key->weight_count = self->basis.points.rows;
        key->weights = weights + i;
        key->weight_stride = count;
        key->owns_weights = i == 0;
    }
    return true;
}

size_t track_bytes(const track *self)
{
    size_t targets = self->basis.points.rows;
    return (targets + 1) * 2 * sizeof(gel_vec3) * self->part->vertex_count +
           (self->key_count + 1) * 2 * (sizeof(track_key) + targets * sizeof(float));
}

void track_free(track *self)
{
    for (size_t i = 0; i < self->key_count; i++)
        if (self->keys[i].owns_weights)
            free(self->keys[i].weights);
    free(self->keys);
    free(self->rest);
    free(self->previous);
    empty(&self->points);
    empty(&self->normals);
    morph_basis_free(&self->basis);
}
