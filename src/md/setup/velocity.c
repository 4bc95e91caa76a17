#include "md/setup/velocity.h"

#include "md/compute/group_sums.h"
#include "md/compute/thermo.h"
#include "md/domain/atom_views.h"
#include "md/math/elementary.h"
#include "md/math/random.h"
#include "md/math/sum.h"
#include "md/math/vector.h"
#include "md/setup/fill.h"
#include "portability/kernel.h"

typedef struct {
    MdAtomViews atoms;
    MdMembers members;
    uint32_t seed;
    bool gaussian, by_position;
} MdDrawArgs;

/* For every recipe but Gaussian numbers in the order of the ids. */
PORT_DECLARE_FOR(md_velocity_draw, MdDrawArgs);

/* Marsaglia's polar method (SIAM Review 6, 260) rejects some pairs of draws, so no formula says
 * where in the stream an atom's Gaussian numbers lie. The stream is therefore taken a window at a
 * time, and the accepted pairs in each block of the window are counted first. */
enum { MD_POLAR_BLOCK_PAIRS = 16 };

typedef struct {
    MdAtomViews atoms;
    MdMembers members;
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
    MdMembers members;
    double factor[3], shift[3];
} MdAffineArgs;

PORT_DECLARE_FOR(md_velocity_multiply_and_shift, MdAffineArgs);

typedef struct {
    MdPositions x;
    MdVelocities v, earlier;
    MdMembers members;
    MdThermal thermal;
    bool spares_bias, add, is_drawn;
} MdMergeArgs;

/* Adds the earlier velocities, or gives their bias back. */
PORT_DECLARE_FOR(md_velocity_merge_earlier, MdMergeArgs);

typedef struct {
    MdAtomViews atoms;
    MdMembers members;
    MdGradient gradient;
    bool add;
} MdRampArgs;

PORT_DECLARE_FOR(md_velocity_set_ramp, MdRampArgs);

typedef struct {
    MdAtomViews atoms;
    MdMembers members;
    bool exact;
    double center[3], angular_velocity[3];
} MdMotionArgs;

/* About the centre: the angular momentum, then m r_k r_k, then m r_k r_(k+1). */
enum { MD_SPIN_SQUARES = 3, MD_SPIN_PRODUCTS = 6, MD_SPIN_SUMS = 9 };
typedef struct {
    MdSum sums[MD_SPIN_SUMS];
} MdSpinSums;

PORT_DECLARE_REDUCE(md_velocity_sum_spin, MdMotionArgs, MdSpinSums);
PORT_DECLARE_FOR(md_velocity_remove_spin, MdMotionArgs);

#ifdef PORT_TARGET

/* A random point (u, w) in [-1, 1]^2, with square = u^2 + w^2. It is accepted if square < 1. */
typedef struct {
    double u, w, square;
} Point;

PORT_KERNEL_INLINE bool draw_point_in_circle(uint32_t *state, Point *point) {
    point->u = 2 * md_park_miller_draw(state) - 1;
    point->w = 2 * md_park_miller_draw(state) - 1;
    point->square = point->u * point->u + point->w * point->w;
    return point->square < 1 && point->square > 0;
}

/* Passes over so many accepted points, and returns the next. */
PORT_KERNEL_INLINE Point accepted_point(uint32_t *state, int64_t skipped) {
    Point point = {0, 0, 0};
    while (skipped >= 0) skipped -= draw_point_in_circle(state, &point);
    return point;
}

/* The n-th accepted point gives the Gaussian numbers 2 n, from w, and 2 n + 1, from u. */
PORT_KERNEL_INLINE double gaussian(const Point *point, int64_t number) {
    return (number % 2 ? point->u : point->w) * sqrt(-2 * md_log(point->square) / point->square);
}

PORT_KERNEL_INLINE void set_component(const MdAtomViews *atoms, int64_t i, int k, double number) {
    PORT_AT(atoms->v, i, k) = (MdVelocity)(number * (1 / sqrt(md_atom_mass(atoms, i))));
}

