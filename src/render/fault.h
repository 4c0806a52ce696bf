/* Error messages for the renderer. */
#ifndef GELATIN_RENDER_FAULT_H
#define GELATIN_RENDER_FAULT_H

#include <gelatin/base.h>

/* Fills `error`, if there is one, and returns false. Control characters in the message become spaces. */
bool render_fault(gel_error *error, gel_status status, const char *format, ...) __attribute__((format(printf, 3, 4)));
bool render_out_of_memory(gel_error *error);

#endif
