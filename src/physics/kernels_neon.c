#include "physics/kernels.h"

#ifdef __aarch64__
#define LANES 4
#define KERNELS geli_kernels_neon
#include "physics/kernels_all.h"
#endif
