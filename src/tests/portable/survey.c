/* Reads each model that a line of the file `models.txt` names, and prints what came of it, in words that must be the
 * same on every system. It also checks threads and sizes. It uses only the public API, so that it can link the DLL. */
#include <ctype.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <gelatin/gelatin.h>

/* Names are in lower case, since a file system that ignores case finds a file under the name that was asked for. */
static void print_mesh(const gel_mesh *mesh)
{
    printf(" hash %016" PRIX64 ", %u warnings", gel_mesh_hash(mesh), mesh->warning_count);
    for (const gel_finish *finish = mesh->finishes; finish < mesh->finishes + mesh->finish_count; finish++) {
        printf(", %s ", finish->name);
        for (const char *c = finish->texture ? finish->texture : "untextured"; *c; c++)
            putchar(tolower((unsigned char)*c));
    }
}

/* As a .gelmesh in another folder, which holds relative paths to its textures. */
static gel_status print_moved(const gel_mesh *mesh, gel_error *error)
{
    const char *folder = "elsewhere";
    const gel_mesh *moved = NULL;
    size_t size = 0;
    gel_status status = gel_mesh_encode(NULL, mesh, folder, NULL, 0, &size, error);
    if (status != GEL_OK)
        return status;
    void *data = malloc(size);
    status = gel_mesh_encode(NULL, mesh, folder, data, size, &size, error);
    if (status == GEL_OK)
        status = gel_mesh_parse(NULL, data, size, "moved", folder, &moved, error);
    if (status == GEL_OK) {
        printf("; moved:");
        print_mesh(moved);
    }
    gel_mesh_release(moved);
    free(data);
    return status;
}

static void print_model(const char *path)
{
    const gel_mesh *mesh = NULL;
    gel_error error;
    printf("%s:", path);
    if (gel_mesh_load(NULL, path, &mesh, &error) == GEL_OK)
        print_mesh(mesh);
    if (!mesh || print_moved(mesh, &error) != GEL_OK)
        printf(" refused (%d): %s", (int)error.status, error.message);
    putchar('\n');
    gel_mesh_release(mesh);
}

/* Returns only once both tasks have started, so never on one thread. */
static void meet(void *arrived, uint32_t index)
{
    (void)index;
    atomic_fetch_add((atomic_int *)arrived, 1);
    while (atomic_load((atomic_int *)arrived) < 2)
        continue;
}

static bool threads_meet(void)
{
    gel_pool *pool = NULL;
    atomic_int arrived = 0;
    if (gel_pool_create(NULL, 2, &pool, NULL) == GEL_OK)
        gel_pool_schedule(pool, meet, &arrived, 2);
    gel_pool_destroy(pool);
    return arrived == 2;
}

/* Each of these needs over 4 GB. */
static bool sizes_do_not_wrap(void)
{
    const uint32_t many = 1u << 30;
    const size_t sizes[] = {
        gel_hash_size(many),
        gel_scratch_size(many, many),
        gel_edges_size(many, 8),
        gel_bends_size(many, 8),
        gel_faces_size(many, 8),
        gel_plate_size(many),
        gel_cells_size(&(gel_lattice){.tie_count = many}),
        gel_splines_size(&(gel_spline_lattice){.cell_count = many}),
        gel_spline_workspace_size(&(gel_spline_lattice){.node_count = many}),
        gel_sheet_scratch_size(&(gel_sheet_def){.triangle_count = many}),
        gel_pose_workspace_size(&(gel_rig){.point_count = many}),
    };
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        if (sizes[i] < UINT32_MAX)
            return false;
    return true;
}

int main(void)
{
    FILE *list = fopen("models.txt", "rb");
    if (!list)
        return 1;
    for (char line[1024]; fgets(line, sizeof line, list);) {
        line[strcspn(line, "\n")] = '\0';
        print_model(line);
    }
    fclose(list);
    printf("threads meet: %s\n", threads_meet() ? "yes" : "no");
    printf("sizes do not wrap: %s\n", sizes_do_not_wrap() ? "yes" : "no");
    return 0;
}
