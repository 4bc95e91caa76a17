#include "md/setup/velocity.h"

#include "md/math/random.h"
#include "md/setup/fill.h"
#include "md/math/vector.h"
#include "md/setup/velocity_kernels.h"
#include "md/compute/thermo.h"

/* A window of the Gaussian stream serves two million atoms, and its index takes a megabyte. */
enum { WINDOW_BLOCKS = 1 << 18 };

void md_velocity_set(MdSystem *system, const double velocity[3], const bool chosen[3], bool add) {
    MdAffineArgs args = {.v = system->atoms.v};
    for (int k = 0; k < 3; k++) {
        args.factor[k] = add || !chosen[k];
        args.shift[k] = chosen[k] ? velocity[k] : 0;
    }
    md_velocity_multiply_and_shift(system->exec, system->atoms.count, &args);
}

void md_velocity_multiply(MdSystem *system, double factor) {
    const MdAffineArgs args = {.v = system->atoms.v, .factor = {factor, factor, factor}};
    md_velocity_multiply_and_shift(system->exec, system->atoms.count, &args);
}

Status md_velocity_scale_to(MdSystem *system, double temperature) {
    const double present = md_thermo_temperature(system, md_thermo_kinetic_energy(system));
    if (!isfinite(present))
        return base_fail(STATUS_RUN_FAILED, "the velocities are too large to sum, or not finite");
    if (present <= 0 && temperature > 0)
        return base_fail(STATUS_BAD_INPUT, "cannot scale a temperature of 0 to %g", temperature);
    md_velocity_multiply(system, temperature > 0 ? sqrt(temperature / present) : 0);
    return STATUS_OK;
}

static MdMotionArgs motion_args(const MdSystem *system) {
    return (MdMotionArgs){.atoms = md_atom_views(system), .exact = md_system_is_exact(system)};
}

static void mean_over_ranks(MdSystem *system, MdMeanSums own, double mean[3]) {
    double totals[MD_MEAN_SUMS];
    md_thermo_total(system, own.sums, MD_MEAN_SUMS, totals);
    for (int k = 0; k < 3; k++)
        mean[k] = system->atoms.total ? totals[k] / totals[MD_MEAN_MASS] : 0;
}

void md_velocity_zero_momentum(MdSystem *system, const bool axes[3]) {
    static const bool all_axes[3] = {true, true, true};
    const MdMotionArgs args = motion_args(system);
    double drift[3];
    mean_over_ranks(system, md_velocity_sum_momentum(system->exec, system->atoms.count, &args),
                    drift);
    for (int k = 0; k < 3; k++) drift[k] = -drift[k];
    md_velocity_set(system, drift, axes ? axes : all_axes, true);
}

/* Solves I omega = L. Atoms on a line have no inertia about it, and equal inertia across it. */
static void find_angular_velocity(const double spin[MD_SPIN_SUMS], double omega[3]) {
    const double *squares = spin + MD_SPIN_SQUARES, *products = spin + MD_SPIN_PRODUCTS;
    const double size = squares[0] + squares[1] + squares[2];
    double inertia[3][3];
    for (int k = 0; k < 3; k++) {
        inertia[k][k] = squares[(k + 1) % 3] + squares[(k + 2) % 3];
        inertia[k][(k + 1) % 3] = inertia[(k + 1) % 3][k] = -products[k];
    }
    if (md_vector_triple(inertia[0], inertia[1], inertia[2]) > 1e-12 * size * size * size)
        md_vector_solve(inertia[0], inertia[1], inertia[2], spin, omega);
    else
        for (int k = 0; k < 3; k++) omega[k] = size > 0 ? spin[k] / size : 0;
}

void md_velocity_zero_rotation(MdSystem *system) {
    PortExec *exec = system->exec;
    const int count = system->atoms.count;
    if (system->atoms.total < 2) return;
    MdMotionArgs args = motion_args(system);
    mean_over_ranks(system, md_velocity_sum_positions(exec, count, &args), args.center);
    MdSpinSums own = md_velocity_sum_spin(exec, count, &args);
    double spin[MD_SPIN_SUMS];
    md_thermo_total(system, own.sums, MD_SPIN_SUMS, spin);
    find_angular_velocity(spin, args.angular_velocity);
    md_velocity_remove_spin(exec, count, &args);
}

static void draw_gaussian_by_id(MdSystem *system, uint32_t seed) {
    PortExec *exec = system->exec;
    const int64_t pairs = (3 * system->atoms.total + 1) / 2;
    const int64_t blocks = pairs / MD_POLAR_BLOCK_PAIRS + 1;
    MdPolarArgs args = {.atoms = md_atom_views(system),
                        .state = seed,
                        .blocks = blocks < WINDOW_BLOCKS ? (int)blocks : WINDOW_BLOCKS};
    PORT_CREATE(exec, &args.accepted, "accepted pairs", args.blocks + 1);
    while (args.accepted_earlier < pairs) {
        md_velocity_count_polar_pairs(exec, args.blocks, &args);
        port_scan_ints(exec, args.accepted, args.blocks);
        md_velocity_draw_gaussian_by_id(exec, system->atoms.count, &args);
        int32_t accepted = 0;
        port_copy_bytes(exec, &accepted, args.accepted.data + args.blocks, sizeof accepted);
        args.accepted_earlier += accepted;
        args.state =
            md_park_miller_skip(args.state, (int64_t)args.blocks * MD_POLAR_BLOCK_PAIRS * 2);
    }
    PORT_DESTROY(&args.accepted);
}

static Status replace_velocities(MdSystem *system, const MdVelocityRecipe *recipe) {
    const MdDrawArgs args = {md_atom_views(system), recipe->seed, recipe->gaussian};
    if (recipe->by_position)
        md_velocity_draw_by_position(system->exec, system->atoms.count, &args);
    else if (recipe->gaussian)
        draw_gaussian_by_id(system, recipe->seed);
    else
        md_velocity_draw_uniform_by_id(system->exec, system->atoms.count, &args);
    if (recipe->zero_momentum) md_velocity_zero_momentum(system, NULL);
    if (recipe->zero_rotation) md_velocity_zero_rotation(system);
    return md_velocity_scale_to(system, recipe->temperature);
}

Status md_velocity_create(MdSystem *system, const MdVelocityRecipe *recipe) {
    PortExec *exec = system->exec;
    const int count = system->atoms.count;
    TRY(md_system_upload_masses(system));
    if (!recipe->by_position && md_fill_highest_id(system) != system->atoms.total)
        return base_fail(STATUS_BAD_INPUT,
                         "'loop all', the default, needs ids without gaps; use 'loop geom'");
    if (!recipe->add) return replace_velocities(system, recipe);

    MdAddArgs args = {.v = system->atoms.v};
    PORT_CREATE(exec, &args.other, "earlier velocities", count, 3);
    port_view_deep_copy(exec, args.other.any, port_view_rows(args.v.any, 0, count));
    Status status = replace_velocities(system, recipe);
    md_velocity_add_other(exec, count, &args);
    PORT_DESTROY(&args.other);
    return status;
}
