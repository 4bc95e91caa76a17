/* The forces fall by many powers of ten during a minimisation, and their squares would outrun the
 * range of an exact sum. So in exact arithmetic a first pass finds the largest component of each of
 * f, g and h, which no order can change, and a second sums the products in units of those. */
#include "md/minimize/sums.h"

typedef struct {
    MdMinimizerState *state;
    const MdSum *energy; /* of one fix */
    bool is_first;
} MdFixEnergyArgs;

PORT_DECLARE_FOR(md_round_add_fix_energy, MdFixEnergyArgs);
PORT_DECLARE_REDUCE(md_round_sum_atoms, MdRoundArgs, MdDescentSums);
PORT_DECLARE_REDUCE(md_round_find_maxima, MdRoundArgs, MdRoundMaxima);
PORT_DECLARE_REDUCE(md_round_sum_scaled, MdRoundArgs, MdRoundScaledSums);
PORT_DECLARE_FOR(md_round_unscale, MdRoundArgs);

PORT_INLINE MdDescentSums unscale(const MdRoundExact *exact) {
    const MdRoundScaledSums *scaled = &exact->scaled;
    const double *largest = exact->largest.of;
    const double f = largest[MD_LARGEST_F], g = largest[MD_LARGEST_G], h = largest[MD_LARGEST_H];
    const double f_f = f * f * md_sum_value(&scaled->f_f);
    const MdDescentSums sums = {md_sum_value(&scaled->energy),
                                f_f,
                                f * g * md_sum_value(&scaled->f_g),
                                f * h * md_sum_value(&scaled->f_h),
                                h * h * md_sum_value(&scaled->h_h),
                                f_f,
                                largest[MD_LARGEST_F_F],
                                f};
    return sums;
}

#ifdef PORT_TARGET

PORT_FOR(md_round_add_fix_energy, i, a) {
    double *total = a->state->fix_energy.slice;
    for (int k = 0; k < MD_SUM_SLICES; k++)
        total[k] = (a->is_first ? 0 : total[k]) + a->energy->slice[k];
}

PORT_KERNEL_INLINE MdDescentSums no_sums(void) {
    const MdDescentSums sums = {0, 0, 0, 0, 0, 0, 0, 0};
    return sums;
}

PORT_KERNEL_INLINE void join_sums(MdDescentSums *sums, const MdDescentSums *other) {
    sums->energy += other->energy;
    sums->f_f += other->f_f;
    sums->f_g += other->f_g;
    sums->f_h += other->f_h;
    sums->h_h += other->h_h;
    sums->check += other->check;
    sums->largest_atom = fmax(sums->largest_atom, other->largest_atom);
    sums->largest_f = fmax(sums->largest_f, other->largest_f);
}

PORT_REDUCE(md_round_sum_atoms, no_sums, join_sums, i, a, sums) {
    MdDescentSums atom = no_sums();
    atom.energy = PORT_AT(a->tally, i, MD_TALLY_ENERGY) + a->tail_energy;
    if (i == 0) atom.energy += md_sum_value(&a->state->fix_energy);
    atom.check = PORT_AT(a->tally, i, MD_TALLY_VIRIAL);
    for (int k = 0; k < 3; k++) {
        const double f = (double)PORT_AT(a->f, i, k), h = PORT_AT(a->direction, i, k);
        atom.f_f += f * f;
        atom.f_g += f * PORT_AT(a->start_force, i, k);
        atom.f_h += f * h;
        atom.h_h += h * h;
        atom.check += f;
        atom.largest_f = fmax(atom.largest_f, fabs(f));
    }
    atom.largest_atom = atom.f_f;
    join_sums(sums, &atom);
}

PORT_KERNEL_INLINE MdRoundMaxima no_maxima(void) {
    const MdRoundMaxima none = {{0}};
    return none;
}

PORT_KERNEL_INLINE void join_maxima(MdRoundMaxima *largest, const MdRoundMaxima *other) {
    PORT_UNROLL
    for (int k = 0; k < MD_LARGEST_COUNT; k++) largest->of[k] = fmax(largest->of[k], other->of[k]);
}

PORT_REDUCE(md_round_find_maxima, no_maxima, join_maxima, i, a, largest) {
    double f_f = 0;
    for (int k = 0; k < 3; k++) {
        const double f = (double)PORT_AT(a->f, i, k);
        f_f += f * f;
        const MdRoundMaxima own = {
            {fabs(f), fabs(PORT_AT(a->start_force, i, k)), fabs(PORT_AT(a->direction, i, k)), f_f}};
        join_maxima(largest, &own);
    }
}

