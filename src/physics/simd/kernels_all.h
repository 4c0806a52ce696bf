/* The one source of every kernel. The including file sets LANES, and KERNELS to the name of its table. */
#include "base/vector.h"
#include "physics/simd/basis.h"
#include "physics/simd/kernels.h"
#include "physics/simd/lanes.h"

#include "physics/simd/kernel_common.h"

#include "physics/simd/kernel_areas.h"
#include "physics/simd/kernel_bending.h"
#include "physics/simd/kernel_cells.h"
#include "physics/simd/kernel_follow.h"
#include "physics/simd/kernel_integrate.h"
#include "physics/simd/kernel_lines.h"
#include "physics/simd/kernel_outcodes.h"
#include "physics/simd/kernel_plane.h"
#include "physics/simd/kernel_skinning.h"
#include "physics/simd/kernel_springs.h"
#include "physics/simd/kernel_tethers.h"
#include "physics/simd/kernel_trusses.h"

#include "physics/simd/kernel_bundles.h"
#include "physics/simd/kernel_spline_modes.h"
#include "physics/simd/kernel_splines.h"

const geli_kernels KERNELS = {
    integrate,         solve_edges,    solve_bends,        add_areas,          solve_tethers,      solve_plane,
    solve_cells,       skin_riders,    transpose_runs,     solve_edge_bundles, solve_bend_bundles, add_spline_forces,
    add_spline_energy, follow_lattice, add_bending_forces, solve_lines,        solve_trusses,      find_outcodes};
