/* The kernels, compiled for SSE2. */
#include "physics/simd/kernels.h"

#ifdef __x86_64__
#define LANES 4
#define KERNELS geli_kernels_sse2
#include "physics/simd/kernels_all.h"
#endif
