/* Recognises the files that people mistake for an OBJ, to say what each is and what to do with it. */
#ifndef GELATIN_MESH_SNIFF_H
#define GELATIN_MESH_SNIFF_H

#include "mesh/text/source.h"

/* Fails the job if the source's first window shows that it is not an OBJ file. */
void geli_reject_non_obj(const geli_source *source);

#endif
