/* Chooses the SIMD path at run time. */
#include "physics/simd/kernels.h"

const char *gel_simd_name(gel_simd simd)
{
    static const char *const names[GEL_SIMD_COUNT] = {"auto", "scalar", "sse2", "avx2", "neon"};
    return (unsigned)simd < GEL_SIMD_COUNT ? names[simd] : NULL;
}

static const geli_kernels *kernels_of(gel_simd simd)
{
    switch (simd) {
    case GEL_SIMD_SCALAR:
        return &geli_kernels_scalar;
#if defined(__x86_64__)
    case GEL_SIMD_SSE2:
        return &geli_kernels_sse2;
    case GEL_SIMD_AVX2:
        return __builtin_cpu_supports("avx2") ? &geli_kernels_avx2 : NULL;
#elif defined(__aarch64__)
    case GEL_SIMD_NEON:
        return &geli_kernels_neon;
#endif
    default:
        return NULL;
    }
}

bool gel_simd_available(gel_simd simd)
{
    return simd == GEL_SIMD_AUTO || kernels_of(simd);
}

gel_simd gel_simd_chosen(const gel_context *context)
{
    if (context && kernels_of(context->simd))
        return context->simd;
    static const gel_simd fastest_first[] = {GEL_SIMD_AVX2, GEL_SIMD_SSE2, GEL_SIMD_NEON};
    for (size_t i = 0; i < sizeof fastest_first / sizeof *fastest_first; i++)
        if (kernels_of(fastest_first[i]))
            return fastest_first[i];
    return GEL_SIMD_SCALAR;
}

const geli_kernels *geli_kernels_for(const gel_context *context)
{
    return kernels_of(gel_simd_chosen(context));
}
