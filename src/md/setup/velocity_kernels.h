/* The kernels that draw velocities, and those that measure and remove collective motion. */
#ifndef MD_SETUP_VELOCITY_KERNELS_H
#define MD_SETUP_VELOCITY_KERNELS_H

#include "md/setup/atom_views.h"
#include "md/math/sum.h"
#include "portability/kernel.h"

typedef struct {
    MdAtomViews atoms;
    uint32_t seed;
    bool gaussian;
} MdDrawArgs;

PORT_DECLARE_FOR(md_velocity_draw_by_position, MdDrawArgs);
PORT_DECLARE_FOR(md_velocity_draw_uniform_by_id, MdDrawArgs);

/* Marsaglia's polar method rejects some pairs of draws, so no formula says where in the stream an
 * atom's Gaussian numbers lie. A window of the stream is therefore indexed, in blocks of pairs. */
enum { MD_POLAR_BLOCK_PAIRS = 16 };

typedef struct {
    MdAtomViews atoms;
    uint32_t state;           /* at the start of the window */
    int64_t accepted_earlier; /* pairs accepted before the window */
    int blocks;
    PortInts accepted; /* pairs accepted in each block, then in the blocks before it */
} MdPolarArgs;

PORT_DECLARE_FOR(md_velocity_count_polar_pairs, MdPolarArgs);
/* Sets those components whose numbers lie in the window. */
PORT_DECLARE_FOR(md_velocity_draw_gaussian_by_id, MdPolarArgs);

typedef struct {
    MdVelocities v;
    double factor[3], shift[3];
} MdAffineArgs;

PORT_DECLARE_FOR(md_velocity_multiply_and_shift, MdAffineArgs);

typedef struct {
    MdVelocities v, other;
} MdAddArgs;

PORT_DECLARE_FOR(md_velocity_add_other, MdAddArgs);

typedef struct {
    MdAtomViews atoms;
    bool exact;
    double center[3], angular_velocity[3];
} MdMotionArgs;

/* Three components weighted by mass, then the mass. */
enum { MD_MEAN_MASS = 3, MD_MEAN_SUMS };
typedef struct {
    MdSum sums[MD_MEAN_SUMS];
} MdMeanSums;

/* About the centre: the angular momentum, then m r_k r_k, then m r_k r_(k+1). */
enum { MD_SPIN_SQUARES = 3, MD_SPIN_PRODUCTS = 6, MD_SPIN_SUMS = 9 };
typedef struct {
    MdSum sums[MD_SPIN_SUMS];
} MdSpinSums;

PORT_DECLARE_REDUCE(md_velocity_sum_momentum, MdMotionArgs, MdMeanSums);
PORT_DECLARE_REDUCE(md_velocity_sum_positions, MdMotionArgs, MdMeanSums);
PORT_DECLARE_REDUCE(md_velocity_sum_spin, MdMotionArgs, MdSpinSums);
PORT_DECLARE_FOR(md_velocity_remove_spin, MdMotionArgs);

#endif
