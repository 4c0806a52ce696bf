#include "import/assimp/nodes.h"

#include <stdlib.h>
#include <string.h>

affine affine_of(const struct aiMatrix4x4 *m)
{
    return (affine){{{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
}

affine affine_product(const affine *a, const affine *b)
{
    affine product;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            product.rows[row][column] = column == 3 ? a->rows[row][3] : 0;
            for (int k = 0; k < 3; k++)
                product.rows[row][column] += a->rows[row][k] * b->rows[k][column];
        }
    }
    return product;
}

double affine_determinant(const affine *a)
{
    const double(*m)[4] = a->rows;
    return m[0][0] * (m[1][1] * m[2][2] - m[1][2] * m[2][1]) - m[0][1] * (m[1][0] * m[2][2] - m[1][2] * m[2][0]) +
           m[0][2] * (m[1][0] * m[2][1] - m[1][1] * m[2][0]);
}

void affine_accumulate(const affine *a, struct aiVector3D point, double weight, double sum[3])
{
    for (int row = 0; row < 3; row++) {
        const double *m = a->rows[row];
        sum[row] += weight * (m[0] * point.x + m[1] * point.y + m[2] * point.z + m[3]);
    }
}

static int compare_names(const void *a, const void *b)
{
    const flat_node *first = *(const flat_node *const *)a, *second = *(const flat_node *const *)b;
    int order = strcmp(first->node->mName.data, second->node->mName.data);
    return order ? order : (first > second) - (first < second);
}

static void list_nodes(flat_scene *flat)
{
    geli_list nodes = {0}, pending = {0};
    APPEND(flat->box, &pending, flat_node, {.node = flat->scene->mRootNode, .parent = GEL_NONE});
    while (pending.count) {
        flat_node next = ((flat_node *)pending.items)[--pending.count];
        const flat_node *listed = nodes.items; /* none before the root */
        affine local = affine_of(&next.node->mTransformation);
        next.world = listed ? affine_product(&listed[next.parent].world, &local) : local;
        for (uint32_t i = next.node->mNumChildren; i-- > 0;)
            APPEND(flat->box, &pending, flat_node, {.node = next.node->mChildren[i], .parent = nodes.count});
        sandbox_append(flat->box, &nodes, &next, sizeof next);
    }
    flat->nodes = nodes.items;
    flat->node_count = nodes.count;
}

static void list_instances(flat_scene *flat)
{
    geli_list instances = {0};
    uint64_t faces = 0;
    for (uint32_t n = 0; n < flat->node_count; n++) {
        const struct aiNode *node = flat->nodes[n].node;
        for (uint32_t i = 0; i < node->mNumMeshes; i++) {
            const struct aiMesh *mesh =
                node->mMeshes[i] < flat->scene->mNumMeshes ? flat->scene->mMeshes[node->mMeshes[i]] : NULL;
            if (!mesh || !mesh->mVertices || !mesh->mFaces)
                continue;
            faces += mesh->mNumFaces;
            APPEND(flat->box, &instances, instance, {.mesh = mesh, .node = n});
        }
    }
    if (faces > GEL_MAX_FACES)
        sandbox_fail(flat->box, GEL_ERROR_LIMIT, 0, "more faces than the limit of %u million; use a simpler model",
                     GEL_MAX_FACES / 1000000);
    /* Instances can make far more than a file's size suggests. */
    sandbox_note_input(flat->box, NULL, (size_t)faces * 2);
    flat->instances = instances.items;
    flat->instance_count = instances.count;
}

flat_scene flatten_scene(sandbox *box, const struct aiScene *scene, const format_row *format)
{
    flat_scene flat = {.box = box, .scene = scene, .format = format};
    list_nodes(&flat);
    list_instances(&flat);
    flat.by_name = sandbox_alloc(box, flat.node_count, sizeof(const flat_node *));
    for (uint32_t i = 0; i < flat.node_count; i++)
        flat.by_name[i] = &flat.nodes[i];
    qsort((void *)flat.by_name, flat.node_count, sizeof(const flat_node *), compare_names);
    return flat;
}

uint32_t find_node(const flat_scene *flat, const char *name)
{
    uint32_t low = 0, high = flat->node_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (strcmp(flat->by_name[middle]->node->mName.data, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    bool found = low < flat->node_count && strcmp(flat->by_name[low]->node->mName.data, name) == 0;
    return found ? (uint32_t)(flat->by_name[low] - flat->nodes) : GEL_NONE;
}