PORT_FOR(md_velocity_draw, i, a) {
    if (!md_is_member(&a->members, i)) return;
    double x[3];
    md_atom_position(&a->atoms, i, x);
    uint32_t state = a->by_position
                         ? md_park_miller_at(a->seed, x)
                         : md_park_miller_skip(a->seed, 3 * (PORT_AT(a->atoms.id, i) - 1));
    Point point = {0, 0, 0};
    for (int k = 0; k < 3; k++) {
        if (a->gaussian && k % 2 == 0) point = accepted_point(&state, 0);
        set_component(&a->atoms, i, k,
                      a->gaussian ? gaussian(&point, k) : md_park_miller_draw(&state) - 0.5);
    }
}

PORT_KERNEL_INLINE uint32_t block_state(const MdPolarArgs *a, int64_t block) {
    return md_park_miller_skip(a->state, block * MD_POLAR_BLOCK_PAIRS * 2);
}

PORT_FOR(md_velocity_count_polar_pairs, block, a) {
    uint32_t state = block_state(a, block);
    Point point;
    int accepted = 0;
    for (int pair = 0; pair < MD_POLAR_BLOCK_PAIRS; pair++)
        accepted += draw_point_in_circle(&state, &point);
    PORT_AT(a->accepted, block) = accepted;
}

/* The block that holds the window's accepted pair of this number. */
PORT_KERNEL_INLINE int find_block(const MdPolarArgs *a, int64_t pair) {
    int block = 0, beyond = a->blocks;
    while (beyond - block > 1) {
        const int middle = (block + beyond) / 2;
        if (PORT_AT(a->accepted, middle) <= pair)
            block = middle;
        else
            beyond = middle;
    }
    return block;
}

PORT_FOR(md_velocity_draw_gaussian_by_id, i, a) {
    if (!md_is_member(&a->members, i)) return;
    for (int k = 0; k < 3; k++) {
        const int64_t number = 3 * (PORT_AT(a->atoms.id, i) - 1) + k;
        const int64_t pair = number / 2 - a->accepted_earlier;
        if (pair < 0 || pair >= PORT_AT(a->accepted, a->blocks)) continue;
        const int block = find_block(a, pair);
        uint32_t state = block_state(a, block);
        const Point point = accepted_point(&state, pair - PORT_AT(a->accepted, block));
        set_component(&a->atoms, i, k, gaussian(&point, number));
    }
}

PORT_FOR(md_velocity_multiply_and_shift, i, a) {
    if (!md_is_member(&a->members, i)) return;
    for (int k = 0; k < 3; k++)
        PORT_AT(a->v, i, k) =
            PORT_AT(a->v, i, k) * (MdVelocity)a->factor[k] + (MdVelocity)a->shift[k];
}

PORT_FOR(md_velocity_merge_earlier, i, a) {
    if (!md_is_member(&a->members, i)) return;
    const bool is_selected = md_is_selected(&a->thermal.selector, a->x.lean, i);
    for (int k = 0; k < 3; k++) {
        const bool is_spared = a->spares_bias && !(is_selected && a->thermal.axes[k]);
        /* As in LAMMPS, atoms outside a thermometer's region keep what was drawn for them too. */
        if (is_spared && !(a->is_drawn && a->thermal.axes[k])) PORT_AT(a->v, i, k) = 0;
        if (is_spared || a->add) PORT_AT(a->v, i, k) += PORT_AT(a->earlier, i, k);
    }
}

PORT_FOR(md_velocity_set_ramp, i, a) {
    if (!md_is_member(&a->members, i)) return;
    const double value =
        md_gradient_at(&a->gradient, (double)PORT_AT(a->atoms.x, i, a->gradient.axis));
    MdVelocity *v = &PORT_AT(a->atoms.v, i, a->gradient.component);
    *v = (a->add ? *v : 0) + (MdVelocity)value;
}

