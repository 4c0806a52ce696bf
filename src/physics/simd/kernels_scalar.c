/* The kernels, compiled one lane wide. */
#define LANES 1
#define KERNELS geli_kernels_scalar
#include "physics/simd/kernels_all.h"
