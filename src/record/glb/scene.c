#include "record/glb/scene.h"

#include <stdlib.h>

#include "base/error.h"
#include "record/glb/material.h"

/* Only those that some primitive uses. */
static bool add_materials(glb_scene *scene, const destination *to, const material_table *table)
{
    glb_materials materials = {&scene->document, to, table, calloc(table->count, sizeof *materials.added)};
    if (!materials.added)
        return false;
    for (const glb_part *part = scene->parts; part < scene->parts + scene->part_count; part++) {
        const glb_primitive *primitive = part->primitives;
        for (cJSON *entry = cJSON_GetArrayItem(part->entries, 0); entry; entry = entry->next, primitive++)
            gltf_number(&scene->document, entry, "material", glb_material_index(&materials, primitive->material));
    }
    free(materials.added);
    return true;
}

gel_status glb_scene_build(glb_scene *scene, const destination *to, const record_frame *frame, bool apart,
                           gel_error *error)
{
    gltf *document = &scene->document;
    document->root = cJSON_CreateObject();
    document->binary = open_memstream(&scene->bytes, &scene->byte_count);
    cJSON *asset = gltf_object(document, document->root, "asset");
    gltf_string(document, asset, "version", "2.0");
    gltf_string(document, asset, "generator", "Gelatin " GEL_VERSION);
    uint32_t count = apart ? frame->body_count : 1;
    scene->parts = calloc(count, sizeof *scene->parts);
    scene->part_count = scene->parts ? count : 0;
    material_table materials;
    bool done = material_table_build(&materials, frame) && document->binary && scene->parts;
    for (uint32_t i = 0; done && i < count; i++)
        done = glb_part_build(&scene->parts[i], document, &materials, i, apart ? 1 : frame->body_count);
    done = done && add_materials(scene, to, &materials) && glb_scene_flush(scene);
    material_table_free(&materials);
    return done ? GEL_OK : geli_out_of_memory(error);
}

bool glb_scene_flush(glb_scene *scene)
{
    return !scene->document.failed && fflush(scene->document.binary) == 0 && !ferror(scene->document.binary);
}

void glb_scene_free(glb_scene *scene)
{
    if (scene->document.binary)
        fclose(scene->document.binary);
    free(scene->bytes);
    for (uint32_t i = 0; i < scene->part_count; i++)
        glb_part_free(&scene->parts[i]);
    free(scene->parts);
    cJSON_Delete(scene->document.root);
}
