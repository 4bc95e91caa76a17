/* The barostat of Martyna, Tobias and Klein (J. Chem. Phys. 101, 4177; Shinoda, Shiga and Mikami,
 * Phys. Rev. B 69, 134103), for a box without tilts. Each of its n free axes has a strain rate e.
 * With u and w the first links of the chains on the atoms and on the box, and <> a mean over those
 * axes:
 *
 *     x' = v + e x,    v' = f / m - (e + <e> / N) v - u v,    L' = e L
 *     W e' = (P - <P_target>) V - S + 2 <K> / N - W w e,      W = (N + 1) kT tau^2
 *     S = (P_target - <P_target>) V_0 (L / L_0)^2
 *
 * P and K are the axis's parts of the pressure and the kinetic energy, and coupled axes take the
 * mean of their P. S comes from the energy of straining a reference box, L_0.
 *
 * The step is factored as by Tuckerman et al. (J. Phys. A 39, 5629). One lane of each team of the
 * pass (pass.h) runs what is here. */
#ifndef MD_FIX_BAROSTAT_H
#define MD_FIX_BAROSTAT_H

#include "md/fix/pass.h"

/* A step that would stretch the box by more than this is taken for a blow-up. */
#define MD_MOST_STRAIN 0.1

/* What a restart file keeps. */
typedef struct {
    MdThermostat thermostat;
    MdChain chain;
    double strain[3], strain_rate[3];
    double kinetic_energy[3];             /* along each axis; a plain fix has it all in the first */
    double first_volume, first_length[3]; /* of the reference box; 0 before the first run */
    double first_temperature;             /* of fix nph, for the masses */
} MdBarostatKept;

/* The state of the pass, which must be made of doubles. */
typedef struct {
    MdBarostatKept kept;
    MdBox box;
    MdStepFreedom freedom;
    double virial[3];         /* an isotropic barostat needs only their sum */
    double kinetic_energy[3]; /* as the pressure's thermometer has it */
    double
        strain_scale[3]; /* what the strain does to the velocities in each half of the open step */
    double is_unstable;  /* 1 once the barostat has blown up, and else 0 */
    double failed_at;    /* the step on which it did */
} MdBarostatState;

/* What one half of a step aims at. Pressures are energies for each unit of volume. */
typedef struct {
    MdBath atoms, box;
    double pressure;     /* the mean over the free axes */
    double deviation[3]; /* of each axis from that */
} MdBarostatTargets;

typedef struct {
    MdPass pass;
    MdChainSettings atoms_chain, box_chain;
    MdBarostatTargets closing, opening;
    double mass[3], fixed_point[3]; /* W, and NaN for the centre */
    int free, coupled, dimensions;
    /* The axes that something else may have changed since the step opened. */
    int changed;
    bool is_isotropic, mtk;
    bool shares_thermometer; /* with the pressure */
    bool resets;             /* the opening step takes its box for the reference */
    double atoms, tail_virial, mvv2e;
    int64_t closed; /* the step */
    MdMark mark[2];
    int64_t *alarm;
    MdBox *device_box;
    MdPositionsLean shifts;
} MdBarostatArgs;

PORT_INLINE void md_barostat_set_reference(MdBarostatKept *kept, const MdBox *box, double volume) {
    kept->first_volume = volume;
    for (int d = 0; d < 3; d++) kept->first_length[d] = md_box_length(box, d);
}

/* S, which is twice the axis's energy of strain. */
PORT_INLINE double md_barostat_strain_force(const MdBarostatKept *kept, const MdBox *box,
                                            double deviation, int axis) {
    const double stretch = md_box_length(box, axis) / kept->first_length[axis];
    return deviation * kept->first_volume * stretch * stretch;
}

#ifdef PORT_TARGET

/* All lanes wait for this one, so an isotropic barostat works out one axis and copies it. */
PORT_KERNEL_INLINE bool is_isotropic(const MdBarostatArgs *a, int kind) {
    return !(kind & MD_PASS_SELECTS) || a->is_isotropic;
}

PORT_KERNEL_INLINE int dimensions_of(const MdBarostatArgs *a, int kind) {
    return kind & MD_PASS_SELECTS ? a->dimensions : 3;
}

PORT_KERNEL_INLINE double volume_of(const MdBarostatArgs *a, const MdBox *box, int kind) {
    return dimensions_of(a, kind) == 3 ? md_box_volume(box)
                                       : md_box_length(box, 0) * md_box_length(box, 1);
}

PORT_KERNEL_INLINE double sum_of(const double parts[3]) {
    return parts[0] + parts[1] + parts[2];
}

