#include "physics/kernels.h"

#ifdef __x86_64__
#define LANES 4
#define KERNELS geli_kernels_sse2
#include "physics/kernels_all.h"
#endif
