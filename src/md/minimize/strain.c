#include "md/minimize/strain.h"

typedef struct {
    MdColumnsLean direction;
    MdMembers members;
    double factor[3];
} MdStretchArgs;

PORT_DECLARE_FOR(md_strain_stretch_directions, MdStretchArgs);

#ifdef PORT_TARGET

PORT_FOR(md_strain_stretch_directions, i, a) {
    if (!md_is_member(&a->members, i)) return;
    for (int d = 0; d < 3; d++) PORT_AT(a->direction, i, d) *= a->factor[d];
}

#else

Status md_strain_create(MdStrain *strain, MdFix *fixes, const MdSystem *system, double atom_size) {
    *strain =
        (MdStrain){.weight = 1 / (fmax(1, (double)system->atoms.total) * atom_size * atom_size)};
    for (MdFix *fix = fixes; fix; fix = fix->next) {
        if (fix->style != &md_fix_box_relax) continue;
        if (strain->relax)
            return BAD_INPUT("fix %s and fix %s both relax the box: unfix one",
                             strain->relax->fix.id, fix->id);
        strain->relax = (MdBoxRelax *)fix;
    }
    return STATUS_OK;
}

Status md_strain_add_sums(MdStrain *strain, MdSystem *system, MdDescentSums *sums,
                          double *unweighted_f_f) {
    if (!strain->relax) return STATUS_OK;
    const MdPressureAxes *axes = &strain->relax->axes;
    TRY(md_box_relax_forces(strain->relax, system, strain->force));
    sums->energy += md_box_relax_energy(strain->relax, system);
    /* In LAMMPS's norms, an isotropic box has one coordinate, which takes all its force. */
    const int joined = axes->is_isotropic ? md_axes_count(axes->free) : 1;
    *unweighted_f_f = 0;
    for (int d = 0; d < 3; d++) {
        const double f = strain->force[d];
        sums->f_f += strain->weight * f * f;
        sums->f_g += strain->weight * f * strain->start_force[d];
        sums->f_h += f * strain->direction[d];
        sums->largest_f = fmax(sums->largest_f, fabs(joined * f));
        sums->largest_atom = fmax(sums->largest_atom, joined * f * (joined * f));
        *unweighted_f_f += (joined - strain->weight) * f * f;
    }
    return STATUS_OK;
}

void md_strain_turn(MdStrain *strain, const MdSystem *system, MdDescent *descent) {
    if (!strain->relax) return;
    MdLineSearch *line = &descent->line;
    for (int d = 0; d < 3; d++) {
        strain->direction[d] =
            strain->weight * strain->force[d] + descent->beta * strain->direction[d];
        strain->start_force[d] = strain->force[d];
        const double s =
            md_box_length(&system->domain.box, d) / md_box_length(&strain->relax->reference, d);
        const double most = fmin(strain->relax->most_strain, s / 10); /* so that no vmax folds it */
        line->largest_h =
            fmax(line->largest_h, fabs(strain->direction[d]) / most * line->most_move);
    }
}

void md_strain_move(const MdStrain *strain, MdSystem *system, const MdLineSearch *line,
                    MdColumns direction) {
    if (!strain->relax) return;
    double change[3];
    for (int d = 0; d < 3; d++)
        change[d] = (md_line_trial(line) - line->here.alpha) * strain->direction[d];
    const MdBox before = system->domain.box;
    md_box_relax_strain(strain->relax, system, change);
    MdStretchArgs args = {direction.lean, .members = md_members_of(
                                              &system->atoms, md_box_relax_group(strain->relax))};
    for (int d = 0; d < 3; d++)
        args.factor[d] = md_box_length(&system->domain.box, d) / md_box_length(&before, d);
    md_strain_stretch_directions(system->exec, system->atoms.count, &args);
}

/* It is also due where the search has converged, since that was to the wrong pressure. */
bool md_strain_reset(MdStrain *strain, const MdSystem *system, const MdDescent *descent) {
    MdBoxRelax *relax = strain->relax;
    if (!relax || !md_box_relax_resets(relax)) return false;
    const bool has_converged =
        descent->stop == MD_STOP_FORCE_TOLERANCE ||
        (descent->stop <= MD_STOP_ENERGY_TOLERANCE && descent->iterations > strain->reset_at + 1);
    if (descent->stop ? !has_converged : descent->iterations % relax->reset_every != 0)
        return false;
    relax->reference = system->domain.box;
    strain->reset_at = descent->iterations;
    return true;
}

#endif
