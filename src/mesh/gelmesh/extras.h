/* What version 3 of .gelmesh adds at its end: images, the finishes' maps, and a rig. */
#ifndef GELATIN_MESH_GELMESH_EXTRAS_H
#define GELATIN_MESH_GELMESH_EXTRAS_H

#include "mesh/gelmesh/pages.h"
#include "mesh/text/paths.h"

bool geli_has_extras(const gel_mesh *mesh);

/* An image's file is named by its path from `folder`, or from the model's own if that is NULL. */
void geli_write_image_name(geli_page_writer *writer, const gel_image *image, const char *folder);
void geli_write_extras(geli_page_writer *writer, const gel_mesh *mesh, const char *folder);

/* For an earlier version, it reads nothing and gives the defaults. */
void geli_read_extras(geli_page_reader *reader, geli_finder *finder);

#endif
