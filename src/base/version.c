#include <gelatin/base.h>

const char *gel_version(void)
{
    return GEL_VERSION;
}
