/* Encodes a picture as PNG. */
#ifndef GELATIN_RECORD_PNG_FILE_H
#define GELATIN_RECORD_PNG_FILE_H

#include <stdio.h>

#include "record/types.h"

bool png_file_encode(FILE *file, const record_picture *picture);

#endif
