/* The standard streams, when they are closed or nobody reads them. */
#ifndef GELATIN_UTIL_STREAMS_H
#define GELATIN_UTIL_STREAMS_H

#include <gelatin/base.h>

/* Call before opening anything. A stream that was closed still fails, but no file can take its descriptor. */
void streams_reserve(void);

/* Call straight after printing, while errno still holds the cause of a failed write. */
bool stdout_flush(gel_error *error);

/* The same for a listing, whose reader may stop early, as `head` does. */
bool stdout_flush_listing(gel_error *error);

#endif
