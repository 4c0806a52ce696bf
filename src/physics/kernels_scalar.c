#define LANES 1
#define KERNELS geli_kernels_scalar
#include "physics/kernels_all.h"