PORT_KERNEL_INLINE double in_units_of(double largest, double value) {
    return largest > 0 ? value / largest : value;
}

PORT_SUM(md_round_sum_scaled, i, a, sums) {
    const MdRoundMaxima largest = a->state->exact.largest;
    double f_f = 0, f_g = 0, f_h = 0, h_h = 0;
    for (int k = 0; k < 3; k++) {
        const double f = in_units_of(largest.of[MD_LARGEST_F], (double)PORT_AT(a->f, i, k));
        const double h = in_units_of(largest.of[MD_LARGEST_H], PORT_AT(a->direction, i, k));
        f_f += f * f;
        f_g += f * in_units_of(largest.of[MD_LARGEST_G], PORT_AT(a->start_force, i, k));
        f_h += f * h;
        h_h += h * h;
    }
    const double nan_unless_finite = 0 * PORT_AT(a->tally, i, MD_TALLY_VIRIAL);
    md_sum_add(&sums->energy,
               PORT_AT(a->tally, i, MD_TALLY_ENERGY) + a->tail_energy + nan_unless_finite, true);
    if (i == 0) port_add_doubles(sums->energy.slice, a->state->fix_energy.slice, sizeof(MdSum));
    md_sum_add(&sums->f_f, f_f, true);
    md_sum_add(&sums->f_g, f_g, true);
    md_sum_add(&sums->f_h, f_h, true);
    md_sum_add(&sums->h_h, h_h, true);
}

PORT_FOR(md_round_unscale, i, a) {
    a->state->sums = unscale(&a->state->exact);
}

#else

void md_round_collect_fix_energy(MdSimulation *simulation, MdMinimizerState *state) {
    MdFixEnergyArgs args = {state, .is_first = true};
    for (MdFix *fix = simulation->fixes; fix; fix = fix->next) {
        if (!fix->adds_energy) continue;
        args.energy = md_fix_sums(fix, simulation->system);
        md_round_add_fix_energy(simulation->system->exec, 1, &args);
        args.is_first = false;
    }
}

static MdDescentSums sum_exactly(MdSystem *system, const MdRoundArgs *round) {
    MdRoundExact exact = {.largest =
                              md_round_find_maxima(system->exec, system->atoms.count, round)};
    comm_reduce_doubles(system->comm, COMM_MAX, exact.largest.of, MD_LARGEST_COUNT);
    port_copy_bytes(system->exec, &round->state->exact.largest, &exact.largest,
                    sizeof exact.largest);
    exact.scaled = md_round_sum_scaled(system->exec, system->atoms.count, round);
    comm_reduce_doubles(system->comm, COMM_SUM, (double *)&exact.scaled,
                        sizeof exact.scaled / sizeof(double));
    return unscale(&exact);
}

MdDescentSums md_round_sum(MdSystem *system, const MdRoundArgs *args, MdForceNorm norm) {
    if (md_system_is_exact(system)) return sum_exactly(system, args);
    const MdDescentSums own = md_round_sum_atoms(system->exec, system->atoms.count, args);
    double sums[] = {own.energy, own.f_f, own.f_g, own.f_h, own.h_h, own.check};
    double largest[] = {own.largest_atom, own.largest_f};
    comm_reduce_doubles(system->comm, COMM_SUM, sums, 6);
    if (norm != MD_NORM_TWO) comm_reduce_doubles(system->comm, COMM_MAX, largest, 2);
    return (MdDescentSums){sums[0], sums[1], sums[2],    sums[3],
                           sums[4], sums[5], largest[0], largest[1]};
}

void md_round_sum_on_device(MdSystem *system, const MdRoundArgs *args) {
    PortExec *exec = system->exec;
    if (!md_system_is_exact(system)) {
        md_round_sum_atoms_into(exec, system->atoms.count, args, &args->state->sums);
        return;
    }
    MdRoundExact *exact = &args->state->exact;
    md_round_find_maxima_into(exec, system->atoms.count, args, &exact->largest);
    md_round_sum_scaled_into(exec, system->atoms.count, args, &exact->scaled);
    md_round_unscale(exec, 1, args);
}

#endif