PORT_KERNEL_INLINE void read_velocity(const MdMotionArgs *a, int64_t i, double v[3]) {
    for (int k = 0; k < 3; k++) v[k] = (double)PORT_AT(a->atoms.v, i, k);
}

PORT_KERNEL_INLINE void read_from_center(const MdMotionArgs *a, int64_t i, double r[3]) {
    md_atom_unwrapped(&a->atoms, i, r);
    for (int k = 0; k < 3; k++) r[k] -= a->center[k];
}

PORT_SUM(md_velocity_sum_spin, i, a, spin) {
    if (!md_is_member(&a->members, i)) return;
    const double mass = md_atom_mass(&a->atoms, i);
    double r[3], v[3], r_cross_v[3];
    read_from_center(a, i, r);
    read_velocity(a, i, v);
    md_vector_cross(r, v, r_cross_v);
    for (int k = 0; k < 3; k++) {
        md_sum_add(&spin->sums[k], mass * r_cross_v[k], a->exact);
        md_sum_add(&spin->sums[MD_SPIN_SQUARES + k], mass * r[k] * r[k], a->exact);
        md_sum_add(&spin->sums[MD_SPIN_PRODUCTS + k], mass * r[k] * r[(k + 1) % 3], a->exact);
    }
}

PORT_FOR(md_velocity_remove_spin, i, a) {
    if (!md_is_member(&a->members, i)) return;
    double r[3], rigid[3];
    read_from_center(a, i, r);
    md_vector_cross(a->angular_velocity, r, rigid);
    for (int k = 0; k < 3; k++) PORT_AT(a->atoms.v, i, k) -= (MdVelocity)rigid[k];
}

#else

/* A window of the Gaussian stream serves two million atoms, and its index takes a megabyte. */
enum { WINDOW_BLOCKS = 1 << 18 };

void md_velocity_set(MdSystem *system, MdGroup group, const double velocity[3],
                     const bool chosen[3], bool add) {
    MdAffineArgs args = {system->atoms.v, .members = md_members_of(&system->atoms, group)};
    for (int k = 0; k < 3; k++) {
        args.factor[k] = add || !chosen[k];
        args.shift[k] = chosen[k] ? velocity[k] : 0;
    }
    md_velocity_multiply_and_shift(system->exec, system->atoms.count, &args);
}

void md_velocity_stop_along_z(MdSystem *system, MdGroup group) {
    md_velocity_set(system, group, (double[3]){0}, (bool[3]){[2] = true}, false);
}

void md_velocity_ramp(MdSystem *system, MdGroup group, MdGradient gradient, bool add) {
    const MdRampArgs args = {md_atom_views(system), md_members_of(&system->atoms, group), gradient,
                             add};
    md_velocity_set_ramp(system->exec, system->atoms.count, &args);
}

void md_velocity_multiply(MdSystem *system, MdGroup group, double factor) {
    const MdAffineArgs args = {system->atoms.v, md_members_of(&system->atoms, group),
                               .factor = {factor, factor, factor}};
    md_velocity_multiply_and_shift(system->exec, system->atoms.count, &args);
}

static Status scale(MdSystem *system, const MdVelocityRecipe *recipe) {
    const double present = md_thermometer_read(&recipe->thermometer, system).temperature;
    const double temperature = recipe->temperature;
    if (!isfinite(present)) return RUN_FAILED("the velocities are too large to sum, or not finite");
    if (present <= 0 && temperature > 0)
        return BAD_INPUT("cannot scale a temperature of 0 to %g", temperature);
    md_velocity_multiply(system, recipe->group, temperature > 0 ? sqrt(temperature / present) : 0);
    return STATUS_OK;
}

void md_velocity_zero_momentum(MdSystem *system, MdGroup group, const bool axes[3]) {
    static const bool all_axes[3] = {true, true, true};
    double drift[3];
    md_group_center(system, md_subset_of(group), MD_CENTER_VELOCITY, drift);
    for (int k = 0; k < 3; k++) drift[k] = -drift[k];
    md_velocity_set(system, group, drift, axes ? axes : all_axes, true);
}

