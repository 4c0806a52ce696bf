/* Spells names for OBJ and MTL files so that they read back as they were.
 *
 * The format has no escapes. Blender takes the rest of a line as it stands; Gelatin also knows comments and quotes. So
 * a name is written bare wherever both would read that, and in quotes elsewhere. */
#ifndef GELATIN_RECORD_OBJ_NAMES_H
#define GELATIN_RECORD_OBJ_NAMES_H

#include <stdbool.h>

#define OBJ_NAME_SIZE 4200 /* the longest name that is read, with room for a number and quotes */

/* Each changes the name in place. Only what no quotes can hold is replaced, such as a line break. */
void obj_spell_material(char name[OBJ_NAME_SIZE]);
void obj_spell_group(char name[OBJ_NAME_SIZE]);

/* Whether `mtllib` and `map_Kd` can state this path bare. */
bool obj_can_state_path(const char *path);

/* Replaces with '_' whatever might keep a file's name from being stated. */
void obj_simplify_file_name(char *name);

#endif
