/* The kernels, compiled for AVX2. */
#include "physics/simd/kernels.h"

#ifdef __x86_64__
#define LANES 8
#define KERNELS geli_kernels_avx2
#include "physics/simd/kernels_all.h"
#endif