PORT_KERNEL_INLINE void advance_box_chain(const MdBarostatArgs *a, MdBarostatKept *kept,
                                          const MdBath *bath, int kind) {
    double *rate = kept->strain_rate, energy = 0;
    if (is_isotropic(a, kind))
        energy = 0.5 * dimensions_of(a, kind) * a->mass[0] * rate[0] * rate[0];
    else
        for (int d = 0; d < 3; d++) energy += 0.5 * a->mass[d] * rate[d] * rate[d];
    const double scale = md_chain_half_step(&kept->chain, &a->box_chain, bath, energy);
    MD_EACH_AXIS (d) rate[d] *= scale;
}

/* The strain rate of an axis, after half a step of this force. */
PORT_KERNEL_INLINE double kicked_rate(const MdBarostatArgs *a, MdBarostatState *state, int axis,
                                      double force) {
    const double timestep = a->pass.motion.timestep;
    double rate = state->kept.strain_rate[axis] + timestep / 2 * force / a->mass[axis];
    rate *= a->closing.box.damping;
    if (!(fabs(rate * timestep) < MD_MOST_STRAIN)) state->is_unstable = 1;
    return state->is_unstable != 0 ? 0 : rate;
}

PORT_KERNEL_INLINE void accelerate_box(const MdBarostatArgs *a, MdBarostatState *state,
                                       const MdBarostatTargets *targets, int kind) {
    MdBarostatKept *kept = &state->kept;
    const double volume = volume_of(a, &state->box, kind);
    if (is_isotropic(a, kind)) {
        const int n = dimensions_of(a, kind);
        double force = (2 * sum_of(state->kinetic_energy) + sum_of(state->virial)) / n +
                       a->tail_virial / volume - targets->pressure * volume;
        if (a->mtk) force += 2 * kept->thermostat.kinetic_energy / (n * a->atoms);
        const double rate = kicked_rate(a, state, 0, force);
        MD_EACH_AXIS (d) kept->strain_rate[d] = d < n ? rate : 0;
        return;
    }
    double pushes[3], common = a->tail_virial / volume - targets->pressure * volume;
    MD_EACH_AXIS (d) pushes[d] = 2 * state->kinetic_energy[d] + state->virial[d];
    if (a->mtk) common += 2 * md_axes_mean(a->free, kept->kinetic_energy) / a->atoms;
    MD_EACH_AXIS (d) {
        if (!md_axes_have(a->free, d)) continue;
        const double force = md_axes_couple(a->coupled, pushes, d) + common -
                             md_barostat_strain_force(kept, &state->box, targets->deviation[d], d);
        kept->strain_rate[d] = kicked_rate(a, state, d, force);
    }
}

PORT_KERNEL_INLINE void take_closing_sums(const MdBarostatArgs *a, const MdPassScratch *scratch,
                                          MdBarostatState *state, int kind) {
    MdBarostatKept *kept = &state->kept;
    kept->thermostat.kinetic_energy = a->mvv2e / 2 * md_pass_total(&a->pass, scratch, MD_SUM_MVV);
    if (!(kind & MD_PASS_SELECTS)) {
        state->kinetic_energy[0] = kept->kinetic_energy[0] = kept->thermostat.kinetic_energy;
        state->virial[0] = md_pass_total(&a->pass, scratch, MD_SUM_VIRIAL);
        return;
    }
    for (int d = 0; d < 3; d++) {
        kept->kinetic_energy[d] = a->mvv2e / 2 * md_pass_total(&a->pass, scratch, MD_HEAT_AXES + d);
        state->virial[d] = md_pass_total(&a->pass, scratch, MD_HEAT_VIRIAL + d);
        /* As in LAMMPS, a pressure's own thermometer is read only when a step opens. */
        if (a->shares_thermometer) state->kinetic_energy[d] = kept->kinetic_energy[d];
    }
}

PORT_KERNEL_INLINE void md_barostat_close(const MdBarostatArgs *a, const MdPassScratch *scratch,
                                          MdBarostatState *state, MdScaling *scaling, int kind) {
    MdBarostatKept *kept = &state->kept;
    if (kind & MD_PASS_SELECTS) md_box_copy_axes(&state->box, a->device_box, a->changed);
    take_closing_sums(a, scratch, state, kind);
    accelerate_box(a, state, &a->closing, kind);
    const double scale = scaling->closing =
        md_pass_close_thermostat(&a->pass, scratch, kind, &kept->thermostat, &state->freedom,
                                 &a->atoms_chain, &a->closing.atoms);
    MD_EACH_AXIS (d) {
        scaling->strain[d] = state->strain_scale[d];
        kept->kinetic_energy[d] *= scale * scale;
    }
    advance_box_chain(a, kept, &a->closing.box, kind);
    if (state->is_unstable == 0) return;
    scaling->halts = true;
    state->failed_at = (double)a->closed;
    md_alarm_raise(a->alarm, a->closed + 1, MD_DUE_REBUILD);
}

