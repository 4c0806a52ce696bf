/* The kernels, compiled for NEON. */
#include "physics/simd/kernels.h"

#ifdef __aarch64__
#define LANES 4
#define KERNELS geli_kernels_neon
#include "physics/simd/kernels_all.h"
#endif