/* Solves I omega = L. If the atoms lie on a line, I is singular: the moment of inertia is 0 about
 * the line, and the same about every axis across it. */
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

void md_velocity_zero_rotation(MdSystem *system, MdGroup group) {
    PortExec *exec = system->exec;
    const int count = system->atoms.count;
    if (md_group_count(system, md_subset_of(group)) < 2) return;
    MdMotionArgs args = {md_atom_views(system), md_members_of(&system->atoms, group),
                         .exact = md_system_is_exact(system)};
    md_group_center(system, md_subset_of(group), MD_CENTER_POSITION, args.center);
    MdSpinSums own = md_velocity_sum_spin(exec, count, &args);
    double spin[MD_SPIN_SUMS];
    md_thermo_total(system, own.sums, MD_SPIN_SUMS, spin);
    find_angular_velocity(spin, args.angular_velocity);
    md_velocity_remove_spin(exec, count, &args);
}

static void draw_gaussian_by_id(MdSystem *system, MdMembers members, uint32_t seed) {
    PortExec *exec = system->exec;
    const int64_t pairs = (3 * system->atoms.total + 1) / 2;
    const int64_t blocks = pairs / MD_POLAR_BLOCK_PAIRS + 1;
    MdPolarArgs args = {.atoms = md_atom_views(system),
                        .members = members,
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
    const MdDrawArgs args = {md_atom_views(system), md_members_of(&system->atoms, recipe->group),
                             recipe->seed, recipe->gaussian, recipe->by_position};
    if (recipe->gaussian && !recipe->by_position)
        draw_gaussian_by_id(system, args.members, recipe->seed);
    else
        md_velocity_draw(system->exec, system->atoms.count, &args);
    if (system->domain.space.is_flat) md_velocity_stop_along_z(system, recipe->group);
    if (recipe->zero_momentum) md_velocity_zero_momentum(system, recipe->group, NULL);
    if (recipe->zero_rotation) md_velocity_zero_rotation(system, recipe->group);
    if (!recipe->spares_bias) return scale(system, recipe);
    MdVelocityRecipe plain = *recipe; /* what was drawn has no bias yet */
    plain.thermometer = md_thermometer_of(recipe->group);
    md_thermometer_count(&plain.thermometer, system);
    return scale(system, &plain);
}

/* Calls `change`, and then brings back what the recipe keeps of the velocities. */
static Status change_and_merge(MdSystem *system, const MdVelocityRecipe *recipe, bool add,
                               Status (*change)(MdSystem *, const MdVelocityRecipe *)) {
    if (!add && !recipe->spares_bias) return change(system, recipe);
    PortExec *exec = system->exec;
    const int count = system->atoms.count;
    MdMergeArgs args = {.x = system->atoms.x,
                        .v = system->atoms.v,
                        .members = md_members_of(&system->atoms, recipe->group),
                        .thermal = md_thermometer_thermal(&recipe->thermometer, system, MD_ALL),
                        .spares_bias = recipe->spares_bias,
                        .add = add,
                        .is_drawn = change == replace_velocities};
    PORT_CREATE(exec, &args.earlier, "earlier velocities", count, 3);
    port_view_deep_copy(exec, args.earlier.any, port_view_rows(args.v.any, 0, count));
    Status status = change(system, recipe);
    md_velocity_merge_earlier(exec, count, &args);
    PORT_DESTROY(&args.earlier);
    return status;
}

Status md_velocity_scale_to(MdSystem *system, const MdVelocityRecipe *recipe) {
    return change_and_merge(system, recipe, false, scale);
}

Status md_velocity_create(MdSystem *system, const MdVelocityRecipe *recipe) {
    TRY(md_system_upload_masses(system));
    if (!recipe->by_position && md_fill_highest_id(system) != system->atoms.total)
        return BAD_INPUT("'loop all', the default, needs ids without gaps; use 'loop geom'");
    return change_and_merge(system, recipe, recipe->add, replace_velocities);
}

#endif