/* The kinetic energy along an axis once the thermostat has scaled the velocities, from the sums of
 * md_pass_measure_velocities that start at `first`. */
PORT_KERNEL_INLINE double measured_energy(const MdBarostatArgs *a, const MdPassScratch *scratch,
                                          int first, double scale, int axis) {
    const double all = md_pass_total(&a->pass, scratch, first + MD_HEAT_AXES + axis);
    const double scaled = md_pass_total(&a->pass, scratch, first + MD_HEAT_SCALED + axis);
    return a->mvv2e / 2 * (all + (scale * scale - 1) * scaled);
}

/* The velocities have been measured again if another fix may have changed them. */
PORT_KERNEL_INLINE void scale_energies(const MdBarostatArgs *a, const MdPassScratch *scratch,
                                       MdBarostatState *state, double scale, int kind) {
    const bool is_measured = !a->pass.closes && a->pass.sums.rows;
    double *energy = state->kept.kinetic_energy;
    if (is_measured && !(kind & MD_PASS_SELECTS))
        energy[0] = 0.5 * a->mvv2e * md_pass_total(&a->pass, scratch, MD_SUM_MVV);
    MD_EACH_AXIS (d) {
        state->kinetic_energy[d] = energy[d] *= scale * scale;
        if (!is_measured || !(kind & MD_PASS_SELECTS)) continue;
        energy[d] = measured_energy(a, scratch, 0, scale, d);
        state->kinetic_energy[d] =
            measured_energy(a, scratch, a->shares_thermometer ? 0 : MD_HEAT_SUMS, scale, d);
    }
}

/* Finds what half a step of the strain rates does to the velocities and to the positions. */
PORT_KERNEL_INLINE void find_factors(const MdBarostatArgs *a, MdBarostatState *state,
                                     MdScaling *scaling, int kind) {
    const double *rate = state->kept.strain_rate, half_step = a->pass.motion.timestep / 2;
    if (is_isotropic(a, kind)) {
        const double coupling = a->mtk ? 1 + 1 / a->atoms : 1;
        const double scale = md_exp(-half_step * coupling * rate[0]);
        const double dilation = md_exp(half_step * rate[0]);
        MD_EACH_AXIS (d) {
            state->strain_scale[d] = scale;
            scaling->dilation[d] = d < dimensions_of(a, kind) ? dilation : 1;
        }
        return;
    }
    const double common = a->mtk ? md_axes_mean(a->free, rate) / a->atoms : 0;
    MD_EACH_AXIS (d) {
        state->strain_scale[d] = md_exp(-half_step * (rate[d] + common));
        scaling->dilation[d] = md_exp(half_step * rate[d]);
    }
}

PORT_KERNEL_INLINE void md_barostat_open(const MdBarostatArgs *a, const MdPassScratch *scratch,
                                         MdBarostatState *state, MdScaling *scaling, int kind) {
    MdBarostatKept *kept = &state->kept;
    MdBox *box = &state->box;
    if (kind & MD_PASS_SELECTS) md_box_copy_axes(box, a->device_box, ~a->free);
    if (a->resets) md_barostat_set_reference(kept, box, volume_of(a, box, kind));
    advance_box_chain(a, kept, &a->opening.box, kind);
    const double scale = md_pass_open_thermostat(kind, &kept->thermostat, &state->freedom,
                                                 &a->atoms_chain, &a->opening.atoms);
    scale_energies(a, scratch, state, scale, kind);
    accelerate_box(a, state, &a->opening, kind);
    find_factors(a, state, scaling, kind);

    MD_EACH_AXIS (d) {
        const double given = a->fixed_point[d], factor = scaling->dilation[d];
        const double point = isnan(given) ? (box->lo[d] + box->hi[d]) / 2 : given;
        scaling->opening[d] = scale * state->strain_scale[d];
        scaling->fixed_point[d] = point;
        box->lo[d] = MD_DILATE(MD_DILATE(box->lo[d], point, factor), point, factor);
        box->hi[d] = MD_DILATE(MD_DILATE(box->hi[d], point, factor), point, factor);
        kept->strain[d] += a->pass.motion.timestep * kept->strain_rate[d];
    }
    for (int k = 0; k < a->pass.motion.test.count; k++)
        scaling->limit[k] = md_mark_limit(&a->mark[k], box);
}

#endif

#endif
